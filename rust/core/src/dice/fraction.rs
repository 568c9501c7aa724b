//! A roll stored as a 16-bit binary fraction, so that vectors can extract its faces without
//! dividing.
//!
//! The fraction's digits in base 6 are the faces minus one. Multiplying by six moves the next digit
//! in front of the point.

use fearless_simd::prelude::*;

use super::{DICE, FACES, OUTCOMES, Outcome};

/// A number of 65,536ths. Its first five digits in base 6 are a roll's faces minus one.
pub type Fraction = u16;

/// The `place` argument of [`digit`] for each die: the powers of six.
pub const PLACES: [u16; DICE] = [1, 6, 36, 216, 1296];

/// The whole part of `fraction` times `factor`.
#[inline(always)]
pub const fn whole(fraction: Fraction, factor: u16) -> u16 {
    ((fraction as u32 * factor as u32) >> Fraction::BITS) as u16
}

/// [`whole`] in every lane, which the compiler makes one instruction.
#[inline(always)]
pub fn wholes<S: Simd>(simd: S, fractions: S::u16s, factor: u16) -> S::u16s {
    S::u16s::from_fn(
        simd,
        #[inline(always)]
        |lane| whole(fractions[lane], factor),
    )
}

/// The face minus one of the die at `place`.
#[inline(always)]
pub fn digit<S: Simd>(simd: S, fractions: S::u16s, place: S::u16s) -> S::u16s {
    wholes(simd, fractions * place, FACES as u16)
}

/// The smallest fraction that represents an outcome.
pub const fn of(outcome: Outcome) -> Fraction {
    ((outcome as u32) << Fraction::BITS).div_ceil(OUTCOMES as u32) as Fraction
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;
    use crate::dice::faces_of;

    fn faces<S: Simd>(simd: S, fraction: Fraction) -> [u8; DICE] {
        let splat = |value| S::u16s::splat(simd, value);
        PLACES.map(|place| digit(simd, splat(fraction), splat(place))[0] as u8 + 1)
    }

    #[test]
    fn every_fraction_has_the_faces_of_its_outcome() {
        for fraction in 0..=Fraction::MAX {
            let outcome = whole(fraction, OUTCOMES as u16);
            assert_eq!(whole(of(outcome), OUTCOMES as u16), outcome);
            assert_eq!(
                dispatch!(Level::baseline(), simd => faces(simd, fraction)),
                faces_of(outcome)
            );
        }
    }
}
