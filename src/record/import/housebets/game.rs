//! One game as Housebets' site reports it, and a capture's row around it.

use crate::core::{Card, ClientSeed, Commitment, Rank, RecordedCard, Suit};
use crate::game::baccarat::Winner;
use crate::game::{Amount, Bet, Printed};
use crate::record::json::lists::Few;
use crate::record::json::opaque::Unread;
use crate::record::{
    BetName, Bets, Fields, Label, List, Net, OpaqueJson, Reported, Round, RoundCopy, Wager, Whole,
};
use crate::text::{Invalid, quoted};
use serde::Deserialize;

/// The only shuffle that the profile knows.
const VERSION: &str = "shoe8";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SiteGame {
    round_id: Option<OpaqueJson>,
    currency: Option<Label>,
    active: Option<bool>,
    stake: Option<Amount>,
    max_win: Option<Box<Amount>>,
    bets: Option<Few<BetSpot>>,
    player: Option<SiteHand>,
    banker: Option<SiteHand>,
    deck: Option<List<RecordedCard>>,
    cards: Option<Numbered>,
    outcome: Option<Winner>,
    natural: Option<bool>,
    player_natural: Option<bool>,
    banker_natural: Option<bool>,
    player_pair: Option<bool>,
    banker_pair: Option<bool>,
    player_perfect: Option<bool>,
    banker_perfect: Option<bool>,
    margin: Option<Whole>,
    cards_used: Option<Whole>,
    payout: Option<Amount>,
    multiplier: Option<Printed>,
    fairness: Fairness,
    created_at: Option<OpaqueJson>,
    _id: Option<Unread>,
    _public_id: Option<Unread>,
    _settled_at: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Fairness {
    version: Option<String>,
    hashed_server_seed: Commitment,
    client_seed: ClientSeed,
    nonce: Whole,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BetSpot {
    spot: Label,
    amount: Amount,
    result: Option<Reported>,
    payout: Option<Amount>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SiteHand {
    cards: List<RecordedCard>,
    total: Option<Whole>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Numbered {
    player: Few<Whole>,
    banker: Few<Whole>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HousebetsRound {
    phase: Option<Label>,
    request: Option<BetRequest>,
    response: Response,
    round_id: Option<OpaqueJson>,
    nonce: Option<Whole>,
    client_seed: Option<ClientSeed>,
    hashed_server_seed: Option<Commitment>,
    fairness_version: Option<String>,
    stake: Option<Amount>,
    payout: Option<Amount>,
    outcome: Option<Winner>,
    balance: Option<Box<Printed>>,
    _at: Option<Unread>,
    _idx: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct BetRequest {
    amount: Option<Amount>,
    bets: Option<Few<BetSpot>>,
    currency: Option<Label>,
    _generation: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Response {
    balance: Option<Box<Printed>>,
    game: SiteGame,
    round: Option<LedgerEntry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct LedgerEntry {
    round_id: Option<OpaqueJson>,
    stake: Option<Amount>,
    payout: Option<Amount>,
    delta: Option<Net>,
    balance: Option<Box<Printed>>,
    _settled_at: Option<Unread>,
}

pub struct SiteRound {
    pub round: Round,
    pub is_in_play: bool,
}

fn check_version(version: Option<&str>) -> Result<(), Invalid> {
    if let Some(other) = version.filter(|&version| version != VERSION) {
        invalid!(
            "the fairness version is {}, but bjverify can check only {VERSION}; look for a newer bjverify",
            quoted(other)
        );
    }
    Ok(())
}

/// The site's spots are named like our bets, but in camel case.
fn bets(Few(spots): Few<BetSpot>) -> Result<Option<Bets>, Invalid> {
    let named = |BetSpot { spot: Label(name), amount, result, payout }| {
        let is_named = |bet: &Bet| bet.word().replace('_', "").eq_ignore_ascii_case(&name);
        let known = Bet::ALL.iter().copied().find(is_named);
        let name = known.map_or(BetName::Other(name), BetName::Known);
        (name, Wager { stake: Some(amount), result, payout, ..Wager::default() })
    };
    Bets::new(spots.into_iter().map(named).collect())
}

/// A card's number is 13 × its suit + its rank, both counted from 0.
fn cards(Few(numbers): Few<Whole>) -> Result<Vec<RecordedCard>, Invalid> {
    const SUITS: [Suit; 4] = [Suit::Spades, Suit::Hearts, Suit::Diamonds, Suit::Clubs];
    let card = |Whole(number): Whole| match usize::try_from(number) {
        Ok(at @ 0..52) => Ok(Card::new(Rank::FROM_ACE[at % 13], SUITS[at / 13]).into()),
        _ => invalid!("cards: unknown card {number}; cards run from 0 to 51"),
    };
    numbers.into_iter().map(card).collect()
}

impl SiteGame {
    pub fn into_round(self) -> Result<SiteRound, Invalid> {
        check_version(self.fairness.version.as_deref())?;
        let numbered = |Numbered { player, banker }| -> Result<_, Invalid> {
            let (player, banker) = (Some(cards(player)?), Some(cards(banker)?));
            Ok(vec![RoundCopy { player, banker, ..RoundCopy::of("numbered cards") }])
        };
        let total = |hand: &Option<SiteHand>| hand.as_ref()?.total.map(u64::from);
        let round = Round {
            id: self.round_id,
            time: self.created_at,
            nonce: Some(self.fairness.nonce.0),
            client_seed: Some(self.fairness.client_seed),
            commitment: Some(self.fairness.hashed_server_seed),
            cards: self.deck.map(|deck| deck.0),
            player_total: total(&self.player),
            banker_total: total(&self.banker),
            player: self.player.map(|hand| hand.cards.0),
            banker: self.banker.map(|hand| hand.cards.0),
            winner: self.outcome,
            margin: self.margin.map(u64::from),
            natural: self.natural,
            player_natural: self.player_natural,
            banker_natural: self.banker_natural,
            player_pair: self.player_pair,
            banker_pair: self.banker_pair,
            player_perfect_pair: self.player_perfect,
            banker_perfect_pair: self.banker_perfect,
            cards_used: self.cards_used.map(u64::from),
            bets: self.bets.map(bets).transpose()?.flatten(),
            wagered: self.stake,
            payout: self.payout,
            multiplier: self.multiplier,
            max_win: self.max_win,
            currency: self.currency.map(String::from),
            copies: self.cards.map(numbered).transpose()?,
            ..Round::default()
        };
        Ok(SiteRound { round, is_in_play: self.active == Some(true) })
    }
}

impl HousebetsRound {
    pub fn into_round(self) -> Result<SiteRound, Invalid> {
        check_version(self.fairness_version.as_deref())?;
        let SiteRound { round: game, is_in_play } = self.response.game.into_round()?;
        let mut copies = game.copies().to_vec();
        if let Some(request) = self.request {
            copies.push(RoundCopy {
                wagered: request.amount,
                bets: request.bets.map(bets).transpose()?.flatten(),
                currency: request.currency.map(String::from),
                ..RoundCopy::of("request")
            });
        }
        if let Some(ledger) = self.response.round {
            copies.push(RoundCopy {
                id: ledger.round_id,
                wagered: ledger.stake,
                payout: ledger.payout,
                net: ledger.delta,
                balance: ledger.balance,
                ..RoundCopy::of("ledger")
            });
        }
        copies.push(RoundCopy {
            id: self.round_id,
            nonce: self.nonce.map(u64::from),
            client_seed: self.client_seed,
            commitment: self.hashed_server_seed,
            wagered: self.stake,
            payout: self.payout,
            winner: self.outcome,
            balance: self.balance,
            ..RoundCopy::of("recorder")
        });
        copies.iter().try_for_each(RoundCopy::validate)?;
        let balance =
            self.response.balance.or_else(|| copies.iter().find_map(|copy| copy.balance.clone()));
        let phase = self.phase.map(String::from);
        let round = Round { copies: Some(copies), balance, phase, ..game };
        Ok(SiteRound { round, is_in_play })
    }
}
