//! A move's value split into its parts, by following best play forwards from the move.
//!
//! Nearly all of the cost is in planning the turns, so several moves share one pass: each card
//! holds a chance for each move.

use fearless_simd::{dispatch, prelude::*};

use super::forward::{Parts, SLICE, exits_of};
use crate::error::ensure;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::flow::{Exit, Flow};
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::{Result, Runner, memory};

/// The cards whose exits are in memory at a time.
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
    pub fn bytes_needed(game: &Rules, card: Card, moves: usize) -> Result<usize> {
        let cards = States::new(game, card)?.len();
        // A turn reaches at most about a quarter of the cards.
        let reached = cards / 4 * 2 * size_of::<usize>();
        let exits = game.endings_in(card.open(game)).count() * size_of::<Exit>();
        Ok(cards * moves * size_of::<f64>() + reached + cards.min(BATCH) * exits)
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
            let mut pass = Pass::new(self.rules(), decision.card, moves.len())?;
            pass.first_turn(simd, self, decision, moves)?;
            pass.later_turns(simd, runner, self)?;
            Ok(pass.explanations)
        })
    }
}

struct Pass<'r> {
    game: &'r Rules,
    states: States,
    /// By a card's number and then by move, the chance of coming to hold the card.
    held: Vec<f64>,
    /// The numbers of the cards that the next turn starts from.
    reached: Vec<usize>,
    explanations: Vec<Explanation>,
}

impl<'r> Pass<'r> {
    fn new(game: &'r Rules, card: Card, moves: usize) -> Result<Self> {
        let states = States::new(game, card)?;
        let blank = Explanation { endings: vec![0.0; game.row_count()], parts: Parts::new(game) };
        Ok(Self {
            game,
            held: memory::filled(states.len() * moves, 0.0)?,
            states,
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
        let (game, card) = (self.game, decision.card);
        let layout = Layout::new(game, [card]);
        let mut plan = memory::filled(layout.plan_len(), 0)?;
        level.plan(&mut Planner::new(simd, game)?, &[card], layout, &mut plan);
        let mut flow = Flow::new(simd, game)?;
        for (index, &action) in moves.iter().enumerate() {
            let mut held = vec![0.0; moves.len()];
            held[index] = 1.0;
            for exit in flow.follow_move(simd, (decision, action), layout, &plan)? {
                let step = game.steps[usize::from(game.endings[usize::from(exit.ending)].step)];
                self.explanations[index].endings[usize::from(step.row)] += exit.chance;
                self.take_exit(card, &held, exit)?;
            }
        }
        Ok(())
    }

    fn later_turns<S: Simd>(&mut self, simd: S, runner: &Runner, level: &Level) -> Result<()> {
        let (moves, turns) = (self.explanations.len(), self.states.root.turns_left(self.game));
        let mut held = vec![0.0; moves];
        for turn in 1..turns {
            let runner = runner.part(turn - 1..turn, turns - 1);
            let mut numbers = std::mem::take(&mut self.reached);
            // Neighbours have the same open rows, which makes them cheaper to plan together.
            numbers.sort_unstable();
            numbers.dedup();
            for (batch, done) in numbers.chunks(BATCH).zip((0..).step_by(BATCH)) {
                let runner = runner.part(done..done + batch.len(), numbers.len());
                let cards = memory::collect(batch.iter().map(|&number| self.states.card(number)))?;
                let exits = exits_of(simd, &runner, level, self.game, &cards)?;
                for exits in exits.iter().flat_map(|exits| exits.chunk_by(|a, b| a.from == b.from))
                {
                    let from = exits[0].from as usize;
                    held.copy_from_slice(&self.held[batch[from] * moves..][..moves]);
                    exits.iter().try_for_each(|&exit| self.take_exit(cards[from], &held, exit))?;
                }
            }
        }
        Ok(())
    }

    /// Counts an exit from a card, and passes the chances of holding that card on to the next.
    #[inline(always)]
    fn take_exit(&mut self, card: Card, held: &[f64], exit: Exit) -> Result<()> {
        let number = self.states.number(exit.after(self.game, card).0);
        let onward = &mut self.held[number * held.len()..][..held.len()];
        if onward.iter().all(|&chance| chance == 0.0) {
            memory::push(&mut self.reached, number)?;
        }
        for ((onward, &held), explanation) in
            onward.iter_mut().zip(held).zip(&mut self.explanations)
        {
            *onward += held * exit.chance;
            explanation.parts.count(self.game, card, held, exit);
        }
        Ok(())
    }
}
