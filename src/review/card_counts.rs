//! Counts what the recorded cards did, beside what a fair shoe would have done.
//!
//! Only cards that a record shows whatever they are get counted by rank. A hole card is often shown
//! only when it matters, so it is tested through the dealer's results.

use super::big_bets::BetsBySize;
use super::loss_chance::{HandChances, HandEnding, hand_chances};
use crate::analysis::statistics::add_each;
use crate::analysis::{Gone, ValueCounts};
use crate::core::{Decks, Rank, RecordedCard};
use crate::game::baccarat::Winner;
use crate::game::blackjack::Turn;
use crate::game::{BaccaratRound, Bet, BlackjackRound, Composition, Deal, Face, Fraction, Played};
use crate::profile::{Key, Origin};
use crate::record::{Round, currency_key};
use crate::settings::Table;
use crate::verify::{PlayerView, VerifiedRound};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CardEvent {
    Rank(Holding, Rank),
    PlayerNatural,
    DealerNatural,
    DrawBusts,
    /// Under this up-card, or under any if `None`.
    DealerBusts(Option<u8>),
    DealerEndsOn(u8),
    DealerBeatsHand,
    Wins(Winner),
    BackedSideWins,
    HandLost,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Player,
    UpCard,
    Banker,
    Run,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Trials {
    pub seen: u64,
    pub trials: u64,
    pub expected: f64,
    /// Further trials, of which the record does not show the outcome.
    pub hidden: u64,
}

impl Trials {
    pub fn add(&mut self, other: Self) {
        self.seen += other.seen;
        self.trials += other.trials;
        self.expected += other.expected;
        self.hidden += other.hidden;
    }

    /// One trial with this chance. `happened` is `None` if that is not shown.
    fn one(happened: Option<bool>, chance: f64) -> Self {
        match happened {
            Some(happened) => {
                Self { seen: happened.into(), trials: 1, expected: chance, hidden: 0 }
            }
            None => Self { hidden: 1, ..Self::default() },
        }
    }
}

/// The table as the dealer starts to draw. The odds are worked out once all rounds are in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct DealerStart {
    pub decks: Decks,
    pub hits_soft_17: bool,
    pub up: u8,
    pub gone: Gone,
    /// The total of the first hand that has not bust.
    pub hand_total: Option<u8>,
}

/// How often the dealer ended on 17 to 21, bust, or was not shown.
pub type Finishes = [u64; 7];
pub const BUST: usize = 5;
pub const NOT_SHOWN: usize = 6;

/// The baccarat rounds of one size of shoe.
#[derive(Debug, Clone, Default)]
pub struct Coups {
    /// The index of an epoch that has this shoe.
    pub epoch: usize,
    /// By the side that was backed, if only one was, and by the winner.
    pub counts: BTreeMap<(Option<Winner>, Winner), u64>,
}

#[derive(Debug, Default)]
pub struct CardCounts {
    pub rounds: u64,
    /// Rounds that could not be replayed.
    pub left_out: u64,
    /// The smallest shoe that any round may have come from. `None` means unlimited decks.
    pub fewest_decks: Option<u8>,
    pub ranks: BTreeMap<Holding, [u64; 13]>,
    /// Whether some 10 may be a court card, so that those four ranks cannot be told apart.
    pub has_any_tens: bool,
    pub events: BTreeMap<CardEvent, Trials>,
    pub dealers: BTreeMap<DealerStart, Finishes>,
    pub coups: BTreeMap<Decks, Coups>,
    pub by_size: BetsBySize,
}

impl CardCounts {
    pub fn observe(&mut self, verified: &VerifiedRound, player_view: &PlayerView) {
        if verified.epoch.repeats_cards() {
            return;
        }
        let (record, table) = (&verified.stored.round, player_view.table);
        match player_view.played() {
            Some(Played::Blackjack(round)) => self.count_blackjack(round, table),
            Some(Played::Baccarat(round)) => self.count_baccarat(round, verified),
            None if record.house().is_empty() => self.count_ranks(Holding::Run, record.cards()),
            None => return self.left_out += 1,
        }
        self.rounds += 1;
        let is_guessed = table.origin(Key::Decks) == Origin::Assumed;
        let decks = if is_guessed { Some(1) } else { table.scheme.decks.count() };
        self.allow_for(decks);
        if let Some((bet, chances)) =
            main_bet(player_view, record).filter(|(bet, _)| !bet.is_zero())
        {
            let currency = verified.epoch.currency_of(record).as_deref().map(currency_key);
            self.by_size.add(currency, bet, &chances, allowance(decks));
        }
    }

    fn allow_for(&mut self, decks: Option<u8>) {
        self.fewest_decks = self.fewest_decks.into_iter().chain(decks).min();
    }

    fn count_ranks(&mut self, holding: Holding, cards: &[RecordedCard]) {
        let counts = self.ranks.entry(holding).or_default();
        for card in cards {
            counts[usize::from(card.rank.number() - 1)] += 1;
            self.has_any_tens |= card.is_any_ten;
        }
    }

    fn add(&mut self, event: CardEvent, trials: Trials) {
        self.events.entry(event).or_default().add(trials);
    }

    fn count_blackjack(&mut self, round: &BlackjackRound<RecordedCard>, table: &Table) {
        let (shoe, up) = (ValueCounts::of(table.scheme.decks), round.dealer.first());
        self.count_ranks(Holding::UpCard, &[up]);
        let ace_then_ten =
            shoe.chance_of([1], Gone::default()) * shoe.natural_under(1, (Composition::of([1]), 1));
        let natural = Trials::one(Some(round.player_natural()), 2.0 * ace_then_ten);
        self.add(CardEvent::PlayerNatural, natural);
        for hand in round.hands() {
            self.count_ranks(Holding::Player, hand.cards());
            self.count_draws(hand.cards(), up, &shoe);
        }
        let is_dealt =
            round.dealer.size() > 1 || round.turn != Turn::Over || table.rules.deal != Deal::NoHole;
        if matches!(up.value(), 1 | 10) && is_dealt {
            let chance = shoe.natural_under(up.value(), gone(&round.opening, up));
            self.add(CardEvent::DealerNatural, Trials::one(had_natural(round, table), chance));
        }
        if round.dealer_plays(&table.rules) && !round.dealer_natural() {
            self.count_dealer(round, table);
        }
    }

    /// Counts each card that was taken at the risk of a bust.
    fn count_draws(&mut self, cards: &[RecordedCard], up: RecordedCard, shoe: &ValueCounts) {
        for at in 2..cards.len() {
            let room = 21 - cards[..at].iter().map(|card| card.value()).sum::<u8>();
            if room < 10 {
                let chance = shoe.chance_of(room + 1..=10, gone(&cards[..at], up));
                self.add(CardEvent::DrawBusts, Trials::one(Some(cards[at].value() > room), chance));
            }
        }
    }

    fn count_dealer(&mut self, round: &BlackjackRound<RecordedCard>, table: &Table) {
        let (decks, up) = (table.scheme.decks, round.dealer.first());
        let players = round.hands().iter().flat_map(|hand| hand.cards());
        let start = DealerStart {
            decks,
            hits_soft_17: table.rules.dealer_hits_soft_17,
            up: up.value(),
            gone: if decks == Decks::Infinite { Gone::default() } else { gone(players, up) },
            hand_total: round.hands().iter().find(|hand| !hand.is_bust()).map(|hand| hand.total()),
        };
        let finish = match round.turn {
            Turn::Over => usize::from(round.dealer.total() - 17).min(BUST),
            _ => NOT_SHOWN,
        };
        self.dealers.entry(start).or_default()[finish] += 1;
    }

    fn count_baccarat(&mut self, round: &BaccaratRound<RecordedCard>, verified: &VerifiedRound) {
        self.count_ranks(Holding::Player, round.player.cards());
        self.count_ranks(Holding::Banker, round.banker.cards());
        let coups = self.coups.entry(verified.epoch.table.scheme.decks).or_default();
        coups.epoch = verified.epoch.index;
        *coups.counts.entry((backed(&verified.stored.round), round.winner())).or_default() += 1;
    }

    pub fn merge(&mut self, other: Self) {
        self.rounds += other.rounds;
        self.left_out += other.left_out;
        self.has_any_tens |= other.has_any_tens;
        self.allow_for(other.fewest_decks);
        self.by_size.merge(other.by_size);
        for (holding, counts) in other.ranks {
            add_each(self.ranks.entry(holding).or_default(), counts);
        }
        for (event, trials) in other.events {
            self.add(event, trials);
        }
        for (start, finishes) in other.dealers {
            add_each(self.dealers.entry(start).or_default(), finishes);
        }
        for (decks, theirs) in other.coups {
            let mine = self.coups.entry(decks).or_default();
            mine.epoch = theirs.epoch;
            for (kind, count) in theirs.counts {
                *mine.counts.entry(kind).or_default() += count;
            }
        }
    }
}

fn gone<'a>(cards: impl IntoIterator<Item = &'a RecordedCard>, up: RecordedCard) -> Gone {
    let all = Composition::of(cards.into_iter().map(|card| card.value())).plus(up.value(), 1);
    (all, all.size())
}

/// If the hand was played on after the peek, a hidden hole card cannot have made blackjack.
fn had_natural(round: &BlackjackRound<RecordedCard>, table: &Table) -> Option<bool> {
    if round.dealer.size() > 1 {
        return Some(round.dealer_natural());
    }
    let was_played_on = round.is_split() || round.hands()[0].size() > 2;
    (table.rules.peeks() && was_played_on).then_some(false)
}

/// How far a cut card and the cards already dealt may move a probability, as a share of itself.
pub fn allowance(decks: Option<u8>) -> f64 {
    decks.map_or(0.0, |decks| 0.02 / f64::from(decks))
}

/// Blackjack's first bet, or the bet on the one side that was backed, and how the hand went.
fn main_bet(player_view: &PlayerView, record: &Round) -> Option<(Fraction, HandChances)> {
    match player_view.played()? {
        Played::Blackjack(round) => {
            Some((player_view.initial_bet()?, hand_chances(round, &player_view.table.rules)))
        }
        Played::Baccarat(round) => {
            // No size of shoe gives the other side a better chance than these.
            let (bet, other_side, before_deal) = match backed(record)? {
                Winner::Player => (Bet::Player, Winner::Banker, 0.46),
                _ => (Bet::Banker, Winner::Player, 0.447),
            };
            let ending =
                if round.winner() == other_side { HandEnding::Lost } else { HandEnding::NotLost };
            let stake = record.bet(bet)?.stake.as_ref()?.meant();
            Some((stake, HandChances { before_deal, decisions: Vec::new(), ending }))
        }
    }
}

pub(super) fn backed(record: &Round) -> Option<Winner> {
    match (record.bet(Bet::Player), record.bet(Bet::Banker)) {
        (Some(_), None) => Some(Winner::Player),
        (None, Some(_)) => Some(Winner::Banker),
        _ => None,
    }
}
