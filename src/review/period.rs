//! The dates that a review covers.

use crate::record::{Day, Time};
use crate::text::{Invalid, quoted};
use jiff::civil::Date;

/// Both ends are included. An end that is `None` is open.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Period {
    pub from: Option<Date>,
    pub to: Option<Date>,
}

impl Period {
    /// The first and last day of `2024-02`, or the one day of `2024-02-19`.
    pub fn days_of(text: &str) -> Result<(Date, Date), Invalid> {
        let text = text.trim();
        match (text.parse::<Date>(), format!("{text}-01").parse::<Date>()) {
            // A longer text has a time of day, which would be dropped.
            (Ok(day), _) if text.len() <= 10 => Ok((day, day)),
            (_, Ok(first)) => Ok((first, first.last_of_month())),
            _ => invalid!(
                "{} is not a date; write a day as 2024-02-19, or a month as 2024-02",
                quoted(text)
            ),
        }
    }

    pub fn is_open(&self) -> bool {
        *self == Self::default()
    }

    /// A bet that may or may not be in the period is an error, since the sums would be wrong either way.
    pub(super) fn includes(&self, time: Option<&Time>) -> Result<bool, Invalid> {
        match (time, time.and_then(Time::day)) {
            _ if self.is_open() => Ok(true),
            (_, Some(Day::Date(day))) => {
                Ok(self.from.is_none_or(|from| from <= day) && self.to.is_none_or(|to| day <= to))
            }
            (Some(time), _) => invalid!(
                "bets cannot be chosen by date, because {} does not say for sure which day it is; write the dates as 2024-02-19",
                quoted(&time.to_string())
            ),
            (None, _) => invalid!(
                "bets cannot be chosen by date, because some have no date; review them all, or add their dates"
            ),
        }
    }
}
