//! One thing that a client has to fix. All findings with that cause, recorded or live, count as one.

use super::{Test, WrongHands, claim_name, times_placed_name};
use crate::game::{Amount, Bet};
use crate::record::in_json;
use crate::verdict::{Check, Severity, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

keywords! {
    /// What the evidence says of a cause, whatever the plan calls it.
    #[derive(Default)]
    pub enum Standing {
        #[default]
        Open = "open",
        Accepted = "accepted",
        Fixed = "fixed",
        NotRetested = "not retested",
    }
}

in_json!(Standing);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Cause {
    /// The name by which a plan refers to this cause. Where two causes share it, a plan can name one as ID.CODE.
    pub id: String,
    /// The code of its findings, or the name of a live table's fault.
    #[serde(default)]
    pub code: String,
    pub title: String,
    pub severity: Severity,
    pub verdict: Verdict,
    /// How many findings have this cause.
    pub findings: u64,
    /// The status that the plan gives, unless the evidence contradicts it. Otherwise the standing.
    pub status: String,
    pub note: Option<String>,
    /// The lowest bet on which a payout was wrong.
    // Not in `source`: an amount is read from its JSON text, which serde drops for a flattened field.
    #[serde(default)]
    pub least_stake: Option<Amount>,
    /// The highest bet on which a payout was wrong.
    #[serde(default)]
    pub greatest_stake: Option<Amount>,
    #[serde(flatten)]
    pub account: CauseAccount,
    #[serde(flatten)]
    pub source: CauseSource,
    #[serde(flatten)]
    pub decision: CauseDecision,
}

/// The cause in words for the client, each item a short paragraph.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CauseAccount {
    pub what_happened: Vec<String>,
    /// What it costs, and whom.
    pub cost: Vec<String>,
    pub how_to_repeat: Vec<String>,
    pub usual_fix: String,
}

/// Where the cause showed, which a later audit must test again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CauseSource {
    /// The check of the records that found it. Null if only a probe did.
    pub check: Option<Check>,
    /// The numbers of the probe's tests that it failed, or that could not be judged.
    pub tests: Vec<String>,
    /// Other tests, whose requests brought it out.
    pub provoked_by: Vec<String>,
    /// What must happen for it to show, by the names of an audit's figures. claim.BET is a claim on that bet.
    pub needs: Vec<String>,
    /// The kinds of hand in which it showed, the commonest first.
    pub wrong_hands: Vec<WrongHands>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CauseDecision {
    pub standing: Standing,
    /// What this audit did to test a cause of an earlier one again.
    pub retest: Option<String>,
    /// The severity that the program gave, if the auditor changed it.
    pub program_severity: Option<Severity>,
    /// Why the auditor changed the severity, or accepted the deviation.
    pub reason: Option<String>,
    /// A status in the plan that the evidence does not bear out.
    pub refused_status: Option<String>,
}

impl Cause {
    /// A cause with no words yet, which is open.
    pub fn new(
        id: String,
        code: &str,
        title: String,
        severity: Severity,
        verdict: Verdict,
    ) -> Self {
        let (account, source, decision) = Default::default();
        let (code, status) = (code.into(), Standing::Open.to_string());
        Self {
            id,
            code,
            title,
            severity,
            verdict,
            findings: 1,
            status,
            note: None,
            least_stake: None,
            greatest_stake: None,
            account,
            source,
            decision,
        }
    }

    /// Where a cause showed, as far as its id alone says. An earlier release saved no more than that.
    pub fn source_of(id: &str) -> Option<CauseSource> {
        let (head, rest) = id.split_once('.').unwrap_or((id, ""));
        let mut source = CauseSource::default();
        match if head == "plan" { Check::PlanEpochs } else { head.parse().ok()? } {
            Check::Live if rest != "unproven" => {
                let fault = rest.parse().ok();
                let is_named = |test: &&Test| test.word() == rest || Some(test.fault(&[])) == fault;
                source.tests =
                    Test::ALL.iter().filter(is_named).map(|test| test.number().into()).collect();
                source.tests.first()?;
            }
            Check::Claim => {
                (source.check, source.needs) =
                    (Some(Check::Claim), vec![claim_name(rest.parse().ok())])
            }
            check => {
                source.check = Some(check);
                source.needs.extend(rest.parse::<Bet>().map(times_placed_name));
            }
        }
        Some(source)
    }

    /// The names by which a plan may refer to this cause, the most exact first.
    pub fn names(&self) -> Vec<String> {
        let tests = self.source.tests.iter().filter(|_| self.verdict == Verdict::Fail);
        let of_tests = tests.filter_map(|number| Test::named(number).ok());
        let own = [format!("{}.{}", self.id, self.code), self.id.clone()];
        own.into_iter().chain(of_tests.map(|test| format!("{}.{test}", Check::Live))).collect()
    }

    pub fn set_standing(&mut self, standing: Standing) {
        (self.decision.standing, self.status) = (standing, standing.to_string());
    }

    /// Adds what was found of the same cause elsewhere.
    pub fn absorb(&mut self, other: Self) {
        fn add_new(own: &mut Vec<String>, more: Vec<String>) {
            for item in more {
                if !own.contains(&item) {
                    own.push(item);
                }
            }
        }
        // A harmless finding says that it costs nothing, which is no longer true beside a harmful one.
        if other.severity < self.severity {
            let milder = std::mem::replace(self, other);
            return self.absorb(milder);
        }
        let skipped = usize::from(other.severity > self.severity);
        add_new(&mut self.account.cost, other.account.cost.into_iter().skip(skipped).collect());
        add_new(&mut self.account.what_happened, other.account.what_happened);
        add_new(&mut self.account.how_to_repeat, other.account.how_to_repeat);
        add_new(&mut self.source.tests, other.source.tests);
        add_new(&mut self.source.provoked_by, other.source.provoked_by);
        add_new(&mut self.source.needs, other.source.needs);
        if self.source.check.is_none() {
            self.source.check = other.source.check;
            self.source.wrong_hands = other.source.wrong_hands;
            self.least_stake = other.least_stake;
            self.greatest_stake = other.greatest_stake;
        }
        self.findings += other.findings;
    }
}
