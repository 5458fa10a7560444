//! Mistakes grouped by what the player should learn from them.

use super::mistakes::Habit;
use crate::game::blackjack::Action;
use crate::record::in_json;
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
pub fn lessons<'a>(habits: impl Iterator<Item = &'a Habit>) -> Vec<Lesson> {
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
                lessons.push(Lesson { lesson: kind, times, cost, currency, example });
            }
        }
    }
    lessons.sort_by(|one, other| other.cost.total_cmp(&one.cost));
    lessons
}
