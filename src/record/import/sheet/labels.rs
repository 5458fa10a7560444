//! Seeds and the casino, where a sheet gives them once for many rounds: beside a label such as
//! "Server seed:", in a table of their own, or only on the first row that they dealt.

use super::cell::Cell;
use super::headings::Names;
use crate::core::Nonce;
use crate::record::schema::column::Column;
use crate::record::{Flat, Header};
use crate::text::Invalid;

const LABELLED: [&str; 5] = ["server_seed", "client_seed", "commitment", "game", "currency"];

/// A column's meaning and its one value.
pub type Label = (Column, Cell);

/// Takes the labels and their values out of `cells`, from this column on.
pub fn take_labels(cells: &mut Vec<Cell>, from: usize, names: &Names) -> Vec<Label> {
    let label = |text: &str| {
        let column = names.column(text.trim());
        let is_label = matches!(column, Column::Field(key) if LABELLED.contains(&key));
        (is_label || column == Column::Casino).then_some(column)
    };
    let (mut labels, mut at) = (Vec::new(), cells.partition_point(|cell| cell.column < from));
    while let Some(cell) = cells.get(at) {
        let in_one_cell =
            cell.text.split_once([':', '=']).filter(|(_, value)| !value.trim().is_empty());
        if let Some((column, value)) =
            in_one_cell.and_then(|(name, value)| Some((label(name)?, value)))
        {
            labels.push((column, Cell::of_text(cell.column, value.trim())));
            cells.remove(at);
            continue;
        }
        // "Stake" is a casino as well as a heading.
        let is_value = |column: &Column, value: &Cell| {
            matches!(names.column(value.trimmed()), Column::Unknown | Column::Cards(..))
                || (*column == Column::Casino && value.trimmed().eq_ignore_ascii_case("stake"))
        };
        match label(&cell.text)
            .zip(cells.get(at + 1))
            .filter(|(column, value)| is_value(column, value))
        {
            Some((column, value)) => {
                labels.push((column, value.clone()));
                cells.drain(at..at + 2);
            }
            None => at += 1,
        }
    }
    labels
}

/// Labels that belong together, and the row of the first.
pub struct Block {
    pub row: u32,
    pub labels: Vec<Label>,
}

/// A label that comes again starts a new block, as when the seeds were changed.
pub fn add_to_blocks(blocks: &mut Vec<Block>, row: u32, labels: Vec<Label>) {
    for label in labels {
        match blocks.last_mut().filter(|block| block.labels.iter().all(|own| own.0 != label.0)) {
            Some(block) => block.labels.push(label),
            None => blocks.push(Block { row, labels: vec![label] }),
        }
    }
}

/// What a sheet's labels say, block by block.
#[derive(Default)]
pub struct Labelled {
    pub blocks: Vec<(u32, Flat)>,
    /// Whether each block stands below its rounds, as when a seed is noted once it is revealed.
    pub is_below: bool,
}

impl Labelled {
    pub fn at(&self, row: u32) -> Option<&Flat> {
        let above = self.blocks.partition_point(|&(first, _)| first <= row);
        let at = match self.blocks.len() {
            1 => 0,
            _ if self.is_below => above,
            _ => above.checked_sub(1)?,
        };
        self.blocks.get(at).map(|(_, flat)| flat)
    }
}

pub fn has_seeds(header: &Header) -> bool {
    header.server_seed.is_some() || header.client_seed.is_some() || header.commitment.is_some()
}

/// Gives a row the seeds that it lacks, unless one that it has is of another pair.
pub fn fill_seeds(header: &mut Header, from: &Header) {
    fn differ<T: PartialEq>(one: &Option<T>, other: &Option<T>) -> bool {
        one.is_some() && other.is_some() && one != other
    }
    if !(differ(&header.server_seed, &from.server_seed)
        || differ(&header.client_seed, &from.client_seed)
        || differ(&header.commitment, &from.commitment))
    {
        header.server_seed = header.server_seed.take().or_else(|| from.server_seed.clone());
        header.client_seed = header.client_seed.take().or_else(|| from.client_seed.clone());
        header.commitment = header.commitment.take().or_else(|| from.commitment.clone());
    }
}

/// The seed pair of a list that a row names by its hash or its client seed, or else the only one.
pub fn listed_pair<'a>(header: &Header, listed: &'a [Header]) -> Option<&'a Header> {
    let mut named = listed.iter().filter(|pair| match (&header.commitment, &header.client_seed) {
        (Some(_), _) => pair.commitment == header.commitment,
        (None, Some(_)) => pair.client_seed == header.client_seed,
        (None, None) => true,
    });
    named.next().filter(|_| named.next().is_none())
}

/// The seeds of the rows above, for a table that gives them only where they change.
#[derive(Default)]
pub struct SeedsAbove {
    seeds: Header,
    /// The nonces of the first and of the latest row under those seeds.
    nonces: Option<(Nonce, Nonce)>,
}

impl SeedsAbove {
    pub fn fill(&mut self, header: &mut Header, nonce: Option<Nonce>) -> Result<(), Invalid> {
        let is_pair_given = header.server_seed.is_some() || header.commitment.is_some();
        let turns_back = self.nonces.zip(nonce).is_some_and(|((first, latest), nonce)| {
            (first < latest && nonce < latest) || (first > latest && nonce > latest)
        });
        if !is_pair_given && has_seeds(&self.seeds) && turns_back && header.client_seed.is_none() {
            (self.seeds, self.nonces) = Default::default();
            invalid!(
                "the nonces start again here, so you may have changed your seed; fill in the seeds on this row"
            );
        }
        if is_pair_given || !turns_back {
            fill_seeds(header, &self.seeds);
        }
        let mut seeds = Header::default();
        fill_seeds(&mut seeds, header);
        if seeds != self.seeds {
            (self.seeds, self.nonces) = (seeds, None);
        }
        if let Some(nonce) = nonce {
            self.nonces = Some((self.nonces.map_or(nonce, |(first, _)| first), nonce));
        }
        Ok(())
    }
}
