//! Tells the JSON formats apart by the first key that only one of them has.

use super::housebets::HousebetsLayout;
use crate::record::json::fields::BorrowedKey;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Native,
    Liqd,
    Stake,
    Housebets(HousebetsLayout),
    /// The whole answer of the API, or what its `data` holds.
    BcGame {
        is_wrapped: bool,
    },
}

/// Whatever is not recognised is read as bjverify/1, whose errors say what is wrong.
pub fn sniff(text: &str) -> Dialect {
    let mut dialect = Dialect::Native;
    // The visitor leaves its value half read, which serde reports as an error.
    let _ = Sniffer { dialect: &mut dialect, in_list: false }
        .deserialize(&mut serde_json::Deserializer::from_str(text));
    dialect
}

struct Sniffer<'a> {
    dialect: &'a mut Dialect,
    in_list: bool,
}

impl<'de> DeserializeSeed<'de> for Sniffer<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Sniffer<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a record")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if self.in_list {
            Ok(())
        } else {
            list.next_element_seed(Self { in_list: true, ..self }).map(drop)
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        #[derive(serde::Deserialize)]
        struct SchemaName {
            schema: Option<String>,
        }
        #[derive(serde::Deserialize)]
        struct Data {
            #[serde(rename = "betLog")]
            bet_log: Option<IgnoredAny>,
        }
        while let Some(key) = map.next_key_seed(BorrowedKey)? {
            match &*key {
                "gameName" | "iid" | "store_id" | "stateBlackjack" => {
                    *self.dialect = Dialect::Stake
                }
                "fairness" | "maxWin" | "bankerNatural" => {
                    *self.dialect = Dialect::Housebets(HousebetsLayout::Game)
                }
                "history" if map.next_value::<&RawValue>()?.get().contains("hashedServerSeed") => {
                    *self.dialect = Dialect::Housebets(HousebetsLayout::History)
                }
                "history" => continue,
                "betLog" => *self.dialect = Dialect::BcGame { is_wrapped: false },
                "data" => {
                    let data = map.next_value::<&RawValue>()?.get();
                    if !serde_json::from_str(data).is_ok_and(|Data { bet_log }| bet_log.is_some()) {
                        continue;
                    }
                    *self.dialect = Dialect::BcGame { is_wrapped: true };
                }
                "meta" => {
                    *self.dialect = match map.next_value::<SchemaName>() {
                        Ok(SchemaName { schema: Some(name) }) if name.starts_with("liqd-") => {
                            Dialect::Liqd
                        }
                        Ok(SchemaName { schema: Some(name) }) if name.starts_with("housebets-") => {
                            Dialect::Housebets(HousebetsLayout::Capture)
                        }
                        // Broken JSON here is for a capture's reader to report.
                        Err(error) if !error.to_string().starts_with("invalid type") => {
                            Dialect::Liqd
                        }
                        _ => Dialect::Native,
                    }
                }
                "rounds" => map.next_value_seed(FirstRound(self.dialect))?,
                "format" | "profile" | "hands" | "cards" | "player" | "server_seed"
                | "commitment" => {}
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            }
            break;
        }
        Ok(())
    }
}

/// Tells a capture's `rounds` from our own by the first of them, and leaves the rest unread.
struct FirstRound<'a>(&'a mut Dialect);

impl<'de> DeserializeSeed<'de> for FirstRound<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for FirstRound<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        #[derive(serde::Deserialize)]
        struct Row {
            response: Option<IgnoredAny>,
        }
        if let Some(Row { response: Some(_) }) = list.next_element()? {
            *self.0 = Dialect::Housebets(HousebetsLayout::Capture);
        }
        Ok(())
    }
}
