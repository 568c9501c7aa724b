//! The best chance of reaching a total. The lanes of a vector are the points still needed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::curves::{Curve, Curves, FLANK, Sheet};
use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result, Runner, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 128;

/// The lowest and highest total that a card can be reached with.
#[derive(Clone, Copy)]
struct Totals {
    low: u16,
    high: u16,
}

const UNREACHED: Totals = Totals { low: u16::MAX, high: 0 };

/// The play for a target, solved for all that can follow one card.
pub struct Chase {
    solution: Arc<Solution>,
    target: u16,
    totals: Vec<Totals>,
    curves: Curves<f64>,
}

impl Chase {
    /// Solves what is left of the game from `root`. With `draws`, one point short counts half.
    pub fn new(
        runner: &Runner,
        solution: Arc<Solution>,
        target: u16,
        draws: bool,
        root: Seat,
    ) -> Result<Self> {
        solution.states.check(root.card)?;
        let cards = solution.states.len();
        let mut chase = Self {
            solution,
            target,
            totals: memory::filled(cards, UNREACHED)?,
            curves: Curves::new(cards, if draws { 0.5 } else { 0.0 })?,
        };
        let layers = chase.explore(runner, root)?;

        let work =
            |layer: &[Card]| layer.iter().map(|&card| chase.needs(card).count() + 2 * FLANK).sum();
        let sizes: Vec<usize> = layers.iter().map(|layer| work(layer)).collect();
        let (mut done, total) = (0, sizes.iter().sum::<usize>());
        memory::check_table(total.saturating_mul(size_of::<f64>()))?;
        for (layer, size) in layers.iter().zip(sizes).rev() {
            let runner = runner.part(done..done + size, total);
            let sheets = dispatch!(runner.isa.level, simd => runner.map_with(
                layer.chunks(SLICE),
                || Turn::new(simd, &chase.solution.rules),
                |turn, cards| chase.solve_cards(simd, turn, cards),
            ))?;
            chase.curves.extend(sheets)?;
            done += size;
        }
        Ok(chase)
    }

    /// Lists the unfinished cards that can follow `root`, by turn, and notes their totals.
    fn explore(&mut self, runner: &Runner, root: Seat) -> Result<Vec<Vec<Card>>> {
        let Solution { rules, states, .. } = &*self.solution;
        let mut numbers = vec![states.number(root.card)];
        self.totals[numbers[0]] = Totals { low: root.total, high: root.total };
        let mut layers = Vec::new();
        for _ in rows_in(root.card.open(rules)) {
            runner.report(0, 1)?;
            numbers.sort_unstable();
            let layer = memory::collect(numbers.drain(..).map(|number| states.card(number)))?;
            for &card in &layer {
                let Totals { low, high } = self.totals[states.number(card)];
                for ending in rules.endings_in(card.open(rules)) {
                    let (after, gain) = card.after(rules, rules.endings[ending]);
                    let totals = &mut self.totals[states.number(after)];
                    if totals.low > totals.high {
                        memory::push(&mut numbers, states.number(after))?;
                    }
                    totals.low = totals.low.min(low.saturating_add(gain));
                    totals.high = totals.high.max(high.saturating_add(gain));
                }
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    /// The points that may be needed at a card and that are neither certain nor out of reach.
    fn needs(&self, card: Card) -> RangeInclusive<i32> {
        let Totals { low, high } = self.totals[self.solution.states.number(card)];
        let one_short = i32::from(card.most_to_come(&self.solution.rules)) + 1;
        self.need(high).max(1)..=self.need(low).min(one_short)
    }

    fn need(&self, total: u16) -> i32 {
        i32::from(self.target) - i32::from(total)
    }

    #[inline(always)]
    fn curve(&self, card: Card) -> Curve<'_, f64> {
        self.curves.get(self.solution.states.number(card))
    }

    #[simd]
    fn solve_cards<S: Simd>(
        &self,
        simd: S,
        turn: &mut Turn<S>,
        cards: &[Card],
    ) -> Result<Sheet<f64>> {
        let (rules, lanes) = (turn.rules, S::f64s::LEN);
        let values = cards.iter().map(|&card| self.needs(card).count()).sum();
        let mut sheet = Sheet::with_capacity(cards.len(), values)?;
        // For each ending, the chances after it; those of filled rows go unread.
        let mut onward = memory::filled(rules.endings.len(), self.curve(Card::default()))?;
        let mut chances = Vec::new();
        for &card in cards {
            let (open, needs) = (card.open(rules), self.needs(card));
            for ending in rules.endings_in(open) {
                let (after, gain) = card.after(rules, rules.endings[ending]);
                onward[ending] = self.curve(after).plus(gain);
            }
            chances.clear();
            for need in needs.clone().step_by(lanes) {
                turn.price(
                    open,
                    #[inline(always)]
                    |ending, _| S::f64s::from_slice(simd, &onward[ending].onwards(need)[..lanes]),
                );
                chances.extend(turn.expected().min(1.0).as_slice());
            }
            chances.truncate(needs.clone().count());
            // With nothing to store, the step from ones to zeros must still be in its place.
            let first = if needs.is_empty() { 1 } else { *needs.start() };
            sheet.push(self.solution.states.number(card), first, &chances)?;
        }
        Ok(sheet)
    }

    /// Whether `seat` is among those solved.
    pub fn covers(&self, seat: Seat) -> bool {
        self.solution.states.check(seat.card).is_ok() && {
            let Totals { low, high } = self.totals[self.solution.states.number(seat.card)];
            (low..=high).contains(&seat.total)
        }
    }

    /// The best chance of reaching the target.
    pub fn probability(&self, seat: Seat) -> Result<f64> {
        ensure!(self.covers(seat), "that card cannot follow the one that was solved");
        Ok(self.curve(seat.card).at(self.need(seat.total)))
    }

    /// Every legal move with its chance of reaching the target, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision, total: u16) -> Result<Vec<Choice>> {
        ensure!(
            self.covers(Seat { card: decision.card, total }),
            "that card cannot follow the one that was solved"
        );
        decision.check(&self.solution.rules)?;
        dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, &self.solution.rules)?;
            let chance = |_, after, gain| self.curve(after).plus(gain).at(self.need(total));
            turn.price_cards(&[decision.card], chance);
            Ok(turn.ranking(decision))
        })
    }
}
