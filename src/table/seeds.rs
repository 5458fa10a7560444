//! Which seeds a table takes.

use super::Table;
use crate::control::Control;
use crate::core::{ClientSeed, Commitment, Encoding, Nonce, SeedPair, ServerSeed};
use crate::profile::{ClientSeeds, Origin, Profile, Settings};
use crate::text::{Invalid, is_hidden, joined, printable, quoted};

impl Table {
    pub fn seed_pair(&self, server: &ServerSeed, client: &ClientSeed) -> Result<SeedPair, Invalid> {
        let key = self.key(server).or_else(|cause| {
            match client.text().parse().map(|seed| self.key(&seed)) {
                Ok(Ok(_)) if self.scheme.key == Encoding::Hex => {
                    invalid!("{cause}. The client seed would fit: are the two swapped?")
                }
                _ => Err(cause),
            }
        })?;
        self.check_client_seed(client)?;
        Ok(SeedPair { key, client: client.clone() })
    }

    pub fn commitment(&self, seed: &ServerSeed) -> Result<Commitment, Invalid> {
        self.key(seed)?;
        seed.commitment(self.scheme.hash, self.scheme.committed)
    }

    pub fn key(&self, seed: &ServerSeed) -> Result<Vec<u8>, Invalid> {
        decode(self, seed).map_err(|cause| {
            let mut message = format!("server seed: {cause}");
            if self.seed_bytes != 32 && seed.text().parse::<Commitment>().is_ok() && seed.text().len() >= 64 {
                message += ". This looks like a commitment, the seed's hash; the seed is revealed when you rotate it";
            }
            if self.profile_origin == Origin::Assumed {
                let takers = Profile::all().filter(|profile| decode(&profile.games[0], seed).is_ok());
                let takers = joined(takers.map(|profile| profile.name.clone()), ", ");
                message += &format!(". The profile {} was assumed", self.profile.name);
                message += &if takers.is_empty() {
                    takers
                } else {
                    format!("; {} can name one that takes this seed: {takers}", Control::Profile)
                };
            }
            Invalid(message)
        })
    }

    pub fn check_client_seed(&self, seed: &ClientSeed) -> Result<(), Invalid> {
        let text = seed.text();
        let printable_only = (1..=64).contains(&text.chars().count())
            && !text.contains(|c: char| c.is_whitespace() || is_hidden(c));
        if self.client_seeds == ClientSeeds::Printable && !printable_only {
            let cure = if text.trim() == text {
                format!("check it and {}", Control::Profile)
            } else {
                "remove the stray space".into()
            };
            let (seed, profile) = (quoted(text), printable(&self.profile.name));
            invalid!(
                "client seed: {seed} is not 1 to 64 printable characters without spaces, as {profile} requires; {cure}"
            );
        }
        Ok(())
    }

    /// How many hex digits make a server seed for this table.
    pub fn seed_digits(&self) -> usize {
        match (usize::from(self.seed_bytes), self.scheme.key) {
            (0, _) => 64,
            (bytes, Encoding::Hex) => 2 * bytes,
            (bytes, Encoding::Text) => bytes,
        }
    }

    /// Whether a seed pair may deal this nonce.
    pub fn within_limit(&self, nonce: Nonce) -> bool {
        self.shoe_limit == 0 || nonce.saturating_sub(self.first_nonce) < self.shoe_limit
    }
}

fn decode(settings: &Settings, seed: &ServerSeed) -> Result<Vec<u8>, Invalid> {
    let key = seed.bytes(settings.scheme.key)?;
    seed.bytes(settings.scheme.committed)?;
    let due = usize::from(settings.seed_bytes);
    match settings.scheme.key {
        _ if key.is_empty() => invalid!("it is empty; copy the revealed seed, or leave it out"),
        _ if due == 0 || key.len() == due => Ok(key),
        Encoding::Hex => {
            invalid!(
                "it has {} hex digits where {} are due; copy the whole revealed seed",
                2 * key.len(),
                2 * due
            )
        }
        Encoding::Text => {
            invalid!("it has {} bytes where {due} are due; copy the whole revealed seed", key.len())
        }
    }
}
