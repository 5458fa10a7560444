//! From each cell, as a player types it, to the value of a field.

use super::columns::{Column, Heading};
use super::{DecimalMark, SheetCell, typed_amount};
use crate::game::Bet;
use crate::game::baccarat::Winner;
use crate::record::Reported;
use crate::record::schema::hands::BETWEEN_HANDS;
use crate::text::{Invalid, quoted};
use serde_json::{Value, json};

const AMOUNTS: [&str; 8] =
    ["stake", "payout", "net", "wagered", "multiplier", "balance", "max_win", "value"];

const RESULTS: [(Reported, &[&str]); 6] = [
    (Reported::Win, &["won", "w", "dealer bust", "dealer busts"]),
    (Reported::Lose, &["loss", "lost", "l"]),
    (Reported::Push, &["tie", "draw", "p"]),
    (Reported::Blackjack, &["bj", "natural"]),
    (Reported::Bust, &["busted"]),
    (Reported::Surrender, &["surrendered"]),
];

/// How the sheet's amounts have been written so far.
pub struct Notation {
    pub mark: DecimalMark,
    pub sign: Option<char>,
    pub has_currency_column: bool,
}

/// A row while its cells are read.
pub struct Draft<'a> {
    pub fields: Value,
    pub bet_name: Option<String>,
    /// The column that gave the stake, if its heading does not say what that includes.
    pub vague_stake: Option<&'a Heading>,
    pub notation: &'a mut Notation,
    pub is_baccarat: bool,
}

impl<'a> Draft<'a> {
    pub fn take(&mut self, heading: &'a Heading, cell: &SheetCell) -> Result<(), Invalid> {
        let text = cell.text();
        let in_column = |fault: Invalid| fault.at(format!("column {}", quoted(&heading.text)));
        let is_a_name = !text.contains(|c: char| c.is_ascii_digit()) || text.parse::<Bet>().is_ok();
        match heading.column {
            Column::Field(key) if AMOUNTS.contains(&key) => {
                self.fields[key] = self.amount(cell).map_err(in_column)?
            }
            Column::Field("result") if !is_a_name => return Err(heading.payout_or_profit()),
            Column::Field("result") => self.take_result(&text),
            // Seeds may be hashed as text, so they are never trimmed.
            Column::Field(key @ ("server_seed" | "client_seed")) => {
                if cell.has_lost_digits() {
                    let cause = "the seed was saved as a number, and has lost digits; format the column as text, and paste it again";
                    return Err(in_column(Invalid::new(cause)));
                }
                self.fields[key] = text.into();
            }
            // The date and the time of day may have a column each.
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
                self.bet_name =
                    Some(side_named(&text).map_or(text.trim(), |side| side.word()).into())
            }
            Column::Bet if is_a_name || self.vague_stake.is_some() => {
                invalid!("two columns give the bet, one as {}; keep one", quoted(&heading.text));
            }
            Column::Bet => {
                self.fields[VAGUE_STAKE] = self.amount(cell).map_err(in_column)?;
                self.vague_stake = Some(heading);
            }
            Column::Winnings | Column::Ignored | Column::Blank | Column::Unknown => {}
        }
        Ok(())
    }

    fn amount(&mut self, cell: &SheetCell) -> Result<Value, Invalid> {
        let text = match cell {
            SheetCell::Number(number) => return Ok((*number).into()),
            SheetCell::Text(text) => text,
        };
        // A bare dash may stand for nothing, or for not known.
        if text.trim() == "-" {
            return Ok(Value::Null);
        }
        let typed = typed_amount(text, &mut self.notation.mark)?;
        if let Some(sign) = typed.sign.filter(|_| !self.notation.has_currency_column) {
            let first = *self.notation.sign.get_or_insert(sign);
            if sign != first {
                invalid!(
                    "there are amounts in both {first} and {sign}; give each row its own in a column called currency"
                );
            }
        }
        if let Some(currency) = typed.code {
            let known = self.fields["currency"].as_str().unwrap_or(currency);
            if !known.eq_ignore_ascii_case(currency) {
                invalid!("{} is not in {}, as the rest of the row is", quoted(text), quoted(known));
            }
            self.fields["currency"] = currency.into();
        }
        Ok(typed.digits.into())
    }

    fn take_result(&mut self, text: &str) {
        let word = text.trim().to_lowercase();
        match side_named(text).filter(|_| self.is_baccarat) {
            Some(winner) => self.fields["winner"] = winner.word().into(),
            None => self.fields["result"] = word.split(BETWEEN_HANDS).map(result_word).collect(),
        }
    }

    /// A single result belongs to the round. Several belong to its hands, one each.
    pub fn give_hands_their_results(&mut self) {
        let Some(results) = self.fields["result"].as_array().cloned() else { return };
        let hands: Vec<&str> =
            self.fields["hands"].as_str().unwrap_or_default().split(BETWEEN_HANDS).collect();
        if let [only] = &results[..] {
            self.fields["result"] = only.clone();
        } else if results.len() == hands.len() {
            let hand = |(cards, result)| json!({ "cards": cards, "result": result });
            self.fields["hands"] = hands.into_iter().zip(results).map(hand).collect();
            self.fields["result"] = Value::Null;
        }
    }

    /// At baccarat, the row's stake is that of the bet which it names.
    pub fn place_named_bet(&mut self) -> Result<(), Invalid> {
        if let Some(amount) = self.fields.as_object_mut().and_then(|all| all.remove(VAGUE_STAKE)) {
            // If another column is clearly the stake or the total wagered, this one is the other.
            let is_settled = !self.fields["stake"].is_null() || !self.fields["wagered"].is_null();
            let key = if self.fields["stake"].is_null() { "stake" } else { "wagered" };
            self.fields[key] = amount;
            self.vague_stake.take_if(|_| is_settled);
            if !is_settled && self.fields["unmarked_play"] == true {
                self.fields["vague_stake"] = true.into();
            }
        }
        let Some(name) = &self.bet_name else { return Ok(()) };
        if self.fields["bets"].get(name).is_some() {
            invalid!("the bet {} is given twice; keep one", quoted(name));
        }
        let stake = self.fields["stake"].take();
        let stake = if stake.is_null() { self.fields["wagered"].clone() } else { stake };
        self.fields["bets"][name] = json!({ "stake": stake });
        Ok(())
    }
}

/// Where a draft keeps the amount of a [`Column::Bet`] until the other cells are known.
const VAGUE_STAKE: &str = "bet";

/// The baccarat side with this name or first letter.
fn side_named(typed: &str) -> Option<Winner> {
    let word = typed.trim().to_lowercase();
    Winner::ALL.iter().copied().find(|side| word == side.word() || word == side.word()[..1])
}

fn result_word(typed: &str) -> &str {
    let known = RESULTS.iter().find(|(_, words)| words.contains(&typed.trim()));
    known.map_or(typed.trim(), |(result, _)| result.word())
}
