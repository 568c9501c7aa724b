//! Decisions as numpy arrays, one record of 16-bit fields for each.

use dicecore::yatzy::{self, Decision, Faces, State};
use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyReadwriteArray1, PyReadwriteArray2};
use pyo3::prelude::*;

use super::level::Level;
use crate::run::Job;

/// Filled rows (low half, high half), upper total, armed, saved rolls, rolls left, and the dice.
pub(super) type Record = [u16; FIRST_DIE + size_of::<Faces>()];
const FIRST_DIE: usize = 6;

pub(super) fn read(record: &Record) -> Decision {
    let [low, high, upper, armed, saved_rolls, rolls_left, dice @ ..] = *record;
    let filled = u32::from(high) << u16::BITS | u32::from(low);
    let state = State { filled, upper, armed: armed != 0, saved_rolls: saved_rolls as u8 };
    Decision { state, dice: dice.map(|face| face as u8), rolls_left: rolls_left as u8 }
}

pub(super) fn record_of(Decision { state, dice, rolls_left }: Decision) -> Record {
    let mut record = Record::default();
    let (fields, faces) = record.split_at_mut(FIRST_DIE);
    fields.copy_from_slice(&[
        state.filled as u16,
        (state.filled >> u16::BITS) as u16,
        state.upper,
        state.armed.into(),
        state.saved_rolls.into(),
        rolls_left.into(),
    ]);
    faces.copy_from_slice(&dice.map(u16::from));
    record
}

#[pyfunction]
pub fn evaluate(
    level: &Level,
    records: PyReadonlyArray2<'_, u16>,
    mut values: PyReadwriteArray2<'_, f64>,
    mut legal: PyReadwriteArray2<'_, bool>,
    mut best: PyReadwriteArray1<'_, u8>,
    job: Job,
) -> PyResult<()> {
    let py = records.py();
    let (records, _) = records.as_slice()?.as_chunks();
    let (values, legal, best) =
        (values.as_slice_mut()?, legal.as_slice_mut()?, best.as_slice_mut()?);
    job.run(py, |runner| {
        level.0.evaluate(runner, |index| read(&records[index]), values, legal, best)
    })
}

#[pyfunction]
pub fn losses(
    values: PyReadonlyArray2<'_, f64>,
    best: PyReadonlyArray1<'_, f64>,
    mut losses: PyReadwriteArray2<'_, f64>,
) -> PyResult<()> {
    let (values, best) = (values.as_slice()?, best.as_slice()?);
    let width = values.len().checked_div(best.len()).unwrap_or(1);
    let rows = values.chunks(width).zip(losses.as_slice_mut()?.chunks_mut(width));
    for ((values, losses), &best) in rows.zip(best) {
        losses.iter_mut().zip(values).for_each(|(loss, &value)| *loss = yatzy::loss(value, best));
    }
    Ok(())
}
