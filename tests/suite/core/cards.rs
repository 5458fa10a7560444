//! Cards, seeds and draws.

use bjverify::core::*;
use bjverify::record::List;

#[test]
fn every_spelling_of_a_card_is_read() {
    for text in ["10C", "Tc", "♣10", "10♣", "C10", "10c", " 10♣\u{fe0f} ", "♣\u{fe0f}10", "♧T"]
    {
        assert_eq!(text.parse::<RecordedCard>().unwrap().to_string(), "10C", "{text}");
    }
    assert_eq!(
        "as, 2D\tk"
            .parse::<List<RecordedCard>>()
            .unwrap()
            .0
            .iter()
            .map(|seen| seen.symbol())
            .collect::<Vec<_>>(),
        ["A♠", "2♦", "K"]
    );
    for text in ["", "1H", "11S", "7X", "HH", "C", "7HH", "H7H"] {
        assert!(text.parse::<RecordedCard>().is_err(), "{text}");
    }
}

#[test]
fn every_rank_and_suit_is_read_in_each_of_its_forms() {
    let suits = [("C", "Cc♣♧"), ("D", "Dd♦♢"), ("H", "Hh♥♡"), ("S", "Ss♠♤")];
    for rank in "A 2 3 4 5 6 7 8 9 10 J Q K".split(' ') {
        for (suit, forms) in suits {
            for form in forms.chars() {
                let lower = rank.to_lowercase();
                for text in [format!("{rank}{form}"), format!("{form}{lower}")] {
                    let read = text.parse::<RecordedCard>().unwrap();
                    assert_eq!(read.to_string(), format!("{rank}{suit}"), "{text}");
                }
            }
        }
    }
}

#[test]
fn a_bare_rank_fits_any_suit_and_a_card_only_its_own() {
    let fits = |one: &str, other: &str| {
        one.parse::<RecordedCard>().unwrap().fits(other.parse::<RecordedCard>().unwrap())
    };
    assert_eq!(
        [
            fits("7", "7H"),
            fits("7H", "7"),
            fits("7H", "7H"),
            fits("7H", "7D"),
            fits("8", "7H"),
            fits("J", "Q")
        ],
        [true, true, true, false, false, false]
    );
    assert_eq!(
        ["7H", "7"].map(|text| text.parse::<RecordedCard>().unwrap().chance()),
        [1.0 / 52.0, 1.0 / 13.0]
    );
}

#[test]
fn the_52_cards_have_their_ranks_and_places() {
    assert_eq!(Card::all().map(Card::index).collect::<Vec<_>>(), (0..52).collect::<Vec<_>>());
    assert_eq!(
        Rank::all().map(Rank::value).collect::<Vec<_>>(),
        [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]
    );
    assert_eq!(
        [0, 1, 13, 14].map(|number| Rank::new(number).is_some()),
        [false, true, true, false]
    );
}

fn reduce(how: Reduce, word: u32, bound: usize) -> Option<usize> {
    how.apply(&Word::Narrow { value: word.into(), bits: 32 }, bound)
}

#[test]
fn words_are_rejected_exactly_at_the_edge() {
    // 2³² mod 52 is 48, so the last even word is 4,294,967,247.
    assert_eq!(
        [4_294_967_247, 4_294_967_248].map(|word| reduce(Reduce::Modulo, word, 52)),
        [Some(51), None]
    );
    // 2³² mod 3 is 1, so only a product whose low half is 0 is rejected.
    assert_eq!([0, 2_863_311_531].map(|word| reduce(Reduce::Lemire, word, 3)), [None, Some(2)]);
    assert_eq!([0, u32::MAX].map(|word| reduce(Reduce::Scale, word, 3)), [Some(0), Some(2)]);
    // The audit's own example.
    assert_eq!(reduce(Reduce::Modulo, 4_294_967_202, 410), None);
    // 52 needs six bits. 0xF3 has 51 in them, and 0xF4 has 52.
    assert_eq!([0xF3, 0xF4].map(|word| reduce(Reduce::Mask, word, 52)), [Some(51), None]);
    assert_eq!(reduce(Reduce::Remainder, u32::MAX, 52), Some(47));
    // Java drops the lowest bit. 2³¹ mod 52 is 24, and a power of two is scaled.
    assert_eq!(
        [4_294_967_247, 4_294_967_248].map(|word| reduce(Reduce::Java, word, 52)),
        [Some(51), None]
    );
    assert_eq!(reduce(Reduce::Java, 0xC000_0000, 32), Some(24));
}

#[test]
fn decks_keep_their_names_and_orders() {
    for (name, start) in [
        ("by suit CDHS", "AC 2C"),
        ("by rank DHSC", "2D 2H"),
        ("by suit from 2 SHDC", "2S 3S"),
        ("by rank from A HDCS", "AH AD"),
        ("diagonal HDCS", "2H 3D"),
        ("by suit T98765432AKQJ SHDC", "10S 9S"),
    ] {
        let deck: Deck = name.parse().unwrap();
        assert_eq!(
            (deck.to_string(), format!("{} {}", deck.0[0], deck.0[1])),
            (name.into(), start.into())
        );
    }
    let mut listed: Vec<String> = Card::all().map(|card| card.to_string()).collect();
    listed.swap(0, 5);
    let listed = listed.join(" ");
    assert_eq!(listed.parse::<Deck>().unwrap().to_string(), listed);
    for wrong in
        ["by suit CDHH", "by suit CDH", "by colour CDHS", "AS KS", &listed.replace("KS", "AS")]
    {
        assert!(wrong.parse::<Deck>().is_err(), "{wrong}");
    }
    assert_eq!(
        ["0", "1", "8", "9", "infinite", "x"].map(|text| text.parse::<Decks>().is_ok()),
        [false, true, true, false, true, false]
    );
}

#[test]
fn a_template_takes_each_value_whole_decoded_or_in_part() {
    let (server, client): (ServerSeed, ClientSeed) =
        ("4142".parse().unwrap(), "café".parse().unwrap());
    let public = client.into();
    let values = Values::new(&server, &public, 7, []).unwrap();
    let fill =
        |text: &str| values.fill(&text.parse()?, 12).map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(fill("bj/{nonce}-{client}:{counter}!").unwrap(), "bj/7-café:12!");
    assert_eq!(
        fill("{server:hex}{server:first3}{client:last2}{client:last9}}").unwrap(),
        "AB414fécafé}"
    );
    for wrong in
        ["{client:hex}", "{seed}", "{nonce", "{nonce:hex}", "{client:last0}", &"x".repeat(257)]
    {
        assert!(fill(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn hex_is_read_as_people_paste_it_and_text_is_left_alone() {
    let seed: ServerSeed = " 0XaB01 ".parse().unwrap();
    assert_eq!(
        (seed.bytes(Encoding::Hex).unwrap(), seed.bytes(Encoding::Text).unwrap()),
        (vec![0xab, 1], b" 0XaB01 ".to_vec())
    );
    assert_eq!(
        [4096, 4097].map(|length| "x".repeat(length).parse::<ClientSeed>().is_ok()),
        [true, false]
    );
    // FIPS 180's first example.
    let abc: Commitment =
        "BA7816BF8F01CFEA414140DE5DAE2223B00361A396177A9CB410FF61F20015AD".parse().unwrap();
    assert_eq!(
        ["abc", "616263", "abd"].map(|seed| seed.parse::<ServerSeed>().unwrap().opens(&abc)),
        [Some(Encoding::Text), Some(Encoding::Hex), None]
    );
    assert!(Hash::Sha512.of(b"abc").to_string().starts_with("ddaf35a193617aba"));
    assert_eq!([abc.hash(), Hash::Sha512.of(b"").hash()].map(Hash::name), ["SHA-256", "SHA-512"]);
    assert!(
        "ab".repeat(16)
            .parse::<Commitment>()
            .unwrap_err()
            .message
            .contains("has 32; did you swap it")
    );
}
