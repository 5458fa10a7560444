//! The recorder's times.

use jiff::Timestamp;
use std::time::{Instant, SystemTime};

/// Reads the system's clock once, so that adjusting that clock cannot make a capture run backwards.
pub struct Clock(SystemTime, Instant);

impl Clock {
    pub fn start() -> Self {
        Self(SystemTime::now(), Instant::now())
    }

    pub fn now(&self) -> String {
        let since_1970 = (self.0 + self.1.elapsed()).duration_since(SystemTime::UNIX_EPOCH);
        let microseconds = since_1970.unwrap_or_default().as_micros() as i64;
        format!("{:.6}", Timestamp::from_microsecond(microseconds).unwrap_or_default())
    }
}
