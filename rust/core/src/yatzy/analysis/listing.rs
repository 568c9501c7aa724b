//! Lists a solved table card by card. Upper totals that the table merges into one state are listed
//! separately.

use crate::yatzy::game::rows::{first_rows, subsets};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::players::solver::Solution;
use crate::{Result, Runner};

/// The states that play can reach from one state, with upper totals up to the last bonus threshold.
pub struct Listing<'s> {
    solution: &'s Solution,
    space: StateSpace,
    uppers: Vec<State>,
}

impl<'s> Listing<'s> {
    /// For a `root` that the solution covers.
    pub fn new(solution: &'s Solution, root: State) -> Result<Self> {
        solution.check(root)?;
        let rules: &Rules = &solution.rules;
        let space = StateSpace::new(rules, root)?;
        let uppers = subsets(first_rows(rules.upper_rows))
            .flat_map(|filled| {
                (0..=rules.top_threshold).map(move |upper| State {
                    filled,
                    upper,
                    ..State::default()
                })
            })
            .filter(|&half| space.uppers.number(half) < space.uppers.states.len())
            // The last threshold also stands for totals from which the bonus is out of reach, so
            // check that play can really reach it.
            .filter(|half| {
                half.upper
                    <= root.upper.saturating_add(rules.most_points(half.filled & !root.filled))
            })
            .collect();
        Ok(Self { solution, space, uppers })
    }

    /// How many states there are.
    pub fn count(&self) -> usize {
        // All the lines of a layer have the same length.
        let layers = self.space.layers.iter();
        layers.map(|layer| layer.lowers.len() * self.line(layer.lowers[0]).count()).sum()
    }

    /// Calls `visit` with each state and its expected points to come, starting with the root.
    pub fn each(&self, runner: &Runner, mut visit: impl FnMut(State, f64)) -> Result<()> {
        let lowers = || self.space.layers.iter().rev().flat_map(|layer| &layer.lowers);
        let lines = lowers().count();
        for (done, &lower) in lowers().enumerate() {
            self.line(lower).for_each(|state| visit(state, self.solution.to_come(state)));
            runner.report(done + 1, lines)?;
        }
        Ok(())
    }

    /// The states with one lower half.
    fn line(&self, lower: State) -> impl Iterator<Item = State> {
        let root = self.space.root;
        self.uppers
            .iter()
            .flat_map(move |upper| {
                let state =
                    State { filled: lower.filled | upper.filled, upper: upper.upper, ..lower };
                (0..=u8::MAX)
                    .map(move |saved_rolls| State { saved_rolls, ..state })
                    .take_while(|&state| self.space.covers(state))
            })
            .filter(move |state| {
                state.filled != root.filled || state.saved_rolls == root.saved_rolls
            })
    }
}
