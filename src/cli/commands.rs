//! Writes command lines: to follow a hint, and to repeat a run.

use super::files::{Files, STDIN_NAME};
use crate::audit::Role;
use crate::core::Commitment;
use crate::diagnose::Retry;
use crate::fix::{Fix, UserOption};
use crate::report::flags::flag;
use crate::report::{AuditPart, HintRow};
use crate::text::{joined, shell_word};
use clap::parser::ValueSource;
use std::collections::{BTreeMap, HashSet};
use std::ffi::OsString;
use std::path::Path;

/// A command line for this computer's shell.
pub fn command_line(arguments: &[String]) -> String {
    format!("bjverify {}", joined(arguments.iter().map(|word| shell_word(word)), " "))
}

/// The command line as clap read it, without the flags under "Output", which change no result.
#[derive(Clone, Default)]
pub struct Invocation {
    /// As typed, so an alias stays an alias.
    subcommand: String,
    arguments: Vec<Argument>,
    /// Every flag that the subcommand takes, without its dashes.
    known_flags: Vec<String>,
}

#[derive(Clone)]
struct Argument {
    /// The long name without its dashes, or `None` for a file with no flag before it.
    flag: Option<String>,
    /// `None` for a flag that takes no value.
    value: Option<String>,
    /// Whether the user typed `--flag=value`.
    is_joined: bool,
}

impl Invocation {
    pub fn new(typed: &[OsString], matches: &clap::ArgMatches) -> Self {
        let program = super::command();
        let definition = |word: &OsString| Some((word.clone(), program.find_subcommand(word)?));
        let (Some((subcommand, definition)), Some((_, matches))) =
            (typed.iter().skip(1).find_map(definition), matches.subcommand())
        else {
            return Self::default();
        };
        let mut arguments = BTreeMap::new();
        for arg in definition.get_arguments().filter(|it| it.get_help_heading() != Some("Output")) {
            let id = arg.get_id().as_str();
            if matches.value_source(id) != Some(ValueSource::CommandLine) {
                continue;
            }
            let values = matches.get_raw(id).into_iter().flatten();
            for (index, value) in matches.indices_of(id).into_iter().flatten().zip(values) {
                let (flag, value) = (arg.get_long().map(String::from), value.to_string_lossy());
                let joined = format!("--{}={value}", joined(&flag, ""));
                let is_joined = typed.iter().any(|word| word.to_string_lossy() == joined);
                let value = arg.get_action().takes_values().then(|| value.into());
                arguments.insert(index, Argument { flag, value, is_joined });
            }
        }
        let subcommand = subcommand.to_string_lossy().into();
        let known_flags = definition.get_arguments().flat_map(|it| it.get_long()).map(String::from);
        let (arguments, known_flags) = (arguments.into_values().collect(), known_flags.collect());
        Self { subcommand, arguments, known_flags }
    }

    /// Whether the command has the flag that this fix sets.
    pub fn can_apply(&self, fix: &Fix) -> bool {
        fix.option == UserOption::Identify
            || self.known_flags.iter().any(|it| it == fix.option.word())
    }

    /// The flags that a form has too, each with its value.
    pub fn options(&self) -> impl Iterator<Item = (UserOption, &str)> {
        self.arguments.iter().filter_map(|argument| {
            Some((
                UserOption::named(argument.flag.as_deref()?)?,
                argument.value.as_deref().unwrap_or("on"),
            ))
        })
    }

    pub fn words(&self) -> Vec<String> {
        let arguments = self.arguments.iter().flat_map(Argument::words);
        std::iter::once(self.subcommand.clone()).chain(arguments).collect()
    }

    /// The command for an audit's report. It names each file as the report's appendix does, and so
    /// lists the files of a folder one by one.
    pub fn to_share(&self, audit: &AuditPart, files: &Files) -> String {
        let reads_stdin = self.arguments.iter().any(|it| it.value.as_deref() == Some("-"));
        let path_of = |name: &str| match name {
            STDIN_NAME if reads_stdin => "-".into(),
            // A bare `-x.json` would be read as a flag, and `stake` or `basic` as a built-in name.
            _ if name.starts_with('-') || !name.contains('.') => format!("./{name}"),
            _ => name.to_string(),
        };
        let (mut arguments, mut listed) = (Vec::new(), HashSet::new());
        for argument in &self.arguments {
            let (flag, value) = (argument.flag.as_deref(), argument.value.as_deref().unwrap_or(""));
            let names = names_in_appendix(flag, files.hash_of(Path::new(value)), audit);
            let with = |value: String| Argument { value: Some(value), ..argument.clone() };
            let is_unused_seed = audit.unused_seeds.iter().any(|seed| seed.text() == value);
            if flag == Some(UserOption::ServerSeed.word()) && is_unused_seed {
                // A seed that fits no record may be another account's, or even a password.
                arguments.push(with("SEED_LEFT_OUT".into()));
            } else if names.is_empty() {
                arguments.push(argument.clone());
            } else if listed.insert(flag) {
                arguments.extend(names.into_iter().map(path_of).map(with));
            }
        }
        command_line(&Self { arguments, ..self.clone() }.words())
    }
}

/// All the files that a flag supplied. A document's role has the name of its flag. `hash` is that
/// of the file that the flag's value names, and tells a profile file from a built-in profile.
fn names_in_appendix<'a>(
    flag: Option<&str>,
    hash: Option<Commitment>,
    audit: &'a AuditPart,
) -> Vec<&'a str> {
    let Some(flag) = flag else {
        return audit.inputs.iter().map(|input| audit.short_name(&input.file)).collect();
    };
    let documents = audit.measured.documents.iter().filter(|it| it.role.word() == flag);
    let files =
        documents.filter(|it| it.role != Role::Profile || Some(&it.sha256) == hash.as_ref());
    files.map(|document| document.name.as_str()).collect()
}

impl Argument {
    fn words(&self) -> Vec<String> {
        match (&self.flag, self.value.clone()) {
            (Some(flag), Some(value)) if self.is_joined => vec![format!("--{flag}={value}")],
            (Some(flag), value) => [format!("--{flag}")].into_iter().chain(value).collect(),
            // A `--` would turn the flags that a hint appends into files too.
            (None, Some(file)) if file.starts_with('-') && file != "-" => vec![format!("./{file}")],
            (None, file) => file.into_iter().collect(),
        }
    }
}

/// Gives each hint the command to try next. `arguments` are those of the command that was run.
pub fn add_commands(hints: &mut [HintRow], arguments: &[String]) {
    for hint in hints {
        hint.command =
            hint.retry.as_ref().map(|retry| command_line(&retry_arguments(retry, arguments)));
    }
}

fn retry_arguments(retry: &Retry, arguments: &[String]) -> Vec<String> {
    let mut words = match retry {
        Retry::Again(_) => arguments.to_vec(),
        Retry::Commit { .. } => vec!["commit".into()],
        Retry::Round(_) => vec!["round".into()],
        Retry::Identify(_) => vec!["identify".into()],
    };
    for (option, value) in retry.entries() {
        words.extend([flag(option), value]);
    }
    words
}
