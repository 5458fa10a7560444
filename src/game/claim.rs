//! What a record says was dealt and played, in the form that its game can replay.

use super::baccarat::{self, BaccaratClaim};
use super::blackjack::{
    self, Action, BlackjackClaim, BlackjackRound, Interpretation, Interpretations,
};
use super::replay::{Dealt, Feed, Replay, Stop};
use super::{Played, Rules};
use crate::core::{End, RecordedCard};
use smallvec::smallvec;

#[derive(Debug)]
pub enum RoundClaim<'a> {
    /// Cards in draw order, with too little else to play them.
    Run,
    Blackjack(BlackjackClaim<'a>),
    Baccarat(BaccaratClaim<'a>),
}

/// A round that waits for a decision, and the decision.
pub type Moment = (BlackjackRound<RecordedCard>, Action);

impl RoundClaim<'_> {
    pub fn interpretations(&self, rules: &Rules) -> Interpretations {
        match self {
            Self::Blackjack(claim) => claim.interpretations(rules),
            Self::Run | Self::Baccarat(_) => smallvec![Interpretation::default()],
        }
    }

    /// Each of the player's decisions, with the table as the record shows it at that moment.
    pub fn decisions(
        &self,
        interpretation: Interpretation,
        rules: &Rules,
        listed: &[RecordedCard],
    ) -> Vec<Moment> {
        let mut moments = Vec::new();
        if let Self::Blackjack(claim) = self {
            let feed = &mut Feed::new(listed, None, rules.dealer_from);
            let watch =
                |round: &BlackjackRound<RecordedCard>, action| moments.push((*round, action));
            // Only the decisions matter here. `replay` reports how the round ends.
            let _ = blackjack::replay(claim, interpretation, rules, feed, watch);
        }
        moments
    }

    /// Plays the claim through its game's engine. `listed` is the record's cards in draw order.
    pub fn replay(
        &self,
        interpretation: Interpretation,
        rules: &Rules,
        listed: &[RecordedCard],
        dealt: Option<Dealt>,
    ) -> Replay {
        let mut feed = Feed::new(listed, dealt, rules.dealer_from);
        // If all cards come from the front, the draw order alone gives each card's place in the
        // shoe. If the dealer draws from the back, the round must be played first.
        let is_one_ended = rules.dealer_from == End::Front;
        if (is_one_ended || !self.is_one_round())
            && let Err(stop) = feed.compare_list()
        {
            return feed.into_run(Err(stop));
        }
        if !is_one_ended && !self.is_one_round() {
            return feed.into_run(Ok(None));
        }
        let mut end = self.play(interpretation, rules, &mut feed);
        let is_run = matches!(end, Ok(None)) || !self.is_one_round();
        if !is_one_ended && end.is_ok() {
            end = feed.compare_list().and(end);
        }
        if is_run { feed.into_run(end) } else { feed.into_replay(end) }
    }

    fn play(
        &self,
        interpretation: Interpretation,
        rules: &Rules,
        feed: &mut Feed,
    ) -> Result<Option<Played>, Stop> {
        Ok(match self {
            Self::Run => None,
            Self::Blackjack(claim) => {
                blackjack::replay(claim, interpretation, rules, feed, |_, _| ())?
                    .map(Played::Blackjack)
            }
            Self::Baccarat(claim) => baccarat::replay(claim, rules, feed)?.map(Played::Baccarat),
        })
    }

    /// Cards in draw order may be any number of rounds, unless they were paid.
    fn is_one_round(&self) -> bool {
        self.shows_play() || matches!(self, Self::Baccarat(claim) if claim.is_paid)
    }

    /// Whether the record gives hands or decisions, which can then be checked against the rules.
    pub fn shows_play(&self) -> bool {
        match self {
            Self::Run => false,
            Self::Blackjack(_) => true,
            Self::Baccarat(claim) => claim.is_seated(),
        }
    }

    pub fn lacks_drawn_cards(&self) -> bool {
        matches!(self, Self::Blackjack(claim) if claim.lacks_drawn_cards())
    }

    pub fn keeps_noted_order(&self, interpretation: Interpretation, rules: &Rules) -> bool {
        !matches!(self, Self::Blackjack(claim) if !claim.keeps_noted_order(interpretation, rules))
    }

    /// The first card that the round drew, if its hands show it.
    pub fn first_card(&self) -> Option<RecordedCard> {
        match self {
            Self::Run => None,
            Self::Blackjack(claim) => claim.hands.first()?.cards.first().copied(),
            Self::Baccarat(claim) => claim.player.first().copied(),
        }
    }
}
