//! The rows of a card, and sets of them.

use std::ops::Range;

use super::multiset::ROLLS;
use crate::bits;

/// One row's part of the tables.
pub struct Row {
    pub steps: Range<usize>,
    pub endings: Range<usize>,
    /// The ending for each roll, counted from the row's first.
    pub by_roll: [u8; ROLLS],
    pub most_points: u16,
}

/// A set of rows, one bit for each.
pub type Rows = u16;

/// The rows of a set, in order.
#[inline(always)]
pub fn rows_in(rows: Rows) -> impl Iterator<Item = usize> {
    bits::ones(rows.into())
}
