//! The things that a user can set. Messages mention them, and only the front end knows their names.

use std::fmt::{self, Display};
use std::sync::OnceLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    Actions,
    AllowGaps,
    Bet,
    Claim,
    ClientSeed,
    Column,
    Commitment,
    Decks,
    Game,
    Input,
    Nonce,
    Original,
    Profile,
    Quick,
    Round,
    Rule,
    ServerSeed,
}

static NAMES: OnceLock<fn(Control) -> &'static str> = OnceLock::new();

impl Control {
    /// A program has one front end, which calls this as it starts.
    pub fn name_by(names: fn(Self) -> &'static str) {
        NAMES.get_or_init(|| names);
    }

    fn plain_name(self) -> &'static str {
        match self {
            Self::Actions => "the actions",
            Self::AllowGaps => "the option for excerpts",
            Self::Bet => "the bet",
            Self::Claim => "the claim",
            Self::ClientSeed => "the client seed",
            Self::Column => "the column setting",
            Self::Commitment => "the commitment",
            Self::Decks => "the deck count",
            Self::Game => "the game",
            Self::Input => "the input",
            Self::Nonce => "the nonce",
            Self::Original => "the original",
            Self::Profile => "the profile",
            Self::Quick => "a quick audit",
            Self::Round => "the round's number",
            Self::Rule => "the rule",
            Self::ServerSeed => "the server seed",
        }
    }
}

impl Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = NAMES.get().copied().unwrap_or(Self::plain_name);
        f.write_str(names(*self))
    }
}
