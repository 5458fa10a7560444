//! A row's amounts, its currency and its bets.

use super::Entry;
use crate::game::{Amount, Bet, Fraction, Printed};
use crate::record::grammar::is_among;
use crate::record::import::sheet::cell::{Cell, Kind};
use crate::record::import::sheet::table::Table;
use crate::record::schema::column::Column;
use crate::record::{
    BetName, Bets, DecimalMark, Meaning, Net, Reported, Truth, Wager, typed_amount,
};
use crate::text::{Invalid, quoted};

/// The fields that may hold an amount, and that have no [`Column`] of their own.
pub const FIELDS: [&str; 9] = [
    "balance",
    "multiplier",
    "max_win",
    "value",
    "max_stake",
    "missing_from_wallet",
    "doubled",
    "insured",
    "split",
];

impl Entry {
    pub(super) fn take_money(
        &mut self,
        column: &Column,
        cell: &Cell,
        table: &Table,
    ) -> Result<(), Invalid> {
        let net = self.signed(&cell.text, cell, table)?;
        let amount = || positive(&net, cell).map(|printed| Some(printed.amount));
        let round = &mut self.flat.round;
        match *column {
            Column::Money(meaning) | Column::LikelyMoney(meaning) => match meaning {
                Meaning::Stake => round.stake = amount()?,
                Meaning::Wagered => round.wagered = amount()?,
                Meaning::Payout if !net.is_loss() => round.payout = amount()?,
                _ => self.add_to_profit(net),
            },
            Column::Loss => self.add_to_profit(net.into_loss()),
            Column::MainPayout => self.main_payout = amount()?,
            Column::BalanceBefore => self.balance_before = amount()?,
            Column::StakeOn(_) if net.is_zero() => {}
            Column::StakeOn(bet) => self.wager(bet).stake = amount()?,
            Column::PayoutOf(bet) => self.wager(bet).payout = amount()?,
            _ => {}
        }
        Ok(())
    }

    /// A split may have an amount under both "Won" and "Lost".
    fn add_to_profit(&mut self, net: Net) {
        let earlier = self.flat.round.net.take();
        self.flat.round.net =
            Some(Box::new(earlier.map_or(net.clone(), |earlier| earlier.plus(&net))));
    }

    fn wager(&mut self, bet: Bet) -> &mut Wager {
        let name = BetName::Known(bet);
        let at = self.wagers.iter().position(|(own, _)| *own == name).unwrap_or_else(|| {
            self.wagers.push((name, Wager::default()));
            self.wagers.len() - 1
        });
        &mut self.wagers[at].1
    }

    pub(super) fn take_amount(
        &mut self,
        key: &str,
        cell: &Cell,
        table: &Table,
    ) -> Result<(), Invalid> {
        if matches!(key, "doubled" | "insured" | "split") {
            return self.take_tick(key, cell, table);
        }
        let text =
            if key == "multiplier" { cell.trimmed().trim_matches(['x', '×']) } else { &cell.text };
        let printed = positive(&self.signed(text, cell, table)?, cell)?;
        let (header, round, amount) =
            (&mut self.flat.header, &mut self.flat.round, Some(Box::new(printed.amount.clone())));
        match key {
            "balance" => round.balance = Some(Box::new(printed)),
            "multiplier" => round.multiplier = Some(printed),
            "max_win" => round.max_win = amount,
            "value" => round.value = amount,
            "max_stake" => header.max_stake = amount,
            _ => header.missing_from_wallet = amount,
        }
        Ok(())
    }

    /// Under "Double" or "Insurance" people write yes or no, or else what they added to their bet.
    fn take_tick(&mut self, key: &str, cell: &Cell, table: &Table) -> Result<(), Invalid> {
        let is_ticked = match cell.text.parse::<Truth>() {
            Ok(Truth(truth)) => truth,
            Err(fault) => {
                let amount = self.signed(&cell.text, cell, table).map_err(|_| fault)?;
                if key == "insured" && !amount.is_zero() {
                    self.wager(Bet::Insurance).stake = Some(positive(&amount, cell)?.amount);
                }
                !amount.is_zero()
            }
        };
        let round = &mut self.flat.round;
        match key {
            "doubled" => round.doubled = Some(is_ticked),
            "insured" => round.insured = Some(is_ticked),
            _ => round.split = Some(is_ticked),
        }
        Ok(())
    }

    /// Reads an amount, and takes note of its currency.
    fn signed(&mut self, text: &str, cell: &Cell, table: &Table) -> Result<Net, Invalid> {
        let is_number = cell.kind == Kind::Number;
        let mut mark = if is_number { DecimalMark::Known('.') } else { table.mark };
        let is_nothing =
            is_among(&cell.trimmed().to_lowercase(), "nothing none nil zero even push");
        let typed = typed_amount(if is_nothing { "0" } else { text }, &mut mark)?;
        if let Some(currency) = typed.currency.or(cell.currency.as_deref()) {
            self.take_currency(currency, text, table)?;
        }
        Net::parse(&typed.digits, is_number)
    }

    /// Sites show any coin's worth with a `$`, so that sign gives way to a currency that is named.
    fn take_currency(&mut self, currency: &str, text: &str, table: &Table) -> Result<(), Invalid> {
        let is_vague = |currency: &str| matches!(currency, "$" | "¥");
        let is_sign = !text.contains(currency) || is_vague(currency);
        if is_sign && table.has(|it| *it == Column::Field("currency"))
            || (is_vague(currency) && table.currency.is_some())
        {
            return Ok(());
        }
        let known = self.flat.round.currency.get_or_insert_with(|| currency.into());
        if !known.eq_ignore_ascii_case(currency) {
            invalid!(
                "{} is not in {} like the rest of the row; use one currency in each row",
                quoted(text),
                quoted(known)
            );
        }
        Ok(())
    }

    /// Fills in what came back, where the row gives it only in other ways.
    pub(super) fn work_out_profit(&mut self, table: &Table) {
        let round = &mut self.flat.round;
        if let Some(main) = self.main_payout.take().filter(|_| round.payout.is_none()) {
            let of_bets = round.bets().filter_map(|(_, wager)| wager.payout.as_ref());
            round.payout = Some(of_bets.fold(main, |sum, payout| sum.plus(payout)));
        }
        if let (Some(before), Some(after)) = (self.balance_before.take(), &round.balance) {
            round.net =
                Some(Box::new(Net::of(after.amount.clone()).plus(&Net::of(before).into_loss())));
        }
        // Beside a push, an empty cell of profit says 0.
        let has_profit = table.has(|it| {
            matches!(it, Column::Money(Meaning::Net) | Column::LikelyMoney(Meaning::Net))
        });
        if has_profit
            && !round.gives_total()
            && round.result == Some(Reported::Push)
            && round.bets().count() + round.hands().len() == 1
        {
            round.net = Some(Box::new(Net::of(Amount::of(Fraction::ZERO))));
        }
    }

    /// If the row names a bet, its stake is on that.
    pub(super) fn place_bets(&mut self, table: &Table) -> Result<(), Invalid> {
        let round = &mut self.flat.round;
        round.currency = round.currency.take().or_else(|| table.currency.clone());
        let mut wagers = std::mem::take(&mut self.wagers);
        // A payout of 0 is often filled in for a bet that was not made.
        let is_paid = |payout: &Amount| !payout.value.is_zero();
        wagers.retain(|(_, wager)| {
            wager.stake.is_some() || wager.payout.as_ref().is_some_and(is_paid)
        });
        if let Some(name) = self.bet.take() {
            let stake = round.stake.take().or_else(|| round.wagered.take_if(|_| wagers.is_empty()));
            wagers.push((name, Wager { stake, ..Wager::default() }));
        }
        round.bets = Bets::new(wagers)?;
        Ok(())
    }
}

fn positive(net: &Net, cell: &Cell) -> Result<Printed, Invalid> {
    if net.is_loss() {
        invalid!(
            "{} is negative; give the amount you bet, or all that was paid back to you (0 if you lost)",
            quoted(&cell.text)
        );
    }
    Ok(net.size())
}
