//! The exact chances of side bets and baccarat bets, by dealing every sequence of cards to the real
//! rules.

use crate::core::{Card, Decks, Suit};
use crate::game::baccarat::Side;
use crate::game::{
    BaccaratRound, Bet, Category, Fraction, Hand, Insurance, Paytable, Rules, Run, fraction, to_f64,
};
use crate::profile::Settings;

#[derive(Debug, Clone)]
pub struct BetOdds {
    pub bet: Bet,
    /// The chance of each category.
    chances: Vec<Fraction>,
}

impl BetOdds {
    pub fn of(bet: Bet, settings: &Settings) -> Self {
        let ace = [Card::of_value(1)];
        let clubs: Vec<Card> = Card::all().filter(|card| card.suit() == Suit::Clubs).collect();
        let mut deals =
            Deals::new(settings.scheme.decks, bet.needs_suits() || bet.word().ends_with("_pair"));
        // By symmetry of suits (and of ranks, for pair bets), a few first cards stand for all.
        match bet {
            Bet::Insurance => deals.each_from(&ace, &|cards| {
                let [up, first, second, hole] = *cards.first_chunk()?;
                let is_offered = settings.rules.insurance != Insurance::AceUnlessNatural
                    || !Hand::of(&[first, second]).is_two_card_21();
                let wins = Hand::of(&[up, hole]).is_two_card_21();
                Some(is_offered.then_some(if wins { Category::Win } else { Category::Lose }))
            }),
            Bet::PerfectPairs => deals.each_from(&ace, &|cards| {
                Some(Some(bet.at_the_deal(*cards.first_chunk()?, Card::FILLER)))
            }),
            Bet::TwentyOnePlusThree => deals.each_from(&clubs, &|cards| {
                Some(Some(bet.at_the_deal(*cards.first_chunk()?, *cards.get(2)?)))
            }),
            Bet::PlayerPair | Bet::BankerPair | Bet::EitherPair | Bet::PerfectPair => deals
                .each_from(&ace, &|cards| {
                    let [a, b, c, d] = *cards.first_chunk()?;
                    let round = BaccaratRound { player: Side::of(a, b), banker: Side::of(c, d) };
                    Some(Some(bet.at_baccarat(&round)))
                }),
            _ => deals.extend(1, &|cards| {
                let round = BaccaratRound::play(&Rules::STANDARD, &mut Run::of(cards)).ok()?;
                Some(Some(bet.at_baccarat(&round)))
            }),
        }
        Self { bet, chances: deals.chances() }
    }

    pub fn chance(&self, category: Category) -> &Fraction {
        &self.chances[category as usize]
    }

    /// Before any rounding.
    pub fn rtp(&self, pays: &Paytable) -> Fraction {
        Category::ALL.iter().fold(Fraction::ZERO, |sum, &category| {
            sum + self.chance(category) * pays.bet(self.bet, category)
        })
    }

    pub fn deviation(&self, pays: &Paytable) -> f64 {
        let mean = self.rtp(pays);
        let spread = |&category: &Category| {
            let gap = pays.bet(self.bet, category) - &mean;
            to_f64(&(self.chance(category) * &gap * &gap))
        };
        Category::ALL.iter().map(spread).sum::<f64>().sqrt()
    }
}

/// `None` asks for another card, and `Some(None)` says that the bet is not made.
type BetOutcome<'a> = dyn Fn(&[Card]) -> Option<Option<Category>> + 'a;

struct Deals {
    /// Each kind of card, and how many of it are left.
    kinds: Vec<(Card, u64)>,
    size: u64,
    step: u64,
    dealt: Vec<Card>,
    /// The ways to reach each category, by the number of cards that it took.
    ways: [[u64; Category::ALL.len()]; 7],
}

impl Deals {
    fn new(decks: Decks, tells_cards_apart: bool) -> Self {
        let count = u64::from(decks.count().unwrap_or(1));
        let by_value =
            (1..=10).map(|value| (Card::of_value(value), count * if value == 10 { 16 } else { 4 }));
        let kinds = if tells_cards_apart {
            Card::all().map(|card| (card, count)).collect()
        } else {
            by_value.collect()
        };
        let step = u64::from(decks != Decks::Infinite);
        Self { kinds, size: 52 * count, step, dealt: Vec::new(), ways: Default::default() }
    }

    fn each_from(&mut self, first_cards: &[Card], judge: &BetOutcome) {
        for kind in 0..self.kinds.len() {
            if first_cards.contains(&self.kinds[kind].0) {
                self.deal(kind, 1, judge);
            }
        }
    }

    fn extend(&mut self, ways: u64, judge: &BetOutcome) {
        for kind in 0..self.kinds.len() {
            self.deal(kind, ways, judge);
        }
    }

    #[inline]
    fn deal(&mut self, kind: usize, ways: u64, judge: &BetOutcome) {
        let (card, left) = self.kinds[kind];
        if left == 0 {
            return;
        }
        self.dealt.push(card);
        match judge(&self.dealt) {
            Some(Some(category)) => self.ways[self.dealt.len()][category as usize] += ways * left,
            Some(None) => {}
            None => {
                self.kinds[kind].1 -= self.step;
                self.extend(ways * left, judge);
                self.kinds[kind].1 = left;
            }
        }
        self.dealt.pop();
    }

    fn chances(&self) -> Vec<Fraction> {
        let sequences = |cards: usize| {
            (0..cards as u64).map(|dealt| self.size - self.step * dealt).product::<u64>()
        };
        let weight = |category: usize| {
            (0..7).fold(Fraction::ZERO, |sum, cards| {
                sum + fraction(self.ways[cards][category], sequences(cards))
            })
        };
        let weights: Vec<Fraction> = (0..Category::ALL.len()).map(weight).collect();
        let all = weights.iter().fold(Fraction::ZERO, |sum, weight| sum + weight);
        weights.into_iter().map(|weight| weight / &all).collect()
    }
}
