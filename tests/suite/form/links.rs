use crate::support::*;
use bjverify::form::link;

const SEEDS: &str = "--profile stake --server-seed demo --client-seed me --nonce 7";

#[test]
fn the_program_writes_the_flags_as_a_link_that_ends_with_its_mode() {
    let flags = "--decks 6 --rule peek=false --bet 21+3=1:0 --stake 0.10 --exact";
    let ran = run(&format!("link --page https://casino.example/v.html {SEEDS} {flags}"));
    assert_eq!(
        ran.out,
        "https://casino.example/v.html#bet.21%2B3=1%3A0&client-seed=me&exact=on&nonce=7&profile=stake\
         &rule=decks%3D6%0Apeek%3Dfalse&server-seed=demo&stake=0.10&mode=hand\n"
    );
    run("link --profile stake").is_refused("needs --server-seed");
    run(&format!("link {SEEDS} --page v.html#top")).is_refused("without a #");
}

#[test]
fn a_link_from_a_file_has_neither_its_notes_nor_a_profiles_path() {
    let folder = Folder::new();
    folder.put("secret-name.toml", "extends = \"liqd\"\n");
    let round = include_str!("../../../vectors/examples/round.json");
    folder.put("round.json", round.replace("\"note\": \"", "\"note\": \"private "));
    let ran = folder.run("link round.json --profile secret-name.toml");
    assert!(ran.out.contains("profile-text=extends") && ran.out.contains("7H"), "{}", ran.err);
    assert!(!ran.out.contains("private") && !ran.out.contains("secret-name"), "{}", ran.out);
}

#[test]
fn a_link_that_is_not_whole_and_clear_is_refused() {
    for (fragment, cause) in [
        (
            "nonce=1&payuot=2&mode=hand",
            "unknown parameter \"payuot\", so nothing was checked; did you mean \"payout\"",
        ),
        ("record=%7B%7D&payout=2&mode=files", "unknown parameter \"payout\""),
        ("rule.decks=6&mode=hand", "unknown parameter"),
        ("nonce=1&nonce=2&mode=hand", "\"nonce\" twice"),
        ("hand=7H&player=2C&mode=hand", "both blackjack and baccarat"),
        ("game=baccarat&hand=7H&mode=hand", "names another game"),
        ("nonce=1&payo", "cut short"),
        ("record=%7B%22nonce", "cut short"),
        ("nonce=1&mode=ha", "cut short"),
    ] {
        let refusal = link::read(fragment).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{fragment}: {refusal}");
    }
}

#[test]
fn the_manual_lists_the_parameters_that_a_link_takes() {
    let manual = include_str!("../../../docs/page.md");
    let table = manual.split("| Parameter |").nth(1).unwrap().split("\n\n").next().unwrap();
    let cells = table.lines().skip(2).map(|row| row.split('|').nth(1).unwrap());
    let names: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    for name in names.iter().filter(|name| **name != "mode") {
        let is_taken = |mode| link::read(&format!("{name}=1&mode={mode}")).is_ok();
        assert!(is_taken("hand") || is_taken("files"), "{name}");
    }
    for name in link::parameters(false).chain(link::parameters(true)) {
        assert!(names.contains(&name), "{name}");
    }
}
