//! Forms that a newcomer can try with one tap.

use super::form_values::FormValues;
use super::hints::button;
use crate::control::Control;
use maud::{Markup, html};

/// The round that ProvablyFair.org's audit of LIQD works through.
const HAND: [(Control, &str); 9] = [
    (Control::Profile, "liqd"),
    (Control::ServerSeed, "6dca5e36b6b9dc56730e282ab3c2bae6"),
    (Control::Commitment, "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42"),
    (Control::ClientSeed, "audita6d2fe11bb1f"),
    (Control::Nonce, "0"),
    (Control::Hand, "7H 9H 5H"),
    (Control::Dealer, "10C JH"),
    (Control::Stake, "0.10"),
    (Control::Payout, "0.20"),
];

pub fn buttons() -> Markup {
    let history = FormValues::for_record(include_str!("../../vectors/examples/epoch.json"));
    html! {
        (button("Try an example hand", &FormValues::for_hand().all_entered(HAND)))
        (button("Try a history", &history))
    }
}
