//! Drop Dead turns in bulk.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::dice::{DICE, FACES, Key, OUTCOMES, Outcome, ROLLS_PER_BLOCK, faces_of};
use crate::error::ensure;
use crate::{Result, Runner, memory};

/// Turns in one thread's slice of the work.
const SLICE: usize = 1 << 16;
/// Turns played side by side, so that no throw waits on the one before or on a guessed branch.
const TILE: usize = 256;

/// What a throw does to a turn.
#[derive(Debug, Clone, Copy)]
pub struct Effect {
    /// The points that it adds.
    pub points: i32,
    /// Whether the turn's score is lost.
    pub forfeits: bool,
    /// The turn ends here if its score is now at least this.
    pub stop_from: i32,
}

/// How many dice of a throw die, and the total of the others.
#[derive(Clone, Copy, Default)]
struct Tally {
    dead: u8,
    total: u8,
}

/// A variant of the game, as tables.
pub struct Rules {
    dice: usize,
    /// By the number of faces taken from a roll, less one, and its outcome.
    tallies: Vec<Tally>,
    /// By dice thrown, dice dead and the survivors' total.
    effects: Vec<Effect>,
}

/// A turn in play.
#[derive(Clone, Copy, Default)]
struct Turn {
    /// Its place in the tile.
    place: u16,
    /// The dice alive, and those of the present throw that no roll has given a face yet.
    alive: u8,
    unthrown: u8,
    tally: Tally,
    score: i32,
}

impl Rules {
    /// Takes `effects[thrown][dead][total]` flattened, each index running from 0 to its highest.
    pub fn new(dice: usize, kills: [bool; FACES], effects: Vec<Effect>) -> Result<Self> {
        ensure!((1..=u8::MAX as usize / FACES).contains(&dice), "cannot play with {dice} dice");
        ensure!(kills.contains(&true), "with no killer face a turn never ends");
        let size = (dice + 1) * (dice + 1) * (dice * FACES + 1);
        ensure!(effects.len() == size, "expected {size} effects, not {}", effects.len());
        let tallies = memory::collect((0..DICE * OUTCOMES).map(|index| {
            let faces = &faces_of((index % OUTCOMES) as Outcome)[..=index / OUTCOMES];
            let survivors = faces.iter().filter(|&&face| !kills[usize::from(face) - 1]);
            Tally { dead: (faces.len() - survivors.clone().count()) as u8, total: survivors.sum() }
        }))?;
        Ok(Self { dice, tallies, effects })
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
            for (tile, scores) in scores.chunks_mut(TILE).enumerate() {
                let first = start + (slice * SLICE + tile * TILE) as u64;
                dispatch!(level, simd => self.play_tile(simd, key, first, scores));
            }
            Ok(())
        })
    }

    #[simd]
    fn play_tile<S: Simd>(&self, simd: S, key: &Key, first: u64, scores: &mut [i32]) {
        let lanes = S::u32s::LEN;
        let dice = self.dice as u8;
        let mut turns: [Turn; TILE] = std::array::from_fn(|place| Turn {
            place: place as u16,
            alive: dice,
            unthrown: dice,
            ..Turn::default()
        });
        let mut outcomes = [[0; TILE]; ROLLS_PER_BLOCK];
        let mut playing = scores.len();
        let mut block = 0;
        while playing > 0 {
            for (index, group) in
                turns.chunks_exact(lanes).take(playing.div_ceil(lanes)).enumerate()
            {
                let game = |lane: usize| first.wrapping_add(group[lane].place.into());
                for (row, rolls) in outcomes.iter_mut().zip(key.outcomes(simd, game, |_| block)) {
                    rolls.store_slice(&mut row[index * lanes..][..lanes]);
                }
            }
            // Each turn's column in `outcomes`, which stays put while the turns close ranks.
            let mut columns: [u8; TILE] = std::array::from_fn(|column| column as u8);
            for row in &outcomes {
                let mut kept = 0;
                for index in 0..playing {
                    let (mut turn, column) = (turns[index], columns[index]);
                    let over = self.advance(&mut turn, row[usize::from(column)] as usize);
                    scores[usize::from(turn.place)] = turn.score;
                    (turns[kept], columns[kept]) = (turn, column);
                    kept += usize::from(!over);
                }
                playing = kept;
            }
            block += 1;
        }
    }

    /// Spends one roll on the turn, and says whether that ends it.
    #[inline(always)]
    fn advance(&self, turn: &mut Turn, outcome: usize) -> bool {
        let taken = turn.unthrown.min(DICE as u8);
        let tally = self.tallies[usize::from(taken - 1) * OUTCOMES + outcome];
        turn.tally =
            Tally { dead: turn.tally.dead + tally.dead, total: turn.tally.total + tally.total };
        turn.unthrown -= taken;
        if turn.unthrown > 0 {
            return false;
        }
        let Tally { dead, total } = std::mem::take(&mut turn.tally);
        let row = usize::from(turn.alive) * (self.dice + 1) + usize::from(dead);
        let effect = self.effects[row * (self.dice * FACES + 1) + usize::from(total)];
        turn.score = (turn.score + effect.points) * i32::from(!effect.forfeits);
        turn.alive -= dead;
        turn.unthrown = turn.alive;
        (turn.alive == 0) | (turn.score >= effect.stop_from)
    }
}
