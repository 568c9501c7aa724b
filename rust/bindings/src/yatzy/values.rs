//! Rules, cards and moves as they cross the boundary.

use std::sync::Arc;

use dicecore::dice::FACES;
use dicecore::yatzy::{self, Choice, Decision, Faces, JokerTier, ScoredState, State};
use pyo3::prelude::*;

use crate::run::raise;

/// The rows that bring a tier into play, and its points by row.
type Tier = (u32, Vec<Option<u16>>);

#[derive(FromPyObject)]
struct ScoreTable {
    points: Vec<Vec<u16>>,
    tiers: [Vec<Tier>; FACES],
}

impl From<ScoreTable> for yatzy::ScoreTable {
    fn from(ScoreTable { points, tiers }: ScoreTable) -> Self {
        let tier = |(when_open, points)| JokerTier { when_open, points };
        Self { points, tiers: tiers.map(|tiers| tiers.into_iter().map(tier).collect()) }
    }
}

#[derive(FromPyObject)]
pub struct Tables {
    dice: usize,
    rolls: usize,
    saves_rolls: bool,
    forced_order: bool,
    scores: ScoreTable,
    first_roll_scores: Option<ScoreTable>,
    upper_rows: usize,
    bonus_steps: Vec<(u16, u16)>,
    alike_row: Option<usize>,
    extra: u16,
    joker_needs_points: bool,
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Rules(pub Arc<yatzy::Rules>);

#[pymethods]
impl Rules {
    #[new]
    fn new(tables: Tables) -> PyResult<Self> {
        let tables = yatzy::Tables {
            dice: tables.dice,
            rolls: tables.rolls,
            saves_rolls: tables.saves_rolls,
            forced_order: tables.forced_order,
            scores: tables.scores.into(),
            first_roll_scores: tables.first_roll_scores.map(Into::into),
            upper_rows: tables.upper_rows,
            bonus_steps: tables.bonus_steps,
            alike_row: tables.alike_row,
            extra: tables.extra,
            joker_needs_points: tables.joker_needs_points,
        };
        Ok(Self(Arc::new(yatzy::Rules::new(&tables).map_err(raise)?)))
    }
}

/// A card's filled rows, its upper total, whether it is armed, its total and its saved rolls.
#[derive(FromPyObject, IntoPyObject, Clone, Copy)]
pub struct StateTuple(u32, u16, bool, u16, u8);

impl From<ScoredState> for StateTuple {
    fn from(ScoredState { state, total }: ScoredState) -> Self {
        Self(state.filled, state.upper, state.armed, total, state.saved_rolls)
    }
}

impl StateTuple {
    pub fn state(self) -> State {
        State { filled: self.0, upper: self.1, armed: self.2, saved_rolls: self.4 }
    }

    pub fn scored(self) -> ScoredState {
        ScoredState { state: self.state(), total: self.3 }
    }

    pub fn decision(self, dice: &[u8], rolls_left: u8) -> Decision {
        let dice: Faces = std::array::from_fn(|die| dice.get(die).copied().unwrap_or(0));
        Decision { state: self.state(), dice, rolls_left }
    }
}

/// Each move's code, worth and loss, best first.
pub type Ranking = Vec<(u16, f64, f64)>;

pub fn ranking(choices: dicecore::Result<Vec<Choice>>) -> PyResult<Ranking> {
    let choices = choices.map_err(raise)?;
    Ok(choices
        .iter()
        .map(|choice| (choice.action.0, choice.value, choice.loss(choices[0])))
        .collect())
}
