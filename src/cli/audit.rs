use super::flags::StrategyFlag;
use super::{Context, Files, epoch, files};
use crate::audit::{
    AuditRequest, ClaimedReturn, Document, EarlierAudit, LiveResult, Original, Plan, Role,
};
use crate::record::{Input, limits};
use crate::settings::SettingOverrides;
use crate::text::without_folders;
use crate::verdict::Verdict;
use crate::{Job, Request};
use anyhow::{Context as _, Result, ensure};
use std::io::Read;
use std::path::{Path, PathBuf};

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 500 |
    bjverify audit - --quick --claim 99.43%";

/// Audit a capture: every round, the mathematics and the statistics, with a report to hand over
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[group(skip)]
pub struct AuditArgs {
    /// A TOML file that says what the capture must contain, with the auditor's own remarks
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// A return that the casino publishes: 99.52% for the main bet, tie=85.6%, or all=99%; repeat it for more
    #[arg(long, value_name = "[BET=]RTP")]
    claim: Vec<ClaimedReturn>,
    #[command(flatten)]
    strategy: StrategyFlag,
    /// Leave out the simulations
    #[arg(long)]
    quick: bool,
    /// What `probe --json` printed for this table, to count in the verdict and the report
    #[arg(long, value_name = "FILE")]
    live: Option<PathBuf>,
    /// What `audit --json` printed for an earlier audit, to say what is fixed, still open or new
    #[arg(long, value_name = "FILE")]
    since: Option<PathBuf>,
    /// The file that the input was converted from, for a plan that pins its hash; repeat it for more
    #[arg(long, value_name = "FILE", requires = "plan")]
    original: Vec<PathBuf>,
    /// Also write every finding as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    findings: Option<PathBuf>,
    #[command(flatten)]
    epoch: epoch::EpochArgs,
}

impl AuditArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let mut request = self.epoch.request(context)?;
        request.options.keeps_all_findings = self.findings.is_some();
        let files = &mut context.files;
        let plan = self.plan.as_ref().map(|path| files.parse(path, Plan::parse)).transpose()?;
        let live =
            self.live.as_ref().map(|path| files.parse(path, LiveResult::parse)).transpose()?;
        let since =
            self.since.as_ref().map(|path| files.parse(path, EarlierAudit::parse)).transpose()?;
        let strategy = self.strategy.unless_basic(files)?;
        let mut documents = self.documents(&request.options.given, files);
        let mut original = None;
        if !self.original.is_empty() {
            let (names, contents) = self.read_originals(files)?;
            let read = Original::read(&contents, &request.supplied, &request.options.given);
            for (name, sha256) in names.into_iter().zip(read.hashes.clone()) {
                documents.push(Document { role: Role::Original, name, sha256 });
            }
            original = Some(read);
        }
        let progress = context.out.progress(true);
        let audit = AuditRequest {
            plan,
            claims: self.claim,
            strategy: strategy.map(|strategy| (strategy, self.strategy.describe())),
            original,
            live,
            since,
            documents,
            is_quick: self.quick,
            progress: &progress,
        };
        let request = Request { job: Job::Audit(Box::new(audit)), ..request };
        self.epoch.answer(request, self.findings, context)
    }

    fn documents(&self, given: &SettingOverrides, files: &Files) -> Vec<Document> {
        let profile = given.profile.as_ref().and_then(|profile| profile.path.as_ref());
        let paths = [
            (Role::Plan, self.plan.as_deref()),
            (Role::Profile, profile.map(Path::new)),
            (Role::Seeds, self.epoch.records.seeds.as_deref()),
            (Role::Strategy, Some(Path::new(&self.strategy.strategy))),
            (Role::Live, self.live.as_deref()),
            (Role::Since, self.since.as_deref()),
        ];
        let document = |(role, path): (Role, Option<&Path>)| {
            let name = without_folders(&files::name(path?)).into();
            Some(Document { role, name, sha256: files.hash_of(path?)? })
        };
        paths.into_iter().filter_map(document).collect()
    }

    /// Returns the originals' names and their bytes.
    fn read_originals(&self, files: &mut Files) -> Result<(Vec<String>, Vec<Vec<u8>>)> {
        let (mut names, mut contents) = (Vec::new(), Vec::new());
        for input in files.records(&self.original)? {
            let Input::File { name, bytes, .. } = input? else { continue };
            let mut whole = Vec::new();
            let mut start = bytes.take(limits::DOCUMENT_BYTES + 1);
            let length = start.read_to_end(&mut whole).with_context(|| name.clone())?;
            ensure!(length as u64 <= limits::DOCUMENT_BYTES, "{name} is over the limit of 1 GiB");
            names.push(without_folders(&name).into());
            contents.push(whole);
        }
        Ok((names, contents))
    }
}
