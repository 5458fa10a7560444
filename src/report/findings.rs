//! Turns the findings of a verification and of extra checks into `FindingRow`s.

use super::rows::{CheckId, FindingRow, Impact, Owed, QuestionRow};
use super::words::{self, Wording};
use crate::audit::{Situation, category_name, looks_rounded};
use crate::extra_checks::{ExtraChecks, Problem};
use crate::game::blackjack::Outcome;
use crate::game::{Category, Hand, decimal};
use crate::record::BetName;
use crate::text::quoted;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, Finding, Mismatch, Paid, ResolvedEpoch, Tally, Whereabouts};
use std::collections::BTreeMap;

/// Extra checks, with their problems in words.
#[derive(Default)]
pub struct ExtraRows {
    pub counts: BTreeMap<Check, Count>,
    /// A row for each problem, including skipped checks that do not block a pass.
    pub rows: Vec<FindingRow>,
    /// The worst problem of each epoch, by its index.
    pub epochs: BTreeMap<usize, Verdict>,
}

impl ExtraRows {
    pub fn of<P: Problem>(
        checks: &ExtraChecks<P>,
        epochs: &[ResolvedEpoch],
        word: fn(&P) -> Wording,
    ) -> Self {
        let mut extra = Self { counts: checks.counts.clone(), ..Self::default() };
        for (check, problem, at) in &checks.problems {
            let (check, code, verdict) =
                (CheckId::Check(*check), problem.code(), problem.verdict());
            let row = FindingRow::new(check, code, verdict, word(problem), at, epochs);
            let (rule, bet) = (problem.rule(), problem.bet().map(BetName::Known));
            extra.rows.push(FindingRow { rule, bet, ..row });
            if let Some(epoch) = at.epoch {
                let worst = extra.epochs.entry(epoch).or_default();
                *worst = verdict.max(*worst);
            }
        }
        extra
    }

    pub fn findings(&self) -> impl Iterator<Item = &FindingRow> {
        self.rows.iter().filter(|row| row.verdict != Verdict::Pass)
    }

    pub fn count_with(&self, tally: &Tally, check: Check) -> Count {
        tally.of(check).plus(self.counts.get(&check))
    }
}

pub fn finding_row(finding: &Finding, epochs: &[ResolvedEpoch]) -> FindingRow {
    let wording = words::finding(finding, finding.at.epoch.map(|index| &epochs[index]));
    let (check, code) = (CheckId::Check(finding.check), finding.checked.code().unwrap_or_default());
    FindingRow {
        rule: finding.rule(),
        bet: finding.bet(),
        on_box: finding.on_box,
        impact: impact(finding),
        owed: (!finding.owed.is_zero()).then(|| decimal(&finding.owed)),
        at_stake: Owed::each_of(&finding.at_stake.total()),
        rounds: (finding.times > 1 && !finding.is_open_gap()).then_some(finding.times),
        ..FindingRow::new(check, code, finding.verdict(), wording, &finding.at, epochs)
    }
}

/// 20 aces and one more card. A wrong record can have more cards than a `Hand` holds.
const LONGEST_REAL_HAND: usize = 21;

/// One for each hand that may be the wrong one.
fn situations(finding: &Finding) -> Vec<Situation> {
    let Some(round) = finding.record().filter(|round| round.boxes.is_none()) else {
        return Vec::new();
    };
    let hands = round.hands().iter();
    let longest =
        hands.clone().map(|hand| hand.cards().len()).fold(round.house().len(), usize::max);
    if longest > LONGEST_REAL_HAND {
        return Vec::new();
    }
    match finding.checked.mismatch() {
        Some(Mismatch::Payout { on, paid, due, .. }) => {
            let settled = |hand| Situation::of_settled(round, hand);
            let situations = match on {
                Paid::Hand { total, .. } => hands
                    .filter(|hand| Hand::of(hand.cards()).total() == *total)
                    .map(settled)
                    .collect(),
                Paid::Round(_) if !round.hands().is_empty() => hands.map(settled).collect(),
                // A side bet is settled before the hand is played.
                _ => vec![Situation::default()],
            };
            if looks_rounded(&paid.meant(), due) {
                let of_payout = Situation::of_payout(due);
                return situations.into_iter().map(|it| it.and(of_payout)).collect();
            }
            situations
        }
        Some(_) if finding.check == Check::Cards || finding.is_dealers_draw() => {
            hands.map(|hand| Situation::of_play(round, hand)).collect()
        }
        // A forbidden move is in no correct round.
        _ => Vec::new(),
    }
}

fn impact(finding: &Finding) -> Impact {
    let parts = match finding.checked.mismatch() {
        Some(Mismatch::Payout { on, .. }) => on.parts(),
        _ => &[],
    };
    let priced_win = |part: &Paid| match *part {
        Paid::Hand { outcome: Outcome::Natural, .. } => Some("winning_naturals".into()),
        Paid::Bet { bet, category, .. } if category != Category::Lose => {
            bet.categories().contains(&category).then(|| category_name(bet, category))
        }
        _ => None,
    };
    Impact {
        situations: situations(finding),
        is_harmless: finding.is_harmless,
        is_dealers_draw: finding.is_dealers_draw(),
        mispaid: finding.mispaid(),
        priced_wins: parts.iter().filter_map(priced_win).collect(),
    }
}

pub fn question_row(finding: &Finding, epochs: &[ResolvedEpoch]) -> Option<QuestionRow> {
    let question = finding.checked.question()?;
    let row = finding_row(finding, epochs);
    Some(QuestionRow {
        code: row.code,
        question: words::questions::asked(question, finding.times),
        answers: words::questions::answers(question),
        rounds: finding.times,
        place: row.place_in_input(),
    })
}

impl FindingRow {
    pub(super) fn new(
        check: CheckId,
        code: &'static str,
        verdict: Verdict,
        wording: Wording,
        at: &Whereabouts,
        epochs: &[ResolvedEpoch],
    ) -> Self {
        let Wording { message, expected, recorded, place, advice, fixes, live } = wording;
        let cause = message;
        let message = match &advice {
            Some(advice) => {
                format!("{}. {}", cause.trim_end_matches('.'), advice.trim_end_matches('.'))
            }
            None => cause.clone(),
        };
        let (epoch, record) = (at.epoch.map(|index| &epochs[index]), at.record());
        let draws = match (&at.exhibit, epoch, place) {
            (Some(exhibit), Some(epoch), Some(_)) => exhibit.draws(&epoch.table),
            _ => Vec::new(),
        };
        let noted = record.and_then(|round| round.noted.as_deref());
        Self {
            check,
            code,
            verdict,
            rule: None,
            bet: None,
            on_box: None,
            live,
            place,
            expected,
            recorded,
            owed: None,
            at_stake: Vec::new(),
            message,
            cause,
            advice,
            fixes,
            rounds: None,
            account: epoch.and_then(|epoch| epoch.account()).map(String::from),
            epoch_index: at.epoch,
            file: at.file.clone(),
            sheet: noted.and_then(|noted| noted.sheet.clone()),
            line: at.line,
            hidden: noted.and_then(|noted| noted.hidden),
            epoch: epoch.map(|epoch| epoch.number()),
            round: at.round,
            nonce: at.nonce,
            id: record.and_then(|round| round.id.clone()),
            time: record.and_then(|round| round.time.clone()),
            bet_number: record.and_then(|round| round.bet_number.clone()),
            whereabouts: whereabouts(at, epochs),
            currency: epoch.zip(record).and_then(|(epoch, round)| epoch.currency_of(round)),
            record: record.filter(|round| round.length() > 0).cloned().map(Box::new),
            draws,
            impact: Impact::default(),
        }
    }
}

/// A finding's place in words. A round's number is given only if its nonce does not identify it.
fn whereabouts(at: &Whereabouts, epochs: &[ResolvedEpoch]) -> Vec<String> {
    let (epoch, record) = (at.epoch.map(|index| &epochs[index]), at.record());
    let is_named_by_nonce =
        at.nonce.is_some() && epoch.is_some_and(|epoch| epoch.table.cut_place().is_none());
    let bet = record.and_then(|round| round.reference());
    let time = record.and_then(|round| round.played_at());
    let parts = [
        epoch.and_then(words::account_among_others),
        epoch.filter(|_| epochs.len() > 1).map(|epoch| format!("seed pair {}", epoch.number())),
        at.nonce.map(|nonce| format!("nonce {nonce}")),
        at.round.filter(|_| !is_named_by_nonce).map(|round| format!("round {round}")),
        bet.map(|bet| format!("bet {}", quoted(&bet.to_string()))),
        time.map(|time| time.to_string().chars().take(80).collect()),
    ];
    parts.into_iter().flatten().collect()
}
