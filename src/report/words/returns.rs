//! The wording of a shuffle's bias, and of a claimed return.

use crate::analysis::RtpClaim;
use crate::audit::Claimant;
use crate::core::{Generator, Scheme};
use crate::game::to_f64;
use crate::settings::{DrawBias, Unevenness, Unfairness};
use crate::text::{grouped, percent};
use crate::verdict::Verdict;

pub fn unfairness(how: &Unfairness) -> String {
    let effect = match how {
        Unfairness::LikelyTopCard { card, chance } => {
            format!("{} is the first card of {} of shoes, against 1.92% from a fair shuffle", card.symbol(), percent(*chance, 2))
        }
        Unfairness::SharedSortKeys { known_bias: Some(measured) } => measured.clone(),
        Unfairness::SharedSortKeys { known_bias: None } => {
            "Neighbouring cards' sort keys share their digits; `bjverify simulate` measures the effect on each bet".into()
        }
        Unfairness::UnevenDraws(bias) => draw_bias(bias),
        Unfairness::HouseOrderSurvives => {
            "The house chooses the order that goes into it, and it reaches too few of all shoes to wipe that order out".into()
        }
        Unfairness::ShortSeed { bits } => {
            format!("Its generator starts from {bits} bits, so it has only {} shoes", grouped(1_u64 << bits))
        }
        Unfairness::HouseOrderUncommitted => {
            return "The commitment does not bind the order that goes into the shuffle, so the house can choose every card".into();
        }
        Unfairness::SeedPartlyCommitted => {
            return "The commitment binds only a part of the server seed, so the house can choose the rest after the bet".into();
        }
        Unfairness::DealtFromCommitment => {
            return "The shuffle takes only the public commitment of the server seed, so anyone can predict the cards".into();
        }
    };
    format!("The shuffle favours some cards. {effect}")
}

pub fn draw_bias(bias: &DrawBias) -> String {
    if bias.relative.is_zero() {
        return "Every draw is exactly even: uneven words are rejected".into();
    }
    let (size, bound) = (to_f64(&bias.relative), bias.bound);
    let weight = if bias.matters() { "which is enough to matter" } else { "too little to matter" };
    let by = match bias.cause {
        Unevenness::Leftover => format!("up to {}", bias.relative),
        Unevenness::LeftoverOfDouble => format!("about {}", bias.relative),
        Unevenness::TiedKeys => {
            return format!(
                "Cards with equal keys keep their order, so a card's chance of lying on top is off by less than {size:.2e} of itself, {weight}"
            );
        }
    };
    format!(
        "No word is rejected, so a number's chance is off by {by} of itself ({size:.2e}, for a draw below {bound}), {weight}"
    )
}

/// What a generator with a short seed cannot do.
pub fn reach(scheme: &Scheme) -> Option<&'static str> {
    (scheme.generator == Generator::Mt19937).then_some(
        "The generator starts from 32 bits at most, so it reaches no more than 4.3 billion shoes, of 8×10^67 for one deck alone, and a few cards can give away the rest",
    )
}

/// `rests_on_assumptions` says that the exact return may not be the real table's.
pub fn claim(claim: &RtpClaim, by: Claimant, rests_on_assumptions: bool) -> String {
    let points = 100.0 * to_f64(&claim.gap);
    let judgement = match claim.verdict() {
        Verdict::Overstated if rests_on_assumptions => {
            "more than the 0.1 allowed, if the table really has the settings that were only assumed"
        }
        Verdict::Overstated => "more than the 0.1 allowed",
        _ if points < 0.0 => "within the 0.1 allowed",
        _ => "which favours the player",
    };
    let side = if points < 0.0 { "above" } else { "below" };
    let figure = match by {
        Claimant::Casino => format!("the published {}", claim.published),
        Claimant::Records => format!("the nominal {} in the records", claim.published),
    };
    format!("{figure} is {:.6} points {side} the exact return, {judgement}", points.abs())
}

/// The exact return assumes a uniform shuffle, so it cannot confirm a claim about a biased one.
pub fn unconfirmed_claim(claim: &RtpClaim) -> String {
    format!(
        "the published {} cannot be confirmed: the shuffle is not uniform, so the table may return less than the exact figure below. `bjverify simulate` measures what it does return",
        claim.published
    )
}
