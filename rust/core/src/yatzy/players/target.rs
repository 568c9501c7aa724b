//! The best chance of reaching a total. The lanes of a vector are the points still needed.

use std::ops::RangeInclusive;
use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::curves::{Curve, Curves, Page};
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::search::prices::{Allowed, Prices};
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

impl Totals {
    /// The points that may be needed at a card and that are neither certain nor out of reach.
    fn needs(self, rules: &Rules, card: Card, target: u16) -> RangeInclusive<i32> {
        let need = |total| i32::from(target) - i32::from(total);
        let one_short = i32::from(card.most_to_come(rules)) + 1;
        need(self.high).max(1)..=need(self.low).min(one_short)
    }
}

/// The play for a target, solved for all that can follow one card.
pub struct Chase {
    rules: Arc<Rules>,
    states: States,
    target: u16,
    totals: Vec<Totals>,
    curves: Curves,
}

impl Chase {
    /// About the bytes that a chase from `root` takes.
    pub fn bytes_needed(rules: &Rules, target: u16, root: Seat) -> Result<usize> {
        let states = Self::states(rules, root)?;
        let (cards, stands_for) = states.sample();
        let bytes = cards.map(|card| {
            let high = root.total.saturating_add(card.most_gained_since(rules, root.card));
            let needs = Totals { low: root.total, high }.needs(rules, card, target);
            Curves::bytes_for(needs.count()) + size_of::<(Totals, Card)>()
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
        let cards = states.len();
        let mut chase = Self {
            rules,
            states,
            target,
            totals: memory::filled(cards, UNREACHED)?,
            curves: Curves::new(cards, if draws { 0.5 } else { 0.0 })?,
        };
        let layers = chase.explore(runner, root)?;

        let work = |layer: &[Card]| {
            layer.iter().map(|&card| Curves::bytes_for(chase.needs(card).count())).sum()
        };
        let sizes: Vec<usize> = layers.iter().map(|layer| work(layer)).collect();
        let (mut done, total) = (0, sizes.iter().sum::<usize>());
        for (layer, size) in layers.iter().zip(sizes).rev() {
            let runner = runner.part(done..done + size, total);
            let pages = dispatch!(runner.isa.level, simd => runner.map_with(
                layer.chunks(SLICE),
                || Ok((Turn::new(simd, &chase.rules)?, Page::default())),
                |(turn, page), cards| chase.solve_cards(simd, turn, page, cards),
            ))?;
            chase.curves.extend(pages)?;
            done += size;
        }
        Ok(chase)
    }

    /// Lists the unfinished cards that can follow `root`, by turn, and notes their totals.
    fn explore(&mut self, runner: &Runner, root: Seat) -> Result<Vec<Vec<Card>>> {
        let (rules, states) = (&*self.rules, &self.states);
        let mut numbers = vec![states.number(root.card)];
        self.totals[numbers[0]] = Totals { low: root.total, high: root.total };
        let mut layers = Vec::new();
        for _ in 0..root.card.turns_left(rules) {
            runner.report(0, 1)?;
            numbers.sort_unstable();
            let layer = memory::collect(numbers.drain(..).map(|number| states.card(number)))?;
            for &card in &layer {
                let Totals { low, high } = self.totals[states.number(card)];
                for ending in rules.endings_in(card.writable(rules)) {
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

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.curves.bytes() + size_of_val(self.totals.as_slice())
    }

    fn needs(&self, card: Card) -> RangeInclusive<i32> {
        self.totals[self.states.number(card)].needs(&self.rules, card, self.target)
    }

    fn need(&self, total: u16) -> i32 {
        i32::from(self.target) - i32::from(total)
    }

    #[inline(always)]
    fn curve(&self, card: Card) -> Curve<'_> {
        self.curves.get(self.states.number(card))
    }

    #[simd]
    fn solve_cards<S: Simd>(
        &self,
        simd: S,
        turn: &mut Turn<S>,
        page: &mut Page,
        cards: &[Card],
    ) -> Result<Page> {
        let (rules, lanes) = (turn.rules, S::f64s::LEN);
        // For each ending, the chances after it; those of filled rows go unread.
        let mut onward = memory::filled(rules.endings.len(), self.curve(self.states.root))?;
        let mut chances = Vec::new();
        for &card in cards {
            let (allowed, needs) = (Allowed::by_card(simd, rules, card), self.needs(card));
            for ending in rules.endings_in(allowed.rows) {
                let (after, gain) = card.after(rules, rules.endings[ending]);
                onward[ending] = self.curve(after).plus(gain);
            }
            chances.clear();
            // From the highest need down, until one is met for certain. Rounding is monotonic, so
            // every lower need would come out as exactly 1 too.
            for highest in needs.clone().rev().step_by(lanes) {
                let need = highest + 1 - lanes as i32;
                let chance = turn.expected(
                    #[inline(always)]
                    |prices: &mut Prices<S>, _| {
                        prices.set(
                            allowed,
                            #[inline(always)]
                            |ending, _| {
                                S::f64s::from_slice(simd, &onward[ending].onwards(need)[..lanes])
                            },
                        );
                    },
                );
                chances.extend(chance.min(1.0).as_slice().iter().rev());
                if chances.last() == Some(&1.0) {
                    break;
                }
            }
            chances.truncate(needs.clone().count());
            chances.reverse();
            // With nothing to store, the step from ones to zeros must still be in its place.
            let first = if needs.is_empty() { 1 } else { needs.end() + 1 - chances.len() as i32 };
            page.push(self.states.number(card), first, &chances)?;
        }
        page.take()
    }

    /// Whether `seat` is among those solved.
    pub fn covers(&self, seat: Seat) -> bool {
        self.states.covers(seat.card) && {
            let Totals { low, high } = self.totals[self.states.number(seat.card)];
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
        decision.check(&self.rules)?;
        dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, &self.rules)?;
            let chance = |_, after, gain| self.curve(after).plus(gain).at(self.need(total));
            Ok(turn.ranking(decision, |prices: &mut Prices<_>, _| {
                prices.set_by_cards(&[decision.card], chance);
            }))
        })
    }
}
