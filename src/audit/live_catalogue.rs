//! The 39 tests, numbered as in section 5 of ProvablyFair.org's LIQD audit, PF-2026-LQ01.

use crate::text::{Invalid, unknown};
use crate::verdict::{Check, Severity};

keywords! {
    pub enum Test {
        ParallelBets = "parallel-bets",
        SecondBet = "second-bet",
        ParallelHits = "parallel-hits",
        ParallelStands = "parallel-stands",
        StandAndDouble = "stand-and-double",
        RevealInPlay = "reveal-in-play",
        SplitHits = "split-hits",
        RevealAtInsurance = "reveal-at-insurance",
        BustAndStand = "bust-and-stand",
        StackedDoubles = "stacked-doubles",
        StackedSplits = "stacked-splits",
        TwoSessions = "two-sessions",
        DelayedAction = "delayed-action",
        WrongStakes = "wrong-stakes",
        WrongCurrency = "wrong-currency",
        RetriedBet = "retried-bet",
        RetriedHit = "retried-hit",
        LostAnswer = "lost-answer",
        OtherAccount = "other-account",
        AfterLogout = "after-logout",
        InjectedResult = "injected-result",
        InjectedDouble = "injected-double",
        WrongSideBets = "wrong-side-bets",
        ReusedNonce = "reused-nonce",
        MovedNonce = "moved-nonce",
        InvalidNonce = "invalid-nonce",
        SeedCommitments = "seed-commitments",
        SeedRandomness = "seed-randomness",
        FairFields = "fair-fields",
        NonceSequence = "nonce-sequence",
        CardsVerify = "cards-verify",
        HiddenCards = "hidden-cards",
        Wallet = "wallet",
        ReplayedStand = "replayed-stand",
        SettledRound = "settled-round",
        OddClientSeeds = "odd-client-seeds",
        UnicodeForms = "unicode-forms",
        RapidRotation = "rapid-rotation",
        SeedLocked = "seed-locked",
    }
}

keywords! {
    /// What is wrong with a live table. One fault may fail several tests.
    pub enum LiveFault {
        BetRace = "bet-race",
        SecondBet = "second-bet",
        ActionRace = "action-race",
        SettledRound = "settled-round",
        RevealInPlay = "reveal-in-play",
        DelayedAction = "delayed-action",
        Idempotency = "idempotency",
        WrongStakes = "wrong-stakes",
        WrongCurrency = "wrong-currency",
        WrongSideBets = "wrong-side-bets",
        OtherAccount = "other-account",
        AfterLogout = "after-logout",
        InjectedResult = "injected-result",
        InjectedDouble = "injected-double",
        ChosenNonce = "chosen-nonce",
        InvalidNonce = "invalid-nonce",
        SeedCommitments = "seed-commitments",
        SeedRandomness = "seed-randomness",
        FairFields = "fair-fields",
        NonceSequence = "nonce-sequence",
        CardsVerify = "cards-verify",
        HiddenCards = "hidden-cards",
        TimingLeak = "timing-leak",
        OddClientSeeds = "odd-client-seeds",
        UnicodeForms = "unicode-forms",
        RapidRotation = "rapid-rotation",
        // A capture can show these two as well, so they have the codes of its findings.
        SeedLeaked = "server-seed-leaked",
        WalletShort = "wallet-short",
    }
}

impl LiveFault {
    /// Whether the rounds show this same fault as a finding with that code.
    pub fn shows_as(self, code: &str) -> bool {
        self == Self::RapidRotation && code == "client-seed-wrong"
    }

    /// The id of its cause in a report.
    pub fn cause_id(self) -> String {
        match self {
            Self::SeedLeaked => Check::SeedSecret.to_string(),
            Self::WalletShort => Check::Balance.to_string(),
            _ => format!("{}.{self}", Check::Live),
        }
    }
}

impl Test {
    /// The test's number, its severity, and what the table must do.
    #[rustfmt::skip]
    pub fn about(self) -> (&'static str, Severity, &'static str) {
        use Severity::*;
        match self {
            Self::ParallelBets =>
                ("RACE-001", High, "Bets sent at once start one round at a time, and each takes one stake"),
            Self::SecondBet =>
                ("RACE-002", High, "No bet is taken while a round is in play"),
            Self::ParallelHits =>
                ("RACE-003", High, "Hits sent at once make one hand, card by card"),
            Self::ParallelStands =>
                ("RACE-004", Critical, "Stands sent at once settle the round once"),
            Self::StandAndDouble =>
                ("RACE-005", High, "Of a stand and a double sent at once, one takes effect"),
            Self::RevealInPlay =>
                ("RACE-006", Critical, "The seed of a round in play is not revealed"),
            Self::SplitHits =>
                ("RACE-007", High, "Hits sent at once after a split keep each card in one hand"),
            Self::RevealAtInsurance =>
                ("RACE-008", Critical, "The seed is not revealed while insurance is offered"),
            Self::BustAndStand =>
                ("RACE-009", Critical, "A hand that busts is not paid through a stand sent with the hit"),
            Self::StackedDoubles =>
                ("RACE-010", Critical, "Doubles sent at once add one stake"),
            Self::StackedSplits =>
                ("RACE-011", High, "Splits sent at once take only stakes that are played, and the round ends"),
            Self::TwoSessions =>
                ("RACE-013", High, "Two sessions of one account have one round in play between them"),
            Self::DelayedAction =>
                ("RACE-014", Medium, "An action meant for a finished round does not reach the next"),
            Self::WrongStakes =>
                ("BET-001", Low, "A stake that is malformed or outside the limits is refused"),
            Self::WrongCurrency =>
                ("TOKEN-001", Low, "A currency that is malformed or unknown is refused"),
            Self::RetriedBet =>
                ("IDEMP-001", High, "A bet that is retried is staked once"),
            Self::RetriedHit =>
                ("IDEMP-003", Medium, "A hit that is retried before its answer draws one card"),
            Self::LostAnswer =>
                ("IDEMP-004", Medium, "A request that is retried after its answer was lost takes effect once"),
            Self::OtherAccount =>
                ("AUTH-001", Critical, "Another account cannot act on a round"),
            Self::AfterLogout =>
                ("AUTH-002", High, "A session cannot bet after its logout"),
            Self::InjectedResult =>
                ("BET-002", Critical, "A payout or a result in the request is not obeyed"),
            Self::InjectedDouble =>
                ("BET-003", Critical, "A double stakes the first bet again, whatever amount the request names"),
            Self::WrongSideBets =>
                ("MAXWIN-001", High, "A side bet that is negative, malformed or too large wins nothing"),
            Self::ReusedNonce =>
                ("NONCE-001", Critical, "A used nonce in the request is not obeyed"),
            Self::MovedNonce =>
                ("NONCE-002", High, "A nonce ahead or behind in the request does not move the counter"),
            Self::InvalidNonce =>
                ("NONCE-003", Medium, "An invalid nonce in the request changes nothing, and shows no internals"),
            Self::SeedCommitments =>
                ("ENTROPY-001", Critical, "Each revealed seed is the one committed to, and none comes twice in the probe"),
            Self::SeedRandomness =>
                ("ENTROPY-002", High, "Server seeds are well formed, and look random"),
            Self::FairFields =>
                ("PF-001", Medium, "Each round shows the commitment, client seed and nonce that prove it"),
            Self::NonceSequence =>
                ("PF-002", High, "Nonces go up by one, with none passed over or used twice"),
            Self::CardsVerify =>
                ("PF-003", Critical, "The revealed seeds give every card, by this program's verifier"),
            Self::HiddenCards =>
                ("EXTRA-001", Critical, "No answer gives away the hole card, the next card or the seed, by content or by timing"),
            Self::Wallet =>
                ("PREC-001", Critical, "Each payout is exact, and the balance moves by just that"),
            Self::ReplayedStand =>
                ("REPLAY-001", Critical, "A stand that is sent again after the settlement pays nothing more"),
            Self::SettledRound =>
                ("REPLAY-002", High, "A settled round takes no further action"),
            Self::OddClientSeeds =>
                ("SEED-001", Low, "A long, empty or unusual client seed breaks nothing, and shows no internals"),
            Self::UnicodeForms =>
                ("SEED-002", Low, "Both Unicode forms of a client seed deal as the table shows them"),
            Self::RapidRotation =>
                ("SEED-003", High, "A bet just after a rotation is dealt from the new seed pair"),
            Self::SeedLocked =>
                ("SEED-004", Critical, "A round keeps its seed pair to its end"),
        }
    }

    pub fn number(self) -> &'static str {
        self.about().0
    }

    /// The test that a user names by its number, such as `RACE-010`, or by its id.
    pub fn named(name: &str) -> Result<Self, Invalid> {
        let by_number =
            Self::ALL.iter().find(|test| test.number().eq_ignore_ascii_case(name.trim()));
        by_number.copied().or_else(|| name.parse().ok()).ok_or_else(|| {
            let numbers: Vec<&str> = Self::ALL.iter().map(|test| test.number()).collect();
            unknown("test", name, &[&numbers, Self::WORDS].concat())
        })
    }

    /// The fault behind this test's failure, given all the tests that `have_failed`. A fault that
    /// shows when the same requests come one at a time is not a race.
    pub fn fault(self, have_failed: &[Self]) -> LiveFault {
        // Retries that are safe one after another, and fail only when sent at once, show a race.
        let race = match self {
            Self::RetriedBet => Some(Self::ParallelBets),
            Self::RetriedHit => Some(Self::ParallelHits),
            _ => None,
        };
        if let Some(race) = race.filter(|race| {
            have_failed.contains(race) && race.fault(have_failed) == race.own_fault()
        }) && !have_failed.contains(&Self::LostAnswer)
        {
            return race.own_fault();
        }
        let in_turn: &[Self] = match self {
            Self::ParallelBets | Self::TwoSessions => &[Self::SecondBet],
            Self::ParallelStands | Self::StandAndDouble | Self::StackedDoubles => {
                &[Self::ReplayedStand, Self::SettledRound]
            }
            Self::ParallelHits | Self::SplitHits | Self::BustAndStand => &[Self::SettledRound],
            _ => &[],
        };
        in_turn.iter().find(|test| have_failed.contains(test)).unwrap_or(&self).own_fault()
    }

    /// Whether the test sends requests at once.
    pub fn is_race(self) -> bool {
        matches!(self.own_fault(), LiveFault::BetRace | LiveFault::ActionRace)
            || matches!(self, Self::RevealInPlay | Self::RetriedBet | Self::RetriedHit)
    }

    /// Whether the test judges all that the probe saw, and so can fail for several causes at once.
    pub fn judges_all_play(self) -> bool {
        matches!(
            self,
            Self::SeedCommitments
                | Self::NonceSequence
                | Self::CardsVerify
                | Self::HiddenCards
                | Self::Wallet
        )
    }

    fn own_fault(self) -> LiveFault {
        match self {
            Self::ParallelBets | Self::TwoSessions => LiveFault::BetRace,
            Self::SecondBet => LiveFault::SecondBet,
            Self::ParallelHits
            | Self::ParallelStands
            | Self::StandAndDouble
            | Self::SplitHits
            | Self::BustAndStand
            | Self::StackedDoubles
            | Self::StackedSplits => LiveFault::ActionRace,
            Self::ReplayedStand | Self::SettledRound => LiveFault::SettledRound,
            Self::RevealInPlay | Self::RevealAtInsurance | Self::SeedLocked => {
                LiveFault::RevealInPlay
            }
            Self::DelayedAction => LiveFault::DelayedAction,
            Self::RetriedBet | Self::RetriedHit | Self::LostAnswer => LiveFault::Idempotency,
            Self::WrongStakes => LiveFault::WrongStakes,
            Self::WrongCurrency => LiveFault::WrongCurrency,
            Self::WrongSideBets => LiveFault::WrongSideBets,
            Self::OtherAccount => LiveFault::OtherAccount,
            Self::AfterLogout => LiveFault::AfterLogout,
            Self::InjectedResult => LiveFault::InjectedResult,
            Self::InjectedDouble => LiveFault::InjectedDouble,
            Self::ReusedNonce | Self::MovedNonce => LiveFault::ChosenNonce,
            Self::InvalidNonce => LiveFault::InvalidNonce,
            Self::SeedCommitments => LiveFault::SeedCommitments,
            Self::SeedRandomness => LiveFault::SeedRandomness,
            Self::FairFields => LiveFault::FairFields,
            Self::NonceSequence => LiveFault::NonceSequence,
            Self::CardsVerify => LiveFault::CardsVerify,
            Self::HiddenCards => LiveFault::HiddenCards,
            Self::Wallet => LiveFault::WalletShort,
            Self::OddClientSeeds => LiveFault::OddClientSeeds,
            Self::UnicodeForms => LiveFault::UnicodeForms,
            Self::RapidRotation => LiveFault::RapidRotation,
        }
    }
}
