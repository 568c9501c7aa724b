//! Valuing the endings of a turn by the points that a table expects after them.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::search::terminal::{Allowed, CLOSED, TerminalValues};

/// Knows how many points to expect after a turn.
pub trait Lookahead {
    /// Calls `visit` for each transition that `state` may make, with the transition's index, the
    /// bonus that it earns, and the points expected after it.
    fn each_transition<S: Simd>(
        &self,
        simd: S,
        rules: &Rules,
        state: State,
        visit: impl FnMut(usize, u16, f64),
    );
}

/// Any function from a state to its expected points will do.
impl<F: Fn(State) -> f64> Lookahead for F {
    #[inline(always)]
    fn each_transition<S: Simd>(
        &self,
        _: S,
        rules: &Rules,
        state: State,
        mut visit: impl FnMut(usize, u16, f64),
    ) {
        state.each_successor(
            rules,
            state.writable(rules),
            #[inline(always)]
            |transition, after, bonus| visit(transition, bonus, self(after)),
        );
    }
}

/// Values each ending at its points plus `weight` times the points expected after it. There is one
/// state in each lane, and the turn ends with `rolls_left` unused.
#[inline(never)]
#[simd]
pub fn set_terminal<S: Simd, L: Lookahead>(
    simd: S,
    table: &L,
    weight: f64,
    terminal: &mut TerminalValues<S>,
    states: &[State],
    rolls_left: u8,
) {
    let rules = terminal.rules;
    let mut armed = S::f64s::splat(simd, 0.0);
    let later = terminal.later.as_mut_slice();
    later.fill(S::f64s::splat(simd, CLOSED));
    for (lane, state) in states.iter().enumerate() {
        armed[lane] = u8::from(state.armed).into();
        table.each_transition(
            simd,
            rules,
            state.saving(rules, rolls_left),
            #[inline(always)]
            |transition, bonus, to_come| {
                later[transition][lane] = weight * to_come + f64::from(bonus);
            },
        );
    }
    terminal.set_by_transitions(
        Allowed::by_states(simd, rules, states),
        &rules.endings,
        #[inline(always)]
        |ending| armed * f64::from(ending.extra) + f64::from(ending.points),
    );
}
