use super::flags::{AnswerFlag, CardFlags, HtmlFlag, NotesFlags, SeedFlags, TableFlags};
use super::{Context, Files, epoch, prompt};
use crate::form::{TypedBet, free_text, label, typed_input, with_money};
use crate::game::{Game, Printed};
use crate::{Job, Request};

use crate::record::{DecimalMark, Input, OpaqueJson, Round, UserSeeds, typed_amount};
use crate::text::Invalid;
use crate::verdict::Verdict;
use crate::verify::Options;
use anyhow::{Result, ensure};

use std::io::IsTerminal;
use std::path::PathBuf;

const EXAMPLE: &str = "\
On a terminal, `bjverify round` with no seeds and no cards asks for each value. You can paste a casino's verify link there.

Example:
  bjverify round --profile liqd --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6 \\
    --commitment 948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42 \\
    --client-seed audita6d2fe11bb1f --nonce 0 --hand \"7H 9H 5H\" --dealer \"10C JH\"";

/// Check one hand, which you type in or give as a file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct RoundArgs {
    #[command(flatten)]
    hand: HandFlags,
    #[command(flatten)]
    page: HtmlFlag,
}

/// One hand and its table, for `round` and for `link`.
#[derive(Debug, clap::Args)]
#[group(skip)]
pub struct HandFlags {
    /// A file with one hand. - is standard input
    pub file: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    cards: CardFlags,
    /// Your first bet, before any double or split
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true, value_parser = amount, help_heading = "Money")]
    stake: Option<Printed>,
    /// All that came back, your bets included
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true, value_parser = amount, help_heading = "Money")]
    payout: Option<Printed>,
    /// A side bet or a baccarat bet, such as banker=10 or 21+3=1:6; repeat it for more. A name alone uses the amount in --stake
    #[arg(long, value_name = "NAME[=STAKE[:PAYOUT]]", value_parser = bet, help_heading = "Money")]
    bet: Vec<TypedBet>,
    /// The casino's number or ID for the bet
    #[arg(long, value_name = "ID", value_parser = free_text, help_heading = "For a proof")]
    bet_number: Option<OpaqueJson>,
    /// When you played, as the casino shows it
    #[arg(long, value_parser = free_text, help_heading = "For a proof")]
    time: Option<OpaqueJson>,
    /// The currency of the bet, such as USDT
    #[arg(long, value_parser = label, help_heading = "For a proof")]
    currency: Option<String>,
    #[command(flatten)]
    notes: NotesFlags,
    #[command(flatten)]
    answers: AnswerFlag,
    #[command(flatten)]
    pub table: TableFlags,
}

fn amount(text: &str) -> Result<Printed, Invalid> {
    typed_amount(text, &mut DecimalMark::LikelyPoint)?.digits.parse()
}

fn bet(text: &str) -> Result<TypedBet, Invalid> {
    let mut parts = text.splitn(3, ['=', ':']);
    let name = parts.next().unwrap_or_default().parse()?;
    let (stake, payout) =
        (parts.next().map(amount).transpose()?, parts.next().map(amount).transpose()?);
    Ok(TypedBet { name, stake, payout })
}

impl HandFlags {
    fn round(&self) -> Result<Round> {
        let with_stake = |bet: &TypedBet| TypedBet {
            stake: bet.stake.clone().or(self.stake.clone()),
            ..bet.clone()
        };
        let bets: Vec<TypedBet> = self.bet.iter().map(with_stake).collect();
        let cards = Round {
            bet_number: self.bet_number.clone(),
            time: self.time.clone(),
            currency: self.currency.clone(),
            ..self.cards.round(self.seeds.nonce)?
        };
        let mut round = with_money(cards, self.stake.clone(), self.payout.clone(), &bets)?;
        // At baccarat, `--stake` has gone to the bets that name no stake of their own.
        if round.game() == Some(Game::Baccarat) && self.bet.iter().any(|bet| bet.stake.is_none()) {
            round.stake = None;
        }
        Ok(round)
    }

    pub(super) fn inputs_and_request(
        &self,
        job: Job<'static>,
        files: &mut Files,
    ) -> Result<(Vec<Result<Input<'static>>>, Request<'static>)> {
        let (round, given) = (self.round()?, self.table.given(files)?);
        let beside_file = if self.file.is_some() {
            Round { noted: None, ..round.clone() }
        } else {
            Round::default()
        };
        let mut supplied = UserSeeds::for_one_round(beside_file);
        self.seeds.supply(&mut supplied)?;
        self.notes.supply(&mut supplied);
        self.answers.supply(&mut supplied);
        let inputs = match &self.file {
            Some(file) => files.records(std::slice::from_ref(file))?.collect(),
            None => vec![Ok(typed_input(round, given.game))],
        };
        let options = Options::for_one_round(given);
        Ok((inputs, Request { supplied, options, job }))
    }
}

impl RoundArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let (hand, round) = (&self.hand, self.hand.round()?);
        let SeedFlags { server_seed, commitment, client_seed, .. } = &hand.seeds;
        if hand.file.is_none() && server_seed.is_none() && round.length() == 0 {
            let has_flags =
                commitment.is_some() || client_seed.is_some() || round != Round::default();
            ensure!(
                std::io::stdin().is_terminal() && !has_flags,
                "there is nothing to check; give a file, or --server-seed, --client-seed, --nonce and the cards. `bjverify round --help` has an example"
            );
            return prompt::ask_and_run(&hand.table, &self.page, context);
        }
        let (inputs, request) = hand.inputs_and_request(self.page.job(), &mut context.files)?;
        let beside = epoch::Beside { html: self.page.html, ..Default::default() };
        epoch::answer(inputs, &request, &beside, context)
    }
}
