use super::Context;
use super::flags::{RecordFlags, TableFlags};
use crate::core::Nonce;
use crate::destination::OutputKind;
use crate::form::whole;
use crate::profile::{Key, Origin};
use crate::record::{Header, History, UserSeeds, Wanted, write_epoch};
use crate::settings::Conflict;
use crate::text::quoted;
use crate::verdict::Verdict;
use crate::verify::{ResolvedEpoch, resolve_epochs};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const EXAMPLE: &str = "\
Example:
  printf 'nonce,hands,dealer\\n0,7H 9H 5H,10C JH\\n' | bjverify convert - --profile liqd";

/// Convert a bet history to bjverify's own format, or copy one round out of it to share
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct ConvertArgs {
    /// Write JSON Lines, one seed pair per line, so that a large history needs little memory
    #[arg(long)]
    lines: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep only the round with this nonce, and leave out balances, notes and all other rounds
    #[arg(long, value_name = "N", value_parser = whole, help_heading = "One round")]
    nonce: Option<Nonce>,
    /// Keep only the round with this bet number or id
    #[arg(long, value_name = "ID", help_heading = "One round")]
    id: Option<String>,
    /// Keep only the round with this number, as a check reports it, when a shoe has many rounds
    #[arg(long, value_name = "K", value_parser = whole, help_heading = "One round")]
    round: Option<u64>,
    #[command(flatten)]
    records: RecordFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl ConvertArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let given = self.table.given(&mut context.files)?;
        let mut supplied = self.records.supplied(&mut context.files)?;
        supplied.keeps_rounds_without_nonce = true;
        let inputs = context.files.records(&self.records.files)?;
        let output = context.files.claim(&self.output, OutputKind::Conversion)?;
        let history = History::read(inputs, &supplied, &given, true)?;
        context.out.warn_of_unread(&history.unread_files);
        let mut epochs = resolve_epochs(&history, &given)?;
        let wanted = Wanted { nonce: self.nonce, round: self.round, id: self.id };
        let mut excerpt = None;
        if wanted != Wanted::default() {
            let (at, header, round) = history.cut_out(&wanted)?;
            epochs = vec![epochs.swap_remove(at)];
            excerpt = Some((header, round));
        }
        refuse_contradictions(&history.supplied, &epochs)?;
        for (_, seed) in history.supplied.unused() {
            let seed = quoted(seed.text());
            context
                .out
                .warn(&format!("the server seed {seed} matches no hashed server seed in these files, so it was left out"));
        }
        let is_of_others = |epoch: &ResolvedEpoch| {
            epoch.commitment().is_some_and(|hash| history.seeds_of_others.contains_key(&hash))
        };
        if epochs.iter().any(|epoch| is_of_others(epoch) && !epoch.table.is_shared()) {
            context.out.warn("another account has one of this account's server seeds. The whole log is flagged for that, but the output alone cannot show it");
        }
        if let Some(epoch) = epochs.first() {
            context.out.warn_of_flags_to_repeat(&epoch.table);
        }
        // What flags give becomes the record's own declaration, so that they need not be given
        // again.
        let label = given.profile.as_ref().map(|profile| profile.label());
        let declare = |header: &mut Header| {
            header.profile = label.clone().or(header.profile.take());
            header.game = header.game.or(given.game);
            for (&key, value) in &given.settings {
                header.declare(key, value);
            }
        };
        context.out.write(&output, |out| {
            let Some((mut header, round)) = excerpt else {
                return history.write(out, self.lines, declare);
            };
            declare(&mut header);
            write_epoch(out, &header, [Ok(round)].into_iter(), self.lines)?;
            Ok(writeln!(out)?)
        })?;
        Ok(Verdict::Pass)
    }
}

/// The output could not keep a conflict between a flag and a record, so its verdict would improve.
fn refuse_contradictions(supplied: &UserSeeds, epochs: &[ResolvedEpoch]) -> Result<()> {
    let UserSeeds { commitment, client_seed, .. } = supplied;
    ensure!(
        commitment.is_none() || epochs.iter().any(|epoch| epoch.commitment() == *commitment),
        "these files do not have the hashed server seed given with --commitment; correct it, or leave it out"
    );
    ensure!(
        client_seed.is_none()
            || epochs.iter().all(|epoch| epoch.epoch.header.client_seed() == *client_seed),
        "a file has a different client seed from --client-seed; leave that option out"
    );
    for Conflict { about, declared, in_force, origin } in
        epochs.iter().flat_map(|it| &it.table.conflicts)
    {
        ensure!(
            *origin != Origin::Given,
            "a file declares {about} as {declared}, but you gave {in_force}; leave that option out"
        );
    }
    for (epoch, table) in epochs.iter().map(|it| (it.epoch, &it.table)) {
        let ends_before_first =
            epoch.header.rest.last_nonce.is_some_and(|last| last < table.first_nonce);
        ensure!(
            !ends_before_first || table.origin(Key::FirstNonce) != Origin::Given,
            "a file's last_nonce is below the first_nonce that you gave; leave that option out"
        );
    }
    Ok(())
}
