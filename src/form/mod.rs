//! A check as a player enters it, at a terminal or on the page: the help for each value, and how
//! typed text, links and pasted text are read.

pub mod link;
mod paste;
mod request;
pub mod values;

pub use paste::{Pasted, recognise};
pub use request::{FieldError, PASTED_TEXT, field_label};
pub use values::FormValues;

use crate::core::{Nonce, ServerSeed};
use crate::game::{Game, Printed};
use crate::profile::{Key, Profile, check_setting};
use crate::record::limits::LABEL_BYTES;
use crate::record::{
    BetName, Bets, DecimalMark, Flat, Header, Input, Noted, OpaqueJson, Round, Source, Wager,
    Whole, typed_amount,
};
use crate::text::Invalid;
use std::sync::Arc;

pub mod help {
    pub const ANY_CASINO: &str =
        "Open the bet in the casino's history, then its \"Fairness\" or \"Provably fair\" panel.";
    pub const SERVER_SEED: &str = "The casino's secret, which it reveals only after you rotate (change) your seeds. Do not use the one marked \"hashed\" here.";
    pub const COMMITMENT: &str = "What the casino showed before you played, as \"hashed server seed\" or \"server seed (SHA-256)\".";
    pub const CLIENT_SEED: &str =
        "Your own part of the shuffle, shown beside the server seed. Copy it exactly.";
    pub const INPUT: &str = "This casino also uses this value to shuffle. Copy it exactly.";
    pub const NONCE: &str =
        "The number that goes up by one with each bet on these seeds. It is in the bet's details.";
    pub const HAND: &str = "Your cards, in the order dealt, with / between split hands.";
    pub const DEALER: &str =
        "The dealer's cards, up-card first. The first one or two will do if you saw no more.";
    pub const PLAYER: &str = "The player's cards, in the order dealt.";
    pub const BANKER: &str = "The banker's cards, in the order dealt.";
    pub const ACTIONS: &str =
        "Only if you doubled, insured, surrendered or took even money. Say which, such as double.";
    pub const STAKE: &str = "Your first bet, before any double or split.";
    pub const PAYOUT: &str = "All that was paid back to you, including your bet; 0 if you lost.";
}

/// The built-in casinos, in alphabetical order.
pub fn casinos() -> Vec<Arc<Profile>> {
    let mut casinos: Vec<_> = Profile::all().filter(|profile| profile.casino.is_some()).collect();
    casinos.sort_by_key(|profile| profile.casino.as_deref().map(str::to_lowercase));
    casinos
}

pub fn whole(text: &str) -> Result<u64, Invalid> {
    text.replace('_', "").parse().map(|Whole(number)| number)
}

/// Sites group a nonce's digits, and may put # before it.
pub fn nonce(typed: &str) -> Result<Nonce, Invalid> {
    let digits = typed.trim().trim_start_matches('#');
    let is_grouped = digits.split([',', '.', ' ']).skip(1).all(|group| group.len() == 3);
    if is_grouped { whole(&digits.replace([',', '.', ' '], "")) } else { whole(digits) }
}

/// A lone comma before three digits separates thousands, unless an earlier amount shows otherwise.
/// Both front ends show how the amount was read.
pub fn amount(typed: &str, mark: &mut DecimalMark) -> Result<Printed, Invalid> {
    let amount = match typed_amount(typed, mark) {
        Err(_) if *mark == DecimalMark::LikelyPoint => {
            typed_amount(typed, &mut DecimalMark::Known('.'))
        }
        amount => amount,
    };
    amount?.digits.parse()
}

/// A name, such as a casino's or a currency's.
pub fn label(typed: &str) -> Result<String, Invalid> {
    match typed.trim() {
        "" => invalid!("this is empty; type a value, or leave it out"),
        text if text.len() > LABEL_BYTES => {
            invalid!("this is too long; the limit is {LABEL_BYTES} bytes")
        }
        text => Ok(text.into()),
    }
}

/// A bet's number or time, which is kept as it was typed.
pub fn free_text(typed: &str) -> Result<OpaqueJson, Invalid> {
    Ok(serde_json::Value::from(label(typed)?).into())
}

/// A side bet or a baccarat bet, as it was typed.
#[derive(Debug, Clone)]
pub struct TypedBet {
    pub name: BetName,
    pub stake: Option<Printed>,
    pub payout: Option<Printed>,
}

/// Gives a round the money that was typed for it, and notes how many decimals that had.
pub fn with_money(
    round: Round,
    stake: Option<Printed>,
    payout: Option<Printed>,
    bets: &[TypedBet],
) -> Result<Round, Invalid> {
    let stakes = stake.iter().chain(bets.iter().flat_map(|bet| &bet.stake));
    let noted = Noted::typed(stakes, payout.iter().chain(bets.iter().flat_map(|bet| &bet.payout)));
    let amount = |typed: &Option<Printed>| typed.clone().map(|typed| typed.amount);
    let wager = |bet: &TypedBet| {
        let wager =
            Wager { stake: amount(&bet.stake), payout: amount(&bet.payout), ..Wager::default() };
        (bet.name.clone(), wager)
    };
    Ok(Round {
        stake: amount(&stake),
        payout: amount(&payout),
        bets: Bets::new(bets.iter().map(wager).collect())?,
        noted: (noted != Noted::default()).then(|| Box::new(noted)),
        ..round
    })
}

pub fn rule(text: &str) -> Result<(Key, String), Invalid> {
    let (key, value) = text
        .split_once('=')
        .ok_or_else(|| Invalid::new("write KEY=VALUE, such as dealer_hits_soft_17=true"))?;
    check_setting(key.trim(), value)
}

pub fn named_value(text: &str) -> Result<(String, String), Invalid> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.trim().into(), value.into())),
        None => Err(Invalid::new("write NAME=VALUE, such as game_id=1234")),
    }
}

/// Reads one seed from each line.
pub fn server_seeds(text: &str) -> Result<Vec<ServerSeed>, Invalid> {
    text.lines().filter(|line| !line.trim().is_empty()).map(str::parse).collect()
}

/// Whether this text is the server seed behind that hash, in any usual way of hashing.
pub fn matches_hash(seed: &str, hash: &str) -> bool {
    let pair = seed.trim().parse::<ServerSeed>().ok().zip(hash.parse().ok());
    pair.is_some_and(|(seed, hash)| seed.opens(&hash).is_some())
}

/// Whether nothing was typed about the round, or only its nonce.
pub fn claims_no_round(round: &Round) -> bool {
    *round == Round { nonce: round.nonce, ..Round::default() }
}

/// The round as an input for `check()`. If no round was typed, only the seeds are checked.
pub fn typed_input(round: Round, game: Option<Game>) -> Input<'static> {
    let header = Header { game: round.game().and(game), ..Header::default() };
    let round = if claims_no_round(&round) {
        Round::default()
    } else {
        Round { source: Some(Source::Person), ..round }
    };
    Input::Typed(Box::new(Flat { header, round }))
}
