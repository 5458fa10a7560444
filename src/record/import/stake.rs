//! Stake's bet archive, flat or wrapped.
//!
//! Only the fields named here are read, so the IP address and the user id never reach a record or a
//! message.

use super::stake_baccarat::BaccaratState;
use crate::core::{ClientSeed, Commitment, RecordedCard};
use crate::game::blackjack::Action;
use crate::game::{Amount, Game, Hand, Printed};
use crate::profile::Profile;
use crate::record::json::errors::cause;
use crate::record::json::fields::{ObjectOf, RECIPE, each_key};
use crate::record::json::lists::Few;
use crate::record::json::opaque::Unread;
use crate::record::schema::unchecked::game_label;
use crate::record::{
    Batch, Fields, HandRecord, Header, Label, List, OpaqueJson, Reported, Round, UncheckedBet,
    Unfinished, Whole, limits,
};
use crate::text::{Invalid, quoted};
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde::de::{self, MapAccess};
use serde_json::value::RawValue;

pub(super) const PROFILE: &str = "stake";

#[derive(Default)]
pub struct ArchivedBet {
    /// A wrapper has a `store_id`, and the bet itself in `data`.
    is_wrapper: bool,
    wrapped: Option<Box<ArchivedBet>>,
    id: Option<OpaqueJson>,
    bet_number: Option<OpaqueJson>,
    value: Option<Amount>,
    kind: Option<String>,
    game_name: Option<String>,
    category: Option<String>,
    nonce: Option<Whole>,
    client_seed: Option<ClientSeed>,
    commitment: Option<Commitment>,
    amount: Option<Amount>,
    payout: Option<Amount>,
    multiplier: Option<Printed>,
    currency: Option<Label>,
    active: Option<bool>,
    created_at: Option<OpaqueJson>,
    state: Option<TableState>,
    /// `None` too if it has another layout than the API's.
    baccarat: Option<BaccaratState>,
}

impl Fields for ArchivedBet {
    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        let is_foreign = self.kind.as_ref().is_some_and(|kind| kind != "casino");
        match key {
            "stateBlackjack" => self.state = map.next_value()?,
            "stateBaccarat" => self.baccarat = if_readable(map)?,
            "type" => self.kind = map.next_value()?,
            "id" => self.id = map.next_value()?,
            "iid" => self.bet_number = map.next_value()?,
            "store_id" => self.is_wrapper = map.next_value::<Unread>().map(|_| true)?,
            "data" if self.is_wrapper || !is_foreign => self.wrapped = map.next_value()?,
            // Nothing is checked against `value`, so it is ignored if it is not an amount.
            "value" => self.value = if_readable(map)?,
            _ if is_foreign => self.read_foreign(key, map)?,

            "gameName" => self.game_name = map.next_value::<Option<_>>()?.or(self.game_name.take()),
            // Some archives of stake.us name the game under this key.
            "gameType" => {
                let named = map.next_value::<Option<Label>>()?.map(String::from);
                self.game_name = self.game_name.take().or(named);
            }
            "nonce" => self.nonce = map.next_value()?,
            "clientSeed" => self.client_seed = map.next_value()?,
            "serverSeedHash" => self.commitment = map.next_value()?,
            "amount" => self.amount = map.next_value()?,
            "payout" => self.payout = map.next_value()?,
            "payoutMultiplier" => self.multiplier = map.next_value()?,
            "currency" => self.currency = map.next_value()?,
            "active" => self.active = map.next_value()?,
            "createdAt" => self.created_at = map.next_value()?,
            _ => drop(map.next_value::<Unread>()?),
        }
        Ok(true)
    }

    /// `type` decides how the other fields are read, so any that come before it are read last.
    fn read_all<'de, A: MapAccess<'de>>(&mut self, map: A) -> Result<(), A::Error> {
        let mut postponed: Vec<(String, &RawValue)> = Vec::new();
        each_key(map, |key, map| match self.can_read(key) {
            true => self.read(key, map).map(drop),
            false => map.next_value().map(|value| postponed.push((key.into(), value))),
        })?;
        let postponed = MapDeserializer::new(postponed.into_iter());
        let read = each_key(postponed, |key, map| {
            let place = |error| de::Error::custom(format!("{}: {}", quoted(key), cause(&error)));
            self.read(key, map).map(drop).map_err(place)
        });
        read.map_err(de::Error::custom)
    }
}

fn if_readable<'de, T: Deserialize<'de>, A: MapAccess<'de>>(
    map: &mut A,
) -> Result<Option<T>, A::Error> {
    Ok(serde_json::from_str(map.next_value::<&RawValue>()?.get()).ok())
}

impl<'de> Deserialize<'de> for ArchivedBet {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectOf::default())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TableState<C = NumberedCard> {
    #[serde(rename = "_hole")]
    hole: Option<C>,
    dealer: [ArchivedHand<C>; 1],
    player: Few<ArchivedHand<C>>,
    insurance: Option<bool>,
    #[serde(rename = "__typename")]
    _type: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ArchivedHand<C> {
    cards: Few<C, { limits::LIST_ITEMS }>,
    value: Option<Whole>,
    actions: List<ArchivedAction>,
    #[serde(rename = "__typename")]
    _type: Option<Unread>,
}

keywords! {
    /// Decisions and results, which the archive mixes.
    pub enum ArchivedAction {
        Deal = "deal",
        Hit = "hit",
        Stand = "stand",
        Double = "double",
        Split = "split",
        Insurance = "insurance",
        NoInsurance = "noInsurance",
        Full = "full",
        Blackjack = "blackjack",
        Push = "push",
        Bust = "bust",
    }
}

/// The archive numbers cards in the order of the profile's deck.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Whole")]
pub(super) struct NumberedCard(RecordedCard);

impl TryFrom<Whole> for NumberedCard {
    type Error = Invalid;

    fn try_from(Whole(number): Whole) -> Result<Self, Invalid> {
        match Profile::built_in(PROFILE)?.games[0].scheme.deck.0.get(number.min(52) as usize) {
            Some(&card) => Ok(Self(card.into())),
            None => invalid!("unknown card {number}; cards run from 0 to 51"),
        }
    }
}

impl From<NumberedCard> for RecordedCard {
    fn from(card: NumberedCard) -> Self {
        card.0
    }
}

impl<C: Copy + Into<RecordedCard>> ArchivedHand<C> {
    fn cards(&self) -> Vec<RecordedCard> {
        self.cards.0.iter().map(|&card| card.into()).collect()
    }

    fn has(&self, mark: ArchivedAction) -> bool {
        self.actions.0.contains(&mark)
    }

    /// The mark "full" claims a total of 21. If `value` differs, the claim that the cards
    /// contradict is kept, so that the checks find it.
    fn total(&self, cards: &[RecordedCard]) -> Option<u64> {
        let value = self.value.map(u64::from);
        let is_21 = || cards.len() <= 21 && Hand::of(cards).total() == 21;
        let keeps_mark = self.has(ArchivedAction::Full) && (value.is_none() || !is_21());
        if keeps_mark { Some(21) } else { value }
    }

    fn to_hand(&self) -> Result<HandRecord, Invalid> {
        let cards = self.cards();
        let own_marks =
            self.actions.0.rsplit(|&mark| mark == ArchivedAction::Split).next().unwrap_or_default();
        let decision = |mark: &ArchivedAction| {
            matches!(mark, ArchivedAction::Hit | ArchivedAction::Stand | ArchivedAction::Double)
                .then(|| mark.word().parse().ok())?
        };
        let mut actions: Vec<Action> = own_marks.iter().filter_map(decision).collect();
        // Split aces end with a stand that the player did not choose.
        if self.has(ArchivedAction::Split)
            && actions == [Action::Stand]
            && cards.first().is_some_and(|card| card.rank.value() == 1)
        {
            actions.clear();
        }
        // "bust" also marks a hand that a dealer's natural beat.
        let results = [
            (ArchivedAction::Blackjack, Reported::Blackjack),
            (ArchivedAction::Push, Reported::Push),
            (ArchivedAction::Bust, Reported::Lose),
        ];
        let hand = HandRecord {
            total: self.total(&cards),
            cards: Some(cards),
            doubled: Some(self.has(ArchivedAction::Double)),
            actions: Some(actions),
            result: results.into_iter().find_map(|(mark, result)| self.has(mark).then_some(result)),
            ..HandRecord::default()
        };
        hand.validate().map(|()| hand)
    }
}

impl<C: Copy + Into<RecordedCard>> TableState<C> {
    /// The API has no flag for insurance, so its actions stand in for one.
    pub(super) fn flag_insurance_by_actions(&mut self) {
        let any = |mark| self.player.0.iter().any(|hand| hand.has(mark));
        self.insurance = self.insurance.or(any(ArchivedAction::Insurance).then_some(true));
    }

    pub(super) fn to_round(&self) -> Result<Round, Invalid> {
        let [dealer] = &self.dealer;
        let any = |mark| self.player.0.iter().any(|hand| hand.has(mark));
        let mut hands: Vec<_> =
            self.player.0.iter().map(ArchivedHand::to_hand).collect::<Result<_, _>>()?;
        let is_flagged = self.insurance == Some(true);
        // Where the actions contradict the flag, both are kept, for the checks to find.
        if any(ArchivedAction::Insurance) != is_flagged
            && let Some(first) = hands.first_mut()
        {
            let marked = if is_flagged { Action::NoInsurance } else { Action::Insurance };
            first.actions.get_or_insert_default().insert(0, marked);
        }
        Ok(Round {
            hands: Some(hands),
            dealer: Some(dealer.cards()),
            dealer_total: dealer.value.map(u64::from),
            hole: self.hole.map(Into::into),
            split: Some(any(ArchivedAction::Split)),
            insurance_offered: Some(self.insurance.is_some() || any(ArchivedAction::NoInsurance)),
            insured: self.insurance,
            ..Round::default()
        })
    }
}

impl ArchivedBet {
    /// Whether the keys read so far settle how `key` is to be read.
    fn can_read(&self, key: &str) -> bool {
        match key {
            "id" | "ip" | "iid" | "type" | "store_id" | "stateBlackjack" | "stateBaccarat" => true,
            "data" => self.is_wrapper,
            _ => self.kind.is_some(),
        }
    }

    /// Other providers' bets have fields of their own, which may share a name with Stake's. Such a
    /// field must not stop the blackjack from being checked.
    fn read_foreign<'de, A: MapAccess<'de>>(
        &mut self,
        key: &str,
        map: &mut A,
    ) -> Result<(), A::Error> {
        match key {
            "gameName" => self.game_name = if_readable(map)?,
            "category" => self.category = if_readable(map)?,
            "amount" => self.amount = if_readable(map)?,
            "payout" => self.payout = if_readable(map)?,
            "currency" => self.currency = if_readable(map)?,
            "active" => self.active = if_readable(map)?,
            "createdAt" => self.created_at = if_readable(map)?,
            _ => drop(map.next_value::<Unread>()?),
        }
        Ok(())
    }

    /// `None` for a bet that is still open, which has neither won nor lost.
    fn into_unchecked(self) -> Option<UncheckedBet> {
        // Evolution's tables are all live, apart from those that it files under "Rng".
        let is_computer_game = self.category.is_some_and(|it| it.starts_with("Rng"));
        let is_evolutions = self.kind.as_deref() == Some("evolution");
        let name = self.game_name.or(self.kind.filter(|kind| kind != "casino"));
        (self.active != Some(true)).then(|| UncheckedBet {
            account: None,
            id: self.id,
            time: self.created_at,
            game: name.as_deref().map(game_label),
            live_dealer: is_evolutions.then_some(!is_computer_game),
            currency: self.currency.map(String::from),
            wagered: self.amount,
            payout: self.payout,
            value: self.value,
        })
    }

    pub fn add_to(mut self, batch: &mut Batch) -> Result<(), Invalid> {
        if let Some(bet) = self.wrapped {
            return bet.add_to(batch);
        }
        let name = self.game_name.clone();
        let is_named =
            |game: Game| name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(game.word()));
        match self.kind.as_deref() {
            Some("casino") => {}
            Some(_) if self.state.is_none() => {
                batch.unchecked_bets.extend(self.into_unchecked());
                return Ok(());
            }
            _ => invalid!(
                "this is not a bet from Stake's archive, where Stake's own games have the type \"casino\". {RECIPE}"
            ),
        }
        let (Some(Whole(nonce)), Some(_), Some(_)) =
            (self.nonce, &self.client_seed, &self.commitment)
        else {
            invalid!(
                "this bet lacks its nonce, clientSeed or serverSeedHash; download the archive again"
            );
        };
        let may_be_cards = self.state.is_some()
            || self.game_name.is_none()
            || Game::ALL.iter().copied().any(is_named);
        let mut header = Header {
            client_seed: self.client_seed.take(),
            commitment: self.commitment.take(),
            ..Header::of_game(PROFILE, Game::Blackjack)
        };
        let is_baccarat = self.state.is_none() && is_named(Game::Baccarat);
        let mut entries = Vec::new();
        let finished = match (self.state.take(), self.baccarat.take()) {
            _ if self.active == Some(true) => None,
            (Some(state), _) => Some(state.to_round()?),
            (None, state) => state
                .filter(|_| is_baccarat)
                .and_then(|state| state.into_round(self.amount.as_ref())),
        };
        match finished {
            Some(dealt) => {
                header.game = dealt.game();
                let round = Round {
                    id: self.id,
                    time: self.created_at,
                    bet_number: self.bet_number,
                    value: self.value.map(Box::new),
                    nonce: Some(nonce),
                    wagered: self.amount,
                    payout: self.payout,
                    multiplier: self.multiplier,
                    currency: self.currency.map(String::from),
                    ..dealt
                };
                round.validate()?;
                entries.push(batch.put(&round)?);
            }
            // Left unchecked: baccarat in an unknown layout, a hand still in play, and a bet that
            // names no game.
            None if may_be_cards => {
                header.unread_nonces = Some(vec![nonce]);
                let id = self.id.clone().filter(|_| self.active == Some(true));
                header.unfinished = id.map(|id| vec![Unfinished { nonce, id }]);
                batch.unchecked_bets.extend(self.into_unchecked());
            }
            None => {
                header.other_nonces = Some(vec![nonce]);
                batch.unchecked_bets.extend(self.into_unchecked());
            }
        }
        batch.add(header, entries)
    }
}
