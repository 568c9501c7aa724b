//! The worth of each way of ending a turn, and from it the best write for every roll.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::multiset::{ALIKE, ROLLS};
use super::rules::{Rows, Rules, rows_in};
use crate::{Result, memory};

/// The worth of an ending in a lane whose card has that row filled. Real worths are not negative.
pub const CLOSED: f64 = -1e9;

/// A row's endings are read through a window that any byte can index without a check.
const WINDOW: usize = 256;

/// The worth of every ending in the rows that are open in some lane.
pub struct Prices<'r, S: Simd> {
    rules: &'r Rules,
    pub worths: Vec<S::f64s>,
    pub open: Rows,
}

impl<'r, S: Simd> Prices<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let worths = memory::filled(rules.endings.len() + WINDOW, S::f64s::splat(simd, CLOSED))?;
        Ok(Self { rules, worths, open: 0 })
    }

    /// Sets each roll to the worth of its best legal write.
    #[simd]
    pub fn best_writes(&self, simd: S, rolls: &mut [S::f64s]) {
        // As many rolls at a time as fit in the registers.
        const TILE: usize = 14;
        const _: () = assert!(ROLLS.is_multiple_of(TILE));
        let closed = S::f64s::splat(simd, CLOSED);
        for (tile, out) in rolls[..ROLLS].as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let mut best = [closed; TILE];
            for row in rows_in(self.open) {
                let row = &self.rules.rows[row];
                let worths = &self.worths[row.endings.start..][..WINDOW];
                for (best, &ending) in best.iter_mut().zip(&row.by_roll[tile * TILE..][..TILE]) {
                    *best = best.max(worths[usize::from(ending)]);
                }
            }
            *out = best;
        }
        self.apply_tiers(closed, rolls);
    }

    /// Corrects five alike in the lanes where their own row is filled.
    #[inline(always)]
    fn apply_tiers(&self, closed: S::f64s, rolls: &mut [S::f64s]) {
        let further_alike = self.any_open(closed, self.rules.alike_row).simd_lt(0.0);
        if self.rules.alike_row == 0 || further_alike.all_false() {
            return;
        }
        for (tiers, roll) in self.rules.tiers.iter().zip(ALIKE) {
            let mut best = closed;
            for tier in tiers.iter().rev() {
                let mut offer = closed;
                for row in rows_in(tier.allowed & self.open) {
                    offer = offer.max(self.worths[usize::from(tier.endings[row])]);
                }
                let applies = if tier.when_open == tier.allowed {
                    offer
                } else {
                    self.any_open(closed, tier.when_open)
                };
                best = applies.simd_lt(0.0).select(best, offer);
            }
            rolls[roll] = further_alike.select(best, rolls[roll]);
        }
    }

    /// Negative in just those lanes that have none of `rows` open.
    #[inline(always)]
    fn any_open(&self, closed: S::f64s, rows: Rows) -> S::f64s {
        let mut best = closed;
        for row in rows_in(rows & self.open) {
            best = best.max(self.worths[self.rules.rows[row].endings.start]);
        }
        best
    }
}
