//! The choices in which casinos differ on the way from seeds to cards.

use super::{Card, ClientSeed, Encoding, Hash, Nonce, Rank, Seen, Suit};
use crate::text::{Invalid, joined, quoted};
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scheme {
    /// How the server seed becomes the HMAC key.
    pub key: Encoding,
    /// How the server seed is hashed for its commitment.
    pub committed: Encoding,
    pub hash: Hash,
    pub message: Message,
    pub byte_order: ByteOrder,
    pub counter: Counter,
    /// Words dropped from the start of a stream.
    pub skip: u8,
    pub reduce: Reduce,
    pub arrange: Arrange,
    pub deck: Deck,
    pub decks: Decks,
}

impl Default for Scheme {
    /// The most usual choice on each axis.
    fn default() -> Self {
        Self {
            key: Encoding::Text,
            committed: Encoding::Text,
            hash: Hash::Sha256,
            message: "{client}:{nonce}:{counter}".parse().expect("a valid form"),
            byte_order: ByteOrder::Big,
            counter: Counter::Stream,
            skip: 0,
            reduce: Reduce::Scale,
            arrange: Arrange::Backward,
            deck: Deck::laid_out(
                Deck::LAYOUTS[0],
                [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades],
            ),
            decks: Decks::Finite(Decks::MOST),
        }
    }
}

impl Scheme {
    /// Cards in the shoe. An endless one is read no further than any round or command needs.
    pub fn size(&self) -> usize {
        52 * usize::from(self.decks.count().unwrap_or(Decks::MOST))
    }
}

keywords! {
    pub enum ByteOrder { Big = "big", Little = "little" }
}

keywords! {
    pub enum Counter {
        /// Digests 0, 1, 2 … join into one stream of words.
        Stream = "stream",
        /// Each place has a digest of its own, whose later words serve only after a rejection.
        Position = "position",
    }
}

keywords! {
    pub enum Reduce { Scale = "scale", Lemire = "lemire", Modulo = "modulo" }
}

impl Reduce {
    /// The number below `bound` that `word` gives, or `None` if the word is rejected.
    pub fn apply(self, word: u32, bound: u32) -> Option<u32> {
        let product = u64::from(word) * u64::from(bound);
        let scaled = (product >> 32) as u32;
        let uneven = ((1_u64 << 32) % u64::from(bound)) as u32;
        match self {
            Self::Scale => Some(scaled),
            Self::Lemire => (product as u32 >= uneven).then_some(scaled),
            Self::Modulo => (word <= u32::MAX - uneven).then_some(word % bound),
        }
    }
}

keywords! {
    pub enum Arrange {
        Backward = "backward",
        Forward = "forward",
        /// Forward, but the swap target is not offset by the place. It is not uniform.
        ForwardLiteral = "forward-literal",
        Independent = "independent",
        /// Cards sorted by rotations of one hash a deck. It is not uniform.
        RotationSort = "rotation-sort",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Decks {
    Finite(u8),
    Infinite,
}

impl Decks {
    pub const MOST: u8 = 8;

    pub fn count(self) -> Option<u8> {
        if let Self::Finite(count) = self { Some(count) } else { None }
    }
}

impl Display for Decks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.count().map_or("infinite".into(), |count| count.to_string()).fmt(f)
    }
}

impl FromStr for Decks {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.trim().parse() {
            Ok(count @ 1..=Self::MOST) => Ok(Self::Finite(count)),
            _ if text.trim().eq_ignore_ascii_case("infinite") => Ok(Self::Infinite),
            _ => invalid!(
                "{} is no number of decks; give 1 to {} or infinite",
                quoted(text),
                Self::MOST
            ),
        }
    }
}

/// One deck in its order before the shuffle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deck(pub [Card; 52]);

impl Deck {
    /// Each usual order: its name, whether suits change fastest, and its lowest rank.
    pub const LAYOUTS: [(&str, bool, u8); 4] = [
        ("by suit", false, 1),
        ("by rank", true, 2),
        ("by suit from 2", false, 2),
        ("by rank from A", true, 1),
    ];

    pub fn laid_out((_, suits_inside, lowest): (&str, bool, u8), suits: [Suit; 4]) -> Self {
        let ranks: Vec<Rank> = Rank::all().cycle().skip(usize::from(lowest - 1)).take(13).collect();
        Self(std::array::from_fn(|at| {
            if suits_inside {
                Card::new(ranks[at / 4], suits[at % 4])
            } else {
                Card::new(ranks[at % 13], suits[at / 13])
            }
        }))
    }
}

impl Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for layout in Self::LAYOUTS {
            let suits =
                std::array::from_fn(|at| self.0[if layout.1 { at } else { 13 * at }].suit());
            if Self::laid_out(layout, suits) == *self {
                return write!(f, "{} {}", layout.0, joined(suits, ""));
            }
        }
        f.write_str(&joined(self.0, " "))
    }
}

impl FromStr for Deck {
    type Err = Invalid;

    /// Takes a layout and four suits, such as `by suit CDHS`, or 52 cards.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let cards = if text.starts_with("by ") {
            let (name, suits) = text.rsplit_once(' ').unwrap_or_default();
            let suits: Vec<Suit> = suits.chars().filter_map(Suit::from_char).collect();
            let layout = Self::LAYOUTS.into_iter().find(|layout| layout.0 == name);
            layout.zip(suits.try_into().ok()).map(|(layout, suits)| Self::laid_out(layout, suits).0)
        } else {
            Seen::list(text)?
                .iter()
                .map(|seen| seen.card())
                .collect::<Option<Vec<_>>>()
                .and_then(|c| c.try_into().ok())
        };
        match cards {
            Some(cards) if Card::all().all(|card| cards.contains(&card)) => Ok(Self(cards)),
            _ => invalid!(
                "a deck is \"by suit\" or \"by rank\" and the four suits (\"by suit CDHS\"), or each of the 52 cards once"
            ),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Part {
    Text(String),
    Client,
    Nonce,
    Counter,
}

impl Part {
    const FIELDS: [(&str, Self); 3] =
        [("{client}", Self::Client), ("{nonce}", Self::Nonce), ("{counter}", Self::Counter)];
}

/// The form of the text that is hashed, such as `{client}:{nonce}:{counter}`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Message {
    form: String,
    pub parts: Vec<Part>,
}

impl Message {
    pub fn text(&self, client: &ClientSeed, nonce: Nonce, counter: u64) -> String {
        let spell = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Client => client.to_string(),
            Part::Nonce => nonce.to_string(),
            Part::Counter => counter.to_string(),
        };
        self.parts.iter().map(spell).collect()
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.form)
    }
}

impl FromStr for Message {
    type Err = Invalid;

    fn from_str(form: &str) -> Result<Self, Invalid> {
        let mut parts = Vec::new();
        for piece in form.split_inclusive('}') {
            let (text, field) = piece.split_at(piece.find('{').unwrap_or(piece.len()));
            parts.extend((!text.is_empty()).then(|| Part::Text(text.into())));
            match Part::FIELDS.into_iter().find(|(name, _)| *name == field) {
                Some((_, part)) if !parts.contains(&part) && form.len() <= 256 => parts.push(part),
                None if field.is_empty() && form.len() <= 256 => {}
                _ => invalid!(
                    "a message is up to 256 bytes of text with {{client}}, {{nonce}} and {{counter}}, each at most once"
                ),
            }
        }
        Ok(Self { form: form.into(), parts })
    }
}
