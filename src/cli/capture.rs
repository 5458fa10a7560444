use super::Context;
use super::adapter::AdapterFlags;
use super::commands::command_line;
use crate::audit::Plan;
use crate::fix::UserOption;
use crate::game::{Amount, Bet};
use crate::live::capture::{CapturePaths, CaptureRequest, CaptureTerms, Captured, Ending, capture};
use crate::report::Page;
use crate::report::flags::flag;
use crate::report::words::sentence;
use crate::text::{counted, grouped, joined};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const NEW_PROFILE: &str = "profile.toml";

const WARNING: &str = "\
This bets real money and rotates the account's seeds. If it stops for any reason, the same command
carries on.

Example:
  bjverify capture --epochs 2 --rounds 20 -o \"$(mktemp)\" -- bjverify dealer --profile liqd";

/// Play a live table through an adapter, and record every round for an audit. Bets real money
#[derive(Debug, clap::Args)]
#[command(after_help = WARNING)]
pub struct CaptureArgs {
    /// The record to write or carry on, as JSON Lines
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// An audit's plan, whose counts, phases, stakes and side bets are played
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// How many seed pairs to play [default: the plan's, else 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    epochs: Option<u64>,
    /// How many rounds to play under each seed pair
    #[arg(long, value_name = "N", required_unless_present = "plan", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    rounds: Option<u64>,
    /// The amount to bet on the hand and on each other bet, where the plan gives none [default: the table's minimum]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    stake: Option<Amount>,
    /// A bet to place beside the hand, or beside baccarat's banker; repeat it for more
    #[arg(long, value_name = "NAME")]
    bet: Vec<Bet>,
    /// Stop before a bet that could take the whole capture's loss above this [default: an earlier run's limit]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    max_loss: Option<Amount>,
    /// Something else may use the account meanwhile, so its balances need not add up
    #[arg(long)]
    shared_wallet: bool,
    /// End a capture that has stopped short: start no more rounds, and reveal the seed in use
    #[arg(long)]
    finish: bool,
    #[command(flatten)]
    adapter: AdapterFlags,
}

impl CaptureArgs {
    fn request(&self, context: &mut Context) -> Result<CaptureRequest> {
        let plan =
            self.plan.as_ref().map(|path| context.files.parse(path, Plan::parse)).transpose()?;
        let request = CaptureRequest {
            plan: plan.unwrap_or_default(),
            epochs: self.epochs,
            rounds_per_epoch: self.rounds,
            stake: self.stake.as_ref().map(|stake| stake.value.clone()),
            bets: self.bet.clone(),
        };
        request.size()?;
        if !request.plan.sha256.is_empty() || !request.plan.original_sha256.is_empty() {
            context.out.warn("the plan pins a file's SHA-256, which no new capture can have; change that before the audit");
        }
        Ok(request)
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let request = self.request(context)?;
        ensure!(
            self.output.as_os_str() != "-",
            "--output needs a plain file, from which the capture can carry on"
        );
        let mut live = self.adapter.connect(context)?;
        let files = CapturePaths::claim(&self.output, &mut context.files.guard)?;
        let unplayed: Vec<Bet> = live.side_bets().filter(|bet| !request.stakes_on(*bet)).collect();
        if !live.has_profile && !unplayed.is_empty() {
            context.out.warn(&format!("the table also offers {}; a profile gets the prices only of the bets that are played, so add --bet for each", joined(unplayed, ", ")));
        }
        let progress = context.out.progress(true);
        let terms = CaptureTerms {
            request,
            max_loss: self.max_loss.as_ref().map(|most| most.value.clone()),
            is_wallet_shared: self.shared_wallet,
            ends_now: self.finish,
            progress: &progress,
        };
        let captured = capture(&mut live, &files, &terms);
        drop(progress);
        let captured = captured.inspect_err(|_| context.out.quote_adapter(&live.log()))?;
        let is_whole = captured.ending == Ending::Complete
            && captured.gaps + captured.unrevealed == 0
            && captured.unmet.is_empty();
        let next = self.next_commands(live.has_profile, context);
        context.out.show_result(&captured, || self.words(&captured, &next))?;
        Ok(match captured.fault {
            Some(_) => Verdict::Fail,
            None if is_whole => Verdict::Pass,
            None => Verdict::Incomplete,
        })
    }

    /// A record cannot name a profile file or override its profile, so the audit needs those flags again.
    fn next_commands(&self, has_profile: bool, context: &Context) -> Vec<String> {
        use UserOption::{Casino, Decks, Profile, Rule};
        let file = self.output.display().to_string();
        let file = if file.starts_with('-') { format!("./{file}") } else { file };
        let (mut commands, mut audit) = (Vec::new(), vec!["audit".into(), file.clone()]);
        if !has_profile {
            commands.push(command_line(&[
                "identify".into(),
                file,
                "-o".into(),
                NEW_PROFILE.into(),
            ]));
            audit.extend([flag(Profile), NEW_PROFILE.into()]);
        }
        for (option, value) in context.invocation.options() {
            if matches!(option, Profile | Casino | Decks | Rule) {
                audit.extend([flag(option), value.into()]);
            }
        }
        audit.extend(
            self.plan.iter().flat_map(|plan| ["--plan".into(), plan.display().to_string()]),
        );
        commands.push(command_line(&audit));
        commands
    }

    fn words(&self, captured: &Captured, next: &[String]) -> Page {
        let (mut page, file) = (Page::default(), self.output.display().to_string());
        let currency = joined(captured.currency.iter().map(|name| format!(" {name}")), "");
        if let Some(fault) = &captured.fault {
            let why = sentence(&format!("the capture stopped staking, because {fault}"));
            page.verdict(Verdict::Fail, why);
        }
        page.line(format!(
            "{file} has {} of {} under {}, for a net of {}{currency}.",
            grouped(captured.rounds),
            counted(captured.planned_rounds, "round"),
            counted(captured.epochs, "seed pair"),
            captured.net
        ));
        if captured.gaps > 0 {
            let gaps = counted(captured.gaps, "gap");
            page.line(format!("It records {gaps}, which an audit lists."));
        }
        if captured.unrevealed > 0 {
            let pairs = counted(captured.unrevealed, "seed pair");
            page.line(format!("The table did not reveal {pairs}."));
        }
        match captured.ending {
            Ending::Interrupted => page.line("It was interrupted. The same command carries on."),
            Ending::MaxLoss => page.line(
                "It stopped at --max-loss, with its last seed still secret. Raise that to carry on, or add --finish to end here and reveal the seed.",
            ),
            Ending::Ended | Ending::Disobeyed | Ending::Complete => {
                if captured.ending == Ending::Ended {
                    page.line("It has ended short of what was asked. More rounds need a new file.");
                }
                for unmet in &captured.unmet {
                    page.line(format!("The plan asks for {} of {}, and the cards gave {}.", grouped(unmet.least), unmet.figure, grouped(unmet.held)));
                }
                page.line(format!("Nothing is verified yet. Next: {}", next[0]));
                next[1..].iter().fold(&mut page, |page, command| page.line(format!("Then: {command}")))
            }
        };
        page
    }
}
