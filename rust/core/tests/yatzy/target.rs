use std::collections::HashMap;

use dicecore::Isa;
use dicecore::yatzy::{ScoredState, State, Tables, Target};

use crate::naive::{Turn, is_full};
use crate::random::{self, Random, SEEDS, agreed, runners};

/// The best chance of gaining so many points, by plain recursion.
struct Naive<'t> {
    tables: &'t Tables,
    one_short: f64,
    known: HashMap<(State, i32), f64>,
}

impl Naive<'_> {
    fn chance(&mut self, state: State, need: i32) -> f64 {
        if need <= 0 || is_full(self.tables, state) {
            return if need == 1 { self.one_short } else { f64::from(need <= 0) };
        }
        if let Some(&known) = self.known.get(&(state, need)) {
            return known;
        }
        let value = self.turn(state, need).value;
        *self.known.entry((state, need)).or_insert(value)
    }

    fn turn(&mut self, state: State, need: i32) -> Turn {
        Turn::new(self.tables, state, |write| {
            self.chance(write.after, need - i32::from(write.gain))
        })
    }
}

#[test]
fn a_chase_matches_a_naive_one_on_every_instruction_set() {
    for seed in SEEDS {
        let tables = Tables { saves_rolls: false, ..random::tables(seed) };
        let (mut random, draws) = (Random::new(seed), seed % 3 == 0);
        let root = ScoredState { state: State::default(), total: 5 };
        let target = [30, 52, 61, 940][random.below(4)];
        let mut naive =
            Naive { tables: &tables, one_short: f64::from(draws) / 2.0, known: HashMap::new() };
        let solved =
            |runner| Target::new(&runner, random::rules(&tables), target, draws, root).unwrap();
        let chases: Vec<_> = runners().map(solved).collect();

        let need = i32::from(target - root.total);
        naive.chance(root.state, need);
        for (&(state, need), chance) in &naive.known {
            let scored = ScoredState { state, total: target - need as u16 };
            let found = agreed(chases.iter().map(|solved| solved.probability(scored).unwrap()));
            assert!(
                (found - chance).abs() < 1e-12,
                "seed {seed}, {scored:?}: {found} for {chance}"
            );
        }
        let (turn, decision) = (naive.turn(root.state, need), random.decision(&tables, root.state));
        for isa in Isa::available() {
            turn.assert_ranks(
                &decision,
                &chases[0].rank(isa, &decision, root.total).unwrap(),
                1e-12,
            );
        }
    }
}
