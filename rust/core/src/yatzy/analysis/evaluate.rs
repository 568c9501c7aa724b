//! Values the moves at many decisions at once.
//!
//! An *action* is a move's number at a decision: the holds come first, then the rows.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, prelude::*};

use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::rows::MAX_ROWS;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::{Options, Turn};
use crate::{Error, Result, Runner, memory};

/// The decisions that a thread takes at a time.
const SLICE: usize = 2048;

/// What an action of some value gives up against the best one: exactly 0 if they are tied, and
/// infinity if it is illegal.
pub fn loss(value: f64, best: f64) -> f64 {
    let choice = |value| Choice { action: Move::keeping(0), value };
    if value.is_finite() { choice(value).loss(choice(best)) } else { f64::INFINITY }
}

impl Level {
    /// Values the actions at each `decision(i)`, and sets `best[i]` to the best.
    ///
    /// `values` and `legal` have a row of actions for each decision. An illegal action's value is
    /// minus infinity. On a full card every action is illegal, and `best` is 0.
    pub fn evaluate(
        &self,
        runner: &Runner,
        decision: impl Fn(usize) -> Decision + Sync,
        values: &mut [f64],
        legal: &mut [bool],
        best: &mut [u8],
    ) -> Result<()> {
        let actions = self.rules().action_count();
        let rows = values.chunks_mut(SLICE * actions).zip(legal.chunks_mut(SLICE * actions));
        let slices = rows.zip(best.chunks_mut(SLICE)).enumerate();
        dispatch!(runner.isa.level, simd => runner.for_each_with(
            slices,
            || Turn::new(simd, self.rules()),
            |turn, (slice, ((values, legal), best))| {
                let decisions = self.checked((slice * SLICE..).take(best.len()), &decision)?;
                self.evaluate_slice(turn, &decisions, values, legal, best);
                Ok(())
            },
        ))
    }

    fn checked(
        &self,
        indexes: impl Iterator<Item = usize>,
        decision: impl Fn(usize) -> Decision,
    ) -> Result<Vec<Decision>> {
        let mut decisions = memory::with_capacity(indexes.size_hint().0)?;
        for index in indexes {
            let decision = decision(index);
            if decision.state.open(self.rules()) != 0 {
                self.check(&decision)
                    .map_err(|error| Error::Invalid(format!("position {index}: {error}")))?;
            }
            decisions.push(decision);
        }
        Ok(decisions)
    }

    #[inline(always)]
    fn evaluate_slice<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        decisions: &[Decision],
        values: &mut [f64],
        legal: &mut [bool],
        best: &mut [u8],
    ) {
        let actions = self.rules().action_count();
        values.fill(f64::NEG_INFINITY);
        legal.fill(false);
        best.fill(0);
        self.examine_all(turn, decisions, |index, options| {
            let (values, legal) = (
                &mut values[index * actions..][..actions],
                &mut legal[index * actions..][..actions],
            );
            // Several holds can make the best keep. This picks the first.
            let (mut top, mut first) = (0, 0);
            options.each(|action, choice| {
                (values[action], legal[action]) = (choice.value, true);
                first = select_unpredictable(choice.key() > top, action, first);
                top = top.max(choice.key());
            });
            best[index] = first as u8;
        });
    }

    /// Tells `charge` what the move made at each decision gives up.
    ///
    /// With an estimated table, each turn's Bellman residual is subtracted from the charge. The
    /// starting value minus a game's charges then still averages to the true mean.
    pub(crate) fn judge<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        decisions: &[Decision],
        made: &[Move],
        mut charge: impl FnMut(usize, f64),
    ) {
        self.examine_all(turn, decisions, |index, options| {
            let mut best = Choice { action: Move::keeping(0), value: 0.0 };
            let mut chosen = best;
            options.each(|_, choice| {
                best = std::cmp::max_by_key(best, choice, |choice| choice.key());
                if choice.action == made[index] {
                    chosen = choice;
                }
            });
            charge(index, chosen.loss(best));
        });

        let starts_turn = |&index: &usize| {
            decisions[index].rolls_left == decisions[index].state.most_rolls_left(self.rules())
        };
        if !self.solution.is_exact() {
            let starts: Vec<_> = (0..decisions.len()).filter(starts_turn).collect();
            let states: Vec<_> = starts.iter().map(|&index| decisions[index].state).collect();
            self.solution.each_residual(turn, &states, |start, residual| {
                charge(starts[start], -residual);
            });
        }
    }

    /// Calls `visit` with each decision's legal moves. Similar decisions are searched together,
    /// which is faster.
    fn examine_all<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        decisions: &[Decision],
        mut visit: impl FnMut(usize, Options<'_, S>),
    ) {
        let mut order: Vec<_> = (0..decisions.len() as u16).collect();
        order.retain(|&index| decisions[usize::from(index)].state.open(self.rules()) != 0);
        order.sort_unstable_by_key(|&index| {
            let decision = &decisions[usize::from(index)];
            u32::from(decision.rolls_left) << MAX_ROWS | decision.state.filled
        });
        for block in order.chunks(S::f64s::LEN) {
            let index = |lane: usize| usize::from(block[lane.min(block.len() - 1)]);
            let lanes: [Decision; MAX_LANES] = std::array::from_fn(|lane| decisions[index(lane)]);
            let states = lanes.map(|decision| decision.state);
            let set_terminal = self.terminal_fn(&states[..block.len()]);
            turn.examine(&lanes[..block.len()], set_terminal, |lane, options| {
                visit(index(lane), options)
            });
        }
    }
}
