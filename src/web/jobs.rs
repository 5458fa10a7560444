//! The work that a worker does: a check, a search for a casino's shuffle, or the self-test.

use super::answer::PageAnswer;
use super::felt::{DealtHand, with_confirmed_cards};
use super::host::{File, PageBar};
use super::table::missing_fields;
use crate::diagnose::{ObservedRounds, identify};
use crate::fix::UserOption;
use crate::form::values::{LOADED_PROFILE, PROFILE_TEXT};
use crate::form::{FieldError, FormValues};
use crate::profile::Profile;
use crate::progress::{Progress, Stage};
use crate::record::{History, Input, previews};
use crate::report::words;
use crate::settings::SettingOverrides;
use crate::{Job, check_form, check_vectors, link_to};
use anyhow::{Error, Result, ensure};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum TaskKind {
    Check,
    /// A check with no review and no list of hands, which needs far less memory.
    Verdict,
    Vectors,
}

#[derive(Deserialize)]
pub struct Task {
    kind: TaskKind,
    values: FormValues,
    /// What a new check starts with, which is a profile if the page was built for one casino.
    blank: FormValues,
    files: Vec<File>,
}

impl Task {
    pub fn run(mut self) {
        if self.is_from_other_casino() {
            self.values = self.values.entered(UserOption::Profile, "");
        }
        let answer = match self.kind {
            TaskKind::Check => self.check(Job::Everything),
            TaskKind::Verdict => self.check(Job::Proof),
            TaskKind::Vectors => self.check_vectors(),
        };
        answer.unwrap_or_else(|error| self.explain(&error)).show(self.values);
    }

    /// The page's own profile must not be held against files that name a built-in casino.
    fn is_from_other_casino(&self) -> bool {
        let has_own_profile = self.values.get(UserOption::Profile) == Some(LOADED_PROFILE)
            && self.values.field(PROFILE_TEXT) == self.blank.field(PROFILE_TEXT);
        let names_other = || {
            let (own, supplied) = (self.values.profile().ok()??, self.values.supplied().ok()?);
            let inputs = self.inputs(&self.values).ok()?.map(Ok);
            let history =
                History::read(inputs, &supplied, &SettingOverrides::default(), false).ok()?;
            let mut named =
                history.epochs.iter().filter_map(|it| it.header.rest.profile.as_deref());
            named.find_map(|name| {
                Profile::built_in(name).ok().filter(|it| {
                    it.name != own.name
                        && (it.casino.is_some() || it.games[0].scheme != own.games[0].scheme)
                })
            })
        };
        has_own_profile && self.values.is_for_files() && names_other().is_some()
    }

    fn inputs<'a>(&'a self, values: &'a FormValues) -> Result<impl Iterator<Item = Input<'a>>> {
        Ok(values.inputs()?.into_iter().chain(self.files.iter().map(File::input)))
    }

    fn check(&self, job: Job) -> Result<PageAnswer> {
        let values = with_confirmed_cards(&self.values);
        let blanks = if values.is_for_hand() { missing_fields(&values) } else { Vec::new() };
        if !blanks.is_empty() {
            return Ok(PageAnswer::of_blanks(&blanks));
        }
        ensure!(self.inputs(&values)?.next().is_some(), "this check has no files; add one");
        PageBar.begin(Stage::Reading, self.files.iter().map(|file| file.size).sum());
        if values.is_for_unlisted_casino() {
            return self.identify(&values);
        }
        let files = self.files.iter().map(File::input);
        let report = check_form(&values, files, job, Some(std::sync::Arc::new(PageBar)))?;
        let link = link_to(&report, &values);
        PageAnswer::of_check(report, link.as_ref(), &self.values)
    }

    fn identify(&self, values: &FormValues) -> Result<PageAnswer> {
        let mut seeds = values.server_seeds()?;
        let only_seed = seeds.pop().filter(|_| seeds.is_empty());
        let inputs = self.inputs(values)?.map(Ok);
        let seen = ObservedRounds::read(inputs, values.supplied()?, only_seed, values.given()?)?;
        PageBar.begin(Stage::Searching, 0);
        Ok(PageAnswer::of_search(&identify(seen), &self.values))
    }

    /// Finds the field that an error is about, and the sheets whose columns it asks about.
    fn explain(&self, error: &Error) -> PageAnswer {
        let of_deal = || DealtHand::of(&self.values).err().filter(|_| self.values.is_for_hand());
        let field = error.downcast_ref::<FieldError>().cloned().or_else(of_deal);
        let asks_for_columns =
            words::fixes(error).iter().any(|fix| fix.option == UserOption::Column);
        let tables = match (self.inputs(&self.values), self.values.supplied()) {
            (Ok(inputs), Ok(supplied)) if asks_for_columns => previews(inputs, &supplied),
            _ => Vec::new(),
        };
        PageAnswer::of_error(error, field, &tables, &self.values)
    }

    fn check_vectors(&self) -> Result<PageAnswer> {
        let texts = self.files.iter().map(|file| Ok((file.name.clone(), file.text()?)));
        let report =
            check_vectors(&texts.collect::<Result<Vec<_>>>()?, &SettingOverrides::default())?;
        PageAnswer::of_vectors(&report)
    }
}
