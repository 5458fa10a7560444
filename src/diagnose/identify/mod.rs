//! Finds the scheme behind seeds and cards: first among the built-in profiles, then on every axis.
//!
//! The search tries to deal one round, the lead. The other rounds then rule out chance matches.

mod axes;
mod built_in;
mod definition;
mod observation;
mod rules;
mod sample;

pub use observation::{ObservedRound, ObservedRounds};
pub use rules::FoundRule;

use crate::core::{self, Decks, Nonce};
use crate::game::Dealt;
use axes::Breadth;
use observation::{Candidate, Finds, Score};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

/// A match counts only if the search was less likely than this to find one by chance.
const CONVINCING: f64 = 1e-3;

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Match {
    /// A built-in profile's name, or custom.
    pub profile: String,
    pub decks: Decks,
    /// Of the round that was searched for.
    pub nonce: Nonce,
    #[serde(skip)]
    pub has_nonce: bool,
    /// The text of a profile file.
    pub definition: String,
    /// How likely the search was to find a match in unrelated cards.
    pub chance: f64,
    /// The rounds that it reproduces, their cards, and the rounds that were tried.
    pub rounds: usize,
    pub cards: usize,
    pub rounds_tried: usize,
    /// The rules and prices that a history shows. Only the first match has them.
    pub rules: Vec<FoundRule>,
}

pub enum Identification {
    /// The matches are convincing.
    Found(Vec<Match>),
    /// Several different schemes fit, or one that could well be chance.
    TooFewCards { cards: usize, fitting: usize, chance: f64 },
    /// None of the schemes tried fits.
    Nothing { schemes: u64, had_nonce: bool },
}

pub fn identify(observed: ObservedRounds) -> Identification {
    match search(&observed) {
        nothing @ Identification::Nothing { .. } => {
            observed.with_next_lead().map_or(nothing, |observed| search(&observed))
        }
        found => found,
    }
}

fn search(observed: &ObservedRounds) -> Identification {
    let mut tries = 0;
    // The likelier schemes come first, so that fewer cards are enough for them.
    for stage in [None, Some(Breadth::Usual), Some(Breadth::BothEnds), Some(Breadth::All)] {
        let finds = match stage {
            None => built_in::search(observed),
            Some(breadth) => axes::search(observed, breadth),
        };
        tries += finds.tries;
        let score = |candidate: Candidate| Some((observed.score(&candidate)?, candidate));
        let mut fits: Vec<(Score, Candidate)> =
            finds.candidates.into_par_iter().filter_map(score).collect();
        let Some(most) = fits.iter().map(|(score, _)| score.rounds).max() else { continue };
        fits.retain(|(score, _)| score.rounds == most);
        let chance = fits.iter().map(|(score, _)| score.chance_in(tries)).fold(0.0, f64::max);
        let (_, first) = &fits[0];
        let is_settled = || fits.iter().all(|(_, other)| deal_alike(observed, first, other));
        if chance > CONVINCING || !(first.is_built_in || is_settled()) {
            return Identification::TooFewCards {
                cards: fits[0].0.cards,
                fitting: fits.len(),
                chance,
            };
        }
        let shown = if first.is_built_in { &fits[..] } else { &fits[..1] };
        let describe = |(at, (score, fit)): (usize, &(Score, Candidate))| {
            let scheme = definition::scheme_of(observed, fit);
            let history =
                observed.history.as_ref().filter(|_| at == 0 && observed.game().is_some());
            let rules = history
                .map(|history| rules::find(history, &scheme, &fit.table.profile))
                .unwrap_or_default();
            Match {
                profile: definition::name(fit).into(),
                decks: fit.table.scheme.decks,
                nonce: fit.nonce,
                has_nonce: fit.table.scheme.has_nonce(),
                definition: definition::write(observed, fit, score, &scheme, &rules),
                chance,
                rounds: score.rounds,
                cards: score.cards,
                rounds_tried: score.tried,
                rules,
            }
        };
        return Identification::Found(shown.iter().enumerate().map(describe).collect());
    }
    Identification::Nothing { schemes: tries, had_nonce: observed.lead().round.nonce.is_some() }
}

/// Whether two candidates deal nearly the same cards in fresh shoes. Many schemes differ only in
/// name or in a rare word, and the profile file then marks those settings as assumed.
fn deal_alike(observed: &ObservedRounds, one: &Candidate, other: &Candidate) -> bool {
    const SHOES: Nonce = 8;
    const CARDS: usize = 12;
    let sample = |Candidate { table, nonce, .. }: &Candidate| {
        let mut cards = Vec::new();
        let Ok(seeds) = observed.lead().seeds(table) else { return cards };
        for later in 0..SHOES {
            let shoe = core::cards(&table.scheme, &seeds, nonce.wrapping_add(later));
            let mut left = Dealt { shoe: &shoe, start: table.burn.end(&shoe) };
            let ends = [core::End::Front, table.rules.dealer_from].into_iter().cycle();
            cards.extend(ends.take(CARDS).map(|end| left.draw(end).map(|(_, card)| card)));
        }
        cards
    };
    let decks = |Candidate { table, .. }: &Candidate| (table.scheme.deck, table.scheme.decks);
    let differing =
        || sample(one).into_iter().zip(sample(other)).filter(|(one, other)| one != other);
    decks(one) == decks(other) && differing().count() <= 2
}
