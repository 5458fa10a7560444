//! Seeds that come from flags rather than from the records.

use super::{Header, Round};
use crate::core::{ClientSeed, Commitment, Encoding, Hash, ServerSeed};
use std::collections::HashMap;

#[derive(Debug, Clone, Default)]
pub struct Supplied {
    pub commitment: Option<Commitment>,
    pub client_seed: Option<ClientSeed>,
    /// What flags add to a round that is checked alone. Its seed stands even where it fits no commitment.
    pub one_round: Option<Round>,
    /// For conversion, which leaves it to a later command to ask for the nonce.
    pub keeps_rounds_without_nonce: bool,
    server_seeds: Vec<(ServerSeed, bool)>,
    by_hash: HashMap<Commitment, usize>,
}

/// Every commitment that a seed could have, whatever the profile.
pub(super) fn possible_commitments(seed: &ServerSeed, hashes: &[Hash]) -> Vec<Commitment> {
    let each = hashes.iter().flat_map(|&hash| {
        Encoding::ALL.iter().map(move |&encoding| seed.commitment(hash, encoding))
    });
    each.flatten().collect()
}

impl Supplied {
    pub fn for_one_round(flags: Round) -> Self {
        Self { one_round: Some(flags), ..Self::default() }
    }

    pub fn add_server_seed(&mut self, seed: ServerSeed) {
        let commitments = possible_commitments(&seed, Hash::ALL);
        if !self.by_hash.contains_key(&commitments[0]) {
            self.by_hash.extend(
                commitments.into_iter().map(|commitment| (commitment, self.server_seeds.len())),
            );
            self.server_seeds.push((seed, false));
        }
    }

    /// The seeds that no record has taken.
    pub fn unused(&self) -> impl Iterator<Item = &ServerSeed> {
        self.server_seeds.iter().filter(|(_, used)| !used).map(|(seed, _)| seed)
    }

    /// Gives a record the seeds that it lacks.
    pub(super) fn fill(&mut self, header: &mut Header) {
        if header.client_seed.is_none() {
            header.client_seed.clone_from(&self.client_seed);
        }
        if self.server_seeds.is_empty() {
            return;
        }
        let lone_seed = self.server_seeds.len() == 1;
        let at = match (&header.server_seed, header.commitment.as_ref()) {
            (Some(own), _) => possible_commitments(own, &[Hash::Sha256])
                .iter()
                .find_map(|hash| self.by_hash.get(hash).copied()),
            (None, commitment)
                if lone_seed && (self.one_round.is_some() || commitment.is_none()) =>
            {
                Some(0)
            }
            (None, commitment) => commitment
                .or(self.commitment.as_ref())
                .and_then(|hash| self.by_hash.get(hash).copied()),
        };
        if let Some((seed, used)) = at.map(|at| &mut self.server_seeds[at]) {
            header.server_seed.get_or_insert_with(|| seed.clone());
            *used = true;
        }
    }
}
