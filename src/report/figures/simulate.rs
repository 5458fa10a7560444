use super::describe_strategy;
use crate::analysis::{ChiSquare, Gate, Player, Simulation};
use crate::core::{ClientSeed, Decks, ServerSeed};
use crate::game::{Amount, Bet, Game, to_f64};
use crate::profile::Key;
use crate::report::{Page, Tone, words};
use crate::settings::{Table, Unfairness};
use crate::text::{counted, grouped, joined, percent, quoted};
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::Serialize;

/// The statistics of many simulated rounds. Returns are fractions of 1, per initial bet.
#[derive(Serialize, JsonSchema)]
pub struct SimulationResult<'a> {
    /// `flag` if a test failed or the shuffle is biased, `incomplete` if no test had enough rounds.
    pub verdict: Verdict,
    rounds: u64,
    shoes: u64,
    /// The measured return.
    rtp: f64,
    standard_error: f64,
    /// The computed return for a full shoe.
    exact_rtp: f64,
    /// How many standard errors `rtp` is from `exact_rtp`, after the allowance for a cut card.
    z: f64,
    /// The player's profit, in initial bets.
    #[schemars(with = "f64")]
    #[serde(serialize_with = "as_json_number")]
    net: Amount,
    /// Initial bets wagered, with doubles and splits.
    wagered: u64,
    /// Rounds that ran past the last card of a shoe, and did not count.
    void_rounds: u64,
    /// Tests that a shoe is equally likely to start with each rank.
    first_card: ChiSquare,
    serial: SerialCorrelation,
    runs: RunsTest,
    /// Tests that each card is equally likely at each of a shoe's first places.
    card_by_place: ChiSquare,
    /// Tests that a card does not predict the next one.
    neighbours: Option<ChiSquare>,
    profile: &'a str,
    game: Game,
    decks: Decks,
    /// Null for the main bet at blackjack.
    bet: Option<Bet>,
    /// `basic`, `optimal`, or the path of a chart.
    strategy: &'a str,
    /// True if a plain generator dealt the cards instead of the profile's shuffle.
    fair: bool,
    server_seed: &'a ServerSeed,
    client_seed: Option<&'a ClientSeed>,
    #[serde(skip)]
    summary: String,
    #[serde(skip)]
    gates: Vec<Gate>,
    #[serde(skip)]
    player: &'a Player<'a>,
}

/// The correlation between the first ranks of consecutive shoes.
#[derive(Serialize, JsonSchema)]
struct SerialCorrelation {
    r1: f64,
    z: f64,
}

/// Tests that high and low first cards alternate as often as chance says.
#[derive(Serialize, JsonSchema)]
struct RunsTest {
    z: f64,
    p: f64,
}

impl<'a> SimulationResult<'a> {
    pub fn new(
        simulation: &Simulation<'a>,
        strategy: &'a str,
        server_seed: &'a ServerSeed,
        client_seed: Option<&'a ClientSeed>,
    ) -> Self {
        let (player, fair) = (simulation.player, simulation.is_fair);
        let (results, tests) = (&simulation.sample.results, &simulation.sample.shoes);
        let (table, bet) = (player.table, player.first_bet());
        let gates = [vec![simulation.gate_on_return(bet)], simulation.gates_on_shoes()].concat();
        let (verdict, summary) = judge(&gates, table, fair);
        let ((r1, serial_z), (runs_z, runs_p)) = (tests.serial(), tests.runs());
        Self {
            verdict,
            rounds: results.rounds,
            shoes: tests.shoes,
            rtp: simulation.rtp(),
            standard_error: bet.standard_error(results),
            exact_rtp: to_f64(&bet.rtp),
            z: simulation.z(bet),
            net: Amount { value: bet.net(results), is_number: true },
            wagered: bet.wagered(results),
            void_rounds: results.void,
            first_card: tests.first_card(),
            serial: SerialCorrelation { r1, z: serial_z },
            runs: RunsTest { z: runs_z, p: runs_p },
            card_by_place: tests.card_by_place(),
            neighbours: tests.neighbours(table.scheme.decks),
            profile: &table.profile.name,
            game: table.game,
            decks: table.scheme.decks,
            bet: bet.bet,
            strategy,
            fair,
            server_seed,
            client_seed,
            summary,
            gates,
            player,
        }
    }

    pub fn text(&self) -> Page {
        let Self { profile, game, decks, net, .. } = self;
        let (table, mut page) = (self.player.table, Page::default());
        let (rounds, shoes) = (counted(self.rounds, "round"), counted(self.shoes, "real shoe"));
        let source = if self.fair { "a plain generator" } else { &shoes };
        let subject =
            self.bet.map_or(describe_strategy(self.strategy), |it| format!("the {it} bet"));
        let (rtp, error) = (percent(self.rtp, 4), 100.0 * self.standard_error);
        let (exact, origin) = (percent(self.exact_rtp, 4), table.origin(Key::Decks));
        let wagered = grouped(self.wagered);
        page.verdict(self.verdict, &self.summary)
            .heading(format!("{rounds} of {profile} {game} from {source}, {subject}"))
            .line(format!(
                "  simulated RTP  {rtp} ± {error:.4} (one standard error), per initial bet"
            ))
            .line(format!("  exact RTP      {exact}, for a full shoe (decks={decks}, {origin})"))
            .line(format!("  net            {net} initial bets, of {wagered} wagered"))
            .heading("Tests");
        for Gate { name, measured, limit, holds } in &self.gates {
            let (tone, status) = match holds {
                Some(true) => (Tone::Good, "pass"),
                Some(false) => (Tone::Doubtful, "flag"),
                None => (Tone::Faint, "too few"),
            };
            page.put(tone, format!("  {status:<8}"));
            page.line(format!("{name:<19} {measured} (gate: {limit})"));
        }
        page.line("");
        if !self.fair && table.cut_place().is_some() {
            let points = 100.0 * self.player.first_bet().cut_card_allowance;
            page.line(format!("Dealing to a cut card moves the return a little, so its test allows {points:.3} points for that."));
        }
        if self.void_rounds > 0 {
            let rounds = counted(self.void_rounds, "round");
            page.line(format!("{rounds} ran past the last card of a shoe, and did not count."));
        }
        let client = self.client_seed.map(|seed| format!(", client seed {}", quoted(seed.text())));
        page.line(format!(
            "Server seed {}{}.",
            quoted(self.server_seed.text()),
            joined(client, "")
        ));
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

/// Going through a `Value` rounds a repeating decimal, such as a sum of 4:3 payouts, to an `f64`.
fn as_json_number<S: serde::Serializer>(net: &Amount, serializer: S) -> Result<S::Ok, S::Error> {
    serde_json::json!(net).serialize(serializer)
}

/// The verdict, and the sentence that explains it.
fn judge(gates: &[Gate], table: &Table, is_fair: bool) -> (Verdict, String) {
    let failed = gates.iter().filter(|gate| gate.holds == Some(false));
    let failed = joined(failed.map(|gate| gate.name), ", ");
    if gates.iter().all(|gate| gate.holds.is_none()) {
        (Verdict::Incomplete, "So few rounds cannot be tested; raise --rounds.".into())
    } else if !is_fair && let Some(bias) = Unfairness::of(table) {
        (Verdict::Flag, format!("{}.", words::unfairness(&bias)))
    } else if failed.is_empty() {
        (Verdict::Pass, "Every statistic is within its gate.".into())
    } else {
        let advice = "A fair shuffle does that in about 1 run of 40, so try other seeds.";
        (Verdict::Flag, format!("Beyond its gate: {failed}. {advice}"))
    }
}
