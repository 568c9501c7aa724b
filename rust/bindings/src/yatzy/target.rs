//! The play for a target.

use dicecore::yatzy;
use pyo3::prelude::*;

use super::values::{Ranking, Rules, State, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Chase(yatzy::Chase);

#[pymethods]
impl Chase {
    #[new]
    fn new(
        py: Python<'_>,
        rules: &Rules,
        target: u16,
        draws: bool,
        root: State,
        job: Job,
    ) -> PyResult<Self> {
        job.run(py, |runner| yatzy::Chase::new(runner, rules.0.clone(), target, draws, root.seat()))
            .map(Self)
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, target: u16, root: State) -> PyResult<usize> {
        yatzy::Chase::bytes_needed(&rules.0, target, root.seat()).map_err(raise)
    }

    fn size(&self) -> usize {
        self.0.bytes()
    }

    fn covers(&self, state: State) -> bool {
        self.0.covers(state.seat())
    }

    fn probability(&self, state: State) -> PyResult<f64> {
        self.0.probability(state.seat()).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: State,
        dice: Vec<u8>,
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(&dice, rolls_left), state.seat().total))
    }
}
