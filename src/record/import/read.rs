//! From an input's bytes to its records: the text, the format, and documents against lines.

use super::sheet::{csv, workbook};
use super::{lines, records};
use crate::core::Commitment;
use crate::record::{Batch, Reader, limits};
use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Read};

/// UTF-8 from bytes with or without a BOM, or in UTF-16. Broken UTF-8 passes through, since mending
/// it would alter a seed.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub(crate) fn utf8(bytes: &[u8], first_line: usize) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        let line = first_line + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("line {line}: this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
    })
}

/// The whole of a profile, a plan or another small file.
pub fn read_text(bytes: impl Read) -> Result<String> {
    let mut text = Vec::new();
    decoded(bytes).take(limits::SMALL_FILE_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > limits::SMALL_FILE_BYTES {
        bail!("this file is over the limit of {} MiB", limits::SMALL_FILE_BYTES >> 20);
    }
    Ok(utf8(&text, 1)?.replace("\r\n", "\n").replace('\r', "\n"))
}

struct Hashed<R>(R, Option<Sha256>);

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        if let Some(hash) = &mut self.1 {
            hash.update(&buffer[..length]);
        }
        Ok(length)
    }
}

impl Reader {
    /// Reads one input of any format. `size` is its length in bytes, if that is known.
    pub fn read(&mut self, name: &str, bytes: impl Read, size: Option<u64>) -> Result<()> {
        self.start_input(name);
        let mut bytes = Hashed(bytes, self.hashes_inputs.then(Sha256::new));
        self.read_any(BufReader::with_capacity(1 << 16, decoded(&mut bytes)), size)
            .with_context(|| name.to_string())?;
        if let Some((input, hash)) = self.inputs.last_mut().zip(bytes.1) {
            input.sha256 = Commitment::from_bytes(hash.finalize().to_vec());
        }
        Ok(())
    }

    fn read_any(&mut self, mut text: impl BufRead, size: Option<u64>) -> Result<()> {
        let mut start = Vec::new();
        text.by_ref().take(1 << 16).read_to_end(&mut start)?;
        match start.trim_ascii_start().first() {
            _ if start.starts_with(workbook::SIGNATURE) => workbook::read(self, start.chain(text)),
            None if text.fill_buf()?.is_empty() => {
                bail!("the file is empty; download or save it again")
            }
            // A sheet's title may start with a bracket, but then a word follows it.
            Some(b'[')
                if start.trim_ascii_start().get(1).is_some_and(u8::is_ascii_alphanumeric) =>
            {
                csv::read(self, &start, text)
            }
            None | Some(b'{' | b'[') if !start.contains(&0) => {
                self.read_json(start.chain(text), size)
            }
            _ => csv::read(self, &start, text),
        }
    }

    /// JSON Lines start with a whole value, and go on after it. Anything else is one document.
    fn read_json(&mut self, mut text: impl BufRead, size: Option<u64>) -> Result<()> {
        let (mut bytes, mut line) = (Vec::new(), 0);
        while bytes.trim_ascii().is_empty() {
            bytes.clear();
            line += 1;
            if text.by_ref().take(limits::JSON_LINE_BYTES).read_until(b'\n', &mut bytes)? == 0 {
                return Ok(());
            }
        }
        let is_lines = (bytes.len() as u64) < limits::JSON_LINE_BYTES
            && !text.fill_buf()?.is_empty()
            && serde_json::from_slice::<IgnoredAny>(&bytes).is_ok();
        if is_lines {
            return lines::read(self, io::Cursor::new(bytes).chain(text), line);
        }
        let size = size.unwrap_or_default();
        if size <= limits::DOCUMENT_BYTES {
            bytes.try_reserve((size as usize + 1).saturating_sub(bytes.len()))?;
            text.take(limits::DOCUMENT_BYTES + 1 - bytes.len() as u64).read_to_end(&mut bytes)?;
        }
        if size.max(bytes.len() as u64) > limits::DOCUMENT_BYTES {
            bail!(
                "this document is over the limit of 1 GiB; split it into files, or write it as JSON Lines"
            );
        }
        let mut batch = self.batch();
        let mut gather = |batch: &mut Batch| self.gather(batch).map_err(|refusal| refusal.cause);
        Ok(records::parse(utf8(&bytes, line)?.trim_ascii_end(), line, &mut batch, &mut gather)?)
    }
}
