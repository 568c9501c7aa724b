use dicecore::dice::{FACES, Key};
use dicecore::dropdead::{self, Rules};
use numpy::PyReadwriteArray1;
use pyo3::prelude::*;

use crate::dice::Seed;
use crate::run::Job;

#[derive(FromPyObject)]
pub struct Tables {
    kills: [bool; FACES],
    scores: Vec<bool>,
    may_bank: Vec<bool>,
    forfeits: Vec<bool>,
    bank_from: Vec<u16>,
}

#[pyfunction]
pub fn simulate_drop_dead(
    py: Python<'_>,
    tables: Tables,
    seed: Seed,
    start: u64,
    mut out: PyReadwriteArray1<'_, i32>,
    job: Job,
) -> PyResult<()> {
    let Tables { kills, scores, may_bank, forfeits, bank_from } = tables;
    let tables = dropdead::Tables { kills, scores, may_bank, forfeits, bank_from };
    let out = out.as_slice_mut()?;
    job.run(py, |runner| Rules::new(&tables)?.simulate(runner, &Key::new(seed), start, out))
}
