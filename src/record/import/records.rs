//! From JSON text of any dialect to a batch of records.

use super::bcgame::{ApiResponse, BetRecord};
use super::housebets::{self, BetHistory, HousebetsCapture};
use super::sniff::{Dialect, guess, sniff};
use super::stake::ArchivedBet;
use super::stake_api::ApiBet;
use super::{liqd, native};
use crate::record::Batch;
use crate::record::json::errors::JsonError;
use crate::record::json::fields::RECIPE;
use crate::text::Invalid;
use serde::de::value::MapAccessDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

/// Called after each record, so that a long document need not wait in the batch.
type AfterEach<'a> = &'a mut dyn FnMut(&mut Batch) -> Result<(), Invalid>;

/// Parses one JSON value, or several in a row as `jq` prints them.
pub(crate) fn parse(
    text: &str,
    first_line: usize,
    batch: &mut Batch,
    after_each: AfterEach,
) -> Result<(), Invalid> {
    let mut read_as = |dialect| {
        let mut parser = serde_json::Deserializer::from_str(text);
        let records = Records { batch, after_each, dialect, item: None };
        records.deserialize(&mut parser).map(|()| parser).map_err(|error| (dialect, error))
    };
    // A wrong guess fails on the first record, before anything has been gathered.
    let parser = read_as(guess(text)).or_else(|(guessed, error)| match sniff(text) {
        dialect if dialect == guessed => Err((guessed, error)),
        dialect => read_as(dialect),
    });
    let parser = parser.map_err(|(dialect, error)| {
        // The second parse only looks for the field, so its records are dropped as they come.
        let after_each = &mut |batch: &mut Batch| {
            *batch = batch.empty_like();
            Ok(())
        };
        let batch = &mut batch.empty_like();
        let again = Records { batch, after_each, dialect, item: None };
        let error = JsonError::locate(error, text, again);
        let is_native =
            matches!(dialect, Dialect::Native | Dialect::LikelyNative | Dialect::Unmarked);
        let cause = error.in_file(first_line);
        Invalid::new(if is_native && error.is_wrong_type() {
            format!("{cause}. {RECIPE}")
        } else {
            cause
        })
    })?;
    let (mut counted, mut at_line) = (0, first_line);
    for value in parser.into_iter::<&RawValue>() {
        let value =
            value.map_err(|error| Invalid::new(JsonError::from(error).in_file(first_line)))?;
        let start = value.get().as_ptr().addr() - text.as_ptr().addr();
        (at_line, counted) = (at_line + text[counted..start].matches('\n').count(), start);
        parse(value.get(), at_line, batch, after_each)?;
    }
    Ok(())
}

/// Parses one object as a `T`, and adds its rounds to the batch.
fn add<'de, T: de::Deserialize<'de>, A: MapAccess<'de>>(
    batch: &mut Batch,
    map: A,
    add_to: fn(T, &mut Batch) -> Result<(), Invalid>,
) -> Result<(), A::Error> {
    add_to(T::deserialize(MapAccessDeserializer::new(map))?, batch).map_err(de::Error::custom)
}

/// One record of a known dialect, or a list of them.
struct Records<'a> {
    batch: &'a mut Batch,
    after_each: AfterEach<'a>,
    dialect: Dialect,
    /// The record's index, if it is in a list.
    item: Option<usize>,
}

impl<'de> DeserializeSeed<'de> for Records<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.item {
            Some(_) => deserializer.deserialize_map(self),
            None => deserializer.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Records<'_> {
    expecting!("a record, which is a JSON object" => ());

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { batch, after_each, dialect, .. } = self;
        for item in (0..).map(Some) {
            if list.next_element_seed(Records { batch, after_each, dialect, item })?.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        match self.dialect {
            Dialect::Native | Dialect::LikelyNative | Dialect::Unmarked => {
                native::read(self.batch, map)
            }
            Dialect::Liqd => liqd::read(self.batch, map),
            Dialect::Stake | Dialect::NumberedBet | Dialect::NamedGame => {
                add(self.batch, map, ArchivedBet::add_to)
            }
            Dialect::StakeApi => add(self.batch, map, ApiBet::add_to),
            Dialect::HousebetsCapture => add(self.batch, map, HousebetsCapture::add_to),
            Dialect::HousebetsHistory => add(self.batch, map, BetHistory::add_to),
            Dialect::HousebetsGame => add(self.batch, map, housebets::add_game),
            Dialect::BcGameBet => add(self.batch, map, BetRecord::add_to),
            Dialect::BcGameResponse => add(self.batch, map, ApiResponse::add_to),
        }?;
        (self.after_each)(self.batch).map_err(|cause| match self.item {
            Some(item) => de::Error::custom(format!("item {item}: {cause}")),
            None => de::Error::custom(cause),
        })
    }
}
