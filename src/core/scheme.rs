//! The choices in which casinos differ on the way from seeds to cards.

use super::{
    ByteOrder, Card, Deck, Decks, Encoding, Hash, InitialDeck, Name, Reduce, Suit, Template,
    WordBits,
};

/// How seeds become a shoe. `Settings::check` refuses combinations that cannot deal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Scheme {
    /// Inputs other than the seeds, such as a block hash.
    pub inputs: Vec<SchemeInput>,
    /// Intermediate hashes, each of the inputs and of the hashes before it.
    pub derive: Vec<Derived>,
    /// `None` means the `hash` of the server seed, decoded as `committed` says.
    pub commitment: Option<HashStep>,
    pub committed: Encoding,

    pub generator: Generator,
    /// The seed of a Mersenne Twister, or what a rotation sort hashes instead of the digest.
    pub seed: Option<Template>,
    pub hash: Hash,
    /// How the server seed becomes the HMAC key.
    pub key: Encoding,
    pub hmac_key: HmacKey,
    pub message: Template,
    pub counter: Counter,
    pub first_counter: u64,

    pub word_bits: WordBits,
    pub byte_order: ByteOrder,
    /// Words dropped from the start of a stream.
    pub skip: u8,
    pub reduce: Reduce,

    pub deck: Deck,
    pub decks: Decks,
    /// How the house writes the order that it commits to. `None` is a fresh shoe.
    pub initial_deck: Option<InitialDeck>,
    pub arrange: Arrange,
    /// How many times a rotation sort is applied.
    pub passes: u8,
    pub deal_from: End,
}

impl Default for Scheme {
    /// The most common value of each setting.
    fn default() -> Self {
        Self {
            inputs: Vec::new(),
            derive: Vec::new(),
            commitment: None,
            committed: Encoding::Text,
            generator: Generator::Hash,
            seed: None,
            hash: Hash::Sha256,
            key: Encoding::Text,
            hmac_key: HmacKey::ServerSeed,
            message: "{client}:{nonce}:{counter}".parse().expect("a valid template"),
            counter: Counter::Stream,
            first_counter: 0,
            word_bits: WordBits::Fixed(32),
            byte_order: ByteOrder::Big,
            skip: 0,
            reduce: Reduce::Scale,
            deck: Deck::laid_out(Deck::LAYOUTS[0], std::array::from_fn(|at| Suit::ALL[at])),
            decks: Decks::Finite(Decks::MOST),
            initial_deck: None,
            arrange: Arrange::Backward,
            passes: 1,
            deal_from: End::Front,
        }
    }
}

impl Scheme {
    /// The number of cards in the shoe. Unlimited decks count as eight, which is enough for any
    /// use.
    pub fn size(&self) -> usize {
        52 * usize::from(self.decks.count().unwrap_or(Decks::MOST))
    }

    pub fn fresh_shoe(&self) -> Vec<Card> {
        self.deck.0.repeat(self.size() / 52)
    }

    /// Whether the shuffle depends on this value, directly or through a derived value.
    pub fn deals_from(&self, name: &Name) -> bool {
        match (&self.seed, &self.hmac_key) {
            (Some(seed), _) => self.leads_to([seed], name),
            (None, HmacKey::ServerSeed) if *name == Name::Server => true,
            (None, HmacKey::Template(key)) => self.leads_to([key, &self.message], name),
            (None, _) => self.leads_to([&self.message], name),
        }
    }

    /// Whether the commitment binds all of this value, and not just some of its characters.
    pub fn binds(&self, name: &Name) -> bool {
        let Some(step) = &self.commitment else { return *name == Name::Server };
        self.names_behind(step.templates(), Template::whole_names).contains(&name)
    }

    /// Whether the commitment depends on any part of this value.
    pub fn commits_to(&self, name: &Name) -> bool {
        let Some(step) = &self.commitment else { return *name == Name::Server };
        self.leads_to(step.templates(), name)
    }

    /// With no nonce, a seed pair deals one shoe.
    pub fn has_nonce(&self) -> bool {
        self.deals_from(&Name::Nonce)
    }

    pub fn has_client_seed(&self) -> bool {
        self.deals_from(&Name::Client) || self.commits_to(&Name::Client)
    }

    /// The inputs that the user or a record must give, since they have no default.
    pub fn required_inputs(&self) -> impl Iterator<Item = &SchemeInput> {
        self.inputs.iter().filter(|input| input.preset.is_none())
    }

    pub fn commitment_hash(&self) -> Hash {
        self.commitment.as_ref().map_or(self.hash, |step| step.hash)
    }

    /// The derived values that these templates need, in the order in which they are made.
    pub fn steps_behind<'a>(
        &'a self,
        templates: impl IntoIterator<Item = &'a Template>,
    ) -> Vec<&'a Derived> {
        let needed = self.names_behind(templates, Template::names);
        self.derive.iter().filter(|derived| needed.contains(&&derived.name)).collect()
    }

    fn leads_to<'a>(
        &'a self,
        templates: impl IntoIterator<Item = &'a Template>,
        name: &Name,
    ) -> bool {
        self.names_behind(templates, Template::names).contains(&name)
    }

    /// The names in these templates, and in the derived values that those names stand for.
    fn names_behind<'a, I: Iterator<Item = &'a Name>>(
        &'a self,
        templates: impl IntoIterator<Item = &'a Template>,
        names_in: impl Fn(&'a Template) -> I,
    ) -> Vec<&'a Name> {
        let mut names: Vec<&Name> = templates.into_iter().flat_map(&names_in).collect();
        for derived in self.derive.iter().rev() {
            if names.contains(&&derived.name) {
                names.extend(derived.step.templates().flat_map(&names_in));
            }
        }
        names
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SchemeInput {
    pub name: Name,
    /// The default, unless the user or a record gives a value.
    pub preset: Option<String>,
}

/// A plain hash, or an HMAC if it has a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HashStep {
    pub hash: Hash,
    pub key: Option<Template>,
    pub text: Template,
}

impl HashStep {
    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        self.key.iter().chain([&self.text])
    }
}

/// A step whose digest, as lowercase hex text, later templates can name.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Derived {
    pub name: Name,
    pub step: HashStep,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum HmacKey {
    ServerSeed,
    Template(Template),
    /// A plain hash is used instead of an HMAC.
    None,
}

keywords! {
    pub enum Generator { Hash = "hash", Mt19937 = "mt19937" }
}

keywords! {
    pub enum Counter {
        /// Digests 0, 1, 2 … join into one stream of words.
        Stream = "stream",
        /// Each place has its own digest, whose later words are used only after a rejection.
        Position = "position",
        /// Each draw has its own digest, numbered in the order drawn.
        Draw = "draw",
        /// There is one digest in all, and the shoe ends when it is used up.
        None = "none",
    }
}

keywords! {
    pub enum Arrange {
        Backward = "backward",
        Forward = "forward",
        /// Forward, but the swap target is not offset by the place. It is not uniform.
        ForwardLiteral = "forward-literal",
        Independent = "independent",
        /// Cards sorted by rotations of one hash a deck. It is not uniform.
        RotationSort = "rotation-sort",
        /// Cards sorted by one word each. Equal words keep their order.
        Sort = "sort",
        /// Each card is drawn from the whole shoe, and drawn again if it was already dealt.
        Redraw = "redraw",
    }
}

keywords! {
    pub enum End { Front = "front", End = "end" }
}
