//! A result in words, and as JSON, text or a page. Every sentence of a verdict is written here.

mod accounts;
mod audit;
mod build;
mod causes;
mod causes_text;
mod explain;
pub mod figures;
mod findings;
mod findings_csv;
pub mod flags;
mod gaps;
mod groups;
mod hand_list;
pub mod html;
mod junit;
mod live_causes;
mod next_steps;
mod opening;
mod page;
mod parts;
mod probe;
mod proof;
mod result;
mod retest;
mod review;
mod rows;
pub mod seats;
mod support_message;
mod text;
pub mod words;
mod worked;
mod working;

pub use explain::explain;
pub use findings_csv::{FINDINGS_HEADER, findings_csv};
pub use hand_list::{HandList, ListedHand, Standing};
pub use html::html;
pub use junit::report_junit;
pub use live_causes::{FailedBy, LiveFailure};
pub use page::{Page, Tone};
pub use parts::{AuditPart, ProbeFigures, ProbeMoney, Proof, SeedGaps};
pub use result::{Part, ProbePart, Report, WithPart};

pub use rows::{
    AnswerRow, CheckRow, Coverage, FindingRow, HintRow, NextStep, Owed, QuestionRow, Status,
};
pub use text::{Detail, hints_text, report_text, settings_text};
