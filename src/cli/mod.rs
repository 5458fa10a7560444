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
mod link;
mod manual;
mod output;
mod probe;
mod profiles;
mod progress;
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
use clap::error::ErrorKind;
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};
use commands::Invocation;
use files::Files;
use output::{Output, OutputFlags};
use std::ffi::OsString;

/// The guide is not part of `about`, which the man page needs as one line.
const HELP: &str = "\
{about}

If you are a player, start with one of these:
  bjverify round         Was this hand fair? Asks you for the seeds and the cards
  bjverify epoch FILE    Were all the hands in my bet history fair?
  bjverify review FILE   Was I cheated, unlucky, or playing badly?

{usage-heading} {usage}

{all-args}{after-help}";

const AFTER_HELP: &str = "\
Exit codes:
  0  pass        Everything that was checked is correct
  1  fail        Something does not match the seeds, the rules or the payouts
  2  bad input   The command or a file has a mistake, so there is no verdict
  3  incomplete  Nothing wrong was found, but some proof is missing
  4  flag        The cards match, but the shuffle or the statistics look unfair
  5  overstated  The casino advertises a higher return than the game pays

Example:
  bjverify vectors";

/// Checks provably fair blackjack and baccarat: every card, rule and payout, offline.
#[derive(Parser)]
#[command(name = "bjverify", help_template = HELP, after_help = AFTER_HELP, max_term_width = 100, disable_version_flag = true, arg_required_else_help = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print the version, and which SHA-256 code this computer runs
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
    Link(Box<link::LinkArgs>),
    Profiles(profiles::ProfilesArgs),
    Vectors(vectors::VectorsArgs),
    Completions(manual::Completions),
    Man(manual::Man),
    Schema(manual::Schema),
}

/// The state that every command works with.
struct Context {
    out: Output,
    files: Files,
    invocation: Invocation,
    /// The words that repeat this run: those of `invocation`, and any answers to prompts.
    arguments: Vec<String>,
}

pub fn command() -> clap::Command {
    Cli::command()
}

/// Runs a command line, and gives its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let words = spell_out_color(arguments.into_iter().collect());
    let parsed = command().try_get_matches_from(&words).and_then(|matches| {
        Ok((Cli::from_arg_matches(&matches)?, Invocation::new(&words, &matches)))
    });
    let (cli, invocation) = match parsed {
        Ok(parsed) => parsed,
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
        arguments: invocation.words(),
        invocation,
    };
    context.out.start_threads();
    let verdict =
        if cli.version { print_version(&context) } else { dispatch(cli.command, &mut context) };
    let code = verdict.map(Verdict::exit_code).unwrap_or_else(|error| {
        output::to_stderr(&format!("error: {}", words::error(&error)));
        for fix in words::fixes(&error).iter().filter(|fix| context.invocation.can_apply(fix)) {
            output::to_stderr(&format!("  {}", printable(&advice(fix))));
        }
        BAD_INPUT
    });
    if interrupt::was_interrupted() { interrupt::INTERRUPTED } else { code }
}

fn print_version(context: &Context) -> Result<Verdict> {
    Kernel::forced()?;
    let (version, kernel) = (env!("CARGO_PKG_VERSION"), Kernel::in_use());
    context.out.print(format!("bjverify {version} (kernel {kernel})\n"))
}

fn dispatch(command: Option<Command>, context: &mut Context) -> Result<Verdict> {
    Kernel::forced()?;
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
        Some(Command::Link(args)) => args.run(context),
        Some(Command::Profiles(args)) => args.run(context),
        Some(Command::Vectors(args)) => args.run(context),
        Some(Command::Completions(args)) => args.run(context),
        Some(Command::Man(args)) => args.run(context),
        Some(Command::Schema(args)) => args.run(context),
        None => anyhow::bail!("no command was given; `bjverify --help` lists them"),
    }
}

/// Rewrites a bare `--color` as `--color=always`. clap cannot do this itself: an optional value
/// either takes the next word whatever it is, even a file, or needs `=`, which bars `--color never`.
fn spell_out_color(mut words: Vec<OsString>) -> Vec<OsString> {
    for at in 1..words.len() {
        let next = words.get(at + 1).and_then(|word| word.to_str()).unwrap_or_default();
        // The word may be a seed, or come after `--`. It is the flag if clap asks for its value.
        let is_flag = || {
            let parsed = command().try_get_matches_from(&words[..=at]);
            parsed.is_err_and(|error| error.kind() == ErrorKind::InvalidValue)
        };
        if words[at] == "--color" && next.parse::<ColorChoice>().is_err() && is_flag() {
            words[at] = "--color=always".into();
        }
    }
    words
}
