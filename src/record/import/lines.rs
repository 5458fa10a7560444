//! JSON Lines, parsed on all cores and gathered in the order of the file.

use super::gather::Refusal;
use super::records;
use super::text::utf8;
use crate::record::{Batch, Reader, limits};
use anyhow::{Result, anyhow, bail};
use rayon::prelude::*;
use std::io::{self, BufRead, Read};

/// The rough size of one piece of work, and how many pieces are read ahead for each thread.
const PIECE_BYTES: usize = 64 << 10;
const PIECES_A_THREAD: usize = 8;
const MOST_PIECES: usize = 64;

/// A run of whole lines.
struct Piece {
    bytes: Vec<u8>,
    first_line: usize,
}

/// The records of a piece up to its first error, and that error.
struct ParsedPiece {
    batch: Batch,
    end: Result<()>,
}

pub(crate) fn read(reader: &mut Reader, mut text: impl BufRead, mut line: usize) -> Result<()> {
    let blank = reader.batch();
    let mut unparsed = read_wave(&mut text, &mut line)?;
    let mut ungathered: Vec<ParsedPiece> = Vec::new();
    while !(unparsed.is_empty() && ungathered.is_empty()) {
        let mut parsed = Vec::new();
        // While one wave is parsed, this thread gathers the last and reads the next.
        let next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| parsed = unparsed.par_iter().map(|it| it.parse(&blank)).collect());
            gather(reader, ungathered)?;
            anyhow::Ok(read_wave(&mut text, &mut line)?)
        })?;
        (unparsed, ungathered) = (next, parsed);
    }
    Ok(())
}

fn read_wave(text: &mut impl BufRead, line: &mut usize) -> io::Result<Vec<Piece>> {
    let pieces = (PIECES_A_THREAD * rayon::current_num_threads()).min(MOST_PIECES);
    let (mut wave, mut size) = (Vec::new(), 0);
    while size < pieces * PIECE_BYTES {
        let mut bytes = Vec::with_capacity(2 * PIECE_BYTES);
        if text.take(PIECE_BYTES as u64).read_to_end(&mut bytes)? == 0 {
            break;
        }
        text.take(limits::JSON_LINE_BYTES).read_until(b'\n', &mut bytes)?;
        size += bytes.len();
        let first_line = *line;
        *line += memchr::memchr_iter(b'\n', &bytes).count();
        wave.push(Piece { bytes, first_line });
    }
    Ok(wave)
}

fn gather(reader: &mut Reader, wave: Vec<ParsedPiece>) -> Result<()> {
    for ParsedPiece { mut batch, end } in wave {
        let gathered = reader.gather(&mut batch);
        gathered.map_err(|Refusal { line, cause }| anyhow!("line {line}: {cause}"))?;
        end?;
    }
    Ok(())
}

impl Piece {
    fn parse(&self, blank: &Batch) -> ParsedPiece {
        let mut batch = blank.empty_like();
        let end = self.parse_into(&mut batch);
        ParsedPiece { batch, end }
    }

    fn parse_into(&self, batch: &mut Batch) -> Result<()> {
        let mut start = 0;
        let ends = memchr::memchr_iter(b'\n', &self.bytes).chain([self.bytes.len()]);
        for (line, end) in (self.first_line..).zip(ends) {
            let bytes = &self.bytes[start..end];
            start = end + 1;
            if bytes.len() as u64 >= limits::JSON_LINE_BYTES {
                bail!(
                    "line {line} is over the limit of {} MiB; give that seed pair a file of its own",
                    limits::JSON_LINE_BYTES >> 20
                );
            } else if !bytes.trim_ascii().is_empty() {
                batch.line = line as u32;
                records::parse(utf8(bytes, line)?.trim_ascii_end(), line, batch, &mut |_| Ok(()))?;
            }
        }
        Ok(())
    }
}
