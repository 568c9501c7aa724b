//! A solved game for two.

use dicecore::yatzy;
use pyo3::prelude::*;

use super::values::{Ranking, Rules, StateTuple, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Duel(yatzy::Duel);

#[pymethods]
impl Duel {
    #[new]
    fn new(py: Python<'_>, rules: &Rules, states: [StateTuple; 2], job: Job) -> PyResult<Self> {
        job.run(py, |runner| {
            yatzy::Duel::new(runner, rules.0.clone(), states.map(StateTuple::scored))
        })
        .map(Self)
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, states: [StateTuple; 2]) -> PyResult<u64> {
        yatzy::Duel::bytes_needed(&rules.0, states.map(StateTuple::scored)).map_err(raise)
    }

    fn size(&self) -> usize {
        self.0.bytes()
    }

    fn covers(&self, states: [StateTuple; 2]) -> bool {
        self.0.covers(states.map(StateTuple::scored))
    }

    fn share(&self, py: Python<'_>, states: [StateTuple; 2]) -> PyResult<f64> {
        self.0.share(isa(py)?, states.map(StateTuple::scored)).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: StateTuple,
        dice: Vec<u8>,
        rolls_left: u8,
        rival: StateTuple,
    ) -> PyResult<Ranking> {
        let decision = state.decision(&dice, rolls_left);
        ranking(self.0.rank(isa(py)?, &decision, state.scored().total, rival.scored()))
    }
}
