//! The rounds that were seen, and how well a table explains them.

use crate::core::{self, Arrange, Commitment, Decks, Nonce, PublicInputs, SeedPair, ServerSeed};
use crate::fix::UserOption;
use crate::game::{Deal, Dealt, Drawn, Game};
use crate::profile::Key;
use crate::record::{History, Input, Round, UserSeeds};
use crate::settings::{SettingOverrides, Table};
use crate::text::Invalid;
use crate::verify::draw_order;
use anyhow::Result;
use std::ops::Range;

/// More would only slow the search; `epoch` checks them all.
const MOST_ROUNDS: usize = 200;

#[derive(Debug, Clone)]
pub struct ObservedRound {
    pub server: ServerSeed,
    pub public: PublicInputs,
    pub commitment: Option<Commitment>,
    /// The first round of its shoe.
    pub round: Round,
    /// Where the last round of its shoe starts, counted from this one.
    pub last_start: usize,
}

pub struct ObservedRounds {
    /// The lead comes first.
    rounds: Vec<ObservedRound>,
    /// The lowest nonce of all the rounds, including the splits that `rounds` leaves out.
    pub(super) lowest_nonce: Option<Nonce>,
    /// The latest start of any shoe's last round, likewise.
    pub(super) last_start: usize,
    pub given: SettingOverrides,
    /// The files that the rounds are from, whose other rounds show the rules.
    pub(super) history: Option<History>,
}

/// A table that deals the lead round at this nonce.
pub(super) struct Candidate {
    pub table: Table,
    pub nonce: Nonce,
    pub is_built_in: bool,
}

/// What one part of the search found, and how many schemes it tried.
#[derive(Default)]
pub(super) struct Finds {
    pub candidates: Vec<Candidate>,
    pub tries: u64,
}

/// How much of what was seen a table reproduces.
pub(super) struct Score {
    pub rounds: usize,
    pub cards: usize,
    pub tried: usize,
    /// The chance that an unrelated scheme does as well.
    chance: f64,
}

impl Score {
    pub fn chance_in(&self, tries: u64) -> f64 {
        -(-self.chance * tries as f64).exp_m1()
    }
}

impl ObservedRound {
    /// The first round of each shoe whose seed is revealed, in one game.
    fn all_in(history: &History, game: Option<Game>) -> Result<Vec<Self>> {
        let (mut all, mut game) = (Vec::new(), game);
        for epoch in history.epochs.iter().filter(|epoch| !epoch.rounds.is_empty()) {
            let header = &epoch.header;
            let Some(server) = &header.server_seed() else { continue };
            if header.rest.game.is_some_and(|own| own != *game.get_or_insert(own)) {
                continue;
            }
            for shoe in epoch.shoes().take(MOST_ROUNDS - all.len()) {
                let rounds = history.rounds(shoe).take(MOST_ROUNDS);
                let mut rounds = rounds.collect::<Result<Vec<_>>>()?;
                rounds.sort_by_key(|stored| stored.round.position);
                let before_last = rounds.iter().rev().skip(1);
                all.push(Self {
                    server: server.clone(),
                    public: header.public(),
                    commitment: header.commitment(),
                    last_start: before_last.map(|stored| stored.round.length()).sum(),
                    round: *rounds.swap_remove(0).round,
                });
            }
        }
        Ok(all)
    }

    pub(super) fn seeds(&self, table: &Table) -> Result<SeedPair, Invalid> {
        SeedPair::new(&table.scheme, &self.server, &self.public)
    }

    /// Where the round may start.
    pub(super) fn starts(&self, table: &Table, shoe: &[core::Card]) -> Range<usize> {
        let Some(position) = self.round.position else { return table.starts(shoe) };
        let place = usize::try_from(position).unwrap_or(usize::MAX);
        place..place.saturating_add(1)
    }

    /// How much of a shoe must be dealt to find `cards` cards of the round in it.
    pub(super) fn depth(&self, table: &Table, cards: usize) -> usize {
        if self.round.position.is_some() { table.scheme.size() } else { table.depth_for(cards) }
    }

    /// The round's cards in draw order, if the table deals them at this nonce.
    fn dealt_by(&self, table: &Table, nonce: Nonce) -> Option<Vec<Drawn>> {
        let (drawn, seeds) = (draw_order(table, &self.round), self.seeds(table).ok()?);
        let depth = self.depth(table, drawn.len());
        let shoe = core::traced_cards(&table.scheme, &seeds, nonce, depth, |_| {});
        let has_them = |start| Dealt { shoe: &shoe, start }.has(&drawn);
        self.starts(table, &shoe).any(has_them).then_some(drawn)
    }
}

impl ObservedRounds {
    /// `rounds` must not be empty.
    pub fn new(mut rounds: Vec<ObservedRound>, given: SettingOverrides) -> Self {
        let lowest_nonce = rounds.iter().filter_map(|observed| observed.round.nonce).min();
        let last_start = rounds.iter().map(|observed| observed.last_start).max().unwrap_or(0);
        // The order of the cards after a split is a rule of the table, and no part of the search.
        let is_plain = |observed: &ObservedRound| observed.round.all_hands().count() <= 1;
        if rounds.iter().filter(|observed| is_plain(observed)).count() >= 3 {
            rounds.retain(is_plain);
        }
        rounds.sort_by_key(|observed| {
            (
                observed.round.nonce.is_none(),
                !is_plain(observed),
                std::cmp::Reverse(observed.round.length()),
            )
        });
        Self { rounds, lowest_nonce, last_start, given, history: None }
    }

    /// From records, or a typed round. `seed` is the server seed that the user gave, if just one.
    pub fn read<'a>(
        inputs: impl IntoIterator<Item = Result<Input<'a>>>,
        mut supplied: UserSeeds,
        seed: Option<ServerSeed>,
        given: SettingOverrides,
    ) -> Result<Self> {
        supplied.keeps_rounds_without_nonce = true;
        let mut history = History::read(inputs, &supplied, &SettingOverrides::default(), false)?;
        // The form of the commitment is yet to be found, so it cannot pick the seed's record.
        if let [only] = &mut std::sync::Arc::make_mut(&mut history.epochs)[..] {
            only.header.edit(|header| header.server_seed = seed.or(header.server_seed.take()));
        }
        let rounds = ObservedRound::all_in(&history, given.game)?;
        if rounds.is_empty() {
            invalid!(fix: UserOption::ServerSeed, "no round of this game has a revealed server seed; rotate the seed at the casino, and give the one that it reveals");
        }
        Ok(Self { history: Some(history), ..Self::new(rounds, given) })
    }

    pub fn lead(&self) -> &ObservedRound {
        &self.rounds[0]
    }

    pub fn rounds(&self) -> &[ObservedRound] {
        &self.rounds
    }

    /// The same rounds under another lead, in case the first is the one that is wrong.
    pub(super) fn with_next_lead(mut self) -> Option<Self> {
        self.rounds.rotate_left(1);
        (self.rounds.len() >= 4 && self.lead().round.nonce.is_some()).then_some(self)
    }

    pub(super) fn game(&self) -> Option<Game> {
        self.lead().round.game().or(self.given.game)
    }

    /// The lead's own nonce, or else the first few.
    pub(super) fn nonces(&self, count: Nonce) -> Vec<Nonce> {
        self.lead().round.nonce.map_or_else(|| (0..count).collect(), |nonce| vec![nonce])
    }

    pub(super) fn deck_counts(&self) -> Vec<Decks> {
        let given = self.given.settings.get(&Key::Decks).and_then(|decks| decks.parse().ok());
        given.map_or_else(|| (1..=Decks::MOST).map(Decks::Finite).collect(), |decks| vec![decks])
    }

    /// The orders of dealing that the lead can tell apart.
    pub(super) fn deals(&self) -> &'static [Deal] {
        match self.game() {
            _ if self.lead().round.house().is_empty() => &[Deal::Alternate],
            Some(Game::Baccarat) => &[Deal::Alternate, Deal::Pairs],
            Some(Game::Blackjack) | None => Deal::ALL,
        }
    }

    /// `None` if the candidate misses too many rounds. A few misses may be the cheating being
    /// sought.
    pub(super) fn score(&self, candidate: &Candidate) -> Option<Score> {
        let table = &candidate.table;
        let nonce_of = |at: usize, observed: &ObservedRound| match observed.round.nonce {
            None if at == 0 || !table.scheme.has_nonce() => Some(candidate.nonce),
            own => own,
        };
        let mut score = Score { rounds: 0, cards: 0, tried: 0, chance: 1.0 };
        for (at, observed) in self.rounds.iter().enumerate() {
            let Some(nonce) = nonce_of(at, observed) else { continue };
            score.tried += 1;
            match observed.dealt_by(table, nonce) {
                Some(drawn) => {
                    let places = if at == 0 { 1 } else { observed.starts(table, &[]).len() };
                    score.rounds += 1;
                    score.cards += drawn.iter().filter(|card| card.shown.is_some()).count();
                    score.chance *= (chance_of(&drawn, table) * places as f64).min(1.0);
                }
                None if score.tried - score.rounds > 1 + score.tried / 8 => return None,
                // Any of the rounds could have been the one to miss.
                None => score.chance *= self.rounds.len() as f64,
            }
        }
        (4 * score.rounds >= 3 * score.tried).then_some(score)
    }
}

fn chance_of(drawn: &[Drawn], table: &Table) -> f64 {
    // The literal shuffle puts much the same cards on top whatever the seeds.
    let is_literal = table.scheme.arrange == Arrange::ForwardLiteral;
    let least = |place: usize| if is_literal { 1.0 / (2 * place + 1) as f64 } else { 0.0 };
    let each = |(place, card): (usize, &Drawn)| Some(card.shown?.chance().max(least(place)));
    drawn.iter().enumerate().filter_map(each).product()
}
