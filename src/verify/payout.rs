//! Each payout that a round records, and their sum.

use super::claims::{claim, has_insurance_bet};
use super::feed::table_order;
use super::{Check, Fault, Replay, rule_of};
use crate::game::blackjack::Outcome;
use crate::game::{
    Amount, Bet, BlackjackRound, Category, Fraction, Multiplier, Played, decimal, fraction,
};
use crate::profile::price_key;
use crate::record::{BetName, Reported, Round, Wager};
use crate::table::Table;
use crate::text::{joined, quoted};

type Checked<T = ()> = Result<T, Box<Fault>>;

/// What a round staked and what it should have returned.
#[derive(Debug, Clone, Default)]
pub struct Totals {
    /// Blackjack's initial bet.
    pub stake: Fraction,
    pub wagered: Fraction,
    pub returned: Fraction,
}

/// `None` if the record gives no payout. The totals are those of the parts whose stakes are known.
pub fn check(
    table: &Table,
    record: &Round,
    replay: &Replay,
    played: Option<&Played>,
) -> Checked<Option<Totals>> {
    let gives_payout =
        record.is_settled() || record.bets().any(|(_, wager)| wager.payout.is_some());
    let mut ledger = Ledger {
        table,
        record,
        replay,
        totals: Totals::default(),
        is_noisy: false,
        unknown: None,
        open: None,
    };
    for (name, _) in
        record.bets().filter(|(name, _)| !name.known().is_some_and(|bet| table.pays.offers(bet)))
    {
        let cure =
            if name.known().is_some() { "; give its price with --rule pays.BET=…" } else { "" };
        ledger.open.get_or_insert(format!(
            "the profile has no bet {}, so it was not checked{cure}",
            quoted(&name.to_string())
        ));
    }
    match played {
        Some(played) => ledger.settle(played)?,
        None if gives_payout
            || record.bets().any(|(_, wager)| {
                *wager != Wager { stake: wager.stake.clone(), ..Wager::default() }
            }) =>
        {
            let cure = "several plays fit the same cards, so the payout was not checked; give the actions, or the hands";
            ledger.open.get_or_insert(cure.into());
        }
        None => ledger.check_lists_of_bets()?,
    }
    ledger.open.map_or(Ok(gives_payout.then_some(ledger.totals)), |reason| {
        Err(Fault::incomplete(Check::Payout, reason))
    })
}

struct Ledger<'a> {
    table: &'a Table,
    record: &'a Round,
    replay: &'a Replay,
    totals: Totals,
    /// A stake has been through a double, so what follows from it is no more exact than that.
    is_noisy: bool,
    /// Why the totals lack a part.
    unknown: Option<&'static str>,
    /// Why something that the record gives went unchecked.
    open: Option<String>,
}

const NO_STAKE: &str = "a payout has no stake beside it, so it was not checked; give the stake";
const UNSEEN: &str =
    "a payout depends on cards or suits that the record does not show, so it was not checked";

impl Ledger<'_> {
    fn settle(&mut self, played: &Played) -> Checked {
        let stake = played.blackjack().map(|round| self.settle_hands(round)).transpose()?.flatten();
        if played.blackjack().is_some_and(|round| round.insured) {
            self.settle_insurance(played, stake.as_ref())?;
        }
        for (name, wager) in self.record.bets() {
            match name {
                // Declined insurance, which a record may list with nothing on it.
                BetName::Known(Bet::Insurance) if !has_insurance_bet(self.record) => {
                    self.compare(wager.payout.as_ref(), &Fraction::ZERO, || {
                        "declined insurance".into()
                    })?;
                    self.check_exchange(wager).map_err(|fault| fault.under(Check::ExchangeRate))?;
                    self.check_basis(Bet::Insurance, wager, played)
                        .map_err(|fault| fault.under(Check::BetsAtDeal))?;
                }
                BetName::Known(Bet::Insurance) => {}
                BetName::Known(bet) if self.table.pays.offers(*bet) => {
                    let stake = wager.stake.as_ref().map(|stake| self.exact(stake));
                    self.settle_bet(*bet, wager, stake, played)?;
                }
                _ => self.unknown = Some(UNSEEN),
            }
        }
        if played.blackjack().is_none() && self.record.bets().next().is_none() {
            self.unknown = Some(
                "the record does not say which bet the payout is for; name it in bets, or with --bet",
            );
        }
        self.check_lists_of_bets()?;
        self.check_sums(played)
    }

    fn exact(&mut self, stake: &Amount) -> Fraction {
        let rounded = stake.without_noise();
        self.is_noisy |= rounded.is_some();
        rounded.unwrap_or_else(|| stake.value.clone())
    }

    /// The initial bet, which a record may give outright, hand by hand, or as part of all that was wagered.
    fn initial_bet(&mut self, round: &BlackjackRound) -> Option<Fraction> {
        let record = self.record;
        if let Some(stake) =
            record.stake.as_ref().or(record.hands().iter().find_map(|hand| hand.stake.as_ref()))
        {
            return Some(self.exact(stake));
        }
        let mut on_hands = self.exact(record.wagered.as_ref()?);
        for (_, wager) in record.bets().filter(|(name, _)| name.known() != Some(Bet::Insurance)) {
            on_hands -= self.exact(wager.stake.as_ref()?);
        }
        Some(
            on_hands.max(Fraction::ZERO)
                / fraction(2 * round.units() + u8::from(round.insured), 2_u8),
        )
    }

    fn settle_hands(&mut self, round: &BlackjackRound) -> Checked<Option<Fraction>> {
        let (stake, pays) = (self.initial_bet(round), &self.table.pays);
        let mut recorded_hands = table_order(self.table, self.record);
        for hand in round.hands() {
            let (recorded, outcome) = (recorded_hands.next(), round.outcome(hand));
            let (payout, base_payout) = recorded
                .map(|hand| (hand.payout.as_ref(), hand.base_payout.as_ref()))
                .unwrap_or_default();
            let (Some(stake), false) = (&stake, self.replay.dealer_guessed && !hand.is_bust())
            else {
                self.leave_open(
                    if stake.is_none() { NO_STAKE } else { UNSEEN },
                    payout.or(base_payout),
                );
                continue;
            };
            let staked = if hand.doubled { stake * Fraction::from(2) } else { stake.clone() };
            let (multiplier, rule) =
                (pays.hand(outcome), (outcome == Outcome::Natural).then_some(Check::Naturals));
            let due = pays.pay(&staked, &multiplier);
            let on = |stake: &Fraction| {
                format!("a hand of {} ({outcome}) with {} on it", hand.total(), decimal(stake))
            };
            self.compare(payout, &due, || on(&staked)).map_err(|fault| fault.under(rule))?;
            if base_payout.is_some() {
                self.compare(base_payout, &pays.pay(stake, &multiplier), || on(stake))
                    .map_err(|fault| fault.under(rule))?;
            }
            self.same("the hand's stake", recorded.and_then(|hand| hand.stake.as_ref()), stake)?;
            self.totals.wagered += staked;
            self.totals.returned += due;
        }
        self.totals.stake = stake.clone().unwrap_or_default();
        Ok(stake)
    }

    fn settle_insurance(&mut self, played: &Played, stake: Option<&Fraction>) -> Checked {
        let unlisted = Wager::default();
        let wager = self.record.bet(Bet::Insurance).unwrap_or(&unlisted);
        let half = stake.map(|stake| stake * fraction(1, 2_u8));
        let recorded = wager.stake.as_ref().map(|stake| self.exact(stake));
        // A table that rounds may round this stake too.
        if let Some(half) = half
            .as_ref()
            .filter(|&half| recorded != Some(self.table.pays.rounding.apply(half.clone())))
        {
            let same = self.same("the insurance stake, half the bet,", wager.stake.as_ref(), half);
            same.map_err(|fault| fault.under(Check::Insurance))?;
        }
        if !self.table.pays.offers(Bet::Insurance) {
            self.leave_open(
                "the profile has no price for insurance; give it with --rule pays.insurance=2:1",
                None,
            );
            return Ok(());
        }
        self.settle_bet(Bet::Insurance, wager, recorded.or(half), played)
    }

    fn settle_bet(
        &mut self,
        bet: Bet,
        wager: &Wager,
        stake: Option<Fraction>,
        played: &Played,
    ) -> Checked {
        self.check_exchange(wager).map_err(|fault| fault.under(Check::ExchangeRate))?;
        self.check_basis(bet, wager, played).map_err(|fault| fault.under(Check::BetsAtDeal))?;
        if (bet.needs_suits() && self.replay.suits_guessed)
            || (bet == Bet::Insurance && self.replay.dealer_guessed)
        {
            self.leave_open(UNSEEN, wager.payout.as_ref());
            return Ok(());
        }
        let (category, blame) =
            (played.category(bet), |fault: Box<Fault>| fault.under(rule_of(bet)));
        let outcome = match category {
            Category::Lose => Outcome::Lose,
            Category::Push => Outcome::Push,
            _ => Outcome::Win,
        };
        let wrong_result = wager.result.filter(|result| !result.fits(outcome)).map(Reported::word);
        claim(Check::Payout, bet.word(), wager.category, category).map_err(blame)?;
        claim(Check::Payout, bet.word(), wrong_result, outcome.word()).map_err(blame)?;
        let Some(stake) = stake else {
            self.leave_open(NO_STAKE, wager.payout.as_ref());
            return Ok(());
        };
        let due = self.table.pays.pay(&stake, &self.table.pays.bet(bet, category));
        let compared = self.compare(wager.payout.as_ref(), &due, || {
            format!("{bet} ({category}) with {} on it", decimal(&stake))
        });
        compared.map_err(|fault| {
            imply(blame(fault), bet, category, wager.payout.as_ref().map(Amount::meant), &stake)
        })?;
        self.totals.wagered += stake;
        self.totals.returned += due;
        Ok(())
    }

    /// A side bet is settled on the cards as dealt, whatever became of the hand.
    fn check_basis(&mut self, bet: Bet, wager: &Wager, played: &Played) -> Checked {
        if let Some(id) = &self.record.id {
            claim(Check::Payout, "the round that a bet belongs to", wager.round_id.as_ref(), id)?;
        }
        let Some(round) = played.blackjack() else {
            if wager.cards.is_some() || wager.total.is_some() {
                self.open.get_or_insert(format!(
                    "the cards and total of {bet} are blackjack's fields, and were not checked; leave them out"
                ));
            }
            return Ok(());
        };
        let fits = |cards: &Vec<crate::core::Seen>| {
            let same = |(seen, card): (&crate::core::Seen, crate::core::Card)| {
                seen.fits(card) || (self.replay.suits_guessed && seen.rank == card.rank())
            };
            cards.len() == 2 && cards.iter().zip(round.opening).all(same)
        };
        if let Some(cards) = wager.cards.as_ref().filter(|cards| !fits(cards)) {
            claim(
                Check::Payout,
                &format!("the hand behind {bet}"),
                Some(joined(cards, " ")),
                joined(round.opening, " "),
            )?;
        }
        claim(
            Check::Payout,
            "the total behind a side bet",
            wager.total,
            crate::game::Hand::of(&round.opening).total().into(),
        )
    }

    fn check_exchange(&self, wager: &Wager) -> Checked {
        self.same("the exchange rate", wager.exchange_rate.as_ref(), &Fraction::ONE)?;
        for (exchanged, own) in
            [(&wager.exchanged_stake, &wager.stake), (&wager.exchanged_payout, &wager.payout)]
        {
            let filled_in = exchanged.as_ref().filter(|amount| !amount.value.is_zero());
            own.iter()
                .try_for_each(|own| self.same("an amount after exchange", filled_in, &own.value))?;
        }
        Ok(())
    }

    fn check_lists_of_bets(&mut self) -> Checked {
        let record = self.record;
        for &bet in Bet::ALL
            .iter()
            .filter(|_| record.bets_booked.is_some() || record.bets_requested.is_some())
        {
            let (is_there, listed) = (record.bet(bet).is_some(), |list: &Option<Vec<Bet>>| {
                list.as_ref().map(|bets| bets.contains(&bet))
            });
            // The lists need not name insurance or a main bet, but what they do name must be there.
            let is_unlisted = matches!(bet, Bet::PerfectPairs | Bet::TwentyOnePlusThree)
                && [&record.bets_booked, &record.bets_requested].map(listed).contains(&Some(false));
            if (is_there && is_unlisted) || (!is_there && listed(&record.bets_booked) == Some(true))
            {
                return Err(Fault::fail(
                    Check::Payout,
                    format!("the record disagrees with itself on whether {bet} was placed"),
                )
                .under(rule_of(bet)));
            } else if !is_there && listed(&record.bets_requested) == Some(true) {
                self.open
                    .get_or_insert(format!("{bet} was asked for, but no record of it came back"));
            }
        }
        Ok(())
    }

    fn check_sums(&mut self, played: &Played) -> Checked {
        let record = self.record;
        if let Some(reason) = self.unknown {
            self.leave_open(reason, record.payout.as_ref().or(record.multiplier.as_ref()));
            return self.check_sum_of_recorded_parts(played);
        }
        for wagered in [
            record.wagered.as_ref(),
            record.stake.as_ref().filter(|_| played.blackjack().is_none()),
        ] {
            self.same("the amount wagered", wagered, &self.totals.wagered)?;
        }
        self.compare(record.payout.as_ref(), &self.totals.returned, || "the round".into())
            .map_err(|fault| self.blame_a_part(fault, played))?;
        let Some(recorded) = &record.multiplier else { return Ok(()) };
        let multiplier = match played.blackjack() {
            _ if !self.totals.wagered.is_zero() => &self.totals.returned / &self.totals.wagered,
            // With nothing staked, the multiplier is what any stake would have had.
            Some(round) => {
                let halves = |hand: &crate::game::Hand| {
                    self.table.pays.hand(round.outcome(hand))
                        * Fraction::from(2 << u8::from(hand.doubled))
                };
                let insurance =
                    self.table.pays.bet(Bet::Insurance, played.category(Bet::Insurance))
                        * Fraction::from(u8::from(round.insured));
                round.hands().iter().map(halves).fold(insurance, |sum, part| sum + part)
                    / Fraction::from(2 * round.units() + u8::from(round.insured))
            }
            None => match &record.bets().collect::<Vec<_>>()[..] {
                [(BetName::Known(bet), _)] => self.table.pays.bet(*bet, played.category(*bet)),
                _ => {
                    self.leave_open(
                        "with nothing staked on several bets, the multiplier was not checked",
                        Some(recorded),
                    );
                    return Ok(());
                }
            },
        };
        self.same(
            "the multiplier",
            Some(recorded).filter(|recorded| !recorded.is_within(&multiplier, 6)),
            &multiplier,
        )
    }

    /// Even where the parts cannot be priced, they must add up.
    fn check_sum_of_recorded_parts(&self, played: &Played) -> Checked {
        let record = self.record;
        let lists_all = played.blackjack().map_or(record.bets().next().is_some(), |round| {
            !record.hands().is_empty() && (!round.insured || record.bet(Bet::Insurance).is_some())
        });
        let parts = record
            .hands()
            .iter()
            .map(|hand| &hand.payout)
            .chain(record.bets().map(|(_, wager)| &wager.payout));
        let parts =
            parts.map(Option::as_ref).collect::<Option<Vec<&Amount>>>().filter(|_| lists_all);
        let Some((parts, payout)) = parts.zip(record.payout.clone()) else { return Ok(()) };
        let payout = Amount {
            is_number: payout.is_number || parts.iter().any(|part| part.is_number),
            ..payout
        };
        self.same(
            "the round's payout, the sum of its parts,",
            Some(&payout),
            &parts.iter().fold(Fraction::ZERO, |sum, part| sum + &part.value),
        )
    }

    /// A round's wrong payout is its one part's, if it has no other. A bet with no payout of its own may have another price.
    fn blame_a_part(&self, mut fault: Box<Fault>, played: &Played) -> Box<Fault> {
        let (record, pays) = (self.record, &self.table.pays);
        for (name, wager) in record.bets().filter(|(_, wager)| wager.payout.is_none()) {
            let (Some(bet), Some(stake), Some(paid)) = (name.known(), &wager.stake, &record.payout)
            else {
                continue;
            };
            let (category, stake) = (played.category(bet), stake.meant());
            let others = &self.totals.returned - pays.pay(&stake, &pays.bet(bet, category));
            fault = imply(fault, bet, category, Some(paid.meant() - others), &stake);
        }
        match (played.blackjack(), &record.bets().collect::<Vec<_>>()[..]) {
            (Some(round), []) => fault.under(
                (round.outcome(&round.hands()[0]) == Outcome::Natural).then_some(Check::Naturals),
            ),
            (None, [(BetName::Known(bet), _)]) => fault.under(rule_of(*bet)),
            _ => fault,
        }
    }

    fn leave_open(&mut self, reason: &'static str, recorded: Option<&Amount>) {
        self.unknown = Some(reason);
        if recorded.is_some() {
            self.open.get_or_insert(reason.into());
        }
    }

    fn differs<'a>(&self, recorded: Option<&'a Amount>, due: &Fraction) -> Option<&'a Amount> {
        recorded.filter(|recorded| {
            !(recorded.matches(due) || (self.is_noisy && recorded.is_within(due, 12)))
        })
    }

    fn same(&self, what: &str, recorded: Option<&Amount>, due: &Fraction) -> Checked {
        self.differs(recorded, due).map_or(Ok(()), |recorded| {
            Err(Fault::fail(
                Check::Payout,
                format!("{what} is recorded as {recorded}, but should be {}", decimal(due)),
            )
            .between(decimal(due), recorded))
        })
    }

    fn compare(
        &self,
        recorded: Option<&Amount>,
        due: &Fraction,
        what: impl FnOnce() -> String,
    ) -> Checked {
        self.differs(recorded, due).map_or(Ok(()), |recorded| {
            let difference = match &recorded.value - due {
                over if over > Fraction::ZERO => format!("{} too much", decimal(&over)),
                under => format!("{} too little", decimal(&-under)),
            };
            let message = format!(
                "{} paid {recorded}, but should return {}: {difference}",
                what(),
                decimal(due)
            );
            Err(Fault::fail(Check::Payout, message).between(decimal(due), recorded))
        })
    }
}

/// Notes the price at which a bet's recorded payout would be right.
fn imply(
    mut fault: Box<Fault>,
    bet: Bet,
    category: Category,
    paid: Option<Fraction>,
    stake: &Fraction,
) -> Box<Fault> {
    let paid = paid
        .filter(|paid| *paid > Fraction::ZERO && category != Category::Lose && !stake.is_zero());
    fault
        .implied
        .extend(paid.map(|paid| (price_key(bet, category), Multiplier(paid / stake).to_string())));
    fault
}
