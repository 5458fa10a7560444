use super::flags::{SeedFlags, TableFlags};
use super::{Context, files};
use crate::record::{parse_json, to_json};
use crate::report::report_text;
use crate::text::counted;
use crate::vectors::{BUILT_IN, Vector, check, emit};
use crate::verdict::Verdict;
use crate::verify::{Check, Fault, Report, Tally, sentence};
use anyhow::{Result, ensure};
use std::path::PathBuf;

const EXAMPLE: &str = "\
Example:
  bjverify vectors --emit --profile stake | bjverify vectors -";

/// Check the built-in known answers or files of them, or write such a file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct VectorsArgs {
    /// Lists of flat round records whose cards run from place 0 [default: the built-in ones]
    #[arg(value_name = "FILE", conflicts_with = "emit")]
    files: Vec<PathBuf>,
    /// Write vectors for the profile, with a shoe that rejects a word if it has any
    #[arg(long)]
    emit: bool,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", requires = "emit")]
    output: Option<PathBuf>,
    #[command(flatten)]
    seeds: SeedFlags,
    #[command(flatten)]
    table: TableFlags,
}

impl VectorsArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        if self.emit {
            return self.emit(context);
        }
        let SeedFlags { server_seed, commitment, client_seed, nonce } = &self.seeds;
        let has_no_seeds = server_seed.is_none()
            && commitment.is_none()
            && client_seed.is_none()
            && nonce.is_none();
        ensure!(has_no_seeds, "vectors carry their own seeds; the seed flags go with --emit");
        let (given, mut tally) = (self.table.given(&mut context.files)?, Tally::default());
        for (name, text) in BUILT_IN.into_iter().filter(|_| self.files.is_empty()) {
            check(name, &parse_json::<Vec<Vector>>(text)?, &Default::default(), &mut tally)?;
        }
        for path in &self.files {
            check(
                &files::name(path),
                &context.files.parse(path, parse_json::<Vec<Vector>>)?,
                &given,
                &mut tally,
            )?;
        }
        if tally.counts.rounds == 0 {
            tally.find(Fault::incomplete(Check::Cards, "the list holds no vectors"));
        }
        let first =
            tally.findings().next().map(|first| match first.file.as_ref().zip(first.round) {
                Some((file, index)) => {
                    sentence(&format!("in vector {index} of {file}, {}", first.fault.message))
                }
                None => sentence(&first.fault.message),
            });
        let summary = first.unwrap_or_else(|| {
            format!("In {}, every field given agrees.", counted(tally.counts.rounds, "vector"))
        });
        let checks = [
            Check::Settings,
            Check::Commitment,
            Check::Stream,
            Check::Position,
            Check::Cards,
            Check::Play,
            Check::Payout,
            Check::Forgeries,
        ];
        let bore =
            |&check: &Check| tally.checked(check) > 0 || tally.verdict_of(check) != Verdict::Pass;
        let report = Report::of(&tally, checks.into_iter().filter(bore), vec![summary]);
        context.out.show_result(&report, || report_text(&report))?;
        Ok(report.verdict)
    }

    fn emit(mut self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(context)?;
        self.seeds.fill_with_stock(&table, "vectors")?;
        let Some(_) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };
        let (server, client) = self.seeds.both()?;
        let (vectors, lacks_rejection) =
            emit(&table, server, client, self.seeds.nonce.unwrap_or(table.first_nonce))?;
        if lacks_rejection {
            context
                .out
                .warn("no shoe that rejects a word was found; another --server-seed may have one");
        }
        let lines =
            vectors.iter().map(|vector| to_json(vector, false)).collect::<Result<Vec<_>>>()?;
        context.files.write(self.output.as_deref(), &context.out, |out| {
            Ok(writeln!(out, "[\n{}\n]", lines.join(",\n"))?)
        })?;
        Ok(Verdict::Pass)
    }
}
