//! The distribution of the sum of two independent scores.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::error::ensure;
use crate::{Result, Runner};

/// The sums that a thread takes at a time. They stay in the first-level cache.
const SLICE: usize = 2048;

/// Sets `sums[n]` to the sum of `first[i] * second[n - i]`, added in the order of `i`.
pub fn convolve(runner: &Runner, first: &[f64], second: &[f64], sums: &mut [f64]) -> Result<()> {
    ensure!(sums.len() + 1 == first.len() + second.len(), "there is a sum for each total");
    let level = runner.isa.level;
    runner.for_each(sums.chunks_mut(SLICE).enumerate(), |(slice, sums)| {
        dispatch!(level, simd => convolve_slice(simd, first, second, slice * SLICE, sums));
        Ok(())
    })
}

#[simd]
fn convolve_slice<S: Simd>(
    _simd: S,
    first: &[f64],
    second: &[f64],
    start: usize,
    sums: &mut [f64],
) {
    sums.fill(0.0);
    let reaching = first.iter().enumerate().take(start + sums.len());
    for (shift, chance) in reaching.skip(start.saturating_sub(second.len())) {
        let sums = &mut sums[shift.saturating_sub(start)..];
        for (sum, other) in sums.iter_mut().zip(&second[start.saturating_sub(shift)..]) {
            *sum += chance * other;
        }
    }
}
