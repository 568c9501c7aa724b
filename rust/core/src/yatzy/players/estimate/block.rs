//! The values of all the states with the same number of rows filled in each half.

use std::array;

use fearless_simd::{f64x8, prelude::*};

use super::halves::{Pair, Side};
use super::interpolation::{PIVOTS, Weights};
use crate::{Result, memory};

type Matrix = [[f32; PIVOTS]; PIVOTS];

/// The size and kind of a block, which follow from the rules alone.
#[derive(Clone, Copy)]
pub struct Shape {
    /// How many halves each side has.
    pub halves: Pair<usize>,
    pub most_saved: u8,
    pub is_exact: bool,
}

impl Shape {
    /// How many different numbers of saved rolls a state can have.
    pub fn saved_counts(self) -> usize {
        usize::from(self.most_saved) + 1
    }

    pub fn bytes(self) -> usize {
        let [upper, lower] = self.halves;
        if self.is_exact {
            self.saved_counts() * upper * lower * size_of::<f64>()
        } else {
            self.saved_counts() * (size_of::<f64>() + size_of::<Pair<Matrix>>())
                + (upper + lower) * size_of::<Weights>()
        }
    }
}

pub enum Block {
    Exact {
        halves: Pair<usize>,
        /// By saved rolls, upper half and lower half.
        values: Vec<f64>,
    },
    /// A state's value is `mean + upper weights * matrix * lower weights`.
    Interpolated {
        /// By saved rolls, the mean of the pivots' values. Leaving it out of the matrices keeps
        /// the rounding of the weights from mattering.
        means: Vec<f64>,
        /// For each side, by saved rolls: the pivots' values less their mean, with one column for
        /// each of that side's pivots. So one side's matrix is the transpose of the other's.
        matrices: Pair<Vec<Matrix>>,
        /// For each side, by half.
        weights: Pair<Vec<Weights>>,
    },
}

impl Default for Block {
    fn default() -> Self {
        Self::Exact { halves: [0; 2], values: Vec::new() }
    }
}

impl Block {
    /// A block from its pivots' `values`, by saved rolls, upper pivot and lower pivot. The weights
    /// are in fixed point, and `weight_unit` is the product of the two sides' scales.
    pub fn interpolated(
        values: &[f64],
        [upper_pivots, lower_pivots]: Pair<usize>,
        weights: Pair<Vec<Weights>>,
        weight_unit: f64,
    ) -> Result<Self> {
        let (mut means, mut matrices) = (Vec::new(), Pair::<Vec<Matrix>>::default());
        for values in values.chunks(upper_pivots * lower_pivots) {
            let mean = values.iter().sum::<f64>() / values.len() as f64;
            let mut matrix = Matrix::default();
            for (entries, values) in matrix.iter_mut().zip(values.chunks(lower_pivots)) {
                for (entry, value) in entries.iter_mut().zip(values) {
                    *entry = ((value - mean) * weight_unit) as f32;
                }
            }
            let transposed = array::from_fn(|lower| matrix.map(|entries| entries[lower]));
            memory::push(&mut means, mean)?;
            memory::push(&mut matrices[Side::Upper], transposed)?;
            memory::push(&mut matrices[Side::Lower], matrix)?;
        }
        matrices.iter_mut().for_each(Vec::shrink_to_fit);
        Ok(Self::Interpolated { means, matrices, weights })
    }

    /// The values of the states that pair `other_half` with each half on `side`.
    #[inline(always)]
    pub fn line<S: Simd>(
        &self,
        simd: S,
        side: Side,
        other_half: usize,
        saved_rolls: u8,
    ) -> Line<'_, S> {
        let saved = usize::from(saved_rolls);
        match self {
            Self::Exact { halves: [upper, lower], values } => {
                let strides = [*lower, 1];
                let first = saved * upper * lower + other_half * strides[side.other()];
                Line::Exact { values: &values[first..], stride: strides[side] }
            }
            Self::Interpolated { means, matrices, weights } => Line::Interpolated {
                mean: means[saved],
                pivots: product(simd, &weights[side.other()][other_half], &matrices[side][saved]),
                weights: &weights[side],
            },
        }
    }

    /// Its numbers in little-endian order.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        match self {
            Self::Exact { values, .. } => {
                memory::collect(values.iter().flat_map(|value| value.to_le_bytes()))
            }
            Self::Interpolated { means, matrices, weights } => {
                let means = means.iter().flat_map(|mean| mean.to_le_bytes());
                let entries = matrices.iter().flat_map(|side| side.as_flattened().as_flattened());
                let weights = weights.iter().flat_map(|side| side.as_flattened());
                memory::collect(
                    means
                        .chain(entries.flat_map(|entry| entry.to_le_bytes()))
                        .chain(weights.flat_map(|weight| weight.to_le_bytes())),
                )
            }
        }
    }

    /// The inverse of [`Self::to_bytes`], for exactly `shape.bytes()` bytes.
    pub fn from_bytes(shape: Shape, mut bytes: &[u8]) -> Result<Self> {
        let (bytes, saved_counts) = (&mut bytes, shape.saved_counts());
        let float = |bytes: &mut &[u8]| f64::from_le_bytes(take(bytes));
        if shape.is_exact {
            let values = repeat(bytes.len() / size_of::<f64>(), || float(bytes))?;
            return Ok(Self::Exact { halves: shape.halves, values });
        }
        let means = repeat(saved_counts, || float(bytes))?;
        let mut matrix = || array::from_fn(|_| array::from_fn(|_| f32::from_le_bytes(take(bytes))));
        let matrices = [repeat(saved_counts, &mut matrix)?, repeat(saved_counts, &mut matrix)?];
        let mut half = || array::from_fn(|_| i16::from_le_bytes(take(bytes)));
        let weights = [repeat(shape.halves[0], &mut half)?, repeat(shape.halves[1], &mut half)?];
        Ok(Self::Interpolated { means, matrices, weights })
    }
}

/// The values of a block's states that differ in only one half.
pub enum Line<'b, S: Simd> {
    Exact { values: &'b [f64], stride: usize },
    Interpolated { mean: f64, pivots: ByPivot<S>, weights: &'b [Weights] },
}

impl<S: Simd> Line<'_, S> {
    #[inline(always)]
    pub fn value(&self, half: usize) -> f64 {
        match self {
            Self::Exact { values, stride } => values[half * stride],
            Self::Interpolated { mean, pivots: [a, b], weights } => {
                let [weights_a, weights_b] = widen(a.simd, &weights[half]);
                let value = mean + (weights_a * *a + weights_b * *b).reduce_sum();
                // The turn search needs values that are not negative.
                if value > 0.0 { value } else { 0.0 }
            }
        }
    }
}

/// A number for each pivot. The width is fixed, so sums have the same bits on every CPU.
type ByPivot<S> = [f64x8<S>; 2];
const _: () = assert!(PIVOTS == 2 * 8);

#[inline(always)]
fn widen<S: Simd, T: Copy + Into<f64>>(simd: S, numbers: &[T; PIVOTS]) -> ByPivot<S> {
    [
        f64x8::from_fn(
            simd,
            #[inline(always)]
            |pivot| numbers[pivot].into(),
        ),
        f64x8::from_fn(
            simd,
            #[inline(always)]
            |pivot| numbers[8 + pivot].into(),
        ),
    ]
}

#[inline(always)]
fn product<S: Simd>(simd: S, weights: &Weights, matrix: &Matrix) -> ByPivot<S> {
    let [mut sum_a, mut sum_b] = [f64x8::splat(simd, 0.0); 2];
    for (&weight, entries) in weights.iter().zip(matrix) {
        let [a, b] = widen(simd, entries);
        sum_a += a * f64::from(weight);
        sum_b += b * f64::from(weight);
    }
    [sum_a, sum_b]
}

/// Removes the first `N` bytes.
fn take<const N: usize>(bytes: &mut &[u8]) -> [u8; N] {
    let (first, rest) = bytes.split_first_chunk().expect("a block's shape gives its size");
    *bytes = rest;
    *first
}

fn repeat<T>(count: usize, item: impl FnMut() -> T) -> Result<Vec<T>> {
    memory::collect(std::iter::repeat_with(item).take(count))
}
