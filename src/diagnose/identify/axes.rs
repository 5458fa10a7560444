//! Tries every mixture of the usual choices on the lead round.
//!
//! Each shoe is shuffled once, from a deck whose cards stand for their own indices. Every deck
//! order and every dealing order is then read off that one shoe.

use super::{Candidate, Finds, ObservedRounds};
use crate::core::{
    Arrange, ByteOrder, Card, Counter, Deck, Decks, Encoding, End, Hash, HmacKey, Nonce, Reduce,
    Scheme, SeedPair, Stream, Suit, WordBits, arranged,
};
use crate::fast::{Shuffler, has_kernels};
use crate::game::{Deal, Dealt, Drawn, Game};
use crate::profile::{Burn, Settings, check_scheme, has_last_card};
use crate::settings::{SettingOverrides, Table};
use crate::verify::draw_order;
use rayon::prelude::*;
use std::cell::OnceCell;
use std::ops::ControlFlow;

/// How widely to search. Each level includes those before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// What the kernels deal, from the front.
    Usual,
    /// The same from either end, with every deal and layout.
    BothEnds,
    /// Also SHA-512, plain hashes, every width and counter, and schemes with no nonce.
    All,
}

const MESSAGES: [&str; 11] = [
    "{client}:{nonce}:{counter}",
    "{client}-{nonce}-{counter}",
    "{client}_{nonce}_{counter}",
    "{client},{nonce},{counter}",
    "{client}|{nonce}|{counter}",
    "{client}.{nonce}.{counter}",
    "{client}{nonce}{counter}",
    "{client}-{nonce}:{counter}",
    "{nonce}:{client}:{counter}",
    "{client}:{counter}:{nonce}",
    "{client}:{nonce}",
];
const RARE_MESSAGES: [&str; 4] =
    ["{client}-{nonce}", "{client}:{counter}", "{client}-{counter}", "{client}{counter}"];
const PLAIN_ORDERS: [&[&str]; 4] = [
    &["{server}", "{client}", "{nonce}", "{counter}"],
    &["{client}", "{server}", "{nonce}", "{counter}"],
    &["{server}", "{client}", "{nonce}"],
    &["{server}", "{client}"],
];
const PLAIN_SEPARATORS: [&str; 5] = [":", "-", "", "|", "_"];

/// Lemire's method is left out, since it deals the same cards as scaling until a word is rejected.
/// So are the reductions of wide words that differ just as rarely from one listed here.
const WORDS: [(WordBits, &[Reduce]); 7] = {
    use Reduce::*;
    [
        (WordBits::Fixed(32), &[Scale, Modulo, Mask]),
        (WordBits::Fixed(64), &[Scale, Remainder, Mask]),
        (WordBits::Fixed(52), &[Scale, Remainder]),
        (WordBits::Fixed(16), &[Scale, Modulo, Remainder, Mask]),
        (WordBits::Fixed(8), &[Scale, Modulo, Remainder, Mask]),
        (WordBits::Fit, &[Scale, Modulo, Remainder, Mask]),
        (WordBits::Fixed(256), &[Remainder, Window]),
    ]
};

/// Each counter, with its first value and the words that it skips.
const COUNTERS: [(Counter, u64, u8); 8] = [
    (Counter::Stream, 0, 0),
    (Counter::Stream, 0, 1),
    (Counter::Position, 0, 0),
    (Counter::Draw, 0, 0),
    (Counter::Stream, 1, 0),
    (Counter::Draw, 1, 0),
    (Counter::Position, 1, 0),
    (Counter::None, 0, 0),
];

/// A recorded position is treated as a burn of at most this many cards.
const LONGEST_BURN: u64 = 20;
/// How many digests are cached for the schemes that share them.
const KEPT_DIGESTS: usize = 512;

pub fn search(observed: &ObservedRounds, breadth: Breadth) -> Finds {
    let Ok(mut table) = SettingOverrides::default().table() else { return Finds::default() };
    table.settings = Settings::standard(observed.game().unwrap_or(Game::Blackjack)).clone();
    let (nonces, layouts) = if breadth == Breadth::Usual { (32, 4) } else { (2, 5) };
    let decks = Deck::LAYOUTS[..layouts].iter().map(|&it| Deck::laid_out(it, IN_ORDER)).collect();
    let dealings = dealings(observed, breadth, &table);
    let search = Search { observed, breadth, nonces: observed.nonces(nonces), dealings, decks };
    let sources = sources(breadth).into_par_iter().with_max_len(1);
    let parts: Vec<Finds> = sources.map(|source| search.source(source)).collect();
    Finds {
        tries: parts.iter().map(|part| part.tries).sum(),
        candidates: parts.into_iter().flat_map(|part| part.candidates).collect(),
    }
}

const IN_ORDER: [Suit; 4] = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];

/// The ways to make digests.
fn sources(breadth: Breadth) -> Vec<Scheme> {
    let deck = Deck(Card::all().collect::<Vec<_>>().try_into().expect("there are 52 cards"));
    let is_all = breadth == Breadth::All;
    let mut sources = Vec::new();
    for &hash in &Hash::ALL[..if is_all { 2 } else { 1 }] {
        let mut add = |message: &str, key, hmac_key| {
            let message = message.parse().expect("a valid template");
            sources.push(Scheme { hash, key, hmac_key, message, deck, ..Scheme::default() });
        };
        for &key in Encoding::ALL {
            for message in MESSAGES.iter().chain(RARE_MESSAGES.iter().filter(|_| is_all)) {
                add(message, key, HmacKey::ServerSeed);
            }
        }
        for order in PLAIN_ORDERS.iter().filter(|_| is_all) {
            for separator in PLAIN_SEPARATORS {
                add(&order.join(separator), Encoding::Text, HmacKey::None);
            }
        }
    }
    sources
}

/// The lead's cards in the order in which each kind of table would have drawn them.
fn dealings(
    observed: &ObservedRounds,
    breadth: Breadth,
    table: &Table,
) -> Vec<(Table, Vec<Drawn>)> {
    let is_usual = breadth == Breadth::Usual;
    let mut dealings = Vec::new();
    let has_seats = !observed.lead().round.house().is_empty();
    for &dealer_from in &End::ALL[..if has_seats && !is_usual { 2 } else { 1 }] {
        for &deal in observed.deals().iter().filter(|&&deal| deal != Deal::NoHole || !is_usual) {
            let mut table = table.clone();
            (table.settings.rules.deal, table.settings.rules.dealer_from) = (deal, dealer_from);
            let drawn = draw_order(&table, &observed.lead().round);
            dealings.push((table, drawn));
        }
    }
    dealings
}

struct Search<'a> {
    observed: &'a ObservedRounds,
    breadth: Breadth,
    nonces: Vec<Nonce>,
    dealings: Vec<(Table, Vec<Drawn>)>,
    /// Each layout, with its suits in order.
    decks: Vec<Deck>,
}

impl Search<'_> {
    /// Every scheme on one source of digests.
    fn source(&self, source: Scheme) -> Finds {
        let mut finds = Finds::default();
        let lead = self.observed.lead();
        let Ok(seeds) = SeedPair::new(&source, &lead.server, &lead.public) else { return finds };
        let nonces = &self.nonces[..if source.has_nonce() { self.nonces.len() } else { 1 }];
        if self.breadth < Breadth::All {
            self.each_scheme(&source, |scheme| {
                let depth = self.depth(scheme);
                Shuffler::new(scheme, &seeds).each(nonces.iter().copied(), depth, |shoe, nonce| {
                    self.read_off(scheme, shoe, nonce, &mut finds);
                    ControlFlow::Continue(())
                });
            });
            return finds;
        }
        for &nonce in nonces {
            let of_shoe = seeds.of_shoe(&source, nonce);
            let kept = vec![OnceCell::new(); KEPT_DIGESTS];
            let digest = |counter: u64| match kept.get(counter as usize) {
                Some(digest) => digest.get_or_init(|| of_shoe.digest(counter)).clone(),
                None => of_shoe.digest(counter),
            };
            self.each_scheme(&source, |scheme| {
                let depth = self.depth(scheme);
                let shoe = if scheme.arrange == Arrange::RotationSort {
                    crate::core::cards(scheme, &seeds, nonce)
                } else {
                    let fresh = scheme.fresh_shoe();
                    arranged(scheme.arrange, fresh, depth, Stream::new(scheme, &digest), |_| {})
                };
                self.read_off(scheme, &shoe, nonce, &mut finds);
            });
        }
        finds
    }

    /// Varies the words, the counter and the shuffle.
    fn each_scheme(&self, source: &Scheme, mut visit: impl FnMut(&Scheme)) {
        let mut scheme = source.clone();
        let mut each_shuffle = |scheme: &mut Scheme, shuffles: &[Arrange]| {
            for &arrange in shuffles {
                let is_infinite = arrange == Arrange::Independent;
                let counts =
                    if is_infinite { vec![Decks::Infinite] } else { self.observed.deck_counts() };
                for decks in counts {
                    (scheme.arrange, scheme.decks) = (arrange, decks);
                    if self.is_at_this_breadth(scheme) && check_scheme(scheme).is_ok() {
                        visit(scheme);
                    }
                }
            }
        };
        let has_counter = source.deals_from(&crate::core::Name::Counter);
        if !has_counter {
            each_shuffle(&mut scheme, &[Arrange::RotationSort]);
        }
        for &(counter, first_counter, skip) in &COUNTERS {
            if has_counter == (counter == Counter::None) {
                continue;
            }
            (scheme.counter, scheme.first_counter, scheme.skip) = (counter, first_counter, skip);
            for (word_bits, reductions) in WORDS {
                let has_order = matches!(word_bits, WordBits::Fixed(16 | 32 | 64));
                for &byte_order in &ByteOrder::ALL[..if has_order { 2 } else { 1 }] {
                    (scheme.word_bits, scheme.byte_order) = (word_bits, byte_order);
                    for &reduce in reductions {
                        scheme.reduce = reduce;
                        each_shuffle(&mut scheme, shuffles(word_bits, reduce));
                    }
                }
            }
        }
    }

    /// Whether this breadth covers the scheme. The kernels' schemes are not tried again with the
    /// rest.
    fn is_at_this_breadth(&self, scheme: &Scheme) -> bool {
        let is_usual = scheme.word_bits == WordBits::Fixed(32)
            && scheme.hash == Hash::Sha256
            && MESSAGES.contains(&scheme.message.written())
            && has_kernels(scheme);
        is_usual == (self.breadth < Breadth::All)
    }

    /// A forward shuffle is made to its end only for the usual words, to keep the search short.
    fn depth(&self, scheme: &Scheme) -> usize {
        let has_ends = self.breadth > Breadth::Usual && has_last_card(scheme);
        let is_cheap =
            scheme.arrange != Arrange::Forward || scheme.word_bits == WordBits::Fixed(32);
        if has_ends && is_cheap {
            return scheme.size();
        }
        let longest = self.dealings.iter().map(|(_, drawn)| drawn.len()).max().unwrap_or_default();
        longest + usize::from(*self.burns(scheme).end())
    }

    fn burns(&self, scheme: &Scheme) -> std::ops::RangeInclusive<u8> {
        // With unlimited decks and one stream, a burnt card is the same as a skipped word.
        let may_burn = (scheme.arrange, scheme.counter) != (Arrange::Independent, Counter::Stream);
        match self.observed.lead().round.position {
            Some(place) => place.min(LONGEST_BURN) as u8..=place.min(LONGEST_BURN) as u8,
            None => 0..=u8::from(may_burn),
        }
    }

    fn read_off(&self, scheme: &Scheme, shoe: &[Card], nonce: Nonce, finds: &mut Finds) {
        let has_ends =
            self.breadth > Breadth::Usual && has_last_card(scheme) && shoe.len() == scheme.size();
        let reversed: Vec<Card> = shoe.iter().rev().copied().filter(|_| has_ends).collect();
        for (deal_from, shoe) in [(End::Front, shoe), (End::End, &reversed)] {
            for (table, drawn) in &self.dealings {
                if !has_ends && (deal_from == End::End || table.rules.dealer_from == End::End) {
                    continue;
                }
                for burn in self.burns(scheme) {
                    finds.tries += 24 * self.decks.len() as u64;
                    let dealt = Dealt { shoe, start: burn.into() };
                    for deck in self.decks.iter().flat_map(|deck| suit_orders(deck, dealt, drawn)) {
                        let mut table = table.clone();
                        table.settings.scheme = Scheme { deck, deal_from, ..scheme.clone() };
                        table.settings.burn = Burn::Cards(burn);
                        finds.candidates.push(Candidate { table, nonce, is_built_in: false });
                    }
                }
            }
        }
    }
}

fn shuffles(word_bits: WordBits, reduce: Reduce) -> &'static [Arrange] {
    use Arrange::*;
    // A sort reduces nothing, so it is tried once for each width.
    match (word_bits, reduce) {
        (WordBits::Fixed(32), Reduce::Scale) => {
            &[Independent, Backward, Forward, ForwardLiteral, Redraw, Sort]
        }
        (WordBits::Fixed(32), _) => &[Independent, Backward, Forward, ForwardLiteral, Redraw],
        (_, Reduce::Scale) => &[Independent, Backward, Forward, Redraw, Sort],
        _ => &[Independent, Backward, Forward, Redraw],
    }
}

/// The decks of this layout, in any order of suits, that put the drawn cards at these places.
fn suit_orders(deck: &Deck, mut places: Dealt, drawn: &[Drawn]) -> Vec<Deck> {
    let mut pairs = Vec::new();
    for Drawn { shown, from, .. } in drawn {
        let Some((_, place)) = places.draw(*from) else { return Vec::new() };
        let Some(shown) = shown else { continue };
        if !shown.may_have_rank_of(deck.0[place.index()].into()) {
            return Vec::new();
        }
        pairs.push((place.index(), *shown));
    }
    let fits = |deck: &Deck| pairs.iter().all(|&(place, shown)| shown.fits(deck.0[place]));
    deck.in_every_order_of_suits().filter(fits).collect()
}
