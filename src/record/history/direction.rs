//! Whether a list is oldest first or newest first, judging by its own times.

use crate::record::{OpaqueJson, Time};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Direction {
    OldestFirst,
    NewestFirst,
}

impl Direction {
    pub const BOTH: &[Self] = &[Self::OldestFirst, Self::NewestFirst];

    /// Times that cannot be read, do not move, or go both ways, allow either direction.
    pub fn allowed_by<'a>(times: impl IntoIterator<Item = &'a OpaqueJson>) -> &'static [Self] {
        let instants: Vec<i128> = times.into_iter().filter_map(instant).collect();
        let rises = instants.windows(2).any(|pair| pair[0] < pair[1]);
        let falls = instants.windows(2).any(|pair| pair[0] > pair[1]);
        Self::allowed_if(rises, falls)
    }

    /// `rises` and `falls` say whether a value that grows with time ever does so along the list.
    pub fn allowed_if(rises: bool, falls: bool) -> &'static [Self] {
        match (rises, falls) {
            (true, false) => &[Self::OldestFirst],
            (false, true) => &[Self::NewestFirst],
            _ => Self::BOTH,
        }
    }
}

/// Any whole number is accepted as a time, since only the order matters.
fn instant(time: &OpaqueJson) -> Option<i128> {
    let in_milliseconds = || Some(Time::of(time).timestamp()?.as_millisecond().into());
    time.to_string().parse().ok().or_else(in_milliseconds)
}
