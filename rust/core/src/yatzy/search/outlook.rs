//! What one card's endings are worth at each of a run of totals, or of leads.
//!
//! The lanes of a search are then places in the run, and one load prices an ending at neighbours.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::prices::{Allowed, Prices};
use super::turn::Turn;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::{Rules, Step};
use crate::{Result, memory};

#[derive(Default)]
pub struct Outlook {
    card: Card,
    /// The most places that there is room for.
    room: usize,
    /// The worths after each step, one run after another.
    worths: Vec<f64>,
    runs: Vec<Run>,
    /// Each ending that the card may make, and where its worth at the first place is.
    endings: Vec<(u32, u32)>,
}

/// The worths after one step.
struct Run {
    step: Step,
    start: usize,
    /// From the least to the most that the step's endings pay.
    payments: Range<u16>,
}

impl Outlook {
    /// Makes ready a vector at each of so many `places`. For a later card, `read` fills in the
    /// worths from the first place plus so many points on.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        rules: &Rules,
        card: Card,
        places: usize,
        mut read: impl FnMut(Card, u16, &mut [f64]),
    ) -> Result<()> {
        let places = places + S::f64s::LEN;
        if !self.has_endings_of(card) || self.room < places {
            // Neighbouring cards differ by a few places, and can then share a layout.
            self.lay_out(rules, card, places + places / 8)?;
        }
        self.card = card;
        for Run { step, start, payments } in &self.runs {
            let (after, bonus) = card.after_step(rules, *step);
            let worths = &mut self.worths[*start..][..places + payments.len() - 1];
            read(after, payments.start + bonus, worths);
        }
        Ok(())
    }

    #[inline(always)]
    fn has_endings_of(&self, card: Card) -> bool {
        (self.card.filled, self.card.armed) == (card.filled, card.armed)
    }

    fn lay_out(&mut self, rules: &Rules, card: Card, room: usize) -> Result<()> {
        let mut endings = memory::collect(card.endings(rules))?;
        endings.sort_unstable_by_key(|&(_, ending)| (ending.step, card.payment(ending)));
        self.runs.clear();
        self.endings.clear();
        let mut start = 0;
        for endings in endings.chunk_by(|a, b| a.1.step == b.1.step) {
            let (first, last) = (endings[0].1, endings[endings.len() - 1].1);
            let payments = card.payment(first)..card.payment(last) + 1;
            for &(index, ending) in endings {
                let place = start + usize::from(card.payment(ending) - payments.start);
                memory::push(&mut self.endings, (index as u32, place as u32))?;
            }
            let (step, len) = (rules.steps[usize::from(first.step)], room + payments.len());
            memory::push(&mut self.runs, Run { step, start, payments })?;
            start += len;
        }
        self.room = room;
        let len = start.max(self.worths.len());
        memory::resize(&mut self.worths, len, 0.0)
    }

    /// The chance that the card's turn is worth at each of some rising `places`, one to a lane.
    #[inline(always)]
    pub fn chances<S: Simd>(&self, turn: &mut Turn<S>, places: &[usize]) -> S::f64s {
        let (simd, allowed) = (turn.simd, Allowed::by_card(turn.simd, turn.rules, self.card));
        let expected = turn.expected(
            #[inline(always)]
            |prices: &mut Prices<S>, _| {
                prices.allowed = allowed;
                self.price(simd, places, &mut prices.worths);
            },
        );
        expected.min(1.0)
    }

    #[inline(always)]
    fn price<S: Simd>(&self, simd: S, places: &[usize], prices: &mut [S::f64s]) {
        let worths = &self.worths[places[0]..];
        for &(ending, start) in &self.endings {
            prices[ending as usize] = vector(simd, worths, start);
        }
        // After each gap, the remaining lanes are loaded again from further on.
        for lane in (1..places.len()).filter(|&lane| places[lane] != places[lane - 1] + 1) {
            let remaining = S::mask64s::from_bitmask(simd, u64::MAX << lane);
            let worths = &self.worths[places[lane] - lane..];
            for &(ending, start) in &self.endings {
                let price = &mut prices[ending as usize];
                *price = remaining.select(vector(simd, worths, start), *price);
            }
        }
    }

    /// A bit for each lane in which [`Self::chances`] must give what it gives for an `other`.
    #[inline(always)]
    pub fn agrees<S: Simd>(&self, simd: S, place: usize, (other, at): (&Self, usize)) -> u64 {
        if !self.has_endings_of(other.card) {
            return 0;
        }
        let (ours, theirs, mut lanes) = (&self.worths[place..], &other.worths[at..], u64::MAX);
        for (&(_, our), &(_, their)) in self.endings.iter().zip(&other.endings) {
            lanes &= vector(simd, ours, our).simd_eq(vector(simd, theirs, their)).to_bitmask();
            if lanes == 0 {
                break;
            }
        }
        lanes
    }
}

#[inline(always)]
fn vector<S: Simd>(simd: S, worths: &[f64], start: u32) -> S::f64s {
    S::f64s::from_slice(simd, &worths[start as usize..start as usize + S::f64s::LEN])
}
