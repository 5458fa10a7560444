//! Checks each decision that the recorder sent against the round and the rules. Was it carried out,
//! and was every legal action offered?

use super::RoundTerms;
use super::requests;
use crate::core::RecordedCard;
use crate::game::blackjack::{Action, Turn};
use crate::game::{Amount, BlackjackRound, Fraction, Interpretation, Moment, Replay, fraction};
use crate::record::{Decision, Evidence, RoundRequest};
use crate::verify::{Checked, Disobedience, Mismatch, Offer, Reason};

/// The actions that a table could withhold at the player's expense.
const CHOICES: [Action; 5] =
    [Action::Hit, Action::Stand, Action::Double, Action::Split, Action::Surrender];

impl Offer {
    fn of(action: Action, round: &BlackjackRound<RecordedCard>) -> Self {
        let hand = if round.turn == Turn::Hand { round.hand().cards() } else { &round.opening };
        Self { action, hand: hand.into(), up: round.dealer.first() }
    }
}

pub fn check(
    evidence: &Evidence,
    interpretation: Interpretation,
    replay: &Replay,
    terms: RoundTerms,
) -> Checked {
    let Some(request) = &evidence.round.request else { return Checked::Passed };
    if let Some(disobedience) = requests::disobedience_in_play(evidence.round) {
        return Mismatch::Disobeyed(disobedience).into();
    }
    // A round that could not be replayed has a finding of its own.
    let settled = replay.played().and_then(|played| played.with_hands());
    let (Some(decisions), Some(settled)) = (&request.decisions, settled) else {
        return Checked::Passed;
    };
    let moments = evidence.claim.decisions(interpretation, &terms.table.rules, evidence.listed);
    let mut walk =
        DecisionWalk { request, terms, decisions, stands_seen: 0, checked: Checked::Passed };
    let is_obeyed = (0..moments.len()).all(|at| walk.follows(&moments[at..])) && walk.ends(settled);
    if is_obeyed {
        return walk.checked;
    }
    let played = Some(moments.iter().map(|&(_, action)| action).collect());
    Mismatch::Disobeyed(Disobedience::Play { asked: request.actions(), played }).into()
}

/// Matches the recorder's decisions, in order, with the moments at which the rules need one.
struct DecisionWalk<'a> {
    request: &'a RoundRequest,
    terms: RoundTerms<'a>,
    /// The decisions that have not been matched with a moment yet.
    decisions: &'a [Decision],
    stands_seen: usize,
    /// What the offers have shown so far.
    checked: Checked,
}

impl<'a> DecisionWalk<'a> {
    fn next_if(&mut self, is_wanted: impl Fn(Action) -> bool) -> Option<&'a Decision> {
        self.decisions.first().filter(|next| next.action.is_some_and(is_wanted))?;
        self.decisions.split_off_first()
    }

    fn find(&mut self, checked: impl Into<Checked>) {
        self.checked = self.checked.clone().and(checked.into());
    }

    /// Whether what was played at the first of these moments is what was asked for.
    fn follows(&mut self, moments: &[Moment]) -> bool {
        let (round, played) = &moments[0];
        if round.turn == Turn::Insurance {
            return self.follows_insurance(round, *played);
        }
        self.skip_extra_questions(round, moments.len());
        let is_unasked = self.decisions.is_empty()
            || (round.hand().total() == 21 && self.decisions.len() < moments.len());
        if is_unasked {
            if round.hand().total() < 21 && !round.awaits_peek {
                self.withheld(Action::Hit, round);
            }
            return *played == Action::Stand;
        }
        // A dealer blackjack cuts off any decision but surrender, and it is replayed as a stand.
        let is_cut_off = |asked| !round.carries_out(asked) && *played == Action::Stand;
        let Some(decision) = self.next_if(|asked| asked == *played || is_cut_off(asked)) else {
            return false;
        };
        self.stands_seen += usize::from(*played == Action::Stand);
        if let Some(offered) = &decision.offered {
            self.compare_offers(offered, round);
        }
        true
    }

    /// A table may offer insurance beside the first decision on the hand, which then declines it.
    fn follows_insurance(&mut self, round: &BlackjackRound<RecordedCard>, played: Action) -> bool {
        use Action::{EvenMoney, Insurance, NoInsurance};
        let insures = |action: &Action| matches!(action, Insurance | EvenMoney);
        let offered = self.decisions.first().and_then(|next| next.offered.as_ref());
        if self.decisions.is_empty() || offered.is_some_and(|all| !all.iter().any(insures)) {
            self.withheld(Insurance, round);
        }
        if offered.is_some_and(|all| all.iter().all(insures)) {
            self.withheld(NoInsurance, round);
        }
        let asked = self.next_if(|asked| matches!(asked, Insurance | NoInsurance | EvenMoney));
        let declines = asked.is_none_or(|decision| decision.action == Some(NoInsurance));
        declines == (played == NoInsurance)
    }

    /// A table may ask what the rules do not: about insurance, or for a stand on a split hand that
    /// has ended by itself.
    fn skip_extra_questions(&mut self, round: &BlackjackRound<RecordedCard>, moments_left: usize) {
        if self.next_if(|asked| asked == Action::NoInsurance).is_some() {
            self.offered_beyond_rules(Action::Insurance, round);
        }
        let hands = round.hands().iter().enumerate();
        let rules = &self.terms.table.rules;
        let ended = hands
            .filter(|(at, hand)| round.is_finished(*at, rules) && !hand.doubled && !hand.is_bust())
            .count();
        while self.stands_seen < ended
            && self.decisions.len() > moments_left
            && self.next_if(|asked| asked == Action::Stand).is_some()
        {
            self.stands_seen += 1;
        }
    }

    /// Whether no decision is left that the table should have carried out.
    fn ends(&mut self, settled: &BlackjackRound<RecordedCard>) -> bool {
        self.skip_extra_questions(settled, 0);
        let is_a_stand = |decision: &Decision| decision.action == Some(Action::Stand);
        settled.dealer_natural() || self.decisions.iter().all(is_a_stand)
    }

    fn compare_offers(&mut self, offered: &[Action], round: &BlackjackRound<RecordedCard>) {
        // No player wants anything but a stand on 21, so tables differ in what they offer there.
        if round.hand().total() == 21 {
            return;
        }
        let legal = round.legal(&self.terms.table.rules);
        for action in CHOICES {
            match (legal.contains(action), offered.contains(&action)) {
                (true, false) => self.withheld(action, round),
                (false, true) => self.offered_beyond_rules(action, round),
                _ => {}
            }
        }
    }

    fn offered_beyond_rules(&mut self, action: Action, round: &BlackjackRound<RecordedCard>) {
        self.find(Reason::OfferBeyondRules(Box::new(Offer::of(action, round))));
    }

    fn withheld(&mut self, action: Action, round: &BlackjackRound<RecordedCard>) {
        let offer = Offer::of(action, round);
        match self.could_stake(action, round) {
            Some(true) => self.find(Mismatch::Withheld(offer)),
            Some(false) => {}
            None => self.find(Reason::MayBeUnaffordable(Box::new(offer))),
        }
    }

    /// Whether the balance and the table limit allowed the action. `None` if that is not known.
    fn could_stake(&self, action: Action, round: &BlackjackRound<RecordedCard>) -> Option<bool> {
        let rounds_to_nothing =
            |stake: &Amount| self.terms.table.pays.half(&stake.meant()).is_zero();
        let in_halves = match action {
            Action::Double | Action::Split => 2,
            // A table of whole chips cannot insure a bet of one.
            Action::Insurance if self.request.stake.as_ref().is_some_and(rounds_to_nothing) => {
                return Some(false);
            }
            Action::Insurance => 1,
            _ => return Some(true),
        };
        let halves = 2 * round.units() + u8::from(round.insured) + in_halves;
        let on_hands = self.request.stake.as_ref()?.meant() * fraction(halves, 2_u8);
        let limit = self.terms.epoch.details().max_stake.as_ref();
        if limit.is_some_and(|limit| limit.meant() < on_hands) {
            return Some(false);
        }
        let bets = self.request.bets.iter().flat_map(|bets| bets.all());
        let on_bets = bets.filter_map(|(_, wager)| wager.stake.as_ref()).map(Amount::meant);
        let needed: Fraction = on_bets.fold(on_hands, |sum, stake| sum + stake);
        Some(needed <= self.request.balance.as_ref()?.amount.meant())
    }
}
