//! A policy for one turn: the move for every roll, after each of the turn's throws.
//!
//! The moves after one throw are a *stage*.

use fearless_simd::prelude::*;

use crate::yatzy::game::moves::{CODE_BITS, Move};

use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;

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
        let (word, place) = (self.offset(roll) / WORD, self.offset(roll) % WORD);
        let mut bytes = words[word][lane].to_le_bytes();
        self.set(&mut bytes, 0, 0, place >> usize::from(self.is_wide), action);
        words[word][lane] = u64::from_le_bytes(bytes);
    }

    /// In each lane, adds each roll's chance to `sums[target(roll, move)]`, by the loaded moves.
    #[inline(always)]
    pub fn scatter<S: Simd>(
        self,
        simd: S,
        words: &[S::u64s],
        chances: &[S::f64s],
        sums: &mut [S::f64s],
        target: impl Fn(usize, Move) -> usize,
    ) {
        match self.is_wide {
            true => scatter::<S, { WORD / 2 }>(simd, words, chances, sums, target),
            false => scatter::<S, WORD>(simd, words, chances, sums, target),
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
///
/// Neighbouring states mostly make the same move, so the lanes that agree are added together.
#[inline(always)]
fn scatter<S: Simd, const MOVES: usize>(
    simd: S,
    words: &[S::u64s],
    chances: &[S::f64s],
    sums: &mut [S::f64s],
    target: impl Fn(usize, Move) -> usize,
) {
    let (bits, zero) = (u64::BITS / MOVES as u32, S::f64s::splat(simd, 0.0));
    let (mask, all_lanes) = ((1_u64 << bits) - 1, (1_u64 << S::u64s::LEN) - 1);
    for (index, (&word, chances)) in words.iter().zip(chances.chunks(MOVES)).enumerate() {
        // Many CPUs hold up a load until they know the address of every earlier store, so the first
        // lane's targets are all looked up before any sum is stored.
        let mut targets = [0; MOVES];
        for (place, slot) in targets.iter_mut().enumerate() {
            let roll = index * MOVES + place.min(chances.len() - 1);
            *slot = target(roll, Move((word[0] >> (place as u32 * bits) & mask) as u16));
        }
        for place in 0..MOVES {
            let Some(&chance) = chances.get(place) else { break };
            let codes = (word >> (place as u32 * bits)) & mask;
            let lanes = codes.simd_eq(word[0] >> (place as u32 * bits) & mask);
            sums[targets[place]] += lanes.select(chance, zero);
            let mut remaining = all_lanes & !lanes.to_bitmask();
            while remaining != 0 {
                let lane = remaining.trailing_zeros() as usize % S::u64s::LEN;
                let code = words[index][lane] >> (place as u32 * bits) & mask;
                let lanes = codes.simd_eq(code);
                sums[target(index * MOVES + place, Move(code as u16))] +=
                    lanes.select(chance, zero);
                remaining &= !lanes.to_bitmask();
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
