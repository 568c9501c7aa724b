//! Whole games in bulk.
//!
//! A batch of games advances a turn at a time, so that the turn is planned once for all the games
//! whose cards are alike. Playing it is then a look-up for each roll.

use std::sync::Mutex;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::card::{Card, Seat};
use super::champion::Champion;
use super::level::Level;
use super::moves::{Decision, Move};
use super::multiset::{dice_of, land};
use super::plan::{BLANK, Planner, Stage};
use super::rules::Rules;
use super::turn::Turn;
use crate::dice::{Key, Outcome, ROLLS_PER_BLOCK};
use crate::{Result, Runner, memory};

/// The games in a batch. Larger ones share more plans; Champion shares none.
const BATCH: usize = 1 << 17;
const SLOW_BATCH: usize = 1 << 10;
/// Games whose look-ups run side by side, so that their cache misses overlap.
const TILE: usize = 256;
const UNPLANNED: u32 = u32::MAX;

/// Somebody whose games Rust can play.
#[derive(Clone, Copy)]
pub enum Player<'p> {
    /// Looks at its own card alone.
    Level(&'p Level),
    /// Looks at its rival's too.
    Champion(&'p Champion),
}

/// A match's games, as its first player sees them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

impl<'p> Player<'p> {
    fn level(self) -> &'p Level {
        match self {
            Self::Level(level) => level,
            Self::Champion(champion) => &champion.expert,
        }
    }
}

/// Sets `totals[i]` to what `level` scores alone in game `start + i`. Given a judge, also adds to
/// its `losses[i]` what the game's moves give up in the judge's eyes.
pub fn simulate(
    runner: &Runner,
    rules: &Rules,
    level: &Level,
    key: &Key,
    start: u64,
    totals: &mut [i32],
    judged: Option<(&Level, &mut [f64])>,
) -> Result<()> {
    level.check_game(rules)?;
    let (judge, losses) = judged.unzip();
    judge.map_or(Ok(()), |judge| judge.check_game(rules))?;
    let size = batch_size(
        runner,
        totals.len() as u64,
        if judge.is_some() { 8 * SLOW_BATCH } else { BATCH },
    );
    let mut losses = losses.unwrap_or_default().chunks_mut(size);
    let batches = totals.chunks_mut(size).map(move |totals| (totals, losses.next())).enumerate();
    dispatch!(runner.isa.level, simd => runner.for_each_with(
        batches,
        || Ok(Batch::default()),
        |batch, (index, (totals, losses))| {
            let first = start + (index * size) as u64;
            let games = Games { first, step: 1, count: totals.len() };
            batch.play(simd, rules, &[Player::Level(level)], key, games, judge.zip(losses))?;
            for (total, seat) in totals.iter_mut().zip(&batch.seats[0]) {
                *total = seat.total.into();
            }
            Ok(())
        },
    ))
}

/// Plays games `start..start + count`. The first player starts those with an even number.
pub fn play_match(
    runner: &Runner,
    rules: &Rules,
    players: [Player; 2],
    key: &Key,
    start: u64,
    count: u64,
) -> Result<Tally> {
    players.iter().try_for_each(|player| player.level().check_game(rules))?;
    let slow = players.iter().any(|player| matches!(player, Player::Champion(_)));
    let size = batch_size(runner, count, if slow { SLOW_BATCH } else { BATCH / 2 }) as u64;
    // A batch is every other game of a stretch, so that one player starts all of it.
    let batches = (0..2 * count.div_ceil(2 * size) as usize).map(|index| {
        let offset = index as u64 / 2 * 2 * size + index as u64 % 2;
        let count = count.saturating_sub(offset).div_ceil(2).min(size) as usize;
        Games { first: start.wrapping_add(offset), step: 2, count }
    });
    let tally = Mutex::new(Tally::default());
    dispatch!(runner.isa.level, simd => runner.for_each_with(
        batches,
        || Ok(Batch::default()),
        |batch, games| {
            let starter = (games.first % 2) as usize;
            batch.play(simd, rules, &[players[starter], players[1 - starter]], key, games, None)?;
            let mut tally = tally.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            for (ours, theirs) in batch.seats[starter].iter().zip(&batch.seats[1 - starter]) {
                tally.wins += u64::from(ours.total > theirs.total);
                tally.draws += u64::from(ours.total == theirs.total);
                tally.losses += u64::from(ours.total < theirs.total);
            }
            Ok(())
        },
    ))?;
    Ok(tally.into_inner().unwrap_or_else(|poisoned| poisoned.into_inner()))
}

/// The size, up to `most`, that gives every thread equally many batches.
fn batch_size(runner: &Runner, games: u64, most: usize) -> usize {
    let batches = games.div_ceil(most as u64).max(1).next_multiple_of(runner.threads as u64);
    (games.div_ceil(batches) as usize).max(TILE)
}

/// The numbers of a batch's games.
#[derive(Clone, Copy)]
struct Games {
    first: u64,
    step: u64,
    count: usize,
}

/// One thread's games in play. Its buffers are reused from batch to batch.
#[derive(Default)]
struct Batch {
    /// Every roll that the games can need, by roll and then by game.
    outcomes: Vec<Outcome>,
    stride: usize,
    rolls_made: Vec<u16>,
    /// By player, in order of play, and then by game.
    seats: [Vec<Seat>; 2],
    plans: Vec<Stage>,
    plan_of_game: Vec<u32>,
    plan_of_card: Vec<u32>,
    cards: Vec<Card>,
}

impl Batch {
    fn play<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        players: &[Player],
        key: &Key,
        games: Games,
        judged: Option<(&Level, &mut [f64])>,
    ) -> Result<()> {
        self.roll_ahead(simd, key, games, players.len() * rules.row_count() * rules.rolls)?;
        self.rolls_made.clear();
        memory::resize(&mut self.rolls_made, games.count, 0)?;
        memory::resize(&mut self.plan_of_game, games.count, 0)?;
        for seats in &mut self.seats[..players.len()] {
            seats.clear();
            memory::resize(seats, games.count, Seat::default())?;
        }
        let mut judge = match judged {
            Some((level, losses)) => {
                Some(Judge { level, turn: Turn::new(simd, level.rules())?, losses })
            }
            None => None,
        };
        for _ in 0..rules.row_count() {
            for (seat, &player) in players.iter().enumerate() {
                let mut planner = Planner::new(simd, player.level().rules())?;
                match player {
                    Player::Level(level) => self.plan_cards(&mut planner, level, seat)?,
                    Player::Champion(champion) => self.plan_games(&mut planner, champion, seat)?,
                }
                for first in (0..games.count).step_by(TILE) {
                    self.play_turn(
                        rules,
                        seat,
                        first..games.count.min(first + TILE),
                        judge.as_mut(),
                    );
                }
            }
        }
        Ok(())
    }

    #[simd]
    fn roll_ahead<S: Simd>(
        &mut self,
        simd: S,
        key: &Key,
        games: Games,
        rolls: usize,
    ) -> Result<()> {
        let (lanes, blocks) = (S::u32s::LEN, rolls.div_ceil(ROLLS_PER_BLOCK));
        // An odd number of cache lines, or one game's rolls would all compete for one cache set.
        self.stride = games.count.next_multiple_of(64) + 32;
        // One more row, which games that have stopped read and ignore.
        memory::resize(&mut self.outcomes, (blocks * ROLLS_PER_BLOCK + 1) * self.stride, 0)?;
        for block in 0..blocks {
            for first in (0..games.count).step_by(lanes) {
                let game = |lane| games.first.wrapping_add((first + lane) as u64 * games.step);
                for (roll, outcomes) in
                    key.outcomes(simd, game, |_| block as u64).iter().enumerate()
                {
                    let row = &mut self.outcomes
                        [(block * ROLLS_PER_BLOCK + roll) * self.stride + first..][..lanes];
                    for (out, &outcome) in row.iter_mut().zip(outcomes.as_slice()) {
                        *out = outcome as Outcome;
                    }
                }
            }
        }
        Ok(())
    }

    /// Makes one plan for each card that the level tells apart.
    fn plan_cards<S: Simd>(
        &mut self,
        planner: &mut Planner<S>,
        level: &Level,
        seat: usize,
    ) -> Result<()> {
        let states = &level.solution.states;
        memory::resize(&mut self.plan_of_card, states.len(), UNPLANNED)?;
        let mut numbers = Vec::new();
        for (plan, seat) in self.plan_of_game.iter_mut().zip(&self.seats[seat]) {
            let number = states.number(seat.card);
            *plan = number as u32;
            if std::mem::replace(&mut self.plan_of_card[number], 0) == UNPLANNED {
                memory::push(&mut numbers, number)?;
            }
        }
        // Neighbours share most of their open rows, which shortens the search.
        numbers.sort_unstable();
        self.cards.clear();
        for (plan, &number) in numbers.iter().enumerate() {
            self.plan_of_card[number] = plan as u32;
            memory::push(&mut self.cards, states.card(number))?;
        }
        for plan in &mut self.plan_of_game {
            *plan = self.plan_of_card[*plan as usize];
        }
        for number in numbers {
            self.plan_of_card[number] = UNPLANNED;
        }
        let plans = room(&mut self.plans, self.cards.len() * level.rules().rolls)?;
        level.plan(planner.turn.simd, planner, &self.cards, plans);
        Ok(())
    }

    /// Makes one plan for each game.
    fn plan_games<S: Simd>(
        &mut self,
        planner: &mut Planner<S>,
        champion: &Champion,
        seat: usize,
    ) -> Result<()> {
        self.plan_of_game.iter_mut().zip(0..).for_each(|(plan, game)| *plan = game);
        let plans = room(&mut self.plans, self.plan_of_game.len() * planner.turn.rules.rolls)?;
        champion.plan(planner.turn.simd, planner, &self.seats[seat], &self.seats[1 - seat], plans);
        Ok(())
    }

    fn play_turn<S: Simd>(
        &mut self,
        rules: &Rules,
        seat: usize,
        games: std::ops::Range<usize>,
        mut judge: Option<&mut Judge<S>>,
    ) {
        let seats = &mut self.seats[seat][games.clone()];
        let rolls_made = &mut self.rolls_made[games.clone()];
        let plans = &self.plan_of_game[games.clone()];
        let outcomes = &self.outcomes[games.start..];
        // Every turn opens by keeping nothing.
        let mut hands = [Hand::default(); TILE];
        let hands = &mut hands[..games.len()];
        for rolls_left in (0..rules.rolls).rev() {
            for (game, (hand, made)) in hands.iter_mut().zip(&mut *rolls_made).enumerate() {
                hand.rolled = hand.action.is_keep();
                let keep = std::hint::select_unpredictable(hand.rolled, hand.action.0, 0);
                let landed = land(keep.into(), outcomes[usize::from(*made) * self.stride + game]);
                hand.roll = std::hint::select_unpredictable(hand.rolled, landed, hand.roll);
                *made += u16::from(hand.rolled);
            }
            for (hand, &plan) in hands.iter_mut().zip(plans) {
                let planned =
                    self.plans[plan as usize * rules.rolls + rolls_left][usize::from(hand.roll)];
                hand.action = std::hint::select_unpredictable(hand.rolled, planned, hand.action);
            }
            if let Some(judge) = &mut judge {
                judge.charge(games.start, seats, hands, rolls_left);
            }
        }
        for (seat, hand) in seats.iter_mut().zip(hands) {
            let written = seat.write(rules, hand.roll.into(), hand.action.row());
            debug_assert!(written.is_some(), "a plan holds only legal moves");
        }
    }
}

/// The first `len` stages of a buffer that only grows.
fn room(plans: &mut Vec<Stage>, len: usize) -> Result<&mut [Stage]> {
    memory::resize(plans, len.max(plans.len()), BLANK)?;
    Ok(&mut plans[..len])
}

/// The dice in one game's turn, and what its player does with them.
#[derive(Clone, Copy, Default)]
struct Hand {
    roll: u8,
    action: Move,
    /// Whether the dice were thrown for this stage of the turn, rather than written before it.
    rolled: bool,
}

struct Judge<'j, S: Simd> {
    level: &'j Level,
    turn: Turn<'j, S>,
    losses: &'j mut [f64],
}

impl<S: Simd> Judge<'_, S> {
    fn charge(&mut self, first: usize, seats: &[Seat], hands: &[Hand], rolls_left: usize) {
        let games: Vec<_> = (0..hands.len()).filter(|&game| hands[game].rolled).collect();
        let decision = |&game: &usize| Decision {
            card: seats[game].card,
            dice: dice_of(hands[game].roll.into()),
            rolls_left: rolls_left as u8,
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| hands[game].action).collect();
        self.level.judge(&mut self.turn, &decisions, &made, |index, loss| {
            self.losses[first + games[index]] += loss
        });
    }
}
