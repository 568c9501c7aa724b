//! The search of one turn, given the worth of each way of ending it. Each lane is its own turn.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::card::Card;
use super::lattice::Lattice;
use super::moves::{Choice, Decision, Move};
use super::multiset::{ALIKE, ROLLS};
use super::rules::{Ending, Rows, Rules, rows_in};
use crate::{Result, memory};

/// The worth of an ending in a lane whose card has that row filled. Real worths are not negative.
pub const CLOSED: f64 = -1e9;
/// A row's endings are read through a window that any byte can index unchecked.
const WINDOW: usize = 256;

/// The worth of every ending in the rows that are open in some lane.
pub struct Prices<S: Simd> {
    pub worths: Vec<S::f64s>,
    pub open: Rows,
}

impl<S: Simd> Prices<S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &Rules) -> Result<Self> {
        Ok(Self {
            worths: memory::filled(rules.endings.len() + WINDOW, S::f64s::splat(simd, CLOSED))?,
            open: 0,
        })
    }

    /// Sets each roll to the worth of its best legal write.
    #[simd]
    pub fn best_writes(&self, simd: S, rules: &Rules, rolls: &mut [S::f64s]) {
        // As many rolls at a time as fit in the registers.
        const TILE: usize = 12;
        const _: () = assert!(ROLLS.is_multiple_of(TILE));
        let closed = S::f64s::splat(simd, CLOSED);
        for (tile, out) in rolls[..ROLLS].chunks_exact_mut(TILE).enumerate() {
            let mut best = [closed; TILE];
            for row in rows_in(self.open) {
                let row = &rules.rows[row];
                let worths = &self.worths[row.endings.start..][..WINDOW];
                for (best, &ending) in best.iter_mut().zip(&row.by_roll[tile * TILE..][..TILE]) {
                    *best = best.max(worths[usize::from(ending)]);
                }
            }
            out.copy_from_slice(&best);
        }

        let further_alike = self.any_open(closed, rules, rules.alike_row).simd_lt(0.0);
        if rules.alike_row == 0 || further_alike.all_false() {
            return;
        }
        for (tiers, roll) in rules.tiers.iter().zip(ALIKE) {
            let mut best = closed;
            for tier in tiers.iter().rev() {
                let mut offer = closed;
                for row in rows_in(tier.allowed & self.open) {
                    offer = offer.max(self.worths[usize::from(tier.endings[row])]);
                }
                best =
                    self.any_open(closed, rules, tier.when_open).simd_lt(0.0).select(best, offer);
            }
            rolls[roll] = further_alike.select(best, rolls[roll]);
        }
    }

    /// Negative in just those lanes that have none of `rows` open.
    #[inline(always)]
    fn any_open(&self, closed: S::f64s, rules: &Rules, rows: Rows) -> S::f64s {
        let mut best = closed;
        for row in rows_in(rows & self.open) {
            best = best.max(self.worths[rules.rows[row].endings.start]);
        }
        best
    }
}

/// The workspace of a search. Price the endings, then ask one question.
pub struct Turn<'r, S: Simd> {
    pub simd: S,
    pub rules: &'r Rules,
    pub prices: Prices<S>,
    pub values: Lattice<S>,
    /// What comes after each step, for [`Self::price_points`].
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

    /// Prices the endings of the `open` rows.
    #[inline(always)]
    pub fn price(&mut self, open: Rows, mut worth: impl FnMut(Ending) -> S::f64s) {
        self.prices.open = open;
        for row in rows_in(open) {
            let endings = self.rules.rows[row].endings.clone();
            for (price, &ending) in
                self.prices.worths[endings.clone()].iter_mut().zip(&self.rules.endings[endings])
            {
                *price = worth(ending);
            }
        }
    }

    /// Prices each ending at its points plus [`Self::later`]; `armed` is 1 or 0 in each lane.
    #[inline(always)]
    pub fn price_points(&mut self, open: Rows, armed: S::f64s) {
        let later = std::mem::take(&mut self.later);
        self.price(
            open,
            #[inline(always)]
            |ending| {
                later[usize::from(ending.step)]
                    + (armed * f64::from(ending.extra) + f64::from(ending.points))
            },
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
            |ending| {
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
        self.prices.best_writes(self.simd, self.rules, self.values.rolls_mut());
    }

    /// Sets the keeps to their worth with `rolls_left`, which counts up from 1 after [`Self::start`].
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
        self.values.mean_roll(self.simd)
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
