//! Groups of rolls that score the same, so that their best write is found only once.
//!
//! For a set of rows, two rolls are in the same *class* if they have the same ending in each of
//! those rows. A few rows sort the rolls into few classes. So the card is cut into *sections* of a
//! few rows, and the search takes the best write in each section by class.

use super::rows::{Rows, first_rows, rows_in};
use crate::indices::Indices;
use crate::{Result, memory};

/// How many classes are valued together. Their running maximums fit in registers.
pub const BUNCH: usize = 8;
/// One section for the upper rows, and one or two for the lower rows.
pub const MAX_SECTIONS: usize = 3;
/// Classes are listed for every subset of a section, so a section must be short.
const MAX_SECTION_ROWS: usize = 10;

/// The classes for one set of rows.
pub struct Classes {
    pub of_roll: Indices,
    /// Each class's ending in each row, ordered by group of [`BUNCH`] classes, by row and by class.
    pub endings: Indices,
    pub len: usize,
}

/// Some consecutive rows of the card, with the classes for every subset of them.
pub struct Section {
    first: usize,
    rows: Rows,
    classes: Vec<Classes>,
}

impl Section {
    /// Cuts a card into two or three sections. `endings` is by row and roll.
    pub fn split(endings: &[Vec<u16>], upper_rows: usize) -> Result<Vec<Self>> {
        let lower_rows = endings.len() - upper_rows;
        let mut bounds = vec![0, upper_rows, endings.len()];
        if lower_rows > MAX_SECTION_ROWS {
            bounds.insert(2, upper_rows + lower_rows / 2);
        }
        let rolls = endings[0].len();
        bounds.windows(2).map(|run| Self::new(&endings[run[0]..run[1]], run[0], rolls)).collect()
    }

    fn new(endings: &[Vec<u16>], first: usize, rolls: usize) -> Result<Self> {
        let all = first_rows(endings.len());
        let of_roll = Indices::new(std::iter::repeat_n(0, rolls))?;
        let mut classes = vec![Classes { of_roll, endings: Indices::new([])?, len: 1 }];
        for set in 1..=all {
            let refined = classes[(set & (set - 1)) as usize].refined(endings, set)?;
            memory::push(&mut classes, refined)?;
        }
        Ok(Self { first, rows: all << first, classes })
    }

    /// How many of the `open` rows are in this section, and their classes.
    #[inline(always)]
    pub fn among(&self, open: Rows) -> (usize, &Classes) {
        let rows = open & self.rows;
        (rows.count_ones() as usize, &self.classes[(rows >> self.first) as usize])
    }

    /// The most classes that any set of its rows has.
    pub fn most_classes(&self) -> usize {
        self.among(self.rows).1.len
    }
}

impl Classes {
    /// The classes for the rows in `set`. `self` has the classes for `set` without its first row.
    fn refined(&self, endings: &[Vec<u16>], set: Rows) -> Result<Self> {
        let added = &endings[set.trailing_zeros() as usize];
        let (low, high) = added
            .iter()
            .fold((u16::MAX, 0), |(low, high), &ending| (low.min(ending), high.max(ending)));
        let mut numbers = memory::filled(self.len * usize::from(high - low + 1), None)?;
        let mut examples = Vec::with_capacity(added.len());
        let of_roll = Indices::new(added.iter().zip(self.of_roll.iter()).enumerate().map(
            |(roll, (&ending, class))| {
                let pair = usize::from(ending - low) * self.len + class;
                *numbers[pair].get_or_insert_with(|| {
                    examples.push(roll);
                    examples.len() as u16 - 1
                })
            },
        ))?;
        let by_bunch = examples.chunks(BUNCH).flat_map(|bunch| {
            rows_in(set).map(|row| {
                std::array::from_fn::<_, BUNCH, _>(|class| {
                    endings[row][*bunch.get(class).unwrap_or(&0)]
                })
            })
        });
        Ok(Self { of_roll, endings: Indices::new(by_bunch.flatten())?, len: examples.len() })
    }
}
