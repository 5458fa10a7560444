//! What a review notes of each round as it is verified.

use super::card_counts::{CardCounts, backed};
use super::decisions::{ReviewedDecision, decisions};
use crate::game::baccarat::Winner;
use crate::game::{Fraction, Game, Played};
use crate::record::{Round, Time};
use crate::verify::{PlayerView, RoundMoney, RoundObserver, VerifiedRound};
use std::cmp::Ordering;

/// The currency of rounds that give no stake, each of which counts as one bet.
pub const IN_BETS: &str = "bets";

pub struct DiaryLine {
    /// The index of the epoch, and of the round within it.
    pub epoch: usize,
    pub index: u32,
    pub game: Game,
    /// Whether the seeds deal other cards. No money of such a hand is put down to luck or to play.
    pub has_wrong_cards: bool,
    /// `None` if the record does not show it.
    pub result: Option<HandResult>,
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

/// How the main bet ended. Side bets and insurance play no part.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HandResult {
    Won,
    Tie,
    Lost,
}

/// A round whose play or odds are not known. It counts only in the whole account.
pub struct LeftOutRound {
    pub game: Game,
    pub time: Option<Time>,
    pub currency: Option<String>,
    pub value: Option<Fraction>,
    /// What was wagered and the net result, if the record gives both.
    pub money: Option<(Fraction, Fraction)>,
}

#[derive(Default)]
pub struct Diary {
    pub(super) lines: Vec<DiaryLine>,
    pub(super) left_out: Vec<LeftOutRound>,
    pub(super) cards: CardCounts,
}

fn result_of(view: &PlayerView, record: &Round, money: &RoundMoney) -> Option<HandResult> {
    let against_house = match view.played() {
        _ if money.bets.is_empty() && !money.wagered.is_zero() => money.net.cmp(&Fraction::ZERO),
        Some(Played::Blackjack(round)) => {
            let mut net = Fraction::ZERO;
            for hand in round.hands() {
                let returned =
                    view.table.pays.hand(round.known_outcome(hand, &view.table.rules).ok()?);
                net += (returned - Fraction::ONE) * Fraction::from(1 + u8::from(hand.doubled));
            }
            net.cmp(&Fraction::ZERO)
        }
        Some(Played::Baccarat(round)) => match (round.winner(), backed(record)?) {
            (Winner::Tie, _) => Ordering::Equal,
            (winner, side) if winner == side => Ordering::Greater,
            _ => Ordering::Less,
        },
        None => return None,
    };
    Some(match against_house {
        Ordering::Greater => HandResult::Won,
        Ordering::Equal => HandResult::Tie,
        Ordering::Less => HandResult::Lost,
    })
}

impl RoundObserver for Diary {
    fn observe(&mut self, verified: &VerifiedRound) {
        let (player_view, record) = (verified.player_view(), &verified.stored.round);
        self.cards.observe(verified, &player_view);

        let play_of = |view: &PlayerView| {
            Some(PlayedRound { account: view.account()?, decisions: decisions(view, record) })
        };
        let (table, currency) = (player_view.table, verified.epoch.currency_of(record));
        let (time, value) =
            (record.time.as_ref().map(Time::of), record.value.as_ref().map(|it| it.meant()));
        let Some(play) = play_of(&player_view) else {
            let money = record.bet_and_net(table);
            return self.left_out.push(LeftOutRound {
                game: table.game,
                time,
                currency,
                value,
                money,
            });
        };
        let has_stake = play.account.has_stake;
        self.lines.push(DiaryLine {
            epoch: verified.epoch.index,
            index: verified.stored.index,
            game: table.game,
            has_wrong_cards: verified.cards_match == Some(false),
            result: result_of(&player_view, record, &play.account),
            time,
            currency: if has_stake { currency } else { Some(IN_BETS.into()) },
            value: value.filter(|_| has_stake),
            play,
            rivals: verified.plays(&player_view).iter().filter_map(play_of).collect(),
        });
    }

    fn merge(&mut self, mut other: Self) {
        self.lines.append(&mut other.lines);
        self.left_out.append(&mut other.left_out);
        self.cards.merge(other.cards);
    }
}
