//! The returns that are claimed, and which bet each is for.

use super::problem::Claimant;
use super::{Players, Survey};
use crate::analysis::Player;
use crate::game::{Bet, Game};
use crate::record::Percent;
use crate::settings::Table;
use crate::text::{Invalid, joined, unknown};
use crate::verify::ResolvedEpoch;
use std::str::FromStr;

/// Such as `99.52%`, `tie=85.6%` or `all=99%`.
#[derive(Debug, Clone)]
pub struct ClaimedReturn {
    on: ClaimedBet,
    rtp: Percent,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum ClaimedBet {
    MainBet,
    Bet(Bet),
    All,
}

impl FromStr for ClaimedReturn {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let Some((name, rtp)) = text.split_once('=') else {
            return Ok(Self { on: ClaimedBet::MainBet, rtp: text.parse()? });
        };
        let on = match name.trim().parse() {
            Ok(bet) => ClaimedBet::Bet(bet),
            Err(_) if name.trim().eq_ignore_ascii_case("all") => ClaimedBet::All,
            Err(_) => return Err(unknown("bet", name.trim(), &[Bet::WORDS, &["all"]].concat())),
        };
        Ok(Self { on, rtp: rtp.parse()? })
    }
}

pub(super) struct Claims<'a> {
    /// The claims from flags and from the plan.
    pub given: Vec<&'a ClaimedReturn>,
    pub epochs: &'a [ResolvedEpoch<'a>],
    pub survey: &'a Survey,
}

impl Claims<'_> {
    /// Rejects a claim for a bet that no table offers, since it would go untested.
    pub fn check_names(&self) -> Result<(), Invalid> {
        for claim in &self.given {
            let ClaimedBet::Bet(bet) = claim.on else { continue };
            if let Some(first) = self.epochs.first()
                && !self.epochs.iter().any(|epoch| epoch.table.pays.offers(bet))
            {
                let offered = joined(first.table.pays.bets(), ", ");
                invalid!("a return is claimed for {bet}, but this table has only {offered}");
            }
        }
        Ok(())
    }

    /// `None` (the hand) at blackjack. At baccarat, the side that was bet on more often.
    pub fn main_bet(&self, table: &Table) -> Option<Bet> {
        let backs_player = table.game == Game::Baccarat
            && self.survey.times_staked(Bet::Player) > self.survey.times_staked(Bet::Banker);
        let side = Some(Bet::Player).filter(|&bet| backs_player && table.pays.offers(bet));
        Player::choose_bet(table, side).unwrap_or_default()
    }

    /// The bets that were placed or have their own claim: the hand first, then the most frequent.
    pub fn bets_at(&self, table: &Table) -> Vec<Option<Bet>> {
        let (main, times) = (self.main_bet(table), |bet| self.survey.times_staked(bet));
        let is_claimed = |bet| self.own(Some(bet), table).is_some();
        let mut bets: Vec<Bet> =
            table.pays.bets().filter(|&bet| times(bet) > 0 || is_claimed(bet)).collect();
        bets.sort_by_key(|&bet| (std::cmp::Reverse(times(bet)), bet != Bet::Banker));
        let mut bets: Vec<Option<Bet>> = bets.into_iter().map(Some).collect();
        let is_declared =
            self.epochs.iter().any(|epoch| epoch.epoch.header.rest.claimed_rtp.is_some());
        if table.game.has_decisions() {
            bets.insert(0, None);
        } else if main.is_some() && !bets.contains(&main) && (bets.is_empty() || is_declared) {
            bets.push(main);
        }
        bets
    }

    fn highest(&self, is_chosen: impl Fn(ClaimedBet) -> bool) -> Option<&Percent> {
        self.given.iter().filter(|claim| is_chosen(claim.on)).map(|claim| &claim.rtp).max()
    }

    /// A claim that names no bet is for the main bet of the first epoch's game.
    fn own(&self, bet: Option<Bet>, table: &Table) -> Option<&Percent> {
        let is_main = bet == self.main_bet(table) && table.game == self.epochs[0].table.game;
        self.highest(|on| {
            bet.map(ClaimedBet::Bet) == Some(on) || (is_main && on == ClaimedBet::MainBet)
        })
    }

    /// The highest return claimed for a bet. A claim for `all` applies if the bet has none.
    pub fn on(
        &self,
        bet: Option<Bet>,
        player: &Player,
        players: &Players,
    ) -> Option<(Percent, Claimant)> {
        let given =
            self.own(bet, player.table).or_else(|| self.highest(|on| on == ClaimedBet::All));
        let is_here = |epoch: &&ResolvedEpoch| {
            players.at(&epoch.table).is_some_and(|there| std::ptr::eq(there.table, player.table))
        };
        let here = self.epochs.iter().filter(is_here);
        let declared = here.filter_map(|epoch| epoch.epoch.header.rest.claimed_rtp.as_ref()).max();
        match declared.filter(|_| bet == self.main_bet(player.table)) {
            Some(rtp) if Some(rtp) > given => Some((rtp.clone(), Claimant::Records)),
            _ => given.map(|rtp| (rtp.clone(), Claimant::Casino)),
        }
    }
}
