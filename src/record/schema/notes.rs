//! What sets a person's notes apart from a casino's record.

use super::column::{Meaning, Renaming};
use crate::game::Printed;
use crate::record::{Label, Net, Round, Truth, Whole, in_json};

keywords! {
    /// Who wrote a round down.
    pub enum Source {
        /// Exact. A round that names no source is the casino's.
        Casino = "casino",
        /// True, but perhaps partial, rounded or in shorthand.
        Person = "person",
    }
}

keywords! {
    /// How a column of profits shows a loss, if not with a minus sign.
    pub enum ProfitStyle { WinsOnly = "wins_only", Unsigned = "unsigned" }
}

in_json!(Source, ProfitStyle);

packed_record! {
    /// Where and how a round was written down.
    pub struct Noted {
        /// The decimals to which bets were written. With two or more, they may have been rounded.
        stake_decimals: u64 as Whole,
        /// The same for payouts and profits.
        payout_decimals: u64 as Whole,
        profit: ProfitStyle,
        /// How many rows the round took, if several. Its payout is their sum.
        rows: u64 as Whole,
        /// How many more rows it took that give no payout.
        blank_rows: u64 as Whole,
        /// How many of its rows give the same bet, each for a hand of a split.
        stake_rows: u64 as Whole,
        /// Rounds with the same number come from one table, and so share the meaning of each column.
        table: u64 as Whole,
        /// The heading over the stake, if that column could also be the total bet.
        stake_column: String as Label,
        /// The heading over the payout or the profit, if that column could be either.
        payout_column: String as Label,
        /// The player's own number for a round that has no nonce, and the heading over it.
        counter: u64 as Whole,
        counter_column: String as Label,
        /// The name of the workbook's sheet.
        sheet: String as Label,
        /// Whether the row is hidden in its sheet.
        hidden: bool as Truth,
    }
}

impl Noted {
    /// The precision of a round that was typed with these bets and payouts.
    pub fn typed<'a>(
        stakes: impl IntoIterator<Item = &'a Printed>,
        payouts: impl IntoIterator<Item = &'a Printed>,
    ) -> Self {
        let decimals = |amount: &Printed| u64::from(amount.decimals);
        Self {
            stake_decimals: stakes.into_iter().map(decimals).filter(|&it| it >= 2).min(),
            payout_decimals: payouts.into_iter().map(decimals).filter(|&it| it >= 2).min(),
            ..Self::default()
        }
    }

    /// The heading of the column that could have this meaning.
    pub fn heading_for(&self, meaning: Meaning) -> Option<&str> {
        if meaning.is_staked() {
            self.stake_column.as_deref()
        } else {
            self.payout_column.as_deref()
        }
    }
}

impl Round {
    pub fn is_notes(&self) -> bool {
        self.source == Some(Source::Person)
    }

    pub fn table(&self) -> Option<u64> {
        self.noted.as_ref()?.table
    }

    /// The round as it is stored. `is_exact` reads notes as the casino's own statement.
    pub(crate) fn into_meant(mut self, is_exact: bool, renamings: &[Renaming]) -> Self {
        // Earlier releases marked a sheet's rows with these two fields.
        if self.unmarked_play.take() == Some(true) {
            self.source = Some(Source::Person);
        }
        if self.vague_stake.take() == Some(true) {
            self.noted.get_or_insert_default().stake_column = Some("Bet".into());
        }
        self.edit_each_box(|own| own.into_meant(is_exact, renamings));
        for (heading, meaning) in renamings.iter().filter_map(Renaming::meaning) {
            let own = self.noted.as_ref().and_then(|noted| noted.heading_for(meaning));
            if own.is_some_and(|own| own.eq_ignore_ascii_case(heading.trim())) {
                self.read_column_as(meaning);
            }
        }
        self.source.take_if(|_| is_exact);
        if self.is_notes() {
            let of_hands = self.hands.iter_mut().flatten().map(|hand| &mut hand.cards);
            let others = [&mut self.dealer, &mut self.player, &mut self.banker, &mut self.cards];
            for card in of_hands.chain(others).flatten().flatten() {
                *card = card.as_noted();
            }
        } else if let Some(noted) = &mut self.noted {
            // A casino's payout is what came back, but its API may not say which bet an amount is.
            noted.payout_column = None;
            noted.stake_column.take_if(|_| is_exact);
        }
        self
    }

    /// Settles what a column means, and moves its amount to the field for that.
    pub fn read_column_as(&mut self, meaning: Meaning) {
        self.edit_each_box(|mut own| {
            own.read_column_as(meaning);
            own
        });
        let Some(noted) = self.noted.as_mut().filter(|it| it.heading_for(meaning).is_some()) else {
            return;
        };
        if meaning.is_staked() {
            noted.stake_column = None;
            if meaning == Meaning::Wagered {
                let rows = noted.stake_rows.unwrap_or(1);
                self.wagered = self.stake.take().map(|stake| stake.times(rows));
            }
            return;
        }
        noted.payout_column = None;
        match (self.payout.take(), meaning) {
            (Some(payout), Meaning::Payout) => self.payout = Some(payout),
            (None, Meaning::Payout) => {
                self.payout = self.net.take_if(|net| !net.is_loss()).map(|net| net.amount());
            }
            // The round has a column of profits too, which says the same.
            (Some(_), _) if self.net.is_some() => {}
            (payout, _) => {
                self.net = self.net.take().or(payout.map(|gain| Box::new(Net::of(gain))));
                noted.profit = meaning.profit_style();
            }
        }
    }
}
