//! How many simulated rounds ended in each way, and what those ways are worth to each bet.

use super::statistics::add_each;
use super::{BetOdds, Solution};
use crate::game::blackjack::{MOST_HANDS, Outcome};
use crate::game::{Bet, BlackjackRound, Category, Fraction, Rules, fraction, to_f64};
use crate::settings::Table;

/// Rounds are counted by class. The class of blackjack hands is `EVEN`, plus their net result in
/// half bets, plus `NATURAL` for each natural. Then comes a class for each category of each bet.
const EVEN: usize = 16;
const NATURAL: usize = 2 * EVEN + 1;
const CLASSES_OF_HANDS: usize = NATURAL * (MOST_HANDS + 1);
const CLASSES: usize = CLASSES_OF_HANDS + Bet::ALL.len() * Category::ALL.len();

#[derive(Debug, Clone)]
pub struct Results {
    classes: [u64; CLASSES],
    pub rounds: u64,
    /// The amount wagered on the hands, in initial bets.
    units: u64,
    /// How many of those were on ordinary wins, which the classes count at even money.
    units_won: u64,
    /// Rounds that ran past the last card of a shoe, and are not counted.
    pub void: u64,
}

impl Default for Results {
    fn default() -> Self {
        Self { classes: [0; CLASSES], rounds: 0, units: 0, units_won: 0, void: 0 }
    }
}

fn first_class_of(bet: Bet) -> usize {
    CLASSES_OF_HANDS + bet as usize * Category::ALL.len()
}

impl Results {
    #[inline(always)]
    pub(super) fn count_hands(&mut self, round: &BlackjackRound, rules: &Rules) {
        let mut class = EVEN;
        for hand in round.hands() {
            let stake = 2 << usize::from(hand.doubled);
            match round.outcome(hand, rules) {
                Outcome::Natural => class += NATURAL,
                Outcome::Win => {
                    class += stake;
                    self.units_won += stake as u64 / 2;
                }
                Outcome::EvenMoney => class += stake,
                Outcome::Push => {}
                Outcome::Lose | Outcome::Bust => class -= stake,
                Outcome::Surrender => class -= 1,
            }
        }
        self.classes[class] += 1;
        self.units += u64::from(round.units());
    }

    #[inline(always)]
    pub(super) fn count_bet(&mut self, bet: Bet, category: Category) {
        self.classes[first_class_of(bet) + category as usize] += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        add_each(&mut self.classes, other.classes);
        self.rounds += other.rounds;
        self.units += other.units;
        self.units_won += other.units_won;
        self.void += other.void;
    }
}

/// One unit on one bet, with its exact figures.
#[derive(Debug, Clone)]
pub struct UnitBet {
    /// `None` is blackjack's main bet.
    pub bet: Option<Bet>,
    /// The exact return. For a blackjack hand this is the solver's f64, converted to a fraction.
    pub rtp: Fraction,
    pub deviation: f64,
    pub average_wager: f64,
    /// How far a cut card may move the return from a full shoe's: about twice the effect that is
    /// seen in blackjack.
    pub cut_card_allowance: f64,
    /// The net result of each of this bet's classes.
    nets: Vec<Fraction>,
    approximate_nets: Vec<f64>,
    /// What an ordinary win pays on each unit, beyond even money.
    over_even_money: Fraction,
}

impl UnitBet {
    /// `hands` is the exact solution for blackjack's main bet.
    pub(super) fn new(bet: Option<Bet>, table: &Table, hands: &Solution) -> Self {
        let pays = &table.pays;
        let (rtp, deviation, average_wager, nets): (_, _, _, Vec<Fraction>) = match bet {
            Some(bet) => {
                let odds = BetOdds::of(bet, table);
                let net = |&category: &Category| pays.bet(bet, category) - Fraction::ONE;
                (odds.rtp(pays), odds.deviation(pays), 1.0, Category::ALL.iter().map(net).collect())
            }
            None => {
                let rtp = Fraction::from_f64(1.0 - hands.edge);
                let net = |class: usize| {
                    let halves = (class % NATURAL) as i64 - EVEN as i64;
                    fraction(halves, 2_u8) + &pays.natural.0 * Fraction::from(class / NATURAL)
                };
                let nets = (0..CLASSES_OF_HANDS).map(net).collect();
                (rtp, hands.deviation, hands.average_wager, nets)
            }
        };
        let decks_cut = table.cut_place().and(table.scheme.decks.count());
        let cut_card_allowance =
            decks_cut.map_or(0.0, |decks| 0.0022 * deviation / f64::from(decks));
        let approximate_nets = nets.iter().map(to_f64).collect();
        let over_even_money = bet.map_or(pays.profit_of_win() - Fraction::ONE, |_| Fraction::ZERO);
        Self {
            bet,
            rtp,
            deviation,
            average_wager,
            cut_card_allowance,
            nets,
            approximate_nets,
            over_even_money,
        }
    }

    fn counts<'a>(&self, results: &'a Results) -> &'a [u64] {
        &results.classes[self.bet.map_or(0, first_class_of)..][..self.nets.len()]
    }

    /// The number of rounds in which the bet was made. Insurance is not offered in every round.
    pub fn rounds(&self, results: &Results) -> u64 {
        self.counts(results).iter().sum()
    }

    /// In initial bets.
    pub fn wagered(&self, results: &Results) -> u64 {
        if self.bet.is_none() { results.units } else { self.rounds(results) }
    }

    /// Returned less wagered, in initial bets.
    pub fn net(&self, results: &Results) -> Fraction {
        let classes = self.nets.iter().zip(self.counts(results));
        let seen = classes.filter(|(_, count)| **count > 0);
        seen.fold(
            &self.over_even_money * Fraction::from(results.units_won),
            |sum, (net, &count)| sum + net * Fraction::from(count),
        )
    }

    /// The sum of a power of the rounds' net results, for statistics. If a win does not pay even
    /// money, a higher power is exact only for rounds of one hand that did not double.
    pub fn moment(&self, results: &Results, power: i32) -> f64 {
        let classes = self.approximate_nets.iter().zip(self.counts(results));
        let seen = classes.filter(|(_, count)| **count > 0);
        let repriced = (1.0 + to_f64(&self.over_even_money)).powi(power) - 1.0;
        seen.map(|(net, &count)| net.powi(power) * count as f64).sum::<f64>()
            + repriced * results.units_won as f64
    }

    /// The mean of that power over the rounds in which the bet was made.
    pub fn mean(&self, results: &Results, power: i32) -> f64 {
        self.moment(results, power) / self.rounds(results).max(1) as f64
    }

    /// Per initial bet.
    pub fn measured_rtp(&self, results: &Results) -> f64 {
        1.0 + self.mean(results, 1)
    }

    pub fn standard_error(&self, results: &Results) -> f64 {
        let variance = self.mean(results, 2) - self.mean(results, 1).powi(2);
        (variance.max(0.0) / self.rounds(results).max(1) as f64).sqrt()
    }
}
