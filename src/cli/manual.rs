//! Shell completions, the man page and the JSON Schemas, all generated from the program's types.

use super::{Context, command};
use crate::record::{record_schema, to_json};
use crate::report::figures::{CommitResult, RtpOutput, SimulationResult};
use crate::report::{AuditPart, ProbePart, Report, WithPart};
use crate::review::Review;
use crate::vectors::vectors_schema;
use crate::verdict::Verdict;
use anyhow::Result;
use clap_mangen::roff::{Roff, roman};
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::Value;

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bjverify completions bash")]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Completions {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        // The generator panics on a closed pipe, so the script is built in memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command(), "bjverify", &mut script);
        context.out.print(script)
    }
}

/// Print the man page, in roff
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bjverify man")]
pub struct Man {}

impl Man {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let mut program =
            command().version(env!("CARGO_PKG_VERSION")).disable_help_subcommand(true);
        program.build();
        let (page, mut text) = (clap_mangen::Man::new(program.clone()), Vec::new());
        page.render_title(&mut text)?;
        page.render_name_section(&mut text)?;
        page.render_synopsis_section(&mut text)?;
        page.render_options_section(&mut text)?;
        page.render_extra_section(&mut text)?;
        // Every command is a section of one page, so that there is only one file to install.
        for subcommand in program.get_subcommands_mut() {
            let (mut section, help) = (Roff::new(), subcommand.render_long_help().to_string());
            section
                .control("SH", [subcommand.get_name().to_uppercase().as_str()])
                .control("nf", []);
            for line in help.lines() {
                section.text([roman(line)]);
            }
            text.extend(section.control("fi", []).to_roff().bytes());
        }
        context.out.print(text)
    }
}

/// Print the JSON Schema of records, results or vectors
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  bjverify schema record")]
pub struct Schema {
    /// Which format
    of: SchemaOf,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum SchemaOf {
    /// What round, epoch, review and audit read, and what deal and convert write
    Record,
    /// What round, epoch and vectors print with --json
    Result,
    /// What review prints with --json
    Review,
    /// What audit prints with --json
    Audit,
    /// What probe prints with --json
    Probe,
    /// What vectors reads, and writes with --emit
    Vectors,
    /// What rtp prints with --json
    Rtp,
    /// What simulate prints with --json
    Simulate,
    /// What commit prints with --json
    Commit,
}

impl Schema {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let generator = SchemaSettings::default().for_serialize().into_generator();
        let mut schema = match self.of {
            SchemaOf::Record => record_schema(),
            SchemaOf::Vectors => vectors_schema(),
            SchemaOf::Result => generator.into_root_schema_for::<Report>(),
            SchemaOf::Review => generator.into_root_schema_for::<WithPart<Review>>(),
            SchemaOf::Audit => generator.into_root_schema_for::<WithPart<AuditPart>>(),
            SchemaOf::Probe => generator.into_root_schema_for::<WithPart<ProbePart>>(),
            SchemaOf::Rtp => generator.into_root_schema_for::<RtpOutput>(),
            SchemaOf::Simulate => generator.into_root_schema_for::<SimulationResult>(),
            SchemaOf::Commit => generator.into_root_schema_for::<CommitResult>(),
        };
        RecursiveTransform(suit_strict_validators).transform(&mut schema);
        context.out.print(to_json(&schema, true)? + "\n")
    }
}

/// Rewrites the two things that Ajv's default, strict mode objects to. The same values stay valid.
fn suit_strict_validators(schema: &mut schemars::Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    // schemars gives each number a format named after its Rust type, such as `uint64`.
    schema.shift_remove("format");
    // A list of types, other than one type and null, becomes an `anyOf` with a branch for each.
    let types = schema.get("type").and_then(|types| types.as_array()).cloned().unwrap_or_default();
    if types.iter().filter(|name| *name != "null").count() > 1 {
        let branches = types.iter().map(|name| {
            let keywords: &[&str] = match name.as_str() {
                Some("string") => &["pattern", "maxLength"],
                Some("number" | "integer") => &["minimum", "maximum"],
                Some("array") => &["items"],
                _ => &[],
            };
            let moved = keywords.iter().filter_map(|key| schema.shift_remove_entry(*key));
            [("type".into(), name.clone())].into_iter().chain(moved).collect::<Value>()
        });
        let branches = branches.collect();
        schema.shift_remove("type");
        schema.insert("anyOf".into(), branches);
    }
}
