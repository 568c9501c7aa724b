//! A policy for one turn: the move for every roll, after each of the turn's throws.
//!
//! The moves after one throw are a *stage*.

use fearless_simd::prelude::*;

use crate::yatzy::game::moves::{CODE_BITS, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;
use crate::yatzy::game::uppers::MAX_LANES;

/// The moves of a stage are stored this many bytes at a time.
const WORD: usize = size_of::<u64>();

/// How policies are laid out in a slice of bytes, one after another.
///
/// Simulation is limited by cache misses, so a move takes one byte unless the hand has too many
/// moves for that.
#[derive(Clone, Copy)]
pub struct Layout {
    is_wide: bool,
    stage_len: usize,
    /// The most throws that a policy covers.
    pub throws: usize,
}

impl Layout {
    /// The layout with room for a turn from any of `states`.
    pub fn new(rules: &Rules, states: impl IntoIterator<Item = State>) -> Self {
        let is_wide = Move::keeping(rules.hand.keeps()).0 > u8::MAX.into();
        let stage_len = (rules.hand.rolls() << usize::from(is_wide)).next_multiple_of(WORD);
        let most_saved = match rules.saves_rolls {
            true => states.into_iter().map(|state| state.saved_rolls).max().unwrap_or(0),
            false => 0,
        };
        Self { is_wide, stage_len, throws: usize::from(rules.rolls + most_saved) }
    }

    /// The bytes in one policy.
    #[inline(always)]
    pub fn policy_len(self) -> usize {
        self.throws * self.stage_len
    }

    /// The length of the buffer that [`Self::record`] and [`Self::load`] need.
    pub fn words_in_a_stage(self) -> usize {
        self.stage_len / WORD
    }

    /// Where a policy's moves after a throw begin. Throws are counted from 0.
    #[inline(always)]
    pub fn stage_start(self, policy: usize, throw: usize) -> usize {
        policy * self.policy_len() + throw * self.stage_len
    }

    /// A policy's moves after a throw.
    #[inline(always)]
    pub fn stage(self, policies: &[u8], policy: usize, throw: usize) -> &[u8] {
        &policies[self.stage_start(policy, throw)..][..self.stage_len]
    }

    /// Where in its stage the move for a roll is.
    #[inline(always)]
    pub fn offset(self, roll: usize) -> usize {
        roll << usize::from(self.is_wide)
    }

    /// The move that begins at a byte.
    #[inline(always)]
    pub fn move_at(self, policies: &[u8], byte: usize) -> Move {
        Move(match self.is_wide {
            true => u16::from_le_bytes([policies[byte], policies[byte + 1]]),
            false => policies[byte].into(),
        })
    }

    /// A policy's move for a roll after a throw.
    #[inline(always)]
    pub fn get(self, policies: &[u8], policy: usize, throw: usize, roll: usize) -> Move {
        self.move_at(policies, self.stage_start(policy, throw) + self.offset(roll))
    }

    /// Loads the moves after a throw for [`Self::scatter`], with one of `count` policies in each lane.
    #[inline(always)]
    pub fn load<S: Simd>(self, policies: &[u8], count: usize, throw: usize, words: &mut [S::u64s]) {
        for lane in 0..S::u64s::LEN {
            let stage = self.stage(policies, lane.min(count - 1), throw);
            for (word, &bytes) in words.iter_mut().zip(stage.as_chunks().0) {
                word[lane] = u64::from_le_bytes(bytes);
            }
        }
    }

    /// Replaces one lane's move for a roll among the loaded moves.
    #[inline(always)]
    pub fn set_loaded<S: Simd>(
        self,
        words: &mut [S::u64s],
        lane: usize,
        roll: usize,
        action: Move,
    ) {
        let (word, shift) = (self.offset(roll) / WORD, self.offset(roll) % WORD * 8);
        let mask: u64 = if self.is_wide { u16::MAX.into() } else { u8::MAX.into() };
        words[word][lane] = words[word][lane] & !(mask << shift) | u64::from(action.0) << shift;
    }

    /// In each lane, adds each roll's chance to `sums[target(roll, move)]`, by the loaded moves.
    #[inline(always)]
    pub fn scatter<S: Simd>(
        self,
        words: &[S::u64s],
        chances: &[S::f64s],
        sums: &mut [S::f64s],
        target: impl Fn(usize, Move) -> usize,
    ) {
        match self.is_wide {
            true => scatter::<S, { WORD / 2 }>(words, chances, sums, target),
            false => scatter::<S, WORD>(words, chances, sums, target),
        }
    }

    #[inline(always)]
    pub fn set(self, policies: &mut [u8], policy: usize, throw: usize, roll: usize, action: Move) {
        let (stage, bytes) = (self.stage_start(policy, throw), action.0.to_le_bytes());
        match self.is_wide {
            true => policies[stage + 2 * roll..][..2].copy_from_slice(&bytes),
            false => policies[stage + roll] = bytes[0],
        }
    }

    /// Copies the move in each roll's key into a stage of the policies, for each given lane and
    /// throw.
    #[inline(always)]
    pub fn record<S: Simd>(
        self,
        keys: &[S::f64s],
        policies: &mut [u8],
        lanes_and_throws: impl Iterator<Item = (usize, usize)>,
        words: &mut [S::u64s],
    ) {
        match self.is_wide {
            true => pack::<S, { WORD / 2 }>(keys, words),
            false => pack::<S, WORD>(keys, words),
        }
        for (lane, throw) in lanes_and_throws {
            let stage = &mut policies[self.stage_start(lane, throw)..][..self.stage_len];
            for (bytes, word) in stage.as_chunks_mut().0.iter_mut().zip(words.iter()) {
                *bytes = word[lane].to_le_bytes();
            }
        }
    }
}

/// [`Layout::scatter`] for words that hold `MOVES` moves each.
#[inline(always)]
fn scatter<S: Simd, const MOVES: usize>(
    words: &[S::u64s],
    chances: &[S::f64s],
    sums: &mut [S::f64s],
    target: impl Fn(usize, Move) -> usize,
) {
    let bits = u64::BITS / MOVES as u32;
    for (index, (words, chances)) in words.iter().zip(chances.chunks(MOVES)).enumerate() {
        let mut codes = [0; MAX_LANES];
        codes[..S::u64s::LEN].copy_from_slice(words.as_slice());
        for (roll, chance) in (index * MOVES..).zip(chances) {
            // Many CPUs hold up a load until they know the address of every earlier store, so the
            // targets are all looked up before any sum is stored.
            let mut targets = [0; MAX_LANES];
            for lane in 0..S::f64s::LEN {
                targets[lane] = target(roll, Move((codes[lane] & ((1 << bits) - 1)) as u16));
                codes[lane] >>= bits;
            }
            for lane in 0..S::f64s::LEN {
                sums[targets[lane]][lane] += chance[lane];
            }
        }
    }
}

/// Packs the codes of `MOVES` keys into each word, so that they are stored together.
#[inline(always)]
fn pack<S: Simd, const MOVES: usize>(keys: &[S::f64s], words: &mut [S::u64s]) {
    let (whole, rest) = keys.as_chunks::<MOVES>();
    for (packed, keys) in words.iter_mut().zip(whole) {
        *packed = word::<S, MOVES>(keys);
    }
    if !rest.is_empty() {
        words[whole.len()] = word::<S, MOVES>(rest);
    }
}

#[inline(always)]
fn word<S: Simd, const MOVES: usize>(keys: &[S::f64s]) -> S::u64s {
    const MASK: u64 = (1 << CODE_BITS) - 1;
    let mut word = keys[0].bitcast::<S::u64s>() & MASK;
    for (key, place) in keys[1..].iter().zip(1..) {
        word |= (key.bitcast::<S::u64s>() & MASK) << (place * u64::BITS / MOVES as u32);
    }
    word
}
