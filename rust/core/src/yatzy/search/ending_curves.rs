//! Terminal values for one state at many consecutive totals, or leads.
//!
//! Targets and duels search the same turn for many totals, with one in each lane. Storing each
//! ending's values by total lets one vector load fetch them for neighbouring totals. A *place* is a
//! total's offset from the first.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::terminal::{Allowed, TerminalValues};
use super::turn::Turn;
use crate::yatzy::game::rules::{Rules, Transition};
use crate::yatzy::game::state::State;
use crate::{Result, memory};

#[derive(Default)]
pub struct EndingCurves {
    state: State,
    /// How many places the current layout has room for.
    room: usize,
    /// One list for each number of rolls that the turn can save. It holds the [`Run`]s one after
    /// another.
    values: Vec<Vec<f64>>,
    /// The length that each list needs.
    len: usize,
    runs: Vec<Run>,
    /// Each ending that the state allows, with the index of its value for the first place.
    endings: Vec<(u32, u32)>,
}

/// The values after one transition, by total. Its endings share them, each shifted by what it pays.
struct Run {
    transition: Transition,
    start: usize,
    /// From the least to the most that the transition's endings pay.
    payments: Range<u16>,
}

impl EndingCurves {
    /// Gathers the values of `state`'s endings for so many `places`.
    ///
    /// `read(after, gain, values)` must fill `values` with the values of the state `after` at
    /// consecutive totals, starting `gain` points above the first place.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        rules: &Rules,
        state: State,
        places: usize,
        mut read: impl FnMut(State, u16, &mut [f64]),
    ) -> Result<()> {
        let places = places + S::f64s::LEN;
        if !self.has_endings_of(state) || self.room < places {
            // A little spare room lets neighbouring states, which need about as many places, reuse
            // the layout.
            self.lay_out(rules, state, places + places / 8)?;
        }
        self.state = state;
        self.values.resize_with(state.each_saving(rules).count(), Vec::new);
        for (state, values) in state.each_saving(rules).zip(&mut self.values) {
            memory::resize(values, self.len.max(values.len()), 0.0)?;
            for Run { transition, start, payments } in &self.runs {
                let (after, bonus) = state.after_transition(rules, *transition);
                read(
                    after,
                    payments.start + bonus,
                    &mut values[*start..][..places + payments.len() - 1],
                );
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn has_endings_of(&self, state: State) -> bool {
        (self.state.filled, self.state.armed) == (state.filled, state.armed)
    }

    fn lay_out(&mut self, rules: &Rules, state: State, room: usize) -> Result<()> {
        let mut endings = memory::collect(state.endings(rules))?;
        endings.sort_unstable_by_key(|&(_, ending)| (ending.transition, state.payment(ending)));
        self.runs.clear();
        self.endings.clear();
        let mut start = 0;
        for endings in endings.chunk_by(|a, b| a.1.transition == b.1.transition) {
            let (first, last) = (endings[0].1, endings[endings.len() - 1].1);
            let payments = state.payment(first)..state.payment(last) + 1;
            for &(index, ending) in endings {
                let place = start + usize::from(state.payment(ending) - payments.start);
                memory::push(&mut self.endings, (index as u32, place as u32))?;
            }
            let (transition, len) =
                (rules.transitions[usize::from(first.transition)], room + payments.len());
            memory::push(&mut self.runs, Run { transition, start, payments })?;
            start += len;
        }
        (self.room, self.len) = (room, start);
        Ok(())
    }

    /// Searches the turn at each of some ascending `places`, one in each lane, and returns their
    /// values.
    #[inline(always)]
    pub fn chances<S: Simd>(&self, turn: &mut Turn<S>, places: &[usize]) -> S::f64s {
        let (simd, allowed) = (turn.simd, Allowed::by_state(turn.simd, turn.rules, self.state));
        let expected = turn.expected(
            self.state.saved_rolls,
            #[inline(always)]
            |terminal: &mut TerminalValues<S>, rolls_left| {
                terminal.allowed = allowed;
                self.load(simd, rolls_left, places, &mut terminal.values);
            },
        );
        expected.min(1.0)
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, rolls_left: u8, places: &[usize], terminal: &mut [S::f64s]) {
        let runs = &self.values[usize::from(rolls_left)];
        let values = &runs[places[0]..];
        for &(ending, start) in &self.endings {
            terminal[ending as usize] = vector(simd, values, start);
        }
        // Where the places skip, the remaining lanes are loaded again from further on.
        for lane in (1..places.len()).filter(|&lane| places[lane] != places[lane - 1] + 1) {
            let remaining = S::mask64s::from_bitmask(simd, u64::MAX << lane);
            let values = &runs[places[lane] - lane..];
            for &(ending, start) in &self.endings {
                let slot = &mut terminal[ending as usize];
                *slot = remaining.select(vector(simd, values, start), *slot);
            }
        }
    }

    /// Compares the terminal values from `place` on with `other`'s from `at` on. It returns a bit
    /// for each lane in which they are all equal, so that a search would give the same result.
    #[inline(always)]
    pub fn agrees<S: Simd>(&self, simd: S, place: usize, (other, at): (&Self, usize)) -> u64 {
        if !self.has_endings_of(other.state) || self.state.saved_rolls != other.state.saved_rolls {
            return 0;
        }
        let mut lanes = u64::MAX;
        for (ours, theirs) in self.values.iter().zip(&other.values) {
            let (ours, theirs) = (&ours[place..], &theirs[at..]);
            for (&(_, our), &(_, their)) in self.endings.iter().zip(&other.endings) {
                lanes &= vector(simd, ours, our).simd_eq(vector(simd, theirs, their)).to_bitmask();
                if lanes == 0 {
                    return 0;
                }
            }
        }
        lanes
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, values: &[f64], start: u32) -> S::f64s {
    S::f64s::from_slice(simd, &values[start as usize..start as usize + S::f64s::LEN])
}
