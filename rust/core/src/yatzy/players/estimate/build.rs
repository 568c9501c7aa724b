//! Making the blocks of an estimate, from the last turn back to the first.

use std::cmp::Reverse;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Estimate;
use super::block::{Block, Shape};
use super::halves::{Pair, Side, join};
use super::interpolation::{Interpolation, PIVOTS, Samples, spread};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The most saved rolls that are searched, in turns' worth, for the upper and the lower side. Games
/// seldom have many, but the upper side needs more because they can bring the bonus within reach.
const SEARCHED_SAVINGS: Pair<u8> = [11, 6];
/// A searched line gives this many samples if rolls can be saved, each with another number of them.
const SAMPLES_PER_LINE: usize = 6;
/// Lines longer than this are slow to search, so every second turn searches fewer of them.
const LONG_LINE: usize = 400;
/// The importance of samples from later blocks, where searched samples have an importance of 1.
const LATER_IMPORTANCE: f64 = 0.2;

/// Fills every block. Those of one turn do not depend on each other, so threads share them out.
pub fn fill<S: Simd>(
    simd: S,
    runner: &Runner,
    rules: &Rules,
    estimate: &mut Estimate,
) -> Result<()> {
    let total_work = estimate.all_blocks().map(|filled| work(estimate.shape(rules, filled))).sum();
    let mut work_done = 0;
    for turn in (0..=rules.row_count()).rev() {
        let mut tasks: Vec<_> = estimate
            .all_blocks()
            .filter(|filled| filled[0] + filled[1] == turn)
            .map(|filled| (work(estimate.shape(rules, filled)), filled))
            .collect();
        // The largest go first, so that the threads finish together.
        tasks.sort_unstable_by_key(|&task| Reverse(task));
        let work_after = work_done + tasks.iter().map(|&(work, _)| work).sum::<usize>();
        let blocks = runner.part(work_done..work_after, total_work).map_with(
            tasks.iter(),
            || Turn::new(simd, rules),
            |turn, &(_, filled)| Builder { estimate, filled, turn }.block(),
        )?;
        for ((_, filled), block) in tasks.into_iter().zip(blocks) {
            *estimate.block_mut(filled) = block;
        }
        work_done = work_after;
    }
    Ok(())
}

/// Roughly in proportion to the time that a block takes.
fn work(Shape { halves: [upper, lower], is_exact, .. }: Shape) -> usize {
    if is_exact { upper * lower } else { 3 * upper + lower + PIVOTS * PIVOTS }
}

/// Makes one block, once the blocks of later turns are in the estimate.
struct Builder<'b, 'r, S: Simd> {
    estimate: &'b Estimate,
    filled: Pair<usize>,
    turn: &'b mut Turn<'r, S>,
}

impl<'b, S: Simd> Builder<'b, '_, S> {
    fn block(mut self) -> Result<Block> {
        let shape = self.shape(self.filled);
        if shape.is_exact {
            let all = Side::BOTH.map(|side| self.halves(side));
            return Ok(Block::Exact {
                halves: shape.halves,
                values: self.search(all, shape.most_saved)?,
            });
        }
        let [upper, lower] = self.interpolations()?;
        let pivots = [self.pick(Side::Upper, &upper.pivots), self.pick(Side::Lower, &lower.pivots)];
        Block::interpolated(
            &self.search([&pivots[0], &pivots[1]], shape.most_saved)?,
            pivots.map(|pivots| pivots.len()),
            [upper.weights, lower.weights],
            upper.unit * lower.unit,
        )
    }

    /// Finds the pivots and weights of both sides.
    ///
    /// Nearly all of the time goes into searching whole lines as samples, so only a few are
    /// searched. Each gives several samples if rolls can be saved, and then even fewer will do.
    fn interpolations(&mut self) -> Result<Pair<Interpolation>> {
        let (rules, [upper_filled, lower_filled]) = (self.turn.rules, self.filled);
        let simd = self.turn.simd;
        let (mut lines_of_lowers, lines_of_uppers) =
            if rules.saves_rolls { (1, 2) } else { (2, 4) };
        let has_open_uppers =
            upper_filled + 1 < self.estimate.halves[Side::Upper].filled_counts().end;
        let is_long = self.halves(Side::Lower).len() > LONG_LINE;
        if is_long && has_open_uppers && (upper_filled + lower_filled) % 2 == 0 {
            lines_of_lowers -= 1;
        }

        // Neighbouring blocks alternate between the two most informative upper halves, so that each
        // can reuse the other's samples.
        let upper_samples = self.later_samples(simd, Side::Upper)?;
        let mut uppers = upper_samples.best_pivots(simd, 2)?;
        if lower_filled / 2 % 2 == 1 {
            uppers.reverse();
        }
        uppers.truncate(lines_of_lowers);
        let lower_samples = self.later_samples(simd, Side::Lower)?;
        let lower = self.interpolation(Side::Lower, lower_samples, &uppers)?;

        let lowers = &lower.pivots[..lower.pivots.len().min(lines_of_uppers)];
        Ok([self.interpolation(Side::Upper, upper_samples, lowers)?, lower])
    }

    /// Fits one side to `samples`, and to lines searched beside a few halves of the other side.
    fn interpolation(
        &mut self,
        side: Side,
        mut samples: Samples,
        other_halves: &[usize],
    ) -> Result<Interpolation> {
        let halves = self.halves(side);
        if halves.len() <= PIVOTS {
            return Ok(Interpolation::identity(halves.len()));
        }
        let most_searched = SEARCHED_SAVINGS[side] * self.turn.rules.most_saved_in_a_turn();
        let most_saved = self.shape(self.filled).most_saved.min(most_searched);
        let mut saved: Vec<_> = (0..SAMPLES_PER_LINE)
            .map(|k| k * usize::from(most_saved) / (SAMPLES_PER_LINE - 1))
            .collect();
        saved.dedup();
        let mut searched = Vec::new();
        for other in self.pick(side.other(), other_halves) {
            let values = self.search([&[other], halves], most_saved)?;
            let lines: Vec<_> = values.chunks(halves.len()).collect();
            for &saved in &saved {
                searched.push(memory::collect(lines[saved].iter().copied())?);
            }
        }
        samples.add(1.0, searched);
        samples.interpolation(self.turn.simd)
    }

    /// Samples that cost no search, because they are read from the two blocks of the next turn.
    /// Values vary between halves in much the same ways from one turn to the next.
    #[inline(never)]
    #[simd]
    fn later_samples(&self, simd: S, side: Side) -> Result<Samples> {
        let (estimate, halves) = (self.estimate, self.halves(side));
        let mut samples = Samples::new(halves.len());
        for written in Side::BOTH {
            let filled = written.one_more(self.filled);
            if !estimate.halves[written].filled_counts().contains(&filled[written]) {
                continue;
            }
            let len = self.shape(filled).halves;
            let mut lines = Vec::new();
            for (k, other_half) in spread(PIVOTS, len[side.other()], filled[side]).enumerate() {
                // Seven is coprime to the count, so the saved rolls come in a shuffled order.
                let saved_rolls = k * 7 % PIVOTS * self.shape(self.filled).saved_counts() / PIVOTS;
                let line = estimate.block(filled).line(simd, side, other_half, saved_rolls as u8);
                let mut values = memory::filled(len[side], 0.0)?;
                for (half, value) in values.iter_mut().enumerate() {
                    *value = line.value(half);
                }
                lines.push(values);
            }
            if written == side {
                lines = self.means_over_writes(side, &lines)?;
            }
            samples.add(LATER_IMPORTANCE, lines);
        }
        Ok(samples)
    }

    /// Turns samples of the halves with one more row filled into samples of this block's halves:
    /// each half gets the mean of the halves that it can become, with any bonus on the way.
    #[inline(always)]
    fn means_over_writes(&self, side: Side, later: &[Vec<f64>]) -> Result<Vec<Vec<f64>>> {
        let (all, len) = (&self.estimate.halves[side], self.halves(side).len());
        let mut samples = Vec::new();
        for later in later {
            let mut means = memory::filled(len, 0.0)?;
            for (half, mean) in means.iter_mut().enumerate() {
                let successors = all.successors(self.filled[side], half);
                for next in successors {
                    *mean += f64::from(next.bonus) + later[usize::from(next.half)];
                }
                *mean /= successors.len() as f64;
            }
            samples.push(means);
        }
        Ok(samples)
    }

    /// Searches every pair of halves. The values are by saved rolls, then `first`, then `second`.
    fn search(&mut self, [first, second]: Pair<&[State]>, most_saved: u8) -> Result<Vec<f64>> {
        let mut states = memory::with_capacity(first.len() * second.len())?;
        for &a in first {
            states.extend(second.iter().map(|&b| join(a, b, most_saved)));
        }
        let mut values = memory::filled(states.len() * (usize::from(most_saved) + 1), 0.0)?;
        // A full card has no turn to search, and no points to come.
        if states[0].turns_left(self.turn.rules) > 0 {
            self.estimate.search(self.turn.simd, self.turn, &states, &mut |index, saved, value| {
                values[usize::from(saved) * states.len() + index] = value;
            });
        }
        Ok(values)
    }

    fn shape(&self, filled: Pair<usize>) -> Shape {
        self.estimate.shape(self.turn.rules, filled)
    }

    fn halves(&self, side: Side) -> &'b [State] {
        self.estimate.halves[side].with_filled(self.filled[side])
    }

    fn pick(&self, side: Side, indices: &[usize]) -> Vec<State> {
        indices.iter().map(|&index| self.halves(side)[index]).collect()
    }
}
