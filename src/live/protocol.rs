//! The messages of bjverify-table/1.

use super::random_hex;
use crate::core::{ClientSeed, Commitment, Decks, Inputs, Nonce, ServerSeed};
use crate::deal::Stakes;
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Game, Printed, decimal};
use crate::record::{Bets, Declarations, RoundRequest, Wager, Whole, in_json, try_parse_json};
use crate::text::{Invalid, quoted};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub const PROTOCOL: &str = "bjverify-table/1";

/// JSON-RPC error codes. Any other means that the table or the adapter broke.
pub const REFUSED: i64 = 1;
pub const NO_SUCH_METHOD: i64 = -32601;

keywords! {
    pub enum Method {
        Hello = "hello",
        Login = "login",
        Logout = "logout",
        Balance = "balance",
        Seeds = "seeds",
        Rotate = "rotate",
        Revealed = "revealed",
        Bet = "bet",
        Act = "act",
        Current = "current",
        Last = "last",
    }
}

in_json!(Method);

/// A request without its session, so that it can be saved and shown safely.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TableRequest {
    pub method: Method,
    pub params: Map<String, Value>,
}

impl From<Method> for TableRequest {
    fn from(method: Method) -> Self {
        Self { method, params: Map::new() }
    }
}

impl TableRequest {
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.params.insert(name.into(), value.into());
        self
    }

    /// A request with a new idempotency key. Sending a clone of it is a retry.
    fn keyed(method: Method) -> Result<Self, Invalid> {
        Ok(Self::from(method).with("key", random_hex(32)?))
    }

    pub fn bet(stakes: &Stakes) -> Result<Self, Invalid> {
        let mut request = Self::keyed(Method::Bet)?;
        if let Some(stake) = &stakes.hand {
            request = request.with("stake", decimal(stake));
        }
        if !stakes.bets.is_empty() {
            let bets =
                stakes.bets.iter().map(|(bet, stake)| (bet.to_string(), json!(decimal(stake))));
            request = request.with("bets", Map::from_iter(bets));
        }
        Ok(request)
    }

    /// What this bet asks for, before any decision. Stakes that are not valid amounts are left out.
    pub fn as_round_request(&self, balance: Option<Printed>) -> RoundRequest {
        let amount = |value: &Value| value.as_str()?.parse().ok();
        let wager = |(name, stake): (&String, &Value)| {
            Some((name.parse().ok()?, Wager { stake: amount(stake), ..Wager::default() }))
        };
        let bets = self.params.get("bets").and_then(Value::as_object).into_iter().flatten();
        let stake: Option<Amount> = self.params.get("stake").and_then(amount);
        RoundRequest {
            // Only a blackjack hand has a stake of its own, and decisions.
            decisions: stake.as_ref().map(|_| Vec::new()),
            stake,
            bets: Bets::new(bets.filter_map(wager).collect()).ok().flatten(),
            balance,
        }
    }

    pub fn act(round: &Value, action: Action) -> Result<Self, Invalid> {
        Ok(Self::keyed(Method::Act)?.with("round", round.clone()).with("action", action.word()))
    }

    pub fn action(&self) -> Option<Action> {
        self.params.get("action")?.as_str()?.parse().ok()
    }

    pub fn rotate(client_seed: &str) -> Result<Self, Invalid> {
        Ok(Self::keyed(Method::Rotate)?.with("client_seed", client_seed))
    }

    /// Whether this `rotate` asked for that client seed.
    pub fn asks_for(&self, seed: &ClientSeed) -> bool {
        self.params["client_seed"] == seed.text()
    }

    pub fn revealed(commitment: &Commitment) -> Self {
        Self::from(Method::Revealed).with("commitment", commitment.to_string())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum TableAnswer {
    Done(Value),
    Refused(String),
    /// The adapter does not have the method.
    Lacking,
    Broke(String),
}

impl TableAnswer {
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Done(_))
    }

    /// The result of a request that the table has no reason to turn down.
    pub fn result(self, method: Method) -> Result<Value, Invalid> {
        match self {
            Self::Done(result) => Ok(result),
            Self::Refused(why) => invalid!("the table refused `{method}`: {}", quoted(&why)),
            Self::Lacking => invalid!("the adapter lacks the method `{method}`"),
            Self::Broke(why) => {
                invalid!("the table or the adapter broke on `{method}`: {}", quoted(&why))
            }
        }
    }

    pub fn read<T: DeserializeOwned>(self, method: Method) -> Result<T, Invalid> {
        read(method, &self.result(method)?)
    }
}

/// The path to the first text in an answer that `is_wanted` accepts, such as `.raw.seeds[0]`. For a
/// field's name it is the path to the object that has the field.
pub fn path_to(value: &Value, is_wanted: &dyn Fn(&str) -> bool) -> Option<String> {
    match value {
        Value::String(text) => is_wanted(text).then(String::new),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| Some(format!("[{at}]{}", path_to(item, is_wanted)?))),
        Value::Object(fields) if fields.keys().any(|name| is_wanted(name)) => Some(String::new()),
        Value::Object(fields) => fields
            .iter()
            .find_map(|(name, field)| Some(format!(".{name}{}", path_to(field, is_wanted)?))),
        _ => None,
    }
}

pub fn read<T: DeserializeOwned>(method: Method, result: &Value) -> Result<T, Invalid> {
    // serde would take a list's items for the fields, in order.
    if result.is_array() {
        invalid!("the adapter's answer to `{method}` does not follow {PROTOCOL}: it is a list");
    }
    try_parse_json(&result.to_string()).or_else(|error| {
        // A line and a column would be those of a text that nobody sees.
        let fault = error.in_field();
        invalid!("the adapter's answer to `{method}` does not follow {PROTOCOL}: {fault}")
    })
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Hello {
    pub protocol: String,
    /// `None` for a table whose scheme is not known yet.
    pub profile: Option<String>,
    pub game: Game,
    pub accounts: Vec<String>,
    /// `None` where the table's calls name no currency.
    pub currency: Option<String>,
    pub min_stake: Amount,
    pub max_stake: Amount,
    pub stake_step: Amount,
    #[serde(default)]
    pub bets: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decks: Option<Decks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rules: Option<Declarations>,
}

impl Hello {
    /// The bets on offer that this program knows, insurance aside.
    pub fn known_bets(&self) -> impl Iterator<Item = Bet> {
        let is_offered = |bet: &Bet| self.bets.iter().any(|name| name.parse() == Ok(*bet));
        let of_game = Bet::ALL.iter().copied().filter(|bet| bet.game() == self.game);
        of_game.filter(|&bet| bet != Bet::Insurance).filter(is_offered)
    }

    /// Whether the table's own limits allow this stake.
    pub fn allows(&self, stake: &crate::game::Fraction) -> bool {
        let (least, step) = (self.min_stake.meant(), self.stake_step.meant());
        (least..=self.max_stake.meant()).contains(stake) && (stake / step).is_whole()
    }

    pub fn limits(&self) -> String {
        format!("{} to {} in steps of {}", self.min_stake, self.max_stake, self.stake_step)
    }
}

#[derive(Deserialize)]
pub struct Balance {
    pub balance: Printed,
}

/// The seed pair in use.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Seeds {
    pub commitment: Commitment,
    pub client_seed: Option<ClientSeed>,
    /// The next nonce to be used.
    #[serde(default, deserialize_with = "lenient_nonce")]
    pub nonce: Option<Nonce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_commitment: Option<Commitment>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs: Option<Inputs>,
}

fn lenient_nonce<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<Nonce>, D::Error> {
    Ok(Option::<Whole>::deserialize(from)?.map(u64::from))
}

/// What `rotate` and `revealed` say of a retired pair.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Reveal {
    pub server_seed: Option<ServerSeed>,
    pub commitment: Option<Commitment>,
}
