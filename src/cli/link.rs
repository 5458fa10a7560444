use super::Context;
use super::round::HandFlags;
use crate::fix::UserOption;
use crate::form::{FormValues, link};
use crate::text::printable;
use crate::verdict::Verdict;
use crate::{Job, check, link_to};
use anyhow::{Context as _, Result, ensure};

const EXAMPLE: &str = "\
With only the seeds, the page deals the hand and the player confirms it. With the cards too, it gives the verdict at once.

Example:
  bjverify link --page https://casino.example/bjverify.html --profile stake \\
    --server-seed demo --client-seed me --nonce 1";

/// Print a link that opens one hand in the web page
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct LinkArgs {
    /// Where the page is
    #[arg(long, value_name = "ADDRESS", default_value = "bjverify.html")]
    page: String,
    #[command(flatten)]
    hand: HandFlags,
}

impl LinkArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        ensure!(
            !self.page.contains('#'),
            "--page: give the address without a # and what follows it"
        );
        let (inputs, request) = self.hand.inputs_and_request(Job::Proof, &mut context.files)?;
        let typed = typed_values(context).with_table_of(&request.options.given);
        let values = if self.hand.file.is_some() {
            let files = FormValues::for_record("").overlaid(&typed);
            link_to(&check(inputs, &request)?, &files).context(
                "this file has no hand that a link can hold; cut one out with `bjverify convert --nonce`",
            )?
        } else {
            ensure!(
                typed.has_any(&[UserOption::ServerSeed, UserOption::Commitment]),
                "a link needs --server-seed or --commitment, or else a file with one hand"
            );
            FormValues::for_hand().overlaid(&typed)
        };
        context.out.print(format!("{}#{}\n", printable(&self.page), link::fragment(&values)))
    }
}

/// The flags as they were typed, since the decimals of an amount show how it was rounded.
fn typed_values(context: &Context) -> FormValues {
    let flags: Vec<_> = context.invocation.options().collect();
    let stake = flags.iter().find(|(option, _)| *option == UserOption::Stake).map(|&(_, it)| it);
    let mut values = FormValues::default();
    let mut is_stake_spent = false;
    for &(option, value) in &flags {
        values = match (option, value.split_once(['=', ':']), stake) {
            (UserOption::Bet, Some((name, amounts)), _) => {
                values.entered(option, &format!("{name}={}", amounts.replace('=', ":")))
            }
            (UserOption::Bet, None, Some(stake)) => {
                is_stake_spent = true;
                values.entered(option, &format!("{value}={stake}"))
            }
            _ => values.entered(option, value),
        };
    }
    // At baccarat, `--stake` has gone to the bets that name no stake of their own.
    let is_baccarat = values.has(UserOption::Player);
    values.without(|name| is_stake_spent && is_baccarat && name == UserOption::Stake.word())
}
