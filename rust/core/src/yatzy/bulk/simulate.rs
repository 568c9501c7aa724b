//! Whole games in bulk.
//!
//! A batch of games advances a turn at a time, so that a level's turn is planned once for all the
//! games whose cards are alike. Playing it is then a look-up for each roll.

use fearless_simd::{dispatch, prelude::*};

use super::games::{Games, TILE};
use super::hands::Plans;
use super::playbook::Playbook;
use super::tile::{Rulebook, Tile};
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
const SLICE: usize = 16;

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
        tile.seats(setup.rules, 0)
            .zip(&mut totals)
            .for_each(|(seat, total)| *total = seat.total.into());
        tile.losses().iter().zip(&mut losses).for_each(|(&lost, loss)| *loss = lost);
    })
}

/// How a seat comes by its plans.
enum Planning<'p> {
    Shared(Playbook<'p>),
    PerGame(&'p Champion),
}

impl<'p> Planning<'p> {
    fn playbook(&self) -> Option<&Playbook<'p>> {
        match self {
            Self::Shared(playbook) => Some(playbook),
            Self::PerGame(_) => None,
        }
    }
}

/// The games in play. Its buffers serve one batch after another.
pub(super) struct Batch<'b> {
    setup: Setup<'b>,
    rulebook: Rulebook<'b>,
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
        let (seats, rulebook) = (seats.collect::<Result<_>>()?, Rulebook::new(setup.rules)?);
        Ok(Self { setup, rulebook, seats, judge, referee: None, tiles: Vec::new() })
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
        let by_plans = self.seats.iter().filter_map(|seat| seat.playbook()?.capacity());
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
        let (turns, stages) = (self.turns(), 1 + usize::from(self.referee.is_some()));
        self.deal(simd, &runner.part(0..0, 1), games)?;
        for turn in 0..turns {
            let (seat, runner) = (turn % self.seats.len(), runner.part(turn..turn + 1, turns));
            self.play_turn(simd, &runner.part(0..1, stages), seat)?;
            if let Some(referee) = self.referee {
                let Setup { rules, start, .. } = self.setup;
                let level = self.seats[seat].playbook().map(|playbook| playbook.level);
                runner.part(1..2, stages).for_each(self.tiles.iter_mut(), |tile| {
                    tile.count_luck(rules, seat, (turn == 0).then_some(start), |turns| {
                        referee.luck_of_turns(simd, level, turns)
                    })
                })?;
            }
        }
        Ok(())
    }

    fn deal<S: Simd>(&mut self, simd: S, runner: &Runner, games: Games) -> Result<()> {
        let (Setup { key, start, .. }, rolls) = (self.setup, self.rolls());
        let games = games.split(TILE as u64);
        memory::resize(&mut self.tiles, games.len(), Tile::default())?;
        self.seats.iter().filter_map(Planning::playbook).for_each(Playbook::clear);
        runner.for_each(self.tiles.iter_mut().zip(games), |(tile, games)| {
            tile.deal(simd, key, games, (start, self.seats.len()), rolls, self.judge.is_some())?;
            for (planning, side) in self.seats.iter().zip(&mut tile.sides) {
                planning.playbook().inspect(|playbook| playbook.register(side));
            }
            Ok(())
        })
    }

    fn play_turn<S: Simd>(&mut self, simd: S, runner: &Runner, seat: usize) -> Result<()> {
        let (rules, rulebook, judge) = (self.setup.rules, &self.rulebook, self.judge);
        match &mut self.seats[seat] {
            Planning::Shared(playbook) => {
                playbook.plan(simd, &runner.part(0..0, 1))?;
                let judging =
                    || judge.map(|judge| Ok((judge, Turn::new(simd, judge.rules())?))).transpose();
                runner.for_each_with(self.tiles.chunks_mut(SLICE), judging, |judging, mut tiles| {
                    while let Some(tile) = tiles.split_off_first_mut() {
                        tiles.first().inspect(|next| next.prefetch(rulebook, seat));
                        playbook.play(simd, rulebook, tile, seat, judging.as_mut());
                    }
                    Ok(())
                })
            }
            Planning::PerGame(champion) => {
                let layout = Layout::new(rules, []);
                let numbers = &std::array::from_fn(|game| game as u32);
                let scratch = || {
                    let planner = Planner::new(simd, champion.expert.rules())?;
                    Ok((planner, memory::filled(TILE * layout.plan_len(), 0)?))
                };
                runner.for_each_with(self.tiles.iter_mut(), scratch, |(planner, bytes), tile| {
                    let seats = memory::collect(tile.seats(rules, seat))?;
                    let rivals = memory::collect(tile.seats(rules, 1 - seat))?;
                    champion.plan(planner, &seats, &rivals, layout, bytes);
                    tile.play_turn(simd, rulebook, seat, Plans { layout, bytes, numbers }, None);
                    Ok(())
                })
            }
        }
    }
}
