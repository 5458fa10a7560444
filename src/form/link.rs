//! The page's own links. A link holds a form after its `#`, which browsers send to no server.
//! docs/page.md lists the parameters.

use super::values::{
    FURTHER_HAND_FIELDS, FormValues, LOADED_PROFILE, MODE, MOST_HANDS, PROFILE_TEXT, RECORD,
};
use crate::fix::UserOption::{self, *};
use crate::game;
use crate::record::{excerpt, write_epoch};
use crate::report::{FindingRow, Report};
use crate::text::{Invalid, joined, nearest, quoted};
use crate::verdict::Verdict;

const OF_ANY_LINK: [UserOption; 9] =
    [Profile, Casino, Game, ServerSeed, Commitment, ClientSeed, Rule, Answer, Exact];
const OF_A_HAND: [UserOption; 14] = [
    Nonce, Hand, Dealer, Player, Banker, Cards, Actions, Position, BurnCard, Stake, Payout,
    BetNumber, Time, Currency,
];
const OF_A_RECORD: [UserOption; 3] = [Input, Column, AllowGaps];
/// A link gives each of these as lines of `NAME=VALUE`, or repeats it.
const LISTS: [UserOption; 4] = [Rule, Answer, Column, Input];

/// What follows the `#`. `mode` comes last, so that a link which was cut short is never taken for
/// a whole one.
pub fn fragment(values: &FormValues) -> String {
    let mut link = values.clone();
    for option in [Rule, Answer, Column] {
        link = link.with(option.word(), &joined(values.assignments(option), "\n"));
    }
    let is_idle_profile = values.get(Profile) != Some(LOADED_PROFILE);
    let link = link.without(|name| {
        !is_parameter(name, values.is_for_files()) || (name == PROFILE_TEXT && is_idle_profile)
    });
    let (mode, others): (Vec<_>, Vec<_>) = link.filled().partition(|&(name, _)| name == MODE);
    form_urlencoded::Serializer::new(String::new()).extend_pairs(others).extend_pairs(mode).finish()
}

/// The parameters with fixed names, so not `bet.tie` or `nonce.2`.
pub fn parameters(is_of_record: bool) -> impl Iterator<Item = &'static str> {
    let own = if is_of_record { &OF_A_RECORD[..] } else { &OF_A_HAND[..] };
    let options = OF_ANY_LINK.iter().chain(own).map(|option| option.word());
    options.chain([MODE, PROFILE_TEXT]).chain(is_of_record.then_some(RECORD))
}

fn is_parameter(name: &str, is_of_record: bool) -> bool {
    let is_further_hand = |option: &str, number: &str| {
        FURTHER_HAND_FIELDS.iter().any(|it| it.word() == option)
            && (2..=MOST_HANDS).any(|it| it.to_string() == number)
    };
    match name.split_once('.') {
        Some(("input", _)) => true,
        Some((option, rest)) => !is_of_record && (option == "bet" || is_further_hand(option, rest)),
        None => parameters(is_of_record).any(|known| known == name),
    }
}

/// Tells our fragment from one of a casino's own pages.
pub(super) fn is_ours(fragment: &str) -> bool {
    form_urlencoded::parse(fragment.as_bytes()).any(|(name, value)| match &*name {
        MODE => matches!(&*value, "hand" | "files"),
        name => ["profile", "server-seed", "client-seed", RECORD].contains(&name),
    })
}

/// Refuses a parameter that it does not know, since a misspelt payout would go unchecked.
pub fn read(fragment: &str) -> Result<FormValues, Invalid> {
    let pairs: Vec<_> = form_urlencoded::parse(fragment.as_bytes()).collect();
    let has = |wanted: &str, text: Option<&str>| {
        pairs.iter().any(|(name, value)| name == wanted && text.is_none_or(|text| value == text))
    };
    let is_of_record = has(MODE, Some("files")) || (has(RECORD, None) && !has(MODE, Some("hand")));
    let mut values = FormValues::default();
    for (name, value) in pairs.iter().filter(|(_, value)| !value.is_empty()) {
        if !is_parameter(name, is_of_record) {
            let near = nearest(name, parameters(is_of_record));
            let near = near.map(|near| format!("; did you mean \"{near}\"?")).unwrap_or_default();
            invalid!(
                "this link has the unknown parameter {}, so nothing was checked{near}",
                quoted(name)
            );
        }
        let value = match values.field(name) {
            None => value.to_string(),
            Some(earlier) if LISTS.iter().any(|it| it.word() == name) => {
                format!("{earlier}\n{value}")
            }
            Some(_) => invalid!("this link gives {} twice, so nothing was checked", quoted(name)),
        };
        values = values.with(name, &value);
    }
    if !values.is_for_hand() && !values.is_for_files() {
        invalid!(
            "this link was cut short, so nothing was checked. Ask for all of it: a whole link ends with mode=hand or mode=files"
        );
    }
    let game = match (values.has_any(&[Hand, Dealer, Actions]), values.has_any(&[Player, Banker])) {
        (false, false) => return Ok(values),
        (true, false) => game::Game::Blackjack,
        (false, true) => game::Game::Baccarat,
        (true, true) => invalid!(
            "this link has the cards of both blackjack and baccarat, so nothing was checked"
        ),
    };
    if values.get(Game).is_some_and(|named| named.parse() != Ok(game)) {
        invalid!(
            "this link has the cards of {game} but names another game, so nothing was checked"
        );
    }
    Ok(values.entered(Game, game.word()))
}

/// The form for a link to a result: a typed hand as it is, or else the only round of the files or
/// the first that fails. It is `None` unless `check` finds the same in that round alone, since a
/// fault may lie between rounds.
pub fn form_of(
    report: &Report,
    values: &FormValues,
    check: impl Fn(&FormValues) -> Option<Report>,
) -> Option<FormValues> {
    if !values.is_for_files() {
        return Some(values.clone());
    }
    let pairs = &report.proof.as_ref()?.pairs;
    let is_failed_round = |row: &&FindingRow| row.verdict == Verdict::Fail && row.record.is_some();
    let failed = report.findings.iter().find(is_failed_round);
    let round = report.lone_round.as_ref().or_else(|| failed?.record.as_deref())?;
    let (_, header) =
        pairs.iter().find(|(pair, _)| failed.is_none_or(|row| row.epoch == Some(*pair)))?;

    let (header, round) = excerpt(header, round.clone());
    let mut record = Vec::new();
    write_epoch(&mut record, &header, [Ok(round)].into_iter(), true).ok()?;
    let kept = [Profile, Casino, Game, Rule, Commitment, Answer, Exact];
    let form = FormValues::for_record(str::from_utf8(&record).ok()?).keeping(values, &kept);

    let again = check(&form)?;
    let is_found_again = |row: &FindingRow| {
        again.findings.iter().any(|own| {
            (own.kind(), &own.expected, &own.recorded) == (row.kind(), &row.expected, &row.recorded)
        })
    };
    (again.verdict == report.verdict && failed.is_none_or(is_found_again)).then_some(form)
}
