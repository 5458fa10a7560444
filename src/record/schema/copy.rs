//! A second account of a round, such as the ledger's, and where it differs from the round's own.

use crate::core::{ClientSeed, Commitment, Nonce, RecordedCard};
use crate::game::baccarat::Winner;
use crate::game::{Amount, Printed, decimal};
use crate::record::{BetName, Bets, Label, Net, OpaqueJson, Round, Wager, Whole};
use crate::record::{Cards, Side};
use crate::text::{Invalid, joined};
use std::fmt::Display;

packed_record! {
    /// Each field is held against the round's own, which must be there.
    pub struct RoundCopy where validate {
        /// Whose copy it is, such as request or ledger.
        of: String as Label,
        id: OpaqueJson,
        nonce: Nonce as Whole,
        client_seed: ClientSeed,
        commitment: Commitment,
        player: Vec<RecordedCard> as Cards,
        banker: Vec<RecordedCard> as Cards,
        winner: Winner as Side,
        /// All of the round's bets, each with its stake alone.
        bets: Bets,
        wagered: Amount,
        payout: Amount,
        /// The payout less all that was wagered, which may be negative.
        net: Net,
        multiplier: Printed,
        balance: Box<Printed>,
        currency: String as Label,
    }
}

fn validate(copy: &RoundCopy) -> Result<(), Invalid> {
    for (name, wager) in copy.bets.iter().flat_map(Bets::all) {
        if *wager != (Wager { stake: wager.stake.clone(), ..Wager::default() }) {
            invalid!("a copy gives only the stake of {name}; put the rest in the round's own bets");
        }
    }
    Ok(())
}

#[derive(Debug, Clone, PartialEq)]
pub struct Difference {
    pub field: &'static str,
    pub copy: String,
    /// The round's own value, or `None` if the round does not give one.
    pub own: Option<String>,
}

fn differ<T>(
    field: &'static str,
    (copy, own): (&Option<T>, &Option<T>),
    are_same: impl Fn(&T, &T) -> bool,
    spell: impl Fn(&T) -> String,
) -> Option<Difference> {
    let copy = copy.as_ref()?;
    let agrees = own.as_ref().is_some_and(|own| are_same(copy, own));
    (!agrees).then(|| Difference { field, copy: spell(copy), own: own.as_ref().map(spell) })
}

/// For a field whose values are the same if they are spelt the same.
fn differ_in_text<T: Display>(
    field: &'static str,
    both: (&Option<T>, &Option<T>),
) -> Option<Difference> {
    differ(field, both, |one, other| one.to_string() == other.to_string(), T::to_string)
}

fn stakes(bets: &Bets) -> String {
    let spell = |(name, wager): &(BetName, Wager)| match &wager.stake {
        Some(stake) => format!("{name}={}", decimal(&stake.meant())),
        None => name.to_string(),
    };
    joined(bets.all().iter().map(spell), " ")
}

impl RoundCopy {
    pub(crate) fn of(source: &str) -> Self {
        Self { of: Some(source.into()), ..Self::default() }
    }

    /// Refuses a copy with a field that the round lacks, since nothing could check that field.
    pub(crate) fn has_originals_in(&self, round: &Round) -> Result<(), Invalid> {
        let mut all = self.differences_in_deal(round).chain(self.differences_in_money(round));
        match all.find(|difference| difference.own.is_none()) {
            Some(Difference { field: "net", .. }) => {
                invalid!("a copy gives net, so the round needs its own wagered and payout")
            }
            Some(Difference { field, .. }) => {
                invalid!("a copy gives {field}, which the round does not; give it there too")
            }
            None => Ok(()),
        }
    }

    pub fn differences_in_deal(&self, round: &Round) -> impl Iterator<Item = Difference> {
        let spell = |cards: &Vec<RecordedCard>| joined(cards, " ");
        [
            differ_in_text("id", (&self.id, &round.id)),
            differ_in_text("nonce", (&self.nonce, &round.nonce)),
            differ_in_text("client_seed", (&self.client_seed, &round.client_seed)),
            differ_in_text("commitment", (&self.commitment, &round.commitment)),
            differ("player", (&self.player, &round.player), Vec::eq, spell),
            differ("banker", (&self.banker, &round.banker), Vec::eq, spell),
            differ_in_text("winner", (&self.winner, &round.winner)),
        ]
        .into_iter()
        .flatten()
    }

    pub fn differences_in_money(&self, round: &Round) -> impl Iterator<Item = Difference> {
        let same_stakes = |one: &Bets, other: &Bets| stakes(one) == stakes(other);
        let same_name = |one: &String, other: &String| one.eq_ignore_ascii_case(other);
        let amounts = |field, both| differ(field, both, Amount::is_same_as, Amount::to_string);
        let printed = |field, copy: Option<&Printed>, own: Option<&Printed>| {
            let [copy, own] = [copy, own].map(|printed| printed.map(|it| it.amount.clone()));
            differ(field, (&copy, &own), Amount::is_same_as, Amount::to_string)
        };
        [
            differ("bets", (&self.bets, &round.bets), same_stakes, stakes),
            amounts("wagered", (&self.wagered, &round.wagered)),
            amounts("payout", (&self.payout, &round.payout)),
            self.difference_in_net(round),
            printed("multiplier", self.multiplier.as_ref(), round.multiplier.as_ref()),
            printed("balance", self.balance.as_deref(), round.balance.as_deref()),
            differ("currency", (&self.currency, &round.currency), same_name, String::clone),
        ]
        .into_iter()
        .flatten()
    }

    fn difference_in_net(&self, round: &Round) -> Option<Difference> {
        let (net, own) = (self.net.as_ref()?, round.wagered.as_ref().zip(round.payout.as_ref()));
        if own.is_some_and(|(wagered, payout)| net.is_between(wagered, payout)) {
            return None;
        }
        let own = own.map(|(wagered, payout)| decimal(&(payout.meant() - wagered.meant())));
        Some(Difference { field: "net", copy: net.amount().to_string(), own })
    }
}
