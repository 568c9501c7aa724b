//! A level's policies for one turn of many games: one for each card that some game holds.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::games::TILE;
use super::tile::{Judge, Lookups, Side, Tile};
use super::turn_columns::Policies;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Result, Runner, bits, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 256;
/// Bounds the memory of one turn's policies.
const MOST_BYTES: usize = 192 << 20;
const WORD: usize = u64::BITS as usize;

/// Which of 64 cards have a policy, and how many cards before them do.
#[derive(Clone, Copy, Default)]
struct Planned {
    states: u64,
    before: u32,
}

pub struct PolicyTable<'l> {
    pub level: &'l Level,
    /// A bit for each card's number: whether a game will hold it next turn.
    wanted: Vec<AtomicU64>,
    planned: Vec<Planned>,
    layout: Layout,
    /// In order of card number.
    policies: Vec<u8>,
}

impl<'l> PolicyTable<'l> {
    pub fn new(level: &'l Level) -> Result<Self> {
        let words = level.space().len().div_ceil(WORD);
        Ok(Self {
            level,
            wanted: memory::collect((0..words).map(|_| AtomicU64::new(0)))?,
            planned: memory::filled(words, Planned::default())?,
            layout: Layout::new(level.rules(), []),
            policies: Vec::new(),
        })
    }

    /// The most games that it should serve at once, if their policies could take too much memory.
    pub fn capacity(&self) -> Option<usize> {
        let space = &self.level.solution.space;
        let (states, stands_for) = space.sample();
        let states: Vec<_> = states.collect();
        let mut by_turn = vec![0.0; self.level.rules().row_count() + 1];
        states.iter().for_each(|state| by_turn[state.filled.count_ones() as usize] += stands_for);
        let most_policies = MOST_BYTES / Layout::new(self.level.rules(), states).policy_len();
        by_turn.iter().any(|&states| states > most_policies as f64).then_some(most_policies)
    }

    /// Gets ready for new games.
    pub fn clear(&self) {
        self.wanted.iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Numbers a side's cards, and notes that they want a policy.
    #[inline(always)]
    pub fn register(&self, Side { columns, numbers }: &mut Side) {
        for (game, number) in numbers[..columns.len()].iter_mut().enumerate() {
            *number = self.level.solution.space.number(columns.state(game));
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
    pub fn write_policies<S: Simd>(&mut self, simd: S, runner: &Runner) -> Result<()> {
        let level = self.level;
        // In order of number, neighbours share most of their open rows, which shortens the search.
        let mut states = Vec::new();
        for (word, (wanted, planned)) in self.wanted.iter_mut().zip(&mut self.planned).enumerate() {
            *planned =
                Planned { states: std::mem::take(wanted.get_mut()), before: states.len() as u32 };
            for bit in bits::ones(planned.states) {
                memory::push(&mut states, level.solution.space.state(word * WORD + bit))?;
            }
        }
        let layout = Layout::new(level.rules(), states.iter().copied());
        let len = states.len() * layout.policy_len();
        if self.policies.capacity() < len {
            // The old policies are not worth copying, and the next turns will want more room yet.
            self.policies = Vec::new();
            self.policies = memory::with_capacity(len + len / 2)?;
        }
        memory::grow(runner, &mut self.policies, len, 0)?;
        self.layout = layout;
        runner.for_each_with(
            states.chunks(SLICE).zip(self.policies[..len].chunks_mut(SLICE * layout.policy_len())),
            || PolicySearch::new(simd, level.rules()),
            |search, (states, policies)| {
                level.write_policies(search, states, layout, policies);
                Ok(())
            },
        )
    }

    /// Plays one seat's turn in every game of a tile.
    #[simd]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        lookups: &Lookups,
        tile: &mut Tile,
        seat: usize,
        judge: Option<&mut Judge<S>>,
    ) {
        let (side, mut numbers) = (&tile.sides[seat], [0; TILE]);
        for (policy, number) in numbers.iter_mut().zip(&side.numbers[..side.columns.len()]) {
            let Planned { states, before } = self.planned[number / WORD];
            *policy = before + (states & ((1 << (number % WORD)) - 1)).count_ones();
        }
        let policies = Policies { layout: self.layout, bytes: &self.policies, numbers: &numbers };
        tile.play_turn(simd, lookups, seat, policies, judge);
        self.register(&mut tile.sides[seat]);
    }
}
