//! The distinct upper halves of a state: which upper rows are filled, and their total.
//!
//! Totals are merged if every way of filling the open rows earns the same bonus from them. For a
//! bonus at 63 with only Sixes open, the totals 57 to 62 are merged. Totals that can earn no more
//! bonus, because it is won or out of reach, are *settled*, and merge into the last threshold.

use std::cmp::Reverse;
use std::ops::Range;

use super::rows::{Rows, first_rows, rows_in, subsets};
use super::rules::Rules;
use super::state::State;
use crate::{Result, memory};

/// The most lanes in a vector; layers are padded to a multiple of it.
pub const MAX_LANES: usize = 8;
/// Marks a half that no game can reach. Real numbers are lower: at most 64 sets times 256 totals.
const UNREACHABLE: u16 = u16::MAX;

/// The upper halves that can follow one state, with the most rows filled first.
pub struct Uppers {
    pub states: Vec<State>,
    /// The ranges of `states` with the same number of rows filled.
    pub layers: Vec<Range<usize>>,
    numbers: Vec<u16>,
    rows: Rows,
    top_threshold: u16,
}

impl Uppers {
    pub fn new(rules: &Rules, root: State) -> Result<Self> {
        let (rows, top_threshold) = (first_rows(rules.upper_rows), rules.top_threshold);
        let numbers =
            memory::filled((rows as usize + 1) * (usize::from(top_threshold) + 1), UNREACHABLE)?;
        let mut uppers =
            Self { states: Vec::new(), layers: Vec::new(), numbers, rows, top_threshold };

        let reached = reachable(rules, root)?;
        let mut distinct = memory::collect(reached.iter().map(|&(_, merged)| merged))?;
        distinct.sort_unstable_by_key(|&merged| {
            (Reverse(merged.filled.count_ones()), uppers.key(merged))
        });
        distinct.dedup();
        for layer in distinct.chunk_by(|a, b| a.filled.count_ones() == b.filled.count_ones()) {
            uppers.add_layer(layer)?;
        }
        for (half, merged) in reached {
            let key = uppers.key(half);
            uppers.numbers[key] = uppers.numbers[uppers.key(merged)];
        }
        Ok(uppers)
    }

    fn add_layer(&mut self, layer: &[State]) -> Result<()> {
        self.states.try_reserve(layer.len() + MAX_LANES)?;
        let start = self.states.len();
        for &merged in layer {
            let key = self.key(merged);
            self.numbers[key] = self.states.len() as u16;
            self.states.push(merged);
        }
        self.states.resize(self.states.len().next_multiple_of(MAX_LANES), layer[0]);
        self.layers.push(start..self.states.len());
        Ok(())
    }

    /// How many halves there are, not counting the padding.
    pub fn count(&self) -> usize {
        self.states.iter().enumerate().filter(|&(index, &half)| self.number(half) == index).count()
    }

    #[inline(always)]
    fn key(&self, state: State) -> usize {
        let totals = usize::from(self.top_threshold) + 1;
        (state.filled & self.rows) as usize * totals
            + usize::from(state.upper.min(self.top_threshold))
    }

    /// The index in `states` of a state's upper half. It is past the end if no game can reach it.
    #[inline(always)]
    pub fn number(&self, state: State) -> usize {
        self.numbers[self.key(state)].into()
    }
}

/// Each half that can follow `root`, paired with the half that it is merged into.
fn reachable(rules: &Rules, root: State) -> Result<Vec<(State, State)>> {
    let all = first_rows(rules.upper_rows);
    let mut reached = Vec::new();
    for written in subsets(all & !root.filled) {
        let filled = written | (root.filled & all);
        if rules.forced_order && filled & (filled + 1) != 0 {
            continue;
        }
        let half = |upper| State { filled, upper, ..State::default() };
        let gains = sums(rules, 0, all & !filled, true);
        // For each threshold, the index of the smallest gain that reaches it.
        let needs = |upper| {
            let gains = &gains;
            rules.thresholds.iter().map(move |&at| gains.partition_point(|&gain| upper + gain < at))
        };
        let totals = sums(rules, root.upper.min(rules.top_threshold), written, false);
        reached.try_reserve(totals.len())?;
        for alike in totals.chunk_by(|&a, &b| needs(a).eq(needs(b))) {
            let is_settled = needs(alike[0]).all(|need| need == 0 || need == gains.len());
            let merged = if is_settled { rules.top_threshold } else { alike[0] };
            reached.extend(alike.iter().map(|&upper| (half(upper), half(merged))));
        }
    }
    Ok(reached)
}

/// Every total that `start` and some upper rows can make, sorted and capped at the last threshold.
fn sums(rules: &Rules, start: u16, rows: Rows, may_skip_rows: bool) -> Vec<u16> {
    let top = rules.top_threshold;
    rows_in(rows).fold(vec![start], |sums, row| {
        let transitions = &rules.transitions[rules.rows[row].transitions.clone()];
        let mut possible = vec![false; usize::from(top) + 1];
        for points in
            transitions.iter().map(|transition| transition.upper).chain(may_skip_rows.then_some(0))
        {
            for sum in &sums {
                possible[usize::from((sum + points).min(top))] = true;
            }
        }
        (0..=top).filter(|&sum| possible[usize::from(sum)]).collect()
    })
}
