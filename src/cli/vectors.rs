use super::flags::{JunitFlag, SeedFlags, TableFlags, check_boxes};
use super::{Context, files};
use crate::check_vectors;
use crate::destination::OutputKind;
use crate::record::to_json;
use crate::report::Detail;
use crate::report::{report_junit, report_text};
use crate::vectors::{Emitted, emit};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const EXAMPLE: &str = "\
Example:
  bjverify vectors --emit --profile stake | bjverify vectors -";

/// Test bjverify against known answers, built in or from files, or write such a file
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct VectorsArgs {
    /// Lists of flat round records whose cards run from place 0 [default: the built-in ones]
    #[arg(value_name = "FILE", conflicts_with = "emit")]
    files: Vec<PathBuf>,
    /// Write vectors for the profile: shoes, and played rounds that reach every rule and price
    #[arg(long, conflicts_with = "junit")]
    emit: bool,
    /// Add rounds of blackjack on N boxes at once
    #[arg(long, value_name = "N", default_value = "1", value_parser = clap::value_parser!(u8).range(1..=7), requires = "emit")]
    boxes: u8,
    /// Write to this file
    #[arg(short, long, value_name = "FILE", requires = "emit")]
    output: Option<PathBuf>,
    #[command(flatten)]
    junit: JunitFlag,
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
        let SeedFlags { server_seed, commitment, client_seed, nonce, inputs } = &self.seeds;
        let has_no_seeds = server_seed.is_none()
            && commitment.is_none()
            && client_seed.is_none()
            && nonce.is_none()
            && inputs.input.is_empty();
        ensure!(has_no_seeds, "vectors carry their own seeds; the seed flags go with --emit");
        let given = self.table.given(&mut context.files)?;
        let mut texts = Vec::new();
        for path in &self.files {
            texts.push((files::name(path), context.files.parse(path, str::parse::<String>)?));
        }
        let junit = context.files.claim_beside("--junit", &self.junit.junit, OutputKind::Junit)?;
        let report = check_vectors(&texts, &given)?;
        context.out.write_beside(&junit, || Ok(report_junit(&report)))?;
        context.out.show_result(&report, || report_text(&report, Detail::Full))?;
        Ok(report.verdict)
    }

    fn emit(mut self, context: &mut Context) -> Result<Verdict> {
        let table = self.table.table(&self.seeds, context)?;
        check_boxes(self.boxes, table.game)?;
        self.seeds.fill_with_stock(&table, "vectors")?;
        let Some(seeds) = self.seeds.pair(&table)? else { return Ok(Verdict::Fail) };
        let Emitted { vectors, lacks_rejection, unreached } =
            emit(&table, &seeds, self.seeds.nonce.unwrap_or(table.first_nonce), self.boxes.into())?;
        if lacks_rejection {
            context
                .out
                .warn("no shoe that rejects a word was found, as they are very rare; test that step on its own");
        }
        if !unreached.is_empty() {
            context.out.warn(&format!("no round was found for {}", unreached.join(", ")));
        }
        let lines =
            vectors.iter().map(|vector| to_json(vector, false)).collect::<Result<Vec<_>>>()?;
        let output = context.files.claim(&self.output, OutputKind::Generated)?;
        context.out.write(&output, |out| Ok(writeln!(out, "[\n{}\n]", lines.join(",\n"))?))?;
        Ok(Verdict::Pass)
    }
}
