//! Seeds, headings and answers that the user gives beside the records.

use crate::core::{ClientSeed, Commitment, Encoding, Hash, Inputs, ServerSeed};
use crate::profile::{Key, Profile};
use crate::record::{Answers, Header, Renaming, Round};
use crate::settings::SettingOverrides;
use crate::settings::spellings::cleanings;
use crate::text::Invalid;
use std::collections::HashMap;

#[derive(Debug, Clone, Default)]
pub struct UserSeeds {
    pub commitment: Option<Commitment>,
    pub client_seed: Option<ClientSeed>,
    pub inputs: Inputs,
    /// The one account to read, if not all.
    pub account: Option<String>,
    pub columns: Vec<Renaming>,
    pub answers: Answers,
    /// What the user adds to a round that is checked alone. The user's seed is then used even if it
    /// matches no commitment.
    pub one_round: Option<Round>,
    /// Accept rounds with no nonce even beside rounds with one, for commands that check no nonces.
    pub keeps_rounds_without_nonce: bool,
    server_seeds: Vec<UserSeed>,
    seed_count: usize,
    /// The encoding is part of the key, since one seed's text can be another's decoded bytes.
    by_hash: HashMap<(Encoding, Commitment), usize>,
    /// Each seed's index, by the hashes that it would have with a copying mistake corrected.
    by_cleaned_hash: HashMap<Commitment, usize>,
}

#[derive(Debug, Clone)]
struct UserSeed {
    seed: ServerSeed,
    number: usize,
    is_used: bool,
}

impl UserSeeds {
    pub fn for_one_round(additions: Round) -> Self {
        Self { one_round: Some(additions), ..Self::default() }
    }

    pub fn add_server_seed(&mut self, seed: ServerSeed) {
        self.seed_count += 1;
        if self.same_seed(&seed, Encoding::Text).is_some() {
            return;
        }
        let at = self.server_seeds.len();
        for &hash in Hash::ALL {
            for &encoding in Encoding::ALL {
                if let Ok(commitment) = seed.commitment(hash, encoding) {
                    self.by_hash.entry((encoding, commitment)).or_insert(at);
                }
            }
            for text in cleanings(seed.text()) {
                self.by_cleaned_hash.entry(hash.of(text.as_bytes())).or_insert(at);
            }
        }
        self.server_seeds.push(UserSeed { seed, number: self.seed_count, is_used: false });
    }

    /// The seeds that matched no record, each with its number among those given, from 1.
    pub fn unused(&self) -> impl Iterator<Item = (usize, &ServerSeed)> {
        let unused = self.server_seeds.iter().filter(|known| !known.is_used);
        unused.map(|known| (known.number, &known.seed))
    }

    /// How many server seeds were given, repeats included.
    pub fn seed_count(&self) -> usize {
        self.seed_count
    }

    pub fn has(&self, seed: &ServerSeed) -> bool {
        self.same_seed(seed, Encoding::Text).is_some()
    }

    fn same_seed(&self, seed: &ServerSeed, encoding: Encoding) -> Option<usize> {
        self.by_hash.get(&(encoding, seed.commitment(Hash::Sha256, encoding).ok()?)).copied()
    }

    /// Gives a record the seeds that it lacks.
    pub(crate) fn fill(
        &mut self,
        header: &mut Header,
        given: &SettingOverrides,
    ) -> Result<(), Invalid> {
        if header.client_seed.is_none() {
            header.client_seed.clone_from(&self.client_seed);
        }
        header.inputs.take_if(|inputs| inputs.0.is_empty());
        for (name, value) in &self.inputs.0 {
            header.inputs.get_or_insert_default().insert(name, value)?;
        }
        if self.server_seeds.is_empty() {
            return Ok(());
        }
        if let Some(at) = self.seed_for(header, given) {
            let known = &mut self.server_seeds[at];
            header.server_seed.get_or_insert_with(|| known.seed.clone());
            known.is_used = true;
        }
        Ok(())
    }

    fn seed_for(&self, header: &Header, given: &SettingOverrides) -> Option<usize> {
        let likeliest_first = match given.committed(header.profile.as_deref()) {
            Some((_, Encoding::Hex)) => [Encoding::Hex, Encoding::Text],
            _ => [Encoding::Text, Encoding::Hex],
        };
        if let Some(own) = &header.server_seed {
            return likeliest_first.into_iter().find_map(|encoding| self.same_seed(own, encoding));
        }
        let has_no_choice = self.one_round.is_some() || header.commitment.is_none();
        if self.server_seeds.len() == 1 && has_no_choice {
            return Some(0);
        }
        let commitment = header.commitment.as_ref().or(self.commitment.as_ref())?;
        let opening = |encoding| self.by_hash.get(&(encoding, commitment.clone()));
        likeliest_first
            .into_iter()
            .find_map(opening)
            .or(self.by_cleaned_hash.get(commitment))
            .copied()
            .or_else(|| {
                let commit = given.own_commitment(header)?;
                let opens = |seed: &UserSeed| commit(&seed.seed).as_ref() == Some(commitment);
                self.server_seeds.iter().position(opens)
            })
    }
}

impl SettingOverrides {
    /// The function that makes this record's commitment, if its profile defines a custom one.
    pub(crate) fn own_commitment(
        &self,
        header: &Header,
    ) -> Option<impl Fn(&ServerSeed) -> Option<Commitment> + use<>> {
        // No built-in profile defines one, so most records can skip resolving a table.
        let has_form =
            |profile: &Profile| profile.games.iter().any(|game| game.scheme.commitment.is_some());
        if !self.profile.as_deref().is_some_and(has_form)
            && !self.settings.contains_key(&Key::Commitment)
        {
            return None;
        }
        let (table, public) = (self.unchecked_table(&header.declared()).ok()?, header.public());
        Some(move |seed: &ServerSeed| table.scheme.commit(seed, &public).ok())
    }
}
