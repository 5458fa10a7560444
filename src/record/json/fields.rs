//! Records are read key by key, so that one flat object can fill two structs, and a long list of
//! rounds never has to be in memory.

use crate::record::limits;
use crate::text::{quoted, slip_for};
use schemars::{Schema, json_schema};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, MapAccess, Visitor};
use smallvec::SmallVec;
use std::borrow::Cow;
use std::marker::PhantomData;

/// Ends the message for a key or a file that may be a casino's own.
pub const RECIPE: &str =
    "For a casino's own JSON, docs/formats.md has a jq recipe that turns it into bjverify/1";

pub trait Fields: Default {
    /// The known keys, for suggesting a fix to a misspelt one. Empty if any key is allowed.
    fn keys() -> Vec<&'static str> {
        Vec::new()
    }

    /// Reads the value of `key`. Returns false, and reads nothing, if the key is unknown.
    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error>;

    fn read_all<'de, A: MapAccess<'de>>(&mut self, map: A) -> Result<(), A::Error> {
        each_key(map, |key, map| match self.read(key, map)? {
            true => Ok(()),
            false => Err(unknown_key(key, Self::keys())),
        })?;
        self.validate().map_err(de::Error::custom)
    }

    /// Refuses fields that make no sense together.
    fn validate(&self) -> Result<(), crate::text::Invalid> {
        Ok(())
    }
}

/// Defines a struct of optional fields, where `null` means absent. `as` names a more lenient type
/// to read a field through. Its doc comments are published in the JSON Schema.
macro_rules! record {
    (@read $map:ident, $type:ty) => { $map.next_value::<Option<$type>>()? };
    (@read $map:ident, $type:ty, $lenient:ty) => { $map.next_value::<Option<$lenient>>()?.map(|value| value.0) };
    (@schema $generator:ident, $type:ty) => { $generator.subschema_for::<Option<$type>>() };
    (@schema $generator:ident, $type:ty, $lenient:ty) => { $generator.subschema_for::<Option<$lenient>>() };
    (
        $(#[doc = $doc:literal])* pub struct $name:ident $(where $validate:path)? {
            $($(#[doc = $about:literal])* $field:ident: $type:ty $(as $lenient:ty)?,)+
        }
    ) => {
        $(#[doc = $doc])*
        #[derive(Debug, Clone, Default, PartialEq, Eq, Hash, serde::Serialize)]
        pub struct $name {
            $($(#[doc = $about])* #[serde(skip_serializing_if = "Option::is_none")] pub $field: Option<$type>,)+
        }

        impl $name {
            /// Copies missing fields from `other`, and returns the names of the fields that
            /// conflict.
            pub fn fill_from(&mut self, other: &Self) -> Vec<&'static str> {
                let mut differing = Vec::new();
                $(match (&self.$field, &other.$field) {
                    (None, theirs) => self.$field = theirs.clone(),
                    (Some(mine), Some(theirs)) if mine != theirs => differing.push(stringify!($field)),
                    _ => {}
                })+
                differing
            }

            /// Whether `other` has every field that this has, with the same value.
            pub fn is_part_of(&self, other: &Self) -> bool {
                $((self.$field.is_none() || self.$field == other.$field))&&+
            }
        }

        impl $crate::record::Fields for $name {
            fn keys() -> Vec<&'static str> {
                vec![$(stringify!($field)),+]
            }

            fn read<'de, A: serde::de::MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
                match key {
                    $(stringify!($field) => self.$field = record!(@read map, $type $(, $lenient)?),)+
                    _ => return Ok(false),
                }
                Ok(true)
            }

            $(fn validate(&self) -> Result<(), $crate::text::Invalid> {
                $validate(self)
            })?
        }

        /// The schema describes the lenient forms in which the fields are read.
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $crate::record::json::fields::object(concat!($($doc),*), vec![$(
                    (stringify!($field), concat!($($about),*), record!(@schema generator, $type $(, $lenient)?)),
                )+])
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_map($crate::record::json::fields::ObjectOf::default())
            }
        }
    };
}

/// The schema of an object with only these fields, each given as (name, description, schema).
pub(crate) fn object(about: &str, fields: Vec<(&str, &str, Schema)>) -> Schema {
    let mut properties = serde_json::Map::new();
    for (name, about, mut schema) in fields {
        if !about.is_empty() {
            schema.insert("description".into(), about.trim().into());
        }
        properties.insert(name.into(), schema.into());
    }
    json_schema!({
        "description": about.trim(), "type": "object", "properties": properties, "additionalProperties": false
    })
}

/// Reads a key without copying it, if possible. A derived wrapper would hide it from error paths.
pub struct BorrowedKey;

impl<'de> DeserializeSeed<'de> for BorrowedKey {
    type Value = Cow<'de, str>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for BorrowedKey {
    expecting!("a key" => Cow<'de, str>);

    fn visit_borrowed_str<E>(self, key: &'de str) -> Result<Self::Value, E> {
        Ok(key.into())
    }

    fn visit_str<E>(self, key: &str) -> Result<Self::Value, E> {
        Ok(key.to_string().into())
    }
}

/// Calls `read` for each key of an object. A repeated key is refused, because another JSON parser
/// might pick the other value and see a different record.
pub fn each_key<'de, A: MapAccess<'de>>(
    mut map: A,
    mut read: impl FnMut(&str, &mut A) -> Result<(), A::Error>,
) -> Result<(), A::Error> {
    let mut seen: SmallVec<[Cow<str>; 16]> = SmallVec::new();
    while let Some(key) = map.next_key_seed(BorrowedKey)? {
        if seen.contains(&key) {
            let key = quoted(&key);
            return Err(de::Error::custom(format!("duplicate key {key}; keep one of them")));
        } else if seen.len() == limits::MAP_KEYS {
            return Err(super::errors::over_limit("an object", limits::MAP_KEYS, "keys"));
        }
        read(&key, &mut map)?;
        seen.push(key);
    }
    Ok(())
}

pub fn unknown_key<E: de::Error>(key: &str, keys: Vec<&str>) -> E {
    let advice = match slip_for(key, keys) {
        Some(near) => format!("did you mean \"{near}\"?"),
        None => "move what needs no checking into \"extra\".".into(),
    };
    E::custom(format!("unknown key {}; {advice} {RECIPE}", quoted(key)))
}

#[derive(Default)]
pub struct ObjectOf<T>(PhantomData<T>);

impl<'de, T: Fields> DeserializeSeed<'de> for ObjectOf<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, T: Fields> Visitor<'de> for ObjectOf<T> {
    expecting!("an object" => T);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<T, A::Error> {
        let mut fields = T::default();
        fields.read_all(map)?;
        Ok(fields)
    }
}

/// A record that is read straight into its box. Unboxed, a large one would be copied several times.
#[derive(Default)]
pub struct Boxed<T>(pub Box<T>);

impl<'de, T: Fields> Deserialize<'de> for Boxed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de, T: Fields> Visitor<'de> for Boxed<T> {
    expecting!("an object" => Self);

    fn visit_map<A: MapAccess<'de>>(mut self, map: A) -> Result<Self, A::Error> {
        self.0.read_all(map).map(|()| self)
    }
}

/// An object with any keys, each once, in the order written.
pub struct Unique<V>(pub Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Unique<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for Unique<V> {
    expecting!("an object" => Self);

    fn visit_map<A: MapAccess<'de>>(mut self, map: A) -> Result<Self, A::Error> {
        each_key(map, |key, map| map.next_value().map(|value| self.0.push((key.into(), value))))?;
        Ok(self)
    }
}
