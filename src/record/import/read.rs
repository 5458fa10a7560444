//! Reads an input: tells a workbook from CSV and JSON, and a JSON document from JSON Lines.

use super::sheet::{csv, workbook};
use super::text::{decoded, utf8};
use super::{lines, records};
use crate::core::Commitment;
use crate::record::{Batch, Flat, History, Reader, Round, TablePreview, UserSeeds, limits};
use crate::settings::SettingOverrides;
use anyhow::{Context, Result, bail};
use serde::de::IgnoredAny;
use sha2::{Digest, Sha256};
use std::io::{self, BufRead, BufReader, Read};

/// What else people bring, by its first bytes.
const OTHER_FILES: [(&[u8], &str); 7] = [
    (
        b"%PDF-",
        "a PDF, which cannot be read; type its hands into a spreadsheet, or download your bets as CSV or JSON",
    ),
    (b"\xff\xd8\xff", PICTURE),
    (b"\x89PNG", PICTURE),
    (b"GIF8", PICTURE),
    (b"RIFF", PICTURE),
    // Phones start a photo or a video with the length of its first box.
    (b"\0\0\0", PICTURE),
    (
        b"\xd0\xcf\x11\xe0",
        "an old Excel file, or a workbook with a password; save it as xlsx with no password, or as CSV",
    ),
];
const PICTURE: &str =
    "a picture or a video, which cannot be read; type in the cards and the seeds that it shows";

/// What a file is and what to do about it, if its first bytes show that it cannot hold records.
pub fn other_file(start: &[u8]) -> Option<&'static str> {
    OTHER_FILES.iter().find(|(mark, _)| start.starts_with(mark)).map(|&(_, kind)| kind)
}

/// The tables of all these inputs, however many faults they have.
pub fn previews<'a>(
    inputs: impl IntoIterator<Item = Input<'a>>,
    supplied: &UserSeeds,
) -> Vec<TablePreview> {
    let mut reader = Reader::new(supplied.clone(), SettingOverrides::default(), false);
    for input in inputs {
        if let Input::File { name, bytes, size } = input {
            // The check itself reports the faults.
            let _ = reader.read(&name, bytes, size);
        }
    }
    reader.previews
}

pub enum Input<'a> {
    /// Records of any format. `size` is the number of bytes, if that is known.
    File { name: String, bytes: Box<dyn Read + 'a>, size: Option<u64> },
    /// A round that the user typed in.
    Typed(Box<Flat>),
    /// The name of a file that was in a folder of records, but was not read as one.
    Unread(String),
}

impl<'a> Input<'a> {
    pub fn bytes(name: &str, bytes: &'a [u8]) -> Self {
        Self::File { name: name.into(), bytes: Box::new(bytes), size: Some(bytes.len() as u64) }
    }
}

impl History {
    pub fn read<'a>(
        inputs: impl IntoIterator<Item = Result<Input<'a>>>,
        supplied: &UserSeeds,
        given: &SettingOverrides,
        hashes_inputs: bool,
    ) -> Result<Self> {
        let mut reader = Reader::new(supplied.clone(), given.clone(), hashes_inputs);
        for input in inputs {
            match input? {
                Input::File { name, bytes, size } => reader.read(&name, bytes, size)?,
                Input::Typed(flat) => reader.add_flat(*flat, 0)?,
                Input::Unread(name) => reader.history.unread_files.push(name),
            }
        }
        reader.finish()
    }
}

impl Flat {
    /// The history of this one round, to be checked alone.
    pub fn into_history(self) -> anyhow::Result<History> {
        let mut reader =
            Reader::new(UserSeeds::for_one_round(Round::default()), Default::default(), false);
        reader.add_flat(self, 0)?;
        reader.finish()
    }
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
        if let Some((input, hash)) = self.history.inputs.last_mut().zip(bytes.1) {
            input.sha256 = Commitment::from_bytes(&hash.finalize());
        }
        Ok(())
    }

    fn read_any(&mut self, mut text: impl BufRead, size: Option<u64>) -> Result<()> {
        let mut start = Vec::new();
        text.by_ref().take(1 << 16).read_to_end(&mut start)?;
        if let Some(kind) = other_file(&start) {
            bail!("this is {kind}");
        }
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

    /// The text is JSON Lines if its first line is a whole value and more follows.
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
                "this file is over the limit of 1 GiB; split it into smaller files, or write it as JSON Lines"
            );
        }
        let mut batch = self.batch();
        let mut gather = |batch: &mut Batch| self.gather(batch).map_err(|refusal| refusal.cause);
        Ok(records::parse(utf8(&bytes, line)?.trim_ascii_end(), line, &mut batch, &mut gather)?)
    }
}
