//! For each card, a survival function: the chance of gaining at least so many more points.
//!
//! Only a window of each curve is stored. It is padded with ones before and zeros after, so that a
//! vector read at any point, its offset clamped, needs no branch.

use crate::yatzy::game::uppers::MAX_LANES;
use crate::{Result, memory};

const PADDING: usize = MAX_LANES;

#[derive(Clone, Copy, Default)]
struct Window {
    /// The points that the first value of the padding stands for.
    origin: i32,
    page: u32,
    start: u32,
    len: u32,
}

/// The curves that one slice of work made.
#[derive(Default)]
pub struct Page {
    values: Vec<f64>,
    windows: Vec<(usize, Window)>,
}

impl Page {
    /// Adds the curve of card `number`, whose first value is for `first` points.
    pub fn push(&mut self, number: usize, first: i32, chances: &[f64]) -> Result<()> {
        let (start, len) = (self.values.len(), chances.len() + 2 * PADDING);
        self.values.try_reserve(len)?;
        self.values.extend([1.0; PADDING]);
        self.values.extend(chances);
        self.values.extend([0.0; PADDING]);
        let window = Window {
            origin: first - PADDING as i32,
            page: 0,
            start: start as u32,
            len: len as u32,
        };
        memory::push(&mut self.windows, (number, window))
    }

    /// Moves the curves to a page of just their size, and leaves this one empty for reuse.
    pub fn take(&mut self) -> Result<Self> {
        let mut values = memory::with_capacity(self.values.len())?;
        values.append(&mut self.values);
        Ok(Self { values, windows: std::mem::take(&mut self.windows) })
    }
}

pub struct Curves {
    /// By card number.
    windows: Vec<Window>,
    pages: Vec<Vec<f64>>,
}

impl Curves {
    /// Until its curve is added, a card counts as full. `one_short` is its value at one point.
    pub fn new(cards: usize, one_short: f64) -> Result<Self> {
        let mut full = Page::default();
        full.push(0, 1, &[one_short])?;
        Ok(Self { windows: memory::filled(cards, full.windows[0].1)?, pages: vec![full.values] })
    }

    pub fn extend(&mut self, pages: Vec<Page>) -> Result<()> {
        for page in pages {
            for (number, window) in page.windows {
                self.windows[number] = Window { page: self.pages.len() as u32, ..window };
            }
            memory::push(&mut self.pages, page.values)?;
        }
        Ok(())
    }

    /// The memory that the curves take.
    pub fn bytes(&self) -> usize {
        let values: usize = self.pages.iter().map(|page| size_of_val(page.as_slice())).sum();
        values + size_of_val(self.windows.as_slice())
    }

    /// The memory that one curve with so many values takes.
    pub fn bytes_for(values: usize) -> usize {
        (values + 2 * PADDING) * size_of::<f64>() + size_of::<Window>()
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Curve<'_> {
        let Window { origin, page, start, len } = self.windows[number];
        Curve { origin, values: &self.pages[page as usize][start as usize..][..len as usize] }
    }
}

#[derive(Clone, Copy)]
pub struct Curve<'c> {
    origin: i32,
    values: &'c [f64],
}

impl<'c> Curve<'c> {
    /// The curve of a player who first gains `points` for certain.
    #[inline(always)]
    pub fn plus(self, points: u16) -> Self {
        Self { origin: self.origin + i32::from(points), ..self }
    }

    /// The chances of at least `points`, `points + 1` and so on: enough for any vector.
    #[inline(always)]
    pub fn onwards(self, points: i32) -> &'c [f64] {
        &self.values[((points - self.origin).max(0) as usize).min(self.values.len() - PADDING)..]
    }

    #[inline(always)]
    pub fn at(self, points: i32) -> f64 {
        self.onwards(points)[0]
    }
}
