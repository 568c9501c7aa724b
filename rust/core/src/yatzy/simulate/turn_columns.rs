//! One turn in each game of a tile: the dice, and the moves that the policies make with them.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::dice_buffer::DiceBuffer;
use super::games::{Column, TILE};
use super::roll_table::RollTable;
use crate::memory;
use crate::yatzy::game::moves::Move;
use crate::yatzy::search::policy::Layout;

/// The policy that each game follows.
#[derive(Clone, Copy)]
pub struct Policies<'p> {
    pub layout: Layout,
    /// Where each game's policy starts in `stages`.
    pub starts: &'p Column<u32>,
    /// For each policy and then each throw, where its moves start in `moves`.
    pub stages: &'p [u32],
    pub moves: &'p [u8],
}

pub struct TurnColumns {
    pub rolls: Column<u16>,
    /// Each game's latest move. If it is a write, the turn has ended.
    pub actions: Column<Move>,
    pub throws: Column<u8>,
}

impl TurnColumns {
    /// Starts a turn in the first so many games, with nothing kept. The other games count as ended.
    #[inline(always)]
    pub fn new(games: usize) -> Self {
        let mut actions = [Move::writing(0); TILE];
        actions[..games].fill(Move::keeping(0));
        Self { rolls: [0; TILE], actions, throws: [0; TILE] }
    }

    #[inline(always)]
    pub fn have_ended(&self) -> bool {
        self.actions.iter().fold(true, |all, action| all & !action.is_keep())
    }

    /// A roll of the stream has five dice, so a throw of all six takes two. This makes the first.
    #[inline(always)]
    pub fn throw_first_five(&mut self, roll_table: &RollTable, dice: &mut DiceBuffer) {
        let fractions = dice.take(|game| self.actions[game] == Move::keeping(0));
        for (action, fraction) in self.actions.iter_mut().zip(fractions) {
            if *action == Move::keeping(0) {
                *action = roll_table.first_five(fraction);
            }
        }
    }

    /// In each game whose turn goes on, throws the dice that are not kept and looks up the next
    /// move.
    #[inline(never)]
    #[simd]
    pub fn throw<S: Simd>(
        &mut self,
        _: S,
        roll_table: &RollTable,
        dice: &mut DiceBuffer,
        Policies { layout, starts, stages, moves }: Policies,
        throw: usize,
    ) {
        let fractions = dice.take(|game| self.actions[game].is_keep());
        let (mut places, mut landed, mut next) = ([0; TILE], [0; TILE], self.actions);
        for game in 0..TILE {
            // Turns that have ended all read the same stage, which stays in the cache.
            let stage = (starts[game] + throw as u32) * u32::from(self.actions[game].is_keep());
            places[game] = stages[stage as usize];
        }
        for game in 0..TILE {
            landed[game] = roll_table.land(self.actions[game], fractions[game]);
            places[game] += layout.offset(landed[game].into()) as u32;
            memory::prefetch(moves.as_ptr().wrapping_add(places[game] as usize));
        }
        for game in 0..TILE {
            next[game] = layout.move_at(moves, places[game] as usize);
        }
        for game in 0..TILE {
            let goes_on = self.actions[game].is_keep();
            self.rolls[game] = select_unpredictable(goes_on, landed[game], self.rolls[game]);
            self.actions[game] = select_unpredictable(goes_on, next[game], self.actions[game]);
            self.throws[game] += u8::from(goes_on);
        }
    }
}
