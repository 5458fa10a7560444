//! Each hand and bet that a round staked, and what the paytable gives for it.

use crate::core::RecordedCard;
use crate::game::{Amount, Bet, BlackjackRound, Fraction, Game, Played, fraction};
use crate::record::{BetMoney, BetName, ProfitStyle, RecordedMoney};
use crate::settings::Table;
use crate::verify::{Paid, Reason};
use std::borrow::Cow;

/// One hand or bet.
pub struct Stake<'a> {
    pub on: StakedOn,
    /// The whole stake, including a double down.
    pub amount: Option<Fraction>,
    /// The stake in halves of the initial bet, for hands and insurance.
    pub half_bets: u8,
    /// The payout per unit staked.
    pub price: Result<Fraction, Reason>,
    pub due: Result<Due, Reason>,
    pub paid: Option<&'a Amount>,
}

#[derive(Clone, Copy)]
pub enum StakedOn {
    Hand,
    Bet(Bet),
    /// Something that the table has no price for.
    Unknown,
}

pub struct Due {
    pub on: Paid,
    pub amount: Fraction,
}

/// What a round staked and should have returned, on the hands and bets that can be priced.
#[derive(Debug, Clone, Default)]
pub struct Sums {
    pub initial_bet: Fraction,
    pub wagered: Fraction,
    pub returned: Fraction,
}

/// All that a round staked.
#[derive(Default)]
pub struct Staked<'a> {
    pub stakes: Vec<Stake<'a>>,
    /// 0 if there is none, or it is not known.
    pub initial_bet: Fraction,
    pub has_hands: bool,
}

impl<'a> Staked<'a> {
    pub fn on(money: &RecordedMoney<'a>, played: Option<&Played>, table: &Table) -> Self {
        let round = played.and_then(Played::with_hands);
        let initial_bet = round.and_then(|round| initial_bet(money, round, table));
        let stakes = list(money, initial_bet.as_ref(), played, table);
        Self { stakes, initial_bet: initial_bet.unwrap_or_default(), has_hands: round.is_some() }
    }

    pub fn add_box(&mut self, mut other: Self) {
        self.stakes.append(&mut other.stakes);
        self.initial_bet += other.initial_bet;
        self.has_hands = true;
    }
}

impl Stake<'_> {
    fn unpriced(reason: Reason) -> Self {
        let (price, due) = (Err(reason.clone()), Err(reason));
        Self { on: StakedOn::Unknown, amount: None, half_bets: 0, price, due, paid: None }
    }
}

/// How many hands and bets a round has, as far as can be told without replaying it.
pub fn count(money: &RecordedMoney, table: &Table) -> usize {
    match table.game {
        Game::Blackjack => money.hands.len().max(1) + money.bets.len(),
        Game::Baccarat => money.bets.len().max(usize::from(gives_any_amount(money))),
    }
}

fn gives_any_amount(money: &RecordedMoney) -> bool {
    let amount = money.stake.or(money.wagered).or(money.payout);
    amount.is_some() || money.net.is_some() || money.multiplier.is_some()
}

/// The hands in table order, then the bets.
pub fn list<'a>(
    money: &RecordedMoney<'a>,
    initial_bet: Option<&Fraction>,
    played: Option<&Played>,
    table: &Table,
) -> Vec<Stake<'a>> {
    let mut stakes = Vec::new();
    match (played, table.game) {
        (Some(played @ Played::Blackjack(round)), _) => {
            let hands = 0..round.hands().len();
            stakes.extend(hands.map(|at| hand(money, round, at, initial_bet, table)));
            if round.insured {
                stakes.push(insurance(money, played, initial_bet, table));
            }
        }
        (None, Game::Blackjack) => stakes.push(Stake::unpriced(Reason::SeveralPlays)),
        (Some(Played::Baccarat(_)), _) | (None, Game::Baccarat) => {
            if money.bets.is_empty() && gives_any_amount(money) {
                stakes.push(Stake::unpriced(Reason::NoBetNamed));
            }
        }
    }
    for BetMoney { name, stake, payout } in &money.bets {
        // Insurance that was taken is listed with the hands.
        if name.known() != Some(Bet::Insurance) || played.is_none() {
            let staked = bet(name, stake.map(Amount::meant), played, table);
            stakes.push(Stake { paid: *payout, ..staked });
        }
    }
    stakes
}

/// Blackjack's initial bet, which a record gives outright or as part of all that was wagered.
pub fn initial_bet(
    money: &RecordedMoney,
    round: &BlackjackRound<RecordedCard>,
    table: &Table,
) -> Option<Fraction> {
    if let Some(stake) = money.stake {
        return Some(stake.meant());
    }
    let mut on_hands = money.wagered?.meant();
    for side_bet in money.bets.iter().filter(|bet| bet.name.known() != Some(Bet::Insurance)) {
        on_hands -= side_bet.stake?.meant();
    }
    if round.insured {
        let recorded = money.bet(Bet::Insurance).and_then(|bet| bet.stake).map(Amount::meant);
        let unrounded_bet = &on_hands / fraction(2 * round.units() + 1, 2_u8);
        on_hands -= recorded.unwrap_or_else(|| table.pays.half(&unrounded_bet));
    }
    Some(on_hands.max(Fraction::ZERO) / Fraction::from(round.units()))
}

fn hand<'a>(
    money: &RecordedMoney<'a>,
    round: &BlackjackRound<RecordedCard>,
    at: usize,
    initial_bet: Option<&Fraction>,
    table: &Table,
) -> Stake<'a> {
    let hand = &round.hands()[at];
    let recorded = money.hands.get(at).copied().unwrap_or_default();
    let amount = initial_bet.map(|bet| if hand.doubled { bet + bet } else { bet.clone() });
    let outcome = round.known_outcome(hand, &table.rules).map_err(Reason::from);
    let price = outcome.clone().map(|outcome| table.pays.hand(outcome));
    let due = due(amount.as_ref(), &price, table, |stake| {
        Ok(Paid::Hand { total: hand.total(), outcome: outcome?, stake })
    });
    // After a double down, `base_payout` covers only half of the stake.
    let paid =
        if hand.doubled { recorded.payout } else { recorded.payout.or(recorded.base_payout) };
    let half_bets = if hand.doubled { 4 } else { 2 };
    Stake { on: StakedOn::Hand, amount, half_bets, price, due, paid }
}

fn insurance<'a>(
    money: &RecordedMoney<'a>,
    played: &Played,
    initial_bet: Option<&Fraction>,
    table: &Table,
) -> Stake<'a> {
    let recorded = money.bet(Bet::Insurance);
    let half = initial_bet.map(|bet| table.pays.half(bet));
    let amount = recorded.and_then(|bet| bet.stake).map(Amount::meant).or(half);
    let staked = bet(&BetName::Known(Bet::Insurance), amount, Some(played), table);
    Stake { half_bets: 1, paid: recorded.and_then(|bet| bet.payout), ..staked }
}

fn bet<'a>(
    name: &BetName,
    amount: Option<Fraction>,
    played: Option<&Played>,
    table: &Table,
) -> Stake<'a> {
    let Some(bet) = name.known().filter(|&bet| table.pays.offers(bet)) else {
        return Stake { amount, ..Stake::unpriced(Reason::UnpricedBet(Box::new(name.clone()))) };
    };
    let category = played.ok_or(Reason::SeveralPlays).and_then(|played| Ok(played.category(bet)?));
    let price = category.clone().map(|category| table.pays.bet(bet, category));
    let due = due(amount.as_ref(), &price, table, |stake| {
        Ok(Paid::Bet { bet, category: category?, stake })
    });
    Stake { on: StakedOn::Bet(bet), amount, half_bets: 0, price, due, paid: None }
}

fn due(
    stake: Option<&Fraction>,
    price: &Result<Fraction, Reason>,
    table: &Table,
    describe: impl FnOnce(Fraction) -> Result<Paid, Reason>,
) -> Result<Due, Reason> {
    let price = price.as_ref().map_err(Reason::clone)?;
    let stake = stake.ok_or(Reason::NoStake)?;
    Ok(Due { amount: table.due(stake, price), on: describe(stake.clone())? })
}

/// The recorded total payout, or else the recorded profit plus the stakes.
pub fn paid_in_all<'a>(money: &RecordedMoney<'a>, stakes: &[Stake]) -> Option<Cow<'a, Amount>> {
    if let Some(payout) = money.payout {
        return Some(Cow::Borrowed(payout));
    }
    let net = money.net?.amount();
    let value = match money.profit_style {
        None => net.value,
        Some(ProfitStyle::WinsOnly) => net.value - lost(money, stakes)?,
        Some(ProfitStyle::Unsigned) if money.rows > 1 => {
            net.value - lost(money, stakes)? * Fraction::from(2)
        }
        Some(ProfitStyle::Unsigned) if lost(money, stakes)?.is_zero() => net.value,
        Some(ProfitStyle::Unsigned) => -net.value,
    };
    Some(Cow::Owned(Amount { value: wagered(stakes)? + value, is_number: net.is_number }))
}

/// What the round should have lost, or if it took several rows, what its losing rows should have.
fn lost(money: &RecordedMoney, stakes: &[Stake]) -> Option<Fraction> {
    let (mut in_all, mut on_losers) = (Fraction::ZERO, Fraction::ZERO);
    for stake in stakes {
        let loss = stake.amount.as_ref()? - &stake.due.as_ref().ok()?.amount;
        in_all += &loss;
        on_losers += loss.max(Fraction::ZERO);
    }
    Some(if money.rows > 1 { on_losers } else { in_all.max(Fraction::ZERO) })
}

/// Whether the hands return at least what was staked on them, however much that was.
pub fn cannot_lose(stakes: &[Stake]) -> bool {
    let gain = |sum: Fraction, stake: &Stake| {
        let price = stake.price.as_ref().ok().filter(|_| stake.half_bets > 0)?;
        Some(sum + (price - Fraction::ONE) * Fraction::from(stake.half_bets))
    };
    stakes.iter().try_fold(Fraction::ZERO, gain).is_some_and(|gain| gain >= Fraction::ZERO)
}

/// The sum of the stakes. `None` if any is not known.
pub fn wagered(stakes: &[Stake]) -> Option<Fraction> {
    stakes.iter().try_fold(Fraction::ZERO, |sum, stake| Some(sum + stake.amount.as_ref()?))
}

/// With more stakes than this, there are too many sets of them to try.
const MOST_STAKES_IN_SETS: usize = 12;

/// For each set of `count` stakes, what was staked on it and what is due on it.
pub fn sums_of_each_set<'a>(
    stakes: &'a [Stake],
    count: u64,
) -> impl Iterator<Item = (Fraction, Fraction)> + 'a {
    let every_set = if count > 0 && stakes.len() <= MOST_STAKES_IN_SETS {
        0..1_u32 << stakes.len()
    } else {
        0..0
    };
    every_set.filter(move |set| u64::from(set.count_ones()) == count).filter_map(|set| {
        let mut chosen = stakes.iter().enumerate().filter(|(at, _)| set >> at & 1 == 1);
        chosen.try_fold((Fraction::ZERO, Fraction::ZERO), |(staked, due), (_, stake)| {
            Some((staked + stake.amount.as_ref()?, due + &stake.due.as_ref().ok()?.amount))
        })
    })
}
