//! A forecast for every state, by backward induction.
//!
//! A state's forecast mixes those of the states that Expert's turn can lead to, each shifted by the
//! points gained. In the last turns it also allows for a player who aims at the points that they
//! need. A forecast's length depends only on the rules and the state, so the table's size is known
//! in advance.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::forecast::{CERTAIN, CHUNK, COARSE_STRIDE, Chunk, Forecast, Mixture, rounded};
use crate::dice::FACES;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::forward_pass::{ForwardPass, Outcome};
use crate::yatzy::search::policy_search::PolicySearch;
use crate::yatzy::search::terminal::{Allowed, TerminalValues};
use crate::yatzy::search::turn::Turn;
use crate::{Error, Result, Runner, memory};

/// With more turns left than this, a forecast is coarse.
const FINE_TURNS: usize = 3;
/// With this many turns left or fewer, a forecast is *aimed*: moved from Expert's chance of each
/// number of points towards the best chance that any play has. A third such turn would cost several
/// solves, for little gain.
const AIMED_TURNS: usize = 2;
/// How far an aimed forecast moves. It is not all the way, as a player seldom knows just what is
/// needed.
const AIM: f32 = 2.0 / 3.0;
/// The states that a thread takes at a time.
const SLICE: usize = 128;

/// Where a state's chunks lie among those of its turn.
#[derive(Clone, Copy, Default)]
struct Place {
    start: u32,
    len: u16,
    turns_left: u16,
}

pub struct Table {
    /// By state number.
    places: Vec<Place>,
    /// By turns left.
    turns: Vec<Vec<Chunk>>,
}

impl Table {
    pub fn bytes_needed(rules: &Rules, space: &StateSpace) -> usize {
        let (states, stands_for) = space.sample();
        let chunks: usize = states.map(|state| chunks_for(rules, state)).sum();
        (chunks as f64 * stands_for) as usize * size_of::<Chunk>()
            + space.len() * size_of::<Place>()
    }

    pub fn bytes(&self) -> usize {
        let chunks: usize = self.turns.iter().map(Vec::len).sum();
        chunks * size_of::<Chunk>() + size_of_val(self.places.as_slice())
    }

    /// Makes a forecast for every state in `space`, which `expert` must cover.
    pub fn new(runner: &Runner, expert: &Level, space: &StateSpace) -> Result<Self> {
        let rules = expert.rules();
        let places = memory::filled(space.len(), Place::default())?;
        let mut table = Self { places, turns: vec![Vec::new()] };
        let mut done = 0;
        for turns_left in 1..=space.root.turns_left(rules) {
            let mut states = space.with_filled(rules.row_count() - turns_left)?;
            if rules.saves_rolls && turns_left <= AIMED_TURNS {
                // States that differ only in their saved rolls share one search.
                states.sort_by_key(|&state| space.number(state.saving(rules, 0)));
            }
            let runner = runner.part(done..done + states.len(), space.len());
            let len = table.place(rules, space, &states)?;
            let mut chunks = memory::with_capacity(len)?;
            memory::grow(&runner.part(0..0, 1), &mut chunks, len, [0; CHUNK])?;
            let job = Job { table: &table, expert, space };
            dispatch!(runner.isa.level, simd => job.fill(simd, &runner, &states, &mut chunks))?;
            table.turns.push(chunks);
            done += states.len();
        }
        Ok(table)
    }

    /// Gives each state of the next turn a place, end to end, and returns the total number of
    /// chunks.
    fn place(&mut self, rules: &Rules, space: &StateSpace, states: &[State]) -> Result<usize> {
        let (mut end, turns_left) = (0, self.turns.len() as u16);
        for &state in states {
            let start = u32::try_from(end).map_err(|_| Error::OutOfMemory)?;
            let len = chunks_for(rules, state);
            self.places[space.number(state)] = Place { start, len: len as u16, turns_left };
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

/// The length of a state's forecast. A coarse one leaves out unlikely numbers of extra payments.
fn chunks_for(rules: &Rules, state: State) -> usize {
    let (turns, most) = (state.turns_left(rules), usize::from(state.most_to_come(rules)));
    if turns <= FINE_TURNS {
        return most.div_ceil(CHUNK);
    }
    let can_pay = state.armed || state.open(rules) & rules.alike_row != 0;
    // Saved rolls can make any number of them likely.
    let possible =
        if can_pay && !rules.saves_rolls { turns - usize::from(!state.armed) } else { 0 };
    let likely = likely_alike(rules, turns).saturating_sub(usize::from(!state.armed));
    let left_out = possible.saturating_sub(likely) * usize::from(rules.extra);
    // Each coarse turn after this one can round the points up by a stride.
    ((most - left_out).div_ceil(COARSE_STRIDE) + (turns - 1 - FINE_TURNS)).div_ceil(CHUNK)
}

/// How many of some turns could plausibly end with all the dice alike: the mean plus three standard
/// deviations. The mean is overestimated, by adding up the chances of all six faces.
fn likely_alike(rules: &Rules, turns: usize) -> usize {
    let power = |base: f64, times: usize| std::iter::repeat_n(base, times).product::<f64>();
    let one_die = 1.0 - power(1.0 - 1.0 / FACES as f64, rules.rolls.into());
    let mean = (turns * FACES) as f64 * power(one_die, rules.dice());
    (mean + 3.0 * mean.sqrt() + 0.5) as usize
}

/// What the threads share while they compute one turn's forecasts.
struct Job<'j> {
    /// It has the forecasts of all later turns.
    table: &'j Table,
    expert: &'j Level,
    space: &'j StateSpace,
}

impl Job<'_> {
    fn fill<S: Simd>(
        &self,
        simd: S,
        runner: &Runner,
        states: &[State],
        mut chunks: &mut [Chunk],
    ) -> Result<()> {
        let rules = self.expert.rules();
        let slices = states.chunks(SLICE).map(|states| {
            let len = states.iter().map(|&state| self.len(state)).sum();
            (states, chunks.split_off_mut(..len).unwrap_or_default())
        });
        let scratch = || Ok((PolicySearch::new(simd, rules)?, ForwardPass::new(simd, rules)?));
        runner.for_each_with(slices, scratch, |(search, forward), (states, mut chunks)| {
            self.follow_expert(simd, search, forward, states, chunks)?;
            if self.table.turns.len() <= AIMED_TURNS {
                for group in states.chunk_by(|a, b| a.saving(rules, 0) == b.saving(rules, 0)) {
                    let len = group.len() * self.len(group[0]);
                    let chunks = chunks.split_off_mut(..len).unwrap_or_default();
                    self.aim(simd, &mut search.turn, group, chunks.as_flattened_mut());
                }
            }
            Ok(())
        })
    }

    #[inline(always)]
    fn len(&self, state: State) -> usize {
        self.table.places[self.space.number(state)].len.into()
    }

    #[inline(always)]
    fn forecast(&self, state: State) -> Forecast<'_> {
        self.table.get(self.space.number(state))
    }

    /// Mixes the forecasts of the states that Expert's turn can lead to.
    #[simd]
    fn follow_expert<S: Simd>(
        &self,
        simd: S,
        search: &mut PolicySearch<S>,
        forward: &mut ForwardPass<S>,
        states: &[State],
        mut chunks: &mut [Chunk],
    ) -> Result<()> {
        let (rules, turns_left) = (self.expert.rules(), self.table.turns.len());
        let (merged, mut mixture) =
            (stride(turns_left) / stride(turns_left - 1), Mixture::default());
        for outcomes in
            self.expert.outcomes(search, forward, states)?.chunk_by(|a, b| a.from == b.from)
        {
            let state = states[outcomes[0].from as usize];
            let ending = |outcome: &Outcome| rules.endings[usize::from(outcome.ending)];
            let route = |outcome: &Outcome| {
                (ending(outcome).transition, state.saving(rules, outcome.rolls_left).saved_rolls)
            };
            for outcomes in outcomes.chunk_by(|a, b| route(a) == route(b)) {
                let transition = rules.transitions[usize::from(ending(&outcomes[0]).transition)];
                let (after, bonus) =
                    state.saving(rules, outcomes[0].rolls_left).after_transition(rules, transition);
                let gain = |outcome: &Outcome| {
                    (state.payment(ending(outcome)) + bonus, outcome.chance as f32)
                };
                mixture.add(self.forecast(after), outcomes.iter().map(gain));
            }
            let chunks = chunks.split_off_mut(..self.len(state)).unwrap_or_default();
            mixture.store(simd, merged, chunks.as_flattened_mut())?;
        }
        Ok(())
    }

    /// Moves Expert's chance of passing each number of points towards the best chance that any play
    /// has. Each lane is one number of points.
    ///
    /// The states differ only in their saved rolls, and `values` has their forecasts in order.
    #[simd]
    fn aim<S: Simd>(&self, simd: S, turn: &mut Turn<S>, states: &[State], values: &mut [u16]) {
        let (rules, len) = (turn.rules, values.len() / states.len());
        let (fewest, most) = (states[0].saved_rolls, states[states.len() - 1]);
        let allowed = Allowed::by_state(simd, rules, most);
        // By rolls saved and then by ending, the forecast after it and the points that it adds.
        let mut onward = Vec::new();
        for state in most.each_saving(rules) {
            let mut by_ending = vec![(Forecast::EMPTY, 0); rules.endings.len()];
            for ending in rules.endings_in(allowed.rows) {
                let (after, gain) = state.after(rules, rules.endings[ending]);
                by_ending[ending] = (self.forecast(after), gain as isize);
            }
            onward.push(by_ending);
        }
        for first in (0..len).step_by(S::f64s::LEN) {
            turn.expected_by_saved_rolls(
                most.saved_rolls,
                #[inline(always)]
                |terminal: &mut TerminalValues<S>, rolls_left| {
                    let onward = &onward[usize::from(rolls_left)];
                    terminal.set(
                        allowed,
                        #[inline(always)]
                        |ending, _| {
                            let (after, gain) = onward[ending];
                            let beyond = |lane| after.beyond((first + lane) as isize - gain).into();
                            S::f64s::from_fn(simd, beyond)
                        },
                    );
                },
                #[inline(always)]
                |saved_rolls, chances| {
                    let Some(place) = saved_rolls.checked_sub(fewest) else { return };
                    let values = &mut values[usize::from(place) * len + first..];
                    for (value, &chance) in values.iter_mut().zip(chances.as_slice()) {
                        *value = rounded(
                            chance as f32 * CERTAIN * AIM + f32::from(*value) * (1.0 - AIM),
                        );
                    }
                },
            );
            // Chances only fall from here on, so once they round to zero the rest do too.
            let end = first + S::f64s::LEN;
            if values.chunks(len).all(|forecast| forecast[end - 1] == 0) {
                values.chunks_mut(len).for_each(|forecast| forecast[end..].fill(0));
                break;
            }
        }
    }
}
