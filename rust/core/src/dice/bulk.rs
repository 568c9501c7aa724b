//! Many rolls at once.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::{DICE, Key, OUTCOMES, Outcome, ROLLS_PER_BLOCK, faces_of};
use crate::{Result, Runner};

/// Rolls in one thread's slice of the work: enough that threads seldom share a huge page.
const SLICE: usize = 1 << 20;
/// A roll is copied as a whole machine word, and the next roll overwrites the excess.
const WORD: usize = 8;
/// A power of two, so that a mask stands in for a bounds check.
const TABLE_ROWS: usize = OUTCOMES.next_power_of_two();

/// The faces of every outcome, packed tightly to stay in the first-level cache.
static FACE_TABLE: [u8; TABLE_ROWS * DICE + WORD] = {
    let mut table = [0; TABLE_ROWS * DICE + WORD];
    let mut byte = 0;
    while byte < OUTCOMES * DICE {
        table[byte] = faces_of((byte / DICE) as Outcome)[byte % DICE];
        byte += 1;
    }
    table
};

impl Key {
    /// Fills `out` with the rolls of one game from number `start` on.
    pub fn fill(
        &self,
        runner: &Runner,
        game: u64,
        start: u64,
        out: &mut [[u8; DICE]],
    ) -> Result<()> {
        let level = runner.isa.level;
        runner.for_each(out.chunks_mut(SLICE).enumerate(), |(index, slice)| {
            dispatch!(level, simd => fill_slice(simd, self, game, start + (index * SLICE) as u64, slice));
            Ok(())
        })
    }
}

#[simd]
fn fill_slice<S: Simd>(simd: S, key: &Key, game: u64, start: u64, mut out: &mut [[u8; DICE]]) {
    let lanes = S::u32s::LEN;
    let group = lanes * ROLLS_PER_BLOCK;
    let mut first_block = start / ROLLS_PER_BLOCK as u64;
    let mut skip = start as usize % ROLLS_PER_BLOCK;
    while !out.is_empty() {
        let outcomes = key.outcomes(simd, |_| game, |lane| first_block + lane as u64);
        let count = (group - skip).min(out.len());
        if count == group && out.len() > group {
            for lane in 0..lanes {
                let rolls = out[lane * ROLLS_PER_BLOCK..][..=ROLLS_PER_BLOCK].as_flattened_mut();
                for (roll, outcome) in outcomes.iter().enumerate() {
                    let faces = &FACE_TABLE[outcome[lane] as usize % TABLE_ROWS * DICE..][..WORD];
                    rolls[roll * DICE..][..WORD].copy_from_slice(faces);
                }
            }
        } else {
            for (faces, roll) in out[..count].iter_mut().zip(skip..) {
                *faces =
                    faces_of(outcomes[roll % ROLLS_PER_BLOCK][roll / ROLLS_PER_BLOCK] as Outcome);
            }
        }
        out = &mut out[count..];
        first_block += lanes as u64;
        skip = 0;
    }
}
