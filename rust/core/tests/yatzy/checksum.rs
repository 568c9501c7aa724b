//! Results have the same bits on every CPU. The other tests say that these results are right.

use dicecore::dice::Key;
use dicecore::yatzy::{
    Chase, Level, Player, ScoredState, Setup, Solution, State, Tables, simulate,
};

use crate::random::{self, SEEDS, runners};

/// As x86-64 and 64-bit Arm both give it.
const CHECKSUM: u64 = 14_661_162_934_826_492_867;

/// FNV-1a, a word at a time.
pub fn checksum(words: &[u64]) -> u64 {
    words.iter().fold(0xcbf2_9ce4_8422_2325, |sum, word| {
        (sum ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5)
    })
}

#[test]
fn every_instruction_set_gives_the_known_checksum() {
    for runner in runners() {
        let mut words = Vec::new();
        for seed in SEEDS {
            let tables = random::tables(seed);
            let (rules, start) = (random::rules(&tables), ScoredState::default());
            let solution = Solution::new(&runner, rules.clone(), State::default()).unwrap();
            words.push(solution.expected(start.state).unwrap().to_bits());

            let (level, key, mut totals) =
                (Level::expert(solution.into()), Key::new([1; 32]), [0; 500]);
            simulate(
                &runner,
                Setup { rules: &rules, key: &key, start },
                Player::Level(&level),
                0,
                &mut totals,
                None,
            )
            .unwrap();
            words.extend(totals.map(|total| total as u64));
            words.extend(
                level
                    .distribution(&runner, &rules, start)
                    .unwrap()
                    .pmf
                    .iter()
                    .map(|chance| chance.to_bits()),
            );

            let rules = random::rules(&Tables { saves_rolls: false, ..tables });
            words.push(
                Chase::new(&runner, rules, 55, true, start)
                    .unwrap()
                    .probability(start)
                    .unwrap()
                    .to_bits(),
            );
        }
        assert_eq!(checksum(&words), CHECKSUM);
    }
}
