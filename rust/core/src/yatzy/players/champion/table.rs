//! A forecast for every card, worked back from the last turn.
//!
//! It is what Expert's turn adds, and then the forecast of the card that the turn leaves. In the
//! last turns it allows for a player who aims at what is needed. A card's length is fixed by the
//! rules, so the table's size is known before anything is solved.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::forecast::{CERTAIN, CHUNK, Chunk, Forecast, Mixture, rounded};
use crate::dice::FACES;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::flow::{Exit, Flow};
use crate::yatzy::search::planner::Planner;
use crate::yatzy::search::prices::{Allowed, Prices};
use crate::yatzy::search::turn::Turn;
use crate::{Error, Result, Runner, memory};

/// With more turns left than this, a forecast is coarse.
const FINE_TURNS: usize = 3;
const COARSE_STRIDE: usize = 7;
/// With this many turns left or fewer, a forecast moves from Expert's chances towards the best that
/// there are for each number of points. A third such turn costs several solves, for little gain.
const AIMED_TURNS: usize = 2;
/// How far it moves: not all the way, as a player seldom knows just what is needed.
const AIM: f32 = 2.0 / 3.0;
/// Cards in one thread's slice of the work.
const SLICE: usize = 128;

/// Where a card's chunks lie among those of its turn.
#[derive(Clone, Copy, Default)]
struct Place {
    start: u32,
    len: u16,
    turns_left: u16,
}

pub struct Table {
    /// By card number.
    places: Vec<Place>,
    /// By turns left.
    turns: Vec<Vec<Chunk>>,
}

impl Table {
    pub fn bytes_needed(rules: &Rules, states: &States) -> usize {
        let (cards, stands_for) = states.sample();
        let chunks: usize = cards.map(|card| chunks_for(rules, card)).sum();
        (chunks as f64 * stands_for) as usize * size_of::<Chunk>()
            + states.len() * size_of::<Place>()
    }

    pub fn bytes(&self) -> usize {
        let chunks: usize = self.turns.iter().map(Vec::len).sum();
        chunks * size_of::<Chunk>() + size_of_val(self.places.as_slice())
    }

    /// Covers the cards of Expert's solution.
    pub fn new(runner: &Runner, expert: &Level) -> Result<Self> {
        let (rules, states) = (expert.rules(), &expert.solution.states);
        let places = memory::filled(states.len(), Place::default())?;
        let mut table = Self { places, turns: vec![Vec::new()] };
        let mut done = 0;
        for turns_left in 1..=states.root.turns_left(rules) {
            let cards = states.with_filled(rules.row_count() - turns_left)?;
            let runner = runner.part(done..done + cards.len(), states.len());
            let len = table.place(expert, &cards)?;
            let mut chunks = memory::with_capacity(len)?;
            memory::grow(&runner.part(0..0, 1), &mut chunks, len, [0; CHUNK])?;
            let job = Job { table: &table, expert };
            dispatch!(runner.isa.level, simd => job.fill(simd, &runner, &cards, &mut chunks))?;
            table.turns.push(chunks);
            done += cards.len();
        }
        Ok(table)
    }

    /// Lays the next turn's cards end to end, and counts their chunks.
    fn place(&mut self, expert: &Level, cards: &[Card]) -> Result<usize> {
        let (mut end, turns_left) = (0, self.turns.len() as u16);
        for &card in cards {
            let start = u32::try_from(end).map_err(|_| Error::OutOfMemory)?;
            let len = chunks_for(expert.rules(), card);
            self.places[expert.solution.states.number(card)] =
                Place { start, len: len as u16, turns_left };
            end += len;
        }
        Ok(end)
    }

    #[inline(always)]
    pub fn get(&self, number: usize) -> Forecast<'_> {
        let Place { start, len, turns_left } = self.places[number];
        let chunks = &self.turns[usize::from(turns_left)][start as usize..][..len.into()];
        Forecast { stride: stride(turns_left.into()), chunks }
    }
}

#[inline(always)]
fn stride(turns_left: usize) -> usize {
    if turns_left <= FINE_TURNS { 1 } else { COARSE_STRIDE }
}

/// The length of a card's forecast. A coarse one leaves out unlikely numbers of extra payments.
fn chunks_for(rules: &Rules, card: Card) -> usize {
    let (turns, most) = (card.turns_left(rules), usize::from(card.most_to_come(rules)));
    if turns <= FINE_TURNS {
        return most.div_ceil(CHUNK);
    }
    let can_pay = card.armed || card.open(rules) & rules.alike_row != 0;
    let possible = if can_pay { turns - usize::from(!card.armed) } else { 0 };
    let likely = likely_alike(rules, turns).saturating_sub(usize::from(!card.armed));
    let left_out = possible.saturating_sub(likely) * usize::from(rules.extra);
    // Each coarse turn after this one can round the points up by a stride.
    ((most - left_out).div_ceil(COARSE_STRIDE) + (turns - 1 - FINE_TURNS)).div_ceil(CHUNK)
}

/// How many of some turns may well end with all the dice alike: three deviations over a bound on
/// the mean, which is that of chasing every face at once.
fn likely_alike(rules: &Rules, turns: usize) -> usize {
    let power = |base: f64, times: usize| std::iter::repeat_n(base, times).product::<f64>();
    let one_die = 1.0 - power(1.0 - 1.0 / FACES as f64, rules.rolls.into());
    let mean = (turns * FACES) as f64 * power(one_die, rules.dice());
    (mean + 3.0 * mean.sqrt() + 0.5) as usize
}

/// What the cards of one turn share.
struct Job<'j> {
    /// As far as the turn after this one.
    table: &'j Table,
    expert: &'j Level,
}

impl Job<'_> {
    fn fill<S: Simd>(
        &self,
        simd: S,
        runner: &Runner,
        cards: &[Card],
        mut chunks: &mut [Chunk],
    ) -> Result<()> {
        let rules = self.expert.rules();
        let slices = cards.chunks(SLICE).map(|cards| {
            let len = cards.iter().map(|&card| self.len(card)).sum();
            (cards, chunks.split_off_mut(..len).unwrap_or_default())
        });
        let scratch = || Ok((Planner::new(simd, rules)?, Flow::new(simd, rules)?));
        runner.for_each_with(slices, scratch, |(planner, flow), (cards, mut chunks)| {
            self.follow_expert(simd, planner, flow, cards, chunks)?;
            for &card in cards.iter().filter(|_| self.table.turns.len() <= AIMED_TURNS) {
                let chunks = chunks.split_off_mut(..self.len(card)).unwrap_or_default();
                self.aim(simd, &mut planner.turn, card, chunks.as_flattened_mut());
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn len(&self, card: Card) -> usize {
        self.table.places[self.expert.solution.states.number(card)].len.into()
    }

    #[inline(always)]
    fn forecast(&self, card: Card) -> Forecast<'_> {
        self.table.get(self.expert.solution.states.number(card))
    }

    /// Mixes the forecasts of the cards that Expert's turn can leave.
    #[simd]
    fn follow_expert<S: Simd>(
        &self,
        simd: S,
        planner: &mut Planner<S>,
        flow: &mut Flow<S>,
        cards: &[Card],
        mut chunks: &mut [Chunk],
    ) -> Result<()> {
        let (rules, turns_left) = (self.expert.rules(), self.table.turns.len());
        let (merged, mut mixture) =
            (stride(turns_left) / stride(turns_left - 1), Mixture::default());
        for exits in self.expert.exits(planner, flow, cards)?.chunk_by(|a, b| a.from == b.from) {
            let card = cards[exits[0].from as usize];
            let ending = |exit: &Exit| rules.endings[usize::from(exit.ending)];
            for exits in exits.chunk_by(|a, b| ending(a).step == ending(b).step) {
                let step = rules.steps[usize::from(ending(&exits[0]).step)];
                let (after, bonus) = card.after_step(rules, step);
                let gain = |exit: &Exit| (card.payment(ending(exit)) + bonus, exit.chance as f32);
                mixture.add(self.forecast(after), exits.iter().map(gain));
            }
            let chunks = chunks.split_off_mut(..self.len(card)).unwrap_or_default();
            mixture.store(simd, merged, chunks.as_flattened_mut())?;
        }
        Ok(())
    }

    /// Moves Expert's chances towards the best, with a number of points to pass in each lane.
    #[simd]
    fn aim<S: Simd>(&self, simd: S, turn: &mut Turn<S>, card: Card, values: &mut [u16]) {
        let (rules, lanes, len) = (turn.rules, S::f64s::LEN, values.len());
        let allowed = Allowed::by_card(simd, rules, card);
        let mut onward = vec![(Forecast { stride: 1, chunks: &[] }, 0); rules.endings.len()];
        for ending in rules.endings_in(allowed.rows) {
            let (after, gain) = card.after(rules, rules.endings[ending]);
            onward[ending] = (self.forecast(after), gain as isize);
        }
        for (values, first) in values.chunks_mut(lanes).zip((0..len as isize).step_by(lanes)) {
            let chances = turn.expected(
                #[inline(always)]
                |prices: &mut Prices<S>, _| {
                    prices.set(
                        allowed,
                        #[inline(always)]
                        |ending, _| {
                            let (after, gain) = onward[ending];
                            let beyond = |lane| after.beyond(first + lane as isize - gain).into();
                            S::f64s::from_fn(simd, beyond)
                        },
                    );
                },
            );
            for (value, &chance) in values.iter_mut().zip(chances.as_slice()) {
                *value = rounded(chance as f32 * CERTAIN * AIM + f32::from(*value) * (1.0 - AIM));
            }
            if values.ends_with(&[0]) {
                break;
            }
        }
    }
}
