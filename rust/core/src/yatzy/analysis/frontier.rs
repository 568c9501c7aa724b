//! The cards that play can have reached at the start of a turn, each with its chances.

use rustc_hash::FxHashMap;

use super::sums::GROUP;
use crate::{Result, memory};

const UNREACHED: u32 = u32::MAX;
/// Roughly the bytes that a card takes in a list and in a hash table.
const OVERHEAD: usize = 48;

/// Finds the row of a card in its frontier, by the card's number.
pub enum Index {
    /// For following every card. It has an entry for each number, and is much the faster.
    Dense(Vec<u32>),
    /// For following a sample of very many cards.
    Sparse(FxHashMap<usize, u32>),
}

impl Index {
    pub fn dense(cards: usize) -> Result<Self> {
        memory::filled(cards, UNREACHED).map(Self::Dense)
    }

    pub fn sparse() -> Self {
        Self::Sparse(FxHashMap::default())
    }

    /// Frees what a finished turn took. No card occurs in two turns, so entries may also stay.
    pub fn start_turn(&mut self) {
        if let Self::Sparse(rows) = self {
            rows.clear();
        }
    }

    #[inline(always)]
    fn entry(&mut self, number: usize) -> Result<&mut u32> {
        Ok(match self {
            Self::Dense(rows) => &mut rows[number],
            Self::Sparse(rows) => {
                rows.try_reserve(1)?;
                rows.entry(number).or_insert(UNREACHED)
            }
        })
    }
}

/// A table with a row for each card and a column for each move that is being followed. An entry is
/// the chance of reaching that card after that move.
pub struct Frontier {
    /// Each card's number and row.
    pub cards: Vec<(usize, u32)>,
    columns: usize,
    chances: Vec<f64>,
}

impl Frontier {
    pub fn new(moves: usize) -> Self {
        Self { cards: Vec::new(), columns: moves.next_multiple_of(GROUP), chances: Vec::new() }
    }

    pub fn bytes_needed(cards: usize, moves: usize) -> usize {
        cards.saturating_mul(moves.next_multiple_of(GROUP) * size_of::<f64>() + OVERHEAD)
    }

    /// The row of the card with this number. A card that is new gets a row of zeros.
    #[inline(always)]
    pub fn find_or_add(&mut self, index: &mut Index, number: usize) -> Result<&mut [f64]> {
        let row = index.entry(number)?;
        if *row == UNREACHED {
            *row = self.cards.len() as u32;
            memory::push(&mut self.cards, (number, *row))?;
            memory::resize(&mut self.chances, self.cards.len() * self.columns, 0.0)?;
        }
        Ok(self.row_mut(*row))
    }

    #[inline(always)]
    pub fn row(&self, row: u32) -> &[f64] {
        &self.chances[row as usize * self.columns..][..self.columns]
    }

    #[inline(always)]
    fn row_mut(&mut self, row: u32) -> &mut [f64] {
        &mut self.chances[row as usize * self.columns..][..self.columns]
    }

    /// Replaces the cards by a sample of about `size` of them that stands for them all.
    ///
    /// This is the resampling step of a particle filter, as in Fearnhead and Clifford (2003).
    /// Likely cards are all kept. The others are drawn in proportion to their chances, at even
    /// steps that start from `offset` (0 to 1), and their chances are raised to make up for those
    /// that are dropped. All moves share the sample, so its noise mostly cancels between them.
    pub fn resample(&mut self, size: usize, offset: f64) -> Result<()> {
        if self.cards.len() <= size {
            return Ok(());
        }
        let mut cards = std::mem::take(&mut self.cards);
        let weights = memory::collect(cards.iter().map(|card| self.row(card.1).iter().sum()))?;
        let threshold = certain_from(&weights, size);
        let (mut weights, mut drawn) = (weights.into_iter(), offset);
        let mut totals = vec![0.0; self.columns];
        cards.retain(|&(_, row)| {
            let keep_chance = (weights.next().unwrap_or(0.0) / threshold).min(1.0);
            drawn += keep_chance;
            if drawn < 1.0 {
                return false;
            }
            drawn -= 1.0;
            for (chance, total) in self.row_mut(row).iter_mut().zip(&mut totals) {
                *chance /= keep_chance;
                *total += *chance;
            }
            true
        });
        // Each move's chances must still add up to 1, or noise in their sum would scale every part.
        for &(_, row) in &cards {
            for (chance, total) in self.row_mut(row).iter_mut().zip(&totals) {
                *chance /= total.max(f64::MIN_POSITIVE);
            }
        }
        self.cards = cards;
        Ok(())
    }
}

/// The weight from which a card is sure to be kept: the `t` at which the sum of
/// `min(weight / t, 1)` is `size`.
fn certain_from(weights: &[f64], size: usize) -> f64 {
    // Counting the cards that are certain lowers the threshold, which may make more of them certain.
    let (mut threshold, mut certain) = (f64::INFINITY, None);
    loop {
        let count = weights.iter().filter(|&&weight| weight >= threshold).count();
        if certain >= Some(count) || count >= size {
            return threshold;
        }
        let others: f64 = weights.iter().filter(|&&weight| weight < threshold).sum();
        (threshold, certain) = (others / (size - count) as f64, Some(count));
    }
}
