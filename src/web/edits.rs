//! What an edit does to the rest of a check. Nothing that was said of one hand may outlive it.

use crate::fix::UserOption::{self, *};
use crate::form::values::{CARD_FIELDS, field_of, is_of};
use crate::form::{FormValues, matches_hash};
use crate::record::Subject;

/// `example` or `link`, while the cards are not the user's own.
pub const ORIGIN: &str = "origin";
pub const EXAMPLE: &str = "example";
/// Set while the payout is the one that a link gave.
pub const LINKED_PAYOUT: &str = "linked-payout";
/// The decisions that the player has tapped on the hand that the seeds deal.
pub const TAPS: &str = "taps";

/// The server seed that matched the hash, kept while the user edits that seed.
const PROVED_SEED: &str = "proved-seed";
/// A seed that differs in more characters is another seed, and not a correction.
const MOST_SLIPS: usize = 4;

/// The fields that decide which cards are dealt.
const OF_THE_DEAL: [UserOption; 8] =
    [Profile, Game, ServerSeed, ClientSeed, Input, Nonce, Position, Rule];
/// What is hardly ever the same in the next hand.
const OF_ONE_BET: [UserOption; 4] = [Payout, Actions, BetNumber, Time];
const OF_THE_MONEY: [UserOption; 3] = [Stake, Payout, Bet];

pub fn is_example(values: &FormValues) -> bool {
    values.field(ORIGIN) == Some(EXAMPLE)
}

pub fn saw_cards() -> String {
    field_of(Answer, Subject::SawCards)
}

/// Such as `rule.decks`, which a hint added. Rules that the user typed are in the plain field `rule`.
fn is_named(option: UserOption, field: &str) -> bool {
    is_of(option, field) && field != option.word()
}

pub fn edited(values: FormValues, field: &str, text: &str) -> FormValues {
    let is_among = |options: &[UserOption]| options.iter().any(|&option| is_of(option, field));
    if !values.is_for_hand() {
        return values
            .without(|name| is_among(&[Profile]) && is_named(Rule, name))
            .with(field, text);
    }
    let is_of_cards = is_among(&CARD_FIELDS) || is_among(&[Actions, BurnCard]);
    let is_of_deal = is_among(&OF_THE_DEAL);
    // A seed that was asked for completes the same hand.
    let is_other_hand = is_of_cards || (is_of_deal && !is_among(&[ServerSeed, Rule]));
    let is_outdated = |name: &str| match name {
        TAPS => is_of_deal,
        PROVED_SEED => is_among(&[Commitment]),
        ORIGIN => is_of_cards,
        LINKED_PAYOUT => is_among(&[Payout]),
        _ if name == saw_cards() => is_of_deal || is_of_cards,
        _ if name == of_proved_hand(field) => true,
        _ if is_named(Answer, name) => is_other_hand || is_among(&OF_THE_MONEY),
        _ => is_other_hand && is_named(Rule, name),
    };
    let values = match UserOption::named(field) {
        Some(ServerSeed) => without_other_seeds_hash(values, text),
        Some(Nonce | ClientSeed) => without_proved_hand(values),
        _ => values,
    };
    let values = values.without(is_outdated).with(field, text);
    if is_among(&[Profile]) { with_game_dealt(values) } else { values }
}

/// The name of a marker, which is set while `field` is unchanged since the hand's cards matched.
fn of_proved_hand(field: &str) -> String {
    format!("proved.{field}")
}

/// Once the cards match, another nonce means another hand and not a correction.
pub fn with_hand_proved(values: FormValues) -> FormValues {
    OF_ONE_BET
        .iter()
        .fold(values, |values, option| values.with(&of_proved_hand(option.word()), "yes"))
}

fn without_proved_hand(values: FormValues) -> FormValues {
    let fields = OF_ONE_BET.iter().map(|option| option.word());
    let outdated: Vec<&str> =
        fields.filter(|field| values.field(&of_proved_hand(field)).is_some()).collect();
    values.without(|name| outdated.contains(&name))
}

/// Whoever types over one hand with another may forget its hash, and the old one would accuse the casino.
fn without_other_seeds_hash(values: FormValues, seed: &str) -> FormValues {
    let pair = values.get(ServerSeed).zip(values.get(Commitment));
    let proved = pair.filter(|(seed, hash)| matches_hash(seed, hash)).map(|(seed, _)| seed);
    let Some(proved) = proved.or(values.field(PROVED_SEED)).map(String::from) else {
        return values;
    };
    if proved.starts_with(seed) || strsim::levenshtein(&proved, seed) <= MOST_SLIPS {
        return values.with(PROVED_SEED, &proved);
    }
    without_proved_hand(values).without(|name| name == PROVED_SEED || name == Commitment.word())
}

/// Drops a game that the new casino does not deal.
fn with_game_dealt(values: FormValues) -> FormValues {
    let game = values.get(Game).and_then(|game| game.parse().ok());
    let lacks_game = values.profile().ok().flatten().is_some_and(|it| it.settings(game).is_err());
    values.without(|name| lacks_game && name == Game.word())
}
