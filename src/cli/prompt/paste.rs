//! Text that is pasted at a prompt, which a terminal hands over line by line.

use super::interview::read_line;
use crate::cli::output::to_stderr;
use crate::fix::UserOption;
use crate::form::{FormValues, Pasted, recognise};
use anyhow::{Result, bail};
use serde::de::IgnoredAny;

const GO_ON: &str = "Paste the rest, and then press Enter until the next question comes.";

/// Whether an answer is the first line of a paste.
pub fn begins(line: &str) -> bool {
    let lower = line.trim().to_lowercase();
    let has_word =
        |word: &str| lower.contains(word) && (lower.contains([' ', ':']) || lower == word);
    let is_text = ["seed", "fair", "fairness", "nonce"].into_iter().any(has_word)
        || lower.matches([',', ';']).count() > 1;
    let is_paste = lower == "paste"
        || is_link(line)
        || lower.starts_with(['{', '['])
        || lower.contains('\t')
        || is_text;
    is_paste && !std::path::Path::new(line.trim()).is_file()
}

fn is_link(line: &str) -> bool {
    line.contains(['?', '#']) && line.contains('=')
}

/// Reads on from the paste's first line. A dialog may have empty lines of its own, so one empty line
/// ends the paste only if nothing is missing, and two always do.
pub fn read(first_line: &str) -> Result<FormValues> {
    let is_announced = first_line.trim().eq_ignore_ascii_case("paste");
    let mut text = if is_announced { String::new() } else { format!("{first_line}\n") };
    if !is_whole(&text) {
        to_stderr(GO_ON);
    }
    while !is_whole(&text) {
        let Some(line) = read_line("")? else { break };
        if line.trim().is_empty() && (text.ends_with("\n\n") || lacks_nothing(&text)) {
            break;
        }
        text += line.trim_end_matches(' ');
        text.push('\n');
    }
    match recognise(&text)? {
        Pasted::Link(values) | Pasted::Seeds(values) => Ok(values),
        Pasted::Records(text) => Ok(FormValues::for_record(&text)),
        Pasted::Profile(_) => {
            bail!("This is a profile. Save it as a file, and give that file's name.")
        }
        Pasted::Unlabelled(_) => {
            bail!("Nothing says what these values are. Give each one when it is asked for.")
        }
    }
}

fn is_whole(text: &str) -> bool {
    let is_json =
        text.trim_end().ends_with(['}', ']']) && serde_json::from_str::<IgnoredAny>(text).is_ok();
    is_json || (text.lines().count() == 1 && is_link(text) && !text.starts_with(['{', '[']))
}

fn lacks_nothing(text: &str) -> bool {
    use UserOption::*;
    match recognise(text) {
        Ok(Pasted::Seeds(values)) => {
            [ServerSeed, Commitment, ClientSeed, Nonce].into_iter().all(|it| values.has(it))
        }
        other => other.is_ok(),
    }
}
