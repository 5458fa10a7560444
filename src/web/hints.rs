//! What to do next: buttons that apply a hint to the form, and fields for values that are missing.

use super::fields::{FormFields, label};
use super::form::WITH_FILES;
use super::form_values::{FormValues, PROFILE_TEXT, UNLISTED_CASINO};
use crate::core::ServerSeed;
use crate::diagnose::{Retry, Slip};
use crate::fix::{Fix, UserOption};
use crate::report::{HintRow, QuestionRow};
use crate::text::{joined, printable};
use maud::{Markup, html};

const SEARCH: &str = "Search other ways of dealing";

/// A button that fills in the form with these values, and checks it.
pub fn button(text: &str, form: &FormValues) -> Markup {
    html! { button type="button" data-form=(form.to_json()) { (text) } }
}

pub fn hint(hint: &HintRow, values: &FormValues) -> Markup {
    let next = applied(hint, values).filter(|form| form != values);
    html! {
        section.panel.hint {
            p { b { "Hint: " } (printable(&hint.message)) }
            @if let Some(form) = next { (button(text_of(&hint.slip, &form, values), &form)) }
        }
    }
}

/// A question, with a button for each answer.
pub fn question(row: &QuestionRow, values: &FormValues) -> Markup {
    let answered = |fix: &Fix| values.clone().entered(fix.option, &fix.entry().unwrap_or_default());
    html! {
        section.panel.hint {
            p { b { "Question: " } (printable(&row.in_full())) }
            p.buttons { @for it in &row.answers { (button(&it.answer, &answered(&it.fix))) } }
        }
    }
}

/// A rule is the player's own claim about the table, so its button says that.
fn text_of(slip: &Slip, next: &FormValues, now: &FormValues) -> &'static str {
    match slip {
        Slip::OtherScheme => SEARCH,
        Slip::SeedMayBeHashed => "Yes, it is the hashed one",
        _ if now.is_for_files() && !next.is_for_files() => "Check that hand with this hint",
        Slip::AssumedSettings(_) | Slip::Setting { .. } => "That is my table: apply it",
        _ => "Apply this hint",
    }
}

/// `None` where one tap would lead to a verdict that rests on a guess.
fn applied(hint: &HintRow, values: &FormValues) -> Option<FormValues> {
    let form = values.clone();
    if hint.slip.is_guess() {
        return None;
    }
    if hint.slip == Slip::SeedMayBeHashed && !values.is_for_files() {
        let hashed = values.get(UserOption::ServerSeed)?;
        return Some(
            form.entered(UserOption::Commitment, hashed).entered(UserOption::ServerSeed, ""),
        );
    }
    let retry = hint.retry.as_ref()?;
    match retry {
        Retry::Again(_) => Some(form.all_entered(retry.entries())),
        Retry::Identify(_) => Some(form.entered(UserOption::Profile, UNLISTED_CASINO)),
        Retry::Round(case) => {
            let game = case.round.game().map(|game| (UserOption::Game, game.word()));
            let kept =
                FormValues::for_hand().keeping(values, &[PROFILE_TEXT, UserOption::Game.word()]);
            Some(kept.all_entered(game).all_entered(retry.entries()))
        }
        // Another way to commit means another casino, which would deal in another way too.
        Retry::Commit { change: Some(_), .. } => None,
        Retry::Commit { seed, .. } if values.is_for_files() => {
            Some(with_corrected_seed(form, seed.as_ref()?))
        }
        Retry::Commit { seed, commitment, .. } => Some(
            form.entered(UserOption::ServerSeed, seed.as_ref().map_or("", ServerSeed::text))
                .entered(UserOption::Commitment, &commitment.as_ref()?.to_string()),
        ),
    }
}

/// Corrects a seed that was typed beside the files. A seed inside a file cannot be corrected.
fn with_corrected_seed(form: FormValues, meant: &ServerSeed) -> FormValues {
    let Some(typed) = form.get(UserOption::ServerSeed) else { return form };
    let is_meant = |line: &str| line.trim().eq_ignore_ascii_case(meant.text().trim());
    let seeds =
        joined(typed.lines().map(|line| if is_meant(line) { meant.text() } else { line }), "\n");
    form.entered(UserOption::ServerSeed, &seeds)
}

/// A button for each fix that is complete. Beside files, a fix that needs a value gets its field, after `lead`.
pub fn ways_to_fix(fixes: &[Fix], lead: Markup, values: &FormValues) -> Markup {
    let needs_value = |option: &UserOption| {
        fixes.iter().any(|fix| fix.option == *option && button_for(fix, values).is_none())
    };
    let asked: Vec<UserOption> =
        [UserOption::Profile].into_iter().chain(WITH_FILES).filter(needs_value).collect();
    let distinct = fixes.iter().enumerate().filter(|&(at, fix)| !fixes[..at].contains(fix));
    let buttons: Vec<Markup> = distinct.filter_map(|(_, fix)| button_for(fix, values)).collect();
    let fields = FormFields { values, id_prefix: "asked" };
    html! {
        @if !buttons.is_empty() { p.buttons { @for button in buttons { (button) } } }
        @if values.is_for_files() && !asked.is_empty() {
            form.panel autocomplete="off" {
                (lead)
                @for option in asked { (fields.for_files(option)) }
                button.primary type="submit" { "Check again" }
            }
        }
    }
}

/// The button of a fix that needs nothing more from the user.
fn button_for(fix: &Fix, values: &FormValues) -> Option<Markup> {
    let (text, option, value) = match (fix.option, fix.entry()) {
        (UserOption::AllowGaps, _) if values.is_for_files() => {
            (label(fix.option), fix.option, "on".into())
        }
        (UserOption::Identify, _) => (SEARCH.into(), UserOption::Profile, UNLISTED_CASINO.into()),
        (option, Some(entry)) => {
            (format!("{}: {}", label(option), printable(&entry)), option, entry)
        }
        (_, None) => return None,
    };
    Some(button(&text, &values.clone().entered(option, &value)))
}
