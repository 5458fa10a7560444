//! One table of a sheet. It settles what each column means from the heading and all of the rows.

mod meanings;
mod refusals;

use super::cell::{Cell, Kind, Row, column_letters};
use super::header::{Heading, aside_from};
use super::headings::{Names, letters};
use super::survey::Survey;
use crate::fix::{Fix, UserOption};
use crate::game::Game;
use crate::record::grammar::{is_among, runs_in};
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::{DecimalMark, Meaning, Noted};
use crate::text::{Invalid, abridged};
use std::collections::BTreeMap;

const ROWS_PREVIEWED: u64 = 3;
const SUMS: [&str; 5] = ["total", "totals", "sum", "subtotal", "average"];

pub struct TableColumn {
    /// Empty if the column has none.
    pub heading: String,
    pub column: Column,
    /// Whether the user said what the column holds.
    pub is_renamed: bool,
    is_headed_as_payout: bool,
    pub survey: Survey,
}

pub struct Table {
    /// The index of its sheet.
    pub sheet: usize,
    pub header_row: u32,
    /// In a CSV file, how many cells the header has.
    pub width: Option<usize>,
    /// The table has the columns from this one up to the next table's.
    pub first_column: usize,
    pub aside_from: usize,
    /// By their places in the sheet.
    pub columns: BTreeMap<usize, TableColumn>,
    /// The rows that may be rounds, and the number of the first and the last of them.
    pub rows: u64,
    pub span: Option<(u32, u32)>,
    pub first_rows: Vec<Row>,
    pub mark: DecimalMark,
    /// The currency of the rows that name none.
    pub currency: Option<String>,
}

impl TableColumn {
    fn new(heading: String, column: Column) -> Self {
        let is_headed_as_payout = column == Column::LikelyMoney(Meaning::Payout);
        Self { heading, column, is_renamed: false, is_headed_as_payout, survey: Survey::default() }
    }

    pub fn key(&self) -> String {
        self.heading.chars().take(80).collect()
    }

    pub fn renaming(&self) -> Fix {
        Fix::from(UserOption::Column).of(self.key())
    }
}

impl Table {
    pub fn new(sheet: usize, header: &Row, headings: Vec<Heading>, mark: DecimalMark) -> Self {
        let (first_column, aside_from) = (headings[0].at, aside_from(&headings));
        let has_dealer =
            headings.iter().any(|it| matches!(it.column, Column::Cards(Owner::Dealer, _)));
        let mut columns = BTreeMap::<usize, TableColumn>::new();
        for Heading { at, text, mut column } in headings {
            // A bare "Total" belongs to the cards on its left.
            let owner_on_left = match columns.get(&at.wrapping_sub(1)).map(|it| &it.column) {
                Some(&Column::Cards(owner, _)) => Some(owner),
                Some(Column::Field("cards")) if has_dealer => Some(Owner::Player),
                _ => None,
            };
            if let Some(owner) = owner_on_left
                && is_among(&letters(&text), "total score points sum value")
            {
                column = Column::Cards(owner, Part::Total);
            }
            columns.insert(at, TableColumn::new(text, column));
        }
        let (header_row, width) = (header.number, header.width);
        Self {
            sheet,
            header_row,
            width,
            first_column,
            aside_from,
            columns,
            rows: 0,
            span: None,
            first_rows: Vec::new(),
            mark,
            currency: None,
        }
    }

    pub fn has(&self, is_wanted: impl Fn(&Column) -> bool) -> bool {
        self.columns.values().any(|it| is_wanted(&it.column))
    }

    pub fn has_cards(&self) -> bool {
        self.has(holds_cards)
    }

    pub fn has_totals(&self) -> bool {
        self.has(|it| matches!(it, Column::Cards(_, Part::Total)))
    }

    pub fn add(&mut self, row: &Row) {
        if row.cells.len() < 2.min(self.columns.len()) || is_sum(row) {
            return;
        }
        self.rows += 1;
        self.first_rows.extend((self.rows <= ROWS_PREVIEWED).then(|| row.clone()));
        self.span = Some((self.span.map_or(row.number, |(first, _)| first), row.number));
        let mut first_cards = [None; 3];
        for cell in row.cells.iter().filter(|cell| !cell.says_nothing()) {
            let unheaded = || TableColumn::new(String::new(), Column::Unknown);
            let TableColumn { column, survey, .. } =
                self.columns.entry(cell.column).or_insert_with(unheaded);
            match *column {
                Column::Cards(owner, _) => {
                    survey.add(cell, column, &mut first_cards[owner as usize])
                }
                _ => survey.add(cell, column, &mut None),
            }
        }
    }

    /// Returns what the user must say before the rows can be read.
    pub fn settle(&mut self, names: &Names, is_exact: bool) -> Vec<Invalid> {
        let places: Vec<usize> = self.columns.keys().copied().collect();
        for &at in &places {
            // "Bet" and "Won" still leave their cells something to settle.
            let renamed = names
                .renamed(&self.columns[&at].heading)
                .filter(|it| !matches!(it, Column::LikelyMoney(_)));
            let (is_renamed, column) =
                (renamed.is_some(), renamed.unwrap_or_else(|| self.shown_by_cells(at)));
            self.columns
                .entry(at)
                .and_modify(|it| (it.column, it.is_renamed) = (column, is_renamed));
        }
        self.settle_money();
        let mut faults = Vec::from_iter(self.ask_about_side_bets());
        faults.extend(self.refuse_two_currencies());
        for at in places {
            if let Some(column) = self.why_left_out(at, names, is_exact, &mut faults) {
                self.columns.entry(at).and_modify(|it| it.column = column);
            }
        }
        faults
    }

    /// Whether the table has rounds, though perhaps under headings that are not known.
    pub fn may_have_rounds(&self) -> bool {
        self.has_cards()
            || self.columns.values().filter(|it| it.survey.is_mostly(it.survey.cards)).count() > 1
    }

    /// The part of a row that is not read, since no heading stands above it.
    pub fn without_heading(&self, row: &Row) -> Row {
        let is_unheaded = |it: &TableColumn| it.heading.is_empty() && it.column == Column::Ignored;
        let cells =
            row.cells.iter().filter(|cell| self.columns.get(&cell.column).is_some_and(is_unheaded));
        Row { cells: cells.cloned().collect(), ..Row::new(row.number) }
    }

    /// A 0 is a formula's true result if other formulas of its column have theirs.
    pub fn trust_formulas(&self, row: &mut Row) {
        for cell in row.cells.iter_mut().filter(|cell| cell.kind == Kind::NotCalculated) {
            if self.columns.get(&cell.column).is_some_and(|it| it.survey.calculated > 0) {
                cell.kind = Kind::Number;
            }
        }
        row.cells.retain(|cell| !cell.is_blank());
    }

    /// The columns that have something in them, and are not read.
    pub fn left_out(&self) -> impl Iterator<Item = String> {
        let ignored = self
            .columns
            .iter()
            .filter(|(_, it)| it.column == Column::Ignored && it.survey.filled > 0);
        ignored.map(|(&at, it)| {
            if it.heading.is_empty() { column_letters(at) } else { abridged(&it.heading, 80) }
        })
    }

    /// What all of the table's rounds share.
    pub fn noted(&self) -> Noted {
        let meaning = |it: &TableColumn| match it.column {
            Column::Money(meaning) | Column::LikelyMoney(meaning) => Some(meaning),
            Column::StakeOn(_) => Some(Meaning::Stake),
            Column::PayoutOf(_) | Column::MainPayout | Column::Loss | Column::BalanceBefore => {
                Some(Meaning::Payout)
            }
            _ => None,
        };
        let of = |is_staked| {
            self.columns
                .values()
                .filter(move |it| meaning(it).is_some_and(|it| it.is_staked() == is_staked))
        };
        let decimals = |is_staked| {
            of(is_staked).map(|it| it.survey.decimals(self.mark)).filter(|&it| it >= 2).min()
        };
        let open = |is_staked| {
            let likely = of(is_staked).filter(|it| matches!(it.column, Column::LikelyMoney(_)));
            // Beside a payout, a column of profits is not in doubt.
            likely.min_by_key(|it| meaning(it)).map(|it| abridged(&it.heading, 60))
        };
        Noted {
            stake_decimals: decimals(true),
            payout_decimals: decimals(false),
            stake_column: open(true),
            payout_column: open(false),
            counter_column: self
                .columns
                .values()
                .find(|it| it.column == Column::Counter)
                .map(|it| abridged(&it.heading, 60)),
            profit: of(false).find_map(|it| meaning(it)?.profit_style()),
            ..Noted::default()
        }
    }

    /// The game that the headings show, if they show only one.
    pub fn game(&self) -> Option<Game> {
        let has = |owner| self.has(|it| matches!(*it, Column::Cards(own, _) if own == owner));
        match (has(Owner::Dealer), has(Owner::Banker)) {
            (false, true) => Some(Game::Baccarat),
            _ => None,
        }
    }
}

pub fn holds_cards(column: &Column) -> bool {
    matches!(
        column,
        Column::Cards(_, Part::Whole | Part::Piece | Part::SplitHand) | Column::Field("cards")
    )
}

pub fn is_money(column: &Column) -> bool {
    matches!(
        column,
        Column::Money(_)
            | Column::LikelyMoney(_)
            | Column::Loss
            | Column::StakeOn(_)
            | Column::PayoutOf(_)
            | Column::MainPayout
            | Column::BalanceBefore
    )
}

fn says_what_came_back(column: &Column) -> bool {
    matches!(column, Column::Money(meaning) | Column::LikelyMoney(meaning) if !meaning.is_staked())
        || *column == Column::MainPayout
}

/// Whether this is a row of the player's own sums, which claims nothing about the casino.
pub fn is_sum(row: &Row) -> bool {
    let names_sum = |cell: &Cell| {
        let is_of_sum = |word: &str| SUMS.iter().any(|sum| sum.eq_ignore_ascii_case(word));
        cell.text.len() < 30 && runs_in(&cell.text).any(is_of_sum)
    };
    row.cells.iter().any(names_sum) && row.cells.iter().all(|cell| cell.card_count() == 0)
}
