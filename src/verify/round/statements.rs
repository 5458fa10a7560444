//! Checks a record's secondary statements, such as totals and results, against the replay.

use crate::core::RecordedCard;
use crate::game::blackjack::{Action, Outcome, Turn};
use crate::game::{Amount, Bet, BlackjackRound, Category, Fraction, Hand, Played, Rules, Unseen};
use crate::record::{Difference, Evidence, Reported, Round, RoundCopy, Statement};
use crate::text::{counted, joined};
use crate::verdict::Check;
use crate::verify::{Checked, Mismatch, Reason, Topic};
use std::fmt::Display;

/// The combined result of the round's statements that belong to this check.
pub fn check(id: Check, evidence: &Evidence, played: Option<&Played>, rules: &Rules) -> Checked {
    let mut all = Checked::Passed;
    for &statement in &evidence.statements {
        if belongs_to(statement, played.is_some()) == id {
            all = all.and(
                check_one(statement, evidence.round, played, rules)
                    .unwrap_or_else(Checked::NotChecked),
            );
        }
    }
    all
}

fn belongs_to(statement: Statement, is_played: bool) -> Check {
    use Statement::*;
    match statement {
        // In a plain list of cards, only the play tells which is the hole card.
        Hole(_) if is_played => Check::Cards,
        CopyOfDeal(..) => Check::Cards,
        Hole(_) | InsuranceOffered(_) | Insured(_) | EvenMoney(_) | InsuranceBet | Split(_)
        | Doubled(_) | SomeHandDoubled | Mentioned(..) | HandDoubled(..) | HandTotal(..)
        | HandResult(..) | RoundResult(..) | DealerTotal(_) | DealerResult(_) | UpCardTotal(_)
        | OfBaccarat(_) | CardsUsed(_) => Check::Play,
        HandStake { .. }
        | CopyOfMoney(..)
        | BetCategory(..)
        | BetResult(..)
        | BetCards(..)
        | BetTotal(..)
        | BetRound { .. }
        | ExchangeRate(_)
        | Exchanged { .. }
        | BetMislisted(_)
        | BetNotRequested(_)
        | BetRequested(_) => Check::Payout,
    }
}

impl From<Unseen> for Reason {
    fn from(_: Unseen) -> Self {
        Self::Unseen
    }
}

fn check_one(
    statement: Statement,
    record: &Round,
    played: Option<&Played>,
    rules: &Rules,
) -> Result<Checked, Reason> {
    let played = || played.ok_or(Reason::SeveralPlays);
    let round = || played()?.with_hands().ok_or(Reason::SeveralPlays);
    let opening =
        |bet| Ok::<_, Reason>(played()?.with_hands().ok_or(Reason::NoBasis(bet))?.opening);
    Ok(match statement {
        Statement::Hole(hole) => {
            let dealt = *round()?.dealer.cards().get(1).ok_or(Unseen)?;
            pass_if(hole.fits(dealt), Topic::Hole, hole, dealt)
        }
        Statement::InsuranceOffered(offered) => {
            same(Topic::InsuranceOffer, offered, round()?.insurance_offered)
        }
        Statement::Insured(insured) => same(Topic::InsuranceTaken, insured, round()?.insured),
        Statement::EvenMoney(taken) => same(Topic::EvenMoney, taken, round()?.took_even_money),
        Statement::InsuranceBet if round()?.insured => Checked::Passed,
        Statement::InsuranceBet => {
            Mismatch::InsuranceNotTaken { was_offered: round()?.insurance_offered }.into()
        }
        Statement::Split(split) => same(Topic::Split, split, round()?.is_split()),
        Statement::Doubled(doubled) => same(Topic::Doubled, doubled, is_doubled(round()?)),
        Statement::SomeHandDoubled if is_doubled(round()?) => Checked::Passed,
        Statement::SomeHandDoubled => Reason::WhichHandDoubled.into(),
        Statement::HandDoubled(at, doubled) => {
            same(Topic::HandDoubled, doubled, round()?.hands()[at].doubled)
        }
        Statement::Mentioned(action, times) => mentioned(round()?, action, times, record),
        Statement::HandTotal(at, total) => {
            let hand = &round()?.hands()[at];
            // A person may count a soft hand's ace as 1.
            let is_low =
                record.is_notes() && hand.is_soft() && total == u64::from(hand.total() - 10);
            pass_if(
                is_low || total == u64::from(hand.total()),
                Topic::HandTotal,
                total,
                hand.total(),
            )
        }
        Statement::HandResult(at, result)
            if record.is_notes() && is_loose_name(round()?, at, result) =>
        {
            Checked::Passed
        }
        Statement::HandResult(at, result) => hand_result(round()?, at, result, rules)?,
        Statement::RoundResult(result) => match played()? {
            Played::Blackjack(round) => {
                let mut hands = 0..round.hands().len();
                if record.is_notes() && hands.any(|at| is_loose_name(round, at, result)) {
                    return Ok(Checked::Passed);
                }
                round_result(round, result, rules)?
            }
            played @ Played::Baccarat(_) => baccarat_result(played, result, record)?,
        },
        Statement::DealerTotal(_) if round()?.turn != Turn::Over && record.is_notes() => {
            return Err(Reason::Unseen);
        }
        Statement::DealerTotal(total) => {
            same(Topic::DealerTotal, total, round()?.dealer.total().into())
        }
        Statement::DealerResult(result) => dealer_result(round()?, result)?,
        Statement::UpCardTotal(total) => {
            same(Topic::DealerTotal, total, Hand::of(&[round()?.dealer.first()]).total().into())
        }
        Statement::OfBaccarat(fact) => {
            let actual = fact.as_in(played()?.with_sides().ok_or(Reason::SeveralPlays)?)?;
            let ((field, recorded), (_, actual)) = (fact.spelt(), actual.spelt());
            same(Topic::Field(field), recorded, actual)
        }
        Statement::CardsUsed(count) => {
            same(Topic::Field("cards_used"), count, played()?.cards_used()? as u64)
        }
        Statement::CopyOfDeal(copy, round) => agrees(copy, copy.differences_in_deal(round).next()),
        Statement::CopyOfMoney(copy, round) => {
            agrees(copy, copy.differences_in_money(round).next())
        }
        Statement::HandStake { hand, round } => same_amount(Topic::HandStake, hand, round),
        Statement::BetCategory(bet, category) => {
            same(Topic::BetOutcome(bet), category, played()?.category(bet)?)
        }
        Statement::BetResult(bet, result) => bet_result(bet, result, played()?.category(bet)?),
        Statement::BetCards(bet, cards) => bet_cards(bet, cards, opening(bet)?),
        Statement::BetTotal(bet, total) => {
            same(Topic::BetTotal, total, Hand::of(&opening(bet)?).total().into())
        }
        Statement::BetRound { named, round } => same(Topic::BetRound, named, round),
        Statement::ExchangeRate(rate) => {
            pass_if(rate.matches(&Fraction::ONE), Topic::ExchangeRate, rate, 1)
        }
        Statement::Exchanged { exchanged, own } => same_amount(Topic::Exchanged, exchanged, own),
        Statement::BetMislisted(bet) => Mismatch::BetListing(bet).into(),
        Statement::BetNotRequested(bet) => Mismatch::BetNotRequested(bet).into(),
        Statement::BetRequested(bet) => Reason::BetNotBooked(bet).into(),
    })
}

pub fn pass_if(is_ok: bool, about: Topic, recorded: impl Display, actual: impl Display) -> Checked {
    if is_ok { Checked::Passed } else { wrong(about, recorded, actual) }
}

pub fn wrong(about: Topic, recorded: impl Display, actual: impl Display) -> Checked {
    Mismatch::Statement { about, recorded: recorded.to_string(), actual: actual.to_string() }.into()
}

pub fn same<T: PartialEq + Display>(about: Topic, recorded: T, actual: T) -> Checked {
    pass_if(recorded == actual, about, recorded, actual)
}

fn same_amount(about: Topic, recorded: &Amount, other: &Amount) -> Checked {
    pass_if(recorded.is_same_as(other), about, recorded, other)
}

fn agrees(copy: &RoundCopy, difference: Option<Difference>) -> Checked {
    difference.map_or(Checked::Passed, |difference| {
        Mismatch::Copy { of: copy.of.clone(), difference }.into()
    })
}

fn is_doubled(round: &BlackjackRound<RecordedCard>) -> bool {
    round.hands().iter().any(|hand| hand.doubled)
}

fn mentioned(
    round: &BlackjackRound<RecordedCard>,
    action: Action,
    times: usize,
    record: &Round,
) -> Checked {
    let hands = round.hands().iter();
    let (taken, needed) = match action {
        // People also call the card that a double takes a hit.
        Action::Hit => {
            let is_said =
                record.actions().contains(&Action::Double) || record.doubled == Some(true);
            let may_be_hit =
                |hand: &&Hand<RecordedCard>| !hand.doubled || (is_said && !round.is_split());
            (hands.filter(may_be_hit).map(|hand| hand.size() - 2).sum(), times)
        }
        Action::Double => (hands.filter(|hand| hand.doubled).count(), times),
        // Each hand of a split may repeat what came before it.
        Action::Split => (hands.len() - 1, 1),
        Action::Surrender => (round.surrendered.into(), 1),
        Action::Insurance => (round.insured.into(), 1),
        Action::EvenMoney => (round.took_even_money.into(), 1),
        Action::Stand | Action::NoInsurance => return Checked::Passed,
    };
    let in_words = |count| counted(count, "time");
    pass_if(taken >= needed, Topic::Action(action), in_words(times), in_words(taken))
}

/// People call any 21 a blackjack, and a surrender a loss.
fn is_loose_name(round: &BlackjackRound<RecordedCard>, at: usize, result: Reported) -> bool {
    match result {
        Reported::Blackjack => round.hands()[at].total() == 21,
        Reported::Lose => round.surrendered,
        Reported::Bust => round.dealer.is_bust(),
        _ => false,
    }
}

/// Where the dealer had no need to draw, the word may be about the player's own hand.
fn dealer_result(
    round: &BlackjackRound<RecordedCard>,
    result: Reported,
) -> Result<Checked, Reason> {
    let fits = |hand: &Hand<RecordedCard>| match result {
        Reported::Bust => hand.is_bust(),
        Reported::Blackjack => hand.total() == 21,
        _ => false,
    };
    if fits(&round.dealer) || (round.dealer.size() <= 2 && round.hands().iter().all(fits)) {
        return Ok(Checked::Passed);
    } else if round.turn != Turn::Over {
        return Err(Reason::Unseen);
    }
    Ok(wrong(Topic::DealerTotal, result, round.dealer.total()))
}

/// A person may label a round by any of its bets. A casino's label needs a round with only one.
fn baccarat_result(played: &Played, result: Reported, record: &Round) -> Result<Checked, Reason> {
    if record.bets().count() > 1 && !record.is_notes() {
        return Err(Reason::NoBetNamed);
    }
    let mut checked = Err(Reason::NoBetNamed);
    for bet in record.bets().filter_map(|(name, _)| name.known()) {
        if !checked.as_ref().is_ok_and(Checked::is_passed) {
            checked = Ok(bet_result(bet, result, played.category(bet)?));
        }
    }
    checked
}

fn hand_result(
    round: &BlackjackRound<RecordedCard>,
    at: usize,
    result: Reported,
    rules: &Rules,
) -> Result<Checked, Unseen> {
    // The hand was surrendered, even if a dealer blackjack then took the whole stake.
    if result == Reported::Surrender && round.surrendered {
        return Ok(Checked::Passed);
    }
    let outcome = round.known_outcome(&round.hands()[at], rules)?;
    Ok(pass_if(result.fits(outcome), Topic::HandResult, result, outcome))
}

/// People label a round by one of its hands, by the dealer's hand, or by its net result.
fn round_result(
    round: &BlackjackRound<RecordedCard>,
    result: Reported,
    rules: &Rules,
) -> Result<Checked, Unseen> {
    let names_dealer_hand = match result {
        Reported::Blackjack => round.dealer_natural(),
        Reported::Bust => round.dealer.is_bust(),
        _ => false,
    };
    if names_dealer_hand {
        return Ok(Checked::Passed);
    }
    let mut half_bets_won = 0;
    for (at, hand) in round.hands().iter().enumerate() {
        if hand_result(round, at, result, rules)?.is_passed() {
            return Ok(Checked::Passed);
        }
        let half_bets = if hand.doubled { 4 } else { 2 };
        half_bets_won += match round.known_outcome(hand, rules)? {
            Outcome::Natural | Outcome::Win | Outcome::EvenMoney => half_bets,
            Outcome::Push => 0,
            Outcome::Surrender => -1,
            Outcome::Lose | Outcome::Bust => -half_bets,
        };
    }
    if round.insured {
        half_bets_won += if round.dealer_natural() { 2 } else { -1 };
    }
    let overall = match half_bets_won {
        1.. => Outcome::Win,
        0 => Outcome::Push,
        _ => Outcome::Lose,
    };
    Ok(pass_if(result.fits(overall), Topic::RoundResult, result, overall))
}

fn bet_result(bet: Bet, result: Reported, category: Category) -> Checked {
    let outcome = match category {
        Category::Lose => Outcome::Lose,
        Category::Push => Outcome::Push,
        _ => Outcome::Win,
    };
    pass_if(result.fits(outcome), Topic::BetOutcome(bet), result, outcome)
}

/// A side bet is settled on the cards as dealt, whatever became of the hand.
fn bet_cards(bet: Bet, cards: &[RecordedCard], opening: [RecordedCard; 2]) -> Checked {
    if cards.len() == 2 && cards.iter().zip(opening).all(|(card, dealt)| card.fits(dealt)) {
        return Checked::Passed;
    }
    wrong(Topic::BetCards(bet), joined(cards, " "), joined(opening, " "))
}
