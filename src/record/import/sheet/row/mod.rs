//! From the cells of one row to a flat record, or to all that is wrong with them.

mod cards;
mod money;
mod results;
mod seeds;
mod unchecked;

use super::cell::{Cell, Kind, Row};
use super::table::{Table, TableColumn, holds_cards, is_money};
use crate::game::{Amount, Game};
use crate::profile::Profile;
use crate::record::grammar::{is_among, words_of};
use crate::record::json::errors::cause;
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::schema::unchecked::{card_game_in, names_live_table};
use crate::record::{BetName, Decisions, Fields, Flat, OpaqueJson, Source, Wager, Whole};
use crate::text::{Invalid, quoted};
use jiff::civil::date;
use jiff::{SignedDuration, civil::DateTime};
use serde::de::MapAccess;
use serde::de::value::MapDeserializer;
use serde_json::Value;
use std::ops::Range;
use std::sync::Arc;

/// From 2000 to 2099, in days as spreadsheets count them.
const SERIAL_DAYS: Range<f64> = 36_526.0..73_051.0;

/// A row, as far as its own cells go.
#[derive(Default)]
pub struct Entry {
    pub flat: Flat,
    /// The casino that the row names. It is `Err` with the name if no profile is known for it.
    pub casino: Option<Result<Arc<Profile>, String>>,
    /// The player's own number for the round.
    pub counter: Option<String>,
    /// The number of the row's box.
    pub on_box: Option<u64>,
    /// The name of the row's game, if it is not the casino's own blackjack or baccarat.
    pub other_game: Option<String>,
    pub says_split: bool,
    /// Whether the row says that the server seed is not known yet.
    pub is_unrevealed: bool,
    pub faults: Vec<Invalid>,
    /// The bet that the row's stake is on, if not the main one.
    bet: Option<BetName>,
    wagers: Vec<(BetName, Wager)>,
    main_payout: Option<Amount>,
    balance_before: Option<Amount>,
}

impl Entry {
    /// `game` is what the user, the labels or the headings say, which the row's own cells override.
    pub fn read(table: &Table, row: &Row, game: Option<Game>) -> Self {
        let cells: Vec<(&TableColumn, &Cell)> = (row.cells.iter())
            .filter_map(|cell| Some((table.columns.get(&cell.column)?, cell)))
            .filter(|(column, cell)| column.column != Column::Ignored && !cell.says_nothing())
            .collect();
        let mut entry = Self::default();
        for &(column, cell) in &cells {
            let taken = readable(&column.column, cell).and_then(|is_read| {
                if is_read { entry.take(&column.column, cell, table) } else { Ok(()) }
            });
            entry.check(column, taken);
            entry.says_split |= cell.text.len() >= 5 && cell.text.to_lowercase().contains("split");
        }
        let game = entry.game_of(&cells).or(game).unwrap_or(Game::Blackjack);
        entry.take_cards(&cells, game);
        entry.take_results(&cells, game);
        let placed = entry.place_bets(table);
        entry.faults.extend(placed.err());
        entry.work_out_profit(table);
        entry.give_blanks_their_meaning(table);
        entry
    }

    /// Reads a value that stands beside a label.
    pub fn take_label(&mut self, column: &Column, cell: &Cell) -> Result<(), Invalid> {
        if readable(column, cell)? && !cell.says_nothing() {
            self.take_text(column, cell)
        } else {
            Ok(())
        }
    }

    fn check(&mut self, column: &TableColumn, taken: Result<(), Invalid>) {
        let Err(mut fault) = taken else { return };
        // The cards and the money can be checked without a column of words or of totals.
        if matches!(
            column.column,
            Column::Result
                | Column::Winner
                | Column::Field("actions")
                | Column::Cards(_, Part::Total)
        ) && fault.fixes.is_empty()
        {
            fault = fault.fix(column.renaming().to("ignore"));
        }
        self.faults.push(fault.at(format!("column {}", quoted(&column.heading))));
    }

    fn take(&mut self, column: &Column, cell: &Cell, table: &Table) -> Result<(), Invalid> {
        match column {
            _ if is_money(column) => self.take_money(column, cell, table),
            Column::Field(key) if money::FIELDS.contains(key) => self.take_amount(key, cell, table),
            _ => self.take_text(column, cell),
        }
    }

    fn take_text(&mut self, column: &Column, cell: &Cell) -> Result<(), Invalid> {
        let (text, Flat { header, round }) = (cell.trimmed(), &mut self.flat);
        match *column {
            Column::Field(key @ ("server_seed" | "client_seed" | "commitment")) => {
                return self.take_seed(key, cell);
            }
            Column::Field("nonce") => round.nonce = Some(nonce(text)?),
            Column::Field("actions") => {
                round.actions.get_or_insert_default().extend(text.parse::<Decisions>()?.0)
            }
            // The date and the time of day may have a column each.
            Column::Field("time") => append(&mut round.time, &as_time(cell)),
            Column::Field("note") => append(&mut round.note, text),
            Column::Field("id") => append(&mut round.id, text),
            Column::Field("bet_number") => append(&mut round.bet_number, text),
            Column::Field("game") => {
                header.game = card_game_in(text).filter(|_| !names_live_table(text));
                self.other_game = header.game.is_none().then(|| text.into());
            }
            Column::Field("cards") => {}
            Column::Field(key) => self.take_field(key, text)?,
            Column::Rule(key) => header.rules.get_or_insert_default().insert(key, text)?,
            Column::Input(ref name) => {
                header.inputs.get_or_insert_default().insert(name, &cell.text)?
            }
            Column::BetName
                if is_among(&words_of(text).concat(), "main mainbet base hand blackjack bj") => {}
            Column::BetName => self.bet = Some(text.parse()?),
            Column::Casino => {
                let known = Profile::of_casino(text).or_else(|| Profile::built_in(text).ok());
                self.casino = Some(known.ok_or_else(|| text.into()));
            }
            Column::Box => self.on_box = Some(nonce(text)?),
            // The hands of a split may be numbered 3a and 3b.
            Column::Counter => {
                self.counter = Some(text.trim_matches(|c: char| !c.is_ascii_digit()).into())
            }
            _ => {}
        }
        Ok(())
    }

    /// Any other field is read as a record's own text for it would be.
    fn take_field(&mut self, key: &str, text: &str) -> Result<(), Invalid> {
        let mut map = MapDeserializer::new(std::iter::once((key, Value::from(text))));
        let read = map.next_key::<String>().and_then(|_| self.flat.read(key, &mut map));
        read.map(drop).map_err(|error| Invalid::new(cause(&error)))
    }

    fn game_of(&self, cells: &[(&TableColumn, &Cell)]) -> Option<Game> {
        let has_banker =
            cells.iter().any(|(it, _)| matches!(it.column, Column::Cards(Owner::Banker, _)));
        let bets = self.bet.iter().chain(self.wagers.iter().map(|(name, _)| name));
        let of_bet = bets.filter_map(BetName::known).map(|bet| bet.game()).next();
        self.flat.header.game.or(has_banker.then_some(Game::Baccarat)).or(of_bet)
    }

    fn give_blanks_their_meaning(&mut self, table: &Table) {
        let round = &mut self.flat.round;
        let has = |key| table.has(|it| *it == Column::Field(key));
        if round.player.is_some() {
            // A table of both games has these columns for its blackjack.
            round.actions.take_if(|actions| actions.is_empty());
            for flag in [&mut round.doubled, &mut round.insured, &mut round.split] {
                flag.take_if(|flag| !*flag);
            }
        } else if round.hands.is_some() {
            // In a column for ticks, an empty cell says no.
            let is_unsaid = round.actions().is_empty();
            for (key, flag) in [("doubled", &mut round.doubled), ("insured", &mut round.insured)] {
                *flag = flag.or((has(key) && is_unsaid).then_some(false));
            }
            round.actions.take_if(|actions| actions.is_empty());
        } else if round.cards.is_some() && has("actions") {
            // Beside cards alone, an empty cell says that there was no decision to make.
            round.actions.get_or_insert_default();
        }
        round.source = Some(Source::Person);
    }

    /// Whether the row has cards, or was meant to: it has a nonce or a bet, and text where cards go.
    pub fn has_cards(&self, table: &Table, row: &Row) -> bool {
        let round = &self.flat.round;
        let is_attempt = |cell: &Cell| {
            table.columns.get(&cell.column).is_some_and(|it| holds_cards(&it.column))
                && cards::may_be_cards(cell)
        };
        let has_bet = round.stake.is_some() || round.wagered.is_some() || round.bets.is_some();
        round.length() > 0
            || ((round.nonce.is_some() || has_bet) && row.cells.iter().any(is_attempt))
    }

    /// Whether a row with no cards still says that a round was played. A formula that was filled down does not.
    pub fn was_played(&self, table: &Table, row: &Row) -> bool {
        let is_claim = |cell: &Cell| match table.columns.get(&cell.column).map(|it| &it.column) {
            Some(Column::Cards(..)) if cell.text.contains('?') => true,
            _ if cell.is_formula || cell.says_nothing() || cell.whole_number() == Some(0) => false,
            Some(
                Column::Money(_)
                | Column::LikelyMoney(_)
                | Column::StakeOn(_)
                | Column::Result
                | Column::Winner,
            ) => true,
            Some(Column::Cards(_, part)) => *part == Part::Total || !cards::may_be_cards(cell),
            _ => false,
        };
        row.cells.iter().any(is_claim)
    }
}

/// Whether a cell has a value. One that should have, but was spoilt in saving, is a fault.
fn readable(column: &Column, cell: &Cell) -> Result<bool, Invalid> {
    let is_unchecked =
        matches!(column, Column::Field("note" | "time" | "balance") | Column::Counter);
    if cell.kind == Kind::NotCalculated && !is_unchecked {
        invalid!(
            "the formula's result was not saved; open the file in a spreadsheet, let it calculate, and save it again"
        );
    } else if cell.text.contains(char::REPLACEMENT_CHARACTER) && !is_unchecked {
        invalid!(
            "this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")"
        );
    }
    Ok(cell.kind != Kind::NotCalculated)
}

/// Sites group a nonce's digits, and may put # or a word before it.
fn nonce(text: &str) -> Result<u64, Invalid> {
    let digits = text.trim_start_matches(|c: char| c.is_alphabetic() || "# ".contains(c));
    let digits = if digits.is_empty() { text } else { digits };
    let is_grouped = digits.split([',', ' ']).skip(1).all(|group| group.len() == 3);
    let digits = if is_grouped { digits.replace([',', ' '], "") } else { digits.into() };
    digits.parse().map(|Whole(nonce)| nonce)
}

fn append(value: &mut Option<OpaqueJson>, text: &str) {
    let whole = value.as_ref().map_or(text.into(), |earlier| format!("{earlier} {text}"));
    *value = Some(Value::from(whole).into());
}

/// A date that has lost its format is a count of days.
fn as_time(cell: &Cell) -> String {
    let days = cell
        .trimmed()
        .replace(',', ".")
        .parse::<f64>()
        .ok()
        .filter(|days| SERIAL_DAYS.contains(days));
    let since = days.map(|days| SignedDuration::from_secs((days * 86_400.0).round() as i64));
    let time = since.and_then(|since| DateTime::from(date(1899, 12, 30)).checked_add(since).ok());
    time.map_or(cell.trimmed().into(), |time| time.strftime("%Y-%m-%d %H:%M:%S").to_string())
}
