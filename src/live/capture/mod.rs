//! Plays a schedule at a live table, and writes each round down before the next is staked.

mod book;
mod clock;
mod pairs;
mod resume;
mod rounds;
mod schedule;
mod targets;

pub use schedule::Wishes;

use super::Connection;
use super::adapter::Session;
use super::protocol::{Answer, Balance, Method, Request, Seeds};
use super::wallet::Patience;
use crate::game::{Fraction, Printed, decimal};
use crate::progress::Progress;
use crate::record::Header;
use crate::text::{Invalid, counted};
use anyhow::{Result, bail, ensure};
use book::{Book, Pending};
use clock::Clock;
use schedule::Schedule;
use serde::Serialize;
use std::path::Path;
use targets::Targets;

pub struct Terms<'a> {
    pub wishes: Wishes,
    pub max_loss: Option<Fraction>,
    /// Something else may move the wallet, so its balances need not add up.
    pub is_wallet_shared: bool,
    /// Stake nothing more, and reveal the seed in use.
    pub ends_now: bool,
    pub progress: &'a dyn Progress,
}

keywords! {
    pub enum Ending { Complete = "complete", Ended = "ended", MaxLoss = "max_loss", Interrupted = "interrupted" }
}

crate::record::in_json!(Ending);

/// What the file holds, earlier runs included.
#[derive(Serialize)]
pub struct Captured {
    pub ending: Ending,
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

#[derive(Serialize)]
pub struct Unmet {
    pub figure: String,
    pub held: u64,
    pub least: u64,
}

struct Capture<'a> {
    live: &'a mut Connection,
    session: Session,
    terms: &'a Terms<'a>,
    schedule: Schedule,
    book: Book,
    clock: Clock,
    patience: Patience,
    /// As last read.
    balance: Option<Printed>,
    /// No round has been written since the capture was carried on.
    is_after_break: bool,
    /// A bet that the table never took. Sent again with its key, it cannot be taken twice.
    untaken: Option<Request>,
}

pub fn capture(live: &mut Connection, path: &Path, terms: &Terms) -> Result<Captured> {
    let schedule = terms.wishes.schedule(live)?;
    let book = Book::open(path, live, !schedule.least.is_empty())?;
    if let Some((first, opening)) = &book.held.start {
        let is_same_table = first.declared() == Header::of_table(&live.table).declared();
        ensure!(
            is_same_table
                && first.currency == live.hello.currency
                && opening.account == live.account,
            "{} is a capture of another table or account; name a new file",
            path.display()
        );
    }
    if book.held.is_over && book.held.open_pair().is_none() {
        ensure!(
            book.held.rounds <= schedule.epochs * schedule.rounds_per_epoch,
            "{} is a finished capture of more rounds than these; name a new file",
            path.display()
        );
        terms.progress.warn("this capture had already ended, so nothing is played");
    }
    let mut capture = Capture {
        session: live.login()?,
        is_after_break: book.held.start.is_some(),
        live,
        terms,
        schedule,
        book,
        clock: Clock::start(),
        patience: Patience::default(),
        balance: None,
        untaken: None,
    };
    let ending = match capture.run() {
        Err(_) if capture.live.adapter.pace.is_interrupted() => Ending::Interrupted,
        Err(error) if capture.book.held.start.is_some() => {
            let kept = counted(capture.book.held.rounds, "round");
            bail!(
                "{error:#}. {} keeps its {kept}, and the same command carries on",
                path.display()
            );
        }
        ending => ending?,
    };
    Ok(capture.sum_up(ending))
}

impl Capture<'_> {
    fn run(&mut self) -> Result<Ending> {
        let Schedule { epochs, rounds_per_epoch, .. } = self.schedule;
        self.terms.progress.begin("rounds", epochs * rounds_per_epoch);
        self.terms.progress.advance(self.book.held.rounds);
        if self.book.held.open_pair().is_some() || self.has_epochs_left() {
            self.catch_up()?;
        }
        loop {
            let turns = self.book.held.open_pair().map(|pair| pair.turns);
            // A table that rotates by itself can open a pair after the last, which is only revealed.
            let has_rounds_left =
                turns.is_some_and(|turns| turns < rounds_per_epoch) && !self.book.held.is_over;
            if turns.is_none() && !self.has_epochs_left() {
                self.book.forget_pending()?;
                let is_whole = self.book.held.full_pairs(rounds_per_epoch) == epochs;
                return Ok(if is_whole { Ending::Complete } else { Ending::Ended });
            } else if self.live.adapter.pace.is_interrupted() {
                return Ok(Ending::Interrupted);
            } else if !has_rounds_left || self.terms.ends_now {
                self.rotate()?;
            } else if self.can_afford(&self.next_stakes()?.total()) {
                self.play()?;
            } else {
                return Ok(Ending::MaxLoss);
            }
        }
    }

    fn has_epochs_left(&self) -> bool {
        self.book.held.epochs < self.schedule.epochs
            && !self.terms.ends_now
            && !self.book.held.is_over
    }

    /// Whether losing this too would keep within the limit, by the rounds and by the wallet.
    fn can_afford(&self, at_risk: &Fraction) -> bool {
        let held = &self.book.held;
        let balances =
            held.start.as_ref().map(|(_, opening)| &opening.balance).zip(self.balance.as_ref());
        let by_wallet = balances.map(|(first, now)| first.amount.meant() - now.amount.meant());
        let lost = by_wallet.into_iter().fold(-&held.net, Fraction::max);
        self.terms.max_loss.as_ref().is_none_or(|most| lost + at_risk <= *most)
    }

    fn targets(&self) -> Targets<'_> {
        Targets { least: &self.schedule.least, held: self.book.held.figures.as_ref() }
    }

    fn ask(&mut self, request: &Request) -> Result<Answer, Invalid> {
        self.live.adapter.call(Some(&self.session), request)
    }

    /// For a request that changes something. A refusal leaves nothing to ask about later.
    fn save_and_ask(&mut self, pending: &Pending) -> Result<Answer> {
        self.book.save(pending)?;
        let answer = self.ask(&pending.request)?;
        if matches!(answer, Answer::Refused(_)) && pending.request.method != Method::Act {
            self.book.forget_pending()?;
        }
        Ok(answer)
    }

    fn seeds(&mut self) -> Result<Seeds, Invalid> {
        self.ask(&Method::Seeds.into())?.read(Method::Seeds)
    }

    fn read_balance(&mut self) -> Result<Printed, Invalid> {
        let Balance { balance } = self.ask(&Method::Balance.into())?.read(Method::Balance)?;
        self.balance = Some(balance.clone());
        Ok(balance)
    }

    fn sum_up(&self, ending: Ending) -> Captured {
        let held = &self.book.held;
        let targets = self.targets();
        let unmet = targets.unmet().map(|(figure, held, least)| Unmet {
            figure: figure.clone(),
            held,
            least,
        });
        Captured {
            ending,
            epochs: held.epochs,
            rounds: held.rounds,
            planned_rounds: self.schedule.epochs * self.schedule.rounds_per_epoch,
            gaps: held.gaps,
            unrevealed: held.unrevealed,
            net: decimal(&held.net),
            currency: self.live.hello.currency.clone(),
            unmet: unmet.collect(),
        }
    }
}
