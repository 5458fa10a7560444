//! Batches of shoes from one seed pair.

use super::Kernel;
use super::draws::{DrawPlan, LaneShoe};
use super::message::KeyedMessage;
use super::scalar::Scalar;
#[cfg(target_arch = "x86_64")]
use super::{interleaved::Blocks, message::digits_of, vector::Scratch, x86};
#[cfg(target_feature = "simd128")]
use super::{vector::Scratch, wasm};
use crate::core::{
    Arrange, Card, Counter, Form, Name, Nonce, Reduce, Scheme, SeedPair, TemplatePart, traced_cards,
};
use std::ops::ControlFlow;
use std::sync::LazyLock;

/// Room for a batch, and for the spare lanes of the `sha` kernel if it starts near the end.
const ROOM: usize = Shuffler::BATCH + 3;

pub struct Shuffler<'a> {
    kernel: Kernel,
    scheme: &'a Scheme,
    seeds: &'a SeedPair,
    keyed: KeyedMessage<'a>,
    unshuffled: LaneShoe,
    shoes: Vec<LaneShoe>,
    /// The length of each shoe. A scheme with one digest may give fewer cards than were wanted.
    lengths: [usize; ROOM],
    bytes: Vec<u8>,
    #[cfg(target_arch = "x86_64")]
    scratch: (Scratch<16>, Scratch<8>, Blocks<4>, Blocks<2>),
    #[cfg(target_feature = "simd128")]
    scratch: Scratch<4>,
    /// Numbers drawn so far, and words rejected on the way.
    pub draws: u64,
    pub rejected_words: u64,
}

impl<'a> Shuffler<'a> {
    pub const BATCH: usize = 16;

    pub fn new(scheme: &'a Scheme, seeds: &'a SeedPair) -> Self {
        Self::with_kernel(Kernel::in_use(), scheme, seeds)
    }

    pub fn with_kernel(kernel: Kernel, scheme: &'a Scheme, seeds: &'a SeedPair) -> Self {
        let mut unshuffled: LaneShoe = [Card::FILLER; _];
        unshuffled.as_chunks_mut().0.fill(scheme.deck.0);
        Self {
            kernel: if has_kernels(scheme) { kernel } else { Kernel::Plain },
            scheme,
            seeds,
            keyed: KeyedMessage::new(scheme, seeds),
            unshuffled,
            shoes: Vec::new(),
            lengths: [0; ROOM],
            bytes: Vec::new(),
            #[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
            scratch: Default::default(),
            draws: 0,
            rejected_words: 0,
        }
    }

    /// Makes the first `count` cards for each of up to [`BATCH`](Self::BATCH) nonces.
    pub fn shuffle(&mut self, nonces: &[Nonce], count: usize) {
        self.make_room(nonces.len());
        self.make(nonces, 0, count);
    }

    /// Extends shoes to `count` cards. Each must have the same number of cards so far, below
    /// `count`.
    pub fn deepen(&mut self, begun: &[(Nonce, impl AsRef<[Card]>)], count: usize) {
        self.make_room(begun.len());
        let mut nonces = [0; Self::BATCH];
        for (lane, (nonce, cards)) in begun.iter().enumerate() {
            nonces[lane] = *nonce;
            self.shoes[lane][..cards.as_ref().len()].copy_from_slice(cards.as_ref());
        }
        // The known cards can be kept only if each card is independent of the earlier draws.
        let stands_alone =
            self.scheme.arrange == Arrange::Independent && self.scheme.counter == Counter::Position;
        let known = if stands_alone { begun[0].1.as_ref().len() } else { 0 };
        self.make(&nonces[..begun.len()], known, count);
    }

    /// Allocates a full batch only when needed, since many seed pairs deal just one shoe.
    fn make_room(&mut self, lanes: usize) {
        let room = if lanes > 1 { ROOM } else { 1 };
        if self.shoes.len() < room {
            self.shoes.resize(room, self.unshuffled);
        }
    }

    fn make(&mut self, nonces: &[Nonce], known: usize, count: usize) {
        let count = count.clamp(1, self.scheme.size());
        self.lengths = [count; ROOM];
        let plan = DrawPlan { scheme: self.scheme, unshuffled: &self.unshuffled, known, count };
        self.draws += (plan.draws() * nonces.len()) as u64;
        let mut needs_plain = [self.kernel == Kernel::Plain; ROOM];
        let mut at = 0;
        while at < nonces.len() && self.kernel != Kernel::Plain {
            let (rest, shoes, flags) =
                (&nonces[at..], &mut self.shoes[at..], &mut needs_plain[at..]);
            // A vector takes as long for a few lanes as for all, so a few nonces use a narrower
            // kernel.
            at += match self.kernel {
                #[cfg(target_arch = "x86_64")]
                Kernel::Avx512 if rest.len() > 4 => lanes(rest, shoes, flags, |nonces, shoes| {
                    x86::shuffle_avx512(&plan, &self.keyed, nonces, &mut self.scratch.0, shoes)
                }),
                #[cfg(target_arch = "x86_64")]
                Kernel::Avx2 if rest.len() > 2 => lanes(rest, shoes, flags, |nonces, shoes| {
                    x86::shuffle_avx2(&plan, &self.keyed, nonces, &mut self.scratch.1, shoes)
                }),
                #[cfg(target_arch = "x86_64")]
                Kernel::Avx512 | Kernel::Sha if rest.len() > 1 && x86::supports(Kernel::Sha) => {
                    let digits = digits_of(rest[0]);
                    let alike = rest.iter().take(4).take_while(|&&next| digits_of(next) == digits);
                    let run = &rest[..alike.count()];
                    if run.len() > 2 {
                        lanes(run, shoes, flags, |nonces, shoes| {
                            x86::shuffle_sha(&plan, &self.keyed, nonces, &mut self.scratch.2, shoes)
                        })
                    } else {
                        lanes(run, shoes, flags, |nonces, shoes| {
                            x86::shuffle_sha(&plan, &self.keyed, nonces, &mut self.scratch.3, shoes)
                        })
                    }
                }
                #[cfg(target_feature = "simd128")]
                Kernel::Simd128 if rest.len() > 1 => lanes(rest, shoes, flags, |nonces, shoes| {
                    wasm::shuffle(&plan, &self.keyed, nonces, &mut self.scratch, shoes)
                }),
                _ => lanes(rest, shoes, flags, |[nonce], shoes| {
                    plan.shuffle(&mut Scalar::new(&self.keyed, nonce, &mut self.bytes), shoes)
                }),
            };
        }
        for (lane, &nonce) in nonces.iter().enumerate().filter(|&(lane, _)| needs_plain[lane]) {
            let cards = traced_cards(self.scheme, self.seeds, nonce, count, |step| {
                self.rejected_words += u64::from(step.draw.is_rejected());
            });
            self.shoes[lane][..cards.len()].copy_from_slice(&cards);
            self.lengths[lane] = cards.len();
        }
    }

    /// Makes the first `count` cards of each nonce's shoe, until `visit` breaks.
    pub fn each(
        &mut self,
        mut nonces: impl Iterator<Item = Nonce>,
        count: usize,
        mut visit: impl FnMut(&[Card], Nonce) -> ControlFlow<()>,
    ) {
        loop {
            let mut batch = [0; Self::BATCH];
            let lanes =
                batch.iter_mut().zip(nonces.by_ref()).map(|(slot, nonce)| *slot = nonce).count();
            self.shuffle(&batch[..lanes], count);
            if (0..lanes).try_for_each(|lane| visit(self.shoe(lane), batch[lane])).is_break()
                || lanes < Self::BATCH
            {
                return;
            }
        }
    }

    /// The cards of the last batch's nonce at this index.
    pub fn shoe(&self, index: usize) -> &[Card] {
        &self.shoes[index][..self.lengths[index]]
    }
}

/// Whether the kernels support every part of the scheme. Other schemes are dealt by `core`.
pub fn has_kernels(scheme: &Scheme) -> bool {
    static USUAL: LazyLock<Scheme> = LazyLock::new(Scheme::default);
    // Every setting that is not named here must have its default.
    let with_usual_rest = Scheme {
        inputs: scheme.inputs.clone(),
        derive: scheme.derive.clone(),
        commitment: scheme.commitment.clone(),
        committed: scheme.committed,
        key: scheme.key,
        message: scheme.message.clone(),
        counter: scheme.counter,
        byte_order: scheme.byte_order,
        skip: scheme.skip,
        reduce: scheme.reduce,
        deck: scheme.deck,
        decks: scheme.decks,
        arrange: scheme.arrange,
        ..USUAL.clone()
    };
    let parts = &scheme.message.parts;
    let is_known = |part: &TemplatePart| match part {
        TemplatePart::Text(_) => true,
        TemplatePart::Value(Name::Client | Name::Nonce | Name::Counter, Form::Whole) => {
            parts.iter().filter(|&other| other == part).count() == 1
        }
        TemplatePart::Value(..) => false,
    };
    *scheme == with_usual_rest
        && parts.iter().all(is_known)
        && matches!(scheme.counter, Counter::Stream | Counter::Position)
        && matches!(scheme.reduce, Reduce::Scale | Reduce::Lemire | Reduce::Modulo)
        && !matches!(scheme.arrange, Arrange::Sort | Arrange::Redraw)
}

/// Runs `N` lanes, filling spare ones with the last nonce. Returns how many nonces were done.
fn lanes<const N: usize>(
    nonces: &[Nonce],
    shoes: &mut [LaneShoe],
    needs_plain: &mut [bool],
    shuffle: impl FnOnce([Nonce; N], &mut [LaneShoe; N]) -> [bool; N],
) -> usize {
    let padded = std::array::from_fn(|lane| nonces[lane.min(nonces.len() - 1)]);
    let shoes = shoes.first_chunk_mut().expect("there is room for spare lanes");
    needs_plain[..N].copy_from_slice(&shuffle(padded, shoes));
    N.min(nonces.len())
}
