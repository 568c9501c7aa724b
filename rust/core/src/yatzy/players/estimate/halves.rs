//! The two halves that an estimate splits a state into.

use std::ops::{Index, IndexMut, Range};

use crate::yatzy::game::rows::{Rows, first_rows, subsets};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::uppers::Uppers;
use crate::{Result, memory};

/// The work grows with the number of halves on the larger side. So lower rows are moved to the
/// upper half until there are at most this many lower halves for each upper one.
const MOST_IMBALANCE: usize = 16;

/// One of the two halves of a card.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The upper rows with their total, and sometimes the first few lower rows too.
    Upper,
    /// The other rows.
    Lower,
}

/// One value for each [`Side`].
pub type Pair<T> = [T; 2];

impl Side {
    pub const BOTH: Pair<Self> = [Self::Upper, Self::Lower];

    #[inline(always)]
    pub fn other(self) -> Self {
        match self {
            Self::Upper => Self::Lower,
            Self::Lower => Self::Upper,
        }
    }

    /// The numbers of filled rows after a write on this side.
    #[inline(always)]
    pub fn one_more(self, mut filled: Pair<usize>) -> Pair<usize> {
        filled[self] += 1;
        filled
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}

/// Where a write takes a half.
#[derive(Clone, Copy)]
pub struct Successor {
    /// An index into the rules' transitions.
    pub transition: u16,
    /// The index of the half after the write.
    pub half: u16,
    /// What the write adds to the bonus.
    pub bonus: u16,
}

/// The halves with equally many rows filled.
#[derive(Clone, Default)]
struct Layer {
    halves: Vec<State>,
    /// Those of each half, one after another.
    successors: Vec<Successor>,
    /// Where each half's successors start, and then where the last ones end.
    starts: Vec<u32>,
}

/// All the halves of one side. A half is a state that has only that side's rows filled.
pub struct Halves {
    pub rows: Rows,
    first_row: usize,
    /// The highest upper total that matters on this side.
    top_total: u16,
    by_filled: Vec<Layer>,
    /// By [`Self::key`], the index of a state's half among those with as many rows filled.
    indices: Vec<u16>,
}

impl Halves {
    /// Splits the card in two.
    pub fn split(rules: &Rules) -> Result<Pair<Self>> {
        let uppers = Uppers::new(rules, State::default())?;
        let (mut split, mut upper_halves) = (rules.upper_rows, uppers.count());
        while 1 << (rules.row_count() - split) > MOST_IMBALANCE * upper_halves {
            split += 1;
            upper_halves *= 2;
        }
        let merged_total = |half| uppers.states.get(uppers.number(half)).map(|merged| merged.upper);
        Ok([
            Self::new(rules, 0..split, rules.top_threshold, &merged_total)?,
            Self::new(rules, split..rules.row_count(), 0, &|_| Some(0))?,
        ])
    }

    /// `merged_total` gives the upper total that stands for a half's, or none if it is unreachable.
    fn new(
        rules: &Rules,
        rows: Range<usize>,
        top_total: u16,
        merged_total: &dyn Fn(State) -> Option<u16>,
    ) -> Result<Self> {
        let mut halves = Self {
            rows: first_rows(rows.len()) << rows.start,
            first_row: rows.start,
            top_total,
            by_filled: vec![Layer::default(); rows.len() + 1],
            indices: memory::filled((usize::from(top_total) + 1) << (rows.len() + 1), 0)?,
        };
        for filled in subsets(halves.rows) {
            let is_in_order = ((filled >> rows.start) + 1).is_power_of_two();
            if rules.forced_order && !is_in_order {
                continue;
            }
            let can_be_armed = rules.can_be_armed() && filled & rules.alike_row != 0;
            for armed in [false, true] {
                for upper in 0..=top_total {
                    let state = State { filled, upper, armed, saved_rolls: 0 };
                    if let Some(upper) = merged_total(state) {
                        halves
                            .add(state, State { upper, armed: armed && can_be_armed, ..state })?;
                    }
                }
            }
        }
        for filled in halves.filled_counts() {
            halves.list_successors(rules, filled)?;
        }
        Ok(halves)
    }

    /// Notes that `state` has this `half`, which is listed if it is new.
    fn add(&mut self, state: State, half: State) -> Result<()> {
        let key = self.key(state);
        let listed = &mut self.by_filled[half.filled.count_ones() as usize].halves;
        // Halves come in order of their rows, so only the last few can be the same as this one.
        let same_rows = listed.partition_point(|known| known.filled < half.filled);
        let index = (same_rows..listed.len()).rfind(|&index| listed[index] == half);
        self.indices[key] = index.unwrap_or(listed.len()) as u16;
        if index.is_none() {
            memory::push(listed, half)?;
        }
        Ok(())
    }

    fn list_successors(&mut self, rules: &Rules, filled: usize) -> Result<()> {
        let (mut successors, mut starts) = (Vec::new(), vec![0]);
        for half in self.with_filled(filled) {
            successors.try_reserve(rules.transitions.len())?;
            let rows = rules.writable(self.rows & !half.filled);
            half.each_successor(rules, rows, |transition, after, bonus| {
                let (transition, half) = (transition as u16, self.index(after) as u16);
                successors.push(Successor { transition, half, bonus });
            });
            memory::push(&mut starts, successors.len() as u32)?;
        }
        successors.shrink_to_fit();
        (self.by_filled[filled].successors, self.by_filled[filled].starts) = (successors, starts);
        Ok(())
    }

    /// The numbers of rows that a half can have filled.
    pub fn filled_counts(&self) -> Range<usize> {
        0..self.by_filled.len()
    }

    /// The halves with this many rows filled.
    pub fn with_filled(&self, filled: usize) -> &[State] {
        &self.by_filled[filled].halves
    }

    /// Where each write in this side's rows takes the half with this index.
    #[inline(always)]
    pub fn successors(&self, filled: usize, half: usize) -> &[Successor] {
        let Layer { successors, starts, .. } = &self.by_filled[filled];
        &successors[starts[half] as usize..starts[half + 1] as usize]
    }

    /// How many of this side's rows a state has filled.
    #[inline(always)]
    pub fn filled(&self, state: State) -> usize {
        (state.filled & self.rows).count_ones() as usize
    }

    /// The index of a state's half in [`Self::with_filled`].
    #[inline(always)]
    pub fn index(&self, state: State) -> usize {
        self.indices[self.key(state)].into()
    }

    #[inline(always)]
    fn key(&self, state: State) -> usize {
        let rows = ((state.filled & self.rows) >> self.first_row) as usize;
        let total = usize::from(state.upper.min(self.top_total));
        (rows * (usize::from(self.top_total) + 1) + total) * 2 + usize::from(state.armed)
    }
}

/// The state that two halves make.
pub fn join(a: State, b: State, saved_rolls: u8) -> State {
    State {
        filled: a.filled | b.filled,
        upper: a.upper + b.upper,
        armed: a.armed | b.armed,
        saved_rolls,
    }
}
