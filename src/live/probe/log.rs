//! All that a probe has seen: each exchange, round and seed pair, and the episode of each.

use crate::audit::{LiveFault, Test};
use crate::core::{ClientSeed, Commitment, Nonce, ServerSeed};
use crate::game::Fraction;
use crate::live::protocol::{Balance, Method, Reveal, Seeds, TableAnswer, TableRequest, read};
use crate::live::state::{RoundState, payout};
use crate::record::RoundRequest;
use crate::report::FindingRow;
use serde_json::Value;
use std::ops::Range;
use std::time::Duration;

pub struct Exchange {
    pub session: String,
    pub request: TableRequest,
    /// The time since the probe began.
    pub sent: Duration,
    /// The answer and how long it took. `None` if no answer came.
    pub answer: Option<(TableAnswer, Duration)>,
}

impl Exchange {
    /// Whether the answer was an error, as opposed to a refusal.
    pub fn has_broken(&self) -> bool {
        matches!(self.answer, Some((TableAnswer::Broke(_), _)))
    }

    pub fn is_broken_bet(&self) -> bool {
        self.request.method == Method::Bet && self.has_broken()
    }

    pub fn result(&self) -> Option<&Value> {
        if let Some((TableAnswer::Done(result), _)) = &self.answer { Some(result) } else { None }
    }
}

/// The outcome of one try of a test.
#[derive(Debug, Clone, PartialEq)]
pub enum TrialOutcome {
    Passed,
    /// The cards fell so that a fault would not have shown.
    Missed,
    Failed(String),
    /// The try could not be run, or could not be judged.
    Unknown(String),
    /// The test does not apply to this table.
    Skipped(String),
}

/// What a test's failure is put down to.
#[derive(Debug, Clone)]
pub enum Blame {
    /// The fault that the test itself looks for.
    Own,
    /// The fault that another test found. This failure is only a symptom of it.
    Test(Test),
    Fault(LiveFault),
    /// A fault in the rounds, and the test without which it did not show.
    Finding(Box<FindingRow>, Option<Test>),
}

pub struct TestEvidence {
    pub outcome: TrialOutcome,
    pub exchanges: Vec<usize>,
    pub blame: Blame,
}

impl TestEvidence {
    pub fn new(outcome: TrialOutcome, exchanges: impl IntoIterator<Item = usize>) -> Self {
        Self { outcome, exchanges: exchanges.into_iter().collect(), blame: Blame::Own }
    }

    pub fn blaming(self, blame: Blame) -> Self {
        Self { blame, ..self }
    }
}

impl From<TrialOutcome> for TestEvidence {
    fn from(outcome: TrialOutcome) -> Self {
        Self::new(outcome, [])
    }
}

/// One try of a test, or one round of ordinary play. No round is open at its start or end.
pub struct Episode {
    pub test: Option<Test>,
    pub exchanges: Range<usize>,
    pub outcome: TrialOutcome,
    /// Two answers that cannot both be true of one round.
    pub conflict: Option<String>,
    pub wallet: WalletCheck,
}

#[derive(Debug, Clone, PartialEq)]
pub enum WalletCheck {
    AddsUp,
    /// `due` is the net of the rounds, and `moved` the change in the balance.
    Off {
        due: Fraction,
        moved: Fraction,
    },
    /// A round's end was not seen, or gave no payout.
    Unknown,
}

impl Episode {
    /// Whether the episode sent only what any player sends, and so shows the table's usual
    /// behaviour.
    pub fn is_ordinary(&self) -> bool {
        self.special_test().is_none()
    }

    /// The test that was running, unless it only played as any player does.
    pub fn special_test(&self) -> Option<Test> {
        self.test.filter(|&test| test != Test::HiddenCards)
    }
}

pub struct ProbedRound {
    /// The most advanced state in which the round was seen.
    pub state: RoundState,
    pub episode: usize,
    /// The index of the seed pair that was in use when the round was first seen.
    pub pair: usize,
    /// The index of the exchange in which the round was first seen.
    pub exchange: usize,
}

/// A round in play, as one answer showed it.
pub struct Snapshot {
    pub exchange: usize,
    pub round: usize,
    pub state: RoundState,
}

#[derive(Default)]
pub struct ProbedPair {
    /// The seeds as first shown. `None` between a rotation and the next `seeds` request.
    pub seeds: Option<Seeds>,
    /// The next nonce, when last shown.
    pub counted: Option<Nonce>,
    /// Set only by ordinary play, since a test may ask for a client seed that the table changes.
    pub requested: Option<ClientSeed>,
    pub reveal: Reveal,
    /// The index of the rotation that retired this pair.
    pub retired_by: Option<usize>,
}

impl ProbedPair {
    pub fn commitment(&self) -> Option<&Commitment> {
        self.seeds.as_ref().map(|seeds| &seeds.commitment)
    }

    pub fn server_seed(&self) -> Option<&ServerSeed> {
        self.reveal.server_seed.as_ref()
    }
}

#[derive(Default)]
pub struct ProbeLog {
    pub exchanges: Vec<Exchange>,
    pub episodes: Vec<Episode>,
    pub rounds: Vec<ProbedRound>,
    pub snapshots: Vec<Snapshot>,
    /// The first pair is the one that the account had before the probe.
    pub pairs: Vec<ProbedPair>,
}

/// Whether a round in the state `earlier` can reach the state `later`.
pub fn leads_to(earlier: &RoundState, later: &RoundState) -> bool {
    let (Ok(before), Ok(after)) = (&earlier.round, &later.round) else { return true };
    let (hands, later_hands) = (before.hands(), after.hands());
    let mut pairs = hands.iter().zip(later_hands);
    let hands_grow = hands.len() < later_hands.len()
        || (hands.len() == later_hands.len()
            && pairs.all(|(hand, later)| later.cards().starts_with(hand.cards())));
    let grows = hands_grow && after.house().starts_with(before.house());
    let is_same_end =
        !later.is_open && before.length() == after.length() && payout(before) == payout(after);
    grows && (earlier.is_open || is_same_end)
}

impl ProbeLog {
    pub fn round(&self, id: &Value) -> Option<&ProbedRound> {
        self.rounds.iter().rev().find(|dealt| dealt.state.id == *id)
    }

    pub fn exchanges_of(&self, episode: &Episode) -> &[Exchange] {
        &self.exchanges[episode.exchanges.clone()]
    }

    /// Whether the table gave an error in the last episode, without making the balance wrong.
    pub fn has_just_met_an_error(&self) -> bool {
        self.episodes.last().is_some_and(|last| {
            let is_off = matches!(last.wallet, WalletCheck::Off { .. });
            !is_off && self.exchanges_of(last).iter().any(Exchange::has_broken)
        })
    }

    pub fn seeds_revealed(&self) -> usize {
        self.pairs.iter().filter(|pair| pair.server_seed().is_some()).count()
    }

    pub fn episode_with(&self, exchange: usize) -> Option<usize> {
        self.episodes.iter().position(|episode| episode.exchanges.contains(&exchange))
    }

    /// Whether any answer came before that of an earlier request, which shows that requests overlap.
    pub fn has_overtaking(&self) -> bool {
        let answered = self.exchanges.iter();
        !answered.filter_map(|it| Some(it.sent + it.answer.as_ref()?.1)).is_sorted()
    }

    /// The rounds of the current episode.
    pub fn fresh_rounds(&self) -> &[ProbedRound] {
        &self.rounds[self.rounds.partition_point(|dealt| dealt.episode < self.episodes.len())..]
    }

    /// Keeps the most advanced state of a round, since answers come in any order. Returns the
    /// conflict if neither the old state nor the new can follow from the other.
    pub fn see_state(&mut self, state: RoundState, exchange: usize) -> Option<String> {
        let known = self.rounds.iter().rposition(|dealt| dealt.state.id == state.id);
        if state.is_open {
            let round = known.unwrap_or(self.rounds.len());
            self.snapshots.push(Snapshot { exchange, round, state: state.clone() });
        }
        let Some(at) = known else {
            let (episode, pair) = (self.episodes.len(), self.pairs.len().saturating_sub(1));
            self.rounds.push(ProbedRound { state, episode, pair, exchange });
            return None;
        };
        let kept = &mut self.rounds[at].state;
        if leads_to(kept, &state) {
            *kept = state;
            return None;
        } else if leads_to(&state, kept) {
            return None;
        }
        let conflict = format!("round {} is shown both as {kept} and as {state}", state.id);
        if kept.is_open {
            *kept = state;
        }
        Some(conflict)
    }

    pub fn see_seeds(&mut self, seeds: Seeds) {
        let is_new =
            |pair: &ProbedPair| pair.commitment().is_some_and(|known| *known != seeds.commitment);
        if self.pairs.last().is_none_or(is_new) {
            self.pairs.push(ProbedPair::default());
        }
        if let Some(pair) = self.pairs.last_mut() {
            pair.counted = seeds.nonce;
            pair.seeds.get_or_insert(seeds);
        }
    }

    pub fn see_rotation(&mut self, reveal: Reveal, exchange: usize) {
        if let Some(pair) = self.pairs.last_mut() {
            (pair.reveal, pair.retired_by) = (reveal, Some(exchange));
        }
        self.pairs.push(ProbedPair::default());
    }

    /// The index of a round's seed pair. After a race, the round's commitment may name another pair
    /// than the one in use, and then the commitment decides.
    pub fn pair_of(&self, dealt: &ProbedRound) -> usize {
        let named = dealt.state.valid_round().and_then(|round| round.commitment.as_ref());
        let is_named = |pair: &ProbedPair| named.is_some() && pair.commitment() == named;
        if self.pairs.get(dealt.pair).is_some_and(is_named) {
            return dealt.pair;
        }
        self.pairs.iter().rposition(is_named).unwrap_or(dealt.pair)
    }

    /// What was asked for and offered in a round of ordinary play. In a test, or after an error, the
    /// table may rightly have done something else.
    pub fn request_of(&self, dealt: &ProbedRound) -> Option<RoundRequest> {
        let episode = self.episodes.get(dealt.episode).filter(|episode| episode.is_ordinary())?;
        let bet =
            Some(&self.exchanges[dealt.exchange]).filter(|it| it.request.method == Method::Bet)?;
        let mut earlier = self.exchanges[..dealt.exchange].iter().rev();
        let balance =
            earlier.find(|it| it.request.method == Method::Balance).and_then(Exchange::result);
        let balance = balance.and_then(|result| read::<Balance>(Method::Balance, result).ok());
        let mut request = bet.request.as_round_request(balance.map(|it| it.balance));
        let mut state = RoundState::read(Method::Bet, bet.result()?).ok()?;
        let later = self.exchanges[dealt.exchange..episode.exchanges.end].iter();
        for act in later.filter(|it| it.request.method == Method::Act) {
            request.add_decision(&state.offers, act.request.action()?);
            state = RoundState::read(Method::Act, act.result()?).ok()?;
        }
        (!state.is_open).then_some(request)
    }

    /// How much less the wallet gained than the rounds paid, over the whole probe.
    pub fn missing_from_wallet(&self) -> Fraction {
        let mut missing = Fraction::ZERO;
        for episode in &self.episodes {
            if let WalletCheck::Off { due, moved } = &episode.wallet {
                missing += due - moved;
            }
        }
        missing.max(Fraction::ZERO)
    }

    /// The latest round, if it is under the pair in use.
    pub fn latest_under_pair(&self) -> Option<&RoundState> {
        let under_pair = |dealt: &&ProbedRound| self.pair_of(dealt) + 1 == self.pairs.len();
        self.rounds.last().filter(under_pair).map(|dealt| &dealt.state)
    }
}
