//! The way from seeds to cards, step by step, with the openssl lines that redo each hash.

use super::words::encoded;
use crate::core::{
    Arrange, Card, Derived, Encoding, End, Generator, Hash, HashStep, HmacKey, Nonce, Reduce,
    Scheme, SeedPair, ShoeSeeds, ShuffleStep, WordBits, deck_hashes, traced_cards,
};
use crate::settings::Table;
use crate::text::{Invalid, posix_word, quoted};

/// Explains the first `count` cards, one line for each step.
pub fn explain(
    table: &Table,
    seeds: &SeedPair,
    nonce: Nonce,
    count: usize,
    shows_commitment: bool,
) -> Result<Vec<String>, Invalid> {
    let scheme = &table.scheme;
    let mut explainer =
        Explainer { scheme, of_shoe: seeds.of_shoe(scheme, nonce), lines: Vec::new() };
    for Derived { name, step } in &scheme.derive {
        explainer.hash_step(&format!("{{{name}}}"), step)?;
    }
    match &scheme.commitment {
        _ if !shows_commitment => {}
        Some(step) => explainer.hash_step("The commitment", step)?,
        None => explainer.usual_commitment(seeds)?,
    }
    let Scheme { deck, arrange, .. } = scheme;
    let order = match seeds.house_order {
        Some(_) => "The shoe starts in the house's own order".into(),
        None => format!("Each deck starts in the order \"{deck}\""),
    };
    explainer.lines.push(format!("{order}, and the shuffle is \"{arrange}\"."));
    let mut steps = Vec::new();
    traced_cards(scheme, seeds, nonce, count, |step| steps.push(step));
    match (scheme.arrange, scheme.generator) {
        (Arrange::RotationSort, _) => explainer.rotation_sort(),
        (_, Generator::Mt19937) => explainer.twister(&steps),
        (_, Generator::Hash) => explainer.stream(&steps),
    }
    if scheme.deal_from == End::End {
        explainer.lines.push("The shoe is dealt from its end, so it is listed in reverse.".into());
    }
    Ok(explainer.lines)
}

struct Explainer<'a> {
    scheme: &'a Scheme,
    of_shoe: ShoeSeeds<'a>,
    lines: Vec<String>,
}

/// A command that prints these bytes.
fn print(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains('\0') => format!("printf '%s' {}", posix_word(text)),
        _ => print_hex(bytes),
    }
}

fn print_hex(bytes: &[u8]) -> String {
    format!("printf '%s' {} | xxd -r -p", const_hex::encode(bytes))
}

fn reduction(reduce: Reduce) -> String {
    let how = match reduce {
        Reduce::Scale => "word × n / 2^bits, rounded down",
        Reduce::Lemire => {
            "word × n / 2^bits, rounded down, unless the remainder is under 2^bits mod n"
        }
        Reduce::Modulo => "word mod n, unless the word is among the top (2^bits mod n)",
        Reduce::Remainder => "word mod n",
        Reduce::Mask => "the word's fewest low bits that can hold n - 1, unless they are n or more",
        Reduce::Java => "what java.util.Random.nextInt(n) makes of the word's top 31 bits",
        Reduce::Window => {
            "n times the fraction in the top 53 bits of the 14 hex digits that start at (the first 15 digits mod 47), rounded down"
        }
    };
    format!("A number below n is {how}.")
}

impl Explainer<'_> {
    fn add_openssl_command(&mut self, hash: Hash, key: Option<&[u8]>, message: &[u8]) {
        // openssl refuses an empty key, and HMAC pads every key with zeros.
        let key_digits =
            |key: &[u8]| if key.is_empty() { "00".into() } else { const_hex::encode(key) };
        let mac = key.map(|key| format!(" -mac HMAC -macopt hexkey:{}", key_digits(key)));
        let openssl = format!("openssl dgst -{hash}{}", mac.unwrap_or_default());
        self.lines.push(format!("  {} | {openssl}", print(message)));
        self.lines.push(format!("  = {}", const_hex::encode(hash.digest(key, message))));
    }

    fn hash_step(&mut self, what: &str, step: &HashStep) -> Result<(), Invalid> {
        let (hash, text) = (step.hash.name(), quoted(&step.text.to_string()));
        self.lines.push(match &step.key {
            Some(key) => format!(
                "{what} is the HMAC-{hash} of {text}, keyed by {}:",
                quoted(&key.to_string())
            ),
            None => format!("{what} is the {hash} of {text}:"),
        });
        let values = &self.of_shoe.values;
        let key = step.key.as_ref().map(|key| values.fill(key, 0)).transpose()?;
        self.add_openssl_command(step.hash, key.as_deref(), &values.fill(&step.text, 0)?);
        self.lines.push(String::new());
        Ok(())
    }

    fn usual_commitment(&mut self, seeds: &SeedPair) -> Result<(), Invalid> {
        let Scheme { hash, committed, .. } = *self.scheme;
        let bytes = seeds.server.bytes(committed)?;
        let printed = if committed == Encoding::Text { print(&bytes) } else { print_hex(&bytes) };
        let (name, form) = (hash.name(), encoded(committed));
        self.lines.extend([
            format!("The commitment is the {name} of the server seed's {form}:"),
            format!("  {printed} | openssl dgst -{hash}"),
            format!("  = {}", hash.of(&bytes)),
            String::new(),
        ]);
        Ok(())
    }

    fn key(&self) -> String {
        match &self.scheme.hmac_key {
            HmacKey::ServerSeed => {
                format!("The HMAC key is the seed's {}.", encoded(self.scheme.key))
            }
            HmacKey::Template(key) => format!("The HMAC key is {}.", quoted(&key.to_string())),
            HmacKey::None => "Each digest is a plain hash.".into(),
        }
    }

    fn digest(&mut self, counter: u64) {
        let (key, message) = self.of_shoe.key_and_message(counter);
        self.lines.push(String::new());
        self.add_openssl_command(self.scheme.hash, key.as_deref(), &message);
    }

    fn rotation_sort(&mut self) {
        let (decks, seed) = (self.scheme.size() / 52, self.of_shoe.seed_text());
        if self.scheme.seed.is_some() {
            self.lines.push("The first hash is made from the scheme's seed:".into());
            self.add_openssl_command(Hash::Sha256, None, &seed);
        } else {
            self.lines.push(self.key());
            self.digest(self.scheme.first_counter);
        }
        self.lines.push("Each deck's hash is the SHA-256 of the hex text before it. Its k-th card is keyed by it, turned k digits left; the keys are sorted.".into());
        let hashes = deck_hashes(&seed).take(decks * usize::from(self.scheme.passes));
        for (at, hash) in hashes.enumerate() {
            let pass = (self.scheme.passes > 1).then(|| format!("pass {}, ", at / decks + 1));
            let (pass, deck) = (pass.unwrap_or_default(), at % decks + 1);
            self.lines.push(format!("  {pass}deck {deck}: {hash}"));
        }
    }

    fn twister(&mut self, steps: &[ShuffleStep]) {
        let (seed, reduce) = (self.of_shoe.twister_seed(), self.scheme.reduce);
        self.lines.push(format!(
            "MT19937 starts from {seed:08x} ({seed}), the low 32 bits of the scheme's seed. Its words are reduced by \"{reduce}\"."
        ));
        self.lines.push(reduction(reduce));
        self.words(steps);
    }

    fn stream(&mut self, steps: &[ShuffleStep]) {
        let Scheme { word_bits, byte_order, reduce, skip, first_counter, .. } = *self.scheme;
        let width = match word_bits {
            WordBits::Fixed(32) => String::new(),
            WordBits::Fixed(bits) if bits % 8 == 0 => format!(" have {bits} bits,"),
            WordBits::Fixed(bits) => {
                format!(" are the top {bits} bits of {} bytes,", bits.div_ceil(8))
            }
            WordBits::Fit => " have the fewest bytes that will do,".into(),
        };
        let used = match self.scheme.arrange {
            Arrange::Sort => "the cards are sorted by them, equal ones in their first order".into(),
            _ => format!("reduced by \"{reduce}\""),
        };
        self.lines
            .push(format!("{} Words{width} are {byte_order}-endian, and {used}.", self.key()));
        if self.scheme.arrange != Arrange::Sort {
            self.lines.push(reduction(reduce));
        }
        if skip > 0 {
            self.lines.push(format!("Words skipped at the start: {skip}."));
            // A word that is used may begin in the digest before its own.
            for counter in first_counter..steps.first().map_or(0, |step| step.draw.counter) {
                self.digest(counter);
            }
        }
        for steps in steps.chunk_by(|one, next| one.draw.counter == next.draw.counter) {
            self.digest(steps[0].draw.counter);
            self.words(steps);
        }
    }

    fn words(&mut self, steps: &[ShuffleStep]) {
        for ShuffleStep { place, draw } in steps {
            let (word, digits) = (draw.word.value(), draw.word.bits().div_ceil(4));
            let effect = match (draw.bound, draw.number) {
                (None, _) => format!("is the key of place {place}"),
                (Some(bound), None) => format!("for a number below {bound} is rejected"),
                (Some(bound), Some(number)) => {
                    let effect = self.effect(*place, number);
                    format!("for a number below {bound} gives {number}: {effect}")
                }
            };
            let decimal = if digits <= 16 { format!(" ({word})") } else { String::new() };
            let at = draw.index;
            self.lines.push(format!("    word {at} is {word:0digits$x}{decimal}, which {effect}"));
        }
    }

    fn effect(&self, place: usize, number: usize) -> String {
        let card: Card = self.scheme.deck.0[number % 52];
        match self.scheme.arrange {
            Arrange::Independent => format!("place {place} is {card}"),
            Arrange::Redraw => {
                format!("place {place} gets card {number} of the shoe, unless that is out")
            }
            Arrange::Forward => format!("swap places {place} and {}", place + number),
            _ => format!("swap places {place} and {number}"),
        }
    }
}
