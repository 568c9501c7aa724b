//! A solved game, and its table as little-endian bytes or as arrays.

use std::sync::Arc;

use dicecore::yatzy::{self, Listing};
use numpy::PyReadwriteArray1;
use pyo3::exceptions::PyEOFError;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use super::values::{Rules, StateTuple};
use crate::run::{Job, raise};

/// The values that cross the boundary at a time, so that a table is never in memory twice.
const CHUNK: usize = 1 << 16;
const VALUE_BYTES: usize = size_of::<f64>();

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Solution(pub Arc<yatzy::Solution>);

#[pymethods]
impl Solution {
    #[new]
    fn new(py: Python<'_>, rules: &Rules, root: StateTuple, job: Job) -> PyResult<Self> {
        let solution =
            job.run(py, |runner| yatzy::Solution::new(runner, rules.0.clone(), root.state()))?;
        Ok(Self(Arc::new(solution)))
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, root: StateTuple) -> PyResult<usize> {
        yatzy::Solution::bytes_needed(&rules.0, root.state()).map_err(raise)
    }

    #[staticmethod]
    fn load(rules: &Rules, root: StateTuple, read: &Bound<'_, PyAny>) -> PyResult<Self> {
        let add_chunk = |missing: usize, values: &mut Vec<f64>| {
            let wanted = missing.min(CHUNK) * VALUE_BYTES;
            let bytes = read.call1((wanted,))?.cast_into::<PyBytes>()?;
            if bytes.as_bytes().len() != wanted {
                return Err(PyEOFError::new_err(()));
            }
            values.extend(
                bytes.as_bytes().as_chunks().0.iter().map(|&value| f64::from_le_bytes(value)),
            );
            Ok(())
        };
        let solution =
            yatzy::Solution::restore(rules.0.clone(), root.state(), add_chunk).map_err(raise)??;
        Ok(Self(Arc::new(solution)))
    }

    fn dump(&self, write: &Bound<'_, PyAny>) -> PyResult<()> {
        for values in self.0.values().chunks(CHUNK) {
            let bytes: Vec<_> = values.iter().map(|value| value.to_le_bytes()).collect();
            write.call1((PyBytes::new(write.py(), bytes.as_flattened()),))?;
        }
        Ok(())
    }

    fn size(&self) -> usize {
        size_of_val(self.0.values())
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
