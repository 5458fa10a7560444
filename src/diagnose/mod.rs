//! Why a record does not match: other values of assumed settings, the player's own slips, and
//! unknown schemes. It verifies again with one thing changed, and never judges by itself.

mod assumptions;
mod beside_a_fault;
mod case;
mod contradicted;
mod declared_rules;
mod effects;
mod entries;
mod habits;
mod hint;
mod identify;
mod misreadings;
mod numbering;
mod offers;
mod slips;

pub use beside_a_fault::settled_beside_a_fault;
pub use case::SuspectRound;
pub use declared_rules::UnusualDeclaredRule;
pub use effects::{Effect, cost_of_price};
pub use habits::allow_for_habits;
pub use hint::{Hint, Retry, RoundsChanged, Slip};
pub use identify::{FoundRule, Identification, Match, ObservedRound, ObservedRounds, identify};
pub use offers::{SHOWN_BY_OFFERS, settled_by_offers};
pub use slips::commitment_hint;

use crate::record::Round;
use crate::settings::SettingChange;
use crate::verdict::Check;
use crate::verify::{Finding, Mismatch, Options, Reason, Verified};

#[derive(Debug)]
pub struct Diagnosis {
    /// Present if failures were withdrawn, because they rest on assumptions.
    pub explanation: Option<Explanation>,
    /// The likeliest first.
    pub hints: Vec<Hint>,
    pub declared_rules: Vec<UnusualDeclaredRule>,
    /// The assumed settings that the table's offers or its rounds have corrected.
    pub corrected: Vec<SettingChange>,
    /// No slip explains the first failure, and it is in the casino's own record or under a seed that
    /// its hash proves.
    pub blames_casino: bool,
}

/// Other values of assumed settings, under which everything matches.
#[derive(Debug)]
pub struct Explanation {
    pub changes: Vec<SettingChange>,
    pub effects: Vec<Effect>,
}

/// Looks for the cause of the first findings. If assumed settings explain all failures, they are
/// withdrawn.
pub fn diagnose<'a>(mut verified: Verified<'a>, options: &Options) -> (Verified<'a>, Diagnosis) {
    let declared_rules = declared_rules::find(&verified, options);
    if let Some(at_stake) = declared_rules::stake_on_unusual_settings(&verified, options) {
        verified = verified.with_unusual_settings_at(at_stake);
    }
    let tried = options.given.tried.iter();
    let mut corrected: Vec<_> =
        tried.map(|(&key, value)| SettingChange::setting(key, value)).collect();
    let Some((epoch, mut changes)) = assumptions::explain(&verified, options) else {
        let mut hints = slips::hints(&verified, options);
        let mut blames_casino =
            !hints.iter().any(|hint| hint.slip.may_clear_casino()) && is_casinos_fault(&verified);
        if let Some(at) = first_link_between_players(&verified) {
            blames_casino &= at > 0;
            hints.insert(
                if at == 0 { 0 } else { hints.len() },
                Hint::new(Slip::SeveralAccounts, None),
            );
        }
        return (
            verified,
            Diagnosis { explanation: None, hints, declared_rules, corrected, blames_casino },
        );
    };
    changes.sort_by_key(|change| change.of.to_string());
    corrected.retain(|inferred| changes.iter().all(|change| change.of != inferred.of));
    let effects = effects::of(&changes, &verified.epochs[epoch], &options.given);
    let hint = Hint::new(Slip::AssumedSettings(changes.clone()), Retry::Again(changes.clone()));
    let explanation = Some(Explanation { changes, effects });
    let diagnosis = Diagnosis {
        explanation,
        hints: vec![hint],
        declared_rules,
        corrected,
        blames_casino: false,
    };
    (verified.doubting_assumptions(), diagnosis)
}

/// The place among the findings of the first broken link that may only be where one player's seeds
/// end and another's begin.
fn first_link_between_players(verified: &Verified) -> Option<usize> {
    verified.tally().findings.listed().into_iter().position(|finding| {
        let is_link = matches!(finding.checked.mismatch(), Some(Mismatch::BrokenLink(_)))
            || finding.checked == Reason::NotOneChain.into();
        let is_of_anyone = |index: usize| verified.epochs[index].may_be_of_any_player();
        finding.checked == Reason::SeveralChains.into()
            || (is_link && finding.at.epoch.is_some_and(is_of_anyone))
    })
}

/// Whether the first finding is a failure that cannot come from how a person kept their notes.
fn is_casinos_fault(verified: &Verified) -> bool {
    let listed = verified.tally().findings.listed();
    let Some(first) = listed.first().filter(|first| first.checked.fails()) else { return false };
    let is_noted = first.record().map_or(verified.history.sources.has_notes, Round::is_notes);
    if !is_noted {
        return true;
    }
    let is_seed_proved =
        first.at.epoch.is_some_and(|index| verified.epochs[index].commitment_check.is_passed());
    // A round that is listed twice or out of place in notes is most likely a slip of the pen.
    let is_of_round = matches!(first.check, Check::Cards | Check::Play | Check::Payout);
    let matches_seeds = first.check == Check::Cards || verified.tally().of(Check::Cards).passed > 0;
    // Payouts that are too high suggest that a column means something else, such as a running total.
    let is_overpaid = |it: &&Finding| matches!(it.checked.mismatch(), Some(Mismatch::Payout { paid, due, .. }) if paid.value > *due);
    let may_be_misread = first.check == Check::Payout && listed.iter().any(is_overpaid);
    is_seed_proved && is_of_round && matches_seeds && !may_be_misread
}
