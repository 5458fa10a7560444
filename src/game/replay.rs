//! Feeds an engine a record's own cards, and holds each against the shoe as it is drawn.

use super::Played;
use super::blackjack::{Action, Actions};
use crate::core::{Card, Seen};
use crate::verdict::Check;

/// A shoe, and the place in it of a round's first card.
#[derive(Debug, Clone, Copy)]
pub struct Dealt<'a> {
    pub shoe: &'a [Card],
    pub start: usize,
}

#[derive(Debug, Clone)]
pub struct Replay {
    /// For each card that the round took, in draw order, what the record shows of it.
    pub drawn: Vec<Option<Seen>>,
    /// `Ok(None)` for a run of cards that was not played.
    pub end: Result<Option<Played>, Stop>,
}

/// Why a replay ended before its round did.
#[derive(Debug, Clone, PartialEq)]
pub struct Stop {
    pub halt: Halt,
    /// The single rule at stake, where there is one.
    pub rule: Option<Check>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Halt {
    WrongCard {
        card: WhichCard,
        place: usize,
        dealt: Card,
        recorded: Seen,
    },
    /// With no shoe, the record's hands and its own draw order differ.
    Inconsistent {
        card: WhichCard,
        seated: Seen,
        listed: Seen,
    },
    OutOfCards,
    /// The record ends where the rules go on.
    Short(Missing),
    Illegal(Illegal),
    /// The round turns on a card that neither the record nor a shoe shows.
    Unseen,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct WhichCard {
    pub holder: Holder,
    pub nth: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Holder {
    Run,
    Player,
    SplitHand(usize),
    Dealer,
    Banker,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Missing {
    Card(WhichCard),
    Decision { on: Held },
}

/// A hand at the moment in question.
#[derive(Debug, Clone, PartialEq)]
pub struct Held {
    pub cards: Vec<Seen>,
    pub total: u8,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Illegal {
    Action {
        action: Action,
        on: Held,
        legal: Actions,
    },
    ActionAfterRound(Action),
    HandGoesOn {
        finished: Held,
        with: Surplus,
    },
    /// A card that no decision, but only the drawing rules, could call for.
    DrawsOn {
        holder: Holder,
        finished: Held,
        with: Seen,
    },
    SplitDisputed {
        on: Held,
    },
    ActionDisputed {
        on: Held,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surplus {
    Card(Seen),
    Action(Action),
    Split,
}

impl Halt {
    pub(super) fn under(self, rule: impl Into<Option<Check>>) -> Stop {
        Stop { halt: self, rule: rule.into() }
    }
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        halt.under(None)
    }
}

impl Replay {
    pub fn halt(&self) -> Option<&Halt> {
        self.end.as_ref().err().map(|stop| &stop.halt)
    }

    pub fn played(&self) -> Option<&Played> {
        self.end.as_ref().ok()?.as_ref()
    }
}

pub(super) struct Feed<'a> {
    listed: &'a [Seen],
    dealt: Option<Dealt<'a>>,
    drawn: Vec<Option<Seen>>,
}

impl<'a> Feed<'a> {
    pub fn new(listed: &'a [Seen], dealt: Option<Dealt<'a>>) -> Self {
        Self { listed, dealt, drawn: Vec::with_capacity(12) }
    }

    /// The record's draw order is held against the shoe whole, however much of it the round takes.
    pub fn compare_list(&self) -> Result<(), Stop> {
        let Some(dealt) = self.dealt else { return Ok(()) };
        for (nth, &listed) in self.listed.iter().enumerate() {
            dealt.compare(nth, WhichCard { holder: Holder::Run, nth }, Some(listed))?;
        }
        Ok(())
    }

    /// The next card of the record's draw order.
    pub fn next_listed(&self) -> Option<Seen> {
        self.listed.get(self.drawn.len()).copied()
    }

    /// The next card, which the record's hands show as `seated`. `None` if nothing shows it.
    pub fn take(&mut self, card: WhichCard, seated: Option<Seen>) -> Result<Option<Seen>, Stop> {
        let (nth_drawn, listed) = (self.drawn.len(), self.next_listed());
        self.drawn.push(seated.or(listed));
        if let Some(dealt) = self.dealt {
            return Ok(Some(dealt.compare(nth_drawn, card, seated)?.into()));
        }
        match (seated, listed) {
            (Some(seated), Some(listed)) if !seated.fits(listed) => {
                Err(Halt::Inconsistent { card, seated, listed }.into())
            }
            (Some(seated), Some(listed)) if seated.suit.is_none() => Ok(Some(listed)),
            _ => Ok(seated.or(listed)),
        }
    }

    pub fn into_replay(self, end: Result<Option<Played>, Stop>) -> Replay {
        Replay { drawn: self.drawn, end }
    }

    /// For a record that takes all of its listed cards, whatever the engine drew.
    pub fn into_run(self, end: Result<Option<Played>, Stop>) -> Replay {
        Replay { drawn: self.listed.iter().copied().map(Some).collect(), end }
    }
}

impl Dealt<'_> {
    /// The shoe's card for this draw of the round, unless the record shows another.
    fn compare(self, nth_drawn: usize, card: WhichCard, shown: Option<Seen>) -> Result<Card, Halt> {
        let place = self.start + nth_drawn;
        let dealt = *self.shoe.get(place).ok_or(Halt::OutOfCards)?;
        match shown {
            Some(recorded) if !recorded.fits(dealt) => {
                Err(Halt::WrongCard { card, place, dealt, recorded })
            }
            _ => Ok(dealt),
        }
    }
}
