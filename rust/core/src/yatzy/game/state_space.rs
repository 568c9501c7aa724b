//! Consecutive numbers for all the distinct states that can follow one state, the root.
//!
//! A state is a lower half, a number of saved rolls and an upper half, and states are numbered in
//! that order. Halves with more rows filled come first, so every write leads to a lower number.
//!
//! The states that share a lower half form a *line*. Within a line, those with the same number of
//! saved rolls form a *strip*. A strip leaves out the upper halves that cannot occur in it: with
//! too few rows filled, a card cannot have saved that many rolls or, in a forced order, have
//! reached the lower rows.

use std::cmp::Reverse;
use std::ops::Range;

use super::rows::subsets;
use super::rules::Rules;
use super::state::State;
use super::uppers::Uppers;
use crate::error::ensure;
use crate::{Result, memory};

/// How many states [`StateSpace::sample`] gives at most.
const SAMPLE: usize = 4096;

/// The lower halves with the same number of rows filled. None can follow another, so they can be
/// solved in parallel.
pub struct Layer {
    pub lowers: Vec<State>,
    /// The number of the layer's first state.
    pub start: usize,
    /// Where in a line each strip starts, and then where the line ends.
    pub strips: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Line {
    start: usize,
    layer: usize,
}

pub struct StateSpace {
    pub root: State,
    pub uppers: Uppers,
    pub layers: Vec<Layer>,
    /// By [`Self::line_key`].
    lines: Vec<Line>,
    upper_rows: usize,
}

const UNREACHABLE: Line = Line { start: 0, layer: usize::MAX };

impl Layer {
    pub fn line_len(&self) -> usize {
        self.strips[self.strips.len() - 1]
    }

    pub fn numbers(&self) -> Range<usize> {
        self.start..self.start.saturating_add(self.lowers.len().saturating_mul(self.line_len()))
    }

    /// How many upper halves go with this many saved rolls.
    pub fn strip_len(&self, saved_rolls: u8) -> usize {
        let strip = usize::from(saved_rolls);
        self.strips.get(strip + 1).map_or(0, |end| end - self.strips[strip])
    }
}

impl StateSpace {
    /// Numbers the states that can follow `root`. It stores only their halves, so it stays small.
    pub fn new(rules: &Rules, root: State) -> Result<Self> {
        check_root(rules, root)?;
        let mut space = Self {
            root,
            uppers: Uppers::new(rules, root)?,
            layers: Vec::new(),
            lines: memory::filled(2 << (rules.row_count() - rules.upper_rows), UNREACHABLE)?,
            upper_rows: rules.upper_rows,
        };
        let mut lowers = lower_halves(rules, root)?;
        lowers.sort_unstable_by_key(|&half| {
            (Reverse(half.filled.count_ones()), space.line_key(half))
        });
        for layer in lowers.chunk_by(|a, b| a.filled.count_ones() == b.filled.count_ones()) {
            space.add_layer(rules, layer)?;
        }
        Ok(space)
    }

    fn add_layer(&mut self, rules: &Rules, lowers: &[State]) -> Result<()> {
        let layer = Layer {
            lowers: memory::collect(lowers.iter().copied())?,
            start: self.len(),
            strips: self.strips(rules, lowers[0]),
        };
        let mut start = layer.start;
        for &lower in lowers {
            let key = self.line_key(lower);
            self.lines[key] = Line { start, layer: self.layers.len() };
            start = start.saturating_add(layer.line_len());
        }
        self.layers.push(layer);
        Ok(())
    }

    fn strips(&self, rules: &Rules, lower: State) -> Vec<usize> {
        let follows_uppers = rules.forced_order && lower.filled != 0;
        let layers =
            &self.uppers.layers[..if follows_uppers { 1 } else { self.uppers.layers.len() }];
        let most_saved = |layer: &Range<usize>| {
            let written =
                (self.uppers.states[layer.start].filled | lower.filled) & !self.root.filled;
            self.root.saved_rolls + written.count_ones() as u8 * rules.most_saved_in_a_turn()
        };
        let mut strips = vec![0];
        for saved_rolls in 0..=most_saved(&layers[0]) {
            let emptiest = layers.iter().rfind(|layer| most_saved(layer) >= saved_rolls);
            strips.push(strips[usize::from(saved_rolls)] + emptiest.map_or(0, |layer| layer.end));
        }
        strips
    }

    /// How many numbers there are. A large game can have more than a 32-bit `usize` holds.
    pub fn count(&self) -> u64 {
        self.layers.iter().map(|layer| layer.lowers.len() as u64 * layer.line_len() as u64).sum()
    }

    /// [`Self::count`] as the length of a table. If that overflows, no such table can be allocated.
    pub fn len(&self) -> usize {
        self.layers.last().map_or(0, |layer| layer.numbers().end)
    }

    /// One more than the highest [`Self::line_key`].
    pub fn line_keys(&self) -> usize {
        self.lines.len()
    }

    /// An index for a state's lower half.
    #[inline(always)]
    pub fn line_key(&self, state: State) -> usize {
        (state.filled >> self.upper_rows) as usize * 2 + usize::from(state.armed)
    }

    /// The number of the first state with this one's lower half and saved rolls.
    #[inline(always)]
    pub fn strip_start(&self, state: State) -> usize {
        let Line { start, layer } = self.lines[self.line_key(state)];
        match state.saved_rolls {
            0 => start,
            saved_rolls => start + self.layers[layer].strips[usize::from(saved_rolls)],
        }
    }

    /// The number of a state that a game has reached, or that has passed [`Self::check`].
    #[inline(always)]
    pub fn number(&self, state: State) -> usize {
        self.strip_start(state) + self.uppers.number(state)
    }

    /// The state with this number. Where upper totals are merged, it has the one that was kept.
    pub fn state(&self, number: usize) -> State {
        let layer = &self.layers[self.layers.partition_point(|layer| layer.start <= number) - 1];
        let (line, place) =
            ((number - layer.start) / layer.line_len(), (number - layer.start) % layer.line_len());
        let strip = layer.strips.partition_point(|&start| start <= place) - 1;
        let (lower, upper) = (layer.lowers[line], self.uppers.states[place - layer.strips[strip]]);
        State {
            filled: lower.filled | upper.filled,
            upper: upper.upper,
            armed: lower.armed,
            saved_rolls: strip as u8,
        }
    }

    /// Like [`Self::state`], but none for the numbers that only pad the upper halves.
    fn unpadded(&self, number: usize) -> Option<State> {
        Some(self.state(number)).filter(|&state| self.number(state) == number)
    }

    /// Whether a state has a number.
    #[inline]
    pub fn covers(&self, state: State) -> bool {
        let layer =
            self.lines.get(self.line_key(state)).and_then(|line| self.layers.get(line.layer));
        layer.is_some_and(|layer| self.uppers.number(state) < layer.strip_len(state.saved_rolls))
    }

    /// Refuses a state that has no number, and says why.
    #[inline]
    pub fn check(&self, rules: &Rules, state: State) -> Result<()> {
        if !self.covers(state) {
            check_root(rules, state)?;
            ensure!(
                self.root == State::default(),
                "that card cannot follow the one that was solved"
            );
            ensure!(self.covers(state), "the filled upper rows cannot add up to {}", state.upper);
        }
        Ok(())
    }

    /// The distinct states with this many rows filled, in order of number.
    pub fn with_filled(&self, filled: usize) -> Result<Vec<State>> {
        let mut states = Vec::new();
        for layer in &self.layers {
            let lower_filled = layer.lowers[0].filled.count_ones();
            let fits = |uppers: &&Range<usize>| {
                (lower_filled + self.uppers.states[uppers.start].filled.count_ones()) as usize
                    == filled
            };
            let Some(uppers) = self.uppers.layers.iter().find(fits) else { continue };
            let strips =
                || layer.strips.windows(2).filter(|strip| uppers.end <= strip[1] - strip[0]);
            for line in layer.numbers().step_by(layer.line_len()) {
                for number in strips()
                    .flat_map(|strip| uppers.clone().map(move |upper| line + strip[0] + upper))
                {
                    if let Some(state) = self.unpadded(number) {
                        memory::push(&mut states, state)?;
                    }
                }
            }
        }
        Ok(states)
    }

    /// An even sample of the states, for sizing tables, and how many states each one stands for.
    pub fn sample(&self) -> (impl Iterator<Item = State>, f64) {
        let count = self.len().min(SAMPLE);
        let stands_for = self.len() as f64 / count as f64;
        // Golden-ratio offsets keep the picks from landing on the same place in every line.
        let offset = |pick: usize| (pick as f64 * 0.618_033_988_75).fract();
        let number = move |pick| ((pick as f64 + offset(pick)) * stands_for) as usize;
        let numbers = (0..count).map(move |pick| number(pick).min(self.len() - 1));
        (numbers.filter_map(|number| self.unpadded(number)), stands_for)
    }
}

/// Refuses a state that no game can have, whatever its upper total.
fn check_root(rules: &Rules, state: State) -> Result<()> {
    ensure!(state.filled & !rules.all_rows() == 0, "the card has a row that the rules lack");
    ensure!(
        !state.armed || (rules.can_be_armed() && state.filled & rules.alike_row != 0),
        "a card is armed only by points in the row for five alike"
    );
    ensure!(
        !rules.forced_order || state.filled & (state.filled + 1) == 0,
        "the rows are written in order, so none below an open row is filled"
    );
    let most = state.filled.count_ones() as u8 * rules.most_saved_in_a_turn();
    ensure!(state.saved_rolls <= most, "saved_rolls is 0 to {most}, not {}", state.saved_rolls);
    Ok(())
}

fn lower_halves(rules: &Rules, root: State) -> Result<Vec<State>> {
    let mut halves = Vec::new();
    for written in subsets(root.open(rules) & rules.lower_rows()) {
        let filled = written | (root.filled & rules.lower_rows());
        let in_order = ((filled >> rules.upper_rows) + 1).is_power_of_two();
        if in_order || !rules.forced_order {
            let half = State { filled, armed: root.armed, ..State::default() };
            memory::push(&mut halves, half)?;
            if rules.can_be_armed() && written & rules.alike_row != 0 {
                memory::push(&mut halves, State { armed: true, ..half })?;
            }
        }
    }
    Ok(halves)
}
