//! One player's side of a duel: the states that they can reach, with bounds on the points of each.

use std::ops::{Range, RangeInclusive};

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::search::terminal::TerminalValues;
use crate::{Result, Runner, memory};

/// It checks for an interruption after this many states.
const SLICE: usize = 4096;
const UNREACHED: u32 = u32::MAX;

/// A state, with bounds on its total so far and on the points still to come.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub state: State,
    lowest: u16,
    highest: u16,
    /// The points to come that its player can be sure of, whatever the dice.
    assured: u16,
    /// The points to come with the best of luck.
    most: u16,
}

impl Bounds {
    fn new(state: State, lowest: u16, highest: u16) -> Self {
        Self { state, lowest, highest, assured: 0, most: 0 }
    }

    /// Looser bounds than a [`Side`] finds. They are quick, as they need only the `root` and the
    /// state.
    pub fn rough(rules: &Rules, root: ScoredState, state: State) -> Self {
        let (mut least, mut most) = (0, state.most_gained_since(rules, root.state));
        if state.upper < rules.top_threshold {
            // The state's upper total tells exactly what the upper rows have added.
            let upper_rows = state.filled & !root.state.filled & !rules.lower_rows();
            least = state.upper.saturating_sub(root.state.upper);
            most = (most + least).saturating_sub(rules.most_points(upper_rows));
        }
        let [lowest, highest] = [least, most].map(|gain| root.total.saturating_add(gain));
        Self { most: state.most_to_come(rules), ..Self::new(state, lowest, highest) }
    }

    /// The leads that this state can have over a rival's.
    pub fn reachable_leads(&self, rival: &Self) -> RangeInclusive<i32> {
        difference(self.lowest, rival.highest)..=difference(self.highest, rival.lowest)
    }

    /// The reachable leads at which the game is undecided. Any below are lost, and any above are
    /// won.
    #[inline(always)]
    pub fn open_leads(&self, rival: &Self) -> Range<i32> {
        let (first, last) = self.reachable_leads(rival).into_inner();
        let (hopeful, at_risk) =
            (difference(rival.assured, self.most), difference(rival.most, self.assured));
        first.max(hopeful)..last.min(at_risk) + 1
    }
}

#[inline(always)]
pub fn difference(points: u16, less: u16) -> i32 {
    i32::from(points) - i32::from(less)
}

pub struct Side {
    space: StateSpace,
    /// By a state's number, its index in its layer.
    places: Vec<u32>,
    /// The states, by the number of rows written since the root.
    pub layers: Vec<Vec<Bounds>>,
}

impl Side {
    /// The memory that one state takes.
    pub const STATE_BYTES: usize = size_of::<Bounds>() + size_of::<u32>();

    pub fn new(
        runner: &Runner,
        rules: &Rules,
        space: StateSpace,
        root: ScoredState,
    ) -> Result<Self> {
        let mut side = Self {
            places: memory::filled(space.len(), UNREACHED)?,
            layers: vec![vec![Bounds::new(root.state, root.total, root.total)]],
            space,
        };
        side.places[side.space.number(root.state)] = 0;
        let turns = root.state.turns_left(rules);
        for _ in 0..turns {
            side.add_layer(runner, rules)?;
        }
        for written in (0..turns).rev() {
            dispatch!(runner.isa.level, simd => side.bound_to_come(simd, runner, rules, written))?;
        }
        Ok(side)
    }

    /// Adds the states that one more write can lead to, with bounds on their totals.
    fn add_layer(&mut self, runner: &Runner, rules: &Rules) -> Result<()> {
        let mut next: Vec<Bounds> = Vec::new();
        for slice in self.layers[self.layers.len() - 1].chunks(SLICE) {
            runner.report(0, 1)?;
            for &Bounds { state, lowest, highest, .. } in slice {
                for (_, after, gain) in
                    state.each_saving(rules).flat_map(|state| writes(rules, state))
                {
                    let place = &mut self.places[self.space.number(after)];
                    if *place == UNREACHED {
                        *place = next.len() as u32;
                        memory::push(&mut next, Bounds::new(after, u16::MAX, 0))?;
                    }
                    let reached = &mut next[*place as usize];
                    reached.lowest = reached.lowest.min(lowest.saturating_add(gain));
                    reached.highest = reached.highest.max(highest.saturating_add(gain));
                }
            }
        }
        memory::push(&mut self.layers, next)
    }

    /// Computes a layer's bounds on the points to come from those of the next layer. The lower
    /// bound assumes the worst final roll, written in its best row.
    #[simd]
    fn bound_to_come<S: Simd>(
        &mut self,
        simd: S,
        runner: &Runner,
        rules: &Rules,
        written: usize,
    ) -> Result<()> {
        let mut terminal = TerminalValues::new(simd, rules)?;
        let mut rolls = memory::filled(rules.hand.rolls(), S::f64s::splat(simd, 0.0))?;
        let (mut layer, mut states) = (std::mem::take(&mut self.layers[written]), Vec::new());
        for slice in layer.chunks_mut(SLICE) {
            runner.report(0, 1)?;
            for block in slice.chunks_mut(S::f64s::LEN) {
                states.clear();
                states.extend(block.iter().map(|bounds| bounds.state.saving(rules, 0)));
                terminal.set_by_states(
                    &states,
                    |after| self.layers[written + 1][self.place(after)],
                    |lane, later, gain| {
                        block[lane].most = block[lane].most.max(gain + later.most);
                        (gain + later.assured).into()
                    },
                );
                terminal.best_writes(simd, rules.rolls == 1, &mut rolls);
                let mut worst = rolls[0];
                for &roll in &rolls {
                    worst = worst.min(roll);
                }
                for (bounds, &assured) in block.iter_mut().zip(worst.as_slice()) {
                    bounds.assured = assured as u16;
                }
            }
        }
        self.layers[written] = layer;
        Ok(())
    }

    pub fn covers(&self, state: State) -> bool {
        self.space.covers(state) && self.places[self.space.number(state)] != UNREACHED
    }

    /// The index of a covered state in its layer.
    #[inline(always)]
    pub fn place(&self, state: State) -> usize {
        self.places[self.space.number(state)] as usize
    }

    /// How many rows a covered state has filled since the root.
    pub fn written(&self, state: State) -> usize {
        (state.filled & !self.space.root.filled).count_ones() as usize
    }

    pub fn bytes(&self) -> usize {
        self.layers.iter().map(Vec::len).sum::<usize>() * Self::STATE_BYTES
    }
}

/// Each ending that a state allows, with the state after it and the points that it adds.
pub fn writes(rules: &Rules, state: State) -> impl Iterator<Item = (usize, State, u16)> {
    state.endings(rules).map(move |(index, ending)| {
        let (after, gain) = state.after(rules, ending);
        (index, after, gain)
    })
}
