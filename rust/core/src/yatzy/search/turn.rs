//! The expectimax search of one turn, given its terminal values. Each vector lane is a separate
//! turn.
//!
//! It works back from the last roll, with one *stage* for each number of rolls left. At each stage
//! a keep is worth the mean of the rolls that it can become, and a roll is worth its best keep or
//! write.

use fearless_simd::prelude::*;

use super::lattice::Lattice;
use super::terminal::TerminalValues;
use crate::Result;
use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;

/// Sets the terminal values for writes that are made with so many rolls left.
///
/// A search calls it with 0, and for the later stages only if the rules save unused rolls.
pub trait TerminalFn<S: Simd>: FnMut(&mut TerminalValues<'_, S>, u8) {}

impl<S: Simd, F: FnMut(&mut TerminalValues<'_, S>, u8)> TerminalFn<S> for F {}

/// The workspace of a search.
pub struct Turn<'r, S: Simd> {
    pub simd: S,
    pub rules: &'r Rules,
    pub terminal: TerminalValues<'r, S>,
    pub values: Lattice<S>,
}

impl<'r, S: Simd> Turn<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let (terminal, values) =
            (TerminalValues::new(simd, rules)?, Lattice::new(simd, rules.hand)?);
        Ok(Self { simd, rules, terminal, values })
    }

    /// Values a stage's keeps and writes, after [`Self::value_rolls`] for the stage below it.
    #[inline(always)]
    pub fn value_moves(&mut self, rolls_left: u8, set_terminal: &mut impl TerminalFn<S>) {
        if rolls_left > 0 {
            self.values.average_down(self.simd);
        }
        if rolls_left == 0 || self.rules.saves_rolls {
            set_terminal(&mut self.terminal, rolls_left);
        }
    }

    /// Sets each roll to the value of its best move, after [`Self::value_moves`].
    #[inline(always)]
    pub fn value_rolls(&mut self, rolls_left: u8, first_roll: bool) {
        // If the time of a write does not matter, the rolls' values from the stage below can stand
        // in for the writes. Each is the value of a write, or of a keep that is now worth at least
        // as much.
        if rolls_left == 0 || self.rules.writes_vary() {
            self.terminal.best_writes(self.simd, first_roll, self.values.rolls_mut());
        }
        if rolls_left > 0 {
            self.values.maximise_up(self.simd);
        }
    }

    /// The value of a turn before its first roll.
    #[inline(always)]
    pub fn expected(&mut self, saved_rolls: u8, set_terminal: impl TerminalFn<S>) -> S::f64s {
        let mut value = S::f64s::splat(self.simd, 0.0);
        self.expected_by_saved_rolls(
            saved_rolls,
            set_terminal,
            #[inline(always)]
            |_, found| value = found,
        );
        value
    }

    /// Calls `found` with the value of the turn for each number of saved rolls up to `most_saved`.
    ///
    /// One search gives them all, because one more saved roll is just one more stage.
    #[inline(always)]
    pub fn expected_by_saved_rolls(
        &mut self,
        most_saved: u8,
        mut set_terminal: impl TerminalFn<S>,
        mut found: impl FnMut(u8, S::f64s),
    ) {
        let rerolls = self.rules.rolls - 1;
        let last = rerolls + most_saved;
        for rolls_left in 0..last + 1 {
            self.value_moves(rolls_left, &mut set_terminal);
            let saved_rolls = rolls_left.checked_sub(rerolls);
            self.value_rolls(rolls_left, saved_rolls.is_some());
            if let Some(saved_rolls) = saved_rolls {
                found(saved_rolls, self.values.mean(self.simd));
                if rolls_left < last && self.rules.rewards_first_roll() {
                    self.value_rolls(rolls_left, false);
                }
            }
        }
    }

    /// Searches a decision in each lane, and calls `visit` with the lane and its legal moves.
    #[inline(always)]
    pub fn examine(
        &mut self,
        decisions: &[Decision],
        mut set_terminal: impl TerminalFn<S>,
        mut visit: impl FnMut(usize, Options<'_, S>),
    ) {
        let most = decisions.iter().map(|decision| decision.rolls_left).max().unwrap_or(0);
        for rolls_left in 0..most + 1 {
            self.value_moves(rolls_left, &mut set_terminal);
            for (lane, decision) in decisions.iter().enumerate() {
                if decision.rolls_left == rolls_left {
                    visit(lane, Options { turn: self, lane, decision });
                }
            }
            if rolls_left < most {
                self.value_rolls(rolls_left, false);
            }
        }
    }

    /// Every legal move at the first lane's decision, best first.
    #[inline(always)]
    pub fn ranking(
        &mut self,
        decision: &Decision,
        set_terminal: impl TerminalFn<S>,
    ) -> Vec<Choice> {
        ranked(self.choices(decision, set_terminal))
    }

    /// Every legal move at the first lane's decision, unsorted. A keep is there once for each hold
    /// that makes it.
    #[inline(always)]
    pub fn choices(
        &mut self,
        decision: &Decision,
        set_terminal: impl TerminalFn<S>,
    ) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(self.rules.action_count());
        self.examine(std::slice::from_ref(decision), set_terminal, |_, options| {
            options.each(|_, choice| choices.push(choice))
        });
        choices
    }
}

/// Sorts moves best first, and removes duplicates.
pub fn ranked(mut choices: Vec<Choice>) -> Vec<Choice> {
    choices.sort_unstable_by_key(|choice| std::cmp::Reverse(choice.key()));
    choices.dedup();
    choices
}

/// The legal moves at one decision.
pub struct Options<'t, S: Simd> {
    turn: &'t Turn<'t, S>,
    lane: usize,
    decision: &'t Decision,
}

impl<S: Simd> Options<'_, S> {
    /// Calls `visit` with the action number and the value of each hold, and then of each legal row.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, Choice)) {
        let Self { turn, lane, decision } = *self;
        let (rules, hand, state) = (turn.rules, turn.rules.hand, decision.state);
        if decision.rolls_left > 0 {
            for (hold, &keep) in decision.keeps(hand)[..hand.holds()].iter().enumerate() {
                let value = turn.values.keeps()[usize::from(keep)][lane];
                visit(hold, Choice { action: Move::keeping(keep.into()), value });
            }
        }
        let roll = hand.roll_of(decision.dice);
        for row in rows_in(state.writable(rules)) {
            if let Some(ending) = state.ending(rules, roll, row, decision.rolls_left) {
                let value = turn.terminal.values[ending][lane];
                visit(hand.holds() + row, Choice { action: Move::writing(row), value });
            }
        }
    }
}
