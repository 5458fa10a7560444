//! A record's times, which are free text, as far as they can be read.

use crate::record::OpaqueJson;
use jiff::Timestamp;
use jiff::civil::{Date, DateTime, Weekday};
use jiff::tz::Offset;
use std::fmt::{self, Display};
use std::ops::Range;

/// From 2001 to 2286. A number outside this range is more likely a count than a time.
const UNIX_SECONDS: Range<i64> = 1_000_000_000..10_000_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Time {
    Instant(Timestamp),
    /// ISO 8601 with no zone.
    Local(DateTime),
    /// Such as 01/02/2026, which could be either of two days.
    Unread(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Day {
    /// In UTC, if the time has a zone.
    Date(Date),
    AsWritten(String),
}

impl Time {
    pub fn of(value: &OpaqueJson) -> Self {
        let text = value.to_string();
        // Unix times may have a fraction, which is too fine to matter.
        let whole = text.split_once('.').filter(|(_, part)| part.parse::<u64>().is_ok());
        let instant = match whole.map_or(&*text, |(whole, _)| whole).parse::<i64>() {
            Ok(seconds) if UNIX_SECONDS.contains(&seconds) => Timestamp::from_second(seconds).ok(),
            Ok(milliseconds) if UNIX_SECONDS.contains(&(milliseconds / 1000)) => {
                Timestamp::from_millisecond(milliseconds).ok()
            }
            Ok(_) => return Self::Unread(text),
            Err(_) => text.parse().ok(),
        };
        match instant {
            Some(instant) => Self::Instant(instant),
            None => text.parse().map_or(Self::Unread(text), Self::Local),
        }
    }

    /// For putting times in order. A time with no zone is taken as UTC.
    pub fn timestamp(&self) -> Option<Timestamp> {
        match self {
            Self::Instant(instant) => Some(*instant),
            Self::Local(time) => Offset::UTC.to_timestamp(*time).ok(),
            Self::Unread(_) => None,
        }
    }

    /// `None` unless both can be read, and either both or neither have a zone.
    pub fn is_after(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Instant(one), Self::Instant(other)) => Some(one > other),
            (Self::Local(one), Self::Local(other)) => Some(one > other),
            _ => None,
        }
    }

    /// Whether this time is earlier by more than rounding, a bare date or summer time could
    /// explain.
    pub fn is_surely_before(&self, other: &Self) -> Option<bool> {
        other.is_after(self)?;
        let milliseconds = other.timestamp()?.as_millisecond() - self.timestamp()?.as_millisecond();
        let (Self::Local(own), Self::Local(other)) = (self, other) else {
            return Some(milliseconds >= 1000);
        };
        let is_same_day = own.date() == other.date();
        let is_bare_date = *own == own.start_of_day();
        // Summer time ends early on a Sunday.
        let may_be_put_back =
            other.weekday() == Weekday::Sunday && other.hour() < 4 && milliseconds <= 3_600_000;
        Some(milliseconds >= 1000 && !(is_same_day && (is_bare_date || may_be_put_back)))
    }

    /// Whether this time may be the later one, if both are of one day and from a clock of 12 hours.
    pub fn may_be_later_on_12_hours(&self, other: &Self) -> bool {
        let (Self::Local(own), Self::Local(other)) = (self, other) else { return false };
        own.date() == other.date() && own.hour() < other.hour() && other.hour() <= 12
    }

    /// `None` for a time that names no day.
    pub fn day(&self) -> Option<Day> {
        match self {
            Self::Instant(instant) => Some(Day::Date(Offset::UTC.to_datetime(*instant).date())),
            Self::Local(time) => Some(Day::Date(time.date())),
            Self::Unread(text) => {
                let before_the_hour =
                    text.split_whitespace().take_while(|word| !word.contains(':'));
                let day = crate::text::joined(before_the_hour, " ");
                let day = day.trim_end_matches(',');
                let is_date = day.contains(['/', '.', '-', ' ']) && day.parse::<f64>().is_err();
                is_date.then(|| Day::AsWritten(day.into()))
            }
        }
    }
}

impl Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const TO_THE_SECOND: &str = "%Y-%m-%d %H:%M:%S";
        match self {
            Self::Instant(instant) => write!(f, "{} UTC", instant.strftime(TO_THE_SECOND)),
            Self::Local(time) if *time == time.start_of_day() => time.date().fmt(f),
            Self::Local(time) => time.strftime(TO_THE_SECOND).fmt(f),
            Self::Unread(text) => f.write_str(text),
        }
    }
}

impl Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Date(date) => date.fmt(f),
            Self::AsWritten(text) => f.write_str(text),
        }
    }
}
