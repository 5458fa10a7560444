use super::Context;
use super::flags::{SeedFlags, StrategyFlag, TableFlags};
use crate::analysis::{CardSupply, Player, Simulation};
use crate::core::Hash;
use crate::form::whole;
use crate::game::Bet;
use crate::progress::{Progress, Stage};
use crate::report::figures::SimulationResult;
use crate::settings::Declared;
use crate::text::grouped;
use crate::verdict::Verdict;
use anyhow::{Result, ensure};

const MAX_ROUNDS: u64 = 1_000_000_000_000;

const EXAMPLE: &str = "\
Without seeds it uses a fixed pair, so that a run can be repeated.

Example:
  bjverify simulate --profile stake --rounds 100000";

/// Simulate many rounds with the casino's own shuffle, and test the statistics
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct SimulateArgs {
    /// How many rounds to play
    #[arg(long, value_name = "N", default_value = "1000000", value_parser = whole)]
    rounds: u64,
    /// Deal each round from a full shoe by a plain seeded generator, to test the rules alone
    #[arg(long)]
    fair: bool,
    /// Measure a side bet or a baccarat bet [default: the hand, or banker at baccarat]
    #[arg(long, value_name = "NAME")]
    bet: Option<Bet>,
    #[command(flatten)]
    strategy: StrategyFlag,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl SimulateArgs {
    pub(super) fn run(mut self, context: &mut Context) -> Result<Verdict> {
        ensure!(
            (1..=MAX_ROUNDS).contains(&self.rounds),
            "--rounds: give 1 to {}",
            grouped(MAX_ROUNDS)
        );
        ensure!(
            self.bet != Some(Bet::Insurance),
            "--bet: the strategies never insure; `bjverify rtp --bet insurance` gives its return"
        );
        let mut given = self.table.given(&mut context.files)?;
        given.game = given.game.or(self.bet.map(Bet::game));
        let table = if self.fair {
            given.unchecked_table(&Declared::default())
        } else {
            given.table_with(Declared::default(), &self.seeds.public()?)
        }?;
        if !self.fair {
            context.out.warn_if_unfair(&table);
        }
        self.seeds.fill_with_stock(&table, "simulate")?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };

        let player = Player::new(
            &table,
            &[Player::choose_bet(&table, self.bet)?],
            &self.strategy.strategy(&table, &mut context.files)?,
        );
        let first = self.seeds.nonce.unwrap_or_default();
        // `--fair` seeds its generator from the seeds and the nonce, so that each changes the run.
        let mixed =
            Hash::Sha256
                .of(&[&seeds.key, seeds.client_text().as_bytes(), &first.to_be_bytes()].concat());
        let seed = mixed.bytes()[..8].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        let bar = context.out.progress(false);
        bar.begin(Stage::Playing("rounds"), self.rounds);
        let source =
            if self.fair { CardSupply::Fair(seed) } else { CardSupply::Shuffle(&seeds, first) };
        let simulation = Simulation::run(&player, source, self.rounds, &bar);
        drop(bar);

        let (server, client) = (self.seeds.server()?, self.seeds.client_seed.as_ref());
        let result = SimulationResult::new(&simulation, &self.strategy.strategy, server, client);
        context.out.show(|| &result, || result.text())?;
        Ok(result.verdict)
    }
}
