//! The rows of a card, and sets of them.

use std::ops::Range;

use crate::bits;

/// The most rows on a card.
pub const MAX_ROWS: usize = 20;

/// Where one row's transitions and endings are in the rules' lists, and the most that it pays.
pub struct Row {
    pub transitions: Range<usize>,
    pub endings: Range<usize>,
    pub most_points: u16,
}

/// A set of rows, one bit for each.
pub type Rows = u32;

/// The first `count` rows of a card.
#[inline(always)]
pub fn first_rows(count: usize) -> Rows {
    (1 << count) - 1
}

/// The rows of a set, in order.
#[inline(always)]
pub fn rows_in(rows: Rows) -> impl Iterator<Item = usize> {
    bits::ones(rows.into())
}

/// Every subset of some rows, in rising order.
pub fn subsets(rows: Rows) -> impl Iterator<Item = Rows> {
    std::iter::successors(Some(0), move |&set: &Rows| {
        (set != rows).then(|| set.wrapping_sub(rows) & rows)
    })
}
