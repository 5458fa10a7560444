//! The flag for each thing that a message mentions, and the command for each thing to try next.

use crate::control::Control;
use crate::core::ServerSeed;
use crate::diagnose::Retry;
use crate::report::HintRow;
use crate::text::{joined, shell_word};
use clap::parser::ValueSource;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;

pub fn flag_of(control: Control) -> String {
    match control {
        Control::Identify => "`bjverify identify`".into(),
        _ => format!("--{}", control.word()),
    }
}

/// A command line for a POSIX shell.
pub fn command_line(arguments: &[String]) -> String {
    format!("bjverify {}", joined(arguments.iter().map(|word| shell_word(word)), " "))
}

/// The command line as clap read it, without the flags under "Output", which change no result.
#[derive(Default)]
pub struct Invocation {
    /// As typed, so an alias stays an alias.
    subcommand: String,
    arguments: Vec<Argument>,
}

#[derive(Clone)]
struct Argument {
    /// The long name without its dashes, or `None` for a file with no flag before it.
    flag: Option<String>,
    /// `None` for a flag that takes no value.
    value: Option<String>,
    /// Whether it was typed as `--flag=value`.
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
        Self { subcommand, arguments: arguments.into_values().collect() }
    }

    pub fn words(&self) -> Vec<String> {
        let arguments = self.arguments.iter().flat_map(Argument::words);
        std::iter::once(self.subcommand.clone()).chain(arguments).collect()
    }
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

/// Each file by its name alone, since a path can hold the user's.
pub fn without_paths(arguments: &[String]) -> Vec<String> {
    let shortened = |word: &String| {
        let flag = word.split_inclusive('=').next().filter(|_| word.starts_with("--"));
        let flag = flag.unwrap_or_default();
        let path = Path::new(&word[flag.len()..]);
        match path.file_name() {
            Some(name) if path.exists() => format!("{flag}{}", name.display()),
            None if path.exists() => format!("{flag}."),
            _ => word.clone(),
        }
    };
    arguments.iter().map(shortened).collect()
}

/// A seed that fits no record may be another account's, or no seed at all but a password.
pub fn without_seeds(mut arguments: Vec<String>, seeds: &[ServerSeed]) -> Vec<String> {
    const LEFT_OUT: &str = "SEED_LEFT_OUT";
    let flag = flag_of(Control::ServerSeed);
    for seed in seeds {
        for at in 1..arguments.len() {
            if arguments[at - 1] == flag && arguments[at] == seed.text() {
                arguments[at] = LEFT_OUT.into();
            } else if arguments[at] == format!("{flag}={}", seed.text()) {
                arguments[at] = format!("{flag}={LEFT_OUT}");
            }
        }
    }
    arguments
}

/// `arguments` are those of the command that was run.
pub fn add_commands(hints: &mut [HintRow], arguments: &[String]) {
    for hint in hints {
        hint.command = hint.retry.as_ref().map(|retry| command_line(&words_of(retry, arguments)));
    }
}

fn words_of(retry: &Retry, arguments: &[String]) -> Vec<String> {
    let mut words = match retry {
        Retry::Again(_) => arguments.to_vec(),
        Retry::Commit { .. } => vec!["commit".into()],
        Retry::Round(_) => vec!["round".into()],
        Retry::Identify(_) => vec!["identify".into()],
    };
    for (control, value) in retry.entries() {
        words.extend([flag_of(control), value]);
    }
    words
}
