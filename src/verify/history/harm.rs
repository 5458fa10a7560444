//! Departures from the rules that do no harm: no money and no later card depends on them.

use crate::core::Card;
use crate::game::{Dealt, Halt, Holder, Illegal, Missing};
use crate::record::{Evidence, Round};
use crate::verify::round::{RoundResult, RoundTerms, Settlement, payout};
use crate::verify::{Mismatch, Paid, Reason, Topic, search};

/// The round's money, if its play fails but its hands were paid just as after correct play.
pub fn money_if_harmless(
    record: &Round,
    result: &RoundResult,
    shoe: Option<&[Card]>,
    terms: RoundTerms,
) -> Option<Settlement> {
    let money = match result.play.mismatch().filter(|_| record.boxes.is_none())? {
        Mismatch::Statement { about, .. } if is_only_a_label(*about) => {
            payout::check(&Evidence::of(record, terms.table), result.replay.played(), terms)
        }
        // In a shoe of many rounds, one card too many or too few moves every later card.
        Mismatch::Replay(stop) if terms.table.cut_place().is_none() => {
            let corrected = with_dealers_cards(record, dealers_right_cards(&stop.halt)?);
            let dealt = shoe.map(|shoe| Dealt { shoe, start: result.start }).ok_or(Reason::NoSeed);
            let corrected =
                search::judge_round(&Evidence::of(&corrected, terms.table), dealt, terms);
            Some(corrected).filter(|it| !it.cards.fails() && !it.play.fails())?.money
        }
        _ => return None,
    };
    // A side bet is settled on the first cards, so a wrong price for it is a separate fault.
    let is_only_a_side_bet = matches!(
        money.checked.mismatch(),
        Some(Mismatch::Payout { on: Paid::Bet { bet, .. }, .. }) if bet.is_side_bet()
    );
    (money.stakes_checked > 0 && (money.checked.is_passed() || is_only_a_side_bet)).then_some(money)
}

fn is_only_a_label(topic: Topic) -> bool {
    matches!(topic, Topic::HandTotal | Topic::DealerTotal | Topic::HandResult | Topic::RoundResult)
}

/// How many of the dealer's cards to keep, if the dealer drew too many or too few. With just one,
/// the replay takes the rest from the shoe.
pub fn dealers_right_cards(halt: &Halt) -> Option<usize> {
    match halt {
        Halt::Illegal(Illegal::DrawsOn { holder: Holder::Dealer, finished, .. }) => {
            Some(finished.cards.len())
        }
        Halt::Short(Missing::Card(card)) if card.holder == Holder::Dealer => Some(1),
        _ => None,
    }
}

/// The round with only the dealer's first cards, and nothing that describes the others.
fn with_dealers_cards(record: &Round, count: usize) -> Round {
    let mut round = record.clone();
    round.dealer.iter_mut().for_each(|cards| cards.truncate(count));
    (round.cards, round.cards_used, round.copies) = Default::default();
    (round.dealer_total, round.dealer_result) = Default::default();
    round
}
