//! A result as the page shows it, made of the parts of the saved reports.

use super::buttons::{checks_with, saves, starts};
use super::edits::{EXAMPLE, LINKED_PAYOUT, ORIGIN, is_example, with_hand_proved};
use super::fields::Marks;
use super::form::rule_in_words;
use super::{columns, hands, host, questions};
use crate::diagnose::{Identification, Match};
use crate::fix::UserOption;
use crate::form::values::LOADED_PROFILE;
use crate::form::{FieldError, FormValues, field_label, link};
use crate::record::{TablePreview, to_json};
use crate::report::html::{
    accounts, banner, checks, findings, notes, preformatted, proof, review, settings,
};
use crate::report::words::{self, listed, sentence};
use crate::report::{HandList, Proof, Report, html};
use crate::text::{joined, printable};
use crate::verdict::{Check, Verdict};
use anyhow::{Context, Error, Result};
use maud::{Markup, html};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;

/// More findings are folded away, since the review comes after them.
const FINDINGS_OPEN: u64 = 3;

const PROOF_FILE: &str = "bjverify-proof.html";
const REVIEW_FILE: &str = "bjverify-review.html";
const RESULT_FILE: &str = "bjverify-result.json";
const PROFILE_FILE: &str = "casino.toml";

#[derive(Default, Serialize)]
pub struct PageAnswer {
    /// The banner's word, such as `pass` or `error`.
    word: &'static str,
    /// HTML, by the id of the element that it fills.
    parts: BTreeMap<&'static str, String>,
    /// Text, by the name of the file that a button saves it as.
    saves: BTreeMap<&'static str, String>,
    marks: Marks,
    /// Whether the form stays open, since the next step is in it.
    needs_form: bool,
    /// The values that were checked.
    values: FormValues,
    #[serde(skip)]
    do_cards_match: bool,
    #[serde(skip)]
    hands: HandList,
}

impl PageAnswer {
    pub fn show(self, values: FormValues) {
        let values = if self.do_cards_match && values.is_for_hand() {
            with_hand_proved(values)
        } else {
            values
        };
        let hands = borsh::to_vec(&self.hands).expect("memory takes any bytes");
        host::show(&json!(Self { values, ..self }).to_string(), hands);
    }

    fn saying(tone: &str, word: &'static str, lines: &[String]) -> Self {
        Self { word, ..Self::default() }.with("status", banner(tone, word, lines))
    }

    fn error(lines: &[String]) -> Self {
        Self::saying("error", "error", lines)
    }

    fn with(mut self, id: &'static str, part: Markup) -> Self {
        self.parts.insert(id, part.into_string());
        self
    }

    fn saving(mut self, file: &'static str, text: Option<String>) -> Self {
        self.saves.extend(text.map(|text| (file, text)));
        self
    }

    fn marking(self, errors: &[FieldError]) -> Self {
        let marks = errors.iter().map(|it| (it.field.clone(), it.cause.to_string())).collect();
        Self { marks, ..self }
    }

    pub fn of_blanks(blanks: &[FieldError]) -> Self {
        let labels = listed(blanks.iter().map(|it| format!("“{}”", field_label(&it.field))));
        Self::error(&[format!("Nothing was checked yet. Fill in {labels}.")]).marking(blanks)
    }

    pub fn of_error(
        error: &Error,
        field: Option<FieldError>,
        tables: &[TablePreview],
        values: &FormValues,
    ) -> Self {
        let lines: Vec<String> = words::error(error).lines().map(String::from).collect();
        let fixes = words::fixes(error);
        let has_menus = tables
            .iter()
            .flat_map(|it| &it.columns)
            .any(|it| columns::has_menu(it, &fixes, values));
        let answer = if has_menus {
            let why = html! { details.more { summary { "What could not be read" } @for line in lines { p { (line) } } } };
            Self::error(&[
                "Nothing was checked yet. Say below what your sheet's columns hold.".into()
            ])
            .with("detail", why)
        } else {
            Self::error(&lines)
        };
        let answer = answer.with("questions", questions::of_error(&fixes, tables, values));
        Self { needs_form: values.is_for_hand(), ..answer }.marking(field.as_slice())
    }

    pub fn of_check(
        report: Report,
        link: Option<&FormValues>,
        values: &FormValues,
    ) -> Result<Self> {
        let proof = report.proof.as_ref().context("the check gave no proof")?;
        let lines: Vec<String> =
            proof.summary.iter().cloned().chain(rests_on(&report, values)).collect();
        let money = html! {
            (proof::owed(&report))
            @if let Some(figures) = report.review() { (review::money(figures)) }
        };
        let needs_form =
            values.is_for_hand() && report.counts.rounds == 0 && report.verdict != Verdict::Fail;
        let do_cards_match = report.do_cards_match();
        let answer =
            Self { word: report.verdict.word(), needs_form, do_cards_match, ..Self::default() }
                .with("status", banner(report.verdict.word(), report.verdict.word(), &lines))
                .with("money-first", money)
                .with("questions", questions::of_result(&report, values))
                .with("detail", detail(&report, proof, link, values))
                .saving(PROOF_FILE, Some(proof::page(&report, proof).into_string() + "\n"))
                .saving(REVIEW_FILE, report.review().and_then(|_| html(&report)))
                .saving(RESULT_FILE, Some(to_json(&report, true)?));
        Ok(Self { hands: report.hands, ..answer })
    }

    /// Finding a scheme is not a verdict on the hand, so the banner avoids a verdict's words.
    pub fn of_search(found: &Identification, values: &FormValues) -> Self {
        let status = |word| Self::saying("search", word, &[words::identification(found)]);
        let best = match found {
            Identification::Found(matches) => &matches[0],
            Identification::TooFewCards { .. } => {
                return Self { needs_form: true, ..status("too few cards") };
            }
            Identification::Nothing { .. } => {
                return Self { needs_form: true, ..status("not found") };
            }
        };
        let detail = html! {
            p.buttons { (checks_with("Check with this profile", values, &with_match(values, best))) (saves("Save the profile", PROFILE_FILE)) }
            p.faint { "The profile says how this casino deals. Drop the saved file here next time, with other hands." }
            details.more { summary { "Advanced: the profile" } (preformatted(best.definition.lines())) }
        };
        status("found").with("detail", detail).saving(PROFILE_FILE, Some(best.definition.clone()))
    }

    pub fn of_vectors(report: &Report) -> Result<Self> {
        let (word, tone) = if report.verdict == Verdict::Pass {
            ("self-test passed", "search")
        } else {
            ("self-test failed", "error")
        };
        let detail = html! {
            p.faint { "This is a test of the page itself, against known answers. It says nothing of your hand." }
            (findings(report, |row| row.place_in_input()))
            (checks(report))
            p.buttons { (saves("Save the test as JSON", RESULT_FILE)) }
        };
        Ok(Self::saying(tone, word, &report.summary)
            .with("detail", detail)
            .saving(RESULT_FILE, Some(to_json(report, true)?)))
    }
}

/// The lines that name what the user, a link or a profile file added to the records.
fn rests_on(report: &Report, values: &FormValues) -> Vec<String> {
    let rules: Vec<String> =
        values.assignments(UserOption::Rule).map(|rule| rule_in_words(&rule)).collect();
    let is_lone = report.counts.rounds == 1
        && report.check(Check::Nonces).is_some_and(|row| row.checked == 0);
    let lacks_casino = report.proof.as_ref().is_some_and(|it| it.seed_gaps.casino);
    let lines = [
        (lacks_casino && report.verdict != Verdict::Pass).then(|| {
            "No casino is named, so common rules were assumed. Choose yours below.".into()
        }),
        (!rules.is_empty()).then(|| format!("This takes it as given that {}.", listed(rules))),
        (values.get(UserOption::Profile) == Some(LOADED_PROFILE)).then(|| {
            "The casino's shuffle and rules come from a profile file that is not built in.".into()
        }),
        (values.is_for_files() && is_lone)
            .then(|| "This is one hand, and nothing is known of those around it.".into()),
        match values.field(ORIGIN) {
            Some(EXAMPLE) => Some("This is an example, and not your play.".into()),
            Some(_) => Some(
                "The cards came with the link. Compare them with what the table showed.".into(),
            ),
            None => None,
        },
        (values.field(LINKED_PAYOUT).is_some() && values.has(UserOption::Payout)).then(|| {
            "The payout came with the link. Compare it with what reached your balance.".into()
        }),
    ];
    lines.into_iter().flatten().collect()
}

fn detail(
    report: &Report,
    proof: &Proof,
    link: Option<&FormValues>,
    values: &FormValues,
) -> Markup {
    let is_one_round = report.counts.rounds == 1;
    html! {
        @for warning in &report.warnings { p.panel { (printable(&sentence(warning))) } }
        @if is_one_round { (proof::rounds(report, proof)) }
        (accounts(report))
        @if report.verdict == Verdict::Fail && report.findings_total <= FINDINGS_OPEN {
            (findings(report, |row| row.place_in_input()))
        } @else if report.findings_total > 0 {
            details.more { summary { "The findings, one by one" } (findings(report, |row| row.place_in_input())) }
        }
        (ways_to_share(report, proof, link))
        @if values.is_for_hand() && !is_example(values) { (next_hand(values)) }
        @if let Some(figures) = report.review() { (review::play_and_luck(figures)) (review::figures(report, figures)) }
        @if report.hands.0.len() > 1 { (hands::controls(&report.hands)) }
        @if let Some(figures) = report.review() { (review::details(report, figures)) }
        h2 { "Advanced" }
        @if !proof.table.is_empty() { p.faint { "Checked as " (printable(&proof.table)) "." } }
        details.more { summary { "The working, step by step" } (proof::how_to_repeat(report, proof)) }
        details.more {
            summary { "What was checked, and what a pass cannot prove" }
            (notes(report)) (checks(report)) (settings(report))
        }
        p.buttons { (saves("Save as JSON", RESULT_FILE)) }
    }
}

fn ways_to_share(report: &Report, proof: &Proof, link: Option<&FormValues>) -> Markup {
    let message = joined(proof.message.iter().map(|line| printable(line)), "\n");
    let is_of_failure = link.is_some_and(FormValues::is_for_files) && report.counts.rounds > 1;
    html! {
        p.buttons {
            button.primary[!report.support_message.is_empty()] type="button" data-copies=(message) { "Copy a message for support" }
            @if let Some(form) = link {
                button type="button" data-link=(link::fragment(form)) {
                    @if is_of_failure { "Copy a link to the first failing hand" } @else { "Copy a link" }
                }
            }
            (saves("Save the proof", PROOF_FILE))
            @if report.review().is_some() { (saves("Save the review", REVIEW_FILE)) }
        }
        div #copied {}
    }
}

/// The seeds and the casino carry over only by this button, and nothing else does.
fn next_hand(values: &FormValues) -> Markup {
    use UserOption::*;
    let kept = FormValues::for_hand()
        .keeping(values, &[Profile, Casino, Game, ServerSeed, Commitment, ClientSeed, Input]);
    html! { p.buttons { (starts("Check another hand on these seeds", &kept, "draw")) } }
}

fn with_match(values: &FormValues, found: &Match) -> FormValues {
    let mut form = values.clone();
    if form.is_for_hand() && !form.has(UserOption::Nonce) {
        form = form.entered(UserOption::Nonce, &found.nonce.to_string());
    }
    // A built-in profile would hold the hand to another casino's rules.
    form.with_profile_text(&found.definition)
}
