//! Long histories, dealt once into the benchmarks' folder.

use crate::measure::Bench;
use bjverify::analysis::stock_seeds;
use bjverify::deal::{Dealer, Decisions, Stakes};
use bjverify::fast::Shuffler;
use bjverify::game::{Bet, Chart, fraction};
use bjverify::profile::Profile;
use bjverify::record::{Header, Round};
use bjverify::settings::SettingOverrides;
use serde_json::{Value, json};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::ops::ControlFlow;

/// Seed pairs of so many rounds each, played by basic strategy with these side bets.
pub fn dealt(
    profile: &str,
    side_bets: &[Bet],
    pairs: u64,
    rounds: u64,
) -> impl Iterator<Item = Value> + use<> {
    let given = SettingOverrides {
        profile: Profile::built_in(profile).ok(),
        ..SettingOverrides::default()
    };
    let (table, side_bets) = (given.table().unwrap(), side_bets.to_vec());
    let (blank, chart) = (Header::of_table(&table), Chart::basic(&table.rules));
    (0..pairs).map(move |pair| {
        let (server, public) = stock_seeds(&table, &pair.to_string()).unwrap();
        let seeds = table.seed_pair(&server, &public).unwrap();
        let stakes = Stakes::level(&fraction(1, 10), side_bets.iter().copied());
        let dealer =
            Dealer { table: &table, decisions: Decisions::Chart(Box::new(chart.clone())), stakes };
        let mut shuffler = Shuffler::new(&table.scheme, &seeds);
        let mut played: Vec<Round> = Vec::new();
        shuffler.each((table.first_nonce..).take(rounds as usize), 32, |shoe, nonce| {
            played.extend(dealer.deal(nonce, shoe, false).unwrap());
            ControlFlow::Continue(())
        });
        let mut epoch = json!(Header {
            commitment: table.commitment(&server, &public).ok(),
            server_seed: Some(server),
            client_seed: public.client,
            ..blank.clone()
        });
        epoch["rounds"] = json!(played);
        epoch
    })
}

/// Each round with its seeds, as a record of its own.
pub fn flat(mut epoch: Value) -> impl Iterator<Item = Value> {
    let rounds = epoch.as_object_mut().unwrap().remove("rounds");
    let Some(Value::Array(rounds)) = rounds else { panic!("an epoch has a list of rounds") };
    rounds.into_iter().map(move |round| {
        let mut record = epoch.as_object().unwrap().clone();
        record.extend(round.as_object().unwrap().clone());
        Value::Object(record)
    })
}

impl Bench {
    /// Writes a file unless an earlier run has, and gives its name.
    pub fn file<'a>(&self, name: &'a str, write: impl FnOnce(&mut dyn Write)) -> &'a str {
        let (path, draft) = (self.folder.join(name), self.folder.join("draft"));
        if !path.exists() {
            let mut out = BufWriter::new(File::create(&draft).unwrap());
            write(&mut out);
            out.flush().unwrap();
            std::fs::rename(draft, path).unwrap();
        }
        name
    }

    pub fn json_lines<'a>(&self, name: &'a str, records: impl Iterator<Item = Value>) -> &'a str {
        self.file(name, |out| records.for_each(|record| writeln!(out, "{record}").unwrap()))
    }
}
