//! ChaCha with 8 rounds in its original layout, one block in each vector lane.
//!
//! Every word is named by a constant: a loop over them would keep the state out of registers.

use std::hint::black_box;

use fearless_simd::prelude::*;
use seq_macro::seq;

const AVX2_WORDS: usize = 8;
const DOUBLE_ROUNDS: usize = 4;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// The columns and then the diagonals, in pairs.
const QUARTER_ROUNDS: [[[usize; 4]; 2]; 4] = [
    [[0, 4, 8, 12], [1, 5, 9, 13]],
    [[2, 6, 10, 14], [3, 7, 11, 15]],
    [[0, 5, 10, 15], [1, 6, 11, 12]],
    [[2, 7, 8, 13], [3, 4, 9, 14]],
];

type State<V> = [V; 16];

/// Computes a cipher block in each lane of two vectors. A position is a counter and a nonce, low
/// words first.
///
/// Each step of a round waits for the one before, so two vectors take well under twice the time of
/// one.
#[inline(always)]
pub fn blocks<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    key: &[u32; 8],
    [first, second]: [[V; 4]; 2],
) -> [State<V>; 2] {
    let shuffles = &byte_shuffles(simd);
    let mut states = [[V::splat(simd, 0); 16]; 2];
    add_input(simd, &mut states[0], key, first);
    add_input(simd, &mut states[1], key, second);
    // With the first round outside the loop, the compiler sees that half of it is the same in every
    // lane.
    double_round(shuffles, &mut states);
    for _ in 1..DOUBLE_ROUNDS {
        double_round(shuffles, &mut states);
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
fn double_round<S: Simd, V: SimdInt<S, Element = u32>>(
    shuffles: &[V; 2],
    states: &mut [State<V>; 2],
) {
    seq!(PAIR in 0..4 {
        seq!(VECTOR in 0..2 {
            quarter_rounds(shuffles, &mut states[VECTOR], QUARTER_ROUNDS[PAIR]);
        });
    });
}

/// Two quarter rounds, interleaved.
#[inline(always)]
fn quarter_rounds<S: Simd, V: SimdInt<S, Element = u32>>(
    shuffles: &[V; 2],
    state: &mut State<V>,
    [[a, b, c, d], [e, f, g, h]]: [[usize; 4]; 2],
) {
    mix(shuffles, state, [a, b, d], 16);
    mix(shuffles, state, [e, f, h], 16);
    mix(shuffles, state, [c, d, b], 12);
    mix(shuffles, state, [g, h, f], 12);
    mix(shuffles, state, [a, b, d], 8);
    mix(shuffles, state, [e, f, h], 8);
    mix(shuffles, state, [c, d, b], 7);
    mix(shuffles, state, [g, h, f], 7);
}

#[inline(always)]
fn mix<S: Simd, V: SimdInt<S, Element = u32>>(
    shuffles: &[V; 2],
    state: &mut State<V>,
    [sum, addend, mixed]: [usize; 3],
    bits: u32,
) {
    state[sum] += state[addend];
    state[mixed] = rotated(shuffles, state[mixed] ^ state[sum], bits);
}

#[inline(always)]
fn rotated<S: Simd, V: SimdInt<S, Element = u32>>(shuffles: &[V; 2], words: V, bits: u32) -> V {
    match bits {
        8 | 16 if V::LEN == AVX2_WORDS => {
            words.swizzle_dyn_within_blocks(shuffles[bits as usize / 8 - 1].to_bytes())
        }
        _ => (words << bits) | (words >> (32 - bits)),
    }
}

/// Byte shuffles that rotate each word by 8 and by 16 bits, because AVX2 has no rotate instruction.
/// They are hidden from the compiler, which would otherwise rearrange them into 50% more shuffles.
#[inline(always)]
fn byte_shuffles<S: Simd, V: SimdInt<S, Element = u32>>(simd: S) -> [V; 2] {
    const fn turned(bits: u32) -> [u32; 4] {
        let first = 0x0302_0100_u32.rotate_left(bits);
        [first, first + 0x0404_0404, first + 0x0808_0808, first + 0x0c0c_0c0c]
    }
    static TURNED: [[u32; 4]; 2] = [turned(8), turned(16)];
    let [by_one, by_two] = if V::LEN == AVX2_WORDS { black_box(&TURNED) } else { &TURNED };
    [V::from_fn(simd, |word| by_one[word % 4]), V::from_fn(simd, |word| by_two[word % 4])]
}
