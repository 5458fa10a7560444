//! A whole engagement: from a table that nobody has a profile for, to a report and its retest.

use super::probe::faults;
use crate::audit::retest::ids;
use crate::support::tables::*;
use crate::support::*;

const PLAN: &str =
    "operator = 'Example Casino'\nauditor = 'Example Audits'\nenvironment = 'staging'\n";

/// Captures, probes and audits the table. The files of each visit have its name.
fn visit(folder: &Folder, name: &str, adapter: &[String], audit_flags: &str) -> Result {
    let probed = folder.play("probe --profile mine.toml --tries 2 --json", adapter);
    folder.put(&format!("{name}-probe.json"), probed.out);
    folder.put("plan.toml", format!("{PLAN}id = 'EX-{name}'\nbuild = '{name}'"));
    let flags = format!(
        "--profile mine.toml --plan plan.toml --live {name}-probe.json --html {name}.html {audit_flags}"
    );
    let result = folder.check(&format!("audit {name}.jsonl --quick {flags}"));
    folder.put(&format!("{name}.json"), &result.0);
    result
}

/// `BJVERIFY_REPORTS` names a folder in which to keep the two reports.
#[test]
#[ignore = "needs Python 3.10"]
fn an_unlisted_table_with_three_faults_is_audited_and_retested() {
    let folder = Folder::new();
    let capture = "--rounds 600 --bet perfect_pairs";
    // Retries are staked twice, any account can play a round, and blackjack pays 6:5.
    let before = table(&["unlisted", "no keys", "AUTH-001", "PREC-001:price"]);
    let captured = folder.play(&format!("capture -o first.jsonl {capture}"), &before);
    assert!(captured.code == 0 && captured.out.contains("identify first.jsonl"), "{captured:?}");

    assert_eq!(folder.run("identify first.jsonl -o found.toml").code, 0);
    let found = folder.text("found.toml");
    let line = |start: &str| {
        found.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("{found}"))
    };
    assert!(
        found.contains("sha512") && line("dealer_hits_soft_17 = false").contains("# seen"),
        "{found}"
    );
    assert!(
        line("blackjack_pays = \"6:5\"").contains("# seen") && found.contains("# assumed"),
        "{found}"
    );
    // The auditor reads on the casino's help page that blackjack pays 3:2.
    folder.put("mine.toml", found.replace(line("blackjack_pays"), "blackjack_pays = '3:2'"));

    let first = visit(&folder, "first", &before, "");
    assert_eq!(faults(first.is("fail")), ["live.other-account", "naturals", "live.idempotency"]);

    // Its paytable for pairs was made for a shoe, and it has unlimited decks.
    let house_loses = "perfect-pairs.house-loses";
    assert_eq!(first.0["causes"][3]["id"], house_loses);
    assert_eq!(first.0["causes"].as_array().unwrap().len(), 4);

    let after = table(&["unlisted", "other seeds", "AUTH-001", "PREC-001:price"]);
    assert_eq!(
        folder.play(&format!("capture -o second.jsonl --profile mine.toml {capture}"), &after).code,
        0
    );
    let second = visit(&folder, "second", &after, "--since first.json");
    assert_eq!(ids(&second, "fixed"), ["live.idempotency"]);
    assert_eq!(ids(&second, "open"), ["live.other-account", "naturals", house_loses]);
    assert!(ids(&second, "new").is_empty());

    if let Some(kept) = std::env::var_os("BJVERIFY_REPORTS") {
        for name in ["first.html", "second.html"] {
            std::fs::copy(folder.path(name), std::path::Path::new(&kept).join(name)).unwrap();
        }
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_live_fault_is_fixed_only_if_its_tests_were_run_again() {
    let folder = Folder::new();
    let audit = |name: &str, only: &str, faults: &[&str], flags: &str| {
        let probed = folder.play(&format!("probe --tries 2 --json --only {only}"), &table(faults));
        folder.put("probe.json", probed.out);
        let result = folder.check(&format!("audit c.jsonl --quick --live probe.json {flags}"));
        folder.put(name, &result.0);
        result
    };
    folder.play("capture -o c.jsonl --rounds 5", &table(&[]));
    audit("first.json", "AUTH-001,AUTH-002", &["AUTH-001", "AUTH-002"], "");
    let second = audit("second.json", "AUTH-002", &[], "--since first.json");
    assert_eq!(ids(&second, "fixed"), ["live.after-logout"]);
    let open = ["perfect-pairs.house-loses", "live.unproven", "live.other-account"];
    assert_eq!(ids(&second, "open"), open);
    assert_eq!(second.0["changes"]["open"][2]["standing"], "not retested");
    // A cause that was not retested is carried to the next audit.
    assert_eq!(
        ids(&audit("third.json", "AUTH-001", &[], "--since second.json"), "fixed"),
        ["live.other-account"]
    );
    assert!(ids(&folder.check("audit c.jsonl --quick --since first.json"), "fixed").is_empty());
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_leak_in_a_capture_is_fixed_only_by_a_new_capture_with_the_same_bets() {
    let folder = Folder::new();
    let audit = |name: &str, flags: &str, faults: &[&str], since: &str| {
        folder.play(&format!("capture -o {name}.jsonl --rounds 400 {flags}"), &table(faults));
        folder.check(&format!("audit {name}.jsonl --quick {since}"))
    };
    folder
        .play("capture -o older.jsonl --rounds 400 --bet perfect_pairs", &table(&["other seeds"]));
    // Times are compared to the second.
    std::thread::sleep(std::time::Duration::from_secs(1));
    folder.put("first.json", audit("leaky", "--bet perfect_pairs", &["EXTRA-001:seed"], "").0);
    let is_fixed = |result: &Result| ids(result, "fixed").contains(&"seed-secret");
    assert!(!is_fixed(&folder.check("audit older.jsonl --quick --since first.json")));
    assert!(!is_fixed(&audit("plain", "", &["other seeds"], "--since first.json")));
    let same_seeds = audit("again", "--bet perfect_pairs", &[], "--since first.json");
    assert!(is_fixed(
        same_seeds.says("summary", "a server seed that the earlier audit already had")
    ));
}
