//! A seed in a cell, which a spreadsheet may have spoilt.

use super::Entry;
use crate::record::grammar::is_among;
use crate::record::import::sheet::cell::Cell;
use crate::record::{is_spoilt_by_spreadsheet, says_unrevealed};
use crate::text::Invalid;

const AS_ABOVE: &str = "\" '' 〃 ^ ↑ same Same ditto";

impl Entry {
    pub(super) fn take_seed(&mut self, key: &str, cell: &Cell) -> Result<(), Invalid> {
        let text = cell.trimmed();
        if cell.is_converted() || is_spoilt_by_spreadsheet(text) {
            invalid!(
                "the spreadsheet has turned this seed into a number, a date or an error; format the column as text, and paste it again"
            );
        }
        if is_among(text, AS_ABOVE) {
            return Ok(());
        }
        let header = &mut self.flat.header;
        // Seeds may be hashed as text, so they are never trimmed.
        match key {
            "server_seed" if says_unrevealed(text) => self.is_unrevealed = true,
            "server_seed" => header.server_seed = Some(cell.text.parse()?),
            "client_seed" => header.client_seed = Some(cell.text.parse()?),
            _ => header.commitment = Some(text.parse()?),
        }
        Ok(())
    }
}
