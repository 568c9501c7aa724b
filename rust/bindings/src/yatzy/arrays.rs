//! Positions as numpy arrays, one record of 16-bit fields for each.

use dicecore::dice::{DICE, Key};
use dicecore::yatzy::{Card, Decision, Solitaire};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use super::players::Level;
use super::values::Rules;
use crate::dice::Seed;
use crate::run::Job;

/// Filled rows, upper total, armed, rolls left, rolls made, and the dice.
type Record = [u16; 5 + DICE];

fn read(record: &Record, game: u64) -> Solitaire {
    let [filled, upper, armed, rolls_left, rolls_made, dice @ ..] = *record;
    let card = Card { filled, upper, armed: armed != 0 };
    let decision =
        Decision { card, dice: dice.map(|face| face as u8), rolls_left: rolls_left as u8 };
    Solitaire { decision, game, rolls_made: rolls_made.into() }
}

fn write(record: &mut Record, game: &Solitaire) {
    let Decision { card, dice, rolls_left } = game.decision;
    let (fields, faces) = record.split_at_mut(5);
    fields.copy_from_slice(&[
        card.filled,
        card.upper,
        card.armed.into(),
        rolls_left.into(),
        game.rolls_made as u16,
    ]);
    faces.copy_from_slice(&dice.map(u16::from));
}

#[pyfunction]
pub fn evaluate(
    level: &Level,
    records: PyReadonlyArray2<'_, u16>,
    mut worths: PyReadwriteArray2<'_, f64>,
    mut legal: PyReadwriteArray2<'_, bool>,
    mut best: PyReadwriteArray1<'_, u8>,
    job: Job,
) -> PyResult<()> {
    let py = records.py();
    let (records, _) = records.as_slice()?.as_chunks();
    let (worths, legal, best) =
        (worths.as_slice_mut()?, legal.as_slice_mut()?, best.as_slice_mut()?);
    job.run(py, |runner| {
        level.0.evaluate(runner, |index| read(&records[index], 0).decision, worths, legal, best)
    })
}

#[pyfunction]
pub fn deal(
    rules: &Rules,
    seed: Seed,
    games: PyReadonlyArray1<'_, u64>,
    mut records: PyReadwriteArray2<'_, u16>,
) -> PyResult<()> {
    let key = Key::new(seed);
    for (record, &game) in
        records.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(games.as_slice()?)
    {
        write(record, &Solitaire::new(&rules.0, &key, game));
    }
    Ok(())
}

#[pyfunction]
pub fn play_actions(
    rules: &Rules,
    seed: Seed,
    games: PyReadonlyArray1<'_, u64>,
    mut records: PyReadwriteArray2<'_, u16>,
    actions: PyReadonlyArray1<'_, u8>,
    mut gains: PyReadwriteArray1<'_, f64>,
) -> PyResult<()> {
    let key = Key::new(seed);
    let games = records.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(games.as_slice()?);
    for ((record, &number), (&action, gain)) in
        games.zip(actions.as_slice()?.iter().zip(gains.as_slice_mut()?))
    {
        let mut game = read(record, number);
        *gain = game.play(&rules.0, &key, action.into()).unwrap_or(0).into();
        write(record, &game);
    }
    Ok(())
}
