//! A probe's saved result, as an audit reads it. The tests are not run again.

use super::Cause;
use super::live_test::LiveTest;
use super::problem::{AuditChecks, AuditProblem};
use crate::diagnose::SHOWN_BY_OFFERS;
use crate::game::{Amount, Game};
use crate::profile::Origin;
use crate::record::{parse_json, typed};
use crate::settings::Table;
use crate::verdict::{Check, Verdict};
use crate::verify::{ByCurrency, ResolvedEpoch};
use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

const TESTS: usize = 39;

#[derive(Debug, Clone, Deserialize)]
pub struct LiveResult {
    pub verdict: Verdict,
    pub summary: Vec<String>,
    profile: String,
    game: Game,
    pub checks: Vec<LiveTest>,
    pub not_proven: Vec<String>,
    verification: Option<ProbeSettings>,
    // The result of an earlier release has none of these.
    #[serde(default)]
    pub causes: Vec<Cause>,
    pub date: Option<String>,
    pub requests_overlapped: Option<bool>,
    #[serde(default)]
    pub figures: BTreeMap<String, u64>,
}

/// The settings under which the probe verified its rounds, and the money that it found owed.
#[derive(Debug, Clone, Deserialize)]
struct ProbeSettings {
    given: Map<String, Value>,
    stated: Map<String, Value>,
    declared: Map<String, Value>,
    assumed: Map<String, Value>,
    #[serde(default)]
    owed: Vec<OwedByTable>,
}

#[derive(Debug, Clone, Deserialize)]
struct OwedByTable {
    currency: Option<String>,
    amount: Amount,
}

impl ProbeSettings {
    fn first_difference(&self, table: &Table) -> Option<(&String, &Value)> {
        let mut all =
            [&self.given, &self.stated, &self.declared, &self.assumed].into_iter().flatten();
        let own = |name: &str| table.get(name.parse().ok()?).map(|value| typed(&value));
        // The probe's rounds may have settled a rule that the capture's did not, or the reverse.
        let profile = table.profile.settings(Some(table.game)).ok();
        let is_guess = |key| profile.is_some_and(|profile| profile.is_marked_assumed(key));
        let is_open = |name: &str| {
            let key =
                name.parse().ok().filter(|key| SHOWN_BY_OFFERS.contains(key) || is_guess(*key));
            key.is_some_and(|key| match table.origin(key) {
                Origin::Assumed => self.declared.contains_key(name),
                origin => origin == Origin::Declared && self.assumed.contains_key(name),
            })
        };
        all.find(|(name, value)| own(name).is_some_and(|own| own != **value) && !is_open(name))
    }
}

impl LiveResult {
    pub fn parse(text: &str) -> Result<Self> {
        const NO_PROBE: &str = "this is not what `bjverify probe --json` prints";
        let result: Self = parse_json(text).context(NO_PROBE)?;
        ensure!(result.checks.len() >= TESTS, "{NO_PROBE}: it has fewer than its {TESTS} tests");
        Ok(result)
    }

    pub(super) fn check(&self, epochs: &[ResolvedEpoch], checks: &mut AuditChecks) -> Result<()> {
        let is_probed = |table: &&Table| {
            table.game == self.game && table.profile.name.eq_ignore_ascii_case(&self.profile)
        };
        let Some(table) = epochs.iter().map(|epoch| &*epoch.table).find(is_probed) else {
            let (profile, game) = (&self.profile, self.game);
            bail!("the probe is of {profile} {game}, and these records are not");
        };
        let difference = self.verification.as_ref().and_then(|it| it.first_difference(table));
        if let Some((name, value)) = difference {
            bail!("the probe is of a table with {name} {value}, and these records are not");
        }
        for test in &self.checks {
            match test.verdict {
                Verdict::Pass => checks.pass_many(Check::Live, test.has_passed().into()),
                // The report lists one finding for each cause, which may have failed several tests.
                Verdict::Fail => checks.fail_many(Check::Live, 1),
                _ => checks
                    .record_overall(Check::Live, AuditProblem::LiveTest(Box::new(test.clone()))),
            }
        }
        // A probe also verifies its own rounds, and may have been cut short.
        if self.checks.iter().all(|test| test.verdict < self.verdict) {
            let (verdict, summary) = (self.verdict, self.summary.join(" "));
            checks.record_overall(Check::Live, AuditProblem::Probe { verdict, summary });
        }
        Ok(())
    }

    pub fn add_owed_to(&self, owed: &mut ByCurrency) {
        for OwedByTable { currency, amount } in self.verification.iter().flat_map(|it| &it.owed) {
            owed.add(currency.clone(), &amount.value);
        }
    }
}
