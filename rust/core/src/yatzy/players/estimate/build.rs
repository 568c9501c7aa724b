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

/// Samples are taken with up to this many turns' worth of saved rolls. Games seldom have more.
const SAMPLED_SAVINGS: u8 = 7;
/// A searched line gives this many samples if rolls can be saved, each with another number of them.
const SAMPLES_PER_LINE: usize = 4;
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
    if is_exact { upper * lower } else { 3 * upper + 2 * lower + PIVOTS * PIVOTS }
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
        let (simd, saves_rolls) = (self.turn.simd, self.turn.rules.saves_rolls);
        let upper_samples = self.later_samples(simd, Side::Upper)?;

        let mut uppers = upper_samples.best_pivots(simd, 2)?;
        if saves_rolls {
            // Taking turns passes the other one's samples on from the next block.
            uppers = vec![uppers[self.filled[Side::Lower] % uppers.len()]];
        }
        let lower_samples = self.later_samples(simd, Side::Lower)?;
        let lower = self.interpolation(Side::Lower, lower_samples, &uppers)?;

        let lowers = &lower.pivots[..lower.pivots.len().min(if saves_rolls { 2 } else { 3 })];
        Ok([self.interpolation(Side::Upper, upper_samples, lowers)?, lower])
    }

    /// Fits one side to `samples`, and to lines searched beside a few halves of the other side.
    fn interpolation(
        &mut self,
        side: Side,
        mut samples: Samples,
        other_halves: &[usize],
    ) -> Result<Interpolation> {
        let (halves, most_saved) = (self.halves(side), self.most_sampled_rolls());
        if halves.len() <= PIVOTS {
            return Ok(Interpolation::identity(halves.len()));
        }
        let mut saved: Vec<_> = (0..SAMPLES_PER_LINE)
            .map(|k| k * usize::from(most_saved) / (SAMPLES_PER_LINE - 1))
            .collect();
        saved.dedup();
        let mut searched = Vec::new();
        for other in self.pick(side.other(), other_halves) {
            let values = self.search([&[other], halves], most_saved)?;
            for saved in &saved {
                searched.push(memory::collect(
                    values[saved * halves.len()..][..halves.len()].iter().copied(),
                )?);
            }
        }
        samples.add(1.0, searched);
        samples.interpolation(self.turn.simd)
    }

    /// Samples that cost no search, because they are read from the two blocks of the next turn.
    /// Values vary between halves in much the same ways from one turn to the next.
    #[inline(never)]
    #[simd]
    fn later_samples(&self, _: S, side: Side) -> Result<Samples> {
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
                let saved_rolls =
                    k * 7 % PIVOTS * (usize::from(self.most_sampled_rolls()) + 1) / PIVOTS;
                let line = estimate.block(filled).line(side, other_half, saved_rolls as u8);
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
        let (rules, all) = (self.turn.rules, &self.estimate.halves[side]);
        let halves = self.halves(side);
        let mut means: Vec<_> =
            later.iter().map(|_| memory::filled(halves.len(), 0.0)).collect::<Result<_>>()?;
        let mut successors = Vec::new();
        for (index, half) in halves.iter().enumerate() {
            let mut bonuses = 0.0;
            successors.clear();
            half.each_successor(
                rules,
                rules.writable(all.rows & !half.filled),
                |_, after, bonus| {
                    successors.push(all.index(after));
                    bonuses += f64::from(bonus);
                },
            );
            let share = 1.0 / successors.len() as f64;
            for (means, later) in means.iter_mut().zip(later) {
                means[index] =
                    successors.iter().fold(bonuses, |sum, &after| sum + later[after]) * share;
            }
        }
        Ok(means)
    }

    /// Searches every pair of halves. The values are by saved rolls, then `first`, then `second`.
    fn search(&mut self, [first, second]: Pair<&[State]>, most_saved: u8) -> Result<Vec<f64>> {
        let pairs = first.iter().flat_map(|&a| second.iter().map(move |&b| join(a, b, most_saved)));
        let states = memory::collect(pairs)?;
        let mut values = memory::filled(states.len() * (usize::from(most_saved) + 1), 0.0)?;
        // A full card has no turn to search, and no points to come.
        if states[0].turns_left(self.turn.rules) > 0 {
            self.estimate.search(self.turn.simd, self.turn, &states, &mut |index, saved, value| {
                values[usize::from(saved) * states.len() + index] = value;
            });
        }
        Ok(values)
    }

    fn most_sampled_rolls(&self) -> u8 {
        let usual = SAMPLED_SAVINGS * self.turn.rules.most_saved_in_a_turn();
        usual.min(self.shape(self.filled).most_saved)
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
