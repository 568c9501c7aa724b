//! A level's plans for one turn of many games: one for each card that some game holds.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use fearless_simd::prelude::*;

use super::tile::{Judge, TILE, Tile};
use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::{BLANK, Planner, Stage};
use crate::{Result, Runner, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 256;

pub struct Playbook<'l> {
    level: &'l Level,
    /// By card number, whether a game will hold it next turn.
    wanted: Vec<AtomicBool>,
    /// By card number, where its plan starts.
    starts: Vec<u32>,
    plans: Vec<Stage>,
}

impl<'l> Playbook<'l> {
    pub fn new(level: &'l Level) -> Result<Self> {
        let cards = level.solution.states.len();
        let wanted = memory::collect((0..cards).map(|_| AtomicBool::new(false)))?;
        Ok(Self { level, wanted, starts: memory::filled(cards, 0)?, plans: Vec::new() })
    }

    /// Plans the turn for the empty card, or else for the cards that the last turn led to.
    pub fn plan<S: Simd>(&mut self, simd: S, runner: &Runner, first_turn: bool) -> Result<()> {
        let (level, rolls) = (self.level, self.level.rules().rolls);
        let states = &level.solution.states;
        if first_turn {
            self.wanted.fill_with(AtomicBool::default);
            *self.wanted[states.number(Card::default())].get_mut() = true;
        }
        // In order of number, neighbours share most of their open rows, which shortens the search.
        let mut cards = Vec::new();
        for (number, wanted) in self.wanted.iter_mut().enumerate() {
            if *wanted.get_mut() {
                *wanted.get_mut() = false;
                self.starts[number] = (cards.len() * rolls) as u32;
                memory::push(&mut cards, states.card(number))?;
            }
        }
        let stages = self.plans.len().max(cards.len() * rolls);
        memory::resize(&mut self.plans, stages, BLANK)?;
        runner.for_each_with(
            cards.chunks(SLICE).zip(self.plans[..cards.len() * rolls].chunks_mut(SLICE * rolls)),
            || Planner::new(simd, level.rules()),
            |planner, (cards, plans)| {
                level.plan(simd, planner, cards, plans);
                Ok(())
            },
        )
    }

    /// Plays one seat's turn in every game of a tile.
    pub fn play<S: Simd>(
        &self,
        rules: &Rules,
        tile: &mut Tile,
        seat: usize,
        judge: Option<&mut Judge<S>>,
    ) {
        let states = &self.level.solution.states;
        let mut starts = [0; TILE];
        for (start, seat) in starts.iter_mut().zip(tile.seats(seat)) {
            *start = self.starts[states.number(seat.card)];
        }
        tile.play_turn(rules, seat, &self.plans, &starts, judge);
        for seat in tile.seats(seat) {
            // Reading first keeps the threads from fighting over the common cards' cache lines.
            let wanted = &self.wanted[states.number(seat.card)];
            if !wanted.load(Relaxed) {
                wanted.store(true, Relaxed);
            }
        }
    }
}
