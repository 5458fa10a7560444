//! Adapters that go wrong, and the manual's example of one that does not.

use crate::support::tables::*;
use crate::support::*;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

const CAPTURE: &str = "capture --rounds 20 -o c.jsonl --timeout 4";
const MISHAPS: [(&str, &str); 7] = [
    ("dies", "the adapter ended"),
    ("hangs", "no answer"),
    ("logs", "no answer"),
    ("floods", "floods its output"),
    ("repeats", "an answer that no request is waiting for"),
    ("babbles", "no JSON-RPC answer"),
    ("garbles", "the adapter's answer to"),
];

#[test]
#[ignore = "needs Python 3.10"]
fn a_mishap_is_named_and_loses_nothing() {
    for_each(&MISHAPS, |(mishap, words)| {
        let (folder, honest) = (Folder::new(), dealer("--profile liqd --state table.jsonl"));
        let ran = folder.play(CAPTURE, &relay(mishap, 30, honest.clone()));
        ran.is_refused(words);
        assert!(ran.err.len() < 5000 && !ran.err.contains('\x1b'), "{mishap}: {ran:?}");
        let kept = folder.text("c.jsonl");
        assert!(kept.lines().count() > 2);
        assert_eq!(folder.play(CAPTURE, &honest).code, 0, "{mishap}");
        assert!(folder.text("c.jsonl").starts_with(&kept));
        assert_eq!(folder.check("epoch c.jsonl").is("pass").0["counts"]["rounds"], 20);
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_mishap_accuses_no_table_and_shows_no_session() {
    for_each(&MISHAPS, |(mishap, words)| {
        let ran = Folder::new().play("probe --json --timeout 4", &relay(mishap, 30, table(&[])));
        assert!(!format!("{ran:?}").contains("secret-token"), "{mishap}: {ran:?}");
        Result::of(ran).is("incomplete").says("findings", words);
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_careless_adapter_gets_neither_a_pass_nor_an_accusation() {
    let slips = [
        ("keep_up_card", "without the dealer's cards"),
        ("empty_raw", "whole answer as `raw`"),
        ("refuse_in_result", "names no retired pair"),
    ];
    for_each(&slips, |(slip, words)| {
        let adapter = relay(slip, 0, dealer("--profile liqd"));
        let ran = Folder::new().play("probe --json --tries 2 --budget 6", &adapter);
        let result = Result::of(ran);
        result.is("incomplete").says("findings", words);
        // The relay answers in turn, which matters once a race has been tried.
        if result.0["halted"].as_str().is_none_or(|halt| !halt.contains(words)) {
            result.says("summary", "never raced");
        }
    });
}

#[test]
fn what_is_no_adapter_is_named() {
    let folder = Folder::new();
    folder.play("probe", &["no-such-program".into()]).is_refused("cannot start the adapter");
    folder.play("probe", &[program(), "--version".into()]).is_refused("no JSON-RPC answer");
}

#[test]
#[ignore = "needs Linux and Python 3.10"]
fn no_process_outlives_a_hung_adapter() {
    assert!(std::fs::exists("/proc/self/stat").unwrap(), "this test needs Linux's /proc");
    let folder = Folder::new();
    folder.play(CAPTURE, &relay("hangs", 9, dealer(""))).is_refused("no answer");
    let pids = folder.text("pids");
    assert_eq!(pids.split(' ').count(), 2);
    for pid in pids.split(' ') {
        let state = || std::fs::read_to_string(format!("/proc/{pid}/stat"));
        wait_until(|| state().ok().is_none_or(|state| state.contains(") Z")));
    }
}

/// What http_table.py wants before it lets a request through.
const GATES: [(&str, &str); 2] =
    [("KANI_API_KEY", "right-api-key"), ("KANI_ORIGIN", "http://localhost:5173")];

/// The server, which ends when its input closes, and the manual's adapter for it.
fn http_table() -> (Child, Vec<String>) {
    let script = python("tests/tables/http_table.py", &[]);
    let mut server = Command::new(&script[0]);
    let mut server =
        server.args(&script[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    (server, python("docs/adapters/kanicasino.py", &[&address]))
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_manuals_adapter_names_the_setting_that_is_missing_or_wrong() {
    let (mut server, adapter) = http_table();
    for (name, _) in GATES {
        for value in [None, Some("not-this-one"), Some("not-this-one\nor-this")] {
            let folder = Folder::new();
            let mut command = folder.at_table(CAPTURE, &adapter);
            command.envs(GATES).env("KANI_ACCOUNTS", r#"{"ann": "right"}"#).env("no_proxy", "*");
            command.env_remove(name).envs(value.map(|value| (name, value)));
            let ran = execute(&mut command, b"");
            ran.is_refused(name);
            assert!(!ran.err.contains("not-this-one") && !ran.err.contains("right-api-key"));
        }
    }
    drop(server.stdin.take());
    server.wait().unwrap();
}

#[test]
#[ignore = "needs Python 3.10"]
fn the_manuals_adapter_carries_a_capture_and_a_probe() {
    let (folder, (mut server, adapter)) = (Folder::new(), http_table());
    let play = |arguments: &str, password: &str| {
        let accounts = format!(r#"{{"ann": "{password}", "bob": "{password}"}}"#);
        let mut command = folder.at_table(arguments, &adapter);
        execute(command.envs(GATES).env("KANI_ACCOUNTS", accounts).env("no_proxy", "*"), b"")
    };

    play(CAPTURE, "wrong").is_refused("`login`");
    assert_eq!(play("capture --epochs 2 --rounds 60 --stake 2 -o c.jsonl", "right").code, 0);
    folder.check("epoch c.jsonl").is("pass").counts("cards", 120, 0);
    // The server has no idempotency keys and no round ids.
    let probed = Result::of(play("probe --json --tries 2", "right"));
    let findings = probed.0["findings"].as_array().unwrap().iter();
    let mut named: Vec<_> = findings
        .flat_map(|it| it["tests"].as_array().unwrap())
        .map(|test| test.as_str().unwrap())
        .collect();
    named.sort();
    assert_eq!(
        named,
        ["IDEMP-001", "IDEMP-003", "IDEMP-004", "RACE-014"],
        "{:#}",
        probed.0["findings"]
    );
    drop(server.stdin.take());
    server.wait().unwrap();
}

#[test]
#[cfg_attr(not(windows), ignore = "needs Windows")]
fn an_adapter_that_is_a_cmd_file_is_found_by_its_bare_name() {
    let folder = Folder::new();
    folder.put("my-table.cmd", format!("@\"{}\" dealer %*\r\n", program()));
    let adapter = ["my-table", "--profile", "liqd"].map(String::from);
    let mut capture = folder.at_table("capture --rounds 3 -o c.jsonl", &adapter);
    let ran = execute(capture.env("PATH", folder.path("")), b"");
    assert_eq!(ran.code, 0, "{ran:?}");
    folder.check("epoch c.jsonl").is("pass");
}
