//! A spreadsheet with a round in each row. A row is read as a flat record whose values are all
//! text.

use super::fields::{ObjectOf, RECIPE};
use super::read::utf8;
use super::{Fields, Flat, List, Reader, limits};
use crate::core::Seen;
use crate::game::Bet;
use crate::profile::Key;
use crate::text::{Invalid, nearest, quoted};
use anyhow::{Context, Result, anyhow, bail};
use serde::Deserializer;
use serde_json::{Map, Value, json};
use std::io::{BufRead, Read};

const DELIMITERS: [u8; 3] = *b",;\t";
const AMOUNTS: [&str; 6] = ["stake", "payout", "wagered", "multiplier", "balance", "max_win"];
/// Seeds may be hashed as text, so their cells are never trimmed.
const VERBATIM: [&str; 2] = ["server_seed", "client_seed"];
const ALIASES: [(&str, &str); 8] = [
    ("remarks", "note"),
    ("hand", "hands"),
    ("date", "time"),
    ("notes", "note"),
    ("comment", "note"),
    ("action", "actions"),
    ("server_seed_hash", "commitment"),
    ("hashed_server_seed", "commitment"),
];

#[derive(Debug, Clone, PartialEq)]
enum Column {
    Field(&'static str),
    Rule(&'static str),
    /// Such as `inputs.game_id`.
    Input(String),
    /// Such as `tie_stake`.
    OfBet(Bet, &'static str),
    /// Names the baccarat bet that the row's stake and payout are for.
    BetName,
    Blank,
}

fn columns() -> Vec<(String, Column)> {
    let fields = Flat::keys()
        .into_iter()
        .filter(|&key| !["rounds", "bets", "rules", "paytable", "inputs", "copies"].contains(&key));
    let fields = fields
        .map(|key| (key, key))
        .chain(ALIASES)
        .map(|(name, key)| (name.into(), Column::Field(key)));
    let rules = Key::FIXED.iter().zip(Key::NAMES).filter(|(key, _)| !key.is_rare());
    let rules = rules.map(|(_, &name)| (name.into(), Column::Rule(name)));
    let bets = Bet::ALL.iter().flat_map(|&bet| {
        ["stake", "payout"].map(|part| (format!("{bet}_{part}"), Column::OfBet(bet, part)))
    });
    fields.chain(rules).chain(bets).chain([("bet".into(), Column::BetName)]).collect()
}

/// Case, spaces and punctuation do not matter in a heading.
fn column(heading: &str, known: &[(String, Column)]) -> Option<Column> {
    if let Some(name) = heading.strip_prefix("inputs.") {
        return Some(Column::Input(name.into()));
    }
    let letters = |name: &str| {
        name.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let heading = letters(heading);
    known.iter().find(|(name, _)| letters(name) == heading).map(|(_, column)| column.clone())
}

/// The header is the first line with two known headings. Gives its offset, its line number and its
/// delimiter.
fn find_header(start: &[u8], known: &[(String, Column)]) -> Option<(usize, usize, u8)> {
    let mut offset = 0;
    for (at, line) in start.split_inclusive(|&byte| byte == b'\n').take(30).enumerate() {
        let is_known = |cell: &&[u8]| column(&String::from_utf8_lossy(cell), known).is_some();
        let is_header = |delimiter: &u8| {
            line.split(|byte| byte == delimiter).take(200).filter(is_known).count() >= 2
        };
        if let Some(delimiter) = DELIMITERS.into_iter().find(is_header) {
            return Some((offset, at + 1, delimiter));
        }
        offset += line.len();
    }
    None
}

pub(super) fn read(reader: &mut Reader, start: &[u8], rest: impl BufRead) -> Result<()> {
    let known = columns();
    if start.contains(&0) {
        bail!(
            "this is not a text file, or it is UTF-16 with no byte-order mark; save it as JSON or \"CSV UTF-8\""
        );
    }
    let Some((offset, header_line, delimiter)) = find_header(start, &known) else {
        bail!(
            "unknown format. bjverify reads its own JSON, LIQD's and Housebets' captures, Stake's archive, BC.Game's bet records, and CSV with a header row such as \
             nonce,hands,dealer. {RECIPE}"
        );
    };
    let holds_cards = |cell: &[u8]| {
        str::from_utf8(cell).is_ok_and(|cell| {
            cell.trim_matches('"').parse().is_ok_and(|List::<Seen>(cards)| {
                cards.len() > 1 && cards.iter().all(|card| card.suit.is_some())
            })
        })
    };
    if start[..offset].split(|&byte| byte == delimiter || byte == b'\n').any(holds_cards) {
        bail!(
            "line {header_line}: a row with cards stands above this header, and would go unchecked; move the header to the top"
        );
    }
    let text =
        Newlines { text: start[offset..].chain(rest).chain(&b"\n"[..]), after_return: false }
            .take(limits::CSV_LINE_BYTES);
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text);
    let (mut cells, mut sheet) =
        (csv::ByteRecord::new(), Spreadsheet { delimiter, ..Spreadsheet::default() });
    while rows.read_byte_record(&mut cells)? {
        // A row's own position would include the blank lines before it.
        let inside = cells.as_slice().iter().filter(|&&byte| byte == b'\n').count();
        let line = (header_line + rows.position().line() as usize)
            .saturating_sub(2 + inside)
            .max(header_line);
        if rows.get_ref().limit() == 0 {
            bail!("line {line} is over the limit of 1 MiB; is a quotation mark left open?");
        }
        rows.get_mut().set_limit(limits::CSV_LINE_BYTES);
        let cells: Vec<&str> = cells.iter().map(|cell| utf8(cell, line)).collect::<Result<_>>()?;
        if sheet.columns.is_empty() {
            sheet.read_header(&cells, &known).with_context(|| format!("line {line}"))?;
        } else if cells.iter().any(|cell| !cell.trim().is_empty()) {
            let added = sheet.read_row(&cells).and_then(|flat| Ok(flat.add_to(reader, line)?));
            added.with_context(|| format!("line {line}"))?;
        }
    }
    Ok(())
}

/// Ends every line with `\n` alone, the only ending by which the CSV reader counts lines.
struct Newlines<R> {
    text: R,
    after_return: bool,
}

impl<R: Read> Read for Newlines<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let (length, mut kept) = (self.text.read(buffer)?, 0);
        for at in 0..length {
            let byte = buffer[at];
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(
                !(std::mem::replace(&mut self.after_return, byte == b'\r') && byte == b'\n'),
            );
        }
        if kept == 0 && length > 0 { self.read(buffer) } else { Ok(kept) }
    }
}

#[derive(Default)]
struct Spreadsheet {
    columns: Vec<(String, Column)>,
    delimiter: u8,
    /// The decimal mark that the amounts so far have used.
    decimal_mark: Option<char>,
    has_had_seeds: bool,
}

impl Spreadsheet {
    fn read_header(&mut self, headings: &[&str], known: &[(String, Column)]) -> Result<()> {
        for heading in headings.iter().map(|heading| heading.trim()) {
            let Some(column) =
                column(heading, known).or(heading.is_empty().then_some(Column::Blank))
            else {
                let near = nearest(heading, known.iter().map(|(name, _)| name.as_str()));
                let cure = match near {
                    _ if ["profit", "net"].contains(&&*heading.to_lowercase()) => {
                        "add the stake to it and call it payout, or call it note".into()
                    }
                    Some(near) => format!("did you mean \"{near}\"?"),
                    None => "remove it, or call it note or extra".into(),
                };
                bail!("unknown column {}, which would go unchecked; {cure}", quoted(heading));
            };
            if column != Column::Blank && self.columns.iter().any(|(_, earlier)| *earlier == column)
            {
                bail!("the column {} is there twice; keep one", quoted(heading));
            }
            self.columns.push((heading.into(), column));
        }
        // Beside a dealer and no banker, the player's cards are a blackjack hand.
        let has = |key| self.columns.iter().any(|(_, column)| *column == Column::Field(key));
        if has("dealer") && !has("banker") && !has("hands") {
            let player =
                self.columns.iter_mut().filter(|(_, column)| *column == Column::Field("player"));
            for (_, column) in player {
                *column = Column::Field("hands");
            }
        }
        Ok(())
    }

    fn read_row(&mut self, cells: &[&str]) -> Result<Flat> {
        let needed = self
            .columns
            .iter()
            .rposition(|(_, column)| *column != Column::Blank)
            .map_or(0, |last| last + 1);
        if cells.len() < needed {
            bail!(
                "the row has {} cells where the header has {needed}; is the file cut off?",
                cells.len()
            );
        }
        let (mut row, mut bet_name) = (Value::Object(Map::new()), None);
        for (at, &cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.trim().is_empty()) {
            let (heading, column) =
                self.columns.get(at).cloned().unwrap_or((String::new(), Column::Blank));
            let mut amount =
                || self.amount(cell).with_context(|| format!("column {}", quoted(&heading)));
            match column {
                Column::Field(key) if AMOUNTS.contains(&key) => row[key] = amount()?,
                Column::Field(key) => {
                    row[key] = if VERBATIM.contains(&key) { cell } else { cell.trim() }.into()
                }
                Column::Rule(key) => row["rules"][key] = cell.trim().into(),
                Column::Input(name) => row["inputs"][name] = cell.into(),
                Column::OfBet(bet, part) => row["bets"][bet.word()][part] = amount()?,
                Column::BetName
                    if !cell.contains(char::is_alphabetic) && cell.parse::<Bet>().is_err() =>
                {
                    bail!(
                        "the column {} names a bet, such as banker; call a column of amounts stake",
                        quoted(&heading)
                    )
                }
                Column::BetName => bet_name = Some(cell.trim()),
                Column::Blank => bail!(
                    "cell {} holds {} but has no heading; name the column, or quote a cell that has a comma in it",
                    at + 1,
                    quoted(cell)
                ),
            }
        }
        let has_seeds =
            ["server_seed", "client_seed", "commitment"].iter().any(|&key| row.get(key).is_some());
        if std::mem::replace(&mut self.has_had_seeds, has_seeds) && !has_seeds {
            bail!(
                "the seeds are blank here and filled in above; fill them down to every row, or give them as flags"
            );
        }
        if let Some(name) = bet_name {
            if row["bets"].get(name).is_some() {
                bail!("the bet {} is given twice; keep one", quoted(name));
            }
            row["bets"][name] = json!({ "stake": row["stake"].take() });
        }
        // Beside cards alone, an empty cell says that there was no decision to make.
        if self.columns.iter().any(|(_, column)| *column == Column::Field("actions"))
            && row["hands"].is_null()
            && row["actions"].is_null()
        {
            row["actions"] = json!([]);
        }
        // Amounts borrow their digits from JSON text, which a `Value` cannot lend.
        let text = row.to_string();
        let mut parser = serde_json::Deserializer::from_str(&text);
        let mut track = serde_path_to_error::Track::new();
        let flat = serde_path_to_error::Deserializer::new(&mut parser, &mut track)
            .deserialize_map(ObjectOf::default());
        flat.map_err(|error| anyhow!("column {}: {}", track.path(), super::json::cause(&error)))
    }

    /// An amount with a decimal point, whatever the sheet's own marks and currency sign.
    fn amount(&mut self, cell: &str) -> Result<Value, Invalid> {
        let text: String =
            cell.chars().filter(|&c| !c.is_whitespace() && !"$€£¥₿'".contains(c)).collect();
        let Some((at, last)) = text.char_indices().rfind(|(_, c)| ".,".contains(*c)) else {
            return Ok(text.into());
        };
        let other = if last == '.' { ',' } else { '.' };
        let (whole, part) = (&text[..at], &text[at + 1..]);
        let could_group =
            part.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        let groups_are_whole = whole.split(other).skip(1).all(|group| group.len() == 3);
        // Semicolons come from the countries in which a point groups thousands.
        let is_usual = last == '.' && self.delimiter != b';';
        let is_settled = self.decimal_mark.map_or(is_usual || !could_group, |mark| mark == last);
        if !is_settled || !groups_are_whole {
            invalid!(
                "{} is ambiguous: \"{last}\" could mark decimals or thousands; use one decimal mark throughout, and none for thousands",
                quoted(cell)
            );
        }
        self.decimal_mark = Some(last);
        Ok(format!("{}.{part}", whole.replace(other, "")).into())
    }
}
