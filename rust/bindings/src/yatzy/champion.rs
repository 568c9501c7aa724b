//! The play for the win.

use dicecore::yatzy;
use pyo3::prelude::*;

use super::solution::Solution;
use super::values::{Ranking, Rules, State, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Champion(pub yatzy::Champion);

#[pymethods]
impl Champion {
    #[new]
    fn new(py: Python<'_>, solution: &Solution, job: Job) -> PyResult<Self> {
        job.run(py, |runner| yatzy::Champion::new(runner, solution.0.clone())).map(Self)
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, root: State) -> PyResult<usize> {
        yatzy::Champion::bytes_needed(&rules.0, root.card()).map_err(raise)
    }

    fn size(&self) -> usize {
        self.0.bytes()
    }

    fn covers(&self, state: State) -> bool {
        self.0.covers(state.card())
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: State,
        dice: Vec<u8>,
        rolls_left: u8,
        rival: State,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(
            isa(py)?,
            &state.decision(&dice, rolls_left),
            state.seat().total,
            rival.seat(),
        ))
    }
}
