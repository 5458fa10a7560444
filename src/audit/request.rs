//! What an auditor asks for, besides the records.

use super::{ClaimedReturn, Document, EarlierAudit, LiveResult, Original, Plan};
use crate::analysis::Strategy;
use crate::progress::Progress;

pub struct AuditRequest<'a> {
    pub plan: Option<Plan>,
    pub claims: Vec<ClaimedReturn>,
    /// A strategy, and its name for the report. `None` means each table's basic strategy.
    pub strategy: Option<(Strategy, String)>,
    pub original: Option<Original>,
    pub live: Option<LiveResult>,
    pub since: Option<EarlierAudit>,
    /// The files that the fields above came from, and any profile or seeds file.
    pub documents: Vec<Document>,
    pub is_quick: bool,
    pub progress: &'a dyn Progress,
}

impl Default for AuditRequest<'_> {
    fn default() -> Self {
        Self {
            plan: None,
            claims: Vec::new(),
            strategy: None,
            original: None,
            live: None,
            since: None,
            documents: Vec::new(),
            is_quick: false,
            progress: &(),
        }
    }
}
