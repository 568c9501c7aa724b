//! A few games played side by side, so that their cache misses overlap and no branch is guessed.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::dice::fraction::Fraction;
use crate::dice::{Key, Numbers, ROLLS_PER_BLOCK};
use crate::yatzy::game::card::Seat;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::multiset::{ROLLS, dice_of, land};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::Stage;
use crate::yatzy::search::turn::Turn;
use crate::{Result, memory};

pub const TILE: usize = 256;

/// The level whose opinion of each move is counted, and its workspace.
pub type Judge<'j, S> = (&'j Level, Turn<'j, S>);

/// Evenly spaced game numbers.
#[derive(Clone, Copy)]
pub struct Games {
    pub first: u64,
    pub step: u16,
    pub count: u64,
}

impl Games {
    pub fn split(self, size: u64) -> impl ExactSizeIterator<Item = Self> {
        (0..self.count.div_ceil(size) as usize).map(move |index| {
            let skipped = index as u64 * size;
            Self {
                first: self.first + skipped * u64::from(self.step),
                count: size.min(self.count - skipped),
                ..self
            }
        })
    }
}

#[derive(Clone, Default)]
pub struct Tile {
    /// Every roll that the games can need, by roll and then by game.
    fractions: Vec<[Fraction; TILE]>,
    rolls_made: Vec<u16>,
    /// By player, in order of play, and then by game.
    seats: [Vec<Seat>; 2],
    losses: Vec<f64>,
}

/// The dice in each game's turn, and what its player does with them.
struct Hands {
    rolls: [u8; TILE],
    actions: [Move; TILE],
    /// Whether the dice were thrown for this stage of the turn, rather than written before it.
    rolled: [bool; TILE],
}

impl Tile {
    pub fn seats(&self, seat: usize) -> &[Seat] {
        &self.seats[seat]
    }

    /// What each game's moves gave up; empty unless they were judged.
    pub fn losses(&self) -> &[f64] {
        &self.losses
    }

    /// Starts new games, and makes their first `rolls` rolls ahead of time.
    #[simd]
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        key: &Key,
        games: Games,
        rolls: usize,
        judged: bool,
    ) -> Result<()> {
        let (count, lanes) = (games.count as usize, S::u16s::LEN);
        memory::refill(&mut self.rolls_made, count, 0)?;
        memory::refill(&mut self.losses, if judged { count } else { 0 }, 0.0)?;
        for seats in &mut self.seats {
            memory::refill(seats, count, Seat::default())?;
        }
        memory::resize(&mut self.fractions, rolls, [0; TILE])?;
        for (rows, block) in self.fractions.chunks_mut(ROLLS_PER_BLOCK).zip(0..) {
            for first in (0..count).step_by(lanes) {
                let game = games.first + first as u64 * u64::from(games.step);
                let numbers = Numbers::counting(simd, game, games.step);
                let rolls = key.fractions(simd, numbers, Numbers::counting(simd, block, 0));
                for (row, rolls) in rows.iter_mut().zip(&rolls) {
                    rolls.store_slice(&mut row[first..][..lanes]);
                }
            }
        }
        Ok(())
    }

    /// Plays one seat's turn in each game, by the plan at that game's entry in `starts`.
    pub fn play_turn<S: Simd>(
        &mut self,
        rules: &Rules,
        seat: usize,
        plans: &[Stage],
        starts: &[u32; TILE],
        mut judge: Option<&mut Judge<S>>,
    ) {
        let games = 0..self.rolls_made.len().min(TILE);
        // Every turn opens by keeping nothing.
        let mut hands = Hands { rolls: [0; TILE], actions: [Move(0); TILE], rolled: [true; TILE] };
        let (mut fractions, mut planned) = ([0; TILE], [Move(0); TILE]);
        // The loads that may miss the cache have loops of their own, so that many are in flight.
        for rolls_left in (0..rules.rolls).rev() {
            for game in games.clone() {
                fractions[game] = self.fractions[usize::from(self.rolls_made[game])][game];
            }
            for game in games.clone() {
                let rolled = hands.actions[game].is_keep();
                let landed = land(
                    select_unpredictable(rolled, hands.actions[game].0, 0).into(),
                    fractions[game],
                );
                hands.rolls[game] = select_unpredictable(rolled, landed, hands.rolls[game]);
                hands.rolled[game] = rolled;
                self.rolls_made[game] += u16::from(rolled);
            }
            let stages = plans[rolls_left..].as_flattened();
            for game in games.clone() {
                planned[game] =
                    stages[starts[game] as usize * ROLLS + usize::from(hands.rolls[game])];
            }
            for ((action, planned), rolled) in
                hands.actions.iter_mut().zip(planned).zip(hands.rolled)
            {
                *action = if rolled { planned } else { *action };
            }
            if let Some(judge) = &mut judge {
                self.charge(judge, seat, &hands, rolls_left as u8);
            }
        }
        for ((seat, roll), action) in
            self.seats[seat].iter_mut().zip(hands.rolls).zip(hands.actions)
        {
            let written = seat.write(rules, roll.into(), action.row());
            debug_assert!(written.is_some(), "a plan holds only legal moves");
        }
    }

    /// Adds what the moves just made give up to their games' losses.
    #[cold]
    fn charge<S: Simd>(
        &mut self,
        (judge, turn): &mut Judge<S>,
        seat: usize,
        hands: &Hands,
        rolls_left: u8,
    ) {
        let games: Vec<_> = (0..self.losses.len()).filter(|&game| hands.rolled[game]).collect();
        let decision = |&game: &usize| Decision {
            card: self.seats[seat][game].card,
            dice: dice_of(hands.rolls[game].into()),
            rolls_left,
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| hands.actions[game]).collect();
        judge.judge(turn, &decisions, &made, |index, loss| self.losses[games[index]] += loss);
    }
}
