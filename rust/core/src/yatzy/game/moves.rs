//! Moves, and the one rule that orders them.

use fearless_simd::prelude::*;

use super::card::Card;
use super::multiset::{KEEPS, KEPT_DICE, roll_of, with_die};
use super::rules::Rules;
use crate::Result;
use crate::dice::{DICE, FACES};
use crate::error::ensure;

/// The ways of holding some of the dice but not all.
pub const HOLDS: usize = (1 << DICE) - 1;

/// A move in one byte: keeps count up from 0 and rows count down from 255.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Move(pub u8);

impl Move {
    #[inline(always)]
    pub(crate) const fn writing(row: usize) -> Self {
        Self(u8::MAX - row as u8)
    }

    #[inline(always)]
    pub(crate) const fn is_keep(self) -> bool {
        (self.0 as usize) < KEEPS
    }

    /// Of two moves of equal worth the higher rank wins: a write before a keep, an earlier row
    /// before a later one, fewer dice before more, and higher faces before lower.
    #[inline(always)]
    fn rank(self) -> u64 {
        let class =
            KEPT_DICE.get(usize::from(self.0)).map_or(DICE as u8, |kept| DICE as u8 - 1 - kept);
        u64::from(class) << 8 | u64::from(self.0)
    }

    /// The row of a move that is no keep.
    #[inline(always)]
    pub(crate) const fn row(self) -> usize {
        (u8::MAX - self.0) as usize
    }
}

/// Worths that agree to 40 bits, about 12 digits, are tied: less is only rounding.
const TIE_BITS: u32 = 12;
const TIE_MASK: u64 = (1 << TIE_BITS) - 1;
/// Rounds to the nearest, and raises the exponent so that a worth of 0 makes no subnormal key.
const KEY_OFFSET: u64 = (1 << (TIE_BITS - 1)) + (1 << 52);

/// A float that orders moves by worth and then by rank, with the code in its lowest byte, so that
/// taking a maximum also finds the move.
#[inline(always)]
pub fn keys<S: Simd>(worth: S::f64s, of: Move) -> S::f64s {
    let bits: S::u64s = worth.bitcast();
    (((bits + KEY_OFFSET) & !TIE_MASK) | of.rank()).bitcast()
}

/// A legal move with its worth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Choice {
    /// The move.
    pub action: Move,
    /// What it is worth.
    pub worth: f64,
}

impl Choice {
    /// [`keys`] for one move, whose worth is not negative.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        ((self.worth.to_bits() + KEY_OFFSET) & !TIE_MASK) | self.action.rank()
    }

    /// What this move gives up against the best: exactly 0 if they are tied.
    #[inline(always)]
    pub fn loss(self, best: Self) -> f64 {
        if (self.key() ^ best.key()) <= TIE_MASK { 0.0 } else { best.worth - self.worth }
    }
}

/// A moment at which a player must move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Decision {
    /// The player's card.
    pub card: Card,
    /// The faces on the table.
    pub dice: [u8; DICE],
    /// The rolls that the turn still has.
    pub rolls_left: u8,
}

impl Decision {
    #[inline]
    pub(crate) fn check(&self, rules: &Rules) -> Result<()> {
        let on_a_die = |&face: &u8| (1..=FACES as u8).contains(&face);
        ensure!(self.dice.iter().all(on_a_die), "dice show 1 to {FACES}, not {:?}", self.dice);
        let most = rules.rolls - 1;
        ensure!(
            usize::from(self.rolls_left) <= most,
            "rolls_left is 0 to {most}, not {}",
            self.rolls_left
        );
        ensure!(self.card.open(rules) != 0, "the card is full, so there is no move");
        Ok(())
    }

    #[inline(always)]
    pub(crate) fn roll(&self) -> usize {
        roll_of(self.dice)
    }

    /// The keep for each way of holding some of the dice: bit `i` of the index holds die `i`.
    #[inline(always)]
    pub(crate) fn keeps(&self) -> [Move; HOLDS] {
        let mut keeps = [Move(0); HOLDS];
        for hold in 1..HOLDS {
            let (rest, die) = (keeps[hold & (hold - 1)], hold.trailing_zeros() as usize);
            keeps[hold] = Move(with_die(rest.0.into(), self.dice[die]) as u8);
        }
        keeps
    }
}
