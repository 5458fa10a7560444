//! Other rounds that a player may have meant by the one written down.

use super::case::Case;
use crate::core::Seen;
use crate::game::blackjack::Action;
use crate::game::{Amount, Fraction};
use crate::record::{HandRecord, Round};
use crate::verify::{Check, Hint};

/// The id of its hint, what the slip was, and the round without it.
type Reading = (&'static str, &'static str, Round);

/// In a history, the other rounds would show a habit of writing amounts wrongly, so only a lone round is suspected of it.
pub fn hint(case: &Case, failed: Check, is_lone: bool) -> Option<Hint> {
    let readings = match failed {
        Check::Payout if is_lone => [doubles(&case.round), amounts(&case.round)].concat(),
        Check::Payout => doubles(&case.round),
        Check::Play => decisions(&case.round),
        Check::Cards => orders(&case.round),
        _ => Vec::new(),
    };
    readings.into_iter().find_map(|(id, message, round)| {
        let meant = Case { round, ..case.clone() };
        meant.holds().then(|| Hint { id, message: message.into(), command: Some(meant.command()) })
    })
}

fn doubles(round: &Round) -> Vec<Reading> {
    const MESSAGE: &str = "The payout is right if a hand was doubled. A hand counts as doubled only if the record says so.";
    if round.actions.is_some() {
        return Vec::new();
    }
    let doubled = |hand: &HandRecord| (hand.cards().len() == 3).then(|| vec![Action::Double]);
    let plain = |hand: &HandRecord| vec![Action::Hit; hand.cards().len().saturating_sub(2)];
    let ways = |hand: &HandRecord| {
        doubled(hand).into_iter().chain([plain(hand), [plain(hand), vec![Action::Stand]].concat()])
    };
    let plays: Vec<Vec<Action>> = match round.hands() {
        [hand] => doubled(hand).into_iter().collect(),
        [one, other] => {
            let pairs = ways(one).flat_map(|one| {
                ways(other)
                    .flat_map(move |other| [[one.clone(), other.clone()], [other, one.clone()]])
            });
            pairs.map(|[first, second]| [vec![Action::Split], first, second].concat()).collect()
        }
        _ => Vec::new(),
    };
    let hands =
        || round.hands().iter().map(|hand| HandRecord { doubled: None, ..hand.clone() }).collect();
    let plays = plays.into_iter().filter(|actions| actions.contains(&Action::Double));
    plays
        .map(|actions| {
            (
                "doubled",
                MESSAGE,
                Round { actions: Some(actions), hands: Some(hands()), ..round.clone() },
            )
        })
        .collect()
}

fn amounts(round: &Round) -> Vec<Reading> {
    const TOTAL: &str = "Did you give all that you bet as the stake? The payout is right if so. Give the first bet alone, before any double or split.";
    const PROFIT: &str = "Did you give your profit as the payout? It is right if so. Give all that came back, your stake included.";
    let (Some(stake), Some(payout), None) = (&round.stake, &round.payout, &round.bets) else {
        return Vec::new();
    };
    let marked = round.hands().iter().filter(|hand| hand.doubled == Some(true)).count();
    let doubles = round
        .actions
        .iter()
        .flatten()
        .filter(|&&action| action == Action::Double)
        .count()
        .max(marked);
    let units = Fraction::from(round.hands().len().max(1) + doubles);
    let first_bet = Some(Amount::of(stake.meant() / &units))
        .filter(|first| !units.is_one() && !first.is_number);
    // A stake that was kept is what a cheat looks like, and is no profit of nothing.
    let with_stake = Some(Amount::of(payout.meant() + stake.meant() * units))
        .filter(|_| !payout.value.is_zero());
    let total = first_bet
        .map(|stake| ("total-stake", TOTAL, Round { stake: Some(stake), ..round.clone() }));
    let profit = with_stake.map(|payout| {
        ("profit-as-payout", PROFIT, Round { payout: Some(payout), ..round.clone() })
    });
    total.into_iter().chain(profit).collect()
}

fn decisions(round: &Round) -> Vec<Reading> {
    let Some(actions) = &round.actions else { return Vec::new() };
    let with = |actions: Vec<Action>| Round { actions: Some(actions), ..round.clone() };
    let one_more = with([actions, &[Action::Stand][..]].concat());
    let one_less = actions.strip_suffix(&[Action::Stand]).map(|fewer| with(fewer.to_vec()));
    let needless = "The last \"stand\" is one too many: a hand ends by itself at 21, on a bust and after a double.";
    let missing = "The actions need a \"stand\" at their end.";
    one_less
        .map(|round| ("actions", needless, round))
        .into_iter()
        .chain([("actions", missing, one_more)])
        .collect()
}

fn orders(round: &Round) -> Vec<Reading> {
    const MESSAGE: &str = "The same cards match in another order, which the next command shows. Give each hand as it was dealt, and the dealer's up-card first.";
    fn turn(cards: &mut Option<Vec<Seen>>) {
        cards.iter_mut().filter(|cards| cards.len() > 1).for_each(|cards| cards.swap(0, 1));
    }
    let changes: [fn(&mut Round); 5] = [
        |round| round.hands.iter_mut().flatten().take(1).for_each(|hand| turn(&mut hand.cards)),
        |round| turn(&mut round.dealer),
        |round| round.hands.iter_mut().for_each(|hands| hands.reverse()),
        |round| std::mem::swap(&mut round.player, &mut round.banker),
        |round| {
            if let Some([hand]) = round.hands.as_deref_mut() {
                std::mem::swap(&mut hand.cards, &mut round.dealer);
            }
        },
    ];
    let changed = changes.into_iter().map(|change| {
        let mut other = round.clone();
        change(&mut other);
        other
    });
    changed.filter(|other| other != round).map(|other| ("card-order", MESSAGE, other)).collect()
}
