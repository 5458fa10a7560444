//! The bjverify/1 format: an epoch with its rounds, or one round and its epoch in one flat object.

use crate::game::Game;
use crate::record::json::fields::{Boxed, each_key, unknown_key};
use crate::record::json::lists::each;
use crate::record::schema::unchecked::game_label;
use crate::record::schema::unchecked::{card_game_in, names_live_table};
use crate::record::{Batch, Fields, Header, Round, UncheckedBet, in_json};
use crate::text::{Invalid, quoted, slip_for};
use serde::de::{self, MapAccess};
use std::str::FromStr;

/// Keys that both a header and a round have. In a flat record they belong to the round.
const ROUND_FIRST: [&str; 6] = ["id", "time", "note", "extra", "phase", "currency"];

#[derive(Debug, Clone, Default)]
pub struct Flat {
    pub header: Header,
    pub round: Round,
}

impl Fields for Flat {
    fn keys() -> Vec<&'static str> {
        [Header::keys(), Round::keys(), vec!["rounds"]].concat()
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        Ok((!ROUND_FIRST.contains(&key) && self.header.read(key, map)?)
            || self.round.read(key, map)?)
    }
}

/// Blackjack, baccarat, or the name of another game.
struct GameName(Result<Game, String>);

impl FromStr for GameName {
    type Err = Invalid;

    fn from_str(name: &str) -> Result<Self, Invalid> {
        match name.parse().or_else(|_| name.trim().to_lowercase().parse()) {
            Ok(game) => Ok(Self(Ok(game))),
            // A misspelt card game must not pass for another game, which nothing checks.
            Err(unknown)
                if name.trim().is_empty()
                    || slip_for(&name.to_lowercase(), Game::WORDS.iter().copied()).is_some() =>
            {
                Err(unknown)
            }
            Err(_) => Ok(Self(Err(game_label(name.trim())))),
        }
    }
}

in_json!(@read GameName, false);

impl Flat {
    /// A bet on another game accounts for its nonce, and a review adds up its money.
    fn add_as_other_game(self, game: String, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { mut header, round } = self;
        header.validate()?;
        if round.length() > 0 {
            invalid!(
                "game: {} is neither blackjack nor baccarat, so its cards cannot be checked; correct the game, or leave out the cards",
                quoted(&game)
            );
        }
        // A card table with a nonce deals from the seeds, whatever it is called, so its cards are due.
        let unread_game =
            card_game_in(&game).filter(|_| round.nonce.is_some() && !names_live_table(&game));
        let wagered = round.wagered.or(round.stake);
        let by_profit = || Some(wagered.as_ref()?.plus(&round.net?.amount()));
        batch.unchecked_bets.push(UncheckedBet {
            account: header.account.clone(),
            id: round.id.or(round.bet_number),
            time: round.time,
            game: Some(unread_game.map_or(game, |own| own.word().into())),
            live_dealer: None,
            currency: round.currency,
            payout: round.payout.or_else(by_profit),
            wagered,
            value: round.value.map(|value| *value),
        });
        // A sports bet or a provider's slot has no nonce, and is about no seed pair.
        let Some(nonce) = round.nonce else { return Ok(()) };
        let nonces = if unread_game.is_some() {
            &mut header.unread_nonces
        } else {
            &mut header.other_nonces
        };
        nonces.get_or_insert_default().push(nonce);
        batch.add(header, Vec::new())
    }

    /// Whether there is a round here. If only the shared fields are set, they move to the header.
    fn is_round(&mut self) -> bool {
        let Round { id, time, note, extra, phase, currency, .. } = self.round.clone();
        let shared = Round { id, time, note, extra, phase, currency, ..Round::default() };
        if self.round != shared {
            return true;
        }
        let Round { id, time, note, extra, phase, currency, .. } = shared;
        self.header =
            Header { id, time, note, extra, phase, currency, ..std::mem::take(&mut self.header) };
        false
    }

    /// A flat record with no fields of a round is read as an epoch with no rounds.
    pub(crate) fn add_to(mut self, batch: &mut Batch) -> Result<(), Invalid> {
        self.header.validate()?;

        if self.round.length() == 0 && !self.is_round() {
            return batch.add(self.header, Vec::new());
        }
        self.round.validate()?;
        let entry = batch.put(&self.round)?;
        batch.add(self.header, [entry])
    }
}

pub(crate) fn read<'de, A: MapAccess<'de>>(batch: &mut Batch, map: A) -> Result<(), A::Error> {
    let (mut flat, mut rounds) = (Flat::default(), None::<Vec<_>>);
    let mut other_game = None;
    each_key(map, |key, map| match key {
        "game" => {
            match map.next_value()? {
                Some(GameName(Ok(game))) => flat.header.game = Some(game),
                Some(GameName(Err(name))) => other_game = Some(name),
                None => {}
            }
            Ok(())
        }
        "rounds" => {
            let rounds = rounds.insert(Vec::new());

            map.next_value_seed(each(|Boxed::<Round>(round)| {
                rounds.push(batch.put(&round)?);
                Ok(())
            }))
        }
        _ if flat.read(key, map)? => Ok(()),
        _ => Err(unknown_key(key, Flat::keys())),
    })?;
    batch.has_own_list = rounds.is_some();
    let added = match (rounds, other_game) {
        (None, None) => flat.add_to(batch),
        (None, Some(game)) => flat.add_as_other_game(game, batch),
        (Some(_), Some(_)) => Err(Invalid::new(
            "game: a record with \"rounds\" must be of blackjack or baccarat; give each bet on another game as a flat record",
        )),
        (Some(_), None) if flat.is_round() => {
            Err(Invalid::new("the fields of a round belong inside \"rounds\", not beside it"))
        }
        (Some(rounds), None) => {
            flat.header.validate().and_then(|()| batch.add(flat.header, rounds))
        }
    };
    added.map_err(de::Error::custom)
}
