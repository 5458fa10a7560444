//! Made-up seeds and inputs, in the form that a table accepts.

use crate::core::{Hash, InitialDeck, PublicInputs, Scheme, SeedPair, ServerSeed};
use crate::settings::Table;
use crate::text::Invalid;

/// A server seed and the public inputs that the table needs, derived from a label.
pub fn stock_seeds(table: &Table, label: &str) -> Result<(ServerSeed, PublicInputs), Invalid> {
    let scheme = &table.scheme;
    let digits =
        |part: &str| Hash::Sha256.of(format!("bjverify:{label}:{part}").as_bytes()).to_string();
    let server: String = digits("server").chars().cycle().take(table.seed_digits()).collect();
    let mut public = PublicInputs::default();
    if scheme.has_client_seed() {
        public.client = Some(digits("client")[..32].parse()?);
    }
    for input in scheme.required_inputs() {
        let value = match (&scheme.initial_deck, input.name.word()) {
            (Some(form), InitialDeck::INPUT) => form.fresh(&scheme.deck, scheme.size()),
            (_, name) => digits(name),
        };
        public.inputs.0.insert(input.name.to_string(), value);
    }
    Ok((server.parse()?, public))
}

/// The seeds of a further shoe, for a scheme with no nonce. They are hex, which suits every scheme.
pub fn renewed(seeds: &SeedPair, scheme: &Scheme, number: u64) -> SeedPair {
    let digits = |seed: &str| Hash::Sha256.of(format!("{seed}:{number}").as_bytes()).to_string();
    let client = digits(seeds.client_text()).parse().ok().filter(|_| scheme.has_client_seed());
    let public = PublicInputs { client, ..seeds.public.clone() };
    let server = digits(seeds.server.text()).parse();
    let pair = server.and_then(|server| SeedPair::new(scheme, &server, &public));
    pair.expect("64 hex digits serve wherever the first seeds did")
}
