//! Running sums for many moves at once, in vectors with a column for each move.

use fearless_simd::{f64x4, prelude::*};

use super::forward::{Parts, Write};
use crate::yatzy::game::rules::Rules;
use crate::{Result, memory};

/// Columns are added this many at a time, so every row of them is padded to a multiple of it.
pub const GROUP: usize = 4;

/// The [`Parts`] of each move.
pub struct Sums {
    columns: usize,
    /// By row, and then by points and column.
    rows: Vec<Vec<f64>>,
    bonus_chance: Vec<f64>,
    bonus_mean: Vec<f64>,
    extra_mean: Vec<f64>,
}

impl Sums {
    pub fn new(rules: &Rules, moves: usize) -> Result<Self> {
        let columns = moves.next_multiple_of(GROUP);
        let zeros = |figures: usize| memory::filled(figures * columns, 0.0);
        let rows = rules.rows.iter().map(|row| zeros(usize::from(row.most_points) + 1));
        Ok(Self {
            columns,
            rows: rows.collect::<Result<_>>()?,
            bonus_chance: zeros(1)?,
            bonus_mean: zeros(1)?,
            extra_mean: zeros(1)?,
        })
    }

    /// Counts a write that is made with some `chance`, from a card that each move has `reached`
    /// with its own chance.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, write: Write, reached: &[f64], chance: f64) {
        let points = &mut self.rows[write.row][usize::from(write.points) * self.columns..];
        add_products(simd, points, reached, chance, 1);
        if write.bonus > 0 {
            add_products(simd, &mut self.bonus_mean, reached, chance, write.bonus);
            if write.is_first_bonus {
                add_products(simd, &mut self.bonus_chance, reached, chance, 1);
            }
        }
        if write.extra > 0 {
            add_products(simd, &mut self.extra_mean, reached, chance, write.extra);
        }
    }

    pub fn parts(&self, column: usize) -> Parts {
        let pick = |row: &Vec<f64>| row[column..].iter().step_by(self.columns).copied().collect();
        Parts {
            rows: self.rows.iter().map(pick).collect(),
            bonus_chance: self.bonus_chance[column],
            bonus_mean: self.bonus_mean[column],
            extra_mean: self.extra_mean[column],
        }
    }
}

/// Adds `reached * chance * amount` to `sums`, column by column.
#[inline(always)]
pub fn add_products<S: Simd>(simd: S, sums: &mut [f64], reached: &[f64], chance: f64, amount: u16) {
    for (sums, reached) in sums.chunks_exact_mut(GROUP).zip(reached.chunks_exact(GROUP)) {
        let products = f64x4::from_slice(simd, reached) * chance * f64::from(amount);
        (f64x4::from_slice(simd, sums) + products).store_slice(sums);
    }
}
