//! A forecast: the distribution of a state's points to come, stored as a survival function in 16
//! bits.
//!
//! While many rows are open, a forecast is coarse to save memory. Points are then rounded to
//! multiples of a *stride*, with each amount split between the two nearest multiples so that the
//! mean stays right. When it is read, the chance at each multiple is spread evenly over the stride
//! around it.

use fearless_simd::{f32x8, prelude::*};

use crate::Result;
use crate::memory;

/// How many values are stored and multiplied together. A fixed width keeps the order of the sums
/// the same on every instruction set.
pub const CHUNK: usize = 8;
/// The stride of a coarse forecast. It is odd, so that a stride has a middle.
pub const COARSE_STRIDE: usize = 7;
/// The stored value for a chance of 1.
pub const CERTAIN: f32 = u16::MAX as f32;

pub type Chunk = [u16; CHUNK];

#[derive(Clone, Copy)]
pub struct Forecast<'f> {
    /// The points between two values: 1 or [`COARSE_STRIDE`].
    pub stride: usize,
    /// Value `i` is the chance of more than `i` strides. Past the last it is 0.
    pub chunks: &'f [Chunk],
}

impl Forecast<'_> {
    /// The forecast of a full card.
    pub const EMPTY: Self = Self { stride: 1, chunks: &[] };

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

/// Rounds a chance that has been scaled by [`CERTAIN`], for storing.
#[inline(always)]
pub fn rounded(value: f32) -> u16 {
    (value + 0.5) as u16
}

/// A weighted sum of forecasts with the same stride, each shifted by the points gained before it.
#[derive(Default)]
pub struct Mixture<'f> {
    parts: Vec<Part<'f>>,
    /// The sums of the parts with their shifts rounded down to whole strides, and rounded up.
    sums: [Vec<f32>; 2],
    /// By number of strides, the total weight that is shifted that far.
    moves: Vec<f32>,
}

/// A forecast, with its weights for a shift of `strides` and for one stride more.
struct Part<'f> {
    chunks: &'f [Chunk],
    strides: usize,
    nearer: f32,
    further: f32,
}

impl<'f> Mixture<'f> {
    /// Adds a forecast once for each of some `gains`: the points before it, and their chance.
    #[inline(always)]
    pub fn add(&mut self, after: Forecast<'f>, gains: impl Iterator<Item = (u16, f32)>) {
        memory::prefetch_all(after.chunks);
        let first = self.parts.len();
        for (points, chance) in gains {
            // With the stride as a constant, dividing by it is much faster.
            const COARSE: u16 = COARSE_STRIDE as u16;
            let (strides, further) = match after.stride {
                1 => (points, 0.0),
                _ => (points / COARSE, chance * f32::from(points % COARSE) / f32::from(COARSE)),
            };
            let (strides, nearer) = (usize::from(strides), chance - further);
            if let Some(part) = self.parts[first..].iter_mut().rfind(|part| part.strides == strides)
            {
                part.nearer += nearer;
                part.further += further;
            } else {
                self.parts.push(Part { chunks: after.chunks, strides, nearer, further });
            }
        }
    }

    /// Stores the sum in `values`, averaging each run of `merged` values into one, and empties the
    /// mixture.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, simd: S, merged: usize, values: &mut [u16]) -> Result<()> {
        let [near, far] = &mut self.sums;
        let ends = self.parts.iter().map(|part| part.strides + part.chunks.len() * CHUNK);
        let most_strides = self.parts.iter().map(|part| part.strides).max().unwrap_or(0);
        let len = ends.max().unwrap_or(0) + 1;
        memory::refill(near, len, 0.0)?;
        memory::refill(far, len, 0.0)?;
        memory::refill(&mut self.moves, most_strides + 2, 0.0)?;
        for Part { chunks, strides, nearer, further } in self.parts.drain(..) {
            self.moves[strides] += nearer;
            self.moves[strides + 1] += further;
            let near = near[strides..].as_chunks_mut().0.iter_mut();
            let sums = near.zip(far[strides + 1..].as_chunks_mut().0);
            for (chunk, (near, far)) in chunks.iter().zip(sums) {
                let values = widen(simd, chunk);
                (f32x8::load_array_ref(simd, near) + values * nearer).store_array(near);
                (f32x8::load_array_ref(simd, far) + values * further).store_array(far);
            }
        }
        // A part that is shifted by n strides is certain to exceed every number of strides below n.
        let mut certain = 0.0;
        for (sum, moved) in near.iter_mut().zip(&self.moves[1..]).rev() {
            certain += moved;
            *sum += certain * CERTAIN;
        }
        near.iter_mut().zip(far).for_each(|(sum, far)| *sum += *far);
        if merged == 1 {
            values.iter_mut().zip(near).for_each(|(value, sum)| *value = rounded(*sum));
        } else {
            for (value, run) in values.iter_mut().zip(near.chunks(merged)) {
                *value = rounded(run.iter().sum::<f32>() / merged as f32);
            }
        }
        Ok(())
    }
}
