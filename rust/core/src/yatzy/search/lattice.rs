//! The passes over the multisets of dice that a turn is made of, a separate turn in each lane.
//!
//! They are unrolled, which turns every index into a constant offset and drops the bounds checks.
//! The sets of one size are those of the size below, each with a 1 added, and then those with no 1.
//! So the code for the largest size serves every size if it stops early, and that keeps both passes
//! small enough for the CPU's cache of decoded instructions.

use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use seq_macro::seq;

use crate::dice::FACES;
use crate::yatzy::game::hand::Hand;
use crate::yatzy::game::multiset::{FIRST_OF_SIZE, KEEPS, LARGER, MAX_DICE, SMALLER, of_size};
use crate::{Result, memory};

/// The first keep of five dice, which are the last keeps.
const FIRST_FIVE: usize = FIRST_OF_SIZE[MAX_DICE - 1];
// `seq!` needs its ranges as literals.
const _: () = assert!(MAX_DICE == 6 && of_size(MAX_DICE - 1) == 252 && of_size(MAX_DICE) == 462);

const ONE_FACE: f64 = 1.0 / FACES as f64;

/// A vector for every keep and every roll.
pub struct Lattice<S: Simd> {
    hand: Hand,
    sets: Vec<S::f64s>,
    /// Zeros, which stand in for what is left of a set with no 1 when it loses a 1.
    nothing: Vec<S::f64s>,
}

impl<S: Simd> Lattice<S> {
    #[inline(always)]
    pub fn new(simd: S, hand: Hand) -> Result<Self> {
        Ok(Self {
            hand,
            sets: memory::filled(hand.keeps() + hand.rolls(), S::f64s::splat(simd, 0.0))?,
            nothing: memory::filled(of_size(MAX_DICE - 1), S::f64s::splat(simd, 0.0))?,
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

    /// Raises each set to the best of the keeps within it.
    #[inline(always)]
    pub fn maximise_up(&mut self, simd: S) {
        for size in 0..self.hand.dice() {
            let (smaller, sets) = two_sizes(&mut self.sets, size);
            maximise(simd, sets, smaller, &self.nothing);
        }
    }

    /// Adds to each roll the chance of reaching it from the chances that the keeps hold.
    #[inline(always)]
    pub fn spread_up(&mut self, simd: S) {
        for size in 0..self.hand.dice() {
            let (smaller, sets) = two_sizes(&mut self.sets, size);
            spread(simd, sets, smaller, &self.nothing);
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
        ((a + b) + (c + d)) / self.hand.outcomes()
    }
}

/// The sets of `size` dice, and those of one more.
#[inline(always)]
fn two_sizes<T>(sets: &mut [T], size: usize) -> (&mut [T], &mut [T]) {
    let [first, larger, end] = [0, 1, 2].map(|more| FIRST_OF_SIZE[size + more]);
    sets[first..end].split_at_mut(larger - first)
}

/// How many sets there are of the least size that has one at `place`, or of a size `beyond` that.
///
/// It changes only six times in a pass, so that is how many of the pass's length checks remain.
const fn sets_reaching(place: usize, beyond: isize) -> usize {
    let mut size = 0;
    while of_size(size) <= place {
        size += 1;
    }
    of_size(size.saturating_add_signed(beyond))
}

/// Averages one size of keeps, laid out as the keeps of five dice are.
#[inline(never)]
#[simd]
fn average<S: Simd>(_: S, keeps: &mut [S::f64s], mut larger: &[S::f64s]) {
    seq!(KEEP in 0..252 {
        if keeps.len() < const { sets_reaching(KEEP, 0) }
            || larger.len() < const { sets_reaching(KEEP, 1) }
        {
            return;
        }
        keeps[KEEP] = mean_of_larger::<S>(larger, KEEP);
        larger = reloaded_at_times(larger, KEEP);
    });
}

/// Left alone, the compiler holds on to every value for later use, and spills most of them. Hiding
/// the slice from it now and then can go once a solve is as quick without.
#[inline(always)]
fn reloaded_at_times<T>(values: &[T], keep: usize) -> &[T] {
    /// About as many keeps as share the values that fit in the registers.
    const RELOAD_EVERY: usize = 15;
    const FIRST_RELOAD: usize = 5;
    if keep % RELOAD_EVERY == FIRST_RELOAD { &values[std::hint::black_box(0)..] } else { values }
}

#[inline(always)]
fn mean_of_larger<S: Simd>(larger: &[S::f64s], keep: usize) -> S::f64s {
    let [a, b, c, d, e, f] = LARGER[FIRST_FIVE + keep];
    let at = |set| larger[usize::from(set) - KEEPS];
    ((at(a) + at(b)) + (at(c) + at(d)) + (at(e) + at(f))) * ONE_FACE
}

/// Updates one size of sets, laid out as the sets of six dice are, from the size below.
macro_rules! each_set {
    ($sets:ident, $smaller:ident, $nothing:ident, $updated:ident) => {
        let nothing = &$nothing[..const { of_size(MAX_DICE - 1) }];
        seq!(SET in 0..462 {
            if $sets.len() < const { sets_reaching(SET, 0) }
                || $smaller.len() < const { sets_reaching(SET, -1) }
            {
                return;
            }
            let less_a_one = $smaller.get(..const { sets_reaching(SET, 0) }).unwrap_or(nothing);
            $sets[SET] = $updated::<S, SET>($sets[SET], $smaller, less_a_one);
        });
    };
}

/// Combines the values of the keeps that a set becomes when it loses a die.
///
/// A loop would come to the same machine code, but about double the time of a build.
macro_rules! combine_within {
    ($set:ident, $smaller:ident, $less_a_one:ident, $combine:path) => {{
        let keeps = const { SMALLER[KEEPS + $set].keeps };
        let mut combined = within($smaller, $less_a_one, $set, keeps[0]);
        seq!(INDEX in 1..6 {
            if const { INDEX < SMALLER[KEEPS + $set].len } {
                combined = $combine(combined, within($smaller, $less_a_one, $set, keeps[INDEX]));
            }
        });
        combined
    }};
}

/// The value of one of those keeps.
#[inline(always)]
fn within<V: Copy>(smaller: &[V], less_a_one: &[V], set: usize, keep: u16) -> V {
    let place = keep as usize - FIRST_FIVE;
    // A set that loses a 1 keeps its place.
    if place == set { less_a_one[place] } else { smaller[place] }
}

/// Raises one size of sets to the best of the keeps within them.
#[inline(never)]
#[simd]
fn maximise<S: Simd>(_: S, sets: &mut [S::f64s], smaller: &[S::f64s], nothing: &[S::f64s]) {
    each_set!(sets, smaller, nothing, best_within);
}

#[inline(always)]
fn best_within<S: Simd, const SET: usize>(
    best: S::f64s,
    smaller: &[S::f64s],
    less_a_one: &[S::f64s],
) -> S::f64s {
    best.max(combine_within!(SET, smaller, less_a_one, S::f64s::max))
}

/// Spreads the chances of one size of keeps to the sets that one more die makes of them.
#[inline(never)]
#[simd]
fn spread<S: Simd>(_: S, sets: &mut [S::f64s], smaller: &[S::f64s], nothing: &[S::f64s]) {
    each_set!(sets, smaller, nothing, with_inflow);
}

#[inline(always)]
fn with_inflow<S: Simd, const SET: usize>(
    chance: S::f64s,
    smaller: &[S::f64s],
    less_a_one: &[S::f64s],
) -> S::f64s {
    chance + combine_within!(SET, smaller, less_a_one, Add::add) * ONE_FACE
}
