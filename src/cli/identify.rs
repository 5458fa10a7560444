use super::Context;
use super::flags::{CardFlags, ColumnFlag, SeedFlags, TableFlags};
use crate::core::Scheme;
use crate::diagnose::{Identification, Match, Observation, Observed, identify};
use crate::record::{Fields, History, Round, Supplied};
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
    /// Records of one round or of a whole history, in the place of flags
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
    sheets: ColumnFlag,
    #[command(flatten)]
    table: TableFlags,
}

impl IdentifyArgs {
    fn observation(&self, context: &mut Context) -> Result<Observation> {
        let given = self.table.given(&mut context.files)?;
        let (seeds, round) = (&self.seeds, self.cards.round(self.seeds.nonce)?);
        if self.files.is_empty() {
            round.validate()?;
            let (server, commitment) = (seeds.server()?.clone(), seeds.commitment.clone());
            seeds.client()?;
            let seen =
                Observed { server, public: seeds.public()?, commitment, round, last_start: 0 };
            return Ok(Observation::new(vec![seen], given));
        }
        let has_round_flags = round != Round::default();
        let mut supplied =
            if has_round_flags { Supplied::for_one_round(round) } else { Supplied::default() };
        supplied.keeps_rounds_without_nonce = true;
        seeds.supply(&mut supplied)?;
        supplied.columns.clone_from(&self.sheets.column);
        let inputs = context.files.records(&self.files)?;
        let mut history = History::read(inputs, &supplied, &Default::default(), false)?;
        // The form of the commitment is yet to be found, so it cannot pick the seed's record.
        if let [only] = &mut history.epochs[..] {
            only.header.server_seed = seeds.server_seed.clone().or(only.header.server_seed.take());
        }
        let rounds = Observed::all_in(&history, given.game)?;
        ensure!(
            !rounds.is_empty(),
            "no round of this game has a revealed server seed; rotate the seed at the casino, and give it as --server-seed"
        );
        Ok(Observation::new(rounds, given))
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let seen = self.observation(context)?;
        let lead = seen.lead().clone();
        if lead.commitment.is_some() && lead.committed_under(&Scheme::default()).is_none() {
            context.out.warn("the server seed does not hash to the commitment in any usual way");
        }
        let found = match identify(&seen) {
            nothing @ Identification::Nothing { .. } => {
                seen.with_next_lead().map_or(nothing, |seen| identify(&seen))
            }
            found => found,
        };
        let (verdict, matches, summary) = match found {
            Identification::Found(matches) => {
                let summary = summary(&matches[0]);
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
                        "Too few cards to tell: they fit {}, and {doubt}. Give more rounds or more cards, with their suits.",
                        counted(fitting, "scheme")
                    ),
                )
            }
            Identification::Nothing { schemes } => {
                let cure = if lead.round.nonce.is_some() {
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

fn summary(found: &Match) -> String {
    let what = match found.profile.as_str() {
        "custom" => "No built-in profile, but this one".into(),
        name => format!("The built-in profile {name}"),
    };
    let (cards, rounds) = (counted(found.cards, "card"), counted(found.rounds, "round"));
    let which = match found.rounds_tried - found.rounds {
        0 if found.rounds == 1 => format!("all {cards} at nonce {}", found.nonce),
        0 => format!("all {cards} of {rounds}"),
        missed => {
            format!("the {cards} of {rounds}, but not {missed} more, which `bjverify epoch` names")
        }
    };
    format!(
        "{what} reproduces {which}. The odds of such a match by chance are {}.",
        odds(found.chance)
    )
}
