//! Positions as numpy arrays, one record of 16-bit fields for each.

use dicecore::dice::Key;
use dicecore::yatzy::{Card, Decision, Faces, Solitaire};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use super::level::Level;
use super::values::{Rules, State};
use crate::dice::Seed;
use crate::run::Job;

/// Filled rows (low half, high half), upper total, armed, saved rolls, rolls left, rolls made, and
/// the dice.
pub(super) type Record = [u16; FIRST_DIE + size_of::<Faces>()];
const FIRST_DIE: usize = 7;

pub(super) fn read(record: &Record, game: u64) -> Solitaire {
    let [low, high, upper, armed, saved_rolls, rolls_left, rolls_made, dice @ ..] = *record;
    let filled = u32::from(high) << u16::BITS | u32::from(low);
    let card = Card { filled, upper, armed: armed != 0, saved_rolls: saved_rolls as u8 };
    let decision =
        Decision { card, dice: dice.map(|face| face as u8), rolls_left: rolls_left as u8 };
    Solitaire { decision, game, rolls_made: rolls_made.into() }
}

fn write(record: &mut Record, game: &Solitaire) {
    let Decision { card, dice, rolls_left } = game.decision;
    let (fields, faces) = record.split_at_mut(FIRST_DIE);
    fields.copy_from_slice(&[
        card.filled as u16,
        (card.filled >> u16::BITS) as u16,
        card.upper,
        card.armed.into(),
        card.saved_rolls.into(),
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
    start: State,
    games: PyReadonlyArray1<'_, u64>,
    mut records: PyReadwriteArray2<'_, u16>,
) -> PyResult<()> {
    let key = Key::new(seed);
    for (record, &game) in
        records.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(games.as_slice()?)
    {
        write(record, &Solitaire::new(&rules.0, &key, game, start.card()));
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
