//! The expected points to come from every state under best play, by backward induction.
//!
//! The lanes of a vector are states with the same lower half of the card and different upper
//! halves. The values after writing a lower row are then one load from a finished line of the
//! table, and those after writing an upper row are gathered from the line being solved. Almost no
//! lane is idle. Threads take separate lines.

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::{Layer, StateSpace};
use crate::yatzy::search::terminal::{Allowed, CLOSED, TerminalValues};
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// As many upper halves as a vector has lanes. The same blocks serve every lower half.
struct Block {
    /// The upper rows that some lane may write.
    writable: Rows,
    /// Its part of [`Blocks::transitions`].
    transitions: Range<usize>,
}

/// The blocks, and where their transitions lead. Every line reads all of this, so it is kept
/// compact.
#[derive(Default)]
struct Blocks {
    blocks: Vec<Block>,
    transitions: Vec<u16>,
    /// By transition and lane: the upper half after it, and the bonus that it earns or [`CLOSED`].
    uppers: Vec<u16>,
    bonuses: Vec<f32>,
}

/// The value of every state in `space`, by its number.
pub fn solve(runner: &Runner, rules: &Rules, space: &StateSpace) -> Result<Vec<f64>> {
    dispatch!(runner.isa.level, simd => solve_with(simd, runner, rules, space))
}

fn solve_with<S: Simd>(
    simd: S,
    runner: &Runner,
    rules: &Rules,
    space: &StateSpace,
) -> Result<Vec<f64>> {
    let mut blocks = Blocks::default();
    for states in space.uppers.states.chunks(S::f64s::LEN) {
        blocks.add(rules, space, states)?;
    }
    let mut table = memory::with_capacity(space.len())?;
    for layer in &space.layers {
        let runner = runner.part(layer.numbers(), space.len());
        memory::grow(&runner, &mut table, layer.numbers().end, 0.0)?;
        let (solved, lines) = table.split_at_mut(layer.start);
        let job = Job { space, layer, blocks: &blocks, solved };
        runner.for_each_with(
            layer.lowers.iter().zip(lines.chunks_mut(layer.line_len())),
            || Turn::new(simd, rules),
            |turn, (&lower, line)| {
                job.solve_line(simd, turn, lower, line);
                Ok(())
            },
        )?;
    }
    Ok(table)
}

impl Blocks {
    fn add(&mut self, rules: &Rules, space: &StateSpace, states: &[State]) -> Result<()> {
        let upper_rows = |state: &State| state.writable(rules) & !rules.lower_rows();
        let writable = states.iter().map(upper_rows).fold(0, |all, rows| all | rows);
        let first = self.transitions.len();
        for index in rows_in(writable).flat_map(|row| rules.rows[row].transitions.clone()) {
            memory::push(&mut self.transitions, index as u16)?;
            let transition = rules.transitions[index];
            for state in states {
                let (upper, bonus) = if upper_rows(state) >> transition.row & 1 == 1 {
                    let (after, bonus) = state.after_transition(rules, transition);
                    (space.uppers.number(after) as u16, bonus.into())
                } else {
                    (0, CLOSED as f32)
                };
                memory::push(&mut self.uppers, upper)?;
                memory::push(&mut self.bonuses, bonus)?;
            }
        }
        memory::push(
            &mut self.blocks,
            Block { writable, transitions: first..self.transitions.len() },
        )
    }

    /// Sets `later` to the value after each of a block's transitions, read from one strip of the
    /// line.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, block: &Block, strip: &[Cell<f64>], later: &mut [S::f64s]) {
        let lanes = S::f64s::LEN;
        let uppers = self.uppers[block.transitions.start * lanes..].chunks_exact(lanes);
        let bonuses = self.bonuses[block.transitions.start * lanes..].chunks_exact(lanes);
        for (&transition, (uppers, bonuses)) in
            self.transitions[block.transitions.clone()].iter().zip(uppers.zip(bonuses))
        {
            later[usize::from(transition)] =
                S::f64s::from_fn(simd, |lane| strip[usize::from(uppers[lane])].get())
                    + S::f64s::from_fn(simd, |lane| bonuses[lane].into());
        }
    }
}

/// What the lines of one layer share.
struct Job<'j> {
    space: &'j StateSpace,
    layer: &'j Layer,
    blocks: &'j Blocks,
    /// The table up to this layer.
    solved: &'j [f64],
}

impl Job<'_> {
    /// Solves every state with one lower half.
    #[simd]
    fn solve_line<S: Simd>(&self, simd: S, turn: &mut Turn<S>, lower: State, line: &mut [f64]) {
        let (rules, lanes, strips) = (turn.rules, S::f64s::LEN, &self.layer.strips);
        let lower_rows = rules.writable(lower.open(rules) & rules.lower_rows());
        let lower_transitions: Vec<_> = rows_in(lower_rows)
            .flat_map(|row| rules.rows[row].transitions.clone())
            .map(|transition| {
                (transition, lower.after_transition(rules, rules.transitions[transition]).0)
            })
            .collect();
        let payments: Vec<f64> =
            rules.endings.iter().map(|&ending| lower.payment(ending).into()).collect();
        // A block reads the strips of earlier blocks while it writes its own.
        let line = Cell::from_mut(line).as_slice_of_cells();

        let mut most_saved = (strips.len() - 2) as u8;
        for (block, place) in
            self.blocks.blocks.iter().zip((0..self.layer.strip_len(0)).step_by(lanes))
        {
            while self.layer.strip_len(most_saved) <= place {
                most_saved -= 1;
            }
            let rows = rules.writable(block.writable | lower_rows);
            if rows == 0 {
                continue;
            }
            let lower_transitions =
                if rows & lower_rows == 0 { &[] } else { lower_transitions.as_slice() };
            turn.expected_by_saved_rolls(
                most_saved,
                #[inline(always)]
                |terminal: &mut TerminalValues<S>, saved_rolls| {
                    for &(transition, after) in lower_transitions {
                        let strip = self.space.strip_start(State { saved_rolls, ..after });
                        terminal.later[transition] =
                            S::f64s::from_slice(simd, &self.solved[strip + place..][..lanes]);
                    }
                    if block.writable != 0 {
                        let strip = &line[strips[usize::from(saved_rolls)]..];
                        self.blocks.gather(simd, block, strip, &mut terminal.later);
                    }
                    terminal.set_by_transitions(
                        Allowed::new(simd, rows, lower.has_joker(rules)),
                        &payments,
                        #[inline(always)]
                        |&payment| S::f64s::splat(simd, payment),
                    );
                },
                #[inline(always)]
                |saved_rolls, values| {
                    let cells = &line[strips[usize::from(saved_rolls)] + place..][..lanes];
                    cells.iter().zip(values.as_slice()).for_each(|(cell, &value)| cell.set(value));
                },
            );
        }
    }
}
