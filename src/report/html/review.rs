//! A review, with the bankroll and the strategy chart.

use super::rounds::card;
use super::{accounts, charts, checks, findings, frame, hints, notes, settings, verdict};
use crate::game::blackjack::{Action, Actions, value_name};
use crate::game::{Chart, Composition, Fraction};
use crate::report::Report;
use crate::report::review::{Columns, Section, luck_label, sections};
use crate::report::words::money::MoneyFormat;
use crate::report::words::review::{describe_play, times};
use crate::report::words::{account, listed, sentence};
use crate::review::{CardsAtDecision, ChartSpot, Habit, HandKind, Review};
use crate::text::{counted, grouped, joined, printable};
use maud::{Markup, html};
use std::collections::BTreeMap;

/// The dealer's up-cards, and the pairs, as charts list them.
const VALUES: [u8; 10] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 1];

/// The style sheet has a class for each.
const SHADES: u8 = 4;
const CURRENCIES_SHOWN: usize = 3;

pub fn page(report: &Report, review: &Review) -> Markup {
    let title = title(report);
    let body = html! {
        header {
            h1 { (title) }
            p.faint { (counted(report.counts.rounds, "hand")) @if let Some(casino) = &report.casino { " · " (printable(casino)) } }
        }
        (verdict(report, &report.summary))
        (accounts(report))
        (figures(report, review))
        (details(report, review))
        (findings(report, |finding| finding.place_without_file()))
        (hints(report))
        (notes(report))
        (checks(report))
        (settings(report))
    };
    frame(&title, report.verdict, body)
}

fn title(report: &Report) -> String {
    let has_other_games =
        report.review().is_some_and(|review| !review.unchecked_games().is_empty());
    let subject = if has_other_games || report.games.is_empty() {
        "bets".into()
    } else {
        listed(&report.games)
    };
    format!("Review of your {subject}")
}

/// What was won or lost, in large figures and then in sentences.
pub fn money(review: &Review) -> Markup {
    let totals = account::with_known_money(review.games.iter());
    html! {
        dl.counts {
            @for total in totals.iter().take(CURRENCIES_SHOWN) {
                @let money = account::format_of(total, review);
                @let (outcome, tone) = if total.net < Fraction::ZERO { ("You lost", "fail") } else { ("You won", "pass") };
                div { dt { (outcome) } dd.(tone) { (printable(&money.size(&total.net))) } }
                div { dt { "You bet" } dd { (printable(&money.size(&total.wagered))) } }
            }
        }
        @for line in account::results(review) { p { (printable(&line)) } }
    }
}

pub fn play_and_luck(review: &Review) -> Markup {
    let lines = crate::report::review::play_and_luck(review);
    html! { @if !lines.is_empty() { h2 { "Your play and your luck" } @for line in lines { p { (printable(&line)) } } } }
}

/// The lessons, and where the money went.
pub fn figures(report: &Report, review: &Review) -> Markup {
    html! {
        @for shown in sections(report).iter().filter(|shown| !shown.is_detail) {
            @if let Some(lead) = review.lead().filter(|_| shown.table.is_a_sum()) {
                div.charts {
                    (section(shown))
                    (charts::three_parts(&review.bankroll, &MoneyFormat::of(lead, review).unit, luck_label(review)))
                }
            } @else {
                (section(shown))
            }
        }
    }
}

/// The strategy chart, and the longer tables.
pub fn details(report: &Report, review: &Review) -> Markup {
    html! {
        @if let Some(chart) = &review.chart { (strategy(chart, review)) }
        @for shown in sections(report).iter().filter(|shown| shown.is_detail) { (section(shown)) }
    }
}

fn section(Section { title, table, remarks, pictures, .. }: &Section) -> Markup {
    html! {
        section {
            h2 { (printable(title)) }
            @if table.rows.is_empty() {
                @for (at, remark) in remarks.iter().enumerate() {
                    @if let Some(Some(cards)) = pictures.get(at) {
                        div.lesson { (picture(cards)) p { (printable(remark)) } }
                    } @else {
                        p { (printable(remark)) }
                    }
                }
            } @else {
                (money_table(table))
                @for remark in remarks { p.faint { (printable(remark)) } }
            }
        }
    }
}

fn picture(CardsAtDecision { held, up }: &CardsAtDecision) -> Markup {
    html! {
        dl.decision {
            div { dt { "You" } dd { @for &seen in held { (card(Some(seen), false)) } } }
            div { dt { "Dealer" } dd { (card(Some(*up), false)) } }
        }
    }
}

/// On a narrow screen each row becomes a block, and each number gets its `data-label` beside it.
fn money_table(table: &Columns) -> Markup {
    html! {
        table.money.summed[table.is_a_sum()].stacks[table.header.is_some()] {
            @if let Some(header) = &table.header {
                thead { tr { td {} @for name in &header[1..] { th.number scope="col" { (name) } } } }
            }
            tbody {
                @for row in &table.rows {
                    tr.part[row[0].starts_with(' ')] {
                        th scope="row" { (printable(&row[0])) }
                        @for (at, number) in row.iter().enumerate().skip(1) {
                            td.number data-label=[table.header.as_ref().map(|header| &header[at])] { (number) }
                        }
                    }
                }
            }
        }
    }
}

fn strategy(chart: &Chart, review: &Review) -> Markup {
    let parts: [(&str, HandKind, Vec<u8>); 3] = [
        ("Hard totals", HandKind::Hard, (4..=20).collect()),
        ("Soft totals", HandKind::Soft, (12..=20).collect()),
        ("Pairs", HandKind::Pair, VALUES.into()),
    ];
    let costs = costs_by_spot(review);
    html! {
        h2 { "The best play, and where you played differently" }
        p.faint {
            "Your hand is on the left, and the dealer's card on top. H is hit, S stand, D double, P split and R surrender. "
            "A shaded cell gives the number of your mistakes there. For a few hands, the exact cards change the best play."
        }
        @if let Some((lead, most)) = review.lead().zip(costs.values().copied().reduce(f64::max)) {
            p.faint {
                "The stronger the colour, the more those mistakes cost: "
                @for shade in 1..=SHADES { span.swatch.(format!("cost-{shade}")) {} }
                " up to " (printable(&MoneyFormat::of(lead, review).cost(most))) "."
            }
        }
        div.strategies {
            @for (title, hand, totals) in parts {
                table.strategy {
                    caption { (title) }
                    thead { tr { td {} @for up in VALUES { th scope="col" { (value_name(up)) } } } }
                    tbody {
                        @for total in totals {
                            tr {
                                th scope="row" { (value_name(total)) @if hand == HandKind::Pair { "," (value_name(total)) } }
                                @for up in VALUES { (cell(ChartSpot { hand, total, up }, chart, review, &costs)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

/// What the mistakes in each cell cost, in the main currency. Insurance has no cell.
fn costs_by_spot(review: &Review) -> BTreeMap<ChartSpot, f64> {
    let mut costs = BTreeMap::new();
    for habit in review.habits.iter().filter(|habit| habit.spot.hand != HandKind::Insurance) {
        if review.lead().is_some_and(|lead| lead.currency == habit.currency) {
            *costs.entry(habit.spot).or_default() += habit.cost;
        }
    }
    costs
}

/// From 1 to `SHADES`, by the cell's cost as a share of the most expensive cell's.
fn shade(spot: ChartSpot, costs: &BTreeMap<ChartSpot, f64>) -> u8 {
    let most = costs.values().copied().fold(0.0, f64::max);
    let share = costs.get(&spot).map_or(0.0, |cost| cost / most);
    ((share * f64::from(SHADES)).ceil() as u8).clamp(1, SHADES)
}

fn cell(
    spot: ChartSpot,
    chart: &Chart,
    review: &Review,
    costs: &BTreeMap<ChartSpot, f64>,
) -> Markup {
    let (total, soft, pair) = match (spot.hand, spot.total) {
        (HandKind::Pair, 1) => (12, true, Some(1)),
        (HandKind::Pair, value) => (2 * value, false, Some(value)),
        (kind, total) => (total, kind == HandKind::Soft, None),
    };
    let cards = || Composition::of(pair.into_iter().chain(pair));
    // The chart prefers only what its table allows.
    let best = chart
        .cell(total, soft, pair, spot.up, cards)
        .choose(Actions::of(Action::ALL.iter().copied()));
    let letter = match best {
        Action::Split => "P".into(),
        Action::Surrender => "R".into(),
        _ => best.word()[..1].to_uppercase(),
    };
    let habits: Vec<&Habit> = review.habits.iter().filter(|habit| habit.spot == spot).collect();
    let mistakes: u64 = habits.iter().map(|habit| habit.times).sum();
    let describe = |habit: &&Habit| {
        sentence(&format!(
            "{}, {}",
            describe_play(spot, habit.played, habit.best),
            times(habit.times)
        ))
    };
    html! {
        @if mistakes == 0 {
            td.(best) { (letter) }
        } @else {
            td.(best).(format!("cost-{}", shade(spot, costs))) title=(joined(habits.iter().map(describe), " ")) { (letter) b { (grouped(mistakes)) } }
        }
    }
}
