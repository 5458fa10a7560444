//! What an audit adds to a result.

use super::causes::{causes, in_order_of_causes};
use super::findings::{ExtraRows, finding_row};
use super::opening::{Audience, Opening};
use super::parts::{AuditPart, Described, InputHash};
use super::result::{Part, Report};
use super::rows::{CheckRow, FindingRow, Owed, Status};
use super::words::table::{algorithm, rules};
use super::words::{audit as words, checks};
use super::worked::worked;
use crate::audit::{AuditChecks, Audited, Document, Role, SeedOrder, Survey};
use crate::diagnose::Diagnosis;
use crate::game::Game;
use crate::record::{History, Time};
use crate::settings::Unfairness;
use crate::text::{counted, grouped, printable, without_folders};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Tally, Verified};
use anyhow::Result;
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
        let extra = ExtraRows::of(checks, epochs, words::word);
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
        let (summary, said) = (opening.lines(), opening.lines_with_figures());
        report.summary = summary;
        report.add_to_summary(&measured);
        let opening = report.summary.iter().filter(|line| !said.contains(line)).cloned().collect();
        let inputs = history.inputs.iter();
        let inputs = inputs
            .map(|input| InputHash { file: input.name.clone(), sha256: input.sha256.clone() });
        let example = survey.example.as_ref();
        let worked = example.map(|example| worked(example, &epochs[example.epoch])).transpose()?;
        let all_findings = tally.findings.all().map(|findings| {
            let rows =
                findings.map(|finding| FindingRow { record: None, ..finding_row(finding, epochs) });
            in_order_of_causes(rows.chain(extra.findings().cloned()).collect())
        });
        let short_names = short_names(history, &mut measured.documents);
        let audit = AuditPart {
            version: env!("CARGO_PKG_VERSION"),
            command: String::new(),
            inputs: inputs.collect(),
            period: survey.times.period.as_ref().map(|ends| ends.each_ref().map(Time::to_string)),
            causes: causes(tally, &extra, epochs, &measured.statuses),
            measured,
            command_to_share: String::new(),
            unused_seeds: history.supplied.unused().map(|(_, seed)| seed.clone()).collect(),
            timed_rounds: survey.times.rounds,
            short_names,
            opening,
            tables,
            worked: worked.flatten(),
            all_findings: all_findings.unwrap_or_default(),
        };
        for (id, _) in audit.unmatched_statuses() {
            let warning = format!("the plan has [findings.{id}], and no finding has that id");
            report.warnings.push(warning);
        }
        Ok(report.with(Part::Audit(Box::new(audit))))
    }

    fn add_to_summary(&mut self, measured: &Audited) {
        let SeedOrder { commitment_first, not_shown } = measured.seed_order;
        let pairs = counted(self.counts.epochs, "seed pair");
        if commitment_first > 0 {
            self.summary.push(format!(
                "The recorder saw the commitment before it drew the client seed in {} of {pairs}.",
                grouped(commitment_first)
            ));
        }
        if not_shown > 0 {
            self.summary.push(format!(
                "In {} of {pairs}, the table had the client seed before it showed its commitment, so the house could have picked its seed to suit.",
                grouped(not_shown)
            ));
        }
        if measured.quick {
            self.summary.push("This is a quick audit: the simulations and the screens for picked seeds were left out.".into());
        }
        let is_too_weak =
            |row: &CheckRow| row.id == Check::PickedSeeds && row.status == Status::Skipped;
        if measured.picked_seeds.is_some() && self.checks.iter().any(is_too_weak) {
            self.summary.push("So few rounds cannot show whether the seeds were picked.".into());
        }
        if !measured.has_plan {
            let line =
                "No plan was given, so nothing but the records says how much they should hold.";
            self.summary.push(line.into());
        }
    }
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
    let mut tables: Vec<Described> = Vec::new();
    for table in epochs.iter().map(|epoch| &epoch.table) {
        if tables.iter().all(|known| known.game != table.game) {
            let (game, profile) = (table.game, table.profile.clone());
            tables.push(Described {
                game,
                profile,
                rules: rules(table),
                algorithm: algorithm(table),
                is_unfair: Unfairness::of(table).is_some(),
            });
        }
    }
    tables
}
