//! Tells the JSON formats apart by the first key that only one of them has.

use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Native,
    Liqd,
    Stake,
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
        while let Some(key) = map.next_key::<String>()? {
            match key.as_str() {
                "gameName" | "iid" | "store_id" | "stateBlackjack" => {
                    *self.dialect = Dialect::Stake
                }
                // Broken JSON here is for the capture's reader to report.
                "meta"
                    if map.next_value::<SchemaName>().map_or_else(
                        |error| !error.to_string().starts_with("invalid type"),
                        |meta| meta.schema.is_some_and(|schema| schema.starts_with("liqd-")),
                    ) =>
                {
                    *self.dialect = Dialect::Liqd
                }
                "meta" => {}
                "format" | "profile" | "rounds" | "hands" | "cards" | "player" | "server_seed"
                | "commitment" => {}
                _ => {
                    map.next_value::<IgnoredAny>()?;
                    continue;
                }
            }
            return Err(de::Error::custom("recognised"));
        }
        Ok(())
    }
}
