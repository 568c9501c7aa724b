//! An outcome as a binary fraction, from which vectors read the faces without dividing.
//!
//! Multiplying by six brings the next face, less one, in front of the point.

use fearless_simd::prelude::*;

use super::{FACES, OUTCOMES};

/// Just fine enough to tell the outcomes apart, so that six times a fraction fits 16 bits.
const BITS: u32 = 13;
const AFTER_POINT: u16 = (1 << BITS) - 1;

/// For each outcome of two vectors, the next fraction above `outcome / OUTCOMES`.
#[inline(always)]
pub fn of<S: Simd>(low: S::u32s, high: S::u32s) -> S::u16s {
    const SCALE: u32 = (1_u64 << 32).div_ceil(OUTCOMES as u64) as u32;
    ((low * SCALE) >> (32 - BITS)).relaxed_narrow((high * SCALE) >> (32 - BITS)) + 1
}

/// The face, less one, of the die that `place` stands for: 1 for the first, 6 for the next, ...
#[inline(always)]
pub fn digit<S: Simd>(fractions: S::u16s, place: S::u16s) -> S::u16s {
    (((fractions * place) & AFTER_POINT) * FACES as u16) >> BITS
}

/// What [`digit`] takes for a die, counted from 0.
pub const fn place(die: usize) -> u16 {
    FACES.pow(die as u32) as u16
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::dice::{DICE, Outcome, faces_of};

    fn faces<S: Simd>(simd: S, outcome: Outcome) -> [u8; DICE] {
        let outcomes = S::u32s::splat(simd, outcome.into());
        let fractions = of::<S>(outcomes, outcomes);
        std::array::from_fn(|die| {
            digit::<S>(fractions, S::u16s::splat(simd, place(die)))[0] as u8 + 1
        })
    }

    #[test]
    fn every_outcome_keeps_its_faces() {
        for outcome in 0..OUTCOMES as Outcome {
            assert_eq!(
                dispatch!(Level::baseline(), simd => faces(simd, outcome)),
                faces_of(outcome)
            );
        }
    }
}
