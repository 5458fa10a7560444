//! The fields of the form: each one's help and its kind of input.

use crate::core::{Rank, Suit};
use crate::fix::UserOption;
use crate::form::values::{
    LOADED_PROFILE, PROFILE_TEXT, UNLISTED_CASINO, field_of, loaded_profile,
};
use crate::form::{FormValues, casinos, field_label, help};
use crate::game::Game;
use crate::game::blackjack::Action;
use crate::profile::Profile;
use crate::report::words::{capitalised, sentence};
use crate::text::printable;
use maud::{Markup, html};
use std::collections::BTreeMap;

/// What is wrong with each field, by its name.
pub type Marks = BTreeMap<String, String>;

/// Draws fields, filled in from `values`.
pub struct FormFields<'a> {
    pub values: &'a FormValues,
    pub marks: &'a Marks,
    /// Keeps the ids apart where a result asks for a field again.
    pub id_prefix: &'a str,
}

/// Such as `Acme`, for a profile file that may name no casino.
pub fn name_in_profile(values: &FormValues) -> Option<String> {
    let profile = loaded_profile(values.field(PROFILE_TEXT)?).ok()?;
    Some(printable(profile.casino.as_ref().unwrap_or(&profile.name)).into())
}

impl FormFields<'_> {
    /// The field of an option that is the same wherever it stands.
    pub fn of(&self, option: UserOption) -> Markup {
        let name = option.word();
        match option {
            UserOption::Profile => self.casino(),
            UserOption::ServerSeed if self.values.is_for_files() => {
                self.lines(option, &format!("{} Paste one per line.", help::SERVER_SEED))
            }
            UserOption::ServerSeed => self.seed(name, help::SERVER_SEED),
            UserOption::Commitment => self.seed(name, help::COMMITMENT),
            UserOption::ClientSeed => self.seed(name, help::CLIENT_SEED),
            UserOption::Nonce => self.number(name, help::NONCE),
            UserOption::Casino => self.text(name, "For the proof, if your casino is not in the list."),
            UserOption::Input => self.lines(option, "Only if the casino shuffles with other values besides the seeds. One per line, such as game_id=1234."),
            UserOption::Column => self.lines(option, "What a column of your spreadsheet contains. One per line, such as Win=payout or Drinks=ignore."),
            UserOption::Answer => self.lines(option, "One per line, such as rounded=yes."),
            UserOption::Exact => self.tick(option, "Tick this if the casino wrote the record, so nothing in it is rounded, left out or shortened."),
            UserOption::AllowGaps => self.tick(option, "Tick this if your files leave out some bets. The gaps are listed, but do not count against the casino."),
            _ => self.lines(option, "Only if your table differs from the casino's usual one. One per line, such as decks=6 or dealer_hits_soft_17=true."),
        }
    }

    pub fn text(&self, name: &str, help: &str) -> Markup {
        self.typed(name, help, "text")
    }

    pub fn number(&self, name: &str, help: &str) -> Markup {
        self.typed(name, help, "decimal")
    }

    /// A seed is longer than a phone's line, so its field wraps.
    pub fn seed(&self, name: &str, help: &str) -> Markup {
        self.area(name, help, true)
    }

    pub fn bet(&self, name: &str) -> Markup {
        self.number(&field_of(UserOption::Bet, name), "")
    }

    pub fn cards(&self, name: &str, help: &str) -> Markup {
        let keys = html! {
            @for rank in Rank::all() { (key(&format!(" {rank}"), &rank.to_string(), None)) }
            (erase_key())
            @for (&suit, name) in Suit::ALL.iter().zip(["clubs", "diamonds", "hearts", "spades"]) {
                button.suit.red[suit.is_red()] type="button" tabindex="-1" data-suit=(suit.symbol()) aria-label=(name) {
                    // Asks phones for the letter, and not the emoji.
                    (suit.symbol()) "\u{fe0e}"
                }
            }
            @if name.starts_with(UserOption::Hand.word()) { (key(" /", "Split hand", Some("wide"))) }
        };
        self.with_keypad(name, help, "of-cards", keys)
    }

    pub fn actions(&self) -> Markup {
        let keys = html! {
            @for action in Action::ALL { (key(&format!(" {action}"), &capitalised(action.word()), None)) }
            (erase_key())
        };
        self.with_keypad(UserOption::Actions.word(), help::ACTIONS, "of-actions", keys)
    }

    /// With a keyboard, typing is quicker than the keys, so Tab passes over them.
    fn with_keypad(&self, name: &str, help: &str, kind: &str, keys: Markup) -> Markup {
        html! {
            div.keyed {
                (self.text(name, help))
                div.keypad.(kind) role="group" aria-label={ "Keys for " (field_label(name)) } { (keys) }
            }
        }
    }

    fn casino(&self) -> Markup {
        let name = UserOption::Profile.word();
        let option = |value: &str, text: &str| self.choice(name, value, text);
        let loaded = self.values.field(PROFILE_TEXT).map(|_| {
            format!(
                "{} (profile file)",
                name_in_profile(self.values).unwrap_or("Unreadable".into())
            )
        });
        let choices = html! {
            (option("", if self.values.is_for_files() { "Choose, unless the files say" } else { "Choose your casino" }))
            @if let Some(loaded) = loaded { (option(LOADED_PROFILE, &loaded)) }
            @for profile in casinos() { (option(&profile.name, profile.casino.as_deref().unwrap_or_default())) }
            (option(UNLISTED_CASINO, "Another casino"))
            optgroup label="Advanced" {
                @for profile in Profile::all().filter(|profile| profile.casino.is_none()) { (option(&profile.name, &profile.name)) }
            }
        };
        self.menu(name, choices)
    }

    pub fn game(&self, games: &[Game], chosen: Game) -> Markup {
        let choices = html! {
            @for &game in games { option value=(game) selected[game == chosen] { (capitalised(game.word())) } }
        };
        self.menu(UserOption::Game.word(), choices)
    }

    /// One of the choices of the menu `name`.
    pub fn choice(&self, name: &str, value: &str, text: &str) -> Markup {
        let is_chosen = value.eq_ignore_ascii_case(self.values.field(name).unwrap_or_default());
        html! { option value=(value) selected[is_chosen] { (printable(text)) } }
    }

    pub fn menu(&self, name: &str, choices: Markup) -> Markup {
        let select = html! {
            select id=(self.id(name)) name=(name) aria-invalid=[self.invalid(name)] aria-describedby=[self.note_id(name, "")] { (choices) }
        };
        self.labelled(name, "", select)
    }

    /// Phones must not correct a seed, nor browsers send it to a spelling service.
    fn typed(&self, name: &str, help: &str, keyboard: &str) -> Markup {
        let input = html! {
            input id=(self.id(name)) name=(name) value=[self.values.field(name)] inputmode=(keyboard) aria-invalid=[self.invalid(name)]
                aria-describedby=[self.note_id(name, help)] spellcheck="false" autocapitalize="off" autocorrect="off";
        };
        self.labelled(name, help, input)
    }

    fn lines(&self, option: UserOption, help: &str) -> Markup {
        self.area(option.word(), help, false)
    }

    fn area(&self, name: &str, help: &str, is_one_line: bool) -> Markup {
        let area = html! {
            textarea id=(self.id(name)) name=(name) rows="2" data-one-line[is_one_line] aria-invalid=[self.invalid(name)]
                aria-describedby=[self.note_id(name, help)] spellcheck="false" autocapitalize="off" autocorrect="off" {
                (self.values.field(name).unwrap_or_default())
            }
        };
        self.labelled(name, help, area)
    }

    fn tick(&self, option: UserOption, help: &str) -> Markup {
        let name = option.word();
        let input = html! {
            input type="checkbox" id=(self.id(name)) name=(name) checked[self.values.has(option)]
                aria-describedby=[self.note_id(name, help)];
        };
        html! { div.ticked { (self.labelled(name, help, input)) } }
    }

    fn labelled(&self, name: &str, help: &str, input: Markup) -> Markup {
        html! {
            div.field {
                label for=(self.id(name)) { (printable(&field_label(name))) }
                @if let Some(id) = self.note_id(name, help) {
                    p.faint id=(id) {
                        (printable(help))
                        @if let Some(fault) = self.marks.get(name) { " " b.fault { (printable(&sentence(fault))) } }
                    }
                }
                (input)
            }
        }
    }

    fn invalid(&self, name: &str) -> Option<&'static str> {
        self.marks.contains_key(name).then_some("true")
    }

    /// A column's heading may have any character, and an id may have no space.
    fn id(&self, name: &str) -> String {
        format!(
            "{}-{}",
            self.id_prefix,
            form_urlencoded::byte_serialize(name.as_bytes()).collect::<String>()
        )
    }

    fn note_id(&self, name: &str, help: &str) -> Option<String> {
        (!help.is_empty() || self.marks.contains_key(name)).then(|| self.id(name) + "-note")
    }
}

fn key(adds: &str, text: &str, class: Option<&str>) -> Markup {
    html! { button class=[class] type="button" tabindex="-1" data-adds=(adds) { (text) } }
}

fn erase_key() -> Markup {
    html! { button type="button" tabindex="-1" aria-label="Delete the last entry" { "←" } }
}
