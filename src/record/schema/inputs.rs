//! A scheme's further inputs, as a record gives them.

use crate::core::Inputs;
use crate::record::{Text, Unique, limits};
use crate::text::{Invalid, quoted};

use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

impl Inputs {
    pub fn insert(&mut self, name: &str, value: &str) -> Result<(), Invalid> {
        let most = limits::INPUT_BYTES;
        if name.len() > limits::LABEL_BYTES || value.len() > most {
            invalid!("the input {} is over the limit of {most} bytes", quoted(name));
        } else if self.0.insert(name.into(), value.into()).is_some_and(|earlier| earlier != value) {
            invalid!("the input {} is given twice, with different values; keep one", quoted(name));
        }
        Ok(())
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
