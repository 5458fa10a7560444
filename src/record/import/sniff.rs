//! Tells which JSON format a text is in, from the keys of its first record.
//!
//! Certain keys mark a format. If a record has the marks of several formats, the greatest
//! [`Dialect`] wins, so the order of the keys never matters.

use crate::record::json::fields::BorrowedKey;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::collections::HashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// Read as bjverify/1, whose errors say what is wrong.
    Unmarked,
    /// Read as Stake's. The only mark is `gameName`, which BC.Game's records have too.
    NamedGame,
    /// The only marks are keys of bjverify/1 that Housebets has too.
    LikelyNative,
    Liqd,
    HousebetsCapture,
    HousebetsGame,
    Native,
    HousebetsHistory,
    BcGameBet,
    /// The API's whole response, with the bet in `data`.
    BcGameResponse,
    /// Read as Stake's archive. The only mark is `iid`, which the entries of its API have too.
    NumberedBet,
    StakeApi,
    Stake,
}

/// The dialect by all the keys of the first record, which may be the whole file.
pub fn sniff(text: &str) -> Dialect {
    scan(text, |_| false)
}

/// A faster [`sniff`] that usually reads only a key or two. If the guess is wrong, its reader is
/// sure to refuse the first record.
pub fn guess(text: &str) -> Dialect {
    // Stake's reader refuses an entry of its API, and those in the range refuse every unknown key.
    let strict = |found| (Dialect::LikelyNative..=Dialect::Native).contains(&found);
    scan(text, |found| matches!(found, Dialect::Stake | Dialect::NumberedBet) || strict(found))
}

fn scan(text: &str, is_enough: impl Fn(Dialect) -> bool) -> Dialect {
    let mut found = Dialect::Unmarked;
    // Stopping early is an error to serde, and broken JSON is for the format's reader to report.
    let _ = Scanner { found: &mut found, is_enough: &is_enough }
        .deserialize(&mut serde_json::Deserializer::from_str(text));
    found
}

fn marked_by_key(key: &str) -> Dialect {
    match key {
        "gameName" => Dialect::NamedGame,
        "format" | "profile" | "server_seed" | "commitment" | "hands" => Dialect::Native,
        "rounds" | "cards" | "player" => Dialect::LikelyNative,
        "fairness" | "maxWin" | "bankerNatural" => Dialect::HousebetsGame,
        "betLog" => Dialect::BcGameBet,
        "iid" => Dialect::NumberedBet,
        "store_id" | "stateBlackjack" | "stateBaccarat" => Dialect::Stake,
        _ => Dialect::Unmarked,
    }
}

/// `value` is the JSON text under `key`, or `None` if that JSON is broken.
fn marked_by_value(key: &str, value: Option<&str>) -> Dialect {
    let field = |name: &str| {
        let fields: HashMap<String, &RawValue> = serde_json::from_str(value?).ok()?;
        fields.get(name).map(|field| field.get()).filter(|&field| field != "null")
    };
    match (key, value) {
        ("history", Some(games)) if games.contains("hashedServerSeed") => Dialect::HousebetsHistory,
        ("data", Some(bet)) if bet.contains("\"betLog\"") => Dialect::BcGameResponse,
        ("data" | "bet" | "serverSeed", Some(bet)) if bet.contains("\"seedHash\"") => {
            Dialect::StakeApi
        }
        ("data" | "bet" | "state", Some(bet))
            if bet.contains("\"bankerCards\"") && bet.contains("\"suit\"") =>
        {
            Dialect::StakeApi
        }
        ("data" | "bet" | "state", Some(bet))
            if bet.contains("\"dealer\"")
                && bet.contains("\"suit\"")
                && bet.contains("\"deal\"") =>
        {
            Dialect::StakeApi
        }
        // A capture's reader reports the broken JSON. Ours would only call `meta` an unknown key.
        ("meta", None) => Dialect::Liqd,
        ("meta", _) => match field("schema") {
            Some(name) if name.starts_with("\"liqd-") => Dialect::Liqd,
            Some(name) if name.starts_with("\"housebets-") => Dialect::HousebetsCapture,
            _ => Dialect::Unmarked,
        },
        _ => Dialect::Unmarked,
    }
}

struct Scanner<'a> {
    found: &'a mut Dialect,
    is_enough: &'a dyn Fn(Dialect) -> bool,
}

impl Scanner<'_> {
    /// Returns whether the scan may stop.
    fn note(&mut self, mark: Dialect) -> bool {
        *self.found = mark.max(*self.found);
        (self.is_enough)(*self.found)
    }
}

impl<'de> DeserializeSeed<'de> for Scanner<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Scanner<'_> {
    expecting!("a record" => ());

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        list.next_element_seed(self).map(drop)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key_seed(BorrowedKey)? {
            if self.note(marked_by_key(&key)) {
                break;
            }
            let value = map.next_value::<&RawValue>().ok().map(RawValue::get);
            if self.note(marked_by_value(&key, value)) || value.is_none() {
                break;
            }
        }
        Ok(())
    }
}
