//! What a sheet's columns of money mean, where their headings suggest something else.

use crate::record::{Meaning, Stored};

/// An input, and one of its tables.
pub type TableId = (u32, Option<u64>);

/// `None` leaves a column as its heading suggests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reading {
    pub stake: Option<Meaning>,
    pub payout: Option<Meaning>,
}

impl Reading {
    pub fn meanings(self) -> impl Iterator<Item = Meaning> {
        self.stake.into_iter().chain(self.payout)
    }
}

impl Stored {
    pub fn table(&self) -> TableId {
        (self.input, self.round.table())
    }

    pub(super) fn read_as(&mut self, reading: Reading) {
        self.as_written = Some(self.round.clone());
        reading.meanings().for_each(|meaning| self.round.read_column_as(meaning));
    }
}
