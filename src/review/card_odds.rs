//! The check `card-odds`: whether the recorded cards fall as a fair shoe's do. It needs no seed.
//! docs/statistics.md has the method.

use super::big_bets::{BetSize, BigBets};
use super::card_counts::{
    BUST, CardCounts, CardEvent, DealerStart, Finishes, NOT_SHOWN, Trials, allowance,
};
use crate::analysis::statistics::{binomial_at_least, binomial_at_most};
use crate::analysis::{BetOdds, ValueCounts, dealer_finishes};
use crate::core::Rank;
use crate::extra_checks::{ExtraChecks, Problem};
use crate::game::baccarat::Winner;
use crate::game::{Bet, Category, Rules, to_f64};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Tally};
use std::collections::BTreeMap;

/// Half of it is shared among the counts of cards, and half goes to the test of big bets.
pub const FALSE_FLAG_RATE: f64 = 0.001;
/// With fewer rounds, hardly any cheating would show, so the check is skipped.
const FEWEST_ROUNDS: u64 = 100;
/// Big bets that do this badly are pointed out, though they raise no flag.
pub const WORTH_MENTIONING: f64 = 0.05;

/// The outcome of all the tests.
#[derive(Debug, Clone)]
pub struct CardOdds {
    pub tests: usize,
    pub furthest: Option<CardTest>,
    /// How the biggest bets fared, if the bets differ in size.
    pub big_bets: Option<CardTest>,
    rounds: u64,
    pub problem: Option<OddsProblem>,
}

/// How often one thing happened among the recorded cards.
#[derive(Debug, Clone, PartialEq)]
pub struct CardTest {
    pub event: CardEvent,
    /// `None` if the bet plays no part in the test.
    pub bets: Option<BetSize>,
    pub seen: u64,
    pub trials: u64,
    pub expected: f64,
    /// An upper bound on the chance that fair cards give such an extreme result in any of the
    /// tests.
    pub chance: f64,
}

#[derive(Debug, Clone, PartialEq)]
pub enum OddsProblem {
    Unlikely(CardTest),
    /// The cards shown are unlikely, but rounds picked out of a fair history could look the same.
    UnlikelyAmongGaps(CardTest),
    TooFewRounds,
}

impl Problem for OddsProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Unlikely(_) => "cards-unlikely",
            Self::UnlikelyAmongGaps(_) => "cards-unlikely-among-gaps",
            Self::TooFewRounds => "rounds-too-few",
        }
    }

    fn verdict(&self) -> Verdict {
        if let Self::Unlikely(_) = self { Verdict::Flag } else { Verdict::Pass }
    }
}

impl CardOdds {
    /// The result that fair cards hardly ever give, whether or not gaps could explain it.
    pub fn unlikely(&self) -> Option<&CardTest> {
        match &self.problem {
            Some(OddsProblem::Unlikely(test) | OddsProblem::UnlikelyAmongGaps(test)) => Some(test),
            _ => None,
        }
    }

    pub fn add_to<P: Problem + From<OddsProblem>>(&self, checks: &mut ExtraChecks<P>) {
        match &self.problem {
            Some(problem) => checks.record_overall(Check::CardOdds, P::from(problem.clone())),
            None => checks.pass_many(Check::CardOdds, self.rounds),
        }
    }
}

type Events = BTreeMap<CardEvent, Trials>;

pub fn check(counts: &CardCounts, epochs: &[ResolvedEpoch], tally: &Tally) -> CardOdds {
    let mut events = counts.events.clone();
    add_ranks(counts, &mut events);
    add_dealers(counts, &mut events);
    add_coups(counts, epochs, &mut events);
    events.retain(|_, trials| trials.trials > 0);

    let allowance = allowance(counts.fewest_decks);
    let of_cards = |hidden: &dyn Fn(&Trials) -> u64| {
        let tails = events.iter().map(|(&event, of)| (event, of, tail(of, hidden(of), allowance)));
        let (event, of, tail) = tails.min_by(|one, other| one.2.total_cmp(&other.2))?;
        let (Trials { seen, trials, expected, .. }, chance) =
            (*of, 2.0 * tail * events.len() as f64);
        Some(CardTest { event, bets: None, seen, trials, expected, chance })
    };
    let worst_size = |bets: Option<&BigBets>| bets.map(|it| it.worst.clone());
    let (all_bets, shown_bets) = (counts.by_size.test(counts.left_out), counts.by_size.test(0));
    let furthest =
        further_of(of_cards(&|of| of.hidden + counts.left_out), worst_size(all_bets.as_ref()));
    let of_shown = further_of(of_cards(&|_| 0), worst_size(shown_bets.as_ref()));
    let big_bets = shown_bets.and_then(size_to_show);
    let is_odd = |test: &CardTest| test.chance < FALSE_FLAG_RATE;
    let may_be_picked = !tally.gaps.is_empty()
        || epochs.iter().any(|epoch| epoch.epoch.lacks_nonces() && epoch.table.scheme.has_nonce());
    let unlikely = furthest.clone().filter(|test| is_odd(test) && !may_be_picked);
    let problem = match (unlikely, of_shown.filter(is_odd)) {
        (Some(test), _) => Some(OddsProblem::Unlikely(test)),
        (_, Some(test)) => Some(OddsProblem::UnlikelyAmongGaps(test)),
        _ => (counts.rounds < FEWEST_ROUNDS).then_some(OddsProblem::TooFewRounds),
    };
    CardOdds { tests: events.len() + 1, furthest, big_bets, rounds: counts.rounds, problem }
}

/// The less likely of a count of cards and the test of big bets.
fn further_of(cards: Option<CardTest>, bets: Option<CardTest>) -> Option<CardTest> {
    let tests = cards.into_iter().chain(bets);
    tests.min_by(|one, other| one.chance.total_cmp(&other.chance)).map(as_one_of_two)
}

/// Doubles a test's chance, since it has only half of the false-flag rate.
fn as_one_of_two(test: CardTest) -> CardTest {
    CardTest { chance: (2.0 * test.chance).min(1.0), ..test }
}

/// The size of bet that fared worst if that is unusual, and otherwise the biggest bets.
fn size_to_show(BigBets { worst, biggest }: BigBets) -> Option<CardTest> {
    let worst = as_one_of_two(worst);
    if worst.chance < WORTH_MENTIONING {
        return Some(worst);
    }
    biggest.map(|test| CardTest { chance: worst.chance, ..test })
}

/// The smaller of the two tail probabilities. Trials of unequal chances vary less than a binomial
/// does, and hidden outcomes are assumed to have gone the fair way.
fn tail(of: &Trials, hidden: u64, allowance: f64) -> f64 {
    let chance = of.expected / of.trials as f64;
    let (highest, lowest) = ((chance * (1.0 + allowance)).min(1.0), chance * (1.0 - allowance));
    let so_many = binomial_at_least(of.seen, of.trials + hidden, highest);
    let so_few = binomial_at_most(of.seen + hidden, of.trials + hidden, lowest);
    so_many.min(so_few)
}

fn add_ranks(counts: &CardCounts, events: &mut Events) {
    for (&holding, by_rank) in &counts.ranks {
        let trials = by_rank.iter().sum();
        let told_apart = if counts.has_any_tens { 9 } else { 13 };
        if counts.has_any_tens {
            let (seen, expected) = (by_rank[9..].iter().sum(), trials as f64 * 4.0 / 13.0);
            events.insert(
                CardEvent::Rank(holding, Rank::TEN),
                Trials { seen, trials, expected, hidden: 0 },
            );
        }
        for (rank, &seen) in Rank::all().zip(by_rank).take(told_apart) {
            let of_rank = Trials { seen, trials, expected: trials as f64 / 13.0, hidden: 0 };
            events.insert(CardEvent::Rank(holding, rank), of_rank);
        }
    }
}

fn add_dealers(counts: &CardCounts, events: &mut Events) {
    let starts: Vec<(&DealerStart, &Finishes)> = counts.dealers.iter().collect();
    let table_of = |start: &DealerStart| (start.decks, start.hits_soft_17, start.up);
    for starts in starts.chunk_by(|one, next| table_of(one.0) == table_of(next.0)) {
        let (decks, dealer_hits_soft_17, up) = table_of(starts[0].0);
        let rules = Rules { dealer_hits_soft_17, ..Rules::STANDARD };
        let sets: Vec<_> = starts.iter().map(|(start, _)| start.gone).collect();
        let all_chances = dealer_finishes(&ValueCounts::of(decks), &rules, up, &sets);
        for (&(start, finishes), chances) in starts.iter().zip(all_chances) {
            let trials: u64 = finishes[..NOT_SHOWN].iter().sum();
            let mut add = |event, ends: std::ops::Range<usize>| {
                let seen = finishes[ends.clone()].iter().sum();
                let expected = trials as f64 * chances[ends].iter().sum::<f64>();
                let more = Trials { seen, trials, expected, hidden: finishes[NOT_SHOWN] };
                events.entry(event).or_default().add(more);
            };
            add(CardEvent::DealerBusts(None), BUST..BUST + 1);
            add(CardEvent::DealerBusts(Some(up)), BUST..BUST + 1);
            for (total, at) in (17..=21).zip(0..) {
                add(CardEvent::DealerEndsOn(total), at..at + 1);
            }
            if let Some(total) = start.hand_total {
                add(CardEvent::DealerBeatsHand, total.saturating_sub(16).into()..BUST);
            }
        }
    }
}

fn add_coups(counts: &CardCounts, epochs: &[ResolvedEpoch], events: &mut Events) {
    for coups in counts.coups.values() {
        let odds = BetOdds::of(Bet::Player, &epochs[coups.epoch].table);
        let chance_of = |winner| match winner {
            Winner::Player => to_f64(odds.chance(Category::Win)),
            Winner::Banker => to_f64(odds.chance(Category::Lose)),
            Winner::Tie => to_f64(odds.chance(Category::Push)),
        };
        for (&(backed, winner), &trials) in &coups.counts {
            let mut add = |event, side| {
                let seen = if side == winner { trials } else { 0 };
                let expected = trials as f64 * chance_of(side);
                events.entry(event).or_default().add(Trials { seen, trials, expected, hidden: 0 });
            };
            for &side in Winner::ALL {
                add(CardEvent::Wins(side), side);
            }
            if let Some(side) = backed {
                add(CardEvent::BackedSideWins, side);
            }
        }
    }
}
