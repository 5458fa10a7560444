//! From random numbers to a shoe.

use super::{Arrange, Card, Draw, Hash, Nonce, Scheme, SeedPair, Stream};

/// A word that was tried for a place.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    pub place: usize,
    pub draw: Draw,
}

/// The shoe of one nonce, from place 0.
pub fn cards(scheme: &Scheme, seeds: &SeedPair, nonce: Nonce) -> Vec<Card> {
    traced_cards(scheme, seeds, nonce, scheme.size(), |_| {})
}

/// The first `count` cards. Steps that cannot change them are not taken.
pub fn traced_cards(
    scheme: &Scheme,
    seeds: &SeedPair,
    nonce: Nonce,
    count: usize,
    mut trace: impl FnMut(Step),
) -> Vec<Card> {
    let mut stream = Stream::new(scheme, seeds, nonce);
    let deck = scheme.deck.0;
    let size = scheme.size();
    let mut shoe: Vec<Card> = deck.into_iter().cycle().take(size).collect();
    let mut below = |bound, place| stream.below(bound, place, |draw| trace(Step { place, draw }));
    match scheme.arrange {
        Arrange::Backward => {
            for i in (1..size).rev() {
                shoe.swap(i, below(i + 1, i));
            }
        }
        Arrange::Forward => {
            for i in 0..count.min(size) {
                shoe.swap(i, i + below(size - i, i));
            }
        }
        Arrange::ForwardLiteral => {
            for i in 0..size {
                shoe.swap(i, below(size - i, i));
            }
        }
        Arrange::Independent => shoe = (0..count).map(|i| deck[below(52, i)]).collect(),
        Arrange::RotationSort => {
            let mut keyed: Vec<(String, Card)> = Vec::new();
            for hash in deck_hashes(&stream.digest(0)).take(size / 52) {
                keyed.extend((0..52).map(|k| (format!("{}{}", &hash[k..], &hash[..k]), deck[k])));
            }
            keyed.sort_by(|(one, _), (other, _)| one.cmp(other));
            shoe = keyed.into_iter().map(|(_, card)| card).collect();
        }
    }
    shoe.truncate(count);
    shoe
}

/// The rotation sort's hash for each deck: the SHA-256 of the hex text of the one before, starting
/// from the digest.
pub fn deck_hashes(digest: &[u8]) -> impl Iterator<Item = String> + use<> {
    let next = |text: &String| Some(Hash::Sha256.of(text.as_bytes()).to_string());
    std::iter::successors(Some(hex::encode(digest)), next).skip(1)
}
