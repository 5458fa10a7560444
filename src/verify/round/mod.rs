//! Checks one round under one interpretation: its cards, its play and its payout.

pub mod boxes;
pub mod caps;
pub mod copies;
pub mod decisions;
pub mod payout;
pub mod requests;
mod rounding;
mod settlement;
pub mod stakes;
pub mod statements;
mod terms;

pub use boxes::BoxResult;
pub use settlement::Settlement;
pub use terms::RoundTerms;

use super::{Checked, Mismatch, Reason, Topic};
use crate::game::{Dealt, Halt, Interpretation, Replay};
use crate::record::Evidence;
use crate::verdict::Check;

#[derive(Debug, Clone)]
pub struct RoundResult {
    pub start: usize,
    pub interpretation: Interpretation,
    pub replay: Replay,
    pub cards: Checked,
    pub play: Checked,
    pub money: Settlement,
    /// Each box's own result, for a round of several. `replay` then has all their cards, and the play
    /// of the box that saw most of the dealer's.
    pub boxes: Vec<BoxResult>,
}

/// `shoe` is the shoe and the round's position in it, or the reason why there is no shoe.
pub fn check_round(
    evidence: &Evidence,
    interpretation: Interpretation,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> RoundResult {
    let dealt = shoe.as_ref().ok().copied();
    let replay = evidence.claim.replay(interpretation, &terms.table.rules, evidence.listed, dealt);
    let cards = check_cards(evidence, &replay, shoe, terms);
    let play = check_play(evidence, &replay, &cards, terms);
    let money = check_payout(evidence, &replay, &play, terms);
    // A round that was not played as asked must still be paid as it was played.
    let play = match &evidence.round.request {
        Some(_) if !cards.fails() => {
            decisions::check(evidence, interpretation, &replay, terms).and(play)
        }
        _ => play,
    };
    let start = dealt.map_or(0, |dealt| dealt.start);
    RoundResult { start, interpretation, replay, cards, play, money, boxes: Vec::new() }
}

/// The replay has compared each card with the shoe, and stopped at the first that differs.
fn check_cards(
    evidence: &Evidence,
    replay: &Replay,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Checked {
    if let Err(stop) = &replay.end {
        match stop.halt {
            Halt::WrongCard { .. } | Halt::Inconsistent { .. } => {
                return Mismatch::Replay(stop.clone()).into();
            }
            Halt::Illegal(_) | Halt::OutOfCards => return Reason::EarlierMismatch.into(),
            Halt::WhichEnd => return Reason::WhichEnd.into(),
            Halt::Short(_) | Halt::Unseen => {}
        }
    }
    let against_shoe = match shoe {
        Ok(dealt) => check_burn_card(evidence, dealt, terms),
        Err(reason) => reason.into(),
    };
    against_shoe.and(statements::check(Check::Cards, evidence, replay.played(), &terms.table.rules))
}

fn check_burn_card(evidence: &Evidence, dealt: Dealt, terms: RoundTerms) -> Checked {
    let (Some(shown), Some(&burnt)) = (evidence.burn_card, dealt.shoe.first()) else {
        return Checked::Passed;
    };
    if terms.table.burn.end(dealt.shoe) == 0 {
        return Mismatch::NoCardIsBurnt.into();
    }
    statements::pass_if(shown.fits(burnt), Topic::BurnCard, shown, burnt)
}

/// The replay has given each decision to the engine, and stopped at the first illegal one.
fn check_play(evidence: &Evidence, replay: &Replay, cards: &Checked, terms: RoundTerms) -> Checked {
    if cards.fails() {
        return Reason::EarlierMismatch.into();
    }
    let played = match &replay.end {
        Ok(played) => played.as_ref(),
        Err(stop) => {
            let may_be_in_play = terms.may_be_last && !evidence.money.is_settled;
            return match stop.halt {
                Halt::Short(_) if may_be_in_play => {
                    Reason::StopsShort(Box::new(stop.clone())).into()
                }
                Halt::Unseen if evidence.claim.lacks_drawn_cards() => {
                    Reason::DrawnCardsNotGiven.into()
                }
                Halt::Unseen => Reason::Unseen.into(),
                Halt::WhichEnd => Reason::RunOfCards.into(),
                Halt::OutOfCards => Reason::EarlierMismatch.into(),
                _ => Mismatch::Replay(stop.clone()).into(),
            };
        }
    };
    let is_shown = played.is_some() && evidence.claim.shows_play();
    let by_the_rules = if is_shown { Checked::Passed } else { Reason::RunOfCards.into() };
    by_the_rules.and(statements::check(Check::Play, evidence, played, &terms.table.rules))
}

/// Only a round whose play is known can be priced.
fn check_payout(
    evidence: &Evidence,
    replay: &Replay,
    play: &Checked,
    terms: RoundTerms,
) -> Settlement {
    let money = &evidence.money;
    if play.fails() || *play == Reason::EarlierMismatch.into() {
        return Settlement::not_checked(money, terms.table, Reason::EarlierMismatch);
    }
    if replay.end.is_err() || *play == Reason::WhichHandDoubled.into() {
        return Settlement::not_checked(money, terms.table, Reason::EarlierDoubt);
    }
    let mut settlement = payout::check(evidence, replay.played(), terms);
    let stated = statements::check(Check::Payout, evidence, replay.played(), &terms.table.rules);
    settlement.checked = stated.and(settlement.checked);
    if let Some(request) = &evidence.round.request
        && let Some(disobedience) = requests::disobedience_in_bets(request, evidence.round)
    {
        settlement.checked = Mismatch::Disobeyed(disobedience).into();
    }
    settlement
}

impl RoundResult {
    pub fn fails(&self) -> bool {
        self.cards.fails() || self.play.fails() || self.money.checked.fails()
    }

    /// Sets `owed` to the most that any other interpretation owes, since this one may be wrong.
    pub fn with_owed_of(mut self, others: &[Self]) -> Self {
        let owed = others.iter().map(|other| &other.money.owed).max();
        self.money.owed = owed.cloned().unwrap_or_default();
        self
    }

    /// The position after the round's last card.
    pub fn end(&self) -> usize {
        self.start + self.replay.drawn.len()
    }
}
