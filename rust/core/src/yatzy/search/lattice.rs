//! The lattice of dice: every keep and every roll, each linked to those with one more die. A turn's
//! search is a few passes over it, with a separate turn in each vector lane.
//!
//! The passes are fully unrolled, so every index is a constant and there are no bounds checks. To
//! keep that code small enough for the CPU's instruction cache, all sizes of set share it. That
//! works because the sets of one size begin with those of the size below, each with a 1 added, so
//! their links begin with the same indices.

use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use seq_macro::seq;

use super::higher;
use crate::dice::FACES;
use crate::yatzy::game::hand::Hand;
use crate::yatzy::game::multiset::{FIRST_OF_SIZE, KEEPS, LARGER, MAX_DICE, SMALLER, of_size};
use crate::{Result, memory};

/// The number of the first keep of five dice. Those keeps' links serve for every smaller size too.
const FIRST_FIVE: usize = FIRST_OF_SIZE[MAX_DICE - 1];
// `seq!` needs its ranges as literals.
const _: () = assert!(MAX_DICE == 6 && of_size(MAX_DICE) == 462);

const ONE_FACE: f64 = 1.0 / FACES as f64;

/// A vector for every keep and every roll.
pub struct Lattice<S: Simd> {
    hand: Hand,
    sets: Vec<S::f64s>,
}

impl<S: Simd> Lattice<S> {
    #[inline(always)]
    pub fn new(simd: S, hand: Hand) -> Result<Self> {
        Ok(Self {
            hand,
            sets: memory::filled(hand.keeps() + hand.rolls(), S::f64s::splat(simd, 0.0))?,
        })
    }

    #[inline(always)]
    pub fn keeps(&self) -> &[S::f64s] {
        &self.sets[..self.hand.keeps()]
    }

    #[inline(always)]
    pub fn keeps_mut(&mut self) -> &mut [S::f64s] {
        &mut self.sets[..self.hand.keeps()]
    }

    #[inline(always)]
    pub fn rolls(&self) -> &[S::f64s] {
        &self.sets[self.hand.keeps()..]
    }

    #[inline(always)]
    pub fn rolls_mut(&mut self) -> &mut [S::f64s] {
        &mut self.sets[self.hand.keeps()..]
    }

    /// Sets each keep to the mean of the rolls that it can become.
    #[inline(always)]
    pub fn average_down(&mut self, simd: S) {
        for size in (0..self.hand.dice()).rev() {
            let (keeps, larger) = two_sizes(&mut self.sets, size);
            average(simd, keeps, larger);
        }
    }

    /// Raises each set's value to that of the best keep within it.
    #[inline(always)]
    pub fn maximise_up(&mut self, simd: S) {
        for size in 0..self.hand.dice() {
            let (smaller, sets) = two_sizes(&mut self.sets, size);
            maximise(simd, sets, smaller);
        }
    }

    /// Throws the dice: adds to each roll the chance of reaching it from the keeps, given their
    /// chances.
    #[inline(always)]
    pub fn spread_up(&mut self, simd: S) {
        for size in 0..self.hand.dice() {
            let (smaller, sets) = two_sizes(&mut self.sets, size);
            spread(simd, sets, smaller);
        }
    }

    /// The mean of the rolls over a throw of all the dice.
    #[inline(always)]
    pub fn mean(&self, simd: S) -> S::f64s {
        // Separate sums keep the adder busy.
        let mut sums = [S::f64s::splat(simd, 0.0); 4];
        let ((rolls, last_rolls), (ways, last_ways)) =
            (self.rolls().as_chunks::<4>(), self.hand.ways().as_chunks::<4>());
        for (rolls, ways) in rolls.iter().zip(ways) {
            for ((sum, &roll), &ways) in sums.iter_mut().zip(rolls).zip(ways) {
                *sum += roll * ways;
            }
        }
        let [mut a, b, c, d] = sums;
        for (&roll, &ways) in last_rolls.iter().zip(last_ways) {
            a += roll * ways;
        }
        ((a + b) + (c + d)) / self.hand.ordered_rolls()
    }
}

/// The sets of `size` dice, and those of one more.
#[inline(always)]
fn two_sizes<T>(sets: &mut [T], size: usize) -> (&mut [T], &mut [T]) {
    let [first, larger, end] = [0, 1, 2].map(|more| FIRST_OF_SIZE[size + more]);
    sets[first..end].split_at_mut(larger - first)
}

/// Expands `$step` for each size of set in turn, so that lengths are checked once for each size.
///
/// `$step` gets the size `n`, how many sets have `n - 2`, `n - 1` and `n` dice, and then any extra
/// arguments.
macro_rules! each_size {
    ($step:ident $(, $argument:ident)*) => {
        $step!(1: 0, 1, 6 $(, $argument)*);
        $step!(2: 1, 6, 21 $(, $argument)*);
        $step!(3: 6, 21, 56 $(, $argument)*);
        $step!(4: 21, 56, 126 $(, $argument)*);
        $step!(5: 56, 126, 252 $(, $argument)*);
        $step!(6: 126, 252, 462 $(, $argument)*);
    };
}

/// Makes the compiler forget what it has read from a slice, once in `$every` sets. Otherwise it
/// tries to keep every value in a register, and spills most of them. Remove this if a solve is as
/// fast without it.
macro_rules! reload_at_times {
    ($values:ident[..$len:literal], $set:expr, $every:literal) => {
        if const { $set % $every == 5 } {
            $values = &$values[std::hint::black_box(0)..];
            assert!($values.len() >= $len);
        }
    };
}

/// Averages one size of keeps from the size above.
#[inline(never)]
#[simd]
fn average<S: Simd>(_: S, keeps: &mut [S::f64s], mut larger: &[S::f64s]) {
    macro_rules! from_size {
        ($size:literal: $done:literal, $keeps:literal, $sets:literal) => {
            assert!(keeps.len() >= $keeps && larger.len() >= $sets);
            seq!(KEEP in $done..$keeps {
                keeps[KEEP] = mean_of_larger::<S>(larger, KEEP);
                reload_at_times!(larger[..$sets], KEEP, 15);
            });
            if keeps.len() == $keeps {
                return;
            }
        };
    }
    each_size!(from_size);
}

#[inline(always)]
fn mean_of_larger<S: Simd>(larger: &[S::f64s], keep: usize) -> S::f64s {
    let [a, b, c, d, e, f] = LARGER[FIRST_FIVE + keep];
    let at = |set| larger[usize::from(set) - KEEPS];
    ((at(a) + at(b)) + (at(c) + at(d)) + (at(e) + at(f))) * ONE_FACE
}

/// A step for [`each_size`]. It updates the sets that contain a 1, and if `$sets` is of this size,
/// the rest too.
macro_rules! update_from_below {
    ($size:literal: $done:literal, $with_a_one:literal, $all:literal,
        $sets:ident, $smaller:ident, $updated:ident) => {
        assert!($sets.len() >= $all && $smaller.len() >= $with_a_one);
        seq!(SET in $done..$with_a_one {
            $sets[SET] = $updated::<S, $size, SET>($sets[SET], $smaller);
            reload_at_times!($smaller[..$with_a_one], SET, 28);
        });
        if $sets.len() == $all {
            seq!(SET in $with_a_one..$all {
                $sets[SET] = $updated::<S, $size, SET>($sets[SET], $smaller);
                reload_at_times!($smaller[..$with_a_one], SET, 28);
            });
            return;
        }
    };
}

/// Combines the values of the keeps that a set becomes when it loses a die.
///
/// A loop would give the same machine code, but would about double the build time.
macro_rules! combine_within {
    ($size:ident, $set:ident, $smaller:ident, $combine:path) => {{
        let keeps = const { SMALLER[FIRST_OF_SIZE[$size] + $set].keeps };
        let first = const { FIRST_OF_SIZE[$size - 1] };
        let mut combined = $smaller[keeps[0] as usize - first];
        seq!(INDEX in 1..6 {
            if const { INDEX < SMALLER[FIRST_OF_SIZE[$size] + $set].len } {
                combined = $combine(combined, $smaller[keeps[INDEX] as usize - first]);
            }
        });
        combined
    }};
}

/// Raises one size of sets to the best of the keeps within them.
#[inline(never)]
#[simd]
fn maximise<S: Simd>(_: S, sets: &mut [S::f64s], mut smaller: &[S::f64s]) {
    each_size!(update_from_below, sets, smaller, best_within);
}

#[inline(always)]
fn best_within<S: Simd, const SIZE: usize, const SET: usize>(
    best: S::f64s,
    smaller: &[S::f64s],
) -> S::f64s {
    higher::<S>(best, combine_within!(SIZE, SET, smaller, higher::<S>))
}

/// Throws one more die: passes the chances of one size of keeps on to the sets of the next size.
#[inline(never)]
#[simd]
fn spread<S: Simd>(_: S, sets: &mut [S::f64s], mut smaller: &[S::f64s]) {
    each_size!(update_from_below, sets, smaller, with_inflow);
}

#[inline(always)]
fn with_inflow<S: Simd, const SIZE: usize, const SET: usize>(
    chance: S::f64s,
    smaller: &[S::f64s],
) -> S::f64s {
    chance + combine_within!(SIZE, SET, smaller, Add::add) * ONE_FACE
}
