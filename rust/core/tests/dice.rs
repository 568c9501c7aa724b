//! The dice stream against an independent ChaCha.

use dicecore::dice::Key;
use dicecore::{Isa, Runner};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// The seed 42, whose first game needs a retry at this roll.
const SEED: [u8; 32] = {
    let mut seed = [0; 32];
    seed[0] = 42;
    seed
};
const RETRIED: u64 = 3_914_709;

/// The format as it is written down. Also says whether the roll was retried.
fn naive_roll(seed: [u8; 32], game: u64, number: u64) -> ([u8; 5], bool) {
    let mut cipher = ChaCha8Rng::from_seed(seed);
    cipher.set_stream(game);
    let mut scaled = (0_u128..).map(|retry| {
        cipher.set_word_pos(u128::from(number) + (retry << 60));
        (u64::from(cipher.next_u32()) * 7776, retry > 0)
    });
    let (scaled, retried) = scaled.find(|(scaled, _)| scaled % (1 << 32) >= 2560).unwrap();
    ([1296, 216, 36, 6, 1].map(|place| ((scaled >> 32) / place % 6) as u8 + 1), retried)
}

#[test]
fn single_rolls_match_an_independent_cipher() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let mut seed = [0; 32];
        random.fill_bytes(&mut seed);
        let (game, number) = (random.next_u64(), random.next_u64() >> 4);
        assert_eq!(Key::new(seed).roll(game, number), naive_roll(seed, game, number).0);
    }
}

#[test]
fn bulk_rolls_match_it_on_every_instruction_set() {
    assert!(naive_roll(SEED, 0, RETRIED).1);
    // Around a retry, across a carry in the block counter, and up to the stream's end.
    for start in [0, 7, RETRIED - 700, (1 << 36) - 500, (1 << 60) - 1300] {
        let expected: Vec<_> =
            (start..start + 1300).map(|roll| naive_roll(SEED, 0, roll).0).collect();
        for isa in Isa::available() {
            for count in [0, 1, 15, 256, 257, 1300] {
                let mut rolls = vec![[0; 5]; count];
                Key::new(SEED).fill(&Runner::new(isa, 2), 0, start, &mut rolls).unwrap();
                assert_eq!(rolls, expected[..count], "{} from {start}", isa.name());
            }
        }
    }
}

#[test]
fn a_long_run_matches_it_where_a_word_is_nearly_turned_down() {
    // Vectors look closer at one word in 65,536, and keep most of those.
    const COUNT: usize = 300_000;
    let expected: Vec<_> = (0..COUNT as u64).map(|roll| naive_roll(SEED, 9, roll).0).collect();
    for isa in Isa::available() {
        let mut rolls = vec![[0; 5]; COUNT];
        Key::new(SEED).fill(&Runner::new(isa, 1), 9, 0, &mut rolls).unwrap();
        assert!(rolls == expected, "{}", isa.name());
    }
}
