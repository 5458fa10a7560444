//! Mistakes grouped by what the player should learn from them.

use super::mistakes::{Habit, Mistakes};
use super::{ChartSpot, HandKind};
use crate::core::RecordedCard;
use crate::game::Hand;
use crate::game::blackjack::Action;
use crate::record::{HandRecord, Round, in_json};
use crate::verify::ResolvedEpoch;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

keywords! {
    pub enum LessonKind {
        StandsEarly = "stands-too-early",
        HitsLate = "hits-too-often",
        MissesDoubles = "misses-doubles",
        DoublesWrongly = "doubles-too-often",
        MissesSplits = "misses-splits",
        SplitsWrongly = "splits-too-often",
        MissesSurrenders = "misses-surrenders",
        SurrendersWrongly = "surrenders-too-often",
        Insures = "takes-insurance",
        MissesInsurance = "misses-insurance",
    }
}

in_json!(LessonKind);

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Lesson {
    pub lesson: LessonKind,
    pub times: u64,
    pub cost: f64,
    pub currency: Option<String>,
    /// The most expensive habit of this kind.
    #[serde(skip)]
    pub example: Habit,
    /// The player's own cards, from a hand with that habit.
    #[serde(skip)]
    pub cards: Option<CardsAtDecision>,
}

/// What lay on the table when the player had to decide.
#[derive(Debug, Clone)]
pub struct CardsAtDecision {
    pub held: Vec<RecordedCard>,
    pub up: RecordedCard,
}

impl CardsAtDecision {
    /// `None` if the record does not give its cards hand by hand.
    fn in_round(round: &Round, spot: ChartSpot) -> Option<Self> {
        let fits = |cards: &&[RecordedCard]| {
            let hand = Hand::of(cards);
            hand.total() == spot.total && hand.is_soft() == (spot.hand == HandKind::Soft)
        };
        let mut hands = round.hands().iter().map(HandRecord::cards);
        let held = match (spot.hand, round.hands()) {
            (HandKind::Hard | HandKind::Soft, _) => hands
                .find_map(|cards| (2..=cards.len()).map(|count| &cards[..count]).find(fits))?
                .to_vec(),
            (_, [only]) => only.cards().get(..2)?.to_vec(),
            // The pair was split, and each of its cards began a hand.
            _ => hands.take(2).map(|cards| cards.first().copied()).collect::<Option<_>>()?,
        };
        Some(Self { held, up: *round.dealer.as_ref()?.first()? })
    }

    fn of_habit(
        habit: &Habit,
        mistakes: &Mistakes,
        epochs: &[ResolvedEpoch],
    ) -> Result<Option<Self>> {
        let Some(line) = mistakes.examples.get(&(habit.spot, habit.played)) else {
            return Ok(None);
        };
        let round = line.record(epochs)?;
        // The cards alone do not show which of several boxes had a pair or took insurance.
        let by_total = matches!(habit.spot.hand, HandKind::Hard | HandKind::Soft);
        let of_boxes = || {
            round.each_box().filter(|_| by_total).find_map(|own| Self::in_round(&own, habit.spot))
        };
        Ok(if round.boxes.is_some() { of_boxes() } else { Self::in_round(&round, habit.spot) })
    }
}

impl LessonKind {
    fn of(habit: &Habit) -> Self {
        match (habit.played, habit.best) {
            (Action::Insurance | Action::EvenMoney, _) => Self::Insures,
            (Action::NoInsurance, _) => Self::MissesInsurance,
            (_, Action::Surrender) => Self::MissesSurrenders,
            (Action::Surrender, _) => Self::SurrendersWrongly,
            (Action::Split, _) => Self::SplitsWrongly,
            (_, Action::Split) => Self::MissesSplits,
            (Action::Double, _) => Self::DoublesWrongly,
            (_, Action::Double) => Self::MissesDoubles,
            (Action::Stand, _) => Self::StandsEarly,
            (Action::Hit, _) => Self::HitsLate,
        }
    }
}

/// The most expensive first. `habits` are in one currency, and have the most expensive first too.
pub(super) fn lessons<'a>(
    habits: impl Iterator<Item = &'a Habit>,
    mistakes: &Mistakes,
    epochs: &[ResolvedEpoch],
) -> Result<Vec<Lesson>> {
    let mut lessons: Vec<Lesson> = Vec::new();
    for habit in habits {
        let (kind, times, cost) = (LessonKind::of(habit), habit.times, habit.cost);
        match lessons.iter_mut().find(|it| it.lesson == kind) {
            Some(lesson) => {
                lesson.times += times;
                lesson.cost += cost;
            }
            None => {
                let (currency, example) = (habit.currency.clone(), habit.clone());
                let cards = CardsAtDecision::of_habit(habit, mistakes, epochs)?;
                lessons.push(Lesson { lesson: kind, times, cost, currency, example, cards });
            }
        }
    }
    lessons.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    Ok(lessons)
}
