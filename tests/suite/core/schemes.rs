//! The blocks of a scheme: what they deal, what is refused, and what a verdict says of them.

use crate::support::*;
use bjverify::core::{ClientSeed, Scheme, SeedPair, ServerSeed};
use serde_json::{Value, json};

const PLAIN: &str = "arrange = 'backward'\ndeck = 'by suit SHDC'\n";
const COMMITTED_DECK: &str = "[scheme]\narrange = 'backward'\ninputs = ['initial_deck']\nmessage = '{client}:{counter}'\n\
    initial_deck = { separator = ',', cards = 'names' }\ncommitment = { hash = 'sha256', text = '{server}{initial_deck}' }\n";

fn with_scheme(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.put("p.toml", format!("[scheme]\n{lines}"));
    folder
}

fn one_deck() -> Vec<String> {
    bjverify::core::Card::all().map(|card| card.to_string()).collect()
}

#[test]
fn random_mixtures_give_the_models_cards_and_commitments() {
    let result = Result::of(run("vectors vectors/blocks.json --json"));
    result.is("pass").counts("cards", 60, 0).counts("commitment", 60, 0);
}

#[test]
fn the_twister_gives_its_published_first_words() {
    // The reference implementation's first outputs from its default seed, 5489.
    let folder = with_scheme(&format!("{PLAIN}generator = 'mt19937'\nseed = '{{server}}'"));
    let text = folder.run("shoe --profile p.toml --server-seed 1571 --explain").out;
    assert!(text.contains("(3499211612)") && text.contains("(581869302)"), "{text}");
    assert!(folder.run("profiles p.toml").out.contains("4.3 billion shoes"));
    folder.run("shoe --profile p.toml --server-seed secret").is_refused("not a hex number");
}

#[test]
fn a_mixture_that_makes_no_sense_gets_its_key_and_line() {
    for (lines, key, cause) in [
        ("message = '{client}:{salt}:{counter}'", "message", "{salt} has no value"),
        ("message = '{client:hax}{counter}'", "message", "not a known form"),
        ("derive = [{ name = 'a', hash = 'sha256', text = '{a}' }]", "derive", "{a} has no value"),
        ("derive = [{ name = 'a', hash = 'md5', text = '{server}' }]", "derive", "md5"),
        ("derive = [{ name = 'a', hash = 'sha256', txt = '{server}' }]", "derive", "txt"),
        ("inputs = ['client']", "inputs", "is taken"),
        ("inputs = ['a', 'a']", "inputs", "twice"),
        ("commitment = { hash = 'sha256', text = '{client}' }", "commitment", "must name {server}"),
        ("commitment = { hash = 'sha256', text = '{server}{nonce}' }", "commitment", "every nonce"),
        ("hmac_key = 'none'", "hmac_key", "nothing secret"),
        ("counter = 'none'", "counter", "no {counter}"),
        ("counter = 'none'\nmessage = '{client}'", "counter", "too few"),
        ("word_bits = 512", "word_bits", "no longer than a digest"),
        ("word_bits = 8\ndecks = 6", "word_bits", "312 cards"),
        ("reduce = 'window'", "reduce", "256"),
        ("reduce = 'java'\nword_bits = 16", "reduce", "32 bits"),
        ("generator = 'mt19937'", "generator", "needs a seed"),
        ("seed = '{server}'", "seed", "only mt19937"),
        ("passes = 2", "passes", "rotation sort"),
        ("initial_deck = { separator = ',', cards = 'names' }", "initial_deck", "inputs"),
        ("initial_deck = { cards = 'abc' }", "initial_deck", "52"),
        ("dealer_from = 'end'\ncut = '75%'", "dealer_from", "no cut card"),
    ] {
        let ran = with_scheme(&format!("{PLAIN}{lines}")).run("profiles p.toml");
        ran.is_refused(&format!("line 4, scheme.{key}:"));
        ran.is_refused(cause);
    }
    for (lines, key) in [
        ("deal_from = 'end'\narrange = 'independent'", "deal_from"),
        ("counter = 'position'\narrange = 'redraw'", "counter"),
        ("word_bits = 'fit'\narrange = 'sort'", "word_bits"),
    ] {
        let folder = with_scheme(&format!("{lines}\ndeck = 'by suit SHDC'"));
        folder.run("profiles p.toml").is_refused(&format!("line 2, scheme.{key}:"));
    }
}

#[test]
fn an_input_is_needed_by_name_and_taken_on_trust() {
    let folder = with_scheme(&format!(
        "{PLAIN}inputs = ['block']\nmessage = '{{block}}:{{nonce}}:{{counter}}'"
    ));
    let deal = "deal --profile p.toml --server-seed secret --shoes 5";
    folder.run(deal).is_refused("--input block=");
    folder
        .run(&format!("{deal} --input block=7 --input blok=7"))
        .is_refused("\"blok\" is not a value");
    let record = folder.run(&format!("{deal} --input block=7")).json();
    folder.put("whole.json", &record).put("bare.json", with(&record, json!({"inputs": null})));
    folder
        .check("epoch whole.json --profile p.toml")
        .is("pass")
        .says("summary", "block was taken on trust");
    folder.check("epoch bare.json --profile p.toml --input block=7").is("pass");
    folder.check("epoch bare.json --profile p.toml --input block=8").is("fail");
    folder.put("spaced.json", with(&record, json!({"inputs": {"block": "7 "}})));
    folder.check("epoch spaced.json --profile p.toml").is("fail").says("hints", "input-spelling");
    folder.run("epoch whole.json --profile p.toml --input block=8").is_refused("given twice");
}

#[test]
fn an_input_may_change_with_every_nonce() {
    let folder = with_scheme(&format!(
        "{PLAIN}inputs = ['block']\nmessage = '{{block}}:{{nonce}}:{{counter}}'"
    ));
    let history = |rounds: &[(u64, &str)]| {
        let deal = |(nonce, block): &(u64, &str)| {
            folder
                .run(&format!(
                    "deal --profile p.toml --server-seed s --nonce {nonce} --input block={block}"
                ))
                .json()
        };
        folder
            .put("h.json", rounds.iter().map(deal).collect::<Value>())
            .check("epoch h.json --profile p.toml")
    };
    history(&[(2, "c"), (0, "a"), (1, "b")]).is("pass").counts("nonces", 3, 0);
    history(&[(0, "a"), (1, "b"), (5, "c")]).fails("nonces", "nonce-missing");
    history(&[(0, "a"), (0, "b")]).is("flag").finds("nonces", "nonce-under-two-inputs");
}

#[test]
fn a_commitment_that_protects_nobody_is_flagged() {
    let derive = "derive = [{ name = 'h', hash = 'sha256', text = '{server}' }]";
    for (lines, cause) in [
        ("commitment = { hash = 'sha256', text = '{server:first8}' }".into(), "only a part"),
        (format!("{derive}\nhmac_key = '{{h}}'"), "anyone can predict"),
        (
            format!("{derive}\nhash = 'sha512'\ngenerator = 'mt19937'\nseed = '{{h:last2}}'"),
            "only 256 shoes",
        ),
    ] {
        let folder = with_scheme(&format!("{PLAIN}{lines}"));
        let record = folder.run("deal --profile p.toml --server-seed secret --client-seed me").out;
        folder
            .put("r.json", record)
            .check("epoch r.json --profile p.toml")
            .is("flag")
            .finds("shuffle", "shuffle-unfair")
            .mentions(cause);
    }
}

#[test]
fn a_commitment_whose_form_no_source_gives_accuses_nobody() {
    for commitment in ["ab".repeat(32), "ab".repeat(64)] {
        let record = with(&deal("winna", 1, ""), json!({"commitment": commitment}));
        check("epoch", &record)
            .is("incomplete")
            .has("cards", "pass")
            .finds("commitment", "commitment-form-unknown");
    }
}

#[test]
fn with_no_nonce_a_seed_pair_is_fair_once() {
    let folder = with_scheme(&format!("{PLAIN}message = '{{client}}:{{counter}}'"));
    let deal = "deal --profile p.toml --server-seed secret --client-seed me";
    folder.run(&format!("{deal} --shoes 2")).is_refused("one shoe");
    let mut record = folder.run(deal).json();
    folder.put("once.json", &record).check("epoch once.json --profile p.toml").is("pass");
    let again = record["rounds"][0].clone();
    rounds(&mut record).push(again);
    folder
        .put("twice.json", &record)
        .check("epoch twice.json --profile p.toml")
        .is("flag")
        .finds("seed-pair", "shoe-dealt-again");
    let simulated = folder.run("simulate --profile p.toml --decks 1 --rounds 3000 --json").json();
    assert!(simulated["first_card"]["p"].as_f64().unwrap() > 1e-4, "{simulated}");
}

#[test]
fn a_committed_deck_must_be_whole_and_bound() {
    let folder = Folder::new();
    folder.put("p.toml", COMMITTED_DECK);
    let flags = |order: &[String]| {
        format!("--profile p.toml --server-seed secret --input initial_deck={}", order.join(","))
    };
    let record = folder.run(&format!("deal {} --client-seed me", flags(&one_deck()))).json();
    folder.put("fair.json", &record).check("epoch fair.json --profile p.toml").is("pass");
    folder.put("sealed.json", with(&record, json!({"server_seed": null})));
    folder
        .check("epoch sealed.json --profile p.toml --server-seed other --server-seed secret")
        .has("cards", "pass");

    let pasted = json!({"initial_deck": one_deck().join(",") + "\n"});
    folder.put("pasted.json", with(&record, json!({"inputs": pasted})));
    folder
        .check("epoch pasted.json --profile p.toml")
        .is("incomplete")
        .finds("commitment", "input-miscopied");

    let mut stacked = one_deck();
    stacked[0] = "5S".into();
    let inputs = json!({"initial_deck": stacked.join(",")});
    let commitment =
        folder.run(&format!("commit {} --json", flags(&stacked))).json()["commitment"].clone();
    folder.put("changed.json", with(&record, json!({"inputs": inputs})));
    folder.check("epoch changed.json --profile p.toml").fails("commitment", "commitment-wrong");
    folder.put("stacked.json", with(&record, json!({"inputs": inputs, "commitment": commitment})));
    folder
        .check("epoch stacked.json --profile p.toml")
        .fails("commitment", "decks-not-whole")
        .mentions("0 of A♣");
    folder
        .run(&format!("shoe {} --client-seed me", flags(&stacked)))
        .is_refused("not 1 whole deck");

    for (rules, cause) in [
        ("--rule commitment=usual", "can choose every card"),
        ("--rule generator=mt19937 --rule seed={client:hex}", "wipe that order out"),
    ] {
        assert!(folder.run(&format!("profiles p.toml {rules}")).out.contains(cause), "{rules}");
    }
}

#[test]
fn narrow_words_are_flagged_only_where_their_bias_matters() {
    let bias =
        |rules: &str| run(&format!("profiles stake {rules} --json")).json()["blackjack"].clone();
    // 256 is 4 × 52 + 48, so four cards have four words where the even share is 256 / 52.
    let narrow = bias("--rule word_bits=8");
    assert_eq!(
        [&narrow["uniform"], &narrow["draw_bias"]["exact"]],
        [&json!(false), &json!("3/16")]
    );
    // 65,536 is 1,260 × 52 + 16.
    let wider = bias("--rule word_bits=16 --rule reduce=remainder");
    assert_eq!(
        [&wider["uniform"], &wider["draw_bias"]["exact"]],
        [&json!(true), &json!("9/16384")]
    );
    assert_eq!(bias("--rule word_bits=8 --rule reduce=mask")["draw_bias"]["exact"], "0");
}

#[test]
fn the_dealer_may_draw_from_the_end() {
    let seeds = format!("--profile giftclub --server-seed {SEED} --client-seed me");
    let shoe = run(&format!("shoe {seeds} --json")).json()["cards"].clone();
    let record = run(&format!("deal {seeds}")).json();
    let round = &record["rounds"][0];
    assert_eq!(
        [&round["hands"][0]["cards"][1], &round["dealer"][0], &round["dealer"][1]],
        [&shoe[1], &shoe[311], &shoe[310]]
    );
    let with_round = |round: Value| check("epoch", &with(&record, json!({"rounds": [round]})));
    let opening = json!([shoe[0], shoe[311], shoe[1], shoe[310]]);
    with_round(with(round, json!({"cards": opening}))).is("pass");
    with_round(with(round, json!({"cards": [shoe[0], shoe[2]]}))).is("fail");
    with_round(json!({"nonce": 0, "cards": [shoe[0], shoe[1], shoe[2]]})).is("pass");
    with_round(json!({"nonce": 0, "cards": opening})).is("incomplete").lists("play-ambiguous");
}

#[test]
fn a_hash_chain_links_each_seed_to_the_one_before() {
    let deal =
        |seed: &str| run(&format!("deal --profile bcgame-multiplayer --server-seed {seed}")).json();
    let third = deal(SEED);
    let second = deal(third["commitment"].as_str().unwrap());
    let first = deal(second["commitment"].as_str().unwrap());
    let bare = |game: &Value| with(game, json!({"commitment": null}));
    let result = check("epoch", &json!([first, bare(&second), bare(&third)]));
    result
        .is("flag")
        .counts("commitment", 3, 0)
        .counts("chain", 2, 0)
        .says("summary", "public_seed was taken on trust");
    check("epoch", &json!([first, third])).is("incomplete");
    check("epoch", &json!([first, bare(&deal(&"ab".repeat(32)))])).is("incomplete");
    let numbered = |game: &Value, epoch: u64| with(game, json!({"epoch": epoch}));
    check("epoch", &json!([numbered(&first, 1), numbered(&third, 2)]))
        .fails("chain", "link-broken");
}

#[test]
fn an_order_of_suits_that_no_source_gives_accuses_nobody() {
    let record = deal("dicecity", 1, "--shoes 8").to_string();
    let exchanged = record.replace("S\"", "?\"").replace("C\"", "S\"").replace("?\"", "C\"");
    Result::of(feed("epoch - --json", exchanged))
        .is("incomplete")
        .says("hints", "by rank from A CHDS");
}

#[test]
fn a_commitment_may_be_base64() {
    // From `printf abc | openssl dgst -sha256 -binary | base64`.
    for shown in [
        "ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=",
        "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0",
    ] {
        let code = |seed| {
            run(&format!("commit --profile stake --server-seed {seed} --commitment {shown}")).code
        };
        assert_eq!([code("abc"), code("abd")], [0, 1]);
    }
    run(&format!("commit --server-seed {SEED} --commitment {}", &SEED[..43]))
        .is_refused("odd number");
}

#[test]
fn bcgame_is_baccarat_unless_blackjack_is_named() {
    let folder = Folder::new();
    folder
        .put("old.toml", "extends = 'bcgame'\n[scheme]\ndecks = 4")
        .put("new.toml", "extends = 'bcgame'\ngame = 'blackjack'");
    let game = |profile: &str| {
        folder
            .run(&format!("shoe --profile {profile} --server-seed s --client-seed c --json"))
            .json()["game"]
            .clone()
    };
    assert_eq!(["bcgame", "old.toml", "new.toml"].map(game), ["baccarat", "baccarat", "blackjack"]);
}

#[test]
fn debugging_output_shows_no_server_seed() {
    let seed: ServerSeed = "top-secret".parse().unwrap();
    let client: ClientSeed = "mine".parse().unwrap();
    let pair = SeedPair::new(&Scheme::default(), &seed, &client.into()).unwrap();
    assert_eq!(format!("{seed:?}"), "ServerSeed(..)");
    assert_eq!(format!("{pair:?}"), r#"SeedPair { client: Some(ClientSeed("mine")), .. }"#);
}
