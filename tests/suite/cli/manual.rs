//! What the README, the docs and `--help` show is true.

use crate::support::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

fn pages() -> Vec<String> {
    let names = std::fs::read_dir(format!("{ROOT}/docs"))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names
        .filter(|name| name.ends_with(".md"))
        .map(|name| format!("docs/{name}"))
        .chain(["README.md".into()])
        .collect()
}

/// Each fenced block, with the words after its opening fence.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

fn uses_jq(name: &str) -> bool {
    blocks(&read(name)).iter().any(|&(kind, text)| kind == "console" && text.contains("jq "))
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn every_example_runs_and_prints_what_is_shown() {
    run_examples(pages().into_iter().filter(|name| !uses_jq(name)));
}

#[test]
#[ignore = "needs jq and a POSIX shell"]
fn every_example_runs_on_the_pages_that_use_jq() {
    run_examples(pages().into_iter().filter(|name| uses_jq(name)));
}

/// A `console` block is run, and must print each line shown, in order. A block marked `file=NAME`
/// is saved first.
fn run_examples(pages: impl Iterator<Item = String>) {
    let mut count = 0;
    for name in pages {
        let (page, folder) = (read(&name), Folder::new());
        shell(&format!("cp -R '{ROOT}/vectors' ."), &folder.path(""));
        for (kind, text) in blocks(&page) {
            if let Some((_, file)) = kind.split_once("file=") {
                folder.put(file, text);
            }
            let examples = format!("\n{text}");
            if kind != "console" {
                continue;
            }
            for example in examples.split("\n$ ").skip(1) {
                let length =
                    example.lines().take_while(|line| line.ends_with(['\\', '|'])).count() + 1;
                let command = example
                    .lines()
                    .take(length)
                    .collect::<Vec<_>>()
                    .join("\n")
                    .replace("cargo run --", "bjverify");
                let ran = shell(&command, &folder.path(""));
                let printed = ran.err.clone() + &ran.out;
                let mut lines = printed.lines();
                for shown in example.lines().skip(length).filter(|line| !["", "…"].contains(line))
                {
                    assert!(
                        lines.any(|line| line.starts_with(shown.trim_end_matches('…'))),
                        "{name}: `{command}` does not print {shown:?}:\n{printed}"
                    );
                }
                assert!(
                    ran.code == 0 || example.lines().count() > length,
                    "{name}: `{command}` gave {ran:?}"
                );
                count += 1;
            }
        }
    }
    assert!(count > 7, "only {count} examples were found");
}

/// The anchor that GitHub gives each heading of a page.
fn anchors(page: &str) -> Vec<String> {
    let prose = page.split("```").step_by(2).flat_map(str::lines);
    let headings = prose.filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        title.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let others = ["CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md"].map(String::from);
    for name in pages().into_iter().chain(others) {
        let (page, own_path) = (read(&name), Path::new(ROOT).join(&name));
        let links = page.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path =
                if file.is_empty() { own_path.clone() } else { own_path.with_file_name(file) };
            assert!(path.exists(), "{name} links to {link}");
            if !anchor.is_empty() {
                let target = std::fs::read_to_string(path).unwrap();
                assert!(anchors(&target).contains(&anchor.into()), "{name} links to {link}");
            }
        }
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn every_help_ends_with_an_example_that_runs() {
    let program = bjverify::cli::command();
    for command in program.get_subcommands().map(|command| command.get_name()).chain([""]) {
        let help = run(&format!("{command} --help")).out;
        let ran = shell(
            help.split_once("Example:\n").expect(command).1,
            &Folder::new().path("").with_file_name(""),
        );
        assert!(ran.code == 0 && !ran.out.is_empty(), "{command}: {ran:?}");
    }
    assert!(
        run("man").out.contains("VERIFY-EPOCH")
            && run("completions zsh").out.contains("--allow-gaps")
    );
}

/// Every format that `bjverify schema` takes.
fn schema_names() -> Vec<String> {
    let program = bjverify::cli::command();
    let format = program.find_subcommand("schema").unwrap().get_positionals().next().unwrap();
    format.get_possible_values().iter().map(|value| value.get_name().into()).collect()
}

#[test]
fn the_published_schemas_are_current() {
    for format in schema_names() {
        is_pinned(&format!("docs/schemas/{format}.json"), &run(&format!("schema {format}")).out);
    }
}

/// Ajv, in its default mode, refuses a format that it does not know and warns of a list of types.
#[test]
fn no_schema_has_a_format_or_a_union_of_types() {
    fn walk(value: &Value, name: &str) {
        // A property that is called `format` has an object for its schema.
        assert!(!value["format"].is_string(), "{name}: {value}");
        let types = value["type"].as_array().into_iter().flatten();
        assert!(types.filter(|it| *it != "null").count() <= 1, "{name}: {value}");
        let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
        fields.chain(value.as_array().into_iter().flatten()).for_each(|part| walk(part, name));
    }
    for name in schema_names() {
        walk(&run(&format!("schema {name}")).json(), &name);
    }
}

#[test]
fn the_manual_names_every_setting_field_and_check() {
    use bjverify::record::{Fields, Flat, HandRecord, Wager};
    let manual: String = pages().iter().map(|name| read(name)).collect();
    let settings = bjverify::profile::Key::NAMES.iter().copied();
    let names = settings
        .chain(Flat::keys())
        .chain(HandRecord::keys())
        .chain(Wager::keys())
        .chain(bjverify::verdict::Check::WORDS.iter().copied());
    assert_eq!(
        names.filter(|name| !manual.contains(&format!("`{name}`"))).collect::<Vec<_>>(),
        [""; 0]
    );
}

/// Each code in the source, from the arms of every `fn code`.
fn codes_in_source() -> BTreeSet<String> {
    let mut codes = BTreeSet::new();
    for (_, source) in sources() {
        for rest in source.split("fn code(&self) -> &'static str {").skip(1) {
            let body = rest.split("\n    }").next().unwrap();
            codes.extend(body.split('"').skip(1).step_by(2).map(String::from));
        }
    }
    codes
}

#[test]
fn the_manual_lists_exactly_the_codes_that_findings_have() {
    let codes = codes_in_source();
    let page = read("docs/findings.md");
    let first_cells = page.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let listed: BTreeSet<String> =
        first_cells.flat_map(|cell| cell.split('`').step_by(2)).map(String::from).collect();
    assert!(codes.contains("nonce-missing") && codes.contains("cards-unlikely"));
    assert_eq!(
        codes.symmetric_difference(&listed).collect::<Vec<_>>(),
        [""; 0],
        "see docs/findings.md"
    );
}
