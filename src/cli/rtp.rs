use super::Context;
use super::flags::{StrategyFlag, TableFlags};
use crate::analysis::Solution;
use crate::game::Bet;
use crate::record::Percent;
use crate::report::Page;
use crate::report::figures::{RtpRequest, RtpResult, StrategyChart};
use crate::settings::Declared;
use crate::verdict::Verdict;
use anyhow::{Result, ensure};

const EXAMPLE: &str = "\
Example:
  bjverify rtp --profile liqd --deviation --claim 99.52%";

/// Work out a table's exact return to player (RTP)
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct RtpArgs {
    #[command(flatten)]
    strategy: StrategyFlag,
    /// Print the strategy's chart instead, in the form that --strategy FILE reads
    #[arg(long, conflicts_with_all = ["bet", "claim"])]
    show_strategy: bool,
    /// Show the return of one side bet or baccarat bet, as an exact fraction [default: the main game, with every bet listed]
    #[arg(long, value_name = "NAME")]
    bet: Option<Bet>,
    /// Add the standard deviation of a round
    #[arg(long)]
    deviation: bool,
    /// The return that the casino advertises, such as 99.52%, to compare with the exact one
    #[arg(long, value_name = "RTP")]
    claim: Option<Percent>,
    #[command(flatten)]
    table: TableFlags,
}

impl RtpArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let mut given = self.table.given(&mut context.files)?;
        // A bet says which game is meant.
        given.game = given.game.or(self.bet.map(Bet::game));
        let table = given.unchecked_table(&Declared::default())?;
        context.out.warn_if_unfair(&table);
        let strategy = &self.strategy.strategy(&table, &mut context.files)?;
        let strategy_name = &self.strategy.strategy;
        if self.show_strategy {
            ensure!(
                table.game.has_decisions(),
                "--show-strategy: {} has no decisions, so there is no chart; leave this option out",
                table.game
            );
            let chart = Solution::of(&table, strategy).chart(strategy).to_string();
            let mut page = Page::default();
            page.lines(&chart);
            context.out.show(|| StrategyChart { strategy: strategy_name, chart }, || page)?;
            return Ok(Verdict::Pass);
        }
        let Self { bet, deviation: wants_deviation, claim, .. } = self;
        let request =
            RtpRequest { table: &table, strategy, strategy_name, bet, wants_deviation, claim };
        let result = RtpResult::new(&request)?;
        match result.verdict() {
            Some(_) => context.out.show_result(&result, || result.text())?,
            None => context.out.show(|| &result, || result.text())?,
        }
        Ok(result.verdict().unwrap_or_default())
    }
}
