//! A turn's play written out in full: the move for every roll, after each of the turn's throws.

use fearless_simd::prelude::*;

use crate::yatzy::game::moves::{CODE_BITS, Move};
use crate::yatzy::game::multiset::{MAX_DICE, of_size};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::State;

/// The moves of a stage are stored this many bytes at a time.
const WORD: usize = size_of::<u64>();

/// Stands for the move of a roll with which some policies do one thing and some another.
pub const MIXED: Move = Move(u16::MAX);
const MAX_STAGE_LEN: usize = (2 * of_size(MAX_DICE)).next_multiple_of(WORD);

/// How policies lie in a slice of bytes, one after another.
///
/// Games are bound by the cache, so a move takes two bytes only if the hand has too many for one.
#[derive(Clone, Copy)]
pub struct Layout {
    is_wide: bool,
    stage_len: usize,
    /// The most throws that a planned turn can make.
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

    /// The workspace that [`Self::record`] needs.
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

    /// Sets the move for each roll after a throw, or [`MIXED`] where the first `count` policies differ.
    #[inline(always)]
    pub fn agreed(self, policies: &[u8], count: usize, throw: usize, moves: &mut [Move]) {
        let stage = |policy| self.stage(policies, policy, throw);
        let mut differences = [0; MAX_STAGE_LEN];
        for policy in 1..count {
            for (difference, (a, b)) in
                differences.iter_mut().zip(stage(0).iter().zip(stage(policy)))
            {
                *difference |= a ^ b;
            }
        }
        if self.is_wide {
            let codes = stage(0).as_chunks().0.iter().zip(differences.as_chunks::<2>().0);
            for (action, (&code, &difference)) in moves.iter_mut().zip(codes) {
                *action =
                    Move(u16::from_le_bytes(code) | (MIXED.0 * u16::from(difference != [0; 2])));
            }
        } else {
            for (action, (&code, &difference)) in
                moves.iter_mut().zip(stage(0).iter().zip(&differences))
            {
                *action = Move(u16::from(code) | (MIXED.0 * u16::from(difference != 0)));
            }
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

    /// Copies the move out of each roll's key into the policy of each lane given, for its throw.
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
