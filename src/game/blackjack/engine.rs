//! The one blackjack engine, which deals, verifies and simulates. It gives outcomes and knows no
//! money.

use super::{DrawsWhenAllBust, Hand, Insurance, Rules, SplitDeal, SplitFirst, Surrender, Ties};
use crate::core::{Card, Rank};
use crate::game::{CardSource, Deal, Face, Seat};
use borsh::{BorshDeserialize, BorshSerialize};

pub const MOST_HANDS: usize = 4;

keywords! {
    pub enum Action {
        Hit = "hit",
        Stand = "stand",
        Double = "double",
        Split = "split",
        Surrender = "surrender",
        Insurance = "insurance",
        NoInsurance = "no_insurance",
        /// Takes 1:1 on a natural at once, instead of deciding on insurance.
        EvenMoney = "even_money",
    }
}

pub fn times_taken(actions: &[Action], action: Action) -> usize {
    actions.iter().filter(|&&taken| taken == action).count()
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Default,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct Actions(u8);

impl Actions {
    #[inline]
    pub fn with(self, action: Action, allowed: bool) -> Self {
        Self(self.0 | u8::from(allowed) << action as u8)
    }

    #[inline]
    pub fn contains(self, action: Action) -> bool {
        self.0 >> action as u8 & 1 == 1
    }

    pub fn of(actions: impl IntoIterator<Item = Action>) -> Self {
        actions.into_iter().fold(Self::default(), |all, action| all.with(action, true))
    }

    pub fn iter(self) -> impl Iterator<Item = Action> {
        Action::ALL.iter().copied().filter(move |&action| self.contains(action))
    }
}

/// What a round is waiting for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    Insurance,
    Hand,
    /// Only seen if the card source failed while the dealer drew.
    Dealer,
    Over,
}

keywords! {
    pub enum Outcome {
        Natural = "blackjack",
        Win = "win",
        Push = "push",
        Lose = "lose",
        Bust = "bust",
        Surrender = "surrender",
        EvenMoney = "even money",
    }
}

/// What the finished hands of a box still need from the dealer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum DealerNeed {
    Nothing,
    /// Whether the dealer has blackjack, at a table that deals no hole card.
    SecondCard,
    Total,
}

/// The result of a step that may draw cards. Only the card source can fail.
type Step<S> = Result<(), <S as CardSource>::Error>;

#[derive(Debug, Clone, Copy)]
pub struct BlackjackRound<C = Card> {
    hands: [Hand<C>; MOST_HANDS],
    pub dealer: Hand<C>,
    /// The player's cards as dealt, before any split.
    pub opening: [C; 2],
    count: u8,
    active: u8,
    pub turn: Turn,
    pub insurance_offered: bool,
    pub insured: bool,
    pub surrendered: bool,
    pub took_even_money: bool,
    /// The dealer has a natural, but early surrender comes before the peek. Any other decision has
    /// no effect, since the peek then ends the round.
    pub awaits_peek: bool,
}

impl<C: Face> BlackjackRound<C> {
    /// A table before the deal.
    pub const EMPTY: Self = Self {
        hands: [Hand::EMPTY; MOST_HANDS],
        dealer: Hand::EMPTY,
        opening: [C::FILLER; 2],
        count: 0,
        active: 0,
        turn: Turn::Over,
        insurance_offered: false,
        insured: false,
        surrendered: false,
        took_even_money: false,
        awaits_peek: false,
    };

    /// Starts a new round, overwriting the last one.
    #[inline(always)]
    pub fn deal<S: CardSource<Card = C>>(&mut self, rules: &Rules, source: &mut S) -> Step<S> {
        let (opening, up, hole) = rules.deal.open(source)?;
        self.hands[0].start_with(opening[0]);
        self.hands[0].take(opening[1]);
        self.dealer.start_with(up);
        self.opening = opening;
        if let Some(hole) = hole {
            self.dealer.take(hole);
        }
        (self.count, self.active) = (1, 0);
        (self.insured, self.surrendered) = (false, false);
        (self.took_even_money, self.awaits_peek) = (false, false);
        self.insurance_offered = up.rank() == Rank::ACE
            && match rules.insurance {
                Insurance::Ace => true,
                Insurance::AceUnlessNatural => !self.player_natural(),
                Insurance::None => false,
            };
        self.turn = Turn::Insurance;
        if self.insurance_offered { Ok(()) } else { self.begin_play(rules, source) }
    }

    /// Deals a round and plays it to its end.
    #[inline(always)]
    pub fn play<S: CardSource<Card = C>>(
        &mut self,
        rules: &Rules,
        source: &mut S,
        mut choose: impl FnMut(&Self) -> Action,
    ) -> Step<S> {
        self.deal(rules, source)?;
        while self.turn != Turn::Over {
            self.apply(choose(self), rules, source)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub fn legal(&self, rules: &Rules) -> Actions {
        let none = Actions::default();
        match self.turn {
            Turn::Insurance => none
                .with(Action::Insurance, true)
                .with(Action::NoInsurance, true)
                .with(Action::EvenMoney, rules.even_money & self.player_natural()),
            Turn::Dealer | Turn::Over => none,
            Turn::Hand => {
                let hand = self.hand();
                let aces = self.split_aces();
                let always =
                    none.with(Action::Stand, true).with(Action::Hit, !aces | rules.hit_split_aces);
                if hand.size() > 2 {
                    return always;
                }
                let doubles = rules.may_double(hand.total(), hand.is_soft(), self.is_split());
                let surrenders = !self.is_split() & (rules.surrender != Surrender::None);
                always
                    .with(Action::Double, !aces & doubles)
                    .with(Action::Split, self.may_split(rules))
                    .with(Action::Surrender, surrenders)
            }
        }
    }

    /// Whether the action would take effect, and not be cut off by the dealer's peek.
    pub fn carries_out(&self, action: Action) -> bool {
        action == Action::Surrender || !self.awaits_peek
    }

    /// Takes one of the [`legal`](Self::legal) actions, then deals on until the next decision.
    #[inline(always)]
    pub fn apply<S: CardSource<Card = C>>(
        &mut self,
        action: Action,
        rules: &Rules,
        source: &mut S,
    ) -> Step<S> {
        debug_assert!(self.legal(rules).contains(action));
        let at = self.active();
        match action {
            Action::Insurance | Action::NoInsurance | Action::EvenMoney => {
                self.insured = action == Action::Insurance;
                self.took_even_money = action == Action::EvenMoney;
                return self.begin_play(rules, source);
            }
            Action::Surrender => self.surrendered = true,
            _ if self.awaits_peek => {}
            Action::Split => return self.split(rules, source),
            Action::Hit => {
                self.draw_to(at, source)?;
                if (self.hands[at].total() < 21) & !rules.is_charlie(self.hands[at].size()) {
                    return Ok(());
                }
            }
            Action::Double => {
                self.hands[at].doubled = true;
                self.draw_to(at, source)?;
            }
            Action::Stand => {}
        }
        if self.is_split() {
            self.next_split_hand(true, rules, source)
        } else {
            self.play_dealer(rules, source)
        }
    }

    #[inline(always)]
    fn begin_play<S: CardSource<Card = C>>(&mut self, rules: &Rules, source: &mut S) -> Step<S> {
        self.turn = Turn::Hand;
        if self.player_natural() | (self.dealer_natural() & rules.peeks()) {
            self.awaits_peek = rules.surrender == Surrender::Early && !self.player_natural();
            if !self.awaits_peek {
                return self.play_dealer(rules, source);
            }
        }
        Ok(())
    }

    fn split<S: CardSource<Card = C>>(&mut self, rules: &Rules, source: &mut S) -> Step<S> {
        let at = self.active();
        let pair = self.hands[at];
        self.hands.copy_within(at + 1..usize::from(self.count), at + 2);
        self.hands[at] = Hand::of(&[pair.first()]);
        self.hands[at + 1] = Hand::of(&[pair.second()]);
        self.count += 1;
        self.active += u8::from(rules.split_plays_first == SplitFirst::Second);
        match rules.split_deal {
            SplitDeal::InTurn => {}
            SplitDeal::Together => {
                self.draw_to(at, source)?;
                self.draw_to(at + 1, source)?;
            }
            SplitDeal::TogetherReversed => {
                self.draw_to(at + 1, source)?;
                self.draw_to(at, source)?;
            }
        }
        self.next_split_hand(false, rules, source)
    }

    /// Moves on to the next split hand that has a decision to make, or else to the dealer.
    fn next_split_hand<S: CardSource<Card = C>>(
        &mut self,
        mut done: bool,
        rules: &Rules,
        source: &mut S,
    ) -> Step<S> {
        loop {
            if done {
                match rules.split_plays_first {
                    SplitFirst::First if self.active + 1 < self.count => self.active += 1,
                    SplitFirst::Second if self.active > 0 => self.active -= 1,
                    _ => return self.play_dealer(rules, source),
                }
            }
            if self.hand().size() == 1 {
                self.draw_to(self.active(), source)?;
            }
            let frozen_aces = self.split_aces() && !rules.hit_split_aces && !self.may_split(rules);
            done = frozen_aces || (self.hand().total() == 21 && !rules.split_21_plays);
            if !done {
                return Ok(());
            }
        }
    }

    #[inline(always)]
    fn play_dealer<S: CardSource<Card = C>>(&mut self, rules: &Rules, source: &mut S) -> Step<S> {
        self.play_dealer_for(self.dealer_need(rules), rules, source)
    }

    #[inline(always)]
    pub fn dealer_need(&self, rules: &Rules) -> DealerNeed {
        if self.dealer_plays(rules) {
            DealerNeed::Total
        } else if (self.dealer.size() == 1 || rules.deal == Deal::NoHole)
            && self.natural_would_matter()
        {
            DealerNeed::SecondCard
        } else {
            DealerNeed::Nothing
        }
    }

    /// Plays the dealer's hand as far as is needed, which at a table of several boxes may be further
    /// than this box needs.
    #[inline(always)]
    pub fn play_dealer_for<S: CardSource<Card = C>>(
        &mut self,
        need: DealerNeed,
        rules: &Rules,
        source: &mut S,
    ) -> Step<S> {
        self.turn = Turn::Dealer;
        let draws = need == DealerNeed::Total;
        if self.dealer.size() == 1 && need != DealerNeed::Nothing {
            self.dealer.take(source.draw(Seat::House, 1)?);
        }
        while draws && rules.dealer_draws(self.dealer.total(), self.dealer.is_soft()) {
            self.dealer.take(source.draw(Seat::House, self.dealer.size())?);
        }
        self.turn = Turn::Over;
        Ok(())
    }

    #[cold]
    fn natural_would_matter(&self) -> bool {
        self.insured || !self.hands().iter().all(Hand::is_bust)
    }

    /// Whether the dealer draws to a total, once the hands are finished.
    #[inline(always)]
    pub fn dealer_plays(&self, rules: &Rules) -> bool {
        let is_decided = |hand: &Hand<C>| hand.is_bust() | rules.is_charlie(hand.size());
        let all_decided = is_decided(&self.hands[0]) && self.hands()[1..].iter().all(is_decided);
        let settled = self.player_natural() | self.surrendered;
        let draws_anyway = match rules.dealer_draws_when_all_bust {
            DrawsWhenAllBust::Never => false,
            DrawsWhenAllBust::Always => true,
            DrawsWhenAllBust::AfterSplit => self.is_split(),
        };
        !settled & (!all_decided | draws_anyway)
    }

    #[inline(always)]
    fn draw_to<S: CardSource<Card = C>>(&mut self, at: usize, source: &mut S) -> Step<S> {
        let hand = &mut self.hands[at];
        hand.take(source.draw(Seat::Player(at), hand.size())?);
        Ok(())
    }

    #[inline]
    fn may_split(&self, rules: &Rules) -> bool {
        let hand = self.hand();
        hand.pair_value().is_some_and(|value| {
            self.count < rules.most_hands(value) && rules.are_a_pair(hand.first(), hand.second())
        })
    }

    /// In table order.
    #[inline]
    pub fn hands(&self) -> &[Hand<C>] {
        &self.hands[..usize::from(self.count)]
    }

    /// The place of the hand in play.
    #[inline]
    pub fn active(&self) -> usize {
        usize::from(self.active) % MOST_HANDS
    }

    #[inline]
    pub fn hand(&self) -> &Hand<C> {
        &self.hands[self.active()]
    }

    /// Whether the hand at this place can take no more cards.
    pub fn is_finished(&self, at: usize, rules: &Rules) -> bool {
        match (self.turn, rules.split_plays_first) {
            (Turn::Dealer | Turn::Over, _) => true,
            (_, SplitFirst::First) => at < self.active(),
            (_, SplitFirst::Second) => at > self.active(),
        }
    }

    #[inline]
    pub fn is_split(&self) -> bool {
        self.count > 1
    }

    #[inline]
    pub fn split_aces(&self) -> bool {
        self.is_split() & (self.opening[0].rank() == Rank::ACE)
    }

    #[inline]
    pub fn player_natural(&self) -> bool {
        !self.is_split() & self.hands[0].is_two_card_21()
    }

    #[inline]
    pub fn dealer_natural(&self) -> bool {
        self.dealer.is_two_card_21()
    }

    /// How a hand of a finished round ended.
    #[inline]
    pub fn outcome(&self, hand: &Hand<C>, rules: &Rules) -> Outcome {
        let is_natural = hand.is_two_card_21() & (!self.is_split() | rules.split_21_is_natural);
        match (is_natural, self.dealer_natural()) {
            (true, _) if self.took_even_money => Outcome::EvenMoney,
            (true, true) if !rules.natural_always_wins => Outcome::Push,
            (true, _) => Outcome::Natural,
            _ if hand.is_bust() => Outcome::Bust,
            (false, true) if self.surrendered && rules.surrender == Surrender::Early => {
                Outcome::Surrender
            }
            (false, true) => Outcome::Lose,
            _ if self.surrendered => Outcome::Surrender,
            _ if self.dealer.is_bust() || hand.total() > self.dealer.total() => Outcome::Win,
            _ if rules.is_charlie(hand.size()) => Outcome::Win,
            _ if hand.total() == self.dealer.total() && rules.ties == Ties::Push => Outcome::Push,
            _ => Outcome::Lose,
        }
    }

    /// Initial bets staked on the hands, splits and doubles included.
    #[inline]
    pub fn units(&self) -> u8 {
        self.hands().iter().map(|hand| 1 + u8::from(hand.doubled)).sum()
    }
}
