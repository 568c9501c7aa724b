//! The mover's shares at one ply: for each pair of states, one for each lead at which the game is
//! undecided.

use std::ops::Range;

use super::side::Bounds;
use crate::yatzy::players::curve::Curve;
use crate::{Result, Runner, memory};

/// The pairs that a thread takes at a time.
const SLICE: usize = 16;

/// Every state of the mover's paired with every state of the rival's, numbered in that order.
#[derive(Clone, Copy)]
pub struct Pairs<'p> {
    pub movers: &'p [Bounds],
    pub rivals: &'p [Bounds],
}

impl<'p> Pairs<'p> {
    pub fn len(self) -> usize {
        self.movers.len() * self.rivals.len()
    }

    /// The indices of a pair's two states in `movers` and `rivals`.
    #[inline(always)]
    pub fn places(self, pair: usize) -> [usize; 2] {
        [pair / self.rivals.len(), pair % self.rivals.len()]
    }

    #[inline(always)]
    pub fn open_leads(self, [mover, rival]: [usize; 2]) -> Range<i32> {
        self.movers[mover].open_leads(&self.rivals[rival])
    }
}

#[derive(Default)]
pub struct Shares {
    /// Where each pair's values start, and then where they all end.
    starts: Vec<usize>,
    values: Vec<f64>,
}

impl Shares {
    /// The memory for so many pairs with so many leads in all.
    pub fn bytes_for(pairs: f64, leads: f64) -> f64 {
        pairs * size_of::<usize>() as f64 + leads * size_of::<f64>() as f64
    }

    /// Shares that are all one half. That is right for the end of the game, where the only lead
    /// that is stored is a draw.
    pub fn even(runner: &Runner, pairs: Pairs) -> Result<Self> {
        let (mut starts, mut end) = (memory::with_capacity(pairs.len() + 1)?, 0);
        starts.push(end);
        for mover in pairs.movers {
            runner.report(0, 1)?;
            for rival in pairs.rivals {
                end += mover.open_leads(rival).len();
                starts.push(end);
            }
        }
        let mut values = memory::with_capacity(end)?;
        memory::grow(runner, &mut values, end, 0.5)?;
        Ok(Self { starts, values })
    }

    /// Runs of pairs with the room for their values, for threads to fill.
    pub fn slices(&mut self) -> impl ExactSizeIterator<Item = (Range<usize>, &mut [f64])> {
        let (starts, mut values) = (&self.starts, self.values.as_mut_slice());
        let pairs = starts.len() - 1;
        (0..pairs).step_by(SLICE).map(move |first| {
            let end = pairs.min(first + SLICE);
            (first..end, values.split_off_mut(..starts[end] - starts[first]).unwrap_or_default())
        })
    }

    #[inline(always)]
    pub fn of(&self, pairs: Pairs, places: [usize; 2]) -> Curve<'_> {
        let pair = places[0] * pairs.rivals.len() + places[1];
        let values = &self.values[self.starts[pair]..self.starts[pair + 1]];
        Curve { first: pairs.open_leads(places).start, values }
    }

    pub fn is_stored(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(self.starts.as_slice()) + size_of_val(self.values.as_slice())
    }
}
