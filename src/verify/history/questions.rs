//! Lists the questions that a round's money raises.

use crate::core::Card;
use crate::game::Dealt;
use crate::record::{Evidence, Meaning, Round, Stored};
use crate::verdict::Check;
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{Finding, Note, Question, Reason, ResolvedEpoch, Tally, Whereabouts, search};

/// If a round is right only because its table is read against its headings, asks about each column.
pub fn ask_about_columns(
    stored: &Stored,
    result: &mut RoundResult,
    shoe: Option<&[Card]>,
    terms: RoundTerms,
) {
    let Some(written) = stored.as_written.as_deref().filter(|_| !result.fails()) else { return };
    let dealt = shoe.map(|shoe| Dealt { shoe, start: result.start }).ok_or(Reason::NoSeed);
    let reading = terms.epoch.history.readings[&stored.table()];
    for fitting in reading.meanings() {
        let Some(heading) = written.noted.as_ref().and_then(|it| it.heading_for(fitting)) else {
            continue;
        };
        // The other column is read as it fits, so that each question stands alone.
        let mut round = written.clone();
        reading
            .meanings()
            .filter(|&other| other != fitting)
            .for_each(|other| round.read_column_as(other));
        let as_headed =
            search::judge_round(&Evidence::of(&round, terms.table), dealt.clone(), terms);
        if as_headed.money.checked.fails() {
            let (heading, suggested) = (heading.into(), suggested_meaning(written, fitting));
            let question = Question::Column { heading, suggested, fitting };
            result.money.ask(question, &as_headed.money.owed, terms.answers());
        }
    }
}

fn suggested_meaning(written: &Round, fitting: Meaning) -> Meaning {
    match written.payout {
        _ if fitting.is_staked() => Meaning::Stake,
        Some(_) => Meaning::Payout,
        None => Meaning::Net,
    }
}

/// A finding for each open question, and a note for each that was answered. The sum at stake goes
/// with the last, so that it is counted once.
pub fn list(result: &RoundResult, at: Whereabouts, epoch: &ResolvedEpoch, tally: &mut Tally) {
    let answers = &epoch.history.supplied.answers;
    let mut findings = Vec::new();
    for question in &result.money.questions {
        match question.subject().filter(|&subject| answers.to(subject).is_some()) {
            Some(subject) => tally.note(Note::Answered(subject)),
            None => findings.push(Finding::new(
                Check::Payout,
                Reason::from(question.clone()),
                at.clone(),
            )),
        }
    }
    if let Some(last) = findings.last_mut().filter(|_| result.money.checked.question().is_some()) {
        let currency = at.record().and_then(|round| epoch.currency_of(round));
        last.at_stake.owed.add(currency, &result.money.owed);
    }
    findings.into_iter().for_each(|finding| tally.list(finding));
}
