//! Whole games in bulk.
//!
//! A batch of games advances a turn at a time, so that a level's turn is planned once for all the
//! games whose cards are alike. Playing it is then a look-up for each roll.

use fearless_simd::{dispatch, prelude::*};

use super::games::{Games, TILE};
use super::policy_table::PolicyTable;
use super::tile::{Lookups, Tile};
use super::turn_columns::Policies;
use crate::dice::Key;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The rolls that a batch holds ready. Larger batches share more policies but take more memory.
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
    pub start: ScoredState,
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
        tile.scored_states(setup.rules, 0)
            .zip(&mut totals)
            .for_each(|(seat, total)| *total = seat.total.into());
        tile.losses().iter().zip(&mut losses).for_each(|(&lost, loss)| *loss = lost);
    })
}

/// How a seat comes by its policies.
enum PolicySource<'p> {
    Shared(PolicyTable<'p>),
    PerGame(&'p Champion),
}

impl<'p> PolicySource<'p> {
    fn policy_table(&self) -> Option<&PolicyTable<'p>> {
        match self {
            Self::Shared(policy_table) => Some(policy_table),
            Self::PerGame(_) => None,
        }
    }
}

/// The games in play. Its buffers serve one batch after another.
pub(super) struct Batch<'b> {
    setup: Setup<'b>,
    lookups: Lookups<'b>,
    /// In order of play.
    seats: Vec<PolicySource<'b>>,
    judge: Option<&'b Level>,
    /// The tables by which the luck in a game for two is counted.
    luck_tables: Option<&'b Champion>,
    tiles: Vec<Tile>,
}

impl<'b> Batch<'b> {
    pub fn new(setup: Setup<'b>, players: &[Player<'b>], judge: Option<&'b Level>) -> Result<Self> {
        let check = |level: &Level| level.check_game(setup.rules, setup.start.state);
        judge.map_or(Ok(()), check)?;
        let seats = players.iter().map(|&player| match player {
            Player::Level(level) => {
                check(level).and_then(|()| PolicyTable::new(level)).map(PolicySource::Shared)
            }
            Player::Champion(champion) => {
                check(&champion.expert).map(|()| PolicySource::PerGame(champion))
            }
        });
        let (seats, lookups) = (seats.collect::<Result<_>>()?, Lookups::new(setup.rules)?);
        Ok(Self { setup, lookups, seats, judge, luck_tables: None, tiles: Vec::new() })
    }

    pub fn with_luck_tables(self, luck_tables: Option<&'b Champion>) -> Result<Self> {
        let Setup { rules, start, .. } = self.setup;
        luck_tables
            .map_or(Ok(()), |luck_tables| luck_tables.expert.check_game(rules, start.state))?;
        Ok(Self { luck_tables, ..self })
    }

    fn turns(&self) -> usize {
        self.seats.len() * self.setup.start.state.turns_left(self.setup.rules)
    }

    /// The most rolls of the stream that a game can look at.
    fn rolls(&self) -> usize {
        let Setup { rules, start, .. } = self.setup;
        let throws = self.turns() * usize::from(rules.rolls)
            + self.seats.len() * usize::from(start.state.saved_rolls);
        // A turn that has ended looks at its next roll while the others go on.
        (throws << usize::from(rules.hand.is_wider_than_the_stream()))
            + usize::from(rules.saves_rolls)
    }

    /// The most games that are played together.
    fn capacity(&self) -> usize {
        let by_policies = self.seats.iter().filter_map(|seat| seat.policy_table()?.capacity());
        by_policies.fold(BATCH_GAMES.min(BATCH_ROLLS / self.rolls().max(1)), usize::min)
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
        let (turns, stages) = (self.turns(), 1 + usize::from(self.luck_tables.is_some()));
        self.deal(simd, &runner.part(0..0, 1), games)?;
        for turn in 0..turns {
            let (seat, runner) = (turn % self.seats.len(), runner.part(turn..turn + 1, turns));
            self.play_turn(simd, &runner.part(0..1, stages), seat)?;
            if let Some(luck_tables) = self.luck_tables {
                let Setup { rules, start, .. } = self.setup;
                let level = self.seats[seat].policy_table().map(|policy_table| policy_table.level);
                runner.part(1..2, stages).for_each(self.tiles.iter_mut(), |tile| {
                    tile.count_luck(rules, seat, (turn == 0).then_some(start), |turns| {
                        luck_tables.luck_of_turns(simd, level, turns)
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
        self.seats.iter().filter_map(PolicySource::policy_table).for_each(PolicyTable::clear);
        runner.for_each(self.tiles.iter_mut().zip(games), |(tile, games)| {
            tile.deal(simd, key, games, (start, self.seats.len()), rolls, self.judge.is_some())?;
            for (planning, side) in self.seats.iter().zip(&mut tile.sides) {
                planning.policy_table().inspect(|policy_table| policy_table.register(side));
            }
            Ok(())
        })
    }

    fn play_turn<S: Simd>(&mut self, simd: S, runner: &Runner, seat: usize) -> Result<()> {
        let (rules, lookups, judge) = (self.setup.rules, &self.lookups, self.judge);
        match &mut self.seats[seat] {
            PolicySource::Shared(policy_table) => {
                policy_table.write_policies(simd, &runner.part(0..0, 1))?;
                let judging =
                    || judge.map(|judge| Ok((judge, Turn::new(simd, judge.rules())?))).transpose();
                runner.for_each_with(self.tiles.chunks_mut(SLICE), judging, |judging, mut tiles| {
                    while let Some(tile) = tiles.split_off_first_mut() {
                        tiles.first().inspect(|next| next.prefetch(lookups, seat));
                        policy_table.play(simd, lookups, tile, seat, judging.as_mut());
                    }
                    Ok(())
                })
            }
            PolicySource::PerGame(champion) => {
                let layout = Layout::new(rules, []);
                let numbers = &std::array::from_fn(|game| game as u32);
                let scratch = || {
                    let search = PolicySearch::new(simd, champion.expert.rules())?;
                    Ok((search, memory::filled(TILE * layout.policy_len(), 0)?))
                };
                runner.for_each_with(self.tiles.iter_mut(), scratch, |(search, bytes), tile| {
                    let seats = memory::collect(tile.scored_states(rules, seat))?;
                    let rivals = memory::collect(tile.scored_states(rules, 1 - seat))?;
                    champion.write_policies(search, &seats, &rivals, layout, bytes);
                    tile.play_turn(simd, lookups, seat, Policies { layout, bytes, numbers }, None);
                    Ok(())
                })
            }
        }
    }
}
