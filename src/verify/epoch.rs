//! An epoch with its settings resolved, and its server seed checked against its commitment.

use super::history::seeds::shared_seeds;
use super::typed_seeds;
use super::{Checked, Correction, Exhibit, Mismatch, Reason, SeedSlip, Whereabouts, Whose};
use crate::core::{Commitment, InitialDeck, Name, Nonce, PublicInputs, SeedPair, ServerSeed};
use crate::fix::UserOption;
use crate::profile::{Key, Origin};
use crate::progress::Progress;
use crate::record::{CompactHeader, Epoch, Header, History, Recent, Round, Stored};
use crate::settings::spellings::{respellings, respelt_values};
use crate::settings::{Declared, SettingOverrides, Table};
use anyhow::{Context, Result};
use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

#[derive(Clone, Default)]
pub struct Options {
    pub given: SettingOverrides,
    pub extent: Extent,
    /// The input is checked as an excerpt only because a person may have skipped rounds.
    pub doubts_gaps: bool,
    pub nonce_plan: NoncePlan,
    /// If false, only the first findings of each kind are kept, and the rest are counted.
    pub keeps_all_findings: bool,
    pub progress: Option<Arc<dyn Progress>>,
}

impl Options {
    pub fn for_one_round(given: SettingOverrides) -> Self {
        Self { given, extent: Extent::Lone, ..Self::default() }
    }
}

/// What a plan, rather than the records, says about the nonces.
#[derive(Debug, Clone, Default)]
pub struct NoncePlan {
    pub states_ranges: bool,
    pub known_gaps: Vec<KnownGap>,
}

#[derive(Debug, Clone)]
pub struct KnownGap {
    pub epoch: u64,
    pub nonces: RangeInclusive<Nonce>,
    pub reason: String,
}

/// How much of the history the input is meant to contain.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    /// Every round of its epochs.
    #[default]
    Whole,
    /// Some rounds. Missing rounds are listed, but do not prevent a pass.
    Excerpt,
    /// One round, checked on its own.
    Lone,
}

impl Extent {
    /// An input of one round is a lone round, unless its header says that it covers more.
    pub fn for_input(self, history: &History, given: &SettingOverrides) -> Self {
        let [Epoch { header, rounds, .. }] = &history.epochs[..] else { return self };
        let ([round], header) = (&rounds[..], &header.rest) else { return self };
        let covers_more = header.first_nonce.is_some_and(|first| first != round.nonce)
            || header.last_nonce.is_some()
            || header.announced.is_some()
            || header.doubts.is_some()
            || header.previous.is_some()
            || !(header.other_nonces().is_empty()
                && header.unread_nonces().is_empty()
                && header.gaps().is_empty());
        // A seed pair's first round keeps its check of nonces, since no round can come before it.
        let is_first = |table: &Table| {
            round.has_nonce() && round.nonce == table.first_nonce && table.cut_place().is_none()
        };
        let is_whole = resolve_epoch(history, 0, given).is_ok_and(|epoch| is_first(&epoch.table));
        if covers_more || is_whole { self } else { Self::Lone }
    }
}

#[derive(Clone)]
pub struct ResolvedEpoch<'a> {
    pub epoch: &'a Epoch,
    pub index: usize,
    resolution: Arc<Resolution<'a>>,
}

/// What is worked out about an epoch. It is the same for most, which then share one copy.
#[derive(Clone)]
pub struct Resolution<'a> {
    pub history: &'a History,
    pub table: Arc<Table>,
    /// Whether the server seed hashes to the commitment.
    pub commitment_check: Checked,
    /// Whether shoes can be dealt from the epoch's seeds.
    pub has_seeds: bool,
    /// Present if another account has the same server seed.
    pub shared_seed: Option<SharedSeed>,
}

#[derive(Clone, PartialEq)]
pub struct SharedSeed {
    /// One of the other accounts, or `None` for records that name none.
    pub with: Option<String>,
    /// Statistics count a seed's cards only once, for the first account that has it.
    pub is_counted: bool,
}

impl PartialEq for Resolution<'_> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.table, &other.table)
            && self.commitment_check == other.commitment_check
            && self.has_seeds == other.has_seeds
            && self.shared_seed == other.shared_seed
    }
}

impl<'a> std::ops::Deref for ResolvedEpoch<'a> {
    type Target = Resolution<'a>;

    fn deref(&self) -> &Resolution<'a> {
        &self.resolution
    }
}

/// The epochs of each account.
pub fn by_account<'a, 'b>(
    epochs: &'b [ResolvedEpoch<'a>],
) -> impl Iterator<Item = &'b [ResolvedEpoch<'a>]> {
    epochs.chunk_by(|one, next| one.epoch.account == next.epoch.account)
}

impl ResolvedEpoch<'_> {
    /// The epoch's number in the record, or else its index.
    pub fn number(&self) -> u64 {
        self.epoch.header.number().unwrap_or(self.index as u64)
    }

    pub fn account(&self) -> Option<&str> {
        self.epoch.header.account()
    }

    /// The account, if the history has others too.
    pub fn account_among_others(&self) -> Option<&str> {
        self.account().filter(|_| self.history.has_several_accounts())
    }

    /// Whether the epoch's cards are also those of an earlier account.
    pub fn repeats_cards(&self) -> bool {
        self.shared_seed.as_ref().is_some_and(|seed| !seed.is_counted)
    }

    /// Whether nothing says that this epoch and its neighbours in the file are of one player.
    pub fn may_be_of_any_player(&self) -> bool {
        self.account().is_none() && self.epoch.header.number().is_none()
    }

    fn correction(&self) -> Option<&Correction> {
        match &self.commitment_check {
            Checked::NotChecked(Reason::Miscopied(correction)) => Some(correction),
            _ => None,
        }
    }

    /// The server seed, corrected if the commitment shows that it was miscopied.
    pub fn server_seed(&self) -> Option<ServerSeed> {
        self.correction().map(|it| it.seed.clone()).or_else(|| self.epoch.header.server_seed())
    }

    /// As recorded, or else the hash of the server seed.
    pub fn commitment(&self) -> Option<Commitment> {
        let header = &self.epoch.header;
        let hashed = || self.table.commitment(&header.server_seed()?, &header.public()).ok();
        self.correction()
            .map(|it| it.commitment.clone())
            .or_else(|| header.commitment())
            .or_else(hashed)
    }

    /// As recorded. In a hash chain, a seed is itself the commitment to the next one.
    pub fn next_commitment(&self) -> Option<Commitment> {
        let header = &self.epoch.header;
        if self.table.hash_chain {
            header.next_commitment().or_else(|| as_link(header))
        } else {
            header.next_commitment()
        }
    }

    /// The server seed, if shoes can be dealt from it.
    pub fn dealing_seed(&self) -> Option<ServerSeed> {
        self.server_seed().filter(|_| self.has_seeds)
    }

    /// Built on each call, since a history may have too many seed pairs to keep in memory.
    pub fn seeds(&self) -> Option<SeedPair> {
        let server = self.dealing_seed()?;
        let paired = SeedPair::new(&self.table.scheme, &server, &self.epoch.header.public());
        Some(paired.expect("they were paired once for this table"))
    }

    /// This epoch under other settings. `None` if its seeds cannot deal a shoe under them.
    pub fn at_table(&self, table: Table) -> Option<Self> {
        if let Some(server) = self.dealing_seed() {
            table.seed_pair(&server, &self.epoch.header.public()).ok()?;
        }
        let resolution = Resolution { table: Arc::new(table), ..(*self.resolution).clone() };
        Some(Self { resolution: Arc::new(resolution), ..*self })
    }

    /// This epoch for a check of its play and its payouts alone, which needs no shuffle.
    pub fn without_shoes(&self) -> Self {
        let resolution = Resolution { has_seeds: false, ..(*self.resolution).clone() };
        Self { resolution: Arc::new(resolution), ..*self }
    }

    pub fn header_as_meant(&self) -> Header {
        Header { server_seed: self.server_seed(), ..self.epoch.header.whole() }
    }

    /// Cards dealt from a seed that fails its commitment are no evidence against a round.
    pub fn has_wrong_seed(&self) -> bool {
        self.commitment_check.fails()
    }

    /// Whether the profile was assumed, and the commitment shows that it is the wrong one.
    pub fn has_unknown_scheme(&self) -> bool {
        matches!(self.commitment_check, Checked::NotChecked(Reason::OtherEncoding(_)))
    }

    fn has_miscopied_value(&self) -> bool {
        use Reason::{ClientSeedLostZeros, NotASeed, ValueMiscopied};
        matches!(
            self.commitment_check,
            Checked::NotChecked(ValueMiscopied(_) | NotASeed(_) | ClientSeedLostZeros(_))
        )
    }

    /// Whether the user typed the server seed, or it comes from their notes.
    pub fn has_typed_seed(&self) -> bool {
        typed_seeds::is_typed(self.history, self.epoch)
    }

    pub fn why_no_shoe(&self) -> Reason {
        if self.has_unknown_scheme() {
            Reason::UnknownScheme
        } else if self.has_wrong_seed() {
            Reason::WrongSeed
        } else if self.has_miscopied_value() {
            Reason::EarlierDoubt
        } else {
            Reason::NoSeed
        }
    }

    /// The header's fields other than the seeds, the inputs, the epoch's number and its time.
    pub fn details(&self) -> &Header {
        &self.epoch.header.rest
    }

    pub fn currency_of(&self, round: &Round) -> Option<String> {
        round.currency.clone().or_else(|| self.details().currency.clone())
    }

    pub fn at(&self) -> Whereabouts {
        let file = self.file(self.epoch.input);
        Whereabouts {
            file,
            epoch: Some(self.index),
            account: self.epoch.account,
            ..Whereabouts::default()
        }
    }

    pub fn at_round(&self, stored: &Stored) -> Whereabouts {
        self.at_exhibit(stored, Exhibit { record: (*stored.round).clone(), ..Exhibit::default() })
    }

    pub fn at_exhibit(&self, stored: &Stored, exhibit: Exhibit) -> Whereabouts {
        Whereabouts {
            file: self.file(stored.input),
            account: self.epoch.account,
            line: (stored.line > 0).then_some(stored.line),
            epoch: Some(self.index),
            round: Some(stored.index),
            nonce: stored.round.nonce,
            exhibit: Some(Box::new(exhibit)),
        }
    }

    fn file(&self, input: u32) -> Option<String> {
        self.history.inputs.get(input as usize).map(|input| input.name.clone())
    }
}

/// Epochs that declare the same settings share one `Table`.
pub fn resolve_epochs<'a>(
    history: &'a History,
    given: &SettingOverrides,
) -> Result<Vec<ResolvedEpoch<'a>>> {
    let mut cache = EpochCache::default();
    let mut epochs = Vec::with_capacity(history.epochs.len());
    for index in 0..history.epochs.len() {
        epochs.push(resolve_with(history, index, given, &mut cache)?);
    }
    for (index, shared_seed) in shared_seeds(&epochs, history)? {
        let resolution =
            Resolution { shared_seed: Some(shared_seed), ..(*epochs[index].resolution).clone() };
        epochs[index].resolution = cache.resolutions.share(&resolution);
    }
    Ok(epochs)
}

pub fn resolve_epoch<'a>(
    history: &'a History,
    index: usize,
    given: &SettingOverrides,
) -> Result<ResolvedEpoch<'a>> {
    resolve_with(history, index, given, &mut EpochCache::default())
}

/// What is worked out once for all epochs.
#[derive(Default)]
struct EpochCache<'a> {
    resolutions: Recent<Resolution<'a>>,
    tables: HashMap<Declared, Arc<Table>>,
    /// The revealed seeds. In a hash chain, each is the commitment to another.
    links: Option<HashSet<Commitment>>,
}

impl EpochCache<'_> {
    fn table(&mut self, declared: &Declared, given: &SettingOverrides) -> Result<Arc<Table>> {
        if !self.tables.contains_key(declared) {
            self.tables.insert(declared.clone(), Arc::new(given.table_for(declared)?));
        }
        Ok(self.tables[declared].clone())
    }

    fn has_link(&mut self, history: &History, commitment: &Commitment) -> bool {
        let links = || history.epochs.iter().filter_map(|epoch| as_link(&epoch.header)).collect();
        self.links.get_or_insert_with(links).contains(commitment)
    }
}

fn as_link(header: &CompactHeader) -> Option<Commitment> {
    header.server_seed()?.text().parse().ok()
}

fn resolve_with<'a>(
    history: &'a History,
    index: usize,
    given: &SettingOverrides,
    cache: &mut EpochCache<'a>,
) -> Result<ResolvedEpoch<'a>> {
    let epoch = &history.epochs[index];
    let number = epoch.header.number().unwrap_or(index as u64);
    let mut attempt = || {
        let (header, public) = (&epoch.header, epoch.header.public());
        let mut declared = header.rest.declared();
        let mut table = cache.table(&declared, given)?;
        if let Some(decks) = table.decks_shown(&public) {
            declared.settings.push(decks);
            table = cache.table(&declared, given)?;
        }
        table.check_inputs(&public.inputs)?;
        let (server_seed, mut committed) = (header.server_seed(), header.commitment());
        if let (true, Some(seed)) = (table.hash_chain, &server_seed) {
            let hashed = table.commitment(seed, &public)?;
            committed = committed.or(cache.has_link(history, &hashed).then_some(hashed));
        }
        let mut commitment_check =
            check_own_commitment(&table, server_seed.as_ref(), &public, committed.as_ref())?;
        if let Some(seed) = &server_seed
            && !commitment_check.is_passed()
            && typed_seeds::is_typed(history, epoch)
        {
            let slip = match &committed {
                Some(hash) if commitment_check.fails() => {
                    typed_seeds::slip(&table, seed, &public, hash)
                }
                Some(_) => None,
                None => typed_seeds::not_a_seed(seed).map(Reason::NotASeed),
            };
            commitment_check = slip.map_or(commitment_check, Checked::from);
        }
        let mut resolution =
            Resolution { history, table, commitment_check, has_seeds: false, shared_seed: None };
        let mut resolved = |resolution: &Resolution<'a>| ResolvedEpoch {
            epoch,
            index,
            resolution: cache.resolutions.share(resolution),
        };
        resolution.has_seeds = seed_pair_of(&resolved(&resolution), &public)?.is_some();
        if !resolution.commitment_check.fails()
            && let Some(meant) = typed_seeds::with_lost_zeros(&resolved(&resolution))
        {
            resolution.commitment_check = Reason::ClientSeedLostZeros(Box::new(meant)).into();
            resolution.has_seeds = false;
        }
        let resolved = resolved(&resolution);
        check_length_of_commitment(&resolved, &public)?;
        Ok(resolved)
    };
    match history.inputs.get(epoch.input as usize) {
        Some(input) => attempt().with_context(|| format!("{}, seed pair {number}", input.name)),
        None => attempt(),
    }
}

fn check_own_commitment(
    table: &Table,
    seed: Option<&ServerSeed>,
    public: &PublicInputs,
    commitment: Option<&Commitment>,
) -> Result<Checked> {
    let Some(seed) = seed else { return Ok(Reason::NoSeed.into()) };
    let Some(commitment) = commitment else { return Ok(Reason::NoCommitment.into()) };
    let checked = check_commitment(table, Whose::Epoch, seed, public, commitment);
    if checked.fails() {
        let excuse = excuse_commitment(table, seed, public, commitment);
        return Ok(excuse.map_or(checked, Checked::from));
    }
    // The commitment covers this deck order, so a broken deck is not a copying error.
    if let Some(order) = table.scheme.house_order(public)?
        && table.scheme.commits_to(&Name::Other(InitialDeck::INPUT.into()))
        && !table.scheme.is_whole_shoe(&order)
    {
        return Ok(Mismatch::NotWholeDecks { order, decks: table.scheme.decks }.into());
    }
    Ok(checked)
}

pub fn check_commitment(
    table: &Table,
    whose: Whose,
    seed: &ServerSeed,
    public: &PublicInputs,
    committed: &Commitment,
) -> Checked {
    let hashed = table.scheme.commit(seed, public).ok();
    if hashed.is_none() && table.scheme.commitment.is_some() {
        return Reason::CommitmentNeedsMore.into();
    }
    if hashed.as_ref() == Some(committed) {
        return Checked::Passed;
    }
    Mismatch::Commitment { whose, hashed, committed: committed.clone() }.into()
}

/// Why a seed that does not hash to its commitment may be no fault of the casino's.
pub fn excuse_commitment(
    table: &Table,
    seed: &ServerSeed,
    public: &PublicInputs,
    commitment: &Commitment,
) -> Option<Reason> {
    let correct = |slip, text: &str, commitment: Commitment| {
        let seed: ServerSeed = text.parse().ok()?;
        let hashes_to_it = table.commitment(&seed, public).as_ref() == Ok(&commitment);
        hashes_to_it.then(|| Reason::Miscopied(Box::new(Correction { slip, seed, commitment })))
    };
    let without_spaces: String = seed.text().split_whitespace().collect();
    for text in respellings(seed.text()) {
        let is_space = text == seed.text().trim() || text == without_spaces;
        let slip = if is_space { SeedSlip::StraySpace } else { SeedSlip::Spelling };
        if let Some(reason) = correct(slip, &text, commitment.clone()) {
            return Some(reason);
        }
    }
    if let Ok(swapped) = seed.text().parse()
        && let Some(reason) =
            correct(SeedSlip::SwappedWithCommitment, &commitment.to_string(), swapped)
    {
        return Some(reason);
    }
    let hashes_to_it =
        |public: &PublicInputs| table.commitment(seed, public).as_ref() == Ok(commitment);
    if let Some((name, _)) = respelt_values(public).find(|(_, meant)| hashes_to_it(meant)) {
        return Some(Reason::ValueMiscopied(name));
    }
    // If another encoding fits, the search of assumed settings in `diagnose` will name it.
    let is_other_encoding =
        commitment.hash() == table.scheme.hash && seed.opens(commitment).is_some();
    if table.is_marked_assumed(Key::Commitment) && !is_other_encoding {
        return Some(Reason::CommitmentFormUnknown);
    }
    let is_profile_assumed = table.profile_origin == Origin::Assumed;
    seed.opens(commitment).filter(|_| is_profile_assumed).map(Reason::OtherEncoding)
}

fn seed_pair_of(resolved: &ResolvedEpoch, public: &PublicInputs) -> Result<Option<SeedPair>> {
    let table = &resolved.table;
    let has_broken_order = || {
        let order = table.scheme.house_order(public);
        order.is_ok_and(|order| order.is_some_and(|order| !table.scheme.is_whole_shoe(&order)))
    };
    let lacks_client = public.client.is_none() && table.scheme.has_client_seed();
    match (resolved.server_seed(), &public.client) {
        (Some(_), _) if lacks_client && resolved.epoch.rounds.is_empty() => Ok(None),
        (Some(_), _) if resolved.has_unknown_scheme() && !lacks_client => Ok(None),
        (Some(_), _) if resolved.has_miscopied_value() => Ok(None),
        (Some(_), _) if resolved.has_wrong_seed() && has_broken_order() => Ok(None),
        (Some(server), _) => {
            if lacks_client {
                public.client()?;
            }
            Ok(Some(table.seed_pair(&server, public)?))
        }
        (None, Some(client)) => {
            table.check_client_seed(client)?;
            Ok(None)
        }
        (None, None) => Ok(None),
    }
}

fn check_length_of_commitment(resolved: &ResolvedEpoch, public: &PublicInputs) -> Result<()> {
    if resolved.correction().is_some() || resolved.commitment_check.is_passed() {
        return Ok(());
    }
    let (table, header) = (&resolved.table, &resolved.epoch.header);
    let hashed = header.server_seed().map(|seed| table.commitment(&seed, public)).transpose()?;
    let commitment = header.commitment().or(hashed);
    if let Some(hash) = commitment.as_ref().map(Commitment::hash)
        && hash != table.scheme.commitment_hash()
        && !table.is_marked_assumed(Key::Commitment)
    {
        invalid!(fix: UserOption::Profile, "commitment: it has the length of {}, but the profile commits with {}; check it, and the casino", hash.name(), table.scheme.commitment_hash().name());
    }
    Ok(())
}
