use super::Context;
use super::flags::{SeedFlags, TableFlags};
use crate::core::{
    Arrange, Card, Decks, Encoding, Nonce, SeedPair, ServerSeed, Step, Stream, deck_hashes,
    traced_cards,
};
use crate::profile::Key;
use crate::report::Page;
use crate::table::Table;
use crate::text::{joined, quoted, shell_word};
use crate::verdict::Verdict;
use anyhow::Result;
use serde_json::json;

const EXAMPLE: &str = "\
Example:
  bjverify shoe --profile stake --server-seed demo --client-seed me --count 4 --explain";

/// Print the shoe that seeds and a nonce give
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct ShoeArgs {
    /// Only the first K cards [default: all, or 52 of an endless deck]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: Option<u32>,
    /// Trace each step, with the openssl lines that redo it
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

struct TracedShoe<'a> {
    table: &'a Table,
    seeds: &'a SeedPair,
    nonce: Nonce,
    cards: Vec<Card>,
    steps: Vec<Step>,
}

impl ShoeArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(context)?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };
        let all = if table.scheme.decks == Decks::Infinite { 52 } else { table.scheme.size() };
        let (nonce, mut steps) = (self.seeds.nonce.unwrap_or(table.first_nonce), Vec::new());
        let cards = traced_cards(
            &table.scheme,
            &seeds,
            nonce,
            self.count.map_or(all, |count| count as usize),
            |step| steps.push(step),
        );
        let shoe = TracedShoe { table: &table, seeds: &seeds, nonce, cards, steps };
        let explanation = self.explain.then(|| shoe.explain(self.seeds.both()?.0)).transpose()?;
        let json = || {
            let mut fields = json!({
                "cards": shoe.cards, "profile": table.profile.name, "game": table.game, "decks": table.scheme.decks,
                "nonce": nonce, "burn": table.burn.end(&shoe.cards), "cut": table.cut_place(),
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
            shoe.list(&mut page);
            page
        };
        context.out.show(json, text).map(|()| Verdict::Pass)
    }
}

impl TracedShoe<'_> {
    fn list(&self, page: &mut Page) {
        let Self { table, nonce, cards, .. } = self;
        page.heading(format!(
            "Nonce {nonce} of {} ({}). Each line starts with its place.",
            table.title(),
            table.origin(Key::Decks)
        ));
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
                page.line(format!(
                    "{start:>5}  {}",
                    joined(row.iter().map(|card| format!("{card:<3}")), " ")
                ));
            }
        }
    }

    fn explain(&self, server: &ServerSeed) -> Result<Vec<String>> {
        let (scheme, stream) =
            (&self.table.scheme, Stream::new(&self.table.scheme, self.seeds, self.nonce));
        let hashed = match scheme.committed {
            Encoding::Text => format!("printf '%s' {}", shell_word(server.text())),
            Encoding::Hex => {
                format!("printf '%s' {} | xxd -r -p", hex::encode(server.bytes(Encoding::Hex)?))
            }
        };
        let form = |encoding| if encoding == Encoding::Text { "text" } else { "decoded bytes" };
        let mut lines = vec![
            format!(
                "The commitment is the {} of the server seed's {}:",
                scheme.hash.name(),
                form(scheme.committed)
            ),
            format!("  {hashed} | openssl dgst -{}", scheme.hash),
            format!("  = {}", self.table.commitment(server)?),
            String::new(),
            format!(
                "Each deck starts in the order {}, and the shuffle is \"{}\".",
                quoted(&scheme.deck.to_string()),
                scheme.arrange
            ),
            format!(
                "The HMAC key is the seed's {}. Words are {}-endian, and reduced by \"{}\".",
                form(scheme.key),
                scheme.byte_order,
                scheme.reduce
            ),
        ];
        let digest = |counter: u64| {
            let message = scheme.message.text(&self.seeds.client, self.nonce, counter);
            let openssl = format!(
                "openssl dgst -{} -mac HMAC -macopt hexkey:{}",
                scheme.hash,
                hex::encode(&self.seeds.key)
            );
            [
                String::new(),
                format!("  printf '%s' {} | {openssl}", shell_word(&message)),
                format!("  = {}", hex::encode(stream.digest(counter))),
            ]
        };
        if scheme.arrange == Arrange::RotationSort {
            lines.extend(digest(0));
            lines.push("Each deck's hash is the SHA-256 of the hex text before it. Its k-th card is keyed by it, turned k digits left; the keys are sorted.".into());
            lines.extend(
                deck_hashes(&stream.digest(0))
                    .take(scheme.size() / 52)
                    .enumerate()
                    .map(|(deck, hash)| format!("  deck {}: {hash}", deck + 1)),
            );
        }
        for steps in self.steps.chunk_by(|one, next| one.draw.counter == next.draw.counter) {
            lines.extend(digest(steps[0].draw.counter));
            lines.extend(steps.iter().map(|&Step { place, draw }| {
                let effect = match (draw.number.map(|number| number as usize), scheme.arrange) {
                    (None, _) => "is rejected".into(),
                    (Some(number), Arrange::Independent) => {
                        format!("gives {number}: place {place} is {}", scheme.deck.0[number])
                    }
                    (Some(number), Arrange::Forward) => {
                        format!("gives {number}: swap places {place} and {}", place + number)
                    }
                    (Some(number), _) => {
                        format!("gives {number}: swap places {place} and {number}")
                    }
                };
                format!(
                    "    word {} is {:08x} ({}), which for a number below {} {effect}",
                    draw.index, draw.word, draw.word, draw.bound
                )
            }));
        }
        Ok(lines)
    }
}
