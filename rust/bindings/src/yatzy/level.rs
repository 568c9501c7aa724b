//! A level: its moves, what follows from them, and the distribution of its totals.

use dicecore::yatzy::{self, Habit, Move};
use pyo3::prelude::*;

use super::solution::Solution;
use super::values::{Ranking, Rules, State, ranking};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, module = "dicecore._core")]
pub struct Level(pub yatzy::Level);

#[pymethods]
impl Level {
    #[new]
    fn new(
        solution: &Solution,
        weight: f64,
        habit: Option<(Vec<u16>, Vec<u32>)>,
    ) -> PyResult<Self> {
        let habit = habit
            .map(|(keeps, stops)| Habit { keeps: keeps.into_iter().map(Move).collect(), stops });
        yatzy::Level::new(solution.0.clone(), weight, habit).map(Self).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: State,
        dice: Vec<u8>,
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(&dice, rolls_left)))
    }

    fn choose(&self, py: Python<'_>, state: State, dice: Vec<u8>, rolls_left: u8) -> PyResult<u16> {
        Ok(self.0.choose(isa(py)?, &state.decision(&dice, rolls_left)).map_err(raise)?.0)
    }

    #[staticmethod]
    fn bytes_for_distribution(rules: &Rules, start: State) -> PyResult<usize> {
        yatzy::Distribution::bytes_needed(&rules.0, start.card()).map_err(raise)
    }

    fn distribution(
        &self,
        py: Python<'_>,
        rules: &Rules,
        start: State,
        job: Job,
    ) -> PyResult<(Vec<f64>, Vec<f64>, Parts)> {
        let found = job.run(py, |runner| self.0.distribution(runner, &rules.0, start.seat()))?;
        Ok((found.pmf, found.extras, parts(found.parts)))
    }

    #[staticmethod]
    fn bytes_for_explanations(rules: &Rules, state: State, moves: usize) -> PyResult<usize> {
        yatzy::Explanation::bytes_needed(&rules.0, state.card(), moves).map_err(raise)
    }

    fn explain(
        &self,
        py: Python<'_>,
        state: State,
        dice: Vec<u8>,
        rolls_left: u8,
        moves: Vec<u16>,
        job: Job,
    ) -> PyResult<Vec<(Vec<f64>, Parts)>> {
        let decision = state.decision(&dice, rolls_left);
        let moves: Vec<_> = moves.into_iter().map(Move).collect();
        let found = job.run(py, |runner| self.0.explain(runner, &decision, &moves))?;
        Ok(found.into_iter().map(|found| (found.endings, parts(found.parts))).collect())
    }
}

/// Each row's chances by points, the bonus's chance and mean, and the extras' mean.
type Parts = (Vec<Vec<f64>>, f64, f64, f64);

fn parts(parts: yatzy::Parts) -> Parts {
    (parts.rows, parts.bonus_chance, parts.bonus_mean, parts.extra_mean)
}
