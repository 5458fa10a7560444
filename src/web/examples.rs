//! Forms that a newcomer can try with one tap.

use super::buttons::starts;
use super::edits::{EXAMPLE, ORIGIN};
use crate::fix::UserOption;
use crate::form::FormValues;
use maud::{Markup, html};

/// The round that ProvablyFair.org's audit of LIQD works through.
const HAND: [(UserOption, &str); 9] = [
    (UserOption::Profile, "liqd"),
    (UserOption::ServerSeed, "6dca5e36b6b9dc56730e282ab3c2bae6"),
    (UserOption::Commitment, "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42"),
    (UserOption::ClientSeed, "audita6d2fe11bb1f"),
    (UserOption::Nonce, "0"),
    (UserOption::Hand, "7H 9H 5H"),
    (UserOption::Dealer, "10C JH"),
    (UserOption::Stake, "0.10"),
    (UserOption::Payout, "0.20"),
];

pub fn buttons() -> Markup {
    let hand = FormValues::for_hand().all_entered(HAND);
    let history = FormValues::for_record(include_str!("../../vectors/examples/epoch.json"));
    html! {
        (starts("Try an example hand", &hand.with(ORIGIN, EXAMPLE), "check"))
        (starts("Try an example history", &history.with(ORIGIN, EXAMPLE), "check"))
    }
}
