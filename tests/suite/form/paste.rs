use bjverify::form::{Pasted, recognise};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// The SHA-256 of `demo`, from `sha256sum`.
const HASH: &str = "2a97516c354b68848cdbd8f54a226a0a55b21ed138e207ad6c5cbb9c00aa5aea";
const OTHER_HASH: &str = "948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42";

/// The values found, as `name=value` in order of name, with the two hashes called by their names.
fn seeds(text: &str) -> String {
    let text = text.replace("OTHER", OTHER_HASH).replace("HASH", HASH);
    let Ok(Pasted::Seeds(values)) = recognise(&text) else {
        panic!("{text}: {:?}", recognise(&text))
    };
    let found = values.filled().filter(|(name, _)| *name != "mode");
    let found: Vec<String> = found.map(|(name, value)| format!("{name}={value}")).collect();
    found.join(" ").replace(OTHER_HASH, "OTHER").replace(HASH, "HASH")
}

fn refusal(text: &str) -> String {
    recognise(text).unwrap_err().to_string()
}

#[test]
fn a_verify_link_gives_its_casino_its_game_and_its_seeds() {
    let query = "clientSeed=me&game=blackjack&nonce=7&serverSeed=demo";
    for link in [
        format!("https://stake.com/provably-fair/calculation?{query}"),
        format!("https://stake.com/?{}", query.replace('&', "&amp;")),
        format!("stake.us/de/provably-fair/calculation?{query}\n"),
        format!("Look at this (https://www.stake1017.com/provably-fair/calculation?{query})."),
    ] {
        assert_eq!(
            seeds(&link),
            "client-seed=me game=blackjack nonce=7 profile=stake server-seed=demo"
        );
    }
    assert_eq!(
        seeds(
            "https://stake.example.com/#/verify/baccarat?server_seed=demo&server_seed_hash=HASH&client_seed=a%26b+c"
        ),
        "client-seed=a&b c commitment=HASH game=baccarat server-seed=demo"
    );
    assert_eq!(
        seeds("https://verify.example/blackjack.html?s=demo&c=me&n=7"),
        "client-seed=me game=blackjack nonce=7 server-seed=demo"
    );
}

#[test]
fn a_link_to_another_game_or_with_no_seeds_is_refused() {
    assert!(
        refusal("https://stake.com/x?clientSeed=me&game=mines&serverSeed=demo")
            .contains("\"mines\"")
    );
    assert!(
        refusal("https://duel.com/x?clientSeed=me&game=baccarat&serverSeed=demo")
            .contains("only blackjack")
    );
    assert!(refusal("https://stake.com/casino/home?iid=house%3A1&modal=bet").contains("no seeds"));
    assert!(refusal("https://example.com/search?s=blackjack").contains("no seeds"));
}

#[test]
fn a_dialog_is_read_in_each_layout() {
    for dialog in [
        "Server seed: demo\nHashed server seed: HASH\nClient seed: me\nNonce: 7",
        "Provably Fair\r\n\r\nServer Seed\r\ndemo\r\nCopy\r\nServer Seed (Hashed)\r\n\r\nHASH\r\nClient Seed\r\nme\r\nNonce\r\n7\r\nVerify",
        "Server Seed\tdemo\nServer Seed (SHA-256)\tHASH\nClient Seed\tme\nNonce\t7",
        "Server seed: demo Copy\nServer seed hash: HASH Copy\nClient seed: me Copy\nNonce: 7 Copy",
        "Server Seed\ncontent_copy\ndemo\nServer Seed Hash\ncontent_copy\nHASH\nClient Seed\ncontent_copy\nme\nNonce\n7",
        "Provably fair\ndemo\nServer Seed\nHASH\nServer Seed Hash\nme\nClient Seed\n7\nNonce",
        "Server Seed\tServer Seed Hash\tClient Seed\tNonce\ndemo\tHASH\tme\t7",
        &format!(
            "Server Seed\ndemo\nServer Seed Hash\n{}\n{}\nClient Seed\nme\nNonce\n7",
            &HASH[..40],
            &HASH[40..]
        ),
        "Server seed: demo\rServer seed hash: HASH\rClient seed: me\rNonce: 7",
        "\"serverSeed\": \" demo \",\n\"serverSeedHash\": \"HASH\",\n\"clientSeed\": \"me\",\n\"nonce\": 7}",
        "Server seed demo\nServer seed hash HASH\nClient seed me\nNonce 7",
        "Server Seed: demo Server Seed Hash: HASH Client Seed: me, Nonce: 7",
        "- **Server seed (revealed):** `demo`\n- **Hash:** `HASH`\n- **Client seed:** `me`\n- **Nonce:** 7",
        "Your client seed is used to shuffle\nserverSeed=demo\nserverSeedHash=HASH\nclientSeed=me\nnonce=7",
        r#"{"bet": {"serverSeed": {"seed": "demo", "hash": "HASH"}, "clientSeed": "me", "nonce": 7}}"#,
        "```json\n{\"server_seed\": \"demo\", \"hashedServerSeed\": \"HASH\", \"client_seed\": \"me\", \"nonce\": 7}\n```",
    ] {
        assert_eq!(
            seeds(dialog),
            "client-seed=me commitment=HASH nonce=7 server-seed=demo",
            "{dialog}"
        );
    }
}

#[test]
fn values_of_another_seed_pair_are_never_mixed_in() {
    let active = "Active Client Seed\nme\nActive Server Seed (Hashed)\nHASH\nTotal bets made with pair\n8\nNonce\n8\n";
    let next = "Rotate Seed Pair\nNew Client Seed*\nfresh\nNext Server Seed (Hashed)\nOTHER";
    assert_eq!(seeds(&format!("{active}{next}")), "client-seed=me commitment=HASH");
    let rotated = "Active server seed (hashed): OTHER\nClient seed: fresh\nNonce: 0\n";
    assert_eq!(seeds(&format!("{rotated}Revealed server seed: demo")), "server-seed=demo");
    assert_eq!(
        seeds(&format!(
            "{rotated}Previous server seed: demo\nPrevious client seed: me\nPrevious hash: HASH"
        )),
        "client-seed=me commitment=HASH server-seed=demo"
    );
    assert_eq!(seeds("Server seed: demo\nNonce: 1\nNonce: 2"), "server-seed=demo");
}

#[test]
fn a_hash_that_the_casino_gives_for_the_bet_is_kept_though_it_is_wrong() {
    assert_eq!(
        seeds("Server seed: demo\nServer seed hash: OTHER"),
        "commitment=OTHER server-seed=demo"
    );
}

#[test]
fn a_placeholder_or_a_value_that_was_not_copied_is_left_blank() {
    for server_seed in ["Seed not revealed yet", "Hidden", "6dca5e…bae6", ""] {
        let dialog = format!(
            "Server Seed\n{server_seed}\nServer Seed (Hashed)\nHASH\nClient Seed\nNonce\n7"
        );
        assert_eq!(seeds(&dialog), "commitment=HASH nonce=7");
    }
}

#[test]
fn what_has_cards_is_read_as_records() {
    let round = include_str!("../../../vectors/examples/round.json");
    for text in [
        round,
        &round.replace("\"payout\"", "\"payuot\""),
        "{\"serverSeed\": \"demo\",",
        "Server seed: demo\nNonce\tMy cards\tDealer\n0\t7H 9H 5H\t10C JH",
        "\tNonce\tMy cards\tDealer\n\t0\t7H 9H 5H\t10C JH",
    ] {
        assert_eq!(recognise(text), Ok(Pasted::Records(text.trim_end().into())));
    }
    let headed = "No. 1\tNo. 2\tNo. 3\n0\t7H 9H\t10C JH";
    assert_eq!(recognise("0\t7H 9H\t10C JH\r\n"), Ok(Pasted::Records(headed.into())));
}

#[test]
fn a_profile_and_bare_seeds_are_told_from_other_text() {
    let profile = "[scheme]\nmessage = \"{client}-{nonce}-{counter}\"";
    assert!(matches!(
        recognise(&format!("extends = \"float\"\n{profile}")),
        Ok(Pasted::Profile(_))
    ));
    assert_eq!(recognise(&format!(" {HASH}\n")), Ok(Pasted::Unlabelled(vec![HASH.into()])));
    assert!(refusal("the dealer always wins").contains("no seeds and no hands"));
    assert!(refusal(" \n").contains("nothing to read"));
}

/// A panic would stop the whole page, which recognises a paste on its main thread.
#[test]
fn any_mixture_of_labels_and_values_gives_no_hash_that_is_not_in_it() {
    let pieces = [
        "Server seed",
        "Client Seed:",
        "nonce",
        "hash:",
        "Active",
        "copy",
        "📋",
        "é",
        "ß",
        "İ",
        HASH,
        "ab12",
        "7",
        " ",
        " ",
        ": ",
        "\n",
        "\n",
        "\t",
        ",",
        "\"",
        "{",
        "}",
        "=",
        "?",
        "#",
        "&",
        "https://stake.com/",
        "```",
    ];
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut recognised = 0;
    for _ in 0..3000 {
        let text: String =
            (0..14).map(|_| pieces[random.next_u32() as usize % pieces.len()]).collect();
        let Ok(Pasted::Seeds(values)) = recognise(&text) else { continue };
        recognised += 1;
        assert!(values.field("commitment").is_none_or(|hash| text.contains(hash)), "{text:?}");
    }
    assert!(recognised > 20, "{recognised}");
}
