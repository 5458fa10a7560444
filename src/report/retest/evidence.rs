//! Whether this audit would have found a cause. Only then does its absence show a fix.

use super::Retest;
use super::settings::figure_of;
use crate::audit::{
    Audited, Cause, CauseSource, EarlierAudit, LiveFault, LiveResult, StakeRange, Test, WrongHands,
    claim_name, times_placed_name,
};
use crate::diagnose::Diagnosis;
use crate::game::{Amount, Bet};
use crate::report::Status;
use crate::report::words::checks::name;
use crate::report::words::listed;
use crate::settings::Choice;
use crate::text::{counted, grouped, spaced};
use crate::verdict::{Check, Verdict};
use std::collections::BTreeMap;

/// Only a recorder sees these faults, since an export does not say what was asked or answered.
const SEEN_BY_RECORDER: [&str; 7] = [
    // An export shows only that nobody made the forbidden move. A capture shows that it is not offered.
    "play-illegal",
    "server-seed-leaked",
    "request-disobeyed",
    "bet-not-requested",
    "offer-withheld",
    "offer-beyond-rules",
    "wallet-short",
];

/// In words, how a cause was tested again, or else why it was not.
type Tested = Result<String, String>;

/// Adds what a retest needs, where a cause's own rounds do not say.
pub fn add_needs(cause: &mut Cause, measured: &Audited, diagnosis: &Diagnosis) {
    let needs = &mut cause.source.needs;
    // Any move or bet may have brought out a leak or a wrong balance.
    if cause.verdict == Verdict::Fail
        && matches!(cause.source.check, Some(Check::SeedSecret | Check::Balance))
    {
        let bets = Bet::ALL.iter().copied().map(times_placed_name);
        let kinds = bets.chain(["splits".into(), "doubled_rounds".into()]);
        needs.extend(kinds.filter(|kind| has_happened(kind, &measured.figures)));
    }
    if cause.code == "setting-assumed" {
        for change in diagnosis.explanation.iter().flat_map(|it| &it.changes) {
            if let Choice::Setting(key) = change.of {
                needs.extend(figure_of(key));
            }
        }
    }
}

fn has_happened(figure: &str, figures: &BTreeMap<String, u64>) -> bool {
    figures.get(figure).is_some_and(|&count| count > 0)
}

/// The needs that were never met, in words.
fn unmet(needs: &[String], figures: &BTreeMap<String, u64>) -> Option<String> {
    let lacking = needs.iter().filter(|need| !has_happened(need, figures));
    let in_words =
        |need: &String| spaced(need).replace('.', ": ").replace("naturals", "blackjacks");
    Some(listed(lacking.map(in_words))).filter(|words| !words.is_empty())
}

impl Retest<'_> {
    pub(super) fn tested(&self, cause: &Cause, earlier: Option<&EarlierAudit>) -> Tested {
        let CauseSource { check, tests, .. } = &cause.source;
        // A probe asks for more than a capture does, so only a probe can clear a leak that one found.
        let needs_probe = !tests.is_empty() && cause.code == LiveFault::SeedLeaked.word();
        let Some(check) = check.filter(|_| !needs_probe) else {
            return self.tested_live(cause, earlier);
        };
        self.tested_in_records(cause, check, earlier)
    }

    fn tested_live(&self, cause: &Cause, earlier: Option<&EarlierAudit>) -> Tested {
        let Some(live) = &self.measured.live else {
            return Err("Only a probe tests this, and this audit has none.".into());
        };
        if earlier
            .and_then(|it| it.probed.as_ref())
            .zip(live.date.as_ref())
            .is_some_and(|(then, now)| now < then)
        {
            return Err("This audit's probe is older than the one that found it.".into());
        }
        let (judged, lacking): (Vec<Test>, Vec<Test>) =
            deciding_tests(cause).into_iter().partition(|&test| has_cleared(test, cause, live));
        let provokers = cause.source.provoked_by.iter().filter(|number| !has_result(number, live));
        let lacking: Vec<&str> =
            lacking.iter().map(|test| test.number()).chain(provokers.map(String::as_str)).collect();
        if !lacking.is_empty() {
            return Err(format!("The new probe did not pass {}.", listed(lacking)));
        }
        if let Some(unmet) = unmet(&cause.source.needs, &live.figures) {
            return Err(format!("The new probe met no case of {unmet}."));
        }
        Ok(match listed(judged.iter().map(|test| test.number())) {
            none if none.is_empty() => "The new probe did not find it.".into(),
            tests => format!("The new probe ran {tests} again, and did not find it."),
        })
    }

    fn tested_in_records(
        &self,
        cause: &Cause,
        check: Check,
        earlier: Option<&EarlierAudit>,
    ) -> Tested {
        if let Some(earlier) = earlier {
            self.check_records_are_new(cause, earlier)?;
        }
        self.check_needs(cause)?;
        let is_capture =
            self.verified.epochs.iter().any(|epoch| epoch.epoch.header.rest.max_stake.is_some());
        let needs_capture =
            check == Check::SeedSecret || SEEN_BY_RECORDER.contains(&cause.code.as_str());
        if needs_capture && !is_capture {
            return Err(
                "Only `bjverify capture` sees this, and these records are not a capture.".into()
            );
        }
        // The check of leaks counts only its failures.
        if check == Check::SeedSecret {
            return Ok(format!(
                "A new capture of {} did not show it.",
                counted(self.report.counts.rounds, "round")
            ));
        }
        let (title, row) = (name(check), self.report.check(check));
        let checked = row.map_or(0, |row| row.checked);
        if checked == 0 {
            return Err(format!("The check \"{title}\" had nothing to test."));
        }
        if row.is_some_and(|row| row.status == Status::Incomplete)
            || self.verified.tally().findings.doubt_the_rules()
        {
            return Err(format!("The check \"{title}\" lacks proof this time."));
        }
        // A rare fault is not cleared by a few rounds, unless it is known which rounds show it.
        let before = earlier.map_or(0, |earlier| earlier.times_checked(check));
        let usual_gap = before / cause.findings.max(1);
        // A fault that is still there shows within three times its usual gap, 19 times in 20.
        // The limit lets a retest of the same size clear a fault that showed only once.
        let enough = (3 * usual_gap).min(before / 2);
        let are_its_rounds_known = !cause.source.needs.is_empty() && check != Check::Balance;
        if cause.verdict != Verdict::Pass && !are_its_rounds_known && checked < enough {
            return Err(format!(
                "It showed once in {}, and only {} were checked this time.",
                counted(usual_gap, "case"),
                grouped(checked)
            ));
        }
        Ok(format!(
            "The check \"{title}\" tested {}, and did not find it.",
            counted(checked, "case")
        ))
    }

    /// Missing proof can be supplied for old records, but a fault is fixed only in new ones.
    fn check_records_are_new(&self, cause: &Cause, earlier: &EarlierAudit) -> Result<(), String> {
        let mut inputs = self.verified.history.inputs.iter();
        let are_same =
            inputs.all(|it| it.sha256.as_ref().is_some_and(|hash| earlier.has_read(hash)));
        if are_same && cause.verdict == Verdict::Fail {
            return Err("These are the same records as before, so they cannot show a fix. Only the rules or options of the audit differ.".into());
        }
        match (&earlier.period, self.period) {
            (Some([_, then]), Some([_, now])) if now < then => {
                Err("These records are older than those that showed it.".into())
            }
            _ => Ok(()),
        }
    }

    fn check_needs(&self, cause: &Cause) -> Result<(), String> {
        let mut figures = self.measured.figures.clone();
        let claims = self.measured.returns.iter().filter(|row| row.claim_verdict.is_some());
        figures.extend(claims.map(|row| (claim_name(row.bet), 1)));
        if let Some(unmet) = unmet(&cause.source.needs, &figures) {
            return Err(format!("These records have no case of {unmet}."));
        }
        self.check_hands_are_alike(cause)
    }

    /// Each wrong hand needs a correct hand of its kind. Some kinds are rare, so three in four will do.
    fn check_hands_are_alike(&self, cause: &Cause) -> Result<(), String> {
        let [least, greatest] =
            [&cause.least_stake, &cause.greatest_stake].map(|it| it.as_ref().map(Amount::meant));
        // A fault may show only on high bets, or only on low ones.
        let has_such_bets = |bets: &StakeRange| {
            bets.greatest >= least && (greatest.is_none() || bets.least <= greatest)
        };
        let has_passed = |kind: &WrongHands| {
            let mut passed = self.measured.situations.iter();
            passed.any(|(&situation, bets)| kind.is_like(situation) && has_such_bets(bets))
        };
        let kinds = &cause.source.wrong_hands;
        let unmet: Vec<&WrongHands> = kinds.iter().filter(|kind| !has_passed(kind)).collect();
        let all: u64 = kinds.iter().map(|kind| kind.times).sum();
        if 4 * unmet.iter().map(|kind| kind.times).sum::<u64>() <= all {
            return Ok(());
        }
        let mut features: Vec<String> =
            unmet[0].circumstances.iter().map(ToString::to_string).collect();
        features.extend(cause.least_stake.iter().map(|low| match &cause.greatest_stake {
            Some(high) if greatest == least => format!("a bet of {high}"),
            Some(high) => format!("a bet between {low} and {high}"),
            None => format!("a bet of {low} or more"),
        }));
        Err(match listed(features) {
            none if none.is_empty() => "No round passed this time.".into(),
            features => {
                format!("It showed in rounds with {features}, and no such round passed this time.")
            }
        })
    }
}

/// The tests that look for the fault. One that judges all play may only have shown a symptom.
fn deciding_tests(cause: &Cause) -> Vec<Test> {
    let tests = cause.source.tests.iter().filter_map(|number| Test::named(number).ok());
    let (general, own): (Vec<Test>, Vec<Test>) =
        tests.partition(|test| test.judges_all_play() && cause.verdict != Verdict::Incomplete);
    if own.is_empty() { general } else { own }
}

fn has_result(number: &str, live: &LiveResult) -> bool {
    live.checks.iter().any(|row| row.number() == number && row.verdict != Verdict::Incomplete)
}

fn has_cleared(test: Test, cause: &Cause, live: &LiveResult) -> bool {
    // Each kind of leak and each price is judged apart, so a failure for another one hides nothing.
    let is_judged_apart = test == Test::HiddenCards || !cause.source.needs.is_empty();
    if cause.verdict == Verdict::Incomplete || is_judged_apart {
        return has_result(test.number(), live);
    }
    live.checks.iter().any(|row| row.number() == test.number() && row.has_passed())
}
