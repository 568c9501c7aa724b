//! A level's plans for one turn of many games: one for each card that some game holds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::games::TILE;
use super::hands::Plans;
use super::tile::{Judge, Rulebook, Side, Tile};
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::{Result, Runner, bits, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 256;
/// Bounds the memory of one turn's plans.
const MOST_BYTES: usize = 192 << 20;
const WORD: usize = u64::BITS as usize;

/// Which of 64 cards have a plan, and how many cards before them do.
#[derive(Clone, Copy, Default)]
struct Planned {
    cards: u64,
    before: u32,
}

pub struct Playbook<'l> {
    pub level: &'l Level,
    /// A bit for each card's number: whether a game will hold it next turn.
    wanted: Vec<AtomicU64>,
    planned: Vec<Planned>,
    layout: Layout,
    /// In order of card number.
    plans: Vec<u8>,
}

impl<'l> Playbook<'l> {
    pub fn new(level: &'l Level) -> Result<Self> {
        let words = level.solution.states.len().div_ceil(WORD);
        Ok(Self {
            level,
            wanted: memory::collect((0..words).map(|_| AtomicU64::new(0)))?,
            planned: memory::filled(words, Planned::default())?,
            layout: Layout::new(level.rules(), []),
            plans: Vec::new(),
        })
    }

    /// The most games that it should serve at once, if their plans could take too much memory.
    pub fn capacity(&self) -> Option<usize> {
        let states = &self.level.solution.states;
        let (cards, stands_for) = states.sample();
        let cards: Vec<_> = cards.collect();
        let mut by_turn = vec![0.0; self.level.rules().row_count() + 1];
        cards.iter().for_each(|card| by_turn[card.filled.count_ones() as usize] += stands_for);
        let most_plans = MOST_BYTES / Layout::new(self.level.rules(), cards).plan_len();
        by_turn.iter().any(|&cards| cards > most_plans as f64).then_some(most_plans)
    }

    /// Gets ready for new games.
    pub fn clear(&self) {
        self.wanted.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Numbers a side's cards, and notes that they want a plan.
    #[inline(always)]
    pub fn register(&self, Side { seats, numbers }: &mut Side) {
        for (game, number) in numbers[..seats.len()].iter_mut().enumerate() {
            *number = self.level.solution.states.number(seats.card(game));
            self.want(*number);
        }
    }

    #[inline(always)]
    fn want(&self, number: usize) {
        let (word, bit) = (&self.wanted[number / WORD], 1 << (number % WORD));
        // Reading first keeps the threads from fighting over the common cards' cache lines.
        if word.load(Relaxed) & bit == 0 {
            word.fetch_or(bit, Relaxed);
        }
    }

    /// Plans the turn for the cards that the games now hold.
    pub fn plan<S: Simd>(&mut self, simd: S, runner: &Runner) -> Result<()> {
        let level = self.level;
        // In order of number, neighbours share most of their open rows, which shortens the search.
        let mut cards = Vec::new();
        for (word, (wanted, planned)) in self.wanted.iter_mut().zip(&mut self.planned).enumerate() {
            *planned =
                Planned { cards: std::mem::take(wanted.get_mut()), before: cards.len() as u32 };
            for bit in bits::ones(planned.cards) {
                memory::push(&mut cards, level.solution.states.card(word * WORD + bit))?;
            }
        }
        let layout = Layout::new(level.rules(), cards.iter().copied());
        let len = cards.len() * layout.plan_len();
        if self.plans.capacity() < len {
            // The old plans are not worth copying, and the next turns will want more room yet.
            self.plans = Vec::new();
            self.plans = memory::with_capacity(len + len / 2)?;
        }
        memory::grow(runner, &mut self.plans, len, 0)?;
        self.layout = layout;
        runner.for_each_with(
            cards.chunks(SLICE).zip(self.plans[..len].chunks_mut(SLICE * layout.plan_len())),
            || Planner::new(simd, level.rules()),
            |planner, (cards, plans)| {
                level.plan(planner, cards, layout, plans);
                Ok(())
            },
        )
    }

    /// Plays one seat's turn in every game of a tile.
    #[simd]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        rulebook: &Rulebook,
        tile: &mut Tile,
        seat: usize,
        judge: Option<&mut Judge<S>>,
    ) {
        let (side, mut numbers) = (&tile.sides[seat], [0; TILE]);
        for (plan, number) in numbers.iter_mut().zip(&side.numbers[..side.seats.len()]) {
            let Planned { cards, before } = self.planned[number / WORD];
            *plan = before + (cards & ((1 << (number % WORD)) - 1)).count_ones();
        }
        let plans = Plans { layout: self.layout, bytes: &self.plans, numbers: &numbers };
        tile.play_turn(simd, rulebook, seat, plans, judge);
        self.register(&mut tile.sides[seat]);
    }
}
