//! Splitting a move's value into its parts, by following play forwards from the move.
//!
//! The pass goes turn by turn, and keeps the chance of reaching each card. Most of its cost is in
//! finding each card's policy, so one pass serves many moves, even from different turns of a game.
//! Where the cards are too many, each turn is played out from a sample of them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::forward::{Parts, SLICE, Write};
use super::frontier::{Frontier, Index};
use super::sums::{GROUP, Sums, add_products};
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

/// The most cards whose outcomes can be in memory at a time.
const BATCH: usize = 64 * SLICE;
/// Its multiples seed each turn's sample. Their fractional parts spread evenly from 0 to 1.
const GOLDEN_RATIO: f64 = 1.618_033_988_75;

/// What follows from a move.
#[derive(Debug, Clone, PartialEq)]
pub struct Explanation {
    /// For each row, the chance that this turn is written there.
    pub endings: Vec<f64>,
    /// The points to come, including this turn's.
    pub parts: Parts,
}

impl Explanation {
    /// Roughly the bytes that [`Level::explain`] needs for so many moves, the first from `state`.
    pub fn bytes_needed(
        rules: &Rules,
        state: State,
        moves: usize,
        sample: Option<usize>,
    ) -> Result<usize> {
        // A turn reaches at most about a quarter of the cards.
        let numbers = StateSpace::new(rules, state)?.len();
        let cards = numbers / 4;
        let index = if sample.is_some() { 0 } else { numbers.saturating_mul(size_of::<u32>()) };
        let followed = cards.min(sample.unwrap_or(usize::MAX));
        // If rolls are saved, each write can come after any of a turn's throws.
        let throws = match rules.saves_rolls {
            true => (2 * usize::from(state.most_rolls_left(rules))).max(8),
            false => 1,
        };
        let reached = cards.min(followed.saturating_mul(rules.transitions.len() * throws));
        let endings = rules.endings_in(state.open(rules)).count() * throws;
        let outcomes = followed.min(BATCH) * endings * size_of::<Outcome>();
        Ok(Frontier::bytes_needed(2 * reached, moves)
            .saturating_add(outcomes)
            .saturating_add(index))
    }
}

impl Level {
    /// What follows from each of some legal moves, if this level plays on.
    ///
    /// The moves must be in the order of their turns, and able to follow the first. Without a `sample`, each
    /// result is exact and does not depend on the other moves. With one, no turn is followed from
    /// more than about that many cards, and the parts are estimates.
    pub fn explain(
        &self,
        runner: &Runner,
        moves: &[(Decision, Move)],
        sample: Option<usize>,
    ) -> Result<Vec<Explanation>> {
        let Some((first, _)) = moves.first() else { return Ok(Vec::new()) };
        let (rules, space) = (self.rules(), StateSpace::new(self.rules(), first.state)?);
        for (decision, action) in moves {
            let legal = self.rank(runner.isa, decision)?;
            ensure!(legal.iter().any(|choice| choice.action == *action), "that move is not legal");
            space.check(rules, decision.state)?;
        }
        ensure!(
            moves.is_sorted_by_key(|(decision, _)| decision.state.filled.count_ones()),
            "the moves must be in the order of their turns"
        );
        let mut tally = Tally {
            rules,
            space: &space,
            sums: Sums::new(rules, moves.len())?,
            next: Frontier::new(0),
            index: if sample.is_some() { Index::sparse() } else { Index::dense(space.len())? },
        };
        dispatch!(runner.isa.level, simd => self.follow_game(simd, runner, &mut tally, moves, sample))
    }

    fn follow_game<S: Simd>(
        &self,
        simd: S,
        runner: &Runner,
        tally: &mut Tally,
        moves: &[(Decision, Move)],
        sample: Option<usize>,
    ) -> Result<Vec<Explanation>> {
        let rules = self.rules();
        let (turns, mut endings) = (tally.space.root.turns_left(rules), Vec::new());
        for turn in 0..turns {
            let made = moves.partition_point(|(at, _)| at.state.turns_left(rules) >= turns - turn);
            let mut frontier = std::mem::replace(&mut tally.next, Frontier::new(made));
            tally.index.start_turn();
            // This fixes the order of the sums, and similar cards are faster to search together.
            frontier.cards.sort_unstable();
            if let Some(size) = sample {
                frontier.resample(size, (turn as f64 * GOLDEN_RATIO).fract())?;
            }
            let (runner, total) = (runner.part(turn..turn + 1, turns), frontier.cards.len());
            for (batch, done) in frontier.cards.chunks(BATCH).zip((0..).step_by(BATCH)) {
                let runner = runner.part(done..done + batch.len(), total);
                self.follow_cards(simd, &runner, tally, &frontier, batch)?;
            }
            for (column, &asked) in moves[..made].iter().enumerate().skip(endings.len()) {
                endings.push(self.follow_move(simd, tally, column, asked)?);
            }
        }
        let explanation =
            |(column, endings)| Explanation { endings, parts: tally.sums.parts(column) };
        Ok(endings.into_iter().enumerate().map(explanation).collect())
    }

    /// Plays out the turn in which a move is made. Returns the chance of writing in each row.
    fn follow_move<S: Simd>(
        &self,
        simd: S,
        tally: &mut Tally,
        column: usize,
        (decision, action): (Decision, Move),
    ) -> Result<Vec<f64>> {
        let (rules, state) = (self.rules(), decision.state);
        let layout = Layout::new(rules, [state]);
        let mut policy = memory::filled(layout.policy_len(), 0)?;
        self.write_policies(&mut PolicySearch::new(simd, rules)?, &[state], layout, &mut policy);
        let mut forward = ForwardPass::new(simd, rules)?;
        let outcomes = forward.follow_move(simd, (&decision, action), layout, &policy)?;

        let mut reached = vec![0.0; (column + 1).next_multiple_of(GROUP)];
        reached[column] = 1.0;
        tally.add_turn(simd, state, &reached, &outcomes)?;
        let mut endings = vec![0.0; rules.row_count()];
        for outcome in outcomes {
            endings[Write::new(rules, state, outcome).row] += outcome.chance;
        }
        Ok(endings)
    }

    /// Plays out a whole turn from some of a frontier's cards.
    ///
    /// Threads search slices of the cards in any order, but the slices must be counted in order for
    /// the sums to keep their bits. So a thread that finishes a slice counts all that are now due,
    /// while the other threads go on searching.
    fn follow_cards<S: Simd>(
        &self,
        simd: S,
        runner: &Runner,
        tally: &mut Tally,
        frontier: &Frontier,
        cards: &[(usize, u32)],
    ) -> Result<()> {
        let (rules, space) = (self.rules(), tally.space);
        let shared = Mutex::new((tally, BTreeMap::new(), 0));
        runner.for_each_with(
            cards.chunks(SLICE).enumerate(),
            || Ok((PolicySearch::new(simd, rules)?, ForwardPass::new(simd, rules)?)),
            |(search, forward), (slice, cards)| {
                let states = memory::collect(cards.iter().map(|card| space.state(card.0)))?;
                let outcomes = self.outcomes(search, forward, &states)?;
                let (tally, waiting, due) =
                    &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
                waiting.insert(slice, (cards, states, outcomes));
                while let Some((cards, states, outcomes)) = waiting.remove(due) {
                    for turn in outcomes.chunk_by(|a, b| a.from == b.from) {
                        let from = turn[0].from as usize;
                        tally.add_turn(simd, states[from], frontier.row(cards[from].1), turn)?;
                    }
                    *due += 1;
                }
                Ok(())
            },
        )
    }
}

/// What the turns so far have written, and the cards that they lead to.
struct Tally<'t> {
    rules: &'t Rules,
    space: &'t StateSpace,
    sums: Sums,
    next: Frontier,
    index: Index,
}

impl Tally<'_> {
    /// Counts the outcomes of a turn from a card that each move has `reached` with some chance.
    #[simd]
    fn add_turn<S: Simd>(
        &mut self,
        simd: S,
        state: State,
        reached: &[f64],
        outcomes: &[Outcome],
    ) -> Result<()> {
        // Moves from later turns reach few cards, so most rows end in zeros.
        let last = reached.chunks_exact(GROUP).rposition(|group| group != [0.0; GROUP]);
        let (rules, reached) = (self.rules, &reached[..last.map_or(0, |last| (last + 1) * GROUP)]);
        let leads_to = |outcome: &Outcome| {
            (rules.endings[usize::from(outcome.ending)].transition, outcome.rolls_left)
        };
        for to_one_card in outcomes.chunk_by(|a, b| leads_to(a) == leads_to(b)) {
            let number = self.space.number(to_one_card[0].after(rules, state).0);
            let onward = self.next.find_or_add(&mut self.index, number)?;
            for &outcome in to_one_card {
                add_products(simd, onward, reached, outcome.chance, 1);
                self.sums.add(simd, Write::new(rules, state, outcome), reached, outcome.chance);
            }
        }
        Ok(())
    }
}
