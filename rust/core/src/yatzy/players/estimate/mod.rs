//! An estimated table, for rules whose exact table would take too much time and memory.
//!
//! A state is an upper half, a lower half and a number of saved rolls. The states with `i` rows
//! filled in the upper half and `j` in the lower form a *block*: a matrix of upper halves by lower
//! halves, for each number of saved rolls. These matrices are close to low rank. So a block keeps
//! the searched values of only 16 by 16 halves, its *pivots*, and writes every other half as a
//! weighted sum of the pivots. This is known as cross approximation.
//!
//! Blocks are made from the full card backwards, and each one's searches look ahead to the blocks
//! after it. The last few turns have few states, so all of those are searched and stored exactly.

mod block;
mod build;
mod halves;
mod interpolation;

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;

use self::block::{Block, Shape};
use self::halves::{Halves, Pair, Side};
use super::lookahead::{Lookahead, set_terminal};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// States with at most this many open rows have exact values.
const EXACT_TURNS: usize = 3;

/// Estimates of the points still to come from every state of a game, under best play.
pub struct Estimate {
    halves: Pair<Halves>,
    /// By the number of rows filled in the upper half, and then in the lower.
    blocks: Vec<Vec<Block>>,
}

impl Estimate {
    /// The bytes that an estimate takes, in memory or stored.
    pub fn bytes_needed(rules: &Rules) -> Result<u64> {
        Ok(Self::unfilled(rules)?.bytes(rules))
    }

    /// Estimates a whole game.
    pub fn new(runner: &Runner, rules: &Rules) -> Result<Self> {
        let mut estimate = Self::unfilled(rules)?;
        dispatch!(runner.isa.level, simd => build::fill(simd, runner, rules, &mut estimate))?;
        Ok(estimate)
    }

    /// Reads back what [`Self::store`] wrote. `read` must fill the buffer that it is given.
    pub fn restore<E>(
        rules: &Rules,
        mut read: impl FnMut(&mut [u8]) -> std::result::Result<(), E>,
    ) -> Result<std::result::Result<Self, E>> {
        let mut estimate = Self::unfilled(rules)?;
        for filled in estimate.all_blocks() {
            let shape = estimate.shape(rules, filled);
            let mut bytes = memory::filled(shape.bytes(), 0)?;
            if let Err(error) = read(&mut bytes) {
                return Ok(Err(error));
            }
            *estimate.block_mut(filled) = Block::from_bytes(shape, &bytes)?;
        }
        Ok(Ok(estimate))
    }

    /// The estimate as bytes, a piece at a time. They are the same on every machine.
    pub fn store(&self) -> impl Iterator<Item = Result<Vec<u8>>> {
        self.blocks.iter().flatten().map(Block::to_bytes)
    }

    /// The bytes that it takes, in memory or stored.
    pub fn bytes(&self, rules: &Rules) -> u64 {
        self.all_blocks().map(|filled| self.shape(rules, filled).bytes() as u64).sum()
    }

    /// Calls `visit` with the index and the Bellman residual of each state that is estimated.
    pub fn each_residual<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        states: &[State],
        mut visit: impl FnMut(usize, f64),
    ) {
        let rules = turn.rules;
        self.search(turn.simd, turn, states, &mut |index, saved_rolls, value| {
            let state = states[index];
            if saved_rolls == state.saved_rolls && state.turns_left(rules) > EXACT_TURNS {
                visit(index, value - self.to_come(state));
            }
        });
    }

    /// The estimated points still to come from a state that a game can reach.
    pub fn to_come(&self, state: State) -> f64 {
        let (block, [upper, lower]) = (self.block(self.filled(state)), self.indices(state));
        dispatch!(Level::new(), simd => {
            block.line(simd, Side::Lower, upper, state.saved_rolls).value(lower)
        })
    }

    /// Searches one turn from each state, for 0 saved rolls up to at least the state's own number.
    /// Calls `found` with the state's index, the saved rolls and the value.
    #[inline(never)]
    #[simd]
    fn search<S: Simd>(
        &self,
        simd: S,
        turn: &mut Turn<S>,
        states: &[State],
        found: &mut dyn FnMut(usize, u8, f64),
    ) {
        let lanes = S::f64s::LEN;
        for (states, first) in states.chunks(lanes).zip((0..).step_by(lanes)) {
            turn.expected_by_saved_rolls(
                states.iter().map(|state| state.saved_rolls).max().unwrap_or(0),
                #[inline(always)]
                |terminal: &mut TerminalValues<S>, rolls_left| {
                    set_terminal(simd, self, 1.0, terminal, states, rolls_left);
                },
                #[inline(always)]
                |saved_rolls, values| {
                    for lane in 0..states.len() {
                        found(first + lane, saved_rolls, values[lane]);
                    }
                },
            );
        }
    }

    /// An estimate whose blocks hold nothing yet.
    fn unfilled(rules: &Rules) -> Result<Self> {
        let halves = Halves::split(rules)?;
        let [upper, lower] = halves.each_ref().map(Halves::filled_counts);
        let blocks = upper.map(|_| lower.clone().map(|_| Block::default()).collect()).collect();
        Ok(Self { halves, blocks })
    }

    /// Every block, by its numbers of filled rows.
    fn all_blocks(&self) -> impl Iterator<Item = Pair<usize>> + use<> {
        let [upper, lower]: Pair<Range<usize>> = self.halves.each_ref().map(Halves::filled_counts);
        upper.flat_map(move |upper| lower.clone().map(move |lower| [upper, lower]))
    }

    fn shape(&self, rules: &Rules, filled: Pair<usize>) -> Shape {
        let turns_played = filled[0] + filled[1];
        Shape {
            halves: Side::BOTH.map(|side| self.halves[side].with_filled(filled[side]).len()),
            most_saved: turns_played as u8 * rules.most_saved_in_a_turn(),
            is_exact: rules.row_count() - turns_played <= EXACT_TURNS,
        }
    }

    /// The number of rows filled in each half of a state.
    #[inline(always)]
    fn filled(&self, state: State) -> Pair<usize> {
        let [upper, lower] = &self.halves;
        [upper.filled(state), lower.filled(state)]
    }

    /// The index of each half of a state within its block.
    #[inline(always)]
    fn indices(&self, state: State) -> Pair<usize> {
        let [upper, lower] = &self.halves;
        [upper.index(state), lower.index(state)]
    }

    #[inline(always)]
    fn block(&self, [upper, lower]: Pair<usize>) -> &Block {
        &self.blocks[upper][lower]
    }

    fn block_mut(&mut self, [upper, lower]: Pair<usize>) -> &mut Block {
        &mut self.blocks[upper][lower]
    }
}

impl Lookahead for Estimate {
    /// A write in one half leaves the other half as it is, so all the writes in a half lead to one
    /// line of one block. Most of the arithmetic is then done once for the line.
    #[inline(always)]
    fn each_transition<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        state: State,
        mut visit: impl FnMut(usize, u16, f64),
    ) {
        let (filled, indices) = (self.filled(state), self.indices(state));
        for side in Side::BOTH {
            let halves = &self.halves[side];
            if state.writable(rules) & halves.rows == 0 {
                continue;
            }
            let block = self.block(side.one_more(filled));
            let line = block.line(simd, side, indices[side.other()], state.saved_rolls);
            for next in halves.successors(filled[side], indices[side]) {
                visit(next.transition.into(), next.bonus, line.value(next.half.into()));
            }
        }
    }
}
