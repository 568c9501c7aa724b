//! What one card's endings are worth at each of a run of totals, or of leads.
//!
//! The lanes of a search are then neighbouring places in the run, and one load prices an ending.

use fearless_simd::prelude::*;

use super::prices::{Allowed, Prices};
use super::turn::Turn;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::Rules;
use crate::{Result, memory};

#[derive(Default)]
pub struct Outlook {
    card: Card,
    /// The worths after each step, one run after another.
    worths: Vec<f64>,
    /// Each ending that the card may make, and where its worth at the first place is.
    endings: Vec<(u32, u32)>,
    /// By step.
    runs: Vec<Run>,
}

/// The worths after one step, which reach from the least to the most that its endings pay.
#[derive(Clone, Copy)]
struct Run {
    start: usize,
    least: u16,
    most: u16,
}

const NOT_TAKEN: Run = Run { start: 0, least: u16::MAX, most: 0 };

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
        self.card = card;
        self.endings.clear();
        self.endings.try_reserve(rules.endings.len())?;
        memory::refill(&mut self.runs, rules.steps.len(), NOT_TAKEN)?;
        for (index, ending) in card.endings(rules) {
            let (run, payment) = (&mut self.runs[usize::from(ending.step)], card.payment(ending));
            (run.least, run.most) = (run.least.min(payment), run.most.max(payment));
            self.endings.push((index as u32, 0));
        }
        let mut end = 0;
        for (run, &step) in self.runs.iter_mut().zip(&rules.steps) {
            let Some(spread) = run.most.checked_sub(run.least) else { continue };
            run.start = end;
            end += places + usize::from(spread) + S::f64s::LEN;
            if self.worths.len() < end {
                memory::resize(&mut self.worths, end, 0.0)?;
            }
            let (after, bonus) = card.after_step(rules, step);
            read(after, run.least + bonus, &mut self.worths[run.start..end]);
        }
        for (index, start) in &mut self.endings {
            let ending = rules.endings[*index as usize];
            let run = self.runs[usize::from(ending.step)];
            *start = (run.start + usize::from(card.payment(ending) - run.least)) as u32;
        }
        Ok(())
    }

    /// The chance that the card's turn is worth at a place, and at those after it.
    #[inline(always)]
    pub fn chances<S: Simd>(&self, turn: &mut Turn<S>, place: usize) -> S::f64s {
        let (simd, allowed) = (turn.simd, Allowed::by_card(turn.simd, turn.rules, self.card));
        let expected = turn.expected(
            #[inline(always)]
            |prices: &mut Prices<S>, _| {
                prices.allowed = allowed;
                let (prices, worths) = (prices.worths.as_mut_slice(), &self.worths[place..]);
                for &(ending, start) in &self.endings {
                    prices[ending as usize] = vector(simd, worths, start);
                }
            },
        );
        expected.min(1.0)
    }

    /// A bit for each lane in which [`Self::chances`] must give what it gives for an `other`.
    #[inline(always)]
    pub fn agrees<S: Simd>(&self, simd: S, place: usize, (other, at): (&Self, usize)) -> u64 {
        if (self.card.filled, self.card.armed) != (other.card.filled, other.card.armed) {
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
