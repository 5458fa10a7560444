use super::describe_strategy;
use crate::analysis::{BetOdds, Player, RtpClaim, Solution, Strategy};
use crate::audit::Claimant;
use crate::core::Decks;
use crate::game::{Bet, Fraction, Game, Rounding, to_f64};
use crate::profile::{Key, Origin, Scope};
use crate::record::{Percent, settings_in_json};
use crate::report::{Page, settings_text, words};
use crate::settings::{Table, Unfairness};
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

/// A table's exact return to player, or the chart of a strategy.
#[derive(JsonSchema)]
#[serde(untagged)]
pub enum RtpOutput<'a> {
    Return(Box<RtpResult<'a>>),
    Chart(StrategyChart<'a>),
}

#[derive(Serialize, JsonSchema)]
pub struct StrategyChart<'a> {
    /// `basic`, `optimal`, or the path of a chart.
    pub strategy: &'a str,
    /// The text of a strategy file.
    pub chart: String,
}

pub struct RtpRequest<'a> {
    pub table: &'a Table,
    pub strategy: &'a Strategy,
    pub strategy_name: &'a str,
    /// `None` asks for the main game, with every bet listed after it.
    pub bet: Option<Bet>,
    pub wants_deviation: bool,
    pub claim: Option<Percent>,
}

/// Returns and edges are fractions of 1, so 0.995 is 99.5%.
#[derive(Serialize, JsonSchema)]
pub struct RtpResult<'a> {
    #[serde(flatten)]
    subject: RtpSubject<'a>,
    profile: &'a str,
    game: Game,
    decks: Decks,
    #[serde(flatten)]
    deviation: Option<Deviation>,
    #[serde(flatten)]
    claim: Option<JudgedClaim>,
    /// The settings that affect the return and that nobody stated.
    assumed: Map<String, Value>,
    /// What the figures leave out.
    notes: Vec<&'static str>,
    #[serde(skip)]
    request: &'a RtpRequest<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum RtpSubject<'a> {
    /// The main bet at blackjack.
    Hands {
        /// The house edge per initial bet.
        edge: f64,
        rtp: f64,
        /// Initial bets wagered in a round, with doubles and splits but no insurance.
        average_wager: f64,
        edge_per_wagered: f64,
        rtp_per_wagered: f64,
        /// `basic`, `optimal`, or the path of a chart.
        strategy: &'a str,
    },
    Bet(BetReturn),
}

/// A side bet or a baccarat bet.
#[derive(Serialize, JsonSchema)]
struct BetReturn {
    bet: Bet,
    edge: f64,
    rtp: f64,
    /// Always 1, since these bets cannot be raised.
    average_wager: f64,
    /// A fraction in lowest terms, such as `9/415`.
    edge_exact: String,
    rtp_exact: String,
}

#[derive(Serialize, JsonSchema)]
struct Deviation {
    /// The standard deviation of a round in initial bets, if it was asked for.
    deviation: f64,
    /// True for blackjack hands, where split hands are taken as independent.
    deviation_is_approximate: bool,
}

#[derive(Serialize, JsonSchema)]
struct JudgedClaim {
    /// The return that the casino publishes, if one was given.
    claim: f64,
    /// The exact return minus the published one.
    gap: f64,
    verdict: Verdict,
    #[serde(skip)]
    summary: String,
}

impl BetReturn {
    fn new(bet: Bet, rtp: &Fraction) -> Self {
        let edge = Fraction::ONE - rtp;
        let (edge_exact, rtp_exact) = (edge.to_string(), rtp.to_string());
        let (edge, rtp) = (to_f64(&edge), to_f64(rtp));
        Self { bet, edge, rtp, average_wager: 1.0, edge_exact, rtp_exact }
    }

    fn row(&self) -> String {
        format!("{} = {}", row(self.bet.word(), self.edge), self.edge_exact)
    }
}

impl JudgedClaim {
    fn new(claim: &RtpClaim, table: &Table) -> Self {
        // The exact return assumes a uniform shuffle, so it confirms no claim about a biased one.
        let bias = Unfairness::of(table).map_or(Verdict::Pass, |_| Verdict::Flag);
        let verdict = claim.verdict().max(bias);
        let summary = words::sentence(&match verdict {
            Verdict::Flag => words::unconfirmed_claim(claim),
            _ => words::claim(claim, Claimant::Casino, table.has_assumed_rules()),
        });
        Self { claim: to_f64(&claim.published.0), gap: to_f64(&claim.gap), verdict, summary }
    }
}

impl<'a> RtpResult<'a> {
    pub fn new(request: &'a RtpRequest) -> anyhow::Result<Self> {
        let table = request.table;
        let (subject, rtp, deviation) = match Player::choose_bet(table, request.bet)? {
            Some(bet) => {
                let odds = BetOdds::of(bet, table);
                let rtp = odds.rtp(&table.pays);
                (RtpSubject::Bet(BetReturn::new(bet, &rtp)), rtp, odds.deviation(&table.pays))
            }
            None => {
                let Solution { edge, average_wager, deviation, .. } =
                    Solution::of(table, request.strategy);
                let hands = RtpSubject::Hands {
                    edge,
                    rtp: 1.0 - edge,
                    average_wager,
                    edge_per_wagered: edge / average_wager,
                    rtp_per_wagered: 1.0 - edge / average_wager,
                    strategy: request.strategy_name,
                };
                (hands, Fraction::from_f64(1.0 - edge), deviation)
            }
        };
        let deviation_is_approximate = matches!(subject, RtpSubject::Hands { .. });
        let deviation = Deviation { deviation, deviation_is_approximate };
        let claim = request.claim.clone().map(|published| RtpClaim::new(published, &rtp));
        Ok(Self {
            subject,
            profile: &table.profile.name,
            game: table.game,
            decks: table.scheme.decks,
            deviation: request.wants_deviation.then_some(deviation),
            claim: claim.map(|claim| JudgedClaim::new(&claim, table)),
            assumed: relevant_settings(request, Origin::Assumed),
            notes: notes(table),
            request,
        })
    }

    /// `None` if there was no claim to judge.
    pub fn verdict(&self) -> Option<Verdict> {
        self.claim.as_ref().map(|claim| claim.verdict)
    }

    pub fn text(&self) -> Page {
        let (table, mut page) = (self.request.table, Page::default());
        if let Some(claim) = &self.claim {
            page.verdict(claim.verdict, &claim.summary);
        }
        match &self.subject {
            RtpSubject::Hands { edge, average_wager, edge_per_wagered, strategy, .. } => page
                .heading(format!("{}, {}", table.title(), describe_strategy(strategy)))
                .line(row("per initial bet", *edge))
                .line(row("per total wagered", *edge_per_wagered))
                .line(format!(
                    "  average wager       {average_wager:.6} initial bets, with insurance declined"
                )),
            RtpSubject::Bet(bet) => {
                page.heading(format!("{}, the {} bet", table.title(), bet.bet)).line(bet.row())
            }
        };
        if let Some(Deviation { deviation, deviation_is_approximate }) = self.deviation {
            const CAVEAT: &str =
                " (approximate: split hands are taken as independent given the dealer's result)";
            let caveat = if deviation_is_approximate { CAVEAT } else { "" };
            page.line(format!("  standard deviation  {deviation:.6} initial bets a round{caveat}"));
        }
        if self.request.bet.is_none() {
            page.heading("Each bet, per unit staked on it");
            for bet in table.pays.bets() {
                page.line(BetReturn::new(bet, &BetOdds::of(bet, table).rtp(&table.pays)).row());
            }
        }
        page.heading("Settings");
        for &origin in Origin::ALL.iter() {
            settings_text(origin.word(), &relevant_settings(self.request, origin), &mut page);
        }
        page.line("").line(self.notes.join(" "));
        page
    }
}

fn row(label: &str, edge: f64) -> String {
    format!("  {label:<19} RTP {:>10.6}%   edge {:>9.6}%", 100.0 * (1.0 - edge), 100.0 * edge)
}

fn relevant_settings(request: &RtpRequest, origin: Origin) -> Map<String, Value> {
    /// These do not change the figures, so they are listed only if the user set them.
    const WITHOUT_EFFECT: [Key; 8] = [
        Key::InsuranceStake,
        Key::Deal,
        Key::DealerDrawsWhenAllBust,
        Key::SplitDeal,
        Key::SplitPlaysFirst,
        Key::SplitListedFirst,
        Key::Split21Plays,
        Key::Rounding,
    ];
    let is_relevant = |key: Key| {
        key.scope() != Scope::Protocol
            && (origin == Origin::Given || !WITHOUT_EFFECT.contains(&key))
            && (request.bet.is_none() || key == Key::Decks || key.bet() == request.bet)
    };
    settings_in_json(request.table.all().filter(|it| it.origin == origin && is_relevant(it.key)))
}

fn notes(table: &Table) -> Vec<&'static str> {
    let shoe = if table.cut_place().is_some() {
        "These figures are for a full shoe. This table deals on to a cut card, so it only approximates them."
    } else {
        "These figures are for a full shoe before every round. A table with a cut card only approximates them."
    };
    let bias = Unfairness::of(table).map(|_| "They take the shuffle as uniform, and this one is not: `bjverify simulate` measures what it really returns.");
    let payouts = match (table.pays.rounding != Rounding::None, table.pays.max_win.is_some()) {
        (true, true) => Some("They are before the table's rounding, and its cap on a win."),
        (true, false) => Some("They are before the table's rounding."),
        (false, true) => Some("They are before the table's cap on a win."),
        (false, false) => None,
    };
    std::iter::once(shoe).chain(bias).chain(payouts).collect()
}
