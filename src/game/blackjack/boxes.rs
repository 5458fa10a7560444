//! A round on several boxes. Each box is a round of the one engine, and all share a dealer.

use super::{Action, BlackjackRound, DealerNeed, Rules};
use crate::core::Card;
use crate::game::{CardSource, Deal, OutOfCards, Run, Seat};

/// A table has up to seven, and a record may have one more.
pub const MOST_BOXES: usize = 8;

/// Where one box's cards lie among those of the others.
#[derive(Debug, Clone, Copy)]
pub struct BoxPlace {
    pub deal: Deal,
    /// How many boxes play before this one, and after it.
    pub boxes: (usize, usize),
    /// How many cards those boxes took beyond their first two.
    pub cards: (usize, usize),
}

impl BoxPlace {
    /// How many cards the other boxes have had by the time this box's own round draws its `nth`.
    pub fn cards_of_others(&self, nth: usize, is_for_dealer: bool) -> usize {
        let (before, others) = (self.boxes.0, self.boxes.0 + self.boxes.1);
        match (self.deal, nth) {
            (Deal::Pairs, 0 | 1) => 2 * before,
            (Deal::Pairs, 2 | 3) | (Deal::Alternate, 3) => 2 * others,
            (_, 0) => before,
            (_, 1) => others,
            (_, 2) => others + before,
            _ if is_for_dealer => 2 * others + self.cards.0 + self.cards.1,
            _ => 2 * others + self.cards.0,
        }
    }
}

/// Deals a round on `count` boxes, and plays it to its end. Returns each box's round and its decisions.
pub fn play_boxes(
    count: usize,
    rules: &Rules,
    run: &mut Run,
    mut choose: impl FnMut(&BlackjackRound) -> Action,
) -> Result<(Vec<BlackjackRound>, Vec<Vec<Action>>), OutOfCards> {
    let (mut openings, mut dealer) = (vec![Vec::new(); count], Vec::new());
    for seats in rules.deal.opening().chunk_by(Seat::eq) {
        let hands =
            if seats[0] == Seat::House { std::slice::from_mut(&mut dealer) } else { &mut openings };
        for hand in hands {
            for &seat in seats {
                hand.push(run.draw(seat, hand.len())?);
            }
        }
    }
    let (mut rounds, mut taken) = (vec![BlackjackRound::EMPTY; count], vec![Vec::new(); count]);
    for (at, round) in rounds.iter_mut().enumerate() {
        let mut source = BoxCards { opening: &openings[at], dealer: &dealer, run };
        let decide = |round: &BlackjackRound| {
            let action = choose(round);
            taken[at].extend(round.carries_out(action).then_some(action));
            action
        };
        if let Err(Pause::OutOfCards) = round.play(rules, &mut source, decide) {
            return Err(OutOfCards);
        }
    }
    let need =
        rounds.iter().map(|round| round.dealer_need(rules)).max().unwrap_or(DealerNeed::Nothing);
    // Each box keeps its own copy of the dealer's hand, so each draws the same cards.
    let before_dealer = *run;
    for round in &mut rounds {
        *run = before_dealer;
        round.play_dealer_for(need, rules, run)?;
    }
    Ok((rounds, taken))
}

/// The cards of one box, up to the dealer's turn.
struct BoxCards<'a, 'b> {
    /// Those of its first two cards that the engine has not yet asked for.
    opening: &'a [Card],
    dealer: &'a [Card],
    run: &'a mut Run<'b>,
}

enum Pause {
    /// The dealer waits for the other boxes.
    ForOtherBoxes,
    OutOfCards,
}

impl CardSource for BoxCards<'_, '_> {
    type Card = Card;
    type Error = Pause;

    fn draw(&mut self, seat: Seat, nth: usize) -> Result<Card, Pause> {
        if seat == Seat::House {
            return self.dealer.get(nth).copied().ok_or(Pause::ForOtherBoxes);
        }
        match self.opening.split_off_first() {
            Some(&card) => Ok(card),
            None => self.run.draw(seat, nth).or(Err(Pause::OutOfCards)),
        }
    }
}
