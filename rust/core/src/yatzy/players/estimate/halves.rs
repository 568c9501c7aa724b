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

/// All the halves of one side. A half is a state that has only that side's rows filled.
pub struct Halves {
    pub rows: Rows,
    first_row: usize,
    /// The highest upper total that matters on this side.
    top_total: u16,
    by_filled: Vec<Vec<State>>,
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
            by_filled: vec![Vec::new(); rows.len() + 1],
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
        Ok(halves)
    }

    /// Notes that `state` has this `half`, which is listed if it is new.
    fn add(&mut self, state: State, half: State) -> Result<()> {
        let (key, listed) =
            (self.key(state), &mut self.by_filled[half.filled.count_ones() as usize]);
        let same_rows =
            listed.iter().enumerate().rev().take_while(|(_, h)| h.filled == half.filled);
        let known = same_rows.filter(|&(_, &known)| known == half).map(|(index, _)| index).next();
        self.indices[key] = known.unwrap_or(listed.len()) as u16;
        if known.is_none() {
            memory::push(listed, half)?;
        }
        Ok(())
    }

    /// The numbers of rows that a half can have filled.
    pub fn filled_counts(&self) -> Range<usize> {
        0..self.by_filled.len()
    }

    /// The halves with this many rows filled.
    pub fn with_filled(&self, filled: usize) -> &[State] {
        &self.by_filled[filled]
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
