//! What a record says about one round.

use super::boxes::{self, BoxList, BoxRecord};
use crate::core::{ClientSeed, Commitment, Nonce, RecordedCard};
use crate::game::baccarat::{Fact, Winner};
use crate::game::blackjack::{Action, times_taken};
use crate::game::{Amount, Bet, Fraction, Game, Printed};
use crate::record::json::lists::Few;
use crate::record::{
    BetName, Bets, HandRecord, Hands, Label, List, Net, OpaqueJson, Reported, RoundCopy,
    RoundRequest, Wager, Whole,
};
use crate::record::{Cards, DealerCards, Decisions, Ending, Side, Truth};
use crate::record::{Noted, Source, Time};
use crate::text::Invalid;

packed_record! {
    /// One round. It needs a nonce and its cards; whatever else it gives is checked.
    pub struct Round where validate {
        id: OpaqueJson,
        time: OpaqueJson,
        /// The number by which the casino's support knows the bet.
        bet_number: OpaqueJson,
        nonce: Nonce as Whole,
        /// The place of the round's first card in the shoe, counted from 0, burn included.
        position: u64 as Whole,
        /// Rounds that differ in this come from separate lists, and have no order among them.
        list: u64 as Whole,
        /// Cards in draw order.
        cards: Vec<RecordedCard> as Cards,
        /// Blackjack decisions, in the order played.
        actions: Vec<Action> as Decisions,
        /// Blackjack's initial bet.
        stake: Amount,
        /// In table order: the hand that keeps the first card comes first.
        hands: Vec<HandRecord> as Hands,
        /// In the place of hands, for a round on several boxes, in the order dealt. The round's own payout, net and wagered are then those of all the boxes that have a stake.
        boxes: Vec<BoxRecord> as BoxList,
        /// One card alone means that the rest was not seen.
        dealer: Vec<RecordedCard> as DealerCards,
        player: Vec<RecordedCard> as Cards,
        banker: Vec<RecordedCard> as Cards,
        bets: Bets,
        /// All that came back, stakes included.
        payout: Amount,
        /// The payout less all that was staked, which may be negative.
        net: Box<Net>,
        /// How the round ended for the player.
        result: Reported as Ending,
        /// What all that was staked was worth in one currency, the same for every round.
        value: Box<Amount>,
        /// A person's notes are read as partial and rounded. The default is the casino's exact record.
        source: Source,
        noted: Box<Noted>,
        /// From earlier releases. It is read as the source "person".
        unmarked_play: bool as Truth,
        /// From earlier releases. It is read as a stake_column of "Bet".
        vague_stake: bool as Truth,
        /// The dealer's second card, where the record gives it apart from the hand.
        hole: RecordedCard,
        /// The total of the dealer's cards as shown.
        dealer_total: u64 as Whole,
        /// "bust" or "blackjack", where a person wrote that in the place of the dealer's cards.
        dealer_result: Reported as Ending,
        split: bool as Truth,
        /// Whether any hand doubled.
        doubled: bool as Truth,
        insurance_offered: bool as Truth,
        insured: bool as Truth,
        /// At baccarat.
        winner: Winner as Side,
        player_total: u64 as Whole,
        banker_total: u64 as Whole,
        /// By how many points the winner won.
        margin: u64 as Whole,
        /// Whether either side has 8 or 9 in two cards.
        natural: bool as Truth,
        player_natural: bool as Truth,
        banker_natural: bool as Truth,
        /// Whether the side's first two cards are of one rank.
        player_pair: bool as Truth,
        banker_pair: bool as Truth,
        /// Whether they are of one suit too.
        player_perfect_pair: bool as Truth,
        banker_perfect_pair: bool as Truth,
        cards_used: u64 as Whole,
        /// The first card of the shoe, where the table shows it as it burns it.
        burn_card: RecordedCard,
        /// All that was staked, doubles, splits and bets included.
        wagered: Amount,
        /// The payout divided by all that was staked, which may be cut off after two decimals or more.
        multiplier: Printed,
        /// What the wallet held after the round.
        balance: Box<Printed>,
        /// The most that the table pays on a round, in the round's currency.
        max_win: Box<Amount>,
        /// What the request, the ledger or the recorder says of the same round. Each must agree with it.
        copies: Vec<RoundCopy> as Few<RoundCopy>,
        /// What the recorder asked for and was offered.
        request: Box<RoundRequest>,
        /// The side bets that the player asked for.
        bets_requested: Vec<Bet> as List<Bet>,
        /// The side bets of which the casino sent a record.
        bets_booked: Vec<Bet> as List<Bet>,
        /// The round's own copy of the epoch's.
        client_seed: ClientSeed,
        /// The round's own copy of the epoch's.
        commitment: Commitment,
        phase: String as Label,
        currency: String as Label,
        note: OpaqueJson,
        extra: OpaqueJson,
    }
}

fn validate(round: &Round) -> Result<(), Invalid> {
    let is_empty = |cards: &Option<Vec<RecordedCard>>| cards.as_ref().is_some_and(Vec::is_empty);
    if [&round.cards, &round.dealer, &round.player, &round.banker].into_iter().any(is_empty)
        || round.hands == Some(vec![])
    {
        invalid!("a list of cards or hands is empty; give its cards, or leave it out");
    } else if round.boxes.is_some() && round.player.is_none() {
        boxes::validate_round(round)?;
    } else if round.hands.is_some() != round.dealer.is_some() && !round.may_lack_dealer() {
        invalid!(
            "your cards and the dealer's cards are both needed; give the dealer's up-card if it is all that you saw"
        );
    } else if round.player.is_some() != round.banker.is_some() {
        invalid!("the player's cards and the banker's cards are both needed; add the missing ones");
    } else if round.cards.is_none() && round.hands.is_none() && round.player.is_none() {
        invalid!(
            "the round has no cards; give your cards and the dealer's (blackjack), the player's and the banker's (baccarat), or all cards in the order drawn"
        );
    } else if round.is_baccarat() && round.is_blackjack() {
        invalid!(
            "this round mixes baccarat (player and banker) with blackjack; remove the details of the game that was not played"
        );
    }
    round.copies().iter().try_for_each(|copy| copy.has_originals_in(round))
}

impl Round {
    /// A player who busts often leaves the dealer's cell empty.
    fn may_lack_dealer(&self) -> bool {
        self.hands.is_some() && self.is_notes() && self.table().is_some()
    }

    fn is_baccarat(&self) -> bool {
        self.player.is_some() || self.baccarat_facts().next().is_some()
    }

    /// What the record says of a baccarat round besides its cards.
    pub fn baccarat_facts(&self) -> impl Iterator<Item = Fact> {
        [
            self.winner.map(Fact::Winner),
            self.player_total.map(Fact::PlayerTotal),
            self.banker_total.map(Fact::BankerTotal),
            self.margin.map(Fact::Margin),
            self.natural.map(Fact::Natural),
            self.player_natural.map(Fact::PlayerNatural),
            self.banker_natural.map(Fact::BankerNatural),
            self.player_pair.map(Fact::PlayerPair),
            self.banker_pair.map(Fact::BankerPair),
            self.player_perfect_pair.map(Fact::PlayerPerfectPair),
            self.banker_perfect_pair.map(Fact::BankerPerfectPair),
        ]
        .into_iter()
        .flatten()
    }

    /// The round without the fields that may differ between two conversions of the same bet.
    pub(crate) fn without_labels(self) -> Self {
        Self { list: None, bet_number: None, value: None, ..self }
    }

    /// What to quote to the casino: the bet's number, or else the round's id.
    pub fn reference(&self) -> Option<&OpaqueJson> {
        self.bet_number.as_ref().or(self.id.as_ref())
    }

    /// A copy with only the fields that identify the round to a person.
    pub fn labels(&self) -> Self {
        Self {
            id: self.id.clone(),
            bet_number: self.bet_number.clone(),
            time: self.time.clone(),
            currency: self.currency.clone(),
            noted: self.noted.clone(),
            ..Self::default()
        }
    }

    pub fn copies(&self) -> &[RoundCopy] {
        self.copies.as_deref().unwrap_or_default()
    }

    fn is_blackjack(&self) -> bool {
        self.hands.is_some()
            || self.boxes.is_some()
            || !self.actions().is_empty()
            || self.describes_play()
    }

    /// Whether the record makes a claim that only replaying a blackjack round can check.
    fn describes_play(&self) -> bool {
        let flags = [self.split, self.doubled, self.insurance_offered, self.insured];
        let of_dealer =
            self.hole.is_some() || self.dealer_total.is_some() || self.dealer_result.is_some();
        of_dealer || flags.iter().any(Option::is_some)
    }

    /// The game that the round's fields belong to.
    pub fn game(&self) -> Option<Game> {
        if self.is_baccarat() {
            Some(Game::Baccarat)
        } else if self.is_blackjack() {
            Some(Game::Blackjack)
        } else {
            self.bets().find_map(|(name, _)| name.known()).map(Bet::game)
        }
    }

    pub fn played_at(&self) -> Option<Time> {
        self.time.as_ref().map(Time::of)
    }

    pub fn hands(&self) -> &[HandRecord] {
        self.hands.as_deref().unwrap_or_default()
    }

    pub fn actions(&self) -> &[Action] {
        self.actions.as_deref().unwrap_or_default()
    }

    /// The number of doubles according to the hands, and according to the actions.
    pub fn doubles_shown(&self) -> (usize, usize) {
        let by_hands = self.hands().iter().filter(|hand| hand.doubled == Some(true)).count();
        (by_hands, times_taken(self.actions(), Action::Double))
    }

    /// The number of doubles according to the hands, or to the actions if no hand says.
    pub fn doubles(&self) -> usize {
        let (marked, played) = self.doubles_shown();
        let is_marked = self.hands().iter().any(|hand| hand.doubled.is_some());
        if is_marked { marked } else { played.min(self.hands().len()) }
    }

    pub fn is_insured(&self) -> bool {
        let has_stake = |bet: &Wager| bet.stake.as_ref().is_none_or(|stake| !stake.value.is_zero());
        self.bet(Bet::Insurance).is_some_and(has_stake)
            || self.insured == Some(true)
            || self.actions().contains(&Action::Insurance)
    }

    pub fn cards(&self) -> &[RecordedCard] {
        self.cards.as_deref().unwrap_or_default()
    }

    /// The dealer's cards, or the banker's.
    pub fn house(&self) -> &[RecordedCard] {
        self.dealer.as_deref().or(self.banker.as_deref()).unwrap_or_default()
    }

    /// The cards of each hand and of the house. Empty if the round gives only the draw order.
    pub fn seated(&self) -> impl Iterator<Item = RecordedCard> {
        let hands = self.all_hands().flat_map(HandRecord::cards);
        hands.chain(self.player.iter().flatten()).chain(self.house()).copied()
    }

    /// How many cards the round says that it used.
    pub fn length(&self) -> usize {
        let in_hands: usize = self.all_hands().map(|hand| hand.cards().len()).sum();
        match in_hands + self.player.as_ref().map_or(0, Vec::len) + self.house().len() {
            0 => self.cards().len(),
            seated => seated,
        }
    }

    /// The most cards that a replay can draw: those given, a whole baccarat round, and a dealer's unseen hand.
    pub fn reach(&self) -> usize {
        let may_hide_dealer =
            self.house().len() == 1 || (self.is_notes() && self.house().len() <= 2);
        self.length().max(self.cards().len()).max(6) + if may_hide_dealer { 16 } else { 0 }
    }

    pub fn bets(&self) -> impl Iterator<Item = &(BetName, Wager)> {
        self.bets.iter().flat_map(Bets::all)
    }

    pub fn bet(&self, bet: Bet) -> Option<&Wager> {
        self.bets().find(|(name, _)| name.known() == Some(bet)).map(|(_, wager)| wager)
    }

    /// The sum of the payouts of the hands and bets, or `None` if any of them gives none.
    pub fn sum_of_payouts(&self) -> Option<Fraction> {
        if self.boxes.is_some() {
            let paid = |own: Round| {
                own.payout.as_ref().map(Amount::meant).or_else(|| own.sum_of_payouts())
            };
            return self
                .each_box()
                .filter(Round::has_stake)
                .try_fold(Fraction::ZERO, |sum, own| Some(sum + paid(own)?));
        }
        let of_hands = self.hands().iter().map(|hand| &hand.payout);
        let mut payouts = of_hands.chain(self.bets().map(|(_, wager)| &wager.payout));
        payouts.try_fold(Fraction::ZERO, |sum, payout| Some(sum + payout.as_ref()?.meant()))
    }

    /// Whether the record says what the round as a whole returned.
    pub fn gives_total(&self) -> bool {
        self.payout.is_some() || self.net.is_some()
    }

    fn gives_hand_payout(&self) -> bool {
        self.hands().iter().any(|hand| hand.payout.is_some() || hand.base_payout.is_some())
    }

    pub fn gives_payout(&self) -> bool {
        let gives_bet_payout = self.bets().any(|(_, wager)| wager.payout.is_some());
        self.gives_total()
            || self.gives_hand_payout()
            || gives_bet_payout
            || (self.boxes.is_some() && self.each_box().any(|own| own.gives_payout()))
    }

    /// Whether the record gives a payout that only a finished round can have.
    pub fn is_settled(&self) -> bool {
        // Blackjack's side bets may be paid as soon as the cards are out.
        let is_baccarat = |name: &BetName| name.known().map(Bet::game) == Some(Game::Baccarat);
        let is_paid = self.bets().any(|(name, wager)| is_baccarat(name) && wager.payout.is_some());
        self.gives_total()
            || self.multiplier.is_some()
            || self.gives_hand_payout()
            || is_paid
            || (self.boxes.is_some() && self.each_box().any(|own| own.is_settled()))
    }
}
