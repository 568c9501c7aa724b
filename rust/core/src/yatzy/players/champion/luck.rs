//! Luck in a game for two: what the dice added to the mover's estimated share of the win, less what
//! they were expected to add.
//!
//! The expectation is exact, so luck averages zero however rough the shares are. Subtracting it from
//! a game's result leaves the mean alone and removes most of the noise: it is a control variate.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::evaluator::Evaluator;
use super::{Champion, Contender, terminal_fn};
use crate::error::ensure;
use crate::yatzy::game::hand::Faces;
use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::multiset::with_die;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::search::forward_pass::Outcome;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The rolls that a thread takes at a time.
const SLICE: usize = 256;

/// A roll that has just been made.
#[derive(Debug, Clone, Copy)]
pub struct Roll {
    /// The decision that the mover now faces.
    pub decision: Decision,
    /// The faces that were held through the roll, in any order, with zeros for the other dice.
    pub kept: Faces,
    /// The mover's total.
    pub total: u16,
    /// The other player.
    pub rival: ScoredState,
}

/// A turn that has been played.
#[derive(Clone, Copy)]
pub struct PlayedTurn<'t> {
    /// The mover before the turn.
    pub mover: Contender<'t>,
    pub rival: Contender<'t>,
    /// All the ways in which the mover's policy could have ended it.
    pub outcomes: &'t [Outcome],
    /// How it did end.
    pub after: ScoredState,
}

impl<'c> Evaluator<'c> {
    /// The luck of a whole turn. Knowing the policy leaves less noise than adding up its rolls' luck.
    #[simd]
    pub fn luck_of_turn<S: Simd>(&mut self, simd: S, turn: PlayedTurn<'c>) -> f64 {
        let PlayedTurn { mover, rival, outcomes, after } = turn;
        self.begin_turn(mover, &[rival]);
        let mut expected = 0.0;
        for outcome in outcomes {
            let (state, gain) = outcome.after(&mover.champion.solution.rules, mover.scored.state);
            expected += outcome.chance * self.share_after(simd, mover, state, gain);
        }
        self.share_after(simd, mover, after.state, after.total - mover.scored.total) - expected
    }
}

impl Champion {
    /// Sets `luck[i]` to the luck of `roll(i)`. It is unbiased for any player.
    pub fn luck_of_rolls(
        &self,
        runner: &Runner,
        roll: impl Fn(usize) -> Roll + Sync,
        luck: &mut [f64],
    ) -> Result<()> {
        dispatch!(runner.isa.level, simd => runner.for_each_with(
            luck.chunks_mut(SLICE).enumerate(),
            || Turn::new(simd, self.expert.rules()),
            |turn, (slice, luck)| {
                let rolls = memory::collect((slice * SLICE..).take(luck.len()).map(&roll))?;
                rolls.iter().try_for_each(|roll| self.check_roll(roll))?;
                self.search_rolls(simd, turn, &rolls, luck);
                Ok(())
            },
        ))
    }

    fn check_roll(&self, roll: &Roll) -> Result<()> {
        self.expert.check(&roll.decision)?;
        self.contender(roll.rival).check()?;
        let count = |faces: Faces, face| faces.iter().filter(|&&other| other == face).count();
        let is_shown = |face| count(roll.kept, face) <= count(roll.decision.dice, face);
        ensure!(
            roll.kept().all(is_shown) && roll.kept().count() < self.expert.rules().dice(),
            "{:?} cannot have been kept for {:?}",
            roll.kept,
            roll.decision.dice
        );
        Ok(())
    }

    /// A roll's luck is the value of the dice that came up, less the value of the keep before them.
    #[simd]
    fn search_rolls<S: Simd>(&self, _: S, turn: &mut Turn<S>, rolls: &[Roll], luck: &mut [f64]) {
        let (rules, lanes) = (turn.rules, S::f64s::LEN);
        for (rolls, luck) in rolls.chunks(lanes).zip(luck.chunks_mut(lanes)) {
            let players = |roll: &Roll| (self.contender(roll.mover()), self.contender(roll.rival));
            let (movers, rivals): (Vec<_>, Vec<_>) = rolls.iter().map(players).unzip();
            let mut terminal = terminal_fn(&movers, &rivals, 0.0);
            let most = rolls.iter().map(|roll| roll.decision.rolls_left).max().unwrap_or(0);
            turn.value_moves(0, &mut terminal);
            for rolls_left in 0..most + 1 {
                // With saved rolls, one lane's first roll can be another's second, so every roll is
                // valued as a later one. That only makes the control variate a little rougher.
                turn.value_rolls(rolls_left, !rules.saves_rolls && rolls_left + 1 == rules.rolls);
                turn.value_moves(rolls_left + 1, &mut terminal);
                for (lane, roll) in rolls.iter().enumerate() {
                    if roll.decision.rolls_left == rolls_left {
                        let landed = turn.values.rolls()[rules.hand.roll_of(roll.decision.dice)];
                        let expected = turn.values.keeps()[roll.kept().fold(0, with_die)];
                        luck[lane] = landed[lane] - expected[lane];
                    }
                }
            }
        }
    }
}

impl Roll {
    fn mover(&self) -> ScoredState {
        ScoredState { state: self.decision.state, total: self.total }
    }

    fn kept(&self) -> impl Iterator<Item = u8> {
        self.kept.into_iter().filter(|&face| face != 0)
    }
}
