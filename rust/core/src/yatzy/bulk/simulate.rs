//! Whole games in bulk.
//!
//! A batch of games advances a turn at a time, so that a level's turn is planned once for all the
//! games whose cards are alike. Playing it is then a look-up for each roll.

use fearless_simd::{dispatch, prelude::*};

use super::landings::Landings;
use super::playbook::Playbook;
use super::tile::{Games, Script, TILE, Tile};
use crate::dice::Key;
use crate::yatzy::game::card::Seat;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The rolls that a batch holds ready. Larger batches share more plans but take more memory.
const BATCH_ROLLS: usize = 45 << 20;
/// The most games in a batch, however short they are.
const BATCH_GAMES: usize = 1_000_000;
/// Tiles in one thread's slice of the work.
const SLICE: usize = 4;

/// What numbered games have in common.
#[derive(Clone, Copy)]
pub struct Setup<'s> {
    /// The rules that they are played by.
    pub rules: &'s Rules,
    /// Their dice.
    pub key: &'s Key,
    /// The card that every player starts with.
    pub start: Seat,
}

/// Somebody whose games Rust can play.
#[derive(Clone, Copy)]
pub enum Player<'p> {
    /// Looks at its own card alone.
    Level(&'p Level),
    /// Looks at its rival's too.
    Champion(&'p Champion),
}

/// Sets `totals[i]` to what `level` scores alone in game `first + i`. Given a judge, also sets
/// its `losses[i]` to what the game's moves give up in the judge's eyes.
pub fn simulate(
    runner: &Runner,
    setup: Setup,
    level: &Level,
    first: u64,
    totals: &mut [i32],
    judged: Option<(&Level, &mut [f64])>,
) -> Result<()> {
    let (judge, losses) = judged.unzip();
    let count = totals.len() as u64;
    let (mut totals, mut losses) = (totals.iter_mut(), losses.into_iter().flatten());
    let players = [Player::Level(level)];
    Batch::new(setup, &players, judge)?.play_all(runner, Games { first, step: 1, count }, |tile| {
        tile.seats(0).iter().zip(&mut totals).for_each(|(seat, total)| *total = seat.total.into());
        tile.losses().iter().zip(&mut losses).for_each(|(&lost, loss)| *loss = lost);
    })
}

/// How a seat comes by its plans.
enum Planning<'p> {
    Shared(Playbook<'p>),
    PerGame(&'p Champion),
}

/// The games in play. Its buffers serve one batch after another.
pub(super) struct Batch<'b> {
    setup: Setup<'b>,
    landings: Landings,
    /// In order of play.
    seats: Vec<Planning<'b>>,
    judge: Option<&'b Level>,
    /// The tables by which the luck in a game for two is counted.
    referee: Option<&'b Champion>,
    tiles: Vec<Tile>,
}

impl<'b> Batch<'b> {
    pub fn new(setup: Setup<'b>, players: &[Player<'b>], judge: Option<&'b Level>) -> Result<Self> {
        let check = |level: &Level| level.check_game(setup.rules, setup.start.card);
        judge.map_or(Ok(()), check)?;
        let seats = players.iter().map(|&player| match player {
            Player::Level(level) => {
                check(level).and_then(|()| Playbook::new(level)).map(Planning::Shared)
            }
            Player::Champion(champion) => {
                check(&champion.expert).map(|()| Planning::PerGame(champion))
            }
        });
        let (seats, landings) = (seats.collect::<Result<_>>()?, Landings::new(setup.rules.hand)?);
        Ok(Self { setup, landings, seats, judge, referee: None, tiles: Vec::new() })
    }

    pub fn refereed_by(self, referee: Option<&'b Champion>) -> Result<Self> {
        let Setup { rules, start, .. } = self.setup;
        referee.map_or(Ok(()), |referee| referee.expert.check_game(rules, start.card))?;
        Ok(Self { referee, ..self })
    }

    fn turns(&self) -> usize {
        self.seats.len() * self.setup.start.card.turns_left(self.setup.rules)
    }

    /// The most rolls of the stream that a game can look at.
    fn rolls(&self) -> usize {
        let Setup { rules, start, .. } = self.setup;
        let throws = self.turns() * usize::from(rules.rolls)
            + self.seats.len() * usize::from(start.card.saved_rolls);
        // A turn that has ended looks at its next roll while the others go on.
        (throws << usize::from(rules.hand.is_wider_than_the_stream()))
            + usize::from(rules.saves_rolls)
    }

    /// The most games that are played together.
    fn capacity(&self) -> usize {
        let by_plans = self.seats.iter().filter_map(|seat| match seat {
            Planning::Shared(playbook) => playbook.capacity(),
            Planning::PerGame(_) => None,
        });
        by_plans.fold(BATCH_GAMES.min(BATCH_ROLLS / self.rolls().max(1)), usize::min)
    }

    /// Shows `finished` each tile of games, in order.
    pub fn play_all(
        &mut self,
        runner: &Runner,
        games: Games,
        mut finished: impl FnMut(&Tile),
    ) -> Result<()> {
        let batches = games.count.div_ceil(self.capacity() as u64).max(1);
        for (index, games) in games.split(games.count.div_ceil(batches).max(1)).enumerate() {
            let runner = runner.part(index..index + 1, batches as usize);
            dispatch!(runner.isa.level, simd => self.play(simd, &runner, games))?;
            self.tiles.iter().for_each(&mut finished);
        }
        Ok(())
    }

    fn play<S: Simd>(&mut self, simd: S, runner: &Runner, games: Games) -> Result<()> {
        let Setup { rules, key, start } = self.setup;
        let starts = vec![start; self.seats.len()];
        let (judge, turns, rolls, landings) =
            (self.judge, self.turns(), self.rolls(), &self.landings);
        memory::resize(
            &mut self.tiles,
            games.count.div_ceil(TILE as u64) as usize,
            Tile::default(),
        )?;
        runner
            .part(0..0, turns)
            .for_each(self.tiles.iter_mut().zip(games.split(TILE as u64)), |(tile, games)| {
                tile.deal(simd, key, games, &starts, rolls, judge.is_some())
            })?;
        for turn in 0..turns {
            let seat = turn % self.seats.len();
            let tiles = self.tiles.chunks_mut(SLICE);
            let runner = runner.part(turn..turn + 1, turns);
            let stages = 1 + usize::from(self.referee.is_some());
            let playing = runner.part(0..1, stages);
            match &mut self.seats[seat] {
                Planning::Shared(playbook) => {
                    if turn == seat {
                        playbook.begin(start.card);
                    }
                    playbook.plan(simd, &runner.part(0..0, 1))?;
                    let judging = || {
                        judge.map(|judge| Ok((judge, Turn::new(simd, judge.rules())?))).transpose()
                    };
                    playing.for_each_with(tiles, judging, |judging, tiles| {
                        tiles.iter_mut().for_each(|tile| {
                            playbook.play(simd, rules, landings, tile, seat, judging.as_mut())
                        });
                        Ok(())
                    })?;
                }
                Planning::PerGame(champion) => {
                    let (layout, numbers) =
                        (Layout::new(rules, []), std::array::from_fn(|game| game as u32));
                    let scratch = || {
                        Ok((
                            Planner::new(simd, champion.expert.rules())?,
                            memory::filled(TILE * layout.plan_len(), 0)?,
                        ))
                    };
                    playing.for_each_with(tiles, scratch, |(planner, plans), tiles| {
                        for tile in tiles {
                            champion.plan(
                                planner,
                                tile.seats(seat),
                                tile.seats(1 - seat),
                                layout,
                                plans,
                            );
                            tile.play_turn::<S>(
                                Script { rules, landings, layout, plans },
                                seat,
                                &numbers,
                                None,
                            );
                        }
                        Ok(())
                    })?;
                }
            }
            if let Some(referee) = self.referee {
                let level = match &self.seats[seat] {
                    Planning::Shared(playbook) => Some(playbook.level),
                    Planning::PerGame(_) => None,
                };
                runner.part(1..2, stages).for_each(self.tiles.iter_mut(), |tile| {
                    tile.count_luck(seat, (turn == 0).then_some(start), |turns| {
                        referee.luck_of_turns(simd, level, turns)
                    })
                })?;
            }
        }
        Ok(())
    }
}
