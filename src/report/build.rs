//! Turns a verification, and any extra checks, into a result.

use super::accounts::EpochRows;
use super::findings::{ExtraRows, finding_row, question_row};
use super::gaps::gap_row;
use super::groups::groups;

use super::opening::{Audience, Opening};
use super::result::{Part, Report};
use super::rows::{CheckId, CheckRow, Coverage, FindingRow, HintRow, Owed, Status};
use super::words::{self, sentence};
use crate::diagnose::Diagnosis;
use crate::game::Game;
use crate::profile::{Origin, Scope, Setting};
use crate::record::typed;
use crate::settings::{SettingChange, Table, Unfairness};
use crate::text::{counted, joined, quoted};
use crate::vectors::Compared;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, LISTED, ResolvedEpoch, Tally, Verified, representative};
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::Arc;

const NOT_PROVEN: [&str; 3] = [
    "that the hashed server seed (the commitment) was shown before the client seed was chosen: only what you saw at the time shows that",
    "that the casino did not pick its seed from many; an audit screens a long history for that",
    "that these are the cards that the table showed, or that the money reached your balance",
];

impl Report {
    pub fn of_history(verified: &Verified, diagnosis: &Diagnosis) -> Result<Self> {
        let mut report = Self::without_summary(verified, diagnosis, &ExtraRows::default())?;
        report.advise_player(verified, diagnosis);
        report.summary =
            Opening { report: &report, verified, diagnosis, audience: Audience::of(verified) }
                .lines();
        Ok(report.with(Part::Verdict))
    }

    pub(super) fn without_summary(
        verified: &Verified,
        diagnosis: &Diagnosis,
        extra: &ExtraRows,
    ) -> Result<Self> {
        let (history, epochs, tally) = (verified.history, &verified.epochs, verified.tally());
        let checks = Check::of_records().chain(tally.checks_if_present());
        let mut report = Self::of(tally, extra, epochs, checks);
        report.profile = epochs.first().map(|epoch| epoch.table.profile.name.clone());
        report.game = epochs.first().map(|epoch| epoch.table.game);
        let has_rounds = |game: &Game| {
            epochs.iter().any(|it| it.table.game == *game && !it.epoch.rounds.is_empty())
        };
        report.games = Game::ALL.iter().copied().filter(has_rounds).collect();
        report.casino = casino(verified);
        report.epochs = EpochRows::of(verified, extra);
        report.add_accounts(verified);
        report.groups = groups(tally, extra, epochs);
        report.hints = diagnosis.hints.iter().map(HintRow::from).collect();
        if let Some(explanation) = &diagnosis.explanation
            && let Some(first) = report.findings.first_mut()
        {
            first.fixes = explanation.changes.iter().map(SettingChange::fix).collect();
        }
        report.unread_files.clone_from(&history.unread_files);
        report.not_proven = NOT_PROVEN.to_vec();
        let mut tables = HashSet::new();
        for epoch in epochs.iter().filter(|epoch| tables.insert(Arc::as_ptr(&epoch.table))) {
            report.add_table(&epoch.table, tally);
        }
        let notes = &mut report.notes;
        let left_out = history.left_out.iter().take(LISTED);
        notes.extend(
            left_out.map(|it| {
                sentence(&words::left_out::note(it, history)).trim_end_matches('.').into()
            }),
        );
        if history.repeats_merged > 0 {
            let bets = counted(history.repeats_merged, "bet");
            notes.push(format!("The files have {bets} twice, and each was counted once"));
        }
        let first_round = epochs.iter().find_map(|epoch| epoch.epoch.rounds.first());
        if let (1, Some(&entry)) = (tally.counts.rounds, first_round) {
            report.lone_round = Some(*history.round(entry)?.round);
        }
        Ok(report)
    }

    pub fn of_vectors(compared: &Compared) -> Self {
        use Check::*;
        let mut extra = ExtraRows::of(&compared.checks, &[], words::vectors::word);
        // Name each vector by its id or its number. The usual words would call it a round or a bet.
        for row in &mut extra.rows {
            let name = row.id.as_ref().map(|id| quoted(&id.to_string()));
            row.whereabouts = vec![format!("vector {}", name.unwrap_or(joined(row.round, "")))];
        }
        let checks = [Settings, Commitment, Stream, Position, Cards, Play, Payout, Forgeries];
        let checks = checks.into_iter().filter(|check| extra.counts.contains_key(check));
        let mut report =
            Self { counts: compared.counts, ..Self::of(&Tally::default(), &extra, &[], checks) };
        report.summary = vec![match report.findings.first() {
            Some(first @ FindingRow { file: Some(file), message, .. }) => {
                sentence(&format!("in {} of {file}, {message}", first.place_without_file()))
            }
            Some(first) => sentence(&first.message),
            None => {
                format!("In {}, every field given agrees.", counted(report.counts.rounds, "vector"))
            }
        }];
        let with_row = |(name, at): &(String, Option<usize>)| {
            (name.clone(), at.map(|at| extra.rows[at].clone()))
        };
        report.with(Part::Vectors(compared.vectors.iter().map(with_row).collect()))
    }

    fn of(
        tally: &Tally,
        extra: &ExtraRows,
        epochs: &[ResolvedEpoch],
        checks: impl Iterator<Item = Check>,
    ) -> Self {
        let all_counts: Vec<Count> =
            Check::ALL.iter().map(|&check| extra.count_with(tally, check)).collect();
        let listed =
            tally.findings.listed().into_iter().map(|finding| finding_row(finding, epochs));
        let mut findings: Vec<FindingRow> = listed.chain(extra.findings().cloned()).collect();
        findings.sort_by_key(|finding| Reverse(finding.verdict));
        let (important, others): (Vec<_>, Vec<_>) =
            tally.notes.iter().partition(|note| note.qualifies_verdict());
        let headers = epochs.iter().map(|epoch| &epoch.epoch.header.rest);
        Self {
            verdict: Count::verdict_of(&all_counts),
            counts: tally.counts,
            coverage: Coverage {
                cards: (&extra.count_with(tally, Check::Cards)).into(),
                play: (&extra.count_with(tally, Check::Play)).into(),
                payouts: (&tally.payouts).into(),
                links: tally.of(Check::Chain).into(),
                other_nonces: headers.map(|header| header.other_nonces().len() as u64).sum(),
            },
            owed: Owed::each_of(&tally.owed),
            at_stake: Owed::each_of(&tally.findings.at_stake().total()),

            checks: checks.map(|check| CheckRow::of(check, tally, extra)).collect(),
            questions: tally
                .findings
                .listed()
                .into_iter()
                .filter_map(|it| question_row(it, epochs))
                .collect(),
            findings: representative(findings, LISTED, FindingRow::kind),
            findings_total: tally.findings.total() + extra.findings().count() as u64,
            gaps: tally.gaps.iter().map(gap_row).collect(),
            gaps_total: tally.gaps_total,
            notes_in_summary: important.len(),
            notes: important.into_iter().chain(others).map(words::note).collect(),
            ..Self::default()
        }
    }

    /// If several tables have a setting, the first table's value is shown.
    fn add_table(&mut self, table: &Table, tally: &Tally) {
        self.add_setting(table.profile_origin, "profile".into(), &table.profile.name);
        for setting in table.all().filter(|setting| is_shown(setting, tally)) {
            self.add_setting(setting.origin, setting.key.to_string(), &setting.value);
        }
        if let Some(reach) = words::reach(&table.scheme).map(String::from)
            && !self.notes.contains(&reach)
        {
            self.notes.push(reach);
        }
        if let Some(warning) = Unfairness::of(table).as_ref().map(words::unfairness)
            && !self.warnings.contains(&warning)
        {
            self.warnings.push(warning);
        }
    }

    fn add_setting(&mut self, origin: Origin, key: String, value: &str) {
        let settings = match origin {
            Origin::Given => &mut self.given,
            Origin::Stated => &mut self.stated,
            Origin::Declared => &mut self.declared,
            Origin::Assumed => &mut self.assumed,
        };
        settings.entry(key).or_insert_with(|| typed(value));
    }
}

/// The player's own name for the casino comes before the profile's.
fn casino(verified: &Verified) -> Option<String> {
    let of_profile = |epoch: &ResolvedEpoch| epoch.table.profile.casino.clone();
    let of_all = verified.epochs.first().and_then(of_profile).filter(|first| {
        verified.epochs.iter().all(|epoch| epoch.table.profile.casino.as_ref() == Some(first))
    });
    verified.history.casino.clone().or(of_all)
}

/// Whether a setting was given, or belongs to a check that ran.
fn is_shown(setting: &Setting, tally: &Tally) -> bool {
    let has_finding = |check| tally.findings.listed().iter().any(|finding| finding.check == check);
    match setting.key.scope() {
        _ if setting.origin == Origin::Given => true,
        Scope::Protocol | Scope::Cards => true,
        Scope::Play => tally.of(Check::Play).checked() > 0 || tally.verdict() != Verdict::Pass,
        Scope::Money => {
            let was_staked = setting.key.bet().is_none_or(|bet| tally.bets_seen.contains(&bet));
            was_staked && (tally.payouts.checked() > 0 || has_finding(Check::Payout))
        }
    }
}

impl CheckRow {
    pub(super) fn of(id: Check, tally: &Tally, extra: &ExtraRows) -> Self {
        let count = extra.count_with(tally, id);
        let status = Status::of(count.worst, count.passed > 0);
        let own = count.reason.iter().map(|why| (why.verdict(), why.code(), words::reason(why)));
        let of_extra = extra.rows.iter().filter(|row| row.check == id);
        let mut omissions =
            own.chain(of_extra.map(|row| (row.verdict, row.code, row.message.clone())));
        let has_failed = matches!(status, Status::Fail | Status::Flag);
        let worst = omissions.find(|(verdict, ..)| *verdict == count.worst && !has_failed);
        let (reason_code, reason) = worst.map(|(_, code, words)| (code, words)).unzip();
        let reason = match reason {
            Some(reason) if count.passed > 0 => Some(format!("not everywhere: {reason}")),
            None if status == Status::Skipped => Some(words::nothing_to_check(id).into()),
            reason => reason,
        };
        Self {
            id: CheckId::Check(id),
            status,
            checked: count.checked(),
            failed: count.failed,
            verdict: count.worst,
            reason,
            reason_code,
            steps: None,
            detail: None,
            live: None,
        }
    }
}
