//! Writes bjverify/1.

use super::{Entry, Epoch, Format, Header, History, Mention, Round};
use crate::core::Commitment;
use crate::text::is_hidden;
use anyhow::Result;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::HashMap;
use std::io::Write;

/// JSON in which no character can steer a terminal.
pub fn to_json(value: &impl Serialize, pretty: bool) -> Result<String> {
    let text =
        if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }?;
    // serde escapes those below a space. The rest can only be inside strings, where an escape means
    // the same.
    let is_live = |c: char| c > ' ' && is_hidden(c);
    if !text.contains(is_live) {
        return Ok(text);
    }
    Ok(text
        .chars()
        .map(|c| if is_live(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect())
}

/// Writes an epoch with a round to a line, or else all on one line. The rounds are not held in
/// memory.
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

/// Each round's `list`. It is needed only where there are several lists, and shoes of several
/// rounds.
fn list_names(entries: &[Entry]) -> impl Iterator<Item = Option<u64>> {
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
        let has_chain = self
            .epochs
            .iter()
            .any(|Epoch { header, .. }| header.next_commitment.is_some() || header.epoch.is_some());
        let records = || {
            let mut unwritten = 0;
            self.mentions.iter().flat_map(move |mention| {
                let is_first = mention.epoch == unwritten;
                unwritten += usize::from(is_first);
                if is_first || has_chain { self.records_at(mention, is_first) } else { Vec::new() }
            })
        };
        let is_list = !as_lines && records().take(2).count() != 1;
        let [start, between, end] = if is_list { ["[", ",\n", "]"] } else { ["", "\n", ""] };
        write!(out, "{start}")?;
        for (at, (mut header, entries)) in records().enumerate() {
            amend(&mut header);
            write!(out, "{}", if at == 0 { "" } else { between })?;
            let rounds = self.rounds(entries).zip(list_names(entries));
            let rounds = rounds.map(|(stored, list)| Ok(Round { list, ..*stored?.round }));
            write_epoch(out, &header, rounds, as_lines)?;
        }
        Ok(writeln!(out, "{end}")?)
    }

    /// An epoch is written where it is first mentioned. A later mention keeps its place among its
    /// neighbours there.
    fn records_at(&self, mention: &Mention, is_first: bool) -> Vec<(Header, &[Entry])> {
        let epoch = &self.epochs[mention.epoch];
        let has_parts = self
            .mentions
            .first()
            .zip(self.mentions.last())
            .is_some_and(|(first, last)| first.part != last.part);
        let placed = |header: &Header| Header {
            part: has_parts.then_some(mention.part as u64),
            converted_from: header
                .converted_from
                .clone()
                .or_else(|| self.inputs.get(epoch.input)?.sha256.clone()),
            first_nonce: epoch.header.first_nonce,
            ..header.clone()
        };
        if !is_first {
            return vec![(
                Header {
                    other_nonces: None,
                    unread_nonces: None,
                    gaps: None,
                    ..placed(&epoch.header)
                },
                &[],
            )];
        }
        let dissent = epoch.dissent.iter().map(|(header, _)| (placed(header), &[][..]));
        std::iter::once((placed(&epoch.header), &epoch.rounds[..])).chain(dissent).collect()
    }

    /// A hash of what the records say, which conversion leaves as it is.
    pub fn content_hash(&self) -> Result<Option<Commitment>> {
        let mut hash = Sha256::new();
        for epoch in &self.epochs {
            hash.update(borsh::to_vec(&Header {
                format: None,
                part: None,
                converted_from: None,
                ..epoch.header.clone()
            })?);
            for stored in self.rounds(&epoch.rounds) {
                hash.update(borsh::to_vec(&stored?.round.without_labels())?);
            }
        }
        Ok(Commitment::from_bytes(hash.finalize().to_vec()))
    }
}
