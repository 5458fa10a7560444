//! The values that real tables use. A record may declare one of these and pass, and these are tried
//! when an assumed setting does not fit.

use super::keys::{BOOLEAN, CHARLIES};
use super::{Key, Profile, Settings};
use crate::core::Encoding;
use crate::game::{self, Bet, Category};

const ROUNDINGS: &[&str] = &[
    "none",
    "down:0.00000001",
    "down:0.000001",
    "down:0.01",
    "down:1",
    "nearest:0.00000001",
    "nearest:0.000001",
    "nearest:0.01",
    "nearest:1",
];

impl Key {
    /// The values that real tables use, most likely first. `table` is the profile's own settings.
    pub fn real_values(self, table: &Settings) -> Vec<String> {
        let mut values: Vec<String> = self.listed().iter().map(|&value| value.into()).collect();
        match self {
            // Sources may omit the order of suits. A different order of ranks is a different shoe.
            Self::Deck => {
                let decks = table.scheme.deck.in_every_order_of_suits();
                values.extend(decks.map(|deck| deck.to_string()));
            }
            Self::Price(bet, _) => {
                let price = |profile: &Profile| profile.settings(Some(bet.game())).ok()?.get(self);
                values.extend(Profile::all().filter_map(|profile| price(&profile)));
            }
            _ => {}
        }
        values
    }

    /// Whether a record can declare this value without a flag or a profile to vouch for it.
    pub fn is_real(self, value: &str, profile: &Settings) -> bool {
        // A cap can be any amount and never gives a pass, so each round judges it separately.
        self == Self::MaxWin
            || profile.get(self).as_deref() == Some(value)
            || self.real_values(profile).iter().any(|real| real == value)
    }

    fn listed(self) -> &'static [&'static str] {
        use Key::*;
        match self {
            SeedAsKey | Committed => Encoding::WORDS,
            Reduce => &["scale", "lemire", "modulo", "remainder"],
            WordBits => &["32", "16", "52", "64"],
            FirstNonce => &["0", "1"],
            ShoeLimit => &["0"],
            Burn => &["0", "1", "by_first_card"],
            CutBoundary => super::CutBoundary::WORDS,
            Decks => &["8", "6", "4", "2", "1", "3", "5", "7"],
            Deal => game::Deal::WORDS,
            Insurance => game::Insurance::WORDS,
            InsuranceStake => game::InsuranceStake::WORDS,
            Surrender => game::Surrender::WORDS,
            Double => game::Double::WORDS,
            MaxHands => &["4", "3", "2", "1"],
            SplitBy => game::SplitBy::WORDS,
            SplitDeal => game::SplitDeal::WORDS,
            SplitPlaysFirst | SplitListedFirst => game::SplitFirst::WORDS,
            Charlie => CHARLIES,
            // A lost tie costs the player so much that it is never an innocent explanation.
            Ties => &["push"],
            SharedNonces | DealerHitsSoft17 | Peek | EvenMoney | DoubleAfterSplit
            | Split21Plays | ResplitAces | HitSplitAces | NaturalAlwaysWins | Split21IsNatural => {
                BOOLEAN
            }
            BlackjackPays => &["3:2", "6:5"],
            Win => &["2"],
            DealerDrawsWhenAllBust => game::DrawsWhenAllBust::WORDS,
            BankerThirdCard => game::BankerThirdCard::WORDS,
            Rounding => ROUNDINGS,
            Price(bet, category) => prices(bet, category),
            // Each of these has so many values that a casino could search them for a losing shoe.
            SeedBytes | ClientSeeds | Hash | Message | ByteOrder | Counter | Skip | Arrange
            | Deck | Inputs | Derive | Commitment | HashChain | HmacKey | FirstCounter
            | Generator | Seed | Passes | InitialDeck | DealFrom | DealerFrom | Cut => &[],
            MaxWin | SharedTable => &[],
        }
    }
}

/// Returns per unit, stake included, most common first. The caller adds the built-in casinos'.
fn prices(bet: Bet, category: Category) -> &'static [&'static str] {
    use Category::*;
    match (bet, category) {
        (_, Push) => &["1"],
        (Bet::Insurance, _) => &["3"],
        (Bet::Player, _) => &["2"],
        (Bet::Banker, _) => &["1.95", "1.96", "2"],
        (Bet::Tie, _) => &["9", "10"],
        (Bet::PlayerPair | Bet::BankerPair, _) => &["12"],
        (Bet::EitherPair, _) => &["6"],
        (Bet::PerfectPair, _) => &["26"],
        (_, Perfect) => &["26", "31"],
        (_, Colored) => &["13", "11", "16"],
        (_, Mixed) => &["7", "6"],
        // Many tables pay 9:1 on every way of winning 21+3.
        (_, SuitedTrips) => &["101", "10"],
        (_, StraightFlush) => &["41", "36", "31", "10"],
        (_, Trips) => &["31", "34", "26", "21", "10"],
        (_, Straight) => &["11", "10"],
        (_, Flush) => &["6", "10"],
        (_, Natural | By4) => &["2"],
        (_, By5) => &["3"],
        (_, By6) => &["5"],
        (_, By7) => &["7"],
        (_, By8) => &["11"],
        (_, By9) => &["31"],
        (_, Win | Lose) => &[],
    }
}
