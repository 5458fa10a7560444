//! The whole account: what each game won or lost, whether or not it can be verified.

use super::BY_VALUE;
use super::totals::{in_decimals, rounded_value};
use crate::game::{Amount, Fraction, Game, to_f64};
use crate::record::{UncheckedBet, currency_key};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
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

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct GameKey<'a> {
    name: &'a str,
    is_checked: bool,
    is_live: bool,
}

/// Any bet of the account.
pub struct AccountBet<'a> {
    game: GameKey<'a>,
    currency: Option<&'a str>,
    /// What was wagered, and the net result.
    money: Option<(Fraction, Fraction)>,
    value: Option<Fraction>,
}

impl<'a> AccountBet<'a> {
    pub fn of_round(
        game: Game,
        currency: Option<&'a str>,
        money: Option<(Fraction, Fraction)>,
        value: Option<Fraction>,
    ) -> Self {
        Self {
            game: GameKey { name: game.word(), is_checked: true, is_live: false },
            currency,
            money,
            value,
        }
    }

    pub fn of_unchecked(bet: &'a UncheckedBet) -> Self {
        let [wagered, payout, value] =
            [&bet.wagered, &bet.payout, &bet.value].map(|it| it.as_ref().map(Amount::meant));
        let money =
            wagered.zip(payout).map(|(wagered, payout)| (wagered.clone(), payout - wagered));
        let game = GameKey { name: bet.game_name(), is_checked: false, is_live: bet.is_live() };
        Self { game, currency: bet.currency.as_deref(), money, value }
    }

    fn wagered(&self) -> Option<&Fraction> {
        self.money.as_ref().map(|(wagered, _)| wagered).filter(|wagered| !wagered.is_zero())
    }

    /// What one unit of the bet's currency was worth.
    fn rate(&self) -> Option<Fraction> {
        Some(self.value.as_ref()? / self.wagered()?)
    }
}

/// The checked games come first, and then those that won or lost most.
pub fn games(bets: &[AccountBet]) -> Vec<GameTotal> {
    let key = |bet: &AccountBet| bet.currency.map(currency_key);
    let has_several = bets
        .windows(2)
        .any(|pair| pair[0].currency != pair[1].currency && key(&pair[0]) != key(&pair[1]));
    let by_value = has_several.then(|| in_value(bets)).flatten();
    let mut games = sum(by_value.as_deref().unwrap_or(bets));
    games.sort_by_cached_key(|total| (!total.checked, Reverse(total.net.clone().abs())));
    games
}

/// The same bets, in the currency of their values. `None` unless every bet has a value.
fn in_value<'a>(bets: &[AccountBet<'a>]) -> Option<Vec<AccountBet<'a>>> {
    bets.iter().find(|bet| bet.value.as_ref().is_some_and(|value| !value.is_zero()))?;
    let rate_in =
        |currency| bets.iter().filter(|bet| bet.currency == currency).find_map(AccountBet::rate);
    let (mut usual_rates, mut exchanged) = (FxHashMap::default(), Vec::new());
    for bet in bets {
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
                let rate = usual_rates.entry(bet.currency).or_insert_with(|| rate_in(bet.currency));
                Some((Fraction::ZERO, rounded_value(net * rate.as_ref()?)))
            }
            (nothing, _) => nothing.clone(),
        };
        exchanged.push(AccountBet { game: bet.game, currency: Some(BY_VALUE), money, value: None });
    }
    Some(exchanged)
}

fn sum(bets: &[AccountBet]) -> Vec<GameTotal> {
    let mut as_spelt: FxHashMap<(GameKey, Option<&str>), GameTotal> = FxHashMap::default();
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
        let key =
            (game.name.to_lowercase(), game.is_checked, game.is_live, currency.map(currency_key));
        let new = || GameTotal {
            game: game.name.into(),
            currency: currency.map(String::from),
            checked: game.is_checked,
            live_dealer: game.is_live,
            ..GameTotal::default()
        };
        totals.entry(key).or_insert_with(new).add(&sums);
    }
    totals.into_values().collect()
}

/// Whether the values match the bets in a currency that is pegged to the dollar.
pub fn values_seem_dollars(bets: &[AccountBet]) -> bool {
    let is_pegged = |bet: &&AccountBet| {
        ["usd", "usdt", "usdc"]
            .iter()
            .any(|it| bet.currency.is_some_and(|own| own.eq_ignore_ascii_case(it)))
    };
    let rate = |bet: &AccountBet| Some(to_f64(bet.value.as_ref()?) / to_f64(bet.wagered()?));
    let mut rates = bets.iter().filter(is_pegged).filter_map(rate).peekable();
    // A peg slips now and then, and the smallest bets' values are rounded.
    rates.peek().is_some() && rates.all(|rate| (rate - 1.0).abs() < 0.1)
}
