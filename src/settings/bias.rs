//! How far a scheme is from fair, by arithmetic rather than by sampling.

use super::Table;
use crate::core::{
    Arrange, Encoding, End, Form, Generator, HashStep, InitialDeck, Name, RecordedCard, Reduce,
    Scheme, TemplatePart,
};
use crate::game::{Fraction, fraction, to_f64};
use dashu_int::UBig;

/// A rank that is 1% too frequent moves blackjack's return by about 0.03 points. A few such ranks
/// could use up the 0.1 points by which a published return may be off.
const SIGNIFICANT_BIAS: f64 = 0.01;

#[derive(Debug, Clone, PartialEq)]
pub struct DrawBias {
    /// The largest relative error in any number's chance, against a uniform draw.
    pub relative: Fraction,
    /// The bound of the draw that has this error.
    pub bound: u64,
    pub cause: Unevenness,
    /// The mean chance that a draw's first word is rejected.
    pub rejection_rate: f64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unevenness {
    /// The words do not divide evenly among the numbers.
    Leftover,
    /// As `Leftover`. The draw also rounds to an f64, which the figure ignores.
    LeftoverOfDouble,
    /// Cards with equal sort keys keep their order. The figure is a bound for the top card.
    TiedKeys,
}

impl DrawBias {
    /// `None` for a shuffle that draws no numbers.
    pub fn of(scheme: &Scheme) -> Option<Self> {
        let size = scheme.size();
        let bounds = match scheme.arrange {
            Arrange::RotationSort => return None,
            Arrange::Sort => return Some(Self::of_sort(scheme)),
            Arrange::Independent => 52..=52,
            Arrange::Redraw => size..=size,
            Arrange::Backward | Arrange::Forward | Arrange::ForwardLiteral => 2..=size,
        };
        let draws: Vec<Self> = bounds.map(|bound| Self::of_draw(scheme, bound)).collect();
        let rejection_rate =
            draws.iter().map(|draw| draw.rejection_rate).sum::<f64>() / draws.len() as f64;
        let worst = draws.into_iter().max_by(|one, other| one.relative.cmp(&other.relative))?;
        Some(Self { rejection_rate, ..worst })
    }

    fn of_draw(scheme: &Scheme, bound: usize) -> Self {
        let (bits, cause) = match scheme.reduce {
            Reduce::Window => (53, Unevenness::LeftoverOfDouble),
            Reduce::Java => (31, Unevenness::Leftover),
            Reduce::Mask => (bound.next_power_of_two().ilog2() as usize, Unevenness::Leftover),
            _ => (scheme.word_bits.for_bound(bound), Unevenness::Leftover),
        };
        let words = UBig::ONE << bits;
        let leftover = &words % bound;
        let keeps_all = matches!(scheme.reduce, Reduce::Scale | Reduce::Remainder | Reduce::Window);
        // With no rejection, each number gets either ⌊words / bound⌋ words or one more.
        let excess = if keeps_all && leftover > 0 { leftover.max(bound - leftover) } else { 0 };
        let rejected = if keeps_all { 0 } else { leftover };
        Self {
            rejection_rate: rejected as f64 / 2_f64.powi(bits as i32),
            relative: fraction(excess, words),
            bound: bound as u64,
            cause,
        }
    }

    /// The first card wins every tie for the lowest key, and the last loses each.
    fn of_sort(scheme: &Scheme) -> Self {
        let keys = UBig::ONE << scheme.word_bits.for_bound(scheme.size());
        Self {
            relative: fraction(scheme.size(), keys),
            bound: scheme.size() as u64,
            cause: Unevenness::TiedKeys,
            rejection_rate: 0.0,
        }
    }

    pub fn matters(&self) -> bool {
        to_f64(&self.relative) >= SIGNIFICANT_BIAS
    }
}

/// Why a table's shoes are unfair even from a perfect hash.
#[derive(Debug, Clone, PartialEq)]
pub enum Unfairness {
    LikelyTopCard {
        card: RecordedCard,
        chance: f64,
    },
    /// The cards' sort keys overlap. `known_bias` is the measured effect, if the profile has it.
    SharedSortKeys {
        known_bias: Option<String>,
    },
    UnevenDraws(Box<DrawBias>),
    /// The house chooses the order, and a generator with a 32-bit seed cannot wipe it out.
    HouseOrderSurvives,
    /// The house can choose the order once it knows how it will be shuffled.
    HouseOrderUncommitted,
    SeedPartlyCommitted,
    /// The shuffle uses the server seed only through its commitment, which is public.
    DealtFromCommitment,
    /// The generator's seed has fewer than 32 bits.
    ShortSeed {
        bits: usize,
    },
}

impl Unfairness {
    /// `None` if the shoes are fair.
    pub fn of(table: &Table) -> Option<Self> {
        let scheme = &table.scheme;
        if !scheme.binds(&Name::Server) {
            return Some(Self::SeedPartlyCommitted);
        }
        if is_dealt_from_commitment(scheme) {
            return Some(Self::DealtFromCommitment);
        }
        if let Some(bits) = bits_of_twister_seed(scheme).filter(|&bits| bits < 32) {
            return Some(Self::ShortSeed { bits });
        }
        if scheme.initial_deck.is_some() {
            if !scheme.binds(&Name::Other(InitialDeck::INPUT.into())) {
                return Some(Self::HouseOrderUncommitted);
            }
            if scheme.generator == Generator::Mt19937 || scheme.arrange == Arrange::ForwardLiteral {
                return Some(Self::HouseOrderSurvives);
            }
        }
        match scheme.arrange {
            Arrange::ForwardLiteral => {
                let (card, chance) = likeliest_top_card(scheme);
                Some(Self::LikelyTopCard { card, chance })
            }
            Arrange::RotationSort => {
                Some(Self::SharedSortKeys { known_bias: table.profile.known_bias.clone() })
            }
            // A shortcut, since this runs for every round: wider words have no bias that matters.
            _ if scheme.word_bits.for_bound(scheme.size()) > 16 => None,
            _ => {
                DrawBias::of(scheme).filter(DrawBias::matters).map(Box::new).map(Self::UnevenDraws)
            }
        }
    }
}

fn is_dealt_from_commitment(scheme: &Scheme) -> bool {
    if scheme.derive.is_empty() || scheme.initial_deck.is_some() {
        return false;
    }
    let form = if scheme.committed == Encoding::Hex { Form::Hex } else { Form::Whole };
    let is_commitment = |step: &HashStep| match &scheme.commitment {
        Some(own) => step == own,
        None => {
            let is_of_seed = step.text.parts == [TemplatePart::Value(Name::Server, form)];
            is_of_seed && step.hash == scheme.hash && step.key.is_none()
        }
    };
    let mut without_it = scheme.clone();
    without_it.derive.retain(|derived| !is_commitment(&derived.step));
    !without_it.deals_from(&Name::Server)
}

/// `None` if the scheme has no Mersenne Twister, or if its seed uses the whole of a value.
fn bits_of_twister_seed(scheme: &Scheme) -> Option<usize> {
    let seed = scheme.seed.as_ref().filter(|_| scheme.generator == Generator::Mt19937)?;
    let bits = |part: &TemplatePart| match part {
        TemplatePart::Text(_) => Some(0),
        TemplatePart::Value(_, Form::First(digits) | Form::Last(digits)) => {
            Some(4 * digits.min(&8))
        }
        TemplatePart::Value(..) => None,
    };
    seed.parts.iter().map(bits).sum()
}

/// Follows the top place backward through the literal shuffle's swaps, to find where its card started.
fn likeliest_top_card(scheme: &Scheme) -> (RecordedCard, f64) {
    let size = scheme.size();
    let mut chance = vec![0.0; size];
    chance[if scheme.deal_from == End::End { size - 1 } else { 0 }] = 1.0;
    for step in (0..size).rev() {
        let (targets, at_step) = (size - step, std::mem::take(&mut chance[step]));
        let mut swapped_in = 0.0;
        for at_target in &mut chance[..targets] {
            swapped_in += *at_target / targets as f64;
            *at_target += (at_step - *at_target) / targets as f64;
        }
        chance[step] += swapped_in;
    }
    let of_card = |card: usize| {
        (scheme.deck.0[card].into(), chance.iter().skip(card).step_by(52).sum::<f64>())
    };
    (0..52).map(of_card).fold(of_card(0), |best, next| if next.1 > best.1 { next } else { best })
}
