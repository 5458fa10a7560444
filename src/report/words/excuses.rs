//! The money that depends on an unconfirmed excuse, and the condition under which it is owed.

use super::money::sums;
use super::settings::clauses;
use crate::report::Owed;
use crate::settings::SettingChange;

use crate::text::{joined, quoted, spaced};
use crate::verify::{ByCurrency, Checked, Finding, Reason};

fn money(by_currency: &ByCurrency) -> Option<String> {
    (!by_currency.is_empty()).then(|| sums(&Owed::each_of(by_currency)))
}

/// `explanation` has the other settings under which everything would match.
pub fn at_stake(finding: &Finding, explanation: &[SettingChange]) -> Option<String> {
    use Reason::*;
    let Checked::NotChecked(reason) = &finding.checked else { return None };
    let unless_table_has =
        |settings| format!("Unless the table's rules say that {}", clauses(settings));
    let condition = match reason {
        RestsOnAssumption(_) => unless_table_has(explanation),
        UnusualSettings(settings) => unless_table_has(settings),
        UnusualInput(name) => format!("If the casino did not publish this {name} in advance"),
        RecorderWasCutOff(_) => {
            "If nobody else used the account while the recorder was cut off".into()
        }
        Capped => "If this table has no such cap on wins".into(),
        JustUnderPrice(_) => {
            let on = finding.bet().map(|bet| format!(" on {}", spaced(bet)));
            format!("If the table did not show the lower payout{}", joined(on, ""))
        }
        Asks(question) => format!("If {}", super::questions::strict_answer(question)),
        NoInsuranceStake => "If you insured for half of your bet".into(),
        PayoutWithheld => "If the missing payouts were never made".into(),
        UnpricedBet(name) => format!("If the bet {} was paid wrongly", quoted(&name.to_string())),
        _ => "If what could not be checked went against you".into(),
    };
    let outcome = match (money(&finding.at_stake.owed), money(&finding.at_stake.bet)) {
        (Some(owed), None) => format!("you are owed {owed}"),
        (None, Some(bet)) => format!("bets of {bet} are in question"),
        (Some(owed), Some(bet)) => {
            format!("you are owed {owed}, and further bets of {bet} are in question")
        }
        (None, None) => return None,
    };
    Some(format!("{condition}, {outcome}."))
}
