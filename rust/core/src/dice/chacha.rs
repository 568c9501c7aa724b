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
    for _ in 0..DOUBLE_ROUNDS {
        quarter_round(&mut states, [0, 4, 8, 12]);
        quarter_round(&mut states, [1, 5, 9, 13]);
        quarter_round(&mut states, [2, 6, 10, 14]);
        quarter_round(&mut states, [3, 7, 11, 15]);
        quarter_round(&mut states, [0, 5, 10, 15]);
        quarter_round(&mut states, [1, 6, 11, 12]);
        quarter_round(&mut states, [2, 7, 8, 13]);
        quarter_round(&mut states, [3, 4, 9, 14]);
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
fn quarter_round<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(
    states: &mut [[V; 16]; N],
    [a, b, c, d]: [usize; 4],
) {
    for state in states {
        for (sum, addend, mixed, bits) in [(a, b, d, 16), (c, d, b, 12), (a, b, d, 8), (c, d, b, 7)]
        {
            state[sum] += state[addend];
            let word = state[mixed] ^ state[sum];
            state[mixed] = (word << bits) | (word >> (32 - bits));
        }
    }
}
