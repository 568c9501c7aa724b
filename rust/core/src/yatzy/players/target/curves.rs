//! For each state, the chance of reaching the target from each total.

use crate::yatzy::players::curve::Curve;
use crate::{Result, memory};

/// Where the values of a [`Curve`] are.
#[derive(Clone, Copy)]
struct Window {
    first: i32,
    page: u32,
    start: u32,
    len: u32,
}

/// The curves that one piece of the work made.
#[derive(Default)]
pub struct Page {
    values: Vec<f64>,
    windows: Vec<(usize, Window)>,
}

impl Page {
    /// Adds the curve of state `number`, whose first chance is for a total of `first`.
    pub fn push(
        &mut self,
        number: usize,
        first: i32,
        chances: impl ExactSizeIterator<Item = f64>,
    ) -> Result<()> {
        let (start, len) = (self.values.len() as u32, chances.len() as u32);
        self.values.try_reserve(chances.len())?;
        self.values.extend(chances);
        memory::push(&mut self.windows, (number, Window { first, page: 0, start, len }))
    }

    /// Moves the curves to a page of just their size, and leaves this one empty for reuse.
    pub fn take(&mut self) -> Result<Self> {
        let mut values = memory::with_capacity(self.values.len())?;
        values.append(&mut self.values);
        Ok(Self { values, windows: std::mem::take(&mut self.windows) })
    }
}

pub struct Curves {
    /// By state number.
    windows: Vec<Window>,
    pages: Vec<Vec<f64>>,
}

impl Curves {
    /// Every state starts with the curve of a `full` card, until its own is added.
    pub fn new(states: usize, full: Curve) -> Result<Self> {
        let mut page = Page::default();
        page.push(0, full.first, full.values.iter().copied())?;
        Ok(Self { windows: memory::filled(states, page.windows[0].1)?, pages: vec![page.values] })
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
        values * size_of::<f64>() + size_of::<Window>()
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Curve<'_> {
        let Window { first, page, start, len } = self.windows[number];
        Curve { first, values: &self.pages[page as usize][start as usize..][..len as usize] }
    }
}
