//! A search that also records which move is best.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::policy::Layout;
use super::terminal::TerminalValues;
use super::turn::{TerminalFn, Turn};
use crate::yatzy::game::moves::{Move, keys};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::{Result, memory};

/// The workspace for computing policies. Beside the search by value it runs one by [`keys`], whose
/// maxima also identify the best move.
pub struct PolicySearch<'r, S: Simd> {
    pub turn: Turn<'r, S>,
    write_keys: TerminalValues<'r, S>,
    best_moves: Lattice<S>,
    words: Vec<S::u64s>,
}

impl<'r, S: Simd> PolicySearch<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        Ok(Self {
            turn: Turn::new(simd, rules)?,
            write_keys: TerminalValues::new(simd, rules)?,
            best_moves: Lattice::new(simd, rules.hand)?,
            words: memory::filled(
                Layout::new(rules, []).words_in_a_stage(),
                S::u64s::splat(simd, 0),
            )?,
        })
    }

    /// Writes a policy for the state in each lane. If `may_keep` is false, every move is the best
    /// write.
    #[inline(always)]
    pub fn write_policies(
        &mut self,
        states: &[State],
        mut set_terminal: impl TerminalFn<S>,
        may_keep: bool,
        layout: Layout,
        policies: &mut [u8],
    ) {
        let (simd, rules) = (self.turn.simd, self.turn.rules);
        let most = states.iter().map(|state| state.most_rolls_left(rules)).max().unwrap_or(0);
        for rolls_left in 0..most + 1 {
            self.turn.value_moves(rolls_left, &mut set_terminal);
            self.record_stage(simd, states, rolls_left, may_keep, layout, policies);
            if may_keep && rolls_left < most {
                self.turn.value_rolls(rolls_left, false);
            }
        }
    }

    /// Records the best moves of the stage whose moves have just been valued.
    #[inline(never)]
    #[simd]
    fn record_stage(
        &mut self,
        simd: S,
        states: &[State],
        rolls_left: u8,
        may_keep: bool,
        layout: Layout,
        policies: &mut [u8],
    ) {
        let rules = self.turn.rules;
        if rolls_left == 0 || rules.saves_rolls {
            self.key_writes();
        }
        // With saved rolls, one lane's first throw can be another's second.
        for first_roll in [false, true] {
            let throws =
                states.iter().map(|state| state.most_rolls_left(rules).checked_sub(rolls_left));
            let mut lanes = throws
                .enumerate()
                .filter_map(|(lane, throw)| Some((lane, usize::from(throw?))))
                .filter(|&(_, throw)| first_roll == (throw == 0 && rules.rewards_first_roll()))
                .peekable();
            if lanes.peek().is_none() {
                continue;
            }
            // Otherwise the keys from the stage below can stay, as in `Turn::value_rolls`.
            if rolls_left == 0 || rules.writes_vary() {
                self.write_keys.best_writes(simd, first_roll, self.best_moves.rolls_mut());
            }
            if may_keep && rolls_left > 0 {
                self.key_keeps();
                self.best_moves.maximise_up(simd);
            }
            layout.record::<S>(self.best_moves.rolls(), policies, lanes, &mut self.words);
        }
    }

    #[inline(always)]
    fn key_writes(&mut self) {
        let terminal = &self.turn.terminal;
        self.write_keys.allowed = terminal.allowed;
        for row in rows_in(terminal.allowed.rows) {
            let endings = terminal.rules.rows[row].endings.clone();
            for (key, &value) in
                self.write_keys.values[endings.clone()].iter_mut().zip(&terminal.values[endings])
            {
                *key = keys::<S>(value, Move::writing(row));
            }
        }
    }

    #[inline(always)]
    fn key_keeps(&mut self) {
        let keeps = self.best_moves.keeps_mut().iter_mut().zip(self.turn.values.keeps());
        for (keep, (key, &value)) in keeps.enumerate() {
            *key = keys::<S>(value, Move::keeping(keep));
        }
    }
}
