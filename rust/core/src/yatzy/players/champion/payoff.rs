//! A player's share of the win as a function of their final total, given all the rivals' forecasts.

use fearless_simd::prelude::*;

use super::forecast::{CERTAIN, Forecast};

/// That function, arranged for taking its expectation under forecasts of one stride. Its buffers
/// are reused.
#[derive(Default)]
pub struct Payoff {
    stride: usize,
    /// The share by points gained, averaged over the stride around them.
    shares: Vec<f32>,
    /// The gain in share from one more stride, indexed by `points % stride` and `points / stride`.
    rises: Vec<f32>,
    strides: usize,
    /// The chance that no rival ends higher and exactly n tie: by n, then by total.
    ties: Vec<f32>,
    /// The chance that one rival ends above each total.
    above: Vec<f32>,
}

impl Payoff {
    /// Works out the payoff of a player who has `total` and gains fewer than `strides` strides. Each
    /// rival is given as a total and a forecast.
    #[inline(always)]
    pub fn set<'f>(
        &mut self,
        total: u16,
        stride: usize,
        strides: usize,
        rivals: impl Iterator<Item = (u16, Forecast<'f>)>,
    ) {
        (self.stride, self.strides) = (stride, strides);
        let gains = (strides + 1) * stride;
        let totals = gains + stride - 1;
        self.count_ties(total as isize - stride as isize / 2, totals, rivals);

        // Players who tie divide the win.
        let (by_total, with_ties) = self.ties.split_at_mut(totals);
        for (chances, winners) in with_ties.chunks(totals).zip(2_u16..) {
            let part = f32::from(winners).recip();
            by_total.iter_mut().zip(chances).for_each(|(share, chance)| *share += chance * part);
        }

        self.shares.clear();
        self.shares.extend(&by_total[..gains]);
        for offset in 1..stride {
            self.shares.iter_mut().zip(&by_total[offset..]).for_each(|(sum, share)| *sum += share);
        }
        self.shares.iter_mut().for_each(|sum| *sum /= stride as f32);

        self.rises.resize(stride * strides, 0.0);
        for (left_over, rises) in self.rises.chunks_mut(strides).enumerate() {
            for (rise, gain) in rises.iter_mut().zip((left_over..).step_by(stride)) {
                *rise = self.shares[gain + stride] - self.shares[gain];
            }
        }
    }

    /// Fills [`Self::ties`] for so many totals from the `lowest`, adding one rival at a time.
    #[inline(always)]
    fn count_ties<'f>(
        &mut self,
        lowest: isize,
        totals: usize,
        rivals: impl Iterator<Item = (u16, Forecast<'f>)>,
    ) {
        self.ties.clear();
        self.ties.resize(totals, 1.0);
        self.above.resize(totals + 1, 0.0);
        for (total, forecast) in rivals {
            forecast.spread(lowest - 1 - total as isize, &mut self.above);
            let counted = self.ties.len();
            self.ties.resize(counted + totals, 0.0);
            for start in (0..counted).step_by(totals).rev() {
                let (same, one_more) = self.ties[start..].split_at_mut(totals);
                let rival = self.above.iter().zip(&self.above[1..]);
                for ((same, one_more), (reaches, passes)) in
                    same.iter_mut().zip(one_more).zip(rival)
                {
                    *one_more += *same * (reaches - passes);
                    *same *= 1.0 - reaches;
                }
            }
        }
    }

    /// The expected share of a player who gains some points and then has a forecast.
    ///
    /// It uses summation by parts, so that rounding adds no error where the share is flat.
    #[inline(always)]
    pub fn share<S: Simd>(&self, simd: S, gain: u16, after: Forecast) -> f64 {
        let stride = self.stride as u16;
        let start = usize::from(gain % stride) * self.strides + usize::from(gain / stride);
        let later = after.dot(simd, &self.rises[start..]) / CERTAIN;
        (f64::from(self.shares[usize::from(gain)]) + f64::from(later)).clamp(0.0, 1.0)
    }
}
