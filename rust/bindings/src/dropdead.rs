use dicecore::dice::{FACES, Key};
use dicecore::dropdead::{self, Outcome, Rules};
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use crate::dice::Seed;
use crate::run::{Job, raise};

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

#[pyclass(frozen)]
pub struct Stopping(dropdead::Stopping);

#[pymethods]
impl Stopping {
    #[new]
    fn new(throws: Vec<Vec<(f64, u8, usize, bool)>>) -> PyResult<Self> {
        let outcome =
            |(chance, points, dice_left, may_bank)| Outcome { chance, points, dice_left, may_bank };
        let throws: Vec<_> =
            throws.into_iter().map(|throw| throw.into_iter().map(outcome).collect()).collect();
        dropdead::Stopping::new(&throws).map(Self).map_err(raise)
    }

    fn throwing_on<'py>(
        &self,
        banked: PyReadonlyArray1<'py, f64>,
        forfeited: f64,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let values = self.0.throwing_on(banked.as_slice()?, forfeited).map_err(raise)?;
        Ok(PyArray1::from_vec(banked.py(), values))
    }

    fn openings(
        &self,
        py: Python<'_>,
        depth: usize,
        after: PyReadonlyArray2<'_, f64>,
        mut before: PyReadwriteArray2<'_, f64>,
        job: Job,
    ) -> PyResult<()> {
        let (after, _) = after.as_slice()?.as_chunks();
        let (before, _) = before.as_slice_mut()?.as_chunks_mut();
        job.run(py, |runner| self.0.openings(runner, depth, after, before))
    }
}
