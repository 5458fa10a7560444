//! What an audit makes of each bet, of times, and of the 31 steps.

use crate::audit::checks::{CAPTURE, PLAN, audited};
use crate::audit::screens::SMALL_SIMULATIONS;
use crate::support::*;
use bjverify::core::Hash;
use serde_json::{Value, json};

fn row(result: &Result, bet: Value) -> &Value {
    result.0["returns"].as_array().unwrap().iter().find(|row| row["bet"] == bet).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[test]
fn every_bet_staked_has_its_exact_return_and_its_simulations() {
    let mut capture = deal("liqd", 1, "--shoes 200 --bet perfect_pairs --bet 21+3");
    let insured = rounds(&mut capture)
        .iter_mut()
        .find(|round| round["actions"] == json!(["no_insurance"]) && round["payout"] == "0");
    let insured = insured.unwrap();
    insured["actions"] = json!(["insurance"]);
    insured["bets"]["insurance"] = json!({"stake": "0.5", "payout": "1.5"});
    insured["payout"] = json!("1.5");
    let result = audited(&capture, "[simulation]\nrounds = 3000\nfair_rounds = 400000", "");
    result.is("pass");
    // The LIQD audit's edges. For insurance, 128 of the other 415 cards are tens, less the offers to naturals.
    for (bet, edge, tolerance) in [
        (json!(null), 0.004876748223, 1e-9),
        (json!("perfect_pairs"), 9.0 / 415.0, 1e-12),
        (json!("21+3"), 4596.0 / 124085.0, 1e-12),
        (json!("insurance"), 1.0 - 3.0 * 128.0 / 415.0, 1e-3),
    ] {
        let row = row(&result, bet);
        assert!((1.0 - number(&row["exact_rtp"]) - edge).abs() < tolerance, "{row}");
        for simulated in [&row["fair_rounds"], &row["real_shoes"]] {
            let gap = 1.0 - edge - number(&simulated["rtp"]);
            assert!(gap.abs() < 4.0 * number(&simulated["standard_error"]), "{row}");
        }
    }
    let offers = number(&row(&result, json!("insurance"))["fair_rounds"]["rounds"]) / 400_000.0;
    assert!((offers - 1.0 / 13.0).abs() < 0.005);
}

#[test]
fn insurance_is_simulated_fairly_where_the_dealer_has_no_hole_card() {
    let flags = "--rule deal=no_hole --claim insurance=90%";
    let capture = deal("duel", 1, "--rule deal=no_hole");
    let result = audited(&capture, "[simulation]\nrounds = 100\nfair_rounds = 400000", flags);
    let rtp = number(&row(result.is("pass"), json!("insurance"))["fair_rounds"]["rtp"]);
    assert!((rtp - 12.0 / 13.0).abs() < 0.03, "{rtp}");
}

#[test]
fn a_bare_claim_is_the_main_bets_and_others_are_named() {
    let capture = deal("v1", 1, "--game baccarat --bet banker --bet tie");
    let claimed = |flags: &str| audited(&capture, "", &format!("--quick {flags}"));
    // Eight decks return 98.94% on banker, 98.76% on player and 85.64% on tie.
    claimed("--claim 98.9%").is("pass").counts("claim", 1, 0);
    claimed("--claim all=98.9%")
        .is("overstated")
        .finds("claim", "return-overstated")
        .counts("claim", 2, 1);
    claimed("--claim all=98.9% --claim tie=85.6%").is("pass").counts("claim", 2, 0);
    claimed("--claim tie=85% --claim tie=86%").is("overstated");
    claimed("--claim player=98.9%").is("overstated").finds("claim", "return-overstated");
    for plan in ["claim = ['98.9%', 'tie=86%']", "[claim]\ntie = '86%'"] {
        audited(&capture, plan, "--quick").is("overstated").finds("claim", "return-overstated");
    }
    let only_ties = deal("v1", 1, "--game baccarat --bet tie");
    let result = audited(&only_ties, "", "--quick --claim 98.9%");
    assert_eq!(row(result.is("pass"), json!("banker"))["claim"], "98.9%");
    assert_eq!(result.0["returns"][0]["bet"], "tie");
    feed("audit - --claim 21+3=96%", capture.to_string()).is_refused("claimed for 21+3");
    feed("audit - --claim tei=96%", capture.to_string()).is_refused("\"tie\"");
}

#[test]
fn a_records_own_figure_is_not_called_published() {
    let capture = with(&deal("liqd", 1, ""), json!({"claimed_rtp": "99%"}));
    let result = audited(&capture, "", "--quick");
    let claim = result.check("claim");
    assert!(claim["detail"].as_str().unwrap().contains("the nominal 99% in the records"));
    assert_eq!(claim["steps"], json!([]));
}

#[test]
fn the_strategy_sets_the_return_of_the_hand() {
    let result = audited(&deal("liqd", 1, ""), SMALL_SIMULATIONS, "--strategy optimal");
    let optimal = run("rtp --profile liqd --strategy optimal --json").json();
    assert_eq!(result.says("strategy", "optimal").0["returns"][0]["exact_rtp"], optimal["rtp"]);
    assert!(number(&optimal["rtp"]) > 0.99512326);
}

#[test]
fn a_shuffle_that_keeps_cards_together_is_found_by_measuring_whatever_is_staked() {
    let plan = "[simulation]\nrounds = 100000\nfair_rounds = 3000";
    let result = audited(&deal("bcgame", 1, "--game baccarat --bet banker"), plan, "");
    result.has("real-shoes", "flag").says("findings", "neighbouring cards");
}

#[test]
fn a_low_return_at_baccarat_is_not_put_down_to_play() {
    let mut capture = deal("stake", 1, "--game baccarat --shoes 80 --bet banker");
    rounds(&mut capture).retain(|round| round["payout"] == "0");
    let text = feed("audit - --quick --allow-gaps", capture.to_string()).out;
    assert!(text.contains("worse than luck usually gives."), "{text}");
    assert!(
        !["strategy", "weak play", "soft-17"].iter().any(|words| text.contains(words)),
        "{text}"
    );
}

fn timed(times: &[&str]) -> Value {
    let mut epoch = deal("duel", 1, &format!("--shoes {}", times.len()));
    for (round, time) in rounds(&mut epoch).iter_mut().zip(times) {
        round["time"] = json!(time);
    }
    epoch
}

#[test]
fn rounds_that_run_backwards_in_time_are_flagged_whatever_the_order_of_the_list() {
    let [early, late] = ["2026-03-04T10:00:00Z", "2026-03-04T10:00:01Z"];
    let mut backwards = timed(&[early, late, early]);
    audited(&backwards, "", "--quick")
        .is("flag")
        .counts("times", 2, 1)
        .finds("times", "time-runs-backwards")
        .mentions("10:00:01");
    rounds(&mut backwards).reverse();
    audited(&backwards, "", "--quick").is("flag").counts("times", 2, 1);
    let mut newest_first = timed(&[early, early, late]);
    rounds(&mut newest_first).reverse();
    audited(&newest_first, "", "--quick")
        .is("pass")
        .counts("times", 2, 0)
        .says("period", "10:00:01");
    audited(&timed(&["2026-03-04 10:05", "2026-03-04 10:04"]), "", "--quick").is("flag");
    for innocent in [
        ["2026-03-04T10:00:00.9Z", "2026-03-04T10:00:00Z"],
        ["2026-03-04T10:00:00+01:00", "2026-03-04T09:30:00Z"],
        ["2026-03-04 10:00", "2026-03-04"],
        ["2026-10-25 02:59", "2026-10-25 02:01"],
        ["2026-03-04T10:00:00Z", "2026-03-04 09:00"],
        ["02/01/2026", "01/02/2026"],
    ] {
        audited(&timed(&innocent), "", "--quick").is("pass");
    }
}

#[test]
fn times_are_followed_across_pieces_of_work_and_linked_seeds_only() {
    let mut long = deal("duel", 1, "--shoes 1100");
    for (at, round) in rounds(&mut long).iter_mut().enumerate() {
        round["time"] = json!(1_800_000_000 + at % 1024);
    }
    audited(&long, "", "--quick").counts("times", 1099, 1);
    let mut second = deal("duel", 2, "--shoes 1");
    second["rounds"][0]["time"] = json!("2026-03-03T10:00:00Z");
    let first = timed(&["2026-03-04T10:00:00Z"]);
    audited(&json!([first, second]), "", "--quick").has("times", "skipped");
    let linked = with(&first, json!({"next_commitment": second["commitment"]}));
    audited(&json!([linked, second]), "", "--quick").has("times", "flag");
}

#[test]
fn a_step_is_covered_only_if_all_that_it_tests_was_tested() {
    let lacks = |capture: &Value, plan: &str, flags: &str, step: usize, words: &str| {
        let result = audited(capture, plan, &format!("--quick {flags}"));
        let row = &result.0["liqd_steps"][step - 1];
        assert!(row["covered"] == false && row["lacks"].as_str().unwrap().contains(words), "{row}");
        for check in result.0["checks"].as_array().unwrap() {
            let lists_it = check["steps"].as_array().unwrap().contains(&json!(step));
            assert!(!(lists_it && check["status"] == "pass"), "{check}");
        }
    };
    let mut unrevealed = CAPTURE.clone();
    unrevealed[0]["server_seed"] = Value::Null;
    lacks(&unrevealed, PLAN, "", 26, "cards all match");
    lacks(&unrevealed, PLAN, "", 6, "every round");
    lacks(&CAPTURE, "", "", 26, "chosen client seeds");
    lacks(&CAPTURE, "epochs = 3", "", 5, "rounds_per_epoch");
    let mut few = CAPTURE[0].clone();
    rounds(&mut few).truncate(20);
    lacks(&few, "", "--allow-gaps", 23, "every category");
    lacks(&example_round(), "", "", 30, "single deck");
    let pinned = format!("sha256 = '{}'", Hash::Sha256.of(CAPTURE.to_string().as_bytes()));
    lacks(&CAPTURE, &pinned, "--rule max_hands=2", 25, "pinned profile");
}

#[test]
fn a_plan_can_pin_the_profile() {
    let profile = run("profiles duel --toml").out;
    let plan = |text: &str| format!("profile_sha256 = '{}'", Hash::Sha256.of(text.as_bytes()));
    audited(&deal("duel", 1, ""), &plan(&profile), "--quick").is("pass").has("plan-hash", "pass");
    audited(&deal("duel", 1, ""), &plan("other"), "--quick")
        .fails("plan-hash", "file-hash-differs");
}

#[test]
fn a_client_seed_that_anyone_could_guess_is_noted() {
    let patterned = |seed: &str| {
        let dealt = run(&format!("deal --profile duel --server-seed {SEED} --client-seed {seed}"));
        audited(&dealt.json(), "", "--quick").0["notes"].to_string().contains("patterned")
    };
    for seed in ["1234567890", "password", "Lucky777", "aaaaaaaaaa", "me"] {
        assert!(patterned(seed), "{seed}");
    }
    for seed in ["audita6d2fe11bb1f", "x7Kq2PzL9w", "deadbeef1937", "8302957146"] {
        assert!(!patterned(seed), "{seed}");
    }
}

#[test]
fn a_lost_round_may_be_made_up_for() {
    let mut capture = deal("duel", 1, "--shoes 6");
    rounds(&mut capture).remove(2);
    let plan = |rounds| {
        format!("rounds_per_epoch = {rounds}\n[[gaps]]\nepoch = 0\nnonces = 2\nreason = 'lost'")
    };
    for (rounds, verdict) in [(4, "fail"), (5, "pass"), (6, "pass"), (7, "fail")] {
        audited(&capture, &plan(rounds), "--quick").is(verdict);
    }
}

#[test]
fn an_original_that_only_another_program_reads_is_held_to_its_hash() {
    let (folder, capture, raw) = (Folder::new(), deal("duel", 1, ""), r#"{"data": {"plays": []}}"#);
    let [own, original] = [&capture.to_string(), raw].map(|text| Hash::Sha256.of(text.as_bytes()));
    let audit = |plan: String| {
        folder.put("capture.json", &capture).put("raw.json", raw).put("plan.toml", plan);
        folder.check("audit capture.json --plan plan.toml --original raw.json --quick")
    };
    audit(format!("original_sha256 = '{original}'"))
        .is("incomplete")
        .finds("plan-hash", "original-unchecked")
        .mentions("own sha256");
    audit(format!("original_sha256 = '{original}'\nsha256 = '{own}'")).is("pass").counts(
        "plan-hash",
        2,
        0,
    );
    audit(format!("original_sha256 = '{own}'\nsha256 = '{own}'"))
        .fails("plan-hash", "file-hash-differs");
}
