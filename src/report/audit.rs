//! What an audit adds to a result.

use super::findings::{ExtraRows, finding_row};
use super::opening::{Audience, Opening};
use super::parts::{AuditPart, Described, InputHash};
use super::result::{Part, Report};
use super::retest::{self, Retest};
use super::rows::Status;
use super::rows::{CheckId, CheckRow, FindingRow, Owed};
use super::words::causes::refusal;
use super::words::table::{algorithm, rules};
use super::words::{audit as words, audit_opening, checks};
use super::worked::worked;
use super::{causes, live_causes};
use crate::audit::{AuditChecks, Audited, Cause, Document, Role, Survey};
use crate::diagnose::Diagnosis;
use crate::game::Game;
use crate::record::{History, Time, typed};
use crate::settings::{Table, Unfairness};
use crate::text::{printable, without_folders};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Tally, Verified};
use anyhow::Result;
use serde_json::{Map, Value};
use std::collections::HashMap;

impl Report {
    pub fn of_audit(
        verified: &Verified,
        diagnosis: &Diagnosis,
        survey: &Survey,
        mut measured: Audited,
        checks: &AuditChecks,
    ) -> Result<Self> {
        let (history, epochs, tally) = (verified.history, &verified.epochs, verified.tally());
        let mut extra = ExtraRows::of(checks, epochs, words::word);
        let of_probe = measured.live.as_ref().map(live_causes::of_saved).unwrap_or_default();
        let tests = measured.live.as_ref().map_or(&[][..], |live| &live.checks);
        let rows = of_probe.iter().filter_map(|cause| {
            live_causes::finding(cause, tests, |_| CheckId::Check(Check::Live))
        });
        extra.rows.extend(rows);
        let mut report = Self::without_summary(verified, diagnosis, &extra)?;
        if let Some(live) = &measured.live {
            let mut owed = tally.owed.clone();
            live.add_owed_to(&mut owed);
            report.owed = Owed::each_of(&owed);
        }
        let tables = described(epochs);
        let games: Vec<Game> = tables.iter().map(|table| table.game).collect();
        report.checks = check_rows(&measured, &games, verified, &extra);
        report.not_proven = not_proven(&measured, tally);
        report.notes.extend(words::notes(&measured, verified));
        let opening = Opening { report: &report, verified, diagnosis, audience: Audience::Auditor };
        let (summary, mut said) = (opening.lines(), opening.lines_with_figures());
        let short_names = short_names(history, &mut measured.documents);
        let causes = causes_of(&report, of_probe, &measured, diagnosis, &short_names);
        let settings = all_settings(epochs);
        let period = survey.times.period.as_ref().map(|ends| ends.each_ref().map(Time::to_string));
        let retest = Retest {
            report: &report,
            verified,
            diagnosis,
            measured: &measured,
            period: &period,
            settings: &settings,
        };
        let changes = measured.since.as_ref().map(|earlier| retest.changes(earlier, &causes));
        let earlier = changes.iter().flat_map(|changes| changes.fixed.iter().chain(&changes.open));
        let names: Vec<String> = causes.iter().chain(earlier).flat_map(Cause::names).collect();
        let (mut only_in_plan, mut warnings) = (Vec::new(), Vec::new());
        for id in measured.remarks_on_causes.keys().filter(|id| !names.contains(id)) {
            match retest.named_in_plan(id) {
                Some(cause) => only_in_plan.push(cause),
                None => warnings.push(format!("the plan has [findings.{id}], but no finding can have that id, so the report leaves it out")),
            }
        }
        report.warnings.append(&mut warnings);
        let inputs = history.inputs.iter();
        let inputs = inputs
            .map(|input| InputHash { file: input.name.clone(), sha256: input.sha256.clone() });
        let example = survey.example.as_ref();
        let worked = example.map(|example| worked(example, &epochs[example.epoch])).transpose()?;
        let all_findings = tally.findings.all().map(|findings| {
            let rows =
                findings.map(|finding| FindingRow { record: None, ..finding_row(finding, epochs) });
            let mut rows: Vec<FindingRow> = rows.chain(extra.findings().cloned()).collect();
            rows.sort_by_cached_key(|row| {
                (
                    causes::index_of(row, &causes),
                    row.account.clone(),
                    row.epoch,
                    row.nonce,
                    row.round,
                )
            });
            rows
        });
        let mut audit = AuditPart {
            version: env!("CARGO_PKG_VERSION"),
            command: String::new(),
            inputs: inputs.collect(),
            period,
            causes,
            changes,
            only_in_plan,
            settings,
            measured,
            command_to_share: String::new(),
            unused_seeds: history.supplied.unused().map(|(_, seed)| seed.clone()).collect(),
            timed_rounds: survey.times.rounds,
            short_names,
            opening: Vec::new(),
            tables,
            worked: worked.flatten(),
            all_findings: all_findings.unwrap_or_default(),
        };
        for cause in &audit.causes {
            report
                .warnings
                .extend(refusal(cause).map(|why| format!("[findings.{}]: {why}", cause.id)));
        }
        said.extend(audit_opening::seed_order(&report, &audit));
        report.summary = audit_opening::summary(summary, &report, &audit);
        audit.opening =
            report.summary.iter().filter(|line| !said.contains(line)).cloned().collect();
        Ok(report.with(Part::Audit(Box::new(audit))))
    }
}

/// The causes in the records and those of the probe, with the plan's remarks, the worst first.
fn causes_of(
    report: &Report,
    of_probe: Vec<Cause>,
    measured: &Audited,
    diagnosis: &Diagnosis,
    short_names: &HashMap<String, String>,
) -> Vec<Cause> {
    let place = |row: &FindingRow| {
        let file = row.file.as_ref().map(|file| {
            short_names.get(file).cloned().unwrap_or_else(|| without_folders(file).into())
        });
        FindingRow { file, ..row.clone() }.place_in_input()
    };
    let is_told_by_probe = |first: &FindingRow| {
        first.check == Check::Live && of_probe.iter().any(|it| it.verdict == first.verdict)
    };
    let mut all = causes::of_groups(
        report.groups.iter().filter(|group| !is_told_by_probe(group.first())),
        "the records",
        place,
    );
    all.iter_mut().for_each(|cause| retest::add_needs(cause, measured, diagnosis));
    all.extend(measured.losing_bets.iter().map(causes::of_losing_bet));
    for cause in of_probe {
        causes::add(&mut all, cause);
    }
    all.iter_mut().for_each(|cause| measured.add_remark_to(cause));
    causes::sort(&mut all);
    all
}

/// If several tables have a setting, the first table's value is given.
fn all_settings(epochs: &[ResolvedEpoch]) -> Map<String, Value> {
    let mut settings = Map::new();
    for setting in first_table_of_each_game(epochs).into_iter().flat_map(|table| table.all()) {
        settings.entry(setting.key.to_string()).or_insert_with(|| typed(&setting.value));
    }
    settings
}

fn first_table_of_each_game<'a>(epochs: &'a [ResolvedEpoch]) -> Vec<&'a Table> {
    let mut tables: Vec<&Table> = Vec::new();
    for table in epochs.iter().map(|epoch| &*epoch.table) {
        if tables.iter().all(|known| known.game != table.game) {
            tables.push(table);
        }
    }
    tables
}

fn check_rows(
    measured: &Audited,
    games: &[Game],
    verified: &Verified,
    extra: &ExtraRows,
) -> Vec<CheckRow> {
    let count = |check| extra.count_with(verified.tally(), check);
    let is_listed = |about: &&checks::About| match about.check {
        Check::Balance | Check::SeedSecret | Check::Live => count(about.check).is_reported(),
        _ => about.game.is_none_or(|game| games.contains(&game)),
    };
    let row = |&checks::About { check, .. }: &checks::About| {
        let row = CheckRow::of(check, verified.tally(), extra);
        let steps = measured.liqd_steps.iter().filter(|step| step.checks.contains(&check));
        let steps = steps.filter(|step| step.covered || row.status != Status::Pass);
        CheckRow {
            steps: Some(steps.map(|step| step.step).collect()),
            detail: words::detail(check, measured, &count(check), verified),
            ..row
        }
    };
    checks::all().filter(is_listed).map(row).collect()
}

fn not_proven(measured: &Audited, tally: &Tally) -> Vec<&'static str> {
    let balances = tally.of(Check::Balance);
    let mut limits = vec![match measured.seed_order.commitment_first {
        0 => "when each commitment was first shown, and so that it came before the client seed",
        _ => {
            "that each commitment came before its client seed: that rests on the recorder's word and clock"
        }
    }];
    if measured.live.is_none() {
        limits.push("how the live service behaves: races between requests, retries, sessions, tampered bets, and what a hand in play gives away");
    }
    limits.push(if balances.passed > 0 && balances.worst == Verdict::Pass {
        "that the balance could be withdrawn, or that the casino deals everyone as it dealt this capture"
    } else {
        "that the money reached the player's balance, or that the casino deals everyone as it dealt this capture"
    });
    limits.push("that no seed was picked: the screens only catch picking that is large enough for their power");
    limits
}

/// Gives every file a name of its own with no folder in it, such as `c.json` and `c.json (2)`.
/// Renames the documents, and returns the names of the records by their paths.
fn short_names(history: &History, documents: &mut [Document]) -> HashMap<String, String> {
    // Each name in use, with the last number added to it. macOS and Windows ignore case, so we do.
    let mut taken = HashMap::<String, u64>::new();
    let mut unique = |path: &str| {
        let base = printable(without_folders(path));
        let (mut name, mut number) =
            (base.to_string(), taken.get(&base.to_lowercase()).map_or(1, |last| *last));
        while taken.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{base} ({number})");
        }
        taken.extend([(name.to_lowercase(), 1), (base.to_lowercase(), number)]);
        name
    };
    // The result names the profile and the strategy elsewhere too, so they keep their names.
    let mut documents: Vec<_> = documents.iter_mut().collect();
    documents.sort_by_key(|it| (it.role != Role::Profile, it.role != Role::Strategy));
    for document in documents {
        document.name = unique(&document.name);
    }
    history.inputs.iter().map(|input| (input.name.clone(), unique(&input.name))).collect()
}

fn described(epochs: &[ResolvedEpoch]) -> Vec<Described> {
    let describe = |table: &Table| Described {
        game: table.game,
        profile: table.profile.clone(),
        rules: rules(table),
        algorithm: algorithm(table),
        is_unfair: Unfairness::of(table).is_some(),
    };
    first_table_of_each_game(epochs).into_iter().map(describe).collect()
}
