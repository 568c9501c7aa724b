//! ChaCha with 8 rounds in its original layout, one block in each vector lane.
//!
//! Every word is named by a constant: a loop over them would keep the state out of registers.

use fearless_simd::prelude::*;
use seq_macro::seq;

const DOUBLE_ROUNDS: usize = 4;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

type State<V> = [V; 16];

/// A block in each lane of two vectors. A position is a counter and a nonce, low words first.
///
/// A round's steps wait on each other, so the second vector comes at well under twice the time.
#[inline(always)]
pub fn blocks<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    key: &[u32; 8],
    [first, second]: [[V; 4]; 2],
) -> [State<V>; 2] {
    let mut states = [[V::splat(simd, 0); 16]; 2];
    add_input(simd, &mut states[0], key, first);
    add_input(simd, &mut states[1], key, second);
    // Outside the loop, the compiler sees that half of the first round is the same in every lane.
    double_round(&mut states);
    for _ in 1..DOUBLE_ROUNDS {
        double_round(&mut states);
    }
    add_input(simd, &mut states[0], key, first);
    add_input(simd, &mut states[1], key, second);
    states
}

#[inline(always)]
fn add_input<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    state: &mut State<V>,
    key: &[u32; 8],
    position: [V; 4],
) {
    seq!(WORD in 0..4 { state[WORD] += V::splat(simd, CONSTANTS[WORD]); });
    seq!(WORD in 0..8 { state[4..][WORD] += V::splat(simd, key[WORD]); });
    seq!(WORD in 0..4 { state[12..][WORD] += position[WORD]; });
}

#[inline(always)]
fn double_round<S: Simd, V: SimdInt<S, Element = u32>>(states: &mut [State<V>; 2]) {
    quarter_rounds(states, [0, 4, 8, 12], [1, 5, 9, 13]);
    quarter_rounds(states, [2, 6, 10, 14], [3, 7, 11, 15]);
    quarter_rounds(states, [0, 5, 10, 15], [1, 6, 11, 12]);
    quarter_rounds(states, [2, 7, 8, 13], [3, 4, 9, 14]);
}

/// Two quarter rounds in each state, in step with each other.
#[inline(always)]
fn quarter_rounds<S: Simd, V: SimdInt<S, Element = u32>>(
    states: &mut [State<V>; 2],
    [a, b, c, d]: [usize; 4],
    [e, f, g, h]: [usize; 4],
) {
    seq!(VECTOR in 0..2 {
        let state = &mut states[VECTOR];
        mix(state, [a, b, d], 16);
        mix(state, [e, f, h], 16);
        mix(state, [c, d, b], 12);
        mix(state, [g, h, f], 12);
        mix(state, [a, b, d], 8);
        mix(state, [e, f, h], 8);
        mix(state, [c, d, b], 7);
        mix(state, [g, h, f], 7);
    });
}

#[inline(always)]
fn mix<S: Simd, V: SimdInt<S, Element = u32>>(
    state: &mut State<V>,
    [sum, addend, mixed]: [usize; 3],
    bits: u32,
) {
    state[sum] += state[addend];
    let word = state[mixed] ^ state[sum];
    state[mixed] = (word << bits) | (word >> (32 - bits));
}
