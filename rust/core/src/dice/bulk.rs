//! Many rolls at once.

use fearless_simd::{dispatch, prelude::*, u16x8};
use fearless_simd_macros::simd;
use seq_macro::seq;

use super::{DICE, Key, Numbers, ROLLS_PER_BLOCK, fraction};
use crate::{Result, Runner};

/// The rolls that a thread takes at a time: enough that threads seldom share a huge page.
const SLICE: usize = 1 << 20;
/// The most rolls that are made together: a block for each 16-bit lane of the widest vector.
const MAX_GROUP: usize = 32 * ROLLS_PER_BLOCK;
/// How many consecutive rolls one shuffle reads: enough to fill a vector with faces.
const WINDOW: usize = 8;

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
            let start = start + (index * SLICE) as u64;
            dispatch!(level, simd => fill_slice(simd, self, game, start, slice));
            Ok(())
        })
    }
}

/// The shuffle for one vector of faces: for each lane, one of [`WINDOW`] rolls and one of its dice.
#[derive(Clone, Copy)]
struct Picker<S: Simd> {
    roll: S::u8s,
    place: S::u16s,
}

impl<S: Simd> Picker<S> {
    #[inline(always)]
    fn new(simd: S, vector: usize) -> Self {
        let face = |lane| vector * S::u16s::LEN % DICE + lane;
        Self {
            roll: S::u8s::from_fn(simd, |byte| (face(byte / 2) / DICE * 2 + byte % 2) as u8),
            place: S::u16s::from_fn(simd, |lane| fraction::PLACES[face(lane) % DICE]),
        }
    }
}

#[simd]
fn fill_slice<S: Simd>(simd: S, key: &Key, game: u64, start: u64, mut out: &mut [[u8; DICE]]) {
    let lanes = S::u16s::LEN;
    let group = lanes * ROLLS_PER_BLOCK;
    // Unrolled, the pickers are constants, and each is one shuffle with AVX-512.
    let pickers = seq!(VECTOR in 0..5 { [#(Picker::new(simd, VECTOR),)*] });
    let (mut fractions, mut partial) = ([0; MAX_GROUP + WINDOW], [[0; DICE]; MAX_GROUP]);
    let mut first_block = start / ROLLS_PER_BLOCK as u64;
    let mut skip = start as usize % ROLLS_PER_BLOCK;
    while !out.is_empty() {
        let blocks = Numbers::counting(simd, first_block, 1);
        let mut rows = [S::u16s::splat(simd, 0); ROLLS_PER_BLOCK];
        key.fractions(simd, Numbers::counting(simd, game, 0), blocks, &mut rows);
        store_in_order::<S>(rows, &mut fractions[..group]);
        let count = (group - skip).min(out.len());
        let whole = if count == group { &mut out[..group] } else { &mut partial[..group] };
        spell_out(simd, &pickers, &fractions, whole.as_flattened_mut());
        if count < group {
            out[..count].copy_from_slice(&partial[skip..][..count]);
        }
        out = &mut out[count..];
        first_block += lanes as u64;
        skip = 0;
    }
}

/// Transposes: each lane holds one block, and they are stored one block after another.
#[inline(always)]
fn store_in_order<S: Simd>(mut rows: [S::u16s; ROLLS_PER_BLOCK], out: &mut [u16]) {
    const HALF: usize = ROLLS_PER_BLOCK / 2;
    for _ in 0..ROLLS_PER_BLOCK.ilog2() {
        let before = rows;
        for pair in 0..HALF {
            (rows[2 * pair], rows[2 * pair + 1]) = before[pair].interleave(before[HALF + pair]);
        }
    }
    for (row, out) in rows.iter().zip(out.chunks_exact_mut(S::u16s::LEN)) {
        row.store_slice(out);
    }
}

/// Writes the five faces of each fraction.
#[inline(always)]
fn spell_out<S: Simd>(simd: S, pickers: &[Picker<S>; DICE], fractions: &[u16], faces: &mut [u8]) {
    let lanes = S::u16s::LEN;
    // The pattern of dice in a vector repeats after five vectors.
    for (index, faces) in faces.chunks_exact_mut(DICE * 2 * lanes).enumerate() {
        let fractions = &fractions[index * 2 * lanes..][..2 * lanes + WINDOW];
        seq!(VECTOR in 0..5 { spell_vector(simd, pickers, fractions, VECTOR, faces); });
    }
}

#[inline(always)]
fn spell_vector<S: Simd>(
    simd: S,
    pickers: &[Picker<S>; DICE],
    fractions: &[u16],
    vector: usize,
    faces: &mut [u8],
) {
    let low = digits(simd, pickers, fractions, 2 * vector);
    let high = digits(simd, pickers, fractions, 2 * vector + 1);
    (low.relaxed_narrow(high) + 1).store_slice(&mut faces[vector * S::u8s::LEN..][..S::u8s::LEN]);
}

#[inline(always)]
fn digits<S: Simd>(
    simd: S,
    pickers: &[Picker<S>; DICE],
    fractions: &[u16],
    vector: usize,
) -> S::u16s {
    let Picker { roll, place } = pickers[vector % DICE];
    let window = u16x8::from_slice(simd, &fractions[vector * S::u16s::LEN / DICE..][..WINDOW]);
    fraction::digit(simd, S::u16s::block_splat(window).swizzle_dyn_within_blocks(roll), place)
}
