//! Choosing a few pivots among the halves of one side, and the weights that give every other
//! half's value from theirs.
//!
//! Both are learned from *samples*. A sample has a value for each half, and shows one way in which
//! values vary between halves. The weights are the ridge regression of each half's values on the
//! pivots' values, across the samples.
//!
//! Sums run in a fixed order and only `sqrt` is used beside arithmetic, so that the results have
//! the same bits on every machine.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::{Result, memory};

/// The most pivots on one side of a block.
pub const PIVOTS: usize = 16;

/// One half's weight for each pivot, in fixed point.
pub type Weights = [i16; PIVOTS];

/// Pivots are chosen among at most this many halves, which bounds the time that it takes.
const CANDIDATES: usize = 256;
/// The size of the constant sample, beside samples whose variances add up to 1. It makes each
/// half's weights add up to 1.
const CONSTANT: f64 = 3.0;
/// The variance that the samples are assumed to miss, on the same scale. With much less, the
/// weights grow large and magnify the errors of later blocks.
const RIDGE: f64 = 6e-7;

/// How to find the value of every half from the values of a few.
pub struct Interpolation {
    pub pivots: Vec<usize>,
    pub weights: Vec<Weights>,
    /// What a weight of 1 stands for.
    pub unit: f64,
}

impl Interpolation {
    /// For so few halves that each can be a pivot.
    pub fn identity(halves: usize) -> Self {
        let weights = (0..halves).map(|half| array::from_fn(|pivot| (pivot == half).into()));
        Self { pivots: (0..halves).collect(), weights: weights.collect(), unit: 1.0 }
    }
}

/// Samples of the values of one side's halves.
pub struct Samples {
    halves: usize,
    /// Each has a mean of 0, and is scaled by its importance.
    samples: Vec<Vec<f64>>,
}

impl Samples {
    pub fn new(halves: usize) -> Self {
        Self { halves, samples: Vec::new() }
    }

    /// Adds a group of samples that together have the given `importance`.
    pub fn add(&mut self, importance: f64, group: Vec<Vec<f64>>) {
        let scale = importance / (group.len() as f64).sqrt();
        for mut sample in group {
            let mean = sample.iter().sum::<f64>() / self.halves as f64;
            sample.iter_mut().for_each(|value| *value = (*value - mean) * scale);
            self.samples.push(sample);
        }
    }

    /// The `count` halves whose values say the most about all the others, best first.
    ///
    /// It takes the half that explains the most variance, removes what that half explains from the
    /// samples, and repeats.
    #[inline(never)]
    #[simd]
    pub fn best_pivots<S: Simd>(&self, _: S, count: usize) -> Result<Vec<usize>> {
        let candidates: Vec<_> = spread(self.halves.min(CANDIDATES), self.halves, 0).collect();
        let len = candidates.len();
        let mut unexplained = self.at(&candidates)?;
        // The covariance of the samples, times the samples. It is updated along with them.
        let mut covaried = Vec::new();
        for sample in &unexplained {
            let mut covariances = Vec::new();
            for other in &unexplained {
                covariances.push(dot(sample, other));
            }
            covaried.push(combine(&covariances, &unexplained, len)?);
        }

        let mut chosen = Vec::new();
        while chosen.len() < count.min(len) {
            let (mut variances, mut explained) = (vec![RIDGE; len], vec![0.0; len]);
            for (sample, covaried) in unexplained.iter().zip(&covaried) {
                add_products(&mut variances, sample, sample);
                add_products(&mut explained, sample, covaried);
            }
            let gains = explained.iter().zip(&variances).map(|(explained, own)| explained / own);
            let (best, _) = gains
                .enumerate()
                .filter(|(candidate, _)| !chosen.contains(candidate))
                .max_by(|(_, a), (_, b)| a.total_cmp(b))
                .expect("a candidate is left");
            chosen.push(best);

            // Remove from every half's samples the part that this pivot predicts.
            let direction: Vec<_> = unexplained.iter().map(|sample| sample[best]).collect();
            let variance = variances[best];
            let shrink = 1.0 / (variance + (RIDGE * variance).sqrt());
            let along = combine(&direction, &unexplained, len)?;
            for covaried in &mut covaried {
                let at_pivot = covaried[best];
                add_scaled(covaried, -at_pivot / variance, &along);
            }
            let covaried_along = combine(&direction, &covaried, len)?;
            for (index, part) in direction.iter().enumerate() {
                add_scaled(&mut unexplained[index], -shrink * part, &along);
                add_scaled(&mut covaried[index], -shrink * part, &covaried_along);
            }
        }
        Ok(chosen.into_iter().map(|candidate| candidates[candidate]).collect())
    }

    /// Chooses the pivots, and fits every half's weights. There must be more halves than pivots.
    #[inline(never)]
    #[simd]
    pub fn interpolation<S: Simd>(self, simd: S) -> Result<Interpolation> {
        let pivots = self.best_pivots(simd, PIVOTS)?;
        let scale = self.scale();
        let mut by_pivot = Vec::new();
        for coefficients in ridge_inverse(&self.at(&pivots)?) {
            let (constant, coefficients) = coefficients.split_last().expect("a constant sample");
            let mut weights = combine(coefficients, &self.samples, self.halves)?;
            weights.iter_mut().for_each(|weight| *weight = *weight * scale + constant * CONSTANT);
            by_pivot.push(weights);
        }
        let largest = by_pivot.iter().flatten().fold(1.0, |most, weight| weight.abs().max(most));
        let units_in_one = f64::from(i16::MAX) / largest;
        let mut weights = memory::filled(self.halves, Weights::default())?;
        for (pivot, exact) in by_pivot.iter().enumerate() {
            for (weights, exact) in weights.iter_mut().zip(exact) {
                weights[pivot] = (exact * units_in_one).round_ties_even() as i16;
            }
        }
        Ok(Interpolation { pivots, weights, unit: 1.0 / units_in_one })
    }

    /// The scaled samples at some of the halves, followed by the constant sample.
    #[inline(always)]
    fn at(&self, halves: &[usize]) -> Result<Vec<Vec<f64>>> {
        let scale = self.scale();
        let pick = |sample: &Vec<f64>| memory::collect(halves.iter().map(|&h| sample[h] * scale));
        self.samples.iter().map(pick).chain([memory::filled(halves.len(), CONSTANT)]).collect()
    }

    /// The factor that makes the samples' variances add up to 1, whatever the rules pay.
    #[inline(always)]
    fn scale(&self) -> f64 {
        /// Less than this is only rounding error.
        const LEAST_VARIANCE: f64 = 1e-9;
        let mut squares = 0.0;
        for sample in &self.samples {
            squares += dot(sample, sample);
        }
        1.0 / (squares / self.halves as f64 + LEAST_VARIANCE).sqrt()
    }
}

/// For the matrix `X` of samples by pivots, the matrix `(X'X + RIDGE)^-1 X'` of pivots by samples.
fn ridge_inverse(samples: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let columns: [Vec<f64>; PIVOTS] =
        array::from_fn(|pivot| samples.iter().map(|sample| sample[pivot]).collect());
    let mut equations: Vec<Vec<f64>> = columns
        .iter()
        .map(|column| {
            columns.iter().map(|other| dot(column, other)).chain(column.clone()).collect()
        })
        .collect();
    for (pivot, equation) in equations.iter_mut().enumerate() {
        equation[pivot] += RIDGE;
    }
    // Gauss-Jordan elimination. The matrix is positive definite, so no equations need swapping.
    for pivot in 0..PIVOTS {
        let solved: Vec<_> = equations[pivot].iter().map(|x| x / equations[pivot][pivot]).collect();
        for equation in &mut equations {
            let factor = equation[pivot];
            add_scaled(equation, -factor, &solved);
        }
        equations[pivot] = solved;
    }
    equations.into_iter().map(|mut equation| equation.split_off(PIVOTS)).collect()
}

/// `count` indices below `len`, one from each of `count` equal ranges. Each `variant` gives others.
///
/// They move within their ranges by the golden ratio, so as not to follow a pattern in the halves.
pub fn spread(count: usize, len: usize, variant: usize) -> impl Iterator<Item = usize> {
    const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;
    (0..count).map(move |k| {
        let (start, end) = (k * len / count, (k + 1) * len / count);
        start + (((k + variant + 1) as f64 * GOLDEN_RATIO).fract() * (end - start) as f64) as usize
    })
}

/// The sum of `vectors` of length `len`, each times its coefficient.
#[inline(always)]
fn combine(coefficients: &[f64], vectors: &[Vec<f64>], len: usize) -> Result<Vec<f64>> {
    let mut sums = memory::filled(len, 0.0)?;
    for (&coefficient, vector) in coefficients.iter().zip(vectors) {
        add_scaled(&mut sums, coefficient, vector);
    }
    Ok(sums)
}

#[inline(always)]
fn add_scaled(sums: &mut [f64], factor: f64, vector: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(vector) {
        *sum += factor * value;
    }
}

#[inline(always)]
fn add_products(sums: &mut [f64], a: &[f64], b: &[f64]) {
    for (sum, (a, b)) in sums.iter_mut().zip(a.iter().zip(b)) {
        *sum += a * b;
    }
}

/// Keeps a fixed number of partial sums, so that it vectorises with the same bits at any width.
#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    const PARTIAL_SUMS: usize = 16;
    let ((a, rest_of_a), (b, rest_of_b)) =
        (a.as_chunks::<PARTIAL_SUMS>(), b.as_chunks::<PARTIAL_SUMS>());
    let mut sums = [0.0; PARTIAL_SUMS];
    for (a, b) in a.iter().zip(b) {
        add_products(&mut sums, a, b);
    }
    add_products(&mut sums, rest_of_a, rest_of_b);
    sums.iter().sum()
}
