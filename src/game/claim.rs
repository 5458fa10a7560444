//! What a record says was dealt and played, in the form that its game can replay.

use super::baccarat::{self, BaccaratClaim};
use super::blackjack::{self, BlackjackClaim};
use super::replay::{Dealt, Feed, Replay};
use super::{Played, Rules};
use crate::core::Seen;

#[derive(Debug)]
pub enum Claim<'a> {
    /// Cards in draw order, with too little else to play them.
    Run,
    Blackjack(BlackjackClaim<'a>),
    Baccarat(BaccaratClaim<'a>),
}

/// One way to settle what a claim leaves open.
#[derive(Debug, Clone, Copy)]
pub enum Way {
    /// The claim as it stands.
    Plain,
    /// The boundaries between its hands were made by splits in this order.
    Splits(&'static [usize]),
    /// Its two-card hand was given up, and did not stand.
    Surrender,
}

impl Claim<'_> {
    pub fn ways(&self, rules: &Rules) -> &'static [Way] {
        match self {
            Self::Blackjack(claim) => claim.ways(rules),
            Self::Run | Self::Baccarat(_) => &[Way::Plain],
        }
    }

    /// Plays the claim through its game's engine. `listed` are the record's cards in draw order.
    pub fn replay(&self, way: Way, rules: &Rules, listed: &[Seen], dealt: Option<Dealt>) -> Replay {
        let mut feed = Feed::new(listed, dealt);
        if let Err(stop) = feed.compare_list() {
            return feed.into_run(Err(stop));
        }
        match self {
            Self::Run => feed.into_run(Ok(None)),
            Self::Blackjack(claim) => match blackjack::replay(claim, way, rules, &mut feed) {
                Ok(None) => feed.into_run(Ok(None)),
                end => feed.into_replay(end.map(|round| round.map(Played::Blackjack))),
            },
            Self::Baccarat(claim) => {
                let end = baccarat::replay(claim, rules.deal, &mut feed);
                let is_one_round = claim.is_one_round() && !matches!(end, Ok(None));
                let end = end.map(|round| round.map(Played::Baccarat));
                if is_one_round { feed.into_replay(end) } else { feed.into_run(end) }
            }
        }
    }

    /// Whether it gives hands or decisions, which the rules can then be held against.
    pub fn shows_play(&self) -> bool {
        match self {
            Self::Run => false,
            Self::Blackjack(_) => true,
            Self::Baccarat(claim) => claim.is_seated(),
        }
    }

    /// The first card that the round drew, if its hands show it.
    pub fn first_card(&self) -> Option<Seen> {
        match self {
            Self::Run => None,
            Self::Blackjack(claim) => claim.hands.first()?.cards.first().copied(),
            Self::Baccarat(claim) => claim.player.first().copied(),
        }
    }
}
