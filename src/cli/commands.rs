//! The flag for each thing that a message mentions, and the command for each thing to try next.

use crate::control::Control;
use crate::core::ServerSeed;
use crate::diagnose::Retry;
use crate::report::HintRow;
use crate::report::flags::flag;
use crate::text::{joined, shell_word};
use std::path::Path;

/// A command line for a POSIX shell.
pub fn command_line(arguments: &[String]) -> String {
    format!("bjverify {}", joined(arguments.iter().map(|word| shell_word(word)), " "))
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
    let flag = flag(Control::ServerSeed);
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
        words.extend([flag(control), value]);
    }
    words
}
