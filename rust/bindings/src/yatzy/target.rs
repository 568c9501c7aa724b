//! The best play for a target.

use dicecore::yatzy;
use pyo3::prelude::*;

use super::values::{Ranking, Rules, StateTuple, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Chase(pub yatzy::Chase);

#[pymethods]
impl Chase {
    #[new]
    fn new(
        py: Python<'_>,
        rules: &Rules,
        target: u16,
        draws: bool,
        root: StateTuple,
        job: Job,
    ) -> PyResult<Self> {
        job.run(py, |runner| {
            yatzy::Chase::new(runner, rules.0.clone(), target, draws, root.scored())
        })
        .map(Self)
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, target: u16, root: StateTuple) -> PyResult<usize> {
        yatzy::Chase::bytes_needed(&rules.0, target, root.scored()).map_err(raise)
    }

    fn size(&self) -> usize {
        self.0.bytes()
    }

    fn covers(&self, state: StateTuple) -> bool {
        self.0.covers(state.scored())
    }

    fn probability(&self, state: StateTuple) -> PyResult<f64> {
        self.0.probability(state.scored()).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: StateTuple,
        dice: Vec<u8>,
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(&dice, rolls_left), state.scored().total))
    }
}
