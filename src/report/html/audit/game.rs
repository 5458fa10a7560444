//! The rules and the algorithm in words, and one round worked by them.

use crate::game::{Fraction, decimal};
use crate::report::AuditPart;
use crate::report::html::proof::seeds;
use crate::report::html::rounds::{in_a_row, of_record};
use crate::report::words::table::readable;
use crate::report::worked::{Worked, WorkedBet};
use crate::text::{counted, joined, printable};
use maud::{Markup, html};

/// Enough for the commitment and the first draws. A whole shuffle can take a thousand.
const LINES_SHOWN: usize = 16;

pub fn game(audit: &AuditPart) -> Markup {
    html! {
        @for table in &audit.tables {
            h2 { "The rules of " (table.game) }
            dl.rows.rules {
                @for rule in &table.rules { dt { (rule.topic) } dd { (rule.words) @if rule.is_assumed { " †" } @if rule.is_given { " ‡" } } }
            }
            @if table.rules.iter().any(|rule| rule.is_assumed) {
                p.faint { "† Assumed, in whole or in part: neither the profile's source nor the records state it. The settings at the end say which part." }
            }
            @if table.rules.iter().any(|rule| rule.is_given) {
                p.faint { "‡ Set by the auditor, in whole or in part, over whatever the profile says." }
            }
            h2 { "How the cards are dealt" }
            ol { @for step in &table.algorithm { li { (printable(step)) } } }
            @if !table.profile.source.is_empty() { p.faint { "Source: " (printable(&table.profile.source)) } }
        }
        @if let Some(worked) = &audit.worked { (round(worked)) }
    }
}

fn round(worked: &Worked) -> Markup {
    let working = &worked.working;
    let steps = &working.steps;
    // Cut between steps, so that a command is not parted from its `=` line.
    let is_end = |&at: &usize| steps.get(at).is_none_or(|line| !line.trim_start().starts_with('='));
    let shown = (LINES_SHOWN..).find(is_end).unwrap_or_default().min(steps.len());
    html! {
        h2 { "One round, from seeds to payout" }
        ol.worked {
            li {
                "The round is of seed pair " (working.pair) @if let Some(nonce) = working.nonce { ", nonce " (nonce) } "."
                (seeds(&worked.seeds))
            }
            li {
                "Each " code { "printf" } " line can be pasted into a terminal that has " code { "openssl" } ", and prints the value after the = sign."
                pre { (joined(steps[..shown].iter().map(|step| printable(step)), "\n").trim_end()) }
                @if shown < steps.len() {
                    p.faint { "It goes on in this way for " (counted(steps.len() - shown, "more line")) ", which " code { "bjverify shoe --explain" } " prints." }
                }
            }
            li {
                "That gives these cards, from place " (working.start) " of the shoe."
                (in_a_row(working.cards.iter().skip(working.start)))
            }
            li { "The casino's record has the same cards, dealt and played by the rules." (of_record(&worked.record, None)) }
            @if !worked.stakes.is_empty() { li { "The paytable gives what the casino paid." (payout(&worked.stakes)) } }
        }
    }
}

fn payout(stakes: &[WorkedBet]) -> Markup {
    let total = stakes.iter().fold(Fraction::ZERO, |sum, settled| sum + &settled.due);
    html! {
        table.summed {
            thead { tr { th { "Bet" } th { "Outcome" } th.number { "Stake" } th.number { "Returns" } th.number { "Due" } } }
            tbody {
                @for settled in stakes {
                    tr {
                        td { (settled.name) } td { (settled.outcome) } td.number { (decimal(&settled.stake)) }
                        td.number { "× " (readable(&settled.returns)) } td.number { (decimal(&settled.due)) }
                    }
                }
                tr { td colspan="4" { "In all" } td.number { (decimal(&total)) } }
            }
        }
    }
}
