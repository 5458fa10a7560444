//! A round as the player saw it: the decisions, and the money won or lost.

use crate::game::blackjack::{Action, BoxPlace};
use crate::game::{Amount, Bet, Dealt, Fraction, Halt, Moment, Played, RoundClaim};
use crate::record::{Evidence, Net, RecordedMoney};
use crate::settings::Table;
use crate::verify::round::{RoundResult, stakes};
use crate::verify::{Question, Reason, VerifiedRound, search};
use std::borrow::Cow;

/// Available whether or not the seeds deal the recorded cards.
pub struct PlayerView<'a> {
    evidence: Evidence<'a>,
    result: Cow<'a, RoundResult>,
    pub table: &'a Table,
}

/// What a round did to the player's money.
#[derive(Debug, Clone, borsh::BorshSerialize, borsh::BorshDeserialize)]
pub struct RoundMoney {
    /// The main blackjack bet, or 1 if the record gives no stake.
    pub initial_bet: Fraction,
    pub has_stake: bool,
    /// The bets other than the hands, including insurance.
    pub bets: Vec<(Bet, Fraction)>,
    pub wagered: Fraction,
    /// Based on what was paid or, if the record does not say, on what was due.
    pub net: Fraction,
    /// What was paid above what was due, and so negative for a short payout.
    pub overpaid: Fraction,
}

impl<'a> VerifiedRound<'a> {
    pub fn player_view(&self) -> PlayerView<'a> {
        let table = self.terms.table;
        let mut evidence = Evidence::of(&self.stored.round, table);
        let result = match self.cards_match {
            // The replay stopped at the first wrong card, so replay the round without a shoe.
            Some(false) => {
                // The dealer may have drawn for another box.
                if let (RoundClaim::Blackjack(claim), true) = (&mut evidence.claim, self.is_box) {
                    claim.among_boxes =
                        Some(BoxPlace { deal: table.rules.deal, boxes: (0, 0), cards: (0, 0) });
                }
                Cow::Owned(search::judge_round(&evidence, Err(Reason::NoSeed), self.terms))
            }
            _ => Cow::Borrowed(self.result),
        };
        PlayerView { evidence, result, table }
    }

    /// Each play that the record allows for, if it allows for several.
    pub fn plays(&self, player_view: &PlayerView) -> Vec<PlayerView<'a>> {
        let table = self.terms.table;
        if self.is_box || player_view.evidence.claim.interpretations(&table.rules).len() == 1 {
            return Vec::new();
        }
        let shoe = self.shoe.filter(|_| self.cards_match == Some(true)).ok_or(Reason::NoSeed);
        let dealt = shoe.map(|shoe| Dealt { shoe, start: self.result.start });
        let view = |result| {
            let evidence = Evidence::of(&self.stored.round, table);
            PlayerView { evidence, result: Cow::Owned(result), table }
        };
        let results = search::best_results(&player_view.evidence, dealt, self.terms);
        results.into_iter().map(view).collect()
    }
}

impl PlayerView<'_> {
    /// `None` for cards not assigned to hands, and for play that is illegal or unfinished.
    pub fn played(&self) -> Option<&Played> {
        self.result.replay.played().filter(|_| !self.result.play.fails())
    }

    pub fn decisions(&self) -> Vec<Moment> {
        let Evidence { claim, listed, .. } = &self.evidence;
        claim.decisions(self.result.interpretation, &self.table.rules, listed)
    }

    /// Whether this action is only inferred from a low payout.
    pub fn is_guessed(&self, action: Action) -> bool {
        let guesses_double = self.result.money.checked.question() == Some(&Question::Doubled);
        self.result.interpretation.on_insurance == Some(action)
            || (action == Action::Double && guesses_double)
    }

    /// Blackjack's first bet, which the player chose before seeing a card.
    pub fn initial_bet(&self) -> Option<Fraction> {
        stakes::initial_bet(&self.evidence.money, self.played()?.with_hands()?, self.table)
    }

    /// `None` unless every stake is known, with its odds and its outcome.
    pub fn account(&self) -> Option<RoundMoney> {
        let mut money = &self.evidence.money;
        let Some(played) = self.played() else { return self.account_at_the_peek(money) };
        let (no_money, mut has_stake) = (RecordedMoney::default(), true);
        let mut initial_bet = Fraction::ZERO;
        if let Some(round) = played.with_hands() {
            match stakes::initial_bet(money, round, self.table) {
                Some(bet) => initial_bet = bet,
                None => (initial_bet, has_stake, money) = (Fraction::ONE, false, &no_money),
            }
        }
        let stakes = stakes::list(money, Some(&initial_bet), Some(played), self.table);
        let mut bets = Vec::new();
        for stake in &stakes {
            match stake.on {
                stakes::StakedOn::Hand => {}
                stakes::StakedOn::Bet(bet) => bets.push((bet, stake.amount.clone()?)),
                stakes::StakedOn::Unknown => return None,
            }
        }
        let returned = |sum: Fraction, stake: &stakes::Stake| {
            let due = || Some(stake.due.as_ref().ok()?.amount.clone());
            Some(sum + stake.paid.map(Amount::meant).or_else(due)?)
        };
        let paid = match stakes::paid_in_all(money, &stakes) {
            Some(paid) => paid.meant(),
            None => stakes.iter().try_fold(Fraction::ZERO, returned)?,
        };
        let wagered = stakes::wagered(&stakes).filter(|_| !stakes.is_empty())?;
        let due =
            |sum: Fraction, stake: &stakes::Stake| Some(sum + &stake.due.as_ref().ok()?.amount);
        let in_doubt = (!self.result.money.checked.is_passed())
            .then(|| stakes.iter().try_fold(Fraction::ZERO, due));
        let overpaid = in_doubt.flatten().map_or(Fraction::ZERO, |due| &paid - due);
        let net = paid - &wagered;
        // With no stake, the round counts as what was due. That must not turn a recorded loss into a win.
        let is_belied = !has_stake
            && net >= Fraction::ZERO
            && self.evidence.money.net.is_some_and(Net::is_loss);
        (!is_belied).then_some(RoundMoney { initial_bet, has_stake, bets, net, wagered, overpaid })
    }

    /// A round ended by an unseen dealer blackjack is a loss. Omitting those would overstate luck.
    fn account_at_the_peek(&self, money: &RecordedMoney) -> Option<RoundMoney> {
        let is_insured = self.decisions().iter().any(|(_, action)| *action == Action::Insurance);
        let is_unseen = self.result.replay.halt() == Some(&Halt::Unseen);
        if !is_unseen || !money.bets.is_empty() || is_insured {
            return None;
        }
        let wagered = money.stake.or(money.wagered)?.meant();
        let (initial_bet, net) = (wagered.clone(), money.payout?.meant() - &wagered);
        let (bets, overpaid) = (Vec::new(), Fraction::ZERO);
        Some(RoundMoney { initial_bet, has_stake: true, bets, wagered, net, overpaid })
    }
}
