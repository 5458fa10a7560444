//! A preview of the first cards that the seeds deal. It is not a verdict.

use super::form_values::FormValues;
use crate::core::{self, Card};
use crate::fix::UserOption;
use crate::game::{CardSource, Game, Seat};
use crate::report::html::rounds::card;
use crate::report::words::{self, sentence};
use crate::settings::{Declared, Table};
use anyhow::Result;
use maud::{Markup, html};

const FURTHER_CARDS: usize = 8;

pub fn dealt(values: &FormValues) -> Markup {
    let cards = match shoe(values) {
        Ok(None) => return html! {},
        Ok(Some((table, shoe))) => opening(values, &table, &shoe),
        Err(error) => html! { p { (sentence(&words::error(&error))) } },
    };
    html! { section.panel { h3 { "What these seeds deal" } (cards) } }
}

/// `None` until the form has every value that the casino deals from.
fn shoe(values: &FormValues) -> Result<Option<(Table, Vec<Card>)>> {
    let (Ok(given), Some(server)) = (values.given(), values.server_seeds()?.pop()) else {
        return Ok(None);
    };
    if given.profile.is_none() {
        return Ok(None);
    }
    let public = values.public()?;
    let table = given.table_with(Declared::default(), &public)?;
    table.key(&server)?;
    let scheme = &table.scheme;
    let nonce = if scheme.has_nonce() { values.place()?.nonce } else { Some(0) };
    let lacks_client_seed = scheme.has_client_seed() && public.client.is_none();
    let Some(nonce) = nonce.filter(|_| !lacks_client_seed) else { return Ok(None) };
    let shoe = core::cards(scheme, &table.seed_pair(&server, &public)?, nonce);
    Ok(Some((table, shoe)))
}

fn opening(values: &FormValues, table: &Table, shoe: &[Card]) -> Markup {
    let mut run = table.run(shoe);
    if let Some(position) = values.place().ok().and_then(|round| round.position) {
        run.next = usize::try_from(position).unwrap_or(usize::MAX);
    }
    let (mut player, mut house) = (Vec::new(), Vec::new());
    for &seat in table.rules.deal.opening() {
        let hand = if seat == Seat::House { &mut house } else { &mut player };
        hand.extend(run.draw(seat, hand.len()));
    }
    let next: Vec<Card> = run.cards.iter().skip(run.next).take(FURTHER_CARDS).copied().collect();
    let [player_name, house_name] = match table.game {
        Game::Blackjack => ["You", "Dealer"],
        Game::Baccarat => ["Player", "Banker"],
    };
    let may_be_later = table.cut_place().is_some() && values.get(UserOption::Position).is_none();
    html! {
        dl.rows {
            @for (name, cards) in [(player_name, player), (house_name, house), ("Next", next)] {
                dt { (name) } dd { @for dealt in cards { (card(Some(dealt.into()), false)) } }
            }
        }
        p.faint {
            @if may_be_later { "This is the first hand of a shoe that deals many, and yours may be a later one. " }
            "This is no verdict: the check compares these with the cards that the table showed you."
        }
    }
}
