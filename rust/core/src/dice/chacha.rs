//! ChaCha with 8 rounds in its original layout, one block in each vector lane.

use fearless_simd::prelude::*;

const DOUBLE_ROUNDS: usize = 4;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// A block in each lane of `N` vectors. A position is a counter and a nonce, low words first.
///
/// A round's steps wait on each other, so a second vector comes at well under twice the time.
#[inline(always)]
pub fn blocks<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(
    simd: S,
    key: &[u32; 8],
    positions: [[V; 4]; N],
) -> [[V; 16]; N] {
    let mut states = [[V::splat(simd, 0); 16]; N];
    add_input(simd, &mut states, key, &positions);
    // Outside the loop, the compiler sees that half of the first round is the same in every lane.
    double_round(&mut states);
    for _ in 1..DOUBLE_ROUNDS {
        double_round(&mut states);
    }
    add_input(simd, &mut states, key, &positions);
    states
}

#[inline(always)]
fn add_input<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(
    simd: S,
    states: &mut [[V; 16]; N],
    key: &[u32; 8],
    positions: &[[V; 4]; N],
) {
    for (state, position) in states.iter_mut().zip(positions) {
        for word in 0..4 {
            state[word] += V::splat(simd, CONSTANTS[word]);
            state[4 + word] += V::splat(simd, key[word]);
            state[8 + word] += V::splat(simd, key[4 + word]);
            state[12 + word] += position[word];
        }
    }
}

#[inline(always)]
fn double_round<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(states: &mut [[V; 16]; N]) {
    quarter_rounds(states, [0, 4, 8, 12], [1, 5, 9, 13]);
    quarter_rounds(states, [2, 6, 10, 14], [3, 7, 11, 15]);
    quarter_rounds(states, [0, 5, 10, 15], [1, 6, 11, 12]);
    quarter_rounds(states, [2, 7, 8, 13], [3, 4, 9, 14]);
}

/// Two quarter rounds, in step with each other.
#[inline(always)]
fn quarter_rounds<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(
    states: &mut [[V; 16]; N],
    one: [usize; 4],
    other: [usize; 4],
) {
    for state in states {
        for (sum, addend, mixed, bits) in [(0, 1, 3, 16), (2, 3, 1, 12), (0, 1, 3, 8), (2, 3, 1, 7)]
        {
            for words in [one, other] {
                state[words[sum]] += state[words[addend]];
                let word = state[words[mixed]] ^ state[words[sum]];
                state[words[mixed]] = (word << bits) | (word >> (32 - bits));
            }
        }
    }
}
