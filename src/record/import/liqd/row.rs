//! One round of the capture.

use crate::core::{ClientSeed, Commitment, Rank, RecordedCard, Suit};
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Category};
use crate::record::json::lists::Few;
use crate::record::json::opaque::Unread;
use crate::record::{
    BetName, Bets, Fields, HandRecord, Label, List, OpaqueJson, Reported, Round, Text, Wager, Whole,
};
use crate::text::{Invalid, position_of, quoted};
use serde::Deserialize;
use std::str::FromStr;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct LiqdRound {
    at: Option<OpaqueJson>,
    id: Option<OpaqueJson>,
    pub epoch: Whole,
    phase: Option<Label>,
    nonce: Whole,
    client_seed: Option<ClientSeed>,
    hashed_server_seed: Option<Commitment>,
    player_hands: Few<PlayerHand>,
    dealer_hand: List<LiqdCard>,
    dealer_points: Option<Whole>,
    split: Option<bool>,
    doubled: Option<bool>,
    actions: List<LiqdAction>,
    side_bets: Option<SideBets<Option<SideBet>>>,
    side_funded: Option<SideBets<Option<bool>>>,
    side_returned: Option<SideBets<Option<bool>>>,
    winning_amount: Option<Amount>,
    _server_seed_id: Option<Unread>,
    _local_sequence: Option<Unread>,
    _verified: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PlayerHand {
    cards: List<LiqdCard>,
    points: Option<Whole>,
    result: Option<BetResult>,
    winning_amount: Option<Amount>,
    bet_amount: Option<Amount>,
    bet_type: Option<Text<BetKind>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
struct SideBets<T: Default> {
    perfect_pair: T,
    twenty_one_plus_three: T,
    insurance: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SideBet {
    round_id: Option<OpaqueJson>,
    bet_type: Option<Text<BetKind>>,
    bet_amount: Option<Amount>,
    winning_amount: Option<Amount>,
    result: Option<BetResult>,
    game_result: Option<Text<GameResult>>,
    player_hand: Option<List<LiqdCard>>,
    player_points: Option<Whole>,
    exchange_rate: Option<Amount>,
    fiat_bet_amount: Option<Amount>,
    fiat_winning_amount: Option<Amount>,
    _id: Option<Unread>,
    _fiat_currency: Option<Unread>,
    _created_at: Option<Unread>,
    _updated_at: Option<Unread>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "lowercase")]
enum BetResult {
    Won,
    Lost,
}

impl From<BetResult> for Reported {
    /// LIQD marks a push as "won" too.
    fn from(settled: BetResult) -> Self {
        if matches!(settled, BetResult::Won) { Self::Paid } else { Self::Lose }
    }
}

keywords! {
    pub enum BetKind {
        Main = "main",
        Split = "split",
        PerfectPair = "perfect_pair",
        TwentyOnePlusThree = "twenty_one_plus_three",
        Insurance = "insurance",
    }
}

/// A card as `CLUB:10`.
struct LiqdCard(RecordedCard);

impl FromStr for LiqdCard {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (suit, rank) = text.split_once(':').unwrap_or_default();
        let suit = ["CLUB", "DIAMOND", "HEART", "SPADE"].iter().position(|&name| name == suit);
        match suit.zip(rank.parse().ok().and_then(Rank::new)) {
            Some((suit, rank)) => Ok(Self(RecordedCard::new(rank, Some(Suit::ALL[suit])))),
            None => invalid!(
                "unknown card {}; this format writes CLUB, DIAMOND, HEART or SPADE, a colon and 1 to 13",
                quoted(text)
            ),
        }
    }
}

fn cards(List(cards): List<LiqdCard>) -> Vec<RecordedCard> {
    cards.into_iter().map(|card| card.0).collect()
}

struct LiqdAction(Action);

impl FromStr for LiqdAction {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text == "no-ins" { Ok(Self(Action::NoInsurance)) } else { text.parse().map(Self) }
    }
}

const GAME_RESULTS: [(&str, Category); 10] = [
    ("NO_PAIR", Category::Lose),
    ("NO_MATCH", Category::Lose),
    ("PERFECT_PAIR", Category::Perfect),
    ("COLORED_PAIR", Category::Colored),
    ("MIXED_PAIR", Category::Mixed),
    ("SUITED_THREE_OF_A_KIND", Category::SuitedTrips),
    ("STRAIGHT_FLUSH", Category::StraightFlush),
    ("THREE_OF_A_KIND", Category::Trips),
    ("STRAIGHT", Category::Straight),
    ("FLUSH", Category::Flush),
];

struct GameResult(Category);

impl FromStr for GameResult {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        position_of(text, &GAME_RESULTS.map(|(name, _)| name)).map(|at| Self(GAME_RESULTS[at].1))
    }
}

fn expect_kind(found: Option<Text<BetKind>>, due: BetKind) -> Result<(), Invalid> {
    match found {
        Some(Text(kind)) if kind != due => {
            invalid!("betType is \"{kind}\" instead of \"{due}\"; the capture is damaged")
        }
        _ => Ok(()),
    }
}

impl<T: Default> SideBets<T> {
    fn each(self) -> [(Bet, BetKind, T); 3] {
        [
            (Bet::Insurance, BetKind::Insurance, self.insurance),
            (Bet::PerfectPairs, BetKind::PerfectPair, self.perfect_pair),
            (Bet::TwentyOnePlusThree, BetKind::TwentyOnePlusThree, self.twenty_one_plus_three),
        ]
    }
}

impl SideBets<Option<bool>> {
    fn listed(self) -> Vec<Bet> {
        let placed = self.each().into_iter().filter(|(.., is_set)| *is_set == Some(true));
        placed.map(|(bet, ..)| bet).collect()
    }
}

impl SideBet {
    fn into_wager(self, kind: BetKind) -> Result<Wager, Invalid> {
        expect_kind(self.bet_type, kind)?;
        Ok(Wager {
            stake: self.bet_amount,
            payout: self.winning_amount,
            category: self.game_result.map(|Text(result)| result.0),
            result: self.result.map(Reported::from),
            cards: self.player_hand.map(cards),
            total: self.player_points.map(u64::from),
            round_id: self.round_id,
            exchange_rate: self.exchange_rate,
            exchanged_stake: self.fiat_bet_amount,
            exchanged_payout: self.fiat_winning_amount,
        })
    }
}

impl LiqdRound {
    pub fn into_round(self) -> Result<Round, Invalid> {
        let mut hands = Vec::new();
        for hand in self.player_hands.0 {
            let kind = if hands.is_empty() { BetKind::Main } else { BetKind::Split };
            expect_kind(hand.bet_type, kind)?;
            hands.push(HandRecord {
                cards: Some(cards(hand.cards)),
                total: hand.points.map(u64::from),
                result: hand.result.map(Reported::from),
                stake: hand.bet_amount,
                // A doubled hand shows only its base bet.
                base_payout: hand.winning_amount,
                ..HandRecord::default()
            });
        }
        let mut bets = Vec::new();
        for (bet, kind, record) in self.side_bets.unwrap_or_default().each() {
            if let Some(record) = record {
                bets.push((BetName::Known(bet), record.into_wager(kind)?));
            }
        }
        // The token "no-ins" only marks the offer. Whether insurance was taken shows in the bets.
        let is_insured = bets.first().is_some_and(|(name, _)| name.known() == Some(Bet::Insurance));
        let taken = |LiqdAction(action)| {
            if action == Action::NoInsurance && is_insured { Action::Insurance } else { action }
        };
        let actions: Vec<Action> = self.actions.0.into_iter().map(taken).collect();
        let is_on_insurance = |it: &Action| matches!(it, Action::Insurance | Action::NoInsurance);
        let dealer_points = self.dealer_points.map(u64::from);
        let round = Round {
            id: self.id,
            time: self.at,
            nonce: Some(self.nonce.0),
            stake: hands.first().and_then(|hand| hand.stake.clone()),
            hands: Some(hands),
            dealer: Some(cards(self.dealer_hand)),
            // A round that is over at the deal has 0 here.
            dealer_total: dealer_points.filter(|&points| points > 0 || !actions.is_empty()),
            insurance_offered: Some(actions.iter().any(is_on_insurance)),
            actions: Some(actions),
            bets: Bets::new(bets)?,
            payout: self.winning_amount,
            split: self.split,
            doubled: self.doubled,
            bets_requested: self.side_funded.map(SideBets::listed),
            bets_booked: self.side_returned.map(SideBets::listed),
            client_seed: self.client_seed,
            commitment: self.hashed_server_seed,
            phase: self.phase.map(String::from),
            ..Round::default()
        };
        round.hands().iter().try_for_each(HandRecord::validate)?;
        round.validate().map(|()| round)
    }
}
