//! All the findings of one kind, summed up, with a few as examples.

use super::findings::{ExtraRows, finding_row};
use super::rows::FindingRow;
use crate::audit::Situation;
use crate::game::Amount;
use crate::text::quoted;
use crate::verdict::{Check, Verdict};
use crate::verify::{ByCurrency, Mispaid, ResolvedEpoch, Tally, representative};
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
    /// One for each wrong hand.
    pub situations: Vec<Situation>,
    /// The bets of its rounds.
    pub stakes: Vec<Amount>,
    /// What deals the first example again, in words.
    pub seeds: Option<String>,
}

impl FindingGroup {
    /// `rows` are the first of the `total`. `None` if there are none.
    fn of(rows: Vec<FindingRow>, total: u64, mispaid: Mispaid) -> Option<Self> {
        rows.first()?;
        let stakes = rows.iter().filter_map(|row| row.record.as_ref()?.stake.clone()).collect();
        let situations = rows.iter().flat_map(|row| &row.impact.situations).copied().collect();
        let priced_wins = priced_wins(&rows);
        let examples = representative(rows, EXAMPLES, |row| row.impact.mispaid.over.is_empty());
        Some(Self { examples, total, mispaid, priced_wins, situations, stakes, seeds: None })
    }

    pub fn first(&self) -> &FindingRow {
        &self.examples[0]
    }

    pub fn absorb(&mut self, other: Self) {
        self.total += other.total;
        self.mispaid.add_all(&other.mispaid);
        self.priced_wins.extend(other.priced_wins);
        self.examples.extend(other.examples);
        self.situations.extend(other.situations);
        self.stakes.extend(other.stakes);
    }
}

pub fn groups(tally: &Tally, extra: &ExtraRows, epochs: &[ResolvedEpoch]) -> Vec<FindingGroup> {
    let mut groups: Vec<FindingGroup> = Vec::new();
    for (findings, total, mispaid) in tally.findings.by_kind() {
        let rows = findings.iter().map(|it| finding_row(it, epochs)).collect();
        let Some(group) = FindingGroup::of(rows, total, mispaid) else { continue };
        // A seed that fails its hash may be a secret that the user gave by mistake.
        let are_seeds_proved = tally.of(Check::Commitment).worst == Verdict::Pass;
        let seeds = seeds_of(group.first(), epochs).filter(|_| are_seeds_proved);
        groups.push(FindingGroup { seeds, ..group });
    }
    add_missing_from_wallets(&tally.owed, &mut groups);
    // A live table's findings have their causes already.
    for row in extra.findings().filter(|row| row.live.is_none()) {
        match groups.iter_mut().find(|group| group.first().kind() == row.kind()) {
            Some(group) => {
                group.examples.extend((group.examples.len() < EXAMPLES).then(|| row.clone()));
                group.total += 1;
            }
            None => groups.extend(FindingGroup::of(vec![row.clone()], 1, Mispaid::default())),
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
