//! What casinos and players claim. Readers parse and never judge.

#[macro_use]
mod fields;
#[macro_use]
mod packing;

mod amounts;
mod batch;
mod bcgame;
mod bets;
mod content;
mod copy;
mod dealer;
mod direction;
mod epoch;
mod evidence;
mod excerpt;
mod free;
mod gather;
mod hands;
mod history;
mod housebets;
mod inputs;
mod json;
mod kept;
mod largest;
pub mod limits;
mod lines;
mod liqd;
mod lists;
mod merged;
mod native;
mod net;
mod read;
mod records;
mod request;
mod round;
mod schema;
mod settle;
mod sheet;
mod sniff;
mod stake;
mod store;
mod supplied;
mod time;
mod values;
mod write;

use batch::Batch;
pub use bets::{BetName, Bets};
pub use copy::{Difference, RoundCopy};
pub use dealer::{Dealer, Decisions};
pub use direction::Direction;
pub use epoch::{
    Announced, Declarations, Doubt, Format, Header, Percent, Prices, RecordedGap, RetiredSeed,
};
pub use evidence::{BetMoney, Evidence, Money, Statement};
pub use excerpt::{Wanted, excerpt};
pub use fields::{Fields, ObjectOf, Unique};
pub use free::Free;
pub use gather::Reader;
pub use hands::Hands;
pub use history::{History, Input, Mention, PayoutsGiven, SourceFile};
pub use json::parse_json;
pub use kept::KeptHeader;
pub use largest::Largest;
pub use lists::List;
pub use merged::{BINDING, Epoch};
pub use native::Flat;
pub use net::Net;
pub use read::read_text;
pub use request::{Decision, RoundRequest};
pub use round::{HandRecord, Reported, Round, Wager};
pub use schema::record_schema;
pub use settle::Stakes;
pub use sheet::{DecimalMark, Faults, Renaming, typed_amount};
pub use store::{Entry, Stored};
pub use supplied::Supplied;
pub use time::{Day, Time};
pub(crate) use values::in_json;
pub use values::{Label, Parsed, Text, Whole, typed};
pub use write::{to_json, write_epoch, write_json};
