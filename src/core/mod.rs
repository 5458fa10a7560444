//! Seeds to cards, written to be read beside the protocol. Every faster path is tested against this
//! one.

mod card;
mod scheme;
mod seed;
mod shuffle;
mod stream;

pub use card::{Card, Rank, Seen, Suit};
pub use scheme::{Arrange, ByteOrder, Counter, Deck, Decks, Message, Part, Reduce, Scheme};
pub use seed::{ClientSeed, Commitment, Encoding, Hash, Nonce, SeedPair, ServerSeed};
pub use shuffle::{Step, cards, deck_hashes, traced_cards};
pub use stream::{Draw, Stream};
