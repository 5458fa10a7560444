//! Limits on input, set far above real use. The limits on seeds and amounts are in their parsers.

pub const DOCUMENT_BYTES: u64 = 1 << 30;
pub const JSON_LINE_BYTES: u64 = 64 << 20;
pub const CSV_LINE_BYTES: u64 = 1 << 20;
/// A workbook's size after unzipping.
pub const WORKBOOK_BYTES: u64 = 128 << 20;
/// How many times its own size a workbook may unpack to. Real ones reach about 30.
pub const WORKBOOK_RATIO: u64 = 100;
/// A workbook that unzips to less than this is exempt from the ratio.
pub const SMALL_WORKBOOK_BYTES: u64 = 8 << 20;
pub const WORKBOOK_SHEETS: usize = 1000;
/// The tables of a workbook or a CSV file.
pub const TABLES: usize = 10_000;
/// For a workbook or a CSV file.
pub const SHEET_COLUMNS: usize = 1024;
/// Profiles, plans, charts, lists of seeds and files of vectors.
pub const SMALL_FILE_BYTES: u64 = 16 << 20;
pub const FREE_TEXT_BYTES: usize = 64 << 10;
/// Eight decks fit, with room for long separators.
pub const INPUT_BYTES: usize = 8 << 10;
pub const LABEL_BYTES: usize = 256;
pub const NESTING: usize = 64;
/// For any list in a round: cards, actions, hands or bets. Eight decks fit.
pub const LIST_ITEMS: usize = 416;
pub const HANDS: usize = crate::game::blackjack::MOST_RECORDED_HANDS;
pub const MAP_KEYS: usize = 128;
/// The most gaps, and the most doubts, in one record.
pub const GAPS: usize = 1000;
