//! Refuses settings that make no sense together, and names the key most likely at fault.

use super::{Cut, Key, Settings};
use crate::core::{
    Arrange, Counter, Decks, End, Generator, HmacKey, InitialDeck, Name, Reduce, Scheme, Template,
    WordBits,
};
use crate::game::{Deal, Game};
use crate::text::{Invalid, joined};

pub type RefusedMixture = (Key, Invalid);

/// The most cards that a baccarat round can take, so every scheme must give at least this many.
const FEWEST_CARDS: usize = 6;

fn refuse(key: Key, cause: impl Into<String>) -> Result<(), RefusedMixture> {
    Err((key, Invalid::new(cause)))
}

fn refuse_if(is_wrong: bool, key: Key, cause: &str) -> Result<(), RefusedMixture> {
    if is_wrong { refuse(key, cause) } else { Ok(()) }
}

impl Settings {
    pub fn check(&self) -> Result<(), RefusedMixture> {
        check(&self.scheme)?;
        let Scheme { arrange, decks, .. } = self.scheme;
        let (is_endless, has_cut) = (arrange == Arrange::Independent, self.cut != Cut::None);
        refuse_if(is_endless && has_cut, Key::Cut, "a game with unlimited decks has no cut card")?;
        check_end(Key::DealerFrom, self.rules.dealer_from, &self.scheme)?;
        if self.rules.dealer_from == End::End && has_cut {
            return refuse(Key::DealerFrom, "a shoe that is dealt from both ends has no cut card");
        }
        if self.hash_chain && self.scheme.commitment.is_some() {
            return refuse(Key::HashChain, "in a hash chain the commitment is the seed's own hash");
        }
        let burns_cut_card = self.cut_place().is_some_and(|cut| self.burn.longest() >= cut);
        refuse_if(burns_cut_card, Key::Cut, "the cut card must lie behind the burn")?;
        match self.game {
            Game::Baccarat if self.rules.deal == Deal::NoHole => {
                refuse(Key::Deal, "baccarat is dealt alternate or pairs")
            }
            Game::Baccarat if has_cut && decks == Decks::Finite(1) => refuse(
                Key::Decks,
                "baccarat with a cut card needs two decks or more, or a round could run past the last card",
            ),
            Game::Baccarat | Game::Blackjack => Ok(()),
        }
    }
}

pub fn check(scheme: &Scheme) -> Result<(), RefusedMixture> {
    check_shoe(scheme)?;
    check_names(scheme)?;
    match (scheme.generator, scheme.arrange) {
        (Generator::Mt19937, _) => check_twister(scheme)?,
        (Generator::Hash, Arrange::RotationSort) => {}
        (Generator::Hash, _) => check_counter(scheme)?,
    }
    if scheme.arrange != Arrange::RotationSort {
        check_words(scheme)?;
    }
    check_secret(scheme)
}

/// Whether the whole shoe has an order before a card is dealt.
pub fn has_last_card(scheme: &Scheme) -> bool {
    !matches!(scheme.arrange, Arrange::Independent | Arrange::Redraw)
}

fn check_shoe(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let is_endless = scheme.arrange == Arrange::Independent;
    let has_count = scheme.decks != Decks::Infinite;
    refuse_if(!is_endless && !has_count, Key::Decks, "a shuffled shoe has 1 to 8 decks")?;
    let counts_endless = is_endless && has_count;
    refuse_if(counts_endless, Key::Decks, "independent draws have no deck count; leave decks out")?;
    check_end(Key::DealFrom, scheme.deal_from, scheme)?;
    let has_idle_passes = scheme.passes != 1 && scheme.arrange != Arrange::RotationSort;
    refuse_if(has_idle_passes, Key::Passes, "only a rotation sort has passes")?;
    if scheme.initial_deck.is_none() {
        return Ok(());
    }
    refuse_if(is_endless, Key::InitialDeck, "independent draws have no shoe to commit to")?;
    let is_input = scheme.inputs.iter().any(|input| input.name.word() == InitialDeck::INPUT);
    refuse_if(!is_input, Key::InitialDeck, "the order is an input; add \"initial_deck\" to inputs")
}

fn check_end(key: Key, from: End, scheme: &Scheme) -> Result<(), RefusedMixture> {
    let lacks_end = from == End::End && !has_last_card(scheme);
    refuse_if(lacks_end, key, "cards that are drawn one at a time have no end")
}

fn check_names(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let mut known = vec![Name::Server, Name::Client, Name::Nonce];
    for input in &scheme.inputs {
        add_name(Key::Inputs, &input.name, &mut known)?;
    }
    for derived in &scheme.derive {
        all_known(Key::Derive, derived.step.templates(), &known)?;
        add_name(Key::Derive, &derived.name, &mut known)?;
    }
    all_known(Key::Commitment, scheme.commitment.iter().flat_map(|step| step.templates()), &known)?;
    all_known(Key::Seed, &scheme.seed, &known)?;
    known.push(Name::Counter);
    if let HmacKey::Template(key) = &scheme.hmac_key {
        all_known(Key::HmacKey, [key], &known)?;
    }
    all_known(Key::Message, [&scheme.message], &known)
}

fn add_name(key: Key, name: &Name, known: &mut Vec<Name>) -> Result<(), RefusedMixture> {
    if known.contains(name) {
        return refuse(key, format!("the name {name} is used twice"));
    }
    known.push(name.clone());
    Ok(())
}

fn all_known<'a>(
    key: Key,
    templates: impl IntoIterator<Item = &'a Template>,
    known: &[Name],
) -> Result<(), RefusedMixture> {
    let Some(name) = templates.into_iter().flat_map(Template::names).find(|&n| !known.contains(n))
    else {
        return Ok(());
    };
    let known = joined(known.iter().map(|name| format!("{{{name}}}")), ", ");
    refuse(key, format!("{{{name}}} has no value here; there are {known}"))
}

fn check_twister(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let lacks_seed = scheme.seed.is_none();
    refuse_if(lacks_seed, Key::Generator, "mt19937 needs a seed, such as seed = \"{mix:last8}\"")?;
    let is_sort = matches!(scheme.arrange, Arrange::Sort | Arrange::RotationSort);
    refuse_if(is_sort, Key::Arrange, "a sort takes its keys from hashes, not from mt19937")?;
    let has_32_bits = scheme.word_bits == WordBits::Fixed(32);
    refuse_if(!has_32_bits, Key::WordBits, "the words of mt19937 have 32 bits")?;
    refuse_if(scheme.skip > 0, Key::Skip, "only a stream of digests can skip words")
}

fn check_counter(scheme: &Scheme) -> Result<(), RefusedMixture> {
    refuse_if(scheme.seed.is_some(), Key::Seed, "only mt19937 and a rotation sort take a seed")?;
    let has_counter = scheme.deals_from(&Name::Counter);
    let has_digest_each = matches!(scheme.counter, Counter::Position | Counter::Draw);
    match (scheme.counter, scheme.arrange) {
        (Counter::None, _) if has_counter => {
            refuse(Key::Counter, "with one digest in all, the message can have no {counter}")
        }
        (Counter::None, _) => check_one_digest(scheme),
        _ if !has_counter => refuse(Key::Message, "the message needs a {counter}"),
        _ if has_digest_each && scheme.skip > 0 => {
            refuse(Key::Skip, "only a stream can skip words")
        }
        (Counter::Position, Arrange::Redraw) => {
            refuse(Key::Counter, "by position, a card that is redrawn would be the same for ever")
        }
        (_, Arrange::Sort) if has_digest_each => {
            refuse(Key::Counter, "a sort reads its keys from one stream")
        }
        _ => Ok(()),
    }
}

fn check_one_digest(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let needed = match scheme.arrange {
        _ if !has_last_card(scheme) => FEWEST_CARDS,
        Arrange::Forward if scheme.deal_from == End::Front => FEWEST_CARDS,
        _ => scheme.size() - 1,
    };
    let words = scheme.hash.bits() / scheme.word_bits.for_bound(52).next_multiple_of(8);
    if words < needed + usize::from(scheme.skip) {
        let cause = format!("one digest has {words} words, too few for this shoe");
        return refuse(Key::Counter, cause);
    }
    Ok(())
}

fn check_words(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let bound = if scheme.arrange == Arrange::Independent { 52 } else { scheme.size() };
    let bits = scheme.word_bits.for_bound(bound);
    refuse_if(bits > scheme.hash.bits(), Key::WordBits, "a word can be no longer than a digest")?;
    if scheme.arrange == Arrange::Sort {
        let fits_bound = scheme.word_bits == WordBits::Fit;
        return refuse_if(
            fits_bound,
            Key::WordBits,
            "a sort key has no bound to fit; give its bits",
        );
    }
    let has_one_try = bits == scheme.hash.bits() && scheme.counter != Counter::Stream;
    match scheme.reduce {
        _ if bits < 9 && bound > 256 => {
            refuse(Key::WordBits, format!("{bits} bits cannot choose among {bound} cards"))
        }
        Reduce::Java if scheme.word_bits != WordBits::Fixed(32) => {
            refuse(Key::Reduce, "java takes words of 32 bits")
        }
        Reduce::Window if bits != 256 => refuse(Key::Reduce, "window needs word_bits = 256"),
        Reduce::Mask if has_one_try => {
            refuse(Key::Reduce, "a mask rejects many words, and each draw would have only one")
        }
        _ => Ok(()),
    }
}

fn check_secret(scheme: &Scheme) -> Result<(), RefusedMixture> {
    let [has_seed, has_nonce] = [Name::Server, Name::Nonce].map(|name| scheme.commits_to(&name));
    refuse_if(!has_seed, Key::Commitment, "the commitment must name {server}")?;
    refuse_if(
        has_nonce,
        Key::Commitment,
        "one commitment serves every nonce, so it cannot name one",
    )?;
    let is_public = !scheme.deals_from(&Name::Server) && scheme.initial_deck.is_none();
    let key = if scheme.seed.is_some() { Key::Seed } else { Key::HmacKey };
    refuse_if(is_public, key, "nothing secret would go into the shuffle; name {server}")
}
