//! Whether big bets lose more often than fair cards allow. docs/statistics.md has the method.
//!
//! Players choose a bet from earlier results, so the hands above some size are no fair sample, and a
//! binomial test of them is not valid. Instead an imaginary sceptic bets at fair odds that each such
//! hand will lose. However the bets were chosen, the chance that the sceptic's capital grows n-fold
//! is at most 1/n (Ville's inequality). Floats are used only for statistics.

use super::card_counts::CardEvent;
use super::card_odds::CardTest;
use super::loss_chance::{HandChances, HandEnding};
use crate::game::{Fraction, to_f64};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

/// One sceptic for each: how many times more its ticket pays on a loss than on any other ending.
const BOLDNESS: [f64; 4] = [1.2, 1.7, 4.0, 25.0];
/// "Big" is tried as each of these steps, which are fixed before any bet is seen. Step 0 is a bet of 1.
const SIZES: RangeInclusive<i32> = -128..=127;
/// With four steps, bets that differ by a fifth are told apart.
const STEPS_PER_DOUBLING: f64 = 4.0;
/// Fewer hands than this say nothing to a player.
const FEWEST_SHOWN: u64 = 10;

/// The bets of this amount or more.
#[derive(Debug, Clone, PartialEq)]
pub struct BetSize {
    pub least: Fraction,
    pub currency: Option<String>,
}

/// The hands with a bet of one size, or of that size and above.
#[derive(Debug, Clone, Default)]
struct SizeSums {
    least_bet: Option<Fraction>,
    /// Of the hands that were followed to their end.
    hands: u64,
    lost: u64,
    expected: f64,
    /// The logarithm of each sceptic's growth.
    growth: [f64; BOLDNESS.len()],
}

impl SizeSums {
    fn add(&mut self, other: &Self) {
        self.least_bet = self.least_bet.iter().chain(&other.least_bet).min().cloned();
        self.hands += other.hands;
        self.lost += other.lost;
        self.expected += other.expected;
        for (growth, more) in self.growth.iter_mut().zip(other.growth) {
            *growth += more;
        }
    }

    /// The sceptics' mean capital, if `left_out` more hands were all won.
    fn capital(&self, left_out: u64) -> f64 {
        let of_one = |(growth, boldness): (&f64, f64)| {
            (growth - left_out as f64 * ticket(boldness, 0.5).ln()).exp()
        };
        self.growth.iter().zip(BOLDNESS).map(of_one).sum::<f64>() / BOLDNESS.len() as f64
    }
}

/// The fair price of a sceptic's ticket, at this chance of a loss.
fn ticket(boldness: f64, loss_chance: f64) -> f64 {
    1.0 + (boldness - 1.0) * loss_chance
}

/// By currency, and by the step of size that the bet reaches.
#[derive(Debug, Default)]
pub struct BetsBySize(BTreeMap<Option<String>, BTreeMap<i32, SizeSums>>);

/// What the test found.
pub struct BigBets {
    /// The size above which the player fared worst.
    pub worst: CardTest,
    /// About the biggest tenth of the bets. `None` if the bets hardly differ.
    pub biggest: Option<CardTest>,
}

impl BetsBySize {
    /// `allowance` is how far the chance of a loss may be off, as a share of itself.
    pub fn add(
        &mut self,
        currency: Option<String>,
        bet: Fraction,
        hand: &HandChances,
        allowance: f64,
    ) {
        // A bet worked out from a total has rounding error, which must not drop it to the size below.
        let step = STEPS_PER_DOUBLING * (to_f64(&bet) * 1.001).log2();
        let size = (step.floor() as i32).clamp(*SIZES.start(), *SIZES.end());
        let (at_end, is_followed, still_to_come) = match hand.ending {
            HandEnding::Lost => (1.0, true, 0.0),
            HandEnding::NotLost => (0.0, true, 0.0),
            HandEnding::NotFollowed(chance) => (chance, false, chance),
            // A record may hide just the hands that were won.
            HandEnding::NotShown(chance) => (0.0, false, chance),
        };
        // The sceptic pays for whatever a decision adds to the chance, so bad play wins it nothing.
        let growth = BOLDNESS.map(|boldness| {
            let paid =
                |&(before, after): &(f64, f64)| ticket(boldness, after) / ticket(boldness, before);
            let price = ticket(boldness, hand.before_deal * (1.0 + allowance));
            (ticket(boldness, at_end) / price / hand.decisions.iter().map(paid).product::<f64>())
                .ln()
        });
        let by_decisions: f64 = hand.decisions.iter().map(|(before, after)| after - before).sum();
        self.0.entry(currency).or_default().entry(size).or_default().add(&SizeSums {
            least_bet: Some(bet),
            hands: is_followed.into(),
            lost: matches!(hand.ending, HandEnding::Lost).into(),
            expected: hand.before_deal + by_decisions - still_to_come,
            growth,
        });
    }

    pub fn merge(&mut self, other: Self) {
        for (currency, sizes) in other.0 {
            let own = self.0.entry(currency).or_default();
            for (size, sums) in sizes {
                own.entry(size).or_default().add(&sums);
            }
        }
    }

    /// `None` if no bet is known. `chance` is for this test alone.
    pub fn test(&self, left_out: u64) -> Option<BigBets> {
        // For each currency, the sums from each size up, the biggest bets first.
        let from_each_size = |sizes: &BTreeMap<i32, SizeSums>| -> Vec<SizeSums> {
            let mut sums = SizeSums::default();
            let with = |size| {
                sizes.get(&size).into_iter().for_each(|of_size| sums.add(of_size));
                sums.clone()
            };
            SIZES.rev().map(with).collect()
        };
        let all: Vec<_> =
            self.0.iter().map(|(currency, sizes)| (currency, from_each_size(sizes))).collect();
        let tried =
            || all.iter().flat_map(|(currency, sums)| sums.iter().map(move |it| (*currency, it)));
        let capital =
            tried().map(|(_, sums)| sums.capital(left_out)).sum::<f64>() / tried().count() as f64;
        let as_test = |(currency, sums): (&Option<String>, &SizeSums)| CardTest {
            event: CardEvent::HandLost,
            bets: sums.least_bet.clone().map(|least| BetSize { least, currency: currency.clone() }),
            seen: sums.lost,
            trials: sums.hands,
            expected: sums.expected,
            chance: capital.recip().min(1.0),
        };
        let worst = tried()
            .filter(|(_, sums)| sums.hands > 0)
            .max_by(|one, other| one.1.capital(0).total_cmp(&other.1.capital(0)))?;
        let played = |sums: &[SizeSums]| sums.last().map_or(0, |whole| whole.hands);
        let (currency, sums) = all.iter().max_by_key(|(_, sums)| played(sums))?;
        let wanted = FEWEST_SHOWN.max(played(sums) / 10);
        let few_enough =
            sums.iter().filter(|it| (FEWEST_SHOWN..=played(sums) / 2).contains(&it.hands));
        let biggest = few_enough.min_by_key(|it| it.hands.abs_diff(wanted));
        Some(BigBets { worst: as_test(worst), biggest: biggest.map(|it| as_test((currency, it))) })
    }
}
