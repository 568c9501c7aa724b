//! ChaCha with 8 rounds in its original layout, one block in each vector lane.

use fearless_simd::prelude::*;

const DOUBLE_ROUNDS: usize = 4;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// A block for each lane of `N` vectors, the lanes numbered on from one vector to the next.
///
/// A round's steps wait on each other, so a second vector comes at well under twice the time.
#[inline(always)]
pub fn blocks<S: Simd, V: SimdInt<S, Element = u32>, const N: usize>(
    simd: S,
    key: &[u32; 8],
    counter: impl Fn(usize) -> u64,
    nonce: impl Fn(usize) -> u64,
) -> [[V; 16]; N] {
    let mut inputs = [[V::splat(simd, 0); 16]; N];
    for (input, first) in inputs.iter_mut().zip((0..).step_by(V::LEN)) {
        for word in 0..12 {
            input[word] = V::splat(simd, if word < 4 { CONSTANTS[word] } else { key[word - 4] });
        }
        input[12] = V::from_fn(simd, |lane| counter(first + lane) as u32);
        input[13] = V::from_fn(simd, |lane| (counter(first + lane) >> 32) as u32);
        input[14] = V::from_fn(simd, |lane| nonce(first + lane) as u32);
        input[15] = V::from_fn(simd, |lane| (nonce(first + lane) >> 32) as u32);
    }

    let mut states = inputs;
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
    for (state, input) in states.iter_mut().zip(&inputs) {
        for word in 0..16 {
            state[word] += input[word];
        }
    }
    states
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
