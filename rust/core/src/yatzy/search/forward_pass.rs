//! Following policies forwards, to find the chance of each way in which their turns end.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::policy::{Layout, MIXED};
use crate::yatzy::game::moves::{CODE_BITS, Decision, Move};
use crate::yatzy::game::rows::MAX_ROWS;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::{Result, memory};

const FIRST_KEEP: u16 = Move::keeping(0).0;
const CODES: usize = 1 << CODE_BITS;

/// One way in which a planned turn ends.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The card's place among those planned.
    pub from: u32,
    pub ending: u16,
    pub rolls_left: u8,
    pub chance: f64,
}

impl Outcome {
    /// The card after this outcome from `state`, and all that it adds to the total.
    #[inline(always)]
    pub fn after(self, rules: &Rules, state: State) -> (State, u16) {
        state.saving(rules, self.rolls_left).after(rules, rules.endings[usize::from(self.ending)])
    }
}

/// The workspace for following a policy in each lane.
pub struct ForwardPass<'r, S: Simd> {
    rules: &'r Rules,
    /// The chance of each roll after a turn's first throw.
    opening: Vec<f64>,
    /// The chance of holding each keep and each roll.
    chances: Lattice<S>,
    /// The chance that each roll has been written, and that each ending has been made. A last
    /// place takes the rolls that end nothing.
    written: Vec<S::f64s>,
    ended: Vec<S::f64s>,
    /// By code, the chance that each keep is made after one throw.
    kept: Vec<S::f64s>,
    /// [`endings_by_code`] for a later roll and for a turn's first.
    endings: [Vec<[u16; MAX_ROWS + 1]>; 2],
    /// By roll, the move if every lane makes the same. Neighbouring cards mostly do.
    agreed: Vec<Move>,
    /// For each lane, 1 in that lane and 0 in the others.
    units: Vec<S::f64s>,
}

impl<'r, S: Simd> ForwardPass<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let zero = S::f64s::splat(simd, 0.0);
        Ok(Self {
            rules,
            opening: memory::collect(
                rules.hand.ways().iter().map(|ways| ways / rules.hand.ordered_rolls()),
            )?,
            agreed: memory::filled(rules.hand.rolls(), MIXED)?,
            units: memory::collect(
                (0..S::f64s::LEN)
                    .map(|unit| S::f64s::from_fn(simd, |lane| u8::from(lane == unit).into())),
            )?,
            chances: Lattice::new(simd, rules.hand)?,
            written: memory::filled(rules.hand.rolls(), zero)?,
            ended: memory::filled(rules.endings.len() + 1, zero)?,
            kept: memory::filled(CODES, zero)?,
            endings: [endings_by_code(rules, false)?, endings_by_code(rules, true)?],
        })
    }

    /// Adds the outcomes of the card in each lane, the first of which is in place `first`, in order.
    #[simd]
    pub fn follow(
        &mut self,
        simd: S,
        (first, states): (usize, &[State]),
        layout: Layout,
        policies: &[u8],
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        for (chance, &opening) in self.chances.rolls_mut().iter_mut().zip(&self.opening) {
            *chance = S::f64s::splat(simd, opening);
        }
        self.follow_from(simd, 0, (first, states), layout, policies, outcomes)
    }

    /// The outcomes of a turn that makes a legal move at `decision`, and then follows its one policy.
    #[simd]
    pub fn follow_move(
        &mut self,
        simd: S,
        (decision, action): (&Decision, Move),
        layout: Layout,
        policy: &[u8],
    ) -> Result<Vec<Outcome>> {
        let (rules, Decision { state, dice, rolls_left }) = (self.rules, *decision);
        let mut outcomes = Vec::new();
        if action.is_keep() {
            self.chances.keeps_mut().fill(S::f64s::splat(simd, 0.0));
            self.chances.rolls_mut().fill(S::f64s::splat(simd, 0.0));
            self.chances.keeps_mut()[action.keep()][0] = 1.0;
            self.chances.spread_up(simd);
            let next_throw = usize::from(state.most_rolls_left(rules) - rolls_left) + 1;
            self.follow_from(simd, next_throw, (0, &[state]), layout, policy, &mut outcomes)?;
        } else if let Some(ending) =
            state.ending(rules, rules.hand.roll_of(dice), action.row(), rolls_left)
        {
            outcomes.push(Outcome { from: 0, ending: ending as u16, rolls_left, chance: 1.0 });
        }
        Ok(outcomes)
    }

    /// Follows the policies from a throw, counted from 0, whose rolls hold their chances.
    #[simd]
    fn follow_from(
        &mut self,
        simd: S,
        first_throw: usize,
        (first, states): (usize, &[State]),
        layout: Layout,
        policies: &[u8],
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let (rules, zero, known) = (self.rules, S::f64s::splat(simd, 0.0), outcomes.len());
        let throws = states.iter().map(|state| usize::from(state.most_rolls_left(rules)) + 1).max();
        for throw in first_throw..throws.unwrap_or(0) {
            let is_last = Some(throw + 1) == throws;
            layout.agreed(policies, states.len(), throw, &mut self.agreed);
            if is_last {
                for (written, &chance) in self.written.iter_mut().zip(self.chances.rolls()) {
                    *written += chance;
                }
            } else {
                self.make_moves(simd, states.len(), layout, policies, throw);
                self.chances.spread_up(simd);
            }
            // Unless writes vary, a roll is written in the same row after any throw.
            if is_last || rules.writes_vary() {
                self.end_turns((first, states), layout, policies, throw, outcomes)?;
                self.written.fill(zero);
                self.ended.fill(zero);
            }
        }
        outcomes[known..].sort_by_key(|outcome| outcome.from);
        Ok(())
    }

    /// Moves each roll's chance to its keep, or among the written rolls.
    #[inline(always)]
    fn make_moves(&mut self, simd: S, lanes: usize, layout: Layout, policies: &[u8], throw: usize) {
        let zero = S::f64s::splat(simd, 0.0);
        let keeps = usize::from(FIRST_KEEP)..usize::from(FIRST_KEEP) + self.rules.hand.keeps();
        let kept = &mut self.kept[..CODES];
        kept[keeps.clone()].fill(zero);
        let rolls = self.chances.rolls().iter().zip(&mut self.written).zip(&self.agreed);
        for (roll, ((&chance, written), &action)) in rolls.enumerate() {
            if action != MIXED {
                *select_unpredictable(
                    action.is_keep(),
                    &mut kept[usize::from(action.0) % CODES],
                    written,
                ) += chance;
                continue;
            }
            for (lane, &unit) in self.units[..lanes].iter().enumerate() {
                let action = layout.get(policies, lane, throw, roll);
                let kept = &mut kept[usize::from(action.0) % CODES];
                *select_unpredictable(action.is_keep(), kept, &mut *written) += chance * unit;
            }
        }
        self.chances.rolls_mut().fill(zero);
        self.chances.keeps_mut().copy_from_slice(&kept[keeps]);
    }

    /// Turns the written rolls into outcomes.
    #[inline(always)]
    fn end_turns(
        &mut self,
        (first, states): (usize, &[State]),
        layout: Layout,
        policies: &[u8],
        throw: usize,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let (rules, ended) = (self.rules, self.ended.as_mut_slice());
        let rolls_left = |state: &State| state.most_rolls_left(rules).checked_sub(throw as u8);
        // How dice that are all alike end depends on the card.
        for roll in rules.hand.alike_rolls() {
            self.agreed[roll] = MIXED;
        }
        let rolls =
            self.written.iter().zip(&self.endings[usize::from(throw == 0)]).zip(&self.agreed);
        for (roll, ((&written, endings), &agreed)) in rolls.enumerate() {
            let usual_ending = |Move(code)| usize::from(endings[usize::from(code.min(FIRST_KEEP))]);
            if agreed != MIXED {
                ended[usual_ending(agreed)] += written;
            } else if rules.hand.alike_face(roll).is_none() {
                for (lane, &unit) in self.units[..states.len()].iter().enumerate() {
                    ended[usual_ending(layout.get(policies, lane, throw, roll))] += written * unit;
                }
            } else {
                for (lane, (state, &unit)) in states.iter().zip(&self.units).enumerate() {
                    let action = layout.get(policies, lane, throw, roll);
                    if !action.is_keep()
                        && let Some(rolls_left) = rolls_left(state)
                        && let Some(ending) = state.ending(rules, roll, action.row(), rolls_left)
                    {
                        ended[ending] += written * unit;
                    }
                }
            }
        }
        for (lane, state) in states.iter().enumerate().take(S::f64s::LEN) {
            let Some(rolls_left) = rolls_left(state) else { continue };
            for ending in rules.endings_in(state.writable(rules)) {
                let (from, chance) = ((first + lane) as u32, ended[ending][lane]);
                if chance > 0.0 {
                    memory::push(
                        outcomes,
                        Outcome { from, ending: ending as u16, rolls_left, chance },
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// By roll and then by code, the ending of each write. The code of the first keep leads nowhere.
fn endings_by_code(rules: &Rules, first_roll: bool) -> Result<Vec<[u16; MAX_ROWS + 1]>> {
    memory::collect((0..rules.hand.rolls()).map(|roll| {
        let mut by_code = [rules.endings.len() as u16; MAX_ROWS + 1];
        for (row, endings) in rules.scoring(first_roll).endings.iter().enumerate() {
            by_code[usize::from(Move::writing(row).0)] = endings[roll];
        }
        by_code
    }))
}
