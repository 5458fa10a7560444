//! An adapter, and the table that it says it serves.

use super::adapter::{Adapter, Session};
use super::pace::Pace;
use super::protocol::{Hello, Method, PROTOCOL};
use crate::analysis::Player;
use crate::deal::Stakes;
use crate::fix::UserOption;
use crate::game::{Bet, Chart, Fraction};
use crate::profile::Profile;
use crate::record::Header;
use crate::settings::{Conflict, SettingOverrides, Table};
use crate::text::{Invalid, joined, quoted};
use std::ffi::OsString;

pub struct Connection {
    pub(super) adapter: Adapter,
    pub(super) hello: Hello,
    pub table: Table,
    pub(super) given: SettingOverrides,
    pub(super) chart: Chart,
    /// The account that is played.
    pub(super) account: String,
    /// The bets that the table offers and the profile prices, insurance aside.
    pub(super) bets: Vec<Bet>,
}

/// Why there is no connection, and the end of the adapter's standard error.
pub type ConnectError = (Invalid, Vec<String>);

fn greet(adapter: &mut Adapter, given: &SettingOverrides) -> Result<(Hello, Table), Invalid> {
    let result = adapter.call(None, &Method::Hello.into())?.result(Method::Hello)?;
    if result["protocol"] != PROTOCOL {
        let protocol = quoted(&result["protocol"].to_string());
        invalid!("the adapter's protocol is {protocol}, and not {PROTOCOL}");
    }
    let hello: Hello = super::protocol::read(Method::Hello, &result)?;
    if hello.stake_step.value.is_zero() || hello.min_stake.value > hello.max_stake.value {
        invalid!("the adapter's stakes, {}, allow no bet", hello.limits());
    }
    if given.profile.is_none() && Profile::built_in(&hello.profile).is_err() {
        invalid!(fix: UserOption::Profile, "the table's profile {} is not built in; give its file", quoted(&hello.profile));
    }
    let declared_header = Header {
        profile: Some(hello.profile.clone()),
        game: Some(hello.game),
        decks: hello.decks,
        rules: hello.rules.clone(),
        ..Header::default()
    };
    let table = given.table_for(&declared_header.declared())?;
    if let Some(Conflict { about, declared, in_force, origin }) = table.conflicts.first() {
        invalid!(
            "the adapter says that {about} is {declared}, but {in_force} is {origin}; correct the adapter, or the profile, game or rules that you gave"
        );
    }
    Ok((hello, table))
}

fn choose_account(hello: &Hello, wanted: Option<&str>) -> Result<String, Invalid> {
    match (wanted, hello.accounts.first()) {
        (_, None) => invalid!("the adapter names no account"),
        (None, Some(first)) => Ok(first.clone()),
        (Some(name), _) if hello.accounts.iter().any(|account| account == name) => Ok(name.into()),
        (Some(name), _) => invalid!(
            "the adapter has no account {}, only {}",
            quoted(name),
            joined(&hello.accounts, ", ")
        ),
    }
}

impl Connection {
    pub fn open(
        command: &[OsString],
        given: SettingOverrides,
        account: Option<&str>,
        pace: Pace,
    ) -> Result<Self, ConnectError> {
        let mut adapter = Adapter::start(command, pace).map_err(|cause| (cause, Vec::new()))?;
        let (hello, table) = greet(&mut adapter, &given).map_err(|cause| (cause, adapter.log()))?;
        let account = choose_account(&hello, account).map_err(|cause| (cause, Vec::new()))?;
        let is_offered = |bet: &Bet| hello.bets.iter().any(|name| name.parse() == Ok(*bet));
        let bets =
            table.pays.bets().filter(|&bet| bet != Bet::Insurance).filter(is_offered).collect();
        Ok(Self { chart: Chart::basic(&table.rules), adapter, hello, table, given, account, bets })
    }

    /// The end of the adapter's standard error.
    pub fn log(&self) -> Vec<String> {
        self.adapter.log()
    }

    pub(super) fn login(&mut self) -> Result<Session, Invalid> {
        self.adapter.login(&self.account)
    }

    pub fn least_stake(&self) -> Fraction {
        let step = self.hello.stake_step.meant();
        (&step * (self.hello.min_stake.meant() / &step).ceil()).max(step)
    }

    /// At baccarat, the banker bet or else the first bet offered. At blackjack `None`: the hand.
    pub(super) fn main_bet(&self) -> Result<Option<Bet>, Invalid> {
        match (Player::choose_bet(&self.table, None)?, self.bets.first()) {
            (Some(usual), Some(&first)) if !self.bets.contains(&usual) => Ok(Some(first)),
            (usual, _) => Ok(usual),
        }
    }

    pub(super) fn side_bets(&self) -> impl Iterator<Item = Bet> {
        self.bets.iter().copied().filter(|bet| bet.is_side_bet())
    }

    /// The main bet and these others, each at this stake.
    pub(super) fn stakes(
        &self,
        stake: &Fraction,
        others: impl IntoIterator<Item = Bet>,
    ) -> Result<Stakes, Invalid> {
        let bets: std::collections::BTreeSet<Bet> =
            others.into_iter().chain(self.main_bet()?).collect();
        Ok(Stakes::level(stake, bets))
    }

    /// Whether each seed pair may deal only one round.
    pub(super) fn deals_once(&self) -> bool {
        !self.table.scheme.has_nonce() || self.table.shoe_limit == 1
    }

    /// Whether each round uses up one nonce.
    pub(super) fn counts_rounds(&self) -> bool {
        self.table.scheme.has_nonce() && !self.has_long_shoes()
    }

    pub(super) fn has_long_shoes(&self) -> bool {
        self.table.cut_place().is_some()
    }
}
