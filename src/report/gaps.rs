//! The gaps in the input, as rows and as one line.

use super::result::Report;
use super::rows::GapRow;
use crate::text::grouped;
use crate::verify::Gap;

pub fn gap_row(gap: &Gap) -> GapRow {
    let range =
        |first, last| if first == last { format!("{first}") } else { format!("{first}-{last}") };
    let (of, epoch, first, last, reason, words) = match *gap {
        Gap::Nonces { epoch, ref nonces, ref excuse } => {
            let (first, last) = (*nonces.start(), *nonces.end());
            let why = excuse.as_ref().map(|excuse| format!(" ({excuse})")).unwrap_or_default();
            ("nonces", Some(epoch), first, last, excuse.clone(), range(first, last) + &why)
        }
        Gap::Rounds { epoch, nonce, from, to } => {
            let which = match to {
                Some(to) => format!("the hands from card {from} to card {to}"),
                None => format!("any hands from card {from} on"),
            };
            let words = format!("{which} of nonce {nonce}");
            ("rounds", Some(epoch), nonce, nonce, Some(which), words)
        }
        Gap::Epochs { after, before: Some(before) } => {
            let (first, last) = (after + 1, before - 1);
            let plural = if first == last { "" } else { "s" };
            ("epochs", None, first, last, None, format!("seed pair{plural} {}", range(first, last)))
        }
        Gap::Epochs { after, before: None } => {
            let first = after.saturating_add(1);
            let which = format!("an unknown number of seed pairs after pair {after}");
            ("epochs", None, first, first, Some(which.clone()), which)
        }
    };
    GapRow { of, epoch, first, last, reason, words }
}

impl GapRow {
    /// The prefix of the gap's words. It is left out if the gap before has the same prefix.
    fn opening(&self, names_pair: bool) -> String {
        let pair = self.epoch.filter(|_| names_pair).map(|epoch| format!("in seed pair {epoch}, "));
        pair.unwrap_or_default() + if self.of == "nonces" { "nonce " } else { "" }
    }
}

impl Report {
    /// Lists gaps until the line is `length` long: `Missing: nonce 1-382, 390, and 110 more.`
    pub fn gaps_within(&self, length: usize) -> Option<String> {
        self.gaps.first()?;
        let (mut line, mut named, mut opened) = (String::new(), 0, None);
        for gap in &self.gaps {
            if line.len() > length {
                break;
            }
            let opening = gap.opening(self.counts.epochs > 1);
            line += &match opened.replace(opening.clone()) {
                None => opening,
                Some(before) if before == opening => ", ".into(),
                Some(_) => format!("; {opening}"),
            };
            line += &gap.words;
            named += 1;
        }
        Some(match self.gaps_total - named {
            0 => format!("Missing: {line}."),
            more => format!("Missing: {line}, and {} more.", grouped(more)),
        })
    }
}
