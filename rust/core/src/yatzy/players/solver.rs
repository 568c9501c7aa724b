//! A table of the points still to come from each state under best play, exact or estimated.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};

use super::estimate::Estimate;
use super::exact;
use super::lookahead::set_terminal;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// An exact table is stored this many values at a time, so that it is never in memory twice.
const VALUES_PER_PIECE: usize = 1 << 16;
/// The states in one thread's share of [`Solution::residuals`].
const STATES_PER_TASK: usize = 256;

/// The expected points still to come from every state that can follow one state, its root.
pub struct Solution {
    pub(crate) rules: Arc<Rules>,
    pub(crate) space: StateSpace,
    values: Values,
}

enum Values {
    /// By the state's number.
    Exact(Vec<f64>),
    Estimated(Estimate),
    /// For levels that do not look past their own turn.
    Zero,
}

impl Solution {
    /// The version of an estimate's stored bytes. It changes whenever they do.
    pub const ESTIMATE_FORMAT: u32 = 1;

    /// The bytes that an exact table from `root` takes, in memory or stored.
    pub fn bytes_needed(rules: &Rules, root: State) -> Result<u64> {
        Ok(StateSpace::new(rules, root)?.count() * size_of::<f64>() as u64)
    }

    /// The bytes that an estimate takes, in memory or stored.
    pub fn bytes_for_estimate(rules: &Rules) -> Result<u64> {
        Estimate::bytes_needed(rules)
    }

    /// Solves all that can follow `root` exactly.
    pub fn new(runner: &Runner, rules: Arc<Rules>, root: State) -> Result<Self> {
        let space = StateSpace::new(&rules, root)?;
        let values = Values::Exact(exact::solve(runner, &rules, &space)?);
        Ok(Self { rules, space, values })
    }

    /// Estimates a whole game, however large it is.
    pub fn estimate(runner: &Runner, rules: Arc<Rules>) -> Result<Self> {
        let estimate = Estimate::new(runner, &rules)?;
        Self::of_whole_game(rules, Values::Estimated(estimate))
    }

    /// Expects no points from any state of a whole game, and so needs no table.
    pub(crate) fn zero(rules: Arc<Rules>) -> Result<Self> {
        Self::of_whole_game(rules, Values::Zero)
    }

    fn of_whole_game(rules: Arc<Rules>, values: Values) -> Result<Self> {
        Ok(Self { space: StateSpace::new(&rules, State::default())?, rules, values })
    }

    /// Reads back the exact table that [`Self::store`] wrote, unless `read` fails to fill a buffer.
    pub fn restore<E>(
        rules: Arc<Rules>,
        root: State,
        mut read: impl FnMut(&mut [u8]) -> std::result::Result<(), E>,
    ) -> Result<std::result::Result<Self, E>> {
        let space = StateSpace::new(&rules, root)?;
        let mut values = memory::with_capacity(space.len())?;
        let mut buffer = memory::filled(VALUES_PER_PIECE, [0; size_of::<f64>()])?;
        while values.len() < space.len() {
            let piece = &mut buffer[..VALUES_PER_PIECE.min(space.len() - values.len())];
            if let Err(error) = read(piece.as_flattened_mut()) {
                return Ok(Err(error));
            }
            values.extend(piece.iter().map(|&bytes| f64::from_le_bytes(bytes)));
        }
        Ok(Ok(Self { rules, space, values: Values::Exact(values) }))
    }

    /// Like [`Self::restore`], for an estimate.
    pub fn restore_estimate<E>(
        rules: Arc<Rules>,
        read: impl FnMut(&mut [u8]) -> std::result::Result<(), E>,
    ) -> Result<std::result::Result<Self, E>> {
        match Estimate::restore(&rules, read)? {
            Ok(estimate) => Self::of_whole_game(rules, Values::Estimated(estimate)).map(Ok),
            Err(error) => Ok(Err(error)),
        }
    }

    /// The table as bytes, a piece at a time. They are the same on every machine.
    pub fn store(&self) -> Box<dyn Iterator<Item = Result<Vec<u8>>> + '_> {
        let to_bytes = |values: &[f64]| {
            let mut bytes = memory::with_capacity(values.len())?;
            bytes.extend(values.iter().map(|value| value.to_le_bytes()));
            Ok(bytes.into_flattened())
        };
        match &self.values {
            Values::Exact(values) => Box::new(values.chunks(VALUES_PER_PIECE).map(to_bytes)),
            Values::Estimated(estimate) => Box::new(estimate.store()),
            Values::Zero => Box::new(std::iter::empty()),
        }
    }

    /// The bytes that the table takes, in memory or stored.
    pub fn bytes(&self) -> u64 {
        match &self.values {
            Values::Exact(values) => size_of_val(values.as_slice()) as u64,
            Values::Estimated(estimate) => estimate.bytes(&self.rules),
            Values::Zero => 0,
        }
    }

    /// Whether every state was searched.
    pub fn is_exact(&self) -> bool {
        matches!(self.values, Values::Exact(_))
    }

    /// The state that it was solved from.
    pub fn root(&self) -> State {
        self.space.root
    }

    /// Whether it has a value for a state.
    pub fn covers(&self, state: State) -> bool {
        self.space.covers(state)
    }

    /// The expected points still to come, not counting a bonus that is already earned.
    pub fn expected(&self, state: State) -> Result<f64> {
        self.check(state)?;
        Ok(self.to_come(state))
    }

    /// Sets `residuals[i]` to the Bellman residual of `state(i)`: the value found by searching one
    /// turn ahead, minus the value in the table. In an exact table it is 0.
    ///
    /// The mean of play from a table is the table's value at the start, plus the mean sum of the
    /// residuals at the start of each turn.
    pub fn residuals(
        &self,
        runner: &Runner,
        state: impl Fn(usize) -> State + Sync,
        residuals: &mut [f64],
    ) -> Result<()> {
        residuals.fill(0.0);
        dispatch!(runner.isa.level, simd => runner.for_each_with(
            residuals.chunks_mut(STATES_PER_TASK).enumerate(),
            || Turn::new(simd, &self.rules),
            |turn, (task, residuals)| {
                let indices = (task * STATES_PER_TASK..).take(residuals.len());
                let states = memory::collect(indices.map(&state))?;
                states.iter().try_for_each(|&state| self.check(state))?;
                self.each_residual(turn, &states, |index, residual| residuals[index] = residual);
                Ok(())
            },
        ))
    }

    /// Calls `visit` with the index and the residual of each state whose value is estimated.
    pub(crate) fn each_residual<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        states: &[State],
        visit: impl FnMut(usize, f64),
    ) {
        if let Values::Estimated(estimate) = &self.values {
            estimate.each_residual(turn, states, visit);
        }
    }

    /// Refuses a state that it does not cover.
    pub(crate) fn check(&self, state: State) -> Result<()> {
        self.space.check(&self.rules, state)
    }

    /// Like [`Self::expected`], for a state that is known to be covered.
    #[inline(always)]
    pub(crate) fn to_come(&self, state: State) -> f64 {
        match &self.values {
            Values::Exact(values) => values[self.space.number(state)],
            Values::Estimated(estimate) => estimate.to_come(state),
            Values::Zero => 0.0,
        }
    }

    /// Values each ending at its points plus `weight` times the points expected after it.
    #[inline(always)]
    pub(crate) fn set_terminal<S: Simd>(
        &self,
        weight: f64,
        terminal: &mut TerminalValues<S>,
        states: &[State],
        rolls_left: u8,
    ) {
        let simd = terminal.simd;
        match &self.values {
            Values::Exact(values) => {
                let table = |state| values[self.space.number(state)];
                set_terminal(simd, &table, weight, terminal, states, rolls_left);
            }
            Values::Estimated(estimate) => {
                set_terminal(simd, estimate, weight, terminal, states, rolls_left);
            }
            Values::Zero => set_terminal(simd, &|_| 0.0, weight, terminal, states, rolls_left),
        }
    }
}
