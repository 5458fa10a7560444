//! The money that depends on an unconfirmed excuse, and the condition under which it is owed.

use super::listed;
use crate::game::{Category, Fraction, Rounding, decimal};
use crate::profile::Key;
use crate::report::Owed;
use crate::settings::{Choice, SettingChange};
use crate::text::{joined, quoted, spaced};
use crate::verify::{ByCurrency, Checked, Finding, Reason};

/// Such as `0.90 USD and 2 EUR`.
pub fn sums(sums: &[Owed]) -> String {
    listed(sums.iter().map(|Owed { currency, amount }| match currency {
        Some(currency) => in_currency(amount, currency),
        None => amount.clone(),
    }))
}

/// A sign such as `$` goes before its amount, and a code after it.
pub fn in_currency(amount: &str, currency: &str) -> String {
    if matches!(currency, "$" | "¥") {
        format!("{currency}{amount}")
    } else {
        format!("{amount} {currency}")
    }
}

fn money(by_currency: &ByCurrency) -> Option<String> {
    (!by_currency.is_empty()).then(|| sums(&Owed::each_of(by_currency)))
}

/// `explanation` has the other settings under which everything would match.
pub fn at_stake(finding: &Finding, explanation: &[SettingChange]) -> Option<String> {
    use Reason::*;
    let Checked::NotChecked(reason) = &finding.checked else { return None };
    let condition = match reason {
        RestsOnAssumption(_) => unless_table_has(explanation),
        UnusualSettings(settings) => unless_table_has(settings),
        UnusualInput(name) => format!("the casino did not publish this {name} in advance"),
        RecorderWasCutOff(_) => {
            "nobody else used the account while the recorder was cut off".into()
        }
        Capped => "this table has no such cap on wins".into(),
        JustUnderPrice(_) => {
            let on = finding.bet().map(|bet| format!(" on {}", spaced(bet)));
            format!("the table did not show the lower price{}", joined(on, ""))
        }
        Asks(question) => super::questions::strict_answer(question),
        NoInsuranceStake => "you insured for half of your bet".into(),
        PayoutWithheld => "the missing payouts were never made".into(),
        UnpricedBet(name) => format!("the bet {} was paid wrongly", quoted(&name.to_string())),
        _ => "what could not be checked went against you".into(),
    };
    let outcome = match (money(&finding.at_stake.owed), money(&finding.at_stake.bet)) {
        (Some(owed), None) => format!("you are owed {owed}"),
        (None, Some(bet)) => format!("bets of {bet} are at stake"),
        (Some(owed), Some(bet)) => {
            format!("you are owed {owed}, and further bets of {bet} are at stake")
        }
        (None, None) => return None,
    };
    Some(format!("If {condition}, {outcome}."))
}

fn unless_table_has(settings: &[SettingChange]) -> String {
    match settings {
        [only] => format!("this table does not {}", what_table_does(only)),
        _ => "this table does not have those settings".into(),
    }
}

fn what_table_does(SettingChange { of, value }: &SettingChange) -> String {
    match (of, value.parse()) {
        (Choice::Setting(Key::Rounding), Ok(Rounding::Down(unit) | Rounding::Nearest(unit))) => {
            let unit = if unit == Fraction::ONE { "whole chips".into() } else { decimal(&unit) };
            format!("round to {unit}")
        }
        (Choice::Setting(Key::BlackjackPays), _) => format!("pay {value} for a blackjack"),
        (Choice::Setting(Key::Price(bet, Category::Win)), _) => {
            format!("pay {value} times the bet on {}", spaced(bet))
        }
        (Choice::Setting(Key::Price(bet, category)), _) => {
            format!("pay {value} times the bet on {} ({})", spaced(bet), spaced(category))
        }
        (Choice::Setting(Key::Deck), _) => "start from that order of cards".into(),
        (Choice::Setting(key), _) => format!("have {key}={value}"),
        (Choice::Profile | Choice::Game, _) => format!("deal as {value} does"),
    }
}
