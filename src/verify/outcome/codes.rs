//! The code of each finding. Programs match these, so a released code never changes.
//! docs/findings.md lists them, and a test keeps that list complete.

use super::mismatch::{ClientSeedChange, Mismatch};
use super::question::Question;
use super::reason::Reason;
use crate::game::{Halt, Illegal};

impl Mismatch {
    pub fn code(&self) -> &'static str {
        use Mismatch::*;
        match self {
            Setting(_) => "setting-conflict",
            SettingChanges { .. } => "setting-changed",
            UnfairShuffle(_) => "shuffle-unfair",
            Commitment { .. } => "commitment-wrong",
            NotWholeDecks { .. } => "decks-not-whole",
            NotUnderGivenCommitment { .. } => "commitment-not-found",
            RecordsDisagree(_) => "records-disagree",
            ClientSeed { change: ClientSeedChange::UnderOneServerSeed, .. } => "server-seed-shared",
            ClientSeed { .. } => "client-seed-wrong",
            RoundCommitment { .. } => "round-commitment-wrong",
            SeedUnderTwoCommitments => "server-seed-reused",
            SharedRoundDiffers { .. } => "shared-round-differs",
            SeedOfTwoAccounts(_) => "server-seed-of-two-accounts",
            ShoeDealtAgain => "shoe-dealt-again",
            SeedLeaked(_) => "server-seed-leaked",
            Misdated { .. } => "seed-misdated",
            TwoPromises { .. } => "link-forked",
            BrokenLink(_) | BrokenFirstLink { .. } => "link-broken",
            PromisesUsedSeed => "link-to-used-seed",
            RetiredSeedIsOwn => "retired-seed-reused",
            NoncesAreNotShared => "nonce-not-shared",
            NonceOfOtherBet(_) => "nonce-of-other-bet",
            NonceRepeated(_) => "nonce-repeated",
            NonceUnderTwoInputs(_) => "nonce-under-two-inputs",
            NonceOutOfRange { .. } => "nonce-out-of-range",
            NoncesMissing(_) => "nonce-missing",
            PastShoeLimit { .. } => "shoe-limit-passed",
            PositionPastEnd(_) | NoCardsLeft => "position-past-end",
            InsideBurn { .. } => "position-inside-burn",
            AlreadyDealt { .. } => "position-already-dealt",
            PassedOver { .. } => "cards-skipped",
            NoOrderFits => "order-impossible",
            AgainstItsList => "order-reversed",
            BehindCut { .. } | StartsAfterCut { .. } => "cut-card-passed",
            GivenUp { .. } => "shoe-ended-early",
            OtherCutSide { .. } => "cut-card-inconsistent",
            Replay(stop) => match stop.halt {
                Halt::WrongCard { .. } => "card-wrong",
                Halt::Inconsistent { .. } => "card-inconsistent",
                Halt::OutOfCards | Halt::Short(_) | Halt::Unseen | Halt::WhichEnd => {
                    "round-unfinished"
                }
                Halt::Illegal(Illegal::DrawsOn { .. }) => "draw-illegal",
                Halt::Illegal(_) => "play-illegal",
            },
            TooManyCopies { .. } => "card-too-often",
            Statement { .. } => "statement-wrong",
            Copy { .. } => "copy-differs",
            NoCardIsBurnt => "burn-card-unexpected",
            Balance { .. } => "balance-wrong",
            BalanceDrifts { .. } => "balance-drifts",
            MissingFromWallet(_) => "wallet-short",
            InsuranceNotTaken { .. } => "insurance-not-taken",
            BetListing(_) => "bet-inconsistent",
            BetNotRequested(_) => "bet-not-requested",
            Disobeyed(_) => "request-disobeyed",
            Withheld(_) => "offer-withheld",
            Payout { .. } => "payout-wrong",
        }
    }
}

impl Reason {
    pub fn code(&self) -> &'static str {
        use Reason::*;
        match self {
            NoPayout => "payout-not-given",
            RunOfCards => "hands-not-given",
            NoLinks => "links-not-given",
            SchemeHasNoNonce => "scheme-has-no-nonce",
            LoneRound { .. } | SeveralPlaces => "position-unproved",
            RoundsLeftOut { .. } | NoncesLeftOut | EpochsLeftOut => "gap-allowed",
            WalletMayBeShared => "wallet-may-be-shared",
            BalancesApart => "balances-apart",
            NoSeed | SeedNotRevealed => "server-seed-not-revealed",
            WrongSeed | EarlierMismatch => "after-mismatch",
            UnknownScheme | EarlierDoubt => "after-doubt",
            NoRounds { .. } | EmptyEpoch => "rounds-not-given",
            NoCardGame { .. } => "only-other-games",
            NoCommitment => "commitment-not-given",
            Miscopied(_) => "server-seed-miscopied",
            OtherEncoding(_) => "casino-not-named",
            CommitmentNeedsMore => "commitment-needs-inputs",
            ValueMiscopied(_) | ClientSeedLostZeros(_) => "input-miscopied",
            NotASeed(_) => "server-seed-impossible",
            CommitmentFormUnknown => "commitment-form-unknown",
            SeedFitsNothing { .. } => "server-seed-unused",
            UnreadRounds(_) => "rounds-unread",
            NoNonce => "nonce-not-given",
            NoncesMayBeOthers(_) => "nonce-may-be-other-games",
            NoncesOfShortFile(_)
            | FewerRoundsThanAnnounced { .. }
            | FewerEpochsThanAnnounced { .. } => "file-short",
            RecorderMissed { .. } => "recorder-missed-rounds",
            RecorderWasCutOff(_) => "recorder-cut-off",
            LinkWithheld => "link-withheld",
            LinkMayBeHonest(_) | EpochsMissing { .. } => "seed-pair-missing",
            NotOneChain => "chain-not-joined",
            SeveralChains | NoAccount => "account-not-given",
            MayHaveSatOut => "shared-table-gap",
            TooFewCards => "cards-too-few",
            TwoPlaces(..) | OverBudget => "position-ambiguous",
            SplitOrder | WhichEnd | WhichHandDoubled | SeveralPlays => "play-ambiguous",
            StopsShort(_) => "round-stops-short",
            Unseen | DrawnCardsNotGiven => "card-unseen",
            Asks(question) => match **question {
                Question::Rounded(_) => "amount-rounded",
                Question::Doubled => "double-unstated",
                Question::Insured => "insurance-unstated",
                Question::EvenMoney => "even-money-unstated",
                Question::Surrendered => "surrender-unstated",
                Question::Column { fitting, .. } if fitting.is_staked() => "bet-column-unclear",
                Question::Column { .. } => "payout-column-unclear",
                Question::Boxes => "boxes-or-split",
                Question::SkippedRounds => "rounds-not-noted",
            },
            NoStake | NoInsuranceStake => "stake-not-given",
            JustUnderPrice(_) => "payout-just-under-price",
            Capped => "payout-capped",
            BalanceWithheld => "balance-withheld",
            BalanceNotFollowed => "balance-not-followed",
            NoBetNamed => "bet-not-named",
            OtherBoxesNotGiven => "other-boxes-not-given",
            BoxOfAnotherPlayer => "box-without-stake",
            BoxesUnclear => "boxes-unclear",
            UnpricedBet(_) => "bet-unknown",
            PayoutWithheld => "payout-withheld",
            BetWithheld => "bet-withheld",
            UnusualSettings(_) => "setting-unusual",
            UnusualInput(_) => "input-unusual",
            OfferBeyondRules(_) => "offer-beyond-rules",
            MayBeUnaffordable(_) => "offer-may-be-unaffordable",
            BetNotBooked(_) => "bet-not-booked",
            NoBasis(_) | MultiplierOfNothing => "statement-unchecked",
            RestsOnAssumption(_) | OtherSettingsFit => "setting-assumed",
        }
    }
}
