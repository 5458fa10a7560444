//! A wrong payout, and why the right one is due.

use super::money::exact;
use super::table::{bet_name, readable};
use super::{Scene, Wording, listed, say};
use crate::game::blackjack::Outcome;
use crate::game::{Amount, Category, Fraction, decimal};
use crate::settings::Table;
use crate::text::spaced;
use crate::verify::Paid;

pub(super) fn wrong_payout(on: &Paid, paid: &Amount, due: &Fraction, scene: Scene) -> Wording {
    let money = |amount: &Fraction| exact(amount, scene.currency);
    let parts = if let Paid::Round(parts) = on { parts } else { std::slice::from_ref(on) };
    let rules: Vec<(String, &Fraction)> =
        parts.iter().filter_map(|part| rule(part, &scene.epoch?.table)).collect();
    let why = match &rules[..] {
        [] if *on == Paid::DeclinedInsurance => "insurance was declined, so it".into(),
        [] => "the hand".into(),
        [(rule, bet)] => format!("{rule}, so a bet of {}", money(bet)),
        all => {
            let each = all.iter().map(|(rule, bet)| format!("{rule} (bet {})", money(bet)));
            format!("{}, so together they", listed(each))
        }
    };
    let difference = match paid.meant() - due {
        over if over > Fraction::ZERO => format!("{} too much", money(&over)),
        under => format!("{} too little", money(&-under)),
    };
    // Only a recorded profit can make a payout negative.
    let did = match -paid.meant() {
        over if over > Fraction::ZERO => format!("The loss was {} more than the bet", money(&over)),
        _ => format!("The payout was {}", money(&paid.meant())),
    };
    say(format!("{why} should return {}. {did}, which is {difference}", money(due)))
        .between(decimal(due), paid)
}

/// What the table's rules say of one hand or bet, and the amount on it.
fn rule<'a>(on: &'a Paid, table: &Table) -> Option<(String, &'a Fraction)> {
    Some(match on {
        Paid::Hand { total, outcome, stake } => {
            let rule = match outcome {
                Outcome::Natural => format!("blackjack pays {}", table.pays.natural),
                Outcome::EvenMoney => "even money pays 1:1".into(),
                Outcome::Win => {
                    format!("a win with {total} pays {}:1", readable(&table.pays.profit_of_win()))
                }
                Outcome::Push => format!("a tie on {total} returns the bet"),
                Outcome::Surrender => "a surrender returns half of the bet".into(),
                Outcome::Lose => format!("the hand of {total} lost"),
                Outcome::Bust => format!("the hand bust on {total}"),
            };
            (rule, stake)
        }
        &Paid::Bet { bet, category, ref stake } => {
            let (name, returned) = (bet_name(Some(bet)), table.pays.bet(bet, category));
            let odds = readable(&(&returned - Fraction::ONE));
            let rule = match category {
                Category::Lose => format!("the {name} bet lost"),
                Category::Push if returned == Fraction::ONE => {
                    format!("a tie returns the {name} bet")
                }
                Category::Push => {
                    format!("a tie returns {} of the {name} bet", readable(&returned))
                }
                Category::Win => format!("the {name} bet won and pays {odds}:1"),
                _ => format!("the {name} bet won ({}) and pays {odds}:1", spaced(category)),
            };
            (rule, stake)
        }
        Paid::DeclinedInsurance | Paid::Round(_) => return None,
    })
}
