//! The JSON Schema of records, with every form in which a value is read.

use super::boxes::{BoxList, BoxRecord};
use super::request::DecisionList;
use crate::core::{Inputs, RecordedCard};
use crate::game::baccarat::Winner;
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Printed};
use crate::record::json::lists::Few;
use crate::record::{Cards, DealerCards, Decisions, Ending, Reported, Side, Truth};
use crate::record::{
    Decision, HandRecord, Hands, Header, Label, List, Net, Round, RoundCopy, Whole,
};
use crate::text::joined;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};
use std::borrow::Cow;

/// Items as a list, or as one text with spaces or commas between them.
fn list<T: JsonSchema>(item_pattern: &str, generator: &mut SchemaGenerator) -> Schema {
    json_schema!({
        "type": ["array", "string"],
        "items": generator.subschema_for::<T>(),
        "pattern": format!(r"^[\s,]*(({item_pattern})([\s,]+|$))*$"),
    })
}

fn any_of(words: &[&str]) -> String {
    joined(words.iter().map(|word| word.replace('+', r"\+")), "|")
}

macro_rules! described {
    ($($type:ty as $name:literal: $schema:expr;)+) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                $name.into()
            }

            fn json_schema(generator: &mut SchemaGenerator) -> Schema {
                let schema: fn(&mut SchemaGenerator) -> Schema = $schema;
                schema(generator)
            }
        }
    )+};
}

described! {
    Amount as "Amount": |_| json_schema!({
        "type": ["string", "number"],
        "minimum": 0,
        "pattern": r"^\s*([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$",
        "description": "A string is exact; a number matches within one part in 10^12",
    });
    Printed as "Multiplier": Amount::json_schema;
    Net as "Net": |_| json_schema!({
        "type": ["string", "number"], "pattern": r"^\s*-?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$",
    });
    Few<RoundCopy> as "Copies": |generator| json_schema!({
        "type": "array", "items": generator.subschema_for::<RoundCopy>(), "maxItems": crate::record::limits::HANDS,
    });
    DecisionList as "Decisions": |generator| json_schema!({
        "type": "array", "items": generator.subschema_for::<Decision>(), "maxItems": crate::record::limits::LIST_ITEMS,
    });
    BoxList as "Boxes": |generator| json_schema!({
        "type": "array", "items": generator.subschema_for::<BoxRecord>(), "maxItems": crate::game::blackjack::MOST_BOXES,
    });
    Whole as "Whole": |_| json_schema!({
        "type": ["integer", "string"], "minimum": 0, "pattern": r"^\s*[0-9]+(\.0*)?\s*$",
    });
    Truth as "Truth": |_| json_schema!({
        "type": ["boolean", "integer", "string"], "minimum": 0, "maximum": 1,
        "description": "true or false, 1 or 0, yes or no, y or n",
    });
    Ending as "Result": |_| json_schema!({ "type": "string", "examples": Reported::WORDS });
    Side as "Side": |_| json_schema!({ "type": "string", "examples": Winner::WORDS });
    RecordedCard as "RecordedCard": |_| json_schema!({
        "type": ["string", "object"],
        "required": ["rank", "suit"],
        "properties": { "rank": { "type": ["string", "integer"] }, "suit": { "type": "string" } },
        "description": "A card such as 10C, a bare rank, or a rank and a suit",
    });
    Inputs as "Inputs": |_| json_schema!({
        "type": "object", "additionalProperties": { "type": ["string", "integer", "null"] },
    });
    Label as "Label": |_| json_schema!({ "type": ["string", "number"], "maxLength": 256 });
    Cards as "Cards": |generator| json_schema!({
        "type": ["array", "string"], "items": generator.subschema_for::<RecordedCard>(),
    });
    DealerCards as "DealerCards": Cards::json_schema;
    Decisions as "Actions": |_| json_schema!({
        "type": ["array", "string"], "items": { "type": "string", "examples": Action::WORDS },
    });
    List<Action> as "Offers": |generator| list::<Action>(&any_of(Action::WORDS), generator);
    List<Bet> as "BetNames": |generator| list::<Bet>(&any_of(Bet::WORDS), generator);
    Hands as "Hands": |generator| json_schema!({
        "type": ["array", "string"],
        "items": { "anyOf": [
            generator.subschema_for::<HandRecord>(),
            { "type": "array", "items": generator.subschema_for::<RecordedCard>() },
        ] },
        "description": "A list of hands, or one text with | or / between them",
    });
}

/// The JSON Schema of a file of records.
pub fn record_schema() -> Schema {
    let mut generator = SchemaGenerator::default();
    let header = Header::json_schema(&mut generator);
    let round = Round::json_schema(&mut generator).to_value();
    let rounds =
        json!({ "rounds": { "type": "array", "items": generator.subschema_for::<Round>() } });
    let header_with = |about: &str, more: &Value| {
        let mut record = header.clone().to_value();
        record["description"] = about.into();
        for (name, field) in more.as_object().into_iter().flatten() {
            record["properties"][name] = field.clone();
        }
        record
    };
    let mut definitions = generator.take_definitions(true);
    definitions.insert("EpochRecord".into(), header_with("An epoch and its rounds.", &rounds));
    let mut flat =
        header_with("One round and its epoch, in one flat object.", &round["properties"]);
    flat["properties"]["game"] = json!({ "type": ["string", "null"], "description": "A row of a game other than blackjack and baccarat uses a nonce, and is not checked." });
    definitions.insert("RoundRecord".into(), flat);
    let records =
        [json!({ "$ref": "#/$defs/EpochRecord" }), json!({ "$ref": "#/$defs/RoundRecord" })];
    json_schema!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "bjverify/1",
        "anyOf": [records[0], records[1], { "type": "array", "items": { "anyOf": records } }],
        "$defs": definitions,
    })
}
