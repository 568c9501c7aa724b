//! The worth of each way of ending a turn, and from it the best write for every roll.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::yatzy::game::classes::TILE;
use crate::yatzy::game::multiset::{ALIKE, ROLLS};
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::{Result, memory};

/// The worth of an ending in a lane whose card has that row filled. Real worths are not negative.
pub const CLOSED: f64 = -1e9;

/// Endings and classes are read through a window that any byte can index without a check.
const WINDOW: usize = 256;

/// The worth of every ending in the rows that are open in some lane.
pub struct Prices<'r, S: Simd> {
    rules: &'r Rules,
    pub worths: Vec<S::f64s>,
    pub open: Rows,
    /// A window for each section of the card.
    by_class: Vec<[S::f64s; WINDOW]>,
}

impl<'r, S: Simd> Prices<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let closed = S::f64s::splat(simd, CLOSED);
        let worths = memory::filled(rules.endings.len() + WINDOW, closed)?;
        Ok(Self { rules, worths, open: 0, by_class: memory::filled(2, [closed; WINDOW])? })
    }

    /// Sets each roll to the worth of its best legal write.
    #[simd]
    pub fn best_writes(&mut self, simd: S, rolls: &mut [S::f64s]) {
        let closed = S::f64s::splat(simd, CLOSED);
        let [upper, lower] = [self.price_classes(closed, 0), self.price_classes(closed, 1)];
        better_of(simd, upper, &self.by_class[0], lower, &self.by_class[1], rolls);
        self.apply_tiers(closed, rolls);
    }

    /// Finds the best write in one section for each class of rolls, and gives each roll's class.
    #[inline(always)]
    fn price_classes(&mut self, closed: S::f64s, section: usize) -> &'r [u8; ROLLS] {
        let (open, classes) = self.rules.sections[section].among(self.open);
        let (tiles, _) = self.by_class[section].as_chunks_mut::<TILE>();
        let mut endings = classes.endings.iter();
        for tile in &mut tiles[..classes.len.div_ceil(TILE)] {
            let mut best = [closed; TILE];
            for (row, endings) in rows_in(open).zip(&mut endings) {
                let worths = &self.worths[self.rules.rows[row].endings.start..][..WINDOW];
                for (best, &ending) in best.iter_mut().zip(endings) {
                    *best = best.max(worths[usize::from(ending)]);
                }
            }
            *tile = best;
        }
        &classes.of_roll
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

/// Sets each roll to the better of its two classes.
#[inline(never)]
#[simd]
fn better_of<S: Simd>(
    _: S,
    upper: &[u8; ROLLS],
    upper_best: &[S::f64s; WINDOW],
    lower: &[u8; ROLLS],
    lower_best: &[S::f64s; WINDOW],
    rolls: &mut [S::f64s],
) {
    for (roll, best) in rolls[..ROLLS].iter_mut().enumerate() {
        *best = upper_best[usize::from(upper[roll])].max(lower_best[usize::from(lower[roll])]);
    }
}
