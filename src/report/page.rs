//! Text for a terminal. Everything written here is made printable first, so no record can steer the
//! terminal.

use super::Status;
use crate::text::printable;
use crate::verdict::Verdict;
use owo_colors::{OwoColorize, Style};
use std::fmt::{Display, Write};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Doubtful,
}

impl From<Verdict> for Tone {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Good,
            Verdict::Fail => Self::Bad,
            Verdict::Flag | Verdict::Overstated | Verdict::Incomplete => Self::Doubtful,
        }
    }
}

impl From<Status> for Tone {
    fn from(status: Status) -> Self {
        match status {
            Status::Pass => Self::Good,
            Status::Fail => Self::Bad,
            Status::Flag | Status::Incomplete => Self::Doubtful,
            Status::Skipped => Self::Faint,
        }
    }
}

/// The text always has colour codes. The output stream strips them where they do not belong.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn put(&mut self, tone: impl Into<Tone>, text: impl Display) -> &mut Self {
        let style = match tone.into() {
            Tone::Plain => Style::new(),
            Tone::Strong => Style::new().bold(),
            Tone::Faint => Style::new().dimmed(),
            Tone::Good => Style::new().green().bold(),
            Tone::Bad => Style::new().red().bold(),
            Tone::Doubtful => Style::new().yellow().bold(),
        };
        let _ = write!(self.0, "{}", printable(&text.to_string()).style(style));
        self
    }

    pub fn line(&mut self, text: impl Display) -> &mut Self {
        self.put(Tone::Plain, text);
        self.0.truncate(self.0.trim_end_matches(' ').len());
        self.0.push('\n');
        self
    }

    pub fn lines(&mut self, text: &str) -> &mut Self {
        text.lines().fold(self, |page, line| page.line(line))
    }

    pub fn heading(&mut self, text: impl Display) -> &mut Self {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.put(Tone::Strong, text).line("")
    }

    /// The verdict's word and a sentence, as every result starts.
    pub fn verdict(&mut self, verdict: Verdict, sentence: impl Display) -> &mut Self {
        self.put(verdict, verdict.word().to_uppercase()).line(format!(": {sentence}"))
    }

    /// Items separated by commas, on indented lines of a readable length.
    pub fn list(&mut self, label: &str, items: impl IntoIterator<Item = String>) -> &mut Self {
        let mut line = format!("  {label:<9}");
        let mut items = items.into_iter().peekable();
        while let Some(item) = items.next() {
            if line.len() > 11 && line.len() + item.len() > 98 {
                self.line(std::mem::replace(&mut line, " ".repeat(11)));
            }
            line += &format!(" {item}{}", if items.peek().is_some() { "," } else { "" });
        }
        self.line(line)
    }

    /// Indented rows, with the first column to the left and the others to the right.
    pub fn columns<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a Vec<String>> + Clone,
    ) -> &mut Self {
        let width = |at: usize| rows.clone().map(|row| row[at].chars().count()).max();
        for row in rows.clone() {
            let pad =
                |(at, cell): (usize, &String)| match (at, width(at).unwrap_or_default().min(80)) {
                    (0, width) => format!("  {cell:<width$}"),
                    (_, width) => format!("   {cell:>width$}"),
                };
            self.line(row.iter().enumerate().map(pad).collect::<String>());
        }
        self
    }

    pub fn text(&self) -> &str {
        &self.0
    }
}
