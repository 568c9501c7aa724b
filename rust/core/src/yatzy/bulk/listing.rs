//! A solved table written out card by card, with the upper totals that it merges apart again.

use crate::yatzy::game::card::Card;
use crate::yatzy::game::rows::{first_rows, subsets};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::solver::Solution;
use crate::{Result, Runner};

/// The cards that play can reach from one card, with upper totals as far as the last threshold.
pub struct Listing<'s> {
    solution: &'s Solution,
    states: States,
    uppers: Vec<Card>,
}

impl<'s> Listing<'s> {
    /// For a `root` that the solution covers.
    pub fn new(solution: &'s Solution, root: Card) -> Result<Self> {
        solution.check(root)?;
        let rules: &Rules = &solution.rules;
        let states = States::new(rules, root)?;
        let uppers = subsets(first_rows(rules.upper_rows))
            .flat_map(|filled| {
                (0..=rules.top_threshold).map(move |upper| Card {
                    filled,
                    upper,
                    ..Card::default()
                })
            })
            .filter(|&half| states.uppers.number(half) < states.uppers.cards.len())
            // The last threshold also stands for totals from which the bonus is out of reach.
            .filter(|half| {
                half.upper
                    <= root.upper.saturating_add(rules.most_points(half.filled & !root.filled))
            })
            .collect();
        Ok(Self { solution, states, uppers })
    }

    /// How many cards there are.
    pub fn count(&self) -> usize {
        // The lines of a layer are all as long.
        let layers = self.states.layers.iter();
        layers.map(|layer| layer.lowers.len() * self.line(layer.lowers[0]).count()).sum()
    }

    /// Shows `visit` each card with its expected points to come, starting with the root.
    pub fn each(&self, runner: &Runner, mut visit: impl FnMut(Card, f64)) -> Result<()> {
        let lowers = || self.states.layers.iter().rev().flat_map(|layer| &layer.lowers);
        let lines = lowers().count();
        for (done, &lower) in lowers().enumerate() {
            self.line(lower).for_each(|card| visit(card, self.solution.to_come(card)));
            runner.report(done + 1, lines)?;
        }
        Ok(())
    }

    /// The cards with one lower half.
    fn line(&self, lower: Card) -> impl Iterator<Item = Card> {
        let root = self.states.root;
        self.uppers
            .iter()
            .flat_map(move |upper| {
                let card =
                    Card { filled: lower.filled | upper.filled, upper: upper.upper, ..lower };
                (0..=u8::MAX)
                    .map(move |saved_rolls| Card { saved_rolls, ..card })
                    .take_while(|&card| self.states.covers(card))
            })
            .filter(move |card| card.filled != root.filled || card.saved_rolls == root.saved_rolls)
    }
}
