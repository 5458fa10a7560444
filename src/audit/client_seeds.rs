//! Whether the client seed matters, and whether the house could have known it.

use super::survey::Survey;
use super::{Plan, Sheet};
use crate::core::{ClientSeed, Nonce, SeedPair};
use crate::fast::Shuffler;
use crate::text::{counted, grouped, joined, quoted};
use crate::verdict::Verdict;
use crate::verify::{Check, Fault, Prepared};
use rayon::prelude::*;
use std::collections::{BTreeSet, HashMap};

const SAMPLED_SHOES: usize = 1000;
/// Deep enough that two unrelated shoes, even badly shuffled ones, do not agree by chance.
const CARDS_COMPARED: usize = 24;

pub fn check(epochs: &[Prepared], survey: &Survey, plan: &Plan, sheet: &mut Sheet) {
    check_effect(epochs, sheet);
    let with_seeds: Vec<(&Prepared, &ClientSeed)> = epochs
        .iter()
        .filter_map(|epoch| Some((epoch, epoch.epoch.header.client_seed.as_ref()?)))
        .collect();
    let before_first = epochs
        .iter()
        .filter_map(|epoch| epoch.epoch.header.previous.as_ref()?.client_seed.as_ref());
    let mut used_under: HashMap<&ClientSeed, _> = before_first.map(|seed| (seed, &None)).collect();
    let (mut reused, mut patterned) = (BTreeSet::new(), BTreeSet::new());
    for (at, &(epoch, seed)) in with_seeds.iter().enumerate() {
        let is_reused = used_under
            .insert(seed, &epoch.commitment)
            .is_some_and(|earlier| *earlier != epoch.commitment);
        let mut phases = survey.phases_of(epoch).filter_map(|phase| plan.phases.get(phase));
        if is_reused && phases.any(|phase| phase.chosen_client_seeds) {
            let message = format!(
                "the plan has a chosen client seed for each epoch of this phase, but {} was used before",
                quoted(seed.text())
            );
            sheet.tally.find(epoch.finding(Fault::fail(Check::ClientSeeds, message), None));
        } else {
            sheet.tally.pass(Check::ClientSeeds);
        }
        reused.extend(is_reused.then_some(epoch.number));
        if let Some(&(before, _)) = with_seeds[..at]
            .last()
            .filter(|(_, earlier)| follows_pattern(earlier.text(), seed.text()))
        {
            patterned.extend([before.number, epoch.number]);
        }
    }
    sheet.detail(
        Check::ClientSeeds,
        format!("{} reused, {} patterned", grouped(reused.len()), grouped(patterned.len())),
    );
    for (how, numbers) in [("reused", reused), ("patterned", patterned)]
        .into_iter()
        .filter(|(_, numbers)| !numbers.is_empty())
    {
        let more = if numbers.len() > 50 {
            format!(" and {} more", grouped(numbers.len() - 50))
        } else {
            String::new()
        };
        sheet.tally.note(format!(
            "The client seed is {how}, so predictable, in {} ({}{more}): the house could have known it when it committed",
            counted(numbers.len(), "epoch"),
            joined(numbers.iter().take(50), ", ")
        ));
    }
}

/// Whether two seeds differ only in a short stretch, as a counter or a clock would make them.
fn follows_pattern(one: &str, other: &str) -> bool {
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = one.as_bytes()[start..]
        .iter()
        .rev()
        .zip(other.as_bytes()[start..].iter().rev())
        .take_while(|(a, b)| a == b)
        .count();
    let changing =
        || [one, other].into_iter().map(|seed| &seed.as_bytes()[start..seed.len() - end]);
    let is_number = changing().all(|part| part.len() <= 7 && part.iter().all(u8::is_ascii_digit));
    one != other && (is_number || changing().all(|part| part.len() <= 3))
}

fn check_effect(epochs: &[Prepared], sheet: &mut Sheet) {
    if sheet.tally.verdict_of(Check::Cards) == Verdict::Fail {
        return sheet
            .tally
            .skip(Check::ClientSeedEffect, "the seeds do not give the recorded cards");
    }
    let dealt: Vec<(&Prepared, &SeedPair)> = epochs
        .iter()
        .filter_map(|epoch| Some((epoch, epoch.seeds.as_ref()?)))
        .take(SAMPLED_SHOES)
        .collect();
    let compare = |&(epoch, seeds): &(&Prepared, &SeedPair)| {
        let shoes = epoch.epoch.rounds.chunk_by(|one, next| one.nonce == next.nonce);
        let nonces: Vec<Nonce> =
            shoes.map(|shoe| shoe[0].nonce).take(SAMPLED_SHOES / dealt.len()).collect();
        let wrong = SeedPair {
            client: if seeds.client.text() == "wrong" { "other" } else { "wrong" }
                .parse()
                .unwrap_or_default(),
            ..seeds.clone()
        };
        let [mut right, mut wrong] =
            [seeds, &wrong].map(|seeds| Shuffler::new(&epoch.table.scheme, seeds));
        let mut unchanged = 0;
        for batch in nonces.chunks(Shuffler::BATCH) {
            [&mut right, &mut wrong]
                .into_iter()
                .for_each(|shuffler| shuffler.shuffle(batch, CARDS_COMPARED));
            unchanged +=
                (0..batch.len()).filter(|&lane| right.shoe(lane) == wrong.shoe(lane)).count();
        }
        (nonces.len(), unchanged)
    };
    let (sampled, unchanged) = dealt
        .par_iter()
        .map(compare)
        .reduce(|| (0, 0), |one, other| (one.0 + other.0, one.1 + other.1));
    if unchanged > 0 {
        let message =
            "the deal is the same under a wrong client seed, so the house alone decides the cards";
        sheet.tally.find(Fault::new(Check::ClientSeedEffect, Verdict::Flag, message));
    } else if sampled > 0 {
        sheet.tally.pass_many(Check::ClientSeedEffect, sampled as u64);
        sheet.detail(
            Check::ClientSeedEffect,
            format!("a wrong client seed changes all {} sampled", counted(sampled, "shoe")),
        );
    }
}
