//! Checks a round on several boxes. Each box is checked as a round of its own that passes over the
//! cards of the others. What is left is the dealer's draw and the round's totals.

use super::settlement::Settlement;
use super::stakes::Staked;
use super::statements::{self, same};
use super::{RoundResult, RoundTerms, check_burn_card, payout};
use crate::game::blackjack::{Action, BoxPlace, DealerNeed};
use crate::game::{
    Dealt, Drawn, Halt, HandSoFar, Holder, Illegal, Interpretation, Played, Replay, RoundClaim,
    Stop,
};
use crate::record::{Evidence, Round};
use crate::settings::Table;
use crate::verdict::Check;
use crate::verify::{Checked, Mismatch, Reason, Topic};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct BoxResult {
    /// The box as a round of its own.
    pub round: Arc<Round>,
    /// False for another player's box.
    pub is_own: bool,
    pub result: RoundResult,
}

/// The evidence of the box at `at` in a round of these boxes.
pub fn evidence_of_box<'a>(
    boxes: &'a [Arc<Round>],
    at: usize,
    whole: &Round,
    table: &Table,
) -> Evidence<'a> {
    let cards_drawn = |boxes: &[Arc<Round>]| -> usize {
        boxes.iter().map(|own| (own.length() - own.house().len()).saturating_sub(2)).sum()
    };
    let (before, after) = (&boxes[..at], &boxes[at + 1..]);
    let mut evidence = Evidence::of(&boxes[at], table);
    evidence.money.is_in_a_total = whole.gives_total() || whole.multiplier.is_some();
    evidence.money.is_settled = whole.is_settled();
    if let RoundClaim::Blackjack(claim) = &mut evidence.claim {
        let (boxes, cards) =
            ((before.len(), after.len()), (cards_drawn(before), cards_drawn(after)));
        claim.among_boxes = Some(BoxPlace { deal: table.rules.deal, boxes, cards });
    }
    evidence
}

/// The cards of all boxes and the dealer in draw order, up to the first that none of them reached.
pub fn in_draw_order(of_boxes: impl IntoIterator<Item = Drawn>) -> Vec<Drawn> {
    let mut all = Vec::from_iter(of_boxes);
    all.sort_by_key(|card| card.nth);
    all.dedup_by_key(|card| card.nth);
    all.into_iter()
        .enumerate()
        .take_while(|(nth, card)| card.nth == *nth)
        .map(|(_, card)| card)
        .collect()
}

/// Puts the results of a round's boxes together. `of_boxes` has the evidence of each.
pub fn check_together(
    evidence: &Evidence,
    of_boxes: &[Evidence],
    boxes: Vec<BoxResult>,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> RoundResult {
    // A wrong card shifts those after it, so the box that stopped first has the real fault.
    let mut in_order: Vec<&RoundResult> = boxes.iter().map(|own| &own.result).collect();
    in_order.sort_by_key(|it| (it.replay.end.is_ok(), it.replay.drawn.last().map(|card| card.nth)));
    let mut cards = in_order.iter().fold(Checked::Passed, |all, it| all.and(it.cards.clone()));
    let mut play = in_order.iter().fold(Checked::Passed, |all, it| all.and(it.play.clone()));
    let mut drawn = in_draw_order(in_order.iter().flat_map(|it| it.replay.drawn.iter().copied()));
    let mut end = in_order[0].replay.end.clone();
    if end.is_err() {
        drawn.truncate(in_order[0].replay.drawn.last().map_or(0, |card| card.nth + 1));
    } else {
        end.clone_from(&in_order[in_order.len() - 1].replay.end);
        if let Some(stop) = needless_draw(&of_boxes[0], &boxes, terms.table) {
            play = play.and(Mismatch::Replay(stop.clone()).into());
            end = Err(stop);
        }
    }
    let replay = Replay { drawn, end };
    if let Some(played) = replay.played() {
        cards = cards.and(check_shared_cards(evidence, played, &shoe, terms));
        play = play.and(check_shared_claims(evidence, played, replay.drawn.len(), terms.table));
    }
    if boxes.iter().any(|own| !own.is_own) && !terms.table.is_shared() {
        play = play.and(Reason::BoxOfAnotherPlayer.into());
    }
    let money = check_money(evidence, of_boxes, &boxes, terms);
    let (start, interpretation) = (in_order[0].start, assumed_of_any(&boxes));
    RoundResult { start, interpretation, replay, cards, play, money, boxes }
}

/// The dealer's first card that no box needed.
fn needless_draw(of_a_box: &Evidence, boxes: &[BoxResult], table: &Table) -> Option<Stop> {
    let RoundClaim::Blackjack(claim) = &of_a_box.claim else { return None };
    let rounds = boxes.iter().filter_map(|own| own.result.replay.played()?.with_hands());
    let need = rounds.map(|round| round.dealer_need(&table.rules)).max()?;
    if need >= claim.dealer_need_shown(&table.rules) {
        return None;
    }
    let dealt = table.rules.deal.opening().len() - 2;
    let (cards, further) =
        claim.dealer.split_at(if need == DealerNeed::Nothing { dealt } else { 2 });
    let finished = HandSoFar { cards: cards.into(), total: crate::game::Hand::of(cards).total() };
    Some(
        Halt::Illegal(Illegal::DrawsOn { holder: Holder::Dealer, finished, with: further[0] })
            .into(),
    )
}

/// The burn card, the hole card, and the round's own list of cards in draw order.
fn check_shared_cards(
    evidence: &Evidence,
    played: &Played,
    shoe: &Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Checked {
    let stated = statements::check(Check::Cards, evidence, Some(played), &terms.table.rules);
    let &Ok(dealt) = shoe else { return stated };
    let listed = RoundClaim::Run.replay(
        Interpretation::default(),
        &terms.table.rules,
        evidence.listed,
        Some(dealt),
    );
    let listed = match listed.end {
        Ok(_) => Checked::Passed,
        Err(Stop { halt: Halt::WhichEnd, .. }) => Reason::WhichEnd.into(),
        Err(stop) => Mismatch::Replay(stop).into(),
    };
    listed.and(check_burn_card(evidence, dealt, terms)).and(stated)
}

/// What the round says of the dealer, and of how many cards it used.
fn check_shared_claims(
    evidence: &Evidence,
    played: &Played,
    cards_used: usize,
    table: &Table,
) -> Checked {
    let of_dealer = Round { cards_used: None, ..evidence.round.clone() };
    let stated = statements::check(
        Check::Play,
        &Evidence::of(&of_dealer, table),
        Some(played),
        &table.rules,
    );
    stated.and(match (evidence.round.cards_used, played.cards_used()) {
        (None, _) => Checked::Passed,
        (Some(count), Ok(_)) => same(Topic::Field("cards_used"), count, cards_used as u64),
        (Some(_), Err(_)) => Reason::Unseen.into(),
    })
}

fn check_money(
    evidence: &Evidence,
    of_boxes: &[Evidence],
    boxes: &[BoxResult],
    terms: RoundTerms,
) -> Settlement {
    let (mut money, mut staked, mut is_priced) =
        (Settlement::of(0, Checked::Passed), Staked::default(), true);
    let has_total = evidence.round.gives_total();
    // Another player's money matters only if the record makes a claim about it.
    for (own, of_box) in
        boxes.iter().zip(of_boxes).filter(|(own, _)| own.is_own || own.round.gives_payout())
    {
        let mut settled = own.result.money.clone();
        if has_total && settled.checked == Reason::NoPayout.into() {
            (settled.checked, settled.stakes_checked) = (Checked::Passed, settled.stakes);
        }
        money.add(settled);
        let played = own.result.replay.played().filter(|_| !own.result.play.fails());
        is_priced &= played.is_some();
        if own.is_own {
            staked.add_box(Staked::on(&of_box.money, played, terms.table));
        }
    }
    let gives_sums =
        has_total || evidence.money.wagered.is_some() || evidence.money.multiplier.is_some();
    if !gives_sums || !is_priced {
        money.stakes_checked *= usize::from(is_priced || !has_total);
        return money;
    } else if staked.stakes.is_empty() {
        return Settlement::of(1, Reason::NoStake.into());
    }
    let totals = payout::check_stakes(evidence, &staked, terms);
    if has_total {
        money.owed = totals.owed;
        money.stakes_checked *= usize::from(!matches!(totals.checked, Checked::NotChecked(_)));
    }
    money.add_questions(totals.questions);
    let stated = statements::check(Check::Payout, evidence, None, &terms.table.rules);
    Settlement {
        checked: money.checked.clone().and(totals.checked).and(stated),
        recorded_net: totals.recorded_net,
        ..money
    }
}

/// What the round assumes on any box. `doubles` has a bit for each box.
fn assumed_of_any(boxes: &[BoxResult]) -> Interpretation {
    let each = || boxes.iter().map(|own| own.result.interpretation);
    let on_insurance: Option<Action> = each().find_map(|it| it.on_insurance);
    Interpretation {
        splits: each().map(|it| it.splits).find(|splits| !splits.is_empty()).unwrap_or_default(),
        surrenders: each().any(|it| it.surrenders),
        doubles: each().enumerate().map(|(at, it)| u8::from(it.doubles != 0) << at).sum(),
        on_insurance,
    }
}

impl RoundResult {
    /// The number, from 1, of the one box that has this fault.
    pub fn box_with(&self, fault: &Checked) -> Option<usize> {
        let has_it = |own: &BoxResult| {
            [&own.result.cards, &own.result.play, &own.result.money.checked].contains(&fault)
        };
        let mut numbers =
            (1..).zip(&self.boxes).filter(|(_, own)| has_it(own)).map(|(number, _)| number);
        // A fault in the dealer's cards shows on every box.
        numbers.next().filter(|_| {
            numbers.next().is_none() || matches!(fault.mismatch(), Some(Mismatch::Payout { .. }))
        })
    }
}
