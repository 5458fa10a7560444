//! A player who makes the same bet on every round, and the tally of how those rounds end.

use super::statistics::add_each;
use super::{BetOdds, Solution, Strategy};
use crate::control::Control;
use crate::core::{self, Card, Nonce, SeedPair};
use crate::game::blackjack::{MOST_HANDS, Outcome};
use crate::game::{
    BaccaratRound, Bet, BlackjackRound, CardSource, Category, Chart, Fraction, Game, Rules,
    fraction, to_f64,
};
use crate::table::Table;
use crate::text::{Invalid, joined};

/// A round's class is its bet's category. For the hands it is `EVEN`, plus their net result in half
/// bets, plus `NATURAL` for each that is paid as one.
const EVEN: usize = 16;
const NATURAL: usize = 2 * EVEN + 1;
const CLASSES: usize = 256;

/// The exact figures for one unit staked.
#[derive(Debug, Clone)]
pub struct Exact {
    /// For a blackjack hand, the solver's double as a fraction.
    pub rtp: Fraction,
    pub deviation: f64,
    pub average_wager: f64,
}

#[derive(Debug, Clone)]
pub struct Results {
    classes: [u64; CLASSES],
    pub rounds: u64,
    /// In initial bets.
    pub wagered: u64,
    /// Rounds that ran past the last card of a shoe, and are not counted.
    pub void: u64,
}

impl Default for Results {
    fn default() -> Self {
        Self { classes: [0; CLASSES], rounds: 0, wagered: 0, void: 0 }
    }
}

impl Results {
    pub fn merge(&mut self, other: &Self) {
        add_each(&mut self.classes, other.classes);
        self.rounds += other.rounds;
        self.wagered += other.wagered;
        self.void += other.void;
    }
}

pub struct Player<'a> {
    pub table: &'a Table,
    /// `None` is blackjack's main bet.
    pub bet: Option<Bet>,
    pub exact: Exact,
    chart: Chart,
    /// The net result of each class.
    nets: Vec<Fraction>,
    approximate_nets: Vec<f64>,
}

impl<'a> Player<'a> {
    /// The bet that was named, or else the game's main one: the hand at blackjack, and the banker
    /// at baccarat.
    pub fn choose_bet(table: &Table, named: Option<Bet>) -> Result<Option<Bet>, Invalid> {
        let main = match table.game {
            Game::Blackjack => None,
            Game::Baccarat if table.pays.offers(Bet::Banker) => Some(Bet::Banker),
            Game::Baccarat => Some(table.pays.bets().next().unwrap_or(Bet::Banker)),
        };
        match named.or(main) {
            Some(bet) if !table.pays.offers(bet) => {
                let game = if bet.game() == table.game {
                    String::new()
                } else {
                    format!("; it is a bet of {} {}", Control::Game, bet.game())
                };
                let offered = joined(table.pays.bets(), ", ");
                invalid!("{}: this table has no {bet}, only {offered}{game}", Control::Bet)
            }
            bet => Ok(bet),
        }
    }

    pub fn new(table: &'a Table, bet: Option<Bet>, strategy: &Strategy) -> Self {
        let pays = &table.pays;
        let solution = match table.game {
            Game::Blackjack => Some(Solution::of(table, strategy)),
            Game::Baccarat => None,
        };
        let chart =
            solution.as_ref().map_or_else(Chart::blank, |solution| solution.chart(strategy));
        let (exact, nets): (Exact, Vec<Fraction>) = match bet {
            Some(bet) => {
                let odds = BetOdds::of(bet, table);
                let exact = Exact {
                    rtp: odds.rtp(pays),
                    deviation: odds.deviation(pays),
                    average_wager: 1.0,
                };
                (
                    exact,
                    Category::ALL
                        .iter()
                        .map(|&category| pays.bet(bet, category) - Fraction::ONE)
                        .collect(),
                )
            }
            None => {
                let solution = solution.unwrap_or_default();
                let rtp = Fraction::try_from(1.0 - solution.edge).unwrap_or_default();
                let net = |class: usize| {
                    let halves = (class % NATURAL) as i64 - EVEN as i64;
                    fraction(halves, 2_u8) + &pays.natural.0 * Fraction::from(class / NATURAL)
                };
                (
                    Exact {
                        rtp,
                        deviation: solution.deviation,
                        average_wager: solution.average_wager,
                    },
                    (0..NATURAL * (MOST_HANDS + 1)).map(net).collect(),
                )
            }
        };
        Self { table, bet, exact, chart, approximate_nets: nets.iter().map(to_f64).collect(), nets }
    }

    /// Plays one round. `round` is only a buffer.
    #[inline(always)]
    pub fn play<S: CardSource<Card = Card>>(
        &self,
        round: &mut BlackjackRound,
        source: &mut S,
        results: &mut Results,
    ) -> Result<(), S::Error> {
        let rules = &self.table.rules;
        let (class, units) = match (self.table.game, self.bet) {
            (Game::Baccarat, bet) => {
                let round = BaccaratRound::play(rules.deal, source)?;
                (bet.unwrap_or(Bet::Banker).at_baccarat(&round) as usize, 1)
            }
            (Game::Blackjack, bet) => {
                round.play(
                    rules,
                    source,
                    #[inline(always)]
                    |round| self.chart.choose(round, rules),
                )?;
                bet.map_or_else(
                    || (class_of(round, rules), round.units()),
                    |bet| (bet.at_blackjack(round) as usize, 1),
                )
            }
        };
        results.classes[class % CLASSES] += 1;
        results.rounds += 1;
        results.wagered += u64::from(units);
        Ok(())
    }

    /// How deep a shoe must be made for nearly all of its rounds.
    pub fn depth(&self) -> usize {
        use crate::core::{Arrange, Counter};
        let scheme = &self.table.scheme;
        let is_made_whole =
            matches!(scheme.arrange, Arrange::Backward | Arrange::ForwardLiteral | Arrange::Sort);
        let cards = match (self.table.game, scheme.counter) {
            _ if is_made_whole => return scheme.size(),
            (Game::Baccarat, _) => 8,
            (Game::Blackjack, Counter::Position | Counter::Draw) => 10,
            (Game::Blackjack, Counter::Stream | Counter::None) => 16,
        };
        self.table.depth_for(cards)
    }

    /// Plays a nonce's one round, or its rounds up to the cut card, but stops once `results` holds
    /// `limit` rounds.
    pub fn play_shoe(
        &self,
        shoe: &[Card],
        seeds: &SeedPair,
        nonce: Nonce,
        limit: u64,
        results: &mut Results,
    ) {
        let (mut run, mut round) = (self.table.run(shoe), BlackjackRound::EMPTY);
        let end = self.table.shoe_end().unwrap_or(run.next + 1);
        while run.next < end && results.rounds < limit {
            if self.play(&mut round, &mut run, results).is_err() {
                match self.deepened(shoe, seeds, nonce) {
                    Some(deeper) => self.play_shoe(&deeper, seeds, nonce, limit, results),
                    None => results.void += 1,
                }
                return;
            }
        }
    }

    /// The rare round that outruns a partly made shoe gets one twice as deep. `None` if the shoe is
    /// whole, or its only digest gives no more.
    fn deepened(&self, shoe: &[Card], seeds: &SeedPair, nonce: Nonce) -> Option<Vec<Card>> {
        let scheme = &self.table.scheme;
        if shoe.len() == scheme.size() {
            return None;
        }
        let depth = scheme.size().min(2 * shoe.len());
        let deeper = core::traced_cards(scheme, seeds, nonce, depth, |_| {});
        (deeper.len() > shoe.len()).then_some(deeper)
    }

    /// Returned less wagered, in initial bets.
    pub fn net(&self, results: &Results) -> Fraction {
        self.nets
            .iter()
            .zip(&results.classes)
            .filter(|(_, count)| **count > 0)
            .fold(Fraction::ZERO, |sum, (net, &count)| sum + net * Fraction::from(count))
    }

    /// The sum of a power of the rounds' net results, for statistics.
    pub fn moment(&self, results: &Results, power: i32) -> f64 {
        self.approximate_nets
            .iter()
            .zip(&results.classes)
            .filter(|(_, count)| **count > 0)
            .map(|(net, &count)| net.powi(power) * count as f64)
            .sum()
    }

    /// How far a cut card may move the return from a full shoe's. It is about twice the effect that
    /// blackjack shows.
    pub fn cut_card_allowance(&self) -> f64 {
        if self.table.cut_place().is_none() {
            return 0.0;
        }
        let decks = self.table.scheme.decks.count();
        decks.map_or(0.0, |decks| 0.0022 * self.exact.deviation / f64::from(decks))
    }
}

#[inline(always)]
fn class_of(round: &BlackjackRound, rules: &Rules) -> usize {
    let mut class = EVEN;
    for hand in round.hands() {
        let stake = 2 << usize::from(hand.doubled);
        match round.outcome(hand, rules) {
            Outcome::Natural => class += NATURAL,
            Outcome::Win | Outcome::EvenMoney => class += stake,
            Outcome::Push => {}
            Outcome::Lose | Outcome::Bust => class -= stake,
            Outcome::Surrender => class -= 1,
        }
    }
    class
}
