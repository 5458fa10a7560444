use super::Context;
use super::flags::{SeedFlags, StrategyFlag, TableFlags};
use crate::analysis::{CardSupply, Gate, Player, Simulation};
use crate::core::Hash;
use crate::form::whole;
use crate::game::{Amount, Bet, to_f64};
use crate::profile::Key;
use crate::progress::Progress;
use crate::report::{Page, Tone, words};
use crate::settings::{Declared, Unfairness};
use crate::text::{counted, grouped, joined, percent, quoted};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use serde_json::{Value, json};

const MOST_ROUNDS: u64 = 1_000_000_000_000;

const EXAMPLE: &str = "\
Without seeds it uses a fixed pair, so that a run can be repeated.

Example:
  bjverify simulate --profile stake --rounds 100000";

/// Play many rounds through the real shuffle, and test their statistics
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
            (1..=MOST_ROUNDS).contains(&self.rounds),
            "--rounds: give 1 to {}",
            grouped(MOST_ROUNDS)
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
        let unfair =
            if self.fair { None } else { Unfairness::of(&table).as_ref().map(words::unfairness) };
        if let Some(warning) = &unfair {
            context.out.warn(warning);
        }
        self.seeds.fill_with_stock(&table, "simulate")?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };

        let player = Player::new(
            &table,
            &[Player::choose_bet(&table, self.bet)?],
            &self.strategy.strategy(&table, &mut context.files)?,
        );
        let first = self.seeds.nonce.unwrap_or_default();
        let mixed =
            Hash::Sha256
                .of(&[&seeds.key, seeds.client_text().as_bytes(), &first.to_be_bytes()].concat());
        let seed = mixed.bytes()[..8].iter().fold(0, |seed, &byte| seed << 8 | u64::from(byte));
        let bar = context.out.progress(false);
        bar.begin("rounds", self.rounds);
        let source =
            if self.fair { CardSupply::Fair(seed) } else { CardSupply::Shuffle(&seeds, first) };
        let simulation = Simulation::run(&player, source, self.rounds, &bar);
        drop(bar);

        let mut gates = vec![simulation.gate_on_return(player.first_bet())];
        gates.extend(simulation.gates_on_shoes());
        let tripped = joined(
            gates.iter().filter(|gate| gate.holds == Some(false)).map(|gate| gate.name),
            ", ",
        );
        let (verdict, summary) = match unfair {
            _ if gates.iter().all(|gate| gate.holds.is_none()) => {
                (Verdict::Incomplete, "So few rounds cannot be tested; raise --rounds.".into())
            }
            Some(fault) => (Verdict::Flag, format!("{fault}.")),
            None if tripped.is_empty() => {
                (Verdict::Pass, "Every statistic is within its gate.".into())
            }
            None => (
                Verdict::Flag,
                format!(
                    "Beyond its gate: {tripped}. A fair shuffle does that in about 1 run of 40, so try other seeds."
                ),
            ),
        };
        context.out.show(
            || self.json(&simulation, verdict),
            || self.text(&simulation, &gates, verdict, &summary),
        )?;
        Ok(verdict)
    }

    fn json(&self, simulation: &Simulation, verdict: Verdict) -> Value {
        let (player, results, tests) =
            (simulation.player, &simulation.sample.results, &simulation.sample.shoes);
        let bet = player.first_bet();
        let ((r1, serial_z), (runs_z, runs_p)) = (tests.serial(), tests.runs());
        json!({
            "verdict": verdict, "rounds": results.rounds, "shoes": tests.shoes,
            "rtp": simulation.rtp(), "standard_error": bet.standard_error(results), "exact_rtp": to_f64(&bet.rtp), "z": simulation.z(bet),
            "net": Amount { value: bet.net(results), is_number: true }, "wagered": bet.wagered(results), "void_rounds": results.void,
            "first_card": tests.first_card(), "serial": { "r1": r1, "z": serial_z }, "runs": { "z": runs_z, "p": runs_p },
            "card_by_place": tests.card_by_place(), "neighbours": tests.neighbours(player.table.scheme.decks),
            "profile": player.table.profile.name, "game": player.table.game, "decks": player.table.scheme.decks, "bet": bet.bet,
            "strategy": self.strategy.strategy, "fair": self.fair, "server_seed": self.seeds.server_seed, "client_seed": self.seeds.client_seed,
        })
    }

    fn text(
        &self,
        simulation: &Simulation,
        gates: &[Gate],
        verdict: Verdict,
        summary: &str,
    ) -> Page {
        let (player, results, mut page) =
            (simulation.player, &simulation.sample.results, Page::default());
        let (table, bet) = (player.table, player.first_bet());
        let of = bet.bet.map_or_else(|| self.strategy.describe(), |bet| format!("the {bet} bet"));
        let source = if self.fair {
            "a plain generator".into()
        } else {
            counted(simulation.sample.shoes.shoes, "real shoe")
        };
        page.verdict(verdict, summary);
        page.heading(format!(
            "{} of {} {} from {source}, {of}",
            counted(results.rounds, "round"),
            table.profile.name,
            table.game
        ));
        page.line(format!(
            "  simulated RTP  {} ± {:.4} (one standard error), per initial bet",
            percent(simulation.rtp(), 4),
            100.0 * bet.standard_error(results)
        ));
        page.line(format!(
            "  exact RTP      {}, for a full shoe (decks={}, {})",
            percent(to_f64(&bet.rtp), 4),
            table.scheme.decks,
            table.origin(Key::Decks)
        ));
        page.line(format!(
            "  net            {} initial bets, of {} wagered",
            Amount::of(bet.net(results)),
            grouped(bet.wagered(results))
        ));
        page.heading("Tests");
        for gate in gates {
            let (tone, status) = gate.holds.map_or((Tone::Faint, "too few"), |holds| {
                if holds { (Tone::Good, "pass") } else { (Tone::Doubtful, "flag") }
            });
            page.put(tone, format!("  {status:<8}"))
                .line(format!("{:<19} {} (gate: {})", gate.name, gate.measured, gate.limit));
        }
        page.line("");
        if !self.fair && table.cut_place().is_some() {
            page.line(format!(
                "Dealing to a cut card moves the return a little, so its test allows {:.3} points for that.",
                100.0 * bet.cut_card_allowance
            ));
        }
        if results.void > 0 {
            page.line(format!(
                "{} ran past the last card of a shoe, and did not count.",
                counted(results.void, "round")
            ));
        }
        let server = self
            .seeds
            .server_seed
            .iter()
            .map(|seed| format!("Server seed {}", quoted(seed.text())));
        let client = self
            .seeds
            .client_seed
            .iter()
            .map(|seed| format!("client seed {}", quoted(seed.text())));
        page.line(format!("{}.", joined(server.chain(client), ", ")));
        if !self.fair && !table.scheme.has_nonce() {
            page.line(
                "The scheme has no nonce, so each shoe has seeds of its own, hashed from these.",
            );
        }
        if let Some(reach) = words::reach(&table.scheme).filter(|_| !self.fair) {
            page.line(format!("{reach}."));
        }
        page
    }
}
