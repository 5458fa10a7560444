//! Lists of bounded length.

use crate::record::{Parsed, limits};
use crate::text::{Invalid, items_of};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use std::marker::PhantomData;
use std::str::FromStr;

/// A JSON list, or one text whose items are separated by spaces or commas.
pub struct List<T>(pub Vec<T>);

impl<T: FromStr<Err = Invalid>> FromStr for List<T> {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let items = items_of(text).take(limits::LIST_ITEMS + 1);
        let items: Vec<T> = items.map(str::parse).collect::<Result<_, _>>()?;
        if items.len() > limits::LIST_ITEMS {
            invalid!("this list is over the limit of {} items", limits::LIST_ITEMS);
        }
        Ok(Self(items))
    }
}

/// Collects a list, and fails as soon as it has more than `most` items.
pub fn at_most<'de, T: Deserialize<'de>, A: SeqAccess<'de>>(
    most: usize,
    mut list: A,
) -> Result<Vec<T>, A::Error> {
    let mut items = Vec::with_capacity(4);
    while let Some(item) = list.next_element()? {
        if items.len() == most {
            return Err(super::errors::over_limit("this list", most, "items"));
        }
        items.push(item);
    }
    Ok(items)
}

impl<'de, T: FromStr<Err = Invalid>> Visitor<'de> for List<T> {
    expecting!("a list" => Self);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        struct Item<T>(T);
        impl<'de, T: FromStr<Err = Invalid>> Deserialize<'de> for Item<T> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Parsed::read(deserializer, false).map(Self)
            }
        }
        Ok(Self(at_most(limits::LIST_ITEMS, list)?.into_iter().map(|Item(item)| item).collect()))
    }
}

impl<'de, T: FromStr<Err = Invalid>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

/// A JSON list of at most `MOST` items, by default the limit on a round's hands.
pub struct Few<T, const MOST: usize = { limits::HANDS }>(pub Vec<T>);

impl<'de, T: Deserialize<'de>, const MOST: usize> Deserialize<'de> for Few<T, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const MOST: usize> Visitor<'de> for Few<T, MOST> {
    expecting!("a list" => Self);

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        at_most(MOST, list).map(Self)
    }
}

/// A JSON list whose items go to a callback one at a time, and are not kept.
pub struct Each<T, F>(pub F, pub PhantomData<T>);

pub fn each<T, F: FnMut(T) -> Result<(), Invalid>>(handle: F) -> Each<T, F> {
    Each(handle, PhantomData)
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), Invalid>> DeserializeSeed<'de>
    for Each<T, F>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: Deserialize<'de>, F: FnMut(T) -> Result<(), Invalid>> Visitor<'de> for Each<T, F> {
    expecting!("a list" => ());

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let mut at = 0;
        while let Some(item) = list.next_element()? {
            self.0(item).map_err(|cause| de::Error::custom(format!("item {at}: {cause}")))?;
            at += 1;
        }
        Ok(())
    }
}
