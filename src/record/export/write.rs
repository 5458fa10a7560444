//! Writes bjverify/1.

use crate::record::history::content::ContentHash;
use crate::record::history::merged::Mention;
use crate::record::{CompactHeader, Format, Header, History, Round, RoundIndex};
use crate::text::is_hidden;
use anyhow::Result;
use serde::Serialize;
use std::collections::HashMap;
use std::io::{self, Write};

const BETS_ON_A_LINE: usize = 10_000;

/// Writes JSON with every character escaped that could control a terminal.
pub fn write_json(out: &mut dyn Write, value: &impl Serialize, pretty: bool) -> io::Result<()> {
    if pretty {
        Ok(serde_json::to_writer_pretty(EscapeHidden(out), value)?)
    } else {
        Ok(serde_json::to_writer(EscapeHidden(out), value)?)
    }
}

pub fn to_json(value: &impl Serialize, pretty: bool) -> Result<String> {
    let mut text = Vec::new();
    write_json(&mut text, value, pretty)?;
    Ok(String::from_utf8(text)?)
}

/// Escapes the hidden characters above a space, which serde leaves alone. They can occur only
/// inside strings, where an escape means the same.
struct EscapeHidden<'a>(&'a mut dyn Write);

impl Write for EscapeHidden<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.iter().all(|&byte| byte <= b'~') {
            return self.0.write(bytes);
        }
        // serde writes whole characters.
        for c in str::from_utf8(bytes).map_err(io::Error::other)?.chars() {
            if c > ' ' && is_hidden(c) {
                write!(self.0, "\\u{:04x}", u32::from(c))?;
            } else {
                write!(self.0, "{c}")?;
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Writes an epoch with one round per line, or all on one line. The rounds are streamed.
pub fn write_epoch(
    out: &mut dyn Write,
    header: &Header,
    rounds: impl Iterator<Item = Result<Round>>,
    on_one_line: bool,
) -> Result<()> {
    let header = to_json(&Header { format: Some(Format::First), ..header.clone() }, false)?;
    let newline = if on_one_line { "" } else { "\n" };
    write!(out, "{},\"rounds\":[", header.strip_suffix('}').unwrap_or(&header))?;
    for (at, round) in rounds.enumerate() {
        write!(out, "{}{newline}{}", if at == 0 { "" } else { "," }, to_json(&round?, false)?)?;
    }
    Ok(write!(out, "{newline}]}}")?)
}

/// Each round's `list`, which is needed only with several lists and shoes of several rounds.
fn list_names(entries: &[RoundIndex]) -> impl Iterator<Item = Option<u64>> {
    let has_lists = entries.windows(2).any(|pair| pair[0].list != pair[1].list);
    let has_shoes = entries.windows(2).any(|pair| pair[0].nonce == pair[1].nonce);
    let mut names = HashMap::new();
    entries.iter().map(move |entry| {
        let unused = names.len() as u64;
        (has_lists && has_shoes).then(|| *names.entry(entry.list).or_insert(unused))
    })
}

impl History {
    /// Writes every epoch, so that reading the result gives the same verdict. `amend` may add to
    /// each header.
    pub fn write(
        &self,
        out: &mut dyn Write,
        as_lines: bool,
        amend: impl Fn(&mut Header),
    ) -> Result<()> {
        let is_linked =
            |it: &CompactHeader| it.next_commitment().is_some() || it.number().is_some();
        let has_chain = self.epochs.iter().any(|epoch| is_linked(&epoch.header));
        let has_parts = self.mentions.windows(2).any(|pair| pair[0].part != pair[1].part);
        let records = || {
            let mut unwritten = 0;
            self.mentions.iter().flat_map(move |mention| {
                let is_first = mention.epoch == unwritten;
                unwritten += u32::from(is_first);
                if is_first || has_chain {
                    self.records_at(mention, is_first, has_parts)
                } else {
                    Vec::new()
                }
            })
        };
        // A line's length is limited, so the unchecked bets are spread over the lines.
        let (mut bets, most) =
            (self.unchecked_bets.iter(), if as_lines { BETS_ON_A_LINE } else { usize::MAX });
        let mut unchecked = std::iter::from_fn(|| {
            Some(Vec::from_iter(bets.by_ref().take(most))).filter(|some| !some.is_empty())
        });
        let is_list =
            !as_lines && records().take(2).count().max(self.unchecked_bets.len().min(1)) != 1;
        let [start, between, end] = if is_list { ["[", ",\n", "]"] } else { ["", "\n", ""] };
        write!(out, "{start}")?;
        let mut separator = "";
        for (mut header, entries) in records() {
            amend(&mut header);
            header.unchecked_bets = unchecked.next();
            write!(out, "{}", std::mem::replace(&mut separator, between))?;
            let rounds = self.rounds(entries).zip(list_names(entries));
            let rounds = rounds.map(|(stored, list)| Ok(Round { list, ..*stored?.round }));
            write_epoch(out, &header, rounds, as_lines)?;
        }
        for bets in unchecked {
            write!(out, "{}", std::mem::replace(&mut separator, between))?;
            let converted_from = self.inputs.first().and_then(|input| input.sha256.clone());
            let header = Header { unchecked_bets: Some(bets), converted_from, ..Header::default() };
            write_epoch(out, &header, std::iter::empty(), as_lines)?;
        }
        Ok(writeln!(out, "{end}")?)
    }

    /// An epoch's rounds are written at its first mention. A later mention is written as a bare
    /// header, so that the epoch keeps its neighbours in that file too.
    fn records_at(
        &self,
        mention: &Mention,
        is_first: bool,
        has_parts: bool,
    ) -> Vec<(Header, &[RoundIndex])> {
        let epoch = &self.epochs[mention.epoch as usize];
        let file_hash =
            self.inputs.get(epoch.input as usize).and_then(|input| input.sha256.as_ref());
        let placed = |header: &Header| Header {
            part: has_parts.then_some(mention.part.into()),
            converted_from: header.converted_from.as_ref().or(file_hash).cloned(),
            first_nonce: epoch.header.rest.first_nonce,
            ..header.clone()
        };
        let own = placed(&epoch.header.whole());
        if !is_first {
            let bare = Header {
                other_nonces: None,
                unread_nonces: None,
                unfinished: None,
                gaps: None,
                doubts: None,
                ..own
            };
            return vec![(bare, &[])];
        }
        let others = epoch.conflicting_headers().iter().map(|(header, _)| {
            (Header { account: own.account.clone(), ..placed(header) }, &[][..])
        });
        std::iter::once((own.clone(), &epoch.rounds[..])).chain(others).collect()
    }

    /// A hash of what the records say, which is the same before and after conversion.
    pub fn content_hash(&self) -> Result<[u8; 32]> {
        let mut hash = ContentHash::default();
        for epoch in self.epochs.iter() {
            let header = epoch.header.whole();
            // Conversions by earlier releases lack `revealed_at`, and have the same in `time`.
            hash.add(&Header {
                format: None,
                part: None,
                converted_from: None,
                revealed_at: None,
                ..header
            });
            for stored in self.rounds(&epoch.rounds) {
                hash.add(&stored?.round.without_labels());
            }
        }
        Ok(hash.digest())
    }
}
