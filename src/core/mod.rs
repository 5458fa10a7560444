//! Turns seeds into cards. This is the reference code: every faster path is tested against it.
//!
//! A plain scheme such as `v1` needs three files: `shuffle` asks for numbers, `stream` cuts digests
//! into words, and `word` turns a word into a number. `pair` makes the digests.

mod card;
mod deck;
mod initial_deck;
mod pair;
mod scheme;
mod seed;
mod shuffle;
mod stream;
mod template;
mod word;

pub use card::{Card, Rank, RecordedCard, Suit, hard_total};
pub use deck::{Deck, Decks};
pub use initial_deck::{CardSpelling, InitialDeck};
pub use pair::{Inputs, PublicInputs, SeedPair, ShoeSeeds, Values};
pub use scheme::{
    Arrange, Counter, Derived, End, Generator, HashStep, HmacKey, Scheme, SchemeInput,
};
pub use seed::{ClientSeed, Commitment, Encoding, Hash, Nonce, ServerSeed};
pub use shuffle::{ShuffleStep, arranged, cards, deck_hashes, traced_cards};
pub use stream::{Draw, Stream};
pub use template::{Form, Name, Template, TemplatePart};
pub use word::{ByteOrder, Reduce, Word, WordBits};
