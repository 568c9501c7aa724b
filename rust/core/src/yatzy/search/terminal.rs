//! Terminal values: the value of each way of ending a turn. They give the best write for every
//! roll.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::higher;
use crate::indices::Indices;
use crate::yatzy::game::classes::{BUNCH, Classes, MAX_SECTIONS};
use crate::yatzy::game::rows::{Row, Rows, rows_in};
use crate::yatzy::game::rules::{Ending, Rules, Scoring};
use crate::yatzy::game::state::State;
use crate::{Result, memory};

/// The value of an ending in a lane that may not write its row. Real values are not negative.
pub const CLOSED: f64 = -1e9;

/// It divides the number of rolls of every hand: 56, 126, 252 and 462.
const ROLLS_AT_ONCE: usize = 2;

/// What the states in the lanes allow.
#[derive(Clone, Copy)]
pub struct Allowed<S: Simd> {
    /// The rows that some lane may write.
    pub rows: Rows,
    /// 1 in the lanes whose state has the joker, and 0 in the others.
    jokers: S::f64s,
}

impl<S: Simd> Allowed<S> {
    /// For lanes that all have the joker, or none.
    #[inline(always)]
    pub fn new(simd: S, rows: Rows, has_joker: bool) -> Self {
        Self { rows, jokers: S::f64s::splat(simd, u8::from(has_joker).into()) }
    }

    /// For the same state in every lane.
    #[inline(always)]
    pub fn by_state(simd: S, rules: &Rules, state: State) -> Self {
        Self::new(simd, state.writable(rules), state.has_joker(rules))
    }

    /// For a different state in each lane.
    #[inline(always)]
    pub fn by_states(simd: S, rules: &Rules, states: &[State]) -> Self {
        let mut allowed = Self::new(simd, 0, false);
        for (lane, state) in states.iter().enumerate() {
            allowed.rows |= state.writable(rules);
            allowed.jokers[lane] = u8::from(state.has_joker(rules)).into();
        }
        allowed
    }
}

/// The value of every ending that some lane may make.
pub struct TerminalValues<'r, S: Simd> {
    pub simd: S,
    pub rules: &'r Rules,
    pub values: Vec<S::f64s>,
    pub allowed: Allowed<S>,
    /// The value of the state after each transition. The caller fills it for
    /// [`Self::set_by_transitions`].
    pub later: Vec<S::f64s>,
    /// For each section of the card, the value of the best write for each class of rolls.
    by_class: [Vec<[S::f64s; BUNCH]>; MAX_SECTIONS],
}

impl<'r, S: Simd> TerminalValues<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let closed = S::f64s::splat(simd, CLOSED);
        let mut by_class: [Vec<_>; MAX_SECTIONS] = Default::default();
        for first_roll in [false, true] {
            for (bunches, section) in by_class.iter_mut().zip(&rules.scoring(first_roll).sections) {
                let len = bunches.len().max(section.most_classes().div_ceil(BUNCH));
                memory::resize(bunches, len, [closed; BUNCH])?;
            }
        }
        Ok(Self {
            simd,
            rules,
            values: memory::filled(rules.endings.len(), closed)?,
            allowed: Allowed::new(simd, 0, false),
            later: memory::filled(rules.transitions.len(), closed)?,
            by_class,
        })
    }

    /// Sets each ending of the allowed rows to `value(index, ending)`.
    #[inline(always)]
    pub fn set(&mut self, allowed: Allowed<S>, mut value: impl FnMut(usize, Ending) -> S::f64s) {
        self.allowed = allowed;
        for row in rows_in(allowed.rows) {
            let indexes = self.rules.rows[row].endings.clone();
            let endings = indexes.clone().zip(&self.rules.endings[indexes.clone()]);
            for (slot, (index, &ending)) in self.values[indexes].iter_mut().zip(endings) {
                *slot = value(index, ending);
            }
        }
    }

    /// Sets each ending to its transition's entry in [`Self::later`], plus the `payment` of its own
    /// entry in `by_ending`.
    #[inline(always)]
    pub fn set_by_transitions<T>(
        &mut self,
        allowed: Allowed<S>,
        by_ending: &[T],
        payment: impl Fn(&T) -> S::f64s,
    ) {
        self.allowed = allowed;
        let (rules, later) = (self.rules, self.later.as_slice());
        for row in rows_in(allowed.rows) {
            let Row { transitions, endings, .. } = &rules.rows[row];
            let values = self.values[endings.clone()].iter_mut().zip(&by_ending[endings.clone()]);
            if let &[later] = &later[transitions.clone()] {
                for (value, entry) in values {
                    *value = later + payment(entry);
                }
            } else {
                for ((value, entry), ending) in values.zip(&rules.endings[endings.clone()]) {
                    *value = later[usize::from(ending.transition)] + payment(entry);
                }
            }
        }
    }

    /// Sets the endings of a state in each lane to `value(lane, later, points gained)`, where
    /// `later` is what `look_up` gives for the state after the ending.
    #[inline(always)]
    pub fn set_by_states<T: Copy>(
        &mut self,
        states: &[State],
        look_up: impl Fn(State) -> T,
        mut value: impl FnMut(usize, T, u16) -> f64,
    ) {
        let (simd, rules) = (self.simd, self.rules);
        let closed = S::f64s::splat(simd, CLOSED);
        self.set(Allowed::by_states(simd, rules, states), |_, _| closed);
        let mut by_transition = vec![None; rules.transitions.len()];
        for (lane, state) in states.iter().enumerate() {
            // All the look-ups come first, so that their cache misses overlap.
            state.each_successor(rules, state.writable(rules), |transition, after, bonus| {
                by_transition[transition] = Some((look_up(after), bonus));
            });
            for row in rows_in(state.writable(rules)) {
                for index in rules.rows[row].endings.clone() {
                    let ending = rules.endings[index];
                    if let Some((later, bonus)) = by_transition[usize::from(ending.transition)]
                        && state.may_end(rules, ending)
                    {
                        self.values[index][lane] =
                            value(lane, later, state.payment(ending) + bonus);
                    }
                }
            }
        }
    }

    /// Sets each roll to the value of its best legal write.
    #[inline(never)]
    #[simd]
    pub fn best_writes(&mut self, simd: S, first_roll: bool, rolls: &mut [S::f64s]) {
        let (scoring, closed) = (self.rules.scoring(first_roll), S::f64s::splat(simd, CLOSED));
        let (values, open) = (self.values.as_slice(), self.allowed.rows);
        let [first, second, third] = &mut self.by_class;
        let upper = best_by_class::<S>(values, scoring.sections[0].among(open), closed, first);
        let lower = best_by_class::<S>(values, scoring.sections[1].among(open), closed, second);
        let pairs = upper.of_rolls().zip(lower.of_rolls());
        let (bunches, _) = rolls.as_chunks_mut::<ROLLS_AT_ONCE>();
        if let Some(section) = scoring.sections.get(2) {
            let rest = best_by_class::<S>(values, section.among(open), closed, third);
            for (best, ((upper, lower), rest)) in bunches.iter_mut().zip(pairs.zip(rest.of_rolls()))
            {
                for roll in 0..ROLLS_AT_ONCE {
                    best[roll] = higher::<S>(higher::<S>(*upper[roll], *lower[roll]), *rest[roll]);
                }
            }
        } else {
            for (best, (upper, lower)) in bunches.iter_mut().zip(pairs) {
                for roll in 0..ROLLS_AT_ONCE {
                    best[roll] = higher::<S>(*upper[roll], *lower[roll]);
                }
            }
        }
        self.apply_tiers(scoring, closed, rolls);
    }

    /// Applies the joker's rules to the rolls whose dice are all alike, in the lanes that have the
    /// joker.
    #[inline(always)]
    fn apply_tiers(&self, scoring: &Scoring, closed: S::f64s, rolls: &mut [S::f64s]) {
        let has_joker = self.allowed.jokers.simd_gt(0.0);
        if has_joker.all_false() {
            return;
        }
        for (tiers, roll) in scoring.tiers.iter().zip(self.rules.hand.alike_rolls()) {
            let (mut best, mut undecided) = (rolls[roll], has_joker);
            for tier in tiers.iter().filter(|tier| tier.when_open & self.allowed.rows != 0) {
                let mut offer = closed;
                for row in rows_in(tier.allowed & self.allowed.rows) {
                    offer = offer.max(self.values[usize::from(tier.endings[row])]);
                }
                let applies = if tier.when_open == tier.allowed {
                    offer
                } else {
                    self.any_open(closed, tier.when_open)
                };
                // Where the tier does not apply, a later one will overwrite its offer.
                best = undecided.select(offer, best);
                undecided &= applies.simd_lt(0.0);
                if undecided.all_false() {
                    break;
                }
            }
            rolls[roll] = best;
        }
    }

    /// Negative in just those lanes that may write none of `rows`.
    #[inline(always)]
    fn any_open(&self, closed: S::f64s, rows: Rows) -> S::f64s {
        let mut best = closed;
        for row in rows_in(rows & self.allowed.rows) {
            best = best.max(self.values[self.rules.rows[row].endings.start]);
        }
        best
    }
}

/// The best write in one section of the card, for each class of rolls.
struct BestByClass<'p, V> {
    of_roll: &'p Indices,
    by_class: &'p [V],
}

impl<'p, V> BestByClass<'p, V> {
    #[inline(always)]
    fn of_rolls(&self) -> impl Iterator<Item = [&'p V; ROLLS_AT_ONCE]> {
        self.of_roll.pick(self.by_class)
    }
}

/// For each class of rolls, finds the best write among a section's open `rows`.
#[inline(always)]
fn best_by_class<'p, S: Simd>(
    values: &[S::f64s],
    (rows, classes): (usize, &'p Classes),
    closed: S::f64s,
    bunches: &'p mut [[S::f64s; BUNCH]],
) -> BestByClass<'p, S::f64s> {
    let mut offers = classes.endings.pick::<_, BUNCH>(values);
    for bunch in &mut bunches[..classes.len.div_ceil(BUNCH)] {
        let mut best = [closed; BUNCH];
        for _ in 0..rows {
            let Some(offers) = offers.next() else { break };
            for (best, &offer) in best.iter_mut().zip(offers) {
                *best = higher::<S>(*best, offer);
            }
        }
        *bunch = best;
    }
    BestByClass { of_roll: &classes.of_roll, by_class: bunches.as_flattened() }
}
