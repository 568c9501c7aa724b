//! The dice for a tile's games, generated before they are played.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::games::{Column, Games, TILE};
use crate::dice::fraction::Fraction;
use crate::dice::{Key, Numbers, ROLLS_PER_BLOCK};
use crate::{Result, memory};

#[derive(Clone)]
pub struct DiceBuffer {
    /// By roll number and then by game, every roll that the games can need.
    fractions: Vec<Column<Fraction>>,
    spent: Column<u16>,
}

impl Default for DiceBuffer {
    fn default() -> Self {
        Self { fractions: Vec::new(), spent: [0; TILE] }
    }
}

impl DiceBuffer {
    /// Makes the first `rolls` rolls of new games.
    #[simd]
    pub fn renew<S: Simd>(&mut self, simd: S, key: &Key, games: Games, rolls: usize) -> Result<()> {
        let lanes = S::u16s::LEN;
        self.spent = [0; TILE];
        memory::resize(&mut self.fractions, rolls, [0; TILE])?;
        for (rows, block) in self.fractions.chunks_mut(ROLLS_PER_BLOCK).zip(0..) {
            for first in (0..games.count as usize).step_by(lanes) {
                let game = games.first + first as u64 * u64::from(games.step);
                let numbers = Numbers::counting(simd, game, games.step);
                let mut rolls = [S::u16s::splat(simd, 0); ROLLS_PER_BLOCK];
                key.fractions(simd, numbers, Numbers::counting(simd, block, 0), &mut rolls);
                for (row, rolls) in rows.iter_mut().zip(&rolls) {
                    rolls.store_slice(&mut row[first..][..lanes]);
                }
            }
        }
        Ok(())
    }

    /// A range that contains the number of every game's next roll.
    #[inline(always)]
    fn next_numbers(&self) -> Range<u16> {
        let (mut least, mut most) = (u16::MAX, 0);
        for &spent in &self.spent {
            (least, most) = (least.min(spent), most.max(spent));
        }
        least..most + 1
    }

    /// Prefetches the rolls for the next so many throws.
    #[inline(always)]
    pub fn prefetch(&self, throws: usize) {
        let Range { start, end } = self.next_numbers();
        let end = self.fractions.len().min(usize::from(end) + throws - 1);
        memory::prefetch_all(&self.fractions[start.into()..end]);
    }

    /// Returns each game's next roll. Only the games that `want` one move on past it.
    ///
    /// The games are only a few rolls apart, so masking each of those few rows is faster than a
    /// separate look-up for each game.
    #[inline(always)]
    pub fn take(&mut self, want: impl Fn(usize) -> bool) -> Column<Fraction> {
        let (mut next, numbers) = ([0; TILE], self.next_numbers());
        for (fractions, number) in self.fractions[numbers.start.into()..].iter().zip(numbers) {
            for game in 0..TILE {
                next[game] |= fractions[game] * u16::from(self.spent[game] == number);
            }
        }
        for game in 0..TILE {
            self.spent[game] += u16::from(want(game));
        }
        next
    }
}
