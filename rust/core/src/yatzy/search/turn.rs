//! The search of one turn, given the worth of each way of ending it. Each lane is its own turn.

use fearless_simd::prelude::*;

use super::lattice::Lattice;
use super::prices::{CLOSED, Prices};
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::{Ending, Rules};
use crate::{Result, memory};

/// The workspace of a search. Price the endings, then ask one question.
pub struct Turn<'r, S: Simd> {
    pub simd: S,
    pub rules: &'r Rules,
    pub prices: Prices<'r, S>,
    pub values: Lattice<S>,
    /// What comes after each step, for [`Self::price_payments`].
    pub later: Vec<S::f64s>,
}

impl<'r, S: Simd> Turn<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let later = memory::filled(rules.steps.len(), S::f64s::splat(simd, CLOSED))?;
        Ok(Self {
            simd,
            rules,
            prices: Prices::new(simd, rules)?,
            values: Lattice::new(simd),
            later,
        })
    }

    /// Prices the endings of the `open` rows, each given with its index.
    #[inline(always)]
    pub fn price(&mut self, open: Rows, mut worth: impl FnMut(usize, Ending) -> S::f64s) {
        self.prices.open = open;
        for row in rows_in(open) {
            let indexes = self.rules.rows[row].endings.clone();
            let endings = indexes.clone().zip(&self.rules.endings[indexes.clone()]);
            for (price, (index, &ending)) in self.prices.worths[indexes].iter_mut().zip(endings) {
                *price = worth(index, ending);
            }
        }
    }

    /// Prices each ending at [`Self::later`] plus its `payment`.
    #[inline(always)]
    pub fn price_payments(&mut self, open: Rows, payment: impl Fn(usize, Ending) -> S::f64s) {
        let later = std::mem::take(&mut self.later);
        self.price(
            open,
            #[inline(always)]
            |index, ending| later[usize::from(ending.step)] + payment(index, ending),
        );
        self.later = later;
    }

    /// Prices a card in each lane, by the card that an ending leaves and the points that it adds.
    #[inline(always)]
    pub fn price_cards(&mut self, cards: &[Card], mut worth: impl FnMut(usize, Card, u16) -> f64) {
        let (simd, rules) = (self.simd, self.rules);
        self.price(
            cards.iter().fold(0, |open, card| open | card.open(rules)),
            #[inline(always)]
            |_, ending| {
                let mut worths = S::f64s::splat(simd, CLOSED);
                for (lane, card) in cards.iter().enumerate() {
                    if card.may_end(rules, ending) {
                        let (after, gain) = card.after(rules, ending);
                        worths[lane] = worth(lane, after, gain);
                    }
                }
                worths
            },
        );
    }

    /// Sets the rolls to their worth with no roll left.
    #[inline(always)]
    pub fn start(&mut self) {
        self.prices.best_writes(self.simd, self.values.rolls_mut());
    }

    /// Sets the keeps to their worth with `rolls_left`: 1 after [`Self::start`], then 2, ...
    #[inline(always)]
    pub fn value_keeps(&mut self, rolls_left: usize) {
        if rolls_left > 1 {
            self.values.maximise_up(self.simd);
        }
        self.values.average_down(self.simd);
    }

    /// The worth of the turn before its first roll.
    #[inline(always)]
    pub fn expected(&mut self) -> S::f64s {
        self.start();
        for _ in 1..self.rules.rolls {
            self.values.average_down(self.simd);
            self.values.maximise_up(self.simd);
        }
        self.values.mean(self.simd)
    }

    /// Shows `visit` the options at each lane's decision.
    #[inline(always)]
    pub fn examine(
        &mut self,
        decisions: &[Decision],
        mut visit: impl FnMut(usize, Options<'_, S>),
    ) {
        let most = decisions.iter().map(|decision| decision.rolls_left).max().unwrap_or(0);
        if most > 0 {
            self.start();
        }
        for rolls_left in 0..=most {
            if rolls_left > 0 {
                self.value_keeps(rolls_left.into());
            }
            for (lane, decision) in decisions.iter().enumerate() {
                if decision.rolls_left == rolls_left {
                    visit(lane, Options { turn: self, lane, decision });
                }
            }
        }
    }

    /// Every legal move at the first lane's decision, best first.
    #[inline(always)]
    pub fn ranking(&mut self, decision: &Decision) -> Vec<Choice> {
        let mut choices = Vec::with_capacity(64);
        self.examine(std::slice::from_ref(decision), |_, options| {
            options.each(|_, choice| choices.push(choice))
        });
        choices.sort_unstable_by_key(|choice| std::cmp::Reverse(choice.key()));
        choices.dedup();
        choices
    }
}

/// The legal moves at one decision.
pub struct Options<'t, S: Simd> {
    turn: &'t Turn<'t, S>,
    lane: usize,
    decision: &'t Decision,
}

impl<S: Simd> Options<'_, S> {
    /// Visits each hold and then each legal row, with its number in that order among all of them.
    #[inline(always)]
    pub fn each(&self, mut visit: impl FnMut(usize, Choice)) {
        let Self { turn, lane, decision } = *self;
        let keeps = decision.keeps();
        if decision.rolls_left > 0 {
            for (hold, action) in keeps.into_iter().enumerate() {
                visit(
                    hold,
                    Choice { action, worth: turn.values.keeps()[usize::from(action.0)][lane] },
                );
            }
        }
        let (open, roll) = (decision.card.open(turn.rules), decision.roll());
        for row in rows_in(open) {
            if let Some(ending) = turn.rules.ending_for(open, roll, row) {
                let worth = turn.prices.worths[ending][lane];
                visit(keeps.len() + row, Choice { action: Move::writing(row), worth });
            }
        }
    }
}
