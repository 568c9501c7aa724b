//! Whole games in bulk.

use dicecore::dice::Key;
use dicecore::yatzy::{self, Tally};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use super::players::{Champion, Level};
use super::values::Rules;
use crate::dice::Seed;
use crate::run::Job;

#[derive(FromPyObject)]
pub enum Player<'py> {
    Level(Bound<'py, Level>),
    Champion(Bound<'py, Champion>),
}

impl Player<'_> {
    fn native(&self) -> yatzy::Player<'_> {
        match self {
            Self::Level(level) => yatzy::Player::Level(&level.get().0),
            Self::Champion(champion) => yatzy::Player::Champion(&champion.get().0),
        }
    }
}

#[pyfunction]
pub fn simulate<'py>(
    rules: &Rules,
    level: &Level,
    seed: Seed,
    start: u64,
    mut totals: PyReadwriteArray1<'py, i32>,
    mut judged: Option<(Bound<'py, Level>, PyReadwriteArray1<'py, f64>)>,
    job: Job,
) -> PyResult<()> {
    let py = totals.py();
    let totals = totals.as_slice_mut()?;
    let judged = match &mut judged {
        Some((judge, losses)) => Some((&judge.get().0, losses.as_slice_mut()?)),
        None => None,
    };
    job.run(py, |runner| {
        yatzy::simulate(runner, &rules.0, &level.0, &Key::new(seed), start, totals, judged)
    })
}

#[pyfunction]
pub fn play_match(
    py: Python<'_>,
    rules: &Rules,
    players: [Player<'_>; 2],
    seed: Seed,
    start: u64,
    count: u64,
    job: Job,
) -> PyResult<(u64, u64, u64)> {
    let players = players.each_ref().map(Player::native);
    let Tally { wins, draws, losses } = job.run(py, |runner| {
        yatzy::play_match(runner, &rules.0, players, &Key::new(seed), start, count)
    })?;
    Ok((wins, draws, losses))
}
