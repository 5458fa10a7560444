//! What an audit counts while the rounds are verified.

use super::example::Example;
use super::luck::CurrencySums;
use super::problem::AuditChecks;
use super::situation::{Situation, StakeRange};
use super::stakes::{Staked, StakesSeen};
use super::times::RoundTimes;
use crate::analysis::statistics::add_each;
use crate::core::{Rank, RecordedCard};
use crate::game::blackjack::{Action, Turn};
use crate::game::{Bet, BlackjackRound, Category, Deal, Fraction, Hand, Played, Surrender, to_f64};
use crate::record::Round;
use crate::review::CardCounts;
use crate::settings::Table;
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, RoundObserver, VerifiedRound};
use std::collections::{BTreeMap, BTreeSet};

/// Limits memory: further stakes, phases or currencies are counted with the last one.
const MOST_KINDS: usize = 256;

const FIGURES: [&str; 12] = [
    "rounds",
    "splits",
    "split_aces",
    "doubled_rounds",
    "doubled_hands",
    "doubles_after_split",
    "player_naturals",
    "dealer_naturals",
    "dealer_soft_17s",
    "surrenders",
    "winning_naturals",
    "rounds_with_a_repeated_card",
];

pub fn category_name(bet: Bet, category: Category) -> String {
    format!("{bet}.{category}")
}

pub fn times_placed_name(bet: Bet) -> String {
    format!("{bet}_bets")
}

/// The names of a bet's counts: one for each way to win it, and one for times placed.
pub fn figure_names_of(bet: Bet) -> impl Iterator<Item = String> {
    let wins = bet.categories().iter().map(move |&category| category_name(bet, category));
    wins.chain([times_placed_name(bet)])
}

/// Whether a round counts towards this figure even if it does not verify.
pub fn is_counted_as_recorded(figure: &str) -> bool {
    FIGURES.contains(&figure) && !["dealer_soft_17s", "winning_naturals"].contains(&figure)
}

pub fn figure_names() -> Vec<String> {
    let of_bets = Bet::ALL.iter().copied().flat_map(figure_names_of);
    FIGURES.map(String::from).into_iter().chain(of_bets).collect()
}

#[derive(Debug, Clone, Default)]
pub struct PhaseSeen {
    pub rounds: u64,
    pub with_side_bets: u64,
    /// Rounds whose cards the seeds give.
    pub matched: u64,
    /// Rounds whose phase differs from the phase of their epoch.
    pub mislabelled: u64,
    /// The number of rounds at each stake. The key `None` is for rounds that give no stake.
    pub stakes: BTreeMap<Option<Fraction>, u64>,
    /// The indices of the epochs that have a round of this phase.
    pub epochs: BTreeSet<usize>,
    /// The money of the rounds that were paid rightly.
    pub wagered: Fraction,
    pub returned: Fraction,
}

#[derive(Default)]
pub struct Survey {
    /// For each rule, the rounds that tested it and obeyed it.
    pub checks: AuditChecks,
    counts: [u64; FIGURES.len()],
    pub categories: BTreeMap<(Bet, Category), u64>,
    pub most_copies: u8,
    pub rank_counts: [u64; 13],
    pub phases: BTreeMap<Option<String>, PhaseSeen>,
    /// For each stake, the rounds whose cards match and those whose cards do not.
    pub stakes: BTreeMap<Fraction, [u64; 2]>,
    pub by_currency: BTreeMap<Option<String>, CurrencySums>,
    pub cards: CardCounts,
    pub blackjack_rounds: u64,
    /// The rounds that have a finding. Their bets are missing from the figures.
    pub unverified: u64,
    /// In how many rounds each bet was placed, even if its payout was not checked.
    bets_staked: [u64; Bet::ALL.len()],
    /// Every kind of hand that passed, with the range of its bets.
    pub situations: BTreeMap<Situation, StakeRange>,
    pub staked: StakesSeen,
    pub times: RoundTimes,
    pub example: Option<Example>,
}

/// The entry for `key`, or the last one once the map is full.
fn bounded<K: Ord + Clone, V: Default>(map: &mut BTreeMap<K, V>, key: K) -> &mut V {
    let has_room = map.len() < MOST_KINDS || map.contains_key(&key);
    let last = if has_room { None } else { map.keys().next_back().cloned() };
    map.entry(last.unwrap_or(key)).or_default()
}

/// Blackjack's initial bet, or a baccarat round's largest.
fn stake_of(verified: &VerifiedRound) -> Option<Fraction> {
    let record = &verified.stored.round;
    let on_hands = record.hands().iter().find_map(|hand| hand.stake.as_ref());
    let on_bets = record.bets().filter_map(|(_, wager)| wager.stake.as_ref());
    let largest_bet =
        if record.hands.is_none() { on_bets.max_by_key(|stake| &stake.value) } else { None };
    let stated = record.stake.as_ref().or(on_hands).or(largest_bet);
    let derived = record.wagered.as_ref().and(verified.sums).map(|sums| sums.initial_bet.clone());
    stated.map(|stake| stake.meant()).or(derived)
}

impl Survey {
    fn note_passed_hands(&mut self, verified: &VerifiedRound, stake: &Option<Fraction>) {
        let record = &verified.stored.round;
        let of_payout =
            verified.sums.map(|sums| Situation::of_payout(&sums.returned)).unwrap_or_default();
        for hand in record.hands() {
            self.add_situation(Situation::of_settled(record, hand).and(of_payout), stake);
        }
        // A baccarat round has no hand of the player's own.
        if record.hands().is_empty() {
            self.add_situation(of_payout, stake);
        }
    }

    fn add_situation(&mut self, situation: Situation, stake: &Option<Fraction>) {
        let range = self.situations.entry(situation).or_default();
        if let Some(stake) = stake {
            range.include(stake);
        }
    }

    /// What each of the player's boxes counts for. The statistics take only the first, since all share a dealer.
    fn observe_box(&mut self, verified: &VerifiedRound, is_first: bool) {
        if is_first {
            self.cards.observe(verified, &verified.player_view());
        }
        let stake = stake_of(verified);
        self.count_stakes(verified, stake.as_ref(), is_first);
        let record = &verified.stored.round;
        self.unverified += u64::from(verified.verdict != Verdict::Pass);
        if verified.verdict == Verdict::Pass {
            self.note_passed_hands(verified, &stake);
        }
        let Some(played) = verified.played else { return self.count_as_recorded(record) };
        match played {
            Played::Blackjack(round) => self.count_blackjack(round, &verified.epoch.table),
            Played::Baccarat(_) => {
                self.checks.pass_many(Check::Tableau, u64::from(record.player.is_some()))
            }
        }
        if let Some(sums) = verified.sums {
            self.count_money(record, played);
            bounded(&mut self.by_currency, verified.epoch.currency_of(record)).add(verified, sums);
        }
    }
}

impl RoundObserver for Survey {
    fn observe(&mut self, verified: &VerifiedRound) {
        let (record, header) = (&verified.stored.round, &verified.epoch.epoch.header);
        let is_side_bet = |bet: Option<Bet>| bet.is_none_or(Bet::is_side_bet);
        let (mut stake, mut has_side_bets) = (None, false);
        verified.each_box(|own, before| {
            self.observe_box(own, before == 0);
            stake = stake.take().or_else(|| stake_of(own));
            has_side_bets |= own.stored.round.bets().any(|(name, _)| is_side_bet(name.known()));
        });
        self.counts[0] += 1;
        self.count_cards(verified);
        self.times.observe(verified);
        if verified.result.boxes.is_empty() {
            Example::offer(&mut self.example, verified);
        }
        if let Some((stake, matches)) = stake.clone().zip(verified.cards_match) {
            bounded(&mut self.stakes, stake)[usize::from(!matches)] += 1;
        }
        let phase = bounded(&mut self.phases, record.phase.clone().or(header.rest.phase.clone()));
        phase.rounds += 1;
        if let Some(sums) = verified.sums {
            phase.wagered += &sums.wagered;
            phase.returned += &sums.returned;
        }
        phase.matched += u64::from(verified.cards_match == Some(true));
        phase.epochs.insert(verified.epoch.index);
        phase.with_side_bets += u64::from(has_side_bets);
        let labels = record.phase.as_ref().zip(header.rest.phase.as_ref());
        phase.mislabelled += u64::from(labels.is_some_and(|(own, of_epoch)| own != of_epoch));
        *bounded(&mut phase.stakes, stake) += 1;
    }

    fn merge(&mut self, other: Self) {
        self.times.append(other.times);
        for (situation, range) in other.situations {
            self.add_situation(situation, &range.least);
            self.add_situation(situation, &range.greatest);
        }
        self.checks.merge(other.checks);
        self.staked.merge(other.staked);
        self.example = Example::better(self.example.take(), other.example);
        self.blackjack_rounds += other.blackjack_rounds;
        self.unverified += other.unverified;
        add_each(&mut self.bets_staked, other.bets_staked);
        self.cards.merge(other.cards);
        add_each(&mut self.counts, other.counts);
        add_each(&mut self.rank_counts, other.rank_counts);
        self.most_copies = self.most_copies.max(other.most_copies);
        for (key, count) in other.categories {
            *self.categories.entry(key).or_default() += count;
        }
        for (currency, money) in other.by_currency {
            bounded(&mut self.by_currency, currency).merge(money);
        }
        for (stake, counts) in other.stakes {
            add_each(bounded(&mut self.stakes, stake).as_mut_slice(), counts);
        }
        for (name, theirs) in other.phases {
            let mine = bounded(&mut self.phases, name);
            mine.rounds += theirs.rounds;
            mine.wagered += theirs.wagered;
            mine.returned += theirs.returned;
            mine.matched += theirs.matched;
            mine.epochs.extend(theirs.epochs);
            mine.with_side_bets += theirs.with_side_bets;
            mine.mislabelled += theirs.mislabelled;
            for (stake, count) in theirs.stakes {
                *bounded(&mut mine.stakes, stake) += count;
            }
        }
    }
}

impl Survey {
    fn count_stakes(
        &mut self,
        verified: &VerifiedRound,
        initial_bet: Option<&Fraction>,
        is_screened: bool,
    ) {
        let (epoch, record) = (verified.epoch, &verified.stored.round);
        let has_hand = epoch.table.game.has_decisions();
        let is_insured = verified.played.and_then(Played::with_hands).is_some_and(|it| it.insured);
        self.blackjack_rounds += u64::from(has_hand);
        self.bets_staked[Bet::Insurance as usize] += u64::from(is_insured);

        let mut stakes = Vec::new();
        stakes.extend(initial_bet.filter(|_| has_hand).map(|stake| (None, stake)));
        for (name, wager) in record.bets() {
            let Some(bet) = name.known().filter(|&bet| bet != Bet::Insurance) else { continue };
            self.bets_staked[bet as usize] += 1;
            stakes.extend(wager.stake.as_ref().map(|stake| (Some(bet), &stake.value)));
        }
        if is_screened && verified.cards_match == Some(true) {
            let staked = |(bet, stake)| Staked {
                epoch: epoch.index as u32,
                nonce: record.nonce.unwrap_or_default(),
                start: verified.result.start as u16,
                bet,
                stake: to_f64(stake) as f32,
            };
            self.staked.add(epoch.currency_of(record), stakes.into_iter().map(staked));
        }
    }

    fn count_cards(&mut self, verified: &VerifiedRound) {
        let record = &verified.stored.round;
        let listed = if record.house().is_empty() { record.cards() } else { &[] };
        let mut copies = [0_u8; 52];
        for seen in record.seated().chain(listed.iter().copied()) {
            self.rank_counts[usize::from(seen.rank.number() - 1)] += 1;
            if let Some(card) = seen.card() {
                copies[card.index()] = copies[card.index()].saturating_add(1);
            }
        }
        let most = copies.into_iter().max().unwrap_or_default();
        self.most_copies = self.most_copies.max(most);
        self.counts[11] += u64::from(most > 1);
        let fits_the_shoe =
            verified.epoch.table.scheme.decks.count().is_none_or(|decks| most <= decks);
        self.checks.pass_many(Check::DeckModel, u64::from(most > 0 && fits_the_shoe));
    }

    /// A round that could not be replayed tests no rule, but its record still shows what was played.
    fn count_as_recorded(&mut self, record: &Round) {
        let [first, others @ ..] = record.hands() else { return };
        let (is_split, doubled) = (!others.is_empty(), record.doubles() as u64);
        let is_natural =
            |cards: &[RecordedCard]| cards.len() == 2 && Hand::of(cards).is_two_card_21();
        let has_ace_first = first.cards().first().is_some_and(|card| card.rank == Rank::ACE);
        // In the order of `FIGURES`, from "splits" on. Only a replay shows a soft 17.
        let happened = [
            is_split.into(),
            (is_split && has_ace_first).into(),
            (doubled > 0).into(),
            doubled,
            (is_split && doubled > 0).into(),
            (!is_split && is_natural(first.cards())).into(),
            is_natural(record.house()).into(),
            0,
            record.actions().contains(&Action::Surrender).into(),
        ];
        add_each(&mut self.counts[1..], happened);
    }

    fn count_blackjack(&mut self, round: &BlackjackRound<RecordedCard>, table: &Table) {
        let hole_is_known = round.dealer.size() > 1 || table.rules.deal == Deal::NoHole;
        if round.turn != Turn::Over || !hole_is_known {
            return;
        }
        let doubled = round.hands().iter().filter(|hand| hand.doubled).count() as u64;
        let dealer = round.dealer.cards();
        let has_soft_17 = (2..=dealer.len())
            .map(|cards| Hand::of(&dealer[..cards]))
            .any(|hand| hand.is_soft() && hand.total() == 17);
        let dealer_played = round.dealer_plays(&table.rules);
        let soft_17 = has_soft_17 && dealer_played;
        let double_after_split = round.is_split() && doubled > 0;
        let (player_natural, dealer_natural) = (round.player_natural(), round.dealer_natural());
        // In the order of `FIGURES`, from "splits" on.
        let happened = [
            round.is_split().into(),
            round.split_aces().into(),
            (doubled > 0).into(),
            doubled,
            double_after_split.into(),
            player_natural.into(),
            dealer_natural.into(),
            soft_17.into(),
            round.surrendered.into(),
            (player_natural && !dealer_natural && !round.took_even_money).into(),
        ];
        add_each(&mut self.counts[1..], happened);

        // A rule that forbids an action is tested by each round in which the player could have
        // taken that action.
        let rules = &table.rules;
        let had_a_decision = !(player_natural || (dealer_natural && rules.peeks()));
        let has_surrender = rules.surrender != Surrender::None;
        let tests_doubles =
            if rules.double_after_split { double_after_split } else { round.is_split() };
        let tested = [
            (Check::Soft17, soft_17),
            (Check::Doubles, tests_doubles),
            (Check::Peek, dealer_natural && !player_natural),
            (Check::Surrender, if has_surrender { round.surrendered } else { had_a_decision }),
            (Check::Splits, round.is_split()),
            (Check::InsuranceOffer, round.dealer.first().rank == Rank::ACE),
        ];
        for (check, was_tested) in tested {
            self.checks.pass_many(check, was_tested.into());
        }
    }

    fn count_money(&mut self, record: &Round, played: &Played) {
        let round = played.with_hands();
        let is_paid = |bet: Bet| {
            record.gives_total() || record.bet(bet).is_some_and(|wager| wager.payout.is_some())
        };
        let listed =
            record.bets().filter_map(|(name, _)| name.known()).filter(|&bet| bet != Bet::Insurance);
        let is_insured = round.is_some_and(|round| round.insured);
        let placed = listed.chain(is_insured.then_some(Bet::Insurance));
        let bets: Vec<Bet> = placed.filter(|&bet| is_paid(bet)).collect();
        for &bet in &bets {
            if let Ok(category) = played.category(bet) {
                *self.categories.entry((bet, category)).or_default() += 1;
            }
        }
        let mut rules: Vec<Check> = bets.iter().copied().map(Bet::rule).collect();
        rules.dedup();
        let hand_changed =
            round.is_some_and(|round| round.is_split() || round.hands()[0].size() > 2);
        if hand_changed && bets.iter().any(|&bet| bet != Bet::Insurance) {
            rules.push(Check::BetsAtDeal);
        }
        if round.is_some_and(|round| round.player_natural()) && record.is_settled() {
            rules.push(Check::Naturals);
        }
        if record.bets().any(|(_, wager)| wager.exchange_rate.is_some()) {
            rules.push(Check::ExchangeRate);
        }
        for rule in rules {
            self.checks.pass_many(rule, 1);
        }
    }

    /// The phases that an epoch or its rounds name.
    pub fn phases_of<'a>(&'a self, epoch: &'a ResolvedEpoch) -> impl Iterator<Item = &'a String> {
        let of_rounds = self.phases.iter().filter(|(_, seen)| seen.epochs.contains(&epoch.index));
        epoch.epoch.header.rest.phase.iter().chain(of_rounds.filter_map(|(name, _)| name.as_ref()))
    }

    /// Counts only the rounds whose payouts were checked and are correct.
    pub fn times_placed(&self, bet: Bet) -> u64 {
        let of_bet = self.categories.iter().filter(|((placed, _), _)| *placed == bet);
        of_bet.map(|(_, count)| count).sum()
    }

    pub fn times_staked(&self, bet: Bet) -> u64 {
        self.bets_staked[bet as usize]
    }

    pub fn figures(&self) -> BTreeMap<String, u64> {
        let mut figures: BTreeMap<String, u64> =
            FIGURES.map(String::from).into_iter().zip(self.counts).collect();
        for &bet in Bet::ALL.iter().filter(|&&bet| self.times_placed(bet) > 0) {
            figures.insert(times_placed_name(bet), self.times_placed(bet));
            for &category in bet.categories() {
                let count = self.categories.get(&(bet, category)).copied().unwrap_or_default();
                figures.insert(category_name(bet, category), count);
            }
        }
        figures
    }
}
