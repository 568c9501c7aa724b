//! Drop Dead turns in bulk, a turn in each 16-bit lane.

use fearless_simd::{dispatch, prelude::*, u8x16};
use fearless_simd_macros::simd;

use crate::dice::{DICE, FACES, Key, ROLLS_PER_BLOCK, fraction};
use crate::error::ensure;
use crate::{Result, Runner, memory};

/// Turns in one thread's slice of the work.
const SLICE: usize = 1 << 13;
/// Vectors of turns played side by side, so that no throw waits on the one before.
const ABREAST: usize = 4;
/// A die counts its face in a tally, or this if it dies, so one sum gives the dead and the total.
const DEAD_BITS: u32 = 6;
const DEAD: u16 = 1 << DEAD_BITS;
const MAX_DICE: usize = DEAD as usize / FACES;

/// Sixteen bytes, which one shuffle looks up in every lane.
type Table = [u8; 16];

/// A variant of the game as Python hands it over.
#[derive(Debug, Clone)]
pub struct Tables {
    /// Whether each face dies.
    pub kills: [bool; FACES],
    /// By dice dead in a throw, from none to all: whether the survivors score.
    pub scores: Vec<bool>,
    /// By dice dead in a throw: whether the turn may then be banked.
    pub may_bank: Vec<bool>,
    /// By dice left after a throw: whether the turn's score is lost.
    pub forfeits: Vec<bool>,
    /// By dice left after a throw: the score from which the turn is banked, if it may be.
    pub bank_from: Vec<u16>,
}

/// Checked [`Tables`], packed for shuffles.
pub struct Rules {
    dice: u16,
    /// Whether any turn can be banked or lost; most variants skip those tables.
    has_choices: bool,
    tallies: Table,
    scores: Table,
    may_bank: Table,
    forfeits: Table,
    bank_from: [Table; 2],
}

/// The turns in play. A finished one has no dice alive.
#[derive(Clone, Copy)]
struct Turns<S: Simd> {
    /// Each turn's place in the slice.
    place: S::u16s,
    alive: S::u16s,
    /// The dice of the present throw that no roll has given a face yet, and the tally of the rest.
    unthrown: S::u16s,
    tally: S::u16s,
    score: S::u16s,
}

impl Rules {
    /// Checks and packs the tables.
    pub fn new(tables: &Tables) -> Result<Self> {
        let Tables { kills, scores, may_bank, forfeits, bank_from } = tables;
        let dice = scores.len().saturating_sub(1);
        ensure!((1..=MAX_DICE).contains(&dice), "a turn has 1 to {MAX_DICE} dice, not {dice}");
        let lengths = [may_bank.len(), forfeits.len(), bank_from.len()];
        ensure!(lengths == [dice + 1; 3], "the tables must be of one length");
        ensure!(kills.contains(&true), "with no killer face a turn never ends");
        let tallies: Vec<_> = kills
            .iter()
            .zip(1..)
            .map(|(&kills, face)| if kills { DEAD as u8 } else { face })
            .collect();
        Ok(Self {
            dice: dice as u16,
            has_choices: may_bank.contains(&true) || forfeits.contains(&true),
            tallies: table(&tallies, |tally| tally),
            scores: table(scores, u8::from),
            may_bank: table(may_bank, u8::from),
            forfeits: table(forfeits, u8::from),
            bank_from: [0, 1].map(|byte| table(bank_from, |score| score.to_le_bytes()[byte])),
        })
    }

    /// Sets `scores[i]` to the score of the first turn of game `start + i`.
    pub fn simulate(
        &self,
        runner: &Runner,
        key: &Key,
        start: u64,
        scores: &mut [i32],
    ) -> Result<()> {
        let level = runner.isa.level;
        runner.for_each(scores.chunks_mut(SLICE).enumerate(), |(slice, scores)| {
            dispatch!(level, simd => self.play(simd, key, start + (slice * SLICE) as u64, scores))
        })
    }

    /// Plays every turn through a block of rolls, and then the few still going through the next.
    #[simd]
    fn play<S: Simd>(&self, simd: S, key: &Key, start: u64, scores: &mut [i32]) -> Result<()> {
        let lanes = S::u16s::LEN;
        let (zero, dice) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, self.dice));
        let mut playing = memory::filled(
            scores.len().div_ceil(lanes),
            Turns::<S> { place: zero, alive: dice, unthrown: dice, tally: zero, score: zero },
        )?;
        for (turns, first) in playing.iter_mut().zip((0..).step_by(lanes)) {
            turns.place = S::u16s::from_fn(simd, |lane| lane as u16) + first;
        }
        let (mut count, mut block) = (scores.len(), 0);
        while count > 0 {
            playing.truncate(count.div_ceil(lanes));
            for group in playing.chunks_mut(ABREAST) {
                self.spend_block(simd, key, start, block, group);
            }
            if block == 0 {
                for (scores, turns) in scores.chunks_mut(lanes).zip(&playing) {
                    scores
                        .iter_mut()
                        .zip(turns.score.as_slice())
                        .for_each(|(out, &score)| *out = score.into());
                }
            } else {
                for (turns, lane) in (0..count).map(|turn| (&playing[turn / lanes], turn % lanes)) {
                    scores[usize::from(turns.place[lane])] = turns.score[lane].into();
                }
            }
            count = close_ranks(&mut playing, count);
            block += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn spend_block<S: Simd>(
        &self,
        simd: S,
        key: &Key,
        start: u64,
        block: u64,
        group: &mut [Turns<S>],
    ) {
        let mut rolls = [[S::u16s::splat(simd, 0); ABREAST]; ROLLS_PER_BLOCK];
        for (index, turns) in group.iter().enumerate() {
            let game = |lane: usize| start.wrapping_add(turns.place[lane].into());
            let [low, high] = key.outcomes(simd, game, |_| block);
            for (roll, (&low, &high)) in rolls.iter_mut().zip(low.iter().zip(&high)) {
                roll[index] = fraction::of::<S>(low, high);
            }
        }
        for roll in &rolls {
            for (turns, &fractions) in group.iter_mut().zip(roll) {
                self.spend_roll(simd, turns, fractions);
            }
        }
    }

    #[inline(always)]
    fn spend_roll<S: Simd>(&self, simd: S, turns: &mut Turns<S>, fractions: S::u16s) {
        let zero = S::u16s::splat(simd, 0);
        let mut tally = turns.tally;
        for die in 0..DICE {
            let digit = fraction::digit::<S>(fractions, S::u16s::splat(simd, fraction::place(die)));
            tally +=
                turns.unthrown.simd_gt(die as u16).select(look_up(simd, self.tallies, digit), zero);
        }
        let unthrown = turns.unthrown.saturating_sub(DICE as u16);
        let thrown = unthrown.simd_eq(0) & turns.alive.simd_gt(0);

        let (dead, total) = (tally >> DEAD_BITS, tally & (DEAD - 1));
        let mut left = turns.alive - dead;
        let mut score = turns.score.saturating_add(total * look_up(simd, self.scores, dead));
        if self.has_choices {
            score = look_up(simd, self.forfeits, left).simd_eq(0).select(score, zero);
            let limit = look_up(simd, self.bank_from[0], left)
                | look_up(simd, self.bank_from[1], left) << 8;
            left = (look_up(simd, self.may_bank, dead).simd_gt(0) & score.simd_ge(limit))
                .select(zero, left);
        }

        turns.alive = thrown.select(left, turns.alive);
        turns.unthrown = thrown.select(turns.alive, unthrown);
        turns.tally = thrown.select(zero, tally);
        turns.score = thrown.select(score, turns.score);
    }
}

/// Moves the unfinished ones among the first `count` turns to the front, and counts them.
#[inline(always)]
fn close_ranks<S: Simd>(playing: &mut [Turns<S>], count: usize) -> usize {
    let (lanes, mut kept) = (S::u16s::LEN, 0);
    for index in 0..playing.len() {
        let mut going = playing[index].alive.simd_gt(0).to_bitmask();
        while going != 0 && index * lanes + (going.trailing_zeros() as usize) < count {
            let (from, lane) = (playing[index], going.trailing_zeros() as usize);
            let to = &mut playing[kept / lanes];
            to.place[kept % lanes] = from.place[lane];
            to.alive[kept % lanes] = from.alive[lane];
            to.unthrown[kept % lanes] = from.unthrown[lane];
            to.tally[kept % lanes] = from.tally[lane];
            to.score[kept % lanes] = from.score[lane];
            kept += 1;
            going &= going - 1;
        }
    }
    kept
}

fn table<T: Copy>(entries: &[T], byte: impl Fn(T) -> u8) -> Table {
    std::array::from_fn(|index| entries.get(index).map_or(0, |&entry| byte(entry)))
}

#[inline(always)]
fn look_up<S: Simd>(simd: S, table: Table, indexes: S::u16s) -> S::u16s {
    let table = S::u8s::block_splat(u8x16::load_array(simd, table));
    table.swizzle_dyn_within_blocks(indexes.bitcast::<S::u8s>()).bitcast::<S::u16s>() & 0xff
}
