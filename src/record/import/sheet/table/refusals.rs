//! What the user must say or change before a table's rows can be read.

use super::{Table, TableColumn, is_money, says_what_came_back};
use crate::game::Game;
use crate::record::Meaning;
use crate::record::grammar::amounts::{currency_in, may_be_one_currency};
use crate::record::import::sheet::cell::column_letters;
use crate::record::import::sheet::headings::{Names, USUAL_FIELDS, letters};
use crate::record::import::sheet::survey::Survey;
use crate::record::schema::column::Column;
use crate::text::{Invalid, quoted};

impl Table {
    /// A bet in one currency cannot be compared with a payout in another.
    pub(super) fn refuse_two_currencies(&self) -> Option<Invalid> {
        let of_money =
            || self.columns.values().filter(|it| is_money(&it.column) && it.survey.filled > 0);
        let (first, named) = of_money().find_map(|it| Some((it, currency_in(&it.heading)?)))?;
        let (column, other) = of_money().find_map(|it| {
            // Sites show any coin's worth with a `$`, so only a heading's own counts.
            let in_cells = it
                .survey
                .currencies
                .iter()
                .map(String::as_str)
                .filter(|&own| own != "$" && named != "$");
            let mut all = currency_in(&it.heading).into_iter().chain(in_cells);
            Some((it, all.find(|own| !may_be_one_currency(own, named))?))
        })?;
        let message = format!(
            "the column {} has amounts in {other}, but the heading {} names {named}; give all of a round's amounts in one currency",
            quoted(&column.heading),
            quoted(&first.heading)
        );
        Some(Invalid::new(message).fix(column.renaming().to("ignore")))
    }

    /// Beside "Tie payout", a plain "Payout" may be that of the round or of its main bet. A record's own
    /// names, such as `tie_payout`, go with the round's.
    pub(super) fn ask_about_side_bets(&self) -> Option<Invalid> {
        let is_persons = |it: &TableColumn| {
            matches!(it.column, Column::PayoutOf(_)) && !it.heading.contains('_')
        };
        let is_open = |it: &&TableColumn| {
            it.column == Column::LikelyMoney(Meaning::Payout)
                && !letters(&it.heading).contains("total")
        };
        let open = self
            .columns
            .values()
            .find(is_open)
            .filter(|_| self.columns.values().any(is_persons))?;
        let message = format!(
            "the column {} could be the total payout, or only the main bet's payout; say which",
            quoted(&open.heading)
        );
        Some(
            Invalid::new(message)
                .fix(open.renaming().to("payout"))
                .fix(open.renaming().to("main_payout")),
        )
    }

    /// Whether an unknown column has amounts, or could be what the table lacks for its money to be checked.
    fn may_be_about_money(&self, survey: &Survey) -> bool {
        let lacks_payout = !self.has(says_what_came_back);
        let names_bet = self.has(|it| matches!(it, Column::BetName | Column::StakeOn(_)));
        let lacks_bet = self.game() == Some(Game::Baccarat) && !names_bet;
        (survey.is_mostly(survey.amounts) && survey.beyond_one > 0)
            || (lacks_payout && survey.is_mostly(survey.figures))
            || (lacks_bet && survey.figures == 0 && self.has(is_money))
    }

    /// What a column becomes if it cannot be read. One that may hold money or cards is asked about.
    pub(super) fn why_left_out(
        &self,
        at: usize,
        names: &Names,
        is_exact: bool,
        faults: &mut Vec<Invalid>,
    ) -> Option<Column> {
        let own = &self.columns[&at];
        let (heading, survey) = (quoted(&own.heading), &own.survey);
        let is_same = |other: &&TableColumn| {
            other.survey.filled > 0
                && field_of(&other.column).is_some()
                && field_of(&other.column) == field_of(&own.column)
        };
        let twin = self.columns.range(..at).map(|(_, other)| other).find(is_same);
        if survey.filled == 0 || (own.column != Column::Unknown && twin.is_none()) {
            return None;
        }
        let is_aside = at >= self.aside_from || own.heading.is_empty();
        let near = names.misspelt(&own.heading).filter(|_| twin.is_none());
        let may_matter = self.may_be_about_money(survey) || near.is_some() || is_exact;
        if let (Some(other), false) = (twin, is_aside) {
            let message = format!(
                "the column {heading} is there twice, the first time as {}; ignore one of the two, or say what else it contains",
                quoted(&other.heading)
            );
            faults.push(
                Invalid::new(message)
                    .fix(own.renaming())
                    .fix(own.renaming().to("ignore"))
                    .fix(other.renaming().to("ignore")),
            );
        } else if own.heading.is_empty()
            && survey.is_mostly(survey.cards)
            && self.width.is_none_or(|width| at < width)
        {
            faults.push(Invalid::new(format!(
                "column {} has cards but no heading; add one, such as My cards or Dealer cards",
                column_letters(at)
            )));
        } else if !is_aside && (may_matter || survey.is_mostly(survey.cards)) {
            let guess =
                near.map(|near| format!("did you mean \"{near}\"? If not, ")).unwrap_or_default();
            let fields = if faults.is_empty() {
                format!(". The usual choices are {USUAL_FIELDS}")
            } else {
                String::new()
            };
            let message = format!(
                "unknown column {heading}; {guess}say what it contains, or set it to ignore{fields}"
            );
            faults.push(Invalid::new(message).fix(own.renaming()));
        }
        Some(Column::Ignored)
    }
}

/// What a column fills in, if two such columns would overwrite each other.
fn field_of(column: &Column) -> Option<Column> {
    match *column {
        Column::Field("time" | "note" | "actions")
        | Column::Cards(..)
        | Column::Counter
        | Column::Ignored
        | Column::Unknown => None,
        Column::LikelyMoney(meaning) | Column::Money(meaning)
            if meaning.profit_style().is_some() =>
        {
            Some(Column::Money(Meaning::Net))
        }
        Column::LikelyMoney(meaning) => Some(Column::Money(meaning)),
        _ => Some(column.clone()),
    }
}
