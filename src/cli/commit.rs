use super::Context;
use super::commands::add_commands;
use super::flags::{SeedFlags, TableFlags};
use crate::live::random_hex;
use crate::report::figures::CommitResult;
use crate::verdict::Verdict;
use anyhow::{Context as _, Result};

const EXAMPLE: &str = "\
Example:
  bjverify commit --profile liqd --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6";

/// Hash a server seed, or check it against the hashed server seed (commitment)
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("client_seed", |arg| arg.help("Your client seed, if the casino hashes it together with the server seed")), mut_arg("nonce", |arg| arg.hide(true)))]
pub struct CommitArgs {
    /// Make a new random server seed, and hash that
    #[arg(long, conflicts_with_all = ["server_seed", "commitment"])]
    new: bool,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl CommitArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(&self.seeds, context)?;
        let public = self.seeds.public()?;
        table.check_inputs(&public.inputs)?;
        let seed = if self.new {
            Some(random_hex(table.seed_digits())?.parse()?)
        } else {
            self.seeds.server_seed
        };
        let seed =
            seed.context("--server-seed is missing; give the seed, or make one with --new")?;
        let mut result = CommitResult::new(&table, &seed, &public, self.seeds.commitment.as_ref())?;
        result.server_seed = self.new.then_some(seed);
        if let Some(comparison) = &mut result.comparison {
            add_commands(&mut comparison.hints, &context.arguments);
        }
        context.out.show(|| &result, || result.text())?;
        Ok(result.comparison.map_or(Verdict::Pass, |comparison| comparison.verdict))
    }
}
