//! A scheme's further inputs, as a record gives them.

use crate::core::Inputs;
use crate::record::{Text, Unique, limits};
use crate::text::{Invalid, quoted};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use std::borrow::Cow;

impl Inputs {
    pub fn insert(&mut self, name: &str, value: &str) -> Result<(), Invalid> {
        if name.len() > limits::LABEL_BYTES || value.len() > limits::INPUT_BYTES {
            invalid!(
                "the input {} is over the limit of {} bytes",
                quoted(name),
                limits::INPUT_BYTES
            );
        }
        match self.0.insert(name.into(), value.into()) {
            Some(earlier) if earlier != value => {
                invalid!(
                    "the input {} is given twice, with different values; keep one",
                    quoted(name)
                )
            }
            _ => Ok(()),
        }
    }
}

impl Serialize for Inputs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Inputs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut inputs = Self::default();
        for (name, value) in Unique::<Option<Text<String>>>::deserialize(deserializer)?.0 {
            if let Some(Text(value)) = value {
                inputs.insert(&name, &value).map_err(de::Error::custom)?;
            }
        }
        Ok(inputs)
    }
}

impl JsonSchema for Inputs {
    fn schema_name() -> Cow<'static, str> {
        "Inputs".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": { "type": ["string", "integer", "null"] } })
    }
}
