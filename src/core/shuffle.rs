//! From random numbers to a shoe.

use super::{Arrange, Card, Draw, End, Generator, Hash, Nonce, Scheme, SeedPair, Stream};

/// One random word that the shuffle tried for a place in the shoe.
#[derive(Debug, Clone)]
pub struct ShuffleStep {
    pub place: usize,
    pub draw: Draw,
}

/// The shoe of one nonce, from place 0.
pub fn cards(scheme: &Scheme, seeds: &SeedPair, nonce: Nonce) -> Vec<Card> {
    traced_cards(scheme, seeds, nonce, scheme.size(), |_| {})
}

/// The first `count` cards, or fewer if the scheme's only digest runs out. `trace` is called with
/// each word tried. Steps that cannot change these cards are skipped.
pub fn traced_cards(
    scheme: &Scheme,
    seeds: &SeedPair,
    nonce: Nonce,
    count: usize,
    trace: impl FnMut(ShuffleStep),
) -> Vec<Card> {
    let of_shoe = seeds.of_shoe(scheme, nonce);
    let digest = |counter| of_shoe.digest(counter);
    let start = seeds.house_order.clone().unwrap_or_else(|| scheme.fresh_shoe());
    let wanted = if scheme.deal_from == End::End { scheme.size() } else { count };
    let mut shoe = if scheme.arrange == Arrange::RotationSort {
        rotation_sort(start, &of_shoe.seed_text(), scheme.passes)
    } else {
        let stream = match scheme.generator {
            Generator::Hash => Stream::new(scheme, &digest),
            Generator::Mt19937 => Stream::of_twister(scheme, of_shoe.twister_seed()),
        };
        arranged(scheme.arrange, start, wanted, stream, trace)
    };
    if scheme.deal_from == End::End {
        // If the digest ran out, the shoe's last card is unknown and nothing can be dealt.
        shoe.truncate(if shoe.len() == wanted { wanted } else { 0 });
        shoe.reverse();
    }
    shoe.truncate(count);
    shoe
}

/// Shuffles until at least the first `count` cards are final, or the stream runs out.
pub fn arranged(
    arrange: Arrange,
    mut shoe: Vec<Card>,
    count: usize,
    mut stream: Stream,
    mut trace: impl FnMut(ShuffleStep),
) -> Vec<Card> {
    let size = shoe.len();
    let mut below =
        |bound, place| stream.below(bound, place, |draw| trace(ShuffleStep { place, draw }));
    match arrange {
        Arrange::Backward => {
            for i in (1..size).rev() {
                let Some(j) = below(i + 1, i) else { return Vec::new() };
                shoe.swap(i, j);
            }
            shoe
        }
        Arrange::Forward => {
            for i in 0..count.min(size) {
                let Some(j) = below(size - i, i) else { return shoe[..i].to_vec() };
                shoe.swap(i, i + j);
            }
            shoe
        }
        Arrange::ForwardLiteral => {
            for i in 0..size {
                let Some(j) = below(size - i, i) else { return Vec::new() };
                shoe.swap(i, j);
            }
            shoe
        }
        Arrange::Independent => (0..count).map_while(|i| Some(shoe[below(52, i)?])).collect(),
        Arrange::Redraw => {
            let (mut dealt, mut is_taken) = (Vec::new(), vec![false; size]);
            while dealt.len() < count.min(size) {
                let Some(j) = below(size, dealt.len()) else { break };
                if !is_taken[j] {
                    dealt.push(shoe[j]);
                    is_taken[j] = true;
                }
            }
            dealt
        }
        Arrange::Sort => {
            let key = |place| stream.sort_key(|draw| trace(ShuffleStep { place, draw }));
            let keys: Option<Vec<_>> = (0..size).map(key).collect();
            sorted_by(keys.unwrap_or_default(), shoe)
        }
        Arrange::RotationSort => unreachable!("a rotation sort draws no numbers"),
    }
}

/// Each deck's k-th card is keyed by that deck's hash, turned k digits to the left.
fn rotation_sort(mut shoe: Vec<Card>, seed: &[u8], passes: u8) -> Vec<Card> {
    let mut hashes = deck_hashes(seed);
    for _ in 0..passes {
        let mut keys = Vec::new();
        for hash in hashes.by_ref().take(shoe.len() / 52) {
            keys.extend((0..52).map(|k| format!("{}{}", &hash[k..], &hash[..k])));
        }
        shoe = sorted_by(keys, shoe);
    }
    shoe
}

/// The rotation sort's hash for each deck in turn: the SHA-256 of the seed, and then of the hex text
/// of the hash before.
pub fn deck_hashes(seed: &[u8]) -> impl Iterator<Item = String> + use<> {
    let hash = |text: &[u8]| Hash::Sha256.of(text).to_string();
    std::iter::successors(Some(hash(seed)), move |before| Some(hash(before.as_bytes())))
}

/// Cards with equal keys keep their order.
fn sorted_by<K: Ord>(keys: Vec<K>, cards: Vec<Card>) -> Vec<Card> {
    let mut keyed: Vec<(K, Card)> = keys.into_iter().zip(cards).collect();
    keyed.sort_by(|(one, _), (other, _)| one.cmp(other));
    keyed.into_iter().map(|(_, card)| card).collect()
}
