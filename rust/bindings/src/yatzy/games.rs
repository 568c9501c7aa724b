//! Whole games in bulk.

use dicecore::dice::Key;
use dicecore::yatzy::{self, Setup, Tally};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use super::champion::Champion;
use super::level::Level;
use super::target::Chase;
use super::values::{Rules, StateTuple};
use crate::dice::Seed;
use crate::run::Job;

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct PolicyCache(yatzy::PolicyCache);

#[pymethods]
impl PolicyCache {
    #[new]
    fn new(level: &Level, limit: usize) -> Self {
        Self(yatzy::PolicyCache::new(level.0.clone(), limit))
    }

    #[staticmethod]
    fn bytes_for_all(level: &Level) -> usize {
        yatzy::PolicyCache::bytes_for_all(&level.0)
    }

    fn serves(&self, level: &Level) -> bool {
        self.0.level().is_same_as(&level.0)
    }

    fn size(&self) -> usize {
        self.0.limit()
    }
}

#[derive(FromPyObject)]
pub enum Player<'py> {
    Level(Bound<'py, Level>),
    Cached(Bound<'py, PolicyCache>),
    Champion(Bound<'py, Champion>),
}

impl Player<'_> {
    pub(super) fn native(&self) -> yatzy::Player<'_> {
        match self {
            Self::Level(level) => yatzy::Player::Level(&level.get().0),
            Self::Cached(cache) => yatzy::Player::Cached(&cache.get().0),
            Self::Champion(champion) => yatzy::Player::Champion(&champion.get().tables),
        }
    }
}

/// What numbered games have in common: the rules, the seed and the state that they start from.
#[derive(FromPyObject)]
pub struct Games(Py<Rules>, Seed, StateTuple);

impl Games {
    fn with<T>(&self, play: impl FnOnce(Setup) -> T) -> T {
        play(Setup { rules: &self.0.get().0, key: &Key::new(self.1), start: self.2.scored() })
    }
}

#[pyfunction]
pub fn simulate<'py>(
    games: Games,
    player: Player<'py>,
    first: u64,
    mut totals: PyReadwriteArray1<'py, i32>,
    mut judged: Option<(Bound<'py, Level>, PyReadwriteArray1<'py, f64>)>,
    job: Job,
) -> PyResult<()> {
    let (py, player) = (totals.py(), player.native());
    let totals = totals.as_slice_mut()?;
    let judged = match &mut judged {
        Some((judge, losses)) => Some((&judge.get().0, losses.as_slice_mut()?)),
        None => None,
    };
    job.run(py, |runner| {
        games.with(|setup| yatzy::simulate(runner, setup, player, first, totals, judged))
    })
}

#[pyfunction]
pub fn simulate_target(
    games: Games,
    target: &Chase,
    expert: &Level,
    first: u64,
    mut totals: PyReadwriteArray1<'_, i32>,
    job: Job,
) -> PyResult<()> {
    let py = totals.py();
    let totals = totals.as_slice_mut()?;
    job.run(py, |runner| {
        games.with(|setup| target.0.simulate(runner, setup, &expert.0, first, totals))
    })
}

/// The wins, draws and losses, each side's points, and the sums of the adjusted results.
type Counts = (u64, u64, u64, u64, u64, i128, i128);

fn counts(tally: Tally) -> Counts {
    let Tally { wins, draws, losses, points: [ours, theirs], adjusted, adjusted_squares } = tally;
    (wins, draws, losses, ours, theirs, adjusted, adjusted_squares)
}

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    games: Games,
    players: [Player<'_>; 2],
    luck_tables: Option<&Champion>,
    first: u64,
    count: u64,
    job: Job,
) -> PyResult<[Counts; 2]> {
    let players = players.each_ref().map(Player::native);
    let luck_tables = luck_tables.map(|luck_tables| &luck_tables.tables);
    let tallies = job.run(py, |runner| {
        games.with(|setup| yatzy::play_match(runner, setup, players, luck_tables, first, count))
    })?;
    Ok(tallies.map(counts))
}

#[pyfunction]
pub fn tally_games(totals: Vec<[u16; 2]>, luck: Option<Vec<f64>>) -> Counts {
    let (mut tally, mut luck) = (Tally::default(), luck.into_iter().flatten());
    totals.into_iter().for_each(|totals| tally.count(totals, luck.next()));
    counts(tally)
}
