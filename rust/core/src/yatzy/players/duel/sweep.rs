//! Solving one ply from the next. The lanes of a vector are the mover's leads.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::shares::{Pairs, Shares};
use super::side::Side;
use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::search::prices::{Allowed, Prices};
use crate::yatzy::search::turn::Turn;
use crate::{Result, memory};

/// What the threads that solve one ply share.
pub struct Sweep<'s> {
    pub mover: &'s Side,
    pub pairs: Pairs<'s>,
    pub next_pairs: Pairs<'s>,
    pub next_shares: &'s Shares,
    /// Whether the rival moves at the next ply.
    pub passes: bool,
}

/// One thread's workspace.
pub struct Workspace<'r, S: Simd> {
    turn: Turn<'r, S>,
    /// The mover's shares after each step, one run of leads after another.
    after_steps: Vec<f64>,
    /// For each ending, where among those its share at the pair's first lead is.
    offsets: Vec<usize>,
}

impl<'r, S: Simd> Workspace<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let offsets = memory::filled(rules.endings.len(), 0)?;
        Ok(Self { turn: Turn::new(simd, rules)?, after_steps: Vec::new(), offsets })
    }
}

impl Sweep<'_> {
    /// Fills `shares` for a run of pairs.
    #[simd]
    pub fn solve<S: Simd>(
        &self,
        simd: S,
        work: &mut Workspace<S>,
        pairs: Range<usize>,
        mut shares: &mut [f64],
    ) -> Result<()> {
        let lanes = S::f64s::LEN;
        for places in pairs.map(|pair| self.pairs.places(pair)) {
            let leads = self.pairs.open_leads(places);
            if leads.is_empty() {
                continue;
            }
            self.read_ahead(work, places, leads.start, leads.len().next_multiple_of(lanes))?;
            let Workspace { turn, after_steps, offsets } = work;
            let allowed = Allowed::by_card(simd, turn.rules, self.pairs.movers[places[0]].card);
            let shares = shares.split_off_mut(..leads.len()).unwrap_or_default();
            for (block, shares) in shares.chunks_mut(lanes).enumerate() {
                let after_steps = &after_steps[block * lanes..];
                let found = turn.expected(
                    #[inline(always)]
                    |prices: &mut Prices<S>, _| {
                        prices.set(
                            allowed,
                            #[inline(always)]
                            |ending, _| {
                                S::f64s::from_slice(simd, &after_steps[offsets[ending]..][..lanes])
                            },
                        );
                    },
                );
                shares.copy_from_slice(&found.min(1.0).as_slice()[..shares.len()]);
            }
        }
        Ok(())
    }

    /// Lays out all that a pair's endings are worth at `count` leads from `first` on, so that the
    /// search prices an ending with one load.
    #[inline(always)]
    fn read_ahead<S: Simd>(
        &self,
        work: &mut Workspace<S>,
        [mover, rival]: [usize; 2],
        first: i32,
        count: usize,
    ) -> Result<()> {
        let (rules, card) = (work.turn.rules, self.pairs.movers[mover].card);
        let mut start = 0;
        for row in rows_in(card.writable(rules)).map(|row| &rules.rows[row]) {
            let most_paid = row.most_points + u16::from(card.armed) * rules.extra;
            let run = count + usize::from(most_paid);
            for index in row.endings.clone() {
                let ending = rules.endings[index];
                let step = usize::from(ending.step) - row.steps.start;
                work.offsets[index] = start + step * run + usize::from(card.payment(ending));
            }
            let len = work.after_steps.len().max(start + row.steps.len() * run);
            memory::resize(&mut work.after_steps, len, 0.0)?;
            for &step in &rules.steps[row.steps.clone()] {
                let (after, bonus) = card.after_step(rules, step);
                let shares = &mut work.after_steps[start..][..run];
                start += run;
                // Otherwise only a joker takes this step, and the card has none.
                if self.mover.covers(after) {
                    self.read([self.mover.place(after), rival], first + i32::from(bonus), shares);
                }
            }
        }
        Ok(())
    }

    /// Sets `shares` to the mover's at the next ply, from the mover's `lead` on.
    #[inline(always)]
    fn read(&self, [mover, rival]: [usize; 2], lead: i32, shares: &mut [f64]) {
        match self.passes {
            true => {
                self.next_shares.of(self.next_pairs, [rival, mover]).read_for_rival(lead, shares)
            }
            false => self.next_shares.of(self.next_pairs, [mover, rival]).read(lead, shares),
        }
    }
}
