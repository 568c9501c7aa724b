//! Matches between two players.

use super::batch::{Batch, Player, Setup};
use super::games::Games;
use crate::yatzy::players::champion::Champion;
use crate::{Result, Runner};

/// Some games of a match, as its first player sees them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The sum of its final totals, and of its opponent's.
    pub points: [u64; 2],
    /// The sum of the results less their luck, in units of which [`Self::WIN`] make a win.
    pub adjusted: i128,
    /// The sum of their squares.
    pub adjusted_squares: i128,
}

impl Tally {
    /// Whole numbers add up alike in any order, however the games are shared out.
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

/// Plays games `first..first + count`, and tallies them by the first player's seat: it starts those
/// with an even number. Their luck is counted by the `luck_tables`'s tables, if there is one.
pub fn play_match(
    runner: &Runner,
    setup: Setup,
    players: [Player; 2],
    luck_tables: Option<&Champion>,
    first: u64,
    count: u64,
) -> Result<[Tally; 2]> {
    let mut tallies = [Tally::default(); 2];
    for offset in 0..count.min(2) {
        let games = Games { first: first + offset, step: 2, count: (count - offset).div_ceil(2) };
        let ours = (games.first % 2) as usize;
        let sign = if ours == 0 { 1.0 } else { -1.0 };
        let runner = runner.part(offset as usize..offset as usize + 1, 2);
        let batch = Batch::new(setup, &[players[ours], players[1 - ours]], None)?;
        batch.with_luck_tables(luck_tables)?.play_all(&runner, games, |tile| {
            let seats = tile
                .scored_states(setup.rules, ours)
                .zip(tile.scored_states(setup.rules, 1 - ours));
            for (game, (player, opponent)) in seats.enumerate() {
                // A game from a full card has no turn, and so no luck.
                let luck = luck_tables.map(|_| sign * tile.luck().get(game).unwrap_or(&0.0));
                tallies[ours].count([player.total, opponent.total], luck);
            }
        })?;
    }
    Ok(tallies)
}
