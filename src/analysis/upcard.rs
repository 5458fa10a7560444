//! The player's hands against one up-card, as a forward pass of probabilities.
//!
//! The hole card is treated as dealt last. At a table that peeks, a value is the expectation of the
//! payoff times "the dealer has no natural", and the natural is charged once, at the first two
//! cards.

use super::dealer_odds::DealerOdds;
use super::hands::{Gone, Node, ValueCounts};
use crate::game::blackjack::{Action, Actions};
use crate::game::{Cell, Composition, Paytable, Rules, Surrender, Ties, to_f64};
use rustc_hash::FxHashMap;

/// The dealer's results: 17 to 21, bust, natural.
pub type ByDealer = [f64; 7];
const DEALER_BUST: usize = 5;
pub const DEALER_NATURAL: usize = 6;

/// A round's expected net result, its square, and the amount wagered.
#[derive(Debug, Clone, Copy, Default)]
pub struct Value {
    pub mean: f64,
    pub square: f64,
    pub wagered: f64,
}

impl Value {
    /// One initial bet with this net result.
    pub fn of(net: f64) -> Self {
        Self { mean: net, square: net * net, wagered: 1.0 }
    }

    pub fn add(&mut self, weight: f64, other: Self) {
        self.mean += weight * other.mean;
        self.square += weight * other.square;
        self.wagered += weight * other.wagered;
    }
}

/// Sums over the hands of a pass, each weighted by its chance.
#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    /// The payoff, by the dealer's result.
    pub by_dealer: ByDealer,
    /// Stakes given up before the dealer plays, by busting or surrender.
    pub forfeited: f64,
    pub square: f64,
    pub wagered: f64,
}

impl Moments {
    pub fn value(&self) -> Value {
        let mean = self.by_dealer.iter().sum::<f64>() - self.forfeited;
        Value { mean, square: self.square, wagered: self.wagered }
    }
}

/// How a hand that has not bust ends: its total less 16 (0 if below 17), `CHARLIE` or `NATURAL`.
pub type Finish = usize;
const CHARLIE: Finish = 6;
const NATURAL: Finish = 7;

/// The profit on each unit of a winning hand.
#[derive(Debug, Clone, Copy)]
pub struct Winnings {
    pub natural: f64,
    pub ordinary: f64,
}

impl Winnings {
    pub fn of(pays: &Paytable) -> Self {
        Self { natural: to_f64(&pays.natural.0), ordinary: to_f64(&pays.win.0) - 1.0 }
    }
}

/// What each finish wins against each of the dealer's results.
fn payoffs(rules: &Rules, winnings: Winnings) -> [ByDealer; NATURAL + 1] {
    let tie = if rules.ties == Ties::Lose { -1.0 } else { 0.0 };
    std::array::from_fn(|finish| {
        std::array::from_fn(|result| match (finish, result) {
            (NATURAL, DEALER_NATURAL) if !rules.natural_always_wins => 0.0,
            (NATURAL, _) => winnings.natural,
            (_, DEALER_NATURAL) => -1.0,
            (CHARLIE, _) | (_, DEALER_BUST) => winnings.ordinary,
            _ if finish == result + 1 => tie,
            _ if finish > result + 1 => winnings.ordinary,
            _ => -1.0,
        })
    })
}

struct StandingHand {
    odds: u32,
    finish: u8,
    stake: u8,
    weight: f64,
    natural: f64,
}

pub struct Upcard<'a> {
    pub hands: &'a [Node],
    pub shoe: &'a ValueCounts,
    pub rules: &'a Rules,
    pub up: u8,
    pub payoffs: [ByDealer; NATURAL + 1],
    dealer: DealerOdds,
    /// The sets of cards gone that have been asked about, and the dealer's chances for those
    /// evaluated so far.
    index: FxHashMap<Composition, u32>,
    sets: Vec<Gone>,
    chances: Vec<[f64; 5]>,
    /// The chance of reaching each hand in the current pass.
    weights: Vec<f64>,
    /// A bit for each hand that has a weight.
    waiting: Vec<u64>,
    standing: Vec<StandingHand>,
    moments: Moments,
}

impl<'a> Upcard<'a> {
    pub fn new(
        hands: &'a [Node],
        shoe: &'a ValueCounts,
        rules: &'a Rules,
        winnings: Winnings,
    ) -> Self {
        Self {
            hands,
            shoe,
            rules,
            up: 1,
            payoffs: payoffs(rules, winnings),
            dealer: DealerOdds::new(hands, 1, rules),
            index: FxHashMap::with_capacity_and_hasher(2 * hands.len(), Default::default()),
            sets: Vec::with_capacity(2 * hands.len()),
            chances: Vec::with_capacity(2 * hands.len()),
            weights: vec![0.0; hands.len()],
            waiting: vec![0; hands.len().div_ceil(64)],
            standing: Vec::with_capacity(hands.len()),
            moments: Moments::default(),
        }
    }

    /// Moves on to another up-card, keeping the buffers.
    pub fn set_upcard(&mut self, up: u8) {
        if up != self.up {
            self.up = up;
            self.dealer.set_upcard(self.hands, up, self.rules);
            self.forget();
        }
    }

    /// Drops the dealer's chances that have been asked for so far.
    pub fn forget(&mut self) {
        self.index.clear();
        self.sets.clear();
        self.chances.clear();
    }

    /// The index of the hand with these card values, which must not be bust.
    pub fn hand_of(&self, values: impl IntoIterator<Item = u8>) -> usize {
        let hand = values.into_iter().try_fold(0, |at, value| self.hands[at].after(value));
        hand.expect("the hand has not bust")
    }

    /// The cards that are out beside a hand's own: the up-card, and `count` of a split pair's.
    pub fn beside(&self, pair: u8, count: u8) -> Gone {
        (Composition::of([self.up]).plus(pair, count), 1 + count)
    }

    #[inline]
    pub fn gone(&self, hand: usize, beside: Gone) -> Gone {
        (self.hands[hand].cards.with(beside.0), self.hands[hand].size + beside.1)
    }

    /// The chance that the hole card makes a natural.
    #[inline]
    pub fn natural(&self, gone: Gone) -> f64 {
        self.shoe.natural_under(self.up, gone)
    }

    /// Asks for the dealer's chances, which [`odds`](Self::odds) gives after the next
    /// [`evaluate`](Self::evaluate).
    #[inline]
    pub fn ask(&mut self, gone: Gone) -> u32 {
        let gone = if self.shoe.step == 0.0 { Gone::default() } else { gone };
        *self.index.entry(gone.0).or_insert_with(|| {
            self.sets.push(gone);
            self.sets.len() as u32 - 1
        })
    }

    pub fn evaluate(&mut self) {
        if self.chances.len() < self.sets.len() {
            self.dealer.evaluate(self.shoe, &self.sets[self.chances.len()..], &mut self.chances);
        }
    }

    #[inline]
    pub fn odds(&self, asked: u32, natural: f64) -> ByDealer {
        let [a, b, c, d, e] = self.chances[asked as usize];
        [a, b, c, d, e, 1.0 - natural - (a + b + c + d + e), natural]
    }

    /// What a two-card hand may do, apart from splitting.
    pub fn legal(&self, hand: usize, split_pair: Option<u8>) -> Actions {
        let (Node { total, soft, .. }, aces) = (self.hands[hand], split_pair == Some(1));
        let (rules, is_split) = (self.rules, split_pair.is_some());
        Actions::default()
            .with(Action::Hit, total < 21 && (!aces || rules.hit_split_aces))
            .with(Action::Double, total < 21 && !aces && rules.may_double(total, soft, is_split))
            .with(Action::Surrender, !is_split && rules.surrender != Surrender::None)
    }

    /// Adds a hand that takes this action to the pass.
    #[inline]
    pub fn act(&mut self, hand: usize, action: Action, weight: f64, beside: Gone) {
        let gone = self.gone(hand, beside);
        let stake = match action {
            Action::Stand => return self.stand(hand, 1, weight, gone),
            Action::Surrender if self.rules.surrender == Surrender::Early => {
                return self.forfeit(0.5, 1.0, weight, 0.0);
            }
            Action::Surrender => {
                return self.forfeit(0.5, 1.0, weight, weight * self.natural(gone));
            }
            Action::Double => 2,
            _ => 1,
        };
        let (node, each) = (&self.hands[hand], weight * self.shoe.share(gone.1));
        let (mut busts, mut busts_to_natural) = (0.0, 0.0);
        for value in 1..11 {
            let (weight, gone) =
                (each * self.shoe.left(value, gone.0), (gone.0.plus(value, 1), gone.1 + 1));
            match node.after(value) {
                Some(next) if stake == 1 => {
                    self.weights[next] += weight;
                    self.waiting[next / 64] |= 1 << (next % 64);
                }
                Some(next) if weight != 0.0 => self.stand(next, stake, weight, gone),
                Some(_) => {}
                None => {
                    (busts, busts_to_natural) =
                        (busts + weight, busts_to_natural + weight * self.natural(gone))
                }
            }
        }
        self.forfeit(stake.into(), stake.into(), busts, busts_to_natural);
    }

    /// Two cards that make 21 stand only after a split: an unsplit natural is settled at the deal.
    #[inline]
    pub fn finish(&self, hand: usize) -> Finish {
        let Node { size, total, .. } = self.hands[hand];
        match (size, total) {
            (2, 21) if self.rules.split_21_is_natural => NATURAL,
            _ if self.rules.is_charlie(size.into()) => CHARLIE,
            _ => total.saturating_sub(16).into(),
        }
    }

    /// Whether a hand that has hit may hit again.
    #[inline]
    pub fn plays_on(&self, hand: usize) -> bool {
        let Node { size, total, .. } = self.hands[hand];
        total < 21 && (self.rules.charlie == 0 || size < self.rules.charlie)
    }

    /// What an unsplit natural wins against a dealer's natural, and against anything else.
    pub fn natural_wins(&self) -> (f64, f64) {
        (self.payoffs[NATURAL][DEALER_NATURAL], self.payoffs[NATURAL][DEALER_BUST])
    }

    #[inline]
    fn stand(&mut self, hand: usize, stake: u8, weight: f64, gone: Gone) {
        let (odds, finish, natural) = (self.ask(gone), self.finish(hand) as u8, self.natural(gone));
        self.standing.push(StandingHand { odds, finish, stake, weight, natural });
    }

    /// `weight_with_natural` is the part of the weight in which the dealer has a natural.
    #[inline]
    fn forfeit(&mut self, lost: f64, stake: f64, weight: f64, weight_with_natural: f64) {
        let played = weight - weight_with_natural;
        self.moments.forfeited += lost * played;
        self.moments.square += lost * lost * played;
        self.moments.wagered += stake * played;
        self.charge_natural(stake, -1.0, weight_with_natural);
    }

    #[inline]
    fn charge_natural(&mut self, stake: f64, payoff: f64, weight: f64) {
        if !self.rules.peeks() {
            self.moments.by_dealer[DEALER_NATURAL] += stake * payoff * weight;
            self.moments.square += (stake * payoff).powi(2) * weight;
            self.moments.wagered += stake * weight;
        }
    }

    /// Plays on every hand that has hit since the last call.
    pub fn play_out(&mut self, beside: Gone, cell: &impl Fn(usize) -> Cell) {
        let may_hit = Actions::default().with(Action::Hit, true);
        for word in 0..self.waiting.len() {
            while self.waiting[word] != 0 {
                let bit = self.waiting[word].trailing_zeros() as usize;
                self.waiting[word] ^= 1 << bit;
                let hand = 64 * word + bit;
                let weight = std::mem::take(&mut self.weights[hand]);
                if weight == 0.0 {
                    continue;
                }
                let action =
                    if self.plays_on(hand) { cell(hand).choose(may_hit) } else { Action::Stand };
                self.act(hand, action, weight, beside);
            }
        }
    }

    /// Ends the pass, and returns its sums.
    pub fn moments(&mut self) -> Moments {
        self.evaluate();
        // By stake, then by finish.
        let mut joint = [[[0.0; 7]; NATURAL + 1]; 2];
        for hand in &self.standing {
            let sums = &mut joint[usize::from(hand.stake - 1)][usize::from(hand.finish)];
            for (sum, chance) in sums.iter_mut().zip(self.odds(hand.odds, hand.natural)) {
                *sum += hand.weight * chance;
            }
        }
        self.standing.clear();
        for (stake, by_finish) in [1.0, 2.0].into_iter().zip(joint) {
            for (payoffs, weights) in self.payoffs.into_iter().zip(by_finish) {
                for (result, payoff) in payoffs[..DEALER_NATURAL].iter().enumerate() {
                    self.moments.by_dealer[result] += stake * payoff * weights[result];
                    self.moments.square += (stake * payoff).powi(2) * weights[result];
                    self.moments.wagered += stake * weights[result];
                }
                self.charge_natural(stake, payoffs[DEALER_NATURAL], weights[DEALER_NATURAL]);
            }
        }
        std::mem::take(&mut self.moments)
    }
}
