//! Champion, who plays for the chance of winning.

use dicecore::yatzy::{self, Contender, Roll, ScoredState};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arrays::read;
use super::solution::Solution;
use super::values::{Rules, StateTuple};
use crate::run::{Job, isa, raise};

#[pyclass(frozen, weakref, module = "dicecore._core")]
pub struct Champion {
    pub tables: yatzy::Champion,
    /// `tables` shares the solution's memory. Holding its Python object makes the cache go on
    /// counting it.
    _solution: Py<Solution>,
}

/// Each player's state, with tables that cover it.
type Players = Vec<(Py<Champion>, StateTuple)>;

fn contenders(players: &Players) -> Vec<Contender<'_>> {
    players
        .iter()
        .map(|(champion, state)| champion.get().tables.contender(state.scored()))
        .collect()
}

#[pymethods]
impl Champion {
    #[new]
    fn new(py: Python<'_>, solution: Py<Solution>, job: Job) -> PyResult<Self> {
        let tables =
            job.run(py, |runner| yatzy::Champion::new(runner, solution.get().0.clone()))?;
        Ok(Self { tables, _solution: solution })
    }

    #[staticmethod]
    fn early(solution: Py<Solution>) -> Self {
        Self { tables: yatzy::Champion::early(solution.get().0.clone()), _solution: solution }
    }

    #[staticmethod]
    fn late_rows(rules: &Rules) -> usize {
        yatzy::Champion::late_rows(&rules.0)
    }

    #[staticmethod]
    fn bytes_needed(rules: &Rules, root: StateTuple) -> PyResult<usize> {
        yatzy::Champion::bytes_needed(&rules.0, root.state()).map_err(raise)
    }

    #[staticmethod]
    fn shares(py: Python<'_>, players: Players) -> PyResult<Vec<f64>> {
        yatzy::Champion::shares(isa(py)?, &contenders(&players)).map_err(raise)
    }

    fn size(&self) -> usize {
        self.tables.bytes()
    }

    fn covers(&self, state: StateTuple) -> bool {
        self.tables.covers(state.state())
    }

    fn rank(
        &self,
        py: Python<'_>,
        state: StateTuple,
        dice: Vec<u8>,
        rolls_left: u8,
        rivals: Players,
    ) -> PyResult<Vec<(u16, f64)>> {
        let (decision, total) = (state.decision(&dice, rolls_left), state.scored().total);
        let ranking = self.tables.rank(isa(py)?, &decision, total, &contenders(&rivals));
        Ok(ranking.map_err(raise)?.iter().map(|choice| (choice.action.0, choice.value)).collect())
    }

    fn luck(
        &self,
        records: PyReadonlyArray2<'_, u16>,
        kept: PyReadonlyArray2<'_, u8>,
        rivals: PyReadonlyArray2<'_, u16>,
        leads: PyReadonlyArray1<'_, i32>,
        mut out: PyReadwriteArray1<'_, f64>,
        job: Job,
    ) -> PyResult<()> {
        let py = records.py();
        let (records, rivals) =
            (records.as_slice()?.as_chunks().0, rivals.as_slice()?.as_chunks().0);
        let (kept, leads, out) =
            (kept.as_slice()?.as_chunks().0, leads.as_slice()?, out.as_slice_mut()?);
        if [records.len(), kept.len(), rivals.len(), leads.len()] != [out.len(); 4] {
            return Err(PyValueError::new_err("each array needs a row for every roll"));
        }
        // Only the difference between the totals matters.
        let roll = |index: usize| Roll {
            decision: read(&records[index]),
            kept: kept[index],
            total: leads[index].max(0) as u16,
            rival: ScoredState {
                state: read(&rivals[index]).state,
                total: leads[index].min(0).unsigned_abs() as u16,
            },
        };
        job.run(py, |runner| self.tables.luck_of_rolls(runner, roll, out))
    }
}
