//! The web front end. It renders the form and the results, and the scripts in `web/src/` only put
//! that HTML in place. Values are passed as JSON.

mod answer;
mod dealt;
mod examples;
mod fields;
mod form;
mod form_values;
mod hints;
mod host;
mod jobs;
mod link;
mod request;

use form_values::FormValues;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// The form, filled in.
#[wasm_bindgen]
pub fn form(values: &str) -> Result<String, JsError> {
    Ok(form::form(&serde_json::from_str::<FormValues>(values)?).into_string())
}

/// The cards that the form's seeds deal.
#[wasm_bindgen]
pub fn dealt(values: &str) -> Result<String, JsError> {
    Ok(dealt::dealt(&serde_json::from_str::<FormValues>(values)?).into_string())
}

/// Buttons that each fill in the form.
#[wasm_bindgen]
pub fn examples() -> String {
    examples::buttons().into_string()
}

/// Runs in the worker, and gives its answers to the host as they come.
#[wasm_bindgen]
pub fn run(job: &str) -> Result<(), JsError> {
    serde_json::from_str::<jobs::Task>(job)?.run();
    Ok(())
}
