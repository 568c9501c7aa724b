//! The exact distribution of a level's final total, computed forwards one turn at a time.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::forward::{Parts, SLICE, Write, outcomes_of};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::forward_pass::Outcome;
use crate::{Result, Runner, memory};

/// How a level's games come out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Distribution {
    /// The chance of each total, from 0 up.
    pub pmf: Vec<f64>,
    /// The chance of each number of extra payments for jokers still to come, from 0 up.
    pub extras: Vec<f64>,
    /// Where the remaining points come from.
    pub parts: Parts,
}

/// A state that play reaches, with the chance of reaching it.
#[derive(Default)]
struct Reached {
    state: State,
    /// The lowest total that it is reached with.
    first: u16,
    /// How many entries of `chances` are for totals.
    totals: u16,
    /// The chance with each total from `first` up, and then with each number of extra payments.
    chances: Box<[f64]>,
}

/// An outcome, filed under the state that it leads to.
#[derive(Clone, Copy, Default)]
struct Arrival {
    from: u32,
    /// The lowest total that it arrives with.
    first: u16,
    is_extra: bool,
    chance: f64,
}

impl Distribution {
    /// About the peak memory for computing a distribution from `start`.
    ///
    /// The fractions below are fitted to Expert's measured peaks, and err upwards. Weaker levels
    /// reach fewer states.
    pub fn bytes_needed(game: &Rules, start: State) -> Result<usize> {
        /// The fraction that play reaches of the states whose bonus is undecided. It reaches all
        /// the others.
        const STATES_REACHED: f64 = 0.62;
        /// The fractions that play reaches of the totals, and of the endings, that the rules allow
        /// a state.
        const TOTALS_REACHED: f64 = 0.42;
        const ENDINGS_REACHED: f64 = 0.62;
        /// A [`Reached`], and its entries in a turn's lists.
        const STATE_BYTES: f64 = 3.0 * size_of::<Reached>() as f64;
        const WORKSPACE_BYTES: usize = 1 << 20;

        let space = StateSpace::new(game, start)?;
        // By turns left, the bytes of the reached states and of their outcomes.
        let mut by_turn = vec![(0.0, 0.0); game.row_count() + 1];
        let (sample, stands_for) = space.sample();
        for state in sample {
            let reached = if state.upper < game.top_threshold { STATES_REACHED } else { 1.0 };
            let states = reached * stands_for;
            let totals = TOTALS_REACHED * f64::from(state.most_gained_since(game, start));
            let stages = if game.saves_rolls { state.most_rolls_left(game) + 1 } else { 1 };
            let endings = game.endings_in(state.writable(game)).count() * usize::from(stages);
            let (reached_states, outcomes) = &mut by_turn[state.turns_left(game)];
            *reached_states += states * (STATE_BYTES + totals * size_of::<f64>() as f64);
            *outcomes += states * ENDINGS_REACHED * (endings * size_of::<Outcome>()) as f64;
        }
        // The outcomes are in memory twice while they are sorted, and once while the next turn's
        // states are built.
        let peaks = by_turn.windows(2).map(|turns| {
            let ((next_holdings, _), (reached_states, outcomes)) = (turns[0], turns[1]);
            reached_states + outcomes + f64::max(outcomes, next_holdings)
        });
        Ok(peaks.fold(0.0, f64::max) as usize + space.len() * size_of::<u32>() + WORKSPACE_BYTES)
    }
}

impl Level {
    /// How this level's games of `game` come out from `start`.
    pub fn distribution(
        &self,
        runner: &Runner,
        game: &Rules,
        start: ScoredState,
    ) -> Result<Distribution> {
        self.check_game(game, start.state)?;
        dispatch!(runner.isa.level, simd => carry_forward(simd, runner, self, game, start))
    }
}

fn carry_forward<S: Simd>(
    simd: S,
    runner: &Runner,
    level: &Level,
    game: &Rules,
    start: ScoredState,
) -> Result<Distribution> {
    let space = StateSpace::new(game, start.state)?;
    let turns = start.state.turns_left(game);
    let mut result = Distribution { parts: Parts::new(game), ..Distribution::default() };
    let mut reached_states = vec![Reached {
        state: start.state,
        first: start.total,
        totals: 1,
        chances: [1.0; 2].into(),
    }];
    for turn in 0..turns {
        let [planning, merging] =
            [2 * turn, 2 * turn + 1].map(|half| runner.part(half..half + 1, 2 * turns));
        let states = memory::collect(reached_states.iter().map(|reached| reached.state))?;
        let outcomes = outcomes_of(simd, &planning, level, game, &states)?;
        for outcomes in
            outcomes.iter().flat_map(|outcomes| outcomes.chunk_by(|a, b| a.from == b.from))
        {
            let reached = &reached_states[outcomes[0].from as usize];
            let held: f64 = reached.by_extras().iter().sum();
            for &outcome in outcomes {
                result.parts.add(Write::new(game, reached.state, outcome), held * outcome.chance);
            }
        }
        let (arrivals, ends) = group_by_destination(game, &space, &reached_states, outcomes)?;
        let groups = memory::collect(
            ends.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]).map(
                |(number, ends)| {
                    (space.state(number), &arrivals[ends[0] as usize..ends[1] as usize])
                },
            ),
        )?;
        let mut next = memory::collect(groups.iter().map(|_| Reached::default()))?;
        merging.for_each(groups.chunks(SLICE).zip(next.chunks_mut(SLICE)), |(groups, next)| {
            for (&(state, arrivals), reached) in groups.iter().zip(next) {
                *reached = merge(simd, &reached_states, state, arrivals)?;
            }
            Ok(())
        })?;
        reached_states = next;
    }
    for reached in &reached_states {
        add_from(&mut result.pmf, reached.first.into(), reached.by_total());
        add_from(&mut result.extras, 0, reached.by_extras());
    }
    Ok(result)
}

impl Reached {
    #[inline(always)]
    fn by_total(&self) -> &[f64] {
        &self.chances[..self.totals.into()]
    }

    #[inline(always)]
    fn by_extras(&self) -> &[f64] {
        &self.chances[self.totals.into()..]
    }
}

/// Groups outcomes by the state that they lead to, with a counting sort. The arrivals at state `n`
/// lie between `ends[n]` and `ends[n + 1]`.
fn group_by_destination(
    game: &Rules,
    space: &StateSpace,
    reached_states: &[Reached],
    outcomes: Vec<Vec<Outcome>>,
) -> Result<(Vec<Arrival>, Vec<u32>)> {
    let mut ends = memory::filled(space.len() + 1, 0_u32)?;
    let ending = |outcome: &Outcome| game.endings[usize::from(outcome.ending)];
    // Outcomes that differ only in their points are adjacent, and lead to the same state.
    let route = |outcome: &Outcome| (outcome.from, ending(outcome).transition, outcome.rolls_left);
    let same_route = |a: &Outcome, b: &Outcome| route(a) == route(b);
    for run in outcomes.iter().flat_map(|slice| slice.chunk_by(same_route)) {
        let (state, _) = run[0].after(game, reached_states[run[0].from as usize].state);
        ends[space.number(state) + 1] += run.len() as u32;
    }
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    let mut arrivals = memory::filled(total as usize, Arrival::default())?;
    // Each slice is freed as soon as it is sorted.
    for slice in outcomes {
        for run in slice.chunk_by(same_route) {
            let from = &reached_states[run[0].from as usize];
            let (state, _) = run[0].after(game, from.state);
            let first = from.first + state.bonus_since(game, from.state);
            let end = &mut ends[space.number(state) + 1];
            for (arrival, outcome) in arrivals[*end as usize..].iter_mut().zip(run) {
                *arrival = Arrival {
                    from: outcome.from,
                    first: first + from.state.payment(ending(outcome)),
                    is_extra: from.state.armed && ending(outcome).extra > 0,
                    chance: outcome.chance,
                };
            }
            *end += run.len() as u32;
        }
    }
    Ok((arrivals, ends))
}

/// Adds up all the arrivals at one state.
#[simd]
fn merge<S: Simd>(
    _: S,
    reached_states: &[Reached],
    state: State,
    arrivals: &[Arrival],
) -> Result<Reached> {
    let (mut first, mut end, mut extras) = (u16::MAX, 0, 0);
    for arrival in arrivals {
        let from = &reached_states[arrival.from as usize];
        first = first.min(arrival.first);
        end = end.max(arrival.first + from.totals);
        extras = extras.max(usize::from(arrival.is_extra) + from.by_extras().len());
    }
    let totals = end - first;
    let mut chances = memory::filled(usize::from(totals) + extras, 0.0)?;
    let (by_total, by_extras) = chances.split_at_mut(totals.into());
    for arrival in arrivals {
        let from = &reached_states[arrival.from as usize];
        add(&mut by_total[(arrival.first - first).into()..], arrival.chance, from.by_total());
        add(&mut by_extras[arrival.is_extra.into()..], arrival.chance, from.by_extras());
    }
    Ok(Reached { state, first, totals, chances: chances.into() })
}

#[inline(always)]
fn add(sums: &mut [f64], weight: f64, chances: &[f64]) {
    for (sum, chance) in sums.iter_mut().zip(chances) {
        *sum += weight * chance;
    }
}

fn add_from(sums: &mut Vec<f64>, first: usize, chances: &[f64]) {
    sums.resize(sums.len().max(first + chances.len()), 0.0);
    add(&mut sums[first..], 1.0, chances);
}
