//! What a review notes of each round as it is verified.

use super::card_counts::{CardCounts, backed};
use super::decisions::{ReviewedDecision, decisions};
use crate::game::baccarat::Winner;
use crate::game::{Amount, Fraction, Game, Played};
use crate::record::{PackedList, Round, Time};
use crate::verify::{PlayerView, RoundMoney, RoundObserver, VerifiedRound};
use borsh::{BorshDeserialize, BorshSerialize};
use std::cmp::Ordering;

/// The currency of rounds that give no stake, each of which counts as one bet.
pub const IN_BETS: &str = "bets";

/// One round, or one box of a round that has several.
#[derive(BorshSerialize, BorshDeserialize)]
pub struct DiaryLine {
    /// The index of the epoch, and of the round within it.
    pub epoch: u32,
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
    /// The first bets on the round's earlier boxes. `None` for its first box.
    pub on_earlier_boxes: Option<Fraction>,
}

#[derive(BorshSerialize, BorshDeserialize)]
pub struct PlayedRound {
    pub account: RoundMoney,
    pub decisions: Vec<ReviewedDecision>,
}

/// How the main bet ended. Side bets and insurance play no part.
#[derive(Debug, Clone, Copy, PartialEq, BorshSerialize, BorshDeserialize)]
pub enum HandResult {
    Won,
    Tie,
    Lost,
}

/// A round whose play or odds are not known. It counts only in the whole account.
#[derive(BorshSerialize, BorshDeserialize)]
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
    pub(super) lines: PackedList<DiaryLine>,
    pub(super) left_out: PackedList<LeftOutRound>,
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

impl Diary {
    /// Notes a round of one box. Returns its line, or else notes it as left out.
    fn line_of(&mut self, verified: &VerifiedRound, is_first_box: bool) -> Option<DiaryLine> {
        let (player_view, record) = (verified.player_view(), &verified.stored.round);
        // The boxes of a round share the dealer's cards, which must count only once.
        if is_first_box {
            self.cards.observe(verified, &player_view);
        }
        let play_of = |view: &PlayerView| {
            Some(PlayedRound { account: view.account()?, decisions: decisions(view, record) })
        };
        let (table, currency) = (player_view.table, verified.epoch.currency_of(record));
        let (time, value) = (record.played_at(), record.value.as_ref().map(|it| it.meant()));
        let Some(play) = play_of(&player_view) else {
            let money = record.bet_and_net(table);
            self.left_out.push(&LeftOutRound { game: table.game, time, currency, value, money });
            return None;
        };
        let has_stake = play.account.has_stake;
        Some(DiaryLine {
            epoch: verified.epoch.index as u32,
            index: verified.stored.index,
            game: table.game,
            has_wrong_cards: verified.cards_match == Some(false),
            result: result_of(&player_view, record, &play.account),
            time,
            currency: if has_stake { currency } else { Some(IN_BETS.into()) },
            value: value.filter(|_| has_stake),
            play,
            rivals: verified.plays(&player_view).iter().filter_map(play_of).collect(),
            on_earlier_boxes: None,
        })
    }
}

/// Gives the lines of a round's boxes what the record says only of the whole round.
fn share_among_boxes(lines: &mut [DiaryLine], round: &Round) {
    let (mut wagered, mut paid, mut first_bets) = (Fraction::ZERO, Fraction::ZERO, None);
    for line in &mut *lines {
        let account = &line.play.account;
        wagered += &account.wagered;
        paid += &account.wagered + &account.net;
        line.on_earlier_boxes = first_bets.clone();
        first_bets = Some(first_bets.unwrap_or_default() + &account.initial_bet);
    }
    let has_stakes = lines.iter().all(|line| line.play.account.has_stake);
    let Some(first) = lines.first_mut().filter(|_| has_stakes) else { return };
    let by_profit = || Some(&wagered + round.net.as_ref()?.amount().meant());
    if let Some(recorded) = round.payout.as_ref().map(Amount::meant).or_else(by_profit) {
        first.play.account.net += &recorded - &paid;
        first.play.account.overpaid += recorded - paid;
    }
    for line in lines.iter_mut().filter(|_| !wagered.is_zero()) {
        line.value =
            round.value.as_ref().map(|value| value.meant() * &line.play.account.wagered / &wagered);
    }
}

impl RoundObserver for Diary {
    fn observe(&mut self, verified: &VerifiedRound) {
        let (mut lines, left_out) = (Vec::new(), self.left_out.len());
        verified.each_box(|own, before| lines.extend(self.line_of(own, before == 0)));
        if !verified.result.boxes.is_empty() && self.left_out.len() == left_out {
            share_among_boxes(&mut lines, &verified.stored.round);
        }
        lines.iter().for_each(|line| self.lines.push(line));
    }

    fn merge(&mut self, other: Self) {
        self.lines.append(other.lines);
        self.left_out.append(other.left_out);
        self.cards.merge(other.cards);
    }
}
