//! What a result asks the user, and the answers that it offers.

use crate::fix::{Fix, UserOption};
use crate::record::{Meaning, Subject};
use crate::report::AnswerRow;
use crate::text::quoted;
use crate::verify::Question;

/// Why the money cannot be confirmed as it stands.
pub fn cause(question: &Question) -> String {
    match question {
        Question::Rounded(_) => "the payout is right only if the amounts were rounded".into(),
        Question::Doubled => {
            "you lost more than you bet. That is a mistake unless you doubled, and no double is listed for that hand".into()
        }
        Question::Insured => {
            "the payout is right only if you took insurance, and none is listed".into()
        }
        Question::EvenMoney => {
            "your blackjack was paid 1:1, which is right only if you took even money".into()
        }
        Question::Surrendered => {
            "the result is right only if you surrendered, and no surrender is listed".into()
        }
        Question::Column { heading, fitting, .. } => {
            format!(
                "the money is right only if the column {} is {}",
                quoted(heading),
                meaning(*fitting)
            )
        }
        Question::Boxes => "these hands do not fit a split, but they do fit separate boxes".into(),
        Question::SkippedRounds => "some hands on these seeds are not in your notes".into(),
    }
}

/// `rounds` is the number of rounds that raise the question.
pub fn asked(question: &Question, rounds: u64) -> String {
    let there = if rounds > 1 { "in all of these hands" } else { "in this hand" };
    match question {
        Question::Rounded(Some(amount)) if rounds == 1 => format!("Is {amount} rounded, or exact?"),
        Question::Rounded(Some(amount)) => {
            format!("Are amounts such as {amount} rounded, or exact?")
        }
        Question::Rounded(None) => "Are the amounts rounded, or exact?".into(),
        Question::Doubled if rounds > 1 => "Did you double the hand that lost each time?".into(),
        Question::Doubled => "Did you double the hand that lost?".into(),
        Question::Insured => format!("Did you take insurance {there}?"),
        Question::EvenMoney => format!("Did you take even money {there}?"),
        Question::Surrendered => format!("Did you surrender {there}?"),
        Question::Column { heading, .. } => format!("What is the column {}?", quoted(heading)),
        Question::Boxes => "Were these hands on separate boxes, each with a bet of its own?".into(),
        Question::SkippedRounds => "Did you leave out some of the hands that you played?".into(),
    }
}

/// The answer that clears the casino comes first.
pub fn answers(question: &Question) -> Vec<AnswerRow> {
    if let Question::Column { heading, suggested, fitting } = question {
        let answer = |it: Meaning| AnswerRow {
            answer: super::capitalised(meaning(it)),
            fix: Fix::from(UserOption::Column).of(heading).to(it),
        };
        return vec![answer(*fitting), answer(*suggested)];
    }
    let [yes, no] = match question {
        Question::Rounded(_) => ["Rounded", "Exact"],
        Question::Boxes => ["Yes, separate boxes", "No, one hand that I split"],
        Question::SkippedRounds => ["Yes", "No, I wrote down every hand"],
        _ => ["Yes", "No"],
    };
    let with = |subject| {
        [(yes, true), (no, false)].map(|(answer, is_yes)| AnswerRow {
            answer: answer.into(),
            fix: Fix::answer(subject, is_yes),
        })
    };
    question.subject().into_iter().flat_map(with).collect()
}

/// The answer under which the money at stake is owed, to follow "If".
pub fn strict_answer(question: &Question) -> String {
    match question {
        Question::Rounded(_) => "the amounts are exact".into(),
        Question::Doubled => "you did not double".into(),
        Question::Insured => "you did not take insurance".into(),
        Question::EvenMoney => "you did not take even money".into(),
        Question::Surrendered => "you did not surrender".into(),
        Question::Column { heading, suggested, .. } => {
            format!("the column {} is {}", quoted(heading), meaning(*suggested))
        }
        Question::Boxes => "these hands came from a split".into(),
        Question::SkippedRounds => "you wrote down every hand".into(),
    }
}

pub fn answered(subject: Subject) -> String {
    let what = match subject {
        Subject::Rounded => {
            "the amounts are rounded, so they were checked only as far as their digits go"
        }
        Subject::Doubled => "you doubled where a loss was twice the bet",
        Subject::Insured => "you took insurance where only that explains the payout",
        Subject::EvenMoney => "you took even money where a blackjack was paid 1:1",
        Subject::Surrendered => "you surrendered where only that explains a loss",
        Subject::Boxes => "hands that do not fit a split were on separate boxes",
        Subject::SkippedRounds => "you left some hands out of your notes",
        Subject::SawCards => {
            "the table showed you these cards, so this result relies on your having compared them"
        }
    };
    format!("You said that {what}")
}

/// An answer as the player would say it.
pub fn as_answered(subject: Subject, is_yes: bool) -> &'static str {
    let [yes, no] = match subject {
        Subject::Rounded => ["The amounts are rounded", "The amounts are exact"],
        Subject::Doubled => ["I doubled", "I did not double"],
        Subject::Insured => ["I took insurance", "I did not take insurance"],
        Subject::EvenMoney => ["I took even money", "I did not take even money"],
        Subject::Surrendered => ["I surrendered", "I did not surrender"],
        Subject::Boxes => ["I played several boxes", "I played one box"],
        Subject::SkippedRounds => ["I left some hands out", "I wrote down every hand"],
        Subject::SawCards => ["I saw these cards", "I did not see these cards"],
    };
    if is_yes { yes } else { no }
}

fn meaning(meaning: Meaning) -> &'static str {
    match meaning {
        Meaning::Stake => "your first bet, before any double or split",
        Meaning::Wagered => "your total bet on the hand",
        Meaning::Payout => "all that came back, your bet included",
        Meaning::Net => "your profit, with a minus before a loss",
        Meaning::Winnings => "your profit on a win, and 0 on a loss",
        Meaning::UnsignedNet => "what you won or lost, with no minus sign",
    }
}
