//! For each card, the chance of gaining at least so many more points.
//!
//! Only a window of each curve is stored. It is flanked by ones and zeros, so that a vector read
//! at any point, its offset clamped, needs no branch.

use crate::{Result, memory};

/// The most lanes that are read at once.
pub const FLANK: usize = 16;

#[derive(Clone, Copy, Default)]
struct Window {
    /// The points that the first stored value, a flanking one, stands for.
    origin: i32,
    sheet: u32,
    start: u32,
    len: u32,
}

/// The curves that one slice of work made.
#[derive(Default)]
pub struct Sheet<T> {
    values: Vec<T>,
    windows: Vec<(usize, Window)>,
}

impl<T: Copy + From<u8>> Sheet<T> {
    /// Makes room for this many curves with this many values in all.
    pub fn with_capacity(curves: usize, values: usize) -> Result<Self> {
        let mut sheet = Self { values: Vec::new(), windows: Vec::new() };
        sheet.values.try_reserve_exact(values + curves * 2 * FLANK)?;
        sheet.windows.try_reserve_exact(curves)?;
        Ok(sheet)
    }

    /// Adds the curve of card `number`, whose first value is for `first` points.
    pub fn push(&mut self, number: usize, first: i32, chances: &[T]) -> Result<()> {
        let (start, len) = (self.values.len(), chances.len() + 2 * FLANK);
        self.values.try_reserve(len)?;
        self.values.extend([T::from(1); FLANK]);
        self.values.extend(chances);
        self.values.extend([T::from(0); FLANK]);
        let window =
            Window { origin: first - FLANK as i32, sheet: 0, start: start as u32, len: len as u32 };
        memory::push(&mut self.windows, (number, window))
    }

    /// Moves the curves to a sheet of just their size, and leaves this one empty for reuse.
    pub fn take(&mut self) -> Result<Self> {
        let mut values = Vec::new();
        values.try_reserve_exact(self.values.len())?;
        values.append(&mut self.values);
        Ok(Self { values, windows: std::mem::take(&mut self.windows) })
    }
}

pub struct Curves<T> {
    windows: Vec<Window>,
    sheets: Vec<Vec<T>>,
    bytes: usize,
}

impl<T: Copy + From<u8>> Curves<T> {
    /// Until its curve is added, a card counts as full. `one_short` is its value at one point.
    pub fn new(cards: usize, one_short: T) -> Result<Self> {
        let mut nothing = Sheet::with_capacity(1, 1)?;
        nothing.push(0, 1, &[one_short])?;
        Ok(Self {
            windows: memory::filled(cards, nothing.windows[0].1)?,
            sheets: vec![nothing.values],
            bytes: 0,
        })
    }

    pub fn extend(&mut self, sheets: Vec<Sheet<T>>) -> Result<()> {
        for sheet in sheets {
            for (number, window) in sheet.windows {
                self.windows[number] = Window { sheet: self.sheets.len() as u32, ..window };
            }
            self.bytes += size_of_val(sheet.values.as_slice());
            memory::push(&mut self.sheets, sheet.values)?;
        }
        Ok(())
    }

    /// The memory that the curves take.
    pub fn bytes(&self) -> usize {
        self.bytes + size_of_val(self.windows.as_slice())
    }

    /// The memory that one curve with so many values takes.
    pub fn bytes_for(values: usize) -> usize {
        (values + 2 * FLANK) * size_of::<T>() + size_of::<Window>()
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Curve<'_, T> {
        let Window { origin, sheet, start, len } = self.windows[number];
        Curve { origin, values: &self.sheets[sheet as usize][start as usize..][..len as usize] }
    }
}

#[derive(Clone, Copy)]
pub struct Curve<'c, T> {
    origin: i32,
    values: &'c [T],
}

impl<'c, T: Copy> Curve<'c, T> {
    /// The curve of a player who first gains `points` for certain.
    #[inline(always)]
    pub fn plus(self, points: u16) -> Self {
        Self { origin: self.origin + i32::from(points), ..self }
    }

    /// The chances of at least `points`, `points + 1` and so on: [`FLANK`] of them or more.
    #[inline(always)]
    pub fn onwards(self, points: i32) -> &'c [T] {
        &self.values[((points - self.origin).max(0) as usize).min(self.values.len() - FLANK)..]
    }

    #[inline(always)]
    pub fn at(self, points: i32) -> T {
        self.onwards(points)[0]
    }
}
