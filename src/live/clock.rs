//! The times of a capture or a probe.

use jiff::Timestamp;
use std::time::{Instant, SystemTime};

/// Reads the system's clock once, so that adjusting that clock cannot make a capture run backwards.
pub struct Clock(SystemTime, Instant);

impl Clock {
    pub fn start() -> Self {
        Self(SystemTime::now(), Instant::now())
    }

    fn timestamp(&self) -> Timestamp {
        let since_1970 = (self.0 + self.1.elapsed()).duration_since(SystemTime::UNIX_EPOCH);
        let microseconds = since_1970.unwrap_or_default().as_micros() as i64;
        Timestamp::from_microsecond(microseconds).unwrap_or_default()
    }

    pub fn now(&self) -> String {
        format!("{:.6}", self.timestamp())
    }

    pub fn now_to_the_second(&self) -> String {
        format!("{:.0}", self.timestamp())
    }
}
