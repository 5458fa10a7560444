//! JSON-RPC with an adapter. Requests may overlap, and answers come in any order.

use super::pace::{POLL_INTERVAL, Pace};
use super::process::{LONGEST_LINE, OutputLine, Process};
use super::protocol::{Method, NO_SUCH_METHOD, REFUSED, TableAnswer, TableRequest};
use super::secrets::Secrets;
use crate::text::{Invalid, grouped, quoted};
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};

/// A login. This type has no `Debug` or `Serialize`, so that its token cannot be printed.
#[derive(Clone)]
pub struct Session {
    token: Value,
    /// The session's name in reports.
    pub name: String,
}

/// A request that has been sent.
pub struct Ticket {
    id: u64,
    method: Method,
    pub sent: Instant,
}

pub struct Reply {
    pub answer: TableAnswer,
    pub took: Duration,
    pub bytes: usize,
}

pub struct Adapter {
    process: Process,
    pub pace: Pace,
    secrets: Secrets,
    /// Each request in flight, with its answer once that has come.
    in_flight: HashMap<u64, Option<(Value, OutputLine)>>,
    sent: u64,
    logins: u64,
    next_turn: Instant,
    /// The error that ended the connection, if any.
    pub failure: Option<Invalid>,
}

impl Adapter {
    pub fn start(command: &[OsString], pace: Pace) -> Result<Self, Invalid> {
        Ok(Self {
            process: Process::start(command)?,
            pace,
            secrets: Secrets::default(),
            in_flight: HashMap::new(),
            sent: 0,
            logins: 0,
            next_turn: Instant::now(),
            failure: None,
        })
    }

    /// Overlapping requests are sent at once, and the next request then waits out all their
    /// intervals.
    pub fn send(
        &mut self,
        session: Option<&Session>,
        request: &TableRequest,
    ) -> Result<Ticket, Invalid> {
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        if self.in_flight.is_empty() {
            self.pace.sleep_until(self.next_turn).map_err(|cause| self.fail(cause))?;
        }
        let sent = Instant::now();
        self.next_turn = self.next_turn.max(sent) + self.pace.interval;
        let TableRequest { method, mut params } = request.clone();
        params.extend(session.map(|session| ("session".into(), session.token.clone())));
        self.sent += 1;
        self.in_flight.insert(self.sent, None);
        let message =
            json!({"jsonrpc": "2.0", "id": self.sent, "method": method, "params": params});
        self.process.write(message.to_string());
        Ok(Ticket { id: self.sent, method, sent })
    }

    pub fn wait(&mut self, ticket: Ticket) -> Result<Reply, Invalid> {
        let (mut message, line) = self.receive(&ticket).map_err(|cause| self.fail(cause))?;
        let answer = match message.get("error").filter(|error| !error.is_null()) {
            Some(error) => {
                let text = self.secrets.hide_in_text(error["message"].as_str().unwrap_or_default());
                match error["code"].as_i64() {
                    Some(REFUSED) => TableAnswer::Refused(text),
                    Some(NO_SUCH_METHOD) => TableAnswer::Lacking,
                    _ => TableAnswer::Broke(text),
                }
            }
            None => {
                let mut result = message["result"].take();
                if ticket.method != Method::Login {
                    self.secrets.hide_in_result(&mut result);
                }
                TableAnswer::Done(result)
            }
        };
        Ok(Reply {
            answer,
            took: line.arrived.duration_since(ticket.sent),
            bytes: line.bytes.len(),
        })
    }

    pub fn call(
        &mut self,
        session: Option<&Session>,
        request: &TableRequest,
    ) -> Result<TableAnswer, Invalid> {
        let ticket = self.send(session, request)?;
        Ok(self.wait(ticket)?.answer)
    }

    pub fn login(&mut self, account: &str) -> Result<Session, Invalid> {
        let answer =
            self.call(None, &TableRequest::from(Method::Login).with("account", account))?;
        let token = answer.result(Method::Login)?.get("session").cloned().unwrap_or_default();
        if token.is_null() {
            invalid!("the adapter's answer to `login` has no session");
        }
        self.secrets.add(&token);
        self.logins += 1;
        Ok(Session { token, name: format!("{account}#{}", self.logins) })
    }

    /// The end of what the adapter wrote to its standard error.
    pub fn log(&self) -> Vec<String> {
        let shorten = |line: &String| self.secrets.hide_in_text(line).chars().take(300).collect();
        self.process.log().iter().map(shorten).collect()
    }

    pub fn fail(&mut self, cause: Invalid) -> Invalid {
        self.failure.get_or_insert(cause).clone()
    }

    fn receive(&mut self, ticket: &Ticket) -> Result<(Value, OutputLine), Invalid> {
        let method = ticket.method;
        loop {
            if let Some(answer) = self.in_flight.get_mut(&ticket.id).and_then(Option::take) {
                self.in_flight.remove(&ticket.id);
                return Ok(answer);
            }
            self.pace.check_interrupt()?;
            if ticket.sent.elapsed() > self.pace.timeout {
                let seconds = self.pace.timeout.as_secs_f64();
                invalid!(
                    "the adapter gave no answer to `{method}` within the timeout of {seconds} s; does it flush each line?"
                );
            }
            match self.process.output.recv_timeout(POLL_INTERVAL) {
                Ok(line) => self.match_to_request(line, method)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => match self.process.close() {
                    Some(status) => {
                        invalid!("the adapter ended ({status}) before it answered `{method}`")
                    }
                    None => invalid!("the adapter closed its output before it answered `{method}`"),
                },
            }
        }
    }

    /// Stores a line of output with the request that it answers.
    fn match_to_request(&mut self, line: OutputLine, awaited: Method) -> Result<(), Invalid> {
        if line.bytes.len() > LONGEST_LINE {
            invalid!(
                "the adapter floods its output: a line is over the limit of {} bytes",
                grouped(LONGEST_LINE)
            );
        }
        if line.bytes.trim_ascii().is_empty() {
            return Ok(());
        }
        let message: Value = serde_json::from_slice(&line.bytes).unwrap_or_default();
        let is_answer = message.get("result").is_some() || message["error"].is_object();
        let place = message["id"].as_u64().and_then(|id| self.in_flight.get_mut(&id));
        let fault = match place {
            Some(place @ None) if is_answer => {
                *place = Some((message, line));
                return Ok(());
            }
            _ if is_answer => "an answer that no request is waiting for",
            _ => "what is no JSON-RPC answer (its logs belong on standard error)",
        };
        // The line may contain a token that is not known yet, so it is not quoted.
        if awaited == Method::Login {
            invalid!("while `login` waited, the adapter wrote {fault}");
        }
        let text = self.secrets.hide_in_text(String::from_utf8_lossy(&line.bytes).trim());
        invalid!("while `{awaited}` waited, the adapter wrote {fault}: {}", quoted(&text))
    }
}
