//! A round's bets, by name.

use crate::core::RecordedCard;
use crate::game::{Amount, Bet, Category};
use crate::record::grammar::words::bet_named;
use crate::record::json::fields::Boxed;
use crate::record::{Cards, Ending};
use crate::record::{OpaqueJson, Reported, Unique, Whole};
use crate::text::{Invalid, nearest, quoted};
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum BetName {
    Known(Bet),
    /// A bet whose winning condition this program does not have.
    Other(String),
}

impl BetName {
    pub fn known(&self) -> Option<Bet> {
        if let Self::Known(bet) = self { Some(*bet) } else { None }
    }
}

impl Display for BetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Known(bet) => bet.fmt(f),
            Self::Other(name) => f.write_str(name),
        }
    }
}

impl serde::Serialize for BetName {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for BetName {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        if let Some(bet) = name.parse().ok().or_else(|| bet_named(name)) {
            return Ok(Self::Known(bet));
        }
        match nearest(name, Bet::WORDS.iter().copied()) {
            Some(near) if strsim::damerau_levenshtein(name, near) <= 2 => {
                invalid!("unknown bet {}; did you mean \"{near}\"?", quoted(name))
            }
            _ => Ok(Self::Other(name.into())),
        }
    }
}

packed_record! {
    /// Insurance, a side bet, or a baccarat bet.
    pub struct Wager {
        stake: Amount,
        payout: Amount,
        category: Category,
        result: Reported as Ending,
        /// The player's two cards, as the bet was settled on them.
        cards: Vec<RecordedCard> as Cards,
        total: u64 as Whole,
        /// The id of the round that the bet belongs to.
        round_id: OpaqueJson,
        /// It must be 1: any other rate would change what the player gets.
        exchange_rate: Amount,
        /// The stake in the other currency, or 0 if it is not filled in.
        exchanged_stake: Amount,
        exchanged_payout: Amount,
    }
}

/// By name: insurance, perfect_pairs, 21+3, player, banker, tie, player_pair and so on.
#[derive(Debug, Clone, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize, JsonSchema)]
#[schemars(with = "BTreeMap<String, Option<Wager>>")]
pub struct Bets(Vec<(BetName, Wager)>);

impl Bets {
    pub fn all(&self) -> &[(BetName, Wager)] {
        &self.0
    }

    pub fn all_mut(&mut self) -> &mut [(BetName, Wager)] {
        &mut self.0
    }

    /// `None` if there are none.
    pub fn new(mut bets: Vec<(BetName, Wager)>) -> Result<Option<Self>, Invalid> {
        bets.sort_by(|one, other| one.0.cmp(&other.0));
        match bets.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                invalid!("the bet {} is given twice; keep one", quoted(&pair[0].0.to_string()))
            }
            None => Ok((!bets.is_empty()).then_some(Self(bets))),
        }
    }
}

impl Serialize for Bets {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, wager)| (name.to_string(), wager)))
    }
}

impl<'de> Deserialize<'de> for Bets {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Unique::<Option<Boxed<Wager>>>(listed) = Unique::deserialize(deserializer)?;
        let mut bets = Vec::with_capacity(listed.len());
        for (name, wager) in listed {
            if let Some(Boxed(wager)) = wager {
                bets.push((name.parse().map_err(de::Error::custom)?, *wager));
            }
        }
        let bets = Self::new(bets).map_err(de::Error::custom)?;
        Ok(bets.unwrap_or(Self(Vec::new())))
    }
}
