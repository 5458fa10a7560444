//! A table's setting as a clause, such as "the dealer hits soft 17".

use super::listed;
use super::table::bet_name;
use crate::game::{Category, Fraction, Rounding, decimal};
use crate::profile::{Key, Profile};
use crate::settings::{Choice, SettingChange};
use crate::text::{counted, spaced};

pub fn clauses<'a>(changes: impl IntoIterator<Item = &'a SettingChange>) -> String {
    listed(changes.into_iter().map(clause))
}

pub fn clause(SettingChange { of, value }: &SettingChange) -> String {
    match *of {
        Choice::Profile => format!("the casino deals as {} does", casino_of(value)),
        Choice::Game => format!("the game is {value}"),
        Choice::Setting(key) => match of_rule(key, value) {
            Some(words) => words.into(),
            None => with_value(key, value),
        },
    }
}

/// `liqd` as `LIQD`.
pub fn casino_of(profile: &str) -> String {
    let built_in = Profile::built_in(profile).ok();
    built_in.and_then(|it| it.casino.clone()).unwrap_or_else(|| format!("the profile {profile}"))
}

fn with_value(key: Key, value: &str) -> String {
    match (key, value.parse()) {
        (Key::Rounding, Ok(Rounding::Down(unit))) => {
            format!("payouts are rounded down to {}", chips(&unit))
        }
        (Key::Rounding, Ok(Rounding::Nearest(unit))) => {
            format!("payouts are rounded to {}", chips(&unit))
        }
        (Key::Win, _) => format!("a winning hand returns {value} times the bet"),
        (Key::BlackjackPays, _) => format!("blackjack pays {value}"),
        (Key::Price(bet, Category::Win), _) => {
            format!("{} returns {value} times the bet", bet_name(Some(bet)))
        }
        (Key::Price(bet, category), _) => {
            format!("{} ({}) returns {value} times the bet", bet_name(Some(bet)), spaced(category))
        }
        (Key::Decks, _) => format!("the shoe has {}", counted(value, "deck")),
        (Key::MaxHands, _) => format!("you may split to {value} hands"),
        (Key::Charlie, _) => format!("a hand of {value} cards wins at once"),
        (Key::MaxWin, _) => format!("a hand wins at most {value}"),
        (Key::FirstNonce, _) => format!("nonces start at {value}"),
        (Key::Burn, _) => format!("each shoe starts by burning {}", counted(value, "card")),
        (Key::Double, _) => format!("you may double only on {value}"),
        // A player cannot see how a casino shuffles, so those settings keep their names.
        _ => format!("the shuffle has {key}={value}"),
    }
}

fn chips(unit: &Fraction) -> String {
    if *unit == Fraction::ONE { "whole chips".into() } else { decimal(unit) }
}

fn of_rule(key: Key, value: &str) -> Option<&'static str> {
    use Key::*;
    Some(match (key, value) {
        (Deck, _) => "the deck starts in another order",
        (Decks, "infinite") => "the decks are unlimited",
        (Burn, "0") => "no card is burnt",
        (Burn, "by_first_card") => "the shoe's first card says how many are burnt",
        (SharedNonces, "true") => "other games use the same nonces",
        (SharedNonces, _) => "this game has its own nonces",
        (Deal, "alternate") => "the first cards go to each side in turn",
        (Deal, "pairs") => "the player gets two cards before the dealer gets any",
        (Deal, _) => "the dealer has no hole card",
        (DealerHitsSoft17, "true") => "the dealer hits soft 17",
        (DealerHitsSoft17, _) => "the dealer stands on soft 17",
        (DealerDrawsWhenAllBust, "true") => "the dealer draws even after you bust",
        (DealerDrawsWhenAllBust, "after_split") => {
            "the dealer draws after you bust only if you had split"
        }
        (DealerDrawsWhenAllBust, _) => "the dealer draws no cards after you bust",
        (BankerThirdCard, "fifth") => "the banker draws the fifth card when the player stands",
        (BankerThirdCard, _) => "the banker draws the sixth card when the player stands",
        (SharedTable, "true") => "the table is shared with other players",
        (SharedTable, _) => "each player has a table of their own",
        (Peek, "true") => "the dealer checks for blackjack before you play",
        (Peek, _) => "the dealer does not check for blackjack before you play",
        (Insurance, "ace") => "insurance is offered against every ace",
        (Insurance, "none") => "insurance is not offered",
        (Insurance, _) => "insurance is not offered when you have blackjack",
        (EvenMoney, "true") => "even money is offered",
        (EvenMoney, _) => "even money is not offered",
        (InsuranceStake, "half") => "insurance costs half of the bet",
        (InsuranceStake, _) => "you may insure for less than half of the bet",
        (Surrender, "none") => "surrender is not offered",
        (Surrender, "late") => "late surrender is allowed",
        (Surrender, _) => "early surrender is allowed",
        (Double, "any") => "you may double on any two cards",
        (DoubleAfterSplit, "true") => "you may double after a split",
        (DoubleAfterSplit, _) => "you may not double after a split",
        (MaxHands, "1") => "you may not split",
        (SplitBy, "value") => "you may split any two cards worth 10",
        (SplitBy, _) => "you may split only two cards of the same rank",
        (SplitDeal, "in_turn") => "each split hand gets its second card when its turn comes",
        (SplitDeal, "together") => "both split hands get their second cards at once",
        (SplitDeal, _) => "both split hands get their second cards at once, the new hand first",
        (SplitPlaysFirst, "first") => "the first split hand is played first",
        (SplitPlaysFirst, _) => "the second split hand is played first",
        (SplitListedFirst, "first") => "the split hands are listed in the order dealt",
        (SplitListedFirst, _) => "the two split hands are listed the other way round",
        (Split21Plays, "true") => "a split hand may be played on at 21",
        (Split21Plays, _) => "a split hand stands at 21 by itself",
        (ResplitAces, "true") => "aces may be split again",
        (ResplitAces, _) => "aces may be split only once",
        (HitSplitAces, "true") => "you may hit split aces",
        (HitSplitAces, _) => "split aces get one card each",
        (Charlie, "0") => "no hand wins by its number of cards",
        (Ties, "push") => "a tie returns the bet",
        (Ties, _) => "a tie loses",
        (NaturalAlwaysWins, "true") => "your blackjack beats the dealer's",
        (NaturalAlwaysWins, _) => "your blackjack ties with the dealer's",
        (Split21IsNatural, "true") => "21 with two cards after a split is blackjack",
        (Split21IsNatural, _) => "21 after a split is not blackjack",
        (MaxWin, "none") => "wins have no cap",
        (Rounding, "none") => "payouts are not rounded",
        _ => return None,
    })
}
