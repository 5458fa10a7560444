//! The simulated player of each table in the input, for the simulations and the screens.

use crate::analysis::{Player, Strategy};
use crate::game::Bet;
use crate::settings::Table;
use crate::verify::ResolvedEpoch;

pub struct Players<'a> {
    pub all: Vec<Player<'a>>,
    /// Whether the input has more than [`Self::MOST`] tables, so that some have no player.
    pub has_too_many_tables: bool,
}

impl<'a> Players<'a> {
    /// Each table's exact return takes some milliseconds, and a file could declare any number.
    pub const MOST: usize = 200;
    /// Each table's simulations take some seconds.
    pub const MOST_SIMULATED: usize = 8;

    /// With no `strategy`, blackjack is played by the table's basic strategy.
    pub fn new(
        epochs: &'a [ResolvedEpoch],
        bets_at: impl Fn(&Table) -> Vec<Option<Bet>>,
        strategy: Option<&Strategy>,
    ) -> Self {
        let mut players = Self { all: Vec::new(), has_too_many_tables: false };
        for table in epochs.iter().map(|epoch| &*epoch.table) {
            if players.at(table).is_some() {
                continue;
            }
            let bets = bets_at(table);
            if bets.is_empty() {
                continue;
            }
            if players.all.len() == Self::MOST {
                players.has_too_many_tables = true;
                break;
            }
            let basic = Strategy::basic(&table.rules);
            players.all.push(Player::new(table, &bets, strategy.unwrap_or(&basic)));
        }
        players
    }

    pub fn at(&self, table: &Table) -> Option<&Player<'a>> {
        let plays_alike = |one: &Table| {
            (&one.scheme, one.rules, &one.pays, one.burn, one.cut)
                == (&table.scheme, table.rules, &table.pays, table.burn, table.cut)
        };
        self.all
            .iter()
            .find(|player| std::ptr::eq(player.table, table) || plays_alike(player.table))
    }
}
