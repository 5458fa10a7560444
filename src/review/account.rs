//! The whole account: what each game won or lost, whether or not it can be verified.

use super::BY_VALUE;
use super::totals::{in_decimals, rounded_value};
use crate::game::{Amount, Fraction, Game, to_f64};
use crate::record::{UncheckedBet, currency_key};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// One game's bets in one currency.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct GameTotal {
    /// blackjack, baccarat, or the casino's name for another game.
    pub game: String,
    /// It is "value" for the records' own values, and "bets" for rounds that give no stake.
    pub currency: Option<String>,
    pub bets: u64,
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub wagered: Fraction,
    /// What was paid, less what was wagered.
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub net: Fraction,
    /// Whether these bets are among the rounds that the verdict is about.
    pub checked: bool,
    pub live_dealer: bool,
    /// How many of the bets lack a stake or a payout, and so are in neither sum.
    pub bets_not_summed: u64,
}

impl GameTotal {
    pub fn add(&mut self, other: &Self) {
        self.bets += other.bets;
        self.wagered += &other.wagered;
        self.net += &other.net;
        self.bets_not_summed += other.bets_not_summed;
    }
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct GameKey {
    name: Cow<'static, str>,
    is_checked: bool,
    is_live: bool,
}

/// Any bet of the account.
pub struct AccountBet {
    game: GameKey,
    currency: Option<String>,
    /// What was wagered, and the net result.
    money: Option<(Fraction, Fraction)>,
    value: Option<Fraction>,
}

impl AccountBet {
    pub fn of_round(
        game: Game,
        currency: Option<String>,
        money: Option<(Fraction, Fraction)>,
        value: Option<Fraction>,
    ) -> Self {
        Self {
            game: GameKey { name: game.word().into(), is_checked: true, is_live: false },
            currency,
            money,
            value,
        }
    }

    pub fn of_unchecked(bet: UncheckedBet) -> Self {
        let [wagered, payout, value] =
            [&bet.wagered, &bet.payout, &bet.value].map(|it| it.as_ref().map(Amount::meant));
        let money =
            wagered.zip(payout).map(|(wagered, payout)| (wagered.clone(), payout - wagered));
        let game = GameKey {
            name: bet.game_name().to_string().into(),
            is_checked: false,
            is_live: bet.is_live(),
        };
        Self { game, currency: bet.currency, money, value }
    }

    fn wagered(&self) -> Option<&Fraction> {
        self.money.as_ref().map(|(wagered, _)| wagered).filter(|wagered| !wagered.is_zero())
    }

    /// What one unit of the bet's currency was worth.
    fn rate(&self) -> Option<Fraction> {
        Some(self.value.as_ref()? / self.wagered()?)
    }
}

/// The checked games come first, and then those that won or lost most. `bets` gives every bet.
pub fn games<I: Iterator<Item = AccountBet>>(bets: impl Fn() -> I) -> (Vec<GameTotal>, ValuesSeen) {
    let mut values = ValuesSeen::default();
    let mut games = sum(bets().inspect(|bet| values.add(bet)));
    let key = |game: &GameTotal| game.currency.as_deref().map(currency_key);
    if values.has_any && games.windows(2).any(|pair| key(&pair[0]) != key(&pair[1])) {
        let mut has_all = true;
        let by_value = sum(bets().map_while(|bet| {
            let exchanged = values.exchange(bet);
            has_all &= exchanged.is_some();
            exchanged
        }));
        games = if has_all { by_value } else { games };
    }
    games.sort_by_cached_key(|total| (!total.checked, Reverse(total.net.clone().abs())));
    (games, values)
}

/// What the bets say of their own values.
#[derive(Default)]
pub struct ValuesSeen {
    has_any: bool,
    /// For each currency, the rate of its first bet that has one.
    usual_rates: FxHashMap<Option<String>, Fraction>,
    /// Whether the values match the bets in a currency that is pegged to the dollar. `None` without such bets.
    pub seem_dollars: Option<bool>,
}

impl ValuesSeen {
    fn add(&mut self, bet: &AccountBet) {
        let Some(value) = &bet.value else { return };
        self.has_any |= !value.is_zero();
        let Some(wagered) = bet.wagered() else { return };
        if !self.usual_rates.contains_key(&bet.currency) {
            self.usual_rates.insert(bet.currency.clone(), value / wagered);
        }
        let is_in =
            |name: &&str| bet.currency.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(name));
        if ["usd", "usdt", "usdc"].iter().any(is_in) {
            // A peg slips now and then, and the smallest bets' values are rounded.
            *self.seem_dollars.get_or_insert(true) &=
                (to_f64(value) / to_f64(wagered) - 1.0).abs() < 0.1;
        }
    }

    /// The same bet in the currency of its value. `None` if it has none.
    fn exchange(&self, bet: AccountBet) -> Option<AccountBet> {
        let money = match (&bet.money, bet.wagered()) {
            // Most bets lose everything, and then need no costly division.
            (Some((_, net)), Some(wagered)) if -net == *wagered => {
                let value = rounded_value(bet.value.clone()?);
                Some((value.clone(), -value))
            }
            (Some((_, net)), Some(_)) => {
                Some((rounded_value(bet.value.clone()?), rounded_value(net * bet.rate()?)))
            }
            // A free spin has no value of its own, so its win goes at another bet's rate.
            (Some((_, net)), None) if !net.is_zero() => {
                Some((Fraction::ZERO, rounded_value(net * self.usual_rates.get(&bet.currency)?)))
            }
            (nothing, _) => nothing.clone(),
        };
        Some(AccountBet { game: bet.game, currency: Some(BY_VALUE.into()), money, value: None })
    }
}

fn sum(bets: impl Iterator<Item = AccountBet>) -> Vec<GameTotal> {
    let mut as_spelt: FxHashMap<(GameKey, Option<String>), GameTotal> = FxHashMap::default();
    for bet in bets {
        let total = as_spelt.entry((bet.game, bet.currency)).or_default();
        total.bets += 1;
        match &bet.money {
            Some((wagered, net)) => {
                total.wagered += wagered;
                total.net += net;
            }
            None => total.bets_not_summed += 1,
        }
    }
    let mut totals = BTreeMap::new();
    for ((game, currency), sums) in BTreeMap::from_iter(as_spelt) {
        let key = (
            game.name.to_lowercase(),
            game.is_checked,
            game.is_live,
            currency.as_deref().map(currency_key),
        );
        let new = || GameTotal {
            game: game.name.into(),
            currency,
            checked: game.is_checked,
            live_dealer: game.is_live,
            ..GameTotal::default()
        };
        totals.entry(key).or_insert_with(new).add(&sums);
    }
    totals.into_values().collect()
}
