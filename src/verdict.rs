//! What a run checks, and what it concludes.

keywords! {
    /// Where several apply, the last of them in this list is given.
    #[derive(Default)]
    pub enum Verdict {
        #[default]
        Pass = "pass",
        Flag = "flag",
        Overstated = "overstated",
        Incomplete = "incomplete",
        Fail = "fail",
    }
}

keywords! {
    /// How much a fault matters. The worst comes first.
    pub enum Severity { Critical = "critical", High = "high", Medium = "medium", Low = "low" }
}

/// The call or the file is wrong, so there is no verdict.
pub const BAD_INPUT: u8 = 2;

impl Verdict {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::Incomplete => 3,
            Self::Flag => 4,
            Self::Overstated => 5,
        }
    }
}

keywords! {
    pub enum Check {
        Settings = "settings",
        Commitment = "commitment",
        Chain = "chain",
        SeedPair = "seed-pair",
        Nonces = "nonces",
        ShoeLimit = "shoe-limit",
        Position = "position",
        CutCard = "cut-card",
        Cards = "cards",
        Play = "play",
        Payout = "payout",
        Shuffle = "shuffle",
        // Reported only for records that give balances.
        Balance = "balance",
        // Reported only where a recorder saw a server seed too early.
        SeedSecret = "seed-secret",
        // Reported only by a review and an audit.
        CardOdds = "card-odds",
        // Single rules, which `play` and `payout` check and an audit reports one by one.
        Soft17 = "soft-17",
        Doubles = "doubles",
        Peek = "peek",
        Surrender = "surrender",
        Splits = "splits",
        InsuranceOffer = "insurance-offer",
        Tableau = "tableau",
        Naturals = "naturals",
        Insurance = "insurance",
        PerfectPairs = "perfect-pairs",
        TwentyOnePlusThree = "21+3",
        BaccaratBets = "baccarat-bets",
        BetsAtDeal = "bets-at-deal",
        ExchangeRate = "exchange-rate",
        // An audit's own.
        ClientSeedEffect = "client-seed-effect",
        ClientSeeds = "client-seeds",
        SeedOrder = "seed-order",
        Times = "times",
        DrawBias = "draw-bias",
        DeckModel = "deck-model",
        Paytable = "paytable",
        Stakes = "stakes",
        PlanEpochs = "plan-epochs",
        PlanPhases = "plan-phases",
        PlanStakes = "plan-stakes",
        PlanHash = "plan-hash",
        PlanCounts = "plan-counts",
        FairRounds = "fair-rounds",
        RealShoes = "real-shoes",
        Claim = "claim",
        PickedSeeds = "picked-seeds",
        Live = "live",
        // Known answers only.
        Stream = "stream",
        Forgeries = "forgeries",
    }
}

impl Check {
    /// Those that every verification reports.
    pub fn of_records() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&check| check <= Self::Shuffle)
    }
}
