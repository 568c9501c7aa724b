//! Rules, cards and moves as they cross the boundary.

use std::sync::Arc;

use dicecore::dice::{DICE, FACES};
use dicecore::yatzy::{self, Card, Choice, Decision, JokerTier, ROLLS, Seat};
use pyo3::prelude::*;

use crate::run::raise;

/// The rows that bring a tier into play, and its points by row.
type Tier = (u16, Vec<Option<u16>>);

#[derive(FromPyObject)]
pub struct Tables {
    points: Vec<[u16; ROLLS]>,
    upper_rows: usize,
    bonus: u16,
    threshold: u16,
    rolls: usize,
    alike_row: Option<usize>,
    extra: u16,
    tiers: [Vec<Tier>; FACES],
}

#[pyclass(frozen, module = "dicecore._core")]
pub struct Rules(pub Arc<yatzy::Rules>);

#[pymethods]
impl Rules {
    #[new]
    fn new(tables: Tables) -> PyResult<Self> {
        let Tables { points, upper_rows, bonus, threshold, rolls, alike_row, extra, tiers } =
            tables;
        let tier = |(when_open, points)| JokerTier { when_open, points };
        let tiers = tiers.map(|tiers| tiers.into_iter().map(tier).collect());
        let tables =
            yatzy::Tables { points, upper_rows, bonus, threshold, rolls, alike_row, extra, tiers };
        Ok(Self(Arc::new(yatzy::Rules::new(&tables).map_err(raise)?)))
    }
}

/// A card's filled rows, its upper total, whether it is armed, and its total.
#[derive(FromPyObject, Clone, Copy)]
pub struct State(u16, u16, bool, u16);

impl State {
    pub fn seat(self) -> Seat {
        Seat { card: Card { filled: self.0, upper: self.1, armed: self.2 }, total: self.3 }
    }

    pub fn decision(self, dice: [u8; DICE], rolls_left: u8) -> Decision {
        Decision { card: self.seat().card, dice, rolls_left }
    }
}

/// Each move's code, worth and loss, best first.
pub type Ranking = Vec<(u8, f64, f64)>;

pub fn ranking(choices: dicecore::Result<Vec<Choice>>) -> PyResult<Ranking> {
    let choices = choices.map_err(raise)?;
    Ok(choices
        .iter()
        .map(|choice| (choice.action.0, choice.worth, choice.loss(choices[0])))
        .collect())
}
