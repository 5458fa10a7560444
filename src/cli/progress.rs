//! How far a long run has got: a bar on a terminal, or lines in a log.

use super::output::{Output, to_stderr};
use crate::progress::{Progress, Stage};
use crate::record::Input;
use crate::text::grouped;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::io::{self, Read};
use std::time::{Duration, Instant};

/// A check that is over sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(500);

pub struct TerminalBar {
    bar: ProgressBar,
    out: Output,
    is_shown: bool,
    logs_stages: bool,
    started: Instant,
}

impl TerminalBar {
    pub(super) fn new(out: Output, is_shown: bool, logs_stages: bool) -> Self {
        Self { bar: ProgressBar::hidden(), out, is_shown, logs_stages, started: Instant::now() }
    }

    fn show(&self) {
        if self.is_shown && self.bar.is_hidden() {
            self.bar.set_draw_target(ProgressDrawTarget::stderr());
        }
    }

    /// The same input, which moves the bar as it is read.
    pub fn reading<'a>(&'a self, input: Input<'a>) -> Input<'a> {
        let Input::File { name, bytes, size } = input else { return input };
        self.begin(Stage::Reading, size.unwrap_or_default());
        Input::File { name, bytes: Box::new(Counted(bytes, self)), size }
    }
}

struct Counted<'a>(Box<dyn Read + 'a>, &'a TerminalBar);

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&length| self.1.advance(length as u64))
    }
}

impl Progress for TerminalBar {
    fn begin(&self, stage: Stage, total: u64) {
        let message = match stage {
            Stage::Reading => "Reading".into(),
            Stage::Checking => format!("Checking {} rounds", grouped(total)),
            Stage::Searching => "Searching".into(),
            Stage::Playing(things) => format!("Playing {} {things}", grouped(total)),
        };
        let template = match (stage, total) {
            (Stage::Reading, 0) => "{msg} {decimal_bytes}",
            _ => "{msg} {wide_bar} {percent}% {eta}",
        };
        if let Stage::Playing(_) = stage {
            self.milestone(&message);
            self.show();
        }
        self.bar.set_style(ProgressStyle::with_template(template).expect("a valid template"));
        self.bar.reset();
        self.bar.set_length(total);
        self.bar.set_message(message);
    }

    fn advance(&self, done: u64) {
        if self.is_shown {
            if self.started.elapsed() > QUIET_START {
                self.show();
            }
            self.bar.inc(done);
        }
    }

    fn milestone(&self, words: &str) {
        if self.logs_stages {
            to_stderr(words);
        }
    }

    fn warn(&self, words: &str) {
        self.bar.suspend(|| self.out.warn(words));
    }

    fn end(&self) {
        self.bar.finish_and_clear();
    }
}

impl Drop for TerminalBar {
    fn drop(&mut self) {
        self.end();
    }
}
