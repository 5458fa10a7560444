//! What a player can do about a result.

use super::result::Report;
use super::rows::{FindingRow, NextStep};
use super::support_message::message;
use crate::diagnose::Diagnosis;
use crate::fix::{Fix, UserOption};
use crate::text::counted;
use crate::verdict::{Check, Verdict};
use crate::verify::Verified;

const MOST_STEPS: usize = 4;

impl Report {
    /// An audit has none of this, since its client is the casino.
    pub(super) fn advise_player(&mut self, verified: &Verified, diagnosis: &Diagnosis) {
        self.next_steps = next_steps(self, diagnosis);
        if diagnosis.blames_casino && !self.costs_player_nothing() && self.accounts_total < 2 {
            self.support_message = message(self, verified, true);
        }
    }
}

/// Questions and hints are steps too, but have rows of their own.
fn next_steps(report: &Report, diagnosis: &Diagnosis) -> Vec<NextStep> {
    let step = |words: &str, fixes| NextStep { step: words.into(), fixes };
    let mut steps = Vec::new();
    if let Some(explanation) = &diagnosis.explanation {
        let fixes = explanation.changes.iter().map(|change| change.fix()).collect();
        steps.push(step("Look at the rules that the casino shows for this table. If they agree, say so and check again.", fixes));
    }
    let mut codes_advised = Vec::new();
    for finding in &report.findings {
        let Some(advice) = &finding.advice else { continue };
        if codes_advised.contains(&finding.code) {
            continue;
        }
        codes_advised.push(finding.code);
        let is_new = |fix: &&Fix| {
            !report.is_answer(fix) && steps.iter().all(|it: &NextStep| !it.fixes.contains(fix))
        };
        let fixes: Vec<Fix> = finding.fixes.iter().filter(is_new).cloned().collect();
        let is_said_already = fixes.is_empty() && !finding.fixes.is_empty();
        if !is_said_already {
            steps.push(step(&format!("{advice}{}", other_seed_pairs(finding, report)), fixes));
        }
    }
    let is_flagged =
        |check| report.findings.iter().any(|it| it.check == check && it.verdict == Verdict::Flag);
    if is_flagged(Check::CardOdds) && report.do_cards_match() {
        steps.push(step("The casino may have picked its server seed to suit. If you play on, set a client seed of your own after you have seen the hashed server seed.", Vec::new()));
    }
    if is_flagged(Check::CardOdds) && report.coverage.cards.checked == 0 {
        steps.push(step("The revealed seed will settle whether the cards were changed. A casino that will not reveal it is not provably fair.", Vec::new()));
    }
    if is_flagged(Check::Shuffle) {
        steps.push(step("Ask the casino to fix how it deals, or play elsewhere.", Vec::new()));
    }
    if report.verdict == Verdict::Fail && !diagnosis.blames_casino && report.hints.is_empty() {
        steps.insert(0, step("Compare what you entered with the bet's details at the casino, and correct any difference.", Vec::new()));
    }
    if report.verdict == Verdict::Pass && report.coverage.other_nonces > 0 {
        steps.push(step(
            "To check your other games, use the casino's own verifier, if it has one.",
            Vec::new(),
        ));
    }
    steps.truncate(MOST_STEPS);
    steps
}

/// A step names the hash of one missing seed, and counts the others.
fn other_seed_pairs(finding: &FindingRow, report: &Report) -> String {
    let is_other = |other: &&FindingRow| {
        other.code == finding.code && other.epoch_index != finding.epoch_index
    };
    let others = report.findings.iter().filter(is_other).count();
    if others == 0 || !finding.fixes.contains(&UserOption::ServerSeed.into()) {
        return String::new();
    }
    format!(" Do the same for {}.", counted(others, "more seed pair"))
}
