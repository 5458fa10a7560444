//! One bet as Stake's API gives it, with or without the response around it.
//!
//! Only the fields named here are read, so the user's name and id never reach a record or a message.

use super::stake::{PROFILE, TableState};
use super::stake_baccarat::BaccaratState;
use crate::core::{ClientSeed, Commitment, RecordedCard, ServerSeed};
use crate::game::{Amount, Fraction, Game, Printed};
use crate::record::json::errors::cause;
use crate::record::schema::unchecked::game_label;
use crate::record::{
    Batch, Fields, Header, Label, Noted, OpaqueJson, Round, UncheckedBet, Unfinished, Whole,
};
use crate::text::Invalid;
use serde::Deserialize;
use serde_json::value::RawValue;

/// The response, the entry in it and the bet itself have no keys in common, so one type reads all three.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ApiBet {
    #[serde(
        alias = "data",
        alias = "blackjackBet",
        alias = "blackjackNext",
        alias = "baccaratBet"
    )]
    bet: Option<Box<ApiBet>>,
    iid: Option<OpaqueJson>,
    id: Option<OpaqueJson>,
    /// A name in the bet, and an object in the entry around it.
    game: Option<OpaqueJson>,
    active: Option<bool>,
    nonce: Option<Whole>,
    amount: Option<Amount>,
    amount_multiplier: Option<Amount>,
    payout: Option<Amount>,
    payout_multiplier: Option<Printed>,
    currency: Option<Label>,
    created_at: Option<OpaqueJson>,
    updated_at: Option<OpaqueJson>,
    client_seed: Option<ApiClientSeed>,
    server_seed: Option<ApiServerSeed>,
    /// Each game has a layout of its own.
    state: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
struct ApiClientSeed {
    seed: ClientSeed,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ApiServerSeed {
    seed: Option<ServerSeed>,
    seed_hash: Option<Commitment>,
}

impl ApiBet {
    pub fn add_to(mut self, batch: &mut Batch) -> Result<(), Invalid> {
        if let Some(bet) = self.bet {
            return Self { iid: bet.iid.clone().or(self.iid), ..*bet }.add_to(batch);
        }
        let ApiServerSeed { seed, seed_hash } = self.server_seed.take().unwrap_or_default();
        let mut header = Header {
            server_seed: seed,
            commitment: seed_hash,
            client_seed: self.client_seed.take().map(|client| client.seed),
            ..Header::of_game(PROFILE, Game::Blackjack)
        };
        let game = self.game.as_ref().map(|game| game.to_string().parse::<Game>());
        let nonce = self.nonce.map(u64::from);
        let state = self.state.take().filter(|_| self.active != Some(true));
        let baccarat = state.as_ref().filter(|_| matches!(game, Some(Ok(Game::Baccarat))));
        let baccarat =
            baccarat.and_then(|state| serde_json::from_str::<BaccaratState>(state.get()).ok());
        if let Some(dealt) = baccarat.and_then(|state| state.into_round(self.amount.as_ref())) {
            let round = Round {
                wagered: self.amount.clone(),
                multiplier: self.payout_multiplier.clone(),
                ..self.with_labels(dealt)
            };
            let entry = batch.put(&round)?;
            return batch.add(Header { game: Some(Game::Baccarat), ..header }, [entry]);
        }
        match (game, state, nonce) {
            (None | Some(Ok(Game::Blackjack)), Some(state), _) => {
                let entry = batch.put(&self.into_round(&state)?)?;
                return batch.add(header, vec![entry]);
            }
            (Some(Err(_)), _, nonce) => {
                header.other_nonces = nonce.map(|nonce| vec![nonce]);
                batch.unchecked_bets.extend(self.into_unchecked());
            }
            (_, _, Some(nonce)) => {
                header.unread_nonces = Some(vec![nonce]);
                let id = self.id.clone().filter(|_| self.active == Some(true));
                header.unfinished = id.map(|id| vec![Unfinished { nonce, id }]);
                batch.unchecked_bets.extend(self.into_unchecked());
            }
            _ => invalid!(
                "this answer from Stake has no finished hand of blackjack, and no nonce; copy the whole bet"
            ),
        }
        batch.add(header, Vec::new())
    }

    /// `None` for a bet that is still open.
    fn into_unchecked(self) -> Option<UncheckedBet> {
        (self.active != Some(true)).then(|| UncheckedBet {
            id: self.id,
            time: self.created_at.or(self.updated_at),
            game: self.game.and_then(|game| game.value().as_str().map(game_label)),
            currency: self.currency.map(String::from),
            wagered: self.amount,
            payout: self.payout,
            ..UncheckedBet::default()
        })
    }

    fn with_labels(&mut self, dealt: Round) -> Round {
        Round {
            id: self.id.take(),
            bet_number: self.iid.take(),
            time: self.created_at.take().or(self.updated_at.take()),
            nonce: self.nonce.map(u64::from),
            payout: self.payout.take(),
            currency: self.currency.take().map(String::from),
            ..dealt
        }
    }

    fn into_round(mut self, state: &RawValue) -> Result<Round, Invalid> {
        let mut state: TableState<RecordedCard> = serde_json::from_str(state.get())
            .map_err(|error| Invalid::new(cause(&error)).at("state"))?;
        state.flag_insurance_by_actions();
        // Without the archive's flag, the actions need not show that insurance was offered.
        let mut round = self.with_labels(Round { insurance_offered: None, ..state.to_round()? });
        if self.amount_multiplier.is_none_or(|times| times.value == Fraction::ONE) {
            (round.wagered, round.multiplier) = (self.amount, self.payout_multiplier);
        } else {
            // No source says whether `amount` then includes doubles and splits, so it may be asked.
            let noted = Noted { stake_column: Some("amount".into()), ..Noted::default() };
            (round.stake, round.noted) = (self.amount, Some(Box::new(noted)));
        }
        round.validate().map(|()| round)
    }
}
