//! Simulates many Drop Dead turns, with one in each 16-bit vector lane.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;
use seq_macro::seq;

use super::plain::{Outcome, Plain};
use super::table::{Table, look_up, shuffle, table};
use crate::dice::{DICE, FACES, Key, Numbers, ROLLS_PER_BLOCK, fraction};
use crate::error::ensure;
use crate::{Result, Runner, bits, memory};

/// The turns that a thread takes at a time.
const SLICE: usize = 1 << 13;
/// A throw's *tally* adds up its faces, counting `1 << DEAD_BITS` for a die that dies. So one sum
/// gives both the number of dead dice and the points.
const DEAD_BITS: u32 = 6;
const DEAD: u16 = 1 << DEAD_BITS;
const MAX_DICE: usize = DEAD as usize / FACES;

/// The rules of one variant of the game, as tables.
#[derive(Debug, Clone)]
pub struct Tables {
    /// Whether each face dies.
    pub kills: [bool; FACES],
    /// By the number of dice that die in a throw, from none to all: whether the survivors score.
    pub scores: Vec<bool>,
    /// By the number of dice that die in a throw: whether the turn may then be banked.
    pub may_bank: Vec<bool>,
    /// By dice left after a throw: whether the turn's score is lost.
    pub forfeits: Vec<bool>,
    /// By dice left after a throw: the score from which the turn is banked, if it may be.
    pub bank_from: Vec<u16>,
}

/// [`Tables`] that have been checked, and packed for look-up by vector shuffles.
pub struct Rules {
    dice: u16,
    /// The fast path, if the rules allow it.
    plain: Option<Plain>,
    tallies: Table,
    scores: Table,
    may_bank: Table,
    forfeits: Table,
    bank_from: [Table; 2],
}

/// A turn in play, or one in each lane. A finished one has no dice alive.
#[derive(Clone, Copy)]
struct Turn<T> {
    /// The turn's index in the thread's piece of the work.
    place: T,
    alive: T,
    /// How many dice of the current throw still need a face, and the tally of those that have one.
    unthrown: T,
    tally: T,
    score: T,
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
        let is_plain = dice <= DICE && !may_bank.contains(&true) && !forfeits.contains(&true);
        let tally = |(&kills, face)| if kills { DEAD as u8 } else { face };
        let flags = |flags: &[bool]| table(flags.iter().map(|&flag| flag.into()));
        Ok(Self {
            dice: dice as u16,
            plain: is_plain.then(|| Plain::new(*kills, scores)),
            tallies: table(kills.iter().zip(1..).map(tally)),
            scores: flags(scores),
            may_bank: flags(may_bank),
            forfeits: flags(forfeits),
            bank_from: [0, 1]
                .map(|byte| table(bank_from.iter().map(|score| score.to_le_bytes()[byte]))),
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

    /// Plays every turn through one block of rolls, then the few unfinished ones through the next,
    /// and so on.
    #[simd]
    fn play<S: Simd>(&self, simd: S, key: &Key, start: u64, scores: &mut [i32]) -> Result<()> {
        let lanes = S::u16s::LEN;
        let mut going = Vec::new();
        match &self.plain {
            Some(plain) => open_plainly(simd, plain, key, start, scores, &mut going)?,
            None => {
                let (zero, dice) = (S::u16s::splat(simd, 0), S::u16s::splat(simd, self.dice));
                for (scores, first) in scores.chunks_mut(lanes).zip((0..).step_by(lanes)) {
                    let place = places(simd, first);
                    let mut turns =
                        Turn { place, alive: dice, unthrown: dice, tally: zero, score: zero };
                    self.spend_block(simd, key, start, 0, &mut turns);
                    note::<S>(&turns, scores, &mut going)?;
                }
            }
        }
        let mut block = 0;
        while !going.is_empty() {
            block += 1;
            for group in std::mem::take(&mut going).chunks(lanes) {
                let mut turns = side_by_side(simd, group);
                self.spend_block(simd, key, start, block, &mut turns);
                for (turn, &score) in group.iter().zip(turns.score.as_slice()) {
                    scores[usize::from(turn.place)] = score.into();
                }
                keep_unfinished::<S>(&turns, group.len(), &mut going)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    #[simd]
    fn spend_block<S: Simd>(
        &self,
        simd: S,
        key: &Key,
        start: u64,
        block: u64,
        turns: &mut Turn<S::u16s>,
    ) {
        let games = Numbers { first: start, offsets: turns.place };
        let mut rolls = [S::u16s::splat(simd, 0); ROLLS_PER_BLOCK];
        key.fractions(simd, games, Numbers::counting(simd, block, 0), &mut rolls);
        for &roll in &rolls {
            self.spend_roll(simd, turns, roll);
        }
    }

    /// Uses one roll of the stream. A throw of many dice needs several, and the last may end in a
    /// bank or a forfeit.
    #[inline(always)]
    fn spend_roll<S: Simd>(&self, simd: S, turns: &mut Turn<S::u16s>, roll: S::u16s) {
        let zero = S::u16s::splat(simd, 0);
        let tally = turns.tally + self.tally(simd, roll, turns.unthrown);
        let unthrown = turns.unthrown.saturating_sub(DICE as u16);
        let thrown = unthrown.simd_eq(0) & turns.alive.simd_gt(0);

        let (dead, total) = (tally >> DEAD_BITS, tally & (DEAD - 1));
        let left = turns.alive - dead;
        let score = turns.score.saturating_add(total * look_up(simd, self.scores, dead));
        let score = look_up(simd, self.forfeits, left).simd_eq(0).select(score, zero);
        let limit =
            look_up(simd, self.bank_from[0], left) | look_up(simd, self.bank_from[1], left) << 8;
        let banks = look_up(simd, self.may_bank, dead).simd_gt(0) & score.simd_ge(limit);

        turns.alive = thrown.select(banks.select(zero, left), turns.alive);
        turns.unthrown = thrown.select(turns.alive, unthrown);
        turns.tally = thrown.select(zero, tally);
        turns.score = thrown.select(score, turns.score);
    }

    /// The tally of the first `dice` faces of each roll.
    #[inline(always)]
    fn tally<S: Simd>(&self, simd: S, roll: S::u16s, dice: S::u16s) -> S::u16s {
        let (zero, mut sum) = (S::u8s::splat(simd, 0), S::u16s::splat(simd, 0));
        seq!(DIE in 0..5 {
            let digit = fraction::digit(simd, roll, S::u16s::splat(simd, fraction::PLACES[DIE]));
            // Comparing bytes masks out each lane's high byte, whatever the shuffle put there.
            let counts = dice.bitcast::<S::i8s>().simd_gt(DIE);
            let tally = counts.select(shuffle(simd, self.tallies, digit.bitcast()), zero);
            sum += tally.bitcast::<S::u16s>();
        });
        sum
    }
}

/// Plays every turn through its first block, two vectors at a time.
#[inline(never)]
#[simd]
fn open_plainly<S: Simd>(
    simd: S,
    plain: &Plain,
    key: &Key,
    start: u64,
    scores: &mut [i32],
    going: &mut Vec<Turn<u16>>,
) -> Result<()> {
    let (lanes, zero) = (S::u16s::LEN, S::u16s::splat(simd, 0));
    let mut rolls = [[zero; ROLLS_PER_BLOCK]; 2];
    for (scores, first) in scores.chunks_mut(2 * lanes).zip((0..).step_by(2 * lanes)) {
        let places = [places(simd, first), places(simd, first + lanes as u16)];
        for half in 0..2 {
            let games = Numbers { first: start, offsets: places[half] };
            key.fractions(simd, games, Numbers::counting(simd, 0, 0), &mut rolls[half]);
        }
        let outcomes = plain.play(simd, &rolls);
        for (half, scores) in scores.chunks_mut(lanes).enumerate() {
            let (Outcome { alive, score }, place) = (outcomes[half], places[half]);
            note::<S>(&Turn { place, alive, unthrown: alive, tally: zero, score }, scores, going)?;
        }
    }
    Ok(())
}

#[inline(always)]
fn places<S: Simd>(simd: S, first: u16) -> S::u16s {
    S::u16s::from_fn(simd, |lane| lane as u16) + first
}

/// Stores the scores of neighbouring turns, and adds those that are unfinished to `going`.
#[inline(always)]
fn note<S: Simd>(
    turns: &Turn<S::u16s>,
    scores: &mut [i32],
    going: &mut Vec<Turn<u16>>,
) -> Result<()> {
    for (score, &scored) in scores.iter_mut().zip(turns.score.as_slice()) {
        *score = scored.into();
    }
    keep_unfinished::<S>(turns, scores.len(), going)
}

/// Adds the unfinished turns among the first `count` lanes to `going`.
#[inline(always)]
fn keep_unfinished<S: Simd>(
    turns: &Turn<S::u16s>,
    count: usize,
    going: &mut Vec<Turn<u16>>,
) -> Result<()> {
    let Turn { place, alive, unthrown, tally, score } = turns;
    for lane in bits::ones(alive.simd_gt(0).to_bitmask() & ((1 << count) - 1)) {
        let turn = Turn {
            place: place[lane],
            alive: alive[lane],
            unthrown: unthrown[lane],
            tally: tally[lane],
            score: score[lane],
        };
        memory::push(going, turn)?;
    }
    Ok(())
}

/// Puts each turn in a lane. Spare lanes get a finished turn.
#[inline(always)]
fn side_by_side<S: Simd>(simd: S, group: &[Turn<u16>]) -> Turn<S::u16s> {
    let zero = S::u16s::splat(simd, 0);
    let mut turns = Turn { place: zero, alive: zero, unthrown: zero, tally: zero, score: zero };
    for (lane, turn) in group.iter().enumerate() {
        turns.place[lane] = turn.place;
        turns.alive[lane] = turn.alive;
        turns.unthrown[lane] = turn.unthrown;
        turns.tally[lane] = turn.tally;
        turns.score[lane] = turn.score;
    }
    turns
}
