//! How far a scheme is from fair, by arithmetic rather than by sampling.

use super::Table;
use crate::core::{Arrange, Part, Reduce, Scheme, Seen};
use crate::game::{Fraction, fraction};

const WORDS: u64 = 1 << 32;

pub struct DrawBias {
    /// The most by which any number's chance differs from an even share, as a part of that share.
    pub relative: Fraction,
    /// The bound at which that happens.
    pub bound: u64,
    /// The mean chance that a draw's first word is rejected.
    pub rejection_rate: f64,
}

impl DrawBias {
    /// `None` for a shuffle that draws no numbers.
    pub fn of(scheme: &Scheme) -> Option<Self> {
        let bounds = match scheme.arrange {
            Arrange::RotationSort => return None,
            Arrange::Independent => 52..=52,
            _ => 2..=scheme.size() as u64,
        };
        // Scaling gives each number either ⌊2³²/n⌋ words or one more.
        let excess = |bound: u64| match WORDS % bound {
            left if left > 0 && scheme.reduce == Reduce::Scale => left.max(bound - left),
            _ => 0,
        };
        let bound = bounds.clone().max_by_key(|&bound| excess(bound))?;
        let rejected: u64 = if scheme.reduce == Reduce::Scale {
            0
        } else {
            bounds.clone().map(|bound| WORDS % bound).sum()
        };
        let rejection_rate = rejected as f64 / WORDS as f64 / bounds.count() as f64;
        Some(Self { relative: fraction(excess(bound), WORDS), bound, rejection_rate })
    }
}

/// Why a table's shoes are unfair even from perfect numbers.
#[derive(Debug, Clone, PartialEq)]
pub enum Unfairness {
    LikelyTopCard {
        card: Seen,
        chance: f64,
    },
    /// With the measured effect, if the profile knows it.
    SharedSortKeys {
        known_bias: Option<String>,
    },
    NonceIgnored,
}

impl Unfairness {
    /// `None` if the shoes are fair.
    pub fn of(table: &Table) -> Option<Self> {
        match table.scheme.arrange {
            Arrange::ForwardLiteral => {
                let (card, chance) = likeliest_top_card(&table.scheme);
                Some(Self::LikelyTopCard { card, chance })
            }
            Arrange::RotationSort => {
                Some(Self::SharedSortKeys { known_bias: table.profile.known_bias.clone() })
            }
            _ if table.scheme.message.parts.contains(&Part::Nonce) => None,
            _ => Some(Self::NonceIgnored),
        }
    }
}

/// Follows place 0 backward through the literal shuffle's swaps, to find where its card started.
fn likeliest_top_card(scheme: &Scheme) -> (Seen, f64) {
    let size = scheme.size();
    let mut chance = vec![0.0; size];
    chance[0] = 1.0;
    for step in (0..size).rev() {
        let (targets, at_step) = (size - step, std::mem::take(&mut chance[step]));
        let mut swapped_in = 0.0;
        for held in &mut chance[..targets] {
            swapped_in += *held / targets as f64;
            *held += (at_step - *held) / targets as f64;
        }
        chance[step] += swapped_in;
    }
    let of_card = |card: usize| {
        (scheme.deck.0[card].into(), chance.iter().skip(card).step_by(52).sum::<f64>())
    };
    (0..52).map(of_card).fold(of_card(0), |best, next| if next.1 > best.1 { next } else { best })
}
