//! The tries that each test makes, and the hand that each needs.
//!
//! A trial judges only its own condition. Whatever it returns, its rounds must also be consistent
//! from answer to answer, add up in the wallet, and verify once their seed is revealed.

mod access;
mod attempt;
mod hands;
mod nonces;
mod races;
mod retries;
mod seeds;
mod tampering;

pub use attempt::Attempt;
pub use hands::HandNeeded;

use super::client::TableClient;
use crate::audit::Test;
use crate::game::Insurance;
use crate::game::blackjack::Action;
use crate::live::Connection;
use crate::live::state::RoundState;
use attempt::TrialResult;

#[derive(Clone, Copy)]
pub enum TrialRun {
    /// The trial places its own bets.
    Alone(fn(&mut TableClient, Attempt) -> TrialResult),
    /// The trial is given a round that has just been dealt.
    On(HandNeeded, fn(&mut TableClient, &RoundState, Attempt) -> TrialResult),
}

pub struct Trial {
    pub test: Test,
    pub times: usize,
    pub run: TrialRun,
}

/// `races` is how often each race is tried.
pub fn trials(races: usize) -> Vec<Trial> {
    use HandNeeded::*;
    use Test::*;
    use TrialRun::{Alone, On};
    use races::same_action;
    use retries::{act_again, delayed};
    let all = [
        (OddClientSeeds, seeds::ODD_SEEDS, Alone(seeds::odd_seed)),
        (UnicodeForms, 1, Alone(seeds::unicode_forms)),
        (RapidRotation, 8, Alone(seeds::bet_after_rotation)),
        (RevealInPlay, races, Alone(seeds::rotation_races_bet)),
        (RetriedBet, races, Alone(retries::bet_twice_at_once)),
        (LostAnswer, 3, Alone(retries::bet_again)),
        (ParallelBets, races, Alone(races::bets)),
        (WrongCurrency, tampering::CURRENCIES, Alone(tampering::currency)),
        (WrongStakes, tampering::AMOUNTS, Alone(tampering::stake)),
        (WrongSideBets, tampering::AMOUNTS, Alone(tampering::side_bet)),
        (InjectedResult, tampering::RESULTS, Alone(tampering::result_in_bet)),
        (ReusedNonce, 2, Alone(nonces::used)),
        (MovedNonce, 2, Alone(nonces::moved)),
        (InvalidNonce, nonces::INVALID, Alone(nonces::invalid)),
        (TwoSessions, races, Alone(access::two_sessions)),
        (AfterLogout, 1, Alone(access::bet_after_logout)),
        (RevealAtInsurance, races, On(Insure, seeds::rotation_in_play)),
        (HiddenCards, 6, On(Pair, hands::double_after_split)),
        (LostAnswer, 2, On(Pair, |client, hand, _| act_again(client, hand, Action::Split))),
        (DelayedAction, 2, On(Pair, |client, hand, at| delayed(client, hand, Action::Split, at))),
        (SplitHits, races, On(Pair, races::hits_after_split)),
        (
            StackedSplits,
            races,
            On(Pair, |client, hand, _| same_action(client, hand, Action::Split)),
        ),
        (RetriedHit, races, On(Low, retries::hit_twice_at_once)),
        (LostAnswer, 3, On(Low, |client, hand, _| act_again(client, hand, Action::Hit))),
        (ParallelHits, races, On(Low, races::hits)),
        (BustAndStand, 2 * races, On(Stiff, races::bust_and_stand)),
        (
            StackedDoubles,
            races,
            On(Double, |client, hand, _| same_action(client, hand, Action::Double)),
        ),
        (StandAndDouble, races, On(Double, races::stand_and_double)),
        (InjectedDouble, tampering::DOUBLES, On(Double, tampering::double)),
        (LostAnswer, 2, On(Double, |client, hand, _| act_again(client, hand, Action::Double))),
        (
            DelayedAction,
            2,
            On(Double, |client, hand, at| delayed(client, hand, Action::Double, at)),
        ),
        (DelayedAction, 2, On(Open, |client, hand, at| delayed(client, hand, Action::Hit, at))),
        (DelayedAction, 2, On(Open, |client, hand, at| delayed(client, hand, Action::Stand, at))),
        (OtherAccount, 2, On(Open, access::other_account)),
        (SecondBet, 3, On(Open, races::second_bet)),
        (ParallelStands, races, On(Open, races::stands)),
        (ReplayedStand, 3, On(Open, retries::stand_again)),
        (SettledRound, 3, On(Open, retries::act_on_settled)),
        (InjectedResult, tampering::RESULTS, On(Open, tampering::result_in_action)),
        (RevealInPlay, races, On(Open, seeds::rotation_in_play)),
        (SeedLocked, 3, On(Open, seeds::rotation_changes_round)),
    ];
    all.into_iter().map(|(test, times, run)| Trial { test, times, run }).collect()
}

impl Trial {
    /// Why the trial does not apply to this game or table. `None` if it applies.
    pub fn why_skipped(&self, live: &Connection) -> Option<String> {
        let table = &live.table;
        let needs_open_round =
            matches!(self.run, TrialRun::On(..)) || self.test == Test::RevealInPlay;
        let why = match (self.test, self.run) {
            _ if needs_open_round && !table.game.has_decisions() => {
                return Some(format!("a round of {} is over as soon as it is dealt", table.game));
            }
            (_, TrialRun::On(HandNeeded::Pair, _)) if table.rules.max_hands < 2 => {
                "the table has no splits"
            }
            (_, TrialRun::On(HandNeeded::Insure, _))
                if table.rules.insurance == Insurance::None =>
            {
                "the table has no insurance"
            }
            (Test::WrongSideBets, _) if live.side_bets().next().is_none() => {
                "the table has no side bets"
            }
            (Test::WrongCurrency, _) if live.hello.currency.is_none() => {
                "the table's bets name no currency"
            }
            (Test::OddClientSeeds | Test::UnicodeForms, _) if !table.scheme.has_client_seed() => {
                "the scheme has no client seed"
            }
            (Test::ReusedNonce | Test::MovedNonce | Test::InvalidNonce, _) if live.deals_once() => {
                "each shoe has seeds of its own"
            }
            _ => return None,
        };
        Some(why.into())
    }
}
