//! What distributions and explanations share: a level's turns, followed from many cards at once,
//! and the sums of what those turns write.

use fearless_simd::prelude::*;

use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::flow::{Exit, Flow};
use crate::yatzy::search::planner::Planner;
use crate::{Result, Runner};

/// Cards in one thread's slice of the work.
pub const SLICE: usize = 256;

/// The exits of a turn from each of `cards`, in order, a slice of cards at a time.
pub fn exits_of<S: Simd>(
    simd: S,
    runner: &Runner,
    level: &Level,
    game: &Rules,
    cards: &[Card],
) -> Result<Vec<Vec<Exit>>> {
    runner.map_with(
        cards.chunks(SLICE).enumerate(),
        || Ok((Planner::new(simd, level.rules())?, Flow::new(simd, game)?)),
        |(planner, flow), (slice, cards)| {
            let mut exits = level.exits(planner, flow, cards)?;
            exits.iter_mut().for_each(|exit| exit.from += (slice * SLICE) as u32);
            exits.shrink_to_fit();
            Ok(exits)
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

    /// Counts an exit from a card that is held with the chance `held`.
    ///
    /// The card may stand for others with other upper totals. They have the same bonus so far and
    /// gain the same from every write, so the sums are exact.
    #[inline(always)]
    pub(crate) fn count(&mut self, game: &Rules, card: Card, held: f64, exit: Exit) {
        let (ending, chance) = (game.endings[usize::from(exit.ending)], held * exit.chance);
        let step = game.steps[usize::from(ending.step)];
        self.rows[usize::from(step.row)][usize::from(ending.points)] += chance;
        let bonus = card.after_step(game, step).1;
        if bonus > 0 {
            self.bonus_mean += chance * f64::from(bonus);
            if game.bonus(card.upper) == 0 {
                self.bonus_chance += chance;
            }
        }
        if card.armed && ending.extra > 0 {
            self.extra_mean += chance * f64::from(ending.extra);
        }
    }
}
