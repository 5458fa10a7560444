//! What the web worker provides: the user's files, a progress bar and a way to show answers.

use crate::progress::{Progress, Stage};
use crate::record::{Input, read_text};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::io::{self, BufReader, Read};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// Each read is a round trip to the browser.
const PIECE_BYTES: usize = 1 << 20;

#[wasm_bindgen(js_namespace = host)]
extern "C" {
    #[wasm_bindgen(catch)]
    fn read(file: usize, offset: u64, into: &mut [u8]) -> Result<usize, JsValue>;
    fn begin(stage: &str, total: u64);
    fn advance(done: u64);
    /// `hands` is a packed `HandList`.
    pub fn show(answer: &str, hands: Vec<u8>);
}

pub struct PageBar;

impl Progress for PageBar {
    fn begin(&self, stage: Stage, total: u64) {
        let unit = match stage {
            Stage::Reading => "bytes",
            Stage::Searching => "schemes",
            Stage::Checking | Stage::Playing(_) => "rounds",
        };
        begin(unit, total);
    }

    fn advance(&self, done: u64) {
        advance(done);
    }
}

#[derive(Deserialize)]
pub struct File {
    /// The file's index in the worker's list.
    index: usize,
    pub name: String,
    pub size: u64,
}

impl File {
    pub fn input(&self) -> Input<'_> {
        Input::File { name: self.name.clone(), bytes: Box::new(self.open()), size: Some(self.size) }
    }

    pub fn text(&self) -> Result<String> {
        read_text(self.open()).with_context(|| self.name.clone())
    }

    fn open(&self) -> impl Read + use<> {
        BufReader::with_capacity(PIECE_BYTES, Opened { index: self.index, offset: 0 })
    }
}

struct Opened {
    index: usize,
    offset: u64,
}

impl Read for Opened {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let length = read(self.index, self.offset, into).map_err(|_| {
            io::Error::other(
                "the browser cannot read it; choose it again if it has changed, and for a folder choose the files in it",
            )
        })?;
        self.offset += length as u64;
        PageBar.advance(length as u64);
        Ok(length)
    }
}
