//! The rounds of one nonce: where each lies in the shoe, and then its cards, play and payout.

use super::feed::Stop;
use super::locate::{Located, locate};
use super::{
    Check, Fault, Finding, Gap, Options, Prepared, Replay, Sighting, Tally, Totals, Witness,
    claims, payout, replay,
};
use crate::core::Card;
use crate::game::{Game, OutOfCards};
use crate::profile::CutBoundary;
use crate::record::{Round, Stored};
use crate::text::{Invalid, counted};
use crate::verdict::Verdict;
use anyhow::{Result, bail};

const SHORTEST_ROUND: usize = 4;
const SEEMS_MISPLACED: &str = "the round seems out of place, but it or an earlier one fits more than one place; give positions, or more cards";

pub struct ShoeWalk<'a, W> {
    epoch: &'a Prepared<'a>,
    options: &'a Options,
    tally: &'a mut Tally,
    witness: &'a mut W,
    /// `None` if there is no seed.
    shoe: Option<&'a [Card]>,
    /// The place at which the next round is due. After a bad round it is only a guess.
    next: usize,
    is_sure: bool,
    /// `next` rests on a round that fits more than one place.
    follows_guess: bool,
    rounds_seen: usize,
    ran_past_cut: bool,
}

impl<'a, W: Witness> ShoeWalk<'a, W> {
    pub fn new(
        epoch: &'a Prepared<'a>,
        options: &'a Options,
        shoe: Option<&'a [Card]>,
        tally: &'a mut Tally,
        witness: &'a mut W,
    ) -> Self {
        let next = shoe.map_or(0, |shoe| epoch.table.burn.end(shoe));
        Self {
            epoch,
            options,
            tally,
            witness,
            shoe,
            next,
            is_sure: true,
            follows_guess: false,
            rounds_seen: 0,
            ran_past_cut: false,
        }
    }

    /// Gives a round at most one finding, the first in the order of nonce, position, cards, play, payout.
    pub fn round(&mut self, stored: &Stored, is_last: bool) -> Result<()> {
        let (record, table) = (&stored.round, &*self.epoch.table);
        self.tally.counts.rounds += 1;
        self.tally.counts.hands += record.hands().len().max(1) as u64;
        self.tally.counts.cards += record.length() as u64;
        self.tally.bets_seen.extend(record.bets().filter_map(|(name, _)| name.known()));
        self.rounds_seen += 1;

        let (start, replay, placed) = match self.shoe {
            Some(shoe) if table.cut_place().is_some() => self.place(shoe, stored),
            Some(shoe) => (
                self.next,
                replay(table, record, Some((shoe, self.next))),
                self.check_fixed_place(record),
            ),
            None => (0, replay(table, record, None), Ok(())),
        };
        if let (Err(Stop::OutOfCards), Ok(())) = (&replay.end, &placed) {
            bail!(
                "{}: {}",
                self.epoch.finding(Fault::fail(Check::Cards, ""), Some(stored)).whereabouts(),
                Invalid::from(OutOfCards)
            );
        }
        let is_placed = !placed.as_ref().is_err_and(|fault| fault.verdict == Verdict::Incomplete);
        let checked = self
            .check_nonce(record)
            .and_then(|()| super::seeds::check_copies(self.epoch, record))
            .and(placed);
        let checked = checked.and_then(|()| self.check_play(record, &replay, is_last));
        let played = replay.end.as_ref().ok().and_then(Option::as_ref);
        self.witness.see(&Sighting {
            epoch: self.epoch,
            stored,
            played: played.filter(|_| is_placed && !replay.dealer_guessed),
            cards_match: self.shoe.filter(|_| is_placed).map(|_| replay.fits()),
            totals: checked.as_ref().ok().and_then(Option::as_ref),
            fault: checked.as_ref().err().map(|fault| &**fault),
        });
        if let Err(fault) = checked {
            let dealt = self
                .shoe
                .and_then(|shoe| shoe.get(start..))
                .filter(|_| fault.check == Check::Cards);
            let draws = dealt.map(|dealt| {
                // The replay stopped at the wrong card, so the rest are in the record's own order.
                let rest =
                    super::replay(table, record, None).drawn.into_iter().skip(replay.drawn.len());
                replay.drawn.iter().copied().chain(rest).zip(dealt.iter().copied()).collect()
            });
            self.tally.find(Finding {
                draws: draws.unwrap_or_default(),
                ..self.epoch.finding(fault, Some(stored))
            });
        }
        Ok(())
    }

    fn check_nonce(&mut self, record: &Round) -> Result<(), Box<Fault>> {
        let (table, Some(nonce)) = (&self.epoch.table, record.nonce) else { return Ok(()) };
        if self.rounds_seen > 1 && table.cut_place().is_none() {
            return Err(Fault::fail(
                Check::Nonces,
                format!("nonce {nonce} is used again, but a nonce deals only one round"),
            ));
        } else if self.rounds_seen == 1 && !table.within_limit(nonce) {
            let limit = counted(table.shoe_limit, "shoe");
            return Err(Fault::fail(
                Check::ShoeLimit,
                format!("nonce {nonce} is past the limit of {limit} for one seed pair"),
            ));
        } else if self.rounds_seen == 1 && table.shoe_limit > 0 {
            self.tally.pass(Check::ShoeLimit);
        }
        Ok(())
    }

    fn check_fixed_place(&mut self, record: &Round) -> Result<(), Box<Fault>> {
        claims::claim(Check::Position, "the position", record.position, self.next as u64)?;
        self.tally.pass(Check::Position);
        Ok(())
    }

    /// Judges the place at which a round lies in a shoe of many.
    fn place(&mut self, shoe: &[Card], stored: &Stored) -> (usize, Replay, Result<(), Box<Fault>>) {
        let (record, table, due) = (&stored.round, &*self.epoch.table, self.next);
        let earliest = if self.follows_guess { table.burn.end(shoe) } else { due };
        let Located { start, replayed, has_rival, doubt } =
            locate(table, record, shoe, due, earliest, self.options);
        let is_guess = has_rival || self.follows_guess;
        // Files are merged by where their rounds lie, so there one guess leaves the order of all the rest open.
        self.follows_guess =
            has_rival || doubt.is_some() || (is_guess && self.epoch.epoch.spans_inputs);
        if let Some(message) = doubt {
            (self.next, self.is_sure) = (due + record.length(), false);
            return (start, replayed, Err(Fault::incomplete(Check::Position, message)));
        }
        let is_overdue = !self.is_sure || Some(start) >= table.shoe_end();
        let judged = match record.position {
            Some(claimed) if claimed >= shoe.len() as u64 => Err(Fault::fail(
                Check::Position,
                format!("position {claimed} is past the end of the shoe"),
            )),
            None if is_guess && replayed.fits() && Some(start) >= table.cut_place() => {
                Err(Fault::incomplete(Check::Position, SEEMS_MISPLACED))
            }
            claimed if replayed.fits() => {
                claims::claim(Check::Position, "the position", claimed, start as u64)
                    .and_then(|()| self.judge_place(record, start))
                    .map_err(|fault| {
                        if is_guess {
                            Fault::incomplete(Check::Position, SEEMS_MISPLACED)
                        } else {
                            fault
                        }
                    })
            }
            // Only a round that began in good order can run out of cards through no fault of the record.
            _ if is_overdue && matches!(replayed.end, Err(Stop::OutOfCards)) => {
                Err(Fault::fail(Check::Position, "the shoe has no cards left for this round"))
            }
            _ => Ok(()),
        };
        if judged.is_ok() && replayed.fits() && !self.options.is_lone {
            self.check_not_late(start, stored);
        }
        let is_whole = replayed.fits() && replayed.is_whole();
        self.next = due.max(if is_whole {
            start + replayed.cards_used(record)
        } else {
            start.min(due) + record.length()
        });
        self.is_sure = is_whole && (self.is_sure || start >= due);
        (start, replayed, judged)
    }

    fn judge_place(&mut self, record: &Round, start: usize) -> Result<(), Box<Fault>> {
        let (table, due) = (&self.epoch.table, self.next);
        let wrong = |why: String| {
            Err(Fault::fail(Check::Position, format!("the round starts at place {start}, {why}"))
                .between(due, start))
        };
        let end = table.shoe_end().unwrap_or(usize::MAX);
        match () {
            () if start == due && self.is_sure => self.tally.pass(Check::Position),
            () if !self.is_sure => self
                .tally
                .skip(Check::Position, "the round before it is wrong, so its place is not known"),
            () if start < due && self.rounds_seen == 1 => {
                return wrong(format!("inside the burn of {}", counted(due, "card")));
            }
            () if start < due => {
                return wrong(format!(
                    "but every card before place {due} has been dealt: is it repeated?"
                ));
            }
            () if self.options.is_lone && start >= end => {
                return wrong("behind the cut card".into());
            }
            () if self.options.is_lone => {
                self.tally.skip(
                    Check::Position,
                    &format!(
                        "the round lies at place {start}; only the whole epoch proves that no card was passed over"
                    ),
                );
            }
            () if self.options.allow_gaps && start - due >= SHORTEST_ROUND => self
                .list_missing_rounds(
                    record,
                    format!("the rounds at places {due} to {}", start - 1),
                ),
            () => {
                return wrong(format!(
                    "but place {due} was next: {} passed over, or a round is missing",
                    counted(start - due, "card")
                ));
            }
        }
        Ok(())
    }

    fn list_missing_rounds(&mut self, record: &Round, which: String) {
        let nonce = record.nonce.unwrap_or_default();
        self.tally.skip(Check::Position, "rounds are missing from an excerpt");
        self.tally.gap(Gap {
            of: "rounds",
            epoch: Some(self.epoch.number),
            first: nonce,
            last: nonce,
            reason: Some(which),
        });
    }

    fn check_not_late(&mut self, start: usize, stored: &Stored) {
        let Some(cut) =
            self.epoch.table.cut_place().filter(|&cut| start >= cut && !self.ran_past_cut)
        else {
            return;
        };
        let message = format!(
            "a round starts with {start} cards out, but the cut card, after {cut}, had ended the shoe"
        );
        self.ran_past_cut = start > cut;
        self.find_at_cut(
            self.epoch.finding(Fault::fail(Check::CutCard, message), Some(stored)),
            (start == cut).then_some(CutBoundary::At),
        );
    }

    /// A reveal retires the shoe in play, so an epoch's last shoe may stop early.
    pub fn finish(mut self, last_round: &Stored, is_last_shoe: bool) {
        let Some(cut) =
            self.epoch.table.cut_place().filter(|_| self.shoe.is_some() && !self.options.is_lone)
        else {
            return;
        };
        let out = self.next;
        if !self.is_sure {
            return self
                .tally
                .skip(Check::CutCard, "the shoe's last round is wrong, so its end is not known");
        } else if !is_last_shoe && out <= cut && self.options.allow_gaps {
            self.tally.skip(Check::CutCard, "rounds may be missing from an excerpt");
            return self
                .list_missing_rounds(&last_round.round, format!("any rounds from place {out}"));
        } else if !is_last_shoe && out <= cut {
            let message = format!(
                "the shoe is given up with {out} cards out, before the cut card that follows card {cut}"
            );
            let finding =
                self.epoch.finding(Fault::fail(Check::CutCard, message), Some(last_round));
            self.find_at_cut(finding, (out == cut).then_some(CutBoundary::Past));
        }
        if !self.ran_past_cut && (is_last_shoe || out >= cut) {
            self.tally.pass(Check::CutCard);
        }
    }

    /// `only_under` is the reading of the cut card under which it is a fault, if it is not one under both.
    fn find_at_cut(&mut self, mut finding: Finding, only_under: Option<CutBoundary>) {
        match (only_under, self.epoch.table.cut_boundary) {
            (Some(reading), CutBoundary::Either) => {
                finding.fault.message += "; other shoes end by the other reading of the cut card, and a table keeps to one";
                self.tally.by_boundary.get_or_insert_default()
                    [usize::from(reading == CutBoundary::Past)]
                .find(finding);
            }
            (Some(reading), in_force) if reading != in_force => {}
            _ => self.tally.find(finding),
        }
    }

    fn check_play(
        &mut self,
        record: &Round,
        replay: &Replay,
        is_last: bool,
    ) -> Result<Option<Totals>, Box<Fault>> {
        let table = &*self.epoch.table;
        if let Err(Stop::Short(fault)) = &replay.end {
            self.tally.pass_many(Check::Cards, u64::from(self.shoe.is_some()));
            // With the hole card unknown, a natural may have ended the round.
            let is_excused = replay.dealer_guessed || (is_last && !record.is_settled());
            let verdict = if is_excused { Verdict::Incomplete } else { Verdict::Fail };
            return Err(Box::new(Fault { verdict, ..*fault.clone() }));
        }
        let played = claims::check(table, record, replay)?;
        self.tally.pass_many(Check::Cards, u64::from(self.shoe.is_some()));
        if record.house().is_empty() && (played.is_none() || table.game == Game::Baccarat) {
            self.tally.skip(Check::Play, "only a run of cards was given, without hands or actions");
        } else {
            self.tally.pass(Check::Play);
        }
        if played.is_some()
            && record.house().is_empty()
            && record.cards().len() > replay.drawn.len()
        {
            self.tally.note(
                "Cards listed past the end of a round were checked only against the shoe".into(),
            );
        }
        if record.house().len() == 1 && record.hole.is_none() {
            self.tally.note(
                "Where the dealer is shown with one card, the rest of that hand was not seen"
                    .into(),
            );
        }
        let totals = payout::check(table, record, replay, played)?;
        match totals {
            Some(_) => self.tally.pass(Check::Payout),
            None => self.tally.skip(Check::Payout, "no payout was given"),
        }
        Ok(totals)
    }
}
