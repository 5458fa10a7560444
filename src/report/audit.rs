//! What an audit adds to a result.

use super::causes::{Cause, causes};
use super::findings_csv::{Listed, listed};
use super::opening::{said_in_figures, without_folders};
use super::words::table::{Rule, algorithm, rules};
use super::words::{audit as words, checks};
use super::worked::{Worked, worked};
use super::{CheckRow, Report, Status};
use crate::audit::{Audited, CauseStatus, Document, Role, SeedOrder, Survey};
use crate::core::{Commitment, ServerSeed};
use crate::game::Game;
use crate::profile::Profile;
use crate::record::{History, Time};
use crate::settings::Unfairness;
use crate::text::{counted, grouped, printable};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Tally, Verified};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AuditReport {
    pub version: &'static str,
    /// The command that repeats the audit.
    pub command: String,
    pub inputs: Vec<InputHash>,
    /// The earliest and the latest time of a round, as far as the records give times.
    pub period: Option<[String; 2]>,
    /// The findings by cause, the gravest first.
    pub causes: Vec<Cause>,
    #[serde(flatten)]
    pub measured: Audited,
    /// The command with no folder in it.
    #[serde(skip)]
    pub command_to_share: String,
    /// Server seeds that the user gave and that fit no record. The report must not show them.
    #[serde(skip)]
    pub unused_seeds: Vec<ServerSeed>,
    #[serde(skip)]
    pub timed_rounds: u64,
    /// Each input's name for a stranger, by its path.
    #[serde(skip)]
    short_names: HashMap<String, String>,
    /// What the summary has to add to the first page.
    #[serde(skip)]
    pub opening: Vec<String>,
    /// The first of each game.
    #[serde(skip)]
    pub tables: Vec<Described>,
    #[serde(skip)]
    pub worked: Option<Worked>,
    /// Empty unless they were asked for.
    #[serde(skip)]
    pub all_findings: Vec<Listed>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct InputHash {
    pub file: String,
    pub sha256: Option<Commitment>,
}

#[derive(Debug, Clone)]
pub struct Described {
    pub game: Game,
    pub profile: Arc<Profile>,
    pub rules: Vec<Rule>,
    pub algorithm: Vec<String>,
    pub is_unfair: bool,
}

/// A result, with the fields that an audit adds.
#[derive(JsonSchema)]
#[schemars(title = "bjverify-result/1, from audit")]
pub struct WholeAudit {
    #[serde(flatten)]
    pub report: Report,
    #[serde(flatten)]
    pub audit: AuditReport,
}

impl AuditReport {
    pub fn games(&self) -> Vec<Game> {
        self.tables.iter().map(|table| table.game).collect()
    }

    pub fn short_name<'a>(&'a self, file: &'a str) -> &'a str {
        self.short_names.get(file).map_or(without_folders(file), String::as_str)
    }

    /// Those of the plan that no cause answers to.
    pub fn unmatched_standings(&self) -> Vec<(&String, &CauseStatus)> {
        let is_unmatched = |(id, _): &(&String, _)| self.causes.iter().all(|it| it.id != **id);
        self.measured.standings.iter().filter(is_unmatched).collect()
    }

    /// Whether the check belongs to a game that was played.
    pub fn concerns(&self, check: Check) -> bool {
        checks::about(check).is_some_and(|about| about.serves(&self.games()))
    }
}

impl Report {
    pub fn with_audit(
        mut self,
        verified: &Verified<Survey>,
        mut measured: Audited,
    ) -> Result<Self> {
        let Verified { history, epochs, tally, observer: survey } = verified;
        self.checks = check_rows(&measured, verified);
        self.not_proven = not_proven(&measured, tally);
        self.add_to_summary(&measured);
        let said = said_in_figures(&self, tally);
        let opening = self.summary.iter().filter(|line| !said.contains(line)).cloned().collect();
        let inputs = history.inputs.iter();
        let inputs = inputs
            .map(|input| InputHash { file: input.name.clone(), sha256: input.sha256.clone() });
        let example = survey.example.as_ref();
        let worked = example.map(|example| worked(example, &epochs[example.epoch])).transpose()?;
        let short_names = short_names(history, &mut measured.documents);
        let audit = AuditReport {
            version: env!("CARGO_PKG_VERSION"),
            command: String::new(),
            inputs: inputs.collect(),
            period: survey.clock.period.as_ref().map(|ends| ends.each_ref().map(Time::to_string)),
            causes: causes(tally, epochs, &measured.standings),
            measured,
            command_to_share: String::new(),
            unused_seeds: history.supplied.unused().map(|(_, seed)| seed.clone()).collect(),
            timed_rounds: survey.clock.rounds,
            short_names,
            opening,
            tables: described(epochs),
            worked: worked.flatten(),
            all_findings: listed(tally, epochs).unwrap_or_default(),
        };
        for (id, _) in audit.unmatched_standings() {
            self.warnings.push(format!("the plan has [findings.{id}], and no finding has that id"));
        }
        self.audit = Some(audit);
        Ok(self)
    }

    fn add_to_summary(&mut self, measured: &Audited) {
        let SeedOrder { commitment_first, not_shown } = measured.seed_order;
        let pairs = counted(self.counts.epochs, "seed pair");
        if commitment_first > 0 {
            self.summary.push(format!(
                "The recorder saw the commitment before it drew the client seed in {} of {pairs}.",
                grouped(commitment_first)
            ));
        }
        if not_shown > 0 {
            self.summary.push(format!(
                "In {} of {pairs}, the table had the client seed before it showed its commitment, so the house could have picked its seed to suit.",
                grouped(not_shown)
            ));
        }
        if measured.quick {
            self.summary.push("This is a quick audit: the simulations and the screens for picked seeds were left out.".into());
        }
        let is_too_weak =
            |row: &CheckRow| row.id == Check::PickedSeeds && row.status == Status::Skipped;
        if measured.picked_seeds.is_some() && self.checks.iter().any(is_too_weak) {
            self.summary.push("So few rounds cannot show whether the seeds were picked.".into());
        }
        if !measured.has_plan {
            self.summary.push(
                "No plan was given, so nothing but the records says how much they should hold."
                    .into(),
            );
        }
    }
}

fn check_rows(measured: &Audited, verified: &Verified<Survey>) -> Vec<CheckRow> {
    let (epochs, tally) = (&verified.epochs, &verified.tally);
    let has_baccarat = epochs.iter().any(|epoch| epoch.table.game == Game::Baccarat);
    // Scripts count on finding blackjack's checks in every result.
    let is_listed = |about: &&checks::About| match about.check {
        Check::Balance | Check::SeedSecret | Check::Live => tally.of(about.check).all() > 0,
        _ => about.game != Some(Game::Baccarat) || has_baccarat,
    };
    let row = |about: &checks::About| {
        let row = CheckRow::of(about.check, tally);
        let steps = measured.liqd_steps.iter().filter(|step| step.checks.contains(&row.id));
        let steps = steps.filter(|step| step.covered || row.status != Status::Pass);
        CheckRow {
            steps: Some(steps.map(|step| step.step).collect()),
            detail: words::detail(row.id, measured, verified),
            ..row
        }
    };
    checks::all().filter(is_listed).map(row).collect()
}

fn not_proven(measured: &Audited, tally: &Tally) -> Vec<&'static str> {
    let balances = tally.of(Check::Balance);
    let mut limits = vec![match measured.seed_order.commitment_first {
        0 => "when each commitment was first shown, and so that it came before the client seed",
        _ => {
            "that each commitment came before its client seed: that rests on the recorder's word and clock"
        }
    }];
    if measured.live.is_none() {
        limits.push("how the live service behaves: races between requests, retries, sessions, tampered bets, and what a hand in play gives away");
    }
    limits.push(if balances.passed > 0 && balances.worst == Verdict::Pass {
        "that the balance could be withdrawn, or that the casino deals everyone as it dealt this capture"
    } else {
        "that the money reached the player's balance, or that the casino deals everyone as it dealt this capture"
    });
    limits.push("that no seed was picked: the screens only catch picking that is large enough for their power");
    limits
}

/// Gives every file a name of its own with no folder in it, such as `c.json` and `c.json (2)`.
/// Renames the documents, and returns the names of the records by their paths.
fn short_names(history: &History, documents: &mut [Document]) -> HashMap<String, String> {
    // In lower case, since macOS and Windows ignore case. Each has the last number tried after it.
    let mut taken = HashMap::<String, u64>::new();
    let mut unique = |path: &str| {
        let base = printable(without_folders(path));
        let (mut name, mut number) =
            (base.to_string(), taken.get(&base.to_lowercase()).map_or(1, |last| *last));
        while taken.contains_key(&name.to_lowercase()) {
            number += 1;
            name = format!("{base} ({number})");
        }
        taken.extend([(name.to_lowercase(), 1), (base.to_lowercase(), number)]);
        name
    };
    // The result repeats the file names of a profile and a strategy, so those two keep theirs.
    let mut documents: Vec<_> = documents.iter_mut().collect();
    documents.sort_by_key(|it| (it.role != Role::Profile, it.role != Role::Strategy));
    for document in documents {
        document.name = unique(&document.name);
    }
    history.inputs.iter().map(|input| (input.name.clone(), unique(&input.name))).collect()
}

fn described(epochs: &[ResolvedEpoch]) -> Vec<Described> {
    let mut tables: Vec<Described> = Vec::new();
    for table in epochs.iter().map(|epoch| &epoch.table) {
        if tables.iter().all(|known| known.game != table.game) {
            let (game, profile) = (table.game, table.profile.clone());
            tables.push(Described {
                game,
                profile,
                rules: rules(table),
                algorithm: algorithm(table),
                is_unfair: Unfairness::of(table).is_some(),
            });
        }
    }
    tables
}
