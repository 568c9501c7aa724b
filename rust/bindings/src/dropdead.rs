use dicecore::dice::{FACES, Key};
use dicecore::dropdead::{Effect, Rules};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use crate::dice::Seed;
use crate::run::Job;

/// The dice, which faces kill, and each throw's effect.
type Tables = (usize, [bool; FACES], Vec<(i32, bool, i32)>);

#[pyfunction]
pub fn simulate_drop_dead(
    py: Python<'_>,
    tables: Tables,
    seed: Seed,
    start: u64,
    mut scores: PyReadwriteArray1<'_, i32>,
    job: Job,
) -> PyResult<()> {
    let (dice, kills, effects) = tables;
    let effects = effects.into_iter().map(|(points, forfeits, stop_from)| Effect {
        points,
        forfeits,
        stop_from,
    });
    let scores = scores.as_slice_mut()?;
    job.run(py, |runner| {
        Rules::new(dice, kills, effects.collect())?.simulate(runner, &Key::new(seed), start, scores)
    })
}
