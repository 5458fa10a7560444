//! The form for one hand, which asks only for what the chosen table has.

use super::buttons::changes;
use super::felt::{felt, still_needed, with_confirmed_cards};
use super::fields::FormFields;
use super::form::{advanced, is_in_use};
use super::table::{card_fields, on_show, table_meant};
use crate::fix::UserOption::*;
use crate::form::values::{MOST_HANDS, field_of};
use crate::form::{FormValues, help};
use crate::game;
use crate::settings::Table;
use crate::text::printable;
use maud::{Markup, html};

pub fn form(fields: &FormFields) -> Markup {
    let (values, table) = (fields.values, &table_meant(fields.values));
    let is_search = values.is_for_unlisted_casino();
    // Once a paste has given the seeds, the hand comes first.
    let is_dealt = still_needed(values).is_empty() && !is_search && fields.marks.is_empty();
    html! {
        @if is_dealt {
            details.more #seeds { summary { "See or change the seeds" } (seeds(fields, table)) }
        } @else {
            (seeds(fields, table))
        }
        @if !is_dealt || values.has(Commitment) { (fields.of(Commitment)) }
        div #felt data-region="felt" aria-live="polite" { (felt(values)) }
        @if is_dealt && !values.has(Commitment) {
            (fields.seed(Commitment.word(), &format!("Still missing, and needed for a pass. {}", help::COMMITMENT)))
        }
        div data-region="play" {
            (typed_cards(fields, table))
            details.more #money open[is_in_use(fields, &[Stake, Payout]) || values.has(Bet)] {
                summary { "Your bet and the payout" }
                (money(fields, table))
            }
            (for_support(fields))
            (seldom_needed(fields, table))
        }
        div data-region="submit" { (submit(values)) }
        p.faint { "This hand stays in this tab if you reload it, so you can leave to rotate your seed. “Clear” erases it." }
    }
}

/// While the dealt hand is on show, its own button is the one that gives a verdict on the cards.
fn submit(values: &FormValues) -> Markup {
    let has_only_seeds =
        still_needed(values).is_empty() && !with_confirmed_cards(values).has_cards();
    html! {
        p.buttons {
            @if values.is_for_unlisted_casino() {
                button.primary type="submit" { "Find how it deals" }
            } @else if has_only_seeds {
                button type="submit" { "Check only the seeds" }
            } @else {
                button.primary type="submit" { "Check this hand" }
            }
        }
    }
}

fn seeds(fields: &FormFields, table: &Table) -> Markup {
    let (scheme, is_search) = (&table.scheme, fields.values.is_for_unlisted_casino());
    let games: Vec<game::Game> = table.profile.games.iter().map(|settings| settings.game).collect();
    html! {
        div.columns {
            div data-region="casino" { (fields.of(Profile)) }
            div data-region="game" { (fields.game(&games, table.game)) }
        }
        div data-region="seeds" {
            @if is_search {
                (fields.text(Casino.word(), "bjverify searches for how this casino deals. That takes about 12 cards with their suits, so give two or three hands."))
            }
            p.faint { (printable(table.profile.seeds_shown.as_deref().unwrap_or(help::ANY_CASINO))) }
            (fields.of(ServerSeed))
            @if scheme.has_client_seed() { (fields.of(ClientSeed)) }
            @for input in scheme.required_inputs() {
                (fields.seed(&field_of(Input, &input.name), help::INPUT))
            }
            @if scheme.has_nonce() { (fields.of(Nonce)) }
        }
    }
}

fn typed_cards(fields: &FormFields, table: &Table) -> Markup {
    let (values, [own, house]) = (fields.values, card_fields(table.game));
    let helps = match table.game {
        game::Game::Blackjack => [help::HAND, help::DEALER],
        game::Game::Baccarat => [help::PLAYER, help::BANKER],
    };
    let further = values.further_hands();
    let next = further.last().map_or(2, |last| last + 1);
    let is_open = on_show(values).has_cards()
        || values.is_for_unlisted_casino()
        || is_in_use(fields, &[own, house]);
    html! {
        details.more #typed-cards open[is_open] {
            summary { "Type the cards that you saw" }
            (fields.cards(own.word(), helps[0]))
            (fields.cards(house.word(), helps[1]))
            @if table.game == game::Game::Blackjack {
                details.more #decisions open[is_in_use(fields, &[Actions])] {
                    summary { "I doubled, insured or surrendered" }
                    (fields.actions())
                }
            }
            @for &number in &further {
                h3.further { "Hand " (number) ", on the same seeds" }
                @if table.scheme.has_nonce() { (fields.number(&field_of(Nonce, number), "")) }
                (fields.cards(&field_of(own, number), ""))
                (fields.cards(&field_of(house, number), ""))
            }
            @if next <= MOST_HANDS && (values.is_for_unlisted_casino() || !further.is_empty()) {
                @let with_next = values.clone().with(&field_of(Nonce, next), "");
                p.buttons { button type="button" data-sets=(changes(values, &with_next)) data-then="draw" { "Add another hand" } }
            }
        }
    }
}

pub fn money(fields: &FormFields, table: &Table) -> Markup {
    html! {
        @if table.game == game::Game::Blackjack {
            div.pair {
                (fields.number(Stake.word(), help::STAKE))
                (fields.number(Payout.word(), help::PAYOUT))
            }
            details.more open[fields.values.has(Bet)] { summary { "I made a side bet" } (bets(fields, table)) }
        } @else {
            (bets(fields, table))
            (fields.number(Payout.word(), help::PAYOUT))
        }
    }
}

/// The bets that the table offers, and any other bet of its game that came from a record.
fn bets(fields: &FormFields, table: &Table) -> Markup {
    let is_extra = |name: &&str| match name.parse::<game::Bet>() {
        Ok(bet) => bet.game() == table.game && !table.pays.bets().any(|it| it.word() == *name),
        Err(_) => true,
    };
    let extras = fields.values.named(Bet).map(|(name, _)| name).filter(is_extra);
    html! {
        fieldset {
            legend { "Bets" }
            p.faint { "Enter how much you bet on each. Leave a box empty if you did not make that bet." }
            div.pair {
                @for bet in table.pays.bets() { (fields.bet(bet.word())) }
                @for name in extras { (fields.bet(name)) }
            }
        }
    }
}

fn for_support(fields: &FormFields) -> Markup {
    html! {
        details.more #support open[is_in_use(fields, &[BetNumber, Time, Currency])] {
            summary { "Details for the casino's support" }
            (fields.text(BetNumber.word(), "The casino's number or ID for the bet."))
            (fields.text(Time.word(), "When you played, as the casino shows it."))
            (fields.text(Currency.word(), "Such as USDT."))
            @if !fields.values.is_for_unlisted_casino() { (fields.of(Casino)) }
        }
    }
}

fn seldom_needed(fields: &FormFields, table: &Table) -> Markup {
    let more = html! {
        (fields.number(Position.word(), "How many cards had left the shoe before this hand, if the casino shows that."))
        (fields.text(BurnCard.word(), "The shoe's first card, if the table showed it and put it aside."))
        (fields.text(Cards.word(), "Use this instead of the hands if the casino only lists the cards in the order drawn."))
        @for input in &table.scheme.inputs {
            @if let Some(preset) = &input.preset {
                (fields.seed(&field_of(Input, &input.name), &format!("Leave this empty to use {preset}.")))
            }
        }
    };
    advanced(fields, &[Rule, Exact], more)
}
