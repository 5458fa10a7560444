//! Records: what casinos and players claim. Readers only parse; `verify` does the judging.

#[macro_use]
mod json;

mod evidence;
mod export;
mod grammar;
mod history;
mod import;
pub mod limits;
mod schema;

pub use evidence::{BetMoney, Evidence, Precision, RecordedMoney, Statement};
pub use export::excerpt::{Wanted, excerpt};
pub use export::write::{to_json, write_epoch, write_json};
use history::batch::Batch;
pub use history::compact_header::CompactHeader;
pub use history::direction::Direction;
pub use import::gather::Reader;

pub use grammar::actions::Decisions;
pub use grammar::amounts::{DecimalMark, typed_amount};
pub use grammar::cards::{Cards, DealerCards, DealerHand};
pub use grammar::words::{
    Ending, Side, Truth, bet_named, is_spoilt_by_spreadsheet, says_unrevealed,
};
pub use grammar::words_of;
pub use history::History;
pub use history::answers::{Answers, Subject};
pub use history::batch::PayoutsGiven;
pub use history::largest::currency_key;
pub use history::left_out::{LeftOut, Omission};
pub use history::merged::{BINDING, Epoch, Mention};
pub use history::packed_list::{PackedList, PackedPlace};
pub use history::readings::{Reading, TableId};
pub use history::recent::Recent;
pub use history::repeats::may_repeat;
pub use history::round_index::RoundIndex;
pub use history::store::Stored;
pub use history::user_seeds::UserSeeds;
pub use import::native::Flat;
pub use import::read::{Input, other_file, previews};
pub use import::sheet::{ColumnPreview, SheetFaults, TablePreview};
pub use import::text::read_text;
pub use json::cards::one_card;
pub use json::errors::{misspelt_key, parse_json, try_parse_json};
pub use json::fields::{Fields, ObjectOf, Unique};
pub use json::lists::List;
pub use json::opaque::OpaqueJson;
pub(crate) use json::values::in_json;
pub use json::values::{Label, Parsed, Text, Whole, settings_in_json, typed};
pub use schema::bets::{BetName, Bets, Wager};
pub use schema::boxes::BoxRecord;
pub use schema::column::{Meaning, Renaming};
pub use schema::copy::{Difference, RoundCopy};
pub use schema::epoch::{
    Announced, Declarations, Doubt, Format, Header, Percent, Prices, RecordedGap, RetiredSeed,
    Unfinished,
};
pub use schema::hands::{HandRecord, Hands};
pub use schema::json_schema::record_schema;
pub use schema::net::Net;
pub use schema::notes::{Noted, ProfitStyle, Source};
pub use schema::reported::Reported;
pub use schema::request::{Decision, RoundRequest};
pub use schema::round::Round;
pub use schema::time::{Day, Time};
pub use schema::unchecked::{UncheckedBet, UncheckedGame};
