//! The result of checking one round's money.

use super::stakes::{self, Sums};
use crate::game::Fraction;
use crate::record::{Answers, BetName, RecordedMoney};
use crate::settings::Table;
use crate::verify::{Checked, Question, Reason};

#[derive(Debug, Clone)]
pub struct Settlement {
    /// The combined result for all of the round's money.
    pub checked: Checked,
    /// The number of hands and bets, and how many of them had their payouts checked.
    pub stakes: usize,
    pub stakes_checked: usize,
    /// The underpayment. If it has an excuse, it is owed only if the excuse is false.
    pub owed: Fraction,
    /// Each bet that has no price, and its stake.
    pub unpriced: Vec<(BetName, Fraction)>,
    /// The round's result by the record's own amounts, where its payout could not be confirmed.
    pub recorded_net: Option<Fraction>,
    pub sums: Sums,
    /// What the money is right only with. `checked` has the first of these that is unanswered.
    pub questions: Vec<Question>,
}

impl Settlement {
    pub fn not_checked(money: &RecordedMoney, table: &Table, reason: Reason) -> Self {
        Self::of(stakes::count(money, table), reason.into())
    }

    pub(super) fn of(stakes: usize, checked: Checked) -> Self {
        let (owed, unpriced, sums, questions) = Default::default();
        Self {
            checked,
            stakes,
            stakes_checked: 0,
            owed,
            unpriced,
            recorded_net: None,
            sums,
            questions,
        }
    }

    /// Adds the money of another box.
    pub(super) fn add(&mut self, other: Self) {
        self.checked = self.checked.clone().and(other.checked);
        self.stakes += other.stakes;
        self.stakes_checked += other.stakes_checked;
        self.owed += other.owed;
        self.unpriced.extend(other.unpriced);
        self.sums.initial_bet += other.sums.initial_bet;
        self.sums.wagered += other.sums.wagered;
        self.sums.returned += other.sums.returned;
        self.add_questions(other.questions);
    }

    /// A round asks each question once, however many boxes raise it.
    pub(super) fn add_questions(&mut self, questions: Vec<Question>) {
        for question in questions {
            if self.questions.iter().all(|known| known.subject() != question.subject()) {
                self.questions.push(question);
            }
        }
    }

    /// Makes the result depend on a question. `owed` is what is owed if the answer is no.
    pub fn ask(&mut self, question: Question, owed: &Fraction, answers: &Answers) {
        if question.subject().and_then(|subject| answers.to(subject)).is_none() {
            self.checked = self.checked.clone().and(Reason::from(question.clone()).into());
            self.owed = self.owed.clone().max(owed.clone());
            self.stakes_checked = 0;
        }
        self.questions.push(question);
    }

    /// Whether the money is wrong, or is right only if it was rounded.
    pub fn is_off(&self) -> bool {
        self.checked.fails() || self.questions.iter().any(|it| matches!(it, Question::Rounded(_)))
    }
}
