//! Which seeds a table accepts.

use super::Table;
use crate::core::{
    ClientSeed, Commitment, Encoding, Inputs, Name, Nonce, PublicInputs, SeedPair, ServerSeed,
};
use crate::fix::UserOption;
use crate::profile::{ClientSeeds, Key, Origin, Profile, Settings};
use crate::text::{Invalid, is_hidden, joined, printable, quoted};

impl Table {
    pub fn seed_pair(
        &self,
        server: &ServerSeed,
        public: &PublicInputs,
    ) -> Result<SeedPair, Invalid> {
        if let Err(cause) = self.key(server) {
            let client = public.client.as_ref().and_then(|client| client.text().parse().ok());
            if self.scheme.key == Encoding::Hex
                && client.is_some_and(|seed| self.key(&seed).is_ok())
            {
                let message = format!(
                    "{cause}. Your client seed looks like a server seed: are the two swapped?"
                );
                return Err(Invalid { message, ..cause });
            }
            return Err(cause);
        }
        if let Some(client) = &public.client {
            self.check_client_seed(client)?;
        }
        self.check_inputs(&public.inputs)?;
        SeedPair::new(&self.scheme, server, public)
    }

    pub fn commitment(
        &self,
        seed: &ServerSeed,
        public: &PublicInputs,
    ) -> Result<Commitment, Invalid> {
        self.key(seed)?;
        self.scheme.commit(seed, public)
    }

    /// Refuses an input that the scheme does not use, since nothing would check it.
    pub fn check_inputs(&self, inputs: &Inputs) -> Result<(), Invalid> {
        let taken: Vec<&str> = self.scheme.inputs.iter().map(|input| input.name.word()).collect();
        let Some(name) = inputs.0.keys().find(|name| !taken.contains(&name.as_str())) else {
            return Ok(());
        };
        let takes = if taken.is_empty() { "nothing".into() } else { taken.join(", ") };
        invalid!(fix: UserOption::Profile, "{} is not a value that {} deals from (besides the seeds, it uses {takes}); check the name and the casino", quoted(name), printable(&self.profile.name))
    }

    /// The inputs that decide the cards, and that no commitment binds.
    pub fn trusted_inputs(&self) -> impl Iterator<Item = &Name> {
        let names = self.scheme.inputs.iter().map(|input| &input.name);
        names.filter(|name| self.scheme.deals_from(name) && !self.scheme.binds(name))
    }

    /// The deck count of the house's revealed order, if a different count was only assumed.
    pub fn decks_shown(&self, public: &PublicInputs) -> Option<(Key, String)> {
        let size = self.scheme.house_order(public).ok()??.len();
        let differs_from_assumed =
            self.origin(Key::Decks) == Origin::Assumed && size != self.scheme.size();
        (differs_from_assumed && size % 52 == 0 && (1..=8).contains(&(size / 52)))
            .then(|| (Key::Decks, (size / 52).to_string()))
    }

    pub fn key(&self, seed: &ServerSeed) -> Result<Vec<u8>, Invalid> {
        decode(self, seed).map_err(|cause| {
            let hashed = self.seed_bytes != 32 && seed.text().parse::<Commitment>().is_ok() && seed.text().len() >= 64;
            let hashed = if hashed { ". This looks like the hashed server seed. To reveal the server seed itself, change your seed at the casino" } else { "" };
            if self.profile_origin != Origin::Assumed {
                return Invalid::new(format!("server seed: {cause}{hashed}"));
            }
            // The seed may be whole, and only of another casino.
            let takers = Profile::all().filter(|profile| decode(&profile.games[0], seed).is_ok());
            let takers = joined(takers.map(|profile| profile.name.clone()), ", ");
            let takers = if takers.is_empty() { takers } else { format!(". These casinos take this seed: {takers}") };
            let is_decoded = seed.bytes(self.scheme.key).is_ok();
            let (name, misfit) = (&self.profile.name, if is_decoded { "has the wrong length" } else { "is not hex" });
            let message = format!("which casino is this? No built-in casino was named, so {name} was assumed, but the server seed does not fit: it {misfit}{takers}. For any other casino, `bjverify identify` finds how it deals");
            Invalid::new(message).fix(UserOption::Profile)
        })
    }

    pub fn check_client_seed(&self, seed: &ClientSeed) -> Result<(), Invalid> {
        let text = seed.text();
        let printable_only = (1..=64).contains(&text.chars().count())
            && !text.contains(|c: char| c.is_whitespace() || is_hidden(c));
        if self.client_seeds == ClientSeeds::Printable && !printable_only {
            let fix = if text.trim() == text {
                "check the seed, and that you chose the right casino"
            } else {
                "remove the stray space"
            };
            let (seed, profile) = (quoted(text), printable(&self.profile.name));
            invalid!(
                "client seed: {profile} allows only 1 to 64 printable characters without spaces, so it cannot be {seed}; {fix}"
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
    if settings.scheme.commitment.is_none() {
        seed.bytes(settings.scheme.committed)?;
    }
    let (unit, per_byte) = match settings.scheme.key {
        Encoding::Hex => ("hex digits", 2),
        Encoding::Text => ("bytes", 1),
    };
    let (found, due) = (per_byte * key.len(), per_byte * usize::from(settings.seed_bytes));
    match found {
        0 => invalid!("it is empty; copy the revealed seed, or leave it out"),
        _ if due == 0 || found == due => Ok(key),
        _ => invalid!("it has {found} {unit} but should have {due}; copy the whole revealed seed"),
    }
}
