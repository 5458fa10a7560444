//! The things that a user can set. Messages mention them, and each front end names them its own way.

use std::fmt::{self, Display};
use std::sync::OnceLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Actions,
    AllowGaps,
    Banker,
    Bet,
    BurnCard,
    Cards,
    Claim,
    ClientSeed,
    Column,
    Commitment,
    Dealer,
    Decks,
    Game,
    Hand,
    Identify,
    Input,
    Live,
    Nonce,
    Original,
    Payout,
    Player,
    Position,
    Profile,
    Quick,
    Round,
    Rule,
    ServerSeed,
    Stake,
}

static NAMES: OnceLock<fn(Control) -> String> = OnceLock::new();

impl Control {
    /// A program has one front end, which calls this as it starts.
    pub fn name_by(names: fn(Self) -> String) {
        NAMES.get_or_init(|| names);
    }

    /// Its flag without the dashes, and its field in the page's form and in a link.
    pub fn word(self) -> &'static str {
        match self {
            Self::Actions => "actions",
            Self::AllowGaps => "allow-gaps",
            Self::Banker => "banker",
            Self::Bet => "bet",
            Self::BurnCard => "burn-card",
            Self::Cards => "cards",
            Self::Claim => "claim",
            Self::ClientSeed => "client-seed",
            Self::Column => "column",
            Self::Commitment => "commitment",
            Self::Dealer => "dealer",
            Self::Decks => "decks",
            Self::Game => "game",
            Self::Hand => "hand",
            Self::Identify => "identify",
            Self::Input => "input",
            Self::Live => "live",
            Self::Nonce => "nonce",
            Self::Original => "original",
            Self::Payout => "payout",
            Self::Player => "player",
            Self::Position => "position",
            Self::Profile => "profile",
            Self::Quick => "quick",
            Self::Round => "round",
            Self::Rule => "rule",
            Self::ServerSeed => "server-seed",
            Self::Stake => "stake",
        }
    }

    pub fn plain_name(self) -> String {
        format!("the {}", self.word().replace('-', " "))
    }
}

impl Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = NAMES.get().copied().unwrap_or(Self::plain_name);
        f.write_str(&names(*self))
    }
}
