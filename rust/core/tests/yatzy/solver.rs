use dicecore::yatzy::{Rules, Solution, State, Tables};
use dicecore::{Error, Isa, Runner};

use crate::naive::Expert;
use crate::random::{self, SEEDS, agreed, runners};

#[test]
fn every_instruction_set_matches_a_naive_solver_with_the_same_bits() {
    for seed in SEEDS {
        let tables = random::tables(seed);
        let (mut naive, rules) = (Expert::new(&tables), random::rules(&tables));
        let solve = |runner, root| Solution::new(&runner, rules.clone(), root).unwrap();
        let wholes: Vec<_> = runners().map(|runner| solve(runner, State::default())).collect();
        for state in naive.states() {
            let from_here = solve(Runner::new(Isa::best(), 1), state);
            let found = agreed(
                wholes.iter().chain([&from_here]).map(|solved| solved.expected(state).unwrap()),
            );
            assert!(
                (found - naive.expected(state)).abs() < 1e-11,
                "seed {seed}, {state:?}: {found}"
            );
            assert_eq!(Solution::bytes_needed(&rules, state), Ok(from_here.bytes()));
        }
    }
}

#[test]
fn a_row_may_pay_differently_for_each_roll_of_six_dice() {
    let mut tables = random::tables(3);
    tables.scores.points[3] = (0..462).map(|roll| roll * 101 % 463).collect();
    let found = random::solution(&tables).expected(State::default()).unwrap();
    assert!((found - Expert::new(&tables).expected(State::default())).abs() < 1e-10);
}

#[test]
fn tiers_that_strand_a_joker_are_refused() {
    let mut tables = random::tables(0);
    tables.scores.tiers[2].pop();
    assert!(matches!(Rules::new(&tables), Err(Error::Invalid(reason)) if reason.contains("tiers")));
}

#[test]
fn a_card_that_play_cannot_reach_is_refused() {
    let tables = Tables { bonus_steps: vec![(15, 20)], forced_order: true, ..random::tables(1) };
    let solution = random::solution(&tables);
    for (filled, upper, armed, saved_rolls, cause) in [
        (0b1_0000, 0, false, 0, "lack"),
        (0b1, 2, false, 0, "add up"),
        (0b1, 3, true, 0, "armed"),
        (0b10, 3, false, 0, "in order"),
        (0b1, 3, false, 1, "saved_rolls"),
    ] {
        let refusal = solution.expected(State { filled, upper, armed, saved_rolls });
        assert!(
            matches!(refusal, Err(Error::Invalid(reason)) if reason.contains(cause)),
            "{cause}"
        );
    }
}
