use std::collections::HashMap;

use dicecore::Isa;
use dicecore::dice::Key;
use dicecore::yatzy::{Chase, Level, ScoredState, Setup, State, Tables};

use crate::games::Dice;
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
fn a_target_matches_a_naive_one_on_every_instruction_set() {
    for seed in SEEDS {
        let tables = random::tables(seed);
        let (mut random, draws) = (Random::new(seed), seed % 3 == 0);
        let root = ScoredState { state: State::default(), total: 5 };
        let target = [30, 52, 61, 940][random.below(4)];
        let mut naive =
            Naive { tables: &tables, one_short: f64::from(draws) / 2.0, known: HashMap::new() };
        let solved =
            |runner| Chase::new(&runner, random::rules(&tables), target, draws, root).unwrap();
        let targets: Vec<_> = runners().map(solved).collect();

        let need = i32::from(target - root.total);
        naive.chance(root.state, need);
        for (&(state, need), chance) in &naive.known {
            let scored = ScoredState { state, total: target - need as u16 };
            let found = agreed(targets.iter().map(|solved| solved.probability(scored).unwrap()));
            assert!(
                (found - chance).abs() < 1e-12,
                "seed {seed}, {scored:?}: {found} for {chance}"
            );
        }
        let (turn, decision) = (naive.turn(root.state, need), random.decision(&tables, root.state));
        for isa in Isa::available() {
            turn.assert_ranks(
                &decision,
                &targets[0].rank(isa, &decision, root.total).unwrap(),
                1e-12,
            );
        }
    }
}

#[test]
fn bulk_games_take_the_best_chance_and_then_the_best_mean() {
    const GAMES: usize = 21;
    let isa = Isa::best();
    for seed in SEEDS {
        let (tables, key) = (random::tables(seed), Key::new([seed as u8; 32]));
        let (rules, start) = (random::rules(&tables), ScoredState::default());
        let target =
            Chase::new(&runners().next().unwrap(), rules.clone(), 48, false, start).unwrap();
        let expert = Level::expert(random::solution(&tables));
        let play = |game| {
            let (mut dice, mut scored) = (Dice { key: &key, game, rolls_made: 0 }, start);
            while !is_full(&tables, scored.state) {
                scored = dice.play_turn(&tables, scored, |decision| {
                    let chances = target.rank(isa, decision, scored.total).unwrap();
                    let tied = || chances.iter().filter(|choice| choice.loss(chances[0]) == 0.0);
                    let mut by_mean =
                        expert.rank(isa, decision).unwrap().into_iter().map(|choice| choice.action);
                    by_mean.find(|&action| tied().any(|choice| choice.action == action)).unwrap()
                });
            }
            i32::from(scored.total)
        };
        let expected: Vec<_> = (5..).take(GAMES).map(play).collect();
        for runner in runners() {
            let (setup, mut totals) = (Setup { rules: &rules, key: &key, start }, [0; GAMES]);
            target.simulate(&runner, setup, &expert, 5, &mut totals).unwrap();
            assert_eq!(expected, totals, "seed {seed}");
        }
    }
}
