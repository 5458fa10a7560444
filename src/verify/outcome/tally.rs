//! The totals of all checks, from which the verdict and the coverage are derived.

use super::count::Count;
use super::findings::Findings;
use crate::core::{Name, Nonce};
use crate::game::Bet;
use crate::record::{OpaqueJson, Subject};
use crate::verdict::{Check, Verdict};
use crate::verify::{AtStake, ByCurrency, Checked, Finding, LISTED, Reason, Whereabouts};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Counts {
    pub epochs: u64,
    pub rounds: u64,
    /// The player's hands: one a round, and one more for each split.
    pub hands: u64,
    pub cards: u64,
    /// Card rounds whose layout is unknown.
    #[serde(skip_serializing_if = "is_zero")]
    pub unchecked: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

/// Something that the input lacks. Epochs are given by number, not by index.
#[derive(Debug, Clone)]
pub enum Gap {
    /// Missing nonces, with the plan's or the record's reason if there is one.
    Nonces { epoch: u64, nonces: RangeInclusive<Nonce>, excuse: Option<String> },
    /// Rounds missing from a shoe, between two positions or from one to the end.
    Rounds { epoch: u64, nonce: Nonce, from: usize, to: Option<usize> },
    /// Epochs missing from the chain of seeds.
    Epochs { after: u64, before: Option<u64> },
}

/// Something that a reader should know, and that changes no verdict.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// A round does not show all of the dealer's cards.
    DealerUnseen,
    /// At a shared table, a round has boxes of other players.
    BoxesOfOthers,
    /// A round lists more cards than it used.
    CardsPastTheEnd,
    /// A double down was inferred from the payout.
    DoublesFromMoney,
    /// The result rests on the user's yes to this question.
    Answered(Subject),
    /// Why the input would be incomplete if it were not an excerpt.
    Excerpt(Reason),
    /// A doubt that is excused by a plan's gap, or by allowing gaps.
    Excused(Reason),
    /// The record starts at `first`, whereas the protocol starts at `protocols`.
    OwnFirstNonce { epoch: u64, first: Nonce, protocols: Nonce },
    /// Several rounds have the same id.
    SharedIds { first: OpaqueJson, count: u64 },
    /// The shoe depends on an input that is taken on trust.
    TrustedInput(Name),
    /// The shoe does not depend on a client seed.
    NoSeedOfPlayers,
    /// The balance of a wallet that may be shared changed without explanation, first at this round.
    BalanceMoved { account: Option<String>, epoch: u64, nonce: Nonce, count: u64 },
}

impl Note {
    /// Whether the verdict would mislead without this note.
    pub fn qualifies_verdict(&self) -> bool {
        use Note::*;
        matches!(
            self,
            SharedIds { .. }
                | TrustedInput(_)
                | DoublesFromMoney
                | Answered(_)
                | DealerUnseen
                | BoxesOfOthers
                | BalanceMoved { .. }
                | Excused(_)
        )
    }
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    /// Indexed by `Check`, and grown on first use.
    checks: Vec<Count>,
    /// Counts each hand and bet, whereas the check `payout` counts rounds.
    pub payouts: Count,
    pub findings: Findings,
    /// The verdict of each epoch that does not pass, by its index.
    pub epochs: BTreeMap<usize, Verdict>,
    pub counts: Counts,
    /// What was paid short, or is missing from the wallet.
    pub owed: ByCurrency,
    /// The same, for each account that is owed anything.
    pub owed_to: BTreeMap<u32, ByCurrency>,
    /// What was bet on the rounds whose cards or play fail.
    pub bet_on_failures: ByCurrency,
    /// Whether any round says what the table offered.
    pub has_offers: bool,
    /// The first `LISTED` gaps. `gaps_total` counts them all.
    pub gaps: Vec<Gap>,
    pub gaps_total: u64,
    pub notes: Vec<Note>,
    pub bets_seen: BTreeSet<Bet>,
    pub draws: u64,
    pub rejected_words: u64,
}

impl Tally {
    pub fn new(keeps_all_findings: bool) -> Self {
        Self { findings: Findings::new(keeps_all_findings), ..Self::default() }
    }

    pub fn verdict(&self) -> Verdict {
        Count::verdict_of(&self.checks)
    }

    pub fn of(&self, check: Check) -> &Count {
        static NOTHING: Count = Count {
            passed: 0,
            failed: 0,
            not_checked: 0,
            worst: Verdict::Pass,
            reason: None,
            has_other_reasons: false,
        };
        self.checks.get(check as usize).unwrap_or(&NOTHING)
    }

    fn count_of(&mut self, check: Check) -> &mut Count {
        if self.checks.len() <= check as usize {
            self.checks.resize_with(check.max(Check::Shuffle) as usize + 1, Count::default);
        }
        &mut self.checks[check as usize]
    }

    /// Counts a result `times` times. The caller lists any finding.
    pub(in crate::verify) fn add(&mut self, check: Check, checked: &Checked, times: u64) {
        self.count_of(check).add(checked, times);
        if let Some(rule) = checked.mismatch().and_then(|mismatch| mismatch.rule()) {
            self.count_of(rule).add(checked, times);
        }
    }

    pub(in crate::verify) fn pass_many(&mut self, check: Check, times: u64) {
        self.add(check, &Checked::Passed, times);
    }

    /// Lists a finding about things that are counted elsewhere.
    pub(in crate::verify) fn list(&mut self, finding: Finding) {
        self.count_of(finding.check).weigh(&finding.checked);
        if let Some(epoch) = finding.at.epoch {
            self.mark(epoch, finding.verdict());
        }
        self.findings.add(finding);
    }

    /// Counts one result, and lists it if it prevents a pass.
    pub(in crate::verify) fn record(
        &mut self,
        check: Check,
        checked: impl Into<Checked>,
        at: impl FnOnce() -> Whereabouts,
    ) {
        let checked = checked.into();
        self.add(check, &checked, 1);
        if checked.is_a_finding() {
            self.list(Finding::new(check, checked, at()));
        }
    }

    /// Like `record`, for a result about the input as a whole.
    pub(in crate::verify) fn record_overall(&mut self, check: Check, checked: impl Into<Checked>) {
        self.record(check, checked, Whereabouts::default);
    }

    pub(in crate::verify) fn mark(&mut self, epoch: usize, verdict: Verdict) {
        if verdict != Verdict::Pass {
            let worst = self.epochs.entry(epoch).or_default();
            *worst = verdict.max(*worst);
        }
    }

    pub(in crate::verify) fn note(&mut self, note: Note) {
        if self.notes.len() < LISTED && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// One note counts the changes in all accounts. It is kept however many other notes there are.
    pub(in crate::verify) fn note_moved_balance(
        &mut self,
        account: Option<String>,
        epoch: u64,
        nonce: Nonce,
        times: u64,
    ) {
        for note in &mut self.notes {
            if let Note::BalanceMoved { count, .. } = note {
                return *count += times;
            }
        }
        self.notes.push(Note::BalanceMoved { account, epoch, nonce, count: times });
    }

    pub(in crate::verify) fn gap(&mut self, gap: Gap) {
        self.gaps_total += 1;
        if self.gaps.len() < LISTED {
            self.gaps.push(gap);
        }
    }

    /// Appends the tally of later input. Merging in order makes the thread count irrelevant.
    pub(in crate::verify) fn merge(&mut self, other: Self) {
        for (&check, count) in Check::ALL.iter().zip(&other.checks) {
            self.count_of(check).merge(count);
        }
        self.payouts.merge(&other.payouts);
        self.findings.merge(other.findings);
        for (epoch, verdict) in other.epochs {
            self.mark(epoch, verdict);
        }
        self.owed.add_all(&other.owed);
        self.bet_on_failures.add_all(&other.bet_on_failures);
        self.has_offers |= other.has_offers;
        self.gaps_total += other.gaps_total - other.gaps.len() as u64;
        for gap in other.gaps {
            self.gap(gap);
        }
        for note in other.notes {
            self.note(note);
        }
        self.counts.rounds += other.counts.rounds;
        self.counts.hands += other.counts.hands;
        self.counts.cards += other.counts.cards;
        self.bets_seen.extend(other.bets_seen);
        self.draws += other.draws;
        self.rejected_words += other.rejected_words;
    }

    /// The money of every failure and every excuse.
    pub fn money_in_question(&self) -> AtStake {
        let mut all = AtStake { owed: self.owed.clone(), bet: self.bet_on_failures.clone() };
        all.add_all(&self.findings.at_stake());
        all
    }

    /// The checks that are reported only if the records have the data for them.
    pub fn checks_if_present(&self) -> impl Iterator<Item = Check> {
        let all = [Check::Balance, Check::SeedOrder, Check::SeedSecret];
        all.into_iter().filter(|&check| self.of(check).is_reported())
    }

    /// Turns every failure into missing proof, because it rests on a guess. Returns the first
    /// failure, with the money of all of them.
    pub(in crate::verify) fn withdraw_failures(&mut self, reason: Reason) -> Option<Finding> {
        for count in self.checks.iter_mut().chain([&mut self.payouts]) {
            count.withdraw_failures(&reason);
        }
        for verdict in self.epochs.values_mut() {
            *verdict = Verdict::Incomplete.min(*verdict);
        }
        self.owed_to.clear();
        let at_stake = AtStake { owed: take(&mut self.owed), bet: take(&mut self.bet_on_failures) };
        let first = self.findings.remove_failures(|_| true)?;
        Some(Finding { at_stake, ..first })
    }
}
