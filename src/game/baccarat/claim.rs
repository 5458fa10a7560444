//! A recorded round of baccarat: its replay, and how its bets ended.

use super::{BaccaratRound, Side};
use crate::core::RecordedCard;
use crate::game::replay::{Feed, Halt, HandSoFar, Holder, Illegal, Missing, Stop, WhichCard};
use crate::game::{Bet, CardSource, Category, Rules, Seat, Unseen};
use crate::verdict::Check;

/// Both sides are empty if the record gives only the draw order.
#[derive(Debug)]
pub struct BaccaratClaim<'a> {
    pub player: &'a [RecordedCard],
    pub banker: &'a [RecordedCard],
    pub is_paid: bool,
}

impl BaccaratClaim<'_> {
    pub fn is_seated(&self) -> bool {
        !self.player.is_empty()
    }
}

struct Sides<'a, 'b> {
    claim: &'a BaccaratClaim<'a>,
    feed: &'a mut Feed<'b>,
}

impl CardSource for Sides<'_, '_> {
    type Card = RecordedCard;
    type Error = Stop;

    fn draw(&mut self, seat: Seat, nth: usize) -> Result<RecordedCard, Stop> {
        let (holder, cards) = match seat {
            Seat::Player(_) => (Holder::Player, self.claim.player),
            Seat::House => (Holder::Banker, self.claim.banker),
        };
        let card = WhichCard { holder, nth };
        let seated = cards.get(nth).copied();
        if self.claim.is_seated() && seated.is_none() {
            return Err(Halt::Short(Missing::Card(card)).under(Check::Tableau));
        }
        Ok(self.feed.take(card, seated)?.ok_or(Halt::Unseen)?)
    }

    fn pass_over(&mut self) -> Result<(), Stop> {
        self.feed.take(WhichCard { holder: Holder::Run, nth: 4 }, None).map(drop)
    }
}

/// `None` if the record gives only cards in draw order, and too few of them for a round.
pub(in crate::game) fn replay(
    claim: &BaccaratClaim,
    rules: &Rules,
    feed: &mut Feed,
) -> Result<Option<BaccaratRound<RecordedCard>>, Stop> {
    let round = match BaccaratRound::play(rules, &mut Sides { claim, feed }) {
        Ok(round) => round,
        Err(Stop { halt: Halt::Unseen | Halt::OutOfCards, .. }) if !claim.is_seated() => {
            return Ok(None);
        }
        Err(stop) => return Err(stop),
    };
    let sides = [
        (Holder::Player, round.player, claim.player),
        (Holder::Banker, round.banker, claim.banker),
    ];
    for (holder, side, recorded) in sides {
        if let Some(&with) = recorded.get(side.cards().len()) {
            let finished = HandSoFar { cards: side.cards().to_vec(), total: side.total() };
            let illegal = Illegal::DrawsOn { holder, finished, with };
            return Err(Halt::Illegal(illegal).under(Check::Tableau));
        }
    }
    Ok(Some(round))
}

impl BaccaratRound<RecordedCard> {
    pub fn category(&self, bet: Bet) -> Result<Category, Unseen> {
        let mut opening = self.player.cards()[..2].iter().chain(&self.banker.cards()[..2]);
        if bet.needs_suits() && opening.any(|card| card.suit.is_none()) {
            return Err(Unseen);
        }
        if matches!(bet, Bet::PlayerPair | Bet::EitherPair) {
            self.player.known_pair()?;
        }
        if matches!(bet, Bet::BankerPair | Bet::EitherPair) {
            self.banker.known_pair()?;
        }
        Ok(bet.at_baccarat(self))
    }
}

impl Side<RecordedCard> {
    /// A 10 that may be a court card does not show whether it pairs with another.
    pub fn known_pair(&self) -> Result<bool, Unseen> {
        let [first, second] = [self.cards()[0], self.cards()[1]];
        let is_open = (first.is_any_ten || second.is_any_ten) && first.fits(second);
        if is_open { Err(Unseen) } else { Ok(self.is_pair()) }
    }
}
