//! The bjverify/1 format: an epoch with its rounds, or one round and its epoch in one flat object.

use crate::record::json::fields::{Boxed, each_key, unknown_key};
use crate::record::json::lists::each;
use crate::record::{Batch, Fields, Header, Round};
use crate::text::Invalid;
use serde::de::{self, MapAccess};

/// Keys that both a header and a round have. In a flat record they belong to the round.
const ROUND_FIRST: [&str; 6] = ["id", "time", "note", "extra", "phase", "currency"];

#[derive(Debug, Clone, Default)]
pub struct Flat {
    pub header: Header,
    pub round: Round,
}

impl Fields for Flat {
    fn keys() -> Vec<&'static str> {
        [Header::keys(), Round::keys(), vec!["rounds"]].concat()
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        Ok((!ROUND_FIRST.contains(&key) && self.header.read(key, map)?)
            || self.round.read(key, map)?)
    }
}

impl Flat {
    /// Whether there is a round here. If only the shared fields are set, they move to the header.
    fn is_round(&mut self) -> bool {
        let Round { id, time, note, extra, phase, currency, .. } = self.round.clone();
        let shared = Round { id, time, note, extra, phase, currency, ..Round::default() };
        if self.round != shared {
            return true;
        }
        let Round { id, time, note, extra, phase, currency, .. } = shared;
        self.header =
            Header { id, time, note, extra, phase, currency, ..std::mem::take(&mut self.header) };
        false
    }

    /// A flat record with no fields of a round is read as an epoch with no rounds.
    pub(crate) fn add_to(mut self, batch: &mut Batch) -> Result<(), Invalid> {
        self.header.validate()?;
        if self.round.length() == 0 && !self.is_round() {
            return batch.add(self.header, Vec::new());
        }
        self.round.validate()?;
        let entry = batch.put(&self.round)?;
        batch.add(self.header, vec![entry])
    }
}

pub(crate) fn read<'de, A: MapAccess<'de>>(batch: &mut Batch, map: A) -> Result<(), A::Error> {
    let (mut flat, mut rounds) = (Flat::default(), None::<Vec<_>>);
    each_key(map, |key, map| match key {
        "rounds" => {
            let rounds = rounds.insert(Vec::new());

            map.next_value_seed(each(|Boxed::<Round>(round)| {
                rounds.push(batch.put(&round)?);
                Ok(())
            }))
        }
        _ if flat.read(key, map)? => Ok(()),
        _ => Err(unknown_key(key, Flat::keys())),
    })?;
    batch.has_own_list = rounds.is_some();
    let added = match rounds {
        None => flat.add_to(batch),
        Some(_) if flat.is_round() => {
            Err(Invalid::new("the fields of a round belong inside \"rounds\", not beside it"))
        }
        Some(rounds) => flat.header.validate().and_then(|()| batch.add(flat.header, rounds)),
    };
    added.map_err(de::Error::custom)
}
