//! From an input's bytes to its records: the text, the format, and documents against lines.

use super::fields::RECIPE;
use super::json::locate;
use super::sheet::{csv, workbook};
use super::sniff::{Dialect, sniff};
use super::{Reader, SourceFile, bcgame, housebets, limits, liqd, native, stake};
use crate::core::Commitment;
use crate::text::Invalid;
use anyhow::{Context, Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};
use std::fmt;
use std::io::{self, BufRead, BufReader, Read};

/// UTF-8 from bytes with or without a BOM, or in UTF-16. Broken UTF-8 passes through, since mending
/// it would alter a seed.
fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub(super) fn utf8(bytes: &[u8], first_line: usize) -> Result<&str> {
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
        self.lists.start_input();
        self.inputs.push(SourceFile { name: name.into(), sha256: None });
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
                bail!("the file is empty; give a record, as `bjverify deal` writes one")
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

    /// Streams JSON Lines. Anything else is one document, which is read whole.
    fn read_json(&mut self, mut text: impl BufRead, size: Option<u64>) -> Result<()> {
        let (mut bytes, mut is_lines) = (Vec::new(), false);
        for line in 1.. {
            bytes.clear();
            let length =
                text.by_ref().take(limits::JSON_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64;
            if length == 0 {
                break;
            } else if bytes.trim_ascii().is_empty() {
                continue;
            }
            let is_cut = length == limits::JSON_LINE_BYTES;
            if is_lines && is_cut {
                bail!(
                    "line {line} is over the limit of {} MiB; give that epoch a file of its own",
                    length >> 20
                );
            }
            is_lines = is_lines
                || (!is_cut
                    && !text.fill_buf()?.is_empty()
                    && serde_json::from_slice::<IgnoredAny>(&bytes).is_ok());
            if !is_lines {
                let size = size.unwrap_or_default();
                if size <= limits::DOCUMENT_BYTES {
                    bytes.try_reserve((size as usize + 1).saturating_sub(bytes.len()))?;
                    text.by_ref()
                        .take(limits::DOCUMENT_BYTES + 1 - length)
                        .read_to_end(&mut bytes)?;
                }
                if size.max(bytes.len() as u64) > limits::DOCUMENT_BYTES {
                    bail!(
                        "this document is over the limit of 1 GiB; split it into files, or write it as JSON Lines"
                    );
                }
            }
            self.read_values(utf8(&bytes, line)?.trim_ascii_end(), line, is_lines)?;
        }
        Ok(())
    }

    /// Reads one JSON value, or several in a row as `jq` prints them.
    fn read_values(&mut self, text: &str, first_line: usize, is_line: bool) -> Result<(), Invalid> {
        let line = if is_line { first_line } else { 0 };
        let mut parser = serde_json::Deserializer::from_str(text);
        let dialect = sniff(text);
        if let Err(error) =
            (Records { reader: self, dialect, line, in_list: false }).deserialize(&mut parser)
        {
            let reader = &mut Reader::new(self.supplied.clone(), Default::default(), false);
            let Invalid(cause) =
                locate(text, first_line, Records { reader, dialect, line, in_list: false }, error);
            let may_be_foreign = dialect == Dialect::Native
                && (cause.contains("invalid type") || cause.contains("in quotes"));
            return Err(Invalid(if may_be_foreign { format!("{cause}. {RECIPE}") } else { cause }));
        }
        let (mut counted, mut at_line) = (0, first_line);
        for value in parser.into_iter::<&RawValue>() {
            let value = value
                .map_err(|error| {
                    locate("", first_line, std::marker::PhantomData::<IgnoredAny>, error)
                })?
                .get();
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            (at_line, counted) = (at_line + text[counted..start].matches('\n').count(), start);
            self.read_values(value, at_line, is_line)?;
        }
        Ok(())
    }
}

/// One record of a known dialect, or a list of them.
struct Records<'a> {
    reader: &'a mut Reader,
    dialect: Dialect,
    line: usize,
    in_list: bool,
}

impl<'de> DeserializeSeed<'de> for Records<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        if self.in_list {
            deserializer.deserialize_map(self)
        } else {
            deserializer.deserialize_any(self)
        }
    }
}

impl<'de> Visitor<'de> for Records<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a record, which is a JSON object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list
            .next_element_seed(Records { reader: &mut *self.reader, in_list: true, ..self })?
            .is_some()
        {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        match self.dialect {
            Dialect::Native => native::read(self.reader, map, self.line),
            Dialect::Liqd => liqd::read(self.reader, map),
            Dialect::Stake => stake::read(self.reader, map),
            Dialect::Housebets(layout) => housebets::read(self.reader, layout, map),
            Dialect::BcGame { is_wrapped } => bcgame::read(self.reader, is_wrapped, map),
        }
    }
}
