//! Plan files, which share their reading of TOML with profiles.

use bjverify::audit::Plan;
use bjverify::game::fraction;

#[test]
fn an_amount_keeps_every_digit() {
    let stake = |written: &str| {
        let plan = Plan::parse(&format!("phases.a.stake = {written}")).unwrap();
        plan.phases["a"].stake.clone().unwrap()
    };
    assert_eq!(stake("0.1").value, fraction(1, 10));
    assert_eq!(stake("1_000.000000000000000001").to_string(), "1000.000000000000000001");
}

#[test]
fn each_spelling_of_a_plan_means_the_same() {
    for (one, other) in [
        ("[findings.payout.tie]\nnote = 'x'", "findings.'payout.tie'.note = 'x'"),
        ("[phases.0.1]\nrounds = 5", "[phases.'0.1']\nrounds = '5'"),
        ("[least]\nperfect_pairs.mixed = 1", "'least.perfect_pairs.mixed' = 1"),
        ("[claim]\ntie = 85.6", "claim = 'tie=85.6%'"),
        ("observations = ['x']", "[[observations]]\ntext = 'x'"),
        ("[[observations]]\ntext = ['x', 'y']", "[observations.0]\ntext = \"x\\n\\ny\""),
        ("date = 2026-01-02\nauditor = ['A', 'B']", "date = '2026-01-02'\nauditor = 'A B'"),
        ("simulation.client_seed = 1.50", "simulation.client_seed = '1.50'"),
        ("phases = []\ngaps = []\n[simulation]\n[observations]\n[claim]\n[sha256]", ""),
    ] {
        let read = |text| format!("{:?}", Plan::parse(text).unwrap());
        assert_eq!(read(one), read(other));
    }
}

#[test]
fn a_wrong_plan_gets_the_line_the_key_and_the_cause() {
    for (text, error) in [
        ("\nepocs = 1", "line 2, epocs: unknown key \"epocs\"; did you mean \"epochs\"?"),
        ("\nepochs = 0", "line 2, epochs: 0 is outside the limits of 1 to"),
        ("\nsha256 = ['ab']", "line 2, sha256: a SHA-256 has 64 hex digits"),
        ("[claim]\nall = 99\ntei = 85", "line 3, claim.tei: unknown bet \"tei\""),
        ("[least]\nsplits = 1\nsplts = 1", "line 3, least.splts: unknown figure \"splts\""),
        ("[phases.a]\nrounds = 1\nstake = -1", "line 3, phases.a.stake: \"-1\" is negative"),
        (
            "[[gaps]]\nepoch = 1\nnonces = '9-7'",
            "line 3, gaps.0.nonces: write the lower nonce first",
        ),
        ("\n[[gaps]]\nepoch = 1\nnonces = 7", "line 3, gaps.0.epoch: missing field `reason`"),
        ("[[observations]]\ntitel = 'x'", "line 2, observations.0.titel: unknown key \"titel\""),
        ("[gaps]\nepoch = 1", "line 2, gaps.epoch: put each item under a heading in double"),
        ("[[findings]]\nstatus = 'x'", "line 2, findings.0.status: write [findings.ID]"),
        ("[findings]\nstatus = 'x'", "expected [findings.ID] with status and note"),
    ] {
        let found = Plan::parse(text).unwrap_err().to_string();
        assert!(found.contains(error), "{found}");
    }
}
