use dicecore::dice::{DICE, Key};
use numpy::{PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::run::Job;

/// A seed as its 32 little-endian bytes.
pub type Seed = [u8; 32];

#[pyfunction]
pub fn roll(seed: Seed, game: u64, number: u64) -> [u8; DICE] {
    Key::new(seed).roll(game, number)
}

#[pyfunction]
pub fn fill_rolls(
    seed: Seed,
    game: u64,
    start: u64,
    out: &Bound<'_, PyArray2<u8>>,
    job: Job,
) -> PyResult<()> {
    let mut rolls = out.try_readwrite()?;
    let (rolls, _) = rolls.as_slice_mut()?.as_chunks_mut();
    job.run(out.py(), |runner| Key::new(seed).fill(runner, game, start, rolls))
}
