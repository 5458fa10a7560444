//! Results go to standard output, and everything else to standard error.

use super::draft::write_whole;
use super::progress::TerminalBar;
use crate::destination::Destination;
use crate::profile::{Key, Origin, Profile, Setting};
use crate::record::write_json;
use crate::report::flags::as_flag;
use crate::report::{Detail, Page, words};
use crate::settings::{Choice, SettingChange, Table, Unfairness};
use crate::text::printable;
use crate::verdict::Verdict;
use anyhow::{Context, Result};
use clap::ColorChoice;

use serde::Serialize;
use std::io::{self, BufWriter, IsTerminal, Write};

#[derive(Debug, Clone, Copy, clap::Args)]
#[command(next_help_heading = "Output", next_display_order = 900)]
pub struct OutputFlags {
    /// Print the result as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Show every check and setting, and all of a review's tables
    #[arg(short, long, global = true)]
    verbose: bool,
    /// When to use colour; on its own it means always
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// Print no progress, no warnings and no verdict. The exit code or --json still gives the result
    #[arg(short, long, global = true)]
    quiet: bool,
    /// How many threads to use, which never changes a result [default: all cores]
    #[arg(long, global = true, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Overwrite any file except an input. Without this, only an earlier output of the same kind is overwritten. deal and vectors --emit overwrite any file
    #[arg(long, global = true)]
    pub force: bool,
}

pub struct Output {
    flags: OutputFlags,
}

/// Ignores errors, since a closed standard error must not change the exit code.
pub fn to_stderr(line: &str) {
    let _ = writeln!(io::stderr(), "{line}");
}

/// A reader such as `head` may close the pipe early, which must not change the exit code.
fn ignore_closed_pipe(written: Result<()>) -> Result<()> {
    const PIPE_NOT_CONNECTED_ON_WINDOWS: i32 = 233;
    let is_closed = |error: &io::Error| {
        error.kind() == io::ErrorKind::BrokenPipe
            || (cfg!(windows) && error.raw_os_error() == Some(PIPE_NOT_CONNECTED_ON_WINDOWS))
    };
    match written {
        Err(error) if error.downcast_ref().is_some_and(is_closed) => Ok(()),
        other => other,
    }
}

const ALWAYS_ALLOWED_THREADS: usize = 8;

impl Output {
    pub fn new(flags: OutputFlags) -> Self {
        Self { flags }
    }

    /// The calling thread joins the pool, so the work goes on even if no other thread can start.
    pub fn start_threads(&self) {
        // Threads far beyond the cores gain nothing, and their stacks can use up the memory.
        let mut threads = self.flags.threads.map_or(0, usize::from);
        if threads > ALWAYS_ALLOWED_THREADS {
            let cores = std::thread::available_parallelism().map_or(1, usize::from);
            threads = cores.clamp(ALWAYS_ALLOWED_THREADS, threads);
        }
        let mut workers = Vec::new();
        let started = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .use_current_thread()
            .spawn_handler(|worker| {
                workers.push(std::thread::Builder::new().spawn(|| worker.run())?);
                Ok(())
            })
            .build_global();
        if let Err(error) = started {
            // Wait for the threads that did start to end, since the work may need their memory.
            for worker in workers {
                let _ = worker.join();
            }
            self.warn(&format!("cannot start more threads ({error}), so this runs on one"));
        }
    }

    pub fn raw(&self, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
        ignore_closed_pipe(write(&mut out).and_then(|()| Ok(out.flush()?)))
    }

    /// Prints the whole output of a command that checks nothing, and so always passes.
    pub fn print(&self, text: impl AsRef<[u8]>) -> Result<Verdict> {
        self.raw(|out| Ok(out.write_all(text.as_ref())?)).map(|()| Verdict::Pass)
    }

    /// Writes to the file, or else to standard output.
    pub fn write(
        &self,
        file: &Option<Destination>,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let Some(file) = file else { return self.raw(write) };
        write_whole(file, write).with_context(|| format!("cannot write {}", file.path().display()))
    }

    /// Writes a file beside the result, if one was asked for.
    pub fn write_beside<B: AsRef<[u8]>>(
        &self,
        file: &Option<Destination>,
        make: impl FnOnce() -> Result<B>,
    ) -> Result<()> {
        if file.is_none() {
            return Ok(());
        }
        self.write(file, |out| Ok(out.write_all(make()?.as_ref())?))
    }

    /// Prints a command's output as JSON or as text, even under `--quiet`.
    pub fn show<J: Serialize>(
        &self,
        json: impl FnOnce() -> J,
        text: impl FnOnce() -> Page,
    ) -> Result<()> {
        if self.flags.json {
            return self.raw(|out| {
                write_json(out, &json(), true)?;
                Ok(writeln!(out)?)
            });
        }
        let choice = match self.flags.color {
            ColorChoice::Auto => anstream::ColorChoice::Auto,
            ColorChoice::Always => anstream::ColorChoice::Always,
            ColorChoice::Never => anstream::ColorChoice::Never,
        };
        ignore_closed_pipe(
            anstream::AutoStream::new(io::stdout().lock(), choice)
                .write_all(text().text().as_bytes())
                .map_err(Into::into),
        )
    }

    /// Prints a check's result like `show`, except that `--quiet` suppresses the text.
    pub fn show_result(&self, json: &impl Serialize, text: impl FnOnce() -> Page) -> Result<()> {
        if self.flags.quiet && !self.flags.json { Ok(()) } else { self.show(|| json, text) }
    }

    pub fn detail(&self) -> Detail {
        if self.flags.verbose { Detail::Full } else { Detail::Brief }
    }

    pub fn warn(&self, message: &str) {
        if !self.flags.quiet {
            to_stderr(&format!("warning: {}", printable(message)));
        }
    }

    /// Prints the last lines of an adapter's standard error, to explain a failure.
    pub fn quote_adapter(&self, log: &[String]) {
        for line in log {
            to_stderr(&format!("adapter: {}", printable(line)));
        }
    }

    pub fn warn_if_unfair(&self, table: &Table) {
        if let Some(unfairness) = Unfairness::of(table) {
            self.warn(&words::unfairness(&unfairness));
        }
    }

    pub fn warn_of_unread(&self, files: &[String]) {
        for name in files {
            self.warn(&format!("{name} was not read; if it has bets in it, name it on its own"));
        }
    }

    /// Warns of the flags that checking a new record will need. A record cannot name a profile
    /// file or override its profile, so the user has to give those flags again.
    pub fn warn_of_flags_to_repeat(&self, table: &Table) {
        if let Some(path) = &table.profile.path
            && Profile::built_in(&table.profile.label()).is_err()
        {
            self.warn(&format!(
                "a record cannot name a file, so checking this one needs --profile {path} too"
            ));
        }
        let Ok(stated) = table.profile.settings(Some(table.game)) else { return };
        for flag in table.unusual(Origin::Given) {
            if matches!(flag.of, Choice::Setting(key) if stated.admits(key, &flag.value)) {
                self.warn(&format!(
                    "no real table is known to use this setting, so checking the record needs {} too", as_flag(&flag.fix())));
            }
        }
        for Setting { key, value, .. } in table.all() {
            if key != Key::FirstNonce && !stated.admits(key, &value) {
                let flag = SettingChange::setting(key, value);
                self.warn(&format!(
                    "the profile states {key} otherwise, so checking this record needs {} too",
                    as_flag(&flag.fix())
                ));
            }
        }
    }

    /// A progress bar on a terminal. Elsewhere, `logs_stages` prints a line as each stage starts.
    pub fn progress(&self, logs_stages: bool) -> TerminalBar {
        let is_shown = !self.flags.quiet && io::stderr().is_terminal();
        TerminalBar::new(
            Self::new(self.flags),
            is_shown,
            logs_stages && !self.flags.quiet && !is_shown,
        )
    }
}
