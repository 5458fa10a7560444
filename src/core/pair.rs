//! A server seed with its public inputs, and the commitment and digests that they give.

use super::initial_deck::is_whole_decks;
use super::seed::KeyedHmac;
use super::{
    Card, ClientSeed, Commitment, Derived, Encoding, Form, Generator, HashStep, HmacKey,
    InitialDeck, Name, Nonce, Scheme, ServerSeed, Template, TemplatePart,
};
use crate::fix::{Fix, UserOption};
use crate::text::{Invalid, counted, quoted};
use std::borrow::Cow;
use std::collections::BTreeMap;

const ALREADY_FILLED: &str = "every template was filled once when the seeds were paired";

/// The values of a scheme's inputs, by name.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Inputs(pub BTreeMap<String, String>);

/// The inputs other than the server seed. A scheme needs only those that its templates name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PublicInputs {
    pub client: Option<ClientSeed>,
    pub inputs: Inputs,
}

impl From<ClientSeed> for PublicInputs {
    fn from(client: ClientSeed) -> Self {
        Self { client: Some(client), inputs: Inputs::default() }
    }
}

impl PublicInputs {
    pub fn client(&self) -> Result<&ClientSeed, Invalid> {
        self.client.as_ref().ok_or_else(|| {
            Invalid::new("the client seed is missing; copy it from the bet's details at the casino")
                .fix(UserOption::ClientSeed)
        })
    }

    pub fn input(&self, name: &str) -> Result<&str, Invalid> {
        self.inputs.0.get(name).map(String::as_str).ok_or_else(|| {
            Invalid::new(format!(
                "{name} is missing, and this casino needs it to deal the cards; copy it from the bet's details"
            ))
            .fix(Fix::from(UserOption::Input).of(name))
        })
    }

    /// These inputs, with the scheme's presets for any that are missing.
    pub fn completed(&self, scheme: &Scheme) -> Self {
        let mut all = self.clone();
        for input in &scheme.inputs {
            if let Some(preset) = &input.preset {
                all.inputs.0.entry(input.name.to_string()).or_insert_with(|| preset.clone());
            }
        }
        all
    }
}

impl Scheme {
    pub fn commit(
        &self,
        server: &ServerSeed,
        public: &PublicInputs,
    ) -> Result<Commitment, Invalid> {
        let Some(step) = &self.commitment else {
            return server.commitment(self.hash, self.committed);
        };
        let public = public.completed(self);
        let values = Values::new(server, &public, 0, self.steps_behind(step.templates()))?;
        Ok(Commitment(values.hash(step)?.into()))
    }

    /// The order that the house revealed, or `None` if the shoe starts fresh.
    pub fn house_order(&self, public: &PublicInputs) -> Result<Option<Vec<Card>>, Invalid> {
        let Some(form) = &self.initial_deck else { return Ok(None) };
        form.read(public.completed(self).input(InitialDeck::INPUT)?, &self.deck).map(Some)
    }

    pub fn is_whole_shoe(&self, order: &[Card]) -> bool {
        order.len() == self.size() && is_whole_decks(order)
    }
}

/// A server seed and public inputs that have been checked, and so can deal any nonce.
#[derive(Clone, PartialEq, Eq)]
pub struct SeedPair {
    pub server: ServerSeed,
    /// The server seed, read as the scheme's `key` says.
    pub key: Vec<u8>,
    pub public: PublicInputs,
    pub house_order: Option<Vec<Card>>,
}

impl std::fmt::Debug for SeedPair {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SeedPair").field("client", &self.public.client).finish_non_exhaustive()
    }
}

impl SeedPair {
    pub fn new(
        scheme: &Scheme,
        server: &ServerSeed,
        public: &PublicInputs,
    ) -> Result<Self, Invalid> {
        let house_order = scheme.house_order(public)?;
        if let Some(order) = house_order.as_ref().filter(|order| !scheme.is_whole_shoe(order)) {
            invalid!(fix: UserOption::Decks, "{}: its {} are not {}; check that you copied all of it, and that the number of decks is right",
                InitialDeck::INPUT,
                counted(order.len(), "card"),
                counted(scheme.decks, "whole deck")
            );
        }
        let (key, public) = (server.bytes(scheme.key)?, public.completed(scheme));
        let pair = Self { server: server.clone(), key, public, house_order };
        // Nonces and counters are only digits, so templates that can be filled once always can.
        let shoe = ShoeSeeds::new(scheme, &pair, 0)?;
        match (scheme.generator, &scheme.seed) {
            (Generator::Mt19937, _) => drop(shoe.try_twister_seed()?),
            (Generator::Hash, Some(seed)) => drop(shoe.values.fill(seed, 0)?),
            (Generator::Hash, None) => drop(shoe.try_key_and_message(0)?),
        }
        Ok(pair)
    }

    /// `scheme` must be the one that the seeds were paired for, or have the same templates.
    pub fn of_shoe<'a>(&'a self, scheme: &'a Scheme, nonce: Nonce) -> ShoeSeeds<'a> {
        ShoeSeeds::new(scheme, self, nonce).expect(ALREADY_FILLED)
    }

    /// Empty if the scheme has no client seed.
    pub fn client_text(&self) -> &str {
        self.public.client.as_ref().map_or("", ClientSeed::text)
    }
}

/// The key is `None` for a plain hash.
type KeyAndMessage<'a> = (Option<Cow<'a, [u8]>>, Vec<u8>);

/// A seed pair at one nonce.
pub struct ShoeSeeds<'a> {
    scheme: &'a Scheme,
    server_key: &'a [u8],
    /// Keyed by the server seed, which most schemes use for every digest.
    server_hmac: KeyedHmac,
    pub values: Values<'a>,
}

impl<'a> ShoeSeeds<'a> {
    fn new(scheme: &'a Scheme, seeds: &'a SeedPair, nonce: Nonce) -> Result<Self, Invalid> {
        let values = Values::new(&seeds.server, &seeds.public, nonce, &scheme.derive)?;
        let server_hmac = scheme.hash.keyed(&seeds.key);
        Ok(Self { scheme, server_key: &seeds.key, server_hmac, values })
    }

    pub fn digest(&self, counter: u64) -> Vec<u8> {
        let (key, message) = self.key_and_message(counter);
        match self.scheme.hmac_key {
            HmacKey::ServerSeed => self.server_hmac.digest(&message),
            _ => self.scheme.hash.digest(key.as_deref(), &message),
        }
    }

    pub fn key_and_message(&self, counter: u64) -> KeyAndMessage<'a> {
        self.try_key_and_message(counter).expect(ALREADY_FILLED)
    }

    fn try_key_and_message(&self, counter: u64) -> Result<KeyAndMessage<'a>, Invalid> {
        let key = match &self.scheme.hmac_key {
            HmacKey::ServerSeed => Some(self.server_key.into()),
            HmacKey::Template(key) => Some(self.values.fill(key, counter)?.into()),
            HmacKey::None => None,
        };
        Ok((key, self.values.fill(&self.scheme.message, counter)?))
    }

    /// The scheme's `seed`, or else the first digest as hex text.
    pub fn seed_text(&self) -> Vec<u8> {
        match &self.scheme.seed {
            Some(seed) => self.values.fill(seed, 0).expect(ALREADY_FILLED),
            None => const_hex::encode(self.digest(self.scheme.first_counter)).into(),
        }
    }

    /// The low 32 bits of the hex number in the scheme's `seed`.
    pub fn twister_seed(&self) -> u32 {
        self.try_twister_seed().expect(ALREADY_FILLED)
    }

    fn try_twister_seed(&self) -> Result<u32, Invalid> {
        let filled = self.scheme.seed.as_ref().map(|seed| self.values.fill(seed, 0)).transpose()?;
        let text = String::from_utf8_lossy(filled.as_deref().unwrap_or_default());
        match dashu_int::UBig::from_str_radix(text.strip_prefix("0x").unwrap_or(&text), 16) {
            Ok(number) => Ok(number & u32::MAX),
            Err(_) => invalid!("the generator's seed, {}, is not a hex number", quoted(&text)),
        }
    }
}

/// What the placeholders stand for in one shoe.
pub struct Values<'a> {
    server: &'a ServerSeed,
    public: &'a PublicInputs,
    nonce: Nonce,
    derived: Vec<(&'a Name, String)>,
}

impl<'a> Values<'a> {
    /// Computes the derived values in order, since each may use the earlier ones.
    pub fn new(
        server: &'a ServerSeed,
        public: &'a PublicInputs,
        nonce: Nonce,
        steps: impl IntoIterator<Item = &'a Derived>,
    ) -> Result<Self, Invalid> {
        let mut values = Self { server, public, nonce, derived: Vec::new() };
        for derived in steps {
            let digest = values.hash(&derived.step)?;
            values.derived.push((&derived.name, const_hex::encode(digest)));
        }
        Ok(values)
    }

    pub fn hash(&self, step: &HashStep) -> Result<Vec<u8>, Invalid> {
        let key = step.key.as_ref().map(|key| self.fill(key, 0)).transpose()?;
        Ok(step.hash.digest(key.as_deref(), &self.fill(&step.text, 0)?))
    }

    pub fn fill(&self, template: &Template, counter: u64) -> Result<Vec<u8>, Invalid> {
        let mut bytes = Vec::with_capacity(128);
        for part in &template.parts {
            match part {
                TemplatePart::Text(text) => bytes.extend(text.as_bytes()),
                TemplatePart::Value(name, form) => {
                    let value = self.get(name, counter)?;
                    let taken = take(&value, *form).map_err(|cause| cause.at(name))?;
                    bytes.extend(&*taken);
                }
            }
        }
        Ok(bytes)
    }

    fn get(&self, name: &Name, counter: u64) -> Result<Cow<'_, str>, Invalid> {
        Ok(match name {
            Name::Server => self.server.text().into(),
            Name::Client => self.public.client()?.text().into(),
            Name::Nonce => self.nonce.to_string().into(),
            Name::Counter => counter.to_string().into(),
            Name::Other(_) => match self.derived.iter().find(|(made, _)| *made == name) {
                Some((_, hex)) => hex.into(),
                None => self.public.input(name.word())?.into(),
            },
        })
    }
}

fn take(value: &str, form: Form) -> Result<Cow<'_, [u8]>, Invalid> {
    let offset_of = |index| value.char_indices().nth(index).map_or(value.len(), |(at, _)| at);
    Ok(match form {
        Form::Whole => value.as_bytes().into(),
        Form::Hex => Encoding::Hex.decode(value)?.into(),
        Form::First(count) => value.as_bytes()[..offset_of(count)].into(),
        Form::Last(count) => {
            value.as_bytes()[offset_of(value.chars().count().saturating_sub(count))..].into()
        }
    })
}
