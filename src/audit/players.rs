//! The simulated player of each table in the input, for the simulations and the screens.

use crate::analysis::{Player, Strategy};
use crate::game::Bet;
use crate::settings::Table;
use crate::verify::ResolvedEpoch;

pub struct Players<'a>(pub Vec<Player<'a>>);

impl<'a> Players<'a> {
    /// No single casino has more tables than this, so any further ones get no player.
    const MOST: usize = 8;

    /// With no `strategy`, blackjack is played by the table's basic strategy.
    pub fn new(
        epochs: &'a [ResolvedEpoch],
        bets_at: impl Fn(&Table) -> Vec<Option<Bet>>,
        strategy: Option<&Strategy>,
    ) -> Self {
        let mut players = Self(Vec::new());
        for table in epochs.iter().map(|epoch| &*epoch.table) {
            if players.at(table).is_some() || players.0.len() == Self::MOST {
                continue;
            }
            let bets = bets_at(table);
            if !bets.is_empty() {
                let basic = Strategy::basic(&table.rules);
                players.0.push(Player::new(table, &bets, strategy.unwrap_or(&basic)));
            }
        }
        players
    }

    pub fn at(&self, table: &Table) -> Option<&Player<'a>> {
        let plays_alike = |one: &Table| {
            (&one.scheme, one.rules, &one.pays, one.burn, one.cut)
                == (&table.scheme, table.rules, &table.pays, table.burn, table.cut)
        };
        self.0.iter().find(|player| std::ptr::eq(player.table, table) || plays_alike(player.table))
    }
}
