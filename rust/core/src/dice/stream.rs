//! Turns the cipher's output into rolls. The format never changes: docs/dice.md defines it.

use fearless_simd::{Level, dispatch, prelude::*, u32x4};
use seq_macro::seq;

use super::{DICE, OUTCOMES, Outcome, chacha, faces_of, fraction};
use crate::bits;

pub const ROLLS_PER_BLOCK: usize = 16;
/// A word is rejected if its scaled remainder is below this, which makes all outcomes equally
/// likely (Lemire's method).
const RETRY_BELOW: u32 = ((1_u64 << 32) % OUTCOMES as u64) as u32;
const RETRY_STEP: u64 = 1 << 56;

/// A seed, as the cipher's key.
#[derive(Clone, Copy, Default)]
pub struct Key([u32; 8]);

/// One game's rolls in order. It runs the cipher once for every sixteen rolls.
#[derive(Clone, Default)]
pub struct Rolls {
    key: Key,
    game: u64,
    made: u64,
    /// The block that the next roll is in.
    words: [u32; ROLLS_PER_BLOCK],
}

/// A game's or a block's number in each lane.
#[derive(Clone, Copy)]
pub struct Numbers<S: Simd> {
    pub first: u64,
    pub offsets: S::u16s,
}

impl Key {
    /// Takes the seed as little-endian bytes.
    pub fn new(seed: [u8; 32]) -> Self {
        let (words, _) = seed.as_chunks();
        Self(std::array::from_fn(|word| u32::from_le_bytes(words[word])))
    }

    /// The faces of one roll of one game.
    pub fn roll(&self, game: u64, number: u64) -> [u8; DICE] {
        let (block, index) = (number / ROLLS_PER_BLOCK as u64, number as usize % ROLLS_PER_BLOCK);
        faces_of(self.outcome(self.words(game, block)[index], game, block, index))
    }

    /// The outcome of the `word` at `index` in a block. A rejected word is drawn again.
    fn outcome(&self, mut word: u32, game: u64, mut block: u64, index: usize) -> Outcome {
        loop {
            let scaled = u64::from(word) * OUTCOMES as u64;
            if scaled as u32 >= RETRY_BELOW {
                return (scaled >> 32) as Outcome;
            }
            block = block.wrapping_add(RETRY_STEP);
            word = self.words(game, block)[index];
        }
    }

    #[inline(never)]
    fn words(&self, game: u64, block: u64) -> [u32; ROLLS_PER_BLOCK] {
        dispatch!(Level::baseline(), simd => {
            let position = [block, block >> 32, game, game >> 32];
            let position = position.map(|word| u32x4::splat(simd, word as u32));
            chacha::blocks(simd, &self.0, [position; 2])[0].map(|words| words[0])
        })
    }

    /// Sets `fractions` to the rolls of one block in each lane.
    #[inline(always)]
    pub(crate) fn fractions<S: Simd>(
        &self,
        simd: S,
        games: Numbers<S>,
        blocks: Numbers<S>,
        fractions: &mut [S::u16s; ROLLS_PER_BLOCK],
    ) {
        let positions = [position(simd, games, blocks, 0), position(simd, games, blocks, 1)];
        let [even, odd] = chacha::blocks(simd, &self.0, positions);
        let mut least = S::u16s::splat(simd, u16::MAX);
        seq!(ROLL in 0..16 {
            let remainder;
            (fractions[ROLL], remainder) = scale(simd, even[ROLL], odd[ROLL]);
            least = least.min(remainder);
        });
        // A word can be rejected only if the high half of its remainder is zero.
        const { assert!(RETRY_BELOW <= 1 << 16) };
        for lane in bits::ones(least.simd_eq(0).to_bitmask()) {
            self.redo::<S>(fractions, lane, games.at(lane), blocks.at(lane));
        }
    }

    #[cold]
    fn redo<S: Simd>(&self, rolls: &mut [S::u16s], lane: usize, game: u64, block: u64) {
        for (index, (roll, word)) in rolls.iter_mut().zip(self.words(game, block)).enumerate() {
            roll[lane] = fraction::of(self.outcome(word, game, block, index));
        }
    }
}

impl Rolls {
    /// The rolls of a game that follow those already `made`.
    pub fn new(key: Key, game: u64, made: u64) -> Self {
        Self { key, game, made, words: key.words(game, made / ROLLS_PER_BLOCK as u64) }
    }

    /// The number of the next roll.
    pub fn made(&self) -> u64 {
        self.made
    }

    /// The faces of the next roll.
    pub fn roll(&mut self) -> [u8; DICE] {
        let block = self.made / ROLLS_PER_BLOCK as u64;
        let index = self.made as usize % ROLLS_PER_BLOCK;
        let outcome = self.key.outcome(self.words[index], self.game, block, index);
        self.made += 1;
        if index + 1 == ROLLS_PER_BLOCK {
            self.words = self.key.words(self.game, block + 1);
        }
        faces_of(outcome)
    }
}

impl<S: Simd> Numbers<S> {
    /// `first` in the first lane, and `step` more in each of the next.
    #[inline(always)]
    pub fn counting(simd: S, first: u64, step: u16) -> Self {
        Self { first, offsets: S::u16s::from_fn(simd, |lane| lane as u16) * step }
    }

    fn at(self, lane: usize) -> u64 {
        self.first.wrapping_add(self.offsets[lane].into())
    }

    /// The low and the high word of the numbers in the even lanes, or in the odd ones.
    #[inline(always)]
    fn words(self, simd: S, parity: u32) -> [S::u32s; 2] {
        let offsets = (self.offsets.bitcast::<S::u32s>() >> (16 * parity)) & 0xffff;
        let (low, high) =
            (offsets + self.first as u32, S::u32s::splat(simd, (self.first >> 32) as u32));
        [low, low.simd_lt(offsets).select(high + 1, high)]
    }
}

#[inline(always)]
fn position<S: Simd>(simd: S, games: Numbers<S>, blocks: Numbers<S>, parity: u32) -> [S::u32s; 4] {
    let ([a, b], [c, d]) = (blocks.words(simd, parity), games.words(simd, parity));
    [a, b, c, d]
}

/// Converts two vectors of cipher words to fractions. It also returns the high halves of their
/// remainders, which tell whether a word may be rejected.
#[inline(always)]
fn scale<S: Simd>(simd: S, even: S::u32s, odd: S::u32s) -> (S::u16s, S::u16s) {
    let low: S::u16s = ((even & 0xffff) | (odd << 16)).bitcast();
    let high: S::u16s = ((even >> 16) | (odd & 0xffff_0000)).bitcast();
    let from_low = fraction::wholes(simd, low, OUTCOMES as u16);
    let remainder = high * OUTCOMES as u16 + from_low;
    // A word's high half alone gives the right roll, unless the low half causes a carry. Then it
    // must be 1 greater. After a carry the remainder is small, and adding 1 is harmless whenever the
    // remainder is small, so 1 is added in just that case.
    let is_small = remainder.bitcast::<S::i16s>().simd_ge(0);
    (high + is_small.select(S::u16s::splat(simd, 1), S::u16s::splat(simd, 0)), remainder)
}
