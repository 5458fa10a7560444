//! What a record says about a seed pair, apart from its rounds.

use crate::core::{ClientSeed, Commitment, Decks, Inputs, Nonce, PublicInputs, ServerSeed};
use crate::game::{Amount, Fraction, Game, Printed, decimal, fraction};
use crate::profile::{Key, Origin, check_setting};
use crate::record::json::amounts::read_spelling;
use crate::record::{Label, OpaqueJson, Unique, Whole, limits, typed};
use crate::record::{Truth, UncheckedBet, in_json};
use crate::settings::{Declared, Table};
use crate::text::{Invalid, quoted};
use schemars::JsonSchema;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

record! {
    /// Everything dealt from one seed pair.
    pub struct Header where validate {
        format: Format,
        /// The player's account. Chains, nonces and balances are checked within each account.
        account: String as Label,
        /// The name of a built-in profile.
        profile: String as Label,
        game: Game,
        decks: Decks,
        server_seed: ServerSeed,
        commitment: Commitment,
        /// The commitment of the seed that follows.
        next_commitment: Commitment,
        client_seed: ClientSeed,
        /// The further values that the profile names, such as a block hash or the house's order.
        inputs: Inputs,
        rules: Declarations,
        paytable: Prices,
        /// The epoch's number in its capture.
        epoch: u64 as Whole,
        phase: String as Label,
        /// The first nonce that the record covers.
        first_nonce: Nonce as Whole,
        /// The last nonce that the record covers. With it, every nonce in the range must be accounted for.
        last_nonce: Nonce as Whole,
        /// Nonces that other games used.
        other_nonces: Vec<Nonce>,
        /// Nonces of card rounds that could not be read, and so go unchecked.
        unread_nonces: Vec<Nonce>,
        /// Bets that cannot be verified, of any seed pair or of none.
        unchecked_bets: Vec<UncheckedBet>,
        /// Those of the unread rounds that were still in play. A later record may finish them.
        unfinished: Vec<Unfinished>,
        /// Rounds that the recorder knows it lacks. They make the result incomplete, where otherwise it would fail.
        gaps: Vec<RecordedGap>,
        /// What went wrong while the recorder was cut off, which the table or somebody else may have done. They make the result incomplete.
        doubts: Vec<Doubt>,
        /// When the recorder was first shown the commitment.
        commitment_seen: OpaqueJson,
        /// When the recorder drew the client seed. Alone, it says that no commitment had been shown by then.
        client_seed_drawn: OpaqueJson,
        /// When the server seed was revealed.
        revealed_at: OpaqueJson,
        /// The client seed that the recorder asked for, which client_seed must be.
        client_seed_requested: ClientSeed,
        /// Where in the table's answers the recorder saw the server seed while it was still secret.
        seed_leaked_in: String as Label,
        /// What the wallet held before the first round.
        opening_balance: Box<Printed>,
        /// What the recorder saw leave the wallet that no round accounts for, such as a stake that dealt no round.
        missing_from_wallet: Box<Amount>,
        /// The table's limit on a stake, which may rule out a double or a split.
        max_stake: Box<Amount>,
        announced: Box<Announced>,
        /// The seed that was retired just before this one.
        previous: Box<RetiredSeed>,
        currency: String as Label,
        /// The recorder states that nothing but these rounds moved the wallet, so that balances must add up.
        sole_use_of_wallet: bool as Truth,
        /// A return that the casino publishes.
        claimed_rtp: Percent,
        /// Which of several converted files the epoch came from. Only neighbours of one part must link.
        part: u64 as Whole,
        /// The SHA-256 of the file that the epoch was converted from.
        converted_from: Commitment,
        id: OpaqueJson,
        time: OpaqueJson,
        note: OpaqueJson,
        extra: OpaqueJson,
    }
}

record! {
    /// The size of the whole capture. Epochs that carry the same announcement are counted together.
    pub struct Announced {
        capture: String as Label,
        epochs: u64 as Whole,
        rounds: u64 as Whole,
    }
}

/// Nonces of which the recorder missed some or all rounds.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordedGap {
    pub first_nonce: Nonce,
    pub last_nonce: Nonce,
    pub reason: OpaqueJson,
}

impl RecordedGap {
    pub fn nonces(&self) -> RangeInclusive<Nonce> {
        self.first_nonce..=self.last_nonce
    }
}

/// A bet that was still in play when its record was saved.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Unfinished {
    pub nonce: Nonce,
    pub id: OpaqueJson,
}

/// Money that left the wallet, or a round that is not as it was asked for, across a break.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Doubt {
    /// The last that the recorder had seen, or else the first of the seed pair.
    pub nonce: Nonce,
    pub reason: OpaqueJson,
    /// What the player is owed if it was the table's doing.
    pub at_stake: Amount,
}

record! {
    /// A seed with no rounds, whose next commitment must be the epoch's.
    pub struct RetiredSeed {
        server_seed: ServerSeed,
        commitment: Commitment,
        next_commitment: Commitment,
        client_seed: ClientSeed,
    }
}

impl RetiredSeed {
    pub fn public(&self) -> PublicInputs {
        PublicInputs { client: self.client_seed.clone(), inputs: Inputs::default() }
    }
}

keywords! {
    pub enum Format { First = "bjverify/1" }
}

in_json!(Format);

fn validate(header: &Header) -> Result<(), Invalid> {
    for (list, length) in [("gaps", header.gaps().len()), ("doubts", header.doubts().len())] {
        if length > limits::GAPS {
            invalid!("{list}: this list is over the limit of {} items", limits::GAPS);
        }
    }
    let gaps = header.gaps().iter().map(|gap| (gap.first_nonce, gap.last_nonce));
    for (first, last) in gaps.chain(header.first_nonce.zip(header.last_nonce)) {
        if first > last {
            invalid!("first_nonce {first} is above last_nonce {last}; swap them");
        }
    }
    Ok(())
}

impl Header {
    pub(crate) fn of_game(profile: &str, game: Game) -> Self {
        Self { profile: Some(profile.into()), game: Some(game), ..Self::default() }
    }

    pub fn public(&self) -> PublicInputs {
        let inputs = self.inputs.clone().unwrap_or_default();
        PublicInputs { client: self.client_seed.clone(), inputs }
    }

    pub fn other_nonces(&self) -> &[Nonce] {
        self.other_nonces.as_deref().unwrap_or_default()
    }

    pub fn unread_nonces(&self) -> &[Nonce] {
        self.unread_nonces.as_deref().unwrap_or_default()
    }

    pub fn gaps(&self) -> &[RecordedGap] {
        self.gaps.as_deref().unwrap_or_default()
    }

    pub fn doubts(&self) -> &[Doubt] {
        self.doubts.as_deref().unwrap_or_default()
    }

    /// A header that names the table and declares its overrides, so that the record needs no flags.
    pub fn of_table(table: &Table) -> Self {
        let mut header = Self::of_game(&table.profile.label(), table.game);
        header.decks = table.scheme.decks.count().map(|_| table.scheme.decks);
        for setting in table.all() {
            if matches!(setting.origin, Origin::Given | Origin::Declared) {
                header.declare(setting.key, &setting.value);
            }
        }
        header
    }

    /// Stores a setting in the right field. `value` must be spelt as `check_setting` returns it.
    pub fn declare(&mut self, key: Key, value: &str) {
        match key {
            Key::Decks => self.decks = value.parse().ok(),
            Key::FirstNonce => self.first_nonce = value.parse().ok(),
            _ => drop(self.rules.get_or_insert_default().0.insert(key, value.into())),
        }
    }

    pub fn declared(&self) -> Declared {
        let decks = self.decks.map(|decks| (Key::Decks, decks.to_string()));
        let maps = self.rules.iter().chain(self.paytable.iter().map(|prices| &prices.0));
        let settings = decks.into_iter().chain(maps.flat_map(|map| map.0.clone())).collect();
        Declared { profile: self.profile.clone(), game: self.game, settings }
    }
}

/// Table rules, by the keys of settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, JsonSchema)]
#[schemars(with = "BTreeMap<String, serde_json::Value>")]
pub struct Declarations(pub BTreeMap<Key, String>);

impl Declarations {
    pub fn insert(&mut self, key: &str, value: &str) -> Result<(), Invalid> {
        let (key, value) = check_setting(key, value)?;
        self.0.insert(key, value).map_or(Ok(()), |_| invalid!("{key} is given twice; keep one"))
    }

    /// Copies to each of the two the keys that only the other has.
    pub(crate) fn share(&mut self, other: &mut Self) {
        self.0 = other.0.clone().into_iter().chain(std::mem::take(&mut self.0)).collect();
        other.0 = self.0.clone().into_iter().chain(std::mem::take(&mut other.0)).collect();
    }

    /// Flattens nested objects into dotted keys, at most as deep as `pays.bet.category`.
    fn read(&mut self, prefix: &str, Unique(fields): Unique<Box<RawValue>>) -> Result<(), Invalid> {
        let invalid = |error| Invalid::new(crate::record::json::errors::cause(&error));
        for (key, raw) in fields.iter().filter(|(_, raw)| raw.get() != "null") {
            let key = if key == "blackjack_pays" { key.clone() } else { format!("{prefix}{key}") };
            if raw.get().starts_with('{') && key.matches('.').count() < 2 {
                self.read(&format!("{key}."), serde_json::from_str(raw.get()).map_err(invalid)?)?;
            } else {
                self.insert(&key, &read_spelling(&**raw).map_err(invalid)?.0)?;
            }
        }
        Ok(())
    }

    fn read_under<'de, D: Deserializer<'de>>(prefix: &str, json: D) -> Result<Self, D::Error> {
        let mut declarations = Self::default();
        declarations.read(prefix, Unique::deserialize(json)?).map_err(de::Error::custom)?;
        Ok(declarations)
    }

    fn write_under<S: Serializer>(&self, prefix: &str, serializer: S) -> Result<S::Ok, S::Error> {
        let name = |key: &Key| key.to_string().trim_start_matches(prefix).to_string();
        serializer.collect_map(self.0.iter().map(|(key, value)| (name(key), typed(value))))
    }
}

impl Serialize for Declarations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write_under("", serializer)
    }
}

impl<'de> Deserialize<'de> for Declarations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::read_under("", deserializer)
    }
}

/// What the record says that each bet pays, by keys such as tie and 21+3.flush.
#[derive(Debug, Clone, PartialEq, Eq, Hash, JsonSchema)]
pub struct Prices(pub Declarations);

impl Serialize for Prices {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.write_under("pays.", serializer)
    }
}

impl<'de> Deserialize<'de> for Prices {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Declarations::read_under("pays.", deserializer).map(Self)
    }
}

/// A published return to player, as a fraction of 1.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Percent(pub Fraction);

in_json!(Percent, scalars: false, { "type": "string", "pattern": r"^\s*[0-9.,]+\s*%?\s*$" });

impl Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", decimal(&(&self.0 * Fraction::from(100))))
    }
}

impl FromStr for Percent {
    type Err = Invalid;

    /// Takes `99.52%`, and without the sign `99.52` or `0.9952`. A bare `0.48` is more likely an edge than a return.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let number = text.trim().trim_end_matches('%').replace(',', ".").parse::<Amount>();
        let share = number.map(|Amount { value, .. }| {
            let is_percent = text.contains('%') || value > Fraction::from(2);
            if is_percent { value / Fraction::from(100) } else { value }
        });
        let least = if text.contains('%') { fraction(1, 10_u8) } else { fraction(3, 4_u8) };
        match share {
            Ok(share) if share >= least && share <= Fraction::from(2) => Ok(Self(share)),
            _ => invalid!(
                "{} is no return to player; write it as 99.52%, and an edge of 0.48% as 99.52% too",
                quoted(text)
            ),
        }
    }
}
