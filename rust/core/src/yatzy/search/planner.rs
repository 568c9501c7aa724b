//! A search that also records which move is best.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::plan::Layout;
use super::prices::Prices;
use super::turn::{Pricer, Turn};
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Move, keys};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::{Result, memory};

/// The workspace for making plans. Beside the turn's worths it carries their [`keys`].
pub struct Planner<'r, S: Simd> {
    pub turn: Turn<'r, S>,
    write_keys: Prices<'r, S>,
    best_moves: Lattice<S>,
    words: Vec<S::u64s>,
}

impl<'r, S: Simd> Planner<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        Ok(Self {
            turn: Turn::new(simd, rules)?,
            write_keys: Prices::new(simd, rules)?,
            best_moves: Lattice::new(simd, rules.hand)?,
            words: memory::filled(
                Layout::new(rules, []).words_in_a_stage(),
                S::u64s::splat(simd, 0),
            )?,
        })
    }

    /// Writes a plan for the card in each lane. Unless it `may_keep`, every move is the best write.
    #[inline(always)]
    pub fn plan(
        &mut self,
        cards: &[Card],
        mut price: impl Pricer<S>,
        may_keep: bool,
        layout: Layout,
        plans: &mut [u8],
    ) {
        let (simd, rules) = (self.turn.simd, self.turn.rules);
        let most = cards.iter().map(|card| card.most_rolls_left(rules)).max().unwrap_or(0);
        for rolls_left in 0..most + 1 {
            self.turn.value_moves(rolls_left, &mut price);
            self.record_stage(simd, cards, rolls_left, may_keep, layout, plans);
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
        cards: &[Card],
        rolls_left: u8,
        may_keep: bool,
        layout: Layout,
        plans: &mut [u8],
    ) {
        let rules = self.turn.rules;
        if rolls_left == 0 || rules.saves_rolls {
            self.key_writes();
        }
        // With saved rolls, one lane's first throw can be another's second.
        for first_roll in [false, true] {
            let throws =
                cards.iter().map(|card| card.most_rolls_left(rules).checked_sub(rolls_left));
            let mut lanes = throws
                .enumerate()
                .filter_map(|(lane, throw)| Some((lane, usize::from(throw?))))
                .filter(|&(_, throw)| first_roll == (throw == 0 && rules.rewards_first_roll()))
                .peekable();
            if lanes.peek().is_none() {
                continue;
            }
            // As for the worths, the keys of the stage below will otherwise do.
            if rolls_left == 0 || rules.writes_vary() {
                self.write_keys.best_writes(simd, first_roll, self.best_moves.rolls_mut());
            }
            if may_keep && rolls_left > 0 {
                self.key_keeps();
                self.best_moves.maximise_up(simd);
            }
            layout.record::<S>(self.best_moves.rolls(), plans, lanes, &mut self.words);
        }
    }

    #[inline(always)]
    fn key_writes(&mut self) {
        let prices = &self.turn.prices;
        self.write_keys.allowed = prices.allowed;
        for row in rows_in(prices.allowed.rows) {
            let endings = prices.rules.rows[row].endings.clone();
            for (key, &worth) in
                self.write_keys.worths[endings.clone()].iter_mut().zip(&prices.worths[endings])
            {
                *key = keys::<S>(worth, Move::writing(row));
            }
        }
    }

    #[inline(always)]
    fn key_keeps(&mut self) {
        let keeps = self.best_moves.keeps_mut().iter_mut().zip(self.turn.values.keeps());
        for (keep, (key, &worth)) in keeps.enumerate() {
            *key = keys::<S>(worth, Move::keeping(keep));
        }
    }
}
