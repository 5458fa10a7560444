//! All that is wrong with a sheet.

use crate::fix::Fix;
use crate::text::{Invalid, grouped, joined, quoted};
use anyhow::Result;
use std::fmt::{self, Display};

const MOST_KINDS: usize = 40;
/// Reading stops after this many faults.
const MOST_FAULTS: usize = 20_000;
const PLACES_NAMED: usize = 5;

/// `Display` gives only the number of faults, and [`lines`](Self::lines) lists them.
#[derive(Debug, Default)]
pub struct SheetFaults {
    kinds: Vec<SheetFault>,
    /// The number of faults that did not fit in `kinds`.
    more: usize,
}

#[derive(Debug)]
struct SheetFault {
    /// `None` in a CSV file, whose places are lines and not rows.
    sheet: Option<String>,
    cause: Invalid,
    first_places: Vec<u32>,
    times: usize,
}

impl SheetFaults {
    pub(crate) fn add(&mut self, sheet: Option<&str>, place: u32, cause: Invalid) {
        let has_room = self.kinds.len() < MOST_KINDS;
        match self
            .kinds
            .iter_mut()
            .find(|fault| fault.cause == cause && fault.sheet.as_deref() == sheet)
        {
            Some(fault) => {
                fault.times += 1;
                fault.first_places.extend((fault.times <= PLACES_NAMED).then_some(place));
            }
            None if has_room => self.kinds.push(SheetFault {
                sheet: sheet.map(String::from),
                cause,
                first_places: vec![place],
                times: 1,
            }),
            None => self.more += 1,
        }
    }

    pub(crate) fn are_too_many(&self) -> bool {
        self.kinds.iter().map(|fault| fault.times).sum::<usize>() + self.more >= MOST_FAULTS
    }

    pub(crate) fn into_result(self) -> Result<()> {
        match &self.kinds[..] {
            [] => Ok(()),
            [only] => Err(Invalid { message: self.line(only), ..only.cause.clone() }.into()),
            _ => Err(self.into()),
        }
    }

    fn line(&self, fault: &SheetFault) -> String {
        let (plural, more) = match fault.times {
            1 => ("", String::new()),
            ..=PLACES_NAMED => ("s", String::new()),
            _ if self.are_too_many() => ("s", " and many more".into()),
            times => ("s", format!(" and {} more", grouped(times - PLACES_NAMED))),
        };
        let places = joined(&fault.first_places, ", ");
        let place = fault
            .sheet
            .as_ref()
            .map_or("line".into(), |sheet| format!("sheet {}: row", quoted(sheet)));
        format!("{place}{plural} {places}{more}: {}", fault.cause)
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Fix> {
        self.kinds.iter().flat_map(|fault| &fault.cause.fixes)
    }

    pub fn lines(&self) -> impl Iterator<Item = String> {
        let at_least = if self.are_too_many() { "at least " } else { "" };
        let rest = (self.more > 0).then(|| format!("and {at_least}{} more", grouped(self.more)));
        self.kinds.iter().map(|fault| self.line(fault)).chain(rest)
    }
}

impl Display for SheetFaults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} things need fixing", grouped(self.kinds.len() + self.more))
    }
}

impl std::error::Error for SheetFaults {}
