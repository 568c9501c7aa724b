//! Ranges of numbered games, and the arrays that hold a tile of them.

/// The number of games that are played side by side, in one *tile*.
pub const TILE: usize = 256;

/// A value for each game of a tile. The compiler turns plain loops over columns into vectors.
pub type Column<T> = [T; TILE];

/// Evenly spaced game numbers.
#[derive(Clone, Copy)]
pub struct Games {
    pub first: u64,
    pub step: u16,
    pub count: u64,
}

impl Games {
    pub fn split(self, size: u64) -> impl ExactSizeIterator<Item = Self> {
        (0..self.count.div_ceil(size) as usize).map(move |index| {
            let skipped = index as u64 * size;
            Self {
                first: self.first + skipped * u64::from(self.step),
                count: size.min(self.count - skipped),
                ..self
            }
        })
    }
}
