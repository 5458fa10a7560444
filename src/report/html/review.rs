//! A review, with the bankroll and the strategy chart.

use super::{charts, checks, findings, frame, hints, notes, settings, verdict};
use crate::game::blackjack::{Action, Actions, value_name};
use crate::game::{Chart, Composition};
use crate::report::Report;
use crate::report::review::{Section, luck_label, sections};
use crate::report::words::money::MoneyFormat;
use crate::report::words::review::{describe_play, times};
use crate::report::words::{listed, sentence};
use crate::review::{ChartSpot, Habit, HandKind, Review};
use crate::text::{counted, grouped, joined, printable};
use maud::{Markup, html};

/// The dealer's up-cards, and the pairs, as charts list them.
const VALUES: [u8; 10] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 1];

pub fn page(report: &Report, review: &Review) -> Markup {
    let title = title(report);
    let body = html! {
        header {
            h1 { (title) }
            p.faint { (counted(report.counts.rounds, "hand")) @if let Some(casino) = &report.casino { " · " (printable(casino)) } }
        }
        (verdict(report, &report.summary))
        (figures(report, review))
        (findings(report, |finding| finding.whereabouts.join(", ")))
        (hints(report))
        (notes(report))
        (checks(report))
        (settings(report))
    };
    frame(&title, report.verdict, body)
}

pub fn title(report: &Report) -> String {
    let has_other_games =
        report.review().is_some_and(|review| !review.unchecked_games().is_empty());
    let subject = if has_other_games || report.games.is_empty() {
        "bets".into()
    } else {
        listed(&report.games)
    };
    format!("Review of your {subject}")
}

pub fn answers(review: &Review) -> Markup {
    html! { div.panel { @for line in crate::report::review::answers(review) { p { (printable(&line)) } } } }
}

pub fn figures(report: &Report, review: &Review) -> Markup {
    let sections = sections(report);
    let (details, main): (Vec<_>, Vec<_>) = sections.iter().partition(|shown| shown.is_detail);
    html! {
        @for shown in main {
            @if let Some(lead) = review.lead().filter(|_| shown.table.is_a_sum()) {
                div.charts {
                    (section(shown))
                    (charts::three_parts(&review.bankroll, &MoneyFormat::of(lead, review).unit, luck_label(review)))
                }
            } @else {
                (section(shown))
            }
        }
        @if let Some(chart) = &review.chart { (strategy(chart, review)) }
        @for shown in details { (section(shown)) }
    }
}

fn section(Section { title, table, remarks, .. }: &Section) -> Markup {
    html! {
        section {
            h2 { (printable(title)) }
            @if table.rows.is_empty() {
                @for remark in remarks { p { (printable(remark)) } }
            } @else {
                div.scrolls tabindex="0" {
                    table.money.summed[table.is_a_sum()] {
                        @if let Some(header) = &table.header {
                            thead { tr { @for name in header { th.number scope="col" { (name) } } } }
                        }
                        tbody {
                            @for row in &table.rows {
                                tr.part[row[0].starts_with(' ')] {
                                    th scope="row" { (printable(&row[0])) }
                                    @for number in &row[1..] { td.number { (number) } }
                                }
                            }
                        }
                    }
                }
                @for remark in remarks { p.faint { (printable(remark)) } }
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
    html! {
        h2 { "The best play, and where you played differently" }
        p.faint {
            "Your hand is on the left, and the dealer's card on top. H is hit, S stand, D double, P split and R surrender. "
            "A framed cell gives the number of your mistakes there. For a few hands, the exact cards change the best play."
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
                                @for up in VALUES { (cell(ChartSpot { hand, total, up }, chart, review)) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn cell(spot: ChartSpot, chart: &Chart, review: &Review) -> Markup {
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
            td.(best).erred title=(joined(habits.iter().map(describe), " ")) { (letter) b { (grouped(mistakes)) } }
        }
    }
}
