use super::Context;
use super::flags::TableFlags;
use crate::destination::OutputKind;
use crate::live::dealer::{House, serve};
use crate::live::random_hex;
use crate::verdict::Verdict;
use anyhow::Result;
use std::io::{self, IsTerminal};
use std::path::PathBuf;

const EXAMPLE: &str = r#"Example:
  echo '{"jsonrpc": "2.0", "id": 1, "method": "hello"}' | bjverify dealer --profile liqd"#;

/// Run an honest table with play money, to try out capture, probe or an adapter
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE, mut_arg("profile", |arg| arg.help("The casino: a name that `bjverify profiles` lists, or a profile file [default: v1]")))]
pub struct DealerArgs {
    /// Keep the wallets, seeds and rounds in this file, so that the table can be restarted
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Make every server seed from this text [default: a random one]
    #[arg(long, value_name = "TEXT")]
    secret: Option<String>,
    #[command(flatten)]
    table: TableFlags,
}

impl DealerArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.given(&mut context.files)?.table()?;
        let secret = self.secret.map_or_else(|| random_hex(64), Ok)?;
        let mut house = match &self.state {
            Some(path) => {
                let file = context.files.guard.claim(path, OutputKind::DealerState)?;
                House::kept_in(&file, &table, &secret)?
            }
            None => House::new(&table, &secret)?,
        };
        if io::stdin().is_terminal() {
            context.out.warn("the dealer waits for JSON-RPC, a request a line; to see it played, run `bjverify probe -- bjverify dealer`");
        }
        context.out.raw(|out| serve(&mut house, io::stdin().lock(), out))?;
        Ok(Verdict::Pass)
    }
}
