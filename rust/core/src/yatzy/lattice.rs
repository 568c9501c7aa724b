//! The passes over the multisets of dice that a turn is made of, a separate turn in each lane.
//!
//! They are unrolled, which turns every index into a constant offset and drops the bounds checks.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use seq_macro::seq;

use super::multiset::{KEEPS, LARGER, ROLLS, SETS, SMALLER, WAYS};
use crate::dice::{FACES, OUTCOMES};

// `seq!` needs its ranges as literals.
const _: () = assert!(KEEPS == 210 && ROLLS == 252 && SETS == 462);

const ONE_FACE: f64 = 1.0 / FACES as f64;

/// A vector for every keep and every roll.
pub struct Lattice<S: Simd>([S::f64s; SETS]);

impl<S: Simd> Lattice<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([S::f64s::splat(simd, 0.0); SETS])
    }

    #[inline(always)]
    pub fn keeps(&self) -> &[S::f64s] {
        &self.0[..KEEPS]
    }

    #[inline(always)]
    pub fn keeps_mut(&mut self) -> &mut [S::f64s] {
        &mut self.0[..KEEPS]
    }

    #[inline(always)]
    pub fn rolls(&self) -> &[S::f64s] {
        &self.0[KEEPS..]
    }

    #[inline(always)]
    pub fn rolls_mut(&mut self) -> &mut [S::f64s] {
        &mut self.0[KEEPS..]
    }

    /// Sets each keep to the mean of the rolls that it can become.
    #[simd]
    pub fn average_down(&mut self, _: S) {
        seq!(STEP in 1..=210 { self.average(KEEPS - STEP); });
    }

    /// Raises each set to the best of the keeps within it.
    #[simd]
    pub fn maximise_up(&mut self, _: S) {
        seq!(SET in 1..462 { self.maximise(SET); });
    }

    /// Adds to each roll the chance of reaching it from the chances that the keeps hold.
    #[simd]
    pub fn spread_up(&mut self, _: S) {
        seq!(SET in 1..462 { self.spread(SET); });
    }

    /// The mean over a throw of all the dice of what [`Self::maximise_up`] would leave the rolls.
    #[simd]
    pub fn mean_of_best(&mut self, simd: S) -> S::f64s {
        seq!(SET in 1..210 { self.maximise(SET); });
        // Separate sums keep the adder busy.
        let mut sums = [S::f64s::splat(simd, 0.0); 4];
        seq!(ROLL in 0..252 { self.weigh(ROLL, &mut sums); });
        let [a, b, c, d] = sums;
        ((a + b) + (c + d)) / OUTCOMES as f64
    }

    #[inline(always)]
    fn weigh(&self, roll: usize, sums: &mut [S::f64s; 4]) {
        sums[roll % 4] += self.best_within(KEEPS + roll) * WAYS[roll];
    }

    #[inline(always)]
    fn average(&mut self, keep: usize) {
        let [a, b, c, d, e, f] = LARGER[keep];
        self.0[keep] = (self.pair(a, b) + self.pair(c, d) + self.pair(e, f)) * ONE_FACE;
        // Left alone, the compiler holds on to every value for later use, and spills most of them.
        if keep.is_multiple_of(15) {
            std::hint::black_box(self);
        }
    }

    #[inline(always)]
    fn pair(&self, a: u16, b: u16) -> S::f64s {
        self.0[usize::from(a)] + self.0[usize::from(b)]
    }

    #[inline(always)]
    fn maximise(&mut self, set: usize) {
        self.0[set] = self.best_within(set);
    }

    #[inline(always)]
    fn best_within(&self, set: usize) -> S::f64s {
        let mut best = self.0[set];
        for index in 0..SMALLER[set].len {
            best = best.max(self.0[usize::from(SMALLER[set].keeps[index])]);
        }
        best
    }

    #[inline(always)]
    fn spread(&mut self, set: usize) {
        let mut inflow = self.0[usize::from(SMALLER[set].keeps[0])];
        for index in 1..SMALLER[set].len {
            inflow += self.0[usize::from(SMALLER[set].keeps[index])];
        }
        self.0[set] += inflow * ONE_FACE;
    }
}
