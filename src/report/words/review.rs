//! What a review says of a player's decisions and luck.

use super::card_odds::{self, a_card};
use super::money::MoneyFormat;
use super::{listed, sentence};
use crate::game::Fraction;
use crate::game::blackjack::Action;
use crate::record::Time;
use crate::review::card_odds::WORTH_MENTIONING;
use crate::review::{
    ChartSpot, Chasing, DecisiveHand, Habit, HandKind, Lesson, LessonKind, LuckDoubt, Review,
    Streak, Streaks, Total, WrongDecision,
};
use crate::text::{counted, grouped, odds, percent, quoted};

/// The share of right decisions, and the lesson that cost most.
pub fn play(total: &Total, review: &Review) -> Option<String> {
    let decisions = counted(total.decisions, "decision");
    let Some(lesson) = review.lessons.first() else {
        return match total.decisions {
            0 => None,
            1 => Some("Your one decision was right.".into()),
            2 => Some("Both of your decisions were right.".into()),
            _ => Some(format!("All {decisions} that you made were right.")),
        };
    };
    let right = total.decisions - total.mistakes_total;
    // Rounded down, so that a few mistakes never show as 100%.
    let share = 100 * right / total.decisions;
    let (name, cost) = (name_of(lesson.lesson), MoneyFormat::of(total, review).cost(lesson.cost));
    Some(format!(
        "Your most expensive mistake is that {name}: {}, costing about {cost}. You made the right choice in {} of {decisions} ({share}%).",
        times(lesson.times),
        grouped(right)
    ))
}

fn name_of(lesson: LessonKind) -> &'static str {
    match lesson {
        LessonKind::StandsEarly => "you stand too early",
        LessonKind::HitsLate => "you hit when you should stand",
        LessonKind::MissesDoubles => "you miss good doubles",
        LessonKind::DoublesWrongly => "you double when you should not",
        LessonKind::MissesSplits => "you miss good splits",
        LessonKind::SplitsWrongly => "you split when you should not",
        LessonKind::MissesSurrenders => "you play on when you should surrender",
        LessonKind::SurrendersWrongly => "you surrender too often",
        LessonKind::Insures => "you take insurance or even money",
        LessonKind::MissesInsurance => "you decline insurance when it would pay",
    }
}

pub fn lesson(lesson: &Lesson, money: &MoneyFormat) -> String {
    let Habit { spot, played, best, .. } = lesson.example;
    let example = match spot.hand {
        HandKind::Insurance => instead(spot, played, best),
        _ => format!(
            "For example, you {}. {}",
            describe_play(spot, played, best),
            instead(spot, played, best)
        ),
    };
    let (times, cost) = (times(lesson.times), money.cost(lesson.cost));
    format!(
        "{} {example}",
        sentence(&format!("{}: {times}, costing about {cost}", name_of(lesson.lesson)))
    )
}

pub fn habit(habit: &Habit, money: &MoneyFormat) -> String {
    let (play, times) = (describe_play(habit.spot, habit.played, habit.best), times(habit.times));
    let instead = instead(habit.spot, habit.played, habit.best);
    format!("You {play} ({times}). {instead} Expected cost: {}.", money.cost(habit.cost))
}

pub fn mistake(&WrongDecision { spot, played, best, .. }: &WrongDecision) -> String {
    format!("You {}. {}", describe_play(spot, played, best), instead(spot, played, best))
}

fn instead(spot: ChartSpot, played: Action, best: Action) -> String {
    sentence(&match (spot.hand, played) {
        (HandKind::Insurance, Action::NoInsurance) => "take it instead".into(),
        (HandKind::Insurance, _) => "decline it instead".into(),
        _ => format!("{best} instead"),
    })
}

fn hand(spot: ChartSpot) -> String {
    match (spot.hand, spot.total) {
        (HandKind::Pair, 1) => "two aces".into(),
        (HandKind::Pair, value) => format!("two {value}s"),
        (HandKind::Soft, total) => format!("soft {total}"),
        (HandKind::Hard | HandKind::Insurance, total) => total.to_string(),
    }
}

/// Such as `stood on 16 against a 10`.
pub fn describe_play(spot: ChartSpot, played: Action, best: Action) -> String {
    let verb = match (played, best) {
        (Action::Insurance, _) => return "took insurance".into(),
        (Action::EvenMoney, _) => return "took even money".into(),
        (Action::NoInsurance, _) => return "declined insurance".into(),
        // The peek may have ended the round before any other action.
        (_, Action::Surrender) => "did not surrender",
        (Action::Hit, _) => "hit",
        (Action::Stand, _) => "stood on",
        (Action::Double, _) => "doubled",
        (Action::Split, _) => "split",
        (Action::Surrender, _) => "surrendered",
    };
    format!("{verb} {} against {}", hand(spot), a_card(spot.up))
}

pub fn times(count: u64) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{} times", grouped(count)),
    }
}

/// `None` where the verdict has already said that something is wrong.
pub fn luck(total: &Total, review: &Review) -> Option<String> {
    match review.luck_doubt {
        Some(LuckDoubt::RoundsLeftOut) => {
            let hands = counted(review.rounds_left_out, "hand");
            return Some(format!(
                "your luck cannot be judged, because the play or the money of {hands} is not known."
            ));
        }
        None if total.deviation > 0.0 => {}
        _ => return None,
    }
    let money = MoneyFormat::of(total, review);
    let (size, is_bad) = (money.size(&money.parts(total).luck), total.luck < 0.0);
    let (you_were, side, done) =
        if is_bad { ("unlucky", "below", "badly") } else { ("lucky", "above", "well") };
    let effect = format!("{size} {side} the average for the same bets and play");
    Some(match (total.luck.abs() / total.deviation, total.chance) {
        (..1.0, _) => format!("your luck was ordinary: {effect}."),
        (_, None) => format!("you were {you_were}: {effect}."),
        (_, Some(chance)) => format!(
            "you were {you_were}: {effect}. The odds of doing this {done} are {}.",
            odds(chance)
        ),
    })
}

pub fn decisive_hands(total: &Total, review: &Review) -> Option<String> {
    let (hands, money) = (&review.decisive_hands, MoneyFormat::of(total, review));
    let describe = |hand: &DecisiveHand| {
        let by_number = hand
            .at
            .bet_number
            .as_ref()
            .map(|number| format!("bet {}", quoted(&number.to_string())));
        let by_nonce = hand.at.nonce.map(|nonce| format!("nonce {nonce}"));
        let name = by_number
            .or(by_nonce)
            .unwrap_or_else(|| format!("hand {} in your list", hand.at.round + 1));
        let day = hand.at.time.as_ref().and_then(|time| Time::of(time).day());
        let day = day.map(|day| format!(" on {day}")).unwrap_or_default();
        format!("{name}{day} {}", money.won_or_lost(&hand.net))
    };
    let without = hands.iter().fold(total.net.clone(), |rest: Fraction, hand| rest - &hand.net);
    let (count, them) = match hands.len() {
        0 => return None,
        1 => ("One hand".into(), "it"),
        count => (counted(count, "hand"), "them"),
    };
    let list = listed(hands.iter().map(describe));
    Some(format!(
        "{count} decided the result: {list}. Without {them} you would have {}.",
        money.won_or_lost(&without)
    ))
}

/// How the biggest bets fared. `None` if the opening already says so, or only some days are summed.
pub fn big_bets(review: &Review) -> Option<String> {
    let odds_of_cards = &review.card_odds;
    let is_in_opening = odds_of_cards.unlikely().is_some_and(|test| test.bets.is_some());
    let test =
        odds_of_cards.big_bets.as_ref().filter(|_| !is_in_opening && review.period.is_open())?;
    let judgement = match test.seen as f64 - test.expected {
        _ if test.chance < WORTH_MENTIONING => {
            format!("That is unusual ({}), but too common to show cheating.", odds(test.chance))
        }
        excess if excess > test.expected.sqrt() => {
            "That is more, but too little to show cheating.".into()
        }
        _ => "That is normal.".into(),
    };
    Some(format!("{} {judgement}", sentence(&card_odds::counts(test))))
}

pub fn streaks(Streaks { losing, winning }: &Streaks) -> String {
    let how_often = |streak: &Streak| match streak.chance {
        0.995.. => "nearly every player".into(),
        0.1.. => format!("{} of players", percent(streak.chance, 0)),
        rare => format!("{} players", odds(rare)),
    };
    format!(
        "Your longest losing streak was {}. In this many fair hands, that happens to {}. Your longest winning streak was {}, which happens to {}.",
        counted(losing.hands, "hand"),
        how_often(losing),
        grouped(winning.hands),
        how_often(winning)
    )
}

pub fn suspect_streak(Streaks { losing, .. }: &Streaks) -> String {
    format!(
        "You lost {} in a row, and the odds of that in a fair game are {}. That needs explaining, unless your hands are incomplete or out of order.",
        counted(losing.hands, "hand"),
        odds(losing.chance)
    )
}

pub fn chasing(chasing: &Chasing) -> String {
    format!(
        "You raised your bet after {} of your losses, and after {} of your wins. That does not change the odds of the next hand. It makes the swings bigger.",
        percent(chasing.raised_after_losses, 0),
        percent(chasing.raised_after_wins, 0)
    )
}
