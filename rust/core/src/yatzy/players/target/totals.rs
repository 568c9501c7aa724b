//! The totals with which play can reach each state.
//!
//! A total is the sum of what each half of the card has gained, so the halves are explored
//! separately. That lets in a few totals that no game has, but never leaves one out.

use std::ops::Range;

use crate::yatzy::game::rows::{Rows, first_rows};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::{Result, Runner, memory};

/// A set of numbers of points, as ranges in ascending order.
type Points = Vec<Range<i32>>;

pub struct Totals {
    root: ScoredState,
    /// What each upper half can have gained since the root, not counting extra payments for jokers.
    uppers: Vec<Points>,
    /// The same for each lower half, with the extras of its own rows.
    lowers: Vec<Points>,
}

impl Totals {
    pub fn new(
        runner: &Runner,
        rules: &Rules,
        space: &StateSpace,
        root: ScoredState,
    ) -> Result<Self> {
        let upper_rows = first_rows(rules.upper_rows);
        let lowers = space.layers.iter().flat_map(|layer| &layer.lowers);
        let half = |rows, number| Half { rules, root: root.state, rows, number };
        Ok(Self {
            root,
            uppers: half(upper_rows, &|state| space.uppers.number(state)).explore(
                runner,
                space.uppers.states.len(),
                space.uppers.states.iter().rev(),
            )?,
            lowers: half(rules.lower_rows(), &|state| space.line_key(state)).explore(
                runner,
                space.line_keys(),
                lowers.rev(),
            )?,
        })
    }

    /// Ranges of totals, which may overlap, for a state that `space` covers.
    #[inline(always)]
    pub fn of(
        &self,
        rules: &Rules,
        space: &StateSpace,
        state: State,
    ) -> impl Iterator<Item = Range<i32>> {
        let written = state.filled & !self.root.state.filled & first_rows(rules.upper_rows);
        let extras = (0..=u32::from(state.armed) * written.count_ones())
            .map(|jokers| i32::from(self.root.total) + jokers as i32 * i32::from(rules.extra));
        let (uppers, lowers) =
            (&self.uppers[space.uppers.number(state)], &self.lowers[space.line_key(state)]);
        extras.flat_map(move |base| {
            uppers.iter().flat_map(move |upper| {
                let (least, most) = (base + upper.start, base + upper.end - 1);
                lowers.iter().map(move |lower| lower.start + least..lower.end + most)
            })
        })
    }

    pub fn bytes(&self) -> usize {
        let bytes = |points: &Points| size_of_val(points) + size_of_val(points.as_slice());
        self.uppers.iter().chain(&self.lowers).map(bytes).sum()
    }
}

/// The upper or the lower rows, and how that half of a state is numbered.
struct Half<'h> {
    rules: &'h Rules,
    root: State,
    rows: Rows,
    number: &'h dyn Fn(State) -> usize,
}

impl Half<'_> {
    /// What each of `halves` can have gained, by its number. They must come emptiest first.
    fn explore<'c>(
        &self,
        runner: &Runner,
        numbers: usize,
        halves: impl Iterator<Item = &'c State>,
    ) -> Result<Vec<Points>> {
        let mut gained = memory::filled(numbers, Points::new())?;
        gained[(self.number)(self.root)].push(0..1);
        for &half in halves {
            runner.report(0, 1)?;
            let before = gained[(self.number)(half)].clone();
            for ending in self.rules.endings_in(self.rows & !half.filled) {
                let (after, gain) = half.after(self.rules, self.rules.endings[ending]);
                // A forced order leaves out most halves.
                let Some(points) = gained.get_mut((self.number)(after)) else { continue };
                for run in &before {
                    add(points, run.start + i32::from(gain)..run.end + i32::from(gain))?;
                }
            }
        }
        Ok(gained)
    }
}

/// Adds a range, and merges it with those that it touches.
fn add(points: &mut Points, run: Range<i32>) -> Result<()> {
    let first = points.partition_point(|other| other.end < run.start);
    let end = points.partition_point(|other| other.start <= run.end);
    let joined = points[first..end]
        .iter()
        .fold(run, |run, other| run.start.min(other.start)..run.end.max(other.end));
    points.try_reserve(1)?;
    points.splice(first..end, [joined]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_that_touch_are_joined() {
        let mut points = Points::new();
        for run in [10..12, 0..2, 20..21, 5..6, 12..15, 1..5, 16..17] {
            add(&mut points, run).unwrap();
        }
        assert_eq!(points, [0..6, 10..15, 16..17, 20..21]);
    }
}
