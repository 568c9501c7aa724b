//! What distributions and explanations share: a level's turns, followed from many cards at once,
//! and the sums of what those turns write.

use fearless_simd::prelude::*;

use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::forward_pass::{ForwardPass, Outcome};
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Result, Runner};

/// Cards in one thread's slice of the work.
pub const SLICE: usize = 256;

/// The outcomes of a turn from each of `states`, in order, a slice of cards at a time.
pub fn outcomes_of<S: Simd>(
    simd: S,
    runner: &Runner,
    level: &Level,
    game: &Rules,
    states: &[State],
) -> Result<Vec<Vec<Outcome>>> {
    runner.map_with(
        states.chunks(SLICE).enumerate(),
        || Ok((PolicySearch::new(simd, level.rules())?, ForwardPass::new(simd, game)?)),
        |(search, forward), (slice, states)| {
            let mut outcomes = level.outcomes(search, forward, states)?;
            outcomes.iter_mut().for_each(|outcome| outcome.from += (slice * SLICE) as u32);
            outcomes.shrink_to_fit();
            Ok(outcomes)
        },
    )
}

/// Where the points still to come will come from.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Parts {
    /// For each row, the chance of writing each number of points there, from 0 up. They are all
    /// zero for a row that is filled already.
    pub rows: Vec<Vec<f64>>,
    /// The chance of going from no upper bonus to some.
    pub bonus_chance: f64,
    /// The mean that is added to the upper bonus.
    pub bonus_mean: f64,
    /// The mean of the payments for further five alike.
    pub extra_mean: f64,
}

impl Parts {
    pub(crate) fn new(game: &Rules) -> Self {
        let rows = game.rows.iter().map(|row| vec![0.0; usize::from(row.most_points) + 1]);
        Self { rows: rows.collect(), ..Self::default() }
    }

    /// Counts a write that is made with some chance.
    #[inline(always)]
    pub(crate) fn add(&mut self, write: Write, chance: f64) {
        self.rows[write.row][usize::from(write.points)] += chance;
        if write.bonus > 0 {
            self.bonus_mean += chance * f64::from(write.bonus);
            if write.is_first_bonus {
                self.bonus_chance += chance;
            }
        }
        if write.extra > 0 {
            self.extra_mean += chance * f64::from(write.extra);
        }
    }
}

/// What the outcome of a turn adds to each part of the total.
#[derive(Clone, Copy)]
pub struct Write {
    pub row: usize,
    pub points: u16,
    pub bonus: u16,
    /// Whether the state had no upper bonus before.
    pub is_first_bonus: bool,
    pub extra: u16,
}

impl Write {
    /// The state may stand for others with other upper totals. They all have the same bonus so far
    /// and gain the same from every write, so this is exact for each of them.
    #[inline(always)]
    pub fn new(game: &Rules, state: State, outcome: Outcome) -> Self {
        let ending = game.endings[usize::from(outcome.ending)];
        let transition = game.transitions[usize::from(ending.transition)];
        Self {
            row: transition.row.into(),
            points: ending.points,
            bonus: state.after_transition(game, transition).1,
            is_first_bonus: game.bonus(state.upper) == 0,
            extra: state.payment(ending) - ending.points,
        }
    }
}
