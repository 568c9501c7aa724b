//! The best chance of reaching a total, by backward induction over states and their totals.

mod curves;
mod sweep;
mod totals;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};

use self::curves::Curves;
use self::sweep::Sweep;
use self::totals::Totals;
use super::curve::Curve;
use crate::error::ensure;
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::{TerminalFn, Turn};
use crate::{Isa, Result, Runner, memory};

/// The states that a thread takes at a time.
const SLICE: usize = 128;

/// The best play for a target, solved for everything that can follow one state.
pub struct Chase {
    rules: Arc<Rules>,
    space: StateSpace,
    target: u16,
    totals: Totals,
    curves: Curves,
}

/// The totals at which a state is undecided: below the target, but able to come within a point of
/// it.
fn open_totals(rules: &Rules, state: State, target: u16) -> Range<i32> {
    i32::from(target) - i32::from(state.most_to_come(rules)) - 1..target.into()
}

impl Chase {
    /// About the bytes that solving from `root` takes.
    pub fn bytes_needed(rules: &Rules, target: u16, root: ScoredState) -> Result<usize> {
        let space = StateSpace::new(rules, root.state)?;
        let (states, stands_for) = space.sample();
        let bytes = states.map(|state| {
            let (open, low) = (open_totals(rules, state, target), i32::from(root.total));
            let high = low + i32::from(state.most_gained_since(rules, root.state));
            Curves::bytes_for((open.start.max(low)..open.end.min(high + 1)).len())
                + size_of::<State>()
        });
        Ok((bytes.sum::<usize>() as f64 * stands_for) as usize)
    }

    /// Solves what is left of the game from `root`. With `draws`, one point short counts half.
    pub fn new(
        runner: &Runner,
        rules: Arc<Rules>,
        target: u16,
        draws: bool,
        root: ScoredState,
    ) -> Result<Self> {
        let space = StateSpace::new(&rules, root.state)?;
        let totals = Totals::new(runner, &rules, &space, root)?;
        let full = Curve { first: i32::from(target) - 1, values: &[if draws { 0.5 } else { 0.0 }] };
        let curves = Curves::new(space.len(), full)?;
        let mut solved = Self { rules, space, target, totals, curves };

        let mut done = 0;
        for filled in (root.state.filled.count_ones() as usize..solved.rules.row_count()).rev() {
            let layer = solved.space.with_filled(filled)?;
            let runner = runner.part(done..done + layer.len(), solved.space.len());
            let pages = dispatch!(runner.isa.level, simd => runner.map_with(
                layer.chunks(SLICE),
                || Sweep::new(simd, &solved.rules),
                |sweep, states| sweep.solve(simd, &solved, states),
            ))?;
            solved.curves.extend(pages)?;
            done += layer.len();
        }
        Ok(solved)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.curves.bytes() + self.totals.bytes()
    }

    fn open_totals(&self, state: State) -> Range<i32> {
        open_totals(&self.rules, state, self.target)
    }

    #[inline(always)]
    fn totals_of(&self, state: State) -> impl Iterator<Item = Range<i32>> {
        self.totals.of(&self.rules, &self.space, state)
    }

    #[inline(always)]
    fn curve(&self, state: State) -> Curve<'_> {
        self.curves.get(self.space.number(state))
    }

    /// Prefetches the curves that a state's lower rows lead to. Those that its upper rows lead to
    /// are mostly in the cache already.
    #[inline(always)]
    fn prefetch_after(&self, state: State) {
        let rules = &*self.rules;
        for row in rows_in(state.writable(rules) & rules.lower_rows()) {
            for &transition in &rules.transitions[rules.rows[row].transitions.clone()] {
                memory::prefetch_all(self.curve(state.apply(rules, transition)).values);
            }
        }
    }

    /// Whether `scored` is among those solved.
    pub fn covers(&self, ScoredState { state, total }: ScoredState) -> bool {
        self.space.covers(state) && self.totals_of(state).any(|run| run.contains(&total.into()))
    }

    pub(crate) fn check(&self, scored: ScoredState) -> Result<()> {
        ensure!(self.covers(scored), "that card cannot follow the one that was solved");
        Ok(())
    }

    /// The best chance of reaching the target.
    pub fn probability(&self, scored: ScoredState) -> Result<f64> {
        self.check(scored)?;
        Ok(self.curve(scored.state).at(scored.total.into()))
    }

    /// Every legal move with its chance of reaching the target, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision, total: u16) -> Result<Vec<Choice>> {
        let player = ScoredState { state: decision.state, total };
        self.check(player)?;
        decision.check(&self.rules)?;
        dispatch!(isa.level, simd => {
            Ok(Turn::new(simd, &self.rules)?.ranking(decision, self.terminal_fn(&[player])))
        })
    }

    /// The terminal values for a player in each lane: the chance after each ending.
    #[inline(always)]
    pub(crate) fn terminal_fn<S: Simd>(&self, players: &[ScoredState]) -> impl TerminalFn<S> {
        move |terminal: &mut TerminalValues<S>, rolls_left| {
            let saving = |player: &ScoredState| player.state.saving(&self.rules, rolls_left);
            let states: Vec<_> = players.iter().map(saving).collect();
            terminal.set_by_states(
                &states,
                |after| self.curve(after),
                |lane, curve, gain| curve.at(i32::from(players[lane].total) + i32::from(gain)),
            );
        }
    }
}
