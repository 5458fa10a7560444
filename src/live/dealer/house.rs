//! The table's accounts and sessions, and the file in which they outlive the process.

use super::account::Account;
use crate::destination::Destination;
use crate::game::{Amount, Rounding, fraction};
use crate::live::log_file::LogFile;
use crate::live::protocol::{Hello, Method, PROTOCOL, TableAnswer, TableRequest};
use crate::live::random_hex;
use crate::record::{Header, parse_json};
use crate::settings::Table;
use crate::text::{Invalid, joined};
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::HashMap;

const ACCOUNTS: [&str; 2] = ["first", "second"];
const FORMAT: &str = "bjverify-dealer/1";

pub struct House<'a> {
    table: &'a Table,
    hello: Hello,
    accounts: Vec<Account<'a>>,
    /// The index of each token's account. Sessions are not saved to the file.
    sessions: HashMap<String, usize>,
    file: Option<LogFile>,
}

/// The first line of the file. All else follows from the secret and the changes.
#[derive(Serialize, Deserialize)]
struct StateHeader {
    format: String,
    table: Header,
    secret: String,
}

/// Each further line.
#[derive(Serialize, Deserialize)]
struct StateChange {
    account: usize,
    request: TableRequest,
}

fn hello(table: &Table) -> Hello {
    let step = match &table.pays.rounding {
        Rounding::None => fraction(1, 100_u8),
        Rounding::Down(unit) | Rounding::Nearest(unit) => unit.clone().max(fraction(1, 100_u8)),
    };
    let said = Header::of_table(table);
    let bets = table.pays.bets_before_deal();
    Hello {
        protocol: PROTOCOL.into(),
        profile: Some(table.profile.label()),
        game: table.game,
        accounts: ACCOUNTS.map(String::from).into(),
        currency: Some("chips".into()),
        min_stake: Amount::of(step.clone()),
        max_stake: Amount::of(&step * fraction(100_000, 1_u8)),
        stake_step: Amount::of(step),
        bets: bets.map(|bet| bet.to_string()).collect(),
        decks: said.decks,
        rules: said.rules,
    }
}

impl<'a> House<'a> {
    /// Every server seed follows from `secret`.
    pub fn new(table: &'a Table, secret: &str) -> Result<Self, Invalid> {
        let open = |name| Account::new(table, name, secret);
        let accounts = ACCOUNTS.into_iter().map(open).collect::<Result<_, _>>()?;
        Ok(Self { table, hello: hello(table), accounts, sessions: HashMap::new(), file: None })
    }

    /// Restores the house from its state file, or starts a new one if the file is empty.
    pub fn kept_in(state: &Destination, table: &'a Table, secret: &str) -> Result<Self> {
        let mut file = LogFile::open(state)?;
        // A dealer whose client was killed may still be writing its last line.
        file.file.lock().with_context(|| format!("cannot lock {}", state.path().display()))?;
        let mut kept: Option<Self> = None;
        file.replay(r#"{"account":"#, |line| {
            let Some(house) = &mut kept else {
                let opening = parse_json::<StateHeader>(line).ok().filter(|it| it.format == FORMAT);
                let opening = opening.context("this is no dealer's state; name a new file")?;
                ensure!(opening.table == Header::of_table(table), "this is the state of another table; give the same flags as before, or a new file");
                kept = Some(Self::new(table, &opening.secret)?);
                return Ok(());
            };
            let StateChange { account, request } = parse_json(line)?;
            let account = house.accounts.get_mut(account).context("there is no such account")?;
            account.change(&request, &house.hello)?;
            Ok(())
        })?;
        let house = match kept {
            Some(house) => house,
            None => {
                let (format, secret) = (FORMAT.into(), secret.to_string());
                let opening = StateHeader { format, table: Header::of_table(table), secret };
                file.append(&serde_json::to_string(&opening)?)?;
                Self::new(table, &opening.secret)?
            }
        };
        Ok(Self { file: Some(file), ..house })
    }

    /// A refusal is an `Ok`. An `Err` is the house's own failure, such as a full disk.
    pub fn answer(&mut self, mut request: TableRequest) -> Result<TableAnswer> {
        let token = request.params.shift_remove("session").unwrap_or_default();
        let token = token.as_str().unwrap_or_default();
        let result = match (request.method, self.sessions.get(token).copied()) {
            (Method::Hello, _) => Ok(json!(self.hello)),
            (Method::Login, _) => self.login(&request),
            (_, None) => Err(Invalid::new("there is no such session; log in")),
            (Method::Logout, Some(_)) => {
                self.sessions.remove(token);
                Ok(json!({}))
            }
            (Method::Bet | Method::Act | Method::Rotate, Some(account)) => {
                let result = self.accounts[account].change(&request, &self.hello);
                if let (Ok(_), Some(file)) = (&result, &mut self.file) {
                    file.append(&serde_json::to_string(&StateChange { account, request })?)?;
                }
                result
            }
            (Method::Balance, Some(account)) => Ok(self.accounts[account].balance()),
            (Method::Seeds, Some(account)) => self.accounts[account].seeds(),
            (Method::Revealed, Some(account)) => self.accounts[account].revealed(&request),
            (Method::Current, Some(account)) => Ok(self.accounts[account].current()),
            (Method::Last, Some(account)) => Ok(self.accounts[account].last()),
        };
        Ok(result.map_or_else(
            |Invalid { message: why, .. }| TableAnswer::Refused(why),
            TableAnswer::Done,
        ))
    }

    fn login(&mut self, request: &TableRequest) -> Result<Value, Invalid> {
        let name = request.params.get("account").and_then(Value::as_str);
        let Some(account) = ACCOUNTS.iter().position(|&known| Some(known) == name) else {
            invalid!("the accounts at {} are {}", self.table.title(), joined(ACCOUNTS, " and "));
        };
        let token = random_hex(32)?;
        self.sessions.insert(token.clone(), account);
        Ok(json!({"session": token}))
    }
}
