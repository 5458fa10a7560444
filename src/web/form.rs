//! All that a check was given, on show so that nothing counts unseen. The page redraws each
//! `data-region` apart, so that the one in use keeps its focus.

use super::buttons::{changes, picks, starts};
use super::columns;
use super::edits::{EXAMPLE, ORIGIN, is_example, saw_cards};
use super::fields::{FormFields, Marks, name_in_profile};
use super::hand_form;
use super::table::hand_title;
use crate::fix::UserOption::{self, *};
use crate::form::values::{LOADED_PROFILE, RECORD, field_of, loaded_profile};
use crate::form::{self, FormValues, PASTED_TEXT};
use crate::record::Answers;
use crate::report::html::preformatted;
use crate::report::words::questions;
use crate::report::words::settings::clause;
use crate::settings::SettingChange;
use crate::text::{abridged, counted, printable};
use maud::{Markup, html};
use serde::Deserialize;

/// A longer list of files is folded away, since the verdict comes after it.
const FILES_OPEN: usize = 3;

#[derive(Deserialize)]
pub struct View {
    values: FormValues,
    /// The files' names.
    files: Vec<String>,
    marks: Marks,
    /// Whether a result follows, which the form must leave room for.
    is_folded: bool,
}

pub fn form(view: &View) -> Markup {
    let values = &view.values;
    let fields = FormFields { values, marks: &view.marks, id_prefix: "field" };
    let is_folded = view.is_folded && view.marks.is_empty();
    html! {
        @if is_example(values) {
            div.panel.example {
                p { b { "An example" } }
                (starts("Check my own", &FormValues::default(), "draw"))
            }
        } @else if values.is_for_files() {
            (files(view))
            (for_files(&fields))
        } @else if values.is_for_hand() && is_folded {
            details.more #entered { summary { "Change: " (title(view)) } (hand_form::form(&fields)) }
        } @else if values.is_for_hand() {
            (hand_form::form(&fields))
        } @else if let Some(name) = name_in_profile(values) {
            p.panel { "Casino: " b { (name) } ", from a profile file. Now give a hand or your files." }
        }
        div data-region="applied" { (applied(values)) }
    }
}

pub fn title(View { values, files, .. }: &View) -> String {
    let mut names =
        files.iter().map(String::as_str).chain(values.field(RECORD).map(|_| record_name(values)));
    let title = match names.next() {
        Some(first) => match names.count() {
            0 => abridged(first, 40),
            more => format!("{} and {more} more", abridged(first, 40)),
        },
        None if values.is_for_files() => "No files".into(),
        None => hand_title(values),
    };

    format!("{}{}", if is_example(values) { "Example: " } else { "" }, printable(&title))
}

fn record_name(values: &FormValues) -> &'static str {
    match values.field(ORIGIN) {
        Some(EXAMPLE) => "a history",
        Some(_) => "A hand from a link",
        None => PASTED_TEXT,
    }
}

pub fn whose_profile(blank: &FormValues) -> Markup {
    let profile =
        blank.field(form::values::PROFILE_TEXT).and_then(|text| loaded_profile(text).ok());
    html! {
        @if let Some((profile, name)) = profile.zip(name_in_profile(blank)) {
            p.panel {
                "This copy is set up for " b { (name) } ". Its profile, which says how that casino deals and pays, "
                "comes from whoever published this copy, and not from bjverify."
                @if !profile.source.is_empty() { " It gives its source as: " (printable(&profile.source)) }
            }
        }
    }
}

fn chip(text: &str, remove: Markup) -> Markup {
    html! { li.chip { span { (printable(text)) } (remove) } }
}

fn removes(text: &str, field: &str, values: &FormValues) -> Markup {
    let next = values.clone().with(field, "");
    let button = html! {
        button type="button" data-sets=(changes(values, &next)) data-then="check" aria-label={ "Remove " (text) } { "✕" }
    };
    chip(text, button)
}

fn files(View { values, files, .. }: &View) -> Markup {
    let file = |key: &str, name: &str| {
        chip(
            name,
            html! { button type="button" data-removes-file=(key) aria-label={ "Remove " (name) } { "✕" } },
        )
    };
    let list = html! {
        ul.chips #file-list {
            @if values.field(RECORD).is_some() { (file(RECORD, record_name(values))) }
            @for (at, name) in files.iter().enumerate() { (file(&at.to_string(), name)) }
            li { (picks("Add files", "more-files")) }
        }
    };
    html! {
        @if files.len() > FILES_OPEN {
            details.more #all-files { summary { (counted(files.len(), "file")) ": see, add or remove" } (list) }
        } @else {
            (list)
        }
    }
}

fn for_files(fields: &FormFields) -> Markup {
    let values = fields.values;
    let is_search = values.is_for_unlisted_casino();
    html! {
        details.more #entered open[!fields.marks.is_empty()] {
            summary { "Casino, seeds and rules" }
            div data-region="casino" { (fields.of(Profile)) }
            @for option in [Casino, ServerSeed] { (fields.of(option)) }
            @for (hash, _) in values.named(ServerSeed) {
                (fields.seed(&field_of(ServerSeed, hash), &format!("For the hash {}", abridged(hash, 16))))
            }
            @for option in [Commitment, ClientSeed, AllowGaps] { (fields.of(option)) }
            @for (heading, _) in values.named(Column) { (columns::menu(fields, heading)) }
            @for (name, _) in values.named(Input) { (fields.text(&field_of(Input, name), "")) }
            (advanced(fields, &[Rule, Column, Input, Exact], html! {}))
            p.buttons data-region="submit" {
                button.primary type="submit" { @if is_search { "Find how it deals" } @else { "Check the files" } }
            }
        }
    }
}

/// A fold is open while one of its fields is filled in or marked.
pub fn is_in_use(fields: &FormFields, options: &[UserOption]) -> bool {
    options
        .iter()
        .any(|&it| fields.values.get(it).is_some() || fields.marks.contains_key(it.word()))
}

pub fn advanced(fields: &FormFields, options: &[UserOption], more: Markup) -> Markup {
    // Only a link that was written wrongly fills this field.
    let answers = is_in_use(fields, &[Answer]).then_some(Answer);
    let others = [Position, BurnCard, Cards, Answer];
    html! {
        details.more #advanced open[is_in_use(fields, options) || is_in_use(fields, &others)] {
            summary { "Advanced" }
            p.buttons { (picks("Load a profile file", "profile-file")) }
            @if let Some(text) = fields.values.field(form::values::PROFILE_TEXT).filter(|_| fields.values.get(Profile) == Some(LOADED_PROFILE)) {
                (preformatted(text.lines()))
            }
            @for &option in options.iter().chain(&answers) { (fields.of(option)) }
            (more)
        }
    }
}

/// A rule such as `decks=6` in a player's words.
pub fn rule_in_words(rule: &str) -> String {
    form::rule(rule).map_or(rule.into(), |(key, value)| clause(&SettingChange::setting(key, value)))
}

/// The rules that hints added and the answers to questions, each with a button to take it back.
fn applied(values: &FormValues) -> Markup {
    let rules = values.named(Rule).map(|(key, value)| {
        (field_of(Rule, key), format!("Your table: {}", rule_in_words(&format!("{key}={value}"))))
    });
    let answers = values.named(Answer).map(|(subject, value)| {
        let text = format!("{subject}={value}");
        let words = Answers::parse_one(&text)
            .map_or(text, |(it, is_yes)| questions::as_answered(it, is_yes).into());
        (field_of(Answer, subject), words)
    });
    let all: Vec<_> = rules.chain(answers).filter(|(field, _)| *field != saw_cards()).collect();
    html! {
        @if !all.is_empty() { ul.chips #applied { @for (field, text) in all { (removes(&text, &field, values)) } } }
    }
}
