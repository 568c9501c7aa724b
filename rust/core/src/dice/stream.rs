//! From cipher words to rolls. The format is frozen: docs/dice.md defines it.

use fearless_simd::{Level, dispatch, prelude::*, u32x4};

use super::{DICE, FACES, OUTCOMES, chacha};

/// One roll as a number below [`OUTCOMES`], whose base-6 digits are the faces less one.
pub type Outcome = u16;

pub const ROLLS_PER_BLOCK: usize = 16;
/// Turning down the words whose scaled remainder is below this leaves every outcome equally likely.
const RETRY_BELOW: u32 = ((1_u64 << 32) % OUTCOMES as u64) as u32;
const RETRY_STEP: u64 = 1 << 56;

/// A seed, as the cipher's key.
#[derive(Clone, Copy)]
pub struct Key([u32; 8]);

impl Key {
    /// Takes the seed as little-endian bytes.
    pub fn new(seed: [u8; 32]) -> Self {
        let (words, _) = seed.as_chunks();
        Self(std::array::from_fn(|word| u32::from_le_bytes(words[word])))
    }

    /// The faces of one roll of one game.
    pub fn roll(&self, game: u64, number: u64) -> [u8; DICE] {
        faces_of(self.outcome(game, number))
    }

    #[inline(never)]
    pub(crate) fn outcome(&self, game: u64, number: u64) -> Outcome {
        let mut block = number / ROLLS_PER_BLOCK as u64;
        let index = number as usize % ROLLS_PER_BLOCK;
        loop {
            let word = dispatch!(Level::baseline(), simd => {
                chacha::blocks::<_, u32x4<_>, 1>(simd, &self.0, |_| block, |_| game)[0][index][0]
            });
            let scaled = u64::from(word) * OUTCOMES as u64;
            if scaled as u32 >= RETRY_BELOW {
                return (scaled >> 32) as Outcome;
            }
            block = block.wrapping_add(RETRY_STEP);
        }
    }

    /// The outcomes of one block in each lane of two vectors, by vector and then by roll.
    #[inline(always)]
    pub(crate) fn outcomes<S: Simd>(
        &self,
        simd: S,
        game: impl Fn(usize) -> u64,
        block: impl Fn(usize) -> u64,
    ) -> [[S::u32s; ROLLS_PER_BLOCK]; 2] {
        const SCALE: u32 = OUTCOMES as u32;
        let mut vectors: [[S::u32s; 16]; 2] = chacha::blocks(simd, &self.0, &block, &game);
        for (words, first) in vectors.iter_mut().zip([0, S::u32s::LEN]) {
            let mut least_remainder = S::u32s::splat(simd, u32::MAX);
            for word in words.iter_mut() {
                least_remainder = least_remainder.min(*word * SCALE);
                // The high half of the 64-bit product, from products that fit a 32-bit lane.
                *word = ((*word >> 16) * SCALE + (((*word & 0xffff) * SCALE) >> 16)) >> 16;
            }
            let mut retries = least_remainder.simd_lt(RETRY_BELOW).to_bitmask();
            while retries != 0 {
                let lane = retries.trailing_zeros() as usize;
                retries &= retries - 1;
                self.redo_lane::<S>(words, lane, game(first + lane), block(first + lane));
            }
        }
        vectors
    }

    #[cold]
    fn redo_lane<S: Simd>(&self, outcomes: &mut [S::u32s], lane: usize, game: u64, block: u64) {
        for (outcome, number) in outcomes.iter_mut().zip(block * ROLLS_PER_BLOCK as u64..) {
            outcome[lane] = self.outcome(game, number).into();
        }
    }
}

pub const fn faces_of(outcome: Outcome) -> [u8; DICE] {
    let mut faces = [0; DICE];
    let mut digits = outcome as usize;
    let mut die = DICE;
    while die > 0 {
        die -= 1;
        faces[die] = (digits % FACES) as u8 + 1;
        digits /= FACES;
    }
    faces
}
