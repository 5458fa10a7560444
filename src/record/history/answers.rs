//! The user's answers to the questions that a result asks.

use crate::record::Truth;
use crate::text::Invalid;
use std::collections::BTreeMap;

keywords! {
    /// What a question is about. Yes always confirms what would make the round honest.
    pub enum Subject {
        Rounded = "rounded",
        Doubled = "doubled",
        Insured = "insured",
        EvenMoney = "even-money",
        Surrendered = "surrendered",
        Boxes = "boxes",
        SkippedRounds = "skipped-rounds",
        /// The cards were not typed in. The player confirmed those that the seeds deal.
        SawCards = "saw-cards",
    }
}

#[derive(Debug, Clone, Default)]
pub struct Answers {
    /// Notes are read as the casino's own statement, and every open question is answered with no.
    pub is_exact: bool,
    pub given: BTreeMap<Subject, bool>,
}

impl Answers {
    pub fn to(&self, subject: Subject) -> Option<bool> {
        self.given.get(&subject).copied().or(self.is_exact.then_some(false))
    }

    /// Reads an answer such as `rounded=yes`.
    pub fn parse_one(text: &str) -> Result<(Subject, bool), Invalid> {
        let Some((subject, answer)) = text.split_once('=') else {
            invalid!("write QUESTION=yes or QUESTION=no, such as rounded=yes");
        };
        Ok((subject.parse()?, answer.parse::<Truth>()?.0))
    }
}
