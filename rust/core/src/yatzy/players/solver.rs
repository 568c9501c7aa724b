//! The expected points to come from every card under best play.
//!
//! The lanes of a vector are upper halves of cards that share a lower half. Writing a lower row
//! is then one load from a finished row of the table, writing an upper row is a gather from the
//! row in hand, and next to no lane is idle. Threads take separate lower halves.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::yatzy::game::card::Card;
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::{MAX_LANES, States};
use crate::yatzy::search::prices::CLOSED;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// A solved game.
pub struct Solution {
    pub(crate) rules: Arc<Rules>,
    pub(crate) states: States,
    to_come: Vec<f64>,
}

/// Where one step in an upper row takes each lane of a block.
struct Gather {
    step: usize,
    uppers: [u16; MAX_LANES],
    /// The bonus if the step earns it, or [`CLOSED`].
    payments: [f32; MAX_LANES],
}

/// A vector's worth of upper halves; the same for every lower half.
struct Block {
    open: Rows,
    gathers: Vec<Gather>,
}

impl Solution {
    /// Solves the whole game.
    pub fn new(runner: &Runner, rules: Arc<Rules>) -> Result<Self> {
        let states = States::new(&rules)?;
        let to_come = dispatch!(runner.isa.level, simd => solve(simd, runner, &rules, &states))?;
        Ok(Self { rules, states, to_come })
    }

    /// The expected points still to come. A bonus already earned is not among them.
    pub fn expected(&self, card: Card) -> Result<f64> {
        self.states.check(card)?;
        Ok(self.to_come(card))
    }

    #[inline(always)]
    pub(crate) fn to_come(&self, card: Card) -> f64 {
        self.to_come[self.states.number(card)]
    }
}

fn solve<S: Simd>(simd: S, runner: &Runner, rules: &Rules, states: &States) -> Result<Vec<f64>> {
    let blocks =
        states.uppers.cards.chunks(S::f64s::LEN).map(|cards| Block::new(rules, states, cards));
    let blocks = blocks.collect::<Result<Vec<_>>>()?;
    let width = states.uppers.cards.len();
    let mut table = memory::filled(states.len(), 0.0)?;
    for layer in &states.lowers.layers {
        let (solved, rest) = table.split_at_mut(layer.start * width);
        runner.part(layer.clone(), states.lowers.cards.len()).for_each_with(
            states.lowers.cards[layer.clone()].iter().zip(rest.chunks_mut(width)),
            || Turn::new(simd, rules),
            |turn, (&lower, row)| {
                solve_row(simd, turn, states, &blocks, lower, solved, row);
                Ok(())
            },
        )?;
    }
    Ok(table)
}

impl Block {
    fn new(rules: &Rules, states: &States, cards: &[Card]) -> Result<Self> {
        let upper_rows: Rows = (1 << rules.upper_rows) - 1;
        let open = cards.iter().fold(0, |open, card| open | (upper_rows & !card.filled));
        let steps = rows_in(open).flat_map(|row| rules.rows[row].steps.clone());
        let gathers = memory::collect(steps.map(|index| {
            let step = rules.steps[index];
            let mut gather = Gather {
                step: index,
                uppers: [0; MAX_LANES],
                payments: [CLOSED as f32; MAX_LANES],
            };
            for (lane, card) in cards.iter().enumerate().filter(|(_, card)| card.is_open(step.row))
            {
                let (after, bonus) = card.after_step(rules, step);
                gather.uppers[lane] = states.upper_number(after) as u16;
                gather.payments[lane] = bonus.into();
            }
            gather
        }))?;
        Ok(Self { open, gathers })
    }
}

/// Solves every card with one lower half.
#[simd]
fn solve_row<S: Simd>(
    simd: S,
    turn: &mut Turn<S>,
    states: &States,
    blocks: &[Block],
    lower: Card,
    solved: &[f64],
    row: &mut [f64],
) {
    let (rules, lanes) = (turn.rules, S::f64s::LEN);
    let lower_open = lower.open(rules) >> rules.upper_rows << rules.upper_rows;
    let lower_steps: Vec<_> = rows_in(lower_open)
        .flat_map(|open| rules.rows[open].steps.clone())
        .map(|step| {
            (
                step,
                &solved[states.lower_number(lower.after_step(rules, rules.steps[step]).0)
                    * row.len()..],
            )
        })
        .collect();
    let payments: Vec<f64> =
        rules.endings.iter().map(|&ending| lower.payment(ending).into()).collect();

    for (index, block) in blocks.iter().enumerate() {
        let open = lower_open | block.open;
        if open == 0 {
            continue;
        }
        let place = index * lanes..(index + 1) * lanes;
        for &(step, later) in &lower_steps {
            turn.later[step] = S::f64s::from_slice(simd, &later[place.clone()]);
        }
        for gather in &block.gathers {
            let later = S::f64s::from_fn(simd, |lane| row[usize::from(gather.uppers[lane])]);
            turn.later[gather.step] =
                later + S::f64s::from_fn(simd, |lane| gather.payments[lane].into());
        }
        turn.price_payments(
            open,
            #[inline(always)]
            |ending, _| S::f64s::splat(simd, payments[ending]),
        );
        turn.expected().store_slice(&mut row[place]);
    }
}
