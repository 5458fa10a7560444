//! Plays a schedule at a live table, and writes each round down before the next is staked.

mod doubts;
mod file;
mod pairs;
mod resume;
mod rounds;
mod schedule;
mod targets;
mod watch;

pub use file::CapturePaths;
pub use schedule::CaptureRequest;

use super::Connection;
use super::adapter::Session;
use super::protocol::{Balance, Method, Seeds, TableAnswer, TableRequest};
use super::state::RoundState;
use super::wallet::BalancePoller;
use crate::game::{Amount, Fraction, Printed, decimal};
use crate::live::clock::Clock;
use crate::progress::{Progress, Stage};
use crate::record::Header;
use crate::text::{Invalid, counted};
use anyhow::{Result, bail};
use file::{CaptureFile, Pending, ResumeMark, SavedProgress};
use schedule::Schedule;
use serde::Serialize;
use serde_json::Value;
use targets::{Targets, Unmet};

pub struct CaptureTerms<'a> {
    pub request: CaptureRequest,
    pub max_loss: Option<Fraction>,
    /// Something else may move the wallet, so its balances need not add up.
    pub is_wallet_shared: bool,
    /// Stake nothing more, and reveal the seed in use.
    pub ends_now: bool,
    pub progress: &'a dyn Progress,
}

keywords! {
    pub enum Ending { Complete = "complete", Ended = "ended", MaxLoss = "max_loss", Disobeyed = "disobeyed", Interrupted = "interrupted" }
}

crate::record::in_json!(Ending);

/// A summary of the whole file, earlier runs included.
#[derive(Serialize)]
pub struct Captured {
    pub ending: Ending,
    /// What the table did, if it disobeyed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
    pub epochs: u64,
    pub rounds: u64,
    pub planned_rounds: u64,
    pub gaps: u64,
    /// Seed pairs that are over, and whose seed the table did not give.
    pub unrevealed: u64,
    pub net: String,
    pub currency: Option<String>,
    pub unmet: Vec<Unmet>,
}

struct Capture<'a> {
    live: &'a mut Connection,
    session: Session,
    terms: &'a CaptureTerms<'a>,
    /// This and `is_wallet_shared` come from this run's flags, or else from an earlier run's.
    max_loss: Option<Fraction>,
    is_wallet_shared: bool,
    schedule: Schedule,
    file: CaptureFile,
    clock: Clock,
    poller: BalancePoller,
    /// The last balance that was read.
    balance: Option<Printed>,
    /// No round has been written since the capture was resumed.
    is_just_resumed: bool,
    /// A bet that the table never took. Resending it with the same key cannot stake twice.
    untaken_bet: Option<TableRequest>,
    /// The table's answers that have not been searched for a leaked seed yet.
    answers: Vec<(Method, Value)>,
}

/// Why this run cannot resume the capture that is in the file.
fn obstacle(saved: &SavedProgress, live: &Connection, schedule: &Schedule) -> Option<&'static str> {
    let (first, opening) = saved.start.as_ref()?;
    let is_same_table =
        first.declared() == live.header().declared() && first.currency == live.hello.currency;
    if !is_same_table || opening.account != live.account {
        Some("a capture of another table or account")
    } else if saved.is_finished() && saved.rounds > schedule.epochs * schedule.rounds_per_epoch {
        Some("a finished capture of more rounds than these")
    } else {
        None
    }
}

pub fn capture(
    live: &mut Connection,
    files: &CapturePaths,
    terms: &CaptureTerms,
) -> Result<Captured> {
    let (schedule, path) = (terms.request.schedule(live)?, files.record.path());
    let mut file = CaptureFile::open(files, live, !schedule.least.is_empty())?;
    let obstacle = obstacle(&file.saved, live, &schedule);
    // --force does not restart a capture that can be resumed, so that a rerun never loses rounds.
    if files.record.is_forced() && (obstacle.is_some() || file.saved.is_finished()) {
        file.start_over();
    } else if let Some(what) = obstacle {
        bail!("{} is {what}; name a new file, or add --force to replace it", path.display());
    } else if file.saved.is_finished() {
        terms.progress.warn("this capture had already ended, so nothing is played");
    }
    if file.saved.has_positions {
        live.note_position();
    }
    let was_shared = |(first, _): &(Header, _)| first.sole_use_of_wallet == Some(false);
    let mut capture = Capture {
        session: live.login()?,
        is_just_resumed: file.saved.start.is_some(),
        max_loss: terms.max_loss.clone().or(file.saved.max_loss.clone()),
        is_wallet_shared: terms.is_wallet_shared
            || file.saved.start.as_ref().is_some_and(was_shared),
        live,
        terms,
        schedule,
        file,
        clock: Clock::start(),
        poller: BalancePoller::default(),
        balance: None,
        untaken_bet: None,
        answers: Vec::new(),
    };
    let ending = match capture.run() {
        Err(_) if capture.live.adapter.pace.is_interrupted() => Ending::Interrupted,
        Err(error) if capture.file.saved.start.is_some() => {
            let kept = counted(capture.file.saved.rounds, "round");
            bail!(
                "{error:#}. {} keeps its {kept}, and the same command carries on",
                path.display()
            );
        }
        ending => ending?,
    };
    Ok(capture.summary(ending))
}

impl Capture<'_> {
    fn run(&mut self) -> Result<Ending> {
        let Schedule { epochs, rounds_per_epoch, .. } = self.schedule;
        self.terms.progress.begin(Stage::Playing("rounds"), epochs * rounds_per_epoch);
        self.terms.progress.advance(self.file.saved.rounds);
        self.save_new_limit()?;
        if self.file.saved.open_pair().is_some() || self.has_epochs_left() {
            self.catch_up()?;
        }
        let ending = self.play_schedule();
        let is_cut_off = ending.is_err() && !self.live.adapter.pace.is_interrupted();
        if is_cut_off && self.file.saved.start.is_some() {
            self.file.note_cut_off()?;
        }
        ending
    }

    fn play_schedule(&mut self) -> Result<Ending> {
        let Schedule { epochs, rounds_per_epoch, .. } = self.schedule;
        loop {
            let turns = self.file.saved.open_pair().map(|pair| pair.turns);
            // A table that rotates by itself can open a pair after the last, which is only revealed.
            let has_rounds_left =
                turns.is_some_and(|turns| turns < rounds_per_epoch) && !self.file.saved.is_over;
            if turns.is_none() && !self.has_epochs_left() {
                self.file.forget_pending()?;
                let is_whole = self.file.saved.full_pairs(rounds_per_epoch) == epochs;
                return Ok(match self.file.saved.fault {
                    Some(_) => Ending::Disobeyed,
                    None if is_whole => Ending::Complete,
                    None => Ending::Ended,
                });
            } else if self.live.adapter.pace.is_interrupted() {
                return Ok(Ending::Interrupted);
            } else if !has_rounds_left || self.ends_now() {
                self.rotate()?;
            } else if self.can_afford(&self.next_stakes()?.total()) {
                self.play()?;
            } else {
                return Ok(Ending::MaxLoss);
            }
        }
    }

    /// Records a changed `--max-loss`. With no seed pair open, the line that opens the next one does.
    fn save_new_limit(&mut self) -> Result<()> {
        let is_new = |most: &Fraction| self.file.saved.max_loss.as_ref() != Some(most);
        let (Some(most), Some(pair)) =
            (self.max_loss.clone().filter(is_new), self.file.saved.open_pair())
        else {
            return Ok(());
        };
        let extra = Some(ResumeMark::MaxLoss(Amount::of(most)).into());
        self.file.write(&Header { extra, ..pair.label.clone() }, None, self.live)
    }

    fn warn(&self, message: &str) {
        self.terms.progress.warn(message);
    }

    fn ends_now(&self) -> bool {
        self.terms.ends_now || self.file.saved.fault.is_some()
    }

    fn has_epochs_left(&self) -> bool {
        self.file.saved.epochs < self.schedule.epochs
            && !self.ends_now()
            && !self.file.saved.is_over
    }

    /// Whether losing `at_risk` too would stay within the limit, by the rounds and by the wallet.
    fn can_afford(&self, at_risk: &Fraction) -> bool {
        let saved = &self.file.saved;
        let balances =
            saved.start.as_ref().map(|(_, opening)| &opening.balance).zip(self.balance.as_ref());
        let by_wallet = balances.map(|(first, now)| first.amount.meant() - now.amount.meant());
        let lost = by_wallet.into_iter().fold(-&saved.net, Fraction::max);
        self.max_loss.as_ref().is_none_or(|most| lost + at_risk <= *most)
    }

    fn targets(&self) -> Targets<'_> {
        Targets { least: &self.schedule.least, saved: self.file.saved.figures.as_ref() }
    }

    fn ask(&mut self, request: &TableRequest) -> Result<TableAnswer, Invalid> {
        let answer = self.live.adapter.call(Some(&self.session), request)?;
        if let TableAnswer::Done(result) = &answer {
            self.answers.push((request.method, result.clone()));
        }
        Ok(answer)
    }

    /// Journals a request that changes something, then sends it. A refused one needs no follow-up.
    fn save_and_ask(&mut self, pending: &Pending) -> Result<TableAnswer> {
        self.file.save(pending)?;
        let answer = self.ask(&pending.request)?;
        if matches!(answer, TableAnswer::Refused(_)) && pending.request.method != Method::Act {
            self.file.forget_pending()?;
        }
        Ok(answer)
    }

    fn seeds(&mut self) -> Result<Seeds, Invalid> {
        self.ask(&Method::Seeds.into())?.read(Method::Seeds)
    }

    fn round_in_play(&mut self) -> Result<Option<RoundState>, Invalid> {
        let current = self.ask(&Method::Current.into())?.result(Method::Current)?;
        Ok(RoundState::read_if_any(Method::Current, &current)?.filter(|state| state.is_open))
    }

    fn read_balance(&mut self) -> Result<Printed, Invalid> {
        let Balance { balance } = self.ask(&Method::Balance.into())?.read(Method::Balance)?;
        self.balance = Some(balance.clone());
        Ok(balance)
    }

    /// Waits a moment for a wallet that has not moved by `net` yet.
    fn balance_after(&mut self, before: &Printed, net: &Fraction) -> Result<Printed, Invalid> {
        let (mut poller, pace) = (self.poller, self.live.adapter.pace);
        let balance = poller.balance(before, net, pace, || self.read_balance());
        self.poller = poller;
        balance
    }

    fn summary(&self, ending: Ending) -> Captured {
        let saved = &self.file.saved;
        Captured {
            ending,
            fault: saved.fault.clone(),
            epochs: saved.epochs,
            rounds: saved.rounds,
            planned_rounds: self.schedule.epochs * self.schedule.rounds_per_epoch,
            gaps: saved.gaps,
            unrevealed: saved.unrevealed,
            net: decimal(&saved.net),
            currency: self.live.hello.currency.clone(),
            unmet: self.targets().unmet(),
        }
    }
}
