//! Games played side by side in plain loops, so that their cache misses overlap and few branches
//! are mispredicted.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::dice_buffer::DiceBuffer;
use super::games::{Column, TILE};
use super::roll_table::RollTable;
use super::state_columns::{Payments, StateColumns};
use super::turn_columns::{Policies, TurnColumns};

use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result, memory};

/// A game's rules, with the look-up tables that tiles play it by.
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

/// The level by whose values each move's loss is measured, and its workspace.
pub type Judge<'j, S> = (&'j Level, Turn<'j, S>);

/// One player's part of a tile's games.
pub struct Side {
    pub columns: StateColumns,
    /// Each state's number, if the player's policies are shared between games.
    pub numbers: Column<usize>,
    /// The numbers whose policies must be computed before the next turn.
    pub requests: Vec<usize>,
}

/// Up to [`TILE`] games that are all at the same turn.
#[derive(Default)]
pub struct Tile {
    pub dice: DiceBuffer,
    /// In order of play.
    pub sides: Vec<Side>,
    /// The points that each game's moves gave up; empty unless there is a judge.
    pub losses: Vec<f64>,
    /// The luck of the player who starts each game; empty unless it is counted.
    pub luck: Vec<f64>,
    /// By game and seat, the forecasts that an early Champion has switched to; empty until then.
    pub late_tables: Vec<[Champion; 2]>,
}

impl Tile {
    /// Gives every player in so many new games the same start.
    pub fn start(&mut self, start: ScoredState, players: usize, games: usize) -> Result<()> {
        self.late_tables.clear();
        self.sides.clear();
        self.sides.try_reserve_exact(players)?;
        self.sides.resize_with(players, || Side {
            columns: StateColumns::new(start, games),
            numbers: [0; TILE],
            requests: Vec::new(),
        });
        Ok(())
    }

    /// Builds each game's forecasts for an early Champion, if the games have just become late enough.
    pub fn build_late_tables(&mut self, isa: Isa, champion: &Champion) -> Result<()> {
        for game in self.late_tables.len()..self.sides[0].columns.len() {
            let states = [0, 1].map(|seat| self.sides[seat].columns.state(game));
            let Some(tables) = champion.late_tables(isa, states)? else { break };
            memory::push(&mut self.late_tables, tables)?;
        }
        Ok(())
    }

    pub fn scored_states(
        &self,
        rules: &Rules,
        seat: usize,
    ) -> impl ExactSizeIterator<Item = ScoredState> {
        self.sides[seat].columns.iter(rules)
    }

    /// Prefetches what a seat's next turn will read.
    #[inline(always)]
    pub fn prefetch(&self, lookups: &Lookups, seat: usize) {
        memory::prefetch_all(&self.sides[seat..=seat]);
        self.dice.prefetch(lookups.rules.rolls.into());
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
        let mut turns = TurnColumns::new(self.sides[seat].columns.len());
        for throw in 0.. {
            if turns.have_ended() {
                break;
            }
            if rules.hand.is_wider_than_the_stream() {
                turns.throw_first_five(roll_table, &mut self.dice);
            }
            turns.throw(simd, roll_table, &mut self.dice, policies, throw);
            if let Some(judge) = &mut judge {
                self.charge(judge, seat, &turns, throw as u8);
            }
        }
        self.sides[seat].columns.write(simd, rules, payments, &turns);
    }

    /// Adds the loss of each move that was made after a throw to its game's losses.
    #[cold]
    fn charge<S: Simd>(
        &mut self,
        (judge, turn): &mut Judge<S>,
        seat: usize,
        turns: &TurnColumns,
        throw: u8,
    ) {
        let rules = judge.rules();
        let games: Vec<_> =
            (0..self.losses.len()).filter(|&game| turns.throws[game] > throw).collect();
        let decision = |&game: &usize| {
            let state = self.sides[seat].columns.state(game);
            let dice = rules.hand.faces_of(turns.rolls[game].into());
            Decision { state, dice, rolls_left: state.most_rolls_left(rules) - throw }
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| turns.actions[game]).collect();
        judge.judge(turn, &decisions, &made, |index, loss| self.losses[games[index]] += loss);
    }
}
