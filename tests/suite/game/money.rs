//! Amounts, multipliers and rounding.

use bjverify::game::*;

fn amount(text: &str) -> Amount {
    text.parse().unwrap()
}

fn number(text: &str) -> Amount {
    Amount { is_number: true, ..amount(text) }
}

#[test]
fn amounts_are_read_exactly_and_written_shortest() {
    let long = "123456789012345678901234567890.000000000000000000000000000001";
    for (text, written) in [
        ("0.10", "0.1"),
        (".5", "0.5"),
        ("7.", "7"),
        (".0", "0"),
        ("9.7e-7", "0.00000097"),
        ("1.5E+3", "1500"),
        ("-0", "0"),
        (" 100 ", "100"),
        ("007.2500", "7.25"),
        ("999999999999999999", "999999999999999999"),
        ("9999999999999999999", "9999999999999999999"),
        (".00000000000000001", "0.00000000000000001"),
        (long, long),
    ] {
        assert_eq!(amount(text).to_string(), written);
    }
    assert_eq!(amount(&"9".repeat(64)).to_string().len(), 64);
    assert_eq!(amount(&format!("0.{}1e-64", "0".repeat(62))).to_string().len(), 129);
    for wrong in [
        "",
        ".",
        "-1",
        "1,5",
        "1.5.",
        "0x10",
        "1e",
        "NaN",
        "1e65",
        "1e-65",
        &"9".repeat(65),
        &format!("{0}.{0}", "9".repeat(33)),
        "1e-9223372036854775808",
    ] {
        assert!(wrong.parse::<Amount>().is_err(), "{wrong}");
    }
}

#[test]
fn a_string_matches_exactly_and_a_number_within_one_part_in_a_trillion() {
    let due = amount("800").value;
    assert_eq!(
        ["800.0", "799.9999999999999"].map(|text| amount(text).matches(&due)),
        [true, false]
    );
    assert_eq!(
        ["799.9999999992", "800.0000000008", "800.00000000081", "799.99999999919"]
            .map(|text| number(text).matches(&due)),
        [true, true, false, false]
    );
    assert!(!number("1e-30").matches(&Fraction::ZERO));
}

#[test]
fn only_a_number_of_more_than_fifteen_digits_is_noisy() {
    let cleaned = |amount: Amount| amount.without_noise().map(|value| decimal(&value));
    assert_eq!(cleaned(number("0.29010001500000004")).unwrap(), "0.290100015");
    assert_eq!(cleaned(number("0.7999999999999999")).unwrap(), "0.8");
    assert_eq!(cleaned(number("123456789.00000001")).unwrap(), "123456789");
    assert_eq!(
        cleaned(number("1.234567890123456e-20")).unwrap(),
        "0.0000000000000000000123456789012346"
    );
    assert_eq!(cleaned(number("1.0000000000000007")).unwrap(), "1");
    assert_eq!(
        cleaned(number("1.234567890123456e-60")).unwrap(),
        format!("0.{}123456789012346", "0".repeat(59))
    );
    assert_eq!(
        [number("0.123456789012345"), number("0.1"), amount("0.7999999999999999")].map(cleaned),
        [None, None, None]
    );
    assert_eq!(cleaned(number("12345678.12345674")), None);
}

#[test]
fn a_fraction_with_no_exact_decimal_becomes_a_number() {
    assert_eq!(
        [decimal(&fraction(2, 3_u8)), decimal(&fraction(-11, 2_u8))],
        ["0.66666666666666667", "-5.5"]
    );
    assert_eq!(decimal(&fraction(1, 3_000_u16)), "0.00033333333333333333");
    assert_eq!(
        [fraction(1, 3_u8), fraction(1, 8_u8)].map(|value| Amount::of(value).is_number),
        [true, false]
    );
    assert_eq!(to_f64(&fraction(3, 8_u8)), 0.375);
}

#[test]
fn multipliers_are_returns_or_odds() {
    assert_eq!(
        ["1.95", "8217/620", "25:1", "3:2"]
            .map(|text| text.parse::<Multiplier>().unwrap().to_string()),
        ["1.95", "8217/620", "26", "2.5"]
    );
    assert_eq!("12:10".parse::<Odds>().unwrap().to_string(), "6:5");
    assert!("1/0".parse::<Multiplier>().is_err() && "1.5".parse::<Odds>().is_err());
}

#[test]
fn rounding_is_exact() {
    for (rule, exact, paid) in [
        ("none", "0.175", "0.175"),
        ("down:0.01", "0.179", "0.17"),
        ("nearest:0.01", "0.175", "0.18"),
        ("nearest:0.5", "1.2", "1"),
        ("down:1", "19.5", "19"),
    ] {
        let rounding: Rounding = rule.parse().unwrap();
        assert_eq!(
            [decimal(&rounding.apply(amount(exact).value)), rounding.to_string()],
            [paid, rule]
        );
    }
    assert!(
        ["down", "down:0", "up:1", "none:1"].iter().all(|rule| rule.parse::<Rounding>().is_err())
    );
}
