//! A chart as a text file, read and written.

use super::chart::ChartRow;
use super::{Cell, Chart, Composition, Play};
use crate::core::RecordedCard;
use crate::text::{Invalid, joined, quoted};
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::str::FromStr;

/// Charts are printed with the ace last.
const COLUMNS: [usize; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 0];
const TOTALS: [(&str, RangeInclusive<usize>); 2] = [("hard", 4..=20), ("soft", 12..=20)];

pub fn value_name(value: u8) -> String {
    if value == 1 { "A".into() } else { value.to_string() }
}

fn card_value(name: &str) -> Result<u8, Invalid> {
    Ok(name.parse::<RecordedCard>()?.rank.value())
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (hit, stand) = (self.otherwise == Some(Play::Hit), self.otherwise == Some(Play::Stand));
        let letters = [
            (self.surrender, 'r'),
            (self.split, 'p'),
            (self.double, 'd'),
            (hit, 'h'),
            (stand, 's'),
        ];
        let code: String =
            letters.into_iter().filter_map(|(set, letter)| set.then_some(letter)).collect();
        f.pad(
            &code
                .split_at_checked(1)
                .map_or("-".into(), |(first, rest)| first.to_uppercase() + rest),
        )
    }
}

impl FromStr for Cell {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let has = |letter: char| text.contains([letter, letter.to_ascii_uppercase()]);
        let otherwise = if has('h') { Some(Play::Hit) } else { has('s').then_some(Play::Stand) };
        let cell = Self { surrender: has('r'), split: has('p'), double: has('d'), otherwise };
        if !cell.to_string().eq_ignore_ascii_case(text) {
            invalid!("{} is no cell; write H, S, Dh, Ds, Rh, Rs, P, Rp or -", quoted(text));
        }
        Ok(cell)
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# H hit, S stand, D double, P split, R surrender. The first letter that the table allows is played."
        )?;
        writeln!(f, "# In a pair or cards row, - leaves the hand to the row of its total.")?;
        let mut line = |label: String, cells: [String; 10]| {
            writeln!(
                f,
                "{}",
                format!("{label:<12} {}", joined(cells.map(|cell| format!("{cell:<3}")), " "))
                    .trim_end()
            )
        };
        line("dealer".into(), COLUMNS.map(|column| value_name(column as u8 + 1)))?;
        let mut row = |label: String, row: &ChartRow| {
            line(label, COLUMNS.map(|column| row[column].to_string()))
        };
        for (rows, (kind, totals)) in self.totals.iter().zip(TOTALS) {
            totals
                .into_iter()
                .try_for_each(|total| row(format!("{kind} {total}"), &rows[total]))?;
        }
        COLUMNS.into_iter().try_for_each(|at| {
            row(format!("pair {}", value_name(at as u8 + 1)), &self.pairs[at])
        })?;
        let cards =
            |cards: &Composition| format!("cards {}", joined(cards.values().map(value_name), "+"));
        self.exceptions.iter().try_for_each(|(hand, cells)| row(cards(hand), cells))
    }
}

impl FromStr for Chart {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut reader =
            ChartReader { chart: Self::blank(), columns: COLUMNS, rows: BTreeSet::new() };
        for (at, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            let words = line
                .split(|c: char| c.is_whitespace() || ",;\"".contains(c))
                .filter(|word| !word.is_empty());
            reader
                .read(&words.collect::<Vec<_>>())
                .or_else(|cause| invalid!("line {}: {cause}", at + 1))?;
        }
        let mut due = TOTALS
            .into_iter()
            .flat_map(|(kind, totals)| totals.map(move |total| format!("{kind} {total}")));
        match due.find(|label| !reader.rows.contains(label)) {
            Some(label) => {
                invalid!(
                    "there is no row \"{label}\"; start from a chart that `bjverify rtp` prints"
                )
            }
            None => Ok(reader.chart),
        }
    }
}

struct ChartReader {
    chart: Chart,
    columns: [usize; 10],
    rows: BTreeSet<String>,
}

impl ChartReader {
    fn read(&mut self, words: &[&str]) -> Result<(), Invalid> {
        let Some((kind, rest)) = words.split_first() else { return Ok(()) };
        let kind = kind.to_lowercase();
        if kind == "dealer" {
            let columns: Vec<usize> = rest
                .iter()
                .map(|name| Ok(usize::from(card_value(name)? - 1)))
                .collect::<Result<_, Invalid>>()?;
            match <[usize; 10]>::try_from(columns) {
                Ok(columns) if COLUMNS.iter().all(|column| columns.contains(column)) => {
                    self.columns = columns
                }
                _ => invalid!("the dealer row names each of 2 to 10 and A once"),
            }
            return Ok(());
        }
        let Some((label, cells)) = rest.split_first().filter(|(_, cells)| cells.len() == 10) else {
            invalid!("a row is a kind and a hand, such as \"hard 16\", then ten cells");
        };
        let mut row = ChartRow::default();
        for (&column, cell) in self.columns.iter().zip(cells) {
            row[column] = cell.parse()?;
        }
        if kind != "pair" && row.iter().any(|cell| cell.split) {
            invalid!("only a pair row can split");
        }
        match kind.as_str() {
            "hard" | "soft" => self.total_rows(usize::from(kind == "soft"), label, row),
            "pair" => {
                let value = card_value(label)?;
                self.chart.pairs[usize::from(value - 1)] = row;
                self.claim(format!("pair {}", value_name(value)))
            }
            "cards" => {
                let values =
                    label.split('+').take(22).map(card_value).collect::<Result<Vec<_>, _>>()?;
                let hand = Composition::of(values);
                self.chart.exceptions.insert(hand, row);
                self.claim(format!("cards {}", joined(hand.values(), "+")))
            }
            _ => invalid!(
                "a row starts with dealer, hard, soft, pair or cards, not {}",
                quoted(&kind)
            ),
        }
    }

    /// A label is one total or a range such as `4-8`. A hand of 21 always stands.
    fn total_rows(&mut self, soft: usize, label: &str, row: ChartRow) -> Result<(), Invalid> {
        let (kind, allowed) = &TOTALS[soft];
        let (low, high) = label.split_once('-').unwrap_or((label, label));
        let totals = match (low.parse::<usize>(), high.parse::<usize>()) {
            (Ok(low), Ok(high)) if *allowed.start() <= low && low <= high && high <= 21 => {
                low..=high
            }
            _ => {
                invalid!("a {kind} total is from {} to 21, not {}", allowed.start(), quoted(label))
            }
        };
        if row.iter().any(|cell| cell.otherwise.is_none()) {
            invalid!(
                "each cell of a total's row ends in h or s, for when the rest is not allowed: write Dh or Ds"
            );
        }
        if totals.contains(&21) && row != self.chart.totals[soft][21] {
            invalid!("a hand of 21 always stands");
        }
        totals.into_iter().try_for_each(|total| {
            self.chart.totals[soft][total] = row;
            self.claim(format!("{kind} {total}"))
        })
    }

    fn claim(&mut self, label: String) -> Result<(), Invalid> {
        self.rows
            .replace(label)
            .map_or(Ok(()), |label| invalid!("the row \"{label}\" is given twice"))
    }
}
