//! How fair a table is.

use crate::analysis::RtpClaim;
use crate::control::Control;
use crate::game::to_f64;
use crate::table::{DrawBias, Unfairness};
use crate::verdict::Verdict;

pub fn unfairness(how: &Unfairness) -> String {
    let effect = match how {
        Unfairness::LikelyTopCard { card, chance } => {
            format!("{} is the first card of {:.2}% of shoes, against 1.92% from a fair shuffle", card.symbol(), 100.0 * chance)
        }
        Unfairness::SharedSortKeys { known_bias: Some(measured) } => measured.clone(),
        Unfairness::SharedSortKeys { known_bias: None } => {
            "Neighbouring cards' sort keys share their digits; `bjverify simulate` measures the effect on each bet".into()
        }
        Unfairness::NonceIgnored => "Every nonce of a seed pair gives the same shoe".into(),
    };
    format!("The shuffle is not uniform. {effect}")
}

pub fn draw_bias(bias: &DrawBias) -> String {
    if bias.relative.is_zero() {
        return "Every draw is exactly even: uneven words are rejected".into();
    }
    format!(
        "No word is rejected, so a number's chance is off by up to {} of itself ({:.2e}, for a draw below {}), too little to matter",
        bias.relative,
        to_f64(&bias.relative),
        bias.bound
    )
}

/// `rests_on_assumptions` says that the exact return may not be the real table's.
pub fn claim(claim: &RtpClaim, rests_on_assumptions: bool) -> String {
    let points = 100.0 * to_f64(&claim.gap);
    let judgement = match claim.verdict() {
        Verdict::Overstated if rests_on_assumptions => format!(
            "more than the 0.1 allowed, if the assumed settings are the table's; {} and {} correct them",
            Control::Decks,
            Control::Rule
        ),
        Verdict::Overstated => "more than the 0.1 allowed".into(),
        _ if points < 0.0 => "within the 0.1 allowed".into(),
        _ => "which favours the player".into(),
    };
    let side = if points < 0.0 { "above" } else { "below" };
    format!(
        "the published {} is {:.6} points {side} the exact return, {judgement}",
        claim.published,
        points.abs()
    )
}
