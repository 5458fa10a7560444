//! Why a record does not match: other values of assumed settings, the player's own slips, and
//! unknown schemes. It verifies again with one thing changed, and never judges by itself.

mod assumptions;
mod case;
mod effects;
mod entries;
mod hint;
mod identify;
mod misreadings;
mod offers;
mod reliance;
mod slips;

pub use case::SuspectRound;
pub use effects::{Effect, cost_of_price};
pub use hint::{Hint, Retry, Slip};
pub use identify::{
    FOUND_BY_IDENTIFY, Identification, Match, ObservedRound, ObservedRounds, identify,
};
pub use offers::{SHOWN_BY_OFFERS, settled_by_offers};
pub use reliance::UnusualDeclaredRule;
pub use slips::commitment_hint;

use crate::settings::SettingChange;
use crate::verify::{Checked, Finding, Options, Reason, Verified};

#[derive(Debug, Default)]
pub struct Diagnosis {
    /// If failures were withdrawn, because they rest on assumptions.
    pub explanation: Option<Explanation>,
    /// The likeliest first.
    pub hints: Vec<Hint>,
    pub reliances: Vec<UnusualDeclaredRule>,
    /// The assumed rules that the table's offers have corrected.
    pub offered: Vec<SettingChange>,
}

/// Other values of assumed settings, under which everything matches.
#[derive(Debug)]
pub struct Explanation {
    pub changes: Vec<SettingChange>,
    pub effects: Vec<Effect>,
}

/// Looks for the cause of the first findings. If assumed settings explain all failures, they are
/// withdrawn.
pub fn diagnose<W>(verified: &mut Verified<W>, options: &Options) -> Diagnosis {
    let reliances = reliance::find(verified, options);
    reliance::price_unusual_settings(verified, options);
    let mut offered: Vec<SettingChange> = options
        .given
        .tried
        .iter()
        .map(|(&key, value)| SettingChange::setting(key, value))
        .collect();
    let Some((epoch, mut changes)) = assumptions::explain(verified, options) else {
        let hints = slips::hints(verified, options);
        return Diagnosis { explanation: None, hints, reliances, offered };
    };
    changes.sort_by_key(|change| change.of.to_string());
    offered.retain(|inferred| changes.iter().all(|change| change.of != inferred.of));
    let effects = effects::of(&changes, &verified.epochs[epoch], &options.given);
    if let Some(first) = verified.tally.withdraw_failures(Reason::OtherSettingsFit)
        && let Checked::Failed(mismatch) = first.checked
    {
        let withdrawn = Finding::new(first.check, Reason::RestsOnAssumption(mismatch), first.at);
        verified.tally.findings.put_first(Finding { at_stake: first.at_stake, ..withdrawn });
    }
    let hint = Hint::new(Slip::AssumedSettings(changes.clone()), Retry::Again(changes.clone()));
    Diagnosis {
        explanation: Some(Explanation { changes, effects }),
        hints: vec![hint],
        reliances,
        offered,
    }
}
