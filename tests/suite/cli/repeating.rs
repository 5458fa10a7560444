//! The command in an audit's report repeats the audit, on copies with the names in appendix A.

use crate::support::*;
use bjverify::core::Hash;
use serde_json::{Value, json};

const PLAN: &str = "findings.nonces.status = 'fixed'";
/// It has no `name`, so it takes that of its file.
const PROFILE: &str = "extends = 'duel'";

/// Each number gives another seed pair, with that many rounds.
fn record(number: u64) -> String {
    deal("duel", number, &format!("--shoes {number}")).to_string()
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

/// Takes out what depends on the paths that were typed.
fn without_paths(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|key, _| !["file", "command"].contains(&key.as_str()));
            fields.values_mut().for_each(without_paths);
        }
        Value::Array(items) => items.iter_mut().for_each(without_paths),
        _ => {}
    }
}

/// Audits the files, then does as the report tells its reader. Returns the command's arguments.
#[track_caller]
fn repeated(files: &[(&str, &str)], arguments: &str) -> String {
    let (auditor, reader) = (Folder::new(), Folder::new());
    for (path, text) in files {
        std::fs::create_dir_all(auditor.path(path).parent().unwrap()).unwrap();
        auditor.put(path, text);
    }
    let audit = |command: &str, folder: &Folder| {
        let mut result = shell(&format!("{command} --json --html r.html"), &folder.path("")).json();
        without_paths(&mut result);
        (result, std::fs::read_to_string(folder.path("r.html")).unwrap())
    };
    let (result, page) = audit(&format!("bjverify audit --quick {arguments}"), &auditor);
    assert!(!page.contains("alice"), "the report names a folder");

    let appendix = page.split_once("Appendix: files").unwrap().1;
    for row in between(appendix, "<tbody>", "</tbody>").split_terminator("</tr>") {
        let (name, hash) = (between(row, "<td>", "</td>"), between(row, "<code>", "</code>"));
        let has_hash = |text: &str| Hash::Sha256.of(text.as_bytes()).to_string() == hash;
        // A built-in profile has a row and no file.
        if let Some((_, text)) = files.iter().find(|(_, text)| has_hash(text)) {
            assert!(!reader.path(name).exists(), "two files are called {name}");
            reader.put(name, text);
        }
    }
    let command = between(appendix, "<pre>", "</pre>");
    let stdin = if reader.path("standard input").exists() { "< 'standard input'" } else { "" };
    assert_eq!(audit(&format!("{command} {stdin}"), &reader).0, result, "{command}");
    command.strip_prefix("bjverify audit --quick ").unwrap().into()
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn records_of_one_name_are_numbered_and_folders_are_listed_file_by_file() {
    let [one, two, three] = [1, 2, 3].map(record);
    let files = [("alice/a/c.json", &*one), ("alice/b/a/c.json", &two), ("alice/b/d/a", &three)];
    for (typed, shared) in [
        ("alice/a/c.json alice/b/a/c.json", "c.json 'c.json (2)'"),
        ("alice/a \"$PWD/alice/b/a/\"", "c.json 'c.json (2)'"),
        ("alice/a --allow-gaps alice/b/d/a", "c.json ./a --allow-gaps"),
        ("alice/a/c.json ./alice/a/c.json alice/a", "c.json"),
        ("- alice/a < alice/b/a/c.json", "- c.json"),
    ] {
        assert_eq!(repeated(&files, typed), shared);
    }
    assert_eq!(repeated(&files[..2], "."), "c.json 'c.json (2)'");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn a_name_clashes_with_no_numbered_name_no_other_case_and_no_flag() {
    let [one, two, three, four] = [1, 2, 3, 4].map(record);
    let files = [("a/c.json", &*one), ("b/C.json", &two), ("c.json (2)", &three), ("a/-", &four)];
    assert_eq!(
        repeated(&files, "a/c.json b/C.json 'c.json (2)' a/-"),
        "c.json 'C.json (2)' 'c.json (2) (2)' ./-"
    );
    assert_eq!(
        repeated(&files, "'c.json (2)' a/c.json b/C.json"),
        "'c.json (2)' c.json 'C.json (3)'"
    );
    assert_eq!(
        repeated(&[("a/-q.json", &one), ("a/x\ny.json", &two)], "a"),
        r"./-q.json 'x\u{a}y.json'"
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn files_of_every_role_keep_apart() {
    let probe = run(&format!("probe --json --budget 2 -- {} dealer --profile duel", program())).out;
    let (one, two, three) = (record(1), record(2), record(3));
    let (chart, seeds) = (run("rtp --profile duel --show-strategy").out, seed_for("duel", 1));
    let hidden = with(&one.parse().unwrap(), json!({"server_seed": null})).to_string();
    let files = [
        ("alice/1/duel.json", &*hidden),
        ("alice/2/duel.json", PLAN),
        ("alice/3/duel.json", PROFILE),
        ("alice/4/duel.json", &seeds),
        ("alice/5/duel.json", &probe),
        ("alice/6/duel.json", &two),
        ("alice/6/more/duel.json", &three),
        ("alice/stake", PROFILE),
        ("alice/basic", &chart),
    ];
    assert_eq!(
        repeated(
            &files,
            "alice/1 --plan=alice/2/duel.json --profile alice/3/duel.json --seeds alice/4/duel.json \
             --live alice/5/duel.json --original alice/6"
        ),
        "'duel.json (7)' '--plan=duel.json (2)' --profile duel.json --seeds 'duel.json (3)' \
         --live 'duel.json (6)' --original 'duel.json (4)' --original 'duel.json (5)'"
    );
    assert_eq!(
        repeated(&files, "alice/6/more --profile alice/stake --strategy alice/basic"),
        "duel.json --profile ./stake --strategy ./basic"
    );
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn a_value_that_only_looks_like_a_path_is_kept_and_an_unused_seed_is_not() {
    let dealt = run(&format!("deal --profile duel --server-seed {SEED} --client-seed docs/x"));
    let record = with(&dealt.json(), json!({"client_seed": null, "server_seed": null})).to_string();
    let files = [("alice/c.json", &*record), ("docs/x", "text"), ("basic", "text")];
    let flags =
        format!("--client-seed docs/x --strategy basic --profile duel --server-seed {SEED}");
    assert_eq!(
        repeated(&files, &format!("alice {flags} --server-seed=alice")),
        format!("c.json {flags} --server-seed=SEED_LEFT_OUT")
    );
}
