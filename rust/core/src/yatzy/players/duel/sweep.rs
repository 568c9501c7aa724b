//! Solving one ply from the next. The lanes of a vector are the mover's leads.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::shares::{Pairs, Shares};
use super::side::Side;
use crate::Result;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::search::ending_curves::EndingCurves;
use crate::yatzy::search::turn::Turn;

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
    endings: EndingCurves,
}

impl<'r, S: Simd> Workspace<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        Ok(Self { turn: Turn::new(simd, rules)?, endings: EndingCurves::default() })
    }
}

impl Sweep<'_> {
    /// Fills `shares` for a run of pairs.
    #[simd]
    pub fn solve<S: Simd>(
        &self,
        _: S,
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
            let Workspace { turn, endings } = work;
            let [mover, rival] = places;
            endings.set::<S>(
                turn.rules,
                self.pairs.movers[mover].state,
                leads.len(),
                #[inline(always)]
                |after, gain, shares| {
                    let lead = leads.start + i32::from(gain);
                    self.read([self.mover.place(after), rival], lead, shares);
                },
            )?;
            let shares = shares.split_off_mut(..leads.len()).unwrap_or_default();
            for (block, shares) in shares.chunks_mut(lanes).enumerate() {
                let places: [_; MAX_LANES] = std::array::from_fn(|lane| block * lanes + lane);
                let found = endings.chances(turn, &places[..lanes]);
                shares.copy_from_slice(&found.as_slice()[..shares.len()]);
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
