//! Quoting of users' text, suggestions and number formats.

use bjverify::text::*;

#[test]
fn posix_words_have_no_live_character() {
    assert_eq!(posix_word("demo-1"), "demo-1");
    assert_eq!(posix_word(""), "''");
    assert_eq!(posix_word("$(it's)"), r"'$(it'\''s)'");
    assert_eq!(posix_word("a\u{1b}'1"), r"$'a\033\0471'");
}

#[test]
fn windows_words_have_no_live_character() {
    for (text, word) in [
        ("--rule=decks=6", "--rule=decks=6"),
        ("", r#""""#),
        ("7H,9H", r#""7H,9H""#),
        ("-a.json", r#""-a.json""#),
        ("@all & it's 99%", r#""@all & it's 99%""#),
        (r"C:\My bets\a.csv", r#""C:\My bets\a.csv""#),
        ("a$b`", r#""a$([char]36)b$([char]96)""#),
        ("\"&calc”", r#""$([char]34)&calc$([char]8221)""#),
        ("%PATH%\n", r#""$([char]37)PATH$([char]37)$([char]10)""#),
    ] {
        assert_eq!(windows_word(text), word);
    }
}

#[test]
fn hidden_characters_are_spelt_out() {
    assert_eq!(printable("a\u{1b}[2J\u{9b}\u{202e}é"), r"a\u{1b}[2J\u{9b}\u{202e}é");
}

#[test]
fn only_a_close_name_is_suggested() {
    assert_eq!(nearest("payuot", ["payout", "player"]), Some("payout"));
    assert_eq!(nearest("clientSeed", ["client_seed", "server_seed"]), Some("client_seed"));
    assert_eq!(nearest("weather", ["payout", "player"]), None);
}

#[test]
fn numbers_are_grouped() {
    assert_eq!([counted(1, "card"), counted(1_234_567, "card")], ["1 card", "1,234,567 cards"]);
}
