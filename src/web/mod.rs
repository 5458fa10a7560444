//! The web front end. It decides what each edit and paste does to a check, and renders the form and
//! the results. The scripts in `web/src/` keep the checks, and put that HTML in place. Values are
//! passed as JSON.

mod answer;
mod buttons;
mod columns;
mod edits;
mod examples;
mod felt;
mod fields;
mod form;
mod hand_form;
mod hands;
mod host;
mod intake;
mod jobs;
mod questions;
mod table;

use crate::form::FormValues;
use serde_json::{from_str, json};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The form of a check, from a [`form::View`].
#[wasm_bindgen]
pub fn form(view: &str) -> Result<String, JsError> {
    Ok(form::form(&from_str(view)?).into_string())
}

/// A few words that tell a check from the others.
#[wasm_bindgen]
pub fn title(view: &str) -> Result<String, JsError> {
    Ok(form::title(&from_str(view)?))
}

/// The values after the user has changed one field.
#[wasm_bindgen]
pub fn edited(values: &str, field: &str, text: &str) -> Result<String, JsError> {
    Ok(json!(edits::edited(from_str(values)?, field, text)).to_string())
}

/// An [`intake::Arrival`]. `blank` is what a new check starts with.
#[wasm_bindgen]
pub fn pasted(text: &str, values: &str, blank: &str) -> Result<String, JsError> {
    Ok(json!(intake::pasted(text, from_str(values)?, from_str(blank)?)?).to_string())
}

/// An [`intake::Arrival`], from what follows the `#` of the page's address.
#[wasm_bindgen]
pub fn linked(fragment: &str, blank: &str) -> Result<String, JsError> {
    Ok(json!(intake::linked(crate::form::link::read(fragment)?, from_str(blank)?)).to_string())
}

/// Whether a file is a profile, from its first bytes. It is an error if it cannot hold records either.
#[wasm_bindgen]
pub fn is_profile(name: &str, start: &[u8]) -> Result<bool, JsError> {
    Ok(intake::is_profile(name, start)?)
}

/// The values with this profile file as their casino.
#[wasm_bindgen]
pub fn with_profile(values: &str, name: &str, bytes: &[u8]) -> Result<String, JsError> {
    Ok(json!(intake::with_profile(from_str(values)?, name, bytes)?).to_string())
}

/// What a page that was built for one casino says of that.
#[wasm_bindgen]
pub fn whose_profile(blank: &str) -> Result<String, JsError> {
    Ok(form::whose_profile(&from_str::<FormValues>(blank)?).into_string())
}

/// The first `count` hands that pass a filter and a search.
#[wasm_bindgen]
pub fn hands(packed: &[u8], filter: &str, search: &str, count: usize) -> Result<String, JsError> {
    Ok(hands::rows(&borsh::from_slice(packed)?, filter.parse()?, search, count).into_string())
}

#[wasm_bindgen]
pub fn examples() -> String {
    examples::buttons().into_string()
}

/// Runs in a worker, and gives its answer to the host.
#[wasm_bindgen]
pub fn run(task: &str) -> Result<(), JsError> {
    from_str::<jobs::Task>(task)?.run();
    Ok(())
}
