//! A player who makes the same bets on every round.

use super::{Results, Solution, Strategy, UnitBet};
use crate::core::{self, Arrange, Card, Counter, Nonce, SeedPair};
use crate::fix::{Fix, UserOption};
use crate::game::blackjack::{Action, Turn};
use crate::game::{BaccaratRound, Bet, BlackjackRound, CardSource, Chart, Deal, Game, Run};
use crate::settings::Table;
use crate::text::{Invalid, joined};

pub struct Player<'a> {
    pub table: &'a Table,
    /// One or more, in the order given.
    pub bets: Vec<UnitBet>,
    /// The bets other than blackjack's main bet.
    named: Vec<Bet>,
    chart: Chart,
    /// With no hole card, insurance must be taken to be sure that the card that settles it is
    /// drawn.
    insures: bool,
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
            Some(bet) if bet.game() != table.game => {
                invalid!(fix: Fix::from(UserOption::Game).to(bet.game()), "{bet} is a bet of {}, and this table deals {}", bet.game(), table.game)
            }
            Some(bet) if !table.pays.offers(bet) => {
                invalid!("this table has no {bet}, only {}", joined(table.pays.bets(), ", "))
            }
            bet => Ok(bet),
        }
    }

    /// `None` in `bets` means blackjack's main bet.
    pub fn new(table: &'a Table, bets: &[Option<Bet>], strategy: &Strategy) -> Self {
        let (hands, chart) = match table.game {
            Game::Blackjack => {
                let hands = Solution::of(table, strategy);
                let chart = hands.chart(strategy);
                (hands, chart)
            }
            Game::Baccarat => (Solution::default(), Chart::blank()),
        };
        let named: Vec<Bet> = bets.iter().copied().flatten().collect();
        let insures = table.rules.deal == Deal::NoHole && named.contains(&Bet::Insurance);
        let bets = bets.iter().map(|&bet| UnitBet::new(bet, table, &hands)).collect();
        Self { table, bets, named, chart, insures }
    }

    pub fn first_bet(&self) -> &UnitBet {
        &self.bets[0]
    }

    pub fn bet(&self, bet: Option<Bet>) -> Option<&UnitBet> {
        self.bets.iter().find(|unit| unit.bet == bet)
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
        match self.table.game {
            Game::Baccarat => {
                let round = BaccaratRound::play(rules, source)?;
                for &bet in &self.named {
                    results.count_bet(bet, bet.at_baccarat(&round));
                }
            }
            Game::Blackjack => {
                round.play(
                    rules,
                    source,
                    #[inline(always)]
                    |round| self.choose(round),
                )?;
                results.count_hands(round, rules);
                for &bet in &self.named {
                    if bet != Bet::Insurance || round.insurance_offered {
                        results.count_bet(bet, bet.at_blackjack(round));
                    }
                }
            }
        }
        results.rounds += 1;
        Ok(())
    }

    #[inline(always)]
    fn choose(&self, round: &BlackjackRound) -> Action {
        if round.turn == Turn::Insurance && self.insures {
            return Action::Insurance;
        }
        self.chart.choose(round, &self.table.rules)
    }

    /// How many cards must be shuffled to cover nearly every round.
    pub fn depth(&self) -> usize {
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

    /// Enough cards for most rounds, for a caller that can deal the rest again from more cards.
    pub fn shallow_depth(&self) -> usize {
        const MOST_ROUNDS: usize = 6;
        let scheme = &self.table.scheme;
        let skipped = usize::from(scheme.skip);
        let cards = match scheme.counter {
            _ if self.depth() == scheme.size() => return scheme.size(),
            Counter::Position | Counter::Draw => MOST_ROUNDS,
            // A digest gives eight words for the price of one.
            Counter::Stream => (MOST_ROUNDS + skipped).next_multiple_of(8) - skipped,
            Counter::None => return self.depth(),
        };
        self.table.depth_for(cards)
    }

    /// Plays a nonce's one round, or its rounds from here to the cut card. Stops early once
    /// `results` has `limit` rounds.
    pub fn play_shoe(
        &self,
        mut run: Run,
        seeds: &SeedPair,
        nonce: Nonce,
        limit: u64,
        results: &mut Results,
    ) {
        let mut round = BlackjackRound::EMPTY;
        let end = self.table.shoe_end().unwrap_or(run.next + 1);
        while run.next < end && results.rounds < limit {
            let before = run;
            if self.play(&mut round, &mut run, results).is_err() {
                // A round that runs out of shuffled cards is replayed with twice as many.
                let (scheme, made) = (&self.table.scheme, before.cards.len());
                let depth = scheme.size().min(2 * made);
                let cards = &core::traced_cards(scheme, seeds, nonce, depth, |_| {});
                if cards.len() > made {
                    return self.play_shoe(Run { cards, ..before }, seeds, nonce, limit, results);
                }
                // The shoe was complete already, or its only digest gives no more cards.
                results.void += 1;
                return;
            }
        }
    }
}
