//! Solving the cards of one turn from those of the next. The lanes of a vector are totals.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Target;
use super::curves::Page;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::search::ending_curves::EndingCurves;
use crate::yatzy::search::turn::Turn;
use crate::{Result, bits, memory};

/// One thread's workspace.
pub struct Sweep<'r, S: Simd> {
    turn: Turn<'r, S>,
    page: Page,
    current: Draft,
    previous: Draft,
}

/// One card's curve in the making.
#[derive(Default)]
struct Draft {
    first: i32,
    endings: EndingCurves,
    /// By total, from the first on: whether the card can have it.
    is_reached: Vec<bool>,
    /// The same, and on to the end of a last vector.
    chances: Vec<Option<f64>>,
    /// The places whose chance needs a search.
    missing: Vec<usize>,
    /// The places whose chance must be that of the place before.
    repeats: Vec<usize>,
}

impl<'r, S: Simd> Sweep<'r, S> {
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let (page, current, previous) = Default::default();
        Ok(Self { turn: Turn::new(simd, rules)?, page, current, previous })
    }

    #[simd]
    pub fn solve(&mut self, simd: S, solved: &Target, states: &[State]) -> Result<Page> {
        for (index, &state) in states.iter().enumerate() {
            std::mem::swap(&mut self.current, &mut self.previous);
            let draft = &mut self.current;
            draft.begin::<S>(solved, state)?;
            draft.inherit(simd, &self.previous);
            if let Some(&next) = states.get(index + 1) {
                solved.prefetch_after(next);
            }
            let end = draft.list_unknown(simd);
            let len = draft.search(&mut self.turn).unwrap_or(end);
            for &place in &draft.repeats {
                draft.chances[place] = draft.chances[place - 1];
            }
            let chances = draft.chances[..len].iter().zip(&draft.is_reached);
            let chances = chances.map(|(chance, &kept)| chance.filter(|_| kept).unwrap_or(0.0));
            self.page.push(solved.space.number(state), draft.first, chances)?;
        }
        self.page.take()
    }
}

impl Draft {
    #[inline(always)]
    fn begin<S: Simd>(&mut self, solved: &Target, state: State) -> Result<()> {
        let open = solved.open_totals(state);
        let runs = || {
            let clipped = |run: Range<i32>| run.start.max(open.start)..run.end.min(open.end);
            solved.totals_of(state).map(clipped).filter(|run| !run.is_empty())
        };
        // With nothing to store, the step from zeros to ones must still be at the target.
        let (first, end) = runs()
            .fold((open.end, 0), |(first, end), run| (first.min(run.start), end.max(run.end)));
        let len = (first..end).len();
        self.first = first;
        memory::refill(&mut self.chances, len + S::f64s::LEN, None)?;
        memory::refill(&mut self.is_reached, len, false)?;
        for places in [&mut self.missing, &mut self.repeats] {
            places.clear();
            places.try_reserve(len)?;
        }
        runs().for_each(|run| {
            self.is_reached[(run.start - first) as usize..][..run.len()].fill(true)
        });
        self.endings.set::<S>(
            &solved.rules,
            state,
            len,
            #[inline(always)]
            |after, gain, chances| solved.curve(after).read(first + i32::from(gain), chances),
        )
    }

    /// Copies the chances that must equal the `previous` card's. That one mostly differs by a point
    /// of the upper total, which for a sixth of the totals changes no ending's worth.
    #[inline(always)]
    fn inherit<S: Simd>(&mut self, simd: S, previous: &Self) {
        let end = |draft: &Self| draft.first + draft.is_reached.len() as i32;
        let shared = self.first.max(previous.first)..end(self).min(end(previous));
        for total in shared.step_by(S::f64s::LEN) {
            let (ours, theirs) = ((total - self.first) as usize, (total - previous.first) as usize);
            for lane in bits::ones(self.endings.agrees(simd, ours, (&previous.endings, theirs))) {
                self.chances[ours + lane] = previous.chances[theirs + lane];
            }
        }
    }

    /// Sorts the unknown chances into missing ones and repeats: with few rows open, a point more
    /// often changes no ending's worth. Tells how many places come before a known certainty.
    #[inline(always)]
    fn list_unknown<S: Simd>(&mut self, simd: S) -> usize {
        let len = self.is_reached.len();
        let mut next_repeats = false;
        for first in (0..len).step_by(S::f64s::LEN) {
            let like_next = self.endings.agrees(simd, first, (&self.endings, first + 1));
            for (lane, place) in (first..len.min(first + S::f64s::LEN)).enumerate() {
                match (self.is_reached[place], self.chances[place]) {
                    (true, None) if next_repeats => self.repeats.push(place),
                    (true, None) => self.missing.push(place),
                    (true, Some(1.0)) => return place,
                    _ => {}
                }
                next_repeats = self.is_reached[place] && like_next >> lane & 1 == 1;
            }
        }
        len
    }

    /// Finds the missing chances, and stops at the place of one that is certain. Rounding is
    /// monotonic, so every higher total would come out as exactly 1 too.
    #[inline(always)]
    fn search<S: Simd>(&mut self, turn: &mut Turn<S>) -> Option<usize> {
        for places in self.missing.chunks(S::f64s::LEN) {
            let found = self.endings.chances(turn, places);
            for (&place, &chance) in places.iter().zip(found.as_slice()) {
                self.chances[place] = Some(chance);
                if chance == 1.0 {
                    return Some(place);
                }
            }
        }
        None
    }
}
