//! The form for one hand, which asks only for what the chosen table has, and the form that goes with
//! files. The page redraws each `data-region` apart, so that the one in use keeps its focus.

use super::dealt::dealt;
use super::fields::FormFields;
use super::form_values::{FormValues, MODE, PROFILE_TEXT, RECORD};
use crate::fix::UserOption;
use crate::form::help;
use crate::game::{Bet, Game};
use crate::settings::{Declared, SettingOverrides, Table};
use crate::text::printable;
use maud::{Markup, html};

/// The fields that go with files, besides the casino.
pub const WITH_FILES: [UserOption; 9] = [
    UserOption::ServerSeed,
    UserOption::Commitment,
    UserOption::ClientSeed,
    UserOption::Input,
    UserOption::AllowGaps,
    UserOption::Column,
    UserOption::Answer,
    UserOption::Exact,
    UserOption::Rule,
];

pub const FILE_SETTINGS: &str = "Seeds and other settings";

pub fn adds_to_files(values: &FormValues) -> bool {
    values.is_for_files() && WITH_FILES.iter().any(|&option| values.get(option).is_some())
}

pub fn form(values: &FormValues) -> Markup {
    let fields = FormFields { values, id_prefix: "field" };
    html! {
        @for name in [MODE, RECORD, PROFILE_TEXT] { input type="hidden" name=(name) value=[values.field(name)]; }
        @if values.is_for_files() {
            (for_files(&fields))
        } @else if let Some(table) = table_meant(values) {
            (for_hand(&fields, &table))
        }
    }
}

fn for_files(fields: &FormFields) -> Markup {
    let values = fields.values;
    html! {
        div.columns {
            div data-region="casino" { (casino(fields)) }
            details.more data-region="more" open[adds_to_files(values)] {
                summary { (FILE_SETTINGS) }
                @for option in WITH_FILES { (fields.for_files(option)) }
            }
        }
        div data-region="submit" { (submit(values, "Check the files")) }
    }
}

/// The table to draw the form for. A mistake in the rules or the profile file is left for the check
/// to report, and must not make the form disappear.
fn table_meant(values: &FormValues) -> Option<Table> {
    let profile = values.profile().unwrap_or_default();
    let is_dealt =
        |&game: &Game| profile.as_ref().is_none_or(|own| own.settings(Some(game)).is_ok());
    let game = values.get(UserOption::Game).and_then(|game| game.parse().ok()).filter(is_dealt);
    let usual = SettingOverrides { profile, game, ..SettingOverrides::default() };
    let settings = values.given().unwrap_or_default().settings;
    let with_rules = SettingOverrides { settings, ..usual.clone() };
    [with_rules, usual].iter().find_map(|given| given.unchecked_table(&Declared::default()).ok())
}

fn for_hand(fields: &FormFields, table: &Table) -> Markup {
    let games: Vec<Game> = table.profile.games.iter().map(|settings| settings.game).collect();
    html! {
        div.columns {
            div {
                h2 { "1. Where you played" }
                div data-region="casino" { (casino(fields)) }
                div data-region="game" { (fields.game(&games, table.game)) }
                h2 { "2. The seeds" }
                div data-region="seeds" { (seeds(fields, table)) }
                div #dealt data-region="dealt" aria-live="polite" { (dealt(fields.values)) }
            }
            div data-region="play" {
                h2 { "3. What you saw" }
                @match table.game {
                    Game::Blackjack => (blackjack(fields, table)),
                    Game::Baccarat => (baccarat(fields, table)),
                }
                (for_a_proof(fields))
                (seldom_needed(fields, table))
                (submit(fields.values, "Check this hand"))
            }
        }
    }
}

fn casino(fields: &FormFields) -> Markup {
    html! {
        (fields.casino())
        button.plain type="button" data-picks="profile-file" { "Load a profile file" }
    }
}

fn submit(values: &FormValues, check: &str) -> Markup {
    html! {
        p.buttons {
            button.primary type="submit" { @if values.is_for_unlisted_casino() { "Find how it deals" } @else { (check) } }
            button type="button" data-clears { "Clear" }
        }
    }
}

fn seeds(fields: &FormFields, table: &Table) -> Markup {
    let scheme = &table.scheme;
    html! {
        p { "The casino shuffled with these values. " (printable(table.profile.seeds_shown.as_deref().unwrap_or(help::ANY_CASINO))) }
        (fields.text(UserOption::ServerSeed, help::SERVER_SEED))
        (fields.text(UserOption::Commitment, help::COMMITMENT))
        @if scheme.has_client_seed() { (fields.text(UserOption::ClientSeed, help::CLIENT_SEED)) }
        @for input in scheme.inputs.iter().filter(|input| input.preset.is_none()) {
            (fields.input(input.name.word(), help::INPUT))
        }
        @if scheme.has_nonce() {
            (fields.number(UserOption::Nonce, &format!("{} Leave it empty to search for it.", help::NONCE)))
        }
    }
}

fn blackjack(fields: &FormFields, table: &Table) -> Markup {
    let values = fields.values;
    html! {
        (fields.cards(UserOption::Hand, help::HAND))
        (fields.cards(UserOption::Dealer, help::DEALER))
        details.more open[values.get(UserOption::Actions).is_some()] {
            summary { "I doubled, insured or surrendered" }
            (fields.actions())
        }
        div.pair {
            (fields.number(UserOption::Stake, help::STAKE))
            (fields.number(UserOption::Payout, help::PAYOUT))
        }
        details.more open[values.named(UserOption::Bet).next().is_some()] {
            summary { "I made a side bet" }
            (bets(fields, table))
        }
    }
}

fn baccarat(fields: &FormFields, table: &Table) -> Markup {
    html! {
        (fields.cards(UserOption::Player, help::PLAYER))
        (fields.cards(UserOption::Banker, help::BANKER))
        (bets(fields, table))
        (fields.number(UserOption::Payout, help::PAYOUT))
    }
}

/// The bets that the table offers, and any other bet of its game that came from a record.
fn bets(fields: &FormFields, table: &Table) -> Markup {
    let is_extra = |name: &&str| match name.parse::<Bet>() {
        Ok(bet) => bet.game() == table.game && !table.pays.offers(bet),
        Err(_) => true,
    };
    let extras = fields.values.named(UserOption::Bet).map(|(name, _)| name).filter(is_extra);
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

fn for_a_proof(fields: &FormFields) -> Markup {
    let details = [
        (UserOption::BetNumber, "The casino's number or ID for the bet."),
        (UserOption::Time, "When you played, as the casino shows it."),
        (UserOption::Currency, "Such as USDT."),
        (UserOption::Casino, "Only if your casino is not in the list."),
    ];
    html! {
        details.more open[details.iter().any(|&(option, _)| fields.values.get(option).is_some())] {
            summary { "Details for the casino's support" }
            @for (option, help) in details { (fields.text(option, help)) }
        }
    }
}

/// This section is open if any field is set, so that a link cannot change the rules unseen.
fn seldom_needed(fields: &FormFields, table: &Table) -> Markup {
    let values = fields.values;
    let presets: Vec<(&str, &String)> = (table.scheme.inputs.iter())
        .filter_map(|input| Some((input.name.word(), input.preset.as_ref()?)))
        .collect();
    let is_preset = |name: &str| presets.iter().any(|&(preset, _)| preset == name);
    let options = [
        UserOption::Rule,
        UserOption::Answer,
        UserOption::Exact,
        UserOption::Position,
        UserOption::BurnCard,
        UserOption::Cards,
    ];
    let is_any_set = options.iter().any(|&option| values.get(option).is_some())
        || values.named(UserOption::Input).any(|(name, _)| is_preset(name));
    html! {
        details.more open[is_any_set] {
            summary { "Table rules and more" }
            (fields.for_files(UserOption::Rule))
            (fields.for_files(UserOption::Answer))
            (fields.for_files(UserOption::Exact))
            (fields.number(UserOption::Position, "How many cards had left the shoe before this hand, if the casino shows that."))
            (fields.text(UserOption::BurnCard, "The shoe's first card, if the table showed it and put it aside."))
            (fields.text(UserOption::Cards, "Use this instead of the hands if the casino only lists the cards in the order drawn."))
            @for (name, preset) in presets { (fields.input(name, &format!("Leave this empty to use {preset}."))) }
        }
    }
}
