//! Every hand of a history with what became of it, for a reader to browse.

use super::result::Report;
use super::words::money::{exact, signed};
use super::words::review::mistake;
use super::words::sentence;
use crate::game::Fraction;
use crate::record::Round;
use crate::text::joined;
use crate::verdict::Verdict;
use crate::verify::{RoundObserver, VerifiedRound};
use borsh::{BorshDeserialize, BorshSerialize};
use std::collections::HashMap;

/// What the check found in one hand. The worst comes last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub enum Standing {
    CardsMatch,
    CardsNotChecked,
    InDoubt,
    Wrong,
}

impl Standing {
    fn of_problem(verdict: Verdict) -> Self {
        if verdict == Verdict::Fail { Self::Wrong } else { Self::InDoubt }
    }
}

#[derive(Debug, Clone, BorshSerialize, BorshDeserialize)]
pub struct ListedHand {
    /// The index of its epoch, and its own index there.
    place: (usize, u32),
    pub pair: u64,
    pub standing: Standing,
    /// The account, the nonce, the bet's number and the time, in lower case, for a search.
    pub labels: String,
    /// What was won or lost with its sign, such as `-0.50 USD`. `None` if the record does not say.
    pub net: Option<String>,
    pub is_won: bool,
    pub is_lost: bool,
    /// What the rules pay, if the payout was checked.
    pub due: Option<String>,
    pub findings: Vec<String>,
    pub mistakes: Vec<String>,
    /// Packed, since a round is large and few are ever shown.
    record: Vec<u8>,
}

impl ListedHand {
    pub fn record(&self) -> Round {
        borsh::from_slice(&self.record).expect("the round was packed by this program")
    }
}

#[derive(Debug, Clone, Default, BorshSerialize, BorshDeserialize)]
pub struct HandList(pub Vec<ListedHand>);

impl RoundObserver for HandList {
    fn observe(&mut self, verified: &VerifiedRound) {
        let (epoch, round) = (verified.epoch, &*verified.stored.round);
        let net = round.bet_and_net(&epoch.table).map(|(_, net)| net);
        let currency = epoch.currency_of(round);
        let has_question = !verified.result.money.questions.is_empty();
        let standing = match (verified.verdict, verified.cards_match) {
            (Verdict::Pass, _) if has_question => Standing::InDoubt,
            (Verdict::Pass, Some(true)) => Standing::CardsMatch,
            (Verdict::Pass, _) => Standing::CardsNotChecked,
            (verdict, _) => Standing::of_problem(verdict),
        };
        let labels = [
            epoch.account().map(String::from),
            round.nonce.map(|nonce| nonce.to_string()),
            round.reference().map(ToString::to_string),
            round.played_at().map(|time| time.to_string()),
        ];
        self.0.push(ListedHand {
            place: (epoch.index, verified.stored.index),
            pair: epoch.number(),
            standing,
            labels: joined(labels.into_iter().flatten(), " ").to_lowercase(),
            is_won: net.as_ref().is_some_and(|net| *net > Fraction::ZERO),
            is_lost: net.as_ref().is_some_and(|net| *net < Fraction::ZERO),
            net: net.map(|net| signed(&net, currency.as_deref())),
            due: verified.sums.map(|sums| exact(&sums.returned, currency.as_deref())),
            findings: Vec::new(),
            mistakes: Vec::new(),
            record: borsh::to_vec(&Round { currency, ..round.clone() })
                .expect("memory takes any bytes"),
        });
    }

    fn merge(&mut self, mut later: Self) {
        self.0.append(&mut later.0);
    }
}

impl Report {
    /// Adds what is known only after the last hand: the findings that stand, and the mistakes.
    pub fn with_hands(self, mut hands: HandList) -> Self {
        let mut mistakes: HashMap<_, Vec<String>> = HashMap::new();
        for (place, wrong) in self.review().iter().flat_map(|review| &review.wrong_decisions) {
            mistakes.entry(*place).or_default().push(mistake(wrong));
        }
        let mut findings: HashMap<_, Vec<_>> = HashMap::new();
        for row in &self.findings {
            findings.entry(row.epoch_index.zip(row.round)).or_default().push(row);
        }
        for hand in &mut hands.0 {
            let (epoch, _) = hand.place;
            // A failure is withdrawn if an assumption or an unknown shuffle explains it.
            if self.verdict != Verdict::Fail || self.epochs.verdict(epoch) != Verdict::Fail {
                hand.standing = hand.standing.min(Standing::InDoubt);
            }
            for row in findings.get(&Some(hand.place)).into_iter().flatten() {
                hand.standing = hand.standing.max(Standing::of_problem(row.verdict));
                hand.findings.push(sentence(&row.message));
            }
            hand.mistakes = mistakes.remove(&hand.place).unwrap_or_default();
        }
        Self { hands, ..self }
    }
}
