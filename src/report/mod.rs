//! One result, as text for a terminal or as a page.

mod charts;
mod html;
mod page;
mod seats;
mod text;

pub use html::html;
pub use page::{Page, Tone};
pub use text::{audit_text, hints_text, report_text, settings_text};
