use super::Context;
use super::flags::{CardFlags, NotesFlags, SeedFlags, TableFlags};
use crate::core::Scheme;
use crate::destination::{OutputKind, with_checksum};
use crate::diagnose::{Identification, Match, ObservedRound, ObservedRounds, identify};
use crate::record::{Fields, Round, UserSeeds};
use crate::report::{Page, words};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::json;
use std::path::PathBuf;

const EXAMPLE: &str = "\
It prints a profile file, and needs about 12 cards with their suits. --casino puts your casino's name in it. Exit codes: 0 a match, 1 none, 3 too few cards.

Example:
  bjverify identify --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6 \\
    --client-seed audita6d2fe11bb1f --nonce 0 --hand \"7H 9H 5H\" --dealer \"10C JH\"";

/// Find out how a casino deals from its seeds and cards, and its rules and prices from a history
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("profile", |arg| arg.hide(true)), mut_arg("rule", |arg| arg.hide(true)))]
pub struct IdentifyArgs {
    /// Files with one hand or many, instead of typing the cards
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also write the profile to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    cards: CardFlags,
    #[command(flatten)]
    notes: NotesFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl IdentifyArgs {
    fn observation(&self, context: &mut Context) -> Result<ObservedRounds> {
        let given = self.table.given(&mut context.files)?;
        let (seeds, round) = (&self.seeds, self.cards.round(self.seeds.nonce)?);
        if self.files.is_empty() {
            round.validate()?;
            let (server, commitment) = (seeds.server()?.clone(), seeds.commitment.clone());
            seeds.client()?;
            let seen =
                ObservedRound { server, public: seeds.public()?, commitment, round, last_start: 0 };
            return Ok(ObservedRounds::new(vec![seen], given));
        }
        let has_round_flags = round != Round::default();
        let mut supplied =
            if has_round_flags { UserSeeds::for_one_round(round) } else { UserSeeds::default() };
        seeds.supply(&mut supplied)?;
        self.notes.supply(&mut supplied);
        let inputs = context.files.records(&self.files)?;
        ObservedRounds::read(inputs, supplied, seeds.server_seed.clone(), given)
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let seen = self.observation(context)?;
        let output = context.files.claim(&self.output, OutputKind::Profile)?;
        let lead = seen.lead();
        if lead.commitment.is_some() && lead.committed_under(&Scheme::default()).is_none() {
            context
                .out
                .warn("the server seed does not match the hashed server seed in any usual way");
        }
        let found = identify(seen);
        let summary = words::identification(&found);
        let (verdict, matches) = match found {
            Identification::Found(matches) => (Verdict::Pass, matches),
            Identification::TooFewCards { .. } => (Verdict::Incomplete, Vec::new()),
            Identification::Nothing { .. } => (Verdict::Fail, Vec::new()),
        };
        if let Some(first) = matches.first() {
            context.out.write_beside(&output, || Ok(with_checksum(&first.definition)))?;
        }
        let text = || {
            let mut page = Page::default();
            let Some((first, others)) = matches.split_first() else {
                page.line(&summary);
                return page;
            };
            page.line(format!("# {summary}"));
            for line in words::found_rules(&first.rules) {
                page.line(format!("# {line}"));
            }
            match &self.output {
                Some(path) => {
                    page.line(format!("# This is saved as {}, for --profile.", path.display()))
                }
                None => {
                    page.line("# Save this as a file for --profile, and check other hands with it.")
                }
            };
            for Match { profile, decks, nonce, has_nonce, .. } in others {
                let at = if *has_nonce { format!(", at nonce {nonce}") } else { String::new() };
                page.line(format!(
                    "# The profile \"{profile}\" fits too, with decks = {decks}{at}."
                ));
            }
            page.lines(&first.definition);
            page
        };
        let json = || json!({ "verdict": verdict, "summary": summary, "matches": matches });
        context.out.show(json, text)?;
        Ok(verdict)
    }
}
