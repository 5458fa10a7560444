//! The JSON Schema of a file of vectors.

use crate::game::blackjack::Action;
use crate::record::record_schema;
use crate::verdict::{Check, Verdict};
use schemars::{Schema, json_schema};
use serde_json::json;

pub fn vectors_schema() -> Schema {
    let mut definitions = record_schema().to_value()["$defs"].take();
    let mut vector = definitions["RoundRecord"].clone();
    vector["description"] = "A flat round record whose cards run from place 0.".into();
    let cards = json!({ "$ref": "#/$defs/Cards" });
    let number = json!({ "type": ["integer", "null"], "minimum": 0 });
    let own_fields = json!({
        "why": { "description": "What it catches" },
        "source": { "description": "Where its values come from" },
        "kind": { "description": "Free text" },
        "given": { "description": "Settings, as --rule would give them", "type": "object" },
        "deal": {
            "description": "Each side's first two cards", "type": "object",
            "properties": { "player": cards, "dealer": cards, "banker": cards }, "additionalProperties": false,
        },
        "offers": {
            "description": "For each of the actions, all that the player could have done in its place",
            "type": "array", "items": { "type": "array", "items": { "enum": Action::WORDS } },
        },
        "cut": { "description": "How many cards lie before the cut card", "type": "integer", "minimum": 0 },
        "last_start": { "description": "The last position at which a round may start", "type": "integer", "minimum": 0 },
        "digests": { "description": "From the first counter on, in hex", "type": "array", "items": { "type": "string" } },
        "draws": {
            "description": "Every word that the shuffle tries. number is null for one that is rejected", "type": "array",
            "items": {
                "type": "object", "required": ["word"], "additionalProperties": false,
                "properties": { "word": { "type": ["integer", "string"] }, "below": number, "number": number },
            },
        },
        "record": { "description": "A whole input for epoch", "type": ["object", "array"] },
        "expect": { "description": "The verdict on that record", "enum": Verdict::WORDS },
        "check": { "description": "The check that gives it", "enum": Check::WORDS },
    });
    for (name, field) in own_fields.as_object().into_iter().flatten() {
        vector["properties"][name] = field.clone();
    }
    if let Some(definitions) = definitions.as_object_mut() {
        definitions
            .retain(|name, _| !matches!(name.as_str(), "EpochRecord" | "RoundRecord" | "Round"));
    }
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bjverify vectors",
        "type": "array",
        "items": vector,
        "$defs": definitions,
    })
}
