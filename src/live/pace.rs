//! The rate of requests, their timeout, and Ctrl-C.

use crate::text::Invalid;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

/// How long the round in play may go on after Ctrl-C.
const GRACE: Duration = Duration::from_secs(3);
/// How often a wait looks for Ctrl-C.
pub const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, Clone, Copy)]
pub struct Pace {
    /// The least time from one request to the next.
    pub interval: Duration,
    /// The longest wait for each answer.
    pub timeout: Duration,
    /// When Ctrl-C was pressed.
    pub interrupt: &'static OnceLock<Instant>,
}

impl Pace {
    pub fn is_interrupted(&self) -> bool {
        self.interrupt.get().is_some()
    }

    pub fn check_interrupt(&self) -> Result<(), Invalid> {
        if self.interrupt.get().is_some_and(|pressed| pressed.elapsed() > GRACE) {
            invalid!("interrupted");
        }
        Ok(())
    }

    pub fn sleep_until(&self, end: Instant) -> Result<(), Invalid> {
        while let Some(left) = end.checked_duration_since(Instant::now()) {
            self.check_interrupt()?;
            std::thread::sleep(left.min(POLL_INTERVAL));
        }
        self.check_interrupt()
    }
}
