//! What the hands of a split are worth together.

use super::hands::Gone;
use super::upcard::{DEALER_NATURAL, Upcard, Value};
use crate::game::Cell;
use crate::game::blackjack::MOST_HANDS;

/// Hands that each have one card of a split pair, and wait for their second.
#[derive(Debug, Clone, Copy)]
pub struct Split {
    pub pair: u8,
    /// How many cards are left that could pair one of them again.
    pub pair_cards: f64,
    /// All the cards that are out, except the first card of the hand being valued.
    pub beside: Gone,
    pub hands: usize,
    /// How many more times they may be split.
    pub resplits: usize,
}

/// The weights that express a split, resplits included, as a sum of single hands, each with some
/// further pair cards removed from the shoe.
#[derive(Default)]
struct Resplits {
    /// By the number removed: the weight of a hand with any second card, and of one whose second
    /// card is no pair card.
    any: [f64; 2 * MOST_HANDS],
    unpaired: [f64; 2 * MOST_HANDS],
    /// The expected number of hands `n`, and the expectation of `n (n − 1)`.
    hands: f64,
    ordered_pairs_of_hands: f64,
}

impl Resplits {
    /// Follows every pattern of second cards. `in_a_row[k]` is the chance of `k` pair cards in a
    /// row.
    fn follow(&mut self, split: &Split, pairs: usize, others: usize, in_a_row: &[f64]) {
        let (hands, waiting) = (split.hands + pairs, split.hands + pairs - others);
        if waiting > 0 && pairs < split.resplits {
            self.follow(split, pairs + 1, others, in_a_row);
            return self.follow(split, pairs, others + 1, in_a_row);
        }
        // "No pair card" is "any card" less "a pair card", and a card that could be any drops out.
        let expand = |others: usize| {
            let signed_binomials = (0..=others).scan(1.0, move |next, k| {
                Some(std::mem::replace(next, -*next * (others - k) as f64 / (k + 1) as f64))
            });
            let factors = (pairs..).zip(signed_binomials);
            factors.map(|(removed, factor)| (removed, factor * in_a_row[removed]))
        };
        for (removed, weight) in expand(others) {
            self.any[removed] += waiting as f64 * weight;
            self.hands += hands as f64 * weight;
            self.ordered_pairs_of_hands += (hands * (hands - 1)) as f64 * weight;
        }
        for (removed, weight) in others.checked_sub(1).into_iter().flat_map(expand) {
            self.unpaired[removed] += others as f64 * weight;
        }
    }
}

impl Split {
    /// The first split of a round, of the two cards as dealt.
    pub fn first(pair: u8, pair_cards: f64, upcard: &Upcard) -> Self {
        let resplits = usize::from(upcard.rules.most_hands(pair)).saturating_sub(2);
        Self { pair, pair_cards, beside: upcard.beside(pair, 1), hands: 2, resplits }
    }

    fn beside_and(&self, pair_cards: usize) -> Gone {
        (self.beside.0.plus(self.pair, pair_cards as u8), self.beside.1 + pair_cards as u8)
    }

    /// Each hand is played without regard to the others, so their draws do not change its mean.
    pub fn value(&self, upcard: &mut Upcard, cell: &impl Fn(usize) -> Cell) -> Value {
        let (shoe, Self { pair, pair_cards, .. }) = (upcard.shoe, *self);
        let pair_cards_left = |removed: usize| (pair_cards - shoe.step * removed as f64).max(0.0);
        let in_a_row: [f64; 2 * MOST_HANDS] = std::array::from_fn(|count| {
            (0..count).map(|k| pair_cards_left(k) * shoe.share(self.beside_and(1 + k).1)).product()
        });
        let mut resplits = Resplits::default();
        resplits.follow(self, 0, 0, &in_a_row);

        let weights = resplits.any.into_iter().zip(resplits.unpaired).enumerate();
        for (removed, (any, unpaired)) in weights.filter(|(_, weights)| *weights != (0.0, 0.0)) {
            let beside = self.beside_and(removed);
            for second in 1..=10 {
                let at = upcard.hand_of([pair, second]);
                let left = shoe.left(second, beside.0.plus(pair, 1));
                let pairing = if second == pair { pair_cards_left(removed) } else { 0.0 };
                let weight = (any * left + unpaired * (left - pairing)) * shoe.share(beside.1 + 1);
                if weight != 0.0 {
                    upcard.act(at, cell(at).choose(upcard.legal(at, Some(pair))), weight, beside);
                }
            }
            upcard.play_out(beside, cell);
        }
        let at_the_split = self.beside_and(1);
        let (asked, natural) = (upcard.ask(at_the_split), upcard.natural(at_the_split));
        let moments = upcard.moments();

        // The hands face one dealer, so their results are correlated. This is the solver's only
        // approximation, and it affects only the variance.
        let mut together = 0.0;
        let odds = upcard.odds(asked, natural).into_iter().enumerate();
        for (result, chance) in odds.filter(|(_, chance)| *chance > 1e-12) {
            let forfeited = moments.forfeited * chance / (1.0 - natural);
            let forfeited = if result == DEALER_NATURAL { 0.0 } else { forfeited };
            together += (moments.by_dealer[result] - forfeited).powi(2) / chance;
        }
        let square =
            moments.square + together * resplits.ordered_pairs_of_hands / resplits.hands.powi(2);
        Value { square, ..moments.value() }
    }
}
