//! An output replaces only an earlier output of its own kind, and shows nothing private.

use crate::support::tables::*;
use crate::support::*;
use serde_json::json;

/// Each writes the file `out`.
const WRITERS: [(&str, &str); 9] = [
    ("page", "epoch a.json --html out"),
    ("page", "review a.json --html out"),
    ("page", "audit a.json --quick --html out"),
    ("junit", "epoch a.json --junit out"),
    ("junit", "vectors --junit out"),
    ("findings", "audit a.json --quick --findings out"),
    ("conversion", "convert a.json --lines -o out"),
    ("conversion", "convert a.json --nonce 2 -o out"),
    ("profile", "identify a.json -o out"),
];

fn with_a_record() -> Folder {
    let folder = Folder::new();
    folder.put("a.json", deal("stake", 1, "--shoes 5"));
    folder
}

fn liqd() -> Vec<String> {
    dealer("--profile liqd")
}

#[test]
fn an_output_replaces_its_own_kind_and_no_other() {
    let folder = with_a_record();
    let written = |(kind, command): (&'static str, &str)| {
        folder.put("out", "");
        assert_eq!(folder.run(command).code, 0, "{command}");
        (kind, folder.text("out"))
    };
    let mut earlier = Vec::from(WRITERS.map(written));
    folder.put("out", "").play("capture --rounds 2 -o out", &liqd());
    earlier.push(("capture", folder.text("out")));
    for other in [&folder.text("a.json"), "<!DOCTYPE html><p>My bets", "nonce,cards\n1,7H\n", "\n"]
    {
        earlier.push(("the user's", other.into()));
    }
    for (kind, command) in WRITERS {
        for (held, text) in &earlier {
            let ran = folder.put("out", text).run(command);
            if *held == kind {
                assert_eq!(ran.code, 0, "{command}: {ran:?}");
            } else {
                ran.is_refused("--force");
                assert_eq!(folder.text("out"), *text, "{command} over {held}");
            }
        }
        assert_eq!(folder.put("out", "mine").run(&format!("{command} --force")).code, 0);
        assert_ne!(folder.text("out"), "mine", "{command}");
    }
}

#[test]
fn not_even_force_replaces_an_input_or_another_output() {
    let folder = with_a_record();
    let record = folder.text("a.json");
    folder
        .run("convert a.json -o ./a.json --force")
        .is_refused("is also one of the files being read");
    folder.run("epoch a.json --html x --junit ./x --force").is_refused("two outputs");
    assert_eq!(folder.text("a.json"), record);
    assert!(!folder.path("x").exists());
}

#[test]
fn deal_and_emitted_vectors_replace_what_they_are_told_to() {
    for command in ["deal --profile stake --server-seed s --client-seed c", "vectors --emit"] {
        let folder = Folder::new();
        assert_eq!(folder.put("out", "mine").run(&format!("{command} -o out")).code, 0);
        assert!(folder.text("out").contains("server_seed"));
    }
}

#[test]
fn capture_probe_and_dealer_replace_no_record() {
    let folder = with_a_record();
    let one_line = folder
        .run("deal --profile liqd --server-seed 00000000000000000000000000000000 --client-seed c");
    let one_line = one_line.out.replace('\n', "");
    folder.play("probe --budget 0.1 -o probed", &liqd());
    for text in [&one_line, &one_line[..60], &folder.text("a.json"), &folder.text("probed")] {
        for command in ["capture --rounds 2 -o out", "probe -o out", "probe --html out"] {
            folder.put("out", text).play(command, &liqd()).is_refused("was not overwritten");
            assert_eq!(folder.text("out"), text, "{command}");
        }
        folder.run("dealer --state out").is_refused("was not overwritten");
        assert_eq!(folder.text("out"), text);
    }
    folder
        .put("new.journal", "[1, 2]")
        .play("capture --rounds 2 -o new", &liqd())
        .is_refused("new.journal");
    assert_eq!(folder.text("new.journal"), "[1, 2]");

    assert_eq!(folder.play("capture --rounds 2 -o out --force", &liqd()).code, 0);
    assert_eq!(folder.check("epoch out").is("pass").0["counts"]["rounds"], 2);
}

#[test]
fn carrying_on_keeps_a_last_line_that_lost_its_line_break_and_anybodys_note() {
    let (folder, table) = (Folder::new(), dealer("--profile liqd --state table"));
    let long = "capture --rounds 100000 --stake 1 --bet perfect_pairs -o c";
    folder.play(&format!("{long} --max-loss 10"), &table);
    let stopped = folder.text("c");

    let annotated = format!("{stopped}ask support about this");
    folder.put("c", &annotated).play(long, &table).is_refused("remove it");
    assert_eq!(folder.text("c"), annotated);

    // Even --force carries on with a capture that is under way.
    folder.put("c", stopped.trim_end()).play(&format!("{long} --finish --force"), &table);
    assert!(folder.text("c").starts_with(&stopped));
    folder.check("epoch c").is("pass");
}

#[test]
fn a_checks_own_outputs_in_the_folder_change_no_result() {
    let folder = with_a_record();
    let audit = "audit . --quick --html r.html --junit r.xml --findings f.csv --json";
    let first = folder.run(audit);
    let again = folder.put("result.json", &first.out).run(audit);
    assert_eq!((again.code, again.out), (0, first.out));
}

#[test]
fn no_page_shows_a_seed_that_fits_no_record() {
    let folder = with_a_record();
    folder.put("seeds.txt", "listed-secret\n");
    for command in ["epoch", "review", "audit --quick --findings f.csv"] {
        let seeds = "--server-seed typed-secret --server-seed=joined-secret --seeds seeds.txt";
        let ran = folder.run(&format!("{command} a.json {seeds} --html p.html --junit p.xml"));
        assert_eq!(ran.code, 3, "{ran:?}");
        let shared = ["p.html", "p.xml", "f.csv"].map(|name| folder.text(name)).concat();
        assert!(
            shared.contains("of the 3 that you gave") && !shared.contains("-secret"),
            "{command}"
        );
    }
}

#[test]
fn no_cell_of_the_findings_is_a_formula_whatever_the_separator() {
    let folder = Folder::new();
    for id in ["a;=6*7;", "a,=6*7", "=6*7", "a; +6*7", "a;\"=6*7\";", "a\t@SUM(1)"] {
        let mut record = deal("stake", 1, "--shoes 2");
        record["rounds"][0] = with(&record["rounds"][0], json!({"id": id, "payout": "77"}));
        folder.put("a.json", record).run("audit a.json --quick --findings f.csv");
        let sheet = folder.text("f.csv");
        let mut rows = csv::Reader::from_reader(sheet.as_bytes());
        let row = rows.records().next().unwrap().unwrap();
        assert!(row[11].contains(&id[id.len() - 1..]), "{id}: {row:?}");
        for cell in row.iter().chain(sheet.split([';', '\t'])) {
            let start = cell.trim_start_matches([' ', '"']);
            assert!(!start.starts_with(['=', '+', '-', '@']), "{id}: {cell}");
        }
    }
}

#[test]
fn a_file_that_is_redirected_to_standard_input_is_an_input() {
    let folder = with_a_record();
    let record = folder.text("a.json");
    let run_on_it = |arguments: &str| {
        let mut command = std::process::Command::new(program());
        command.args(arguments.split(' ')).current_dir(folder.path(""));
        command.stdin(std::fs::File::open(folder.path("a.json")).unwrap()).output().unwrap()
    };
    assert_eq!(run_on_it("convert - -o a.json --force").status.code(), Some(2));
    assert_eq!(folder.text("a.json"), record);
    let twice: serde_json::Value =
        serde_json::from_slice(&run_on_it("epoch - a.json --json").stdout).unwrap();
    assert_eq!((&twice["verdict"], &twice["counts"]["rounds"]), (&"pass".into(), &5.into()));
    assert_eq!(run_on_it("convert - -o b.json").status.code(), Some(0));
}

#[test]
fn identify_does_not_overwrite_a_profile_that_was_edited() {
    let folder = with_a_record();
    assert_eq!(folder.run("identify a.json -o p.toml").code, 0);
    let written = folder.text("p.toml");
    for edited in [written.replace("custom", "mine"), format!("{written}# Asked support.\n")] {
        folder.put("p.toml", &edited).run("identify a.json -o p.toml").is_refused("--force");
        assert_eq!(folder.text("p.toml"), edited);
    }
}
