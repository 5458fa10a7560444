use super::Context;
use super::flags::{CardFlags, SeedFlags, TableFlags};
use crate::diagnose::{Identification, Observation, identify};
use crate::record::{Fields, History, Supplied};
use crate::report::Page;
use crate::text::{counted, grouped, odds};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

const EXAMPLE: &str = "\
The text that it prints is a profile file. Exit codes: 0 a match, 1 none, 3 too few cards.

Example:
  bjverify identify --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6 \\
    --client-seed audita6d2fe11bb1f --nonce 0 --hand \"7H 9H 5H\" --dealer \"10C JH\"";

/// Find the scheme that explains seeds and the cards seen
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("profile", |arg| arg.hide(true)), mut_arg("rule", |arg| arg.hide(true)))]
pub struct IdentifyArgs {
    /// A record of one round, in the place of flags
    file: Option<PathBuf>,
    /// Also write the profile to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    cards: CardFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl IdentifyArgs {
    fn observation(&self, context: &mut Context) -> Result<Observation> {
        let (mut seeds, mut round) = (self.seeds.clone(), self.cards.round(self.seeds.nonce)?);
        if let Some(file) = &self.file {
            let inputs = context.files.records(std::slice::from_ref(file))?;
            let history =
                History::read(inputs, &Supplied::for_one_round(round), &Default::default(), false)?;
            ensure!(
                history.round_count == 1 && history.epochs.len() == 1,
                "{}: identify takes one round; give the longest that you have",
                file.display()
            );
            let header = history.epochs[0].header.clone();
            round = *history.round(history.epochs[0].rounds[0])?.round;
            seeds.server_seed = seeds.server_seed.or(header.server_seed);
            seeds.client_seed = seeds.client_seed.or(header.client_seed);
            seeds.commitment = seeds.commitment.or(header.commitment);
        }
        round.validate()?;
        let (server, client) = seeds.both()?;
        Ok(Observation {
            server: server.clone(),
            client: client.clone(),
            commitment: seeds.commitment.clone(),
            round,
            given: self.table.given(&mut context.files)?,
        })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let seen = self.observation(context)?;
        if seen
            .commitment
            .as_ref()
            .is_some_and(|commitment| seen.server.opens(commitment).is_none())
        {
            context
                .out
                .warn("the server seed does not hash to the commitment, as text or as bytes");
        }
        let (verdict, matches, summary) = match identify(&seen) {
            Identification::Found(matches) => {
                let (first, cards) = (&matches[0], counted(seen.round.length(), "card"));
                let what = if first.profile == "custom" {
                    "No built-in profile, but this one".into()
                } else {
                    format!("The built-in profile {}", first.profile)
                };
                let summary = format!(
                    "{what} reproduces all {cards} at nonce {}. The odds of such a match by chance are {}.",
                    first.nonce,
                    odds(first.chance)
                );
                (Verdict::Pass, matches, summary)
            }
            Identification::TooFewCards { fitting, chance } => {
                let doubt = if chance > 1e-3 {
                    format!("the odds of that by chance are {}", odds(chance))
                } else {
                    "they leave the scheme or the order of suits open".into()
                };
                (
                    Verdict::Incomplete,
                    Vec::new(),
                    format!(
                        "Too few cards to tell: they fit {}, and {doubt}. Give more cards of one nonce, with their suits.",
                        counted(fitting, "scheme")
                    ),
                )
            }
            Identification::Nothing { schemes } => {
                let cure = if seen.round.nonce.is_some() {
                    "Check the seeds and the order of the cards, or leave out --nonce to try the first few"
                } else {
                    "Give --nonce, since only the first few were tried"
                };
                (
                    Verdict::Fail,
                    Vec::new(),
                    format!(
                        "None of {} schemes gives these cards. {cure}. This is no sign of cheating: the casino may use a scheme of its own.",
                        grouped(schemes)
                    ),
                )
            }
        };
        if let Some((path, first)) = self.output.as_deref().zip(matches.first()) {
            context.files.write(Some(path), &context.out, |out| {
                Ok(out.write_all(first.definition.as_bytes())?)
            })?;
        }
        let text = || {
            let mut page = Page::default();
            let Some((first, others)) = matches.split_first() else {
                page.line(&summary);
                return page;
            };
            page.line(format!("# {summary}"))
                .line("# Save this as a file for --profile, and check other nonces with it.");
            for other in others.iter() {
                _ = page.line(format!(
                    "# {} with decks = {} fits too, at nonce {}.",
                    other.profile, other.decks, other.nonce
                ))
            }
            page.lines(&first.definition);
            page
        };
        context
            .out
            .show(|| json!({ "verdict": verdict, "summary": summary, "matches": matches }), text)?;
        Ok(verdict)
    }
}
