//! Scenarios for blackjack's rules. A play that a rule forbids shows in what is offered.

use super::Scenario;
use crate::game::blackjack::{Action, Outcome};
use crate::game::{BlackjackRound, Hand, Insurance, Rules, SplitBy, Surrender};
use crate::vectors::play::{OfferedDecision, VectorPlay};

pub fn scenarios(rules: Rules) -> Vec<Scenario> {
    let mut list = ScenarioList { rules, all: Vec::new() };
    list.of_hands();
    list.of_dealer();
    list.of_doubles();
    list.of_splits();
    list.of_surrender();
    list.all
}

struct ScenarioList {
    rules: Rules,
    all: Vec<Scenario>,
}

impl ScenarioList {
    fn add(&mut self, id: &str, why: &str, test: fn(&FinishedRound) -> bool) {
        let rules = self.rules;
        let is_in = move |play: &VectorPlay| match play {
            VectorPlay::Blackjack(round, decisions) => {
                test(&FinishedRound { round, decisions, rules: &rules })
            }
            VectorPlay::Baccarat(_) => false,
        };
        self.all.push(Scenario { id: id.into(), why: why.into(), is_in: Box::new(is_in) });
    }

    fn of_hands(&mut self) {
        self.add("hand/win", "the hand beats the dealer's total", |it| {
            it.ends_as(Outcome::Win) && !it.round.dealer.is_bust()
        });
        self.add("hand/lose", "the dealer's total beats the hand", |it| {
            it.ends_as(Outcome::Lose) && !it.round.dealer_natural()
        });
        self.add("hand/tie", "the totals are equal", |it| {
            it.round.dealer_plays(it.rules)
                && !it.round.dealer_natural()
                && it.has_hand(|hand, _| !hand.is_bust() && hand.total() == it.round.dealer.total())
        });
        self.add("hand/bust", "the hand busts while the dealer is under 17", |it| {
            !it.round.is_split() && it.all_bust_before_17()
        });
        self.add("hand/drawn-21", "a 21 of three cards is no natural", |it| {
            it.has_hand(|hand, outcome| {
                hand.size() == 3 && hand.total() == 21 && outcome == Outcome::Win
            })
        });
        self.add("hand/ace-turns-hard", "an ace drops from 11 to 1", |it| {
            it.has_hand(|hand, _| {
                Hand::of(&hand.cards()[..2]).is_soft() && !hand.is_soft() && !hand.is_bust()
            })
        });
        self.add("hand/many-cards", "whether a long hand wins by the Charlie rule", |it| {
            let cards = if it.rules.charlie > 0 { it.rules.charlie.into() } else { 7 };
            // Without the rule, only a hand that does not win anyway shows its absence.
            let shows_rule =
                it.rules.charlie > 0 || !(it.round.is_split() || it.ends_as(Outcome::Win));
            shows_rule && it.has_hand(|hand, _| !hand.is_bust() && hand.size() == cards)
        });
        if self.rules.charlie > 0 {
            self.add(
                "hand/charlie-before-17",
                "whether the dealer draws against a Charlie",
                |it| {
                    !it.round.is_split()
                        && it.dealer_was_dealt() < 17
                        && it
                            .has_hand(|hand, _| !hand.is_bust() && it.rules.is_charlie(hand.size()))
                },
            );
        }
        self.add("natural/before-17", "whether the dealer draws against a natural", |it| {
            it.round.player_natural() && it.up() < 10 && it.up() > 1 && it.dealer_was_dealt() < 17
        });
        self.add("natural/wins", "a natural is paid at its odds", |it| {
            it.round.player_natural() && it.ends_as(Outcome::Natural) && !it.round.dealer_natural()
        });
        self.add("natural/both", "both sides have a natural", |it| {
            it.round.player_natural() && it.round.dealer_natural() && !it.round.took_even_money
        });
        self.add("natural/against-ace", "whether a natural is offered insurance", |it| {
            it.round.player_natural() && it.up() == 1
        });
        if self.rules.insurance == Insurance::Ace && self.rules.even_money {
            self.add("natural/even-money", "a natural takes even money", |it| {
                it.round.took_even_money
            });
        }
    }

    fn of_dealer(&mut self) {
        self.add("dealer/natural-under-ace", "whether the dealer peeks under an ace", |it| {
            it.has_only_dealers_natural() && it.up() == 1 && !it.round.surrendered
        });
        self.add("dealer/natural-under-ten", "whether the dealer peeks under a ten", |it| {
            it.has_only_dealers_natural() && it.up() == 10 && !it.round.surrendered
        });
        if !self.rules.peeks() {
            let why = "a doubled stake meets the dealer's natural";
            self.add("dealer/natural-against-double", why, |it| {
                it.round.dealer_natural() && it.has_hand(|hand, _| hand.doubled && !hand.is_bust())
            });
        }
        self.add("dealer/16", "the dealer draws on 16", |it| it.dealer_held(16, false));
        self.add("dealer/hard-17", "the dealer stands on a hard 17", |it| {
            it.dealer_held(17, false)
        });
        self.add("dealer/soft-17", "whether the dealer draws on a soft 17", |it| {
            it.dealer_held(17, true)
        });
        self.add(
            "dealer/hard-17-with-ace",
            "the dealer stands on a 17 whose ace counts as 1",
            |it| {
                let dealer = &it.round.dealer;
                dealer.total() == 17 && !dealer.is_soft() && it.dealers_aces() > 0
            },
        );
        self.add(
            "dealer/soft-17-of-aces",
            "whether the dealer draws on a soft 17 with two aces",
            |it| {
                let first = it.round.dealer.cards().get(..3).map(Hand::of);
                let aces = first.iter().flat_map(Hand::cards).filter(|card| card.value() == 1);
                aces.count() == 2 && first.is_some_and(|hand| hand.total() == 17)
            },
        );
        self.add("dealer/many-cards", "the dealer draws a seventh card", |it| {
            it.round.dealer.size() >= 7
        });
        self.add("dealer/soft-18", "the dealer stands on a soft 18", |it| it.dealer_held(18, true));
        self.add("dealer/bust", "the dealer busts", |it| {
            it.round.dealer.is_bust() && it.ends_as(Outcome::Win)
        });
        self.add("insurance/declined", "an ace is up, and no insurance is taken", |it| {
            it.up() == 1 && !it.round.insured && !it.round.player_natural()
        });
    }

    fn of_doubles(&mut self) {
        self.add("double/win", "a doubled hand wins", |it| {
            it.has_hand(|hand, outcome| hand.doubled && outcome == Outcome::Win)
        });
        self.add("double/lose", "a doubled hand loses", |it| {
            it.has_hand(|hand, outcome| hand.doubled && outcome == Outcome::Lose)
        });
        self.add("double/on-8", "whether a hard 8 may double", |it| it.faced_hard(8));
        self.add("double/on-9", "whether a hard 9 may double", |it| it.faced_hard(9));
        self.add("double/on-12", "whether a hard 12 may double", |it| it.faced_hard(12));
        self.add("double/on-soft", "whether a soft hand may double", |it| {
            it.faced(|hand, hands| hands == 1 && hand.is_soft())
        });
        if self.rules.max_hands > 1 {
            self.add("double/after-split", "whether a hard 11 may double after a split", |it| {
                it.faced(|hand, hands| hands > 1 && !hand.is_soft() && hand.total() == 11)
                    && it.has_hand(|hand, _| hand.doubled == it.rules.double_after_split)
            });
        }
    }

    fn of_splits(&mut self) {
        self.add("split/offer", "whether a pair may be split", |it| {
            it.faced(|hand, hands| hands == 1 && is_pair(hand))
        });
        self.add("split/unlike-tens", "whether two tens of different ranks may be split", |it| {
            it.faced(|hand, hands| hands == 1 && hand.pair_value() == Some(10) && !is_pair(hand))
                && (it.round.is_split()
                    || it.rules.split_by == SplitBy::Rank
                    || it.rules.max_hands < 2)
        });
        if self.rules.max_hands < 2 {
            return;
        }
        let why = "both hands draw, which shows the order of dealing and of play";
        self.add("split/order", why, |it| {
            it.round.hands().len() == 2
                && it.round.opening[0] != it.round.opening[1]
                && !it.has_hand(|hand, _| hand.size() < 3)
        });
        self.add(
            "split/all-bust",
            "every hand of a split busts while the dealer is under 17",
            |it| it.round.is_split() && it.all_bust_before_17(),
        );
        self.add("split/win-and-loss", "one hand wins and another loses", |it| {
            it.ends_as(Outcome::Win) && it.ends_as(Outcome::Lose)
        });
        if self.rules.max_hands > 2 {
            let why = "three hands draw, which shows the order of dealing and of play after a second split";
            self.add("split/order-of-three", why, |it| {
                it.round.hands().len() == 3 && !it.has_hand(|hand, _| hand.size() < 3)
            });
        }
        self.add(
            "split/first-bust",
            "the dealer draws for the second hand after the first has bust",
            |it| it.dealer_drew_after_bust_of(0),
        );
        self.add(
            "split/second-bust",
            "the dealer draws for the first hand after the second has bust",
            |it| it.dealer_drew_after_bust_of(1),
        );
        self.add("split/most-hands", "a pair comes once the hands are at their limit", |it| {
            it.faced(|hand, hands| hands == usize::from(it.rules.max_hands) && is_pair(hand))
        });
        self.add("split/aces", "whether split aces may draw", |it| {
            it.round.split_aces()
                && it.has_hand(|hand, _| (2..6).contains(&hand.cards()[1].value()))
        });
        self.add("split/aces-again", "whether aces may be split again", |it| {
            it.round.split_aces()
                && (it.round.hands().len() > 2
                    || it.has_hand(|hand, _| hand.cards()[1].value() == 1))
        });
        let why = "whether a two-card 21 after a split is a natural, and is played on";
        self.add("split/two-card-21", why, |it| {
            let wins_with_21 = |hand: &Hand, outcome| {
                hand.is_two_card_21() && matches!(outcome, Outcome::Win | Outcome::Natural)
            };
            it.round.is_split() && !it.round.split_aces() && it.has_hand(wins_with_21)
        });
    }

    fn of_surrender(&mut self) {
        if self.rules.surrender != Surrender::None {
            self.add("surrender/taken", "a hand is surrendered for half its stake", |it| {
                it.round.surrendered && it.dealer_was_dealt() < 17
            });
        }
        if self.rules.surrender == Surrender::Early
            || (self.rules.surrender == Surrender::Late && !self.rules.peeks())
        {
            let why = "a surrendered hand meets the dealer's natural";
            self.add("surrender/against-natural", why, |it| {
                it.round.surrendered && it.round.dealer_natural()
            });
        }
        self.add("surrender/offer", "whether a hard 16 may surrender to a ten", |it| {
            it.faced_hard(16) && it.up() == 10
        });
    }
}

/// A finished round, with how it was played.
struct FinishedRound<'a> {
    round: &'a BlackjackRound,
    decisions: &'a [OfferedDecision],
    rules: &'a Rules,
}

impl FinishedRound<'_> {
    fn has_hand(&self, is_chosen: impl Fn(&Hand, Outcome) -> bool) -> bool {
        self.round.hands().iter().any(|hand| is_chosen(hand, self.round.outcome(hand, self.rules)))
    }

    fn ends_as(&self, wanted: Outcome) -> bool {
        self.has_hand(|_, outcome| outcome == wanted)
    }

    /// Whether the player had to decide on a two-card hand that `is_chosen(hand, hand_count)`
    /// accepts.
    fn faced(&self, is_chosen: impl Fn(&Hand, usize) -> bool) -> bool {
        let on_hands = self.decisions.iter().filter(|it| it.offers.contains(Action::Stand));
        on_hands.filter(|it| it.hand.size() == 2).any(|it| is_chosen(&it.hand, it.hands))
    }

    fn faced_hard(&self, total: u8) -> bool {
        self.faced(|hand, hands| hands == 1 && !hand.is_soft() && hand.total() == total)
    }

    /// The total of the dealer's first two cards, or of the only one.
    fn dealer_was_dealt(&self) -> u8 {
        let dealer = self.round.dealer.cards();
        Hand::of(dealer.get(..2).unwrap_or(dealer)).total()
    }

    fn all_bust_before_17(&self) -> bool {
        self.round.hands().iter().all(Hand::is_bust) && self.dealer_was_dealt() < 17
    }

    /// Whether the dealer played, and had this total at some point.
    fn dealer_held(&self, total: u8, is_soft: bool) -> bool {
        let cards = self.round.dealer.cards();
        let mut held = (2..=cards.len()).map(|count| Hand::of(&cards[..count]));
        self.round.dealer_plays(self.rules)
            && held.any(|hand| hand.total() == total && hand.is_soft() == is_soft)
    }

    fn dealers_aces(&self) -> usize {
        self.round.dealer.cards().iter().filter(|card| card.value() == 1).count()
    }

    /// Whether the dealer drew, though this one of two hands had bust.
    fn dealer_drew_after_bust_of(&self, hand: usize) -> bool {
        let hands = self.round.hands();
        hands.len() == 2
            && hands[hand].is_bust()
            && !hands[1 - hand].is_bust()
            && self.round.dealer.size() > 2
    }

    fn has_only_dealers_natural(&self) -> bool {
        self.round.dealer_natural() && !self.round.player_natural()
    }

    fn up(&self) -> u8 {
        self.round.dealer.first().value()
    }
}

fn is_pair(hand: &Hand) -> bool {
    hand.size() == 2 && hand.first().rank() == hand.cards()[1].rank()
}
