//! Other people's data, which stays in the reference folder. `.ci/run` runs these with `--ignored`.

use crate::analysis::simulate::AUDIT_SEEDS;
use crate::support::*;
use bjverify::analysis::{Strategy, ValueCounts, solve};
use bjverify::audit::picked_seeds::{screen, served};
use bjverify::game::Chart;
use bjverify::profile::{Key, Origin};
use serde_json::{Value, json};
use std::sync::LazyLock;

const SHARED: &str = "../shared";

fn shared(path: &str) -> Value {
    serde_json::from_str(&read(&format!("{SHARED}/{path}"))).unwrap()
}

/// A folder with the full-size capture, rebuilt from its seeds, and its plan.
static REBUILT: LazyLock<Folder> = LazyLock::new(|| {
    let folder = Folder::new();
    let rebuilt = shell(
        &format!(
            "python3 -B '{ROOT}/{SHARED}/liqd/rebuild.py' '{ROOT}/{SHARED}/liqd/seeds.json' capture.json"
        ),
        &folder.path(""),
    );
    assert_eq!(rebuilt.code, 0, "{rebuilt:?}");
    folder.put("plan.toml", read(&format!("{SHARED}/liqd/plan.toml")));
    folder
});

#[track_caller]
fn near(value: &Value, expected: f64, tolerance: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() <= tolerance, "{value} against {expected}");
}

#[test]
#[ignore = "needs the reference folder"]
fn liqds_real_rounds_pass() {
    for (file, rounds) in [("epoch0.json", 50), ("sample.json", 32)] {
        Result::of(run(&format!("epoch --json --allow-gaps {SHARED}/liqd/{file}")))
            .is("pass")
            .counts("payout", rounds, 0);
        Result::of(run(&format!("epoch --json {SHARED}/liqd/{file}"))).is("incomplete");
    }
    assert_eq!(
        REBUILT.check("epoch capture.json").is("pass").0["counts"],
        json!({"epochs": 120, "rounds": 6000, "hands": 6401, "cards": 34734})
    );
}

#[test]
#[ignore = "needs the reference folder"]
fn the_operators_vectors_and_stakes_archives_hold() {
    Result::of(run(&format!("vectors --json {SHARED}/operators/vectors.json")))
        .is("pass")
        .counts("payout", 24, 0)
        .counts("commitment", 31, 0);
    let archive = |name: &str, flags: &str| {
        Result::of(run(&format!(
            "epoch --json {SHARED}/operators/stake-archive-{name}.json {flags}"
        )))
    };
    archive(
        "sample",
        "--server-seed abf5e01d286b951bf4ef72b87720aeed3889b467660deeec3a0b1df677282ad6",
    )
    .is("pass")
    .counts("cards", 7, 0);
    for (name, rounds) in [("sample", 7), ("unrevealed", 13)] {
        archive(name, "")
            .is("incomplete")
            .counts("play", rounds, 0)
            .counts("payout", rounds, 0)
            .has("payout", "pass");
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn every_full_precision_edge_agrees() {
    let edges = shared("rtp/edges.json");
    let entries =
        edges["entries"].as_array().unwrap().iter().filter(|entry| entry["tolerance"] == 1e-12);
    let entries: Vec<&Value> = entries.chain(edges["small_shoes"].as_array().unwrap()).collect();
    assert_eq!(entries.len(), 178 + 8);
    for entry in entries {
        let mut settings =
            bjverify::profile::Settings::standard(bjverify::game::Game::Blackjack).clone();
        for (key, value) in entry["rules"].as_object().unwrap() {
            settings
                .set(key.parse().unwrap(), value.to_string().trim_matches('"'), Origin::Given)
                .unwrap();
        }
        let strategy = match entry["strategy"].as_str().unwrap() {
            "cdz-" => Strategy::Optimal,
            "chart-adapted" => Strategy::Chart(Box::new(Chart::basic(&settings.rules))),
            _ => Strategy::Chart(Box::new(Chart::basic(&crate::game::engine::rules("")))),
        };
        let shoe = serde_json::from_value(entry["shoe"].clone())
            .map_or(ValueCounts::of(settings.scheme.decks), ValueCounts::holding);
        let edge = solve(
            &shoe,
            &settings.rules,
            bjverify::analysis::Winnings::of(&settings.pays),
            &strategy,
        )
        .edge;
        assert!((edge - entry["edge"].as_f64().unwrap()).abs() <= 1e-12, "{edge} against {entry}");
    }
}

#[test]
#[ignore = "needs the reference folder"]
fn every_baccarat_edge_agrees() {
    for shoe in shared("rtp/baccarat.json")["shoes"].as_array().unwrap() {
        let bets = [
            ("player", "player"),
            ("banker_5pct_commission", "banker"),
            ("tie_8_to_1", "tie"),
            ("tie_9_to_1", "tie --rule pays.tie=9:1"),
            ("pair_11_to_1", "banker_pair"),
        ];
        for (name, bet) in bets {
            let result =
                run(&format!("rtp --json --decks {} --bet {bet}", shoe["decks"]).replace('"', ""))
                    .json();
            assert_eq!(result["edge_exact"], shoe["edges_exact"][name]);
        }
    }
}

#[test]
#[ignore = "plays two million shoes"]
fn a_million_shoes_give_the_audits_statistics() {
    let simulate = |flags: &str| {
        run(&format!("simulate --profile liqd {AUDIT_SEEDS} --rounds 1000000 --json {flags}"))
            .json()
    };
    let result = simulate("");
    near(&result["first_card"]["chi_square"], 6.725978, 1e-6);
    near(&result["serial"]["r1"], 0.00057318, 1e-8);
    near(&result["runs"]["z"], -0.469473, 1e-6);
    assert_eq!([&result["net"], &simulate("--rule split_deal=in_turn")["net"]], [-5509.5, -5022.5]);
}

#[test]
#[ignore = "needs the reference folder"]
fn the_whole_audit_gives_the_published_figures_before_and_after_conversion() {
    REBUILT.run("convert capture.json -o converted.json");
    for input in ["capture.json", "converted.json --original capture.json"] {
        let result = REBUILT.check(&format!("audit {input} --plan plan.toml"));
        let checks = result.is("pass").0["checks"].as_array().unwrap();
        for step in 1..=31 {
            let covering: Vec<_> = checks
                .iter()
                .filter(|check| check["steps"].as_array().unwrap().contains(&json!(step)))
                .collect();
            assert!(
                !covering.is_empty() && covering.iter().all(|check| check["status"] == "pass"),
                "step {step}"
            );
        }
        let (figures, picked) = (&result.0["figures"], &result.0["picked_seeds"]);
        assert_eq!(
            [
                &figures["splits"],
                &figures["doubled_rounds"],
                &figures["insurance_bets"],
                &figures["rounds_with_a_repeated_card"]
            ],
            [401, 1283, 446, 1269]
        );
        assert_eq!(
            [
                &result.0["totals"][0]["returned"],
                &result.0["totals"][0]["wagered"],
                &picked["pooled_net"]
            ],
            ["4155.35", "4239.25", "-112.5"]
        );
        near(&picked["pooled_z"], -0.937, 5e-4);
        near(&picked["power"][2]["power"], 0.613, 5e-4);
        assert_eq!(picked["first_card_epochs"], json!([5, 8, 32, 39, 42, 62, 72]));
        result
            .says("checks", "0 words rejected in 2,490,000 draws, 0.0569 expected")
            .says("notes", "in 10 seed pairs (96, 97");
    }
    REBUILT.check("audit capture.json --plan plan.toml --quick --claim 99.7%").is("overstated");
}

#[test]
#[ignore = "needs the reference folder"]
fn with_splits_played_in_turn_the_screen_gives_the_audits_scored_figures() {
    let mut reader = bjverify::record::Reader::default();
    reader
        .read("capture", std::fs::File::open(REBUILT.path("capture.json")).unwrap(), None)
        .unwrap();
    let history = reader.finish().unwrap();
    let given = bjverify::settings::SettingOverrides::default().with(Key::SplitDeal, "in_turn");
    let epochs: Vec<_> = (0..120)
        .map(|index| bjverify::verify::resolve_epoch(&history, index, &given).unwrap())
        .collect();
    let players = bjverify::audit::Players::new(&epochs, |_| vec![None], None);
    let screened = screen(&served(&epochs, &players, &[]), &()).unwrap();
    assert_eq!(
        (screened.pooled_net.to_string(), screened.low_epochs, screened.seeds[0].p),
        ("-95.5".into(), vec![44], 0.78)
    );
}

/// The pointer of every value that is no list or object.
fn leaves(value: &Value, at: String) -> Vec<String> {
    match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, value)| leaves(value, format!("{at}/{key}"))).collect()
        }
        Value::Array(items) => (0..)
            .zip(items)
            .flat_map(|(index, item)| leaves(item, format!("{at}/{index}")))
            .collect(),
        _ => vec![at],
    }
}

fn another(value: &Value) -> Value {
    match value {
        Value::Bool(truth) => json!(!truth),
        Value::Number(number) => {
            number.as_u64().map_or(json!(number.as_f64().unwrap() + 0.01), |whole| json!(whole + 1))
        }
        Value::String(text) => json!(match text.as_str() {
            "win" => "lose".into(),
            "lose" => "win".into(),
            "player" | "banker" => "tie".into(),
            card if card.len() == 2 && card.parse::<bjverify::core::RecordedCard>().is_ok() =>
                if card == "2C" { "2D" } else { "2C" }.into(),
            _ if text.len() == 64 => text.chars().rev().collect(),
            _ => format!("{text}1"),
        }),
        _ => json!(1),
    }
}

/// The names of the fields under `part` that can be changed without changing the exit code.
fn unchecked_fields(capture: &Value, part: &str, honest_code: i32) -> Vec<String> {
    let mut names = std::collections::BTreeSet::new();
    for pointer in leaves(capture.pointer(part).unwrap(), part.into()) {
        let mut forged = capture.clone();
        let place = forged.pointer_mut(&pointer).unwrap();
        *place = another(place);
        if feed("epoch - --allow-gaps --quiet", forged.to_string()).code == honest_code {
            names.insert(pointer.rsplit('/').next().unwrap().to_string());
        }
    }
    names.into_iter().collect()
}

#[test]
#[ignore = "needs the reference folder"]
fn every_claim_of_a_housebets_round_is_checked() {
    let capture = shared("captures/housebets.json");
    let result = check("epoch --allow-gaps", &capture);
    result.is("pass").counts("cards", 13, 0).counts("chain", 4, 0).says("notes", "balance");
    let converted = feed("convert -", capture.to_string()).out;
    assert_eq!(
        Result::of(feed("epoch - --allow-gaps --json", converted)).0["checks"],
        result.0["checks"]
    );
    // None of these is a claim about the cards or the money.
    assert_eq!(
        unchecked_fields(&capture, "/rounds/2", 0),
        ["at", "createdAt", "generation", "id", "idx", "maxWin", "phase", "publicId", "settledAt"]
    );

    let mut revealed_early = capture.clone();
    revealed_early["seeds"][3]["rotatedAt"] = capture["seeds"][2]["rotatedAt"].clone();
    check("epoch --allow-gaps", &revealed_early).is("flag").finds("seed-order", "seed-misdated");

    let history = &capture["meta"]["postCapture"]["history"];
    let seed = capture["seeds"][3]["revealedServerSeed"].as_str().unwrap();
    for layout in [history, &history["history"]] {
        check(&format!("epoch --server-seed {seed}"), layout).is("pass").counts("cards", 5, 0);
    }
    let folder = Folder::new();
    let own_game = json!([capture["rounds"][7]["response"]["game"]]);
    let reversed: serde_json::Map<_, _> =
        capture.as_object().unwrap().clone().into_iter().rev().collect();
    folder.put("a.json", own_game).put("b.json", Value::from(reversed));
    folder.check("epoch a.json b.json --allow-gaps").is("pass").counts("cards", 13, 0);
    let mut repeated = capture.clone();
    let listed = repeated.pointer_mut("/meta/postCapture/history/history/0").unwrap();
    *listed = capture["rounds"][7]["response"]["game"].clone();
    check("epoch --allow-gaps", &repeated).is("pass").counts("cards", 12, 0);
    repeated["meta"]["postCapture"]["history"]["history"][0]["payout"] = json!(1);
    check("epoch --allow-gaps", &repeated).is("fail");
}

#[test]
#[ignore = "needs the reference folder"]
fn every_claim_of_a_bcgame_bet_is_checked() {
    let records = shared("captures/bcgame.json");
    check("epoch --allow-gaps", &records).is("flag").counts("payout", 11, 0);
    assert!(!feed("convert -", records.to_string()).out.contains("REDACTED"));
    assert_eq!(
        unchecked_fields(&records, "/4/data/betLog", 4),
        [
            "betTime",
            "currencyName",
            "distributeId",
            "gameId",
            "gameName",
            "nickName",
            "seedId",
            "type",
            "userId"
        ]
    );
    check("round", &records[4]["data"]).is("flag");
}

#[test]
#[ignore = "needs the reference folder"]
fn a_real_players_mistakes_are_those_of_an_independent_recursion() {
    let review =
        Result::of(run(&format!("review --json {SHARED}/captures/stake-blackjack.json"))).0;
    assert_eq!([&review["decisions"], &review["mistakes_total"]], [1999, 561]);
    // From a plain recursion over an endless deck, written apart from this code.
    let costs = [9.498995665314192, 8.650007977301296e-05, 28.65168069501603, 0.014748386404747044];
    for (at, cost) in costs.into_iter().enumerate() {
        near(&review["totals"][at]["mistakes"], cost, 1e-9 * cost);
    }
    REBUILT.check("review capture.json").is("pass").counts("card-odds", 6000, 0);
}
