//! A result in words, and as JSON, text or a page. Every sentence of a verdict is written here.

mod audit;
mod build;
mod causes;
mod explain;
pub mod figures;
mod findings_csv;
mod gaps;
pub mod html;
#[cfg(feature = "cli")]
mod junit;
mod opening;
mod page;
mod proof;
mod result;
mod review;
mod seats;
mod text;
pub mod words;
mod worked;

pub use audit::{AuditReport, WholeAudit};
pub use explain::explain;
pub use findings_csv::{FINDINGS_HEADER, findings_csv};
pub use html::{audit_html, html};
#[cfg(feature = "cli")]
pub use junit::{JunitCase, junit, report_junit};
pub use opening::without_folders;
pub use page::{Page, Tone};
pub use proof::{Exhibits, Proof};
pub use result::{CheckRow, Coverage, FindingRow, HintRow, Owed, Report, Status};
pub use review::{ANSWERS, WholeReview};
pub use text::{hints_text, report_text, settings_text};
