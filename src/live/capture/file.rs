//! The capture's file, the journal beside it, and the progress that they record.
//!
//! Each line of the file is a record of its own: it opens a seed pair, adds a round or a gap to it,
//! or reveals it. The journal has the request that may be in flight.

use super::targets::TargetCounts;
use crate::core::{Commitment, Nonce};
use crate::destination::{Destination, Guard, OutputKind};
use crate::game::{Amount, Fraction, Printed};
use crate::live::log_file::LogFile;
use crate::live::protocol::{Method, Seeds, TableRequest};
use crate::live::state::net;
use crate::live::{Connection, figures};
use crate::record::{Header, OpaqueJson, Round, parse_json, write_epoch};
use crate::settings::Table;
use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::path::Path;

const NOT_OURS: &str = "this file is no capture, and is left as it is; name a new one";

/// Marks a run that ended in an error. The journal's real entries all change something.
pub const CUT_OFF_MARK: Method = Method::Balance;

/// What a line's `extra` says, so that a later run can resume.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ResumeMark {
    Opens(OpeningBalance),
    /// A later run changed the most that the capture may lose.
    MaxLoss(Amount),
    /// How the table misbehaved. Nothing more is staked after this.
    Stops(String),
    Closes,
    /// Closes the capture's last seed pair.
    Ends,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OpeningBalance {
    pub account: String,
    pub balance: Printed,
    /// The next commitment. It is written as `next_commitment` once the capture sees that pair too.
    pub promised: Option<Commitment>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_loss: Option<Amount>,
    /// The nonce that the table showed as next. It is kept only where no profile gives the first nonce.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_nonce: Option<Nonce>,
}

impl From<ResumeMark> for OpaqueJson {
    fn from(mark: ResumeMark) -> Self {
        json!(mark).into()
    }
}

/// The latest seed pair.
#[derive(Clone, Default)]
pub struct CurrentPair {
    /// The header fields that each of the pair's lines repeats.
    pub label: Header,
    pub promised: Option<Commitment>,
    /// The number of rounds played, plus the number of nonces missed.
    pub turns: u64,
    pub first_nonce: Option<Nonce>,
    /// The highest nonce that is accounted for.
    pub last_nonce: Option<Nonce>,
    pub is_closed: bool,
    pub has_leaked: bool,
    /// A line of this pair marks the wallet as shared, so an audit checks none of the pair's balances.
    pub is_wallet_shared: bool,
}

impl CurrentPair {
    /// The nonce of the next round, at a table where each round uses one.
    pub fn next_nonce(&self, table: &Table) -> Nonce {
        let first = self.first_nonce.unwrap_or(table.first_nonce);
        self.last_nonce.map_or(first, |last| last.saturating_add(1))
    }
}

#[derive(Default)]
pub struct SavedProgress {
    /// The first line.
    pub start: Option<(Header, OpeningBalance)>,
    pub pair: Option<CurrentPair>,
    pub epochs: u64,
    /// The turns of each pair that is closed.
    closed: Vec<u64>,
    pub rounds: u64,
    /// Doubts count as gaps.
    pub gaps: u64,
    /// The gaps that are sure to lack a round.
    pub missed: u64,
    pub unrevealed: u64,
    pub last_id: Option<Value>,
    /// Whether any round gave its position in a shoe.
    pub has_positions: bool,
    pub net: Fraction,
    pub balance: Option<Printed>,
    /// The sum recorded as doubts since `balance`, so that a second resume does not count it again.
    pub doubted: Fraction,
    /// The latest limit that any run was given.
    pub max_loss: Option<Fraction>,
    /// What the table did that stopped the capture.
    pub fault: Option<String>,
    /// Counted only if the plan has minimum counts.
    pub figures: Option<TargetCounts>,
    /// The last planned seed pair is closed, and no round may follow.
    pub is_over: bool,
}

/// A request that was about to be sent.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pending {
    pub request: TableRequest,
    pub rotation: Option<Rotation>,
}

/// What was known when a client seed was drawn.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rotation {
    pub before: Seeds,
    pub seen: String,
    pub drawn: String,
}

pub struct CaptureFile {
    record: LogFile,
    journal: LogFile,
    pub saved: SavedProgress,
}

impl SavedProgress {
    fn new(counts_figures: bool) -> Self {
        Self { figures: counts_figures.then(TargetCounts::new), ..Self::default() }
    }

    fn take(&mut self, header: &Header, rounds: &[Round], live: &Connection) -> Result<()> {
        let table = &live.table;
        let extra =
            header.extra.as_ref().map(|extra| parse_json::<ResumeMark>(&extra.value().to_string()));
        let mark = extra.transpose().ok().context(NOT_OURS)?;
        match &mark {
            Some(ResumeMark::Opens(opening)) => self.open(header, opening.clone()),
            Some(ResumeMark::MaxLoss(most)) => self.max_loss = Some(most.meant()),
            Some(ResumeMark::Stops(fault)) => self.fault = Some(fault.clone()),
            _ => {}
        }
        let pair = self.pair.as_mut().context(NOT_OURS)?;
        ensure!(header.commitment == pair.label.commitment, NOT_OURS);
        pair.has_leaked |= header.seed_leaked_in.is_some();
        pair.is_wallet_shared |= header.sole_use_of_wallet == Some(false);
        self.is_over |= pair.is_closed && self.fault.is_some();
        for doubt in header.doubts() {
            self.gaps += 1;
            self.doubted += doubt.at_stake.meant();
        }
        for gap in header.gaps() {
            self.gaps += 1;
            // In a shoe of many rounds nobody knows how many were missed, so others take their place.
            if table.cut_place().is_none() && (live.has_profile || !self.has_positions) {
                self.missed += 1;
                pair.turns =
                    pair.turns.saturating_add(gap.last_nonce - gap.first_nonce).saturating_add(1);
                pair.last_nonce = pair.last_nonce.max(Some(gap.last_nonce));
            }
        }
        for round in rounds {
            pair.turns += 1;
            pair.last_nonce = pair.last_nonce.max(round.nonce);
            self.rounds += 1;
            self.has_positions |= round.position.is_some();
            self.last_id = round.id.as_ref().map(OpaqueJson::value);
            self.net += net(round, table).unwrap_or_default();
            (self.balance, self.doubted) = (round.balance.as_deref().cloned(), Fraction::ZERO);
            if let Some(figures) = &mut self.figures {
                figures::add_round(figures, round, live);
            }
        }
        if matches!(mark, Some(ResumeMark::Closes | ResumeMark::Ends)) {
            pair.is_closed = true;
            self.closed.push(pair.turns);
            self.is_over = matches!(mark, Some(ResumeMark::Ends));
            self.unrevealed += u64::from(header.server_seed.is_none());
        }
        Ok(())
    }

    fn open(&mut self, header: &Header, opening: OpeningBalance) {
        let Header { profile, game, commitment, client_seed, inputs, epoch, .. } = header.clone();
        let label =
            Header { profile, game, commitment, client_seed, inputs, epoch, ..Header::default() };
        let (promised, first_nonce) = (opening.promised.clone(), opening.first_nonce);
        self.pair = Some(CurrentPair { label, promised, first_nonce, ..CurrentPair::default() });
        self.epochs += 1;
        self.max_loss = opening.max_loss.as_ref().map(Amount::meant);
        (self.balance, self.doubted) = (Some(opening.balance.clone()), Fraction::ZERO);
        self.start.get_or_insert((header.clone(), opening));
    }

    pub fn open_pair(&self) -> Option<&CurrentPair> {
        self.pair.as_ref().filter(|pair| !pair.is_closed)
    }

    pub fn is_finished(&self) -> bool {
        self.is_over && self.open_pair().is_none()
    }

    pub fn full_pairs(&self, rounds_per_epoch: u64) -> u64 {
        self.closed.iter().filter(|&&turns| turns >= rounds_per_epoch).count() as u64
    }

    /// Changes with each round, gap and new pair, so a journal entry with another step is stale.
    fn step(&self) -> [u64; 3] {
        [self.epochs, self.rounds, self.gaps]
    }
}

/// Where a capture is kept.
pub struct CapturePaths {
    pub record: Destination,
    journal: Destination,
}

impl CapturePaths {
    pub fn claim(path: &Path, guard: &mut Guard) -> Result<Self> {
        let mut journal = path.as_os_str().to_owned();
        journal.push(".journal");
        Ok(Self {
            record: guard.claim(path, OutputKind::Capture)?,
            journal: guard.claim(Path::new(&journal), OutputKind::Journal)?,
        })
    }
}

impl CaptureFile {
    pub fn open(files: &CapturePaths, live: &Connection, counts_figures: bool) -> Result<Self> {
        let journal = LogFile::open(&files.journal)?;
        if let Err(std::fs::TryLockError::WouldBlock) = journal.file.try_lock() {
            bail!("another capture is writing {}", files.record.path().display());
        }
        let saved = SavedProgress::new(counts_figures);
        let mut file = Self { record: LogFile::open(&files.record)?, journal, saved };
        file.record.replay(r#"{"format":"bjverify/1","profile":"#, |line| {
            let mut record: Value = parse_json(line).ok().context(NOT_OURS)?;
            let rounds = record.as_object_mut().and_then(|fields| fields.shift_remove("rounds"));
            let rounds: Vec<Round> = parse_json(&rounds.context(NOT_OURS)?.to_string())?;
            file.saved.take(&parse_json(&record.to_string())?, &rounds, live)
        })?;
        Ok(file)
    }

    /// Forgets the capture in the file, which is replaced when the next line is written.
    pub fn start_over(&mut self) {
        self.record.start_over();
        self.journal.start_over();
        self.saved = SavedProgress::new(self.saved.figures.is_some());
    }

    pub fn write(
        &mut self,
        header: &Header,
        round: Option<Round>,
        live: &Connection,
    ) -> Result<()> {
        let mut line = Vec::new();
        write_epoch(&mut line, header, round.iter().cloned().map(Ok), true)?;
        self.record.append_to_disk(&String::from_utf8(line)?)?;
        let step = self.saved.step();
        self.saved.take(header, round.as_slice(), live)?;
        if step == self.saved.step() { Ok(()) } else { self.journal.clear() }
    }

    pub fn save(&mut self, pending: &Pending) -> Result<()> {
        self.journal.append_to_disk(&serde_json::to_string(&(self.saved.step(), pending))?)
    }

    /// Tells the next run that an error ended this one, even if no request was in flight.
    pub fn note_cut_off(&mut self) -> Result<()> {
        self.save(&Pending { request: CUT_OFF_MARK.into(), rotation: None })
    }

    /// The requests in the journal whose outcome is not in the file yet, in order.
    pub fn pending(&mut self) -> Result<Vec<Pending>> {
        let (mut all, now) = (Vec::new(), self.saved.step());
        self.journal.replay("[", |line| {
            let (step, pending) = parse_json::<([u64; 3], Pending)>(line)?;
            all.extend((step == now).then_some(pending));
            Ok(())
        })?;
        Ok(all)
    }

    pub fn forget_pending(&mut self) -> Result<()> {
        self.journal.clear()
    }
}

impl Drop for CaptureFile {
    /// Removes the files if they are empty, since there is then nothing to resume.
    fn drop(&mut self) {
        let is_empty =
            |log: &LogFile| log.file.metadata().is_ok_and(|metadata| metadata.len() == 0);
        if is_empty(&self.journal) {
            let _ = std::fs::remove_file(&self.journal.path);
            if is_empty(&self.record) {
                let _ = std::fs::remove_file(&self.record.path);
            }
        }
    }
}
