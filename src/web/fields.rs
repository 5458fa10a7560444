//! The fields of the form: each one's label, its help and its kind of input.

use super::form_values::{
    FormValues, LOADED_PROFILE, PROFILE_TEXT, UNLISTED_CASINO, field_of, loaded_profile,
};
use crate::control::Control;
use crate::core::{Rank, Suit};
use crate::form::{casinos, help};
use crate::game::Game;
use crate::game::blackjack::Action;
use crate::profile::Profile;
use crate::report::words::capitalised;
use crate::text::printable;
use maud::{Markup, html};

pub fn label(control: Control) -> String {
    match control {
        Control::Actions => "Decisions".into(),
        Control::AllowGaps => "Only part of my history".into(),
        Control::Banker => "Banker's cards".into(),
        Control::Bet => "Bets".into(),
        Control::Cards => "All cards as drawn".into(),
        Control::Column => "Columns".into(),
        Control::Dealer => "Dealer's cards".into(),
        Control::Hand => "Your cards".into(),
        Control::Identify => "Another casino".into(),
        Control::Input => "Further value".into(),
        Control::Player => "Player's cards".into(),
        Control::Profile => "Casino".into(),
        Control::Rule => "Table rules".into(),
        _ => capitalised(&control.word().replace('-', " ")),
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
    pub fn for_files(&self, control: Control) -> Markup {
        match control {
            Control::Profile => self.casino(),
            Control::ServerSeed => {
                self.lines(control, &format!("{} Paste one a line.", help::SERVER_SEED))
            }
            Control::Commitment => self.text(control, help::COMMITMENT),
            Control::ClientSeed => self.text(control, "Only if the files do not give it."),
            Control::Input => self.lines(control, "If the casino deals from more than seeds: one a line, such as game_id=1234."),
            Control::Column => self.lines(control, "What a spreadsheet's column holds: one a line, such as Win=payout or Mood=ignore."),
            Control::AllowGaps => self.tick(control, "Missing bets are then listed, and do not count against the casino."),
            _ => self.lines(control, "Only if your table differs from the casino's usual one: one a line, such as decks=6 or dealer_hits_soft_17=true."),
        }
    }

    pub fn text(&self, control: Control, help: &str) -> Markup {
        self.typed(control.word(), &label(control), help, "text")
    }

    pub fn number(&self, control: Control, help: &str) -> Markup {
        self.typed(control.word(), &label(control), help, "decimal")
    }

    pub fn input(&self, name: &str, help: &str) -> Markup {
        self.typed(&field_of(Control::Input, name), &capitalised(name), help, "text")
    }

    pub fn bet(&self, name: &str) -> Markup {
        self.typed(&field_of(Control::Bet, name), &capitalised(name), "", "decimal")
    }

    pub fn cards(&self, control: Control, help: &str) -> Markup {
        let keys = html! {
            @for rank in Rank::all() { (key(&format!(" {rank}"), &rank.to_string(), None)) }
            (erase_key())
            @for (&suit, name) in Suit::ALL.iter().zip(["clubs", "diamonds", "hearts", "spades"]) {
                button.suit.red[suit.is_red()] type="button" tabindex="-1" data-suit=(suit.symbol()) aria-label=(name) {
                    // Asks phones for the letter, and not the emoji.
                    (suit.symbol()) "\u{fe0e}"
                }
            }
            @if control == Control::Hand { (key(" /", "Split hand", Some("wide"))) }
        };
        self.with_keypad(control, help, "of-cards", keys)
    }

    pub fn actions(&self) -> Markup {
        let keys = html! {
            @for action in Action::ALL { (key(&format!(" {action}"), &capitalised(action.word()), None)) }
            (erase_key())
        };
        self.with_keypad(Control::Actions, help::ACTIONS, "of-actions", keys)
    }

    /// With a keyboard, typing is quicker than the keys, so Tab passes over them.
    fn with_keypad(&self, control: Control, help: &str, kind: &str, keys: Markup) -> Markup {
        html! {
            div.keyed {
                (self.text(control, help))
                div.keypad.(kind) role="group" aria-label={ "Keys for " (label(control)) } { (keys) }
            }
        }
    }

    pub fn casino(&self) -> Markup {
        let name = Control::Profile.word();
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
        self.labelled(name, &label(Control::Profile), "", select)
    }

    pub fn game(&self, games: &[Game], chosen: Game) -> Markup {
        let name = Control::Game.word();
        let select = html! {
            select id=(self.id(name)) name=(name) {
                @for &game in games { option value=(game) selected[game == chosen] { (capitalised(game.word())) } }
            }
        };
        self.labelled(name, &label(Control::Game), "", select)
    }

    /// Phones must not correct a seed, nor browsers send it to a spelling service.
    fn typed(&self, name: &str, label: &str, help: &str, keyboard: &str) -> Markup {
        let input = html! {
            input id=(self.id(name)) name=(name) value=[self.values.field(name)] inputmode=(keyboard)
                aria-describedby=[self.help_id(name, help)] spellcheck="false" autocapitalize="off" autocorrect="off";
        };
        self.labelled(name, label, help, input)
    }

    fn lines(&self, control: Control, help: &str) -> Markup {
        let name = control.word();
        let area = html! {
            textarea id=(self.id(name)) name=(name) rows="2" aria-describedby=[self.help_id(name, help)]
                spellcheck="false" autocapitalize="off" autocorrect="off" { (self.values.field(name).unwrap_or_default()) }
        };
        self.labelled(name, &label(control), help, area)
    }

    fn tick(&self, control: Control, help: &str) -> Markup {
        let name = control.word();
        let input = html! {
            input type="checkbox" id=(self.id(name)) name=(name) checked[self.values.get(control).is_some()]
                aria-describedby=[self.help_id(name, help)];
        };
        html! { div.ticked { (self.labelled(name, &label(control), help, input)) } }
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
    html! { button type="button" tabindex="-1" data-erases aria-label="Take back the last" { "←" } }
}
