//! All that is still open, asked at once beside the verdict: a field for each missing value, and a
//! button for each answer and hint.

use super::buttons::{checks_with, picks, starts};
use super::columns;
use super::fields::{FormFields, Marks};
use super::form::rule_in_words;
use super::hand_form::money;
use super::table::table_meant;
use crate::core::{Commitment, ServerSeed};
use crate::diagnose::{Retry, Slip};
use crate::fix::{Fix, UserOption};
use crate::form::values::{UNLISTED_CASINO, field_of};
use crate::form::{FormValues, field_label};
use crate::profile::Profile;
use crate::record::TablePreview;
use crate::report::words::settings::casino_of;
use crate::report::{HintRow, NextStep, QuestionRow, Report, SeedGaps};
use crate::text::{abridged, counted, joined, printable, quoted};
use crate::verdict::Verdict;
use maud::{Markup, html};

const SEARCH: &str = "Search other ways of dealing";
const SEEDS_OPEN: usize = 3;
const MOST_SEEDS_ASKED: usize = 200;

/// The fields that a question can ask for, in the order in which they are shown.
const ASKED: [UserOption; 7] = [
    UserOption::Profile,
    UserOption::ServerSeed,
    UserOption::Commitment,
    UserOption::ClientSeed,
    UserOption::Nonce,
    UserOption::Input,
    UserOption::Rule,
];

fn fields_of<'a>(values: &'a FormValues, marks: &'a Marks) -> FormFields<'a> {
    FormFields { values, marks, id_prefix: "asked" }
}

pub fn of_result(report: &Report, values: &FormValues) -> Markup {
    let mut fixes = fixes_without_buttons(report);
    let is_open = matches!(report.verdict, Verdict::Incomplete | Verdict::Fail);
    let gaps = report
        .proof
        .as_ref()
        .filter(|_| is_open)
        .map(|it| it.seed_gaps.clone())
        .unwrap_or_default();
    // With files, each hash gets a field of its own.
    let hashes = if values.is_for_files() { &gaps.unrevealed[..] } else { &[] };
    fixes.retain(|fix| fix.option != UserOption::ServerSeed || hashes.is_empty());
    fixes.extend(options_for(&gaps));
    let lacks_money =
        values.is_for_hand() && report.counts.rounds == 1 && !values.has(UserOption::Payout);
    let is_about_hashes = |step: &&NextStep| {
        !hashes.is_empty() && step.fixes.contains(&UserOption::ServerSeed.into())
    };
    let steps: Vec<_> = report.next_steps.iter().filter(|step| !is_about_hashes(step)).collect();
    let marks = Marks::new();
    html! {
        // With no casino and no seed, these would only follow from rules that were assumed.
        @if !(gaps.casino && gaps.server_seed) {
            @for row in &report.questions { (question(row, values)) }
            @for row in &report.hints { (hint(row, values)) }
        }
        (next_steps(&steps, &fixes, values, revealed_seeds(hashes, report, values)))
        @if lacks_money && report.verdict != Verdict::Fail {
            details.panel {
                summary { "Check the payout too" }
                (money(&fields_of(values, &marks), &table_meant(values)))
                button.primary type="submit" { "Check the payout" }
            }
        }
    }
}

/// The fixes of the findings, but not those that a hint or an answer has a button for.
fn fixes_without_buttons(report: &Report) -> Vec<Fix> {
    let mut fixes: Vec<Fix> = report.findings.iter().flat_map(|row| row.fixes.clone()).collect();
    fixes.retain(|fix| !report.is_answer(fix));
    fixes.retain(|fix| {
        let has_hint = report.hints.iter().any(|hint| hint.fixes.contains(fix));
        !has_hint || (fix.value.is_none() && fix.option != UserOption::Identify)
    });
    fixes
}

/// A sheet that cannot be read yet still shows which seeds it lacks.
pub fn of_error(fixes: &[Fix], tables: &[TablePreview], values: &FormValues) -> Markup {
    let lacks = |has: fn(&TablePreview) -> bool, option| {
        !values.has(option) && tables.iter().any(|table| !has(table))
    };
    let gaps = SeedGaps {
        server_seed: lacks(|it| it.has_server_seed, UserOption::ServerSeed),
        commitment: lacks(|it| it.has_commitment, UserOption::Commitment),
        client_seed: lacks(|it| it.has_client_seed, UserOption::ClientSeed),
        casino: lacks(|it| it.has_casino, UserOption::Profile),
        unrevealed: Vec::new(),
    };
    let menus = columns::previews(tables, fixes, &fields_of(values, &Marks::new()));
    let mut fixes = fixes.to_vec();
    fixes.retain(|fix| fix.option != UserOption::Column || menus.is_none());
    fixes.extend(options_for(&gaps).filter(|_| menus.is_some()));
    next_steps(&[], &fixes, values, menus)
}

fn options_for(gaps: &SeedGaps) -> impl Iterator<Item = Fix> + use<> {
    let options = [
        (gaps.casino, UserOption::Profile),
        (gaps.server_seed, UserOption::ServerSeed),
        (gaps.commitment, UserOption::Commitment),
        (gaps.client_seed, UserOption::ClientSeed),
    ];
    options.into_iter().filter(|&(is_missing, _)| is_missing).map(|(_, option)| option.into())
}

/// The steps in words, a button for each fix that is complete, and a field for each that needs a value.
fn next_steps(
    steps: &[&NextStep],
    fixes: &[Fix],
    values: &FormValues,
    first_fields: Option<Markup>,
) -> Markup {
    let has_field = |option| match option {
        UserOption::Nonce => values.is_for_hand(),
        UserOption::Input => values.is_for_files(),
        _ => true,
    };
    let is_asked = |&option: &UserOption| {
        has_field(option) && fixes.iter().any(|fix| fix.option == option && fix.value.is_none())
    };
    let options: Vec<UserOption> = ASKED.into_iter().filter(is_asked).collect();
    let distinct = fixes.iter().enumerate().filter(|&(at, fix)| !fixes[..at].contains(fix));
    let buttons: Vec<Markup> = distinct.filter_map(|(_, fix)| button_for(fix, values)).collect();
    let has_fields = first_fields.is_some() || !options.is_empty();
    html! {
        @if has_fields || !steps.is_empty() || !buttons.is_empty() {
            section.panel.open {
                h2 { "What to do next" }
                @for step in steps { p { (printable(&step.step)) } }
                @if !buttons.is_empty() { p.buttons { @for button in buttons { (button) } } }
                @if let Some(fields) = first_fields { (fields) }
                @for option in options { (fields_of(values, &Marks::new()).of(option)) }
                @if has_fields { button.primary type="submit" { "Check again" } }
            }
        }
    }
}

fn revealed_seeds(
    hashes: &[(Commitment, usize)],
    report: &Report,
    values: &FormValues,
) -> Option<Markup> {
    let mut hashes = hashes.to_vec();
    hashes.sort_by_key(|&(_, hands)| std::cmp::Reverse(hands));
    let field = |(hash, hands): &(Commitment, usize)| {
        let name = field_of(UserOption::ServerSeed, hash);
        let fault = values
            .field(&name)
            .map(|_| (name.clone(), "this seed does not match that hash".into()));
        let help = format!("For {}, with the hash {hash}.", counted(hands, "hand"));
        fields_of(values, &Marks::from_iter(fault)).seed(&name, &help)
    };
    let (first, others) = hashes.split_at(hashes.len().min(SEEDS_OPEN));
    let has_wrong_seed = others
        .iter()
        .any(|(hash, _)| values.field(&field_of(UserOption::ServerSeed, hash)).is_some());
    let casino = report.profile.as_deref().and_then(|name| Profile::built_in(name).ok());
    (!first.is_empty()).then(|| html! {
        p { "To check the cards, change (rotate) your seed at the casino, and paste the server seed that it reveals." }
        @if let Some(place) = casino.and_then(|casino| casino.seeds_shown.clone()) { p.faint { (place) } }
        @for pair in first { (field(pair)) }
        @if !others.is_empty() {
            details.more open[has_wrong_seed] {
                summary { (counted(others.len(), "more seed")) }
                p.faint { "You can also paste a list of seeds anywhere outside a field. Each is matched to its hash." }
                @for pair in others.iter().take(MOST_SEEDS_ASKED) { (field(pair)) }
            }
        }
    })
}

fn question(row: &QuestionRow, values: &FormValues) -> Markup {
    html! {
        section.panel.open {
            p { b { (printable(&row.in_full())) } }
            p.buttons { @for it in &row.answers { (checks_with(&it.answer, values, &values.clone().fixed(&it.fix))) } }
        }
    }
}

fn hint(hint: &HintRow, values: &FormValues) -> Markup {
    let button = applied(hint, values).filter(|next| next != values).map(|next| match hint.slip {
        Slip::OtherScheme => checks_with(SEARCH, values, &next),
        Slip::SeedMayBeHashed => checks_with("Yes, it is the hashed one", values, &next),
        _ if values.is_for_files() && next.is_for_hand() => {
            starts("Check that hand with this hint", &next, "check")
        }
        // A rule is the player's own claim about the table, so its button says that.
        Slip::AssumedSettings(_) | Slip::Setting { .. } => {
            checks_with("That is my table: apply it", values, &next)
        }
        _ => checks_with("Apply this hint", values, &next),
    });
    html! {
        section.panel.open.hint {
            p { b { "Hint: " } (printable(&hint.message)) }
            @if let Some(button) = button { (button) }
        }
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
        // The hint is about one hand, and cannot say which of several.
        Retry::Round(_) if values.filled_hands().next().is_some() => None,
        Retry::Round(case) => {
            let game = case.round.game().map(|game| (UserOption::Game, game.word()));
            let kept = FormValues::for_hand()
                .keeping(values, &[UserOption::Profile, UserOption::Game, UserOption::Exact]);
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
fn with_corrected_seed(mut form: FormValues, meant: &ServerSeed) -> FormValues {
    let is_meant = |line: &str| line.trim().eq_ignore_ascii_case(meant.text().trim());
    for (name, typed) in &mut form.0 {
        if crate::form::values::is_of(UserOption::ServerSeed, name) {
            *typed = joined(
                typed.lines().map(|line| if is_meant(line) { meant.text() } else { line }),
                "\n",
            );
        }
    }
    form
}

/// The button of a fix that needs nothing more from the user.
fn button_for(fix: &Fix, values: &FormValues) -> Option<Markup> {
    let sets = |text: &str, option, value| {
        checks_with(text, values, &values.clone().entered(option, value))
    };
    let text = match fix.option {
        UserOption::AllowGaps if values.is_for_files() => {
            return Some(
                html! { (picks("Add the other files", "more-files")) (sets("Check only these hands", fix.option, "on")) },
            );
        }
        UserOption::Identify => return Some(sets(SEARCH, UserOption::Profile, UNLISTED_CASINO)),
        UserOption::Rule => format!("At my table, {}", rule_in_words(&fix.entry()?)),
        UserOption::Decks => format!("My table has {}", counted(fix.value.as_ref()?, "deck")),
        UserOption::Profile => format!("I played at {}", casino_of(fix.value.as_ref()?)),
        UserOption::Column => {
            format!("The column {} is: {}", quoted(fix.key.as_ref()?), fix.value.as_ref()?)
        }
        option => format!("{}: {}", field_label(option.word()), abridged(&fix.entry()?, 40)),
    };
    Some(checks_with(&printable(&text), values, &values.clone().fixed(fix)))
}
