//! A few games played side by side, so that their cache misses overlap and no branch is guessed.

use std::hint::{black_box, select_unpredictable};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::landings::Landings;
use crate::dice::fraction::Fraction;
use crate::dice::{Key, Numbers, ROLLS_PER_BLOCK};
use crate::yatzy::game::card::Seat;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::champion::Turns;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::turn::Turn;
use crate::{Result, memory};

/// The games in a tile.
pub const TILE: usize = 256;

/// What a tile needs in order to play a turn.
#[derive(Clone, Copy)]
pub struct Script<'s> {
    pub rules: &'s Rules,
    pub landings: &'s Landings,
    pub layout: Layout,
    pub plans: &'s [u8],
}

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
    /// The seats as far as their luck has been counted.
    counted: [Vec<Seat>; 2],
    luck: Vec<f64>,
}

/// The dice in each game's turn, and what its player does with them.
struct Hands {
    rolls: [u16; TILE],
    actions: [Move; TILE],
    /// The throws that the turn has made. It has ended if they fall behind the others'.
    throws: [u8; TILE],
}

impl Tile {
    pub fn seats(&self, seat: usize) -> &[Seat] {
        &self.seats[seat]
    }

    /// What each game's moves gave up; empty unless they were judged.
    pub fn losses(&self) -> &[f64] {
        &self.losses
    }

    /// The luck of the player who starts each game; empty unless it was counted.
    pub fn luck(&self) -> &[f64] {
        &self.luck
    }

    /// Counts the luck of the turn that a seat has just played. The first turn comes with `start`.
    pub fn count_luck(
        &mut self,
        seat: usize,
        start: Option<Seat>,
        luck_of: impl FnOnce(Turns) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let (after, rivals) = (&self.seats[seat], &self.seats[1 - seat]);
        if let Some(start) = start {
            memory::refill(&mut self.luck, after.len(), 0.0)?;
            for counted in &mut self.counted {
                memory::refill(counted, after.len(), start)?;
            }
        }
        let turns = luck_of(Turns { before: &self.counted[seat], after, rivals })?;
        let sign = if seat == 0 { 1.0 } else { -1.0 };
        self.luck.iter_mut().zip(turns).for_each(|(luck, turn)| *luck += sign * turn);
        self.counted[seat].copy_from_slice(after);
        Ok(())
    }

    /// Starts new games from a card for each player, and makes their first `rolls` rolls ahead of time.
    #[simd]
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        key: &Key,
        games: Games,
        starts: &[Seat],
        rolls: usize,
        judged: bool,
    ) -> Result<()> {
        let (count, lanes) = (games.count as usize, S::u16s::LEN);
        memory::refill(&mut self.rolls_made, count, 0)?;
        memory::refill(&mut self.losses, if judged { count } else { 0 }, 0.0)?;
        for (seats, &start) in self.seats.iter_mut().zip(starts) {
            memory::refill(seats, count, start)?;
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

    /// Plays one seat's turn in each game, by the plan that `plans` numbers for that game.
    pub fn play_turn<S: Simd>(
        &mut self,
        script: Script,
        seat: usize,
        plans: &[u32; TILE],
        mut judge: Option<&mut Judge<S>>,
    ) {
        let Script { rules, layout, .. } = script;
        let games = 0..self.rolls_made.len().min(TILE);
        // Every turn opens by keeping nothing.
        let mut hands =
            Hands { rolls: [0; TILE], actions: [Move::keeping(0); TILE], throws: [0; TILE] };
        let mut planned = hands.actions;
        self.warm_rolls(rules.rolls.into());
        for throw in 0..layout.throws {
            if !hands.actions[games.clone()].iter().any(|action| action.is_keep()) {
                break;
            }
            self.throw(script, &mut hands);
            // The loads that may miss the cache have a loop of their own, so that many are in flight.
            layout.get_each(script.plans, plans, throw, &hands.rolls, &mut planned[games.clone()]);
            for (action, planned) in hands.actions.iter_mut().zip(planned) {
                *action = if action.is_keep() { planned } else { *action };
            }
            if let Some(judge) = &mut judge {
                self.charge(judge, seat, &hands, throw as u8);
            }
        }
        for (game, seat) in games.zip(&mut self.seats[seat]) {
            let rolls_left = seat.card.most_rolls_left(rules) + 1 - hands.throws[game];
            let written =
                seat.write(rules, hands.rolls[game].into(), hands.actions[game].row(), rolls_left);
            debug_assert!(written.is_some(), "a plan holds only legal moves");
        }
    }

    /// Reads from each cache line of the rolls that come next, so that those misses overlap too.
    #[inline(always)]
    fn warm_rolls(&self, count: usize) {
        const CACHE_LINE: usize = 64 / size_of::<Fraction>();
        let made = || self.rolls_made.iter().copied();
        let (least, most) = (made().fold(u16::MAX, u16::min), made().fold(0, u16::max));
        let rolls = self.fractions.iter().take(usize::from(most) + count).skip(least.into());
        black_box(
            rolls
                .flat_map(|games| games.iter().step_by(CACHE_LINE))
                .fold(0, |all, roll| all | roll),
        );
    }

    /// Throws the dice that are not kept, in the games whose turn goes on.
    #[inline(always)]
    fn throw(&mut self, Script { rules, landings, .. }: Script, hands: &mut Hands) {
        let games = 0..self.rolls_made.len().min(TILE);
        if rules.hand.is_wider_than_the_stream() {
            for game in games.clone() {
                if hands.actions[game] == Move::keeping(0) {
                    hands.actions[game] = landings.first_five(self.next_roll(game));
                    self.rolls_made[game] += 1;
                }
            }
        }
        let mut fractions = [0; TILE];
        for game in games.clone() {
            fractions[game] = self.next_roll(game);
        }
        for game in games {
            let (action, goes_on) = (hands.actions[game], hands.actions[game].is_keep());
            let landed = landings.land(action.keep(), fractions[game]);
            hands.rolls[game] = select_unpredictable(goes_on, landed, hands.rolls[game]);
            hands.throws[game] += u8::from(goes_on);
            self.rolls_made[game] += u16::from(goes_on);
        }
    }

    #[inline(always)]
    fn next_roll(&self, game: usize) -> Fraction {
        self.fractions[usize::from(self.rolls_made[game])][game]
    }

    /// Adds what the moves made after a throw give up to their games' losses.
    #[cold]
    fn charge<S: Simd>(
        &mut self,
        (judge, turn): &mut Judge<S>,
        seat: usize,
        hands: &Hands,
        throw: u8,
    ) {
        let rules = judge.rules();
        let games: Vec<_> =
            (0..self.losses.len()).filter(|&game| hands.throws[game] > throw).collect();
        let decision = |&game: &usize| {
            let card = self.seats[seat][game].card;
            let dice = rules.hand.faces_of(hands.rolls[game].into());
            Decision { card, dice, rolls_left: card.most_rolls_left(rules) - throw }
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| hands.actions[game]).collect();
        judge.judge(turn, &decisions, &made, |index, loss| self.losses[games[index]] += loss);
    }
}
