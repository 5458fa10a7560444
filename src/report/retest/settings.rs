//! The rules and prices that differ between two audits.

use super::Retest;
use crate::audit::{Cause, EarlierAudit, category_name};
use crate::diagnose::SHOWN_BY_OFFERS;
use crate::profile::{Key, Scope};
use crate::settings::Choice;
use crate::verdict::Check;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChangedSetting {
    pub setting: String,
    /// Null if the table did not have the setting.
    pub before: Option<Value>,
    pub now: Option<Value>,
}

/// The figure that counts the rounds which this setting decides, if there is one.
pub(super) fn figure_of(key: Key) -> Option<String> {
    Some(match key {
        Key::Price(bet, won) if bet.categories().contains(&won) => category_name(bet, won),
        Key::BlackjackPays => "winning_naturals".into(),
        Key::DealerHitsSoft17 => "dealer_soft_17s".into(),
        Key::SplitDeal | Key::SplitPlaysFirst | Key::SplitListedFirst => "splits".into(),
        _ => return None,
    })
}

impl ChangedSetting {
    /// Whether this change alone could make the cause go away.
    pub(super) fn bears_on(&self, cause: &Cause) -> bool {
        let Ok(key) = self.setting.parse::<Key>() else { return false };
        match (cause.source.check, figure_of(key)) {
            (_, Some(figure)) if key.scope() == Scope::Money => {
                cause.source.needs.contains(&figure)
                    || key.bet().is_some_and(|bet| cause.source.check == Some(bet.rule()))
            }
            (Some(Check::Payout), _) => key.scope() == Scope::Money || key == Key::Ties,
            (Some(Check::Cards), _) => key.scope() != Scope::Money,
            (Some(check), _) => {
                key.scope() == Scope::Play
                    && (check == Check::Play
                        || (Check::Soft17..=Check::InsuranceOffer).contains(&check))
            }
            (None, _) => false,
        }
    }
}

impl Retest<'_> {
    pub(super) fn changed_settings(&self, earlier: &EarlierAudit) -> Vec<ChangedSetting> {
        let dropped = earlier
            .settings
            .iter()
            .flat_map(Map::keys)
            .filter(|key| !self.settings.contains_key(*key));
        let mut changed = Vec::new();
        for key in self.settings.keys().chain(dropped) {
            let (before, now) = (earlier.setting(key).cloned(), self.settings.get(key).cloned());
            // The result of an earlier release lists only the settings that its checks used.
            let is_known = before.is_some() || earlier.settings.is_some();
            if is_known && before != now && !self.is_shown_by_one_audit(key, earlier) {
                changed.push(ChangedSetting { setting: key.clone(), before, now });
            }
        }
        changed
    }

    /// Whether the rounds settled a rule in one audit that the other only assumed.
    fn is_shown_by_one_audit(&self, name: &str, earlier: &EarlierAudit) -> bool {
        let Some(key) = name.parse().ok() else { return false };
        let is_shown_now = self.diagnosis.corrected.iter().any(|it| it.of == Choice::Setting(key));
        (is_shown_now && earlier.assumed.contains_key(name))
            || (SHOWN_BY_OFFERS.contains(&key)
                && self.report.assumed.contains_key(name)
                && earlier.declared.contains_key(name))
    }
}
