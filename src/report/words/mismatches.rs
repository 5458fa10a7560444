//! The wording of each way in which a record can fail.

use super::{Wording, requests, say, unfairness};
use crate::core::{Card, ClientSeed, Nonce, RecordedCard, traced_cards};
use crate::diagnose::cost_of_price;
use crate::fix::UserOption;
use crate::game::{
    Amount, Fraction, Halt, HandSoFar, Holder, Illegal, Missing, Surplus, WhichCard, decimal,
};
use crate::profile::{CutBoundary, Origin};
use crate::record::Difference;
use crate::settings::{Choice, Conflict};
use crate::text::{counted, joined, quoted};
use crate::verify::{
    ClientSeedChange, Link, Mismatch, Paid, ResolvedEpoch, SeedEvent, Topic, Whose,
};
use std::ops::RangeInclusive;

pub fn word(mismatch: &Mismatch, epoch: Option<&ResolvedEpoch>) -> Wording {
    use Mismatch::*;
    match mismatch {
        Setting(Conflict { about, declared, in_force, origin }) => {
            let by = if *origin == Origin::Given { "you gave" } else { "the profile states" };
            say(format!("the record declares {about} as {declared}, but {by} {in_force}"))
                .between(in_force, declared)
        }
        SettingChanges { of, before, now } => {
            let the = if *of == Choice::Profile { "the " } else { "" };
            say(format!("{the}{of} changes from {before} to {now} between seed pairs; no commitment binds it, so the house could have chosen it late"))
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
                    say(format!("{seed} does not hash to the hashed server seed (the commitment) that is given with it")).between(hashed, committed)
                }
                Some(hashed) if has_own_form => say(format!("{seed}, with what is committed beside it, does not hash to its commitment, so it is not what was promised"))
                    .between(hashed, committed),
                Some(hashed) => say(format!("{seed} does not hash to its commitment, so it is not the seed that was promised"))
                    .between(hashed, committed),
                None => say(format!("{seed} is not hex, so it cannot be the one that was committed to")),
            }
        }
        NotWholeDecks { order, decks } => {
            let copies = |card: &Card| order.iter().filter(|&other| other == card).count();
            let odd = Card::all().find(|card| Some(copies(card)) != decks.count().map(usize::from));
            let such_as = odd.map(|card| {
                format!(", with {} of {}", copies(&card), RecordedCard::from(card).symbol())
            });
            say(format!(
                "the order that the house committed to is not {}: it has {}{}",
                counted(decks, "whole deck"),
                counted(order.len(), "card"),
                such_as.unwrap_or_default()
            ))
        }
        NotUnderGivenCommitment { given, recorded } => {
            let wording = say("no record is under the commitment that you gave");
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
            say("the round was dealt under another commitment than its seed pair's")
                .between(due, found)
        }
        SeedUnderTwoCommitments => say(
            "an earlier seed pair had the same server seed under another commitment, so it may have been known",
        ),
        ShoeDealtAgain => say(
            "the scheme has no nonce, so this seed pair deals the same shoe every time, and it was used more than once",
        ),

        SeedLeaked(place) => say(format!(
            "the table showed a server seed while it was still secret, in {}, so a player could have known the cards",
            quoted(place)
        )),
        Misdated { event, dated, round } => {
            let what = match event {
                SeedEvent::CommitmentSeen => "the commitment was first seen",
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
            say("two records of this seed commit to different seeds as its next")
                .between(first, second)
        }
        BrokenLink(link) => broken_link(link),
        BrokenFirstLink { promised, used } => {
            say("this is not the seed that was committed to before the capture began")
                .between(promised, used)
        }
        PromisesUsedSeed => say(
            "the next commitment is that of a seed which has been used already, so its cards would be known",
        ),
        RetiredSeedIsOwn => say(
            "the seed that was retired before this pair is its own, so its cards would be known",
        ),

        NoncesAreNotShared => say(
            "the record says that other games used nonces, but the profile gives this game its own",
        ),
        NonceOfOtherBet(nonce) => {
            say(format!("nonce {nonce} is used by a round here and by another bet too"))
        }
        NonceRepeated(nonce) => {
            say(format!("nonce {nonce} is used again, but a nonce deals only one round"))
        }
        NonceUnderTwoInputs(nonce) => say(format!(
            "nonce {nonce} of one seed pair is used again under other inputs, so a round may have been dealt over"
        )),
        NonceOutOfRange { nonce, first, last } => {
            let range = last
                .map_or(format!("start at {first}"), |last| format!("run from {first} to {last}"));
            say(format!("nonce {nonce} is out of range: this seed pair's nonces {range}"))
        }
        NoncesMissing(nonces) => {
            let (missing, shoe) =
                (missing(nonces, epoch), start_of_shoe(*nonces.start(), epoch).unwrap_or_default());
            say(format!("{missing}{shoe}")).fix(UserOption::AllowGaps)
        }
        PastShoeLimit { nonce, limit } => say(format!(
            "nonce {nonce} is past the limit of {} for one seed pair",
            counted(limit, "shoe")
        )),

        PositionPastEnd(position) => {
            say(format!("position {position} is past the end of the shoe"))
        }
        InsideBurn { due, start } => {
            starts(*due, *start, format!("inside the burn of {}", counted(due, "card")))
        }
        AlreadyDealt { due, start } => {
            let why = format!("but every card before place {due} has been dealt: is it repeated?");
            starts(*due, *start, why)
        }
        PassedOver { due, start } => {
            let cards = counted(start - due, "card");
            let why =
                format!("but place {due} was next: {cards} passed over, or a round is missing");
            starts(*due, *start, why)
        }
        BehindCut { due, start } => starts(*due, *start, "behind the cut card".into()),
        NoCardsLeft => say("the shoe has no cards left for this round"),
        NoOrderFits => say("the rounds of this shoe fit it in no order that their lists allow"),
        AgainstItsList => say(
            "this shoe's rounds run the other way from the rest of their list, and a list keeps to one direction",
        ),
        StartsAfterCut { start, cut } => say(starts_after_cut(*start, *cut)),
        GivenUp { out, cut } => say(given_up(*out, *cut)),
        OtherCutSide { side, cut } => {
            let what = match side {
                CutBoundary::Past => starts_after_cut(*cut, *cut),
                _ => given_up(*cut, *cut),
            };
            say(format!(
                "{what}; other shoes end by the other reading of the cut card, and a table keeps to one"
            ))
        }

        Replay(stop) => halt(&stop.halt),
        TooManyCopies { card, most } => {
            let (card, times) = (card.symbol(), most + 1);
            say(format!("{card} comes {times} times, from a shoe that has {most} of it"))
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
        NoCardIsBurnt => say("the record shows a burn card, but this table burns none"),
        Balance { due, recorded } => {
            let (due, recorded) = (decimal(due), decimal(recorded));
            say(format!(
                "the balance is recorded as {recorded}, but the one before and this round make {due}, and the record states that nothing else used the wallet"
            ))
            .between(due, recorded)
        }
        BalanceDrifts { due, recorded } => {
            let (due, recorded) = (decimal(due), decimal(recorded));
            say(format!(
                "the balance is recorded as {recorded}, but small differences have added up: the rounds so far make {due}, and the record states that nothing else used the wallet"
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
            say("the record has an insurance bet, but the actions decline it")
        }
        InsuranceNotTaken { was_offered: false } => {
            say("the record has an insurance bet, but the rules do not offer it here")
        }
        BetListing(bet) => {
            say(format!("the record disagrees with itself on whether {bet} was placed"))
        }
        Payout { on, paid, due, .. } => payout(on, paid, due),
    }
}

fn client_seed(change: ClientSeedChange, due: &ClientSeed, found: &ClientSeed) -> Wording {
    let what = match change {
        ClientSeedChange::FromGiven => {
            "the record's client seed differs from the one that you gave"
        }
        ClientSeedChange::FromRequested => requests::OTHER_CLIENT_SEED,
        ClientSeedChange::InMidEpoch => "the client seed changes while the server seed stays",
        ClientSeedChange::UnderOneServerSeed => {
            "one server seed serves two client seeds, so it may have been known when the second was set"
        }
    };
    let characters = due.text().chars().zip(found.text().chars());
    let differs_at = 1 + characters.take_while(|(one, other)| one == other).count();
    let (used, expected) = (quoted(found.text()), quoted(due.text()));
    say(format!("{what}: {used} against {expected}, from character {differs_at}"))
        .between(due, found)
}

pub fn broken_link(link: &Link) -> Wording {
    let message =
        format!("this is not the seed that seed pair {} committed to as its next", link.from_epoch);
    let wording = if link.is_consecutive {
        say(message)
    } else {
        say(message + "; a seed pair is missing, out of order or replaced")
            .fix(UserOption::AllowGaps)
    };
    wording.between(&link.promised, &link.used)
}

pub fn missing(nonces: &RangeInclusive<Nonce>, epoch: Option<&ResolvedEpoch>) -> String {
    let (first, last) = (*nonces.start(), *nonces.end());
    let mut words = if first == last {
        format!("nonce {first} is missing")
    } else {
        format!("nonces {first} to {last} are missing")
    };
    if epoch.is_some_and(|epoch| epoch.table.first_nonce == first) {
        words += &format!(" (the protocol counts from {first})");
    }
    words
}

fn start_of_shoe(nonce: Nonce, epoch: Option<&ResolvedEpoch>) -> Option<String> {
    // A missing round may have had inputs of its own.
    let epoch = epoch.filter(|epoch| epoch.table.scheme.inputs.is_empty());
    let cards = traced_cards(&epoch?.table.scheme, &epoch?.seeds()?, nonce, 4, |_| {});
    let cards = symbols(cards.into_iter().map(RecordedCard::from));
    Some(format!("; the shoe of nonce {nonce} starts {cards}"))
}

fn starts(due: usize, start: usize, why: String) -> Wording {
    say(format!("the round starts at place {start}, {why}")).between(due, start)
}

fn starts_after_cut(start: usize, cut: usize) -> String {
    format!(
        "a round starts with {start} cards out, but the cut card, after {cut}, had ended the shoe"
    )
}

fn given_up(out: usize, cut: usize) -> String {
    format!(
        "the shoe is given up with {out} cards out, before the cut card that follows card {cut}"
    )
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
            let message = format!(
                "{card} is recorded as {shown}, but the seeds give {due} (place {place} of the shoe)"
            );
            Wording { place: Some(place), ..say(message).between(dealt, recorded) }
        }
        Halt::Inconsistent { card, seated, listed } => {
            let (card, one, other) = (which(card), seated.symbol(), listed.symbol());
            say(format!("{card} is {one} in the hand, but {other} in the record's own draw order"))
                .between(listed, seated)
        }
        Halt::OutOfCards => say("the round runs past the last card of the shoe"),
        Halt::Short(Missing::Card(card)) => {
            say(format!("the record stops before {}, which the rules call for", which(card)))
        }
        Halt::Short(Missing::Decision { ref on }) => {
            say(format!("the actions stop while {} is still in play", hand_text(on)))
        }
        Halt::Illegal(ref play) => say(illegal(play)),
        Halt::WhichEnd => say("a run of cards does not show which came from the end of the shoe"),
        Halt::Unseen => say("the round turns on a card that the record does not show"),
    }
}

fn illegal(play: &Illegal) -> String {
    match play {
        Illegal::Action { action, on, legal } => {
            let (hand, legal) = (hand_text(on), joined(legal.iter(), ", "));
            format!("the record plays \"{action}\" on {hand}, where the rules allow only {legal}")
        }
        Illegal::ActionAfterRound(action) => {
            format!("the record goes on with \"{action}\", but the round was over")
        }
        Illegal::HandGoesOn { finished, with } => {
            let more = match with {
                Surplus::Card(card) => card.symbol(),
                Surplus::Action(action) => format!("\"{action}\""),
                Surplus::Split => "a split".into(),
            };
            let hand = hand_text(finished);
            format!("the hand was finished at {hand}, but the record goes on with {more}")
        }
        Illegal::DrawsOn { holder, finished, with } => {
            let who = match holder {
                Holder::Dealer => "dealer",
                Holder::Banker => "banker",
                Holder::Run | Holder::Player | Holder::SplitHand(_) => "player",
            };
            let (card, hand) = (with.symbol(), hand_text(finished));
            format!("the {who} takes {card}, but the rules end the {who}'s hand at {hand}")
        }
        Illegal::SplitDisputed { on } => {
            format!("the actions and the hands disagree on whether {} was split", hand_text(on))
        }
        Illegal::ActionDisputed { on } => {
            format!("the round's actions and the hand's own disagree on {}", hand_text(on))
        }
    }
}

fn statement(about: Topic, recorded: &str, actual: &str) -> Wording {
    let (by_replay, by_sum) = ("the replay gives", "should be");
    let (what, but): (String, &str) = match about {
        Topic::Field(name) => (format!("\"{name}\""), by_replay),
        Topic::BurnCard => ("the burn card".into(), "the seeds give"),
        Topic::Position => ("the position".into(), by_replay),
        Topic::Hole => ("the hole card".into(), by_replay),
        Topic::InsuranceOffer => ("the offer of insurance".into(), by_replay),
        Topic::InsuranceTaken => ("the taking of insurance".into(), "the rest of the record gives"),
        Topic::EvenMoney => ("the taking of even money".into(), by_replay),
        Topic::Split => ("\"split\"".into(), by_replay),
        Topic::Doubled => ("\"doubled\"".into(), by_replay),
        Topic::HandDoubled => ("the hand's \"doubled\"".into(), by_replay),
        Topic::Action(action) => (format!("\"{action}\""), "the cards show it"),
        Topic::Loss => ("the profit".into(), "whatever was bet, these cards give"),
        Topic::HandTotal => ("the hand's total".into(), by_replay),
        Topic::HandResult => ("the hand's result".into(), by_replay),
        Topic::RoundResult => ("the result".into(), by_replay),
        Topic::Profit => ("the profit".into(), "the payout less the stakes is"),
        Topic::DealerTotal => ("the dealer's total".into(), by_replay),
        Topic::BetOutcome(bet) => (bet.to_string(), by_replay),
        Topic::BetCards(bet) => (format!("the hand behind {bet}"), by_replay),
        Topic::BetTotal => ("the total behind a side bet".into(), by_replay),
        Topic::BetRound => ("the round that a bet belongs to".into(), by_sum),
        Topic::HandStake => ("the hand's stake".into(), by_sum),
        Topic::InsuranceStake => ("the insurance stake, half the bet,".into(), by_sum),
        Topic::ExchangeRate => ("the exchange rate".into(), by_sum),
        Topic::Exchanged => ("an amount after exchange".into(), by_sum),
        Topic::Wagered => ("the amount wagered".into(), by_sum),
        Topic::Multiplier => ("the multiplier".into(), by_sum),
        Topic::SumOfParts => ("the round's payout, the sum of its parts,".into(), by_sum),
    };
    say(format!("{what} is recorded as {recorded}, but {but} {actual}")).between(actual, recorded)
}

fn payout(on: &Paid, paid: &Amount, due: &Fraction) -> Wording {
    let what = match on {
        Paid::Hand { total, outcome, stake } => {
            format!("a hand of {total} ({outcome}) with {} on it", decimal(stake))
        }
        Paid::Bet { bet, category, stake } => {
            format!("{bet} ({category}) with {} on it", decimal(stake))
        }
        Paid::DeclinedInsurance => "declined insurance".into(),
        Paid::Round(_) => "the round".into(),
    };
    let difference = match paid.meant() - due {
        over if over > Fraction::ZERO => format!("{} too much", decimal(&over)),
        under => format!("{} too little", decimal(&-under)),
    };
    // Only a recorded profit can make a payout negative.
    let did = match -&paid.value {
        over if over > Fraction::ZERO => format!("took {} more than was staked", decimal(&over)),
        _ => format!("paid {paid}"),
    };
    say(format!("{what} {did}, but should return {}: {difference}", decimal(due)))
        .between(decimal(due), paid)
}

pub fn just_under(mismatch: &Mismatch, epoch: Option<&ResolvedEpoch>) -> Wording {
    let mut wording = word(mismatch, epoch);
    wording.message +=
        ". The casino can change this price, so compare it with the one that the table showed";
    let cost = epoch.and_then(|epoch| cost_of_price(mismatch, &epoch.table));
    if let (Some((bet, cost)), Mismatch::Payout { prices, .. }) = (cost, mismatch) {
        let (price, points) = (joined(prices.first(), ""), 100.0 * cost);
        wording.message += &format!(": {price} adds {points:.4} points to the house edge on {bet}");
    }
    wording
}
