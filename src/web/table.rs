//! The table that a typed hand is at, and which of the form's fields it has and still needs.

use crate::fix::UserOption::{self, *};
use crate::form::values::{field_of, is_of};
use crate::form::{FieldError, FormValues};
use crate::game;
use crate::report::words::capitalised;
use crate::settings::{Declared, SettingOverrides, Table};
use crate::text::{Invalid, abridged, joined};

/// A mistake in the rules or the profile file is left for the check to report, and must not make
/// the form disappear.
pub fn table_meant(values: &FormValues) -> Table {
    let profile = values.profile().unwrap_or_default();
    let of_casino = SettingOverrides { profile, ..SettingOverrides::default() };
    let game = values.get(Game).and_then(|game| game.parse().ok());
    let of_game = SettingOverrides { game, ..of_casino.clone() };
    let choices =
        [values.given().ok(), Some(of_game), Some(of_casino), Some(SettingOverrides::default())];
    let table =
        choices.iter().flatten().find_map(|given| given.unchecked_table(&Declared::default()).ok());
    table.expect("the default profile has a table")
}

/// Such as `Stake blackjack, nonce 7`.
pub fn hand_title(values: &FormValues) -> String {
    let table = table_meant(values);
    let casino = values.get(Casino).or(table.profile.casino.as_deref());
    let game = casino.map_or(capitalised(table.game.word()), |it| format!("{it} {}", table.game));
    let nonce = on_show(values).get(Nonce).map(|nonce| format!("nonce {}", abridged(nonce, 20)));
    joined([game].into_iter().chain(nonce), ", ")
}

pub fn card_fields(game: game::Game) -> [UserOption; 2] {
    match game {
        game::Game::Blackjack => [Hand, Dealer],
        game::Game::Baccarat => [Player, Banker],
    }
}

/// Only what is on show is checked. The other fields keep their values, so that a wrong choice of
/// casino loses nothing.
pub fn on_show(values: &FormValues) -> FormValues {
    if !values.is_for_hand() {
        return values.clone();
    }
    let table = table_meant(values);
    let of_other_game: &[UserOption] = match table.game {
        game::Game::Blackjack => &[Player, Banker],
        game::Game::Baccarat => &[Hand, Dealer, Actions, Stake],
    };
    let is_hidden = |field: &str| match field.split_once('.') {
        Some(("input", name)) => table.scheme.inputs.iter().all(|it| it.name.word() != name),
        Some(("bet", name)) => name.parse::<game::Bet>().is_ok_and(|bet| bet.game() != table.game),
        _ if is_of(ClientSeed, field) => !table.scheme.has_client_seed(),
        _ if is_of(Nonce, field) => !table.scheme.has_nonce(),
        _ => of_other_game.iter().any(|&option| is_of(option, field)),
    };
    let shown = values.clone().without(is_hidden);
    if shown.has(Game) { shown } else { shown.entered(Game, table.game.word()) }
}

/// The blank fields among those that the casino deals from, besides the server seed and the nonce.
pub fn blank_seeds(values: &FormValues, table: &Table) -> Vec<String> {
    let client = table.scheme.has_client_seed().then(|| ClientSeed.word().to_string());
    let inputs = table.scheme.required_inputs();
    let fields = client.into_iter().chain(inputs.map(|input| field_of(Input, &input.name)));
    fields.filter(|field| values.field(field).is_none()).collect()
}

/// Every blank field without which a typed hand can get no verdict.
pub fn missing_fields(values: &FormValues) -> Vec<FieldError> {
    let table = table_meant(values);
    let is_blank = |option: &UserOption| values.get(*option).is_none();
    let is_search = values.is_for_unlisted_casino();
    let (mut needed, cards) = (vec![Profile], card_fields(table.game));
    if is_search || !values.has_cards() {
        needed.push(ServerSeed);
    }
    if !cards.iter().all(is_blank) || (is_search && !values.has_cards()) {
        needed.extend(cards);
    }
    let mut fields: Vec<String> =
        needed.into_iter().filter(is_blank).map(|it| it.word().into()).collect();
    if values.has(ServerSeed) || is_search {
        fields.extend(blank_seeds(values, &table));
    }
    fields.iter().map(|field| FieldError::new(field, Invalid::new("this is needed"))).collect()
}
