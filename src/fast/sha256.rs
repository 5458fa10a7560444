//! SHA-256 of one message in each lane. This source is compiled once for each vector width.

use super::message::OUTER_BITS;

pub const ROUND_CONSTANTS: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
];

/// `N` 32-bit lanes. A shift by 32 or more gives zero.
pub trait Lanes<const N: usize>: Copy {
    fn splat(word: u32) -> Self;
    fn load(words: &[u32; N]) -> Self;
    fn store(self) -> [u32; N];
    fn add(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn left(self, bits: Self) -> Self;
    fn right(self, bits: Self) -> Self;

    /// The bitwise majority of three values.
    fn majority(self, second: Self, third: Self) -> Self;
    /// Returns the value unchanged, but hides from the optimiser how it was computed.
    fn sealed(self) -> Self;

    /// Compiles `work`, which must be `#[inline(always)]`, for these vectors as a function of its
    /// own. Optimising the hash in small pieces, rather than unrolled as a whole, saves minutes of
    /// every build.
    fn compiled<T>(work: impl FnOnce() -> T) -> T;

    #[inline(always)]
    fn all_right(self, bits: u32) -> Self {
        self.right(Self::splat(bits))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.all_right(bits).or(self.left(Self::splat(32 - bits)))
    }
}

/// This round's `a ^ b` is the next one's `b ^ c`, which saves an instruction.
#[inline(always)]
pub fn majority_by_xor<V: Lanes<N>, const N: usize>(a: V, b: V, c: V) -> V {
    b.xor(a.xor(b).and(b.xor(c)))
}

/// Repeats a statement with a constant index, so that arrays indexed by it stay in registers.
macro_rules! unrolled {
    ($index:ident in [$($value:literal)*] $body:block) => { $({ const $index: usize = $value; $body })* };
    ($index:ident in 0..8 $body:block) => { unrolled!($index in [0 1 2 3 4 5 6 7] $body) };
    ($index:ident in 0..16 $body:block) => { unrolled!($index in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] $body) };
}

/// Round `i`. The eight variables rotate by renaming: `a` is at index `-i` modulo 8.
macro_rules! round {
    ($variables:ident, $i:expr, $word:expr) => {
        round!($variables, $i, $word, ROUND_CONSTANTS[$i])
    };
    ($variables:ident, $i:expr, $word:expr, $constant:expr) => {{
        const AT: usize = 64 - $i;
        let mut a_to_h = $variables;
        unrolled!(K in 0..8 { a_to_h[K] = $variables[(AT + K) % 8]; });
        [$variables[(AT + 3) % 8], $variables[(AT + 7) % 8]] = mix(a_to_h, $word, $constant);
    }};
}

/// A round's new `e` and new `a`.
#[inline(always)]
fn mix<V: Lanes<N>, const N: usize>(
    [a, b, c, d, e, f, g, h]: [V; 8],
    word: V,
    constant: u32,
) -> [V; 2] {
    V::compiled(
        #[inline(always)]
        move || {
            let choice = g.xor(e.and(f.xor(g)));
            let e_sigma = e.rotate(6).xor(e.rotate(11)).xor(e.rotate(25));
            let a_sigma = a.rotate(2).xor(a.rotate(13)).xor(a.rotate(22));
            // The next round has to wait for these sums, so each sum ends with its sigma, the term
            // that is ready last. Without `sealed`, the compiler would reorder the terms.
            let early = h.add(word.add(V::splat(constant))).sealed();
            let shared = early.add(choice).sealed().add(e_sigma).sealed();
            [d.add(shared), shared.add(a.majority(b, c)).sealed().add(a_sigma)]
        },
    )
}

#[inline(always)]
fn early_sigma<V: Lanes<N>, const N: usize>(word: V) -> V {
    V::compiled(
        #[inline(always)]
        move || word.rotate(7).xor(word.rotate(18)).xor(word.all_right(3)),
    )
}

#[inline(always)]
fn late_sigma<V: Lanes<N>, const N: usize>(word: V) -> V {
    V::compiled(
        #[inline(always)]
        move || word.rotate(17).xor(word.rotate(19)).xor(word.all_right(10)),
    )
}

/// Adds to `sum` each term of schedule word `16 + i` whose source word's index is `wanted`.
macro_rules! terms {
    ($sum:expr, $w:ident, $i:ident, $wanted:expr) => {{
        let mut sum = $sum;
        if $wanted($i) {
            sum = sum.add($w[$i]);
        }
        if $wanted($i + 1) {
            sum = sum.add(early_sigma($w[($i + 1) % 16]));
        }
        if $wanted($i + 9) {
            sum = sum.add($w[($i + 9) % 16]);
        }
        if $wanted($i + 14) {
            sum = sum.add(late_sigma($w[($i + 14) % 16]));
        }
        sum
    }};
}

/// Sixteen rounds, each with its new word of the schedule. `after` is called after each round.
macro_rules! pass {
    ($variables:ident, $w:ident, $constants:expr, $after:expr) => {
        unrolled!(I in 0..16 {
            $w[I] = $w[I].add(early_sigma($w[(I + 1) % 16])).add($w[(I + 9) % 16]).add(late_sigma($w[(I + 14) % 16]));
            round!($variables, I, $w[I], $constants[I]);
            $after(I);
        })
    };
}

/// Hidden from the optimiser to keep their loop rolled, since the shorter code measures faster.
#[inline(always)]
fn last_two_passes() -> &'static [[u32; 16]] {
    std::hint::black_box(&ROUND_CONSTANTS.as_chunks().0[2..])
}

#[inline(always)]
fn load<V: Lanes<N>, const N: usize>(block: &[[u32; N]; 16]) -> [V; 16] {
    let mut w = [V::splat(0); 16];
    unrolled!(I in 0..16 { w[I] = V::load(&block[I]); });
    w
}

/// As much of a compression as can be done before some words of its block are known.
#[derive(Clone, Copy)]
pub struct HeadStart<V, const N: usize> {
    state: [V; 8],
    /// After the rounds that come before the first changing word.
    variables: [V; 8],
    /// A bit for each of the schedule's first 32 words that changes.
    changing: u32,
    /// For words 16 to 31, the sum of the terms that do not change.
    fixed_terms: [V; 16],
}

impl<V: Lanes<N>, const N: usize> HeadStart<V, N> {
    /// No head start: every word may change.
    #[inline(always)]
    pub fn none(state: [V; 8]) -> Self {
        Self { state, variables: state, changing: u32::MAX, fixed_terms: [V::splat(0); 16] }
    }

    /// `changing` has a bit for each word of the block that will change.
    #[inline(always)]
    pub fn new(state: [V; 8], block: &[[u32; N]; 16], changing: u16) -> Self {
        V::compiled(
            #[inline(always)]
            || {
                let (mut start, mut variables, mut w) = (
                    Self { changing: changing.into(), ..Self::none(state) },
                    state,
                    load::<V, N>(block),
                );
                unrolled!(I in 0..16 {
                    if changing.trailing_zeros() as usize > I {
                        round!(variables, I, w[I]);
                    }
                });
                unrolled!(I in 0..16 {
                    w[I] = terms!(V::splat(0), w, I, |word: usize| start.changing & 1 << word == 0);
                    start.fixed_terms[I] = w[I];
                    start.changing |= u32::from(start.changing >> I & (1 | 1 << 1 | 1 << 9 | 1 << 14) != 0) << (16 + I);
                });
                Self { variables, ..start }
            },
        )
    }

    #[inline(always)]
    pub fn compress(&self, block: &[[u32; N]; 16]) -> [V; 8] {
        V::compiled(
            #[inline(always)]
            || {
                let (mut variables, mut w, changing) =
                    (self.variables, load::<V, N>(block), self.changing);
                unrolled!(I in 0..16 {
                    if changing & ((2 << I) - 1) != 0 {
                        round!(variables, I, w[I]);
                    }
                });
                unrolled!(I in 0..16 {
                    w[I] = terms!(self.fixed_terms[I], w, I, |word: usize| changing & 1 << word != 0);
                    round!(variables, 16 + I, w[I]);
                });
                for constants in last_two_passes() {
                    pass!(variables, w, constants, |_| ());
                }
                unrolled!(I in 0..8 { variables[I] = variables[I].add(self.state[I]); });
                variables
            },
        )
    }
}

/// HMAC's outer hash. Half of its block is constant, which the compiler folds into the rounds. Only
/// the vector units are busy, so `meanwhile`, called with 0 to 7 along the way, runs nearly for
/// free.
#[inline(always)]
pub fn outer_hash<V: Lanes<N>, const N: usize>(
    outer: &[u32; 8],
    inner: &[V; 8],
    mut meanwhile: impl FnMut(usize),
) -> [[u32; N]; 8] {
    let (mut w, mut variables, mut digest) = ([V::splat(0); 16], *inner, [[0; N]; 8]);
    (w[8], w[15]) = (V::splat(1 << 31), V::splat(OUTER_BITS));
    unrolled!(I in 0..8 { (w[I], variables[I]) = (inner[I], V::splat(outer[I])); });
    unrolled!(I in 0..16 { round!(variables, I, w[I]); });
    pass!(variables, w, ROUND_CONSTANTS[16..], |_| ());
    for (pass, constants) in last_two_passes().iter().enumerate() {
        pass!(variables, w, constants, |round: usize| if round.is_multiple_of(4) {
            meanwhile((4 * pass + round / 4) % 8)
        });
    }
    unrolled!(I in 0..8 { digest[I] = variables[I].add(V::splat(outer[I])).store(); });
    digest
}
