//! A probe's result for a terminal, and for a CI server.

use super::result::{ExchangeRow, LiveCheck, Probed};
use crate::report::words::sentence;
use crate::report::{JunitCase, Page, Status, Tone, hints_text, junit};
use crate::text::joined;
use crate::verdict::Verdict;

const EXCHANGES_SHOWN: usize = 14;

impl ExchangeRow {
    pub(super) fn line(&self, start_ms: f64) -> String {
        let [asked, answered] = &self.words;
        format!("{:>7.1} ms  {}  {asked}  ->  {answered}", self.sent_ms - start_ms, self.session)
    }
}

impl LiveCheck {
    pub(super) fn exchange_lines(&self) -> impl Iterator<Item = String> {
        let start_ms = self.exchanges.first().map_or(0.0, |first| first.sent_ms);
        self.exchanges.iter().map(move |exchange| exchange.line(start_ms))
    }

    /// How often it was tried, or else why it was not.
    pub(super) fn remark(&self) -> &str {
        self.reason.as_deref().filter(|_| self.status == Status::Skipped).unwrap_or(&self.detail)
    }
}

impl Probed {
    /// The gravest first.
    pub(super) fn failures(&self) -> impl Iterator<Item = &LiveCheck> {
        let failed = self.findings.iter().filter(|finding| finding.verdict == Verdict::Fail);
        failed.map(|finding| &self.checks[finding.check as usize])
    }
}

pub fn probe_text(probed: &Probed) -> Page {
    let mut page = Page::default();
    page.verdict(probed.verdict, &probed.summary[0]);
    for line in &probed.summary[1..] {
        page.line(line);
    }
    for check in probed.failures() {
        page.line("").put(Tone::Bad, format!("{} {}", check.tests[0], check.id));
        page.line(format!(" ({}; {})", check.severity, check.detail));
        page.line(format!("  Expected: {}", sentence(check.control)));
        page.line(format!("  Found:    {}", sentence(check.reason.as_deref().unwrap_or_default())));
        for line in check.exchange_lines().take(EXCHANGES_SHOWN) {
            page.put(Tone::Faint, format!("  {line}")).line("");
        }
        if let more @ 1.. = check.exchanges.len().saturating_sub(EXCHANGES_SHOWN) {
            page.line(format!("  … and {more} more, in the result as JSON or HTML."));
        }
    }
    hints_text(&probed.hints, &mut page);
    page.heading(format!("Tests ({}, {})", probed.profile, probed.game));
    for check in &probed.checks {
        let tone =
            if check.verdict == Verdict::Incomplete { Tone::Doubtful } else { check.status.into() };
        page.put(tone, format!("  {:<11}", check.word()));
        page.line(format!(
            "{:<12} {:<20} {:<9} {}",
            check.tests[0],
            check.id,
            check.severity,
            check.remark()
        ));
    }
    page.heading("A pass does not prove");
    for limit in &probed.not_proven {
        page.line(format!("  - {limit}"));
    }
    page
}

pub fn probe_junit(probed: &Probed) -> anyhow::Result<String> {
    let case = |check: &LiveCheck| JunitCase {
        name: format!("{} {}", check.tests[0], check.id),
        verdict: check.verdict,
        is_skipped: check.status == Status::Skipped,
        kind: check.severity.to_string(),
        message: check.reason.clone().unwrap_or_default(),
        lines: [format!("{}; {}", check.control, check.detail)]
            .into_iter()
            .chain(check.exchange_lines())
            .collect(),
    };
    junit(
        "probe",
        probed.checks.iter().map(case).collect(),
        probed.verdict,
        &joined(&probed.summary, " "),
    )
}
