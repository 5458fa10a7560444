//! The command line: the only code that opens files, prints or names a flag.

mod adapter;
mod audit;
mod capture;
mod commands;
mod commit;
mod convert;
mod deal;
mod dealer;
mod draft;
mod epoch;
mod files;
mod flags;
mod identify;
mod interrupt;
mod manual;
mod output;
mod probe;
mod profiles;
mod prompt;
mod review;
mod round;
mod rtp;
mod shoe;
mod simulate;
mod vectors;

use crate::destination::Guard;
use crate::fast::Kernel;
use crate::report::flags::advice;
use crate::report::words;
use crate::text::printable;
use crate::verdict::{BAD_INPUT, Verdict};
use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use files::Files;
use output::{Output, OutputFlags};
use std::ffi::OsString;

const AFTER_HELP: &str = "\
Exit codes: 0 pass, 1 fail, 2 bad input, 3 incomplete, 4 flag, 5 overstated.

Example:
  bjverify vectors";

/// Checks provably fair blackjack and baccarat: every card, rule and payout, offline.
#[derive(Parser)]
#[command(name = "bjverify", after_help = AFTER_HELP, max_term_width = 100, disable_version_flag = true, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the version, and the hashing kernel in use
    #[arg(short = 'V', long)]
    version: bool,
    #[command(flatten)]
    output: OutputFlags,
}

#[derive(Subcommand)]
enum Command {
    #[command(visible_alias = "round")]
    VerifyRound(Box<round::RoundArgs>),
    #[command(visible_alias = "epoch")]
    VerifyEpoch(epoch::EpochArgs),
    Review(review::ReviewArgs),
    Audit(audit::AuditArgs),
    Capture(capture::CaptureArgs),
    Probe(probe::ProbeArgs),
    Dealer(dealer::DealerArgs),
    Identify(Box<identify::IdentifyArgs>),
    Commit(commit::CommitArgs),
    Shoe(shoe::ShoeArgs),
    Deal(deal::DealArgs),
    Rtp(rtp::RtpArgs),
    Simulate(simulate::SimulateArgs),
    Convert(convert::ConvertArgs),
    Profiles(profiles::ProfilesArgs),
    Vectors(vectors::VectorsArgs),
    Completions(manual::Completions),
    Man(manual::Man),
    Schema(manual::Schema),
}

impl Command {
    /// Whether it reads no records and does no long sums, and so has no use for more threads.
    fn is_light(&self) -> bool {
        use Command::*;
        matches!(self, Commit(_) | Shoe(_) | Dealer(_) | Completions(_) | Man(_) | Schema(_))
    }
}

/// What every command runs in.
struct Context {
    out: Output,
    files: Files,
    /// The command's arguments, without those that only say how to show the result.
    arguments: Vec<String>,
}

pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs a command line, and gives its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let arguments = spell_out_color(arguments.into_iter().collect());
    let cli = match command()
        .try_get_matches_from(&arguments)
        .and_then(|matches| Cli::from_arg_matches(&matches))
    {
        Ok(cli) => cli,
        Err(error) if error.use_stderr() => {
            // clap's message repeats what was typed, control characters and all.
            for line in error.render().to_string().lines() {
                output::to_stderr(&printable(line));
            }
            return BAD_INPUT;
        }
        Err(help) => return help.print().map_or(0, |()| 0),
    };
    let mut context = Context {
        out: Output::new(cli.output),
        files: Files::new(Guard::new(cli.output.force)),
        arguments: repeatable(&arguments),
    };
    let command = if cli.version { None } else { cli.command };
    let code = dispatch(command, &mut context).map(Verdict::exit_code).unwrap_or_else(|error| {
        output::to_stderr(&format!("error: {}", words::error(&error)));
        for fix in words::fixes(&error) {
            output::to_stderr(&format!("  {}", printable(&advice(&fix))));
        }
        BAD_INPUT
    });
    if interrupt::was_interrupted() { interrupt::INTERRUPTED } else { code }
}

fn dispatch(command: Option<Command>, context: &mut Context) -> Result<Verdict> {
    Kernel::forced()?;
    if command.as_ref().is_some_and(|command| !command.is_light()) {
        context.out.start_threads();
    }
    match command {
        Some(Command::VerifyRound(args)) => args.run(context),
        Some(Command::VerifyEpoch(args)) => args.run(context),
        Some(Command::Review(args)) => args.run(context),
        Some(Command::Audit(args)) => args.run(context),
        Some(Command::Capture(args)) => args.run(context),
        Some(Command::Probe(args)) => args.run(context),
        Some(Command::Dealer(args)) => args.run(context),
        Some(Command::Identify(args)) => args.run(context),
        Some(Command::Commit(args)) => args.run(context),
        Some(Command::Shoe(args)) => args.run(context),
        Some(Command::Deal(args)) => args.run(context),
        Some(Command::Rtp(args)) => args.run(context),
        Some(Command::Simulate(args)) => args.run(context),
        Some(Command::Convert(args)) => args.run(context),
        Some(Command::Profiles(args)) => args.run(context),
        Some(Command::Vectors(args)) => args.run(context),
        Some(Command::Completions(args)) => args.run(context),
        Some(Command::Man(args)) => args.run(context),
        Some(Command::Schema(args)) => args.run(context),
        None if context.arguments.is_empty() => {
            anyhow::bail!("no command was given; `bjverify --help` lists them")
        }
        None => context
            .out
            .raw(|out| {
                Ok(writeln!(
                    out,
                    "bjverify {} (kernel {})",
                    env!("CARGO_PKG_VERSION"),
                    Kernel::in_use()
                )?)
            })
            .map(|()| Verdict::Pass),
    }
}

/// A bare `--color` means `always`, and must not take a file or a command for its value.
fn spell_out_color(mut words: Vec<OsString>) -> Vec<OsString> {
    let is_one_of = |word: Option<&OsString>, known: &[&str]| {
        known.iter().any(|known| word.is_some_and(|word| word == known))
    };
    let flags_end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    for at in 1..flags_end {
        let is_a_seed = is_one_of(words.get(at - 1), &["--server-seed", "--client-seed"]);
        if words[at] == "--color"
            && !is_a_seed
            && !is_one_of(words.get(at + 1), &["auto", "always", "never"])
        {
            words[at] = "--color=always".into();
        }
    }
    words
}

/// The same input gives the same result, whatever these flags say.
fn repeatable(arguments: &[OsString]) -> Vec<String> {
    let (mut words, mut kept) = (
        arguments.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).peekable(),
        Vec::new(),
    );
    while let Some(word) = words.next() {
        let (flag, has_value) =
            word.split_once('=').map_or((word.as_str(), false), |(flag, _)| (flag, true));
        match flag {
            "--threads" | "--html" | "--junit" | "--findings" | "--color" if !has_value => {
                drop(words.next_if(|next| !next.starts_with("--")))
            }
            "--threads" | "--html" | "--junit" | "--findings" | "--color" | "--json"
            | "--force" | "--quiet" | "-q" => {}
            _ => kept.push(word),
        }
    }
    kept
}
