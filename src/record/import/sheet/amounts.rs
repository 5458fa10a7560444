//! Amounts as people type them: with signs, currencies and either decimal mark.

use crate::game::Amount;
use crate::text::{Invalid, quoted};

const CURRENCY_SIGNS: &str = "$€£¥₿₹₮";
/// Any other word may change the meaning of its amount, as "lost" would.
const CURRENCY_CODES: [&str; 22] = [
    "usd", "eur", "gbp", "cad", "aud", "jpy", "inr", "brl", "usdt", "usdc", "dai", "btc", "mbtc",
    "bch", "eth", "ltc", "sol", "doge", "trx", "xrp", "bnb", "ada",
];

/// What is known of the mark that the writer uses for decimals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum DecimalMark {
    Unknown,
    /// A point is read as the decimal mark, unless a later amount shows that a comma is.
    LikelyPoint,
    Known(char),
}

/// An amount as it was typed.
pub struct Typed<'a> {
    /// In the form that records use.
    pub digits: String,
    pub code: Option<&'a str>,
    /// Such as `$`, which does not tell one dollar from another.
    pub sign: Option<char>,
}

pub fn typed_amount<'a>(typed: &'a str, mark: &mut DecimalMark) -> Result<Typed<'a>, Invalid> {
    let is_code = |word: &&str| CURRENCY_CODES.iter().any(|code| word.eq_ignore_ascii_case(code));
    let currency = typed.split(|c: char| !c.is_ascii_alphabetic()).find(is_code);
    let currency = currency.filter(|_| typed.contains(|c: char| c.is_ascii_digit()));
    let bare = currency.map_or(typed.into(), |code| typed.replacen(code, "", 1));
    let is_trimming = |c: char| c.is_whitespace() || c == '\'' || CURRENCY_SIGNS.contains(c);
    let text = bare.replace(is_trimming, "").replace(['−', '–'], "-");
    // Accountants put a loss in brackets, and a dash beside the sign for nothing.
    let (sign, digits) = match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(digits) => ("-", digits),
        None if text == "-" => ("", "0"),
        None if text.starts_with('-') => text.split_at(1),
        None => ("", text.strip_prefix('+').unwrap_or(&text)),
    };
    let Some(number) = with_decimal_point(digits, mark) else {
        invalid!(
            "{} is ambiguous: a mark in it could be for decimals or thousands; use one decimal mark throughout, and none for thousands",
            quoted(typed)
        );
    };
    if number.parse::<Amount>().is_err() {
        invalid!("{} is no amount; write it in digits, such as 0.10", quoted(typed));
    }
    let currency_sign = typed.chars().find(|&c| CURRENCY_SIGNS.contains(c));
    Ok(Typed { digits: format!("{sign}{number}"), code: currency, sign: currency_sign })
}

/// `None` if the marks can be read in two ways, or in none.
fn with_decimal_point(digits: &str, mark: &mut DecimalMark) -> Option<String> {
    let Some((at, last)) = digits.char_indices().rfind(|(_, c)| ".,".contains(*c)) else {
        return Some(digits.into());
    };
    let other = if last == '.' { ',' } else { '.' };
    let (whole, part) = (&digits[..at], &digits[at + 1..]);
    let could_group = is_grouped(digits, last);
    if could_group && (whole.contains(last) || *mark == DecimalMark::Known(other)) {
        return Some(digits.replace(last, ""));
    }
    let is_decimal = match *mark {
        DecimalMark::Known(known) => known == last,
        DecimalMark::LikelyPoint => last == '.' || !could_group,
        DecimalMark::Unknown => !could_group,
    };
    if !is_decimal || (whole.contains(other) && !is_grouped(whole, other)) {
        return None;
    }
    *mark = DecimalMark::Known(last);
    Some(format!("{}.{part}", whole.replace(other, "")))
}

/// Whether this mark groups the digits into thousands.
fn is_grouped(digits: &str, mark: char) -> bool {
    let mut groups = digits.split(mark);
    let first = groups.next().unwrap_or_default();
    let is_number = |group: &str| group.bytes().all(|digit| digit.is_ascii_digit());
    (1..=3).contains(&first.len())
        && is_number(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_number(group))
}
