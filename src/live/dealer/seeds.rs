//! An account's seed pairs, each of which follows from the house's secret.

use crate::analysis::stock_seeds;
use crate::core::{ClientSeed, Commitment, Name, SeedPair, ServerSeed};
use crate::settings::Table;
use crate::text::Invalid;

/// A hash chain is computed from its last seed backwards, so its length is fixed in advance.
const CHAIN: usize = 20_000;

pub struct SeedSource<'a> {
    table: &'a Table,
    label: String,
    /// In the order of use. Empty unless each seed commits to the next.
    chain: Vec<ServerSeed>,
}

impl<'a> SeedSource<'a> {
    pub fn new(table: &'a Table, label: String) -> Result<Self, Invalid> {
        let mut chain = Vec::new();
        if table.hash_chain {
            let (mut seed, public) = stock_seeds(table, &label)?;
            for _ in 0..CHAIN {
                seed = table.commitment(&seed, &public)?.to_string().parse()?;
                chain.push(seed.clone());
            }
            chain.reverse();
        }
        Ok(Self { table, label, chain })
    }

    /// With no client seed, the house makes one up.
    pub fn pair(
        &self,
        number: usize,
        client: Option<ClientSeed>,
    ) -> Result<(SeedPair, Commitment), Invalid> {
        let (mut server, mut public) =
            stock_seeds(self.table, &format!("{}:{number}", self.label))?;
        if self.table.hash_chain {
            let Some(link) = self.chain.get(number) else { invalid!("the hash chain is used up") };
            server = link.clone();
        }
        if self.table.scheme.has_client_seed() {
            public.client = client.or(public.client);
        }
        let pair = self.table.seed_pair(&server, &public)?;
        Ok((pair, self.table.commitment(&server, &public)?))
    }

    /// The commitment of pair `number`, or `None` if it cannot be shown in advance: because it
    /// depends on the client seed, or because in a hash chain it is the seed in play.
    pub fn promise(&self, number: usize) -> Result<Option<Commitment>, Invalid> {
        if self.table.hash_chain || self.table.scheme.commits_to(&Name::Client) {
            return Ok(None);
        }
        Ok(Some(self.pair(number, None)?.1))
    }
}
