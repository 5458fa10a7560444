use super::Context;
use super::flags::{StrategyFlag, TableFlags};
use crate::analysis::{BetOdds, Player, RtpClaim, Solution};
use crate::audit::Claimant;
use crate::game::{Bet, Fraction, Rounding, to_f64};
use crate::profile::{Key, Origin, Scope};
use crate::record::{Percent, typed};
use crate::report::words::{self, sentence};
use crate::report::{Page, settings_text};
use crate::settings::{Declared, Table, Unfairness};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

const EXAMPLE: &str = "\
Example:
  bjverify rtp --profile liqd --deviation --claim 99.52%";

/// Compute a table's exact return to player
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct RtpArgs {
    #[command(flatten)]
    strategy: StrategyFlag,
    /// Print the strategy's chart instead, in the form that --strategy FILE reads
    #[arg(long, conflicts_with_all = ["bet", "claim"])]
    show_strategy: bool,
    /// One side bet or baccarat bet, as an exact fraction [default: the main game, with every bet listed]
    #[arg(long, value_name = "NAME")]
    bet: Option<Bet>,
    /// Add the standard deviation of a round
    #[arg(long)]
    deviation: bool,
    /// A published return to hold against the exact one, such as 99.52%
    #[arg(long, value_name = "RTP")]
    claim: Option<Percent>,
    #[command(flatten)]
    table: TableFlags,
}

struct PricedBet {
    bet: Bet,
    rtp: Fraction,
    deviation: f64,
}

impl PricedBet {
    fn new(bet: Bet, table: &Table) -> Self {
        let odds = BetOdds::of(bet, table);
        Self { bet, rtp: odds.rtp(&table.pays), deviation: odds.deviation(&table.pays) }
    }

    fn edge(&self) -> Fraction {
        Fraction::ONE - &self.rtp
    }

    fn json(&self) -> Value {
        json!({
            "bet": self.bet, "edge": to_f64(&self.edge()), "rtp": to_f64(&self.rtp), "average_wager": 1.0,
            "edge_exact": self.edge().to_string(), "rtp_exact": self.rtp.to_string(),
        })
    }
}

/// What the figures are for: the hands at blackjack, or one bet.
enum RtpSubject {
    Hands(Solution),
    Bet(PricedBet),
}

impl RtpArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let mut given = self.table.given(&mut context.files)?;
        // A bet says which game is meant.
        given.game = given.game.or(self.bet.map(Bet::game));
        let table = given.unchecked_table(&Declared::default())?;
        context.out.warn_if_unfair(&table);
        let strategy = self.strategy.strategy(&table, &mut context.files)?;
        let solve = || Solution::of(&table, &strategy);
        if self.show_strategy {
            ensure!(table.game.has_decisions(), "--show-strategy: {} has no decisions", table.game);
            let (chart, mut page) = (solve().chart(&strategy).to_string(), Page::default());
            page.lines(&chart);
            return context
                .out
                .show(|| json!({ "strategy": self.strategy.strategy, "chart": chart }), || page)
                .map(|()| Verdict::Pass);
        }
        let subject = Player::choose_bet(&table, self.bet)?.map_or_else(
            || RtpSubject::Hands(solve()),
            |bet| RtpSubject::Bet(PricedBet::new(bet, &table)),
        );
        let (rtp, deviation) = match &subject {
            RtpSubject::Hands(solution) => {
                (Fraction::from_f64(1.0 - solution.edge), solution.deviation)
            }
            RtpSubject::Bet(priced) => (priced.rtp.clone(), priced.deviation),
        };
        let (claim, deviation) = (
            self.claim.clone().map(|claim| RtpClaim::new(claim, &rtp)),
            self.deviation.then_some(deviation),
        );
        let figures = RtpFigures { args: &self, table: &table, subject, deviation, claim };
        match figures.claim {
            Some(_) => context.out.show_result(&figures.json(), || figures.text())?,
            None => context.out.show(|| figures.json(), || figures.text())?,
        }
        Ok(figures.verdict())
    }
}

struct RtpFigures<'a> {
    args: &'a RtpArgs,
    table: &'a Table,
    subject: RtpSubject,
    deviation: Option<f64>,
    claim: Option<RtpClaim>,
}

impl RtpFigures<'_> {
    /// Under a shuffle that is not uniform, the exact figure is not what the table returns, so it confirms no claim.
    fn verdict(&self) -> Verdict {
        let unfair = Unfairness::of(self.table).map_or(Verdict::Pass, |_| Verdict::Flag);
        self.claim.as_ref().map_or(Verdict::Pass, |claim| claim.verdict().max(unfair))
    }

    fn settings(&self, origin: Origin) -> Map<String, Value> {
        const IDLE: [Key; 8] = [
            Key::InsuranceStake,
            Key::Deal,
            Key::DealerDrawsWhenAllBust,
            Key::SplitDeal,
            Key::SplitPlaysFirst,
            Key::SplitListedFirst,
            Key::Split21Plays,
            Key::Rounding,
        ];
        let bears = |key: Key| match (&self.subject, self.args.bet) {
            _ if key.scope() == Scope::Protocol
                || (IDLE.contains(&key) && origin != Origin::Given) =>
            {
                false
            }
            (RtpSubject::Bet(_), Some(bet)) => key == Key::Decks || key.bet() == Some(bet),
            _ => true,
        };
        let settings =
            self.table.all().filter(|setting| setting.origin == origin && bears(setting.key));
        settings.map(|setting| (setting.key.to_string(), typed(&setting.value))).collect()
    }

    fn notes(&self) -> Vec<String> {
        let table = self.table;
        let shoe = match table.cut_place() {
            Some(_) => {
                "These figures are for a full shoe. This table deals on to a cut card, so it only approximates them."
            }
            None => {
                "These figures are for a full shoe before every round. A table with a cut card only approximates them."
            }
        };
        let unfair = Unfairness::of(table).map(|_| "They take the shuffle as uniform, and this one is not: `bjverify simulate` measures what it really returns.");
        let before = match (table.pays.rounding != Rounding::None, table.pays.max_win.is_some()) {
            (true, true) => Some("They are before the table's rounding, and its cap on a win."),
            (true, false) => Some("They are before the table's rounding."),
            (false, true) => Some("They are before the table's cap on a win."),
            (false, false) => None,
        };
        std::iter::once(shoe).chain(unfair).chain(before).map(String::from).collect()
    }

    fn json(&self) -> Value {
        let mut fields = match &self.subject {
            RtpSubject::Bet(priced) => priced.json(),
            RtpSubject::Hands(Solution { edge, average_wager, .. }) => json!({
                "edge": edge, "rtp": 1.0 - edge, "average_wager": average_wager,
                "edge_per_wagered": edge / average_wager, "rtp_per_wagered": 1.0 - edge / average_wager,
                "strategy": self.args.strategy.strategy,
            }),
        };
        let table = self.table;
        (fields["profile"], fields["game"], fields["decks"]) =
            (json!(table.profile.name), json!(table.game), json!(table.scheme.decks));
        if let Some(deviation) = self.deviation {
            (fields["deviation"], fields["deviation_is_approximate"]) =
                (json!(deviation), json!(matches!(self.subject, RtpSubject::Hands(_))));
        }
        if let Some(claim) = &self.claim {
            (fields["claim"], fields["gap"], fields["verdict"]) = (
                json!(to_f64(&claim.published.0)),
                json!(to_f64(&claim.gap)),
                json!(self.verdict()),
            );
        }
        (fields["assumed"], fields["notes"]) =
            (self.settings(Origin::Assumed).into(), self.notes().into());
        fields
    }

    fn text(&self) -> Page {
        let (table, mut page) = (self.table, Page::default());
        if let Some(claim) = &self.claim {
            let judgement = match self.verdict() {
                Verdict::Flag => words::unconfirmed_claim(claim),
                _ => words::claim(claim, Claimant::Casino, table.has_assumed_rules()),
            };
            page.verdict(self.verdict(), sentence(&judgement));
        }
        let of = match &self.subject {
            RtpSubject::Hands(_) => self.args.strategy.describe(),
            RtpSubject::Bet(priced) => format!("the {} bet", priced.bet),
        };
        page.heading(format!("{}, {of}", table.title()));
        let row = |page: &mut Page, label: &str, edge: f64, more: String| {
            page.line(format!(
                "  {label:<19} RTP {:>10.6}%   edge {:>9.6}%{more}",
                100.0 * (1.0 - edge),
                100.0 * edge
            ));
        };
        let bet_row = |page: &mut Page, priced: &PricedBet| {
            row(page, priced.bet.word(), to_f64(&priced.edge()), format!(" = {}", priced.edge()))
        };
        match &self.subject {
            RtpSubject::Hands(solution) => {
                row(&mut page, "per initial bet", solution.edge, String::new());
                row(
                    &mut page,
                    "per total wagered",
                    solution.edge / solution.average_wager,
                    String::new(),
                );
                page.line(format!(
                    "  average wager       {:.6} initial bets, with insurance declined",
                    solution.average_wager
                ));
            }
            RtpSubject::Bet(priced) => bet_row(&mut page, priced),
        }
        if let Some(deviation) = self.deviation {
            let how = if matches!(self.subject, RtpSubject::Hands(_)) {
                " (approximate: split hands are taken as independent given the dealer's result)"
            } else {
                ""
            };
            page.line(format!("  standard deviation  {deviation:.6} initial bets a round{how}"));
        }
        if self.args.bet.is_none() {
            page.heading("Each bet, per unit staked on it");
            for bet in table.pays.bets() {
                bet_row(&mut page, &PricedBet::new(bet, table));
            }
        }
        page.heading("Settings");
        for &origin in Origin::ALL.iter() {
            settings_text(origin.word(), &self.settings(origin), &mut page);
        }
        page.line("").line(self.notes().join(" "));
        page
    }
}
