//! The adapter's process: its input and output as lines, and killing it when done.

use super::pace::POLL_INTERVAL;
use super::system;
use crate::text::{Invalid, quoted};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub const LONGEST_LINE: usize = 1 << 20;
const LOG_LINES: usize = 8;
/// How long an adapter has to end by itself once its input is closed.
const TIME_TO_END: Duration = Duration::from_secs(1);

pub struct OutputLine {
    pub bytes: Vec<u8>,
    pub arrived: Instant,
}

pub struct Process {
    child: Child,
    input: Option<Sender<String>>,
    pub output: Receiver<OutputLine>,
    /// The last lines of the adapter's standard error.
    log: Arc<Mutex<VecDeque<String>>>,
}

/// Splits a stream into lines. An overlong line comes in pieces, the first one byte over the limit.
pub fn lines(stream: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let read = stream.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes);
        read.is_ok_and(|count| count > 0).then_some(bytes)
    })
}

impl Process {
    pub fn start(command: &[OsString]) -> Result<Self, Invalid> {
        let Some((program, arguments)) = command.split_first() else {
            invalid!("no adapter was given");
        };
        let mut command = system::command(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        // The arguments may contain a password, so the error names only the program.
        let mut child = command.spawn().or_else(|error| {
            invalid!("cannot start the adapter {}: {error}", quoted(&program.to_string_lossy()))
        })?;
        const PIPED: &str = "all three streams are piped";
        let mut stdin = child.stdin.take().expect(PIPED);
        let (stdout, stderr) =
            (child.stdout.take().expect(PIPED), child.stderr.take().expect(PIPED));

        // Each stream has a thread, so that a full pipe cannot block past a timeout.
        let (input, requests) = channel::<String>();
        thread::spawn(move || {
            requests.iter().try_for_each(|line| stdin.write_all(line.as_bytes()))
        });
        let (answers, output) = sync_channel(16);
        thread::spawn(move || {
            lines(stdout)
                .try_for_each(|bytes| answers.send(OutputLine { bytes, arrived: Instant::now() }))
        });
        let log = Arc::<Mutex<VecDeque<String>>>::default();
        let kept = log.clone();
        thread::spawn(move || {
            for line in lines(stderr) {
                let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
                kept.push_back(String::from_utf8_lossy(&line).trim_end().into());
                if kept.len() > LOG_LINES {
                    kept.pop_front();
                }
            }
        });
        Ok(Self { child, input: Some(input), output, log })
    }

    /// Errors are ignored: if the adapter has exited, waiting for the answer reports that.
    pub fn write(&self, line: String) {
        if let Some(input) = &self.input {
            let _ = input.send(line + "\n");
        }
    }

    pub fn log(&self) -> Vec<String> {
        // The adapter's last lines may still be in the pipe.
        thread::sleep(POLL_INTERVAL);
        self.log.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    /// Closes the adapter's input. Returns `None` if the adapter does not then exit.
    pub fn close(&mut self) -> Option<ExitStatus> {
        self.input = None;
        let deadline = Instant::now() + TIME_TO_END;
        while Instant::now() < deadline {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            thread::sleep(Duration::from_millis(2));
        }
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.close();
        system::kill_descendants(&mut self.child);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
