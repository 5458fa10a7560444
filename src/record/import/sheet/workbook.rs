//! Workbooks, which are zip files: xlsx, and LibreOffice's ods.

use super::book::Book;

use super::{ods, rounds, xlsx};
use crate::record::{DecimalMark, Reader, limits};
use anyhow::{Context, Result, ensure};
use std::io::{self, Cursor, Read};

/// How a zip file, and so a workbook, starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

pub(super) const UNREADABLE: &str = "this file is damaged, or is not an xlsx or ods spreadsheet. If it is a zip file, unzip it first; otherwise save it again as xlsx or CSV";

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// A book that takes only so much text, since many cells can share one long text or repeat one row.
pub(super) struct BoundedBook {
    pub book: Book,
    bytes_left: u64,
}

impl BoundedBook {
    /// About what a cell takes in a file, besides its text.
    const CELL_BYTES: u64 = 16;

    pub fn count(&mut self, text: &str, times: u64) -> Result<()> {
        let bytes = (Self::CELL_BYTES + text.len() as u64).saturating_mul(times);
        self.bytes_left = self
            .bytes_left
            .checked_sub(bytes)
            .context("this workbook's cells contain too much text; save it as CSV")?;
        Ok(())
    }
}

pub fn read(reader: &mut Reader, bytes: impl Read) -> Result<()> {
    let mut packed = Vec::new();
    bytes.take(limits::WORKBOOK_BYTES + 1).read_to_end(&mut packed)?;
    let size = packed.len() as u64;
    let most =
        (size * limits::WORKBOOK_RATIO).clamp(limits::SMALL_WORKBOOK_BYTES, limits::WORKBOOK_BYTES);
    let too_large = format!(
        "this workbook unpacks to over the limit of {} MiB for a file of its size; save it as CSV",
        most >> 20
    );
    ensure!(size <= most, too_large);
    let mut archive = Archive::new(Cursor::new(&packed)).context(UNREADABLE)?;
    ensure!(unpacked_size(&mut archive, most).context(UNREADABLE)? <= most, too_large);

    let book = Book::new(&reader.history.supplied.columns, DecimalMark::LikelyPoint);
    let mut bounded = BoundedBook { book, bytes_left: 2 * most };
    if archive.index_for_name(ods::CONTENT).is_some() {
        ods::read(&mut archive, &mut bounded)?;
    } else {
        xlsx::read(&packed, &mut archive, &mut bounded)?;
    }
    rounds::read(bounded.book, reader)
}

/// Counts up to just over `most`, by unzipping, since a zip file may lie about its sizes.
fn unpacked_size(archive: &mut Archive, most: u64) -> Result<u64> {
    let mut size = 0;
    for at in 0..archive.len() {
        let room = (most + 1).saturating_sub(size);
        size += io::copy(&mut archive.by_index(at)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}
