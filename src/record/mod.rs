//! What casinos and players claim. Readers parse and never judge.

#[macro_use]
mod json;
#[macro_use]
mod history;

mod evidence;
mod export;
mod import;
pub mod limits;
mod schema;

pub use evidence::{BetMoney, Evidence, RecordedMoney, Statement};
pub use export::excerpt::{Wanted, excerpt};
pub use export::write::{to_json, write_epoch, write_json};
use history::batch::Batch;
pub use history::compact_header::CompactHeader;
pub use history::direction::Direction;
pub use history::gather::Reader;
pub use history::largest::Largest;
pub use history::merged::{BINDING, Epoch};
pub use history::store::{RoundIndex, Stored};
pub use history::{History, Input, Mention, PayoutsGiven, SourceFile};
pub use import::native::Flat;
pub use import::read::read_text;
pub use import::sheet::{DecimalMark, Renaming, SheetFaults, typed_amount};
pub use import::user_seeds::UserSeeds;
pub use json::errors::{parse_json, try_parse_json};
pub use json::fields::{Fields, ObjectOf, Unique};
pub use json::lists::List;
pub use json::opaque::OpaqueJson;
pub(crate) use json::values::in_json;
pub use json::values::{Label, Parsed, Text, Whole, typed};
pub use schema::bets::{BetName, Bets};
pub use schema::copy::{Difference, RoundCopy};
pub use schema::epoch::{
    Announced, Declarations, Doubt, Format, Header, Percent, Prices, RecordedGap, RetiredSeed,
};
pub use schema::hands::Hands;
pub use schema::json_schema::record_schema;
pub use schema::net::Net;
pub use schema::request::{Decision, RoundRequest};
pub use schema::round::{HandRecord, Reported, Round, Wager};
pub use schema::time::{Day, Time};
