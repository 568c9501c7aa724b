//! The luck in a game for two: what the dice added to the mover's estimated share, less what they
//! were expected to add.
//!
//! That expectation is exact, so luck averages 0 however rough the forecasts are. Taking it from a
//! result leaves the mean alone and removes most of the noise: it is a control variate.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::{Champion, Evaluator, close, states_of};
use crate::error::ensure;
use crate::yatzy::game::hand::Faces;
use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::multiset::with_die;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::forward_pass::ForwardPass;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// Rolls in one thread's slice of the work.
const SLICE: usize = 256;

/// A roll that has just been made.
#[derive(Debug, Clone, Copy)]
pub struct Roll {
    /// Where it left the mover.
    pub decision: Decision,
    /// The faces that were held through it, in any places, and zeros for the others.
    pub kept: Faces,
    /// The mover's total.
    pub total: u16,
    /// The other player.
    pub rival: ScoredState,
}

/// One turn of each of some games.
#[derive(Clone, Copy)]
pub struct Turns<'t> {
    pub before: &'t [ScoredState],
    pub after: &'t [ScoredState],
    pub rivals: &'t [ScoredState],
}

impl Champion {
    /// Sets `luck[i]` to that of `roll(i)`. It serves any player, however they go on.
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
                self.weigh_rolls(simd, turn, &rolls, luck);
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

    #[simd]
    fn weigh_rolls<S: Simd>(&self, simd: S, turn: &mut Turn<S>, rolls: &[Roll], luck: &mut [f64]) {
        let (rules, lanes, mut evaluator) = (turn.rules, S::f64s::LEN, Evaluator::default());
        for (rolls, luck) in rolls.chunks(lanes).zip(luck.chunks_mut(lanes)) {
            let players: [ScoredState; MAX_LANES] =
                std::array::from_fn(|lane| rolls[lane.min(rolls.len() - 1)].mover());
            let mut set_terminal = |terminal: &mut TerminalValues<S>, _| {
                close(terminal, &states_of(&players)[..rolls.len()]);
                for (lane, roll) in rolls.iter().enumerate() {
                    let rival = self.contender(roll.rival);
                    evaluator.set_terminal(
                        simd,
                        terminal,
                        lane,
                        self.contender(players[lane]),
                        &[rival],
                        0.0,
                    );
                }
            };
            turn.value_moves(0, &mut set_terminal);
            for rolls_left in 0..rules.rolls {
                turn.value_rolls(rolls_left, rolls_left + 1 == rules.rolls);
                turn.value_moves(rolls_left + 1, &mut set_terminal);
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

    /// The luck of whole turns, played by a level or else by Champion. Knowing the player's plan
    /// leaves less noise than weighing each roll does.
    pub(crate) fn luck_of_turns<S: Simd>(
        &self,
        simd: S,
        level: Option<&Level>,
        turns: Turns,
    ) -> Result<Vec<f64>> {
        let mut turn = Turn::new(simd, self.expert.rules())?;
        let outcomes = level.map(|level| {
            let states = memory::collect(turns.before.iter().map(|scored| scored.state))?;
            let (search, forward) =
                (PolicySearch::new(simd, level.rules()), ForwardPass::new(simd, level.rules()));
            level.outcomes(&mut search?, &mut forward?, &states)
        });
        let outcomes = outcomes.transpose()?;
        let mut outcomes =
            outcomes.as_ref().map(|outcomes| outcomes.chunk_by(|a, b| a.from == b.from));

        let (mut luck, mut evaluator) = (Vec::new(), Evaluator::default());
        for players in turns.before.chunks(S::f64s::LEN) {
            let first = luck.len();
            close(&mut turn.terminal, &states_of(players)[..players.len()]);
            for (lane, &scored) in players.iter().enumerate() {
                let (mover, after) = (self.contender(scored), turns.after[first + lane]);
                let rival = self.contender(turns.rivals[first + lane]);
                evaluator.set_terminal(simd, &mut turn.terminal, lane, mover, &[rival], 0.0);
                let gain = after.total - scored.total;
                luck.push(evaluator.payoff.share(simd, gain, mover.forecast(after.state)));
            }
            let expected = match &mut outcomes {
                Some(outcomes) => {
                    let mut sums = S::f64s::splat(simd, 0.0);
                    for (lane, outcomes) in outcomes.take(players.len()).enumerate() {
                        for outcome in outcomes {
                            let values = turn.terminal.values[usize::from(outcome.ending)];
                            sums[lane] += outcome.chance * values[lane];
                        }
                    }
                    sums
                }
                None => simd.vectorize(
                    #[inline(always)]
                    || turn.expected(|_: &mut TerminalValues<S>, _| ()),
                ),
            };
            luck[first..]
                .iter_mut()
                .zip(expected.as_slice())
                .for_each(|(luck, mean)| *luck -= mean);
        }
        Ok(luck)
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
