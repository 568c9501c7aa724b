//! The computer levels up to Expert, which look only at their own card.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};

use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::rows::Rows;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::search::forward_pass::{ForwardPass, Outcome};
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::{TerminalFn, Turn, ranked};
use crate::{Isa, Result, memory};

/// A fixed rule for which dice to keep, used in place of the search while rolls are left.
#[derive(Clone, PartialEq)]
pub struct Heuristic {
    /// For each roll, what to keep. Any move that is not a keep means "make the best write now".
    pub keeps: Vec<Move>,
    /// For each roll, some rows to stop for: if one may be written, it makes its best write now.
    pub stops: Vec<Rows>,
}

/// Maximises the turn's points plus a weight times the points that a solution expects afterwards.
#[derive(Clone)]
pub struct Level {
    pub(crate) solution: Arc<Solution>,
    weight: f64,
    heuristic: Option<Heuristic>,
}

impl Level {
    /// The solution may be for the rules that are played, or for those rules without their bonus.
    pub fn new(solution: Arc<Solution>, weight: f64, heuristic: Option<Heuristic>) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&weight), "a weight is 0 to 1, not {weight}");
        if let Some(Heuristic { keeps, stops }) = &heuristic {
            let hand = solution.rules.hand;
            ensure!(
                [keeps.len(), stops.len()] == [hand.rolls(); 2],
                "a heuristic covers every roll"
            );
            ensure!(keeps.iter().all(|action| action.keep() < hand.keeps()), "no such keep");
        }
        Ok(Self { solution, weight, heuristic })
    }

    /// Plays for the points of the turn alone, and so needs no table.
    pub fn without_table(rules: Arc<Rules>, heuristic: Option<Heuristic>) -> Result<Self> {
        Self::new(Arc::new(Solution::zero(rules)?), 0.0, heuristic)
    }

    /// Maximises the expected total.
    pub fn expert(solution: Arc<Solution>) -> Self {
        Self { solution, weight: 1.0, heuristic: None }
    }

    /// The rules of its solution.
    pub fn rules(&self) -> &Rules {
        &self.solution.rules
    }

    /// Whether it plays by the very same table as another level, and in the same way.
    pub fn is_same_as(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.solution, &other.solution)
            && (self.weight, &self.heuristic) == (other.weight, &other.heuristic)
    }

    /// The states that it can play from.
    pub(crate) fn space(&self) -> &StateSpace {
        &self.solution.space
    }

    /// Refuses a game from `start` whose states this level's solution does not cover.
    pub(crate) fn check_game(&self, game: &Rules, start: State) -> Result<()> {
        let shape = |rules: &Rules| {
            let turn = (rules.hand, rules.rolls, rules.saves_rolls, rules.forced_order);
            (
                turn,
                rules.endings.len(),
                rules.row_count(),
                rules.upper_rows,
                rules.alike_row,
                rules.extra,
            )
        };
        let own = self.rules();
        let same_bonus = own.thresholds.is_empty() || own.thresholds == game.thresholds;
        ensure!(same_bonus && shape(own) == shape(game), "the level was made for other rules");
        self.solution.check(start)
    }

    pub(crate) fn check(&self, decision: &Decision) -> Result<()> {
        self.solution.check(decision.state)?;
        decision.check(self.rules())
    }

    /// Every legal move with its value to the search, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision) -> Result<Vec<Choice>> {
        self.choices(isa, decision).map(ranked)
    }

    /// The move that this level plays.
    pub fn choose(&self, isa: Isa, decision: &Decision) -> Result<Move> {
        let (rules, mut choices) = (self.rules(), self.choices(isa, decision)?);
        if let Some(heuristic) = &self.heuristic {
            let keep =
                heuristic.keep(decision.state.writable(rules), rules.hand.roll_of(decision.dice));
            if let Some(keep) = keep.filter(|_| decision.rolls_left > 0) {
                return Ok(keep);
            }
            choices.retain(|choice| !choice.action.is_keep());
        }
        let best = choices.into_iter().max_by_key(|choice| choice.key());
        Ok(best.expect("a card with an open row can write any roll").action)
    }

    fn choices(&self, isa: Isa, decision: &Decision) -> Result<Vec<Choice>> {
        self.check(decision)?;
        dispatch!(isa.level, simd => {
            Ok(Turn::new(simd, self.rules())?.choices(decision, self.terminal_fn(&[decision.state])))
        })
    }

    /// Values the turn's endings, for one state in each lane.
    #[inline(always)]
    pub(crate) fn terminal_fn<S: Simd>(&self, states: &[State]) -> impl TerminalFn<S> {
        #[inline(always)]
        move |terminal: &mut TerminalValues<S>, rolls_left| {
            self.solution.set_terminal(self.weight, terminal, states, rolls_left)
        }
    }

    /// Writes a policy for each state, one after another.
    pub(crate) fn write_policies<S: Simd>(
        &self,
        search: &mut PolicySearch<S>,
        states: &[State],
        layout: Layout,
        policies: &mut [u8],
    ) {
        let lanes = S::f64s::LEN;
        for (states, policies) in
            states.chunks(lanes).zip(policies.chunks_mut(lanes * layout.policy_len()))
        {
            search.write_policies(
                states,
                self.terminal_fn(states),
                self.heuristic.is_none(),
                layout,
                policies,
            );
        }
        if let Some(heuristic) = &self.heuristic {
            heuristic.impose(self.rules(), states, layout, policies);
        }
    }

    /// How a turn can end from each of `states`, with the chances, grouped by state.
    pub(crate) fn outcomes<S: Simd>(
        &self,
        search: &mut PolicySearch<S>,
        forward: &mut ForwardPass<S>,
        states: &[State],
    ) -> Result<Vec<Outcome>> {
        let (simd, lanes) = (search.turn.simd, S::f64s::LEN);
        let layout = Layout::new(self.rules(), states.iter().copied());
        let mut policies = memory::filled(lanes * layout.policy_len(), 0)?;
        let mut outcomes = Vec::new();
        for (states, first) in states.chunks(lanes).zip((0..).step_by(lanes)) {
            self.write_policies(search, states, layout, &mut policies);
            forward.follow(simd, (first, states), layout, &policies, &mut outcomes)?;
        }
        Ok(outcomes)
    }
}

impl Heuristic {
    fn keep(&self, writable: Rows, roll: usize) -> Option<Move> {
        Some(self.keeps[roll]).filter(|keep| keep.is_keep() && self.stops[roll] & writable == 0)
    }

    /// Adds its keeps to policies that so far hold the best write for every roll.
    fn impose(&self, rules: &Rules, states: &[State], layout: Layout, policies: &mut [u8]) {
        for (policy, state) in states.iter().enumerate() {
            let writable = state.writable(rules);
            for throw in 0..state.most_rolls_left(rules).into() {
                for roll in 0..self.keeps.len() {
                    if let Some(keep) = self.keep(writable, roll) {
                        layout.set(policies, policy, throw, roll, keep);
                    }
                }
            }
        }
    }
}
