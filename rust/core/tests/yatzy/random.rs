//! Seeded tables and decisions, and the ways of running them.

use std::sync::Arc;

use dicecore::yatzy::{Decision, JokerTier, Rules, ScoreTable, Solution, State, Tables};
use dicecore::{Isa, Runner};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::naive::rolls_of;

pub const ROWS: usize = 4;
/// Enough seeds for every size of hand to meet every feature.
pub const SEEDS: std::ops::Range<u64> = 0..16;

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn points(&mut self) -> u16 {
        self.below(4) as u16 * 3
    }

    fn scores(&mut self, dice: usize, rows: usize) -> ScoreTable {
        let points =
            (0..rows).map(|_| rolls_of(dice).iter().map(|_| self.points()).collect()).collect();
        let mut tier = |when_open: u32| {
            let points = (0..rows).map(|row| (when_open >> row & 1 == 1).then(|| self.points()));
            JokerTier { when_open, points: points.collect() }
        };
        ScoreTable {
            points,
            tiers: std::array::from_fn(|face| {
                vec![tier(1 << (face % rows)), tier((1 << rows) - 1)]
            }),
        }
    }

    /// A moment in a turn from `state`. Dice that are all alike come up often.
    pub fn decision(&mut self, tables: &Tables, state: State) -> Decision {
        let faces = [1, 6][self.below(2)];
        let first = self.below(6);
        let dice = std::array::from_fn(|die| {
            if die < tables.dice { ((first + self.below(faces)) % 6) as u8 + 1 } else { 0 }
        });
        let rolls_left = self.below(tables.rolls + usize::from(state.saved_rolls)) as u8;
        Decision { state, dice, rolls_left }
    }
}

/// Two upper and two lower rows. The seed's low bits choose the hand and the features.
pub fn tables(seed: u64) -> Tables {
    tables_with_rows(seed, ROWS)
}

pub fn tables_with_rows(seed: u64, rows: usize) -> Tables {
    let mut random = Random::new(seed);
    let (dice, features) = (3 + seed as usize % 4, seed / 4);
    let threshold = 1 + random.below(12) as u16;
    let transitions = [(threshold, 20), (threshold + 4, 27)];
    Tables {
        dice,
        rolls: 1 + (seed + features) as usize % 3 + usize::from(seed == 2),
        saves_rolls: features & 1 == 1,
        forced_order: seed % 5 == 4,
        scores: random.scores(dice, rows),
        first_roll_scores: (features & 2 == 2).then(|| random.scores(dice, rows)),
        upper_rows: 2,
        bonus_steps: transitions[..1 + random.below(2)].to_vec(),
        alike_row: Some(2),
        extra: [0, 7, 900][random.below(3)],
        joker_needs_points: random.below(2) == 1,
    }
}

pub fn rules(tables: &Tables) -> Arc<Rules> {
    Arc::new(Rules::new(tables).unwrap())
}

/// A runner for each instruction set, each with another number of threads.
pub fn runners() -> impl Iterator<Item = Runner<'static>> {
    Isa::available().zip(1..).map(|(isa, threads)| Runner::new(isa, threads))
}

pub fn solution(tables: &Tables) -> Arc<Solution> {
    Arc::new(Solution::new(&Runner::new(Isa::best(), 1), rules(tables), State::default()).unwrap())
}

/// The value that every instruction set gave, to the bit.
#[track_caller]
pub fn agreed(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<_> = values.into_iter().collect();
    assert!(values.iter().all(|value| value.to_bits() == values[0].to_bits()), "{values:?}");
    values[0]
}
