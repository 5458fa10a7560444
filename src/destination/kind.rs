//! The kinds of file that the program writes, and how to recognise each.

use crate::core::Hash;
use crate::report::{FINDINGS_HEADER, html};
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Enough bytes for a record's header with a long list of other games' nonces.
const RECORD_HEADER_BYTES: u64 = 4 << 20;
/// Enough bytes to recognise any other kind.
const MARK_BYTES: u64 = 4 << 10;

const RECORD_START: &str = r#"{"format":"bjverify/1""#;

const PROFILE_CHECKSUM: &str =
    "# Once you edit this file, `identify` will not overwrite it. Checksum: ";

/// People edit the profile that `identify` writes, so its last line shows whether they have.
pub fn with_checksum(profile: &str) -> String {
    let hash = Hash::Sha256.of(profile.as_bytes()).to_string();
    format!("{profile}{PROFILE_CHECKSUM}{}\n", &hash[..12])
}

fn is_unedited_profile(text: &str) -> bool {
    text.rsplit_once(PROFILE_CHECKSUM).is_some_and(|(profile, _)| with_checksum(profile) == text)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputKind {
    Page,
    Junit,
    Findings,
    /// What `--json` printed.
    Result,
    Conversion,
    Profile,
    Capture,
    Journal,
    DealerState,
    /// A probe's rounds cost money, so no later probe may replace them.
    ProbeRounds,
    /// The output of `deal` and `vectors --emit`. These read no records, so a forgotten output name
    /// cannot point them at one, and they may replace any file.
    Generated,
}

impl OutputKind {
    /// `None` for a file that the program did not write, or must not replace.
    pub fn of(path: &Path) -> Option<Self> {
        Self::of_start(path, RECORD_HEADER_BYTES)
    }

    /// Whether an earlier check or capture wrote the file, and it contains no rounds.
    pub fn is_by_product(path: &Path) -> bool {
        use OutputKind::{Findings, Journal, Junit, Page, Result};
        matches!(Self::of_start(path, MARK_BYTES), Some(Page | Junit | Findings | Result | Journal))
    }

    fn of_start(path: &Path, bytes: u64) -> Option<Self> {
        let mut start = Vec::new();
        File::open(path).ok()?.take(bytes).read_to_end(&mut start).ok()?;
        Self::of_text(&String::from_utf8_lossy(&start))
    }

    fn of_text(text: &str) -> Option<Self> {
        let first_line = text.lines().next()?;
        let header = first_line.split(r#","rounds":["#).next()?.trim_start_matches('[');
        let record_has = |field: &str| header.starts_with(RECORD_START) && header.contains(field);
        let is_xml = first_line.starts_with("<?xml");
        Some(if text.starts_with(html::START) {
            Self::Page
        } else if is_xml && text.lines().nth(1)?.starts_with(r#"<testsuites name="bjverify""#) {
            Self::Junit
        } else if first_line.starts_with(FINDINGS_HEADER) {
            Self::Findings
        } else if text.starts_with("{\n  \"format\": \"bjverify-result/") {
            Self::Result
        } else if record_has(r#","converted_from":"#) || record_has(r#","part":"#) {
            Self::Conversion
        } else if record_has(r#","extra":{"opens":"#) {
            Self::Capture
        } else if is_unedited_profile(text) {
            Self::Profile
        } else if text.starts_with("[[") && first_line.contains(r#"],{"request":"#) {
            Self::Journal
        } else if text.starts_with(r#"{"format":"bjverify-dealer/"#) {
            Self::DealerState
        } else {
            return None;
        })
    }

    /// Whether the file grows a line at a time, and the next run continues it.
    pub fn is_log(self) -> bool {
        matches!(self, Self::Capture | Self::Journal | Self::DealerState)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Page => "an HTML page",
            Self::Junit => "a JUnit report",
            Self::Findings => "a list of findings",
            Self::Result => "a result",
            Self::Conversion => "a conversion",
            Self::Profile => "a profile",
            Self::Capture => "a capture",
            Self::Journal => "a capture's journal",
            Self::DealerState => "a dealer's state",
            Self::ProbeRounds => "the probe's rounds",
            Self::Generated => "a record",
        }
    }
}
