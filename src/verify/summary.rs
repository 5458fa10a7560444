//! Puts an outcome into words.

use super::{Check, EpochRow, Hint, Outcome, Prepared, Report, Tally};
use crate::game::Bet;
use crate::profile::{Origin, Scope, Setting};
use crate::record::{History, typed};
use crate::text::{counted, grouped, joined};
use crate::verdict::Verdict;
use serde_json::Map;
use std::collections::HashSet;
use std::sync::Arc;

const NOT_PROVEN: [&str; 3] = [
    "that the commitment was shown before the client seed was chosen: only what you saw at the time shows that",
    "that the house did not pick its seed from many; `bjverify audit` screens a long history for that",
    "that the record is what the table showed, or that the money reached your balance",
];

impl Report {
    /// A result with no epochs behind it.
    pub fn of(tally: &Tally, checks: impl Iterator<Item = Check>, summary: Vec<String>) -> Self {
        Self {
            format: "bjverify-result/1",
            verdict: tally.verdict(),
            summary,
            profile: None,
            game: None,
            assumed: Map::new(),
            declared: Map::new(),
            stated: Map::new(),
            given: Map::new(),
            counts: tally.counts,
            epochs: Vec::new(),
            checks: checks.map(|check| tally.result(check, idle_reason(check))).collect(),
            findings: tally.findings().cloned().collect(),
            findings_total: tally.finding_count,
            gaps: tally.gaps.clone(),
            hints: Vec::new(),
            notes: tally.notes.clone(),
            not_proven: Vec::new(),
            lone_round: None,
        }
    }
}

fn idle_reason(check: Check) -> &'static str {
    match check {
        Check::Chain => "there is no link between epochs to check",
        Check::Nonces => "only a whole epoch shows that none is missing",
        Check::ShoeLimit => "the profile sets no limit, or no shoe was given",
        Check::CutCard => "no whole shoe with a cut card was given",
        Check::Shuffle => "no cards were matched",
        _ => "no round bore on it",
    }
}

impl<W> Outcome<'_, W> {
    pub fn report(
        &self,
        history: &History,
        checks: impl Iterator<Item = Check>,
        hints: Vec<Hint>,
    ) -> Report {
        let Self { epochs, tally, .. } = self;
        let mut report = Report::of(tally, checks, summarise(tally));
        if let Some(flags) = &self.explained_by {
            let first = format!(
                "The record does not match the settings that were assumed, but all of it matches with {flags}."
            );
            report.summary = vec![
                first,
                "That is no sign of cheating, and no pass either: see the hint below.".into(),
            ];
        }
        let row = |epoch: &Prepared| EpochRow {
            epoch: epoch.number,
            commitment: epoch.commitment.clone(),
            client_seed: epoch.epoch.header.client_seed.clone(),
            rounds: epoch.epoch.rounds.len() as u64,
            verdict: tally.epochs.get(&epoch.index).copied().unwrap_or_default(),
        };
        report.epochs = epochs.iter().map(row).collect();
        report.profile = epochs.first().map(|epoch| epoch.table.profile.name.clone());
        report.game = epochs.first().map(|epoch| epoch.table.game);
        report.counts.unchecked = epochs
            .iter()
            .flat_map(|epoch| &epoch.epoch.header.unread_nonces)
            .map(|nonces| nonces.len() as u64)
            .sum();
        let mut tables = HashSet::new();
        for table in epochs
            .iter()
            .map(|epoch| &epoch.table)
            .filter(|table| tables.insert(Arc::as_ptr(table)))
        {
            let profile = Setting {
                key: "profile".into(),
                value: table.profile.name.clone(),
                origin: table.profile_origin,
                scope: Scope::Cards,
            };
            for setting in std::iter::once(profile)
                .chain(table.all())
                .filter(|setting| bore_on_result(setting, tally))
            {
                let by_origin = match setting.origin {
                    Origin::Given => &mut report.given,
                    Origin::Stated => &mut report.stated,
                    Origin::Declared => &mut report.declared,
                    Origin::Assumed => &mut report.assumed,
                };
                by_origin.entry(setting.key).or_insert_with(|| typed(&setting.value));
            }
        }
        for (count, what) in [
            (history.other_bets, "on other games, which were not checked"),
            (history.repeats_merged, "twice, which were merged"),
        ] {
            report.notes.extend(
                (count > 0).then(|| format!("The input lists {} {what}", counted(count, "bet"))),
            );
        }
        let is_price = |key: &&String| ["pays", "rounding"].iter().any(|word| key.contains(word));
        let own_prices = joined(report.declared.keys().filter(is_price).take(4), ", ");
        if !own_prices.is_empty() && report.verdict != Verdict::Fail {
            report.summary.push(format!("Payouts were held to terms that only the record itself declares ({own_prices}); compare them with the casino's."));
        }
        let lone_round = epochs
            .iter()
            .find(|epoch| !epoch.epoch.rounds.is_empty())
            .filter(|_| tally.counts.rounds == 1);
        let lone_round = lone_round
            .and_then(|epoch| history.load(&epoch.epoch.rounds).ok()?.pop())
            .map(|stored| stored.round);
        Report { hints, lone_round, not_proven: NOT_PROVEN.to_vec(), ..report }
    }
}

fn bore_on_result(setting: &Setting, tally: &Tally) -> bool {
    let ran = |check| tally.checked(check) > 0 || tally.verdict_of(check) != Verdict::Pass;
    let bet = setting
        .key
        .strip_prefix("pays.")
        .and_then(|rest| rest.split('.').next()?.parse::<Bet>().ok());
    setting.origin == Origin::Given
        || match setting.scope {
            Scope::Protocol | Scope::Cards => true,
            Scope::Play => ran(Check::Play) || tally.verdict() != Verdict::Pass,
            Scope::Money => {
                ran(Check::Payout) && bet.is_none_or(|bet| tally.bets_seen.contains(&bet))
            }
        }
}

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .map(|first| format!("{}{}.", first.to_uppercase(), letters.as_str().trim_end_matches('.')))
        .unwrap_or_default()
        .replace("?.", "?")
}

fn summarise(tally: &Tally) -> Vec<String> {
    let rounds = tally.counts.rounds;
    let holds = |check| {
        tally.checked(check) > 0
            && tally.skipped(check) == 0
            && tally.verdict_of(check) == Verdict::Pass
    };
    let parts = [
        (Check::Commitment, "commitment"),
        (Check::Cards, "cards"),
        (Check::Play, "play"),
        (Check::Payout, "payouts"),
    ];
    let mut held: Vec<&str> =
        parts.into_iter().filter(|&(check, _)| holds(check)).map(|(_, name)| name).collect();
    let last = held.pop();
    let held = last.map(|last| {
        if held.is_empty() { last.into() } else { format!("{} and {last}", joined(held, ", ")) }
    });
    let these =
        if rounds == 1 { "this round".into() } else { format!("all {}", counted(rounds, "round")) };

    let mut lines = Vec::new();
    match tally.findings().next() {
        None => lines
            .push(format!("In {these}, the {} are as they should be.", held.unwrap_or_default())),
        Some(first) => {
            let at = [
                first
                    .epoch
                    .filter(|_| tally.counts.epochs > 1)
                    .map(|epoch| format!("epoch {epoch}")),
                first
                    .nonce
                    .filter(|_| rounds > 1 && first.fault.check != Check::Nonces)
                    .map(|nonce| format!("nonce {nonce}")),
            ];
            let at = joined(at.into_iter().flatten(), ", ");
            lines.push(sentence(&if at.is_empty() {
                first.fault.message.clone()
            } else {
                format!("at {at}, {}", first.fault.message)
            }));
            lines.extend(
                held.filter(|_| tally.verdict() != Verdict::Fail && rounds > 0)
                    .map(|held| format!("What was checked holds: the {held}.")),
            );
        }
    }
    for (check, what, why) in [
        (Check::Payout, "Money", "no payout was given"),
        (Check::Play, "Play", "only a run of cards was given"),
    ] {
        match tally.skipped(check) {
            0 => {}
            _ if tally.verdict() == Verdict::Fail => {}
            skipped if skipped == rounds => lines.push(format!("{what} was not checked: {why}.")),
            skipped => lines
                .push(format!("{what} was not checked in {} of them: {why}.", grouped(skipped))),
        }
    }
    if tally.starts_late && tally.verdict() == Verdict::Pass {
        lines.push("The record says that it starts after the protocol's first nonce, and nothing is known of the rounds before.".into());
    }
    if !tally.gaps.is_empty() && tally.verdict() == Verdict::Pass {
        lines.push(
            "The input has gaps, and nothing is known of the rounds that it leaves out.".into(),
        );
    }
    lines
}
