//! The distribution of a card's points to come, stored as a survival function.
//!
//! While many rows are open it is coarse: the points are gathered at multiples of a stride, each
//! shared between the two nearest so that the mean stays right. When it is read, what was gathered
//! at a multiple is spread evenly over the stride around it.

use fearless_simd::{f32x8, prelude::*};

use crate::Result;
use crate::memory;

/// The values that are stored and multiplied together. A fixed width sums in one order on every
/// instruction set.
pub const CHUNK: usize = 8;
/// The stored value of a certainty.
pub const CERTAIN: f32 = u16::MAX as f32;

pub type Chunk = [u16; CHUNK];

#[derive(Clone, Copy)]
pub struct Forecast<'f> {
    /// Odd, so that a stride has a middle.
    pub stride: usize,
    /// Value `i` is the chance of more than `i` strides. Past the last it is 0.
    pub chunks: &'f [Chunk],
}

impl Forecast<'_> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.chunks.len() * CHUNK
    }

    /// The chance of more than so many strides.
    #[inline(always)]
    pub fn beyond(self, strides: isize) -> f32 {
        let stored =
            |index: usize| self.chunks.as_flattened().get(index).map_or(0.0, |&v| v.into());
        usize::try_from(strides).map_or(CERTAIN, stored) / CERTAIN
    }

    /// Sets `chances[i]` to the chance of more than `first + i` points.
    #[inline(always)]
    pub fn spread(self, first: isize, mut chances: &mut [f32]) {
        let stride = self.stride as isize;
        let from_lowest = first + stride / 2;
        let (mut cell, mut done) = (from_lowest.div_euclid(stride), from_lowest.rem_euclid(stride));
        let mut start = self.beyond(cell - 1);
        while !chances.is_empty() && start > 0.0 {
            let (end, to_go) = (self.beyond(cell), (stride - done) as usize);
            let (part, rest) = chances.split_at_mut(to_go.min(chances.len()));
            let slope = (start - end) / stride as f32;
            for (chance, left) in part.iter_mut().zip((0..to_go as u16).rev()) {
                *chance = end + slope * f32::from(left);
            }
            (chances, start, cell, done) = (rest, end, cell + 1, 0);
        }
        chances.fill(0.0);
    }

    /// The sum of the stored values, each times its weight.
    #[inline(always)]
    pub fn dot<S: Simd>(self, simd: S, weights: &[f32]) -> f32 {
        let mut sums = f32x8::splat(simd, 0.0);
        for (chunk, weights) in self.chunks.iter().zip(weights[..self.len()].as_chunks().0) {
            sums += widen(simd, chunk) * f32x8::load_array_ref(simd, weights);
        }
        sums.reduce_sum()
    }
}

#[inline(always)]
fn widen<S: Simd>(simd: S, chunk: &Chunk) -> f32x8<S> {
    f32x8::from_fn(simd, |lane| chunk[lane].into())
}

/// The stored value of a chance that is counted in units of [`CERTAIN`].
#[inline(always)]
pub fn rounded(value: f32) -> u16 {
    (value + 0.5) as u16
}

/// A sum of forecasts of one stride, each with a chance and with points that come before it.
#[derive(Default)]
pub struct Mixture {
    /// The parts that are moved by the whole strides in their points, and by one stride more.
    sums: [Vec<f32>; 2],
    /// The chance of being moved by just so many strides.
    moves: Vec<f32>,
}

impl Mixture {
    /// Starts afresh, with room for so many values.
    #[inline(always)]
    pub fn clear(&mut self, len: usize) -> Result<()> {
        let [near, far] = &mut self.sums;
        [near, far, &mut self.moves]
            .into_iter()
            .try_for_each(|values| memory::refill(values, len + 2, 0.0))
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, chance: f32, points: u16, after: Forecast) {
        let stride = after.stride as u16;
        let strides = usize::from(points / stride);
        let further = chance * f32::from(points % stride) / f32::from(stride);
        let nearer = chance - further;
        self.moves[strides] += nearer;
        self.moves[strides + 1] += further;
        let [near, far] = &mut self.sums;
        let sums = (near[strides..].as_chunks_mut().0.iter_mut())
            .zip(far[strides + 1..].as_chunks_mut().0);
        for (chunk, (near, far)) in after.chunks.iter().zip(sums) {
            let values = widen(simd, chunk);
            (f32x8::load_array_ref(simd, near) + values * nearer).store_array(near);
            (f32x8::load_array_ref(simd, far) + values * further).store_array(far);
        }
    }

    /// Stores the sum, with each run of `merged` values averaged into one.
    #[inline(always)]
    pub fn store(&mut self, merged: usize, values: &mut [u16]) {
        let [sums, far] = &mut self.sums;
        // Short of where it was moved to, each part is certain.
        let mut certain = 0.0;
        for ((sum, far), moved) in sums.iter_mut().zip(far.iter()).zip(&self.moves).rev() {
            *sum += far + certain * CERTAIN;
            certain += moved;
        }
        if merged == 1 {
            values.iter_mut().zip(sums.iter()).for_each(|(value, &sum)| *value = rounded(sum));
            return;
        }
        for (value, run) in values.iter_mut().zip(sums.chunks(merged)) {
            *value = rounded(run.iter().sum::<f32>() / merged as f32);
        }
    }
}
