//! An adapter, and the table that it says it serves.

use super::adapter::{Adapter, Session};
use super::pace::Pace;
use super::protocol::{Hello, Method, PROTOCOL};
use crate::analysis::Player;
use crate::core::Decks;
use crate::deal::Stakes;
use crate::fix::UserOption;
use crate::game::{Bet, Chart, Fraction};
use crate::profile::{Cut, Key, Origin, Profile};
use crate::record::Header;
use crate::settings::{Conflict, SettingOverrides, Table};
use crate::text::{Invalid, joined, quoted};
use std::ffi::OsString;
use std::sync::Arc;

pub struct Connection {
    pub(super) adapter: Adapter,
    pub(super) hello: Hello,
    pub table: Table,
    /// Without a profile, `table` has only the usual rules to play by, and its scheme means nothing.
    pub has_profile: bool,
    pub(super) given: SettingOverrides,
    pub(super) chart: Chart,
    /// The account that is played.
    pub(super) account: String,
    /// The bets that the table offers and the profile, if there is one, prices. Insurance is not among them.
    pub(super) bets: Vec<Bet>,
}

/// Why there is no connection, and the end of the adapter's standard error.
pub type ConnectError = (Invalid, Vec<String>);

fn greet(adapter: &mut Adapter) -> Result<Hello, Invalid> {
    let result = adapter.call(None, &Method::Hello.into())?.result(Method::Hello)?;
    if result["protocol"] != PROTOCOL {
        let protocol = quoted(&result["protocol"].to_string());
        invalid!("the adapter's protocol is {protocol}, and not {PROTOCOL}");
    }
    let hello: Hello = super::protocol::read(Method::Hello, &result)?;
    if hello.stake_step.value.is_zero() || hello.min_stake.value > hello.max_stake.value {
        invalid!("the adapter's stakes, {}, allow no bet", hello.limits());
    }
    Ok(hello)
}

/// The usual rules, for a table that has no profile. It has the name that `identify` gives a new profile.
fn stand_in_profile(hello: &Hello) -> Result<Arc<Profile>, Invalid> {
    let arrange = match hello.decks {
        Some(Decks::Finite(_)) => "backward",
        Some(Decks::Infinite) | None => "independent",
    };
    let text = format!("[scheme]\narrange = '{arrange}'\ndeck = 'by suit SHDC'");
    Profile::parse(hello.profile.as_deref().unwrap_or("custom"), &text).map(Arc::new)
}

fn table_of(hello: &Hello, given: &SettingOverrides) -> Result<Table, Invalid> {
    let declared_header = Header {
        profile: hello.profile.clone(),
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
    Ok(table)
}

pub(super) fn no_price_for(bet: Bet) -> String {
    format!(
        "the table offers {bet}, but the profile has no price for it; add pays.{bet} to the profile"
    )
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
        mut given: SettingOverrides,
        account: Option<&str>,
        pace: Pace,
    ) -> Result<Self, ConnectError> {
        let mut adapter = Adapter::start(command, pace).map_err(|cause| (cause, Vec::new()))?;
        let hello = greet(&mut adapter).map_err(|cause| (cause, adapter.log()))?;
        let without_log = |cause| (cause, Vec::new());
        let is_built_in = |name: &String| Profile::built_in(name).is_ok();
        let has_profile =
            given.profile.is_some() || hello.profile.as_ref().is_some_and(is_built_in);
        if !has_profile {
            given.profile = Some(stand_in_profile(&hello).map_err(without_log)?);
        }
        let table = table_of(&hello, &given).map_err(|cause| (cause, adapter.log()))?;
        let account = choose_account(&hello, account).map_err(without_log)?;
        let can_be_checked = |&bet: &Bet| !has_profile || table.pays.offers(bet);
        let bets = hello.known_bets().filter(can_be_checked).collect();
        let chart = Chart::basic(&table.rules);
        Ok(Self { chart, adapter, hello, table, has_profile, given, account, bets })
    }

    /// A probe verifies its own rounds, so it cannot do without a profile.
    pub fn require_profile(&self) -> Result<(), Invalid> {
        if !self.has_profile {
            invalid!(fix: UserOption::Profile, "no profile is built in for this table. Give its profile file, which `bjverify identify` writes from a short `bjverify capture`");
        }
        Ok(())
    }

    /// The header that names this table in a record.
    pub(super) fn header(&self) -> Header {
        let header = Header::of_table(&self.table);
        let is_made_up = !self.has_profile && self.table.origin(Key::Decks) == Origin::Assumed;
        Header { decks: header.decks.filter(|_| !is_made_up), ..header }
    }

    /// Where no profile says so, a round with a position shows that a shoe deals many rounds. A
    /// capture never needs to know where the cut card lies.
    pub(super) fn note_position(&mut self) {
        if !self.has_profile {
            self.table.settings.cut = Cut::Percent(50);
        }
    }

    /// The bets that the table offers, and that the profile has no price for.
    pub fn unpriced_bets(&self) -> impl Iterator<Item = Bet> {
        self.hello.known_bets().filter(|bet| !self.bets.contains(bet))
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

    pub fn side_bets(&self) -> impl Iterator<Item = Bet> {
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
