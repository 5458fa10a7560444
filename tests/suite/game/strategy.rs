//! Charts, and the files that hold them.

use crate::game::engine::rules;
use crate::support::*;
use bjverify::game::Chart;

/// The audit's chart, with the usual surrenders, written out from its description.
const AUDIT_CHART: &str = "dealer 2 3 4 5 6 7 8 9 10 A
hard 4-8 H H H H H H H H H H
hard 9 H Dh Dh Dh Dh H H H H H
hard 10 Dh Dh Dh Dh Dh Dh Dh Dh H H
hard 11 Dh Dh Dh Dh Dh Dh Dh Dh Dh H
hard 12 H H S S S H H H H H
hard 13-14 S S S S S H H H H H
hard 15 S S S S S H H H Rh H
hard 16 S S S S S H H Rh Rh Rh
hard 17-21 S S S S S S S S S S
soft 12 H H H H H H H H H H
soft 13-14 H H H Dh Dh H H H H H
soft 15-16 H H Dh Dh Dh H H H H H
soft 17 H Dh Dh Dh Dh H H H H H
soft 18 S Ds Ds Ds Ds S S H H H
soft 19-20 S S S S S S S S S S
pair 2 P P P P P P - - - -
pair 3 P P P P P P - - - -
pair 4 - - - P P - - - - -
pair 6 P P P P P - - - - -
pair 7 P P P P P P - - - -
pair 8 P P P P P P P P P P
pair 9 P P P P P - P P - -
pair A P P P P P P P P P P";

#[test]
fn basic_strategy_is_the_audits_chart_adapted_to_the_rules() {
    let base = AUDIT_CHART.parse::<Chart>().unwrap().to_string();
    let changed = |changes: &str| {
        let chart = Chart::basic(&rules(changes)).to_string();
        let rows = chart.lines().filter(|line| !base.lines().any(|same| same == *line));
        rows.map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>()
    };
    assert_eq!(Chart::basic(&rules("")), AUDIT_CHART.parse().unwrap());
    let hits_soft_17 = [
        "hard 11 Dh Dh Dh Dh Dh Dh Dh Dh Dh Dh",
        "hard 15 S S S S S H H H Rh Rh",
        "hard 17 S S S S S S S S S Rs",
        "soft 18 Ds Ds Ds Ds Ds S S H H H",
        "soft 19 S S S S Ds S S S S S",
        "pair 8 P P P P P P P P P Rp",
    ];
    assert_eq!(changed("dealer_hits_soft_17=true"), hits_soft_17);
    let no_double = [
        "pair 2 - - P P P P - - - -",
        "pair 3 - - P P P P - - - -",
        "pair 4 - - - - - - - - - -",
        "pair 6 - P P P P - - - - -",
    ];
    assert_eq!(changed("double_after_split=false"), no_double);
    assert_eq!(
        changed("peek=false"),
        [
            "hard 11 Dh Dh Dh Dh Dh Dh Dh Dh H H",
            "pair 8 P P P P P P P P H H",
            "pair A P P P P P P P P P H"
        ]
    );
}

#[test]
fn a_printed_strategy_reads_back_with_the_same_edge() {
    let folder = Folder::new();
    for strategy in ["basic", "optimal"] {
        let table = "rtp --decks 1 --rule surrender=late";
        folder.put(
            "chart.txt",
            folder.run(&format!("{table} --strategy {strategy} --show-strategy")).out,
        );
        let [named, from_file] = [strategy, "chart.txt"].map(|strategy| {
            folder.run(&format!("{table} --strategy {strategy} --json")).json()["edge"]
                .as_f64()
                .unwrap()
        });
        assert!((named - from_file).abs() < 1e-14, "{strategy}: {named} against {from_file}");
    }
}

#[test]
fn columns_may_come_in_any_order() {
    let ace_first = |line: &str| {
        let mut words: Vec<&str> = line.split(' ').collect();
        let cells = words.len() - 10;
        words[cells..].rotate_right(1);
        words.join(";").to_lowercase() + " # a remark\r\n"
    };
    assert_eq!(
        AUDIT_CHART.lines().map(ace_first).collect::<String>().parse::<Chart>().unwrap(),
        AUDIT_CHART.parse().unwrap()
    );
}

#[test]
fn a_wrong_chart_gets_its_line_and_cause() {
    for (from, to, cause) in [
        ("hard 9 H Dh", "hard 9 H X", "line 3: \"X\" is not a chart entry"),
        ("hard 9 H Dh", "hard 9 H D", "must end in h or s"),
        ("hard 9 H Dh", "hard 9 H Ph", "only a pair row"),
        ("hard 9 H Dh", "hard 9 H", "ten cells"),
        ("hard 9", "hard 8", "given twice"),
        ("hard 4-8", "hard 5-8", "no row \"hard 4\""),
        ("hard 4-8", "hard 3-8", "from 4 to 21"),
        ("hard 4-8", "hard 8-4", "from 4 to 21"),
        ("hard 17-21", "hard 17-22", "from 4 to 21"),
        ("hard 17-21 S", "hard 17-21 H", "21 always stands"),
        ("10 A", "10 K", "each of 2 to 10 and A once"),
        ("soft 12", "firm 12", "starts with dealer"),
    ] {
        let error = AUDIT_CHART.replacen(from, to, 1).parse::<Chart>().unwrap_err().message;
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_pair_that_is_not_split_is_played_by_its_total() {
    use bjverify::game::Cell;
    use bjverify::game::blackjack::{Action, Actions};
    let all = Actions::default()
        .with(Action::Surrender, true)
        .with(Action::Split, true)
        .with(Action::Double, true);
    let (double, surrender) =
        (Cell { double: true, ..Cell::default() }, Cell { surrender: true, ..Cell::default() });
    let split = Cell { split: true, ..Cell::default() };
    for (pair, total, action) in [
        (double, Cell::default(), Action::Double),
        (double, double, Action::Double),
        (Cell::default(), surrender, Action::Surrender),
        (surrender, surrender, Action::Surrender),
        (split, surrender, Action::Split),
    ] {
        assert_eq!(pair.before(total).choose(all), action);
    }
}
