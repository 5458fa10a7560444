//! Each bet's return beside its claim, the screens for picked seeds, and the player's luck.

use crate::audit::{Audited, Return, Simulated};
use crate::report::html::charts;
use crate::report::words::audit::{claim_outcome, screens, totals};
use crate::report::words::sentence;
use crate::report::words::table::bet_name;
use crate::text::{grouped, joined, percent, printable};
use crate::verdict::Verdict;
use maud::{Markup, html};

pub fn returns(audit: &Audited) -> Markup {
    let converging = audit.returns.iter().filter_map(charts::convergence);
    let charts = converging.chain(audit.picked_seeds.as_ref().map(charts::seed_ranks));
    html! {
        h2 { "Each bet's return" }
        (table(audit))
        @if !audit.totals.is_empty() { h3.spaced { "What the player got back, in the rounds that were paid correctly" } }
        @for of_currency in &audit.totals { p { (printable(&totals(of_currency, &audit.strategy))) } }
        @if let Some(screened) = &audit.picked_seeds {
            h3.spaced { "Were the seeds picked?" }
            p { "A house that can guess the client seed could try many server seeds, and keep one that is bad for the player. Every card would still verify. So the served rounds were replayed under a fixed strategy, and compared with chance. A small p would be the sign of picking; power is how often a test would catch it." }
            ul { @for line in screens(screened) { li { (sentence(&line)) } } }
        }
        @if !audit.quick {
            p.faint { "On honest play the statistics of this report raise a flag in at most " (percent(audit.false_flag_rate, 1)) " of audits." }
        }
        div.charts { @for chart in charts { (chart) } }
    }
}

fn table(audit: &Audited) -> Markup {
    let has_hand = audit.returns.iter().any(|figures| figures.bet.is_none());
    let first = audit.returns.first();
    let simulated =
        first.and_then(|first| first.fair_rounds.as_ref().zip(first.real_shoes.as_ref()));
    html! {
        div.scrolls {
            table.returns {
                thead { tr {
                    th { "Bet" } th.number { "Times staked" } th.number { "Exact return" } @if has_hand { th.number { "Per total" br; "wagered" } } th.number { "House edge" }
                    th.number { "Claim" } th {}
                    @if simulated.is_some() { th.number { "Ideal shuffle" } th.number { "Real shuffle" } }
                } }
                tbody { @for figures in &audit.returns { (row(figures, has_hand)) } }
            }
        }
        p.faint {
            "A return is what comes back for each unit of the initial bet, in the long run. The exact one is worked out from the rules and a uniform shuffle"
            @if has_hand { ", with the main bet played by " (printable(&audit.strategy)) ". The return per total wagered counts the stakes of doubles and splits too" }
            ". A claim holds if it is at most 0.1 points above that."
            @if let Some((fair, real)) = simulated {
                " All bets were then simulated on " (grouped(fair.rounds)) " ideally shuffled rounds, and on "
                (grouped(real.rounds)) " from the casino's own algorithm; ± is one standard error."
            }
        }
    }
}

fn row(figures: &Return, has_hand: bool) -> Markup {
    let tone = figures.claim_verdict.map_or("skipped", Verdict::word);
    html! {
        tr {
            th { (bet_name(figures.bet)) }
            td.number { (grouped(figures.staked)) }
            td.number { (percent(figures.exact_rtp, 4)) }
            @if has_hand { td.number { (percent(figures.rtp_per_total_wagered, 4)) } }
            td.number { (percent(1.0 - figures.exact_rtp, 4)) }
            td.number { (joined(&figures.claim, "")) }
            td { span.status.(tone) { (claim_outcome(figures)) } }
            @for simulated in figures.fair_rounds.iter().chain(&figures.real_shoes) { (measured(simulated)) }
        }
    }
}

fn measured(simulated: &Simulated) -> Markup {
    html! {
        td.number {
            @if simulated.rounds > 0 {
                (percent(simulated.rtp, 2)) span.faint { " ± " (format!("{:.2}", 100.0 * simulated.standard_error)) }
            }
        }
    }
}
