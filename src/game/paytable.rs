//! What outcomes are worth.

use super::blackjack::Outcome;
use super::{Amount, Bet, Category, Fraction, Game, Rounding, decimal, fraction};
use crate::text::{Invalid, quoted};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;

/// What one unit staked returns, stake included.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Multiplier(pub Fraction);

impl Display for Multiplier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_exact_decimal = !Amount::of(self.0.clone()).is_number;
        f.pad(&if has_exact_decimal { decimal(&self.0) } else { self.0.to_string() })
    }
}

impl FromStr for Multiplier {
    type Err = Invalid;

    /// Takes a return, as `1.95` or `8217/620`, or odds such as `25:1`, to which the stake is
    /// added.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (above, below) = text.split_once(['/', ':']).unwrap_or((text, "1"));
        match (above.parse::<Amount>(), below.parse::<Amount>()) {
            (Ok(above), Ok(below)) if !below.value.is_zero() => {
                Ok(Self(above.value / below.value + Fraction::from(u8::from(text.contains(':')))))
            }
            _ => invalid!(
                "{} is not a multiplier; write a return such as 1.95 or 8217/620, or odds such as 25:1",
                quoted(text)
            ),
        }
    }
}

/// Winnings for one unit staked, as in `3:2`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Odds(pub Fraction);

impl Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (won, staked) = self.0.in_lowest_terms().into_parts();
        write!(f, "{won}:{staked}")
    }
}

impl FromStr for Odds {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.parse::<Multiplier>() {
            Ok(returned) if text.contains(':') => Ok(Self(returned.0 - Fraction::ONE)),
            _ => invalid!("{} is not written as odds; write it like 3:2 or 6:5", quoted(text)),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Paytable {
    pub natural: Odds,
    /// What an ordinary winning hand of blackjack returns.
    pub win: Multiplier,
    pub prices: BTreeMap<(Bet, Category), Multiplier>,
    pub rounding: Rounding,
    /// The most that a round pays. No source shows how a cap is applied, so nothing here applies it.
    pub max_win: Option<Fraction>,
}

impl Paytable {
    pub fn standard(game: Game) -> Self {
        let hundredths: [(Bet, &[u32]); 8] = [
            (Bet::Insurance, &[300]),
            (Bet::PerfectPairs, &[2600, 1400, 700]),
            (Bet::TwentyOnePlusThree, &[10100, 4100, 3100, 1100, 600]),
            (Bet::Player, &[200, 100]),
            (Bet::Banker, &[195, 100]),
            (Bet::Tie, &[900]),
            (Bet::PlayerPair, &[1200]),
            (Bet::BankerPair, &[1200]),
        ];
        let mut prices = BTreeMap::new();
        for (bet, returns) in hundredths.into_iter().filter(|(bet, _)| bet.game() == game) {
            for (&category, &returned) in bet.categories().iter().zip(returns) {
                prices.insert((bet, category), Multiplier(fraction(returned, 100_u8)));
            }
        }
        Self {
            natural: Odds(fraction(3, 2_u8)),
            win: Multiplier(2.into()),
            prices,
            rounding: Rounding::None,
            max_win: None,
        }
    }

    /// The profit on each unit of an ordinary win.
    pub fn profit_of_win(&self) -> Fraction {
        &self.win.0 - Fraction::ONE
    }

    /// What a blackjack hand returns for each unit on it.
    pub fn hand(&self, outcome: Outcome) -> Fraction {
        match outcome {
            Outcome::Natural => &self.natural.0 + Fraction::ONE,
            Outcome::Win => self.win.0.clone(),
            Outcome::EvenMoney => Fraction::from(2_u8),
            Outcome::Push => Fraction::ONE,
            Outcome::Surrender => fraction(1, 2_u8),
            Outcome::Lose | Outcome::Bust => Fraction::ZERO,
        }
    }

    /// What a bet that the table [`offers`](Self::offers) returns for each unit on it.
    pub fn bet(&self, bet: Bet, category: Category) -> Fraction {
        self.prices.get(&(bet, category)).map_or(Fraction::ZERO, |price| price.0.clone())
    }

    /// Whether every way to win the bet has a price.
    pub fn offers(&self, bet: Bet) -> bool {
        bet.categories().iter().all(|&category| self.prices.contains_key(&(bet, category)))
    }

    pub fn bets(&self) -> impl Iterator<Item = Bet> {
        Bet::ALL.iter().copied().filter(|&bet| self.offers(bet))
    }

    /// The bets on offer that are placed before the deal, so not insurance.
    pub fn bets_before_deal(&self) -> impl Iterator<Item = Bet> {
        self.bets().filter(|&bet| bet != Bet::Insurance)
    }

    /// Half of the initial bet, rounded as the table rounds: the full stake for insurance.
    pub fn half(&self, bet: &Fraction) -> Fraction {
        self.rounding.apply(bet * fraction(1, 2_u8))
    }

    pub fn pay(&self, stake: &Fraction, multiplier: &Fraction) -> Fraction {
        self.rounding.apply(stake * multiplier)
    }
}
