//! A result account by account, and seed pair by seed pair.

use super::findings::ExtraRows;
use super::result::Report;
use super::rows::{AccountRow, EpochRow, Owed};
use super::words::{self, listed};
use crate::core::Commitment;
use crate::record::Epoch;
use crate::text::{counted, grouped, quoted};
use crate::verdict::{Check, Verdict};
use crate::verify::{Verified, by_account};
use serde::{Serialize, Serializer};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Accounts that pass are listed only until the list is this long.
const LISTED_ACCOUNTS: usize = 1000;
const NAMED_IN_OPENING: usize = 3;

/// The row of each seed pair. There may be millions, so a row is made only when it is wanted.
#[derive(Debug, Clone, Default)]
pub struct EpochRows {
    epochs: Arc<Vec<Epoch>>,
    /// By index, the verdicts other than a pass.
    verdicts: BTreeMap<usize, Verdict>,
    /// By index, the commitments that are not as recorded.
    commitments: BTreeMap<usize, Commitment>,
}

impl EpochRows {
    pub(super) fn of(verified: &Verified, extra: &ExtraRows) -> Self {
        let mut verdicts = verified.tally().epochs.clone();
        for (&index, &verdict) in &extra.epochs {
            let worst = verdicts.entry(index).or_default();
            *worst = verdict.max(*worst);
        }
        let commitments = verified.epochs.iter().filter_map(|epoch| {
            let own = epoch
                .commitment()
                .filter(|own| epoch.epoch.header.commitment().as_ref() != Some(own));
            Some((epoch.index, own?))
        });
        Self {
            epochs: verified.history.epochs.clone(),
            verdicts,
            commitments: commitments.collect(),
        }
    }

    pub fn verdict(&self, index: usize) -> Verdict {
        self.verdicts.get(&index).copied().unwrap_or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = EpochRow> {
        self.epochs.iter().enumerate().map(|(index, Epoch { header, rounds, .. })| EpochRow {
            account: header.account().map(String::from),
            epoch: header.number().unwrap_or(index as u64),
            commitment: self.commitments.get(&index).cloned().or_else(|| header.commitment()),
            client_seed: header.client_seed(),
            rounds: rounds.len() as u64,
            verdict: self.verdict(index),
        })
    }
}

impl Serialize for EpochRows {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl Report {
    /// Adds nothing if no record names its account.
    pub(super) fn add_accounts(&mut self, verified: &Verified) {
        if verified.epochs.iter().all(|epoch| epoch.account().is_none()) {
            return;
        }
        // Rounds that the input as a whole lacks could be those of any account.
        let findings = verified.tally().findings.listed();
        let of_all =
            findings.iter().filter(|it| it.at.epoch.is_none() && it.check == Check::Nonces);
        let of_all = of_all.map(|finding| finding.verdict()).max().unwrap_or_default();
        for epochs in by_account(&verified.epochs) {
            let verdicts = epochs.iter().map(|epoch| self.epochs.verdict(epoch.index));
            let verdict = verdicts.fold(of_all, Verdict::max);
            let rounds = epochs.iter().map(|epoch| epoch.epoch.rounds.len() as u64).sum();
            // An account that played only other games has nothing that could pass.
            if rounds == 0 && verdict == Verdict::Pass {
                continue;
            }
            self.accounts_total += 1;
            if verdict != Verdict::Pass || self.accounts.len() < LISTED_ACCOUNTS {
                let owed = verified.tally().owed_to.get(&epochs[0].epoch.account);
                let (account, owed) =
                    (epochs[0].account().map(String::from), owed.map(Owed::each_of));
                self.accounts.push(AccountRow {
                    account,
                    rounds,
                    verdict,
                    owed: owed.unwrap_or_default(),
                });
            }
        }
        self.accounts.sort_by_key(|row| (Reverse(row.verdict), row.owed.is_empty()));
    }

    /// The accounts to show in a table: those that do not pass, or else all if they are few.
    pub fn accounts_to_show(&self, room: usize) -> &[AccountRow] {
        match self.accounts_total as usize {
            0 | 1 => &[],
            total if total <= room => &self.accounts,
            _ => {
                &self.accounts[..self.accounts.partition_point(|row| row.verdict != Verdict::Pass)]
            }
        }
    }

    /// Such as `Of 400 accounts, 2 fail ("ann" and "bob") and 398 pass.` `None` for one account.
    pub(super) fn accounts_in_a_line(&self) -> Option<String> {
        if self.accounts_total < 2 {
            return None;
        }
        let (mut parts, mut passing) = (Vec::new(), self.accounts_total);
        for rows in self.accounts_to_show(0).chunk_by(|one, next| one.verdict == next.verdict) {
            let [one, several] = match rows[0].verdict {
                Verdict::Fail => ["fails", "fail"],
                Verdict::Incomplete => ["is not fully checked", "are not fully checked"],
                _ => ["is flagged", "are flagged"],
            };
            let names = listed(rows.iter().take(NAMED_IN_OPENING).map(AccountRow::name));
            let such_as = if rows.len() > NAMED_IN_OPENING { "such as " } else { "" };
            let verb = if rows.len() == 1 { one } else { several };
            parts.push(format!("{} {verb} ({such_as}{names})", grouped(rows.len())));
            passing -= rows.len() as u64;
        }
        let all = counted(self.accounts_total, "account");
        if parts.is_empty() {
            let all = if passing == 2 { "both accounts".into() } else { format!("all {all}") };
            return Some(format!("The rounds of {all} pass."));
        }
        let verb = if passing == 1 { "passes" } else { "pass" };
        parts.extend((passing > 0).then(|| format!("{} {verb}", grouped(passing))));
        Some(format!("Of {all}, {}.", listed(parts)))
    }
}

impl AccountRow {
    pub fn name(&self) -> String {
        self.account.as_deref().map_or("no account".into(), quoted)
    }

    /// Empty if nothing is owed.
    pub fn owed_in_words(&self) -> String {
        if self.owed.is_empty() { String::new() } else { words::sums(&self.owed) }
    }
}
