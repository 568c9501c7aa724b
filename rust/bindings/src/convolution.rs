use numpy::{PyReadonlyArray1, PyReadwriteArray1};
use pyo3::prelude::*;

use crate::run::Job;

#[pyfunction]
pub fn convolve(
    py: Python<'_>,
    first: PyReadonlyArray1<'_, f64>,
    second: PyReadonlyArray1<'_, f64>,
    mut out: PyReadwriteArray1<'_, f64>,
    job: Job,
) -> PyResult<()> {
    let (first, second, out) = (first.as_slice()?, second.as_slice()?, out.as_slice_mut()?);
    job.run(py, |runner| dicecore::convolve(runner, first, second, out))
}
