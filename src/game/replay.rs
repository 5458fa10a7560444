//! Feeds an engine a record's own cards, and compares each with the shoe as it is drawn.

use super::Played;
use super::blackjack::{Action, Actions, BoxPlace};
use crate::core::{Card, End, RecordedCard};
use crate::verdict::Check;

/// A shoe, and the place in it of a round's first card.
#[derive(Debug, Clone, Copy)]
pub struct Dealt<'a> {
    pub shoe: &'a [Card],
    pub start: usize,
}

/// A card that a round took.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drawn {
    /// The card as the record shows it, if at all.
    pub shown: Option<RecordedCard>,
    pub from: End,
    /// How many cards the round had drawn before it, on all boxes.
    pub nth: usize,
}

#[derive(Debug, Clone)]
pub struct Replay {
    /// In draw order.
    pub drawn: Vec<Drawn>,
    /// `Ok(None)` if the record only lists cards, so that no round was played.
    pub end: Result<Option<Played>, Stop>,
}

/// Why a replay ended before its round did.
#[derive(Debug, Clone, PartialEq)]
pub struct Stop {
    pub halt: Halt,
    /// The rule of the game that was broken, if one can be named.
    pub rule: Option<Check>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Halt {
    WrongCard {
        card: WhichCard,
        place: usize,
        dealt: Card,
        recorded: RecordedCard,
    },
    /// With no shoe, the record's hands and its own draw order differ.
    Inconsistent {
        card: WhichCard,
        seated: RecordedCard,
        listed: RecordedCard,
    },
    OutOfCards,
    /// The record ends where the rules go on.
    Short(Missing),
    Illegal(Illegal),
    /// The round depends on a card that neither the record nor a shoe shows.
    Unseen,
    /// A bare list of cards does not say which of them the dealer took from the back of the shoe.
    WhichEnd,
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
    Decision { on: HandSoFar },
}

/// A hand at the moment in question.
#[derive(Debug, Clone, PartialEq)]
pub struct HandSoFar {
    pub cards: Vec<RecordedCard>,
    pub total: u8,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Illegal {
    Action {
        action: Action,
        on: HandSoFar,
        legal: Actions,
    },
    ActionAfterRound(Action),
    HandGoesOn {
        finished: HandSoFar,
        with: Surplus,
    },
    /// The record has a further card where the fixed drawing rules say to stop.
    DrawsOn {
        holder: Holder,
        finished: HandSoFar,
        with: RecordedCard,
    },
    SplitDisputed {
        on: HandSoFar,
    },
    ActionDisputed {
        on: HandSoFar,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Surplus {
    Card(RecordedCard),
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
    listed: &'a [RecordedCard],
    /// The part of the shoe that the round has not yet drawn.
    left: Option<Dealt<'a>>,
    dealer_from: End,
    drawn: Vec<Drawn>,
    pub among_boxes: Option<BoxPlace>,
    /// How many cards of the other boxes have been passed.
    passed: usize,
}

impl<'a> Feed<'a> {
    pub fn new(listed: &'a [RecordedCard], dealt: Option<Dealt<'a>>, dealer_from: End) -> Self {
        Self {
            listed,
            left: dealt,
            dealer_from,
            drawn: Vec::with_capacity(12),
            among_boxes: None,
            passed: 0,
        }
    }

    /// Compares the listed cards that the round has not drawn with the shoe's next cards.
    pub fn compare_list(&self) -> Result<(), Stop> {
        let Some(mut left) = self.left else { return Ok(()) };
        for (nth, &listed) in self.listed.iter().enumerate().skip(self.drawn.len()) {
            let compared =
                left.take(End::Front, WhichCard { holder: Holder::Run, nth }, [Some(listed)]);
            // The player's first card comes from the front at any table.
            if compared.is_err() && self.dealer_from == End::End && self.drawn.is_empty() && nth > 0
            {
                return Err(Halt::WhichEnd.into());
            }
            compared?;
        }
        Ok(())
    }

    /// The next card of the record's draw order.
    pub fn next_listed(&self) -> Option<RecordedCard> {
        self.listed.get(self.drawn.len()).copied()
    }

    /// Draws the next card. `seated` is that card in the record's hands. `None` if it is unknown.
    pub fn take(
        &mut self,
        card: WhichCard,
        seated: Option<RecordedCard>,
    ) -> Result<Option<RecordedCard>, Stop> {
        let is_for_house = matches!(card.holder, Holder::Dealer | Holder::Banker);
        let from = if is_for_house { self.dealer_from } else { End::Front };
        let listed = self.next_listed();
        if let Some(place) = self.among_boxes {
            let passed = place.cards_of_others(self.drawn.len(), is_for_house);
            self.left.iter_mut().for_each(|left| left.start += passed - self.passed);
            self.passed = passed;
        }
        self.drawn.push(Drawn {
            shown: seated.or(listed),
            from,
            nth: self.drawn.len() + self.passed,
        });
        if let Some(left) = &mut self.left {
            return Ok(Some(left.take(from, card, [seated, listed])?.into()));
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

    /// Counts every listed card as drawn, however many the engine used.
    pub fn into_run(mut self, end: Result<Option<Played>, Stop>) -> Replay {
        self.drawn.truncate(self.listed.len());
        let rest = self.listed.iter().enumerate().skip(self.drawn.len());
        self.drawn.extend(rest.map(|(nth, &card)| Drawn {
            shown: Some(card),
            from: End::Front,
            nth,
        }));
        self.into_replay(end)
    }
}

impl Dealt<'_> {
    /// Takes the next card from one end, and gives its place.
    pub fn draw(&mut self, from: End) -> Option<(usize, Card)> {
        let first = *self.shoe.get(self.start)?;
        if from == End::End {
            let last = *self.shoe.split_off_last()?;
            return Some((self.shoe.len(), last));
        }
        self.start += 1;
        Some((self.start - 1, first))
    }

    /// Whether the shoe has the shown cards at this place.
    pub fn has(mut self, drawn: &[Drawn]) -> bool {
        drawn.iter().all(|Drawn { shown, from, .. }| {
            self.draw(*from).is_some_and(|(_, card)| shown.is_none_or(|shown| shown.fits(card)))
        })
    }

    /// Draws the next card, and fails if the record shows a different one.
    #[inline]
    fn take<const N: usize>(
        &mut self,
        from: End,
        card: WhichCard,
        shown: [Option<RecordedCard>; N],
    ) -> Result<Card, Halt> {
        let (place, dealt) = self.draw(from).ok_or(Halt::OutOfCards)?;
        match shown.into_iter().flatten().find(|recorded| !recorded.fits(dealt)) {
            Some(recorded) => Err(Halt::WrongCard { card, place, dealt, recorded }),
            None => Ok(dealt),
        }
    }
}
