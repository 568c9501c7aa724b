use dicecore::Isa;
use dicecore::yatzy::Level;

use crate::naive::{Expert, Turn};
use crate::random::{self, Random, SEEDS, runners};

#[test]
fn a_level_ranks_moves_as_a_naive_search_does_alone_and_in_a_batch() {
    for seed in SEEDS {
        let (tables, mut random) = (random::tables(seed), Random::new(seed));
        let (mut naive, weight) = (Expert::new(&tables), [1.0, 0.4, 0.0][seed as usize % 3]);
        let level = Level::new(random::solution(&tables), weight, None).unwrap();
        let (mut decisions, mut bests) = (Vec::new(), Vec::new());
        for state in naive.states().into_iter().step_by(3) {
            let turn = Turn::new(&tables, state, |write| {
                f64::from(write.gain) + weight * naive.expected(write.after)
            });
            for decision in (0..4).map(|_| random.decision(&tables, state)) {
                let rankings: Vec<_> =
                    Isa::available().map(|isa| level.rank(isa, &decision).unwrap()).collect();
                assert!(rankings.iter().all(|ranking| *ranking == rankings[0]));
                turn.assert_ranks(&decision, &rankings[0], 1e-9);
                decisions.push(decision);
                bests.push(rankings[0][0].value);
            }
        }
        for runner in runners() {
            let (count, actions) = (decisions.len(), level.rules().action_count());
            let (mut values, mut legal, mut best) =
                (vec![0.0; count * actions], vec![false; count * actions], vec![0; count]);
            level
                .evaluate(&runner, |index| decisions[index], &mut values, &mut legal, &mut best)
                .unwrap();
            let found =
                values.chunks(actions).zip(best).map(|(values, best)| values[usize::from(best)]);
            assert!(found.eq(bests.iter().copied()), "seed {seed}");
        }
    }
}
