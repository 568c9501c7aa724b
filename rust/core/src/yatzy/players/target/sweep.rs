//! Solves the states of one turn from those of the next. The lanes of a vector are totals.
//!
//! Many totals have the same terminal values as one that was just solved, and are copied rather
//! than searched.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::Chase;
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

/// One state's curve while it is computed. A *place* is a total's offset from `first`.
#[derive(Default)]
struct Draft {
    first: i32,
    endings: EndingCurves,
    /// By place: whether play can reach the state with that total.
    is_reached: Vec<bool>,
    /// By place, the chance if it is known. It is padded by one vector.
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
    pub fn solve(&mut self, simd: S, chase: &Chase, states: &[State]) -> Result<Page> {
        for (index, &state) in states.iter().enumerate() {
            std::mem::swap(&mut self.current, &mut self.previous);
            let draft = &mut self.current;
            draft.begin::<S>(chase, state)?;
            draft.inherit(simd, &self.previous);
            if let Some(&next) = states.get(index + 1) {
                chase.prefetch_after(next);
            }
            let end = draft.list_unknown(simd);
            let len = draft.search(&mut self.turn).unwrap_or(end);
            for &place in &draft.repeats {
                draft.chances[place] = draft.chances[place - 1];
            }
            let chances = draft.chances[..len].iter().zip(&draft.is_reached);
            let chances = chances.map(|(chance, &kept)| chance.filter(|_| kept).unwrap_or(0.0));
            self.page.push(chase.space.number(state), draft.first, chances)?;
        }
        self.page.take()
    }
}

impl Draft {
    #[inline(always)]
    fn begin<S: Simd>(&mut self, chase: &Chase, state: State) -> Result<()> {
        let open = chase.open_totals(state);
        let runs = || {
            let clipped = |run: Range<i32>| run.start.max(open.start)..run.end.min(open.end);
            chase.totals_of(state).map(clipped).filter(|run| !run.is_empty())
        };
        // Even an empty curve must step from 0 to 1 at the target.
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
            &chase.rules,
            state,
            len,
            #[inline(always)]
            |after, gain, chances| chase.curve(after).read(first + i32::from(gain), chances),
        )
    }

    /// Copies a chance from `previous` wherever the terminal values are the same. The two states
    /// usually differ by one point of upper total, which leaves a sixth of the totals unchanged.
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

    /// Sorts the unknown chances into `missing` and `repeats`. Repeats are common when few rows are
    /// open, as one more point then often changes nothing. It returns the first place whose chance
    /// is known to be 1, or else the curve's length.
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

    /// Searches for the missing chances. It stops at the first that is 1, and returns its place:
    /// rounding is monotonic, so every higher total would come out as exactly 1 too.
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
