//! Moves, and how the best one is chosen when values are tied.

use fearless_simd::prelude::*;

use super::hand::{Faces, Hand};
use super::multiset::{KEEPS, MAX_DICE, SIZES, with_die};
use super::rows::MAX_ROWS;
use super::rules::Rules;
use super::state::State;
use crate::Result;
use crate::dice::FACES;
use crate::error::ensure;

/// A move as a number, its *code*. Writes come first, last row first, and then the keeps.
///
/// With up to five dice every code fits in a byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Move(pub u16);

/// The low bits of a key that hold the move's code.
pub const CODE_BITS: u32 = 9;

/// Each move's rank, by its code. Of two moves with equal values, the higher rank wins: a write
/// beats a keep, an earlier row a later one, fewer dice more, and higher faces lower ones.
static RANKS: [u64; MAX_ROWS + KEEPS] = {
    let mut ranks = [0; MAX_ROWS + KEEPS];
    let mut code = 0;
    while code < ranks.len() {
        let demerit = if code < MAX_ROWS { 0 } else { 1 + SIZES[code - MAX_ROWS] as usize };
        ranks[code] = ((MAX_DICE - demerit) << CODE_BITS | code) as u64;
        assert!(code >> CODE_BITS == 0 && ranks[code] <= TIE_MASK);
        code += 1;
    }
    ranks
};

impl Move {
    /// Writes a row.
    #[inline(always)]
    pub const fn writing(row: usize) -> Self {
        Self((MAX_ROWS - 1 - row) as u16)
    }

    /// Keeps a multiset of dice, numbered by size and then by sorted faces, and rolls the rest.
    #[inline(always)]
    pub const fn keeping(keep: usize) -> Self {
        Self((MAX_ROWS + keep) as u16)
    }

    /// Whether it rolls again.
    #[inline(always)]
    pub const fn is_keep(self) -> bool {
        self.0 as usize >= MAX_ROWS
    }

    /// The number of the multiset that it keeps. A write gives 0, the empty one.
    #[inline(always)]
    pub const fn keep(self) -> usize {
        (self.0 as usize).saturating_sub(MAX_ROWS)
    }

    /// The row that it writes. The move must not be a keep.
    #[inline(always)]
    pub const fn row(self) -> usize {
        MAX_ROWS - 1 - self.0 as usize
    }

    #[inline(always)]
    fn rank(self) -> u64 {
        RANKS[usize::from(self.0)]
    }
}

/// Values that agree to 40 bits, about 12 digits, are tied. A smaller gap is only rounding error.
const TIE_BITS: u32 = 12;
const TIE_MASK: u64 = (1 << TIE_BITS) - 1;
/// Added to the bits of a value. It makes dropping the low bits round to the nearest, and raises
/// the exponent, because a value of 0 would otherwise give a subnormal key, and those are slow.
const KEY_OFFSET: u64 = (1 << (TIE_BITS - 1)) + (1 << 52);

/// A move's *key* is its value with the lowest bits replaced by its rank, which ends in its code.
/// So the maximum of some keys gives the best value, breaks ties and names the move, all at once.
#[inline(always)]
pub fn keys<S: Simd>(value: S::f64s, of: Move) -> S::f64s {
    let bits: S::u64s = value.bitcast();
    (((bits + KEY_OFFSET) & !TIE_MASK) | of.rank()).bitcast()
}

/// A legal move with its value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Choice {
    /// The move.
    pub action: Move,
    /// Its value to the player who was asked.
    pub value: f64,
}

impl Choice {
    /// [`keys`] for one move, whose value is not negative.
    #[inline(always)]
    pub(crate) fn key(self) -> u64 {
        ((self.value.to_bits() + KEY_OFFSET) & !TIE_MASK) | self.action.rank()
    }

    /// Orders moves by value alone. It is equal for moves that are tied.
    #[inline(always)]
    pub(crate) fn rounded_value(self) -> u64 {
        self.key() >> TIE_BITS
    }

    /// How much worse this move is than the best. It is exactly 0 if they are tied.
    #[inline(always)]
    pub fn loss(self, best: Self) -> f64 {
        if self.rounded_value() == best.rounded_value() { 0.0 } else { best.value - self.value }
    }
}

/// A moment at which a player must move.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Decision {
    /// The state of the player's card.
    pub state: State,
    /// The faces on the table.
    pub dice: Faces,
    /// The rolls that the turn still has, saved ones included.
    pub rolls_left: u8,
}

impl Decision {
    #[inline]
    pub(crate) fn check(&self, rules: &Rules) -> Result<()> {
        let (dice, others) = self.dice.split_at(rules.dice());
        let on_a_die = |&face: &u8| (1..=FACES as u8).contains(&face);
        ensure!(
            dice.iter().all(on_a_die) && others.iter().all(|&face| face == 0),
            "expected {} dice that show 1 to {FACES}, not {:?}",
            dice.len(),
            self.dice
        );
        let most = self.state.most_rolls_left(rules);
        ensure!(self.rolls_left <= most, "rolls_left is 0 to {most}, not {}", self.rolls_left);
        ensure!(self.state.open(rules) != 0, "the card is full, so there is no move");
        Ok(())
    }

    /// The keep for each way of holding some of the dice: bit `i` of the index holds die `i`.
    #[inline(always)]
    pub(crate) fn keeps(&self, hand: Hand) -> [u16; 1 << MAX_DICE] {
        let mut keeps = [0; 1 << MAX_DICE];
        for (die, &face) in self.dice[..hand.dice()].iter().enumerate() {
            let (without, with) = keeps.split_at_mut(1 << die);
            // The last entry holds every die, which is not a move. It is never read.
            for (keep, &rest) in with.iter_mut().zip(&*without) {
                *keep = with_die(rest.into(), face) as u16;
            }
        }
        keeps
    }
}
