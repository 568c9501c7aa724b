//! A turn's play written out in full: the move for every roll, by the rolls left.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::prices::Prices;
use super::turn::Turn;
use crate::dice::OUTCOMES;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Move, keys};
use crate::yatzy::game::multiset::{ROLLS, WAYS};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::{Result, memory};

/// The moves at one number of rolls left. A plan is a slice of these, no roll left first.
pub type Stage = [Move; ROLLS];

pub const BLANK: Stage = [Move(0); ROLLS];

/// A [`Turn`] that also records which move is best.
pub struct Planner<'r, S: Simd> {
    pub turn: Turn<'r, S>,
    write_keys: Prices<'r, S>,
    best_writes: Vec<S::f64s>,
    lattice: Lattice<S>,
}

impl<'r, S: Simd> Planner<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        Ok(Self {
            turn: Turn::new(simd, rules)?,
            write_keys: Prices::new(simd, rules)?,
            best_writes: memory::filled(ROLLS, S::f64s::splat(simd, 0.0))?,
            lattice: Lattice::new(simd),
        })
    }

    /// Writes the priced turn's plans, one after another, for as many lanes as `plans` has room.
    #[simd]
    pub fn plan(&mut self, simd: S, plans: &mut [Stage]) {
        let Self { turn, write_keys, best_writes, lattice } = self;
        let rules = turn.rules;
        write_keys.open = turn.prices.open;
        for row in rows_in(write_keys.open) {
            for ending in rules.rows[row].endings.clone() {
                write_keys.worths[ending] =
                    keys::<S>(turn.prices.worths[ending], Move::writing(row));
            }
        }
        write_keys.best_writes(simd, best_writes);
        record::<S>(best_writes, plans.iter_mut().step_by(rules.rolls));

        turn.start();
        for rolls_left in 1..rules.rolls {
            turn.value_keeps(rolls_left);
            for (keep, (key, &worth)) in
                lattice.keeps_mut().iter_mut().zip(turn.values.keeps()).enumerate()
            {
                *key = keys::<S>(worth, Move(keep as u8));
            }
            lattice.rolls_mut().copy_from_slice(best_writes);
            lattice.maximise_up(simd);
            record::<S>(lattice.rolls(), plans.iter_mut().skip(rolls_left).step_by(rules.rolls));
        }
    }

    /// Sets `chances[ending]`, in each card's lane, to the chance that its plan ends that way.
    #[simd]
    pub fn follow(
        &mut self,
        simd: S,
        rules: &Rules,
        cards: &[Card],
        plans: &[Stage],
        chances: &mut [S::f64s],
    ) {
        let zero = S::f64s::splat(simd, 0.0);
        let (flow, written) = (&mut self.lattice, &mut self.best_writes);
        written.fill(zero);
        for (chance, ways) in flow.rolls_mut().iter_mut().zip(WAYS) {
            *chance = S::f64s::splat(simd, ways / OUTCOMES as f64);
        }
        for rolls_left in (1..rules.rolls).rev() {
            flow.keeps_mut().fill(zero);
            for (roll, written) in written.iter_mut().enumerate() {
                let chance = std::mem::replace(&mut flow.rolls_mut()[roll], zero);
                for (lane, plan) in plans.chunks_exact(rules.rolls).enumerate() {
                    let action = plan[rolls_left][roll];
                    let to = if action.is_keep() {
                        &mut flow.keeps_mut()[usize::from(action.0)]
                    } else {
                        &mut *written
                    };
                    to[lane] += chance[lane];
                }
            }
            flow.spread_up(simd);
        }

        // A roll is written in the same row however many rolls are left.
        chances.fill(zero);
        for (roll, (&early, &last)) in written.iter().zip(flow.rolls()).enumerate() {
            let chance = early + last;
            for (lane, (card, plan)) in
                cards.iter().zip(plans.chunks_exact(rules.rolls)).enumerate()
            {
                if let Some(ending) = rules.ending_for(card.open(rules), roll, plan[0][roll].row())
                {
                    chances[ending][lane] += chance[lane];
                }
            }
        }
    }
}

/// Copies the move out of each roll's key, a stage for each lane.
#[inline(always)]
fn record<'p, S: Simd>(keys: &[S::f64s], stages: impl Iterator<Item = &'p mut Stage>) {
    // Several rolls' moves are packed into each lane first, so that they are stored together.
    const PACK: usize = 4;
    const _: () = assert!(ROLLS.is_multiple_of(PACK));
    let mut packs: [S::u64s; ROLLS / PACK] = [keys[0].bitcast(); ROLLS / PACK];
    for (pack, keys) in packs.iter_mut().zip(keys.chunks_exact(PACK)) {
        *pack = keys[0].bitcast::<S::u64s>() & 0xff;
        for (key, byte) in keys[1..].iter().zip(1..) {
            *pack |= (key.bitcast::<S::u64s>() & 0xff) << (8 * byte);
        }
    }
    for (lane, stage) in stages.enumerate() {
        for (moves, pack) in stage.as_chunks_mut::<PACK>().0.iter_mut().zip(&packs) {
            *moves = (pack[lane] as u32).to_le_bytes().map(Move);
        }
    }
}
