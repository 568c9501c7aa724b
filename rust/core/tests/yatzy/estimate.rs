use std::io::Read;
use std::sync::Arc;

use dicecore::yatzy::{Level, Solution, State, Tables};
use dicecore::{Isa, Runner};

use crate::checksum::checksum;
use crate::naive::{self, Expert, Turn};
use crate::random::{self, Random, runners};

/// Hands of three and four dice, with every mix of saved rolls and first-roll scores.
const SEEDS: [u64; 8] = [0, 1, 4, 5, 8, 9, 12, 13];

/// With enough rows that both halves of the card have more states than an estimate has pivots.
fn tables(seed: u64) -> Tables {
    Tables {
        upper_rows: 4,
        alike_row: Some(5),
        bonus_steps: vec![(15, 20), (21, 27)],
        ..random::tables_with_rows(seed, 10)
    }
}

fn estimate(tables: &Tables) -> Solution {
    Solution::estimate(&Runner::new(Isa::best(), 1), random::rules(tables)).unwrap()
}

fn bytes(solution: &Solution) -> Vec<u8> {
    solution.store().flat_map(Result::unwrap).collect()
}

/// Every state of a few games that write random rows with random rolls.
fn states(tables: &Tables, random: &mut Random) -> Vec<State> {
    let mut states = Vec::new();
    for _ in 0..4 {
        let mut state = State::default();
        while !naive::is_full(tables, state) {
            states.push(state);
            let decision = random.decision(tables, state);
            let roll = naive::number(&decision.dice[..tables.dice]);
            let writes = naive::writes(tables, state, roll, decision.rolls_left);
            state = writes[random.below(writes.len())].after;
        }
    }
    states
}

/// As x86-64 gives it. If the method changes, so must `Solution::ESTIMATE_FORMAT`.
const FORMAT_AND_CHECKSUM: (u32, u64) = (1, 9_476_354_861_483_170_673);

#[test]
fn every_instruction_set_and_thread_count_gives_the_known_bytes() {
    for runner in runners() {
        let stored = SEEDS.into_iter().flat_map(|seed| {
            bytes(&Solution::estimate(&runner, random::rules(&tables(seed))).unwrap())
        });
        let words: Vec<_> = stored.map(u64::from).collect();
        assert_eq!((Solution::ESTIMATE_FORMAT, checksum(&words)), FORMAT_AND_CHECKSUM);
    }
}

#[test]
fn an_estimate_is_restored_from_as_many_bytes_as_foretold() {
    for seed in SEEDS {
        let tables = tables(seed);
        let (rules, original) = (random::rules(&tables), estimate(&tables));
        let stored = bytes(&original);
        assert_eq!(Solution::bytes_for_estimate(&rules), Ok(stored.len() as u64));
        assert_eq!(original.bytes(), stored.len() as u64);

        let restore = |mut bytes: &[u8]| {
            Solution::restore_estimate(rules.clone(), |buffer| bytes.read_exact(buffer)).unwrap()
        };
        let restored = restore(&stored).unwrap();
        assert!(!restored.is_exact());
        for state in states(&tables, &mut Random::new(seed)) {
            assert_eq!(restored.expected(state), original.expected(state));
        }
        assert!(restore(&stored[1..]).is_err());
    }
}

#[test]
fn the_last_three_turns_are_exact() {
    for seed in SEEDS {
        let tables = tables(seed);
        let (estimate, mut naive) = (estimate(&tables), Expert::new(&tables));
        let states = states(&tables, &mut Random::new(seed));
        for state in states.into_iter().filter(|state| state.filled.count_ones() >= 7) {
            let error = estimate.expected(state).unwrap() - naive.expected(state);
            assert!(error.abs() < 1e-10, "seed {seed}, {state:?}: {error}");
        }
    }
}

#[test]
fn moves_and_residuals_are_those_of_a_naive_search_over_the_estimate() {
    for seed in SEEDS {
        let (tables, mut random) = (tables(seed), Random::new(seed));
        let (estimate, states) = (Arc::new(estimate(&tables)), states(&tables, &mut random));
        let (level, mut residuals) = (Level::expert(estimate.clone()), vec![0.0; states.len()]);
        let runner = Runner::new(Isa::best(), 2);
        estimate.residuals(&runner, |index| states[index], &mut residuals).unwrap();
        for (&state, residual) in states.iter().zip(residuals) {
            let turn = Turn::new(&tables, state, |write| {
                f64::from(write.gain) + estimate.expected(write.after).unwrap()
            });
            let searched = estimate.expected(state).unwrap() + residual;
            assert!((searched - turn.value).abs() < 1e-9, "seed {seed}, {state:?}");
            let decision = random.decision(&tables, state);
            turn.assert_ranks(&decision, &level.rank(Isa::best(), &decision).unwrap(), 1e-9);
        }
    }
}

#[test]
fn a_level_without_a_table_ranks_as_one_that_gives_its_table_no_weight() {
    for seed in random::SEEDS {
        let (tables, mut random) = (random::tables(seed), Random::new(seed));
        let without = Level::without_table(random::rules(&tables), None).unwrap();
        let with = Level::new(random::solution(&tables), 0.0, None).unwrap();
        for state in states(&tables, &mut random) {
            let decision = random.decision(&tables, state);
            assert_eq!(without.rank(Isa::best(), &decision), with.rank(Isa::best(), &decision));
        }
    }
}
