//! Splitting a move's value into where the points will come from, by following the level's play
//! forwards from the move.
//!
//! Most of the cost is in searching each state's turn, so all the moves share one forward pass, even
//! those from different turns of a game. Each state carries a probability for each move.

use std::cmp::Reverse;

use fearless_simd::{dispatch, prelude::*};

use super::forward::{Parts, SLICE, Write, outcomes_of};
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

/// The states whose outcomes are in memory at a time.
const BATCH: usize = 64 * SLICE;
const UNREACHED: u32 = u32::MAX;

/// What follows from a move.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// For each row, the chance that this turn is written there.
    pub endings: Vec<f64>,
    /// The points to come, this turn's included.
    pub parts: Parts,
}

impl Explanation {
    /// About the bytes that it takes to explain so many moves from a state, or from later ones.
    pub fn bytes_needed(game: &Rules, state: State, moves: usize) -> Result<usize> {
        let states = StateSpace::new(game, state)?.len();
        // Two turns are held at a time, and each reaches at most about a quarter of the states.
        let reached = states / 2 * (size_of::<usize>() + moves * size_of::<f64>());
        let stages =
            if game.saves_rolls { 2 * usize::from(state.most_rolls_left(game)) } else { 1 };
        let outcomes = game.endings_in(state.open(game)).count() * stages.max(1);
        let batch = (states / 4).min(BATCH) * outcomes * size_of::<Outcome>();
        Ok(states * size_of::<u32>() + reached + batch)
    }
}

impl Level {
    /// What follows from each of some legal moves, if this level plays on under its own rules.
    ///
    /// An explanation has the same bits whatever other moves are explained with it.
    pub fn explain(&self, runner: &Runner, moves: &[(Decision, Move)]) -> Result<Vec<Explanation>> {
        for (decision, action) in moves {
            let legal = self.rank(runner.isa, decision)?;
            ensure!(legal.iter().any(|choice| choice.action == *action), "that move is not legal");
        }
        let game = self.rules();
        let blank = Explanation { endings: vec![0.0; game.row_count()], parts: Parts::new(game) };
        let mut explanations = vec![blank; moves.len()];
        let mut waiting: Vec<_> = (0..moves.len()).collect();
        waiting.sort_by_key(|&index| Reverse(moves[index].0.state.turns_left(game)));
        // A pass serves every move that can follow its earliest one. One player's game needs one pass.
        while let Some(&earliest) = waiting.first() {
            let space = StateSpace::new(game, moves[earliest].0.state)?;
            let (served, rest): (Vec<_>, _) =
                waiting.iter().partition(|&&index| space.covers(moves[index].0.state));
            let done = moves.len() - waiting.len();
            let runner = runner.part(done..done + served.len(), moves.len());
            let mut pass = Pass {
                level: self,
                moves,
                explanations: &mut explanations,
                places: memory::filled(space.len(), UNREACHED)?,
                space,
                next: Layer::default(),
            };
            dispatch!(runner.isa.level, simd => pass.run(simd, &runner, &served))?;
            waiting = rest;
        }
        Ok(explanations)
    }
}

/// The states that play reaches after one turn.
#[derive(Default)]
struct Layer<'m> {
    /// The indices of the moves that were made in that turn or before it. Each is a column.
    columns: &'m [usize],
    /// The states' numbers, in the order in which they were first reached.
    numbers: Vec<usize>,
    /// For each of those states and then each column, the chance of reaching it after that move.
    chances: Vec<f64>,
}

struct Pass<'p> {
    level: &'p Level,
    moves: &'p [(Decision, Move)],
    explanations: &'p mut [Explanation],
    space: StateSpace,
    /// By a state's number, its place in its layer.
    places: Vec<u32>,
    /// The layer that is being filled.
    next: Layer<'p>,
}

impl<'p> Pass<'p> {
    /// Explains the moves whose indices are `served`, earliest first.
    fn run<S: Simd>(&mut self, simd: S, runner: &Runner, served: &'p [usize]) -> Result<()> {
        let (game, moves) = (self.level.rules(), self.moves);
        let turns = self.space.root.turns_left(game);
        for turn in 0..turns {
            let made = served
                .partition_point(|&index| moves[index].0.state.turns_left(game) >= turns - turn);
            let next = Layer { columns: &served[..made], ..Layer::default() };
            let layer = std::mem::replace(&mut self.next, next);
            for column in layer.columns.len()..made {
                self.make_move(simd, column)?;
            }
            self.play_on(simd, &runner.part(turn..turn + 1, turns), layer)?;
        }
        Ok(())
    }

    /// Makes one column's move, and plays the rest of its turn.
    fn make_move<S: Simd>(&mut self, simd: S, column: usize) -> Result<()> {
        let (game, index) = (self.level.rules(), self.next.columns[column]);
        let (decision, action) = &self.moves[index];
        let layout = Layout::new(game, [decision.state]);
        let mut policy = memory::filled(layout.policy_len(), 0)?;
        let mut search = PolicySearch::new(simd, game)?;
        self.level.write_policies(&mut search, &[decision.state], layout, &mut policy);
        let mut forward = ForwardPass::new(simd, game)?;
        let outcomes = forward.follow_move(simd, (decision, *action), layout, &policy)?;
        for outcome in &outcomes {
            let row = Write::new(game, decision.state, *outcome).row;
            self.explanations[index].endings[row] += outcome.chance;
        }
        self.follow(decision.state, &[(column, 1.0)], &outcomes)
    }

    /// Plays the next turn from every state of a layer.
    fn play_on<S: Simd>(&mut self, simd: S, runner: &Runner, mut layer: Layer) -> Result<()> {
        let (width, mut reached) = (layer.columns.len(), Vec::new());
        // This fixes the order of the sums, and neighbours are cheaper to search together.
        layer.numbers.sort_unstable();
        for (batch, done) in layer.numbers.chunks(BATCH).zip((0..).step_by(BATCH)) {
            let runner = runner.part(done..done + batch.len(), layer.numbers.len());
            let states = memory::collect(batch.iter().map(|&number| self.space.state(number)))?;
            let slices = outcomes_of(simd, &runner, self.level, self.level.rules(), &states)?;
            for outcomes in slices.iter().flat_map(|slice| slice.chunk_by(|a, b| a.from == b.from))
            {
                let from = outcomes[0].from as usize;
                let chances = &layer.chances[self.places[batch[from]] as usize * width..][..width];
                reached.clear();
                reached.extend(
                    chances.iter().copied().enumerate().filter(|&(_, chance)| chance > 0.0),
                );
                self.follow(states[from], &reached, outcomes)?;
            }
        }
        Ok(())
    }

    /// Counts the outcomes of a state's turn, and passes its chances on to the next layer. `reached`
    /// has the columns that can reach the state, each with its chance.
    #[inline(always)]
    fn follow(
        &mut self,
        state: State,
        reached: &[(usize, f64)],
        outcomes: &[Outcome],
    ) -> Result<()> {
        let (game, Layer { columns, numbers, chances }) = (self.level.rules(), &mut self.next);
        for &outcome in outcomes {
            let number = self.space.number(outcome.after(game, state).0);
            if self.places[number] == UNREACHED {
                self.places[number] = numbers.len() as u32;
                memory::push(numbers, number)?;
                memory::resize(chances, numbers.len() * columns.len(), 0.0)?;
            }
            let onward = &mut chances[self.places[number] as usize * columns.len()..];
            let write = Write::new(game, state, outcome);
            for &(column, chance) in reached {
                onward[column] += chance * outcome.chance;
                self.explanations[columns[column]].parts.add(write, chance * outcome.chance);
            }
        }
        Ok(())
    }
}
