use std::collections::HashMap;

use dicecore::Isa;
use dicecore::yatzy::{Card, Chase, Seat, Tables};

use crate::naive::{Turn, is_full};
use crate::random::{self, Random, SEEDS, agreed, runners};

/// The best chance of gaining so many points, by plain recursion.
struct Naive<'t> {
    tables: &'t Tables,
    one_short: f64,
    known: HashMap<(Card, i32), f64>,
}

impl Naive<'_> {
    fn chance(&mut self, card: Card, need: i32) -> f64 {
        if need <= 0 || is_full(self.tables, card) {
            return if need == 1 { self.one_short } else { f64::from(need <= 0) };
        }
        if let Some(&known) = self.known.get(&(card, need)) {
            return known;
        }
        let worth = self.turn(card, need).worth;
        *self.known.entry((card, need)).or_insert(worth)
    }

    fn turn(&mut self, card: Card, need: i32) -> Turn {
        Turn::new(self.tables, card, |write| self.chance(write.after, need - i32::from(write.gain)))
    }
}

#[test]
fn a_chase_matches_a_naive_one_on_every_instruction_set() {
    for seed in SEEDS {
        let tables = Tables { saves_rolls: false, ..random::tables(seed) };
        let (mut random, draws) = (Random::new(seed), seed % 3 == 0);
        let root = Seat { card: Card::default(), total: 5 };
        let target = [30, 52, 61, 940][random.below(4)];
        let mut naive =
            Naive { tables: &tables, one_short: f64::from(draws) / 2.0, known: HashMap::new() };
        let chase =
            |runner| Chase::new(&runner, random::rules(&tables), target, draws, root).unwrap();
        let chases: Vec<_> = runners().map(chase).collect();

        let need = i32::from(target - root.total);
        naive.chance(root.card, need);
        for (&(card, need), chance) in &naive.known {
            let seat = Seat { card, total: target - need as u16 };
            let found = agreed(chases.iter().map(|chase| chase.probability(seat).unwrap()));
            assert!((found - chance).abs() < 1e-12, "seed {seed}, {seat:?}: {found} for {chance}");
        }
        let (turn, decision) = (naive.turn(root.card, need), random.decision(&tables, root.card));
        for isa in Isa::available() {
            turn.assert_ranks(
                &decision,
                &chases[0].rank(isa, &decision, root.total).unwrap(),
                1e-12,
            );
        }
    }
}
