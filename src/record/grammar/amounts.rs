//! Amounts as people type them: with signs, currencies and either decimal mark.

use super::is_among;
use crate::game::Printed;
use crate::text::{Invalid, quoted};

/// `$` and `¥` stand for several currencies, so they keep their own names.
const CURRENCY_SIGNS: [(&str, &str); 18] = [
    ("US$", "USD"),
    ("CA$", "CAD"),
    ("AU$", "AUD"),
    ("C$", "CAD"),
    ("A$", "AUD"),
    ("R$", "BRL"),
    ("€", "EUR"),
    ("£", "GBP"),
    ("₿", "BTC"),
    ("₹", "INR"),
    ("₮", "USDT"),
    ("₽", "RUB"),
    ("₩", "KRW"),
    ("₺", "TRY"),
    ("₱", "PHP"),
    ("₦", "NGN"),
    ("$", "$"),
    ("¥", "¥"),
];
/// Any other word may change the meaning of its amount, as "lost" would.
const CURRENCY_CODES: &str = "usd eur gbp cad aud nzd chf sek nok dkk pln mxn jpy inr brl sc gc \
                              usdt usdc dai btc mbtc bch eth ltc sol doge trx xrp bnb ada";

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
    pub currency: Option<&'a str>,
}

fn code_in(text: &str) -> Option<&str> {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| word.len() > 1);
    words.find(|word| is_among(&word.to_ascii_lowercase(), CURRENCY_CODES))
}

fn sign_in(text: &str) -> Option<(&'static str, &'static str)> {
    CURRENCY_SIGNS.into_iter().find(|(sign, _)| text.contains(sign))
}

/// The currency that an amount, a heading or a cell's format names.
pub fn currency_in(text: &str) -> Option<&str> {
    code_in(text).or(sign_in(text).map(|(_, currency)| currency))
}

pub fn may_be_one_currency(one: &str, other: &str) -> bool {
    let stands_for = |sign: &str, code: &str| match sign {
        "$" => is_among(&code.to_ascii_lowercase(), "usd usdt usdc dai cad aud nzd mxn brl sc"),
        "¥" => code.eq_ignore_ascii_case("jpy"),
        _ => false,
    };
    one.eq_ignore_ascii_case(other) || stands_for(one, other) || stands_for(other, one)
}

pub fn without_currency(text: &str) -> String {
    let text = code_in(text).map_or(text.into(), |code| text.replacen(code, "", 1));
    sign_in(&text).map_or(text.clone(), |(sign, _)| text.replacen(sign, "", 1))
}

pub fn typed_amount<'a>(typed: &'a str, mark: &mut DecimalMark) -> Result<Typed<'a>, Invalid> {
    let is_plain = typed.bytes().all(|byte| byte.is_ascii_digit() || b".-".contains(&byte));
    let currency = if is_plain { None } else { currency_in(typed) };
    let bare = if currency.is_some() { without_currency(typed) } else { typed.into() };
    let text = bare.replace(|c: char| c.is_whitespace() || c == '\'', "").replace(['−', '–'], "-");
    // Accountants put a loss in brackets, and a dash beside the sign for nothing.
    let (sign, digits) = match text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
        Some(digits) => ("-", digits),
        None if text == "-" => ("", "0"),
        None if text.starts_with('-') => text.split_at(1),
        None => ("", text.strip_prefix(['+', '±']).unwrap_or(&text)),
    };
    let Some(number) = with_decimal_point(digits, mark) else {
        invalid!(
            "{} is ambiguous: its comma or point could mark decimals or thousands; write every amount the same way, like 1234.50",
            quoted(typed)
        );
    };
    if number.parse::<Printed>().is_err() {
        invalid!("{} is not an amount; write it in digits, such as 0.10", quoted(typed));
    }
    Ok(Typed { digits: format!("{sign}{number}"), currency })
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
