//! Matches between two players.

use std::sync::{Mutex, PoisonError};

use super::batch::{Batch, Setup};
use super::games::Games;
use super::player::Player;
use crate::yatzy::players::champion::Champion;
use crate::{Result, Runner};

/// The games that a thread plays at a time from each seat, if Champion builds forecasts for each
/// game.
const LATE_GAMES: u64 = 4;

/// The results of some games, from the side of the match's first player.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The sum of that player's final totals, and of the opponent's.
    pub points: [u64; 2],
    /// The sum of the results minus their luck, in fixed point: a win is [`Self::WIN`].
    pub adjusted: i128,
    /// The sum of their squares.
    pub adjusted_squares: i128,
}

impl Tally {
    /// A win in fixed point. Integers give the same sums in any order, however the games are
    /// divided.
    pub const WIN: u64 = 1 << 32;

    /// Counts a game by its final totals, and by the first player's luck if that is known.
    pub fn count(&mut self, [ours, theirs]: [u16; 2], luck: Option<f64>) {
        self.wins += u64::from(ours > theirs);
        self.draws += u64::from(ours == theirs);
        self.losses += u64::from(ours < theirs);
        self.points = [self.points[0] + u64::from(ours), self.points[1] + u64::from(theirs)];
        if let Some(luck) = luck {
            let result = f64::from(u8::from(ours > theirs) + u8::from(ours >= theirs)) / 2.0;
            let adjusted = i128::from(((result - luck) * Self::WIN as f64).round() as i64);
            self.adjusted += adjusted;
            self.adjusted_squares += adjusted * adjusted;
        }
    }
}

/// Plays games `first..first + count`. The first of `players` starts those with an even number.
///
/// It returns that player's tally for the games that it started, and then for the others. With
/// `luck_tables`, the tallies also have the results less their luck.
pub fn play_match(
    runner: &Runner,
    setup: Setup,
    players: [Player; 2],
    luck_tables: Option<&Champion>,
    first: u64,
    count: u64,
) -> Result<[Tally; 2]> {
    let games = Games { first, step: 1, count };
    let new_batch = || Batch::for_two(setup, players, luck_tables);
    let tallies = Mutex::new([Tally::default(); 2]);
    if players.iter().any(|player| player.early_champion().is_some()) {
        // A large batch could not hold all its games' forecasts, so each thread plays small ones.
        let isa = runner.isa;
        runner.for_each_with(games.split(2 * LATE_GAMES), new_batch, |batch, games| {
            play_both_seats(&Runner::new(isa, 1), setup, batch, games, &tallies)
        })?;
    } else {
        let mut batch = new_batch()?;
        play_both_seats(runner, setup, &mut batch, games, &tallies)?;
        batch.finish();
    }
    Ok(tallies.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Plays the games with even numbers, and then those with odd ones with the seats swapped.
fn play_both_seats(
    runner: &Runner,
    setup: Setup,
    batch: &mut Batch,
    games: Games,
    tallies: &Mutex<[Tally; 2]>,
) -> Result<()> {
    for (ours, sign) in [(0, 1.0), (1, -1.0)] {
        let skipped = u64::from(games.first % 2 != ours as u64);
        let count = games.count.saturating_sub(skipped).div_ceil(2);
        let games = Games { first: games.first.wrapping_add(skipped), step: 2, count };
        batch.play_all(&runner.part(ours..ours + 1, 2), games, |tile| {
            let tally = &mut tallies.lock().unwrap_or_else(PoisonError::into_inner)[ours];
            let [players, opponents] =
                [ours, 1 - ours].map(|seat| tile.scored_states(setup.rules, seat));
            for (game, (player, opponent)) in players.zip(opponents).enumerate() {
                let luck = tile.luck.get(game).map(|luck| sign * luck);
                tally.count([player.total, opponent.total], luck);
            }
        })?;
        batch.swap_seats();
    }
    Ok(())
}
