//! What has become of the causes that an earlier audit found, or that the plan names.
//! A cause that is gone counts as fixed only if this audit would have found it.

use super::causes;
use super::result::Report;
use super::rows::Status;
use super::words::checks::name;
use super::words::listed;
use crate::audit::{
    Audited, Cause, CauseSource, EarlierAudit, LiveFault, LiveTest, Standing, Test, claim_name,
};
use crate::text::{counted, grouped};
use crate::verdict::{Check, Severity, Verdict};
use crate::verify::Verified;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

/// Only a recorder sees these faults, since an export does not say what was asked or answered.
const SEEN_BY_RECORDER: [&str; 6] = [
    "server-seed-leaked",
    "request-disobeyed",
    "bet-not-requested",
    "offer-withheld",
    "offer-beyond-rules",
    "wallet-short",
];

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Changes {
    /// The earlier causes that were tested again, and are gone.
    pub fixed: Vec<Cause>,
    /// Those that were found again, and those that were not tested again. Their standing says which.
    pub open: Vec<Cause>,
    pub new: Vec<Cause>,
    /// The rules, prices and other settings that differ.
    pub settings: Vec<ChangedSetting>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ChangedSetting {
    pub setting: String,
    /// Null if the table did not have the setting.
    pub before: Option<Value>,
    pub now: Option<Value>,
}

impl Changes {
    pub fn not_retested(&self) -> impl Iterator<Item = &Cause> {
        self.open.iter().filter(|cause| cause.decision.standing == Standing::NotRetested)
    }
}

/// What this audit tested.
pub struct Retest<'a> {
    pub report: &'a Report,
    pub verified: &'a Verified<'a>,
    pub measured: &'a Audited,
}

/// In words, how a cause was tested again, or else why it was not.
type Tested = Result<String, String>;

fn is_found_again(earlier: &Cause, now: &Cause) -> bool {
    match earlier.code.is_empty() {
        true => now.names().contains(&earlier.id),
        false => causes::is_same(earlier, now),
    }
}

impl Retest<'_> {
    /// `causes` are this audit's, with the plan's remarks on them.
    pub fn changes(
        &self,
        earlier: &EarlierAudit,
        causes: &[Cause],
        settings: &Map<String, Value>,
    ) -> Changes {
        let is_known = |now: &Cause| earlier.open_causes().any(|then| is_found_again(then, now));
        let (open, new) = causes.iter().cloned().partition(is_known);
        let mut changes =
            Changes { fixed: Vec::new(), open, new, settings: changed_settings(earlier, settings) };
        for then in earlier.open_causes() {
            if causes.iter().all(|now| !is_found_again(then, now)) {
                let gone = self.settled(then.clone(), Some(earlier));
                let is_fixed = gone.decision.standing == Standing::Fixed;
                (if is_fixed { &mut changes.fixed } else { &mut changes.open }).push(gone);
            }
        }
        changes
    }

    /// The cause that a plan names, though no audit at hand has it. `None` if no cause could have that id.
    pub fn named_in_plan(&self, id: &str) -> Option<Cause> {
        let source = Cause::source_of(id)?;
        let title = source.check.map_or_else(
            || format!("Live test {}", listed(&source.tests)),
            |check| name(check).into(),
        );
        let cause = Cause {
            source,
            findings: 0,
            ..Cause::new(id.into(), "", title, Severity::Low, Verdict::Pass)
        };
        Some(self.settled(cause, None))
    }

    fn settled(&self, mut cause: Cause, earlier: Option<&EarlierAudit>) -> Cause {
        let tested = self.tested(&cause, earlier);
        cause.set_standing(if tested.is_ok() { Standing::Fixed } else { Standing::NotRetested });
        cause.decision.retest = Some(tested.unwrap_or_else(|why| why));
        cause.decision.refused_status = None;
        self.measured.add_remark_to(&mut cause);
        cause
    }

    fn tested(&self, cause: &Cause, earlier: Option<&EarlierAudit>) -> Tested {
        let CauseSource { check, tests, .. } = &cause.source;
        // A probe asks for more than a capture does, so only a probe can clear a leak that one found.
        let needs_probe = !tests.is_empty() && cause.code == LiveFault::SeedLeaked.word();
        match check.filter(|_| !needs_probe) {
            None => self.tested_live(cause),
            Some(check) if tests.is_empty() => self.tested_in_records(cause, check, earlier),
            Some(check) => self
                .tested_in_records(cause, check, earlier)
                .or_else(|why| self.tested_live(cause).map_err(|_| why)),
        }
    }

    fn tested_live(&self, cause: &Cause) -> Tested {
        let Some(live) = &self.measured.live else {
            return Err("Only a probe tests this, and this audit has none.".into());
        };
        let is_judged = |test: &LiveTest| {
            let may_fail_otherwise = Test::named(test.number()).is_ok_and(Test::judges_all_play);
            test.has_passed() || (test.verdict == Verdict::Fail && may_fail_otherwise)
        };
        let CauseSource { tests, provoked_by, needs, .. } = &cause.source;
        // A test that only provoked the fault need not pass, but must have been tried.
        let is_lacking = |number: &&String| {
            let test = live.checks.iter().find(|test| test.number() == *number);
            !test.is_some_and(|test| {
                if tests.contains(number) && cause.verdict != Verdict::Incomplete {
                    is_judged(test)
                } else {
                    test.verdict != Verdict::Incomplete
                }
            })
        };
        let lacking: Vec<&String> = tests.iter().chain(provoked_by).filter(is_lacking).collect();
        if !lacking.is_empty() {
            return Err(format!("The new probe has no result for {}.", listed(lacking)));
        }
        seen_in(needs, &live.figures)
            .map_err(|lacks| format!("The new probe met no case of {lacks}."))?;
        Ok(match &tests[..] {
            [] => "The new probe did not find it.".into(),
            tests => format!("The new probe ran {} again, and did not find it.", listed(tests)),
        })
    }

    fn tested_in_records(
        &self,
        cause: &Cause,
        check: Check,
        earlier: Option<&EarlierAudit>,
    ) -> Tested {
        let (history, epochs) = (self.verified.history, &self.verified.epochs);
        let is_old = |earlier: &EarlierAudit| {
            history
                .inputs
                .iter()
                .all(|it| it.sha256.as_ref().is_some_and(|hash| earlier.has_read(hash)))
        };
        if cause.verdict == Verdict::Fail && earlier.is_some_and(is_old) {
            return Err("These are the same records as before, so they cannot show a fix. Only the rules or options of the audit differ.".into());
        }
        if check == Check::SeedSecret || SEEN_BY_RECORDER.contains(&cause.code.as_str()) {
            if !epochs.iter().any(|epoch| epoch.epoch.header.rest.max_stake.is_some()) {
                return Err(
                    "Only `bjverify capture` sees this, and these records are not a capture."
                        .into(),
                );
            } else if matches!(check, Check::SeedSecret | Check::Balance) {
                return Ok(format!(
                    "A new capture of {} did not show it.",
                    counted(self.report.counts.rounds, "round")
                ));
            }
        }
        let title = name(check);
        let checked = self.report.check(check).map_or(0, |row| row.checked);
        let lacks_proof =
            self.report.check(check).is_some_and(|row| row.status == Status::Incomplete);
        if checked == 0 {
            return Err(format!("The check \"{title}\" had nothing to test."));
        } else if lacks_proof || self.verified.tally().findings.doubt_the_rules() {
            return Err(format!("The check \"{title}\" lacks proof this time."));
        }
        let mut figures = self.measured.figures.clone();
        let claims = self.measured.returns.iter().filter(|row| row.claim_verdict.is_some());
        figures.extend(claims.map(|row| (claim_name(row.bet), 1)));
        seen_in(&cause.source.needs, &figures)
            .map_err(|lacks| format!("These records have no case of {lacks}."))?;
        // A rare fault is not cleared by a few rounds.
        let usual_gap =
            earlier.map_or(0, |earlier| earlier.times_checked(check)) / cause.findings.max(1);
        if cause.verdict == Verdict::Fail
            && cause.source.needs.is_empty()
            && 2 * checked < usual_gap
        {
            return Err(format!(
                "It showed once in {}, and only {} were checked this time.",
                counted(usual_gap, "case"),
                grouped(checked)
            ));
        }
        Ok(format!(
            "The check \"{title}\" tested {}, and did not find it.",
            counted(checked, "case")
        ))
    }
}

/// The error lists the needs that were never met.
fn seen_in(needs: &[String], figures: &BTreeMap<String, u64>) -> Result<(), String> {
    let lacking: Vec<&String> =
        needs.iter().filter(|need| figures.get(*need).is_none_or(|&count| count == 0)).collect();
    if lacking.is_empty() { Ok(()) } else { Err(listed(lacking)) }
}

fn changed_settings(earlier: &EarlierAudit, settings: &Map<String, Value>) -> Vec<ChangedSetting> {
    let dropped =
        earlier.settings.iter().flat_map(Map::keys).filter(|key| !settings.contains_key(*key));
    let mut changed = Vec::new();
    for key in settings.keys().chain(dropped) {
        let (before, now) = (earlier.setting(key).cloned(), settings.get(key).cloned());
        // The result of an earlier release lists only the settings that its checks used.
        let is_known = before.is_some() || earlier.settings.is_some();
        if is_known && before != now {
            changed.push(ChangedSetting { setting: key.clone(), before, now });
        }
    }
    changed
}
