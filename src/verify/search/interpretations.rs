//! Checks each interpretation of one round at one position, and combines the results.

use crate::core::{Card, RecordedCard};
use crate::game::blackjack::Action;
use crate::game::{Dealt, Drawn, Halt, Interpretation, Replay};
use crate::record::{Evidence, Round};
use crate::settings::Table;
use crate::verify::round::{RoundResult, RoundTerms, check_round};
use crate::verify::{Checked, Exhibit, Reason};
use std::cmp::Reverse;

/// How well a replay's cards fit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The number of cards drawn, up to the first wrong one.
    Wrong(usize),
    /// The number of cards drawn, all right, before the record or the rules stopped the replay.
    Stopped(usize),
    Whole,
}

impl Fit {
    pub fn of(replay: &Replay) -> Self {
        match replay.halt() {
            None => Self::Whole,
            Some(Halt::Short(_) | Halt::Illegal(_) | Halt::Unseen | Halt::WhichEnd) => {
                Self::Stopped(replay.drawn.len())
            }
            Some(Halt::WrongCard { card, .. }) if card.holder == crate::game::Holder::Run => {
                Self::Wrong(card.nth + 1)
            }
            Some(_) => Self::Wrong(replay.drawn.len()),
        }
    }

    pub fn has_wrong_card(self) -> bool {
        matches!(self, Self::Wrong(_))
    }
}

/// Checks a round whose position is known, or that has no shoe.
pub fn judge_round(
    evidence: &Evidence,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> RoundResult {
    match evidence.claim.interpretations(&terms.table.rules)[..] {
        [only] => check_round(evidence, only, shoe, terms),
        _ => combine(best_results(evidence, shoe, terms)),
    }
}

/// The results of the interpretations that fit the cards best. There is at least one.
pub fn best_results(
    evidence: &Evidence,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Vec<RoundResult> {
    let interpretations = evidence.claim.interpretations(&terms.table.rules);
    if let [only] = interpretations[..] {
        return vec![check_round(evidence, only, shoe, terms)];
    }
    let check = |&interpretation| check_round(evidence, interpretation, shoe.clone(), terms);
    let mut results: Vec<RoundResult> = interpretations.iter().map(check).collect();
    let best = results.iter().map(|result| Fit::of(&result.replay)).max();
    results.retain(|result| Some(Fit::of(&result.replay)) == best);
    if best != Some(Fit::Whole) {
        results.truncate(1);
    }
    narrowed_by_payout(without_unsaid_insurance(results))
}

/// A casino that underpays against an ace would look the same as insurance or even money, so the
/// round passes only if the record says that one was taken.
fn without_unsaid_insurance(results: Vec<RoundResult>) -> Vec<RoundResult> {
    let (mut unsaid, said): (Vec<_>, Vec<_>) =
        results.into_iter().partition(|result| result.interpretation.on_insurance.is_some());
    if said.iter().all(RoundResult::fails)
        && let Some(at) = unsaid.iter().position(|result| !result.fails())
    {
        let reason = match unsaid[at].interpretation.on_insurance {
            Some(Action::EvenMoney) => Reason::EvenMoneyUnsaid,
            _ => Reason::InsuranceUnsaid,
        };
        return vec![leave_open(unsaid.swap_remove(at), reason, false).with_owed_of(&said)];
    }
    if said.is_empty() { unsaid } else { said }
}

/// Only the payout tells a surrender from a stand, or an unmarked double down from a hit. So an
/// interpretation that the payout rules out is dropped.
fn narrowed_by_payout(mut results: Vec<RoundResult>) -> Vec<RoundResult> {
    let passing: Vec<Interpretation> =
        results.iter().filter(|it| !it.fails()).map(|it| it.interpretation).collect();
    let is_short_unless_doubled = passing.iter().all(|interpretation| interpretation.doubles != 0)
        && results.iter().any(|it| it.interpretation.doubles == 0 && !it.money.owed.is_zero());
    let is_undoubled =
        |it: &&RoundResult| is_short_unless_doubled && it.interpretation.doubles == 0;
    let undoubled: Vec<RoundResult> = results.iter().filter(is_undoubled).cloned().collect();
    let has_passing_twin = |splits| passing.iter().any(|other| other.splits == splits);
    results.retain(|it| !it.fails() || !has_passing_twin(it.interpretation.splits));
    // A casino that charges a lost stake twice would look the same as a double down.
    if is_short_unless_doubled && let Some(at) = results.iter().position(|it| !it.fails()) {
        let doubled = leave_open(results.swap_remove(at), Reason::DoubleUnsaid, false);
        return vec![doubled.with_owed_of(&undoubled)];
    }
    results
}

/// Combines the results of one round's interpretations. The first wins a tie.
pub fn combine(mut results: Vec<RoundResult>) -> RoundResult {
    let Some(passing) = results.iter().position(|result| !result.fails()) else {
        return results.swap_remove(0);
    };
    if let Some(failing) = results.iter().find(|result| result.fails()) {
        let (one, other) = (failing.start, results[passing].start);
        let two_places = Reason::TwoPlaces(one.min(other), one.max(other));
        let reason = if one == other { Reason::SplitOrder } else { two_places };
        let play_is_in_doubt = failing.play.fails() || failing.cards.fails();
        let open = leave_open(results.swap_remove(passing), reason, play_is_in_doubt);
        return open.with_owed_of(&results);
    }
    let severity = |result: &RoundResult| {
        [&result.cards, &result.play, &result.money.checked].map(Checked::severity)
    };
    let worst = (0..results.len()).min_by_key(|&at| Reverse(severity(&results[at])));
    results.swap_remove(worst.unwrap_or_default())
}

pub fn leave_open(mut result: RoundResult, reason: Reason, play_too: bool) -> RoundResult {
    if play_too {
        result.play = reason.clone().into();
    }
    result.money.checked = reason.into();
    result.money.stakes_checked = 0;
    result
}

/// A round's cards in draw order, without a shoe. A card is shown only if all replays agree.
pub fn draw_order(table: &Table, round: &Round) -> Vec<Drawn> {
    let Evidence { claim, listed, .. } = Evidence::of(round, table);
    let replay = |&each: &Interpretation| claim.replay(each, &table.rules, listed, None);
    let mut replays: Vec<Replay> = claim.interpretations(&table.rules).iter().map(replay).collect();
    let best = replays.iter().map(Fit::of).max();
    replays.retain(|replay| Some(Fit::of(replay)) == best);
    let agreed = |(at, &card): (usize, &Drawn)| {
        let is_agreed = replays.iter().all(|replay| replay.drawn.get(at) == Some(&card));
        Drawn { shown: card.shown.filter(|_| is_agreed), ..card }
    };
    replays[0].drawn.iter().enumerate().map(agreed).collect()
}

impl Exhibit {
    /// Each card in draw order, as recorded and as the shoe has it.
    pub fn draws(&self, table: &Table) -> Vec<(Option<RecordedCard>, Card)> {
        // The replay stopped at the wrong card, so the rest are in the record's own order.
        let rest = draw_order(table, &self.record).into_iter().skip(self.drawn.len());
        let mut left = Dealt { shoe: &self.shoe, start: self.start };
        let with_card = |card: Drawn| Some((card.shown, left.draw(card.from)?.1));
        self.drawn.iter().copied().chain(rest).map_while(with_card).collect()
    }
}
