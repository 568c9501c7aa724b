//! Runs a policy forwards through a turn, to find the chance of each way in which it ends.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::policy::Layout;
use crate::yatzy::game::moves::{CODE_BITS, Decision, Move};
use crate::yatzy::game::rows::{MAX_ROWS, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::{Result, memory};

const FIRST_KEEP: u16 = Move::keeping(0).0;
const CODES: usize = 1 << CODE_BITS;

/// One way in which a turn ends under a policy, with its chance.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    /// The index of the state that the turn started from.
    pub from: u32,
    pub ending: u16,
    pub rolls_left: u8,
    pub chance: f64,
}

impl Outcome {
    /// The state after this outcome of a turn from `state`, and the points that it adds to the
    /// total.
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
    /// By move code, the chance that each keep is made after the current throw. From [`CODES`] on,
    /// the chance that the turn ends with each roll.
    moved: Vec<S::f64s>,
    /// The chance of each ending. One more entry absorbs the rolls that are not written.
    ended: Vec<S::f64s>,
    /// [`endings_by_code`] for a later roll and for a turn's first.
    endings: [Vec<[u16; MAX_ROWS + 1]>; 2],
    /// The moves after the current throw, as [`Layout::load`] leaves them.
    moves: Vec<S::u64s>,
    /// Room for the endings that one lane has made.
    made: Vec<u16>,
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
            moves: memory::filled(
                Layout::new(rules, []).words_in_a_stage(),
                S::u64s::splat(simd, 0),
            )?,
            made: memory::filled(rules.endings.len(), 0)?,
            chances: Lattice::new(simd, rules.hand)?,
            moved: memory::filled(CODES + rules.hand.rolls(), zero)?,
            ended: memory::filled(rules.endings.len() + 1, zero)?,
            endings: [endings_by_code(rules, false)?, endings_by_code(rules, true)?],
        })
    }

    /// Adds the outcomes of each lane's state to `outcomes`, in order. The states' indices count
    /// from `first`.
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

    /// The outcomes of a turn that makes a legal move at `decision`, and follows `policy` from then
    /// on.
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

    /// Follows the policies from `first_throw` on, counting from 0. The rolls' chances at that
    /// throw must be set.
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
            layout.load::<S>(policies, states.len(), throw, &mut self.moves);
            if is_last {
                for (written, &chance) in self.moved[CODES..].iter_mut().zip(self.chances.rolls()) {
                    *written += chance;
                }
            } else {
                self.make_moves(simd, layout);
                self.chances.spread_up(simd);
            }
            // If the time of a write does not matter, a roll goes in the same row after any throw.
            // The writes can then all be made at the end.
            if is_last || rules.writes_vary() {
                self.make_writes(states, layout, policies, throw);
                self.list_outcomes((first, states), throw, outcomes)?;
                self.moved[CODES..].fill(zero);
                self.ended.fill(zero);
            }
        }
        if rules.writes_vary() {
            outcomes[known..].sort_by_key(|outcome| outcome.from);
        }
        Ok(())
    }

    /// Moves each roll's chance to the keep that the policy makes, or among the written rolls.
    #[inline(always)]
    fn make_moves(&mut self, simd: S, layout: Layout) {
        let zero = S::f64s::splat(simd, 0.0);
        let keeps = usize::from(FIRST_KEEP)..usize::from(FIRST_KEEP) + self.rules.hand.keeps();
        self.moved[keeps.clone()].fill(zero);
        layout.scatter::<S>(
            &self.moves,
            self.chances.rolls(),
            &mut self.moved,
            #[inline(always)]
            |roll, action| {
                select_unpredictable(action.is_keep(), usize::from(action.0) % CODES, CODES + roll)
            },
        );
        self.chances.rolls_mut().fill(zero);
        self.chances.keeps_mut().copy_from_slice(&self.moved[keeps]);
    }

    /// Moves the chance of each written roll to its ending.
    #[inline(always)]
    fn make_writes(&mut self, states: &[State], layout: Layout, policies: &[u8], throw: usize) {
        let (rules, endings) = (self.rules, &mut self.endings[usize::from(throw == 0)]);
        // A joker's ending depends on the state. So for dice that are all alike, each lane gets a
        // code of its own, which is made to lead to the right ending.
        for roll in rules.hand.alike_rolls().into_iter().filter(|_| rules.alike_row != 0) {
            for (lane, state) in states.iter().enumerate() {
                let action = Some(layout.get(policies, lane, throw, roll))
                    .filter(|action| !action.is_keep());
                let rolls_left = state.most_rolls_left(rules).checked_sub(throw as u8);
                let ending = action.zip(rolls_left).and_then(|(action, rolls_left)| {
                    state.ending(rules, roll, action.row(), rolls_left)
                });
                endings[roll][lane] = ending.unwrap_or(rules.endings.len()) as u16;
                layout.set_loaded::<S>(&mut self.moves, lane, roll, Move(lane as u16));
            }
        }
        layout.scatter::<S>(
            &self.moves,
            &self.moved[CODES..],
            &mut self.ended,
            #[inline(always)]
            |roll, Move(code)| endings[roll][usize::from(code.min(FIRST_KEEP))].into(),
        );
    }

    /// Adds an outcome for each ending that a lane has made after this throw.
    #[inline(always)]
    fn list_outcomes(
        &mut self,
        (first, states): (usize, &[State]),
        throw: usize,
        outcomes: &mut Vec<Outcome>,
    ) -> Result<()> {
        let (rules, ended, made) = (self.rules, self.ended.as_slice(), self.made.as_mut_slice());
        for (lane, state) in states.iter().enumerate().take(S::f64s::LEN) {
            let Some(rolls_left) = state.most_rolls_left(rules).checked_sub(throw as u8) else {
                continue;
            };
            let (from, mut len) = ((first + lane) as u32, 0);
            for row in rows_in(state.writable(rules)) {
                for ending in rules.rows[row].endings.clone() {
                    // Which endings were made is hard to predict, so this avoids a branch.
                    made[len] = ending as u16;
                    len += usize::from(ended[ending][lane].to_bits() != 0);
                }
            }
            outcomes.try_reserve(len)?;
            outcomes.extend(made[..len].iter().map(|&ending| Outcome {
                from,
                ending,
                rolls_left,
                chance: ended[usize::from(ending)][lane],
            }));
        }
        Ok(())
    }
}

/// By roll and then by move code, the ending of each write. One more entry, for keeps, is past all
/// the endings.
fn endings_by_code(rules: &Rules, first_roll: bool) -> Result<Vec<[u16; MAX_ROWS + 1]>> {
    memory::collect((0..rules.hand.rolls()).map(|roll| {
        let mut by_code = [rules.endings.len() as u16; MAX_ROWS + 1];
        for (row, endings) in rules.scoring(first_roll).endings.iter().enumerate() {
            by_code[usize::from(Move::writing(row).0)] = endings[roll];
        }
        by_code
    }))
}
