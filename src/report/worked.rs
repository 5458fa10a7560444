//! One round of an audit, worked from its seeds to its payout.

use super::words::table::bet_name;
use super::working::{Working, working};
use crate::audit::Example;
use crate::game::blackjack::Outcome;
use crate::game::{Bet, Fraction, Played};
use crate::record::{Header, Round};
use crate::settings::Table;
use crate::text::spaced;
use crate::verify::{ResolvedEpoch, RoundMoney};
use anyhow::Result;

#[derive(Debug, Clone)]
pub struct Worked {
    pub seeds: Header,
    pub working: Working,
    pub record: Round,
    /// Empty if the record gives no money.
    pub stakes: Vec<WorkedBet>,
}

#[derive(Debug, Clone)]
pub struct WorkedBet {
    pub name: String,
    pub outcome: String,
    pub stake: Fraction,
    /// The payout for each unit staked.
    pub returns: Fraction,
    pub due: Fraction,
}

pub fn worked(example: &Example, epoch: &ResolvedEpoch) -> Result<Option<Worked>> {
    let Some(working) = working(epoch, &example.record, example.start)? else { return Ok(None) };
    let account = example.account.as_ref().filter(|account| account.has_stake);
    Ok(Some(Worked {
        seeds: epoch.header_as_meant(),
        working,
        record: example.record.clone(),
        stakes: account.map_or(Vec::new(), |it| settle(it, &example.played, &epoch.table)),
    }))
}

fn settle(account: &RoundMoney, played: &Played, table: &Table) -> Vec<WorkedBet> {
    let settled = |bet: Option<Bet>, outcome: String, stake: Fraction, returns: Fraction| {
        let due = table.pays.pay(&stake, &returns);
        WorkedBet { name: bet_name(bet), outcome, stake, returns, due }
    };
    let mut stakes = Vec::new();
    if let Some(round) = played.with_hands() {
        for hand in round.hands() {
            let outcome = round.outcome(hand, &table.rules);
            let words = match outcome {
                Outcome::Win | Outcome::Push | Outcome::Lose => {
                    format!("{outcome}, {} against {}", hand.total(), round.dealer.total())
                }
                _ => outcome.to_string(),
            };
            let stake = &account.initial_bet * Fraction::from(1 + u8::from(hand.doubled));
            stakes.push(settled(None, words, stake, table.pays.hand(outcome)));
        }
    }
    for (bet, stake) in &account.bets {
        if let Ok(category) = played.category(*bet) {
            let returns = table.pays.bet(*bet, category);
            stakes.push(settled(Some(*bet), spaced(category), stake.clone(), returns));
        }
    }
    stakes
}
