//! A fast path for plain rules, in which one roll of the stream is a whole throw and a turn is
//! never banked or forfeited.
//!
//! Each turn gets one byte of a vector, and plays its first 16 rolls there. 99 turns in 100 end
//! within those.

use fearless_simd::prelude::*;
use seq_macro::seq;

use super::table::{Table, shuffle, table};
use crate::dice::{DICE, FACES, ROLLS_PER_BLOCK, fraction};

/// A throw's *tally* adds up its faces, counting `1 << DEAD_BITS` for a die that dies. So one sum
/// gives both the number of dead dice and the points.
const DEAD_BITS: u32 = 5;
const DEAD: u8 = 1 << DEAD_BITS;
const _: () = assert!(DICE * FACES < DEAD as usize && DICE * DEAD as usize <= u8::MAX as usize);

pub struct Plain {
    dice: u8,
    tallies: Table,
    /// By the number of dice that die in a throw: all bits set if the survivors score.
    scores: Table,
}

/// The turn in each lane after one block of rolls.
#[derive(Clone, Copy)]
pub struct Outcome<S: Simd> {
    pub alive: S::u16s,
    pub score: S::u16s,
}

/// One roll for each of two vectors of turns. One uses the lanes' low bytes, and the other their
/// high bytes.
type Roll<S> = [<S as Simd>::u16s; 2];

impl Plain {
    /// `kills` says whether each face dies. `scores` says, by the number of dice that die, whether
    /// the rest score.
    pub fn new(kills: [bool; FACES], scores: &[bool]) -> Self {
        Self {
            dice: scores.len() as u8 - 1,
            tallies: table(
                kills.into_iter().zip(1..).map(|(kills, face)| if kills { DEAD } else { face }),
            ),
            scores: table(scores.iter().map(|&scores| u8::MAX * u8::from(scores))),
        }
    }

    /// Plays two vectors of new turns through their blocks.
    #[inline(always)]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        rolls: &[[S::u16s; ROLLS_PER_BLOCK]; 2],
    ) -> [Outcome<S>; 2] {
        let mut alive = S::u8s::splat(simd, self.dice);
        // Dice die fast, so later throws can usually read fewer dice. Half a block scores less than
        // 256, and so fits a byte.
        let early = self.throw_four::<S, DICE>(simd, &mut alive, rolls, 0)
            + self.throw_four::<S, 4>(simd, &mut alive, rolls, 4);
        let late = self.throw_four::<S, 2>(simd, &mut alive, rolls, 8)
            + self.throw_four::<S, 1>(simd, &mut alive, rolls, 12);
        let (alive, early, late): (S::u16s, S::u16s, S::u16s) =
            (alive.bitcast(), early.bitcast(), late.bitcast());
        [
            Outcome { alive: alive & 0xff, score: (early & 0xff) + (late & 0xff) },
            Outcome { alive: alive >> 8, score: (early >> 8) + (late >> 8) },
        ]
    }

    /// What four throws score. They read only the first `FEW` dice of each roll, unless some turn
    /// has more alive.
    #[inline(always)]
    fn throw_four<S: Simd, const FEW: usize>(
        &self,
        simd: S,
        alive: &mut S::u8s,
        [low, high]: &[[S::u16s; ROLLS_PER_BLOCK]; 2],
        first: usize,
    ) -> S::u8s {
        let mut score = S::u8s::splat(simd, 0);
        if FEW == DICE || alive.simd_le(FEW as u8).all_true() {
            for roll in first..first + 4 {
                score += self.throw::<S, FEW>(simd, alive, [low[roll], high[roll]]);
            }
        } else {
            for roll in first..first + 4 {
                score += self.throw::<S, DICE>(simd, alive, [low[roll], high[roll]]);
            }
        }
        score
    }

    #[inline(always)]
    fn throw<S: Simd, const READ: usize>(
        &self,
        simd: S,
        alive: &mut S::u8s,
        roll: Roll<S>,
    ) -> S::u8s {
        let (zero, mut tally) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 0));
        seq!(DIE in 0..5 {
            if DIE < READ {
                let counts = alive.bitcast::<S::i8s>().simd_gt(DIE);
                tally += counts.select(shuffle(simd, self.tallies, digits(simd, roll, DIE)), zero);
            }
        });
        let dead = tally >> DEAD_BITS;
        *alive -= dead;
        tally & (DEAD - 1) & shuffle(simd, self.scores, dead)
    }
}

/// One die's face minus one, in each byte.
#[inline(always)]
fn digits<S: Simd>(simd: S, [low, high]: Roll<S>, die: usize) -> S::u8s {
    let place = S::u16s::splat(simd, fraction::PLACES[die]);
    let high = fraction::wholes(simd, high * place, (FACES as u16) << 8);
    ((high & 0xff00) | fraction::digit(simd, low, place)).bitcast()
}
