//! The proof page, to send to others. It names no file, and can be followed without this program.

use super::rounds::{in_a_row, of_record};
use super::{checks, findings, frame, hints, notes, preformatted, settings, verdict};
use crate::core::End;
use crate::game::{Game, Seat};
use crate::record::Header;
use crate::report::words::money::exact;
use crate::report::words::table::house;
use crate::report::words::{listed, sums};
use crate::report::working::Working;
use crate::report::{Proof, Report};
use crate::text::{counted, grouped, joined, printable};
use maud::{Markup, html};

pub fn page(report: &Report, proof: &Proof) -> Markup {
    let hands = counted(report.counts.rounds, &format!("{} hand", listed(&report.games)));
    let at = report.casino.as_ref().map(|casino| format!(" at {}", printable(casino)));
    let title = format!("Check of {hands}{}", at.unwrap_or_default());
    let body = html! {
        header { h1 { (title) } p.faint { "Made by bjverify " (env!("CARGO_PKG_VERSION")) } }
        (verdict(report, &proof.summary))
        (owed(report))
        (super::accounts(report))
        (findings(report, |finding| finding.place_without_file()))
        (hints(report))
        (message(proof))
        (rounds(report, proof))
        (how_to_repeat(report, proof))
        (notes(report))
        (checks(report))
        (settings(report))
    };
    frame(&title, report.verdict, body)
}

fn message(proof: &Proof) -> Markup {
    html! {
        h2 { "To paste into a chat or a forum" }
        (preformatted(&proof.message))
    }
}

pub fn owed(report: &Report) -> Markup {
    html! {
        @if !report.owed.is_empty() {
            dl.counts {
                @for owed in &report.owed {
                    div { dt { "Owed to the player" } dd.fail { (printable(&sums(std::slice::from_ref(owed)))) } }
                }
            }
        }
    }
}

pub fn how_to_repeat(report: &Report, proof: &Proof) -> Markup {
    let names_pairs = report.counts.epochs > 1;
    html! {
        @if !proof.pairs.is_empty() { h2 { "Seeds" } }
        @for (number, header) in &proof.pairs {
            @if names_pairs { h3 { "Seed pair " (number) } }
            (seeds(header))
        }
        h2 { "Repeat this check without bjverify" }
        @if proof.workings.is_empty() {
            p { "The cards can be worked out once the server seed is revealed and the nonce is known." }
        }
        @for shown in &proof.workings { (working(shown, report.game, names_pairs)) }
    }
}

pub fn rounds(report: &Report, proof: &Proof) -> Markup {
    html! {
        @match proof.rounds.len() as u64 {
            0 => {}
            1 => h2 { "The hand" }
            shown if shown == report.counts.rounds => h2 { "The hands" }
            shown => h2 { "The first " (shown) " of " (grouped(report.counts.rounds)) " hands" }
        }
        div.rounds {
            @for shown in &proof.rounds {
                article {
                    h3 { (name(shown.pair, shown.record.nonce, report.counts.epochs > 1)) }
                    (of_record(&shown.record, shown.due.as_ref().map(|due| exact(due, shown.record.currency.as_deref())).as_deref()))
                }
            }
        }
    }
}

fn name(pair: u64, nonce: Option<u64>, names_pair: bool) -> String {
    let pair = names_pair.then(|| format!("Seed pair {pair}"));
    joined(pair.into_iter().chain(nonce.map(|nonce| format!("Nonce {nonce}"))), " · ")
}

pub fn seeds(header: &Header) -> Markup {
    let server_seed = header.server_seed.as_ref().map(|seed| seed.text().to_string());
    let values = [
        ("Server seed", server_seed, "not revealed yet"),
        (
            "Hashed server seed (commitment)",
            header.commitment.as_ref().map(ToString::to_string),
            "not given",
        ),
        ("Client seed", header.client_seed.as_ref().map(|seed| seed.text().to_string()), "none"),
    ];
    html! {
        dl.rows.wide {
            @for (label, value, otherwise) in values {
                dt { (label) }
                dd { @if let Some(value) = value { code { (printable(&value)) } } @else { (otherwise) } }
            }
            @for (name, value) in header.inputs.iter().flat_map(|inputs| &inputs.0) {
                dt { (printable(name)) } dd { code { (printable(value)) } }
            }
        }
    }
}

fn working(working: &Working, game: Option<Game>, names_pair: bool) -> Markup {
    const LONG: usize = 40;
    let house = house(game.unwrap_or(Game::Blackjack));
    let mut seats = Vec::new();
    for run in working.deal.opening().chunk_by(Seat::eq) {
        let names = match (run[0], working.boxes) {
            (Seat::House, _) => vec![house.to_string()],
            (_, 0) => vec!["player".into()],
            (_, boxes) => (1..=boxes).map(|number| format!("box {number}")).collect(),
        };
        seats.extend(names.into_iter().flat_map(|name| vec![name; run.len()]));
    }
    html! {
        h3 { (name(working.pair, working.nonce, names_pair)) }
        ol {
            @if let Some(deck) = working.deck {
                li { "A deck starts in this order, counted from 0: " code { (joined(deck.0, " ")) } }
            }
            li {
                "Paste each " code { "printf" } " line into a terminal that has " code { "openssl" } " (and " code { "xxd" } ", if the line uses it). It must print the value after the = sign."
                details open[working.steps.len() <= LONG] {
                    summary { "The working, in " (counted(working.steps.len(), "line")) }
                    (preformatted(&working.steps))
                }
            }
            li {
                "That gives these cards, from place " (working.start) " of the shoe. They go to " @if working.boxes == 0 { "the " } (joined(seats, ", ")) ", and then to whoever draws."
                @if working.dealer_from == End::End { " The " (house) " takes cards from the far end." }
                (in_a_row(working.cards.iter().skip(working.start)))
            }
        }
    }
}
