//! The fields of the form: each one's label, its help and its kind of input.

use super::form_values::{
    FormValues, LOADED_PROFILE, PROFILE_TEXT, UNLISTED_CASINO, field_of, loaded_profile,
};
use crate::core::{Rank, Suit};
use crate::fix::UserOption;
use crate::form::{casinos, help};
use crate::game::Game;
use crate::game::blackjack::Action;
use crate::profile::Profile;
use crate::report::words::capitalised;
use crate::text::printable;
use maud::{Markup, html};

pub fn label(option: UserOption) -> String {
    match option {
        UserOption::Actions => "Decisions".into(),
        UserOption::AllowGaps => "Only part of my history".into(),
        UserOption::Answer => "Your answers".into(),
        UserOption::Exact => "Exact and complete".into(),
        UserOption::Banker => "Banker's cards".into(),
        UserOption::Bet => "Bets".into(),
        UserOption::Cards => "All cards as drawn".into(),
        UserOption::Casino => "Name on the proof".into(),
        UserOption::Column => "Columns".into(),
        UserOption::Commitment => "Hashed server seed".into(),
        UserOption::Dealer => "Dealer's cards".into(),
        UserOption::Hand => "Your cards".into(),
        UserOption::Identify => "Another casino".into(),
        UserOption::Input => "Further value".into(),
        UserOption::Player => "Player's cards".into(),
        UserOption::Profile => "Casino".into(),
        UserOption::Rule => "Table rules".into(),
        UserOption::Stake => "Your bet".into(),
        _ => capitalised(&option.word().replace('-', " ")),
    }
}

/// Draws the form's fields, filled in from `values`.
pub struct FormFields<'a> {
    pub values: &'a FormValues,
    /// Keeps the ids apart where a result asks for a field again.
    pub id_prefix: &'a str,
}

impl FormFields<'_> {
    /// A field that goes with files. Most take several lines, since files can have many seed pairs.
    pub fn for_files(&self, option: UserOption) -> Markup {
        match option {
            UserOption::Profile => self.casino(),
            UserOption::ServerSeed => {
                self.lines(option, &format!("{} Paste one per line.", help::SERVER_SEED))
            }
            UserOption::Commitment => self.text(option, help::COMMITMENT),
            UserOption::ClientSeed => self.text(option, "Only needed if your files do not contain it."),
            UserOption::Input => self.lines(option, "Only if the casino shuffles with other values besides the seeds. One per line, such as game_id=1234."),
            UserOption::Column => self.lines(option, "What a column of your spreadsheet contains. One per line, such as Win=payout or Drinks=ignore."),
            UserOption::Answer => self.lines(option, "Filled in when you answer a question. One per line, such as rounded=yes."),
            UserOption::Exact => self.tick(option, "Tick this if the casino wrote the file, so nothing in it is rounded, left out or shortened."),
            UserOption::AllowGaps => self.tick(option, "Tick this if your files leave out some bets. The gaps are listed, but do not count against the casino."),
            _ => self.lines(option, "Only if your table differs from the casino's usual one. One per line, such as decks=6 or dealer_hits_soft_17=true."),
        }
    }

    pub fn text(&self, option: UserOption, help: &str) -> Markup {
        self.typed(option.word(), &label(option), help, "text")
    }

    pub fn number(&self, option: UserOption, help: &str) -> Markup {
        self.typed(option.word(), &label(option), help, "decimal")
    }

    pub fn input(&self, name: &str, help: &str) -> Markup {
        self.typed(&field_of(UserOption::Input, name), &capitalised(name), help, "text")
    }

    pub fn bet(&self, name: &str) -> Markup {
        self.typed(&field_of(UserOption::Bet, name), &capitalised(name), "", "decimal")
    }

    pub fn cards(&self, option: UserOption, help: &str) -> Markup {
        let keys = html! {
            @for rank in Rank::all() { (key(&format!(" {rank}"), &rank.to_string(), None)) }
            (erase_key())
            @for (&suit, name) in Suit::ALL.iter().zip(["clubs", "diamonds", "hearts", "spades"]) {
                button.suit.red[suit.is_red()] type="button" tabindex="-1" data-suit=(suit.symbol()) aria-label=(name) {
                    // Asks phones for the letter, and not the emoji.
                    (suit.symbol()) "\u{fe0e}"
                }
            }
            @if option == UserOption::Hand { (key(" /", "Split hand", Some("wide"))) }
        };
        self.with_keypad(option, help, "of-cards", keys)
    }

    pub fn actions(&self) -> Markup {
        let keys = html! {
            @for action in Action::ALL { (key(&format!(" {action}"), &capitalised(action.word()), None)) }
            (erase_key())
        };
        self.with_keypad(UserOption::Actions, help::ACTIONS, "of-actions", keys)
    }

    /// With a keyboard, typing is quicker than the keys, so Tab passes over them.
    fn with_keypad(&self, option: UserOption, help: &str, kind: &str, keys: Markup) -> Markup {
        html! {
            div.keyed {
                (self.text(option, help))
                div.keypad.(kind) role="group" aria-label={ "Keys for " (label(option)) } { (keys) }
            }
        }
    }

    pub fn casino(&self) -> Markup {
        let name = UserOption::Profile.word();
        let chosen = self.values.field(name).unwrap_or_default();
        let option = |value: &str, text: &str| html! { option value=(value) selected[value == chosen] { (text) } };
        let loaded = self.values.field(PROFILE_TEXT).map(|text| match loaded_profile(text) {
            Ok(profile) => format!("Profile file: {}", printable(&profile.name)),
            Err(_) => "Profile file".into(),
        });
        let select = html! {
            select id=(self.id(name)) name=(name) {
                (option("", if self.values.is_for_files() { "As the files say" } else { "Choose your casino" }))
                @for profile in casinos() { (option(&profile.name, profile.casino.as_deref().unwrap_or_default())) }
                (option(UNLISTED_CASINO, "Another casino: find how it deals"))
                @if let Some(loaded) = loaded { (option(LOADED_PROFILE, &loaded)) }
                optgroup label="Protocols" {
                    @for profile in Profile::all().filter(|profile| profile.casino.is_none()) { (option(&profile.name, &profile.name)) }
                }
            }
        };
        self.labelled(name, &label(UserOption::Profile), "", select)
    }

    pub fn game(&self, games: &[Game], chosen: Game) -> Markup {
        let name = UserOption::Game.word();
        let select = html! {
            select id=(self.id(name)) name=(name) {
                @for &game in games { option value=(game) selected[game == chosen] { (capitalised(game.word())) } }
            }
        };
        self.labelled(name, &label(UserOption::Game), "", select)
    }

    /// Phones must not correct a seed, nor browsers send it to a spelling service.
    fn typed(&self, name: &str, label: &str, help: &str, keyboard: &str) -> Markup {
        let input = html! {
            input id=(self.id(name)) name=(name) value=[self.values.field(name)] inputmode=(keyboard)
                aria-describedby=[self.help_id(name, help)] spellcheck="false" autocapitalize="off" autocorrect="off";
        };
        self.labelled(name, label, help, input)
    }

    fn lines(&self, option: UserOption, help: &str) -> Markup {
        let name = option.word();
        let area = html! {
            textarea id=(self.id(name)) name=(name) rows="2" aria-describedby=[self.help_id(name, help)]
                spellcheck="false" autocapitalize="off" autocorrect="off" { (self.values.field(name).unwrap_or_default()) }
        };
        self.labelled(name, &label(option), help, area)
    }

    fn tick(&self, option: UserOption, help: &str) -> Markup {
        let name = option.word();
        let input = html! {
            input type="checkbox" id=(self.id(name)) name=(name) checked[self.values.get(option).is_some()]
                aria-describedby=[self.help_id(name, help)];
        };
        html! { div.ticked { (self.labelled(name, &label(option), help, input)) } }
    }

    fn labelled(&self, name: &str, label: &str, help: &str, input: Markup) -> Markup {
        html! {
            div.field {
                label for=(self.id(name)) { (label) }
                @if let Some(id) = self.help_id(name, help) { p.faint id=(id) { (printable(help)) } }
                (input)
            }
        }
    }

    fn id(&self, name: &str) -> String {
        format!("{}-{name}", self.id_prefix)
    }

    fn help_id(&self, name: &str, help: &str) -> Option<String> {
        (!help.is_empty()).then(|| self.id(name) + "-help")
    }
}

fn key(adds: &str, text: &str, class: Option<&str>) -> Markup {
    html! { button class=[class] type="button" tabindex="-1" data-adds=(adds) { (text) } }
}

fn erase_key() -> Markup {
    html! { button type="button" tabindex="-1" data-erases aria-label="Delete the last entry" { "←" } }
}
