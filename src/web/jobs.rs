//! The work behind each button.

use super::answer::PageAnswer;
use super::form_values::{FormValues, RECORD, loaded_profile};
use super::host::{File, PageBar};
use super::link;
use crate::diagnose::{ObservedRounds, identify};
use crate::fix::UserOption;
use crate::form::{claims_no_round, typed_input};
use crate::progress::Progress;
use crate::record::Input;
use crate::report::Report;
use crate::review::Period;
use crate::settings::SettingOverrides;
use crate::verify::{Extent, Options};
use crate::{Job, Request, check, check_vectors};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TaskKind {
    Check,
    Profile,
    Vectors,
}

#[derive(Deserialize)]
pub struct Task {
    kind: TaskKind,
    #[serde(rename = "entries")]
    values: FormValues,
    files: Vec<File>,
}

impl Task {
    pub fn run(&self) {
        let done = match self.kind {
            TaskKind::Check if self.values.is_for_unlisted_casino() => self.identify(),
            TaskKind::Check => self.check_and_review(),
            TaskKind::Profile => self.load_profile(),
            TaskKind::Vectors => self.check_vectors(),
        };
        if let Err(error) = done {
            PageAnswer::of_error(&error, &self.values).show();
        }
    }

    /// The verdict does not wait for the review, nor depend on there being one.
    fn check_and_review(&self) -> Result<()> {
        let extent = self.extent()?;
        let report = self.check(Job::Proof, extent)?;
        let check_cut = |form: &FormValues| {
            let cut = Self { kind: TaskKind::Check, values: form.clone(), files: Vec::new() };
            cut.check(Job::Verdict, Extent::Lone).ok()
        };
        let link = link::form_of(&report, &self.values, check_cut);
        PageAnswer::of_check(&report, link.as_ref(), &self.values)?.show();
        if report.counts.rounds > 1 {
            PageAnswer::of_review(
                self.check(Job::Review(Period::default()), extent),
                report.verdict,
            )
            .show();
        }
        Ok(())
    }

    fn extent(&self) -> Result<Extent> {
        if !self.values.is_for_files() {
            ensure!(self.values.get(UserOption::Profile).is_some(), "choose your casino first");
            return Ok(Extent::Lone);
        }
        Ok(self.values.get(UserOption::AllowGaps).map_or(Extent::Whole, |_| Extent::Excerpt))
    }

    fn check(&self, job: Job, extent: Extent) -> Result<Report> {
        let given = self.values.given()?;
        let inputs = self.inputs(&given)?;
        let options = Options { given, extent, progress: Some(&PageBar), ..Options::default() };
        check(inputs.map(Ok), &Request { supplied: self.values.supplied()?, options, job })
    }

    fn inputs(
        &self,
        given: &SettingOverrides,
    ) -> Result<impl Iterator<Item = Input<'_>> + use<'_>> {
        let from_form = if self.values.is_for_files() {
            let record = self.values.field(RECORD);
            ensure!(record.is_some() || !self.files.is_empty(), "choose your files first");
            record.map(|text| Input::bytes("the record", text.as_bytes()))
        } else {
            let round = self.values.round()?;
            let has_only_seeds =
                self.values.get(UserOption::ServerSeed).is_some() && claims_no_round(&round);
            ensure!(has_only_seeds || round.length() > 0, "enter the cards that you saw");
            Some(typed_input(round, given.game))
        };
        PageBar.begin("bytes", self.files.iter().map(|file| file.size).sum());
        Ok(from_form.into_iter().chain(self.files.iter().map(File::input)))
    }

    fn identify(&self) -> Result<()> {
        let (given, mut seeds) = (self.values.given()?, self.values.server_seeds()?);
        if !self.values.is_for_files() {
            let has_all = self.values.round()?.length() > 0
                && self.values.get(UserOption::ClientSeed).is_some();
            ensure!(
                has_all && !seeds.is_empty(),
                "the search needs the server seed, the client seed and the cards"
            );
        }
        let only_seed = seeds.pop().filter(|_| seeds.is_empty());
        let inputs = self.inputs(&given)?.map(Ok);
        let seen = ObservedRounds::read(inputs, self.values.supplied()?, only_seed, given)?;
        PageBar.begin("schemes", 0);
        PageAnswer::of_search(&identify(seen), &self.values).show();
        Ok(())
    }

    fn load_profile(&self) -> Result<()> {
        let file = self.files.first().context("choose a profile file")?;
        let text = file.text()?;
        let profile = loaded_profile(&text).with_context(|| file.name.clone())?;
        PageAnswer::of_profile(&profile, &self.values).show();
        Ok(())
    }

    fn check_vectors(&self) -> Result<()> {
        let texts = self.files.iter().map(|file| Ok((file.name.clone(), file.text()?)));
        let report =
            check_vectors(&texts.collect::<Result<Vec<_>>>()?, &SettingOverrides::default())?;
        PageAnswer::of_vectors(&report)?.show();
        Ok(())
    }
}
