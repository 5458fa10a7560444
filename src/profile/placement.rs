//! Where in a shoe the rounds lie: the burn and the cut card.

use crate::core::Card;
use crate::text::{Invalid, quoted};
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Burn {
    Cards(u8),
    /// The first card is burnt face up, followed by as many more cards as its value.
    ByFirstCard,
}

impl Burn {
    const MOST: u8 = 20;

    /// The place of the first card that is dealt.
    pub fn end(self, shoe: &[Card]) -> usize {
        match self {
            Self::Cards(count) => count.into(),
            Self::ByFirstCard => 1 + shoe.first().map_or(0, |card| card.value().into()),
        }
    }

    pub fn longest(self) -> usize {
        self.end(&[Card::of_value(10)])
    }
}

impl Display for Burn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Cards(count) = self { count.fmt(f) } else { f.write_str("by_first_card") }
    }
}

impl FromStr for Burn {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.parse() {
            Ok(count @ ..=Self::MOST) => Ok(Self::Cards(count)),
            _ if text == "by_first_card" => Ok(Self::ByFirstCard),
            _ => invalid!(
                "{} is not a valid number of burn cards; give 0 to {} cards, or by_first_card",
                quoted(text),
                Self::MOST
            ),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// Every round has a fresh shoe.
    None,
    Percent(u8),
}

impl Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Percent(share) = self { write!(f, "{share}%") } else { f.write_str("none") }
    }
}

impl FromStr for Cut {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.strip_suffix('%').map(|share| share.trim().parse()) {
            Some(Ok(share @ 10..=99)) => Ok(Self::Percent(share)),
            _ if text == "none" => Ok(Self::None),
            _ => invalid!(
                "{} is not a valid place for the cut card; give a share of the shoe from 10% to 99%, or none",
                quoted(text)
            ),
        }
    }
}

keywords! {
    /// When a shoe ends, if it has `c` cards before its cut card.
    pub enum CutBoundary {
        /// Either of the others, but the same one for every shoe.
        Either = "either",
        /// Once `c` cards are out.
        At = "at",
        /// Once `c + 1` cards are out.
        Past = "past",
    }
}
