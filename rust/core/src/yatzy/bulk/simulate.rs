//! Whole games in bulk.
//!
//! A batch of games advances a turn at a time, so that a level's turn is planned once for all the
//! games whose cards are alike. Playing it is then a look-up for each roll.

use fearless_simd::{dispatch, prelude::*};

use super::playbook::Playbook;
use super::tile::{Games, TILE, Tile};
use crate::dice::Key;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::{BLANK, Planner};
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The rolls that a batch holds ready. Larger batches share more plans but take more memory.
const BATCH_ROLLS: usize = 20 << 20;
/// Tiles in one thread's slice of the work.
const SLICE: usize = 4;

/// Somebody whose games Rust can play.
#[derive(Clone, Copy)]
pub enum Player<'p> {
    /// Looks at its own card alone.
    Level(&'p Level),
    /// Looks at its rival's too.
    Champion(&'p Champion),
}

/// A match's games, as its first player sees them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
}

/// Sets `totals[i]` to what `level` scores alone in game `start + i`. Given a judge, also sets
/// its `losses[i]` to what the game's moves give up in the judge's eyes.
pub fn simulate(
    runner: &Runner,
    rules: &Rules,
    level: &Level,
    key: &Key,
    start: u64,
    totals: &mut [i32],
    judged: Option<(&Level, &mut [f64])>,
) -> Result<()> {
    let (judge, losses) = judged.unzip();
    let count = totals.len() as u64;
    let (mut totals, mut losses) = (totals.iter_mut(), losses.into_iter().flatten());
    let players = [Player::Level(level)];
    Batch::new(rules, key, &players, judge)?.play_all(
        runner,
        Games { first: start, step: 1, count },
        |tile| {
            tile.seats(0)
                .iter()
                .zip(&mut totals)
                .for_each(|(seat, total)| *total = seat.total.into());
            tile.losses().iter().zip(&mut losses).for_each(|(&lost, loss)| *loss = lost);
        },
    )
}

/// Plays games `start..start + count`. The first player starts those with an even number.
pub fn play_match(
    runner: &Runner,
    rules: &Rules,
    players: [Player; 2],
    key: &Key,
    start: u64,
    count: u64,
) -> Result<Tally> {
    let mut tally = Tally::default();
    for offset in 0..count.min(2) {
        let games = Games { first: start + offset, step: 2, count: (count - offset).div_ceil(2) };
        let ours = (games.first % 2) as usize;
        let runner = runner.part(offset as usize..offset as usize + 1, 2);
        Batch::new(rules, key, &[players[ours], players[1 - ours]], None)?.play_all(
            &runner,
            games,
            |tile| {
                for (ours, theirs) in tile.seats(ours).iter().zip(tile.seats(1 - ours)) {
                    tally.wins += u64::from(ours.total > theirs.total);
                    tally.draws += u64::from(ours.total == theirs.total);
                    tally.losses += u64::from(ours.total < theirs.total);
                }
            },
        )?;
    }
    Ok(tally)
}

/// How a seat comes by its plans.
enum Planning<'p> {
    Shared(Playbook<'p>),
    PerGame(&'p Champion),
}

/// The games in play. Its buffers serve one batch after another.
struct Batch<'b> {
    rules: &'b Rules,
    key: &'b Key,
    /// In order of play.
    seats: Vec<Planning<'b>>,
    judge: Option<&'b Level>,
    tiles: Vec<Tile>,
}

impl<'b> Batch<'b> {
    fn new(
        rules: &'b Rules,
        key: &'b Key,
        players: &[Player<'b>],
        judge: Option<&'b Level>,
    ) -> Result<Self> {
        judge.map_or(Ok(()), |judge| judge.check_game(rules))?;
        let seats = players.iter().map(|&player| match player {
            Player::Level(level) => {
                level.check_game(rules).and_then(|()| Playbook::new(level)).map(Planning::Shared)
            }
            Player::Champion(champion) => {
                champion.expert.check_game(rules).map(|()| Planning::PerGame(champion))
            }
        });
        Ok(Self { rules, key, seats: seats.collect::<Result<_>>()?, judge, tiles: Vec::new() })
    }

    fn turns(&self) -> usize {
        self.seats.len() * self.rules.row_count()
    }

    /// Shows `finished` each tile of games, in order.
    fn play_all(
        &mut self,
        runner: &Runner,
        games: Games,
        mut finished: impl FnMut(&Tile),
    ) -> Result<()> {
        let largest = BATCH_ROLLS / (self.turns() * self.rules.rolls);
        let batches = games.count.div_ceil(largest as u64).max(1);
        for (index, games) in games.split(games.count.div_ceil(batches).max(1)).enumerate() {
            let runner = runner.part(index..index + 1, batches as usize);
            dispatch!(runner.isa.level, simd => self.play(simd, &runner, games))?;
            self.tiles.iter().for_each(&mut finished);
        }
        Ok(())
    }

    fn play<S: Simd>(&mut self, simd: S, runner: &Runner, games: Games) -> Result<()> {
        let (rules, key, judge, turns) = (self.rules, self.key, self.judge, self.turns());
        memory::resize(
            &mut self.tiles,
            games.count.div_ceil(TILE as u64) as usize,
            Tile::default(),
        )?;
        runner
            .part(0..0, turns)
            .for_each(self.tiles.iter_mut().zip(games.split(TILE as u64)), |(tile, games)| {
                tile.deal(simd, key, games, turns * rules.rolls, judge.is_some())
            })?;
        for turn in 0..turns {
            let seat = turn % self.seats.len();
            let tiles = self.tiles.chunks_mut(SLICE);
            let playing = runner.part(turn..turn + 1, turns);
            match &mut self.seats[seat] {
                Planning::Shared(playbook) => {
                    playbook.plan(simd, &runner.part(turn..turn, turns), turn == seat)?;
                    let judging = || {
                        judge.map(|judge| Ok((judge, Turn::new(simd, judge.rules())?))).transpose()
                    };
                    playing.for_each_with(tiles, judging, |judging, tiles| {
                        tiles
                            .iter_mut()
                            .for_each(|tile| playbook.play(rules, tile, seat, judging.as_mut()));
                        Ok(())
                    })?;
                }
                Planning::PerGame(champion) => {
                    let starts: [u32; TILE] =
                        std::array::from_fn(|game| (game * rules.rolls) as u32);
                    let scratch = || {
                        Ok((
                            Planner::new(simd, champion.expert.rules())?,
                            memory::filled(TILE * rules.rolls, BLANK)?,
                        ))
                    };
                    playing.for_each_with(tiles, scratch, |(planner, plans), tiles| {
                        for tile in tiles {
                            champion.plan(
                                simd,
                                planner,
                                tile.seats(seat),
                                tile.seats(1 - seat),
                                plans,
                            );
                            tile.play_turn::<S>(rules, seat, plans, &starts, None);
                        }
                        Ok(())
                    })?;
                }
            }
        }
        Ok(())
    }
}
