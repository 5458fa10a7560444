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
const LEGEND: &str = "\
# H hit, S stand, D double, P split, R surrender. The first letter that the table allows is played.
# In a pair or cards row, - leaves the hand to the row of its total.\n";

pub fn value_name(value: u8) -> String {
    if value == 1 { "A".into() } else { value.to_string() }
}

fn card_value(name: &str) -> Result<u8, Invalid> {
    Ok(name.parse::<RecordedCard>()?.rank.value())
}

impl Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (hit, stand) = (self.otherwise == Some(Play::Hit), self.otherwise == Some(Play::Stand));
        let letters = "rpdhs".chars().zip([self.surrender, self.split, self.double, hit, stand]);
        let mut code = letters.filter_map(|(letter, is_set)| is_set.then_some(letter));
        let first = code.next().unwrap_or('-').to_ascii_uppercase();
        f.pad(&format!("{first}{}", String::from_iter(code)))
    }
}

impl FromStr for Cell {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let has = |letter: char| text.contains([letter, letter.to_ascii_uppercase()]);
        let otherwise = if has('h') { Some(Play::Hit) } else { has('s').then_some(Play::Stand) };
        let cell = Self { surrender: has('r'), split: has('p'), double: has('d'), otherwise };
        if !cell.to_string().eq_ignore_ascii_case(text) {
            invalid!(
                "{} is not a chart entry; write H, S, Dh, Ds, Rh, Rs, P, Rp or -",
                quoted(text)
            );
        }
        Ok(cell)
    }
}

impl Display for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(LEGEND)?;
        let mut line = |label: String, cells: [String; 10]| {
            let cells = joined(cells.map(|cell| format!("{cell:<3}")), " ");
            writeln!(f, "{label:<12} {}", cells.trim_end())
        };
        line("dealer".into(), COLUMNS.map(|column| value_name(column as u8 + 1)))?;
        let mut row = |label, row: &ChartRow| line(label, COLUMNS.map(|at| row[at].to_string()));
        for (rows, (kind, mut totals)) in self.totals.iter().zip(TOTALS) {
            totals.try_for_each(|total| row(format!("{kind} {total}"), &rows[total]))?;
        }
        for at in COLUMNS {
            row(format!("pair {}", value_name(at as u8 + 1)), &self.pairs[at])?;
        }
        let label =
            |hand: &Composition| format!("cards {}", joined(hand.values().map(value_name), "+"));
        self.exceptions.iter().try_for_each(|(hand, cells)| row(label(hand), cells))
    }
}

impl FromStr for Chart {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let mut reader =
            ChartReader { chart: Self::blank(), columns: COLUMNS, rows: BTreeSet::new() };
        for (at, line) in text.lines().enumerate() {
            let line = line.split('#').next().unwrap_or_default();
            let words = line.split(|c: char| c.is_whitespace() || ",;\"".contains(c));
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            reader.read(&words).or_else(|cause| invalid!("line {}: {cause}", at + 1))?;
        }
        let labels = TOTALS.map(|(kind, totals)| totals.map(move |at| format!("{kind} {at}")));
        if let Some(label) = labels.into_iter().flatten().find(|it| !reader.rows.contains(it)) {
            invalid!("there is no row \"{label}\"; start from a chart that `bjverify rtp` prints");
        }
        Ok(reader.chart)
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
            let values = rest.iter().copied().map(card_value).collect::<Result<Vec<_>, _>>()?;
            if values.len() != 10 || !(1..=10).all(|value| values.contains(&value)) {
                invalid!("the dealer row must name each of 2 to 10 and A once");
            }
            self.columns = std::array::from_fn(|at| usize::from(values[at] - 1));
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
                self.mark_as_read(format!("pair {}", value_name(value)))
            }
            "cards" => {
                let values = label.split('+').take(22).map(card_value);
                let hand = Composition::of(values.collect::<Result<Vec<_>, _>>()?);
                self.chart.exceptions.insert(hand, row);
                self.mark_as_read(format!("cards {}", joined(hand.values(), "+")))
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
        let totals = low.parse::<usize>().unwrap_or(0)..=high.parse().unwrap_or(0);
        if totals.is_empty() || totals.start() < allowed.start() || *totals.end() > 21 {
            invalid!("a {kind} total is from {} to 21, not {}", allowed.start(), quoted(label));
        }
        if row.iter().any(|cell| cell.otherwise.is_none()) {
            invalid!(
                "each cell of a total's row must end in h or s, the play when no other is allowed; write Dh or Ds"
            );
        }
        if totals.contains(&21) && row != self.chart.totals[soft][21] {
            invalid!("a hand of 21 always stands");
        }
        totals.into_iter().try_for_each(|total| {
            self.chart.totals[soft][total] = row;
            self.mark_as_read(format!("{kind} {total}"))
        })
    }

    fn mark_as_read(&mut self, label: String) -> Result<(), Invalid> {
        let earlier = self.rows.replace(label);
        earlier.map_or(Ok(()), |label| invalid!("the row \"{label}\" is given twice"))
    }
}
