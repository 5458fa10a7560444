//! What prevents a pass, and where. The list is bounded, but shows every kind of finding.

use crate::core::{Card, Nonce};
use crate::game::blackjack::Action;
use crate::game::{Drawn, Fraction};
use crate::record::{BetName, Round};
use crate::verdict::{Check, Verdict};
use crate::verify::history::harm::dealers_right_cards;
use crate::verify::{AtStake, Checked, Mismatch, Mispaid, Paid, Reason};
use std::cmp::Reverse;
use std::mem::discriminant;

/// The most findings, gaps or notes that a result lists.
pub const LISTED: usize = 100;

#[derive(Debug, Clone)]
pub struct Finding {
    pub check: Check,
    pub checked: Checked,
    pub at: Whereabouts,
    /// How many rounds, or gaps, share this cause. `at` is the first of them.
    pub times: u64,
    /// The number of the box that the finding is about, from 1, in a round of several.
    pub on_box: Option<usize>,
    pub owed: Fraction,
    /// The currency of the finding's round.
    pub currency: Option<String>,
    pub at_stake: AtStake,
    /// Whether the round broke a rule, but no money and no later card depends on that.
    pub is_harmless: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Whereabouts {
    pub file: Option<String>,
    pub line: Option<u32>,
    /// An index into the history's epochs.
    pub epoch: Option<usize>,
    /// The epoch's account.
    pub account: u32,
    /// The round's index in its epoch, in the order read.
    pub round: Option<u32>,
    pub nonce: Option<Nonce>,
    pub exhibit: Option<Box<Exhibit>>,
}

/// The round that a finding is about.
#[derive(Debug, Clone, Default)]
pub struct Exhibit {
    pub record: Round,
    /// How many rounds of the same shoe were played earlier.
    pub turn: usize,
    /// The shoe that the round was compared with. `start` is its position there.
    pub shoe: Vec<Card>,
    pub start: usize,
    /// The round's cards in draw order, as far as the replay got.
    pub drawn: Vec<Drawn>,
}

impl Whereabouts {
    pub fn record(&self) -> Option<&Round> {
        self.exhibit.as_ref().map(|exhibit| &exhibit.record)
    }
}

impl Exhibit {
    /// An exhibit that only identifies the round.
    pub fn naming(round: &Round) -> Self {
        Self { record: round.labels(), ..Self::default() }
    }
}

/// Findings of one kind have one cause. A result lists at least one of every kind.
#[derive(Debug, Clone, PartialEq)]
struct FindingKind {
    check: Check,
    verdict: Verdict,
    rule: Option<Check>,
    code: Option<&'static str>,
    bet: Option<BetName>,
    action: Option<Action>,
    is_harmless: bool,
}

impl Finding {
    pub fn new(check: Check, checked: impl Into<Checked>, at: Whereabouts) -> Self {
        let (on_box, owed, currency, at_stake) = Default::default();
        Self {
            check,
            checked: checked.into(),
            at,
            times: 1,
            on_box,
            owed,
            currency,
            at_stake,
            is_harmless: false,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.checked.verdict()
    }

    pub fn rule(&self) -> Option<Check> {
        self.checked.mismatch()?.rule()
    }

    pub fn record(&self) -> Option<&Round> {
        self.at.record()
    }

    /// What the round was paid short, or too much.
    pub fn mispaid(&self) -> Mispaid {
        let mut mispaid = Mispaid::default();
        mispaid.short.add(self.currency.clone(), &self.owed);
        if let Some(Mismatch::Payout { paid, due, .. }) = self.checked.mismatch() {
            mispaid.over.add(self.currency.clone(), &(paid.meant() - due).max(Fraction::ZERO));
        }
        mispaid
    }

    /// Whether the fault is that the dealer drew too many cards, or too few.
    pub fn is_dealers_draw(&self) -> bool {
        matches!(self.checked.mismatch(), Some(Mismatch::Replay(stop)) if dealers_right_cards(&stop.halt).is_some())
    }

    fn kind(&self) -> FindingKind {
        FindingKind {
            check: self.check,
            verdict: self.verdict(),
            rule: self.rule(),
            code: self.checked.code(),
            bet: self.bet(),
            action: self.action(),
            is_harmless: self.is_harmless,
        }
    }

    /// The bet that the finding is about, other than blackjack's main one.
    pub fn bet(&self) -> Option<BetName> {
        let mismatch = match &self.checked {
            Checked::Failed(mismatch) | Checked::NotChecked(Reason::JustUnderPrice(mismatch)) => {
                mismatch
            }
            Checked::NotChecked(Reason::UnpricedBet(name)) => return Some((**name).clone()),
            Checked::NotChecked(Reason::BetNotBooked(bet) | Reason::NoBasis(bet)) => {
                return Some(BetName::Known(*bet));
            }
            _ => return None,
        };
        match **mismatch {
            Mismatch::Payout { on: Paid::Bet { bet, .. }, .. } => Some(BetName::Known(bet)),
            _ => None,
        }
    }

    /// The action whose offer is in doubt.
    fn action(&self) -> Option<Action> {
        match &self.checked {
            Checked::NotChecked(
                Reason::OfferBeyondRules(offer) | Reason::MayBeUnaffordable(offer),
            ) => Some(offer.action),
            _ => None,
        }
    }

    /// Saves memory, but keeps enough to identify the round.
    fn without_its_cards(mut self) -> Self {
        self.at.exhibit = self.record().map(|round| Box::new(Exhibit::naming(round)));
        self
    }

    /// Whether both lack the same proof for the same reason, so that they can be merged.
    fn has_reason_of(&self, other: &Self) -> bool {
        let is_same_reason = matches!(
            (&self.checked, &other.checked),
            (Checked::NotChecked(own), Checked::NotChecked(others))
                if discriminant(own) == discriminant(others)
        );
        is_same_reason
            && self.at.account == other.at.account
            && self.check == other.check
            && self.may_be_merged()
            && other.may_be_merged()
    }

    fn may_be_merged(&self) -> bool {
        (self.at.epoch.is_some() && self.at.round.is_some()) || self.is_open_gap()
    }

    /// Whether this is a gap in the nonces or in the recording that may be innocent.
    pub fn is_open_gap(&self) -> bool {
        use Reason::{NoncesMayBeOthers, NoncesOfShortFile, RecorderWasCutOff};
        matches!(
            self.checked,
            Checked::NotChecked(NoncesMayBeOthers(_) | NoncesOfShortFile(_) | RecorderWasCutOff(_))
        )
    }
}

#[derive(Debug, Clone, Default)]
struct KindTotal {
    findings: u64,
    /// The money of the findings that are only counted.
    unlisted: Mispaid,
}

#[derive(Debug, Clone, Default)]
pub struct Findings {
    /// In the order found, and at most [`LISTED`] of a kind.
    kept: Vec<Finding>,
    /// The findings beyond that limit, if all are wanted.
    rest: Option<Vec<Finding>>,
    totals: Vec<(FindingKind, KindTotal)>,
    /// The money of the findings that are only counted.
    unlisted_at_stake: AtStake,
}

impl Findings {
    /// With `keeps_all`, memory use is no longer bounded.
    pub fn new(keeps_all: bool) -> Self {
        Self { rest: keeps_all.then(Vec::new), ..Self::default() }
    }

    pub(in crate::verify) fn add(&mut self, finding: Finding) {
        let kind = finding.kind();
        // A record can invent any number of bets. Once the list is full, they share one finding.
        let has_room = self.totals.len() < LISTED;
        let is_same = |kept: &&mut Finding| {
            kept.has_reason_of(&finding) && (!has_room || kept.kind() == kind)
        };
        if let Some(first) = self.kept.iter_mut().find(is_same) {
            first.times += finding.times;
            first.at_stake.add_all(&finding.at_stake);
            return;
        }
        let total = self.total_of(kind);
        total.findings += 1;
        if total.findings <= LISTED as u64 {
            return self.kept.push(finding);
        }
        total.unlisted.add_all(&finding.mispaid());
        self.unlisted_at_stake.add_all(&finding.at_stake);
        if let Some(rest) = &mut self.rest {
            rest.push(finding.without_its_cards());
        }
    }

    fn total_of(&mut self, kind: FindingKind) -> &mut KindTotal {
        let at = self.totals.iter().position(|(known, _)| *known == kind).unwrap_or_else(|| {
            self.totals.push((kind, KindTotal::default()));
            self.totals.len() - 1
        });
        &mut self.totals[at].1
    }

    pub(in crate::verify) fn merge(&mut self, other: Self) {
        for finding in other.kept {
            self.add(finding);
        }
        self.unlisted_at_stake.add_all(&other.unlisted_at_stake);
        for (kind, total) in other.totals {
            let own = self.total_of(kind);
            own.findings += total.findings.saturating_sub(LISTED as u64);
            own.unlisted.add_all(&total.unlisted);
        }
        if let Some((rest, more)) = self.rest.as_mut().zip(other.rest) {
            rest.extend(more);
        }
    }

    pub fn total(&self) -> u64 {
        self.totals.iter().map(|(_, total)| total.findings).sum()
    }

    /// The worst first, and otherwise in the order found.
    pub fn listed(&self) -> Vec<&Finding> {
        let mut all: Vec<&Finding> = self.kept.iter().collect();
        all.sort_by_key(|finding| Reverse(finding.verdict()));
        representative(all, LISTED, |finding| finding.kind())
    }

    /// Each kind's first findings, with the number and the money of them all, in the order found.
    pub fn by_kind(&self) -> impl Iterator<Item = (Vec<&Finding>, u64, Mispaid)> {
        self.totals.iter().map(|(kind, total)| {
            let first: Vec<&Finding> = self.kept.iter().filter(|it| it.kind() == *kind).collect();
            let mut mispaid = total.unlisted.clone();
            first.iter().for_each(|finding| mispaid.add_all(&finding.mispaid()));
            (first, total.findings, mispaid)
        })
    }

    /// `None` unless all were kept.
    pub fn all(&self) -> Option<impl Iterator<Item = &Finding>> {
        Some(self.kept.iter().chain(self.rest.as_ref()?))
    }

    /// Removes the failures of the chosen checks. Returns the first, with `times` counting them
    /// all.
    pub(in crate::verify) fn remove_failures(
        &mut self,
        is_chosen: impl Fn(Check) -> bool,
    ) -> Option<Finding> {
        let is_removed =
            |kind: &FindingKind| kind.verdict == Verdict::Fail && is_chosen(kind.check);
        let times = self
            .totals
            .extract_if(.., |(kind, _)| is_removed(kind))
            .map(|(_, total)| total.findings)
            .sum();
        let removed: Vec<Finding> =
            self.kept.extract_if(.., |finding| is_removed(&finding.kind())).collect();
        if let Some(rest) = &mut self.rest {
            rest.retain(|finding| !is_removed(&finding.kind()));
        }
        removed.into_iter().next().map(|first| Finding { times, ..first })
    }

    pub fn at_stake(&self) -> AtStake {
        let mut sum = self.unlisted_at_stake.clone();
        self.kept.iter().for_each(|finding| sum.add_all(&finding.at_stake));
        sum
    }

    /// Whether the rounds pass only under settings that nobody has confirmed.
    pub fn doubt_the_rules(&self) -> bool {
        use Reason::{RestsOnAssumption, UnusualInput, UnusualSettings};
        let is_doubt =
            |it: &Reason| matches!(it, RestsOnAssumption(_) | UnusualSettings(_) | UnusualInput(_));
        self.kept.iter().any(|it| matches!(&it.checked, Checked::NotChecked(why) if is_doubt(why)))
    }

    pub(in crate::verify) fn first_mut(
        &mut self,
        is_wanted: impl Fn(&Checked) -> bool,
    ) -> Option<&mut Finding> {
        self.kept.iter_mut().find(|finding| is_wanted(&finding.checked))
    }

    pub(in crate::verify) fn put_first(&mut self, finding: Finding) {
        self.total_of(finding.kind()).findings += 1;
        self.kept.insert(0, finding);
    }
}

/// At most `most` items, in order, including the first of every kind if there is room.
pub fn representative<T, K: PartialEq>(
    items: Vec<T>,
    most: usize,
    kind_of: impl Fn(&T) -> K,
) -> Vec<T> {
    let mut kinds = Vec::new();
    let mut is_first = Vec::new();
    for kind in items.iter().map(kind_of) {
        is_first.push(!kinds.contains(&kind));
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    let (room_for_repeats, mut repeats) = (most.saturating_sub(kinds.len()), 0);
    let chosen = items.into_iter().zip(is_first).filter_map(|(item, is_first)| {
        repeats += usize::from(!is_first);
        (is_first || repeats <= room_for_repeats).then_some(item)
    });
    chosen.take(most).collect()
}
