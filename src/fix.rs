//! What a user can do about a problem. A fix is a value, which the command line words as a flag
//! and the page as a button or a field. No message names either.

use schemars::JsonSchema;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

/// Something that a user can set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum UserOption {
    Account,
    Actions,
    AllowGaps,
    Answer,
    Banker,
    Bet,
    BetNumber,
    BurnCard,
    Cards,
    Casino,
    ClientSeed,
    Column,
    Commitment,
    Currency,
    Dealer,
    Decks,
    Exact,
    Game,
    Hand,
    Identify,
    Input,
    Nonce,
    Original,
    Payout,
    Player,
    Position,
    Profile,
    Round,
    Rule,
    ServerSeed,
    Stake,
    Time,
}

impl UserOption {
    /// The option that has this [`word`](Self::word).
    pub fn named(word: &str) -> Option<Self> {
        let word: StrDeserializer<Error> = word.into_deserializer();
        Self::deserialize(word).ok()
    }

    /// Its flag without the dashes, and its field in the page's form and in a link.
    pub fn word(self) -> &'static str {
        match self {
            Self::Account => "account",
            Self::Actions => "actions",
            Self::AllowGaps => "allow-gaps",
            Self::Answer => "answer",
            Self::Banker => "banker",
            Self::Bet => "bet",
            Self::BetNumber => "bet-number",
            Self::BurnCard => "burn-card",
            Self::Cards => "cards",
            Self::Casino => "casino",
            Self::ClientSeed => "client-seed",
            Self::Column => "column",
            Self::Commitment => "commitment",
            Self::Currency => "currency",
            Self::Dealer => "dealer",
            Self::Decks => "decks",
            Self::Exact => "exact",
            Self::Game => "game",
            Self::Hand => "hand",
            Self::Identify => "identify",
            Self::Input => "input",
            Self::Nonce => "nonce",
            Self::Original => "original",
            Self::Payout => "payout",
            Self::Player => "player",
            Self::Position => "position",
            Self::Profile => "profile",
            Self::Round => "round",
            Self::Rule => "rule",
            Self::ServerSeed => "server-seed",
            Self::Stake => "stake",
            Self::Time => "time",
        }
    }
}

/// An option that may solve a problem. With no `value` the user supplies one, or it is a switch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Fix {
    pub option: UserOption,
    /// Which rule, input, column or question, for the options that take `KEY=VALUE`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

impl From<UserOption> for Fix {
    fn from(option: UserOption) -> Self {
        Self { option, key: None, value: None }
    }
}

/// `Fix::from(Rule).of("ties").to("lose")` sets the rule `ties` to `lose`.
impl Fix {
    pub fn of(self, key: impl ToString) -> Self {
        Self { key: Some(key.to_string()), ..self }
    }

    pub fn to(self, value: impl ToString) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }

    pub fn answer(subject: impl ToString, is_yes: bool) -> Self {
        Self::from(UserOption::Answer).of(subject).to(if is_yes { "yes" } else { "no" })
    }

    /// What to enter for the option, if nothing is left for the user to find.
    pub fn entry(&self) -> Option<String> {
        let key = self.key.as_ref().map(|key| format!("{key}=")).unwrap_or_default();
        Some(key + self.value.as_ref()?)
    }
}
