//! The rounds that each revealed seed pair dealt, which are what the screens replay.

use crate::analysis::Player;
use crate::audit::players::Players;
use crate::audit::stakes::Staked;
use crate::core::{Nonce, SeedPair};
use crate::verify::ResolvedEpoch;

/// What one revealed seed pair dealt to the player.
pub struct Served<'a> {
    pub epoch: u64,
    /// The name of the account, if the records have several.
    pub account: Option<&'a str>,
    pub player: &'a Player<'a>,
    pub seeds: SeedPair,
    /// The nonces of the pair's shoes, in ascending order.
    pub nonces: Vec<Nonce>,
    pub rounds: u64,
    /// In the order dealt.
    pub stakes: &'a [Staked],
}

/// The epochs that have both a revealed seed and rounds. `stakes` are in the order of the epochs.
pub fn served<'a>(
    epochs: &'a [ResolvedEpoch],
    players: &'a Players,
    stakes: &'a [Staked],
) -> Vec<Served<'a>> {
    let mut all = Vec::new();
    for epoch in
        epochs.iter().filter(|epoch| !epoch.epoch.rounds.is_empty() && !epoch.repeats_cards())
    {
        let Some((seeds, player)) = epoch.seeds().zip(players.at(&epoch.table)) else {
            continue;
        };
        let nonces: Vec<Nonce> = epoch.epoch.shoes().map(|shoe| shoe[0].nonce).collect();
        let has_long_shoes = epoch.table.cut_place().is_some();
        let rounds = if has_long_shoes { epoch.epoch.rounds.len() } else { nonces.len() } as u64;
        let start_of = |index| stakes.partition_point(|staked| (staked.epoch as usize) < index);
        let stakes = &stakes[start_of(epoch.index)..start_of(epoch.index + 1)];
        let account = epoch.account_among_others();
        all.push(Served { epoch: epoch.number(), account, player, seeds, nonces, rounds, stakes });
    }
    all
}
