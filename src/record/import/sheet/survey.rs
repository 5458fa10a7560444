//! What kinds of value a column has, over all of its rows.

use super::cell::{Cell, Kind};
use crate::core::Rank;
use crate::record::grammar::amounts::currency_in;
use crate::record::grammar::cards::{TOTALS, Written, run_together};
use crate::record::grammar::{is_among, words_of};
use crate::record::schema::column::{Column, Part};
use crate::record::{DecimalMark, Truth, typed_amount};

/// More decimals than this are a float's noise, and not what a person wrote.
const MOST_WRITTEN_DECIMALS: usize = 10;

/// Each number counts cells.
#[derive(Default)]
pub struct Survey {
    pub filled: u64,
    /// Formulas whose results were saved.
    pub calculated: u64,
    pub amounts: u64,
    /// Anything short with a digit in it, such as `+3u`.
    pub figures: u64,
    pub negatives: u64,
    /// Amounts other than 0 and 1.
    pub beyond_one: u64,
    /// Such as `2x`.
    pub multipliers: u64,
    pub whole_numbers: u64,
    pub largest_whole: u64,
    pub cards: u64,
    /// Cards with nothing between them, such as `AK` or `3563`.
    pub run_together: u64,
    /// Whole numbers that cannot be cards run together, such as 17 or 40.
    pub not_cards: u64,
    /// Cells whose first two cards include the first of the same hand's earlier column.
    pub restating: u64,
    pub yes_or_no: u64,
    pub wins_or_losses: u64,
    /// Words such as "Banker" or "Dealer".
    pub winners: u64,
    /// The decimal mark that the first telling amount shows.
    pub mark: Option<char>,
    /// The most digits after a point, and after a comma.
    decimals: [usize; 2],
    pub currencies: Vec<String>,
}

impl Survey {
    /// `earlier` is the rank of the first card in the same hand's columns to the left.
    pub fn add(&mut self, cell: &Cell, column: &Column, earlier: &mut Option<Rank>) {
        self.filled += 1;
        self.calculated += u64::from(cell.is_formula && cell.kind != Kind::NotCalculated);
        if let Some(number) = cell.whole_number() {
            self.whole_numbers += 1;
            self.largest_whole = self.largest_whole.max(number);
        }
        match column {
            Column::Cards(_, Part::Total) | Column::Field("multiplier") => self.add_amount(cell),
            Column::Cards(..) | Column::Field("cards") => self.add_cards(cell, earlier),
            Column::Field(
                "actions" | "time" | "note" | "nonce" | "server_seed" | "client_seed"
                | "commitment",
            ) => {}
            Column::Unknown | Column::Field("split") => {
                self.add_cards(cell, &mut None);
                self.add_amount(cell);
            }
            _ => self.add_amount(cell),
        }
    }

    fn add_cards(&mut self, cell: &Cell, earlier: &mut Option<Rank>) {
        let text = cell.trimmed();
        let cards = match cell.whole_number() {
            Some(number) => {
                let cards = run_together(text);
                self.not_cards += u64::from(cards.is_none());
                self.run_together += u64::from(cards.is_some() && number > *TOTALS.end());
                cards.unwrap_or_default()
            }
            None => {
                let cards = text.parse().map_or(Vec::new(), |written: Written| written.cards);
                self.cards += u64::from(!cards.is_empty());
                self.run_together +=
                    u64::from(cards.len() > 1 && text.bytes().all(|it| it.is_ascii_alphanumeric()));
                cards
            }
        };
        self.restating += u64::from(cards.iter().take(2).any(|card| Some(card.rank) == *earlier));
        *earlier = earlier.or(cards.first().map(|card| card.rank));
    }

    fn add_amount(&mut self, cell: &Cell) {
        let text = cell.trimmed();
        self.yes_or_no += u64::from(text.len() < 12 && text.parse::<Truth>().is_ok());
        if cell.kind == Kind::Date
            || !(text.contains(|c: char| c.is_ascii_digit()) || text.ends_with('-'))
        {
            let words = words_of(text);
            let says = |known| u64::from(words.first().is_some_and(|word| is_among(word, known)));
            self.wins_or_losses += says("w l win won lose loss lost push");
            self.winners += says("b banker bank player tie dealer house me");
            return;
        }
        self.figures += u64::from(text.len() < 12 && !text.contains([':', '/']));
        if text.starts_with(['x', '×']) || text.ends_with(['x', '×']) && currency_in(text).is_none()
        {
            self.multipliers += 1;
            return;
        }
        let mut mark =
            if cell.kind == Kind::Number { DecimalMark::Known('.') } else { DecimalMark::Unknown };
        let either_way = || typed_amount(text, &mut DecimalMark::Known('.'));
        let Ok(typed) = typed_amount(text, &mut mark).or_else(|_| either_way()) else { return };
        self.amounts += 1;
        self.negatives += u64::from(
            typed.digits.starts_with('-') && typed.digits.contains(|c| ('1'..='9').contains(&c)),
        );
        self.beyond_one += u64::from(!matches!(&*typed.digits, "0" | "1"));
        if let (DecimalMark::Known(mark), Kind::Text) = (mark, cell.kind) {
            self.mark = self.mark.or(Some(mark));
        }
        for (most, mark) in self.decimals.iter_mut().zip(['.', ',']) {
            *most =
                decimals_after(if cell.kind == Kind::Number { '.' } else { mark }, text).max(*most);
        }
        let currency = typed.currency.or(cell.currency.as_deref());
        if let Some(new) = currency
            .filter(|&new| self.currencies.len() < 2 && self.currencies.iter().all(|it| it != new))
        {
            self.currencies.push(new.into());
        }
    }

    pub fn is_mostly(&self, count: u64) -> bool {
        2 * count > self.filled
    }

    /// A spreadsheet saves 41.30 as 41.3, so a column has the precision of its finest cell.
    pub fn decimals(&self, mark: DecimalMark) -> u64 {
        self.decimals[usize::from(mark == DecimalMark::Known(','))] as u64
    }
}

fn decimals_after(mark: char, text: &str) -> usize {
    let Some((_, part)) = text.rsplit_once(mark) else { return 0 };
    let digits = &part[..part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len())];
    if digits.len() <= MOST_WRITTEN_DECIMALS {
        return digits.len();
    }
    // Noise is a run of zeros or of nines, as in 41.349999999999994.
    let written = &digits[..MOST_WRITTEN_DECIMALS];
    written.trim_end_matches(if written.ends_with('9') { '9' } else { '0' }).len()
}
