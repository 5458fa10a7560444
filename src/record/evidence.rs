//! A recorded round, converted once from its optional fields into the form that the checks use.

use super::ProfitStyle;
use super::grammar::cards::adds_up_to;
use super::{BetName, HandRecord, Net, OpaqueJson, Reported, Round, RoundCopy, Wager};
use crate::core::RecordedCard;
use crate::game::baccarat::{BaccaratClaim, Fact};
use crate::game::blackjack::{Action, Actions, BlackjackClaim, HandClaim, NotedPlay, times_taken};
use crate::game::{
    Amount, Bet, Category, Fraction, Game, Printed, RoundClaim, SplitFirst, power_of_ten,
};
use crate::profile::{Key, Origin};
use crate::settings::Table;
use smallvec::SmallVec;

#[derive(Debug)]
pub struct Evidence<'a> {
    pub position: Option<u64>,
    /// The cards in draw order, if the record lists them that way.
    pub listed: &'a [RecordedCard],
    /// How many cards the record shows.
    pub length: usize,
    pub burn_card: Option<RecordedCard>,
    pub claim: RoundClaim<'a>,
    pub money: RecordedMoney<'a>,
    pub statements: Vec<Statement<'a>>,
    /// The whole record, for the checks that compare it with the recorder's request.
    pub round: &'a Round,
}

#[derive(Debug, Clone, Default)]
pub struct RecordedMoney<'a> {
    /// Blackjack's initial bet. In a game with no hands, all that was staked.
    pub stake: Option<&'a Amount>,
    /// In table order.
    pub hands: Vec<HandMoney<'a>>,
    pub bets: Vec<BetMoney<'a>>,
    /// The payout of an insurance bet that is listed with a stake of zero.
    pub declined_insurance: Option<&'a Amount>,
    pub wagered: Option<&'a Amount>,
    pub payout: Option<&'a Amount>,
    pub net: Option<&'a Net>,
    pub multiplier: Option<&'a Printed>,
    pub max_win: Option<&'a Amount>,
    /// The round's own currency, if it names one.
    pub currency: Option<&'a str>,
    /// Whether the record gives a payout that only a finished round can have.
    pub is_settled: bool,
    /// Whether this is one box of a round that gives the total of all.
    pub is_in_a_total: bool,
    /// How a person shows a loss in `net`, if not with a minus sign.
    pub profit_style: Option<ProfitStyle>,
    /// How many rows of a sheet the round took. `payout` and `net` are their sums.
    pub rows: u64,
    /// How many more rows of a person's notes give no payout.
    pub blank_rows: u64,
}

/// One unit of the last digit to which a round's amounts were written. It is 0 for exact amounts.
pub struct Precision {
    pub stake_unit: Fraction,
    pub payout_unit: Fraction,
}

impl Precision {
    /// `None` if nothing can have been rounded. That takes two decimals or more.
    pub fn of(round: &Round) -> Option<Self> {
        let unit = |decimals: Option<u64>| {
            let decimals = decimals.filter(|decimals| (2..=64).contains(decimals))?;
            Some(Fraction::ONE / power_of_ten(decimals as usize))
        };
        let of_net = round.net.as_ref().map(|net| net.decimals().into());
        if !round.is_notes() {
            // An earlier release converted sheets with no mark of their source, so a profit may be rounded.
            let payout_unit = unit(of_net).filter(|_| round.payout.is_none())?;
            return Some(Self { stake_unit: Fraction::ZERO, payout_unit });
        }
        let noted = round.noted.as_deref();
        let stake = unit(noted.and_then(|noted| noted.stake_decimals));
        let payout = unit(noted.and_then(|noted| noted.payout_decimals).or(of_net));
        // People drop trailing zeros, so 20 beside 39.99 may be 20.00.
        Some(Self { stake_unit: stake.clone().or(payout.clone())?, payout_unit: payout.or(stake)? })
    }
}

impl<'a> RecordedMoney<'a> {
    pub fn bet(&self, bet: Bet) -> Option<&BetMoney<'a>> {
        self.bets.iter().find(|listed| listed.name.known() == Some(bet))
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct HandMoney<'a> {
    pub payout: Option<&'a Amount>,
    /// What the hand's bet returned without its double.
    pub base_payout: Option<&'a Amount>,
}

#[derive(Debug, Clone)]
pub struct BetMoney<'a> {
    pub name: &'a BetName,
    pub stake: Option<&'a Amount>,
    pub payout: Option<&'a Amount>,
}

/// Something that a record says besides its cards, decisions and payouts. Hands count in table
/// order.
#[derive(Debug, Clone, Copy)]
pub enum Statement<'a> {
    Hole(RecordedCard),
    InsuranceOffered(bool),
    Insured(bool),
    EvenMoney(bool),
    InsuranceBet,
    Split(bool),
    Doubled(bool),
    /// The round was doubled, and its hands do not all say whether they were.
    SomeHandDoubled,
    /// A person says that they took this action at least so many times.
    Mentioned(Action, usize),
    HandDoubled(usize, bool),
    HandTotal(usize, u64),
    HandResult(usize, Reported),
    RoundResult(Reported),
    DealerTotal(u64),
    DealerResult(Reported),
    UpCardTotal(u64),
    OfBaccarat(Fact),
    CardsUsed(u64),
    CopyOfDeal(&'a RoundCopy, &'a Round),
    CopyOfMoney(&'a RoundCopy, &'a Round),
    HandStake {
        hand: &'a Amount,
        round: &'a Amount,
    },
    BetCategory(Bet, Category),
    BetResult(Bet, Reported),
    BetCards(Bet, &'a [RecordedCard]),
    BetTotal(Bet, u64),
    BetRound {
        named: &'a OpaqueJson,
        round: &'a OpaqueJson,
    },
    ExchangeRate(&'a Amount),
    Exchanged {
        exchanged: &'a Amount,
        own: &'a Amount,
    },
    /// This bet is in the casino's list of the round's bets but not in the round, or the reverse.
    BetMislisted(Bet),
    /// The round has a bet that the player did not ask for.
    BetNotRequested(Bet),
    /// The player asked for a bet that the round lacks.
    BetRequested(Bet),
}

impl<'a> Evidence<'a> {
    pub fn of(round: &'a Round, table: &Table) -> Self {
        let mut hands: SmallVec<[&HandRecord; 4]> = round.hands().iter().collect();
        if table.split_listed_first == SplitFirst::Second {
            hands.reverse();
        }
        let money = money(round, &hands);
        let claim = match table.game {
            Game::Blackjack if hands.is_empty() && round.actions.is_none() => RoundClaim::Run,
            Game::Blackjack => RoundClaim::Blackjack(blackjack_claim(round, &hands, table)),
            Game::Baccarat => RoundClaim::Baccarat(BaccaratClaim {
                player: round.player.as_deref().unwrap_or_default(),
                banker: round.house(),
                is_paid: money.is_settled,
            }),
        };
        let mut statements = Vec::with_capacity(8);
        about_the_round(round, &mut statements);
        if table.game == Game::Baccarat {
            statements.extend(round.baccarat_facts().map(Statement::OfBaccarat));
        }
        for (at, hand) in hands.iter().enumerate() {
            about_a_hand(at, hand, money.stake, &mut statements);
        }
        for (name, wager) in round.bets() {
            if let Some(bet) = name.known() {
                about_a_bet(bet, wager, round, &mut statements);
            }
        }
        about_lists_of_bets(round, &mut statements);
        let Round { position, burn_card, .. } = *round;
        let (listed, length) = (round.cards(), round.length());
        Self { position, listed, length, burn_card, claim, money, statements, round }
    }

    pub fn first_card(&self) -> Option<RecordedCard> {
        // Which hand of a split has the first card depends on the table, so then it is left open.
        let of_boxes = || match self.round.boxes().first()?.hands.as_deref()? {
            [only] => only.cards().first().copied(),
            _ => None,
        };
        self.claim.first_card().or_else(of_boxes).or(self.listed.first().copied())
    }
}

fn blackjack_claim<'a>(
    round: &'a Round,
    hands: &[&'a HandRecord],
    table: &Table,
) -> BlackjackClaim<'a> {
    let mentioned = mentioned_actions(round);
    let mentions = |action| mentioned.contains(&action);
    let doubles =
        times_taken(mentioned, Action::Double).max(usize::from(round.doubled == Some(true)));
    // Neither `doubled` nor an action says which hand doubled, unless there is only one.
    let only_hand_doubles = hands.len() == 1 && doubles > 0;
    let claim = |hand: &&'a HandRecord| HandClaim {
        cards: hand.cards(),
        actions: hand.actions.as_deref().map(|actions| without_insurance(actions).1),
        doubles: hand.doubled.unwrap_or(only_hand_doubles),
        surrenders: match hand.result {
            _ if mentions(Action::Surrender) => Some(true),
            None if mentions(Action::Stand) || is_surrender_far_fetched(round, table) => {
                Some(false)
            }
            None | Some(Reported::Paid | Reported::NoWin) => None,
            Some(Reported::Lose) if round.is_notes() => None,
            Some(result) => Some(result == Reported::Surrender),
        },
    };
    let insures = round.insured == Some(true) || has_insurance_bet(round);
    let by_hand = hands.iter().filter_map(|hand| insurance_in(hand)).min();
    let on_insurance = [Action::Insurance, Action::EvenMoney, Action::NoInsurance];
    let by_mention = on_insurance.into_iter().find(|&action| mentions(action));
    BlackjackClaim {
        hands: hands.iter().map(claim).collect(),
        dealer: round.house(),
        hole: round.hole,
        actions: round.actions.as_deref().filter(|_| !is_played_by_its_hands(round)),
        on_insurance: insures.then_some(Action::Insurance).or(by_hand).or(by_mention),
        noted: round.is_notes().then(|| NotedPlay { actions: round.actions(), doubles }),
        among_boxes: None,
    }
}

/// Where nobody has stated that the table has surrender, notes must at least show that part of the
/// bet came back. Otherwise a surrender could excuse any win that was written down as a loss.
fn is_surrender_far_fetched(round: &Round, table: &Table) -> bool {
    let is_stated = || matches!(table.origin(Key::Surrender), Origin::Given | Origin::Stated);
    let shows_a_part = || {
        let amount = round.payout.clone().or(round.net.as_ref().map(|net| net.amount()));
        (round.stake.is_some() || round.wagered.is_some())
            && amount.is_some_and(|it| !it.value.is_zero())
    };
    round.is_notes() && round.result != Some(Reported::Surrender) && !is_stated() && !shows_a_part()
}

/// A person's actions may be any part of what was played, so the hands lead the replay.
fn is_played_by_its_hands(round: &Round) -> bool {
    round.is_notes() && round.hands.is_some()
}

fn mentioned_actions(round: &Round) -> &[Action] {
    if is_played_by_its_hands(round) { round.actions() } else { &[] }
}

/// Splits off a leading decision on insurance, which belongs to the round and not to the hand.
fn without_insurance(actions: &[Action]) -> (Option<Action>, &[Action]) {
    match actions {
        [first @ (Action::Insurance | Action::NoInsurance | Action::EvenMoney), rest @ ..] => {
            (Some(*first), rest)
        }
        _ => (None, actions),
    }
}

fn insurance_in(hand: &HandRecord) -> Option<Action> {
    without_insurance(hand.actions.as_deref()?).0
}

/// Some records show declined insurance as an insurance bet of zero beside a real stake.
fn has_insurance_bet(round: &Round) -> bool {
    let is_zero =
        |stake: &Option<Amount>| stake.as_ref().is_some_and(|stake| stake.value.is_zero());
    round.bet(Bet::Insurance).is_some_and(|bet| !is_zero(&bet.stake) || is_zero(&round.stake))
}

fn is_declined(bet: Option<Bet>, round: &Round) -> bool {
    bet == Some(Bet::Insurance) && !has_insurance_bet(round)
}

fn money<'a>(round: &'a Round, hands: &[&'a HandRecord]) -> RecordedMoney<'a> {
    let of_hand = |hand: &&'a HandRecord| HandMoney {
        payout: hand.payout.as_ref(),
        base_payout: hand.base_payout.as_ref(),
    };
    let mut money = RecordedMoney {
        stake: round.stake.as_ref().or(hands.iter().find_map(|hand| hand.stake.as_ref())),
        hands: hands.iter().map(of_hand).collect(),
        bets: Vec::new(),
        declined_insurance: None,
        wagered: round.wagered.as_ref(),
        payout: round.payout.as_ref(),
        net: round.net.as_deref(),
        multiplier: round.multiplier.as_ref(),
        max_win: round.max_win.as_deref(),
        currency: round.currency.as_deref(),
        is_settled: round.is_settled(),
        is_in_a_total: false,
        profit_style: round.noted.as_ref().and_then(|noted| noted.profit),
        rows: round.noted.as_ref().and_then(|noted| noted.rows).unwrap_or(1),
        blank_rows: round
            .noted
            .as_ref()
            .filter(|_| round.is_notes())
            .and_then(|noted| noted.blank_rows)
            .unwrap_or(0),
    };
    for (name, wager) in round.bets() {
        let (stake, payout) = (wager.stake.as_ref(), wager.payout.as_ref());
        if is_declined(name.known(), round) {
            money.declined_insurance = payout;
        } else {
            money.bets.push(BetMoney { name, stake, payout });
        }
    }
    money
}

fn about_the_round<'a>(round: &'a Round, statements: &mut Vec<Statement<'a>>) {
    statements.extend(round.cards_used.map(Statement::CardsUsed));
    for copy in round.copies() {
        statements
            .extend([Statement::CopyOfDeal(copy, round), Statement::CopyOfMoney(copy, round)]);
    }
    statements.extend(round.result.map(Statement::RoundResult));
    // A stand, or a refusal of insurance, changes nothing, so it is true wherever it is written.
    let mentioned = mentioned_actions(round);
    for action in Actions::of(mentioned.iter().copied()).iter() {
        if !matches!(action, Action::Stand | Action::NoInsurance) {
            statements.push(Statement::Mentioned(action, times_taken(mentioned, action)));
        }
    }
    statements.extend(round.hole.map(Statement::Hole));
    statements.extend(round.dealer_result.map(Statement::DealerResult));
    statements.extend(round.insurance_offered.map(Statement::InsuranceOffered));
    statements.extend(round.insured.map(Statement::Insured));
    if has_insurance_bet(round) {
        statements.push(Statement::InsuranceBet);
    }
    statements.extend(round.split.map(Statement::Split));
    let may_have_doubled = |hand: &HandRecord| {
        hand.cards().len() == 3 && hand.doubled.is_none() && hand.actions.is_none()
    };
    match round.doubled {
        Some(true) if round.actions.is_none() && round.hands().iter().any(may_have_doubled) => {
            statements.push(Statement::SomeHandDoubled);
        }
        doubled => statements.extend(doubled.map(Statement::Doubled)),
    }
    match round.house() {
        // A person gives the total of the cards that they wrote, or else the dealer's last.
        shown if round.is_notes() => {
            let is_final = |&total: &u64| !adds_up_to(shown, total);
            statements.extend(round.dealer_total.filter(is_final).map(Statement::DealerTotal));
        }
        [_] => statements.extend(round.dealer_total.map(Statement::UpCardTotal)),
        _ => statements.extend(round.dealer_total.map(Statement::DealerTotal)),
    }
}

fn about_a_hand<'a>(
    at: usize,
    hand: &'a HandRecord,
    initial_bet: Option<&'a Amount>,
    statements: &mut Vec<Statement<'a>>,
) {
    if let Some(action) = insurance_in(hand) {
        statements.push(Statement::Insured(action == Action::Insurance));
        statements.push(Statement::EvenMoney(action == Action::EvenMoney));
    }
    statements.extend(hand.doubled.map(|doubled| Statement::HandDoubled(at, doubled)));
    statements.extend(hand.total.map(|total| Statement::HandTotal(at, total)));
    statements.extend(hand.result.map(|result| Statement::HandResult(at, result)));
    if let (Some(hand), Some(round)) = (&hand.stake, initial_bet) {
        statements.push(Statement::HandStake { hand, round });
    }
}

fn about_a_bet<'a>(
    bet: Bet,
    wager: &'a Wager,
    round: &'a Round,
    statements: &mut Vec<Statement<'a>>,
) {
    statements.extend(wager.exchange_rate.as_ref().map(Statement::ExchangeRate));
    for amounts in
        [(&wager.exchanged_stake, &wager.stake), (&wager.exchanged_payout, &wager.payout)]
    {
        // A zero is an amount that was not filled in.
        if let (Some(exchanged), Some(own)) = amounts
            && !exchanged.value.is_zero()
        {
            statements.push(Statement::Exchanged { exchanged, own });
        }
    }
    if let (Some(named), Some(round)) = (&wager.round_id, &round.id) {
        statements.push(Statement::BetRound { named, round });
    }
    statements.extend(wager.cards.as_deref().map(|cards| Statement::BetCards(bet, cards)));
    statements.extend(wager.total.map(|total| Statement::BetTotal(bet, total)));
    if !is_declined(Some(bet), round) {
        statements.extend(wager.category.map(|category| Statement::BetCategory(bet, category)));
        statements.extend(wager.result.map(|result| Statement::BetResult(bet, result)));
    }
}

fn about_lists_of_bets(round: &Round, statements: &mut Vec<Statement>) {
    let lacking = |bet: &&Bet| round.bet(**bet).is_none();
    if let Some(booked) = &round.bets_booked {
        statements.extend(unlisted(round, booked).map(Statement::BetMislisted));
        statements.extend(booked.iter().filter(lacking).copied().map(Statement::BetMislisted));
    }
    if let Some(requested) = &round.bets_requested {
        statements.extend(unlisted(round, requested).map(Statement::BetNotRequested));
        statements.extend(requested.iter().filter(lacking).copied().map(Statement::BetRequested));
    }
}

/// The round's bets that are missing from `list`. A list need not name insurance, and need name
/// baccarat's main bets only if it names one of them.
fn unlisted(round: &Round, list: &[Bet]) -> impl Iterator<Item = Bet> {
    let is_main = |bet: &Bet| matches!(bet, Bet::Player | Bet::Banker);
    let names_main_bets = list.iter().any(is_main);
    let is_due = move |bet: &Bet| bet.is_side_bet() || (names_main_bets && is_main(bet));
    let known = round.bets().filter_map(|(name, _)| name.known());
    known.filter(is_due).filter(|bet| !list.contains(bet))
}
