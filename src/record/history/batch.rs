//! Records that are parsed and packed, but not yet gathered into epochs. A batch knows nothing of
//! the rest of its input, so that each core can fill one.

use super::recent::Recent;
use crate::core::Nonce;
use crate::game::Game;
use crate::record::{CompactHeader, Fields, Header, Renaming, Round, RoundIndex, UncheckedBet};
use crate::text::Invalid;
use smallvec::SmallVec;
use std::sync::Arc;

/// The most precise form in which any round of the input gives its payout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PayoutsGiven {
    #[default]
    Nowhere,
    AsMultipliers,
    AsAmounts,
}

impl PayoutsGiven {
    fn by(round: &Round) -> Self {
        if round.gives_payout() {
            Self::AsAmounts
        } else if round.multiplier.is_some() {
            Self::AsMultipliers
        } else {
            Self::Nowhere
        }
    }
}

/// Who wrote the rounds of an input.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sources {
    pub has_casino: bool,
    pub has_notes: bool,
    /// A JSON record says that it is notes, which a casino could claim too.
    pub has_notes_in_json: bool,
    /// Some stake could also be the total bet.
    pub has_open_stakes: bool,
}

impl Sources {
    pub(crate) fn add(&mut self, other: Self) {
        self.has_casino |= other.has_casino;
        self.has_notes |= other.has_notes;
        self.has_notes_in_json |= other.has_notes_in_json;
        self.has_open_stakes |= other.has_open_stakes;
    }
}

/// What the user says about the rounds, beside the records.
#[derive(Default)]
pub(crate) struct Instructions {
    /// What the user adds to a round that is checked alone.
    pub additions: Option<Round>,
    pub is_exact: bool,
    pub columns: Vec<Renaming>,
}

#[derive(Default)]
pub struct Batch {
    instructions: Arc<Instructions>,
    /// Whether the rounds come from a sheet or were typed, and not from JSON.
    pub(crate) is_from_person: bool,
    pub(crate) sources: Sources,
    input: u32,
    /// The line on which the current record starts, or 0 if the format is not line-based.
    pub(crate) line: u32,
    /// Whether the current record has its own `rounds` list.
    pub(crate) has_own_list: bool,
    /// The games of the rounds that are packed for the current record.
    games: SmallVec<[Game; 2]>,
    recent: Recent<Header>,
    pub(crate) records: Vec<Record>,
    pub(crate) packed: Vec<u8>,
    /// Until the batch is gathered, each entry's `list` is an index into this.
    pub(crate) list_names: Vec<Option<u64>>,
    pub(crate) payouts: PayoutsGiven,
    pub(crate) unchecked_bets: Vec<UncheckedBet>,
}

/// One record, or several rows with the same header.
pub(crate) struct Record {
    pub header: CompactHeader,
    pub rounds: SmallVec<[RoundIndex; 1]>,
    /// Kept apart from the header, which then repeats from one row of another game to the next.
    pub other_nonces: Vec<Nonce>,
    pub line: u32,
    pub has_own_list: bool,
}

impl Batch {
    pub(crate) fn new(instructions: Arc<Instructions>, input: usize) -> Self {
        Self { instructions, input: input as u32, ..Self::default() }
    }

    /// An empty batch for the same input.
    pub(crate) fn empty_like(&self) -> Self {
        Self::new(self.instructions.clone(), self.input as usize)
    }

    /// Packs a round for a later [`add`](Self::add).
    pub(crate) fn put(&mut self, round: &Round) -> Result<RoundIndex, Invalid> {
        let is_plain = round.source.is_none()
            && round.noted.is_none()
            && round.unmarked_play.is_none()
            && round.vague_stake.is_none();
        let meant;
        let round = if is_plain && self.instructions.additions.is_none() {
            self.sources.has_casino = true;
            round
        } else {
            meant = self.follow_instructions(round.clone())?;
            &meant
        };
        let Self { packed, list_names, payouts, .. } = self;
        *payouts = PayoutsGiven::by(round).max(*payouts);
        if list_names.last() != Some(&round.list) {
            list_names.push(round.list);
        }
        let list = list_names.len() as u32 - 1;
        if let Some(game) = round.game().filter(|game| !self.games.contains(game)) {
            self.games.push(game);
        }
        RoundIndex::pack(round, (self.input, self.line), list, packed)
    }

    fn follow_instructions(&mut self, mut round: Round) -> Result<Round, Invalid> {
        let Instructions { additions, is_exact, columns } = &*self.instructions;
        if let Some(field) = additions.iter().flat_map(|more| round.fill_from(more)).next() {
            invalid!(
                "the file and what you typed disagree on {field}; leave yours out, correct the file, or use `bjverify epoch` for a file of many hands"
            );
        }
        let round = round.into_meant(*is_exact, columns);
        round.validate()?;

        self.sources.add(Sources {
            has_casino: !round.is_notes(),
            has_notes: round.is_notes(),
            has_notes_in_json: round.is_notes() && !self.is_from_person,
            has_open_stakes: round.noted.as_ref().is_some_and(|it| it.stake_column.is_some()),
        });
        Ok(round)
    }

    pub(crate) fn add(
        &mut self,
        mut header: Header,
        rounds: impl Into<SmallVec<[RoundIndex; 1]>>,
    ) -> Result<(), Invalid> {
        let mut rounds = rounds.into();
        if let Some(bets) = header.unchecked_bets.take() {
            let of_account = |bet: UncheckedBet| UncheckedBet {
                account: bet.account.or(header.account.clone()),
                ..bet
            };
            self.unchecked_bets.extend(bets.into_iter().map(of_account));
            let Header { format, converted_from, account, .. } = header.clone();
            // A record with nothing else in it is about no seed pair.
            if rounds.is_empty()
                && header == (Header { format, converted_from, account, ..Header::default() })
            {
                return Ok(());
            }
        }
        for game in self.games.drain(..) {
            let declared = *header.game.get_or_insert(game);
            if game != declared {
                invalid!(
                    "a hand has the cards or bets of {game}, but the game is given as {declared}; put each game in a separate file"
                );
            }
        }
        let (line, has_own_list) = (self.line, std::mem::take(&mut self.has_own_list));
        RoundIndex::mark_record(&mut rounds, &header);
        let other_nonces = header.other_nonces.take().unwrap_or_default();
        header.unread_nonces.take_if(|nonces| nonces.is_empty());
        let header = CompactHeader::take(&mut header, &mut self.recent);
        let is_row = !has_own_list && rounds.iter().all(RoundIndex::has_nonce);
        match self.records.last_mut() {
            Some(latest) if is_row && latest.takes_rows_of(&header) => {
                latest.rounds.extend(rounds);
                latest.other_nonces.extend(other_nonces);
            }
            _ => self.records.push(Record { header, rounds, other_nonces, line, has_own_list }),
        }
        Ok(())
    }
}

impl Record {
    fn takes_rows_of(&self, header: &CompactHeader) -> bool {
        let has_nonces = self.rounds.first().is_none_or(RoundIndex::has_nonce);
        !self.has_own_list && has_nonces && self.header == *header
    }
}
