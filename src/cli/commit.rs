use super::Context;
use super::commands::add_commands;
use super::flags::{SeedFlags, TableFlags};
use crate::core::{Commitment, PublicInputs, ServerSeed};
use crate::diagnose::commitment_hint;
use crate::live::random_hex;
use crate::profile::{Key, Origin};
use crate::report::{HintRow, Page, hints_text};
use crate::settings::Table;
use crate::verdict::Verdict;
use crate::verify::{Whose, check_commitment, excuse_commitment};
use anyhow::{Context as _, Result};
use serde_json::json;

const EXAMPLE: &str = "\
Example:
  bjverify commit --profile liqd --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6";

/// Print a server seed's commitment, or check it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("client_seed", |arg| arg.help("Your own seed, if the casino's commitment takes it in")), mut_arg("nonce", |arg| arg.hide(true)))]
pub struct CommitArgs {
    /// Make a random server seed too
    #[arg(long, conflicts_with_all = ["server_seed", "commitment"])]
    new: bool,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

fn judge(table: &Table, seed: &ServerSeed, public: &PublicInputs, given: &Commitment) -> Verdict {
    if check_commitment(table, Whose::Epoch, seed, public, given).is_passed() {
        return Verdict::Pass;
    }
    // Where nobody stated how the seed is hashed, the other way is no failure.
    let is_other_way = table.origin(Key::Committed) == Origin::Assumed
        && given.hash() == table.scheme.commitment_hash()
        && seed.opens(given).is_some();
    if is_other_way || excuse_commitment(table, seed, public, given).is_some() {
        Verdict::Incomplete
    } else {
        Verdict::Fail
    }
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
        let commitment = table.commitment(&seed, &public)?;
        let given = self.seeds.commitment.as_ref();
        let verdict = given.map(|given| judge(&table, &seed, &public, given));
        let mut hints = Vec::new();
        if let Some(given) = given.filter(|&given| *given != commitment) {
            hints.extend(commitment_hint(&table, &seed, given).as_ref().map(HintRow::from));
            add_commands(&mut hints, &context.arguments);
        }

        let mut fields = json!({ "commitment": commitment, "profile": table.profile.name });
        let mut page = Page::default();
        if self.new {
            fields["server_seed"] = json!(seed);
            page.line("Server seed, to keep secret until the reveal:")
                .line(&seed)
                .line("Commitment:");
        }
        page.line(&commitment);
        if let Some(verdict) = verdict {
            (fields["verdict"], fields["hints"]) = (json!(verdict), json!(hints));
            let does = if verdict == Verdict::Pass { "hashes" } else { "does not hash" };
            page.verdict(
                verdict,
                format!(
                    "The server seed {does} to the commitment, under the profile {}. No cards were checked.",
                    table.profile.name
                ),
            );
            hints_text(&hints, &mut page);
        }
        context.out.show(|| fields, || page)?;
        Ok(verdict.unwrap_or_default())
    }
}
