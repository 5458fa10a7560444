//! A result in words, and as JSON, text or a page. Every sentence of a verdict is written here.

mod audit;
mod build;
mod explain;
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

pub use audit::{AuditReport, WholeAudit};
pub use explain::explain;
pub use html::html;
#[cfg(feature = "cli")]
pub use junit::{Case, junit};
pub use page::{Page, Tone};
pub use proof::{Exhibits, Proof};
pub use result::{CheckRow, Coverage, FindingRow, HintRow, Report, Status};
pub use review::{ANSWERS, WholeReview};
pub use text::{hints_text, report_text, settings_text};
