//! The wording of each way in which a record can fail.

use super::payouts::wrong_payout;
use super::settings::{clause, clauses};
use super::{Scene, Wording, requests, say, unfairness};
use crate::core::{Card, ClientSeed, Nonce, RecordedCard, traced_cards};
use crate::diagnose::cost_of_price;
use crate::fix::UserOption;
use crate::game::{Halt, HandSoFar, Holder, Illegal, Missing, Surplus, WhichCard, decimal};
use crate::profile::{CutBoundary, Key, Origin};
use crate::record::Difference;
use crate::settings::{Choice, Conflict, SettingChange};
use crate::text::{counted, joined, quoted, spaced};
use crate::verify::{ClientSeedChange, Link, Mismatch, ResolvedEpoch, SeedEvent, Topic, Whose};
use std::ops::RangeInclusive;

const PART_OF_HISTORY: &str = "If these files are only part of your history, allow gaps.";

pub(super) fn word(mismatch: &Mismatch, scene: Scene) -> Wording {
    use Mismatch::*;
    let epoch = scene.epoch;
    match mismatch {
        Setting(Conflict { about, declared, in_force, origin }) => {
            let by = if *origin == Origin::Given { "you said" } else { "the casino's rules say" };
            let [declared_words, in_force_words] =
                [declared, in_force].map(|value| setting(*about, value));
            say(format!("the file says that {declared_words}, but {by} that {in_force_words}"))
                .between(in_force, declared)
        }
        SettingChanges { of, before, now } => {
            let [first, later] = [before, now].map(|value| setting(*of, value));
            say(format!("the rules change between seed pairs: first {first}, and then {later}. The hashed server seed does not fix the rules, so the casino could have changed them after seeing the cards"))
                .between(before, now)
        }
        UnfairShuffle(how) => say(unfairness(how)),

        Commitment { whose, hashed, committed } => {
            let seed = match whose {
                Whose::Epoch => "the server seed",
                Whose::RetiredSeed => "the seed before this pair",
            };
            let has_own_form = epoch.is_some_and(|epoch| epoch.table.scheme.commitment.is_some());
            match hashed {
                // A person may have copied the two from different seed pairs.
                Some(hashed) if epoch.is_some_and(ResolvedEpoch::has_typed_seed) => {
                    say(format!("{seed} does not match the hashed server seed that is given with it")).between(hashed, committed)
                }
                Some(hashed) if has_own_form => say(format!("{seed} and the values that go with it do not match the hashed server seed, so they are not what the casino promised"))
                    .between(hashed, committed),
                Some(hashed) => say(format!("{seed} does not match the hashed server seed, so it is not the seed that the casino promised"))
                    .between(hashed, committed),
                None => say(format!("{seed} has characters other than 0-9 and a-f, so it cannot be the seed that this casino promised")),
            }
        }
        NotWholeDecks { order, decks } => {
            let copies = |card: &Card| order.iter().filter(|&other| other == card).count();
            let odd = Card::all().find(|card| Some(copies(card)) != decks.count().map(usize::from));
            let such_as = odd.map(|card| {
                format!(", with {} of {}", copies(&card), RecordedCard::from(card).symbol())
            });
            say(format!(
                "the cards that the casino promised to shuffle are not {}: it has {}{}",
                counted(decks, "whole deck"),
                counted(order.len(), "card"),
                such_as.unwrap_or_default()
            ))
        }
        NotUnderGivenCommitment { given, recorded } => {
            let wording = say("no bet in the files has the hashed server seed that you gave");
            match recorded {
                Some(recorded) => wording.between(given, recorded),
                None => wording,
            }
        }
        RecordsDisagree(fields) => {
            say(format!("two records of this seed pair disagree on {}", joined(fields, " and ")))
        }
        ClientSeed { change, due, found } => client_seed(*change, due, found),
        RoundCommitment { due, found } => {
            say("the hand has a different hashed server seed from the rest of its seed pair")
                .between(due, found)
        }
        SeedUnderTwoCommitments => say(
            "this server seed was used before, with another hash, so its cards may have been known",
        ),
        SharedRoundDiffers { nonce, with } => say(format!(
            "the round at nonce {nonce} is not the same in {}: its boxes or its dealer's cards differ, although both were dealt from one shoe",
            other_account(with)
        )),
        SeedOfTwoAccounts(other) => {
            let other = other_account(other);
            say(format!("this server seed was also used for {other}, so once either player had revealed it, the other's cards could be known"))
                .advise("If these players sat at one table, say that the table is shared.")
                .fix(SettingChange::setting(Key::SharedTable, true).fix())
        }
        ShoeDealtAgain => say(
            "this seed pair was used more than once. The casino uses no nonce, so it dealt the same cards each time",
        ),

        SeedLeaked(place) => say(format!(
            "the table showed a server seed while it was still secret, in {}, so a player could have known the cards",
            quoted(place)
        )),
        Misdated { event, dated, round } => {
            let what = match event {
                SeedEvent::CommitmentSeen => "the hashed server seed was first seen",
                SeedEvent::ClientSeedDrawn => "the client seed was drawn",
                SeedEvent::Revealed => "the server seed was revealed",
            };
            let (side, harm) = match event {
                SeedEvent::Revealed => ("before", "its cards may have been known"),
                _ => ("after", "the seed may have been picked after the bets"),
            };
            say(format!(
                "{what} at {dated}, {side} a round that it dealt at {round}. Unless a clock is wrong, {harm}"
            ))
        }

        TwoPromises { first, second } => {
            say("two records of this seed pair promise different next seeds").between(first, second)
        }
        BrokenLink(link) => broken_link(link, epoch),
        BrokenFirstLink { promised, used } => {
            say("this is not the seed that the casino promised before the capture began")
                .between(promised, used)
        }
        PromisesUsedSeed => {
            say("the seed that is promised next has been used already, so its cards would be known")
        }
        RetiredSeedIsOwn => {
            say("this server seed was revealed before it was used, so its cards would be known")
        }

        NoncesAreNotShared => say(
            "the file says that other games used some nonces, but at this casino this game has its own",
        ),
        NonceOfOtherBet(nonce) => {
            say(format!("nonce {nonce} is used by a hand here and by another bet too"))
        }
        NonceRepeated(nonce) => {
            say(format!("nonce {nonce} is used twice, but each nonce may deal only one hand"))
        }
        NonceUnderTwoInputs(nonce) => say(format!(
            "nonce {nonce} is used twice with the same seeds and different further values, so a hand may have been dealt again"
        )),
        NonceOutOfRange { nonce, first, last } => {
            let range = last
                .map_or(format!("start at {first}"), |last| format!("run from {first} to {last}"));
            say(format!("nonce {nonce} is out of range: this seed pair's nonces {range}"))
        }
        NoncesMissing(nonces) => {
            let (missing, shoe) =
                (missing(nonces), start_of_shoe(*nonces.start(), epoch).unwrap_or_default());
            let first =
                epoch.map(|epoch| epoch.table.first_nonce).filter(|first| first == nonces.start());
            let counts =
                joined(first.map(|first| format!(" (this casino counts from {first})")), "");
            advise_on_gap(
                say(format!("{missing}{counts}, so a deal may have been thrown away{shoe}")),
                epoch,
            )
        }
        PastShoeLimit { nonce, limit } => say(format!(
            "nonce {nonce} is past the limit of {} for one seed pair",
            counted(limit, "shoe")
        )),

        PositionPastEnd(position) => {
            say(format!("position {position} is past the end of the shoe"))
        }
        InsideBurn { due, start } => {
            starts(*due, *start, format!("but the table burns {} first", counted(due, "card")))
        }
        AlreadyDealt { due, start } => {
            let why = format!("but {due} had been dealt already. Is the hand listed twice?");
            starts(*due, *start, why)
        }
        PassedOver { due, start } => {
            let cards = counted(start - due, "card");
            let why = format!(
                "but only {due} had been dealt, so the dealer skipped {cards} or a hand is missing"
            );
            starts(*due, *start, why)
        }
        BehindCut { due, start } => starts(*due, *start, "which is past the cut card".into()),
        NoCardsLeft => say("the shoe has no cards left for this hand"),
        NoOrderFits => {
            say("the hands of this shoe do not fit it in the order listed, or in reverse")
        }
        AgainstItsList => say(
            "the hands of this shoe are listed in the opposite order from the rest. A file may list its hands oldest first or newest first, but not both",
        ),
        StartsAfterCut { start, cut } => say(starts_after_cut(*start, *cut)),
        GivenUp { out, cut } => say(given_up(*out, *cut)),
        OtherCutSide { side, cut } => {
            let what = match side {
                CutBoundary::Past => starts_after_cut(*cut, *cut),
                _ => given_up(*cut, *cut),
            };
            say(format!(
                "{what}. Other shoes treat the cut card the other way, and a table must always do the same"
            ))
        }

        Replay(stop) => halt(&stop.halt),
        TooManyCopies { card, most } => {
            let (card, times) = (card.symbol(), most + 1);
            say(format!("{card} appears {times} times, but the shoe has only {most}"))
        }
        Statement { about, recorded, actual } => statement(*about, recorded, actual),
        Copy { of, difference: Difference { field, copy, own } } => {
            let which =
                of.as_ref().map_or("a copy".into(), |of| format!("the copy {}", quoted(of)));
            let own = own.as_deref().unwrap_or_default();
            let (in_copy, in_round) = (quoted(copy), quoted(own));
            say(format!(
                "{which} gives {field} as {in_copy}, but the round itself gives {in_round}"
            ))
            .between(own, copy)
        }
        NoCardIsBurnt => say("a burn card is shown, but this table burns none"),
        Balance { due, recorded } => {
            let (due, recorded) = (decimal(due), decimal(recorded));
            say(format!(
                "the balance is {recorded}, but should be {due} after this hand. The file says that nothing else used the wallet"
            ))
            .between(due, recorded)
        }
        BalanceDrifts { due, recorded } => {
            let (due, recorded) = (decimal(due), decimal(recorded));
            say(format!(
                "the balance is {recorded}, but should be {due}: small differences have added up. The file says that nothing else used the wallet"
            ))
            .between(due, recorded)
        }
        MissingFromWallet(sum) => say(format!(
            "the recorder saw {} leave the wallet that no round accounts for",
            decimal(sum)
        )),
        BetNotRequested(bet) => {
            say(format!("the round has a bet on {bet}, which was not asked for"))
        }
        Disobeyed(disobedience) => requests::word(disobedience),
        Withheld(offer) => say(format!(
            "the table did not offer {}, which the rules allow",
            requests::offer(offer)
        )),
        InsuranceNotTaken { was_offered: true } => {
            say("there is an insurance bet, but insurance was declined")
        }
        InsuranceNotTaken { was_offered: false } => {
            say("there is an insurance bet, but the rules do not offer insurance on this hand")
        }
        BetListing(bet) => {
            say(format!("the file contradicts itself on whether the bet {bet} was placed"))
        }
        Payout { on, paid, due, .. } => wrong_payout(on, paid, due, scene),
    }
}

fn setting(of: Choice, value: &str) -> String {
    clause(&SettingChange { of, value: value.into() })
}

fn client_seed(change: ClientSeedChange, due: &ClientSeed, found: &ClientSeed) -> Wording {
    let what = match change {
        ClientSeedChange::FromGiven => {
            "the client seed in the file differs from the one that you gave"
        }
        ClientSeedChange::FromRequested => requests::OTHER_CLIENT_SEED,
        ClientSeedChange::InMidEpoch => {
            "the client seed changes while the server seed stays the same"
        }
        ClientSeedChange::UnderOneServerSeed => {
            "one server seed is used with two client seeds, so it may have been known when the second was set"
        }
    };
    let characters = due.text().chars().zip(found.text().chars());
    let differs_at = 1 + characters.take_while(|(one, other)| one == other).count();
    let (used, expected) = (quoted(found.text()), quoted(due.text()));
    say(format!("{what}: {used} instead of {expected} (they differ from character {differs_at})"))
        .between(due, found)
}

fn other_account(name: &Option<String>) -> String {
    name.as_ref()
        .map_or("records with no account".into(), |name| format!("the account {}", quoted(name)))
}

fn advise_on_gap(wording: Wording, epoch: Option<&ResolvedEpoch>) -> Wording {
    if epoch.is_some_and(super::is_in_a_log) {
        wording.advise(super::reasons::WHOLE_LOG)
    } else {
        wording.advise(PART_OF_HISTORY).fix(UserOption::AllowGaps)
    }
}

pub fn broken_link(link: &Link, epoch: Option<&ResolvedEpoch>) -> Wording {
    let message =
        format!("this is not the seed that seed pair {} promised as its next", link.from_epoch);
    let wording = if link.is_consecutive {
        say(message)
    } else {
        let wording = say(message + ", so a seed pair is missing, out of order or replaced");
        // Allowing gaps in a log of several players would hide a replaced seed.
        if epoch.is_some_and(ResolvedEpoch::may_be_of_any_player) {
            wording.advise(super::reasons::ONE_PLAYER_OR_SEVERAL)
        } else {
            advise_on_gap(wording, epoch)
        }
    };
    wording.between(&link.promised, &link.used)
}

pub fn missing(nonces: &RangeInclusive<Nonce>) -> String {
    match (*nonces.start(), *nonces.end()) {
        (first, last) if first == last => format!("nonce {first} is missing"),
        (first, last) => format!("nonces {first} to {last} are missing"),
    }
}

fn start_of_shoe(nonce: Nonce, epoch: Option<&ResolvedEpoch>) -> Option<String> {
    // A missing round may have had inputs of its own.
    let epoch = epoch.filter(|epoch| epoch.table.scheme.inputs.is_empty());
    let cards = traced_cards(&epoch?.table.scheme, &epoch?.seeds()?, nonce, 4, |_| {});
    let cards = symbols(cards.into_iter().map(RecordedCard::from));
    Some(format!(". Nonce {nonce} would have dealt {cards}"))
}

fn starts(due: usize, start: usize, why: String) -> Wording {
    say(format!("the hand starts after {} of the shoe, {why}", counted(start, "card")))
        .between(due, start)
}

fn starts_after_cut(start: usize, cut: usize) -> String {
    format!("a hand starts after {start} cards, but the cut card had ended the shoe after {cut}")
}

fn given_up(out: usize, cut: usize) -> String {
    format!("the shoe was changed after {out} cards, but the cut card comes after {cut}")
}

fn symbols(cards: impl IntoIterator<Item = RecordedCard>) -> String {
    joined(cards.into_iter().map(RecordedCard::symbol), " ")
}

fn hand_text(hand: &HandSoFar) -> String {
    format!("{} ({})", symbols(hand.cards.iter().copied()), hand.total)
}

fn which(card: WhichCard) -> String {
    const ORDINALS: [&str; 8] =
        ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    let ordinal = ORDINALS
        .get(card.nth)
        .map_or_else(|| format!("number {}", card.nth + 1), ToString::to_string);
    match card.holder {
        Holder::Run => format!("the {ordinal} card"),
        Holder::Player => format!("the player's {ordinal} card"),
        Holder::SplitHand(hand) => format!("split hand {}'s {ordinal} card", hand + 1),
        Holder::Dealer => format!("the dealer's {ordinal} card"),
        Holder::Banker => format!("the banker's {ordinal} card"),
    }
}

pub fn halt(halt: &Halt) -> Wording {
    match *halt {
        Halt::WrongCard { card, place, dealt, recorded } => {
            let (card, shown, due) =
                (which(card), recorded.symbol(), RecordedCard::from(dealt).symbol());
            let message = format!("{card} should have been {due}, not {shown}");
            Wording { place: Some(place), ..say(message).between(dealt, recorded) }
        }
        Halt::Inconsistent { card, seated, listed } => {
            let (card, one, other) = (which(card), seated.symbol(), listed.symbol());
            say(format!("{card} is {one} in the hand, but {other} in the list of cards as dealt"))
                .between(listed, seated)
        }
        Halt::OutOfCards => say("the hand needs more cards than the shoe has left"),
        Halt::Short(Missing::Card(card)) => {
            say(format!("the hand is unfinished: the rules call for {}", which(card)))
        }
        Halt::Short(Missing::Decision { ref on }) => {
            say(format!("the decisions stop while {} is still in play", hand_text(on)))
        }
        Halt::Illegal(ref play) => say(illegal(play)),
        Halt::WhichEnd => {
            say("one list of cards does not show which came from the end of the shoe")
        }
        Halt::Unseen => say("the result depends on a card that was not given"),
    }
}

fn illegal(play: &Illegal) -> String {
    match play {
        Illegal::Action { action, on, legal } => {
            let (hand, legal) = (hand_text(on), joined(legal.iter(), ", "));
            format!("\"{action}\" was played on {hand}, but the rules allow only {legal}")
        }
        Illegal::ActionAfterRound(action) => {
            format!("\"{action}\" was played after the hand was over")
        }
        Illegal::HandGoesOn { finished, with } => {
            let more = match with {
                Surplus::Card(card) => card.symbol(),
                Surplus::Action(action) => format!("\"{action}\""),
                Surplus::Split => "a split".into(),
            };
            let hand = hand_text(finished);
            format!("the hand was finished at {hand}, but goes on with {more}")
        }
        Illegal::DrawsOn { holder, finished, with } => {
            let who = match holder {
                Holder::Dealer => "dealer",
                Holder::Banker => "banker",
                Holder::Run | Holder::Player | Holder::SplitHand(_) => "player",
            };
            let (card, hand) = (with.symbol(), hand_text(finished));
            format!("the {who} took {card}, but the rules say that the {who} must stop at {hand}")
        }
        Illegal::SplitDisputed { on } => {
            format!("the decisions and the cards disagree on whether {} was split", hand_text(on))
        }
        Illegal::ActionDisputed { on } => {
            format!("two lists of decisions disagree on how {} was played", hand_text(on))
        }
    }
}

fn statement(about: Topic, recorded: &str, actual: &str) -> Wording {
    let (by_replay, by_sum) = ("the cards give", "should be");
    let (what, but): (String, &str) = match about {
        Topic::Field(name) => (format!("\"{name}\""), by_replay),
        Topic::BurnCard => ("the burn card".into(), "the seeds give"),
        Topic::Position => ("the position".into(), by_replay),
        Topic::Hole => ("the hole card".into(), by_replay),
        Topic::InsuranceOffer => ("the offer of insurance".into(), by_replay),
        Topic::InsuranceTaken => ("the taking of insurance".into(), "the other details give"),
        Topic::EvenMoney => ("the taking of even money".into(), by_replay),
        Topic::Split => ("\"split\"".into(), by_replay),
        Topic::Doubled => ("\"doubled\"".into(), by_replay),
        Topic::HandDoubled => ("the hand's \"doubled\"".into(), by_replay),
        Topic::Action(action) => (format!("\"{action}\""), "the cards show it"),
        Topic::Loss => ("the profit".into(), "whatever was bet, these cards give"),
        Topic::HandTotal => ("the hand's total".into(), by_replay),
        Topic::HandResult => ("the hand's result".into(), by_replay),
        Topic::RoundResult => ("the result".into(), by_replay),
        Topic::Profit => ("the profit".into(), "the payout minus the bets is"),
        Topic::DealerTotal => ("the dealer's total".into(), by_replay),
        Topic::BetOutcome(bet) => (bet.to_string(), by_replay),
        Topic::BetCards(bet) => (format!("the hand behind {bet}"), by_replay),
        Topic::BetTotal => ("the total behind a side bet".into(), by_replay),
        Topic::BetRound => ("the round that a bet belongs to".into(), by_sum),
        Topic::HandStake => ("the hand's bet".into(), by_sum),
        Topic::InsuranceStake => {
            ("the insurance bet, which is half of the main bet,".into(), by_sum)
        }
        Topic::ExchangeRate => ("the exchange rate".into(), by_sum),
        Topic::Exchanged => ("an amount after exchange".into(), by_sum),
        Topic::Wagered => ("the total bet".into(), by_sum),
        Topic::Multiplier => ("the multiplier".into(), by_sum),
        Topic::SumOfParts => ("the total payout".into(), by_sum),
    };
    say(format!("{what} is given as {recorded}, but {but} {actual}")).between(actual, recorded)
}

pub(super) fn just_under(mismatch: &Mismatch, scene: Scene) -> Wording {
    let mut wording = word(mismatch, scene);
    wording.message += ". The casino can change these odds";
    let cost = scene.epoch.and_then(|epoch| cost_of_price(mismatch, &epoch.table));
    if let (Some((bet, cost)), Mismatch::Payout { prices, .. }) = (cost, mismatch) {
        let (price, points, bet) = (clauses(prices.first()), 100.0 * cost, spaced(bet));
        wording.message +=
            &format!(". If {price}, that adds {points:.4} points to the house edge on {bet}");
    }
    wording.advise("Compare that payout with the odds that the table showed.")
}
