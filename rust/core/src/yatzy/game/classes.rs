//! Rolls that end alike in each of some rows, and so share their best write among those rows.
//!
//! A few rows sort the 252 rolls into far fewer classes, and each class is priced once.

use super::multiset::ROLLS;
use super::rows::{Row, Rows, rows_in};
use crate::{Result, memory};

/// As many classes as are priced at a time, in registers.
pub const TILE: usize = 8;
/// Bounds the sets of rows whose classes are listed.
const MAX_SECTION: usize = 10;

/// The classes for one set of rows.
pub struct Classes {
    pub of_roll: [u8; ROLLS],
    /// Each class's ending, counted from its row's first: by tile, and then by row.
    pub endings: Vec<[u8; TILE]>,
    pub len: usize,
}

/// A run of the card's rows, with the classes for every set of them.
#[derive(Default)]
pub struct Section {
    first: usize,
    rows: Rows,
    classes: Vec<Classes>,
}

impl Section {
    /// Splits a card in two, at the end of its upper rows if the rest is short enough.
    pub fn both(rows: &[Row], upper_rows: usize) -> Result<[Self; 2]> {
        let (upper, lower) = rows.split_at(upper_rows.max(rows.len().saturating_sub(MAX_SECTION)));
        Ok([Self::new(upper, 0)?, Self::new(lower, upper.len())?])
    }

    fn new(rows: &[Row], first: usize) -> Result<Self> {
        let all: Rows = (1 << rows.len()) - 1;
        let mut classes = vec![Classes { of_roll: [0; ROLLS], endings: Vec::new(), len: 1 }];
        for set in 1..=all {
            let refined = classes[usize::from(set & (set - 1))].refined(rows, set)?;
            memory::push(&mut classes, refined)?;
        }
        Ok(Self { first, rows: all << first, classes })
    }

    /// Those of the `open` rows that are in this section, and their classes.
    #[inline(always)]
    pub fn among(&self, open: Rows) -> (Rows, &Classes) {
        let rows = open & self.rows;
        (rows, &self.classes[usize::from(rows >> self.first)])
    }
}

impl Classes {
    /// The classes for `set`, from these, which are for all of its rows but the first.
    fn refined(&self, rows: &[Row], set: Rows) -> Result<Self> {
        let added = &rows[set.trailing_zeros() as usize];
        let mut numbers = memory::filled(self.len * added.endings.len(), None)?;
        let mut examples = Vec::with_capacity(ROLLS);
        let of_roll = std::array::from_fn(|roll| {
            let pair =
                usize::from(added.by_roll[roll]) * self.len + usize::from(self.of_roll[roll]);
            *numbers[pair].get_or_insert_with(|| {
                examples.push(roll);
                examples.len() as u8 - 1
            })
        });
        let endings = examples.chunks(TILE).flat_map(|tile| {
            rows_in(set).map(|row| {
                std::array::from_fn(|class| {
                    tile.get(class).map_or(0, |&roll| rows[row].by_roll[roll])
                })
            })
        });
        Ok(Self { of_roll, endings: memory::collect(endings)?, len: examples.len() })
    }
}
