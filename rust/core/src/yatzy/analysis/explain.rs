//! A move's value split into its parts, by following best play forwards from the move.
//!
//! Nearly all of the cost is in planning the turns, so several moves share one pass: each card
//! holds a chance for each move.

use fearless_simd::{dispatch, prelude::*};

use super::forward::{Parts, SLICE, outcomes_of};
use crate::error::ensure;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::forward_pass::{ForwardPass, Outcome};
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Result, Runner, memory};

/// The cards whose outcomes are in memory at a time.
const BATCH: usize = 64 * SLICE;

/// What follows from a move.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// For each row, the chance that this turn is written there.
    pub endings: Vec<f64>,
    /// The points to come, this turn's included.
    pub parts: Parts,
}

impl Explanation {
    /// About the bytes that it takes to explain so many moves from a card.
    pub fn bytes_needed(game: &Rules, state: State, moves: usize) -> Result<usize> {
        let states = StateSpace::new(game, state)?.len();
        // A turn reaches at most about a quarter of the cards.
        let reached = states / 4 * 2 * size_of::<usize>();
        let outcomes = game.endings_in(state.open(game)).count() * size_of::<Outcome>();
        Ok(states * moves * size_of::<f64>() + reached + states.min(BATCH) * outcomes)
    }
}

impl Level {
    /// What follows from each of some legal `moves` if this level plays on, under its own rules.
    pub fn explain(
        &self,
        runner: &Runner,
        decision: &Decision,
        moves: &[Move],
    ) -> Result<Vec<Explanation>> {
        let legal = self.rank(runner.isa, decision)?;
        let is_legal = |&action: &Move| legal.iter().any(|choice| choice.action == action);
        ensure!(moves.iter().all(is_legal), "that move is not legal");
        dispatch!(runner.isa.level, simd => {
            let mut pass = Pass::new(self.rules(), decision.state, moves.len())?;
            pass.first_turn(simd, self, decision, moves)?;
            pass.later_turns(simd, runner, self)?;
            Ok(pass.explanations)
        })
    }
}

struct Pass<'r> {
    game: &'r Rules,
    space: StateSpace,
    /// By a card's number and then by move, the chance of coming to hold the card.
    held: Vec<f64>,
    /// The numbers of the cards that the next turn starts from.
    reached: Vec<usize>,
    explanations: Vec<Explanation>,
}

impl<'r> Pass<'r> {
    fn new(game: &'r Rules, state: State, moves: usize) -> Result<Self> {
        let space = StateSpace::new(game, state)?;
        let blank = Explanation { endings: vec![0.0; game.row_count()], parts: Parts::new(game) };
        Ok(Self {
            game,
            held: memory::filled(space.len() * moves, 0.0)?,
            space,
            reached: Vec::new(),
            explanations: vec![blank; moves],
        })
    }

    fn first_turn<S: Simd>(
        &mut self,
        simd: S,
        level: &Level,
        decision: &Decision,
        moves: &[Move],
    ) -> Result<()> {
        let (game, state) = (self.game, decision.state);
        let layout = Layout::new(game, [state]);
        let mut policy = memory::filled(layout.policy_len(), 0)?;
        level.write_policies(&mut PolicySearch::new(simd, game)?, &[state], layout, &mut policy);
        let mut forward = ForwardPass::new(simd, game)?;
        for (index, &action) in moves.iter().enumerate() {
            let mut held = vec![0.0; moves.len()];
            held[index] = 1.0;
            for outcome in forward.follow_move(simd, (decision, action), layout, &policy)? {
                let transition = game.transitions
                    [usize::from(game.endings[usize::from(outcome.ending)].transition)];
                self.explanations[index].endings[usize::from(transition.row)] += outcome.chance;
                self.take_outcome(state, &held, outcome)?;
            }
        }
        Ok(())
    }

    fn later_turns<S: Simd>(&mut self, simd: S, runner: &Runner, level: &Level) -> Result<()> {
        let (moves, turns) = (self.explanations.len(), self.space.root.turns_left(self.game));
        let mut held = vec![0.0; moves];
        for turn in 1..turns {
            let runner = runner.part(turn - 1..turn, turns - 1);
            let mut numbers = std::mem::take(&mut self.reached);
            // Neighbours have the same open rows, which makes them cheaper to plan together.
            numbers.sort_unstable();
            numbers.dedup();
            for (batch, done) in numbers.chunks(BATCH).zip((0..).step_by(BATCH)) {
                let runner = runner.part(done..done + batch.len(), numbers.len());
                let states = memory::collect(batch.iter().map(|&number| self.space.state(number)))?;
                let outcomes = outcomes_of(simd, &runner, level, self.game, &states)?;
                for outcomes in
                    outcomes.iter().flat_map(|outcomes| outcomes.chunk_by(|a, b| a.from == b.from))
                {
                    let from = outcomes[0].from as usize;
                    held.copy_from_slice(&self.held[batch[from] * moves..][..moves]);
                    outcomes
                        .iter()
                        .try_for_each(|&outcome| self.take_outcome(states[from], &held, outcome))?;
                }
            }
        }
        Ok(())
    }

    /// Counts an outcome from a card, and passes the chances of holding that card on to the next.
    #[inline(always)]
    fn take_outcome(&mut self, state: State, held: &[f64], outcome: Outcome) -> Result<()> {
        let number = self.space.number(outcome.after(self.game, state).0);
        let onward = &mut self.held[number * held.len()..][..held.len()];
        if onward.iter().all(|&chance| chance == 0.0) {
            memory::push(&mut self.reached, number)?;
        }
        for ((onward, &held), explanation) in
            onward.iter_mut().zip(held).zip(&mut self.explanations)
        {
            *onward += held * outcome.chance;
            explanation.parts.count(self.game, state, held, outcome);
        }
        Ok(())
    }
}
