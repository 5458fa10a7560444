//! From a row to a flat record, or to all that is wrong with it.

use super::columns::{Column, Heading};
use super::draft::{Draft, Notation};
use super::{DecimalMark, SheetCell};
use crate::game::Fraction;
use crate::game::blackjack::Action;
use crate::record::json::errors::cause;
use crate::record::json::fields::ObjectOf;
use crate::record::{Flat, Reported, Round};
use crate::text::Invalid;
use crate::text::quoted;
use serde::Deserializer;
use serde_json::{Value, json};

pub(crate) const CARDS: [&str; 5] = ["hands", "dealer", "player", "banker", "cards"];
const SEEDS: [&str; 3] = ["server_seed", "client_seed", "commitment"];

pub(crate) struct Rows {
    headings: Vec<Heading>,
    notation: Notation,
    has_had_seeds: bool,
}

impl Rows {
    pub fn new(headings: Vec<Heading>, mark: DecimalMark) -> Self {
        let has_currency_column = headings.iter().any(|it| it.column == Column::Field("currency"));
        Self {
            headings,
            notation: Notation { mark, sign: None, has_currency_column },
            has_had_seeds: false,
        }
    }

    pub fn has_unknown_column(&self) -> bool {
        self.headings.iter().any(|heading| heading.column == Column::Unknown)
    }

    fn has(&self, key: &'static str) -> bool {
        self.headings.iter().any(|heading| heading.column == Column::Field(key))
    }

    /// Whether this is a row of the player's own totals, which claims nothing about the casino.
    pub fn is_totals(&self, cells: &[SheetCell]) -> bool {
        let mut is_labelled = false;
        for (heading, cell) in self.headings.iter().zip(cells).filter(|(_, cell)| !cell.is_blank())
        {
            match heading.column {
                _ if names_totals(cell) => is_labelled = true,
                Column::Field(key) if CARDS.contains(&key) => return false,
                _ => {}
            }
        }
        is_labelled
    }

    pub fn read(&mut self, cells: &[SheetCell]) -> Result<Flat, Vec<Invalid>> {
        let named = self.headings.iter().rposition(|heading| heading.column != Column::Blank);
        if let Some(last) = named.filter(|&last| cells.len() <= last) {
            let (held, needed) = (cells.len(), last + 1);
            return Err(vec![Invalid::new(format!(
                "the row has {held} cells where the header has {needed}; is the file cut off?"
            ))]);
        }
        let is_filled = |key| {
            let mut all = self.headings.iter().zip(cells);
            all.any(|(heading, cell)| heading.column == Column::Field(key) && !cell.is_blank())
        };
        let (has_seeds, is_baccarat) = (SEEDS.into_iter().any(is_filled), is_filled("banker"));
        let blanks = self.meaning_of_blanks(is_filled);
        let mut faults = Vec::new();
        if self.has_had_seeds && !has_seeds {
            faults.push(Invalid::new("the seeds are blank here and filled in above; fill them down to every row, or give them beside the sheet"));
        }
        self.has_had_seeds |= has_seeds;

        let mut draft = Draft {
            fields: blanks,
            bet_name: None,
            vague_stake: None,
            notation: &mut self.notation,
            is_baccarat,
        };
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
            match self.headings.get(at).filter(|heading| heading.column != Column::Blank) {
                Some(heading) => faults.extend(draft.take(heading, cell).err()),
                None => faults.push(Invalid::new(format!(
                    "cell {} holds {} but has no heading; name the column, or quote a cell that has a comma in it",
                    at + 1,
                    quoted(&cell.text())))),
            }
        }
        faults.extend(draft.place_named_bet().err());
        draft.give_hands_their_results();
        let flat = parse(draft.fields, &self.headings, &mut faults);
        if let Some(heading) = draft.vague_stake.filter(|_| has_further_stakes(&flat.round)) {
            faults.push(heading.first_bet_or_total());
        }
        if has_unsigned_loss(&flat.round) {
            faults.push(Invalid::new(
                "the round is marked as lost, but has a profit; put a minus before a loss",
            ));
        }
        if faults.is_empty() { Ok(flat) } else { Err(faults) }
    }

    /// The fields that a row has before its cells are read.
    fn meaning_of_blanks(&self, is_filled: impl Fn(&'static str) -> bool) -> Value {
        let mut fields = json!({});
        if !is_filled("hands") {
            // Beside cards alone, an empty cell says that there was no decision to make.
            if self.has("actions") {
                fields["actions"] = json!([]);
            }
        } else if !is_filled("actions") {
            fields["unmarked_play"] = true.into();
            for key in ["doubled", "insured"].into_iter().filter(|key| self.has(key)) {
                fields[key] = false.into();
            }
        }
        fields
    }
}

fn names_totals(cell: &SheetCell) -> bool {
    let label = cell.text().to_lowercase().replace([':', ' '], "");
    ["total", "totals", "sum", "subtotal", "grandtotal"].contains(&label.as_str())
}

/// Whether the round shows more on the table than its first bet.
fn has_further_stakes(round: &Round) -> bool {
    let mut actions = round.actions().iter();
    round.hands().len() > 1
        || [round.doubled, round.insured].contains(&Some(true))
        || actions
            .any(|action| matches!(action, Action::Double | Action::Split | Action::Insurance))
        || (round.stake.is_some() && round.bets.is_some())
}

/// A lost round with a profit means a missing minus sign, and not a wrong payout by the casino.
fn has_unsigned_loss(round: &Round) -> bool {
    let has_profit = round.net.as_ref().is_some_and(|net| net.amount().value > Fraction::ZERO);
    let has_one_stake = round.hands().len() + round.bets().count() == 1;
    has_profit && has_one_stake && round.result == Some(Reported::Lose)
}

/// Each field that cannot be read is a fault, and is left out so that the next can be found.
fn parse(mut fields: Value, headings: &[Heading], faults: &mut Vec<Invalid>) -> Flat {
    loop {
        // Amounts borrow their digits from JSON text, which a `Value` cannot lend.
        let text = fields.to_string();
        let mut parser = serde_json::Deserializer::from_str(&text);
        let mut track = serde_path_to_error::Track::new();
        let flat = serde_path_to_error::Deserializer::new(&mut parser, &mut track)
            .deserialize_map(ObjectOf::default());
        let error = match flat {
            Ok(flat) => return flat,
            Err(error) => error,
        };
        let path = track.path();
        let key = path.iter().next().map(ToString::to_string).unwrap_or_default();
        let (path, key) = (path.to_string(), key.as_str());

        let is_source =
            |heading: &&Heading| matches!(heading.column, Column::Field(of) if of == key);
        let column = headings.iter().find(is_source).map_or(&path, |heading| &heading.text);
        faults.push(Invalid::new(cause(&error)).at(format!("column {}", quoted(column))));
        if fields.as_object_mut().and_then(|all| all.remove(key)).is_none() {
            return Flat::default();
        }
    }
}
