//! A level: its moves, what follows from them, and the distribution of its totals.

use dicecore::yatzy::{self, Heuristic, Move};
use pyo3::prelude::*;

use super::solution::Solution;
use super::values::{Ranking, Rules, StateTuple, ranking};
use crate::run::{Job, isa, raise};

/// For each roll, the code of the move to keep, and the rows to stop for.
#[derive(FromPyObject)]
struct HeuristicTuple(Vec<u16>, Vec<u32>);

impl From<HeuristicTuple> for Heuristic {
    fn from(HeuristicTuple(keeps, stops): HeuristicTuple) -> Self {
        Self { keeps: keeps.into_iter().map(Move).collect(), stops }
    }
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Level(pub yatzy::Level);

#[pymethods]
impl Level {
    #[new]
    fn new(solution: &Solution, weight: f64, heuristic: Option<HeuristicTuple>) -> PyResult<Self> {
        let heuristic = heuristic.map(Heuristic::from);
        yatzy::Level::new(solution.0.clone(), weight, heuristic).map(Self).map_err(raise)
    }

    #[staticmethod]
    fn without_table(rules: &Rules, heuristic: Option<HeuristicTuple>) -> PyResult<Self> {
        let heuristic = heuristic.map(Heuristic::from);
        yatzy::Level::without_table(rules.0.clone(), heuristic).map(Self).map_err(raise)
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: StateTuple,
        dice: Vec<u8>,
        rolls_left: u8,
    ) -> PyResult<Ranking> {
        ranking(self.0.rank(isa(py)?, &state.decision(&dice, rolls_left)))
    }

    fn choose(
        &self,
        py: Python<'_>,
        state: StateTuple,
        dice: Vec<u8>,
        rolls_left: u8,
    ) -> PyResult<u16> {
        Ok(self.0.choose(isa(py)?, &state.decision(&dice, rolls_left)).map_err(raise)?.0)
    }

    #[staticmethod]
    fn bytes_for_distribution(rules: &Rules, start: StateTuple) -> PyResult<usize> {
        yatzy::Distribution::bytes_needed(&rules.0, start.state()).map_err(raise)
    }

    fn distribution(
        &self,
        py: Python<'_>,
        rules: &Rules,
        start: StateTuple,
        job: Job,
    ) -> PyResult<(Vec<f64>, Vec<f64>, Parts)> {
        let found = job.run(py, |runner| self.0.distribution(runner, &rules.0, start.scored()))?;
        Ok((found.pmf, found.extras, parts(found.parts)))
    }

    #[staticmethod]
    fn bytes_for_explanations(
        rules: &Rules,
        state: StateTuple,
        moves: usize,
        sample: Option<usize>,
    ) -> PyResult<usize> {
        yatzy::Explanation::bytes_needed(&rules.0, state.state(), moves, sample).map_err(raise)
    }

    fn explain(
        &self,
        py: Python<'_>,
        moves: Vec<(StateTuple, Vec<u8>, u8, u16)>,
        sample: Option<usize>,
        job: Job,
    ) -> PyResult<Vec<Explanation>> {
        let moves: Vec<_> = moves
            .into_iter()
            .map(|(state, dice, rolls_left, code)| (state.decision(&dice, rolls_left), Move(code)))
            .collect();
        let found = job.run(py, |runner| self.0.explain(runner, &moves, sample))?;
        Ok(found.into_iter().map(|found| (found.endings, parts(found.parts))).collect())
    }
}

/// The chance that the turn is written in each row, and the points to come.
type Explanation = (Vec<f64>, Parts);

/// Each row's chances by points, the bonus's chance and mean, and the extras' mean.
type Parts = (Vec<Vec<f64>>, f64, f64, f64);

fn parts(parts: yatzy::Parts) -> Parts {
    (parts.rows, parts.bonus_chance, parts.bonus_mean, parts.extra_mean)
}
