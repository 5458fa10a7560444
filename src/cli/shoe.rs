use super::Context;
use super::flags::{SeedFlags, TableFlags};
use crate::core::{Card, Decks, End, Nonce, traced_cards};
use crate::profile::Key;
use crate::report::{Page, explain};
use crate::settings::Table;
use crate::text::{grouped, joined};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::json;

const EXAMPLE: &str = "\
Example:
  bjverify shoe --profile stake --server-seed demo --client-seed me --count 4 --explain";

/// Show the cards that your seeds and a nonce give, in the order dealt
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct ShoeArgs {
    /// Only the first K cards [default: all, or 52 with unlimited decks]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Show each step of the shuffle, with openssl commands to repeat it yourself
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl ShoeArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(&self.seeds, context)?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };
        let (scheme, nonce) = (&table.scheme, self.seeds.nonce.unwrap_or(table.first_nonce));
        if !table.within_limit(nonce) {
            let limit = grouped(table.shoe_limit);
            context.out.warn(&format!(
                "nonce {nonce} is past this casino's limit of {limit} shoes for one seed pair, so it should never be dealt; check the nonce"
            ));
        }
        let all = if scheme.decks == Decks::Infinite { 52 } else { scheme.size() };
        let count = self.count.map_or(all, |count| count as usize);
        let cards = traced_cards(scheme, &seeds, nonce, count, |_| {});
        if cards.len() < count.min(all) {
            context.out.warn(&format!(
                "this casino's shuffle gives only {} cards for one nonce",
                cards.len()
            ));
        }
        let explanation =
            self.explain.then(|| explain(&table, &seeds, nonce, count, true)).transpose()?;
        let json = || {
            let mut fields = json!({
                "cards": cards, "profile": table.profile.name, "game": table.game, "decks": table.scheme.decks,
                "nonce": scheme.has_nonce().then_some(nonce), "burn": table.burn.end(&cards), "cut": table.cut_place(),
            });
            if let Some(lines) = &explanation {
                fields["explanation"] = json!(lines);
            }
            fields
        };
        let text = || {
            let mut page = Page::default();
            for line in explanation.iter().flatten() {
                page.line(line);
            }
            list_cards(&table, nonce, &cards, &mut page);
            page
        };
        context.out.show(json, text).map(|()| Verdict::Pass)
    }
}

fn list_cards(table: &Table, nonce: Nonce, cards: &[Card], page: &mut Page) {
    let which = if table.scheme.has_nonce() { format!("Nonce {nonce}") } else { "The shoe".into() };
    let (title, origin) = (table.title(), table.origin(Key::Decks));
    page.heading(format!("{which} of {title} ({origin}). Each line starts with the position of its first card, counted from 0."));
    let burn = table.burn.end(cards).min(cards.len());
    let cut = table.cut_place().filter(|&cut| cut < cards.len());
    if burn > 0 {
        page.line(format!("{:>5}  {}  (burn)", 0, joined(&cards[..burn], " ")));
    }
    for places in [burn..cut.unwrap_or(cards.len()), cut.unwrap_or(cards.len())..cards.len()] {
        if Some(places.start) == cut {
            page.line("       (cut card)");
        }
        for (start, row) in places.clone().step_by(13).zip(cards[places].chunks(13)) {
            let row = joined(row.iter().map(|card| format!("{card:<3}")), " ");
            page.line(format!("{start:>5}  {row}"));
        }
    }
    if table.rules.dealer_from == End::End {
        page.line(
            "The dealer takes its own cards from the end of the whole shoe, last card first.",
        );
    }
}
