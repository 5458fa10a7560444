//! Judges each test, from the probe's log and the verification of its rounds.
//!
//! A test is blamed for a wrong wallet, card, payout or nonce in its own rounds only if ordinary
//! play shows no such fault. Otherwise the table always has that fault, and the test is not judged.

use super::catalogue::{Test, VerifiedPart};
use super::log::{Episode, ProbeLog, ProbedPair, TestEvidence, TrialOutcome, WalletCheck};
use super::run::{NotReached, Runner};
use super::verification::{Verification, concerns, episode_of};
use super::{entropy, leaks};
use crate::fix::UserOption;
use crate::game::{Fraction, decimal};
use crate::live::Connection;
use crate::report::{FindingRow, Status};
use crate::text::counted;
use crate::verdict::{Check, Verdict};

pub struct JudgedTest {
    pub test: Test,
    /// The most serious evidence.
    pub evidence: TestEvidence,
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
    /// The verification's findings, each with its episode.
    findings: Vec<(&'a FindingRow, Option<&'a Episode>)>,
}

/// An outcome with the exchanges of its episode, if it has one.
fn evidence_in<'a>(episode: impl Into<Option<&'a Episode>>, outcome: TrialOutcome) -> TestEvidence {
    let exchanges = episode.into().map_or(0..0, |episode| episode.exchanges.clone());
    TestEvidence { outcome, exchanges: exchanges.collect() }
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
    let test = episode.filter(|episode| !episode.is_ordinary()).and_then(|episode| episode.test);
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
    let findings = findings
        .map(|finding| (finding, episode_of(finding, log).and_then(|at| log.episodes.get(at))));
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
        let seeds = log.pairs.iter().filter(|pair| pair.server_seed().is_some()).count();
        let (checked, detail) = match test {
            Test::SeedCommitments | Test::SeedRandomness => (seeds, counted(seeds, "seed")),
            Test::FairFields | Test::NonceSequence | Test::CardsVerify | Test::Wallet => {
                (log.rounds.len(), counted(log.rounds.len(), "round"))
            }
            Test::HiddenCards => (log.exchanges.len(), leaks::extent(log)),
            _ if tries == 1 => (tries, "tried once".into()),
            _ => (tries, format!("tried {}", counted(tries, "time"))),
        };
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
            Test::HiddenCards => all.push(self.hidden_cards()),
            _ => {}
        }
        let own = self.findings.iter().filter(|(finding, _)| concerns(finding).0 == test);
        all.splice(..0, own.map(|&(finding, episode)| self.of_finding(finding, episode)));
        all.extend(self.blockers(test));
        let failed = all.iter().filter(|it| matches!(it.outcome, TrialOutcome::Failed(_))).count();
        let evidence =
            all.into_iter().min_by_key(|evidence| std::cmp::Reverse(seriousness(evidence)));
        let evidence = evidence.unwrap_or(unknown("it was not run"));
        JudgedTest { test, evidence, checked, failed: failed.min(checked), detail }
    }

    /// A finding about a whole seed pair is shown by the rotation that revealed it.
    fn of_finding(&self, finding: &FindingRow, episode: Option<&Episode>) -> TestEvidence {
        let mut evidence = evidence_in(episode, found(finding, during(episode)));
        let pair = finding.epoch.and_then(|at| self.log.pairs.get(at as usize));
        let rotation = pair.and_then(|pair| pair.retired_by).filter(|_| episode.is_none());
        evidence.exchanges.extend(rotation);
        evidence
    }

    fn of_tries(&self, test: Test) -> Vec<TestEvidence> {
        let episodes =
            self.log.episodes.iter().filter(|it| it.test == Some(test) && !it.is_ordinary());
        episodes.map(|episode| evidence_in(episode, self.outcome_of(episode))).collect()
    }

    fn outcome_of(&self, episode: &Episode) -> TrialOutcome {
        if let TrialOutcome::Failed(_) = episode.outcome {
            return episode.outcome.clone();
        }
        if let Some(conflict) = &episode.conflict {
            if self.conflicts().next().is_some() {
                return unjudged("answers disagree");
            }
            return TrialOutcome::Failed(conflict.clone());
        }
        if let WalletCheck::Off { due, moved } = &episode.wallet {
            let mut ordinary = self.log.episodes.iter().filter(|it| it.is_ordinary());
            if ordinary.any(|it| matches!(it.wallet, WalletCheck::Off { .. })) {
                return unjudged("the wallet is off");
            }
            return TrialOutcome::Failed(wallet_is_off(due, moved));
        }
        let is_this_episode = |other: &Episode| std::ptr::eq(other, episode);
        for &(finding, _) in self.findings.iter().filter(|(_, of)| of.is_some_and(is_this_episode))
        {
            let proof = concerns(finding).1;
            // A refused bet may use up a nonce, which is no fault in how it was refused.
            let is_relevant = proof != VerifiedPart::Nonces
                || episode.test.and_then(Test::rests_on) == Some(VerifiedPart::Nonces);
            if finding.verdict == Verdict::Fail && is_relevant && !self.fails_ordinarily(proof) {
                return found(finding, String::new());
            }
        }
        match (&episode.outcome, &episode.wallet) {
            (TrialOutcome::Passed, WalletCheck::Unknown) => TrialOutcome::Unknown("the wallet could not be reconciled, since a round's end or its payout was not shown".into()),
            (outcome, _) => outcome.clone(),
        }
    }

    fn fails_ordinarily(&self, proof: VerifiedPart) -> bool {
        let is_ordinary = |episode: &Option<&Episode>| episode.is_none_or(Episode::is_ordinary);
        let mut findings = self.findings.iter().filter(|(finding, _)| {
            finding.verdict == Verdict::Fail && finding.check != Check::Chain
        });
        findings.any(|(finding, episode)| concerns(finding).1 == proof && is_ordinary(episode))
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
        if let Some(proof) = test.rests_on().filter(|_| was_run) {
            let is_open = |(finding, _): &(&FindingRow, _)| {
                finding.verdict == Verdict::Incomplete
                    && finding.check != Check::Chain
                    && concerns(finding).1 == proof
            };
            let fails_anyway = self.fails_ordinarily(proof)
                || (proof == VerifiedPart::Payouts && self.fails_ordinarily(VerifiedPart::Cards));
            if fails_anyway {
                outcomes.push(unjudged("rounds do not verify"));
            } else if self.verification.report.is_err() || self.findings.iter().any(is_open) {
                outcomes.push(TrialOutcome::Unknown("its rounds could not all be verified".into()));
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
            Some(evidence_in(episode, outcome))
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

    fn hidden_cards(&self) -> TestEvidence {
        let log = self.log;
        let is_unrevealed = |(at, pair): (usize, &ProbedPair)| {
            pair.server_seed().is_none() && log.rounds.iter().any(|it| log.pair_of(it) == at)
        };
        if let Some(leak) = leaks::find(log) {
            leak
        } else if leaks::lacks_raw(log) {
            unknown("the adapter does not pass on the table's whole answer as `raw`")
        } else if log.rounds.is_empty() || log.pairs.iter().enumerate().any(is_unrevealed) {
            unknown("a seed was not revealed, so the answers could not be searched for it")
        } else {
            self.passed()
        }
    }
}

fn wallet_is_off(due: &Fraction, moved: &Fraction) -> String {
    let (due, moved) = (decimal(due), decimal(moved));
    format!("the balance moved by {moved}, where the stakes and payouts shown come to {due}")
}

fn unjudged(what: &str) -> TrialOutcome {
    TrialOutcome::Unknown(format!("it cannot be judged, since {what} in ordinary play too"))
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
