//! What a column holds, by its heading, its cells and the columns beside it.

use super::{Table, TableColumn, is_money, says_what_came_back};
use crate::game::Bet;
use crate::record::grammar::amounts::currency_in;
use crate::record::grammar::cards::TOTALS;
use crate::record::grammar::is_among;
use crate::record::import::sheet::headings::letters;
use crate::record::schema::column::{Column, Owner, Part};
use crate::record::{DecimalMark, Meaning};

impl Table {
    /// What a column holds, once its cells are known.
    pub(super) fn shown_by_cells(&self, at: usize) -> Column {
        let TableColumn { heading, column, survey, .. } = &self.columns[&at];
        let is_money = survey.is_mostly(survey.amounts);
        let by_sign = |meaning| {
            Column::LikelyMoney(if survey.negatives > 0 { Meaning::Net } else { meaning })
        };
        let is_blackjack = !self.has(|it| matches!(it, Column::Cards(Owner::Banker, _)));
        match *column {
            _ if survey.filled == 0 => column.clone(),
            // A column that is mostly empty, and stands apart, is the player's own summary.
            Column::LikelyMoney(_) | Column::Loss | Column::Result
                if at >= self.aside_from && survey.filled == 1 && self.rows > 4 =>
            {
                Column::Ignored
            }
            Column::Cards(owner, part) => self.cards_or_totals(at, owner, part),
            Column::Field("cards")
                if self.has(|it| matches!(it, Column::Cards(Owner::Dealer, _)))
                    && !self.has(|it| matches!(*it, Column::Cards(Owner::Player, part) if part != Part::Total)) =>
            {
                Column::Cards(Owner::Player, Part::Whole)
            }
            // One heading may be merged over a column for each card.
            Column::Unknown
                if heading.is_empty()
                    && survey.cards + survey.whole_numbers == survey.filled
                    && survey.not_cards == 0 =>
            {
                match self.columns.get(&at.wrapping_sub(1)).map(|left| &left.column) {
                    Some(&Column::Cards(owner, Part::Whole | Part::Piece))
                        if self.width.is_none_or(|width| at < width) =>
                    {
                        Column::Cards(owner, Part::Piece)
                    }
                    _ => Column::Unknown,
                }
            }
            Column::Field("split") if survey.cards > 0 => {
                Column::Cards(Owner::Player, Part::SplitHand)
            }
            Column::Field("player_pair") if survey.beyond_one > 0 => {
                Column::StakeOn(Bet::PlayerPair)
            }
            Column::Field("banker_pair") if survey.beyond_one > 0 => {
                Column::StakeOn(Bet::BankerPair)
            }
            Column::Field("game") if is_money => Column::Counter,
            Column::Field("balance") if survey.negatives > 0 => Column::Ignored,
            Column::StakeOn(Bet::Player)
                if is_blackjack && self.has(|it| matches!(it, Column::Cards(Owner::Dealer, _))) =>
            {
                Column::LikelyMoney(Meaning::Stake)
            }
            Column::StakeOn(Bet::PerfectPairs) if !is_blackjack && is_money => {
                Column::StakeOn(Bet::PlayerPair)
            }
            Column::PayoutOf(Bet::PerfectPairs) if !is_blackjack => {
                Column::PayoutOf(Bet::PlayerPair)
            }
            // Two balances give the profit, unless another column does.
            Column::BalanceBefore
                if self.has(says_what_came_back)
                    || !self.has(|it| *it == Column::Field("balance")) =>
            {
                Column::Ignored
            }
            Column::StakeOn(_) | Column::Loss if !is_money => Column::Unknown,
            Column::LikelyMoney(Meaning::Stake)
                if survey.amounts == 0
                    && (survey.winners > 0 || letters(heading).ends_with("bet")) =>
            {
                Column::BetName
            }
            Column::LikelyMoney(Meaning::Payout) if survey.is_mostly(survey.multipliers) => {
                Column::Field("multiplier")
            }
            Column::LikelyMoney(Meaning::Payout)
                if self.is_yes_or_no(at) || (survey.amounts == 0 && survey.wins_or_losses > 0) =>
            {
                Column::Result
            }
            Column::LikelyMoney(Meaning::Net)
                if survey.amounts == 0 && survey.wins_or_losses > 0 =>
            {
                Column::Result
            }
            Column::LikelyMoney(Meaning::Payout) if self.has(|it| *it == Column::Loss) => {
                Column::LikelyMoney(Meaning::Net)
            }
            Column::LikelyMoney(meaning @ (Meaning::Payout | Meaning::Net)) => by_sign(meaning),
            Column::Result if is_money && !self.is_yes_or_no(at) => by_sign(Meaning::Payout),
            Column::Result if survey.wins_or_losses == 0 && survey.winners > 0 => Column::Winner,
            Column::Winner if survey.wins_or_losses > 0 => Column::Result,
            _ => column.clone(),
        }
    }

    /// A column of ones and zeros could be money only where every bet is of 1.
    fn is_yes_or_no(&self, at: usize) -> bool {
        let TableColumn { heading, survey, .. } = &self.columns[&at];
        let is_bet = |it: &&TableColumn| matches!(it.column, Column::LikelyMoney(meaning) | Column::Money(meaning) if meaning.is_staked());
        let has_other_bets =
            self.columns.values().filter(is_bet).any(|it| it.survey.beyond_one > 0);
        let may_be_a_question = is_among(&letters(heading), "win won result");
        survey.is_mostly(survey.yes_or_no)
            && survey.beyond_one == 0
            && (survey.amounts == 0
                || (may_be_a_question && has_other_bets && survey.largest_whole == 1))
    }

    fn others_of(&self, at: usize, owner: Owner) -> usize {
        let is_other = |&(&place, it): &(&usize, &TableColumn)| {
            place != at && matches!(it.column, Column::Cards(own, _) if own == owner)
        };
        self.columns.iter().filter(is_other).count()
    }

    /// A column of numbers under "Hand" or "Dealer" may count the rounds, or give totals.
    fn cards_or_totals(&self, at: usize, owner: Owner, part: Part) -> Column {
        let TableColumn { heading, survey, .. } = &self.columns[&at];
        let is_alone = self.others_of(at, owner) == 0;
        let has_total = self.has(|it| *it == Column::Cards(owner, Part::Total));
        let is_only_cards = self.others_of(at, owner) == usize::from(has_total);
        let next_is_unheaded = self.columns.get(&(at + 1)).is_some_and(|it| it.heading.is_empty());
        let is_single_cards = survey.largest_whole <= *TOTALS.start()
            && (part == Part::Piece
                || next_is_unheaded
                || (owner == Owner::Dealer && is_only_cards));
        if part == Part::Total {
            let is_total = survey.negatives == 0 && survey.largest_whole <= *TOTALS.end();
            if is_total { Column::Cards(owner, part) } else { Column::Ignored }
        } else if survey.cards > 0 || (survey.run_together > 0 && survey.not_cards == 0) {
            Column::Cards(owner, part)
        } else if letters(heading) == "hand"
            && (!is_alone || self.has(|it| *it == Column::Field("cards")))
        {
            Column::Counter
        } else if survey.whole_numbers == 0 {
            // Under "Player" or "Dealer" there may be a name.
            if is_only_cards { Column::Cards(owner, part) } else { Column::Unknown }
        } else if is_single_cards && letters(heading) != "hits" {
            Column::Cards(owner, part)
        } else if part == Part::Whole && survey.largest_whole <= *TOTALS.end() {
            Column::Cards(owner, Part::Total)
        } else {
            Column::Unknown
        }
    }

    pub(super) fn settle_money(&mut self) {
        // Beside a column that is clearly the first bet, "Bet" is the total.
        let has_first_bet = self.has(|it| *it == Column::Money(Meaning::Stake));
        let has_total = self.has(|it| *it == Column::Money(Meaning::Wagered));
        let mut currencies = Vec::new();
        for it in self.columns.values_mut().filter(|it| is_money(&it.column)) {
            match it.column {
                Column::LikelyMoney(Meaning::Stake)
                    if has_first_bet && letters(&it.heading) != "mainbet" =>
                {
                    it.column = Column::Money(Meaning::Wagered)
                }
                Column::LikelyMoney(Meaning::Stake) if has_total => {
                    it.column = Column::Money(Meaning::Stake)
                }
                // Only a profit can be negative, though sites also list a lost bet so under "Payout".
                Column::LikelyMoney(Meaning::Net)
                    if it.survey.negatives > 0 && !it.is_headed_as_payout =>
                {
                    it.column = Column::Money(Meaning::Net)
                }
                _ => {}
            }
            if let (Some(mark), DecimalMark::Unknown | DecimalMark::LikelyPoint) =
                (it.survey.mark, self.mark)
            {
                self.mark = DecimalMark::Known(mark);
            }
            currencies.extend(currency_in(&it.heading).map(String::from));
            currencies.extend(it.survey.currencies.iter().cloned());
        }
        let is_one =
            currencies.iter().all(|it| it == "$" || it.eq_ignore_ascii_case(&currencies[0]));
        self.currency = currencies.into_iter().next().filter(|_| is_one);
    }
}
