//! Turns digests into shoes, all lanes at once. A lane that may reject a word is left to `core`.

use super::message::Hasher;
use crate::core::{Arrange, ByteOrder, Card, Counter, Reduce, Scheme, deck_hashes};

/// Every place is below this power of two, so that a mask can stand in for a bounds check.
const PLACES: usize = 512;

/// Padded, so that the lanes' shoes fall in different cache sets.
pub type LaneShoe = [Card; PLACES + 64];

/// For each bound, `⌊2³² / bound⌋`, so that no draw needs a division.
static RECIPROCALS: [u32; PLACES] = {
    let (mut table, mut bound) = ([u32::MAX; PLACES], 2);
    while bound < PLACES {
        table[bound] = ((1 << 32) / bound as u64) as u32;
        bound += 1;
    }
    table
};

/// The swaps that one digest calls for.
#[repr(C, align(64))]
struct Swaps<const N: usize> {
    targets: [[u32; N]; 8],
    /// The place of the first swap. Each later swap is `stride` further on.
    place: usize,
    stride: isize,
    count: usize,
}

impl<const N: usize> Swaps<N> {
    #[inline(always)]
    fn make(&self, at: usize, shoes: &mut [LaneShoe; N]) {
        if at < self.count {
            let place = self.place.wrapping_add_signed(self.stride * at as isize) % PLACES;
            for (shoe, &target) in shoes.iter_mut().zip(&self.targets[at]) {
                shoe.swap(place, target as usize % PLACES);
            }
        }
    }
}

pub struct DrawPlan<'a> {
    pub scheme: &'a Scheme,
    pub unshuffled: &'a LaneShoe,
    /// How many cards of each shoe are known already, and how many are wanted in all.
    pub known: usize,
    pub count: usize,
}

impl DrawPlan<'_> {
    /// The draws that decide the wanted cards.
    pub fn draws(&self) -> usize {
        match self.scheme.arrange {
            Arrange::Backward => self.scheme.size() - 1,
            Arrange::ForwardLiteral => self.scheme.size(),
            Arrange::Forward | Arrange::Independent | Arrange::Redraw => self.count,
            Arrange::RotationSort | Arrange::Sort => 0,
        }
    }

    #[inline(always)]
    pub fn shuffle<const N: usize>(
        &self,
        hasher: &mut impl Hasher<N>,
        shoes: &mut [LaneShoe; N],
    ) -> [bool; N] {
        let Scheme { arrange, reduce, counter, byte_order, skip, .. } = *self.scheme;
        let size = self.scheme.size();
        if arrange != Arrange::Independent {
            shoes
                .iter_mut()
                .for_each(|shoe| shoe[..size].copy_from_slice(&self.unshuffled[..size]));
        }
        let stride = if arrange == Arrange::Backward { -1 } else { 1 };
        let mut waiting = Swaps { targets: [[0; N]; 8], place: 0, stride, count: 0 };
        let mut margins = [u32::MAX; N];
        let place_at = |step| if arrange == Arrange::Backward { size - 1 - step } else { step };
        let (mut step, steps) = (self.known, self.draws());
        loop {
            let word = step + usize::from(skip);
            let (number, words) = match counter {
                _ if arrange == Arrange::RotationSort => (0, 0..0),
                Counter::Position => (place_at(step), 0..1),
                _ => (word / 8, word % 8..8),
            };
            // Each digest's swaps are made while the next one is hashed.
            let mut digest = hasher.digest(
                number,
                #[inline(always)]
                |at| waiting.make(at, shoes),
            );
            if arrange == Arrange::RotationSort {
                return std::array::from_fn(|lane| {
                    self.rotation_sort(digest.map(|word| word[lane]), &mut shoes[lane])
                });
            }
            if byte_order == ByteOrder::Little {
                digest.as_flattened_mut().iter_mut().for_each(|word| *word = word.swap_bytes());
            }
            let count = words.len().min(steps - step);
            let draws = digest[words].iter().zip(&mut waiting.targets).take(count);
            match reduce {
                Reduce::Modulo => self.reduce(draws, step, &mut margins, remainder),
                _ => self.reduce(draws, step, &mut margins, top_half),
            }
            (waiting.place, waiting.count) = (place_at(step), count);
            if arrange == Arrange::Independent {
                for (at, targets) in waiting.targets[..count].iter().enumerate() {
                    shoes.iter_mut().zip(targets).for_each(|(shoe, &card)| {
                        shoe[(step + at) % PLACES] = self.unshuffled[card as usize % PLACES]
                    });
                }
                waiting.count = 0;
            }
            step += count;
            if step == steps {
                (0..8).for_each(|at| waiting.make(at, shoes));
                return margins.map(|margin| margin < PLACES as u32);
            }
        }
    }

    /// Turns the words of the draws from `step` on into places. `margins` keeps each lane's least
    /// margin: a word can be rejected only if its margin is below its bound.
    #[inline(always)]
    fn reduce<'a, const N: usize>(
        &self,
        draws: impl Iterator<Item = (&'a [u32; N], &'a mut [u32; N])>,
        step: usize,
        margins: &mut [u32; N],
        margin_and_number: impl Fn(u32, u32, u32) -> (u32, u32),
    ) {
        let arrange = self.scheme.arrange;
        let (shrink, grow) =
            (u32::from(arrange != Arrange::Independent), u32::from(arrange == Arrange::Forward));
        let first_bound =
            if arrange == Arrange::Independent { 52 } else { self.scheme.size() - step };
        // Kept for each lane, though all are equal, so that they stay in vector registers.
        let (mut bounds, mut bases) = ([first_bound as u32; N], [grow * step as u32; N]);
        for (&words, targets) in draws {
            let reciprocal = RECIPROCALS[bounds[0] as usize % PLACES];
            for lane in 0..N {
                let (margin, number) = margin_and_number(words[lane], bounds[lane], reciprocal);
                (margins[lane], targets[lane]) = (margins[lane].min(margin), bases[lane] + number);
            }
            for lane in 0..N {
                (bounds[lane], bases[lane]) = (bounds[lane] - shrink, bases[lane] + grow);
            }
        }
    }

    /// Sorts by the first 13 hex digits of each key. Returns true on a tie, which `core` must
    /// settle.
    fn rotation_sort(&self, digest: [u32; 8], shoe: &mut LaneShoe) -> bool {
        let mut keys = [0_u64; PLACES];
        let keys = &mut keys[..self.scheme.size()];
        let seed = const_hex::encode(digest.map(u32::to_be_bytes).as_flattened());
        for (keys, hash) in keys.chunks_mut(52).zip(deck_hashes(seed.as_bytes())) {
            let mut window = 0_u64;
            for (at, digit) in hash.chars().enumerate() {
                window = window << 4 | u64::from(digit.to_digit(16).unwrap_or_default());
                if let Some(card) = at.checked_sub(12) {
                    keys[card] = window << 12 | card as u64;
                }
            }
        }
        let wanted = (self.count + 1).min(keys.len());
        keys.select_nth_unstable(wanted - 1);
        let keys = &mut keys[..wanted];
        keys.sort_unstable();
        shoe.iter_mut()
            .zip(&*keys)
            .for_each(|(card, key)| *card = self.unshuffled[*key as usize % 64]);
        keys.windows(2).any(|pair| pair[0] >> 12 == pair[1] >> 12)
    }
}

#[inline(always)]
fn remainder(word: u32, bound: u32, reciprocal: u32) -> (u32, u32) {
    let quotient = ((u64::from(word) * u64::from(reciprocal)) >> 32) as u32;
    // The quotient is at most one too small.
    let remainder = word.wrapping_sub(quotient.wrapping_mul(bound));
    (!word, remainder.min(remainder.wrapping_sub(bound)))
}

/// The bottom and top halves of `word × bound`, using only 32-bit arithmetic. Dropping nine bits
/// makes the product less its bottom half too small by under 512, which the sum adds back.
#[inline(always)]
fn top_half(word: u32, bound: u32, _: u32) -> (u32, u32) {
    let bottom = word.wrapping_mul(bound);
    (bottom, ((word >> 9) * bound + 512 - (bottom >> 9)) >> 23)
}
