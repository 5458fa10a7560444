//! A result as the page shows it, made of the parts of the saved reports.

use super::form::{FILE_SETTINGS, adds_to_files};
use super::form_values::{FormValues, LOADED_PROFILE};
use super::hints::{button, hint, question, ways_to_fix};
use super::host;
use crate::diagnose::{Identification, Match};
use crate::fix::{Fix, UserOption};
use crate::profile::Profile;
use crate::record::to_json;
use crate::report::html::{banner, checks, findings, notes, proof, review, settings, verdict};
use crate::report::words::{self, sentence};
use crate::report::{Report, html};
use crate::text::printable;
use crate::verdict::{Check, Verdict};
use anyhow::{Context, Error, Result};
use maud::{Markup, html};
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;

const COMMITMENTS_NAMED: usize = 10;
/// More findings are folded away, since the review comes after them.
const FINDINGS_OPEN: u64 = 3;

const PROOF_FILE: &str = "bjverify-proof.html";
const REVIEW_FILE: &str = "bjverify-review.html";
const RESULT_FILE: &str = "bjverify-result.json";
const PROFILE_FILE: &str = "casino.toml";

#[derive(Default, Serialize)]
pub struct PageAnswer {
    /// HTML, by the id of the element that it fills.
    parts: BTreeMap<&'static str, String>,
    /// Text, by the name of the file that a button saves it as.
    saves: BTreeMap<&'static str, String>,
    /// The values to put in the form.
    form: Option<FormValues>,
}

impl PageAnswer {
    pub fn show(&self) {
        host::show(&json!(self).to_string());
    }

    fn with(mut self, id: &'static str, part: Markup) -> Self {
        self.parts.insert(id, part.into_string());
        self
    }

    fn saving(mut self, file: &'static str, text: Option<String>) -> Self {
        self.saves.extend(text.map(|text| (file, text)));
        self
    }

    pub fn of_error(error: &Error, values: &FormValues) -> Self {
        let message = words::error(error);
        let lines: Vec<String> = message.lines().map(String::from).collect();
        Self::default()
            .with("status", banner("error", "error", &lines))
            .with("detail", ways_to_fix(&words::fixes(error), html! {}, values))
    }

    pub fn of_check(
        report: &Report,
        link: Option<&FormValues>,
        values: &FormValues,
    ) -> Result<Self> {
        let proof = report.proof().context("the check gave no proof")?;
        let is_one_round = report.counts.rounds == 1;
        let is_lone =
            is_one_round && report.check(Check::Nonces).is_some_and(|row| row.checked == 0);
        let detail = html! {
            p.faint {
                "Checked as " (printable(&proof.table))
                @if values.get(UserOption::Profile) == Some(LOADED_PROFILE) { ", from a profile file that is not built in" }
                @for rule in values.lines(UserOption::Rule) { ", " (printable(rule)) }
                @if values.get(UserOption::Exact).is_some() { ", exact and complete" }
                "."
                @if adds_to_files(values) { " The values under “" (FILE_SETTINGS) "” were used." }
                @if values.is_for_files() && is_lone { " The file has one hand, and nothing is known of those around it." }
            }
            @for warning in &report.warnings { p.panel { (printable(&sentence(warning))) } }
            (proof::owed(report))
            @for row in &report.questions { (question(row, values)) }
            @for row in &report.hints { (hint(row, values)) }
            (what_is_missing(report, values))
            @if is_one_round { (proof::rounds(report, proof)) }
            @if report.findings_total > FINDINGS_OPEN {
                details.more { summary { "The findings, one by one" } (findings(report, |row| row.place_in_input())) }
            } @else {
                (findings(report, |row| row.place_in_input()))
            }
            @if !report.support_message.is_empty() { (proof::message(proof)) }
            (ways_to_keep(link, is_one_round))
            details.more { summary { "The working, step by step" } (proof::how_to_repeat(report, proof)) }
            details.more {
                summary { "What was checked, and what a pass cannot prove" }
                (notes(report)) (checks(report)) (settings(report))
            }
        };
        Ok(Self::default()
            .with("status", verdict(report, &report.summary))
            .with("detail", detail)
            .saving(PROOF_FILE, html(report))
            .saving(RESULT_FILE, Some(to_json(report, true)?)))
    }

    /// A review has a test of its own, which may change the verdict that is `shown`.
    pub fn of_review(report: Result<Report>, shown: Verdict) -> Self {
        let report = match report {
            Ok(report) => report,
            Err(error) => {
                let part = html! { h2 { "No review" } p { (sentence(&words::error(&error))) } };
                return Self::default().with("review", part);
            }
        };
        let part = html! {
            h2.title { (review::title(&report)) }
            @if let Some(figures) = report.review() { (review::answers(figures)) }
            p.buttons { (save("Save the review", REVIEW_FILE)) }
            @if let Some(figures) = report.review() { (review::figures(&report, figures)) }
        };
        let answer = Self::default().with("review", part).saving(REVIEW_FILE, html(&report));
        if report.verdict == shown {
            answer
        } else {
            answer.with("status", verdict(&report, &report.summary))
        }
    }

    /// Finding a scheme is not a verdict on the hand, so the banner avoids a verdict's words.
    pub fn of_search(found: &Identification, values: &FormValues) -> Self {
        let status = |word| {
            Self::default().with("status", banner("search", word, &[words::identification(found)]))
        };
        let best = match found {
            Identification::Found(matches) => &matches[0],
            Identification::TooFewCards { .. } => return status("too few cards"),
            Identification::Nothing { .. } => return status("not found"),
        };
        let detail = html! {
            p.buttons { (button("Check with this profile", &with_match(values, best))) (save("Save the profile", PROFILE_FILE)) }
            p.faint { "Load the saved file next time, and check other hands with it." }
            pre { @for line in best.definition.lines() { (printable(line)) "\n" } }
        };
        status("found").with("detail", detail).saving(PROFILE_FILE, Some(best.definition.clone()))
    }

    pub fn of_profile(profile: &Profile, values: &FormValues) -> Self {
        let form = Some(values.clone().with_profile_text(&profile.text));
        let status = html! { p { "The profile " (printable(&profile.name)) " is loaded." } };
        Self { form, ..Self::default() }.with("status", status)
    }

    pub fn of_vectors(report: &Report) -> Result<Self> {
        let detail = html! {
            p.faint { "This is a test of the page itself, against known answers. It says nothing of your hand." }
            (findings(report, |row| row.place_in_input()))
            (checks(report))
            p.buttons { (save("Save as JSON", RESULT_FILE)) }
        };
        Ok(Self::default()
            .with("status", verdict(report, &report.summary))
            .with("detail", detail)
            .saving(RESULT_FILE, Some(to_json(report, true)?)))
    }
}

fn save(text: &str, file: &str) -> Markup {
    html! { button type="button" data-saves=(file) { (text) } }
}

fn ways_to_keep(link: Option<&FormValues>, is_one_round: bool) -> Markup {
    html! {
        p.buttons {
            (save("Save the proof", PROOF_FILE))
            @if let Some(form) = link {
                button type="button" data-link=(form.to_json()) {
                    @if is_one_round { "Copy a link" } @else { "Copy a link to the first failing hand" }
                }
            }
            (save("Save as JSON", RESULT_FILE))
        }
        div #link {}
    }
}

fn what_is_missing(report: &Report, values: &FormValues) -> Markup {
    let pairs = report.proof().into_iter().flat_map(|proof| &proof.pairs);
    let unrevealed = pairs.filter(|(_, header)| header.server_seed.is_none());
    let commitments: Vec<_> =
        unrevealed.filter_map(|(_, header)| header.commitment.as_ref()).collect();
    let casino = report.profile.as_deref().and_then(|name| Profile::built_in(name).ok());
    let lead = html! {
        @if !commitments.is_empty() {
            h2 { "Add the revealed seeds" }
            p { "The cards can be checked once you give the server seed behind each of these hashed server seeds:" }
            ul { @for commitment in commitments.iter().take(COMMITMENTS_NAMED) { li { code { (commitment) } } } }
            @if commitments.len() > COMMITMENTS_NAMED { p { "There are more, which are named as you add these." } }
            @if let Some(place) = casino.and_then(|casino| casino.seeds_shown.clone()) { p { (place) } }
        }
    };
    let mut fixes: Vec<Fix> = report.findings.iter().flat_map(|row| row.fixes.clone()).collect();
    if !commitments.is_empty() {
        fixes.push(UserOption::ServerSeed.into());
    }
    // A hint and an answer have their own buttons.
    fixes.retain(|fix| !report.is_answer(fix));
    fixes.retain(|fix| {
        fix.value.is_none() || report.hints.iter().all(|hint| !hint.fixes.contains(fix))
    });
    ways_to_fix(&fixes, lead, values)
}

fn with_match(values: &FormValues, found: &Match) -> FormValues {
    let mut form = values.clone();
    if !form.is_for_files() {
        form = form.entered(UserOption::Nonce, &found.nonce.to_string());
    }
    // A built-in profile would give the result the name of another casino.
    form.with_profile_text(&found.definition)
}
