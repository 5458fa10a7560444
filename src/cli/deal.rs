use super::Context;
use super::flags::{SeedFlags, StrategyFlag, TableFlags, actions, check_boxes};
use crate::analysis::{Player, Solution, Strategy};
use crate::core::{Counter, Nonce, PublicInputs};
use crate::deal::{Dealer, Decisions, Stakes};
use crate::destination::OutputKind;
use crate::fast::Shuffler;
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet};
use crate::record::{Header, Round, write_epoch};
use crate::settings::Table;
use crate::text::grouped;
use crate::verdict::Verdict;
use anyhow::{Context as _, Result, ensure};
use std::path::PathBuf;

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 3 --stake 0.10";

/// Deal and play rounds from seeds, and write them as a bet history
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct DealArgs {
    /// Deal K whole shoes, one per nonce [default: one round]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=1_000_000_000))]
    shoes: Option<u64>,
    /// Play one round by these decisions, such as hit,stand
    #[arg(long, value_name = "A,B,…", value_parser = actions, conflicts_with_all = ["shoes", "strategy"])]
    actions: Option<Box<[Action]>>,
    /// Play blackjack on N boxes at once, each with the same bets
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=7), conflicts_with = "actions")]
    boxes: u8,
    #[command(flatten)]
    strategy: StrategyFlag,
    /// The amount to bet on the hand, and on each other bet
    #[arg(long, value_name = "AMOUNT", default_value = "1", allow_negative_numbers = true)]
    stake: Amount,
    /// A side bet or a baccarat bet to place; repeat it for more [default: none, or banker at baccarat]
    #[arg(long, value_name = "NAME")]
    bet: Vec<Bet>,
    /// Write to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl DealArgs {
    fn dealer<'a>(&self, table: &'a Table, context: &mut Context) -> Result<Dealer<'a>> {
        ensure!(
            !self.bet.contains(&Bet::Insurance),
            "--bet: insurance is a decision; put it in --actions"
        );
        ensure!(
            table.game.has_decisions() || self.actions.is_none(),
            "--actions: {} has no decisions; leave this option out",
            table.game
        );
        check_boxes(self.boxes, table.game)?;
        let named = self.bet.iter().copied().map(Some).chain(self.bet.is_empty().then_some(None));
        let bets: std::collections::BTreeSet<Bet> = named
            .filter_map(|bet| Player::choose_bet(table, bet).transpose())
            .collect::<Result<_, _>>()?;
        let by_chart = |chart| match self.boxes {
            1 => Decisions::Chart(chart),
            count => Decisions::OnBoxes(count.into(), chart),
        };
        let decisions = match (&self.actions, self.strategy.strategy(table, &mut context.files)?) {
            (Some(actions), _) => Decisions::Listed(actions.to_vec()),
            (None, Strategy::Chart(chart)) => by_chart(chart),
            (None, best) => by_chart(Box::new(Solution::of(table, &best).chart(&best))),
        };
        Ok(Dealer { table, decisions, stakes: Stakes::level(&self.stake.value, bets) })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(&self.seeds, context)?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };
        let has_nonce = table.scheme.has_nonce();
        ensure!(
            has_nonce || self.shoes.unwrap_or(1) == 1,
            "--shoes: this casino uses no nonce, so a seed pair deals one shoe; deal each from seeds of its own"
        );
        let first = self.seeds.nonce.unwrap_or(table.first_nonce);
        let last = first
            .checked_add(self.shoes.unwrap_or(1) - 1)
            .context("--shoes: the nonces would run past the largest 64-bit number")?;
        ensure!(
            table.within_limit(last),
            "nonce {last} is past this casino's limit of {} shoes for one seed pair; lower --nonce or --shoes",
            grouped(table.shoe_limit)
        );
        let PublicInputs { client, inputs } = self.seeds.public()?;
        let (dealer, server) = (self.dealer(&table, context)?, &seeds.server);
        let mut header = Header {
            server_seed: Some(server.clone()),
            commitment: Some(table.commitment(server, &seeds.public)?),
            client_seed: client,
            inputs: Some(inputs).filter(|inputs| !inputs.0.is_empty()),
            ..Header::of_table(&table)
        };
        header.first_nonce =
            Some(first).filter(|&first| first != table.first_nonce).or(header.first_nonce);
        context.out.warn_of_flags_to_repeat(&table);
        let depth = table.depth_for(112 * usize::from(self.boxes));
        let rounds = || {
            let (mut shuffler, dealer) = (Shuffler::new(&table.scheme, &seeds), &dealer);
            (first..=last).step_by(Shuffler::BATCH).flat_map(move |start| {
                let nonces: Vec<Nonce> = (start..=last).take(Shuffler::BATCH).collect();
                shuffler.shuffle(&nonces, depth);
                let shoes = nonces.iter().enumerate().map(|(lane, &nonce)| {
                    dealer.deal(nonce, shuffler.shoe(lane), self.shoes.is_some())
                });
                let rounds = shoes.flat_map(|shoe| match shoe {
                    Ok(rounds) => rounds.into_iter().map(Ok).collect(),
                    Err(error) => vec![Err(error.into())],
                });
                rounds.collect::<Vec<Result<Round>>>()
            })
        };
        // Only these deals can fail. Try them first, so that half a record is never printed.
        if self.actions.is_some()
            || table.scheme.counter == Counter::None
            || table.scheme.size() - table.cut_place().unwrap_or_default()
                < 64 * usize::from(self.boxes)
        {
            rounds().try_for_each(|round| round.map(drop))?;
        }
        let output = context.files.claim(&self.output, OutputKind::Generated)?;
        context.out.write(&output, |out| {
            write_epoch(out, &header, rounds(), false)?;
            Ok(writeln!(out)?)
        })?;
        Ok(Verdict::Pass)
    }
}
