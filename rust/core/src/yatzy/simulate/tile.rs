//! A few games played side by side, so that their cache misses overlap and no branch is guessed.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::dice_buffer::DiceBuffer;
use super::games::{Column, Games, TILE};
use super::roll_table::RollTable;
use super::state_columns::{Payments, StateColumns};
use super::turn_columns::{Policies, TurnColumns};
use crate::dice::Key;
use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::players::champion::Turns;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::Turn;
use crate::{Result, memory};

/// A game's rules, with the look-ups by which tiles play it.
pub struct Lookups<'r> {
    rules: &'r Rules,
    roll_table: RollTable,
    payments: Payments,
}

impl<'r> Lookups<'r> {
    pub fn new(rules: &'r Rules) -> Result<Self> {
        Ok(Self { rules, roll_table: RollTable::new(rules.hand)?, payments: Payments::new(rules)? })
    }
}

/// The level whose opinion of each move is counted, and its workspace.
pub type Judge<'j, S> = (&'j Level, Turn<'j, S>);

/// One player's side of a tile's games.
#[derive(Clone)]
pub struct Side {
    pub columns: StateColumns,
    /// Each card's number in the player's playbook, if there is one.
    pub numbers: Column<usize>,
}

#[derive(Clone, Default)]
pub struct Tile {
    deal: DiceBuffer,
    /// In order of play.
    pub sides: Vec<Side>,
    losses: Vec<f64>,
    /// The seats as far as their luck has been counted.
    counted: [Vec<ScoredState>; 2],
    luck: Vec<f64>,
}

impl Tile {
    /// Starts new games from a card for each player, and makes their first `rolls` rolls.
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        key: &Key,
        games: Games,
        (start, players): (ScoredState, usize),
        rolls: usize,
        judged: bool,
    ) -> Result<()> {
        let count = games.count as usize;
        let side = Side { columns: StateColumns::new(start, count), numbers: [0; TILE] };
        self.sides.clear();
        self.sides.try_reserve_exact(players)?;
        self.sides.resize(players, side);
        memory::refill(&mut self.losses, if judged { count } else { 0 }, 0.0)?;
        self.deal.renew(simd, key, games, rolls)
    }

    pub fn scored_states(
        &self,
        rules: &Rules,
        seat: usize,
    ) -> impl ExactSizeIterator<Item = ScoredState> {
        self.sides[seat].columns.iter(rules)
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
        rules: &Rules,
        seat: usize,
        start: Option<ScoredState>,
        luck_of: impl FnOnce(Turns) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let after = memory::collect(self.scored_states(rules, seat))?;
        if let Some(start) = start {
            memory::refill(&mut self.luck, after.len(), 0.0)?;
            for counted in &mut self.counted {
                memory::refill(counted, after.len(), start)?;
            }
        }
        let (before, rivals) = (&self.counted[seat], &self.counted[1 - seat]);
        let turns = luck_of(Turns { before, after: &after, rivals })?;
        let sign = if seat == 0 { 1.0 } else { -1.0 };
        self.luck.iter_mut().zip(turns).for_each(|(luck, turn)| *luck += sign * turn);
        self.counted[seat] = after;
        Ok(())
    }

    /// Starts to fetch what a seat's next turn will read.
    #[inline(always)]
    pub fn prefetch(&self, lookups: &Lookups, seat: usize) {
        memory::prefetch_all(&self.sides[seat..=seat]);
        self.deal.prefetch(lookups.rules.rolls.into());
    }

    /// Plays one seat's turn in each game.
    #[inline(never)]
    #[simd]
    pub fn play_turn<S: Simd>(
        &mut self,
        simd: S,
        Lookups { rules, roll_table, payments }: &Lookups,
        seat: usize,
        policies: Policies,
        mut judge: Option<&mut Judge<S>>,
    ) {
        let mut hands = TurnColumns::new(self.sides[seat].columns.len());
        for throw in 0..policies.layout.throws {
            if hands.have_ended() {
                break;
            }
            if rules.hand.is_wider_than_the_stream() {
                hands.throw_first_five(roll_table, &mut self.deal);
            }
            hands.throw(simd, roll_table, &mut self.deal, policies, throw);
            if let Some(judge) = &mut judge {
                self.charge(judge, seat, &hands, throw as u8);
            }
        }
        self.sides[seat].columns.write(simd, rules, payments, &hands);
    }

    /// Adds what the moves made after a throw give up to their games' losses.
    #[cold]
    fn charge<S: Simd>(
        &mut self,
        (judge, turn): &mut Judge<S>,
        seat: usize,
        hands: &TurnColumns,
        throw: u8,
    ) {
        let rules = judge.rules();
        let games: Vec<_> =
            (0..self.losses.len()).filter(|&game| hands.throws[game] > throw).collect();
        let decision = |&game: &usize| {
            let state = self.sides[seat].columns.state(game);
            let dice = rules.hand.faces_of(hands.rolls[game].into());
            Decision { state, dice, rolls_left: state.most_rolls_left(rules) - throw }
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| hands.actions[game]).collect();
        judge.judge(turn, &decisions, &made, |index, loss| self.losses[games[index]] += loss);
    }
}
