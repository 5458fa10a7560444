//! Checks the rounds of one nonce, and adds them to the tally.

use super::balances::{BalanceMark, RoundPlace};
use super::conventions::Vote;
use super::shared_table::{allowing_for_other_boxes, may_lack_boxes};
use super::{harm, questions, seeds};
use crate::core::Card;
use crate::game::blackjack::{Action, Turn};
use crate::game::{Dealt, Halt, OutOfCards, Played};
use crate::record::{Direction, Evidence, Round, RoundIndex, Stored};
use crate::text::Invalid;
use crate::verdict::{Check, Verdict};
use crate::verify::round::copies::Copies;
use crate::verify::round::statements::same;
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::search::{self, Chain, Convention, PlacedRound, RecordedShoe, ShoeLayout};
use crate::verify::{
    Checked, Exhibit, Extent, Finding, Gap, Mismatch, Note, Reason, ResolvedEpoch, RoundObserver,
    Sums, Tally, Topic, VerifiedRound, Whereabouts,
};
use anyhow::{Context, Result, bail};

/// What one thread found in one piece of work: a run of whole shoes from one epoch.
#[derive(Default)]
pub struct PieceResult<W> {
    pub tally: Tally,
    pub observer: W,
    /// Balances and votes can be judged only together with those of the other pieces, in order.
    pub balances: Vec<BalanceMark>,
    pub votes: Vec<Vote>,
}

pub struct ShoeCheck<'a, W> {
    pub epoch: &'a ResolvedEpoch<'a>,
    pub extent: Extent,
    pub piece: &'a mut PieceResult<W>,
    /// The rounds of the nonce.
    pub entries: &'a [RoundIndex],
    /// `None` if the epoch has no seeds to deal from.
    pub cards: Option<&'a [Card]>,
}

impl<'a, W: RoundObserver> ShoeCheck<'a, W> {
    /// `rounds` gives the round of each entry in turn.
    pub fn run(mut self, rounds: &mut impl Iterator<Item = Result<Stored>>) -> Result<()> {
        let table = &self.epoch.table;
        let mut next = || rounds.next().context("a round went missing")?;
        let first = next()?;
        let shoe = match self.cards {
            _ if self.lacks_nonce(&first.round) => Err(Reason::NoNonce),
            Some(cards) => Ok(cards),
            None => Err(self.epoch.why_no_shoe()),
        };
        let (Ok(cards), Some(cut)) = (&shoe, table.cut_place()) else {
            let mut copies = Copies::new(table.scheme.decks);
            self.check_alone(&first, 0, &shoe, &mut copies)?;
            for turn in 1..self.entries.len() {
                if shoe == Err(Reason::NoNonce) {
                    // Nothing says that two such rounds came from one shoe.
                    copies = Copies::new(table.scheme.decks);
                }
                self.check_alone(&next()?, turn, &shoe, &mut copies)?;
            }
            return Ok(());
        };
        // Each round uses at least one card, so any further rounds fail and need not be in memory.
        let possible = self.entries.len().min(cards.len());
        let mut stored = Vec::with_capacity(possible);
        stored.push(first);
        for _ in 1..possible {
            stored.push(next()?);
        }
        self.check_together(&stored, cards, cut)?;
        for turn in possible..self.entries.len() {
            let surplus = next()?;
            let evidence = Evidence::of(&surplus.round, table);
            let result = search::judge_round(&evidence, Err(Reason::EarlierMismatch), self.terms());
            self.enter(&surplus, turn, Mismatch::NoCardsLeft.into(), result)?;
        }
        Ok(())
    }

    fn lacks_nonce(&self, round: &Round) -> bool {
        round.nonce.is_none() && self.epoch.table.scheme.has_nonce()
    }

    fn terms(&self) -> RoundTerms<'a> {
        let last_nonce = self.epoch.epoch.rounds.last().map(|entry| entry.nonce);
        let may_be_last = last_nonce == Some(self.entries[0].nonce);
        RoundTerms { table: &self.epoch.table, epoch: self.epoch, may_be_last }
    }

    /// Checks a round that has a fresh shoe, or no shoe.
    fn check_alone(
        &mut self,
        stored: &Stored,
        turn: usize,
        shoe: &Result<&[Card], Reason>,
        copies: &mut Copies,
    ) -> Result<()> {
        let table = &self.epoch.table;
        let evidence = Evidence::of(&stored.round, table);
        let mut dealt = shoe.clone().map(|shoe| Dealt { shoe, start: table.burn.end(shoe) });
        let mut result = search::judge_round(&evidence, dealt.clone(), self.terms());
        let doubt = if self.epoch.has_wrong_seed() {
            result.fails().then_some(Reason::WrongSeed)
        } else {
            (result.cards.fails() && may_lack_boxes(&stored.round, table))
                .then_some(Reason::OtherBoxesNotGiven)
        };
        if dealt.is_ok()
            && let Some(reason) = doubt
        {
            dealt = Err(reason);
            result = search::judge_round(&evidence, dealt.clone(), self.terms());
        }
        let position = match (dealt, evidence.position) {
            (Ok(dealt), Some(position)) => same(Topic::Position, position, dealt.start as u64),
            (Ok(_), None) => Checked::Passed,
            (Err(reason), _) => {
                let shown = result.replay.drawn.iter().filter_map(|card| card.shown);
                result.cards = copies.take(shown).and(result.cards);
                if turn == 0 && table.cut_place().is_some() {
                    self.piece.tally.add(Check::CutCard, &reason.clone().into(), 1);
                }
                reason.into()
            }
        };
        self.enter(stored, turn, position, result)
    }

    /// Checks the rounds of a shoe that serves several rounds.
    fn check_together(&mut self, stored: &[Stored], cards: &[Card], cut: usize) -> Result<()> {
        let rounds: Vec<Evidence> =
            stored.iter().map(|stored| Evidence::of(&stored.round, &self.epoch.table)).collect();
        let chains = chains(self.entries, stored);
        let (extent, terms) = (self.extent, self.terms());
        let shoe = RecordedShoe { cards, cut, rounds: &rounds, chains, extent, terms };
        let mut layout = search::judge_shoe(&shoe);
        if self.epoch.has_wrong_seed() && layout.fails() {
            layout = search::without_places(&shoe, Reason::WrongSeed);
        } else if stored.iter().any(|it| may_lack_boxes(&it.round, &self.epoch.table))
            && layout.placed.iter().any(|it| it.result.cards.fails() || it.position.fails())
        {
            layout = search::without_places(&shoe, Reason::OtherBoxesNotGiven);
        }
        let ShoeLayout { placed, cut, cut_round, needs } = layout;
        let cut_turn =
            placed.iter().position(|placed| placed.round == cut_round).unwrap_or_default();
        for (turn, PlacedRound { round, position, result }) in placed.into_iter().enumerate() {
            self.enter(&stored[round], turn, position, result)?;
        }
        if self.extent == Extent::Lone {
            return Ok(());
        }
        // A shoe that votes on the side of the cut card is counted later, with all the votes.
        if !needs.iter().any(|need| matches!(need, Convention::CutSide(_))) {
            self.list_gap(&cut);
            let at = self.whereabouts(&stored[cut_round], cut_turn, None);
            match cut {
                Checked::NotChecked(_) => self.piece.tally.add(Check::CutCard, &cut, 1),
                _ => self.piece.tally.record(Check::CutCard, cut, || at),
            }
        }
        let (epoch, round) = (self.epoch.index, self.entries[cut_round]);
        self.piece.votes.extend(needs.into_iter().map(|need| Vote { need, epoch, round }));
        Ok(())
    }

    /// Counts all of a round's checks, and gives it at most one finding: the first of the worst.
    fn enter(
        &mut self,
        stored: &Stored,
        turn: usize,
        position: Checked,
        mut result: RoundResult,
    ) -> Result<()> {
        let record = &stored.round;
        if may_lack_boxes(record, &self.epoch.table) {
            result = allowing_for_other_boxes(result);
        }
        let shoe = self.cards.filter(|_| result.cards.is_passed());
        questions::ask_about_columns(stored, &mut result, shoe, self.terms());
        if result.replay.halt() == Some(&Halt::OutOfCards) && !position.fails() {
            let (number, index) = (self.epoch.number(), stored.index);
            bail!("seed pair {number}, round {index}: {}", Invalid::from(OutOfCards));
        }
        let mut is_harmless = false;
        if result.play.fails()
            && let Some(money) = harm::money_if_harmless(
                record,
                &result,
                self.cards.filter(|_| !self.lacks_nonce(record)),
                self.terms(),
            )
        {
            (result.money, is_harmless) = (money, true);
        }
        self.count(record, &position, &result);
        let (nonce_check, nonce) = self.check_nonce(record, turn);
        let seeds = seeds::check_copies(self.epoch, record);
        for (check, checked) in [(nonce_check, &nonce), (Check::SeedPair, &seeds)] {
            if checked.fails() {
                self.piece.tally.add(check, checked, 1);
            }
        }
        let in_order = [
            (nonce_check, &nonce),
            (Check::SeedPair, &seeds),
            (Check::Cards, &result.cards),
            (Check::Position, &position),
            (Check::Play, &result.play),
            (Check::Payout, &result.money.checked),
        ];
        // A round has one finding, and wrong money matters more than harmless play.
        let is_outranked =
            |check| check == Check::Play && is_harmless && result.money.checked.fails();
        let findings = in_order
            .into_iter()
            .filter(|&(check, checked)| checked.is_a_finding() && !is_outranked(check));
        let worst = findings.min_by_key(|(_, checked)| std::cmp::Reverse(checked.verdict()));
        if worst.is_none_or(|(_, checked)| !checked.fails()) && !result.money.questions.is_empty() {
            let at = self.whereabouts(stored, turn, Some(&result));
            questions::list(&result, at, self.epoch, &mut self.piece.tally);
        }
        if let Some((check, checked)) = worst.filter(|(_, checked)| checked.question().is_none()) {
            let at = self.whereabouts(stored, turn, Some(&result));
            let mut finding = Finding::new(check, checked.clone(), at);
            finding.on_box = result.box_with(checked);
            finding.is_harmless = is_harmless && check == Check::Play;
            finding.currency = self.epoch.currency_of(record);
            let of_other_bets = self.unpriced_bets(&mut finding, record, &result);
            self.add_money(&mut finding, record, &result);
            for finding in std::iter::once(finding).chain(of_other_bets) {
                self.piece.tally.list(finding);
            }
        }
        if record.balance.is_some() {
            self.mark_balance(stored, turn, &position, &result);
        } else if self.epoch.details().sole_use_of_wallet == Some(true) {
            let at = self.whereabouts(stored, turn, None);
            self.piece.tally.record(Check::Balance, Reason::BalanceWithheld, || at);
        }
        self.show_observer(stored, &result, worst);
        Ok(())
    }

    /// A finding for each bet that has no price. If `first` is about such a bet, it gets that stake.
    fn unpriced_bets(
        &self,
        first: &mut Finding,
        record: &Round,
        result: &RoundResult,
    ) -> Vec<Finding> {
        let mut others = Vec::new();
        if first.checked.fails() {
            return others;
        }
        for (name, stake) in &result.money.unpriced {
            let reason = Reason::UnpricedBet(Box::new(name.clone()));
            let mut own = Finding::new(Check::Payout, reason, first.at.clone());
            if own.checked == first.checked {
                first.at_stake.bet.add(self.epoch.currency_of(record), stake);
            } else {
                own.at_stake.bet.add(self.epoch.currency_of(record), stake);
                others.push(own);
            }
        }
        others
    }

    /// Says what a round's finding costs the player, or may cost.
    fn add_money(&mut self, finding: &mut Finding, record: &Round, result: &RoundResult) {
        let (money, currency) = (&result.money, || self.epoch.currency_of(record));
        let is_priced = matches!(finding.check, Check::Payout | Check::Play);
        if !finding.checked.fails() {
            // A question carries its own sum.
            if money.checked.question().is_none() {
                finding.at_stake.owed.add(currency(), &money.owed);
            }
            if let Checked::NotChecked(Reason::SeveralPlays | Reason::NoBetNamed) = money.checked {
                finding.at_stake.bet.add(currency(), &record.total_bet(&self.epoch.table));
            }
        } else if is_priced && money.checked.fails() && !money.owed.is_zero() {
            finding.owed = money.owed.clone();
            self.piece.tally.owed.add(currency(), &money.owed);
        } else if !finding.is_harmless
            && !matches!(finding.checked.mismatch(), Some(Mismatch::Payout { .. }))
        {
            self.piece.tally.bet_on_failures.add(currency(), &record.total_bet(&self.epoch.table));
        }
    }

    fn mark_balance(
        &mut self,
        stored: &Stored,
        turn: usize,
        position: &Checked,
        result: &RoundResult,
    ) {
        // A round that has a shoe to itself needs no seed to be in its place.
        let is_in_place = position.is_passed() || self.epoch.table.cut_place().is_none();
        let place = RoundPlace {
            nonce: self.entries[0].nonce,
            turn: is_in_place.then_some(turn),
            ends_shoe: turn + 1 == self.entries.len(),
            extent: self.extent,
        };
        let Sums { wagered, returned, .. } = &result.money.sums;
        // A payout that cannot be confirmed must still reach the wallet as it is recorded.
        // In notes with no payouts, the balance is all that shows whether a win was paid.
        let is_only_due = stored.round.is_notes()
            && result.money.checked == Reason::NoPayout.into()
            && !wagered.is_zero();
        let net = (is_paid_rightly(result) || is_only_due)
            .then(|| returned - wagered)
            .or_else(|| result.money.recorded_net.clone())
            // A round that fails has its finding already.
            .ok_or(if result.fails() {
                Reason::EarlierMismatch
            } else {
                Reason::BalanceNotFollowed
            });
        self.piece.balances.extend(BalanceMark::new(self.epoch, stored, place, net));
    }

    fn count(&mut self, record: &Round, position: &Checked, result: &RoundResult) {
        self.list_gap(position);
        let (tally, money) = (&mut self.piece.tally, &result.money);
        tally.counts.rounds += 1;
        tally.has_offers |= record.request.as_ref().is_some_and(|it| it.decisions.is_some());
        tally.counts.hands += record.all_hands().count().max(1) as u64;
        tally.counts.cards += record.length() as u64;
        tally.bets_seen.extend(record.bets().filter_map(|(name, _)| name.known()));
        for own in &result.boxes {
            tally.bets_seen.extend(own.round.bets().filter_map(|(name, _)| name.known()));
            if !own.is_own && self.epoch.table.is_shared() {
                tally.note(Note::BoxesOfOthers);
            }
        }
        tally.add(Check::Position, position, 1);
        tally.add(Check::Cards, &result.cards, 1);
        tally.add(Check::Play, &result.play, 1);
        let payout = if is_paid_rightly(result) { &Checked::Passed } else { &money.checked };
        tally.add(Check::Payout, payout, 1);

        let checked = if money.checked.fails() { &money.checked } else { &Checked::Passed };
        tally.payouts.add(checked, money.stakes_checked as u64);
        if money.stakes_checked < money.stakes {
            let left = match &money.checked {
                Checked::NotChecked(reason) => reason.clone(),
                _ => Reason::EarlierMismatch,
            };
            tally.payouts.add(&left.into(), (money.stakes - money.stakes_checked) as u64);
        }
        if result.replay.played().is_some() && record.cards().len() > result.replay.drawn.len() {
            tally.note(Note::CardsPastTheEnd);
        }
        let dealt = result.replay.played().and_then(Played::with_hands);
        let shown = record.house().len();
        let goes_on = dealt.is_some_and(|it| it.dealer.size() > shown || it.turn != Turn::Over);
        if record.all_hands().next().is_some() && record.hole.is_none() && (shown < 2 || goes_on) {
            tally.note(Note::DealerUnseen);
        }
        let is_unsaid = !record.actions().contains(&Action::Double) && record.doubled.is_none();
        if result.interpretation.doubles != 0
            && is_unsaid
            && money.checked.is_passed()
            && money.questions.is_empty()
        {
            tally.note(Note::DoublesFromMoney);
        }
    }

    fn check_nonce(&mut self, record: &Round, turn: usize) -> (Check, Checked) {
        let table = &self.epoch.table;
        match record.nonce {
            Some(nonce) if turn > 0 && table.cut_place().is_none() => {
                (Check::Nonces, Mismatch::NonceRepeated(nonce).into())
            }
            Some(nonce) if turn == 0 && !table.within_limit(nonce) => {
                let limit = table.shoe_limit;
                (Check::ShoeLimit, Mismatch::PastShoeLimit { nonce, limit }.into())
            }
            Some(_) if turn == 0 && table.shoe_limit > 0 => {
                self.piece.tally.pass_many(Check::ShoeLimit, 1);
                (Check::ShoeLimit, Checked::Passed)
            }
            _ => (Check::Nonces, Checked::Passed),
        }
    }

    fn list_gap(&mut self, checked: &Checked) {
        if let &Checked::NotChecked(Reason::RoundsLeftOut { from, to }) = checked {
            let (epoch, nonce) = (self.epoch.number(), self.entries[0].nonce);
            self.piece.tally.gap(Gap::Rounds { epoch, nonce, from, to });
        }
    }

    fn whereabouts(
        &self,
        stored: &Stored,
        turn: usize,
        result: Option<&RoundResult>,
    ) -> Whereabouts {
        let has_shoe = !self.lacks_nonce(&stored.round);
        let exhibit = Exhibit {
            record: (*stored.round).clone(),
            turn,
            shoe: if has_shoe { self.cards.unwrap_or_default().to_vec() } else { Vec::new() },
            start: result.map_or(0, |result| result.start),
            drawn: result.map_or(Vec::new(), |result| result.replay.drawn.clone()),
        };
        self.epoch.at_exhibit(stored, exhibit)
    }

    fn show_observer(
        &mut self,
        stored: &Stored,
        result: &RoundResult,
        finding: Option<(Check, &Checked)>,
    ) {
        let play_passes = finding.is_none_or(|(check, _)| check == Check::Payout)
            && result.play.verdict() == Verdict::Pass;
        let terms = self.terms();
        self.piece.observer.observe(&VerifiedRound {
            epoch: self.epoch,
            stored,
            played: if play_passes { result.replay.played() } else { None },
            cards_match: match result.cards {
                Checked::Passed => Some(true),
                Checked::Failed(_) => Some(false),
                Checked::NotChecked(_) => None,
            },
            sums: (finding.is_none() && is_paid_rightly(result)).then_some(&result.money.sums),
            verdict: finding.map_or(Verdict::Pass, |(_, checked)| checked.verdict()),
            result,
            shoe: self.cards,
            terms,
            is_box: false,
        });
    }
}

/// Whether some payout was checked, and only stakes that returned nothing were left out.
fn is_paid_rightly(result: &RoundResult) -> bool {
    result.money.stakes_checked > 0 && result.money.checked.verdict() == Verdict::Pass
}

/// The rounds of each list, in the order in which the lists first appear.
fn chains(entries: &[RoundIndex], stored: &[Stored]) -> Vec<Chain> {
    let mut chains: Vec<Chain> = Vec::new();
    let directions = &[Direction::OldestFirst];
    for (round, &RoundIndex { list, .. }) in entries.iter().enumerate().take(stored.len()) {
        match chains.iter_mut().find(|chain| chain.list == list) {
            Some(chain) => chain.rounds.push(round),
            None => chains.push(Chain { list, rounds: vec![round], directions }),
        }
    }
    for chain in chains.iter_mut().filter(|chain| chain.rounds.len() > 1) {
        // A person's clock may have 12 hours, and so seem to run backwards.
        let rounds = chain.rounds.iter().map(|&round| &stored[round].round);
        let times =
            rounds.filter(|round| !round.is_notes()).filter_map(|round| round.time.as_ref());
        chain.directions = Direction::allowed_by(times);
    }
    chains
}
