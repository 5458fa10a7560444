//! An honest table, run by our own rules engine, that speaks the protocol on any pair of streams.

mod account;
mod house;
mod seeds;
mod shoe;

pub use house::House;

use super::process::lines;
use super::protocol::{Method, NO_SUCH_METHOD, REFUSED, TableAnswer, TableRequest};
use crate::record::to_json;
use anyhow::Result;
use serde_json::{Value, json};
use std::io::{Read, Write};

const NO_REQUEST: i64 = -32600;

/// Answers each line in turn, until the input closes.
pub fn serve(house: &mut House, input: impl Read, output: &mut dyn Write) -> Result<()> {
    for line in lines(input).filter(|line| !line.trim_ascii().is_empty()) {
        let message: Value = serde_json::from_slice(&line).unwrap_or_default();
        let answer = match message["method"].as_str().map(str::parse::<Method>) {
            Some(Ok(method)) => {
                let params = message["params"].as_object().cloned().unwrap_or_default();
                house.answer(TableRequest { method, params })?
            }
            Some(Err(_)) => TableAnswer::Lacking,
            None => TableAnswer::Broke(
                "a request is one line of JSON with id, method and params".into(),
            ),
        };
        let error = |code: i64, text: &str| ("error", json!({"code": code, "message": text}));
        let (field, value) = match answer {
            TableAnswer::Done(result) => ("result", result),
            TableAnswer::Refused(why) => error(REFUSED, &why),
            TableAnswer::Lacking => {
                error(NO_SUCH_METHOD, &format!("the methods are {}", Method::WORDS.join(", ")))
            }
            TableAnswer::Broke(why) => error(NO_REQUEST, &why),
        };
        let reply = json!({"jsonrpc": "2.0", "id": message["id"], field: value});
        writeln!(output, "{}", to_json(&reply, false)?)?;
        output.flush()?;
    }
    Ok(())
}
