//! What a review notes of each round as it is verified.

use super::card_counts::CardCounts;
use super::decisions::{Decision, decisions};
use crate::game::Fraction;
use crate::record::Time;
use crate::verify::{Account, Lived, Sighting, Witness};

/// The currency of rounds that give no stake, each of which counts as one bet.
pub const IN_BETS: &str = "bets";

pub struct Line {
    /// The index of its epoch, and its own there.
    pub epoch: usize,
    pub index: u32,
    pub time: Option<Time>,
    pub currency: Option<String>,
    /// Of all that was wagered.
    pub value: Option<Fraction>,
    pub play: Play,
    /// Other plays that the record allows for.
    pub rivals: Vec<Play>,
}

pub struct Play {
    pub account: Account,
    pub decisions: Vec<Decision>,
}

#[derive(Default)]
pub struct Diary {
    pub(super) lines: Vec<Line>,
    pub(super) left_out: u64,
    pub(super) cards: CardCounts,
}

impl Witness for Diary {
    fn see(&mut self, sighting: &Sighting) {
        let (lived, record) = (sighting.lived(), &sighting.stored.round);
        self.cards.see(sighting, &lived);
        let play_of = |lived: &Lived| {
            Some(Play { account: lived.account()?, decisions: decisions(lived, record) })
        };
        let Some(play) = play_of(&lived) else { return self.left_out += 1 };
        let has_stake = play.account.has_stake;
        let currency = match has_stake {
            true => sighting.epoch.currency_of(record),
            false => Some(IN_BETS.into()),
        };
        self.lines.push(Line {
            epoch: sighting.epoch.index,
            index: sighting.stored.index,
            time: record.time.as_ref().map(Time::of),
            currency,
            value: record.value.as_ref().filter(|_| has_stake).map(|value| value.meant()),
            play,
            rivals: sighting.plays(&lived).iter().filter_map(play_of).collect(),
        });
    }

    fn merge(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
        self.left_out += other.left_out;
        self.cards.merge(other.cards);
    }
}
