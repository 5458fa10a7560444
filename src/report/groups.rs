//! All the findings of one kind, summed up, with a few as examples.

use super::findings::{ExtraRows, finding_row};
use super::rows::FindingRow;
use crate::text::quoted;
use crate::verdict::{Check, Verdict};
use crate::verify::{ByCurrency, Mispaid, ResolvedEpoch, Tally};
use std::collections::BTreeSet;

pub const EXAMPLES: usize = 3;

#[derive(Debug, Clone)]
pub struct FindingGroup {
    /// Never empty.
    pub examples: Vec<FindingRow>,
    pub total: u64,
    pub mispaid: Mispaid,
    /// The wins whose prices are wrong, by the names of an audit's figures.
    pub priced_wins: BTreeSet<String>,
    /// What deals the first example again, in words.
    pub seeds: Option<String>,
}

impl FindingGroup {
    pub fn first(&self) -> &FindingRow {
        &self.examples[0]
    }

    pub fn absorb(&mut self, other: Self) {
        self.total += other.total;
        self.mispaid.add_all(&other.mispaid);
        self.priced_wins.extend(other.priced_wins);
        self.examples.extend(other.examples);
    }
}

pub fn groups(tally: &Tally, extra: &ExtraRows, epochs: &[ResolvedEpoch]) -> Vec<FindingGroup> {
    let mut groups: Vec<FindingGroup> = Vec::new();
    for (findings, total, mispaid) in tally.findings.by_kind() {
        let mut examples: Vec<FindingRow> =
            findings.iter().map(|it| finding_row(it, epochs)).collect();
        let Some(first) = examples.first() else { continue };
        // A seed that fails its hash may be a secret that the user gave by mistake.
        let are_seeds_proved = tally.of(Check::Commitment).worst == Verdict::Pass;
        let seeds = seeds_of(first, epochs).filter(|_| are_seeds_proved);
        let priced_wins = priced_wins(&examples);
        examples.truncate(EXAMPLES);
        groups.push(FindingGroup { examples, total, mispaid, priced_wins, seeds });
    }
    add_missing_from_wallets(&tally.owed, &mut groups);
    // A live table's findings have their causes already.
    for row in extra.findings().filter(|row| row.live.is_none()) {
        match groups.iter_mut().find(|group| group.first().kind() == row.kind()) {
            Some(group) => {
                group.examples.extend((group.examples.len() < EXAMPLES).then(|| row.clone()));
                group.total += 1;
            }
            None => {
                let (mispaid, priced_wins, seeds) = Default::default();
                groups.push(FindingGroup {
                    examples: vec![row.clone()],
                    total: 1,
                    mispaid,
                    priced_wins,
                    seeds,
                });
            }
        }
    }
    groups
}

/// A wrong total does not say which of its parts is wrong, so only a win that all share counts.
fn priced_wins(rows: &[FindingRow]) -> BTreeSet<String> {
    let wins = rows.iter().flat_map(|row| &row.impact.priced_wins);
    let is_at_fault = |win: &&String| {
        rows.iter().all(|row| row.rule.is_some() || row.impact.priced_wins.contains(win))
    };
    wins.filter(is_at_fault).cloned().collect()
}

/// Whatever is owed beyond the short payouts is missing from a wallet.
fn add_missing_from_wallets(owed: &ByCurrency, groups: &mut [FindingGroup]) {
    let missing = groups.iter().fold(owed.clone(), |rest, group| rest.above(&group.mispaid.short));
    let is_of_wallet =
        |first: &FindingRow| first.check == Check::Balance && first.verdict == Verdict::Fail;
    if let Some(group) = groups.iter_mut().find(|group| is_of_wallet(group.first())) {
        group.mispaid.short.add_all(&missing);
    }
}

fn seeds_of(row: &FindingRow, epochs: &[ResolvedEpoch]) -> Option<String> {
    let epoch = &epochs[row.epoch_index.filter(|_| row.record.is_some())?];
    let mut seeds = vec![format!("server seed {}", epoch.server_seed()?)];
    seeds.extend(
        epoch
            .epoch
            .header
            .client_seed()
            .iter()
            .map(|seed| format!("client seed {}", in_full(seed.text()))),
    );
    seeds.extend(row.nonce.map(|nonce| format!("nonce {nonce}")));
    Some(super::words::listed(seeds))
}

/// `quoted` cuts a long text short, which would make a seed useless.
fn in_full(text: &str) -> String {
    if text.len() > 200 { quoted(text) } else { format!("\"{text}\"") }
}
