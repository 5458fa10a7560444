//! Charts, as inline SVG.

use crate::audit::picked_seeds::LOW_RANK;
use crate::audit::{PickedSeeds, Return};
use crate::game::to_f64;
use crate::report::words::table::bet_name;
use crate::review::Total;
use crate::text::{grouped, joined, printable};
use maud::{Markup, Render, html};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 250.0;
const LEFT: f64 = 58.0;
const RIGHT: f64 = WIDTH - 26.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 44.0;

type Range = (f64, f64);
type Ticks = Vec<(f64, String)>;

struct Plot {
    x: Range,
    y: Range,
}

fn span(values: impl Iterator<Item = f64>) -> Range {
    let (low, high) = values
        .filter(|value| value.is_finite())
        .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low < high { (low, high) } else { (low.min(0.0) - 1.0, high.max(0.0) + 1.0) }
}

/// Round values across a range, labelled with as many decimals as tell them apart.
fn ticks((low, high): Range, unit: &str) -> Ticks {
    let rough = (high - low) / 5.0;
    let power = 10_f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
    let step = steps.into_iter().find(|&step| step >= rough).unwrap_or(10.0 * power);
    let decimals = (-step.log10().floor()).clamp(0.0, 12.0) as usize;
    let values = (0..8)
        .map(|at| ((low / step).ceil() + f64::from(at)) * step + 0.0)
        .filter(|&value| value <= high);
    let label = |value: f64| match value {
        1000.0.. => grouped(value.round()),
        ..=-1000.0 => format!("-{}", grouped(-value.round())),
        _ => format!("{value:.decimals$}"),
    };
    values.map(|value| (value, label(value) + unit)).collect()
}

fn counting_ticks(range: Range) -> Ticks {
    ticks(range, "").into_iter().filter(|tick| tick.0 >= 0.0 && tick.0.fract() == 0.0).collect()
}

/// How far along a range a value lies, from 0 to 1.
fn share_of((low, high): Range, value: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

impl Plot {
    fn x(&self, value: f64) -> f64 {
        (LEFT + (RIGHT - LEFT) * share_of(self.x, value)).round()
    }

    fn y(&self, value: f64) -> f64 {
        (10.0 * (BOTTOM - (BOTTOM - TOP) * share_of(self.y, value))).round() / 10.0
    }

    fn points(&self, points: impl Iterator<Item = (f64, f64)>) -> String {
        joined(points.map(|(x, y)| format!("{},{}", self.x(x), self.y(y))), " ")
    }

    fn line(&self, class: &str, points: impl Iterator<Item = (f64, f64)>) -> Markup {
        html! { polyline class=(class) points=(self.points(points)) {} }
    }

    /// Each item is an x, a centre and a half-width.
    fn band(&self, spread: impl DoubleEndedIterator<Item = (f64, f64, f64)> + Clone) -> Markup {
        let above = spread.clone().map(|(x, y, half)| (x, y + half));
        let below = spread.clone().rev().map(|(x, y, half)| (x, y - half));
        html! { polygon.band points=(self.points(above.chain(below))) {} (self.line("expected", spread.map(|(x, y, _)| (x, y)))) }
    }

    fn figure(
        &self,
        [title, x_name]: [&str; 2],
        caption: impl Render,
        x_ticks: Ticks,
        y_unit: &str,
        marks: Markup,
    ) -> Markup {
        html! {
            figure {
                h3 { (title) }
                svg viewBox=(format!("0 0 {WIDTH} {HEIGHT}")) role="img" aria-label=(title) {
                    @for (value, label) in ticks(self.y, y_unit) {
                        line.grid x1=(LEFT) x2=(RIGHT) y1=(self.y(value)) y2=(self.y(value)) {}
                        text x=(LEFT - 6.0) y=(self.y(value) + 4.0) text-anchor="end" { (label) }
                    }
                    @for (value, label) in x_ticks {
                        text x=(self.x(value)) y=(BOTTOM + 18.0) text-anchor="middle" { (label) }
                    }
                    text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 6.0) text-anchor="middle" { (x_name) }
                    (marks)
                }
                figcaption { (caption) }
            }
        }
    }
}

/// `None` for all but the first bet of a table.
pub fn convergence(figures: &Return) -> Option<Markup> {
    let traces = [
        ("main", &figures.fair_rounds.as_ref()?.trace),
        ("second", &figures.real_shoes.as_ref()?.trace),
    ];
    traces[0].1.first()?;
    let ends = traces.iter().filter_map(|(_, trace)| trace.last());
    let longest = ends.map(|&(rounds, _)| rounds as f64).fold(10.0, f64::max);
    let x = ((longest.log10() - 3.0).max(0.0), longest.log10());
    let exact = 100.0 * figures.exact_rtp;
    let half = |power: f64| 300.0 * figures.deviation / 10_f64.powf(power / 2.0);
    let plot = Plot { x, y: span([exact - half(x.0), exact + half(x.0)].into_iter()) };
    let powers = (0..=60)
        .map(|at| x.0 + (x.1 - x.0) * f64::from(at) / 60.0)
        .map(|power| (power, exact, half(power)));
    let name = |power: u32| match power {
        ..6 => grouped(10_u32.pow(power)),
        6..9 => format!("{} million", 10_u32.pow(power - 6)),
        _ => "1 billion".into(),
    };
    let x_ticks = (0..10).map(|power| (f64::from(power), name(power)));
    let x_ticks = x_ticks.filter(|(power, _)| (x.0..=x.1).contains(power)).collect();
    let marks = html! {
        (plot.band(powers))
        @for (class, trace) in traces {
            (plot.line(class, trace.iter().map(|&(rounds, rtp)| ((rounds as f64).log10(), 100.0 * rtp)).filter(|point| point.0 >= x.0)))
        }
    };
    let caption = format!(
        "{}: the ideal shuffle (solid blue) and the real one (dotted orange), against the exact {exact:.4}%. The band is three standard errors.",
        bet_name(figures.bet)
    );
    Some(plot.figure(["The simulated return", "rounds simulated"], caption, x_ticks, "%", marks))
}

pub fn seed_ranks(screened: &PickedSeeds) -> Markup {
    let (low, high) = span(screened.seeds.iter().map(|seed| seed.epoch as f64));
    let plot = Plot { x: (low - 1.0, high + 1.0), y: (0.0, 100.0) };
    let step = screened.seeds.len().div_ceil(1500).max(1);
    let marks = html! {
        (plot.line("expected", [(plot.x.0, 1.0), (plot.x.1, 1.0)].into_iter()))
        @for seed in screened.seeds.iter().step_by(step) {
            @let is_low = seed.p <= LOW_RANK;
            circle.dot.low[is_low] cx=(plot.x(seed.epoch as f64)) cy=(plot.y(100.0 * seed.p)) r=(if is_low { 5 } else { 3 }) {}
        }
    };
    let caption = "Where each seed's served rounds rank among its later ones. Honest seeds scatter evenly; picked ones sink to the floor. Large dots are in the lowest 1%.";
    plot.figure(["Each seed's rank", "seed pair"], caption, counting_ticks(plot.x), "%", marks)
}

/// The running result, and the three parts that add up to it.
pub fn three_parts(points: &[Total], unit: &str, luck: &str) -> Markup {
    type Part = fn(&Total) -> f64;
    let parts: [(&str, &str, Part); 4] = [
        ("luck", luck, |point| point.luck),
        ("edge", "House edge", |point| -point.edge),
        ("mistakes", "Mistakes", |point| -point.mistakes),
        ("result", "Your result", |point| to_f64(&point.net)),
    ];
    let values = parts.iter().flat_map(|(.., part)| points.iter().map(part));
    let rounds = points.last().map_or(1, |point| point.rounds.max(1));
    let plot = Plot { x: (0.0, rounds as f64), y: span(values) };
    let marks = html! {
        @for (class, _, part) in parts {
            (plot.line(class, points.iter().map(|point| (point.rounds as f64, part(point)))))
        }
    };
    let legend = html! { @for (class, name, _) in parts { span.key.(class) { (name) } " " } };
    let title = if unit.is_empty() {
        "Your bankroll".into()
    } else {
        format!("Your bankroll ({})", printable(unit))
    };
    plot.figure([&title, "hands played"], legend, counting_ticks(plot.x), "", marks)
}
