//! The solved tables, and the moves that follow from each.

use std::sync::Arc;

use dicecore::dice::DICE;
use dicecore::yatzy::{self, Habit, Move, ROLLS};
use pyo3::prelude::*;

use super::values::{Ranking, Rules, State, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, module = "dicecore._core")]
pub struct Solution(Arc<yatzy::Solution>);

#[pymethods]
impl Solution {
    #[new]
    fn new(py: Python<'_>, rules: &Rules, job: Job) -> PyResult<Self> {
        job.run(py, |runner| yatzy::Solution::new(runner, rules.0.clone())).map(Arc::new).map(Self)
    }

    fn to_come(&self, state: State) -> PyResult<f64> {
        self.0.expected(state.seat().card).map_err(raise)
    }
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Level(pub yatzy::Level);

#[pymethods]
impl Level {
    #[new]
    fn new(
        solution: &Solution,
        weight: f64,
        habit: Option<([u8; ROLLS], [u16; ROLLS])>,
    ) -> PyResult<Self> {
        let habit = habit.map(|(keeps, stops)| Habit { keeps: keeps.map(Move), stops });
        yatzy::Level::new(solution.0.clone(), weight, habit).map(Self).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: State,
        dice: [u8; DICE],
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(dice, rolls_left)))
    }

    fn choose(
        &self,
        py: Python<'_>,
        state: State,
        dice: [u8; DICE],
        rolls_left: u8,
    ) -> PyResult<u8> {
        Ok(self.0.choose(isa(py)?, &state.decision(dice, rolls_left)).map_err(raise)?.0)
    }

    fn distribution(
        &self,
        py: Python<'_>,
        rules: &Rules,
        job: Job,
    ) -> PyResult<(Vec<f64>, Vec<f64>, f64, f64)> {
        let yatzy::Distribution { pmf, row_means, bonus_chance, extra_mean } =
            job.run(py, |runner| self.0.distribution(runner, &rules.0))?;
        Ok((pmf, row_means, bonus_chance, extra_mean))
    }
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Chase(yatzy::Chase);

#[pymethods]
impl Chase {
    #[new]
    fn new(
        py: Python<'_>,
        solution: &Solution,
        target: u16,
        draws: bool,
        root: State,
        job: Job,
    ) -> PyResult<Self> {
        job.run(py, |runner| {
            yatzy::Chase::new(runner, solution.0.clone(), target, draws, root.seat())
        })
        .map(Self)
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
        dice: [u8; DICE],
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(dice, rolls_left), state.seat().total))
    }
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Champion(pub yatzy::Champion);

#[pymethods]
impl Champion {
    #[new]
    fn new(py: Python<'_>, solution: &Solution, job: Job) -> PyResult<Self> {
        job.run(py, |runner| yatzy::Champion::new(runner, solution.0.clone())).map(Self)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: State,
        dice: [u8; DICE],
        rolls_left: u8,
        rival: State,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(
            isa(py)?,
            &state.decision(dice, rolls_left),
            state.seat().total,
            rival.seat(),
        ))
    }
}
