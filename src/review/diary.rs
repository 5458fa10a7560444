//! What a review notes of each round as it is verified.

use super::card_counts::CardCounts;
use super::decisions::{ReviewedDecision, decisions};
use crate::game::Fraction;
use crate::record::Time;
use crate::verify::{PlayerView, RoundMoney, RoundObserver, VerifiedRound};

/// The currency of rounds that give no stake, each of which counts as one bet.
pub const IN_BETS: &str = "bets";

pub struct DiaryLine {
    /// The index of the epoch, and of the round within it.
    pub epoch: usize,
    pub index: u32,
    pub time: Option<Time>,
    pub currency: Option<String>,
    /// The record's own valuation of all that was wagered.
    pub value: Option<Fraction>,
    pub play: PlayedRound,
    /// Other plays that the record allows for.
    pub rivals: Vec<PlayedRound>,
}

pub struct PlayedRound {
    pub account: RoundMoney,
    pub decisions: Vec<ReviewedDecision>,
}

#[derive(Default)]
pub struct Diary {
    pub(super) lines: Vec<DiaryLine>,
    pub(super) left_out: u64,
    pub(super) cards: CardCounts,
}

impl RoundObserver for Diary {
    fn observe(&mut self, verified: &VerifiedRound) {
        let (player_view, record) = (verified.player_view(), &verified.stored.round);
        self.cards.observe(verified, &player_view);
        let play_of = |view: &PlayerView| {
            Some(PlayedRound { account: view.account()?, decisions: decisions(view, record) })
        };
        let Some(play) = play_of(&player_view) else { return self.left_out += 1 };
        let has_stake = play.account.has_stake;
        let currency =
            if has_stake { verified.epoch.currency_of(record) } else { Some(IN_BETS.into()) };
        self.lines.push(DiaryLine {
            epoch: verified.epoch.index,
            index: verified.stored.index,
            time: record.time.as_ref().map(Time::of),
            currency,
            value: record.value.as_ref().filter(|_| has_stake).map(|value| value.meant()),
            play,
            rivals: verified.plays(&player_view).iter().filter_map(play_of).collect(),
        });
    }

    fn merge(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
        self.left_out += other.left_out;
        self.cards.merge(other.cards);
    }
}
