//! A few games played side by side, so that their cache misses overlap and no branch is guessed.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::deal::Deal;
use super::games::{Column, Games, TILE};
use super::hands::{Hands, Plans};
use super::landings::Landings;
use super::seats::{Payments, Seats};
use crate::dice::Key;
use crate::yatzy::game::card::Seat;
use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::champion::Turns;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::Turn;
use crate::{Result, memory};

/// A game's rules, with the look-ups by which tiles play it.
pub struct Rulebook<'r> {
    rules: &'r Rules,
    landings: Landings,
    payments: Payments,
}

impl<'r> Rulebook<'r> {
    pub fn new(rules: &'r Rules) -> Result<Self> {
        Ok(Self { rules, landings: Landings::new(rules.hand)?, payments: Payments::new(rules)? })
    }
}

/// The level whose opinion of each move is counted, and its workspace.
pub type Judge<'j, S> = (&'j Level, Turn<'j, S>);

/// One player's side of a tile's games.
#[derive(Clone)]
pub struct Side {
    pub seats: Seats,
    /// Each card's number in the player's playbook, if there is one.
    pub numbers: Column<usize>,
}

#[derive(Clone, Default)]
pub struct Tile {
    deal: Deal,
    /// In order of play.
    pub sides: Vec<Side>,
    losses: Vec<f64>,
    /// The seats as far as their luck has been counted.
    counted: [Vec<Seat>; 2],
    luck: Vec<f64>,
}

impl Tile {
    /// Starts new games from a card for each player, and makes their first `rolls` rolls.
    pub fn deal<S: Simd>(
        &mut self,
        simd: S,
        key: &Key,
        games: Games,
        (start, players): (Seat, usize),
        rolls: usize,
        judged: bool,
    ) -> Result<()> {
        let count = games.count as usize;
        let side = Side { seats: Seats::new(start, count), numbers: [0; TILE] };
        self.sides.clear();
        self.sides.try_reserve_exact(players)?;
        self.sides.resize(players, side);
        memory::refill(&mut self.losses, if judged { count } else { 0 }, 0.0)?;
        self.deal.renew(simd, key, games, rolls)
    }

    pub fn seats(&self, rules: &Rules, seat: usize) -> impl ExactSizeIterator<Item = Seat> {
        self.sides[seat].seats.iter(rules)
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
        start: Option<Seat>,
        luck_of: impl FnOnce(Turns) -> Result<Vec<f64>>,
    ) -> Result<()> {
        let after = memory::collect(self.seats(rules, seat))?;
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
    pub fn prefetch(&self, rulebook: &Rulebook, seat: usize) {
        memory::prefetch_all(&self.sides[seat..=seat]);
        self.deal.prefetch(rulebook.rules.rolls.into());
    }

    /// Plays one seat's turn in each game.
    #[inline(never)]
    #[simd]
    pub fn play_turn<S: Simd>(
        &mut self,
        simd: S,
        Rulebook { rules, landings, payments }: &Rulebook,
        seat: usize,
        plans: Plans,
        mut judge: Option<&mut Judge<S>>,
    ) {
        let mut hands = Hands::new(self.sides[seat].seats.len());
        for throw in 0..plans.layout.throws {
            if hands.have_ended() {
                break;
            }
            if rules.hand.is_wider_than_the_stream() {
                hands.throw_first_five(landings, &mut self.deal);
            }
            hands.throw(simd, landings, &mut self.deal, plans, throw);
            if let Some(judge) = &mut judge {
                self.charge(judge, seat, &hands, throw as u8);
            }
        }
        self.sides[seat].seats.write(simd, rules, payments, &hands);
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
            let card = self.sides[seat].seats.card(game);
            let dice = rules.hand.faces_of(hands.rolls[game].into());
            Decision { card, dice, rolls_left: card.most_rolls_left(rules) - throw }
        };
        let decisions: Vec<_> = games.iter().map(decision).collect();
        let made: Vec<_> = games.iter().map(|&game| hands.actions[game]).collect();
        judge.judge(turn, &decisions, &made, |index, loss| self.losses[games[index]] += loss);
    }
}
