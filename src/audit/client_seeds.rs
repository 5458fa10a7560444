//! Whether the client seed matters, and whether the house could have known it.

use super::problem::{AuditChecks, AuditProblem};
use super::{Plan, Survey};
use crate::core::{Card, ClientSeed, Nonce, PublicInputs, Scheme, SeedPair};
use crate::fast::Shuffler;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, ResolvedEpoch};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;

const SAMPLED_SHOES: usize = 1000;
/// Deep enough that two unrelated shoes, even badly shuffled ones, do not agree by chance.
const CARDS_COMPARED: usize = 24;

/// The numbers of the epochs whose client seed the house could have known.
#[derive(Debug, Clone)]
pub struct PredictableSeeds {
    pub reused: BTreeSet<u64>,
    pub patterned: BTreeSet<u64>,
}

pub fn check(
    epochs: &[ResolvedEpoch],
    survey: &Survey,
    plan: &Plan,
    cards: &Count,
    checks: &mut AuditChecks,
) -> PredictableSeeds {
    check_effect(epochs, cards, checks);
    let with_seeds =
        epochs.iter().filter_map(|epoch| Some((epoch, epoch.epoch.header.client_seed()?)));
    let with_seeds: Vec<(&ResolvedEpoch, ClientSeed)> = with_seeds.collect();
    let retired = epochs.iter().filter_map(|epoch| epoch.epoch.header.rest.previous.as_ref());
    let before_first = retired.filter_map(|retired| retired.client_seed.as_ref());
    let mut used_under: HashMap<&ClientSeed, _> = before_first.map(|seed| (seed, None)).collect();
    let (mut reused, mut patterned) = (BTreeSet::new(), BTreeSet::new());
    for (at, (epoch, seed)) in with_seeds.iter().enumerate() {
        let earlier = used_under.insert(seed, epoch.commitment());
        let is_reused = earlier.is_some_and(|earlier| earlier != epoch.commitment());
        let mut phases = survey.phases_of(epoch).filter_map(|phase| plan.phases.get(phase));
        let breaks_plan = is_reused && phases.any(|phase| phase.chosen_client_seeds);
        let problem = breaks_plan.then(|| AuditProblem::ChosenSeedReused(seed.clone()));
        checks.record(Check::ClientSeeds, problem, || epoch.at());
        reused.extend(is_reused.then_some(epoch.number()));
        patterned.extend(is_easily_guessed(seed.text()).then_some(epoch.number()));
        if let Some((before, earlier)) = with_seeds[..at].last()
            && follows_pattern(earlier.text(), seed.text())
        {
            patterned.extend([before.number(), epoch.number()]);
        }
    }
    PredictableSeeds { reused, patterned }
}

/// Whether a seed is short, a run such as `1234567890`, or a word with at most a number after it.
fn is_easily_guessed(seed: &str) -> bool {
    let steps = seed.as_bytes().windows(2);
    let small_steps = steps.filter(|pair| pair[0].abs_diff(pair[1]) <= 1).count();
    let word = seed.trim_end_matches(|c: char| !c.is_alphabetic());
    let is_word = (3..=12).contains(&word.len())
        && seed.len() - word.len() <= 5
        && word.starts_with(char::is_alphabetic)
        && word.chars().skip(1).all(char::is_lowercase)
        && word.contains(['i', 'o', 'u', 'y', 'a', 'e'])
        && !word.chars().all(|c| c.is_ascii_hexdigit());
    seed.len() < 6 || 4 * small_steps >= 3 * seed.len() || is_word
}

/// Whether two seeds differ only in a short stretch, as a counter or a clock would make them.
fn follows_pattern(one: &str, other: &str) -> bool {
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let [one_back, other_back] = [one, other].map(|seed| seed.as_bytes()[start..].iter().rev());
    let end = one_back.zip(other_back).take_while(|(a, b)| a == b).count();
    let changing =
        || [one, other].into_iter().map(|seed| &seed.as_bytes()[start..seed.len() - end]);
    let is_number = changing().all(|part| part.len() <= 7 && part.iter().all(u8::is_ascii_digit));
    one != other && (is_number || changing().all(|part| part.len() <= 3))
}

fn check_effect(epochs: &[ResolvedEpoch], cards: &Count, checks: &mut AuditChecks) {
    if cards.worst == Verdict::Fail || epochs.iter().any(ResolvedEpoch::has_wrong_seed) {
        return checks.record_overall(Check::ClientSeedEffect, AuditProblem::CardsAreWrong);
    }
    let revealed = epochs.iter().filter_map(|epoch| Some((epoch, epoch.seeds()?)));
    let dealt: Vec<(&ResolvedEpoch, SeedPair)> = revealed.take(SAMPLED_SHOES).collect();
    let compare = |(epoch, seeds): &(&ResolvedEpoch, SeedPair)| {
        let shoes = epoch.epoch.rounds.chunk_by(|one, next| one.nonce == next.nonce);
        let nonces: Vec<Nonce> =
            shoes.map(|shoe| shoe[0].nonce).take(SAMPLED_SHOES / dealt.len()).collect();
        // Hex digits are a valid client seed under every scheme.
        let wrong = if seeds.client_text() == "0123456789" { "9876543210" } else { "0123456789" };
        let right = first_cards(&epoch.table.scheme, seeds, &nonces);
        let mut unchanged = 0;
        for client in [wrong, ""].into_iter().filter(|&client| client != seeds.client_text()) {
            let public = PublicInputs { client: client.parse().ok(), ..seeds.public.clone() };
            // A scheme that reads the seed as hex may have no shoe for an empty one.
            let Ok(other) = SeedPair::new(&epoch.table.scheme, &seeds.server, &public) else {
                continue;
            };
            let wrong = first_cards(&epoch.table.scheme, &other, &nonces);
            unchanged += right.iter().zip(&wrong).filter(|(right, wrong)| right == wrong).count();
        }
        (nonces.len(), unchanged)
    };
    let add = |one: (usize, usize), other: (usize, usize)| (one.0 + other.0, one.1 + other.1);
    let (sampled, unchanged) = dealt.par_iter().map(compare).reduce(|| (0, 0), add);
    if unchanged > 0 {
        checks.record_overall(Check::ClientSeedEffect, AuditProblem::ClientSeedIgnored);
    } else {
        checks.pass_many(Check::ClientSeedEffect, sampled as u64);
    }
}

fn first_cards(scheme: &Scheme, seeds: &SeedPair, nonces: &[Nonce]) -> Vec<Vec<Card>> {
    let mut shoes = Vec::new();
    Shuffler::new(scheme, seeds).each(nonces.iter().copied(), CARDS_COMPARED, |shoe, _| {
        shoes.push(shoe.to_vec());
        ControlFlow::Continue(())
    });
    shoes
}
