//! The game and its search, written plainly from the tables' documentation.

use std::collections::HashMap;
use std::sync::LazyLock;

use dicecore::yatzy::{Choice, Decision, Move, State, Tables};

/// Every multiset of up to six dice, by size and then by sorted faces.
static SETS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut sets = vec![vec![]];
    let mut next = 0;
    while sets[next].len() < 6 {
        let set: Vec<u8> = sets[next].clone();
        sets.extend((*set.last().unwrap_or(&1)..=6).map(|face| [&set[..], &[face]].concat()));
        next += 1;
    }
    sets
});

/// For each set, its number with one more die of each face, and the numbers of its proper subsets.
static NEIGHBOURS: LazyLock<Vec<(Vec<usize>, Vec<usize>)>> = LazyLock::new(|| {
    let of = |set: &Vec<u8>| {
        let larger =
            (1..=6).filter(|_| set.len() < 6).map(|face| number(&[&set[..], &[face]].concat()));
        let held = |hold: usize| {
            (0..set.len())
                .filter(|die| hold >> die & 1 == 1)
                .map(|die| set[die])
                .collect::<Vec<_>>()
        };
        let mut within: Vec<_> =
            (0..(1 << set.len()) - 1).map(|hold| number(&held(hold))).collect();
        within.sort_unstable();
        within.dedup();
        (larger.collect(), within)
    };
    SETS.iter().map(of).collect()
});

/// The number of the multiset of some dice, in any order.
pub fn number(dice: &[u8]) -> usize {
    let mut sorted = dice.to_vec();
    sorted.sort_unstable();
    SETS.partition_point(|set| (set.len(), set) < (sorted.len(), &sorted))
}

/// The dice of a multiset.
pub fn faces(set: usize) -> &'static [u8] {
    &SETS[set]
}

pub fn rolls_of(dice: usize) -> &'static [Vec<u8>] {
    &SETS[number(&vec![1; dice])..=number(&vec![6; dice])]
}

pub fn is_full(tables: &Tables, state: State) -> bool {
    state.filled.count_ones() as usize == tables.scores.points.len()
}

/// A legal write.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Write {
    pub row: usize,
    pub points: u16,
    pub extra: u16,
    /// The row's points, with any bonus and extra payment.
    pub gain: u16,
    pub after: State,
}

/// The legal writes of the multiset of dice with this number.
pub fn writes(tables: &Tables, state: State, set: usize, rolls_left: u8) -> Vec<Write> {
    let (dice, roll) = (faces(set), set - SETS.partition_point(|set| set.len() < tables.dice));
    let is_first = usize::from(rolls_left) + 1 == tables.rolls + usize::from(state.saved_rolls);
    let scores = tables.first_roll_scores.as_ref().filter(|_| is_first).unwrap_or(&tables.scores);
    let open = (0..scores.points.len()).filter(|row| state.filled >> row & 1 == 0);
    let rows: Vec<_> = open.take(if tables.forced_order { 1 } else { usize::MAX }).collect();
    let is_joker = dice.iter().all(|&face| face == dice[0])
        && tables.alike_row.is_some_and(|row| state.filled >> row & 1 == 1)
        && (state.armed || !tables.joker_needs_points);
    let tiers = &scores.tiers[usize::from(dice[0]) - 1];
    let tier = tiers.iter().find(|tier| rows.iter().any(|row| tier.when_open >> row & 1 == 1));
    let bonus = |upper| {
        tables
            .bonus_steps
            .iter()
            .filter(|transition| transition.0 <= upper)
            .map(|transition| transition.1)
            .max()
            .unwrap_or(0)
    };
    let write = |&row: &usize| {
        let points = if is_joker { tier?.points[row]? } else { scores.points[row][roll] };
        let arms = tables.alike_row == Some(row) && points > 0;
        let after = State {
            filled: state.filled | 1 << row,
            upper: state.upper + if row < tables.upper_rows { points } else { 0 },
            armed: state.armed || (arms && (tables.extra > 0 || tables.joker_needs_points)),
            saved_rolls: if tables.saves_rolls { rolls_left } else { 0 },
        };
        let extra = if is_joker && state.armed { tables.extra } else { 0 };
        let gain = points + extra + bonus(after.upper) - bonus(state.upper);
        Some(Write { row, points, extra, gain, after })
    };
    rows.iter().filter_map(write).collect()
}

/// One turn, searched for the highest mean worth of the write that ends it.
pub struct Turn {
    /// By rolls left and roll, every legal move.
    choices: Vec<HashMap<usize, Vec<Choice>>>,
    /// The value before the first roll.
    pub value: f64,
}

impl Turn {
    pub fn new(tables: &Tables, state: State, mut value: impl FnMut(Write) -> f64) -> Self {
        let rolls = number(&vec![1; tables.dice])..number(&vec![6; tables.dice]) + 1;
        let (mut values, mut choices) = (vec![0.0; rolls.end], Vec::new());
        for rolls_left in 0..tables.rolls as u8 + state.saved_rolls {
            let mut stage = HashMap::new();
            for roll in rolls.clone() {
                let writes = writes(tables, state, roll, rolls_left).into_iter();
                let writes = writes
                    .map(|write| Choice { action: Move::writing(write.row), value: value(write) });
                let keeps = NEIGHBOURS[roll].1.iter().filter(|_| rolls_left > 0);
                let keeps =
                    keeps.map(|&keep| Choice { action: Move::keeping(keep), value: values[keep] });
                let all: Vec<_> = writes.chain(keeps).collect();
                values[roll] = all.iter().map(|choice| choice.value).fold(f64::MIN, f64::max);
                stage.insert(roll, all);
            }
            choices.push(stage);
            for keep in (0..rolls.start).rev() {
                values[keep] = NEIGHBOURS[keep].0.iter().map(|&set| values[set]).sum::<f64>() / 6.0;
            }
        }
        Self { choices, value: values[0] }
    }

    /// Checks that a ranking has just the legal moves, with their values, best first.
    #[track_caller]
    pub fn assert_ranks(&self, decision: &Decision, ranking: &[Choice], tolerance: f64) {
        let dice: Vec<_> = decision.dice.into_iter().filter(|&face| face > 0).collect();
        let choices = &self.choices[usize::from(decision.rolls_left)][&number(&dice)];
        assert_eq!(ranking.len(), choices.len(), "{decision:?}");
        for choice in choices {
            let found = ranking.iter().find(|found| found.action == choice.action).unwrap();
            assert!(
                (found.value - choice.value).abs() < tolerance,
                "{decision:?}: {found:?} for {choice:?}"
            );
        }
        assert!(ranking.is_sorted_by(|a, b| a.value + tolerance >= b.value));
    }
}

/// Best play for the mean, by plain recursion.
pub struct Expert<'t> {
    tables: &'t Tables,
    known: HashMap<State, f64>,
}

impl<'t> Expert<'t> {
    pub fn new(tables: &'t Tables) -> Self {
        Self { tables, known: HashMap::new() }
    }

    pub fn expected(&mut self, state: State) -> f64 {
        if is_full(self.tables, state) {
            return 0.0;
        }
        if let Some(&known) = self.known.get(&state) {
            return known;
        }
        let turn = Turn::new(self.tables, state, |write| {
            f64::from(write.gain) + self.expected(write.after)
        });
        *self.known.entry(state).or_insert(turn.value)
    }

    /// Every unfinished card that play can reach, in a fixed order.
    pub fn states(&mut self) -> Vec<State> {
        self.expected(State::default());
        let mut states: Vec<_> = self.known.keys().copied().collect();
        states.sort_by_key(|state| (state.filled, state.upper, state.armed, state.saved_rolls));
        states
    }
}
