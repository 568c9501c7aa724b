//! A table of the roll that each keep becomes when the other dice are thrown.

use crate::Result;
use crate::dice::fraction::{self, Fraction};
use crate::dice::{DICE, FACES};
use crate::yatzy::game::hand::Hand;
use crate::yatzy::game::moves::{CODE_BITS, Move};
use crate::yatzy::game::multiset::{FIRST_OF_SIZE, LARGER, SIZES};

const CODES: usize = 1 << CODE_BITS;

#[derive(Clone, Copy, Default)]
struct Throws {
    first: u32,
    count: u16,
}

/// For each keep, the result of every way in which the other dice can fall.
pub struct RollTable {
    /// By move code, the move's part of `sets`. A write has none, and reads the very first entry.
    by_move: [Throws; CODES],
    /// Each result, as its index among the multisets of its size.
    sets: Vec<u16>,
}

impl RollTable {
    pub fn new(hand: Hand) -> Result<Self> {
        let mut roll_table = Self { by_move: [Throws::default(); CODES], sets: Vec::new() };
        for (keep, &kept) in SIZES[..hand.keeps()].iter().enumerate() {
            let thrown = DICE.min(hand.dice() - usize::from(kept));
            let count = FACES.pow(thrown as u32);
            roll_table.by_move[usize::from(Move::keeping(keep).0)] =
                Throws { first: roll_table.sets.len() as u32, count: count as u16 };
            roll_table.sets.try_reserve(count)?;
            roll_table.add(keep, thrown);
        }
        Ok(roll_table)
    }

    fn add(&mut self, set: usize, thrown: usize) {
        match thrown {
            0 => self.sets.push((set - FIRST_OF_SIZE[usize::from(SIZES[set])]) as u16),
            _ => LARGER[set].iter().for_each(|&larger| self.add(larger.into(), thrown - 1)),
        }
    }

    /// The roll that a keep becomes when the other dice take the first faces of `thrown`.
    #[inline(always)]
    pub fn land(&self, keep: Move, thrown: Fraction) -> u16 {
        let Throws { first, count } = self.by_move[usize::from(keep.0) % CODES];
        self.sets[first as usize + usize::from(fraction::whole(thrown, count))]
    }

    /// Throwing six dice uses two rolls of the stream. This gives the first five dice, as a keep.
    #[inline(always)]
    pub fn first_five(&self, thrown: Fraction) -> Move {
        Move::keeping(FIRST_OF_SIZE[DICE] + usize::from(self.land(Move::keeping(0), thrown)))
    }
}
