//! Each check of an audit under its plain name, with what it takes to pass.

use crate::game::Game;
use crate::verdict::Check;

pub struct About {
    pub check: Check,
    pub name: &'static str,
    pub criterion: &'static str,
    /// `None` if the check applies to every game.
    pub game: Option<Game>,
}

pub struct CheckGroup {
    pub title: &'static str,
    pub checks: &'static [About],
}

const fn of_any(check: Check, name: &'static str, criterion: &'static str) -> About {
    About { check, name, criterion, game: None }
}

const fn of_blackjack(check: Check, name: &'static str, criterion: &'static str) -> About {
    About { check, name, criterion, game: Some(Game::Blackjack) }
}

const fn of_baccarat(check: Check, name: &'static str, criterion: &'static str) -> About {
    About { check, name, criterion, game: Some(Game::Baccarat) }
}

#[rustfmt::skip]
pub const SECTIONS: [CheckGroup; 6] = [
    CheckGroup { title: "Seeds", checks: &[
        of_any(Check::Commitment, "Seed commitments", "Each revealed server seed hashes to the commitment shown before play."),
        of_any(Check::SeedSecret, "Secrecy of the server seed", "No answer of the table shows a server seed before it is retired."),
        of_any(Check::Chain, "Chain of seeds", "Each commitment is the one that was announced while the last seed was in use."),
        of_any(Check::SeedPair, "One seed pair at a time", "The seeds never change between one reveal and the next, and the client seed is the one that was asked for."),
        of_any(Check::Nonces, "Sequence of nonces", "The nonces count up with none missing or repeated, so no deal was thrown away."),
        of_any(Check::ShoeLimit, "Limit on shoes", "No seed pair deals more shoes than the rules allow."),
        of_any(Check::ClientSeedEffect, "Effect of the client seed", "A wrong or an empty client seed changes every sampled shoe."),
        of_any(Check::ClientSeeds, "Fresh client seeds", "Where the plan has chosen seeds, none is used twice. Any that the house could guess are noted."),
        of_any(Check::SeedOrder, "Commitment before client seed", "The recorder saw each commitment before it drew the client seed. Both come before their rounds, and the reveal after them."),
        of_any(Check::Times, "Order of times", "No round is timed earlier than the one that was dealt before it."),
    ] },
    CheckGroup { title: "Cards and play", checks: &[
        of_any(Check::Settings, "Table settings", "What the records declare agrees with the rules of this report, and does not change."),
        of_any(Check::Position, "Place in the shoe", "Each round starts at the next card. None is skipped or dealt twice."),
        of_any(Check::CutCard, "Cut card", "Each shoe is dealt up to its cut card, and no further."),
        of_any(Check::Cards, "Cards dealt", "Every recorded card is the one that the seeds give."),
        of_any(Check::Shuffle, "Design of the shuffle", "The algorithm favours no card, and leaves the house no choice of them."),
        of_any(Check::DrawBias, "Even random numbers", "By arithmetic, no number's chance is off by 1% of itself."),
        of_any(Check::DeckModel, "Number of decks", "No round has more copies of a card than the shoe holds."),
        of_any(Check::CardOdds, "Odds of the recorded cards", "Ranks and outcomes come as often as fair cards give them, at a chance of 1 in 1,000."),
        of_any(Check::Play, "Rules of play", "Every draw and every decision is one that the rules allow. Where the recorder kept them, the table offered what the rules say and did what it was asked."),
        of_blackjack(Check::Soft17, "Dealer's soft 17", "The dealer treats a soft 17 as the rules say."),
        of_blackjack(Check::Doubles, "Doubling", "A double takes one card, and follows a split only if the rules allow."),
        of_blackjack(Check::Peek, "Dealer's natural", "A dealer's natural ends the round when the rules say."),
        of_blackjack(Check::Surrender, "Surrender", "A hand is surrendered only where the rules allow."),
        of_blackjack(Check::Splits, "Splitting", "Only pairs are split, as often and in the order that the rules say."),
        of_blackjack(Check::InsuranceOffer, "Offer of insurance", "Insurance is offered and booked only when the rules say."),
        of_baccarat(Check::Tableau, "Third cards", "Player and banker draw exactly as the tableau says."),
    ] },
    CheckGroup { title: "Money", checks: &[
        of_any(Check::Payout, "Payouts", "Every payout is exactly what the cards and the paytable give. Where the recorder kept them, the bets are those that it asked for."),
        of_blackjack(Check::Naturals, "Payout of a natural", "A blackjack is paid at the table's odds."),
        of_blackjack(Check::Insurance, "Payout of insurance", "Insurance wins, at the table's odds, exactly when the dealer has a natural."),
        of_blackjack(Check::PerfectPairs, "Payout of Perfect Pairs", "Each bet is classed and paid by the player's first two cards."),
        of_blackjack(Check::TwentyOnePlusThree, "Payout of 21+3", "Each bet is classed and paid by the player's first two cards and the dealer's up-card."),
        of_baccarat(Check::BaccaratBets, "Payout of baccarat bets", "Each bet is paid by its outcome, at the table's price."),
        of_any(Check::Paytable, "Declared paytable", "The records price every way to win each bet made, as the published rules do."),
        of_blackjack(Check::BetsAtDeal, "Side bets fixed at the deal", "No later card or decision changes a side bet."),
        of_any(Check::ExchangeRate, "Exchange rate", "Every rate is exactly 1."),
        of_any(Check::Stakes, "Cards at every stake", "The seeds give the cards at two stakes or more."),
        of_any(Check::Balance, "Balances", "Each balance follows from the first one and the rounds since."),
    ] },
    CheckGroup { title: "The plan", checks: &[
        of_any(Check::PlanEpochs, "Planned size", "The capture has the planned seed pairs, each with the planned rounds."),
        of_any(Check::PlanPhases, "Planned phases", "Each phase has its planned rounds and side bets, and no other phase appears."),
        of_any(Check::PlanStakes, "Planned stakes", "Every round has the stake of its phase."),
        of_any(Check::PlanHash, "Pinned files", "Each file has the SHA-256 that the plan gives."),
        of_any(Check::PlanCounts, "Planned coverage", "Each event happened at least as often as the plan asks."),
    ] },
    CheckGroup { title: "Return and statistics", checks: &[
        of_any(Check::FairRounds, "Simulation of the rules", "On ideally shuffled cards, each bet comes within 3 standard errors of its exact return."),
        of_any(Check::RealShoes, "Simulation of the shuffle", "On the real shuffle each bet does so too, and the cards pass five tests of evenness."),
        of_any(Check::Claim, "Claimed return", "No claim is more than 0.1 points above the exact return."),
        of_any(Check::PickedSeeds, "Picked seeds", "The seeds that were served are no worse for the player, or for the real stakes, than chance allows."),
    ] },
    CheckGroup { title: "The live table", checks: &[
        of_any(Check::Live, "Tests of the live table", "Every test of the probe holds."),
    ] },
];

pub fn all() -> impl Iterator<Item = &'static About> {
    SECTIONS.iter().flat_map(|section| section.checks)
}

pub fn about(check: Check) -> Option<&'static About> {
    all().find(|about| about.check == check)
}

pub fn name(check: Check) -> &'static str {
    about(check).map_or(check.word(), |about| about.name)
}
