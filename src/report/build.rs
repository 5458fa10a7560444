//! Turns a tally into a result.

use super::gaps::gap_row;
use super::opening::opening;
use super::result::{Coverage, EpochRow, Owed};
use super::words::{self, sentence};
use super::{CheckRow, FindingRow, HintRow, Report, Status};
use crate::diagnose::Diagnosis;
use crate::game::decimal;
use crate::profile::{Origin, Scope, Setting};
use crate::record::{Time, typed};
use crate::settings::{Table, Unfairness};
use crate::text::{counted, quoted};
use crate::vectors::Compared;
use crate::verdict::{Check, Verdict};
use crate::verify::{Finding, LISTED, ResolvedEpoch, Tally, Verified};
use anyhow::Result;
use serde_json::Map;
use std::collections::HashSet;
use std::sync::Arc;

const NOT_PROVEN: [&str; 3] = [
    "that the commitment was shown before the client seed was chosen: only what you saw at the time shows that",
    "that the house did not pick its seed from many; an audit screens a long history for that",
    "that the record is what the table showed, or that the money reached your balance",
];

impl Report {
    pub fn of_history<W>(verified: &Verified<W>, diagnosis: &Diagnosis) -> Result<Self> {
        let Verified { history, epochs, tally, .. } = verified;
        let mut report =
            Self::of(tally, epochs, Check::of_records().chain(tally.occasional_checks()));
        report.profile = epochs.first().map(|epoch| epoch.table.profile.name.clone());
        report.game = epochs.first().map(|epoch| epoch.table.game);
        report.hints = diagnosis.hints.iter().map(HintRow::from).collect();
        report.unread_files.clone_from(&history.unread_files);
        let terms = diagnosis.reliances.iter().map(|it| format!("{}={}", it.key, it.declared));
        report.declared_terms = terms.collect();
        report.not_proven = NOT_PROVEN.to_vec();
        let mut tables = HashSet::new();
        for epoch in epochs.iter().filter(|epoch| tables.insert(Arc::as_ptr(&epoch.table))) {
            report.add_table(&epoch.table, tally);
        }
        if history.other_bets > 0 && tally.counts.rounds > 0 {
            let bets = counted(history.other_bets, "bet");
            report
                .notes
                .push(format!("The input lists {bets} on other games, which were not checked"));
        }
        for sheet in history.other_sheets.iter().take(LISTED) {
            report.notes.push(format!(
                "The sheet {} has no column of cards, and was not read",
                quoted(sheet)
            ));
        }
        if history.repeats_merged > 0 {
            let bets = counted(history.repeats_merged, "bet");
            report.notes.push(format!("The input lists {bets} twice, which were merged"));
        }
        if let (1, Some(&entry)) =
            (tally.counts.rounds, epochs.iter().find_map(|epoch| epoch.epoch.rounds.first()))
        {
            report.lone_round = Some(*history.round(entry)?.round);
        }
        report.summary = opening(&report, tally, diagnosis);
        Ok(report)
    }

    pub fn of_vectors(tally: &Tally, compared: &[Compared]) -> Self {
        use Check::*;
        let checks = [Settings, Commitment, Stream, Position, Cards, Play, Payout, Forgeries];
        let mut report =
            Self::of(tally, &[], checks.into_iter().filter(|&check| tally.of(check).all() > 0));
        report.summary = vec![match report.findings.first() {
            Some(FindingRow { file: Some(file), round: Some(index), message, .. }) => {
                sentence(&format!("in vector {index} of {file}, {message}"))
            }
            Some(first) => sentence(&first.message),
            None => {
                format!("In {}, every field given agrees.", counted(tally.counts.rounds, "vector"))
            }
        }];
        let row = |finding| finding_row(finding, &[]);
        let named = compared.iter().map(|it| (it.name.clone(), it.finding.as_ref().map(row)));
        report.vectors = named.collect();
        report
    }

    fn of(tally: &Tally, epochs: &[ResolvedEpoch], checks: impl Iterator<Item = Check>) -> Self {
        Self {
            format: "bjverify-result/1",
            verdict: tally.verdict(),
            summary: Vec::new(),
            profile: None,
            game: None,
            assumed: Map::new(),
            declared: Map::new(),
            stated: Map::new(),
            given: Map::new(),
            counts: tally.counts,
            coverage: Coverage {
                cards: tally.of(Check::Cards).into(),
                play: tally.of(Check::Play).into(),
                payouts: (&tally.payouts).into(),
                links: tally.of(Check::Chain).into(),
                other_nonces: epochs
                    .iter()
                    .map(|epoch| epoch.epoch.header.rest.other_nonces().len() as u64)
                    .sum(),
            },
            owed: Owed::each_of(&tally.owed),
            at_stake: Owed::each_of(&tally.findings.at_stake().total()),
            epochs: epochs.iter().map(|epoch| epoch_row(epoch, tally)).collect(),
            checks: checks.map(|check| CheckRow::of(check, tally)).collect(),
            findings: tally
                .findings
                .listed()
                .into_iter()
                .map(|finding| finding_row(finding, epochs))
                .collect(),
            findings_total: tally.findings.total(),
            gaps: tally.gaps.iter().map(gap_row).collect(),
            gaps_total: tally.gaps_total,
            hints: Vec::new(),
            notes: tally.notes.iter().map(words::note).collect(),
            unread_files: Vec::new(),
            not_proven: Vec::new(),
            audit: None,
            review: None,
            proof: None,
            declared_terms: Vec::new(),
            lone_round: None,
            vectors: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Of several tables, the first to have a setting speaks for it.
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

fn epoch_row(epoch: &ResolvedEpoch, tally: &Tally) -> EpochRow {
    EpochRow {
        epoch: epoch.number,
        commitment: epoch.commitment.clone(),
        client_seed: epoch.epoch.header.client_seed.clone(),
        rounds: epoch.epoch.rounds.len() as u64,
        verdict: tally.epochs.get(&epoch.index).copied().unwrap_or_default(),
    }
}

impl CheckRow {
    pub(super) fn of(id: Check, tally: &Tally) -> Self {
        let count = tally.of(id);
        let reason = count.reason.as_ref().map(words::reason);
        let (status, reason) = match count.worst {
            Verdict::Fail | Verdict::Overstated => (Status::Fail, None),
            _ if count.failed > 0 => (Status::Flag, None),
            _ if count.passed > 0 => {
                (Status::Pass, reason.map(|reason| format!("not everywhere: {reason}")))
            }
            _ => (Status::Skipped, reason.or_else(|| Some(words::idle(id).into()))),
        };
        Self {
            id,
            status,
            checked: count.checked(),
            failed: count.failed,
            verdict: count.worst,
            reason,
            steps: None,
            detail: None,
        }
    }
}

pub(super) fn finding_row(finding: &Finding, epochs: &[ResolvedEpoch]) -> FindingRow {
    let (at, record) = (&finding.at, finding.record());
    let epoch = at.epoch.map(|index| &epochs[index]);
    let wording = words::finding(finding, epoch);
    let draws = match (&at.exhibit, epoch, wording.place) {
        (Some(exhibit), Some(epoch), Some(_)) => exhibit.draws(&epoch.table),
        _ => Vec::new(),
    };
    FindingRow {
        check: finding.check,
        verdict: finding.verdict(),
        rule: finding.rule(),
        place: wording.place,
        expected: wording.expected,
        recorded: wording.recorded,
        owed: (!finding.owed.is_zero()).then(|| decimal(&finding.owed)),
        at_stake: Owed::each_of(&finding.at_stake.total()),
        message: wording.message,
        rounds: (finding.times > 1 && !finding.is_open_gap()).then_some(finding.times),
        file: at.file.clone(),
        line: at.line,
        epoch: epoch.map(|epoch| epoch.number),
        round: at.round,
        nonce: at.nonce,
        id: record.and_then(|round| round.id.clone()),
        time: record.and_then(|round| round.time.clone()),
        bet_number: record.and_then(|round| round.bet_number.clone()),
        whereabouts: whereabouts(finding, epochs),
        kind: finding.kind(),
        record: record.filter(|round| round.length() > 0).cloned(),
        draws,
    }
}

/// A hand goes by one number, unless its nonce is that of a whole shoe.
fn whereabouts(finding: &Finding, epochs: &[ResolvedEpoch]) -> Vec<String> {
    let (at, record) = (&finding.at, finding.record());
    let epoch = at.epoch.map(|index| &epochs[index]);
    let is_named_by_nonce =
        at.nonce.is_some() && epoch.is_some_and(|epoch| epoch.table.cut_place().is_none());
    let bet = record.and_then(|round| round.reference());
    let time = record.and_then(|round| round.time.as_ref()).map(Time::of);
    let parts = [
        epoch.filter(|_| epochs.len() > 1).map(|epoch| format!("seed pair {}", epoch.number)),
        at.nonce.map(|nonce| format!("nonce {nonce}")),
        at.round.filter(|_| !is_named_by_nonce).map(|round| format!("round {round}")),
        bet.map(|bet| format!("bet {}", quoted(&bet.to_string()))),
        time.map(|time| time.to_string().chars().take(80).collect()),
    ];
    parts.into_iter().flatten().collect()
}
