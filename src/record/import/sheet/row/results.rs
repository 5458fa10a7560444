//! How a row says that its round ended.

use super::Entry;
use crate::core::hard_total;
use crate::game::Game;
use crate::game::baccarat::{Winner, total_of};
use crate::record::grammar::{is_among, words_of};
use crate::record::import::sheet::cell::{Cell, Kind};
use crate::record::import::sheet::table::TableColumn;
use crate::record::schema::column::Column;
use crate::record::{
    DecimalMark, Ending, Meaning, Net, Reported, Round, Side, Truth, typed_amount,
};
use crate::text::{Invalid, quoted};

/// Words about the play, which people add to a result.
const REMARKS: &str = "went split mixed double doubled dd insured both x2";

impl Entry {
    pub(super) fn take_results(&mut self, cells: &[(&TableColumn, &Cell)], game: Game) {
        let is_result = |(it, cell): &&(&TableColumn, &Cell)| {
            matches!(it.column, Column::Result | Column::Winner) && cell.kind != Kind::NotCalculated
        };
        for &(column, cell) in cells.iter().filter(is_result) {
            let taken = match game {
                Game::Blackjack => self.take_blackjack_result(column, cell.trimmed()),
                Game::Baccarat => self.take_baccarat_result(column, cell.trimmed()),
            };
            self.check(column, taken.and_then(|()| self.refuse_amount(cell.trimmed())));
        }
        // In a column with no minus signs, the result shows which amounts were lost.
        let has_no_signs = cells.iter().any(|(it, _)| {
            it.column == Column::LikelyMoney(Meaning::Net) && it.survey.negatives == 0
        });
        let round = &mut self.flat.round;
        let has_one_stake = round.hands().len() + round.bets().count() == 1;
        if has_no_signs && has_one_stake && round.result == Some(Reported::Lose) {
            round.net = round.net.take().map(|net| Box::new(net.into_loss()));
        }
    }

    /// The 5 in "won 5" could be the profit or the payout, so it cannot be read. If the row gives
    /// neither elsewhere, ignoring the 5 would let a wrong payout pass.
    fn refuse_amount(&self, text: &str) -> Result<(), Invalid> {
        let round = &self.flat.round;
        let is_amount = |word: &str| {
            let is_number = typed_amount(word, &mut DecimalMark::LikelyPoint)
                .is_ok_and(|typed| Net::parse(&typed.digits, false).is_ok());
            is_number
                && word.contains(|c: char| c.is_ascii_digit())
                && !may_be_total_or_count(word, round)
        };
        let mut remark = text.split_whitespace().skip(1);
        if !round.gives_total() && remark.any(|word| is_amount(word.trim_matches(['(', ')', ','])))
        {
            invalid!(
                "{} has an amount in it; put the amounts in a column of their own, headed Profit or Payout",
                quoted(text)
            );
        }
        Ok(())
    }

    /// A single result belongs to the round. Several belong to its hands, one each.
    fn take_blackjack_result(&mut self, column: &TableColumn, text: &str) -> Result<(), Invalid> {
        let round = &mut self.flat.round;
        let count = round.hands().len();
        if words_of(text).iter().any(|word| is_among(word, "double doubled dd")) {
            round.doubled.get_or_insert(true);
        }
        let initials: Vec<&str> = text.matches(char::is_alphabetic).collect();
        let pieces = if initials.iter().all(|letter| "WLPwlp".contains(letter)) {
            initials
        } else {
            text.split(['/', '|', ',', '+', '&', '-', ';'])
                .filter(|it| !it.trim().is_empty())
                .collect()
        };
        let is_remark = |piece: &&str| matches!(ending(column, piece), Ok(None));
        if count > 1 && pieces.len() == count && !pieces.iter().any(is_remark) {
            for (hand, piece) in round.hands.iter_mut().flatten().zip(pieces) {
                hand.result = ending(column, piece)?;
            }
        } else {
            round.result = ending(column, text)?.or(round.result);
        }
        Ok(())
    }

    fn take_baccarat_result(&mut self, column: &TableColumn, text: &str) -> Result<(), Invalid> {
        let round = &mut self.flat.round;
        let is_about_bet = column.survey.wins_or_losses > 0
            || column.is_renamed
            || words_of(&column.heading).concat().starts_with("wl");
        match text.parse::<Side>() {
            Ok(Side(Winner::Player))
                if text.len() == 1 && column.column == Column::Result && !is_about_bet =>
            {
                let message = format!(
                    "{} could be Player or a push; say whether this column has the winner or your result",
                    quoted(text)
                );
                return Err(Invalid::new(message)
                    .fix(column.renaming().to("winner"))
                    .fix(column.renaming().to("result")));
            }
            // Among wins and losses, P is a push.
            Ok(Side(Winner::Player)) if text.len() == 1 && column.column == Column::Result => {
                round.result = Some(Reported::Push)
            }
            Ok(Side(winner)) => round.winner = Some(winner),
            Err(fault) => {
                let either = |_| Invalid::new(format!("{fault}; or win, lose or push"));
                round.result = ending(column, text).map_err(either)?;
            }
        }
        Ok(())
    }
}

/// Whether a number beside a result may be a total, as in "Bust 24", or count the hands of a split.
fn may_be_total_or_count(word: &str, round: &Round) -> bool {
    let Some(number) = word.parse::<u64>().ok().filter(|_| !word.starts_with('+')) else {
        return false;
    };
    let (hands, dealer) = (round.hands(), round.house());
    if hands.is_empty() {
        return [&round.player, &round.banker]
            .into_iter()
            .flatten()
            .any(|it| u64::from(total_of(it)) == number);
    }
    let is_total = |cards| number == hard_total(cards) || number == hard_total(cards) + 10;
    // People often leave out the cards that the dealer drew.
    let is_dealer_partial = dealer.len() <= 2 && hard_total(dealer) < 17;
    hands.iter().any(|hand| is_total(hand.cards()))
        || is_total(dealer)
        || (is_dealer_partial && (12..=26).contains(&number))
        || (hands.len() > 1 && number <= hands.len() as u64)
}

/// `None` for a remark that names no result, such as "split".
fn ending(column: &TableColumn, text: &str) -> Result<Option<Reported>, Invalid> {
    if let Ok(Truth(has_won)) = text.parse() {
        return Ok(Some(if has_won { Reported::Win } else { Reported::NoWin }));
    }
    let mut words = words_of(text);
    let has_words = !words.is_empty();
    words.retain(|word| !is_among(word, REMARKS));
    let names_winner = column.column == Column::Winner;
    Ok(Some(match &words.join(" ")[..] {
        "" if has_words => return Ok(None),
        "" => text.parse::<Ending>()?.0,
        "player" | "me" | "i" | "you" => Reported::Win,
        "dealer" | "house" => Reported::Lose,
        "p" if names_winner => Reported::Win,
        "d" if names_winner => Reported::Lose,
        words => words.parse::<Ending>()?.0,
    }))
}
