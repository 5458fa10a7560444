//! The chance of losing a hand of blackjack, and how the player's own decisions move it.
//!
//! The chances are those of unlimited decks. `card-odds` allows for the difference.

use crate::analysis::{Gone, ValueCounts, dealer_finishes};
use crate::core::{Decks, RecordedCard};
use crate::game::blackjack::Turn;
use crate::game::{BlackjackRound, Face, Rules};
use std::sync::OnceLock;

/// A hand from the deal to its end, as chances of losing it.
pub struct HandChances {
    pub before_deal: f64,
    /// The chance just before and just after each decision.
    pub decisions: Vec<(f64, f64)>,
    pub ending: HandEnding,
}

#[derive(Clone, Copy)]
pub enum HandEnding {
    Lost,
    NotLost,
    /// A split or a surrender is followed no further than this chance.
    NotFollowed(f64),
    /// The record does not show the dealer's cards. This was the chance before them.
    NotShown(f64),
}

/// A hand's total with aces as 1, and whether it has an ace.
type HandState = (u8, bool);

/// The chances against one up-card, if the dealer has no blackjack.
struct AgainstUpCard {
    /// The dealer's chances of ending on 17 to 21.
    dealer: [f64; 6],
    /// Indexed by a `HandState`.
    by_hitting: [[f64; 2]; 22],
}

struct LossChances {
    against: Vec<AgainstUpCard>,
    before_deal: f64,
}

fn card_chances() -> impl Iterator<Item = (u8, f64)> {
    let shoe = ValueCounts::of(Decks::Infinite);
    (1..=10).map(move |value| (value, shoe.chance_of([value], Gone::default())))
}

fn with_card((hard, has_ace): HandState, value: u8) -> HandState {
    (hard + value, has_ace || value == 1)
}

impl AgainstUpCard {
    fn of(up: u8, rules: &Rules) -> Self {
        let shoe = ValueCounts::of(Decks::Infinite);
        let dealer = dealer_finishes(&shoe, rules, up, &[Gone::default()])[0];
        let mut chances = Self { dealer, by_hitting: [[1.0; 2]; 22] };
        for hard in (2..=21).rev() {
            for has_ace in [false, true] {
                let after =
                    |(value, chance)| chance * chances.least(with_card((hard, has_ace), value));
                chances.by_hitting[usize::from(hard)][usize::from(has_ace)] =
                    card_chances().map(after).sum();
            }
        }
        chances
    }

    fn hitting(&self, (hard, has_ace): HandState) -> f64 {
        self.by_hitting[usize::from(hard)][usize::from(has_ace)]
    }

    fn standing(&self, (hard, has_ace): HandState) -> f64 {
        let total = if has_ace && hard <= 11 { hard + 10 } else { hard };
        self.dealer[usize::from(total.saturating_sub(16))..5].iter().sum()
    }

    /// For a player who does whatever loses least often.
    fn least(&self, hand: HandState) -> f64 {
        if hand.0 > 21 { 1.0 } else { self.hitting(hand).min(self.standing(hand)) }
    }
}

impl LossChances {
    fn of(dealer_hits_soft_17: bool) -> Self {
        let rules = Rules { dealer_hits_soft_17, ..Rules::STANDARD };
        let against: Vec<_> = (1..=10).map(|up| AgainstUpCard::of(up, &rules)).collect();
        let mut before_deal = 0.0;
        for ((up, up_chance), chances) in card_chances().zip(&against) {
            let dealer_natural =
                ValueCounts::of(Decks::Infinite).natural_under(up, Gone::default());
            for (first, first_chance) in card_chances() {
                for (second, second_chance) in card_chances() {
                    let hand = with_card(with_card((0, false), first), second);
                    if hand != (11, true) {
                        let loss = dealer_natural + (1.0 - dealer_natural) * chances.least(hand);
                        before_deal += up_chance * first_chance * second_chance * loss;
                    }
                }
            }
        }
        Self { against, before_deal }
    }
}

/// A double counts as a hit and then a stand, so only the cards are needed.
pub fn hand_chances(round: &BlackjackRound<RecordedCard>, rules: &Rules) -> HandChances {
    static TABLES: [OnceLock<LossChances>; 2] = [const { OnceLock::new() }; 2];
    let hits_soft_17 = rules.dealer_hits_soft_17;
    let table = TABLES[usize::from(hits_soft_17)].get_or_init(|| LossChances::of(hits_soft_17));
    let chances = &table.against[usize::from(round.dealer.first().value() - 1)];
    let mut state = round.opening.iter().map(|card| card.value()).fold((0, false), with_card);
    let (hand, mut decisions) = (&round.hands()[0], Vec::new());
    let ending = if round.player_natural() {
        HandEnding::NotLost
    } else if round.dealer_natural() {
        HandEnding::Lost
    } else if round.is_split() || round.surrendered {
        HandEnding::NotFollowed(chances.least(state))
    } else {
        for card in &hand.cards()[2..] {
            decisions.push((chances.least(state), chances.hitting(state)));
            state = with_card(state, card.value());
        }
        if hand.is_bust() {
            HandEnding::Lost
        } else {
            decisions.push((chances.least(state), chances.standing(state)));
            let is_beaten = (hand.total() + 1..=21).contains(&round.dealer.total());
            match round.turn {
                Turn::Over if rules.is_charlie(hand.size()) => {
                    HandEnding::NotFollowed(chances.standing(state))
                }
                Turn::Over if is_beaten => HandEnding::Lost,
                Turn::Over => HandEnding::NotLost,
                _ => HandEnding::NotShown(chances.standing(state)),
            }
        }
    };
    HandChances { before_deal: table.before_deal, decisions, ending }
}
