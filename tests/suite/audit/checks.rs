//! Each check of an audit, on an honest capture and on one forged for it.

use crate::support::*;
use bjverify::core::Hash;
use serde_json::{Value, json};
use std::sync::LazyLock;

pub const PLAN: &str = "epochs = 3\nrounds_per_epoch = 300\nclaim = '99.4%'\noperator = 'Example Casino'\ndate = 2026-01-02\n\
                    [simulation]\nrounds = 2000\nfair_rounds = 2000\n[least]\nsplits = 5\n\
                    [phases]\nlow = { rounds = 600, stake = 1, side_bets = true, chosen_client_seeds = true }\nhigh = { rounds = 300, stake = '10', side_bets = false }\n";

pub static CAPTURE: LazyLock<Value> = LazyLock::new(|| {
    let side_bets = "--bet perfect_pairs --bet 21+3";
    let mut epochs: Vec<Value> = (0..)
        .zip([side_bets, side_bets, "--stake 10"])
        .map(|(seed, flags)| deal("duel", seed, &format!("--shoes 300 {flags}")))
        .collect();
    let settings = &run("profiles duel --json").json()["blackjack"];
    let prices: serde_json::Map<_, _> = with(&settings["stated"], settings["assumed"].clone())
        .as_object()
        .unwrap()
        .iter()
        .filter_map(|(key, price)| Some((key.strip_prefix("pays.")?.to_string(), price.clone())))
        .collect();
    for (epoch, phase) in epochs.iter_mut().zip(["low", "low", "high"]) {
        *epoch = with(epoch, json!({"phase": phase, "paytable": prices}));
    }
    epochs[0]["rounds"][0]["bets"]["21+3"]["exchange_rate"] = json!("1");
    // Basic strategy never insures, so one round is changed to have done so.
    let insured = rounds(&mut epochs[2])
        .iter_mut()
        .find(|round| round["actions"] == json!(["no_insurance"]) && round["payout"] == "0")
        .unwrap();
    *insured = with(
        insured,
        json!({"actions": ["insurance"], "bets": {"insurance": {"stake": "5", "payout": "15"}}, "payout": "15"}),
    );
    json!(epochs)
});

pub fn audited(capture: &Value, plan: &str, flags: &str) -> Result {
    Folder::new()
        .put("capture.json", capture)
        .put("plan.toml", plan)
        .check(&format!("audit capture.json --plan plan.toml {flags}"))
}

#[test]
fn an_honest_capture_passes_every_step_that_it_exercises() {
    let (folder, hash) = (Folder::new(), Hash::Sha256.of(CAPTURE.to_string().as_bytes()));
    folder.put("capture.json", &*CAPTURE).put("plan.toml", format!("sha256 = '{hash}'\n{PLAN}"));
    let result = folder.check("audit capture.json --plan plan.toml --html page.html");
    let steps = |status: &str| {
        let checks =
            result.0["checks"].as_array().unwrap().iter().filter(|check| check["status"] == status);
        checks
            .flat_map(|check| check["steps"].as_array().unwrap())
            .map(|step| step.as_u64().unwrap())
            .collect::<std::collections::BTreeSet<_>>()
    };
    // These epochs have no chain, and are too few for every side bet to win in every way.
    assert_eq!((steps("pass").len(), steps("skipped")), (29, [2].into()));
    let all =
        || CAPTURE.as_array().unwrap().iter().flat_map(|epoch| epoch["rounds"].as_array().unwrap());
    let returned: f64 =
        all().map(|round| round["payout"].as_str().unwrap().parse::<f64>().unwrap()).sum();
    assert!(
        (result.is("pass").0["totals"][0]["returned"].as_str().unwrap().parse::<f64>().unwrap()
            - returned)
            .abs()
            < 1e-6
    );
    result
        .counts("splits", all().filter(|round| round["hands"][1].is_object()).count(), 0)
        .says("notes", "patterned");

    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(
        [
            "Example Casino",
            "2026-01-02",
            &hash.to_string(),
            "bjverify audit capture.json --plan plan.toml"
        ]
        .iter()
        .all(|words| page.contains(words))
    );
    assert!(
        page.matches("<svg").count() == 2
            && !["<script", "http:", "https:", "src=", "href=", "NaN"]
                .iter()
                .any(|words| page.contains(words))
    );

    folder.run("convert capture.json -o converted.json");
    folder
        .check("audit converted.json --plan plan.toml --quick")
        .is("incomplete")
        .finds("plan-hash", "original-unchecked");
    folder
        .check("audit converted.json --plan plan.toml --quick --original capture.json")
        .is("pass")
        .has("plan-hash", "pass");
    let mut swapped: Value =
        serde_json::from_str(&std::fs::read_to_string(folder.path("converted.json")).unwrap())
            .unwrap();
    swapped[0]["rounds"][0]["note"] = json!("changed");
    folder
        .put("converted.json", swapped)
        .check("audit converted.json --plan plan.toml --quick --original capture.json")
        .fails("plan-hash", "original-differs");
}

#[test]
fn each_rule_catches_a_round_forged_against_it() {
    type Pick = fn(&Value) -> bool;
    type Forge = fn(&mut Value);
    fn push(list: &mut Value, item: &str) {
        list.as_array_mut().unwrap().push(json!(item));
    }
    let soft_17: Pick = |round| {
        round["actions"] == json!(["stand"])
            && round["dealer"][0].as_str().unwrap().starts_with('6')
            && round["dealer"][1].as_str().unwrap().starts_with('A')
    };
    let forgeries: [(&str, Pick, Forge); 14] = [
        ("soft-17", soft_17, |round| push(&mut round["dealer"], "4C")),
        (
            "doubles",
            |round| round["actions"] == json!(["hit", "hit"]),
            |round| round["actions"][1] = json!("double"),
        ),
        (
            "peek",
            |round| round["actions"] == json!([]) && round["hands"][0]["payout"] == "0",
            |round| push(&mut round["actions"], "stand"),
        ),
        (
            "surrender",
            |round| round["actions"] == json!(["stand"]),
            |round| round["actions"][0] = json!("surrender"),
        ),
        (
            "splits",
            |round| round["actions"] == json!(["split"]),
            |round| push(&mut round["hands"][0]["cards"], "2C"),
        ),
        (
            "insurance-offer",
            |round| round["actions"] == json!(["stand"]),
            |round| round["bets"]["insurance"] = json!({"stake": "0.5"}),
        ),
        (
            "naturals",
            |round| round["hands"][0]["payout"] == "2.5",
            |round| round["hands"][0]["payout"] = json!("2.2"),
        ),
        (
            "insurance",
            |round| round["actions"] == json!(["insurance"]),
            |round| round["bets"]["insurance"]["payout"] = json!("10"),
        ),
        (
            "perfect-pairs",
            |round| round["bets"]["perfect_pairs"]["payout"] == "7",
            |round| round["bets"]["perfect_pairs"]["payout"] = json!("6"),
        ),
        (
            "21+3",
            |round| round["bets"]["21+3"]["payout"] == "5",
            |round| round["bets"]["21+3"]["payout"] = json!("0"),
        ),
        (
            "bets-at-deal",
            |round| round["actions"][0] == "hit",
            |round| round["bets"]["21+3"]["cards"] = round["hands"][0]["cards"].clone(),
        ),
        ("exchange-rate", |_| true, |round| round["bets"]["21+3"]["exchange_rate"] = json!("0.97")),
        (
            "stakes",
            |round| round["stake"] == "10",
            |round| round["dealer"] = json!(["2", "2", "2", "2"]),
        ),
        ("plan-phases", |_| true, |round| round["phase"] = json!("high")),
    ];
    for (id, pick, forge) in forgeries {
        let mut forged = CAPTURE.clone();
        forge(
            forged
                .as_array_mut()
                .unwrap()
                .iter_mut()
                .flat_map(rounds)
                .find(|round| pick(round))
                .expect(id),
        );
        audited(&forged, PLAN, "--quick").is("fail").has(id, "fail");
    }
}

#[test]
fn the_capture_is_held_to_its_plan_and_its_claim() {
    for (from, to, verdict, id, code) in [
        ("epochs = 3", "epochs = 4", "fail", "plan-epochs", "plan-count-differs"),
        (
            "rounds_per_epoch = 300",
            "rounds_per_epoch = 299",
            "fail",
            "plan-epochs",
            "plan-count-differs",
        ),
        ("rounds = 600", "rounds = 601", "fail", "plan-phases", "plan-count-differs"),
        ("side_bets = false", "side_bets = true", "fail", "plan-phases", "phase-differs"),
        ("side_bets = true", "side_bets = false", "fail", "plan-phases", "phase-differs"),
        ("stake = 1,", "stake = 2,", "fail", "plan-stakes", "phase-differs"),
        ("epochs = 3", &format!("sha256 = '{SEED}'"), "fail", "plan-hash", "file-hash-differs"),
        ("splits = 5", "splits = 500", "incomplete", "plan-counts", "plan-coverage-short"),
        ("99.4%", "99.7%", "overstated", "claim", "return-overstated"),
    ] {
        audited(&CAPTURE, &PLAN.replace(from, to), "--quick").is(verdict).finds(id, code);
    }
    let mut forged = CAPTURE.clone();
    rounds(&mut forged[1]).drain(7..10);
    audited(&forged, PLAN, "--quick").is("fail").has("nonces", "fail");
    audited(
        &forged,
        &format!("{PLAN}[[gaps]]\nepoch = 1\nnonces = '7-9'\nreason = 'the recorder restarted'"),
        "--quick",
    )
    .is("pass")
    .says("gaps", "restarted");
    for elsewhere in
        ["epoch = 0\nnonces = '7-9'", "epoch = 1\nnonces = '7-8'", "epoch = 1\nnonces = '8-9'"]
    {
        audited(
            &forged,
            &format!("[[gaps]]\n{elsewhere}\nreason = 'x'"),
            "--quick --rule shared_nonces=false",
        )
        .fails("nonces", "nonce-missing")
        .mentions("7 to 9");
    }
    forged = CAPTURE.clone();
    forged[0]["paytable"]["insurance"] = json!(2);
    audited(&forged, PLAN, "--quick").is("fail").has("paytable", "fail");
    forged = CAPTURE.clone();
    forged[0]["paytable"]["21+3.flush"] = Value::Null;
    audited(&forged, PLAN, "--quick")
        .is("incomplete")
        .finds("paytable", "paytable-incomplete")
        .mentions("21+3.flush");
    let same_client = |seed| {
        with(
            &run(&format!(
                "deal --profile duel --server-seed {} --client-seed same",
                seed_for("duel", seed)
            ))
            .json(),
            json!({"phase": "own"}),
        )
    };
    let reused = json!([same_client(1), same_client(2)]);
    audited(&reused, "", "--quick")
        .is("pass")
        .says("notes", "reused, so predictable, in 1 seed pair (1)");
    audited(&reused, "[phases.own]\nchosen_client_seeds = true", "--quick")
        .fails("client-seeds", "client-seed-reused");
}

#[test]
fn what_no_round_exercised_is_skipped() {
    let result = check("audit --quick", &example_round());
    for id in [
        "splits",
        "soft-17",
        "doubles",
        "peek",
        "insurance",
        "naturals",
        "21+3",
        "stakes",
        "plan-epochs",
        "plan-hash",
        "fair-rounds",
        "real-shoes",
        "picked-seeds",
    ] {
        result.is("pass").has(id, "skipped");
    }
    result.says("summary", "quick").says("summary", "No plan").says("not_proven", "live service");
}

#[test]
fn unfair_schemes_and_impossible_rounds_are_caught() {
    let folder = Folder::new();
    let deaf = "extends = 'duel'\n[scheme]\nmessage = '{nonce}:{counter}'";
    folder.put("deaf.toml", deaf).put(
        "deaf.json",
        folder
            .put("deaf.toml", deaf)
            .run(&format!("deal --profile deaf.toml --server-seed {SEED} --client-seed me"))
            .out,
    );
    folder
        .check("audit deaf.json --profile deaf.toml --quick")
        .is("flag")
        .finds("client-seed-effect", "client-seed-ignored");
    audited(&deal("float-literal", 1, ""), "[simulation]\nrounds = 500\nfair_rounds = 500", "")
        .is("flag")
        .has("real-shoes", "flag")
        .has("fair-rounds", "pass");
    check(
        "audit --quick",
        &json!({"profile": "float", "decks": 1, "nonce": 0, "hands": "KH KH", "dealer": "9C 9D"}),
    )
    .fails("cards", "card-too-often")
    .mentions("2 times")
    .has("deck-model", "fail");

    let mut baccarat = json!([
        deal("v1", 1, "--game baccarat --shoes 2 --bet tie"),
        deal("v1", 2, "--game baccarat --shoes 9 --bet tie")
    ]);
    let quick_plan = "[simulation]\nrounds = 9000\nfair_rounds = 9000";
    audited(&baccarat, quick_plan, "")
        .is("pass")
        .has("tableau", "pass")
        .has("baccarat-bets", "pass")
        .has("picked-seeds", "skipped")
        .says("returns", "tie");
    baccarat[0]["rounds"][0]["bets"]["tie"]["payout"] = json!("0.5");
    baccarat[0]["rounds"][1]["player"].as_array_mut().unwrap().extend([json!("2C"), json!("2C")]);
    audited(&baccarat, "", "--quick").has("tableau", "fail").has("baccarat-bets", "fail");
}

#[test]
fn a_plans_gaps_count_once_and_join_end_to_end() {
    let mut gapped = deal("duel", 1, "--shoes 8");
    rounds(&mut gapped).drain(3..5);
    let plan = |nonces: &[&str]| {
        let gaps = nonces
            .iter()
            .map(|nonces| format!("[[gaps]]\nepoch = 0\nnonces = '{nonces}'\nreason = 'lost'\n"));
        format!("rounds_per_epoch = 8\n{}", gaps.collect::<String>())
    };
    audited(&gapped, &plan(&["4", "3"]), "--quick").is("pass").says("gaps", "lost; lost");
    audited(&gapped, &plan(&["3"]), "--quick")
        .is("fail")
        .finds("nonces", "nonce-missing")
        .mentions("3 to 4");
    let folder = Folder::new();
    folder.put("capture.json", gapped).put("plan.toml", plan(&["3-4", "4"]));
    folder.run("audit capture.json --plan plan.toml").is_refused("overlaps");
}

#[test]
fn a_plan_sees_a_phase_on_the_rounds_and_a_stake_only_where_one_is_given() {
    let labelled = |seed| {
        let mut epoch = run(&format!(
            "deal --profile duel --server-seed {} --client-seed same --bet 21+3",
            seed_for("duel", seed)
        ))
        .json();
        epoch["rounds"][0] =
            with(&epoch["rounds"][0], json!({"phase": "own", "stake": null, "payout": null}));
        epoch["rounds"][0]["hands"][0]["payout"] = Value::Null;
        epoch
    };
    let capture = json!([labelled(1), labelled(2)]);
    audited(&capture, "[phases.own]\nchosen_client_seeds = true", "--quick")
        .fails("client-seeds", "client-seed-reused");
    audited(&capture, "[phases.own]\nstake = 1", "--quick")
        .is("incomplete")
        .has("plan-stakes", "incomplete")
        .lists("stake-not-given");
}

#[test]
fn a_claim_is_held_against_its_own_game_and_a_uniform_shuffle() {
    let claimed =
        |seed, flags, claim| with(&deal("stake", seed, flags), json!({"claimed_rtp": claim}));
    let capture =
        |at_baccarat| json!([claimed(1, "", "99.43%"), claimed(2, "--game baccarat", at_baccarat)]);
    audited(&capture("98.9%"), "", "--quick --claim 99.4%").is("pass").counts("claim", 2, 0);
    audited(&capture("99.43%"), "", "--quick").is("overstated").finds("claim", "return-overstated");
    assert_eq!(run("rtp --profile bcgame --claim 98%").code, 4);
    run("rtp --claim 0.48").is_refused("an edge of 0.48%");
}

#[test]
fn a_phase_is_not_guessed_for_a_gap_or_a_merged_record() {
    let dealt = deal("duel", 1, "--shoes 4");
    let part = |phase, nonces: &[usize]| {
        with(
            &dealt,
            json!({"phase": phase, "rounds": nonces.iter().map(|&at| &dealt["rounds"][at]).collect::<Vec<_>>()}),
        )
    };
    audited(&json!([part("A", &[0]), part("B", &[1, 2, 3])]), "[phases.A]\nrounds = 4", "--quick")
        .is("incomplete");
    let labelled = [(0, "A"), (1, "B"), (3, "B")]
        .map(|(at, phase)| with(&dealt["rounds"][at], json!({"phase": phase})));
    let plan = |rounds| {
        format!(
            "phases = {{ A.rounds = 1, B.rounds = {rounds} }}\n[[gaps]]\nepoch = 0\nnonces = 2\nreason = 'lost'"
        )
    };
    let gapped = with(&dealt, json!({"rounds": labelled}));
    audited(&gapped, &plan(3), "--quick").is("pass").has("plan-phases", "skipped");
    audited(&gapped, &plan(4), "--quick")
        .fails("plan-phases", "plan-count-differs")
        .mentions("4 rounds");
}

#[test]
fn a_claim_is_tested_at_the_ninth_table_too() {
    let table = |seed: u64, flags: String| {
        with(&deal("v1", seed, &flags), json!({"account": format!("player {seed}")}))
    };
    let mut tables = Vec::from_iter((1..=8).map(|decks| table(decks, format!("--decks {decks}"))));
    let audit = |tables: &[Value]| check("audit --quick --claim 99.4%", &json!(tables));
    audit(&tables).has("claim", "pass");
    // Blackjack at 6:5 costs about 1.4 points.
    tables.push(table(9, "--rule blackjack_pays=6:5".into()));
    audit(&tables).is("overstated");
}
