//! The upper halves of cards that differ in what is to come.
//!
//! Upper totals are one state if the same writes earn the same bonus from them: with only Sixes
//! open, 57 to 62 are. Those to which no write can add any bonus are the *settled* state.

use std::cmp::Reverse;
use std::ops::Range;

use super::card::Card;
use super::rows::{Rows, first_rows, rows_in, subsets};
use super::rules::Rules;
use crate::{Result, memory};

/// The most lanes in a vector; layers are padded to a multiple of it.
pub const MAX_LANES: usize = 8;
/// Stands for a half that play cannot reach. The 64 sets of rows with 256 totals each are fewer.
const UNREACHABLE: u16 = u16::MAX;

/// The upper halves that can follow one card, fullest first.
pub struct Uppers {
    pub cards: Vec<Card>,
    /// The runs of `cards` with equally many rows filled, which do not depend on each other.
    pub layers: Vec<Range<usize>>,
    numbers: Vec<u16>,
    rows: Rows,
    top_threshold: u16,
}

impl Uppers {
    pub fn new(rules: &Rules, root: Card) -> Result<Self> {
        let (rows, top_threshold) = (first_rows(rules.upper_rows), rules.top_threshold);
        let numbers =
            memory::filled((rows as usize + 1) * (usize::from(top_threshold) + 1), UNREACHABLE)?;
        let mut uppers =
            Self { cards: Vec::new(), layers: Vec::new(), numbers, rows, top_threshold };

        let reached = reachable(rules, root)?;
        let mut states = memory::collect(reached.iter().map(|&(_, state)| state))?;
        states
            .sort_unstable_by_key(|&state| (Reverse(state.filled.count_ones()), uppers.key(state)));
        states.dedup();
        for layer in states.chunk_by(|a, b| a.filled.count_ones() == b.filled.count_ones()) {
            uppers.add_layer(layer)?;
        }
        for (half, state) in reached {
            let key = uppers.key(half);
            uppers.numbers[key] = uppers.numbers[uppers.key(state)];
        }
        Ok(uppers)
    }

    fn add_layer(&mut self, layer: &[Card]) -> Result<()> {
        self.cards.try_reserve(layer.len() + MAX_LANES)?;
        let start = self.cards.len();
        for &state in layer {
            let key = self.key(state);
            self.numbers[key] = self.cards.len() as u16;
            self.cards.push(state);
        }
        self.cards.resize(self.cards.len().next_multiple_of(MAX_LANES), layer[0]);
        self.layers.push(start..self.cards.len());
        Ok(())
    }

    #[inline(always)]
    fn key(&self, card: Card) -> usize {
        let totals = usize::from(self.top_threshold) + 1;
        (card.filled & self.rows) as usize * totals
            + usize::from(card.upper.min(self.top_threshold))
    }

    /// The place in `cards` of a card's upper half; past the end if play cannot reach it.
    #[inline(always)]
    pub fn number(&self, card: Card) -> usize {
        self.numbers[self.key(card)].into()
    }
}

/// Each half that can follow `root`, with the one that stands for it.
fn reachable(rules: &Rules, root: Card) -> Result<Vec<(Card, Card)>> {
    let all = first_rows(rules.upper_rows);
    let mut reached = Vec::new();
    for written in subsets(all & !root.filled) {
        let filled = written | (root.filled & all);
        if rules.forced_order && filled & (filled + 1) != 0 {
            continue;
        }
        let half = |upper| Card { filled, upper, ..Card::default() };
        let gains = sums(rules, 0, all & !filled, true);
        // For each threshold, the place of the least gain that reaches it.
        let needs = |upper| {
            let gains = &gains;
            rules.thresholds.iter().map(move |&at| gains.partition_point(|&gain| upper + gain < at))
        };
        let totals = sums(rules, root.upper.min(rules.top_threshold), written, false);
        reached.try_reserve(totals.len())?;
        for alike in totals.chunk_by(|&a, &b| needs(a).eq(needs(b))) {
            let is_settled = needs(alike[0]).all(|need| need == 0 || need == gains.len());
            let state = if is_settled { rules.top_threshold } else { alike[0] };
            reached.extend(alike.iter().map(|&upper| (half(upper), half(state))));
        }
    }
    Ok(reached)
}

/// What `start` and some upper rows can add up to, in order and as far as the last threshold.
fn sums(rules: &Rules, start: u16, rows: Rows, may_skip_rows: bool) -> Vec<u16> {
    let top = rules.top_threshold;
    rows_in(rows).fold(vec![start], |sums, row| {
        let steps = &rules.steps[rules.rows[row].steps.clone()];
        let mut possible = vec![false; usize::from(top) + 1];
        for points in steps.iter().map(|step| step.upper).chain(may_skip_rows.then_some(0)) {
            for sum in &sums {
                possible[usize::from((sum + points).min(top))] = true;
            }
        }
        (0..=top).filter(|&sum| possible[usize::from(sum)]).collect()
    })
}
