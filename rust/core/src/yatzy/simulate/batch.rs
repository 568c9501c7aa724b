//! Whole games in bulk.
//!
//! A batch of games advances one turn at a time, so that a level's policy is computed once for all
//! the games that are in the same state.

use fearless_simd::{dispatch, prelude::*};

use super::games::{Games, TILE};
use super::per_game::PerGame;
use super::player::Player;
use super::policy_table::PolicyTable;
use super::tile::{Lookups, Tile};
use crate::dice::Key;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::Turn;
use crate::{Result, Runner, memory};

/// The most rolls that a batch holds ready. A larger batch shares more policies, but takes more memory.
const BATCH_ROLLS: usize = 45 << 20;
/// The most games in a batch, however short they are.
const BATCH_GAMES: usize = 1_000_000;
/// The most tiles that a thread takes at a time.
const SLICE: usize = 16;

/// What numbered games have in common.
#[derive(Clone, Copy)]
pub struct Setup<'s> {
    /// The rules that they are played by.
    pub rules: &'s Rules,
    /// The seed of their dice.
    pub key: &'s Key,
    /// The state and total that every player starts with.
    pub start: ScoredState,
}

/// Sets `totals[i]` to what `player` scores alone in game `first + i`.
///
/// `judged` is a second level and a list of losses. `losses[i]` is set to the points that the
/// game's moves gave up, by that level's values.
pub fn simulate(
    runner: &Runner,
    setup: Setup,
    player: Player,
    first: u64,
    totals: &mut [i32],
    judged: Option<(&Level, &mut [f64])>,
) -> Result<()> {
    let (judge, losses) = judged.unzip();
    let games = Games { first, step: 1, count: totals.len() as u64 };
    let (mut totals, mut losses) = (totals.iter_mut(), losses.into_iter().flatten());
    let mut batch = Batch::alone(setup, player, judge)?;
    batch.play_all(runner, games, |tile| {
        for (scored, total) in tile.scored_states(setup.rules, 0).zip(&mut totals) {
            *total = scored.total.into();
        }
        tile.losses.iter().zip(&mut losses).for_each(|(&lost, loss)| *loss = lost);
    })?;
    batch.finish();
    Ok(())
}

/// Where a seat's policies come from.
enum PolicySource<'p> {
    Shared(PolicyTable<'p>),
    PerGame(Player<'p>),
}

impl<'p> PolicySource<'p> {
    fn shared(&self) -> Option<&PolicyTable<'p>> {
        match self {
            Self::Shared(table) => Some(table),
            Self::PerGame(_) => None,
        }
    }

    fn early_champion(&self) -> Option<&'p Champion> {
        match self {
            Self::Shared(_) => None,
            Self::PerGame(player) => player.early_champion(),
        }
    }
}

/// The games in play. Its buffers are reused from one batch to the next.
pub(super) struct Batch<'b> {
    setup: Setup<'b>,
    lookups: Lookups<'b>,
    /// In order of play.
    seats: Vec<PolicySource<'b>>,
    judge: Option<&'b Level>,
    /// The tables that measure the luck in a game for two.
    luck_tables: Option<&'b Champion>,
    tiles: Vec<Tile>,
    most_games: usize,
}

impl<'b> Batch<'b> {
    fn alone(setup: Setup<'b>, player: Player<'b>, judge: Option<&'b Level>) -> Result<Self> {
        for level in [player.level()].into_iter().chain(judge) {
            level.check_game(setup.rules, setup.start.state)?;
        }
        let seats = vec![PolicySource::Shared(PolicyTable::new(player)?)];
        Ok(Self { judge, ..Self::new(setup, seats)? })
    }

    pub fn for_two(
        setup: Setup<'b>,
        players: [Player<'b>; 2],
        luck_tables: Option<&'b Champion>,
    ) -> Result<Self> {
        for player in players.into_iter().chain(luck_tables.map(Player::Champion)) {
            player.level().check_game(setup.rules, setup.start.state)?;
        }
        let seats = players.into_iter().map(|player| {
            if luck_tables.is_some() || matches!(player, Player::Champion(_)) {
                Ok(PolicySource::PerGame(player))
            } else {
                PolicyTable::new(player).map(PolicySource::Shared)
            }
        });
        Ok(Self { luck_tables, ..Self::new(setup, seats.collect::<Result<_>>()?)? })
    }

    fn new(setup: Setup<'b>, seats: Vec<PolicySource<'b>>) -> Result<Self> {
        let by_rolls = BATCH_ROLLS / rolls_needed(setup, seats.len()).max(1);
        let by_policies = seats.iter().filter_map(|seat| seat.shared()?.most_games());
        let most_games = by_policies.fold(BATCH_GAMES.min(by_rolls), usize::min);

        let lookups = Lookups::new(setup.rules)?;
        Ok(Self {
            setup,
            lookups,
            seats,
            judge: None,
            luck_tables: None,
            tiles: Vec::new(),
            most_games,
        })
    }

    /// Makes the other player start the games from here on.
    pub fn swap_seats(&mut self) {
        self.seats.reverse();
    }

    /// Returns the players' policies to their caches.
    pub fn finish(self) {
        for seat in self.seats {
            if let PolicySource::Shared(table) = seat {
                table.finish();
            }
        }
    }

    /// Plays the games, and shows `finished` each tile of them in order.
    pub fn play_all(
        &mut self,
        runner: &Runner,
        games: Games,
        mut finished: impl FnMut(&Tile),
    ) -> Result<()> {
        let batches = games.count.div_ceil(self.most_games as u64).max(1);
        for (index, games) in games.split(games.count.div_ceil(batches).max(1)).enumerate() {
            let runner = runner.part(index..index + 1, batches as usize);
            dispatch!(runner.isa.level, simd => self.play(simd, &runner, games))?;
            self.tiles.iter().for_each(&mut finished);
        }
        Ok(())
    }

    fn play<S: Simd>(&mut self, simd: S, runner: &Runner, games: Games) -> Result<()> {
        let turns = self.seats.len() * self.setup.start.state.turns_left(self.setup.rules);
        self.deal(simd, &runner.part(0..0, 1), games)?;
        for turn in 0..turns {
            if let Some(champion) = self.seats.iter().find_map(PolicySource::early_champion) {
                for tile in &mut self.tiles {
                    tile.build_late_tables(runner.isa, champion)?;
                }
            }
            self.play_turn(simd, &runner.part(turn..turn + 1, turns), turn % self.seats.len())?;
        }
        Ok(())
    }

    fn deal<S: Simd>(&mut self, simd: S, runner: &Runner, games: Games) -> Result<()> {
        let (Setup { key, start, .. }, players) = (self.setup, self.seats.len());
        let (games, rolls) = (games.split(TILE as u64), rolls_needed(self.setup, players));
        self.tiles.try_reserve_exact(games.len().saturating_sub(self.tiles.len()))?;
        self.tiles.resize_with(games.len(), Tile::default);
        runner.for_each(self.tiles.iter_mut().zip(games), |(tile, games)| {
            let count = games.count as usize;
            tile.start(start, players, count)?;
            tile.dice.renew(simd, key, games, rolls)?;
            memory::refill(&mut tile.losses, self.judge.map_or(0, |_| count), 0.0)?;
            memory::refill(&mut tile.luck, self.luck_tables.map_or(0, |_| count), 0.0)?;
            for (seat, side) in self.seats.iter().zip(&mut tile.sides) {
                seat.shared().map_or(Ok(()), |table| table.request(side, &[]))?;
            }
            Ok(())
        })
    }

    fn play_turn<S: Simd>(&mut self, simd: S, runner: &Runner, seat: usize) -> Result<()> {
        let (rules, lookups, judge) = (self.setup.rules, &self.lookups, self.judge);
        match &mut self.seats[seat] {
            PolicySource::Shared(table) => {
                let requests = self.tiles.iter().flat_map(|tile| &tile.sides[seat].requests);
                table.begin_turn(simd, &runner.part(0..0, 1), requests.copied())?;
                let judging =
                    || judge.map(|judge| Ok((judge, Turn::new(simd, judge.rules())?))).transpose();
                let slice = (self.tiles.len() / (4 * runner.threads)).clamp(1, SLICE);
                runner.for_each_with(
                    self.tiles.chunks_mut(slice),
                    judging,
                    |judging, mut tiles| {
                        while let Some(tile) = tiles.split_off_first_mut() {
                            table.play(
                                simd,
                                lookups,
                                tile,
                                seat,
                                tiles.first(),
                                judging.as_mut(),
                            )?;
                        }
                        Ok(())
                    },
                )?;
                table.end_turn();
                Ok(())
            }
            PolicySource::PerGame(player) => runner.for_each_with(
                self.tiles.iter_mut(),
                || PerGame::new(simd, rules, *player, seat, self.luck_tables),
                |workspace, tile| workspace.play(simd, lookups, tile),
            ),
        }
    }
}

/// The most rolls of the dice stream that a game can read.
fn rolls_needed(Setup { rules, start, .. }: Setup, players: usize) -> usize {
    let throws_each = start.state.turns_left(rules) * usize::from(rules.rolls)
        + usize::from(start.state.saved_rolls);
    let rolls_per_throw = if rules.hand.is_wider_than_the_stream() { 2 } else { 1 };
    // A game whose turn has ended still reads its next roll while the tile's other games go on.
    players * throws_each * rolls_per_throw + usize::from(rules.saves_rolls)
}
