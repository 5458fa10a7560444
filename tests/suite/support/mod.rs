//! Runs the program as a user would, and reads its results.

pub mod tables;

use bjverify::record::{Header, History, Input, Round, write_epoch};
use serde_json::{Value, json};
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const SEED: &str = "15211160a75c81a5b6a2631ceb444337a3094ff4192f9729ee6a0a8d036ccbf3";
/// The LIQD audit's first worked round, which draws 7H 10C 9H JH 5H.
pub const LIQD_SEED: &str = "6dca5e36b6b9dc56730e282ab3c2bae6";
pub const LIQD_COMMITMENT: &str =
    "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42";
pub const LIQD_CLIENT: &str = "audita6d2fe11bb1f";

/// `BJVERIFY_PROGRAM` names another build to test, such as an installed one.
pub fn program() -> String {
    std::env::var("BJVERIFY_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_bjverify").into())
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    #[track_caller]
    pub fn is_refused(&self, cause: &str) {
        assert!(
            self.code == 2 && self.out.is_empty() && self.err.contains(cause),
            "wanted exit 2 with {cause:?}: {self:?}"
        );
    }
}

pub fn execute(command: &mut Command, input: &[u8]) -> Ran {
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        code: output.status.code().expect("killed by a signal"),
        out: text(output.stdout),
        err: text(output.stderr),
    }
}

/// The arguments are split at spaces, so lists of cards use commas.
pub fn feed(arguments: &str, input: impl AsRef<[u8]>) -> Ran {
    execute(
        Command::new(program())
            .args(arguments.split(' ').filter(|word| !word.is_empty()))
            .current_dir(ROOT),
        input.as_ref(),
    )
}

pub fn run(arguments: &str) -> Ran {
    feed(arguments, "")
}

fn documented_verdict(code: &str) -> &'static str {
    let page = include_str!("../../../docs/findings.md");
    let mut rows = page.lines().filter_map(|line| line.split_once(" | "));
    let (_, rest) = rows.find(|(codes, _)| codes.contains(&format!("`{code}`"))).expect(code);
    rest.split(" | ").next().unwrap()
}

#[derive(Debug)]
pub struct Result(pub Value);

/// Runs a checking command on a record, and holds its exit code to its verdict.
#[track_caller]
pub fn check(command: &str, record: &Value) -> Result {
    Result::of(feed(&format!("{command} - --json"), record.to_string()))
}

impl Result {
    #[track_caller]
    pub fn of(ran: Ran) -> Self {
        let result = ran.json();
        assert_eq!(
            result["verdict"],
            ["pass", "fail", "", "incomplete", "flag", "overstated"][ran.code as usize]
        );
        for finding in result["findings"].as_array().unwrap() {
            let documented = documented_verdict(finding["code"].as_str().unwrap());
            assert!(
                finding["verdict"] == documented || documented == "the probe's",
                "docs/findings.md says {documented}: {finding:#}"
            );
            let checks = result["checks"].as_array().unwrap();
            let own = checks.iter().find(|check| check["id"] == finding["check"]);
            assert!(
                own.is_some_and(|own| !["pass", "skipped"].iter().any(|it| own["status"] == *it)),
                "{own:?} hides {finding:#}"
            );
        }
        Self(result)
    }

    #[track_caller]
    pub fn check(&self, id: &str) -> &Value {
        self.0["checks"].as_array().unwrap().iter().find(|check| check["id"] == id).unwrap()
    }

    #[track_caller]
    pub fn is(&self, verdict: &str) -> &Self {
        assert_eq!(self.0["verdict"], verdict, "{}{}", self.0["findings"][0], self.0["hints"]);
        self
    }

    #[track_caller]
    pub fn has(&self, id: &str, status: &str) -> &Self {
        assert_eq!(self.check(id)["status"], status, "{id}: {:#}", self.0["findings"]);
        self
    }

    #[track_caller]
    pub fn counts(&self, id: &str, checked: usize, failed: usize) -> &Self {
        assert_eq!(
            [&self.check(id)["checked"], &self.check(id)["failed"]],
            [checked, failed],
            "{id}"
        );
        self
    }

    /// The first finding is this check's, and has this code.
    #[track_caller]
    pub fn finds(&self, id: &str, code: &str) -> &Self {
        let first = &self.0["findings"][0];
        assert_eq!([&first["check"], &first["code"]], [id, code], "{:#}", self.0["findings"]);
        self
    }

    /// The result fails, for this one reason.
    #[track_caller]
    pub fn fails(&self, id: &str, code: &str) -> &Self {
        self.is("fail").has(id, "fail").finds(id, code);
        let findings = self.0["findings"].as_array().unwrap();
        let failures = findings.iter().filter(|finding| finding["verdict"] == "fail");
        assert_eq!(failures.count(), 1, "{:#}", self.0["findings"]);
        self
    }

    /// Some finding has this code.
    #[track_caller]
    pub fn lists(&self, code: &str) -> &Self {
        let findings = self.0["findings"].as_array().unwrap();
        assert!(
            findings.iter().any(|it| it["code"] == code),
            "no {code}: {:#}",
            self.0["findings"]
        );
        self
    }

    /// The first finding's message gives this fact, such as an amount or a card.
    #[track_caller]
    pub fn mentions(&self, fact: &str) -> &Self {
        let message = self.0["findings"][0]["message"].as_str().unwrap();
        assert!(message.contains(fact), "wanted {fact:?} in {message:?}");
        self
    }

    /// The result is incomplete, and asks just the questions with these codes.
    #[track_caller]
    pub fn asks(&self, codes: &[&str]) -> &Self {
        let questions = self.is("incomplete").0["questions"].as_array().unwrap();
        assert_eq!(Vec::from_iter(questions.iter().map(|it| &it["code"])), codes);
        self
    }

    #[track_caller]
    pub fn owes(&self, amount: &str) -> &Self {
        assert_eq!(self.is("fail").0["owed"][0]["amount"], amount);
        self
    }

    #[track_caller]
    pub fn says(&self, field: &str, words: &str) -> &Self {
        assert!(
            self.0[field].to_string().contains(words),
            "wanted {words:?} in {:#}",
            self.0[field]
        );
        self
    }
}

/// `base` with the fields of `changes`. A null takes a field away.
pub fn with(base: &Value, changes: Value) -> Value {
    let mut merged = base.as_object().unwrap().clone();
    merged.extend(changes.as_object().unwrap().clone());
    merged.retain(|_, value| !value.is_null());
    merged.into()
}

pub fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap().replace("\r\n", "\n")
}

/// Each Rust file under `src/`, with its text.
pub fn sources() -> Vec<(PathBuf, String)> {
    let (mut paths, mut sources) = (vec![PathBuf::from(ROOT).join("src")], Vec::new());
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
            sources.push((path, text));
        }
    }
    assert!(sources.len() > 100, "the source was not found");
    sources
}

/// Compares a text with its copy in the repository. `BJVERIFY_UPDATE=1` rewrites the copy.
#[track_caller]
pub fn is_pinned(path: &str, text: &str) {
    if std::env::var_os("BJVERIFY_UPDATE").is_some() {
        std::fs::write(format!("{ROOT}/{path}"), text).unwrap();
    }
    let pinned = read(path);
    let differing = pinned.lines().zip(text.lines()).find(|(old, new)| old != new);
    assert!(
        pinned == text,
        "{path} differs at {differing:#?}; if that is meant, run again with BJVERIFY_UPDATE=1"
    );
}

/// Two shoes of two-deck `v1` blackjack, dealt by the independent model.
pub fn example_epoch() -> Value {
    serde_json::from_str(&read("vectors/examples/epoch.json")).unwrap()
}

pub fn example_round() -> Value {
    serde_json::from_str(&read("vectors/examples/round.json")).unwrap()
}

pub fn rounds(epoch: &mut Value) -> &mut Vec<Value> {
    epoch["rounds"].as_array_mut().unwrap()
}

pub fn rank(card: &Value) -> String {
    card.as_str().unwrap().trim_end_matches(['C', 'D', 'H', 'S']).to_string()
}

pub fn seed_for(profile: &str, number: u64) -> String {
    format!("{number:016x}{}", &SEED[16..if profile == "liqd" { 32 } else { 64 }])
}

pub fn deal(profile: &str, seed: u64, flags: &str) -> Value {
    run(&format!(
        "deal --profile {profile} --server-seed {} --client-seed player{seed:x}z {flags}",
        seed_for(profile, seed)
    ))
    .json()
}

/// A round with no seed, of which only play and money are checked. It uses `duel`, whose
/// profile must state every rule, so that none is in doubt.
#[track_caller]
pub fn unseeded(rules: &str, round: Value) -> Result {
    let flags: String = rules.split_whitespace().map(|rule| format!(" --rule {rule}")).collect();
    let profile = if round.get("player").is_some() { "housebets" } else { "duel" };
    check(
        &format!("round --profile {profile} --rule insurance=ace{flags}"),
        &with(&json!({"nonce": 1}), round),
    )
}

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn put(&self, name: &str, text: impl ToString) -> &Self {
        std::fs::write(self.path(name), text.to_string()).unwrap();
        self
    }

    pub fn run(&self, arguments: &str) -> Ran {
        execute(
            Command::new(program()).args(arguments.split_whitespace()).current_dir(self.0.path()),
            b"",
        )
    }

    #[track_caller]
    pub fn check(&self, arguments: &str) -> Result {
        Result::of(self.run(&format!("{arguments} --json")))
    }
}

/// Runs a script with the program on its path, stopping at the first failure. Mark a test that calls
/// this `#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]`.
pub fn shell(script: &str, folder: &std::path::Path) -> Ran {
    let mut path = vec![PathBuf::from(program()).with_file_name("")];
    path.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    execute(
        Command::new("bash")
            .args(["-eo", "pipefail", "-c", script])
            .env("PATH", std::env::join_paths(path).unwrap())
            .current_dir(folder),
        b"",
    )
}

/// As the reader takes these epochs from JSON Lines.
pub fn history_of(epochs: impl IntoIterator<Item = (Header, Vec<Round>)>) -> History {
    let mut lines = Vec::new();
    for (header, rounds) in epochs {
        write_epoch(&mut lines, &header, rounds.into_iter().map(Ok), true).unwrap();
        lines.push(b'\n');
    }
    let inputs = [Ok(Input::bytes("history", &lines))];
    History::read(inputs, &Default::default(), &Default::default(), false).unwrap()
}

/// Flags for the seeds whose first rounds at Stake are:
///
/// | Nonce | Player | Dealer | Ends in |
/// |---|---|---|---|
/// | 1 | AC 4C AC 8H 7D | QS 3S 5C | a win |
/// | 2 | JS 2H 3D 8S | 7S 4S | a bust |
/// | 3 | AD QC | 5H QS | a blackjack |
/// | 4 | 3H KD | 4H 7S 4D 5D | a loss |
/// | 7 | KS 10D | 2C 6H AH | a win |
/// | 8 | JD QC | AD 7C | a win |
/// | 11 | 5H 6C 4D | 9S 10S | a loss |
/// | 31 | 4C 10C / 4S 6C 4H | 6D 6S 3S 8C | two wins |
pub const DEMO: &str = "--profile stake --server-seed demo --client-seed me --commitment 2a97516c354b68848cdbd8f54a226a0a55b21ed138e207ad6c5cbb9c00aa5aea";
pub const DEMO_HASH: &str = "2a97516c354b68848cdbd8f54a226a0a55b21ed138e207ad6c5cbb9c00aa5aea";

/// Checks some rounds of those seeds.
#[track_caller]
pub fn demo_sheet(flags: &str, sheet: impl AsRef<[u8]>) -> Result {
    Result::of(feed(&format!("epoch - --json --allow-gaps {DEMO} {flags}"), sheet))
}
