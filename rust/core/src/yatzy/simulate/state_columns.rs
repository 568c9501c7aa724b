//! One player's state and total in each game of a tile.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::games::{Column, TILE};
use super::turn_columns::TurnColumns;
use crate::yatzy::game::rows::Rows;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::{Result, memory};

/// What a write pays: by whether it follows the turn's first roll, then by row, then by roll.
pub struct Payments(Vec<u16>);

/// Marks a payment that depends on the state, because the dice may be a joker.
const BY_STATE: u16 = u16::MAX;

impl Payments {
    pub fn new(rules: &Rules) -> Result<Self> {
        let payment = |(roll, &ending): (usize, &u16)| {
            let may_be_joker = rules.alike_row != 0 && rules.hand.alike_face(roll).is_some();
            if may_be_joker { BY_STATE } else { rules.endings[usize::from(ending)].points }
        };
        let rows = [false, true].into_iter().flat_map(|first| &rules.scoring(first).endings);
        memory::collect(rows.flat_map(|endings| endings.iter().enumerate().map(payment))).map(Self)
    }

    #[inline(always)]
    fn place(rules: &Rules, first_roll: bool, row: usize, roll: u16) -> u16 {
        let rows = u16::from(first_roll & rules.rewards_first_roll()) * rules.row_count() as u16;
        (rows + row as u16) * rules.hand.rolls() as u16 + roll
    }
}

#[derive(Clone)]
pub struct StateColumns {
    start: ScoredState,
    games: usize,
    filled: Column<Rows>,
    upper: Column<u16>,
    armed: Column<bool>,
    saved_rolls: Column<u8>,
    /// The points since the start, without the upper bonus, which is derived from `upper` when
    /// needed.
    paid: Column<u16>,
}

impl StateColumns {
    pub fn new(start: ScoredState, games: usize) -> Self {
        let State { filled, upper, armed, saved_rolls } = start.state;
        Self {
            start,
            games,
            filled: [filled; TILE],
            upper: [upper; TILE],
            armed: [armed; TILE],
            saved_rolls: [saved_rolls; TILE],
            paid: [0; TILE],
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.games.min(TILE)
    }

    #[inline(always)]
    pub fn state(&self, game: usize) -> State {
        State {
            filled: self.filled[game],
            upper: self.upper[game],
            armed: self.armed[game],
            saved_rolls: self.saved_rolls[game],
        }
    }

    pub fn iter(&self, rules: &Rules) -> impl ExactSizeIterator<Item = ScoredState> {
        (0..self.len()).map(|game| {
            let state = self.state(game);
            let bonus = state.bonus_since(rules, self.start.state);
            ScoredState { state, total: self.start.total.saturating_add(self.paid[game] + bonus) }
        })
    }

    /// Makes the write that ended each game's turn.
    #[inline(never)]
    #[simd]
    pub fn write<S: Simd>(
        &mut self,
        _: S,
        rules: &Rules,
        payments: &Payments,
        turns: &TurnColumns,
    ) {
        let row = |game: usize| turns.actions[game].row();
        let rolls_left = |state: State, game: usize| {
            (state.most_rolls_left(rules) + 1).saturating_sub(turns.throws[game])
        };
        let (mut places, mut points) = ([0; TILE], [0; TILE]);
        for (game, place) in places.iter_mut().enumerate() {
            *place = Payments::place(rules, turns.throws[game] == 1, row(game), turns.rolls[game]);
        }
        for game in 0..self.len() {
            points[game] = payments.0[usize::from(places[game])];
            if points[game] == BY_STATE {
                let state = self.state(game);
                let ending = state.ending(
                    rules,
                    turns.rolls[game].into(),
                    row(game),
                    rolls_left(state, game),
                );
                let ending = rules.endings[ending.expect("a policy holds only legal moves")];
                points[game] = ending.points;
                self.paid[game] += state.payment(ending) - ending.points;
            }
        }
        for (game, &points) in points.iter().enumerate() {
            let (state, transition) = (self.state(game), rules.transition(row(game), points));
            let State { filled, upper, armed, saved_rolls } =
                state.saving(rules, rolls_left(state, game)).apply(rules, transition);
            (self.filled[game], self.upper[game]) = (filled, upper);
            (self.armed[game], self.saved_rolls[game]) = (armed, saved_rolls);
            self.paid[game] += points;
        }
    }
}
