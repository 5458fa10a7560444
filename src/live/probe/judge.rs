//! Judges each test, from the probe's log and the verification of its rounds.
//!
//! A test is blamed for a wrong wallet, card, payout or nonce in its own rounds only if the fault
//! shows nowhere else. Otherwise the table always has that fault, and the test is not judged.

use super::blame::{PlacedFinding, VerifiedPart, rests_on};
use super::log::{
    Blame, Episode, Exchange, ProbeLog, ProbedPair, ProbedRound, TestEvidence, TrialOutcome,
    WalletCheck,
};
use super::run::{LEFT_OUT, NotReached, Runner};
use super::verification::{Verification, episode_of};
use super::{entropy, leaks};
use crate::audit::{LiveFault, Test};
use crate::fix::UserOption;
use crate::game::{Fraction, decimal};
use crate::live::Connection;
use crate::live::state::RoundState;
use crate::report::{FindingRow, Status};
use crate::text::counted;
use crate::verdict::{Check, Verdict};
use crate::verify::Reason;

pub struct JudgedTest {
    pub test: Test,
    /// The most serious evidence.
    pub evidence: TestEvidence,
    /// Each failure in words, and what it is put down to.
    pub failures: Vec<(String, Blame)>,
    /// How many tries, rounds or seeds were tested, and how many of them failed.
    pub checked: usize,
    pub failed: usize,
    pub detail: String,
}

struct ProbeJudge<'a> {
    runner: &'a Runner<'a>,
    log: &'a ProbeLog,
    live: &'a Connection,
    halt: &'a NotReached,
    verification: &'a Verification,

    findings: Vec<PlacedFinding<'a>>,
}

/// An outcome with the exchanges of its episode, if it has one.
fn evidence_in<'a>(episode: impl Into<Option<&'a Episode>>, outcome: TrialOutcome) -> TestEvidence {
    TestEvidence::new(outcome, episode.into().map_or(0..0, |episode| episode.exchanges.clone()))
}

fn unknown(why: impl Into<String>) -> TestEvidence {
    TrialOutcome::Unknown(why.into()).into()
}

fn seriousness(evidence: &TestEvidence) -> u8 {
    match evidence.outcome {
        TrialOutcome::Missed | TrialOutcome::Skipped(_) => 0,
        TrialOutcome::Passed => 1,
        TrialOutcome::Unknown(_) => 2,
        TrialOutcome::Failed(_) => 3,
    }
}

fn during(episode: Option<&Episode>) -> String {
    let test = episode.and_then(Episode::special_test);
    test.map(|test| format!("during {}, ", test.number())).unwrap_or_default()
}

pub fn all(runner: &Runner, halt: &NotReached, verification: &Verification) -> Vec<JudgedTest> {
    let (log, live) = (&runner.client.log, &*runner.client.live);
    let findings = verification
        .findings()
        .iter()
        // The wallet is judged try by try, which shows where the money went.
        .filter(|it| it.check != Check::Balance)
        .filter(|it| matches!(it.verdict, Verdict::Fail | Verdict::Incomplete));
    let findings = findings.map(|row| PlacedFinding {
        row,
        episode: episode_of(row, log).and_then(|at| log.episodes.get(at)),
    });
    let judge = ProbeJudge { runner, log, live, halt, verification, findings: findings.collect() };
    Test::ALL.iter().map(|&test| judge.judge(test)).collect()
}

impl ProbeJudge<'_> {
    fn judge(&self, test: Test) -> JudgedTest {
        let (log, table) = (self.log, &self.live.table);
        let mut all = self.of_tries(test);
        let was_judged = |it: &&TestEvidence| {
            matches!(it.outcome, TrialOutcome::Passed | TrialOutcome::Failed(_))
        };
        let tries = all.iter().filter(was_judged).count();
        let seeds = log.seeds_revealed();
        let (checked, detail) = match test {
            Test::SeedCommitments | Test::SeedRandomness => (seeds, counted(seeds, "seed")),
            Test::FairFields | Test::NonceSequence | Test::CardsVerify | Test::Wallet => {
                (log.rounds.len(), counted(log.rounds.len(), "round"))
            }
            Test::HiddenCards => (log.exchanges.len(), leaks::extent(log)),
            _ if tries == 1 => (tries, "tried once".into()),
            _ => (tries, format!("tried {}", counted(tries, "time"))),
        };
        let own: Vec<_> = self.findings.iter().filter(|it| it.concerns().0 == test).collect();
        match test {
            Test::SeedCommitments => all.push(entropy::commitments(log, table)),
            Test::SeedRandomness => all.push(entropy::randomness(log, table)),
            Test::FairFields => all.push(self.fair_fields()),
            Test::NonceSequence if self.live.deals_once() && !self.live.has_long_shoes() => {
                all.push(TrialOutcome::Skipped("each shoe has seeds of its own".into()).into())
            }
            Test::NonceSequence => all.push(self.verified(&[Check::Nonces])),
            Test::CardsVerify => {
                all.extend(self.conflicts().chain(self.unseen_dealer()));
                all.push(self.verified(&[Check::Cards, Check::Play]));
            }
            Test::Wallet => all.extend(self.wallet().chain([self.verified(&[Check::Payout])])),
            Test::HiddenCards => all.extend(self.hidden_cards()),
            _ => {}
        }
        let of_findings = own.into_iter().map(|finding| self.of_finding(finding));
        if test == Test::SeedCommitments
            && all.iter().any(|it| matches!(it.outcome, TrialOutcome::Failed(_)))
        {
            // A seed that comes twice upsets the whole chain of seeds.
            all.extend(of_findings.map(|symptom| symptom.blaming(Blame::Test(test))));
        } else {
            all.splice(..0, of_findings);
        }
        if !self.runner.chosen.contains(&test) {
            // A test that was not chosen cannot pass, but it fails if another test showed its fault.
            all.retain(|it| matches!(it.outcome, TrialOutcome::Failed(_)));
            all.push(unknown(LEFT_OUT));
        }
        all.extend(self.blockers(test));
        let failure = |it: &TestEvidence| match &it.outcome {
            TrialOutcome::Failed(what) => Some((what.clone(), it.blame.clone())),
            _ => None,
        };
        let failures: Vec<_> = all.iter().filter_map(failure).collect();
        let evidence =
            all.into_iter().min_by_key(|evidence| std::cmp::Reverse(seriousness(evidence)));
        let evidence = evidence.unwrap_or(unknown("it was not run"));
        JudgedTest {
            test,
            evidence,
            checked,
            failed: failures.len().min(checked),
            failures,
            detail,
        }
    }

    /// A finding about a whole seed pair is shown by the rotation that revealed it.
    fn of_finding(&self, finding: &PlacedFinding) -> TestEvidence {
        let PlacedFinding { row, episode } = *finding;
        let mut evidence = evidence_in(episode, found(row, during(episode)));
        let pair = row.epoch.and_then(|at| self.log.pairs.get(at as usize));
        let rotation = pair.and_then(|pair| pair.retired_by).filter(|_| episode.is_none());
        evidence.exchanges.extend(rotation);
        evidence.blaming(
            match finding.culprit(&self.findings).or_else(|| self.mover_of_round(finding)) {
                Some(test) => Blame::Test(test),
                None => Blame::Finding(Box::new(row.clone()), finding.provoked_by(&self.findings)),
            },
        )
    }

    /// The test that moved a round in play to another seed pair, which upsets the nonces of both.
    fn mover_of_round(&self, finding: &PlacedFinding) -> Option<Test> {
        let pair = finding.row.epoch.filter(|_| finding.part() == VerifiedPart::Nonces)? as usize;
        let commitment = |state: &RoundState| state.valid_round()?.commitment.clone();
        let moved = self.log.snapshots.iter().find_map(|earlier| {
            let dealt = &self.log.rounds[earlier.round];
            let is_of_pair = [dealt.pair, self.log.pair_of(dealt)].contains(&pair);
            (is_of_pair && commitment(&earlier.state) != commitment(&dealt.state)).then_some(dealt)
        })?;
        self.log.episodes.get(moved.episode)?.special_test()
    }

    fn of_tries(&self, test: Test) -> Vec<TestEvidence> {
        let of_try = |episode: &Episode| {
            let evidence = evidence_in(episode, self.outcome_of(episode));
            // A late action that changed its own settled round is not the fault that this test seeks.
            let has_changed_old_round = test == Test::DelayedAction
                && episode.conflict.is_some()
                && !matches!(episode.outcome, TrialOutcome::Failed(_));
            if has_changed_old_round {
                evidence.blaming(Blame::Fault(LiveFault::SettledRound))
            } else {
                evidence
            }
        };
        self.log.episodes.iter().filter(|it| it.special_test() == Some(test)).map(of_try).collect()
    }

    fn outcome_of(&self, episode: &Episode) -> TrialOutcome {
        if let TrialOutcome::Failed(_) = episode.outcome {
            return episode.outcome.clone();
        }
        if let Some(conflict) = &episode.conflict {
            if self.conflicts().next().is_some() {
                return TrialOutcome::Unknown(
                    "it cannot be judged, since answers disagree in ordinary play too".into(),
                );
            }
            return TrialOutcome::Failed(conflict.clone());
        }
        if let WalletCheck::Off { due, moved } = &episode.wallet {
            if self.culprit_of_wallet(episode).is_none() {
                return TrialOutcome::Unknown(
                    "it cannot be judged, since the wallet is wrong for another reason".into(),
                );
            }
            return TrialOutcome::Failed(wallet_is_off(due, moved));
        }
        let is_here =
            |it: &&PlacedFinding| it.episode.is_some_and(|own| std::ptr::eq(own, episode));
        if let Some(caused) =
            self.findings.iter().filter(is_here).find(|it| it.culprit(&self.findings).is_some())
        {
            return found(caused.row, String::new());
        }
        match (&episode.outcome, &episode.wallet) {
            (TrialOutcome::Passed, WalletCheck::Unknown) => TrialOutcome::Unknown("the wallet could not be reconciled, since a round's end or its payout was not shown".into()),
            (outcome, _) => outcome.clone(),
        }
    }

    /// The test that upset the wallet. `None` if ordinary play does too, or if an error took a stake.
    fn culprit_of_wallet(&self, episode: &Episode) -> Option<Test> {
        let mut ordinary = self.log.episodes.iter().filter(|it| it.is_ordinary());
        let is_usual = ordinary.any(|it| matches!(it.wallet, WalletCheck::Off { .. }));
        let is_short = matches!(&episode.wallet, WalletCheck::Off { due, moved } if moved < due);
        let has_kept_stake =
            is_short && self.log.exchanges_of(episode).iter().any(Exchange::is_broken_bet);
        episode.special_test().filter(|_| !is_usual && !has_kept_stake)
    }

    /// Whether this finding could hide the fault that `test` looks for in `part`.
    fn could_hide(&self, finding: &PlacedFinding, test: Test, part: VerifiedPart) -> bool {
        let row = finding.row;
        // A round whose cards are wrong has no payout to compare with.
        let is_in_the_way = finding.part() == part
            || (part, finding.part()) == (VerifiedPart::Payouts, VerifiedPart::Cards);
        let is_under_pair = |pair: u64| {
            let of_test = |dealt: &&ProbedRound| {
                self.log.episodes.get(dealt.episode).is_some_and(|it| it.test == Some(test))
            };
            self.log
                .rounds
                .iter()
                .filter(of_test)
                .any(|dealt| self.log.pair_of(dealt) as u64 == pair)
        };
        let may_be_here = match (finding.episode, row.epoch) {
            // A finding that stands for many rounds names only the first.
            _ if row.rounds.is_some() || self.verification.is_cut_short() => true,
            (Some(_), _) => {
                finding.during() == Some(test)
                    && (row.verdict == Verdict::Incomplete || finding.may_be_of_its_test())
            }
            (None, Some(pair)) => is_under_pair(pair),
            (None, None) => true,
        };
        is_in_the_way && row.check != Check::Chain && !row.impact.is_harmless && may_be_here
    }

    /// Why a test that has shown no fault still cannot pass.
    fn blockers(&self, test: Test) -> Vec<TestEvidence> {
        let halt =
            || self.halt.as_ref().map_or("it was not run".into(), |halt| halt.message.clone());
        let trials = self.runner.trials.iter().filter(|it| it.trial.test == test);
        let mut outcomes: Vec<TrialOutcome> = trials
            .map(|it| it.end.clone().unwrap_or_else(|| TrialOutcome::Unknown(halt())))
            .collect();
        let was_run = outcomes.contains(&TrialOutcome::Passed);
        outcomes.retain(|outcome| {
            matches!(outcome, TrialOutcome::Unknown(_) | TrialOutcome::Skipped(_))
        });
        if test == Test::HiddenCards && self.runner.wants_offers() {
            outcomes.push(TrialOutcome::Unknown(halt()));
        }
        if let Some(part) = rests_on(test).filter(|_| was_run) {
            let is_hidden = self.findings.iter().any(|it| self.could_hide(it, test, part));
            if is_hidden || self.verification.report.is_err() {
                outcomes.push(TrialOutcome::Unknown("it cannot be judged, since some of its rounds do not verify for another reason".into()));
            }
        }
        outcomes.into_iter().map(TestEvidence::from).collect()
    }

    /// A pass, with an ordinary round as an example of what was judged.
    fn passed(&self) -> TestEvidence {
        evidence_in(self.log.episodes.get(1), TrialOutcome::Passed)
    }

    /// Passes only if these checks covered every round. A failed check has its own finding.
    fn verified(&self, checks: &[Check]) -> TestEvidence {
        let report = match &self.verification.report {
            Ok(report) => report,
            Err(cause) => return unknown(cause),
        };
        for row in report.checks.iter().filter(|row| checks.contains(&row.id.check())) {
            match &row.reason {
                Some(_) if row.id == Check::Nonces && self.live.deals_once() => {}
                Some(_) if row.reason_code == Some(Reason::EarlierMismatch.code()) => {
                    return unknown("some rounds have another fault, and were checked no further");
                }
                Some(reason) => return unknown(format!("{}: {reason}", row.id)),
                None if row.status == Status::Pass => {}
                None => return unknown(format!("the check of {} does not pass", row.id)),
            }
        }
        if self.log.rounds.len() < 15 {
            return unknown("fewer than 15 rounds were played");
        }
        self.passed()
    }

    fn conflicts(&self) -> impl Iterator<Item = TestEvidence> {
        let ordinary = self.log.episodes.iter().filter(|episode| episode.is_ordinary());
        ordinary.filter_map(|episode| {
            Some(evidence_in(episode, TrialOutcome::Failed(episode.conflict.clone()?)))
        })
    }

    fn unseen_dealer(&self) -> Option<TestEvidence> {
        let dealt = self.log.rounds.iter().find(|dealt| dealt.state.hides_dealer())?;
        let why = format!("round {} is settled without the dealer's cards", dealt.state.id);
        Some(evidence_in(self.log.episodes.get(dealt.episode), TrialOutcome::Unknown(why)))
    }

    /// Ordinary play comes first, since a fault there needs no attack to bring it out.
    fn wallet(&self) -> impl Iterator<Item = TestEvidence> {
        let (ordinary, tests): (Vec<_>, Vec<_>) =
            self.log.episodes.iter().partition(|it| it.is_ordinary());
        ordinary.into_iter().chain(tests).filter_map(|episode| {
            let during = during(Some(episode));
            let outcome = match &episode.wallet {
                WalletCheck::AddsUp => return None,
                WalletCheck::Off { due, moved } => {
                    TrialOutcome::Failed(during + &wallet_is_off(due, moved))
                }
                WalletCheck::Unknown => {
                    TrialOutcome::Unknown(during + "a round's end or its payout was not shown")
                }
            };
            let blame = self
                .culprit_of_wallet(episode)
                .map_or(Blame::Fault(LiveFault::WalletShort), Blame::Test);
            Some(evidence_in(episode, outcome).blaming(blame))
        })
    }

    fn fair_fields(&self) -> TestEvidence {
        let (log, scheme) = (self.log, &self.live.table.scheme);
        let mut places = std::collections::HashSet::new();
        for dealt in &log.rounds {
            let Ok(round) = &dealt.state.round else { continue };
            let Some(episode) = log.episodes.get(dealt.episode) else { continue };
            let pair = log.pair_of(dealt);
            let seeds = log.pairs[pair].seeds.as_ref();
            let has_odd_seed = seeds.is_some_and(|it| it.client_seed == Some(Default::default()));
            let lacks_seed = round.client_seed.as_ref().is_none_or(|seed| seed.text().is_empty())
                && !has_odd_seed;
            let fields = [
                ("commitment", round.commitment.is_none()),
                ("client seed", lacks_seed && scheme.has_client_seed()),
                ("nonce", round.nonce.is_none() && scheme.has_nonce()),
                ("position", round.position.is_none() && self.live.has_long_shoes()),
            ];
            let place = (pair, round.nonce, round.position);
            let fault = match fields.iter().find(|(_, is_missing)| *is_missing) {
                Some((field, _)) => format!("gives no {field}"),
                None if episode.is_ordinary() && !places.insert(place) => {
                    "has the nonce of an earlier round".into()
                }
                None => continue,
            };
            let what = format!("round {} {fault}", dealt.state.id);
            return evidence_in(episode, TrialOutcome::Failed(what));
        }
        if log.rounds.len() < 5 {
            return unknown("fewer than 5 rounds were played");
        }
        self.passed()
    }

    fn hidden_cards(&self) -> Vec<TestEvidence> {
        let log = self.log;
        let is_unrevealed = |(at, pair): (usize, &ProbedPair)| {
            pair.server_seed().is_none() && log.rounds.iter().any(|it| log.pair_of(it) == at)
        };
        let mut all = leaks::find(log);
        all.push(if leaks::lacks_raw(log) {
            unknown("the adapter does not pass on the table's whole answer as `raw`")
        } else if log.rounds.is_empty() || log.pairs.iter().enumerate().any(is_unrevealed) {
            unknown("a seed was not revealed, so the answers could not be searched for it")
        } else {
            self.passed()
        });
        all
    }
}

fn wallet_is_off(due: &Fraction, moved: &Fraction) -> String {
    let (due, moved) = (decimal(due), decimal(moved));
    format!("the balance moved by {moved}, where the stakes and payouts shown come to {due}")
}

fn found(finding: &FindingRow, during: String) -> TrialOutcome {
    let place = match (&finding.id, finding.epoch) {
        (Some(id), _) => format!("in round {}, ", id.value()),
        (None, Some(pair)) => format!("in seed pair {pair}, "),
        (None, None) => String::new(),
    };
    // A probe cannot allow gaps, so that advice is left out.
    let is_about_gaps = finding.fixes.contains(&UserOption::AllowGaps.into());
    let message =
        format!("{during}{place}{}", if is_about_gaps { &finding.cause } else { &finding.message });
    if finding.verdict == Verdict::Fail {
        TrialOutcome::Failed(message)
    } else {
        TrialOutcome::Unknown(message)
    }
}
