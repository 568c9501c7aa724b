//! The best chance of reaching a total, by backward induction over cards and their totals.

mod curves;
mod sweep;
mod totals;

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;

use self::curves::Curves;
use self::sweep::Sweep;
use self::totals::Totals;
use super::curve::Curve;
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::search::prices::Prices;
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result, Runner, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 128;

/// The play for a target, solved for all that can follow one card.
pub struct Chase {
    rules: Arc<Rules>,
    states: States,
    target: u16,
    totals: Totals,
    curves: Curves,
}

/// The totals that are short of the target, and from which a card may come within a point of it.
fn open_totals(rules: &Rules, card: Card, target: u16) -> Range<i32> {
    i32::from(target) - i32::from(card.most_to_come(rules)) - 1..target.into()
}

impl Chase {
    /// About the bytes that a chase from `root` takes.
    pub fn bytes_needed(rules: &Rules, target: u16, root: Seat) -> Result<usize> {
        let states = Self::states(rules, root)?;
        let (cards, stands_for) = states.sample();
        let bytes = cards.map(|card| {
            let (open, low) = (open_totals(rules, card, target), i32::from(root.total));
            let high = low + i32::from(card.most_gained_since(rules, root.card));
            Curves::bytes_for((open.start.max(low)..open.end.min(high + 1)).len())
                + size_of::<Card>()
        });
        Ok((bytes.sum::<usize>() as f64 * stands_for) as usize)
    }

    fn states(rules: &Rules, root: Seat) -> Result<States> {
        ensure!(!rules.saves_rolls, "play for a target does not support saved rolls");
        States::new(rules, root.card)
    }

    /// Solves what is left of the game from `root`. With `draws`, one point short counts half.
    pub fn new(
        runner: &Runner,
        rules: Arc<Rules>,
        target: u16,
        draws: bool,
        root: Seat,
    ) -> Result<Self> {
        let states = Self::states(&rules, root)?;
        let totals = Totals::new(runner, &rules, &states, root)?;
        let full = Curve { first: i32::from(target) - 1, values: &[if draws { 0.5 } else { 0.0 }] };
        let curves = Curves::new(states.len(), full)?;
        let mut chase = Self { rules, states, target, totals, curves };

        let mut done = 0;
        for filled in (root.card.filled.count_ones() as usize..chase.rules.row_count()).rev() {
            let layer = chase.states.with_filled(filled)?;
            let runner = runner.part(done..done + layer.len(), chase.states.len());
            let pages = dispatch!(runner.isa.level, simd => runner.map_with(
                layer.chunks(SLICE),
                || Sweep::new(simd, &chase.rules),
                |sweep, cards| sweep.solve(simd, &chase, cards),
            ))?;
            chase.curves.extend(pages)?;
            done += layer.len();
        }
        Ok(chase)
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.curves.bytes() + self.totals.bytes()
    }

    fn open_totals(&self, card: Card) -> Range<i32> {
        open_totals(&self.rules, card, self.target)
    }

    #[inline(always)]
    fn totals_of(&self, card: Card) -> impl Iterator<Item = Range<i32>> {
        self.totals.of(&self.rules, &self.states, card)
    }

    #[inline(always)]
    fn curve(&self, card: Card) -> Curve<'_> {
        self.curves.get(self.states.number(card))
    }

    /// Starts to fetch the curves that a card's lower rows lead to. No neighbour has read those.
    #[inline(always)]
    fn prefetch_after(&self, card: Card) {
        let rules = &*self.rules;
        for row in rows_in(card.writable(rules) & rules.lower_rows()) {
            for &step in &rules.steps[rules.rows[row].steps.clone()] {
                memory::prefetch_all(self.curve(card.stepped(rules, step)).values);
            }
        }
    }

    /// Whether `seat` is among those solved.
    pub fn covers(&self, Seat { card, total }: Seat) -> bool {
        self.states.covers(card) && self.totals_of(card).any(|run| run.contains(&total.into()))
    }

    /// The best chance of reaching the target.
    pub fn probability(&self, seat: Seat) -> Result<f64> {
        ensure!(self.covers(seat), "that card cannot follow the one that was solved");
        Ok(self.curve(seat.card).at(seat.total.into()))
    }

    /// Every legal move with its chance of reaching the target, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision, total: u16) -> Result<Vec<Choice>> {
        ensure!(
            self.covers(Seat { card: decision.card, total }),
            "that card cannot follow the one that was solved"
        );
        decision.check(&self.rules)?;
        dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, &self.rules)?;
            let chance = |_, after, gain| self.curve(after).at(i32::from(total) + i32::from(gain));
            Ok(turn.ranking(decision, |prices: &mut Prices<_>, _| {
                prices.set_by_cards(&[decision.card], chance);
            }))
        })
    }
}
