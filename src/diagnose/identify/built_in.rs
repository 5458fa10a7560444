//! Tries each built-in profile, varying the deck count and the deal where they are only assumed.

use super::{Candidate, Finds, ObservedRounds};
use crate::fast::Shuffler;
use crate::game::Dealt;
use crate::profile::{Burn, Cut, Key, Origin, Profile};
use crate::settings::{SettingOverrides, Table};
use crate::verify::draw_order;
use std::ops::ControlFlow;

/// How many nonces are tried if the round gives none.
const NONCES: u64 = 1000;

pub fn search(observed: &ObservedRounds) -> Finds {
    let mut finds = Finds::default();
    for profile in Profile::all() {
        let games = profile.games.iter().map(|settings| settings.game);
        for game in games.filter(|&game| observed.game().is_none_or(|own| own == game)) {
            let profile = Some(profile.clone());
            let given = SettingOverrides { profile, game: Some(game), ..Default::default() };
            let found_before = finds.candidates.len();
            for table in given.table().iter().flat_map(|table| variants(table, observed)) {
                try_table(table, observed, &mut finds);
            }
            // Bare cards may fit both games of a profile.
            if finds.candidates.len() > found_before {
                break;
            }
        }
    }
    finds
}

fn variants(table: &Table, observed: &ObservedRounds) -> Vec<Table> {
    let is_open = |key| table.origin(key) == Origin::Assumed;
    let may_vary_decks = is_open(Key::Decks) && table.scheme.decks.count().is_some();
    let decks = if may_vary_decks { observed.deck_counts() } else { vec![table.scheme.decks] };
    // A table with a cut card has many places to try already.
    let may_vary_deal = is_open(Key::Deal) && table.cut_place().is_none();
    let deals = if may_vary_deal { observed.deals() } else { &[table.rules.deal] };
    let (mut variants, mut orders) = (Vec::new(), Vec::new());
    for &deal in deals {
        let mut variant = table.clone();
        variant.settings.rules.deal = deal;
        let order = |observed: &super::ObservedRound| draw_order(&variant, &observed.round);
        let order: Vec<_> = observed.rounds().iter().map(order).collect();
        if orders.contains(&order) {
            continue;
        }
        orders.push(order);
        for &decks in &decks {
            variant.settings.scheme.decks = decks;
            variants.push(variant.clone());
        }
    }
    variants
}

fn try_table(table: Table, observed: &ObservedRounds, finds: &mut Finds) {
    let lead = observed.lead();
    let Ok(seeds) = table.seed_pair(&lead.server, &lead.public) else { return };
    let nonces = observed.nonces(if table.scheme.has_nonce() { NONCES } else { 1 });
    let drawn = draw_order(&table, &lead.round);
    let depth = lead.depth(&table, drawn.len());
    Shuffler::new(&table.scheme, &seeds).each(nonces.into_iter(), depth, |shoe, nonce| {
        let mut starts = lead.starts(&table, shoe);
        finds.tries += starts.len() as u64;
        if let Some(start) = starts.find(|&start| Dealt { shoe, start }.has(&drawn)) {
            let mut table = table.clone();
            if start == 0 {
                table.settings.burn = Burn::Cards(0);
            }
            if start == 0 && lead.last_start == 0 {
                table.settings.cut = Cut::None;
            }
            finds.candidates.push(Candidate { table, nonce, is_built_in: true });
        }
        ControlFlow::Continue(())
    });
}
