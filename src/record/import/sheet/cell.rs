//! Typed cells, which are all that the rest of the reader knows of a file's format.

use crate::record::grammar::cards::Written;
use crate::record::grammar::is_among;
use borsh::{BorshDeserialize, BorshSerialize};

/// The characters that may separate the cells of a sheet that is saved as text.
pub const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// What people write where there is nothing to say.
const NOTHING: &str = "- – — -- ? ?? n/a N/A na NA";

#[derive(Debug, Clone, Copy, Default, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum Kind {
    /// Every cell of a CSV file is text.
    #[default]
    Text,
    Number,
    Date,
    /// A formula that the program which wrote the file did not work out.
    NotCalculated,
}

#[derive(Debug, Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Cell {
    /// Counted from 0.
    pub column: usize,
    pub text: String,
    pub kind: Kind,
    /// From the cell's format.
    pub currency: Option<String>,
    pub is_formula: bool,
    /// How many rows below this one the cell is merged over.
    pub rows_below: u32,
    /// Whether the value comes from a merged cell that starts above.
    pub is_copy: bool,
}

impl Cell {
    pub fn of_text(column: usize, text: impl Into<String>) -> Self {
        Self { column, text: text.into(), ..Self::default() }
    }

    /// A spreadsheet keeps only 15 digits. The exponent form shows that a longer number has lost some.
    pub fn of_number(column: usize, number: f64) -> Self {
        let text = if number.abs() < 1e15 {
            number.to_string()
        } else {
            format!("{number:E}").replace('E', "E+")
        };
        Self { column, text, kind: Kind::Number, ..Self::default() }
    }

    pub fn trimmed(&self) -> &str {
        self.text.trim()
    }

    pub fn is_blank(&self) -> bool {
        self.trimmed().is_empty() && self.kind != Kind::NotCalculated
    }

    pub fn says_nothing(&self) -> bool {
        self.text.len() <= 5 && is_among(self.trimmed(), NOTHING)
    }

    pub fn whole_number(&self) -> Option<u64> {
        let text = self.trimmed();
        text.parse().ok().filter(|_| !text.starts_with('+'))
    }

    /// Whether the spreadsheet made the typed text a date, or a number other than plain digits.
    pub fn is_converted(&self) -> bool {
        self.kind == Kind::Date || (self.kind == Kind::Number && self.whole_number().is_none())
    }

    pub fn is_number(&self) -> bool {
        self.trimmed().contains(|c: char| c.is_ascii_digit())
            && self.trimmed().parse::<f64>().is_ok()
    }

    /// Whether the cell is a number, a date or cards, and so no heading.
    pub fn is_value(&self) -> bool {
        self.kind != Kind::Text || self.is_number() || self.card_count() > 0
    }

    /// How many cards the cell has, if it can be nothing but cards.
    pub fn card_count(&self) -> usize {
        if self.kind != Kind::Text || self.is_number() || self.text.len() > 400 {
            return 0;
        }
        self.text.parse().map_or(0, |written: Written| written.cards.len())
    }
}

/// The cells of a row that are not blank, from left to right.
#[derive(Debug, Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct Row {
    /// As a spreadsheet or an editor shows it.
    pub number: u32,
    pub is_hidden: bool,
    /// For a CSV file, how many cells the line has, blank ones included.
    pub width: Option<usize>,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn new(number: u32) -> Self {
        Self { number, ..Self::default() }
    }

    /// Whether the row is a round whose cells are parted in another way than the file's.
    pub fn is_run_together(&self) -> bool {
        let texts = self.cells.iter().flat_map(|cell| cell.text.split(DELIMITERS).take(50));
        let pieces = texts.map(|text| Cell::of_text(0, text));
        let values: Vec<Cell> = pieces.filter(Cell::is_value).collect();
        values.len() > self.cells.len() + 1
            && values.iter().any(|it| it.card_count() > 0)
            && values.iter().any(Cell::is_number)
    }

    /// How much the row looks like a round: 0 not at all, 1 perhaps, and 2 surely.
    pub fn likeness_to_round(&self) -> u32 {
        let counts: Vec<usize> = self.cells.iter().map(Cell::card_count).collect();
        let (cards, cells) =
            (counts.iter().sum::<usize>(), counts.iter().filter(|&&it| it > 0).count());
        let has_number = self.cells.iter().any(Cell::is_number);
        match (cards, cells) {
            (4.., _) | (3.., 2..) => 1 + u32::from(has_number),
            // The dealer's card may be a bare number.
            (2.., _) => u32::from(has_number),
            _ => 0,
        }
    }
}

/// `0` as `A`, and `26` as `AA`.
pub fn column_letters(column: usize) -> String {
    let letter = char::from(b'A' + (column % 26) as u8);
    if column < 26 { letter.into() } else { format!("{}{letter}", column_letters(column / 26 - 1)) }
}
