//! What was played in each phase of a capture.

use crate::audit::PhaseRow;
use crate::game::Amount;
use crate::report::words::audit::money;
use crate::text::{grouped, joined, printable};
use maud::{Markup, html};

pub fn phases(phases: &[PhaseRow]) -> Markup {
    html! {
        @if !phases.is_empty() {
            h2 { "What was played, by phase" }
            div.scrolls {
                table.returns {
                    thead { tr {
                        th { "Phase" }
                        @for name in ["Rounds", "Planned", "Seed pairs", "Bet", "With side bets", "Cards match", "Wagered", "Returned"] { th.number { (name) } }
                    } }
                    tbody { @for phase in phases { (row(phase)) } }
                }
            }
            p.faint { "The money is that of the rounds that were paid correctly." }
        }
    }
}

fn row(phase: &PhaseRow) -> Markup {
    let cells = [
        grouped(phase.rounds),
        joined(phase.planned_rounds.map(grouped), ""),
        grouped(phase.epochs),
        range(&phase.stakes),
        grouped(phase.with_side_bets),
        grouped(phase.matched),
        joined(phase.wagered.as_ref().map(money), ""),
        joined(phase.returned.as_ref().map(money), ""),
    ];
    html! { tr { td { (printable(phase.phase.as_deref().unwrap_or("(none)"))) } @for cell in cells { td.number { (cell) } } } }
}

fn range(stakes: &[Amount]) -> String {
    match stakes {
        [lowest, .., highest] => format!("{lowest} to {highest}"),
        one => joined(one, ""),
    }
}
