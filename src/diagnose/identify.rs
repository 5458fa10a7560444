//! Finds the scheme behind seeds and cards: first among the built-in profiles, then on every axis.

use super::slips::lie_at;
use crate::core::{
    Arrange, ByteOrder, Card, ClientSeed, Commitment, Counter, Deck, Decks, Encoding, Hash, Nonce,
    Reduce,
};
use crate::core::{Scheme, SeedPair, Seen, ServerSeed, Suit};
use crate::fast::Shuffler;
use crate::game::{Deal, Game};
use crate::profile::{Key, Origin, Profile, Scope, Settings};
use crate::record::Round;
use crate::table::{Given, Table};
use crate::verify::draw_order;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::ControlFlow;

/// A match counts only if the search was less likely than this to find one by chance.
const CONVINCING: f64 = 1e-3;

const MESSAGES: [&str; 10] = [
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
];

pub struct Observation {
    pub server: ServerSeed,
    pub client: ClientSeed,
    pub commitment: Option<Commitment>,
    pub round: Round,
    pub given: Given,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Match {
    /// A built-in profile's name, or custom.
    pub profile: String,
    pub decks: Decks,
    pub nonce: Nonce,
    /// The text of a profile file.
    pub definition: String,
    /// How likely the search was to find a match in unrelated cards.
    pub chance: f64,
}

pub enum Identification {
    Found(Vec<Match>),
    /// This many schemes fit, or one that could well be chance.
    TooFewCards {
        fitting: usize,
        chance: f64,
    },
    Nothing {
        schemes: u64,
    },
}

/// Settings that reproduce the cards.
struct SchemeFit {
    settings: Settings,
    nonce: Nonce,
    base: Option<Table>,
    /// Two or more suits were not seen, so their order is open.
    has_open_suits: bool,
}

/// One part of the search. It adds the number of schemes that it tried to its argument.
type Stage<'a> = dyn Fn(&mut u64) -> Vec<SchemeFit> + 'a;

pub fn identify(seen: &Observation) -> Identification {
    let nonces =
        |count: Nonce| seen.round.nonce.map_or_else(|| (0..count).collect(), |nonce| vec![nonce]);
    let hash = seen.commitment.as_ref().map(Commitment::hash);
    let mut tries = 0;
    let stages: [&Stage; 3] = [
        &|tries| built_in_fits(seen, &nonces(1000), tries),
        &|tries| {
            if hash == Some(Hash::Sha512) {
                Vec::new()
            } else {
                axis_fits(seen, Hash::Sha256, &nonces(32), tries)
            }
        },
        &|tries| {
            if hash == Some(Hash::Sha256) {
                Vec::new()
            } else {
                axis_fits(seen, Hash::Sha512, &nonces(2), tries)
            }
        },
    ];
    for (stage, search) in stages.into_iter().enumerate() {
        let fits = search(&mut tries);
        let chance = fits.iter().map(|fit| chance_of(seen, fit, tries)).fold(0.0, f64::max);
        let is_ambiguous =
            fits.iter().any(|fit| fit.has_open_suits) || (stage > 0 && fits.len() > 1);
        if chance > CONVINCING || is_ambiguous {
            return Identification::TooFewCards { fitting: fits.len(), chance };
        } else if !fits.is_empty() {
            return Identification::Found(
                fits.iter().map(|fit| describe(seen, fit, chance)).collect(),
            );
        }
    }
    Identification::Nothing { schemes: tries }
}

fn chance_of(seen: &Observation, fit: &SchemeFit, tries: u64) -> f64 {
    let cards = drawn(seen, &fit.settings).into_iter().enumerate();
    // The literal shuffle puts much the same cards on top whatever the seeds.
    let least = |place: usize| {
        if fit.settings.scheme.arrange == Arrange::ForwardLiteral {
            1.0 / (2 * place + 1) as f64
        } else {
            0.0
        }
    };
    let each: f64 =
        cards.filter_map(|(place, card)| Some(card?.chance().max(least(place)))).product();
    -(-each * tries as f64).exp_m1()
}

/// The cards in the order in which a table with these settings would have drawn them.
fn drawn(seen: &Observation, settings: &Settings) -> Vec<Option<Seen>> {
    let table = Given::default().table().map(|table| Table { settings: settings.clone(), ..table });
    table.map(|table| draw_order(&table, &seen.round)).unwrap_or_default()
}

fn game(seen: &Observation) -> Option<Game> {
    seen.round.game().or(seen.given.game)
}

fn deck_counts(seen: &Observation) -> Vec<Decks> {
    let given = seen.given.settings.get(&Key::Decks).and_then(|decks| decks.parse().ok());
    given.map_or_else(|| (1..=Decks::MOST).map(Decks::Finite).collect(), |decks| vec![decks])
}

fn built_in_fits(seen: &Observation, nonces: &[Nonce], tries: &mut u64) -> Vec<SchemeFit> {
    let mut fits = Vec::new();
    for profile in Profile::all() {
        let Ok(table) =
            (Given { profile: Some(profile), game: game(seen), ..Given::default() }).table()
        else {
            continue;
        };
        let Ok(seeds) = table.seed_pair(&seen.server, &seen.client) else { continue };
        let cards = drawn(seen, &table);
        for decks in if table.origin(Key::Decks) == Origin::Assumed {
            deck_counts(seen)
        } else {
            vec![table.scheme.decks]
        } {
            let mut settings = table.settings.clone();
            settings.scheme.decks = decks;
            let starts = seen.round.position.map_or(0..settings.shoe_end().unwrap_or(1), |place| {
                place as usize..(place as usize).saturating_add(1)
            });
            *tries += (starts.len() * nonces.len()) as u64;
            each_shoe(
                &settings.scheme,
                &seeds,
                nonces,
                starts.end.saturating_add(cards.len()),
                |shoe, nonce| {
                    if let Some(start) = starts.clone().find(|&start| lie_at(&cards, shoe, start)) {
                        let mut settings = settings.clone();
                        if start == 0 {
                            (settings.burn, settings.cut) =
                                (crate::profile::Burn::Cards(0), crate::profile::Cut::None);
                        }
                        fits.push(SchemeFit {
                            settings,
                            nonce,
                            base: Some(table.clone()),
                            has_open_suits: false,
                        });
                    }
                },
            );
        }
    }
    fits
}

fn each_shoe(
    scheme: &Scheme,
    seeds: &SeedPair,
    nonces: &[Nonce],
    count: usize,
    mut visit: impl FnMut(&[Card], Nonce),
) {
    Shuffler::new(scheme, seeds).each(nonces.iter().copied(), count, |shoe, nonce| {
        visit(shoe, nonce);
        ControlFlow::Continue(())
    });
}

/// Every scheme, with a deck whose cards stand for their own places in it.
fn schemes(seen: &Observation, hash: Hash) -> Vec<Scheme> {
    fn vary<T: Clone>(
        schemes: Vec<Scheme>,
        values: &[T],
        set: impl Fn(Scheme, T) -> Scheme,
    ) -> Vec<Scheme> {
        schemes
            .iter()
            .flat_map(|scheme| values.iter().map(|value| set(scheme.clone(), value.clone())))
            .collect()
    }
    let places = Deck(Card::all().collect::<Vec<_>>().try_into().expect("there are 52 cards"));
    let messages: Vec<_> =
        MESSAGES.iter().chain(&["{client}:{nonce}"]).filter_map(|form| form.parse().ok()).collect();
    let mut shuffles = vec![(Arrange::Independent, Decks::Infinite)];
    shuffles.extend(
        Arrange::ALL
            .iter()
            .flat_map(|&arrange| deck_counts(seen).into_iter().map(move |decks| (arrange, decks))),
    );
    shuffles.retain(|&(arrange, decks)| {
        (arrange == Arrange::Independent) == (decks == Decks::Infinite)
    });
    shuffles.dedup();

    let mut all = vec![Scheme { hash, deck: places, ..Scheme::default() }];
    all = vary(all, Encoding::ALL, |scheme, key| Scheme { key, ..scheme });
    all = vary(all, &messages, |scheme, message| Scheme { message, ..scheme });
    all = vary(all, &shuffles, |scheme, (arrange, decks)| Scheme { arrange, decks, ..scheme });
    let (sorted, mut all): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|scheme| scheme.arrange == Arrange::RotationSort);
    all.retain(|scheme| Some(&scheme.message) != messages.last());
    all = vary(all, ByteOrder::ALL, |scheme, byte_order| Scheme { byte_order, ..scheme });
    all = vary(all, Reduce::ALL, |scheme, reduce| Scheme { reduce, ..scheme });
    let counters = [(Counter::Stream, 0), (Counter::Stream, 1), (Counter::Position, 0)];
    all = vary(all, &counters, |scheme, (counter, skip)| Scheme { counter, skip, ..scheme });
    all.extend(sorted.into_iter().filter(|scheme| Some(&scheme.message) == messages.last()));
    all
}

fn axis_fits(seen: &Observation, hash: Hash, nonces: &[Nonce], tries: &mut u64) -> Vec<SchemeFit> {
    let standard = Settings::standard(game(seen).unwrap_or(Game::Blackjack));
    let deals = if seen.round.house().is_empty() {
        &[Deal::Alternate][..]
    } else {
        &[Deal::Alternate, Deal::Pairs]
    };
    let dealt_by = |&deal: &Deal| {
        let mut settings = standard.clone();
        settings.rules.deal = deal;
        (drawn(seen, &settings), settings)
    };
    let orders: Vec<_> = deals.iter().map(dealt_by).collect();
    let layouts = Deck::LAYOUTS.map(|layout| {
        (layout, Deck::laid_out(layout, Suit::ALL.try_into().expect("there are four suits")))
    });
    let longest = orders.iter().map(|(cards, _)| cards.len()).max().unwrap_or_default();
    let fits_of = |scheme: &Scheme| {
        let (mut fits, Ok(key)) = (Vec::new(), seen.server.bytes(scheme.key)) else {
            return Vec::new();
        };
        // In an endless stream, a burnt card is the same as a skipped word.
        let may_burn = (scheme.arrange, scheme.counter) != (Arrange::Independent, Counter::Stream);
        let starts = seen
            .round
            .position
            .map_or(0..=u8::from(may_burn), |place| place.min(20) as u8..=place.min(20) as u8);
        each_shoe(
            scheme,
            &SeedPair { key, client: seen.client.clone() },
            nonces,
            usize::from(*starts.end()) + longest,
            |shoe, nonce| {
                for ((cards, settings), start) in
                    orders.iter().flat_map(|order| starts.clone().map(move |start| (order, start)))
                {
                    for (layout, deck) in &layouts {
                        if let Some((suits, has_open_suits)) =
                            suit_order(cards, &shoe[usize::from(start).min(shoe.len())..], deck)
                        {
                            let mut settings = settings.clone();
                            settings.scheme =
                                Scheme { deck: Deck::laid_out(*layout, suits), ..scheme.clone() };
                            settings.burn = crate::profile::Burn::Cards(start);
                            fits.push(SchemeFit { settings, nonce, base: None, has_open_suits });
                        }
                    }
                }
            },
        );
        fits
    };
    let schemes = schemes(seen, hash);
    *tries += (schemes.len() * nonces.len() * orders.len() * 2 * layouts.len() * 24) as u64;
    let mut fits: Vec<SchemeFit> = schemes.par_iter().flat_map_iter(fits_of).collect();
    // Scaling and Lemire's method give the same cards until a word is rejected.
    let scaled: Vec<(Settings, Nonce)> = fits
        .iter()
        .filter(|fit| fit.settings.scheme.reduce == Reduce::Scale)
        .map(|fit| (fit.settings.clone(), fit.nonce))
        .take(64)
        .collect();
    fits.retain(|fit| {
        let mut twin = fit.settings.clone();
        twin.scheme.reduce = Reduce::Scale;
        fit.settings.scheme.reduce != Reduce::Lemire || !scaled.contains(&(twin, fit.nonce))
    });
    fits
}

/// The order of suits under which a deck of this layout gives the cards, and whether others would too.
fn suit_order(cards: &[Option<Seen>], places: &[Card], deck: &Deck) -> Option<([Suit; 4], bool)> {
    let mut suits: [Option<Suit>; 4] = [None; 4];
    for (at, card) in cards.iter().enumerate().filter_map(|(at, card)| Some((at, (*card)?))) {
        let dealt = deck.0[places.get(at)?.index()];
        let slot = dealt.suit() as usize;
        if dealt.rank() != card.rank
            || (card.suit.is_some()
                && suits[slot] != card.suit
                && (suits[slot].is_some() || suits.contains(&card.suit)))
        {
            return None;
        }
        suits[slot] = card.suit.or(suits[slot]);
    }
    let mut unseen: Vec<Suit> =
        Suit::ALL.iter().copied().filter(|&suit| !suits.contains(&Some(suit))).collect();
    let is_open = unseen.len() > 1;
    Some((suits.map(|suit| suit.or_else(|| unseen.pop()).unwrap_or(Suit::Clubs)), is_open))
}

fn describe(seen: &Observation, fit: &SchemeFit, chance: f64) -> Match {
    let mut settings = fit.settings.clone();
    let committed = seen.commitment.as_ref().and_then(|commitment| seen.server.opens(commitment));
    settings.scheme.committed = committed.unwrap_or(if fit.base.is_some() {
        settings.scheme.committed
    } else {
        settings.scheme.key
    });
    let profile = fit.base.as_ref().map_or("custom", |table| &table.profile.name);
    let mut lines = vec![format!("name = \"{profile}\"")];
    lines.extend(fit.base.as_ref().map(|_| format!("extends = \"{profile}\"")));
    lines.push(format!(
        "evidence = \"Found by bjverify identify from {} cards of nonce {}\"",
        seen.round.length(),
        fit.nonce
    ));
    lines.push("\n[scheme]".into());
    for setting in settings
        .all()
        .filter(|setting| matches!(setting.key.scope(), Scope::Protocol | Scope::Cards))
    {
        let is_found = match &fit.base {
            Some(base) => {
                base.get(setting.key) != Some(setting.value.clone())
                    || (setting.key == Key::Decks && setting.origin == Origin::Assumed)
            }
            None => ![Key::SeedBytes, Key::ClientSeeds, Key::ShoeLimit, Key::Cut, Key::CutBoundary]
                .contains(&setting.key),
        };
        lines.extend(
            is_found.then(|| format!("{} = {}", setting.key, crate::record::typed(&setting.value))),
        );
    }
    if fit.base.is_none() {
        let open = [
            ("committed", committed.is_none()),
            ("reduce", settings.scheme.reduce == Reduce::Scale),
            ("deal", seen.round.house().is_empty()),
        ];
        let open = open
            .into_iter()
            .filter_map(|(key, is_open)| is_open.then_some(key))
            .chain(["first_nonce", "shared_nonces"]);
        lines.push(format!(
            "# These cards cannot settle these:\nassumed = {:?}",
            open.collect::<Vec<_>>()
        ));
    }
    if let (Some(game), None) = (game(seen), &fit.base) {
        lines.push(format!("\n[{game}]"));
    }
    Match {
        profile: profile.into(),
        decks: settings.scheme.decks,
        nonce: fit.nonce,
        definition: lines.join("\n") + "\n",
        chance,
    }
}
