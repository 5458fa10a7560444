//! Each payout that a round records, and their sum, against what was due.

use super::RoundTerms;
use super::caps;
use super::rounding::{Slack, is_float_noise};
use super::settlement::Settlement;
use super::stakes::{self, Due, Stake, Staked, Sums};
use super::statements::wrong;
use crate::game::{
    Amount, Bet, Category, Fraction, InsuranceStake, Multiplier, Played, decimal, fraction,
};
use crate::profile::Key;
use crate::record::{BetName, Evidence, PayoutsGiven, Precision, RecordedMoney, Subject};
use crate::settings::SettingChange;
use crate::verdict::Verdict;
use crate::verify::{Checked, Mismatch, Paid, Question, Reason, Topic};

/// `played` is `None` if the record lists the cards without assigning them to hands.
pub fn check(evidence: &Evidence, played: Option<&Played>, terms: RoundTerms) -> Settlement {
    check_stakes(evidence, &Staked::on(&evidence.money, played, terms.table), terms)
}

/// Checks the round's amounts against these stakes. For a round of several boxes they are those of
/// all its boxes, and only its totals are checked.
pub fn check_stakes(evidence: &Evidence, staked: &Staked, terms: RoundTerms) -> Settlement {
    let exact = check_within(evidence, None, staked, terms);
    let answers = terms.answers();
    if exact.checked.verdict() == Verdict::Pass || answers.to(Subject::Rounded) == Some(false) {
        return exact;
    }
    let Some(precision) = Precision::of(evidence.round) else { return exact };
    let mut rounded = check_within(evidence, Some(&precision), staked, terms);
    if rounded.checked.verdict() >= exact.checked.verdict() {
        return exact;
    }
    let RecordedMoney { payout, net, .. } = evidence.money;
    let amount = payout.cloned().or(net.map(|net| net.amount()));
    rounded.ask(Question::Rounded(amount), &exact.owed, answers);
    rounded
}

/// With a `precision`, amounts need only be right as far as their digits go.
fn check_within(
    evidence: &Evidence,
    precision: Option<&Precision>,
    staked: &Staked,
    terms: RoundTerms,
) -> Settlement {
    let (money, stakes) = (&evidence.money, &staked.stakes[..]);
    if stakes.is_empty() {
        return match terms.epoch.history.payouts {
            PayoutsGiven::Nowhere => Settlement::of(0, Reason::NoPayout.into()),
            _ => Settlement::of(1, Reason::BetWithheld.into()),
        };
    }
    let mut sums = Sums { initial_bet: staked.initial_bet.clone(), ..Sums::default() };
    for stake in stakes {
        if let (Some(amount), Ok(due)) = (&stake.amount, &stake.due) {
            sums.wagered += amount;
            sums.returned += &due.amount;
        }
    }
    let paid_in_all = stakes::paid_in_all(money, stakes);
    let ledger = PayoutCheck {
        money,
        terms,
        stakes,
        sums: &sums,
        paid_in_all: paid_in_all.as_deref(),
        has_hands: staked.has_hands,
        is_noisy: has_noisy_stake(money),
        is_notes: evidence.round.is_notes(),
        slack: precision.map(|precision| Slack::of(precision, money, stakes)),
    };

    let total = ledger.check_total();
    let mut all = ledger.check_insurance();
    let mut stakes_checked = 0;
    for (at, stake) in stakes.iter().enumerate().filter(|_| evidence.round.boxes.is_none()) {
        let checked = ledger.check_stake(stake, total.as_ref());
        stakes_checked += usize::from(!matches!(checked, Checked::NotChecked(_)));
        all = all.and(checked).and(ledger.check_base_payout(at, stake));
    }
    let mut checked = all.and(ledger.check_wagered()).and(total.unwrap_or(Checked::Passed));
    checked = checked.and(ledger.check_net_beside_payout());
    // Where a price is in doubt, so is the multiplier.
    if !matches!(checked, Checked::NotChecked(Reason::JustUnderPrice(_))) {
        checked = checked.and(ledger.check_multiplier());
    }
    let (mut owed, mut unpriced) = (Fraction::ZERO, Vec::new());
    if checked.fails() {
        owed = ledger.owed();
        if let Some(excuse) = ledger.excuse(&checked, &owed) {
            (checked, stakes_checked) = (excuse.into(), 0);
        }
    } else if checked.verdict() == Verdict::Incomplete {
        (owed, unpriced) = (ledger.owed() + ledger.withheld(), ledger.staked_without_price());
    }
    let recorded_net = match checked {
        Checked::NotChecked(
            Reason::UnpricedBet(_) | Reason::JustUnderPrice(_) | Reason::Capped,
        ) => ledger.recorded_net(),
        _ => None,
    };
    let (stakes, questions) = (stakes.len(), Vec::new());
    Settlement { checked, stakes, stakes_checked, owed, unpriced, recorded_net, sums, questions }
}

/// Whether a stake was a JSON float, so that amounts computed from it share its rounding error.
fn has_noisy_stake(money: &RecordedMoney) -> bool {
    let on_bets = money.bets.iter().filter_map(|bet| bet.stake);
    let mut stakes = money.stake.or(money.wagered).into_iter().chain(on_bets);
    stakes.any(|stake| stake.without_noise().is_some())
}

struct PayoutCheck<'a> {
    money: &'a RecordedMoney<'a>,
    terms: RoundTerms<'a>,
    stakes: &'a [Stake<'a>],
    sums: &'a Sums,
    paid_in_all: Option<&'a Amount>,
    has_hands: bool,
    is_noisy: bool,
    is_notes: bool,
    slack: Option<Slack>,
}

impl PayoutCheck<'_> {
    /// `total` is the result for the round's own payout, if it gives one.
    fn check_stake(&self, stake: &Stake, total: Option<&Checked>) -> Checked {
        match (&stake.due, stake.paid, total) {
            (Ok(due), Some(paid), _) => self.compare(paid, due),
            (Err(reason), Some(_), _) | (Err(reason @ Reason::UnpricedBet(_)), ..) => {
                reason.clone().into()
            }
            (_, None, Some(Checked::NotChecked(reason))) => reason.clone().into(),
            // The round's total includes this payout, and is checked separately.
            (_, None, Some(_)) => Checked::Passed,
            (_, None, None) if self.is_withheld(stake) => Reason::PayoutWithheld.into(),
            (_, None, None) => Reason::NoPayout.into(),
        }
    }

    /// Whether this stake may have won, in an input that gives payouts for other rounds.
    fn is_withheld(&self, stake: &Stake) -> bool {
        let is_expected = match self.terms.epoch.history.payouts {
            _ if self.money.is_in_a_total => false,
            PayoutsGiven::Nowhere => false,
            PayoutsGiven::AsMultipliers => self.money.multiplier.is_none(),
            PayoutsGiven::AsAmounts => true,
        };
        let has_lost = stake.price.as_ref().is_ok_and(Fraction::is_zero);
        let is_empty = stake.amount.as_ref().is_some_and(Fraction::is_zero);
        is_expected && !has_lost && !is_empty
    }

    /// `None` if the round gives no total, or only a multiplier that is not exact.
    fn check_total(&self) -> Option<Checked> {
        let Some(paid) = self.paid_in_all else {
            if let Some(net) = self.money.net {
                let unpriced = Checked::from(self.why_unpriced()?.clone());
                let is_impossible = net.is_loss() && stakes::cannot_lose(self.stakes);
                return Some(if is_impossible {
                    wrong(Topic::Loss, net.amount(), "no loss")
                } else {
                    unpriced
                });
            }
            let is_exact = self.money.multiplier?.amount.matches(&self.multiplier().ok()?);
            return is_exact.then_some(Checked::Passed);
        };
        let Some(reason) = self.why_unpriced() else {
            let checked = self.compare_total(paid);
            return Some(if checked.fails() {
                self.with_blank_rows(paid).unwrap_or(checked)
            } else {
                checked
            });
        };
        let mut checked = Checked::from(reason.clone()).and(self.check_sum_of_recorded(paid));
        // Whatever the unpriced bets won, it can only add to what is due on the others.
        let on_priced = self.less_unpriced(paid);
        if on_priced.meant() < self.sums.returned {
            checked = checked.and(self.compare_total(&on_priced));
        }
        Some(checked)
    }

    /// The result if `paid` is right for all but the hands or bets whose rows a sheet leaves blank.
    fn with_blank_rows(&self, paid: &Amount) -> Option<Checked> {
        let fits = |(staked, due): &(Fraction, Fraction)| {
            // A total that comes from a profit already has the blank rows' stakes in it.
            let kept = if self.money.payout.is_some() { &Fraction::ZERO } else { staked };
            self.matches(paid, &(&self.sums.returned - due + kept))
        };
        let left_blank = stakes::sums_of_each_set(self.stakes, self.money.blank_rows);
        let unpaid = left_blank.filter(fits).map(|(_, due)| due).min()?;
        Some(if unpaid.is_zero() { Checked::Passed } else { Reason::PayoutWithheld.into() })
    }

    /// A total, less what the record says that the unpriced hands and bets were paid.
    fn less_unpriced(&self, total: &Amount) -> Amount {
        let mut rest = total.clone();
        for paid in self.stakes.iter().filter(|stake| stake.due.is_err()).flat_map(|it| it.paid) {
            rest = Amount {
                value: rest.meant() - paid.meant(),
                is_number: rest.is_number || paid.is_number,
            };
        }
        rest
    }

    /// `paid` is all that came back on the hands and bets that can be priced.
    fn compare_total(&self, paid: &Amount) -> Checked {
        if self.matches(paid, &self.sums.returned) {
            return Checked::Passed;
        }
        // A bet paid at a lower price gets its own finding, so the total need only agree with it.
        let mut returned = self.sums.returned.clone();
        for (paid, due) in self.paid_and_due() {
            if let Checked::NotChecked(Reason::JustUnderPrice(_)) = self.compare(paid, due) {
                returned += paid.meant() - &due.amount;
            }
        }
        if self.matches(paid, &returned) {
            return Checked::Passed;
        }
        let mut prices = Vec::new();
        for due in self.dues_without_payout() {
            let on_others = &returned - &due.amount;
            prices.extend(price_that_explains(&due.on, paid.meant() - on_others));
        }
        let parts = self.stakes.iter().flat_map(|stake| &stake.due).map(|due| due.on.clone());
        let due = self.sums.returned.clone();
        self.wrong_payout(Paid::Round(parts.collect()), paid, due, prices)
    }

    fn check_net_beside_payout(&self) -> Checked {
        let (Some(net), Some(payout)) = (self.money.net, self.money.payout) else {
            return Checked::Passed;
        };
        let Some(wagered) = stakes::wagered(self.stakes) else { return Reason::NoStake.into() };
        let due = payout.meant() - &wagered;
        let by_profit = Amount { value: &wagered + net.amount().value, is_number: false };
        if net.is_between(&Amount { value: wagered, is_number: self.is_noisy }, payout)
            || self.is_excused(&by_profit, &payout.value)
        {
            Checked::Passed
        } else {
            wrong(Topic::Profit, net.amount(), decimal(&due))
        }
    }

    /// Each hand or bet that has both a recorded payout and a known price.
    fn paid_and_due(&self) -> impl Iterator<Item = (&Amount, &Due)> {
        self.stakes.iter().filter_map(|stake| stake.paid.zip(stake.due.as_ref().ok()))
    }

    fn dues_without_payout(&self) -> impl Iterator<Item = &Due> {
        self.stakes.iter().filter(|stake| stake.paid.is_none()).flat_map(|stake| &stake.due)
    }

    fn why_unpriced(&self) -> Option<&Reason> {
        self.stakes.iter().find_map(|stake| stake.due.as_ref().err())
    }

    /// Even where the parts cannot be priced, they must add up.
    fn check_sum_of_recorded(&self, total: &Amount) -> Checked {
        let mut total = total.clone();
        let mut sum = Fraction::ZERO;
        for stake in self.stakes {
            let Some(paid) = stake.paid else { return Checked::Passed };
            total.is_number |= paid.is_number;
            sum += &paid.value;
        }
        self.same(Topic::SumOfParts, &total, &sum)
    }

    fn check_base_payout(&self, at: usize, stake: &Stake) -> Checked {
        let Some(paid) = self.money.hands.get(at).and_then(|hand| hand.base_payout) else {
            return Checked::Passed;
        };
        match (&stake.due, &stake.price) {
            (&Ok(Due { on: Paid::Hand { total, outcome, .. }, .. }), Ok(price)) => {
                let stake = self.sums.initial_bet.clone();
                let amount = self.terms.table.due(&stake, price);
                self.compare(paid, &Due { on: Paid::Hand { total, outcome, stake }, amount })
            }
            (due, _) => due.as_ref().err().cloned().unwrap_or(Reason::Unseen).into(),
        }
    }

    fn check_insurance(&self) -> Checked {
        if let Some(paid) = self.money.declined_insurance {
            let nothing = Due { on: Paid::DeclinedInsurance, amount: Fraction::ZERO };
            return self.compare(paid, &nothing);
        }
        let Some(stake) = self.money.bet(Bet::Insurance).and_then(|bet| bet.stake) else {
            return Checked::Passed;
        };
        let has_initial_bet = self.has_hands && self.stakes[0].amount.is_some();
        if !has_initial_bet {
            return Checked::Passed;
        }
        let half = &self.sums.initial_bet * fraction(1, 2_u8);
        // A table that rounds may round this stake too.
        let table = self.terms.table;
        let may_be_less = table.rules.insurance_stake == InsuranceStake::UpToHalf;
        if stake.meant() == table.pays.half(&self.sums.initial_bet)
            || (may_be_less && stake.meant() < half)
        {
            return Checked::Passed;
        }
        self.same(Topic::InsuranceStake, stake, &half)
    }

    /// An innocent reason that could explain this fault.
    fn excuse(&self, fault: &Checked, owed: &Fraction) -> Option<Reason> {
        if self.may_be_partly_insured(fault, owed) {
            return Some(Reason::NoInsuranceStake);
        }
        let paid = &self.sums.returned - owed;
        let is_capped =
            !owed.is_zero() && caps::is_capped(self.money, self.sums, &paid, self.terms);
        is_capped.then_some(Reason::Capped)
    }

    /// Whether a smaller stake on insurance, which the record does not give, could explain a fault.
    fn may_be_partly_insured(&self, fault: &Checked, owed: &Fraction) -> bool {
        let has_stake = self.money.bet(Bet::Insurance).is_some_and(|bet| bet.stake.is_some());
        if has_stake || self.terms.table.rules.insurance_stake == InsuranceStake::Half {
            return false;
        }
        let is_insurance = |due: &&Due| matches!(due.on, Paid::Bet { bet: Bet::Insurance, .. });
        let Some(in_full) = self.stakes.iter().flat_map(|stake| &stake.due).find(is_insurance)
        else {
            return false;
        };
        match fault.mismatch() {
            Some(Mismatch::Statement { about: Topic::Wagered | Topic::Multiplier, .. }) => true,
            Some(Mismatch::Payout {
                on: Paid::Round(_) | Paid::Bet { bet: Bet::Insurance, .. },
                ..
            }) => !owed.is_zero() && *owed < in_full.amount,
            _ => false,
        }
    }

    fn check_wagered(&self) -> Checked {
        let stake_is_the_sum = if self.has_hands { None } else { self.money.stake };
        let mut all = Checked::Passed;
        for recorded in [self.money.wagered, stake_is_the_sum].into_iter().flatten() {
            if let Some(sum) = stakes::wagered(self.stakes) {
                all = all.and(self.same(Topic::Wagered, recorded, &sum));
            }
        }
        all
    }

    fn check_multiplier(&self) -> Checked {
        let Some(recorded) = self.money.multiplier else { return Checked::Passed };
        match self.multiplier() {
            Ok(exact) if recorded.is_near(&exact) => Checked::Passed,
            // A person may divide by the first bet, and so call a double that won 4x.
            Ok(_)
                if self.is_notes
                    && !self.sums.initial_bet.is_zero()
                    && recorded.is_near(&(&self.sums.returned / &self.sums.initial_bet)) =>
            {
                Checked::Passed
            }
            Ok(exact) => wrong(Topic::Multiplier, recorded, decimal(&exact)),
            Err(reason) => match self.least_multiplier() {
                Some(least) if recorded.amount.value < least && !recorded.is_near(&least) => {
                    wrong(Topic::Multiplier, recorded, format!("at least {}", decimal(&least)))
                }
                _ => reason.into(),
            },
        }
    }

    /// The multiplier if every unpriced bet lost, for a round that gives no other total.
    fn least_multiplier(&self) -> Option<Fraction> {
        let wagered = stakes::wagered(self.stakes).filter(|sum| !sum.is_zero())?;
        self.paid_in_all.is_none().then(|| &self.sums.returned / &wagered)
    }

    /// The payout per unit staked. With a stake of 0, it is what any stake would have got.
    fn multiplier(&self) -> Result<Fraction, Reason> {
        if let Some(reason) = self.why_unpriced() {
            return Err(reason.clone());
        }
        if !self.sums.wagered.is_zero() {
            return Ok(&self.sums.returned / &self.sums.wagered);
        }
        if let [only] = self.stakes {
            return only.price.clone();
        }
        let (mut returned, mut half_bets) = (Fraction::ZERO, 0);
        for stake in self.stakes {
            returned += stake.price.clone()? * Fraction::from(stake.half_bets);
            half_bets += stake.half_bets;
        }
        if half_bets == 0 {
            return Err(Reason::MultiplierOfNothing);
        }
        Ok(returned / Fraction::from(half_bets))
    }

    /// The underpayment, by the round's total payout if given, or else by its hands and bets.
    fn owed(&self) -> Fraction {
        let short = |paid: &Amount, due: &Fraction| match self.matches(paid, due) {
            true => Fraction::ZERO,
            false => (due - paid.meant()).max(Fraction::ZERO),
        };
        if let Some(paid) = self.paid_in_all {
            return short(&self.less_unpriced(paid), &self.sums.returned);
        }
        self.paid_and_due().fold(Fraction::ZERO, |sum, (paid, due)| sum + short(paid, &due.amount))
    }

    /// What was due on the hands and bets whose payouts the record leaves out.
    fn withheld(&self) -> Fraction {
        let unpaid =
            self.stakes.iter().filter(|stake| stake.paid.is_none() && self.is_withheld(stake));
        let dues = unpaid.filter(|_| self.paid_in_all.is_none()).flat_map(|stake| &stake.due);
        dues.fold(Fraction::ZERO, |sum, due| sum + &due.amount)
    }

    fn recorded_net(&self) -> Option<Fraction> {
        let add_payout = |sum: Fraction, stake: &Stake| Some(sum + stake.paid?.meant());
        let of_parts = || self.stakes.iter().try_fold(Fraction::ZERO, add_payout);
        Some(self.paid_in_all.map(Amount::meant).or_else(of_parts)? - stakes::wagered(self.stakes)?)
    }

    fn staked_without_price(&self) -> Vec<(BetName, Fraction)> {
        let unpriced = |stake: &Stake| match &stake.due {
            Err(Reason::UnpricedBet(name)) => {
                Some(((**name).clone(), stake.amount.clone().unwrap_or_default()))
            }
            _ => None,
        };
        self.stakes.iter().filter_map(unpriced).collect()
    }

    fn matches(&self, recorded: &Amount, due: &Fraction) -> bool {
        recorded.matches(due)
            || (self.is_noisy && recorded.is_within(due, 12))
            || (self.is_notes && is_float_noise(recorded, due, &self.sums.wagered))
            || self.slack.as_ref().is_some_and(|slack| slack.allows(recorded, due))
    }

    /// Whether the way that notes are written explains a difference between two of their amounts.
    fn is_excused(&self, recorded: &Amount, other: &Fraction) -> bool {
        (self.is_notes && is_float_noise(recorded, other, &self.sums.wagered))
            || self.slack.as_ref().is_some_and(|slack| slack.allows_either_way(recorded, other))
    }

    fn same(&self, about: Topic, recorded: &Amount, due: &Fraction) -> Checked {
        if self.matches(recorded, due) || self.is_excused(recorded, due) {
            return Checked::Passed;
        }
        wrong(about, recorded, decimal(due))
    }

    fn compare(&self, paid: &Amount, due: &Due) -> Checked {
        if self.matches(paid, &due.amount) {
            return Checked::Passed;
        }
        let prices = Vec::from_iter(price_that_explains(&due.on, paid.meant()));
        self.wrong_payout(due.on.clone(), paid, due.amount.clone(), prices)
    }

    /// `prices` are the paytable changes that would make the payout right.
    fn wrong_payout(
        &self,
        on: Paid,
        paid: &Amount,
        due: Fraction,
        mut prices: Vec<SettingChange>,
    ) -> Checked {
        let table = self.terms.table;
        if prices.iter().any(|price| table.may_be_repriced(price)) {
            prices.retain(|price| table.may_be_repriced(price));
            let mismatch = Mismatch::Payout { on, paid: paid.clone(), due, prices };
            return Reason::JustUnderPrice(Box::new(mismatch)).into();
        }
        Mismatch::Payout { on, paid: paid.clone(), due, prices }.into()
    }
}

/// The price at which a winning bet would pay `paid`.
fn price_that_explains(on: &Paid, paid: Fraction) -> Option<SettingChange> {
    let &Paid::Bet { bet, category, ref stake } = on else { return None };
    if paid <= Fraction::ZERO || category == Category::Lose || stake.is_zero() {
        return None;
    }
    Some(SettingChange::setting(Key::Price(bet, category), Multiplier(paid / stake)))
}
