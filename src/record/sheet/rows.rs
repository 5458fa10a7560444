//! From a row's cells to a flat record.

use super::columns::{Column, Heading};
use super::{Cell, DecimalMark, typed_amount};
use crate::game::Bet;
use crate::game::baccarat::Winner;
use crate::game::blackjack::Action;
use crate::record::fields::ObjectOf;
use crate::record::{Flat, Reported, Round, json::cause};
use crate::text::{Invalid, quoted};
use serde::Deserializer;
use serde_json::{Value, json};

const AMOUNTS: [&str; 8] =
    ["stake", "payout", "net", "wagered", "multiplier", "balance", "max_win", "value"];
const CARDS: [&str; 5] = ["hands", "dealer", "player", "banker", "cards"];
const SEEDS: [&str; 3] = ["server_seed", "client_seed", "commitment"];

const RESULTS: [(Reported, &[&str]); 6] = [
    (Reported::Win, &["won", "w", "dealer bust", "dealer busts"]),
    (Reported::Lose, &["loss", "lost", "l"]),
    (Reported::Push, &["tie", "draw", "p"]),
    (Reported::Blackjack, &["bj", "natural"]),
    (Reported::Bust, &["busted"]),
    (Reported::Surrender, &["surrendered"]),
];

pub(super) struct Rows {
    headings: Vec<Heading>,
    mark: DecimalMark,
    has_had_seeds: bool,
}

/// A row while its cells are read.
struct Draft<'a> {
    fields: Value,
    bet_name: Option<String>,
    /// The column that gave the stake, if its heading does not say what that includes.
    vague_stake: Option<&'a Heading>,
    mark: &'a mut DecimalMark,
    is_baccarat: bool,
}

impl Rows {
    pub fn new(headings: Vec<Heading>, mark: DecimalMark) -> Self {
        Self { headings, mark, has_had_seeds: false }
    }

    pub fn has_unknown_column(&self) -> bool {
        self.headings.iter().any(|heading| heading.column == Column::Unknown)
    }

    fn has(&self, key: &'static str) -> bool {
        self.headings.iter().any(|heading| heading.column == Column::Field(key))
    }

    fn has_cards(&self, cells: &[Cell]) -> bool {
        let is_for_cards = |heading: &Heading| matches!(heading.column, Column::Field(key) if CARDS.contains(&key));
        let is_filled = |cell: &Cell| !cell.is_blank() && !names_totals(cell);
        self.headings
            .iter()
            .zip(cells)
            .any(|(heading, cell)| is_for_cards(heading) && is_filled(cell))
    }

    /// The player's own sums claim nothing of the casino.
    pub fn is_totals(&self, cells: &[Cell]) -> bool {
        cells.iter().any(names_totals) && !self.has_cards(cells)
    }

    pub fn read(&mut self, cells: &[Cell]) -> Result<Flat, Vec<String>> {
        let named = self.headings.iter().rposition(|heading| heading.column != Column::Blank);
        if let Some(last) = named.filter(|&last| cells.len() <= last) {
            let (held, needed) = (cells.len(), last + 1);
            return Err(vec![format!(
                "the row has {held} cells where the header has {needed}; is the file cut off?"
            )]);
        }
        let is_filled = |key| {
            let mut all = self.headings.iter().zip(cells);
            all.any(|(heading, cell)| heading.column == Column::Field(key) && !cell.is_blank())
        };
        let (has_seeds, is_baccarat) = (SEEDS.into_iter().any(is_filled), is_filled("banker"));
        let blanks = self.meaning_of_blanks(is_filled);
        let mut faults = Vec::new();
        if self.has_had_seeds && !has_seeds {
            faults.push("the seeds are blank here and filled in above; fill them down to every row, or give them as flags".into());
        }
        self.has_had_seeds |= has_seeds;

        let mut draft = Draft {
            fields: blanks,
            bet_name: None,
            vague_stake: None,
            mark: &mut self.mark,
            is_baccarat,
        };
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_blank()) {
            match self.headings.get(at).filter(|heading| heading.column != Column::Blank) {
                Some(heading) => faults.extend(draft.take(heading, cell).err()),
                None => faults.push(format!(
                    "cell {} holds {} but has no heading; name the column, or quote a cell that has a comma in it",
                    at + 1,
                    quoted(&cell.text())
                )),
            }
        }
        faults.extend(draft.place_named_bet().err());
        draft.give_hands_their_results();
        let flat = parse(draft.fields, &self.headings, &mut faults);
        if let Some(heading) = draft.vague_stake.filter(|_| has_further_stakes(&flat.round)) {
            faults.push(heading.first_bet_or_total());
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

fn names_totals(cell: &Cell) -> bool {
    let text = cell.text().to_lowercase();
    text.split(|c: char| !c.is_alphabetic()).any(|word| ["total", "totals", "sum"].contains(&word))
}

/// Whether the round shows more on the table than its first bet.
fn has_further_stakes(round: &Round) -> bool {
    let mut actions = round.actions.iter().flatten();
    round.hands().len() > 1
        || [round.doubled, round.insured].contains(&Some(true))
        || actions
            .any(|action| matches!(action, Action::Double | Action::Split | Action::Insurance))
        || (round.stake.is_some() && round.bets.is_some())
}

impl<'a> Draft<'a> {
    fn take(&mut self, heading: &'a Heading, cell: &Cell) -> Result<(), String> {
        let text = cell.text();
        let in_column = |fault: Invalid| format!("column {}: {fault}", quoted(&heading.text));
        let is_a_name = !text.contains(|c: char| c.is_ascii_digit()) || text.parse::<Bet>().is_ok();
        match heading.column {
            Column::Field(key) if AMOUNTS.contains(&key) => {
                self.fields[key] = self.amount(cell).map_err(in_column)?
            }
            Column::Field("result") if !is_a_name => return Err(heading.payout_or_profit()),
            Column::Field("result") => self.take_result(&text),
            // Seeds may be hashed as text, so they are never trimmed.
            Column::Field(key @ ("server_seed" | "client_seed")) => {
                if matches!(cell, Cell::Number(_)) && text.contains('E') {
                    let cause = "the seed was saved as a number, and has lost digits; format the column as text, and paste it again";
                    return Err(in_column(Invalid(cause.into())));
                }
                self.fields[key] = text.into();
            }
            // A date and an hour may have a column each.
            Column::Field(key @ ("time" | "note")) => {
                let earlier = self.fields[key].as_str().unwrap_or_default();
                self.fields[key] = format!("{earlier} {}", text.trim()).trim_start().into();
            }
            Column::Field(key) => self.fields[key] = text.trim().into(),
            Column::Rule(key) => self.fields["rules"][key] = text.trim().into(),
            Column::Input(ref name) => self.fields["inputs"][name] = text.into(),
            Column::OfBet(bet, part) => {
                self.fields["bets"][bet.word()][part] = self.amount(cell).map_err(in_column)?
            }
            Column::Bet if is_a_name && self.bet_name.is_none() => {
                self.bet_name = Some(text.trim().into())
            }
            Column::Bet if is_a_name || self.vague_stake.is_some() => {
                return Err(format!(
                    "two columns give the bet, one as {}; keep one",
                    quoted(&heading.text)
                ));
            }
            Column::Bet => {
                self.fields[VAGUE_STAKE] = self.amount(cell).map_err(in_column)?;
                self.vague_stake = Some(heading);
            }
            Column::Winnings | Column::Ignored | Column::Blank | Column::Unknown => {}
        }
        Ok(())
    }

    fn amount(&mut self, cell: &Cell) -> Result<Value, Invalid> {
        let text = match cell {
            Cell::Number(number) => return Ok((*number).into()),
            Cell::Text(text) => text,
        };
        let (amount, currency) = typed_amount(text, self.mark)?;
        if let Some(currency) = currency {
            let known = self.fields["currency"].as_str().unwrap_or(currency);
            if !known.eq_ignore_ascii_case(currency) {
                invalid!("{} is not in {}, as the rest of the row is", quoted(text), quoted(known));
            }
            self.fields["currency"] = currency.into();
        }
        Ok(amount.into())
    }

    fn take_result(&mut self, text: &str) {
        let word = text.trim().to_lowercase();
        let is_meant = |winner: &&Winner| word == winner.word() || word == winner.word()[..1];
        match Winner::ALL.iter().find(is_meant).filter(|_| self.is_baccarat) {
            Some(winner) => self.fields["winner"] = winner.word().into(),
            None => self.fields["result"] = word.split(['/', '|']).map(result_word).collect(),
        }
    }

    /// One result is the round's, and several are those of its hands.
    fn give_hands_their_results(&mut self) {
        let Some(results) = self.fields["result"].as_array().cloned() else { return };
        let hands: Vec<&str> =
            self.fields["hands"].as_str().unwrap_or_default().split(['/', '|']).collect();
        if let [only] = &results[..] {
            self.fields["result"] = only.clone();
        } else if results.len() == hands.len() {
            let hand = |(cards, result)| json!({ "cards": cards, "result": result });
            self.fields["hands"] = hands.into_iter().zip(results).map(hand).collect();
            self.fields["result"] = Value::Null;
        }
    }

    /// At baccarat, the row's stake is that of the bet which it names.
    fn place_named_bet(&mut self) -> Result<(), String> {
        if let Some(amount) = self.fields.as_object_mut().and_then(|all| all.remove(VAGUE_STAKE)) {
            // Beside a column that says which of the two it is, this is the other.
            let is_settled = !self.fields["stake"].is_null() || !self.fields["wagered"].is_null();
            let key = if self.fields["stake"].is_null() { "stake" } else { "wagered" };
            self.fields[key] = amount;
            self.vague_stake.take_if(|_| is_settled);
        }
        let Some(name) = &self.bet_name else { return Ok(()) };
        if self.fields["bets"].get(name).is_some() {
            return Err(format!("the bet {} is given twice; keep one", quoted(name)));
        }
        let stake = self.fields["stake"].take();
        let stake = if stake.is_null() { self.fields["wagered"].clone() } else { stake };
        self.fields["bets"][name] = json!({ "stake": stake });
        Ok(())
    }
}

/// Where a draft keeps the amount of a [`Column::Bet`] until the other cells are known.
const VAGUE_STAKE: &str = "bet";

fn result_word(typed: &str) -> &str {
    let known = RESULTS.iter().find(|(_, words)| words.contains(&typed.trim()));
    known.map_or(typed.trim(), |(result, _)| result.word())
}

/// Each field that cannot be read is a fault, and is left out so that the next can be found.
fn parse(mut fields: Value, headings: &[Heading], faults: &mut Vec<String>) -> Flat {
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
        let path = track.path().to_string();
        let key = path.split(['.', '[']).next().unwrap_or_default();
        let is_source =
            |heading: &&Heading| matches!(heading.column, Column::Field(of) if of == key);
        let column = headings.iter().find(is_source).map_or(&path, |heading| &heading.text);
        faults.push(format!("column {}: {}", quoted(column), cause(&error)));
        if fields.as_object_mut().and_then(|all| all.remove(key)).is_none() {
            return Flat::default();
        }
    }
}
