//! Decodes an input's bytes as text.

use crate::record::limits;
use anyhow::{Result, anyhow, bail};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::Read;

/// Decodes UTF-8, with or without a BOM, or UTF-16. Invalid UTF-8 is left as it is, since replacing
/// it would alter a seed.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}

pub(crate) fn utf8(bytes: &[u8], first_line: usize) -> Result<&str> {
    str::from_utf8(bytes).map_err(|error| {
        let line = first_line + bytes[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
        anyhow!("line {line}: this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")
    })
}

/// Reads all of a profile, a plan or another small file.
pub fn read_text(bytes: impl Read) -> Result<String> {
    let mut text = Vec::new();
    decoded(bytes).take(limits::SMALL_FILE_BYTES + 1).read_to_end(&mut text)?;
    if text.len() as u64 > limits::SMALL_FILE_BYTES {
        bail!(
            "this file is over the limit of {} MiB; check that it is the right file",
            limits::SMALL_FILE_BYTES >> 20
        );
    }
    Ok(utf8(&text, 1)?.replace("\r\n", "\n").replace('\r', "\n"))
}
