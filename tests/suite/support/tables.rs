//! The adapters that the tests of live tables play, most of them from `tests/tables/`.

use crate::support::*;
use std::process::Command;

fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(String::from).collect()
}

/// The tables are in Python, so that they share no code with the program. Mark a test that plays
/// one `#[ignore = "needs Python 3.10"]`.
pub fn python(script: &str, arguments: &[&str]) -> Vec<String> {
    let script = format!("{ROOT}/{script}");
    ["python3", "-B", &script].iter().chain(arguments).map(|word| word.to_string()).collect()
}

pub fn dealer(flags: &str) -> Vec<String> {
    [vec![program()], words(&format!("dealer --secret tests {flags}"))].concat()
}

pub fn table(faults: &[&str]) -> Vec<String> {
    python("tests/tables/table.py", faults)
}

/// `adapter`, which cheats once behind an error.
pub fn cheat(how: &str, adapter: Vec<String>) -> Vec<String> {
    [python("tests/tables/cheat.py", &[how]), adapter].concat()
}

/// `adapter`, with these troubles at that request.
pub fn relay(troubles: &str, request: usize, adapter: Vec<String>) -> Vec<String> {
    [python("tests/tables/relay.py", &[troubles, &request.to_string()]), adapter].concat()
}

impl Folder {
    pub fn at_table(&self, arguments: &str, adapter: &[String]) -> Command {
        let mut command = Command::new(program());
        command.args(words(arguments));
        // With a fixed seed, a failed test can be repeated.
        if arguments.starts_with("probe") && !arguments.contains("--seed") {
            command.args(["--seed", "tests"]);
        }
        command.arg("--").args(adapter).current_dir(self.path(""));
        command
    }

    pub fn play(&self, arguments: &str, adapter: &[String]) -> Ran {
        execute(&mut self.at_table(arguments, adapter), b"")
    }

    pub fn json_lines(&self, name: &str) -> Vec<serde_json::Value> {
        self.text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }
}

/// These tests mostly wait for other processes, so their cases run side by side.
pub fn for_each<T: Sync>(cases: &[T], test: impl Fn(&T) + Sync) {
    std::thread::scope(|scope| {
        for share in cases.chunks(cases.len().div_ceil(3)) {
            scope.spawn(|| share.iter().for_each(&test));
        }
    });
}

pub fn wait_until(is_done: impl Fn() -> bool) {
    for _ in 0..12_000 {
        if is_done() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// The flags for each game of each built-in profile.
pub fn built_in_tables() -> Vec<String> {
    let mut tables = Vec::new();
    for profile in run("profiles --json").json()["profiles"].as_array().unwrap() {
        for game in profile["games"].as_array().unwrap() {
            tables.push(format!("--profile {} --game {game}", profile["name"]).replace('"', ""));
        }
    }
    assert!(tables.len() > 10);
    tables
}
