//! The chances that the dealer ends on 17 to 21, given which cards are gone.
//!
//! A set of draws `D` that `m` legal orders reach has the chance `m × Π ff(left[v], D[v]) / ff(N,
//! |D|)`, where `ff` is the falling factorial. The product is split into low and high cards, which
//! many sets share.

use super::hands::{Gone, Node, ValueCounts, all_hands};
use crate::fast::Kernel;
use crate::game::{Composition, Rules};

const LANES: usize = 32;
const FIRST_HIGH_CARD: u8 = 3;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneFloats([f64; LANES]);

const ZERO: LaneFloats = LaneFloats([0.0; LANES]);

impl LaneFloats {
    /// Avoids fused multiply-add, so that every CPU rounds alike.
    #[inline(always)]
    fn add_product(&mut self, one: &Self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += one.0[lane] * other.0[lane];
        }
    }
}

/// The parent product, times the cards of `value` that are left once `taken` more are gone.
struct Product {
    parent: u16,
    value: u8,
    taken: u8,
}

struct Term {
    low: u16,
    high: u16,
    orders: f64,
}

pub struct DealerOdds {
    products: Vec<Product>,
    /// Indexed by the number of draws less one, then by final total less 17. Sorted by `low`.
    terms: Vec<[Vec<Term>; 5]>,
    /// A buffer for the value of each product. Index 0 is the empty product.
    values: Vec<LaneFloats>,
}

impl DealerOdds {
    pub fn new(hands: &[Node], up: u8, rules: &Rules) -> Self {
        let mut odds = Self { products: Vec::new(), terms: Vec::new(), values: Vec::new() };
        odds.set_upcard(hands, up, rules);
        odds
    }

    /// Moves on to another up-card, keeping the buffers.
    pub fn set_upcard(&mut self, hands: &[Node], up: u8, rules: &Rules) {
        self.products.clear();
        self.terms.clear();
        let mut known = vec![0; hands.len()];
        // For each hand, the orders that reach it, and the hands that its low and high draws make.
        let mut reached = vec![(0_u32, [0_u16; 2]); hands.len()];
        reached[hands[0].after(up).unwrap_or_default()].0 = 1;
        for (at, hand) in hands.iter().enumerate() {
            let (ways, parts) = reached[at];
            if ways > 0 && rules.dealer_draws(hand.total, hand.soft) {
                for (value, next) in (1..11).map_while(|value| Some((value, hand.after(value)?))) {
                    if reached[next].0 == 0 {
                        let (mut parts, side) = (parts, usize::from(value >= FIRST_HIGH_CARD));
                        parts[side] = self.extend(parts[side].into(), value, hands, &mut known);
                        reached[next].1 = parts;
                    }
                    reached[next].0 += ways;
                }
            } else if ways > 0 && (hand.size, hand.total) != (2, 21) {
                let [low, high] = parts.map(|part| known[usize::from(part)]);
                let draws = usize::from(hand.size - 1);
                self.terms.resize_with(self.terms.len().max(draws), Default::default);
                let terms = &mut self.terms[draws - 1][usize::from(hand.total - 17)];
                terms.push(Term { low, high, orders: ways.into() });
            }
        }
        for terms in self.terms.iter_mut().flatten() {
            terms.sort_by_key(|term| term.low);
        }
        let room = self.values.len().max(self.products.len() + 1);
        self.values.resize(room, LaneFloats([1.0; LANES]));
    }

    /// Adds a card to the hand `drawn`, records the new hand's product in `known`, and returns its
    /// index. Product 0 is the empty product.
    fn extend(&mut self, drawn: usize, value: u8, hands: &[Node], known: &mut [u16]) -> u16 {
        let longer = hands[drawn].after(value).expect("part of a hand has not bust");
        if known[longer] == 0 {
            let taken = hands[drawn].cards.count(value);
            self.products.push(Product { parent: known[drawn], value, taken });
            known[longer] = self.products.len() as u16;
        }
        longer as u16
    }

    /// Appends the chances of 17 to 21, a natural aside, for each set of cards gone.
    pub fn evaluate(&mut self, shoe: &ValueCounts, sets: &[Gone], chances: &mut Vec<[f64; 5]>) {
        Kernel::vectorised(
            #[inline(always)]
            || {
                for sets in sets.chunks(LANES) {
                    let (mut gone, mut counts) = ([Composition::default(); LANES], [0; LANES]);
                    for (lane, &set) in sets.iter().enumerate() {
                        (gone[lane], counts[lane]) = set;
                    }
                    self.multiply(shoe, &gone);
                    let [a, b, c, d, e] = &self.add_up(shoe, &counts);
                    let of_lane = |at: usize| [a.0[at], b.0[at], c.0[at], d.0[at], e.0[at]];
                    chances.extend((0..sets.len()).map(of_lane));
                }
            },
        );
    }

    #[inline(always)]
    fn multiply(&mut self, shoe: &ValueCounts, gone: &[Composition; LANES]) {
        let mut left = [ZERO; 10];
        for (value, left) in (1..11).zip(&mut left) {
            for (left, &gone) in left.0.iter_mut().zip(gone) {
                *left = shoe.left(value, gone);
            }
        }
        let values = &mut self.values[..];
        for (at, product) in self.products.iter().enumerate() {
            let mut next = values[usize::from(product.parent)];
            let taken = shoe.step * f64::from(product.taken);
            for (next, left) in next.0.iter_mut().zip(&left[usize::from(product.value - 1)].0) {
                *next *= left - taken;
            }
            values[at + 1] = next;
        }
    }

    /// The chance of each final total, given how many cards are gone in each lane.
    #[inline(always)]
    fn add_up(&self, shoe: &ValueCounts, cards_gone: &[u8; LANES]) -> [LaneFloats; 5] {
        // One over the falling factorial, for the draws so far.
        let mut scale = LaneFloats([1.0; LANES]);
        let mut sums = [ZERO; 5];
        for (drawn, by_total) in (0..).zip(&self.terms) {
            for (scale, gone) in scale.0.iter_mut().zip(cards_gone) {
                *scale *= shoe.share(gone + drawn);
            }
            for (sum, terms) in sums.iter_mut().zip(by_total) {
                let mut part = ZERO;
                for alike in terms.chunk_by(|one, next| one.low == next.low) {
                    let mut highs = ZERO;
                    for term in alike {
                        let orders = LaneFloats([term.orders; LANES]);
                        highs.add_product(&orders, &self.values[usize::from(term.high)]);
                    }
                    part.add_product(&highs, &self.values[usize::from(alike[0].low)]);
                }
                sum.add_product(&part, &scale);
            }
        }
        sums
    }
}

/// The chances of 17 to 21 and of a bust, given that the dealer has no natural. Each set of cards
/// gone includes the up-card.
pub fn dealer_finishes(shoe: &ValueCounts, rules: &Rules, up: u8, sets: &[Gone]) -> Vec<[f64; 6]> {
    let mut chances = Vec::new();
    DealerOdds::new(&all_hands(), up, rules).evaluate(shoe, sets, &mut chances);
    let given_no_natural = |(totals, &gone): ([f64; 5], &Gone)| {
        let [a, b, c, d, e] = totals.map(|chance| chance / (1.0 - shoe.natural_under(up, gone)));
        [a, b, c, d, e, 1.0 - (a + b + c + d + e)]
    };
    chances.into_iter().zip(sets).map(given_no_natural).collect()
}
