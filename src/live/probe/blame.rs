//! Whether a test caused a finding in its rounds, or only happened to be running at the time.

use super::log::{Episode, TrialOutcome};
use crate::audit::Test;
use crate::report::FindingRow;
use crate::verdict::{Check, Verdict};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum VerifiedPart {
    Cards,
    Payouts,
    Nonces,
}

/// A finding of the verification, and the episode in which its round was played.
#[derive(Clone, Copy)]
pub struct PlacedFinding<'a> {
    pub row: &'a FindingRow,
    pub episode: Option<&'a Episode>,
}

/// The part of the verification without which the test cannot pass.
pub fn rests_on(test: Test) -> Option<VerifiedPart> {
    use Test::*;
    match test {
        ParallelHits | SplitHits | OddClientSeeds | UnicodeForms | RapidRotation | SeedLocked => {
            Some(VerifiedPart::Cards)
        }
        InjectedResult | InjectedDouble | WrongSideBets => Some(VerifiedPart::Payouts),
        ReusedNonce | MovedNonce | InvalidNonce => Some(VerifiedPart::Nonces),
        _ => None,
    }
}

impl PlacedFinding<'_> {
    /// The test that the finding counts against, and the part of the verification that it fails.
    pub fn concerns(&self) -> (Test, VerifiedPart) {
        match self.row.check.check() {
            Check::Commitment | Check::Chain => (Test::SeedCommitments, VerifiedPart::Cards),
            Check::SeedPair if self.row.id.is_none() => {
                (Test::SeedCommitments, VerifiedPart::Cards)
            }
            Check::Nonces | Check::Position | Check::CutCard | Check::ShoeLimit => {
                (Test::NonceSequence, VerifiedPart::Nonces)
            }
            Check::Payout => (Test::Wallet, VerifiedPart::Payouts),
            _ => (Test::CardsVerify, VerifiedPart::Cards),
        }
    }

    pub fn part(&self) -> VerifiedPart {
        self.concerns().1
    }

    /// `None` in ordinary play.
    pub fn during(&self) -> Option<Test> {
        self.episode?.special_test()
    }

    /// Whether the requests of the test that was running could have had this effect.
    pub fn may_be_of_its_test(&self) -> bool {
        use Test::*;
        let (Some(test), impact) = (self.during(), &self.row.impact) else { return false };
        // No request tells the dealer how to draw.
        if impact.is_harmless || impact.is_dealers_draw {
            return false;
        }
        let has_failed =
            self.episode.is_some_and(|it| matches!(it.outcome, TrialOutcome::Failed(_)));
        let moves_money = matches!(
            test,
            ParallelStands
                | StandAndDouble
                | BustAndStand
                | StackedDoubles
                | StackedSplits
                | ReplayedStand
                | SettledRound
                | InjectedResult
                | InjectedDouble
                | WrongSideBets
        );
        // A blackjack or a side bet that is paid short points to the paytable.
        let is_low_price = impact.mispaid.over.is_empty() && !impact.priced_wins.is_empty();
        match self.part() {
            // A refused bet may use up a nonce, which is no fault in how it was refused.
            VerifiedPart::Nonces => {
                let is_of_race = has_failed && test.is_race() && self.row.code == "nonce-repeated";
                is_of_race || rests_on(test) == Some(VerifiedPart::Nonces)
            }
            VerifiedPart::Payouts => (has_failed || moves_money) && !is_low_price,
            VerifiedPart::Cards => {
                has_failed
                    || !matches!(
                        test,
                        WrongStakes | WrongCurrency | WrongSideBets | AfterLogout | OtherAccount
                    )
            }
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let nature = |row: &FindingRow| {
            (row.code, row.verdict, row.impact.is_dealers_draw, row.impact.mispaid.over.is_empty())
        };
        nature(self.row) == nature(other.row)
    }

    /// The test that caused this failure. `None` if the same fault also shows without such a test.
    pub fn culprit(&self, all: &[Self]) -> Option<Test> {
        let mut alike = all.iter().filter(|other| self.is_like(other));
        self.during()
            .filter(|_| self.row.verdict == Verdict::Fail && alike.all(Self::may_be_of_its_test))
    }

    /// The test during which the fault showed, unless ordinary play shows it too.
    pub fn provoked_by(&self, all: &[Self]) -> Option<Test> {
        let mut alike = all.iter().filter(|other| self.is_like(other));
        self.during().filter(|_| alike.all(|other| other.during().is_some()))
    }
}
