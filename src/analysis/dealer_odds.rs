//! The chances that the dealer ends on 17 to 21, given which cards are gone.
//!
//! A set of draws `D` that `m` legal orders reach has the chance `m × Π ff(left[v], D[v]) / ff(N,
//! |D|)`, where `ff` is the falling factorial. The product is split into low and high cards, which
//! many sets share.

use super::hands::{Node, ValueCounts, all_hands};
use crate::fast::Kernel;
use crate::game::{Composition, Rules};
use rustc_hash::FxHashMap;

const LANES: usize = 32;
const HIGHEST_LOW_CARD: u8 = 2;
const MOST_DRAWS: usize = 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneFloats([f64; LANES]);

/// A product that is its parent's, times what is left of `value` once `taken` more are gone.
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

/// The cards that are gone, and how many they are.
pub type Gone = (Composition, u8);

pub struct DealerOdds {
    products: Vec<Product>,
    /// By final total less 17, then by the number of draws.
    terms: [[Vec<Term>; MOST_DRAWS]; 5],
    longest: usize,
}

impl DealerOdds {
    pub fn new(hands: &[Node], up: u8, rules: &Rules) -> Self {
        let mut odds = Self { products: Vec::new(), terms: Default::default(), longest: 0 };
        let mut known = FxHashMap::with_capacity_and_hasher(512, Default::default());
        let mut orders = vec![0_u32; hands.len()];
        orders[hands[0].after(up).unwrap_or_default()] = 1;
        for (at, hand) in hands.iter().enumerate() {
            let ways = orders[at];
            if ways > 0 && rules.dealer_draws(hand.total, hand.soft) {
                for next in (1..=10).filter_map(|value| hand.after(value)) {
                    orders[next] += ways;
                }
            } else if ways > 0 && (hand.size, hand.total) != (2, 21) {
                let mut product = |values: std::ops::RangeInclusive<u8>| {
                    odds.product(values, hand.held, up, &mut known)
                };
                let term = Term {
                    low: product(1..=HIGHEST_LOW_CARD),
                    high: product(HIGHEST_LOW_CARD + 1..=10),
                    orders: ways.into(),
                };
                odds.terms[usize::from(hand.total - 17)][usize::from(hand.size - 1)].push(term);
                odds.longest = odds.longest.max(usize::from(hand.size - 1));
            }
        }
        odds
    }

    /// The index of the product over the dealer's draws of these values. Index 0 is the empty
    /// product.
    fn product(
        &mut self,
        values: std::ops::RangeInclusive<u8>,
        held: Composition,
        up: u8,
        known: &mut FxHashMap<Composition, u16>,
    ) -> u16 {
        let copies = |value| held.count(value) - u8::from(value == up);
        let all = values
            .clone()
            .fold(Composition::default(), |all, value| all.plus(value, copies(value)));
        if let Some(&product) = known.get(&all) {
            return product;
        }
        let (mut drawn, mut parent) = (Composition::default(), 0);
        for value in values {
            for taken in 0..copies(value) {
                drawn = drawn.plus(value, 1);
                parent = *known.entry(drawn).or_insert_with(|| {
                    self.products.push(Product { parent, value, taken });
                    self.products.len() as u16
                });
            }
        }
        parent
    }

    /// Appends the chances of 17 to 21, a natural aside, for each set of cards gone.
    pub fn evaluate(&self, shoe: &ValueCounts, sets: &[Gone], chances: &mut Vec<[f64; 5]>) {
        let mut products = vec![LaneFloats([1.0; LANES]); self.products.len() + 1];
        // For each count of cards gone and each count of draws, one over the falling factorial.
        let scales: Vec<[f64; MOST_DRAWS]> =
            (0..=sets.iter().map(|set| set.1).max().unwrap_or_default())
                .map(|gone| {
                    std::array::from_fn(|draws| {
                        (0..draws as u8).map(|drawn| shoe.share(gone + drawn)).product()
                    })
                })
                .collect();
        Kernel::vectorised(
            #[inline(always)]
            || {
                for sets in sets.chunks(LANES) {
                    let sums = self.evaluate_lanes(shoe, sets, &scales, &mut products);
                    chances.extend(
                        (0..sets.len())
                            .map(|lane| std::array::from_fn(|total| sums[total].0[lane])),
                    );
                }
            },
        );
    }

    #[inline(always)]
    fn evaluate_lanes(
        &self,
        shoe: &ValueCounts,
        sets: &[Gone],
        scales: &[[f64; MOST_DRAWS]],
        products: &mut [LaneFloats],
    ) -> [LaneFloats; 5] {
        let zero = LaneFloats([0.0; LANES]);
        let (mut gone, mut left, mut scale, mut sums) =
            ([Composition::default(); LANES], [zero; 10], [zero; MOST_DRAWS], [zero; 5]);
        for (lane, set) in sets.iter().enumerate() {
            gone[lane] = set.0;
            for (scale, &of_set) in
                scale[..=self.longest].iter_mut().zip(&scales[usize::from(set.1)])
            {
                scale.0[lane] = of_set;
            }
        }
        for (value, left) in (1..=10).zip(&mut left) {
            for (left, &gone) in left.0.iter_mut().zip(&gone) {
                *left = shoe.left(value, gone);
            }
        }
        for (at, product) in self.products.iter().enumerate() {
            let (mut next, taken) =
                (products[usize::from(product.parent)], shoe.step * f64::from(product.taken));
            for (next, left) in next.0.iter_mut().zip(&left[usize::from(product.value - 1)].0) {
                *next *= left - taken;
            }
            products[at + 1] = next;
        }
        for (sum, by_draws) in sums.iter_mut().zip(&self.terms) {
            for (terms, scale) in by_draws.iter().zip(&scale).filter(|(terms, _)| !terms.is_empty())
            {
                let mut part = zero;
                for term in terms {
                    let (low, high) =
                        (&products[usize::from(term.low)], &products[usize::from(term.high)]);
                    for lane in 0..LANES {
                        part.0[lane] += term.orders * low.0[lane] * high.0[lane];
                    }
                }
                for lane in 0..LANES {
                    sum.0[lane] += part.0[lane] * scale.0[lane];
                }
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
