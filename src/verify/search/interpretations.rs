//! Checks each interpretation of one round at one position, and combines the results.

use super::boxes;
use super::unmentioned::narrowed_by_money;
use crate::core::{Card, RecordedCard};
use crate::verify::round::boxes::{evidence_of_box, in_draw_order};
use std::sync::Arc;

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
        [only] if evidence.round.boxes.is_none() && evidence.round.hands().len() < 2 => {
            check_round(evidence, only, shoe, terms)
        }
        _ => combine(best_results(evidence, shoe, terms)),
    }
}

/// The results of the interpretations that fit the cards best. There is at least one.
pub fn best_results(
    evidence: &Evidence,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Vec<RoundResult> {
    if evidence.round.boxes.is_some() {
        return boxes::best_results(evidence, shoe, terms);
    }
    let results =
        narrowed_by_money(fitting_results(evidence, shoe.clone(), terms), evidence, terms);
    boxes::instead_of_split(&results, evidence.round, shoe, terms)
        .map_or(results, |result| vec![result])
}

/// The results for one box that fit the cards best, whatever the money says.
pub(super) fn fitting_results(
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
    if round.boxes.is_none() {
        return agreed_draws(Evidence::of(round, table), table);
    }
    let boxes: Vec<Arc<Round>> = round.each_box().map(Arc::new).collect();
    in_draw_order(
        (0..boxes.len())
            .flat_map(|at| agreed_draws(evidence_of_box(&boxes, at, round, table), table)),
    )
}

fn agreed_draws(Evidence { claim, listed, .. }: Evidence, table: &Table) -> Vec<Drawn> {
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
