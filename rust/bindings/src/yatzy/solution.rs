//! A solved game, and its table as little-endian bytes or as arrays.

use std::sync::Arc;

use dicecore::Runner;
use dicecore::yatzy::{self, Listing};
use numpy::{PyReadonlyArray2, PyReadwriteArray1};
use pyo3::exceptions::{PyEOFError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::arrays::read;
use super::values::{Rules, StateTuple};
use crate::callbacks::or_end_thread;
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Solution(pub Arc<yatzy::Solution>);

#[pymethods]
impl Solution {
    #[classattr]
    const ESTIMATE_FORMAT: u32 = yatzy::Solution::ESTIMATE_FORMAT;

    #[new]
    fn new(py: Python<'_>, rules: &Rules, root: StateTuple, job: Job) -> PyResult<Self> {
        let solution =
            job.run(py, |runner| yatzy::Solution::new(runner, rules.0.clone(), root.state()))?;
        Ok(Self(Arc::new(solution)))
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, root: StateTuple) -> PyResult<u64> {
        yatzy::Solution::bytes_needed(&rules.0, root.state()).map_err(raise)
    }

    #[staticmethod]
    fn estimate(py: Python<'_>, rules: &Rules, job: Job) -> PyResult<Self> {
        let solution = job.run(py, |runner| yatzy::Solution::estimate(runner, rules.0.clone()))?;
        Ok(Self(Arc::new(solution)))
    }

    #[staticmethod]
    fn bytes_for_estimate(rules: &Rules) -> PyResult<u64> {
        yatzy::Solution::bytes_for_estimate(&rules.0).map_err(raise)
    }

    #[staticmethod]
    fn load(rules: &Rules, root: StateTuple, read: &Bound<'_, PyAny>) -> PyResult<Self> {
        let restored =
            yatzy::Solution::restore(rules.0.clone(), root.state(), |buffer| fill(read, buffer));
        Ok(Self(Arc::new(restored.map_err(raise)??)))
    }

    #[staticmethod]
    fn load_estimate(rules: &Rules, read: &Bound<'_, PyAny>) -> PyResult<Self> {
        let restored =
            yatzy::Solution::restore_estimate(rules.0.clone(), |buffer| fill(read, buffer));
        Ok(Self(Arc::new(restored.map_err(raise)??)))
    }

    fn dump(&self, write: &Bound<'_, PyAny>) -> PyResult<()> {
        for piece in self.0.store() {
            let piece = PyBytes::new(write.py(), &piece.map_err(raise)?);
            or_end_thread(|| write.call1((piece,)))?;
        }
        Ok(())
    }

    fn size(&self) -> u64 {
        self.0.bytes()
    }

    fn is_exact(&self) -> bool {
        self.0.is_exact()
    }

    fn starts_at(&self, state: StateTuple) -> bool {
        self.0.root() == state.state()
    }

    fn covers(&self, state: StateTuple) -> bool {
        self.0.covers(state.state())
    }

    fn to_come(&self, state: StateTuple) -> PyResult<f64> {
        self.0.expected(state.state()).map_err(raise)
    }

    fn residual(&self, py: Python<'_>, state: StateTuple) -> PyResult<f64> {
        let (runner, mut residual) = (Runner::new(isa(py)?, 1), [0.0]);
        self.0.residuals(&runner, |_| state.state(), &mut residual).map_err(raise)?;
        Ok(residual[0])
    }

    fn residuals(
        &self,
        records: PyReadonlyArray2<'_, u16>,
        mut out: PyReadwriteArray1<'_, f64>,
        job: Job,
    ) -> PyResult<()> {
        let py = records.py();
        let (records, out) = (records.as_slice()?.as_chunks().0, out.as_slice_mut()?);
        if records.len() != out.len() {
            return Err(PyValueError::new_err("`out` needs a place for every record"));
        }
        job.run(py, |runner| self.0.residuals(runner, |index| read(&records[index]).state, out))
    }

    fn count_cards(&self, root: StateTuple) -> PyResult<usize> {
        Ok(Listing::new(&self.0, root.state()).map_err(raise)?.count())
    }

    fn list_cards(
        &self,
        py: Python<'_>,
        root: StateTuple,
        mut columns: Columns<'_>,
        job: Job,
    ) -> PyResult<()> {
        let to_come = columns.to_come.as_slice_mut()?;
        let filled = columns.filled.as_slice_mut()?;
        let rows = filled.len() / to_come.len().max(1);
        let (upper, armed) = (columns.upper.as_slice_mut()?, columns.armed.as_slice_mut()?);
        let saved_rolls = columns.saved_rolls.as_slice_mut()?;
        job.run(py, |runner| {
            let mut place = 0;
            Listing::new(&self.0, root.state())?.each(runner, |state, value| {
                for (row, is_filled) in filled[place * rows..][..rows].iter_mut().enumerate() {
                    *is_filled = state.filled >> row & 1 == 1;
                }
                (upper[place], armed[place]) = (state.upper.into(), state.armed);
                (saved_rolls[place], to_come[place]) = (state.saved_rolls.into(), value);
                place += 1;
            })
        })
    }
}

/// Fills a buffer from a Python function that returns as many bytes as it is asked for.
fn fill(read: &Bound<'_, PyAny>, buffer: &mut [u8]) -> PyResult<()> {
    let bytes = or_end_thread(|| read.call1((buffer.len(),)))?.cast_into::<PyBytes>()?;
    if bytes.as_bytes().len() != buffer.len() {
        return Err(PyEOFError::new_err(()));
    }
    buffer.copy_from_slice(bytes.as_bytes());
    Ok(())
}

/// A place for each card in each array; `filled` is flat, with a place for each of its rows.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Columns<'py> {
    filled: PyReadwriteArray1<'py, bool>,
    upper: PyReadwriteArray1<'py, i32>,
    armed: PyReadwriteArray1<'py, bool>,
    saved_rolls: PyReadwriteArray1<'py, i32>,
    to_come: PyReadwriteArray1<'py, f64>,
}
