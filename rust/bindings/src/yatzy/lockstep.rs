//! Many games that advance one action at a time. A call picks its games by their `indices`.

use std::sync::Arc;

use dicecore::dice::{Key, Rolls};
use dicecore::yatzy::{self, Card, Decision, Faces, Game};
use numpy::ndarray::Array2;
use numpy::{
    Element, PyArray1, PyArray2, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::arrays::{Record, record_of};
use super::games::Player;
use super::values::{Rules, StateTuple};
use crate::dice::Seed;
use crate::run::Job;

type Indices<'py> = PyReadonlyArray1<'py, isize>;
type Column<'py, T = i64> = Bound<'py, PyArray1<T>>;
type Matrix<'py, T = i64> = Bound<'py, PyArray2<T>>;

/// The fields of Python's `CardArrays`: filled rows, upper totals, armed, saved rolls and totals.
type CardArrays<'py> =
    (Matrix<'py, bool>, Column<'py>, Column<'py, bool>, Column<'py>, Column<'py>);
/// The dice, the rolls left, the legal actions and the rows' points.
type Turns<'py> = (Matrix<'py>, Column<'py>, Matrix<'py, bool>, Matrix<'py>);

/// A card's state, and its points by row.
type CardFields = (StateTuple, Vec<u16>);
/// The cards, the mover, the dice, those held, the rolls left and the rolls made.
type Snapshot = (Vec<CardFields>, usize, Vec<u8>, Vec<u8>, u8, u64);

#[pyclass(module = "dicecore._core")]
pub struct Lockstep {
    rules: Arc<yatzy::Rules>,
    games: Vec<Game>,
}

#[pymethods]
impl Lockstep {
    #[new]
    fn new(rules: &Rules, count: usize) -> Self {
        Self { rules: rules.0.clone(), games: vec![Game::default(); count] }
    }

    fn deal(
        &mut self,
        indices: Indices<'_>,
        seeds: PyReadonlyArray2<'_, u8>,
        numbers: PyReadonlyArray1<'_, u64>,
        start: CardFields,
        players: u64,
    ) -> PyResult<()> {
        let (card, seeds) = (card_of(&start), seeds.as_slice()?.as_chunks().0.iter().cycle());
        for ((&index, &number), &seed) in
            indices.as_slice()?.iter().zip(numbers.as_slice()?).zip(seeds)
        {
            let (rolls, mover) = (Rolls::new(Key::new(seed), number, 0), number % players);
            self.games[index as usize] =
                Game::new(&self.rules, rolls, card, players > 1, mover as usize);
        }
        Ok(())
    }

    fn waiting<'py>(&self, py: Python<'py>, seat: usize) -> Column<'py, isize> {
        let waits = |game: &Game| game.mover == seat && !game.is_over(&self.rules);
        let games = (0..).zip(&self.games);
        PyArray1::from_iter(py, games.filter_map(|(index, game)| waits(game).then_some(index)))
    }

    fn over<'py>(&self, indices: Indices<'py>) -> PyResult<Column<'py, bool>> {
        self.column(&indices, |game| game.is_over(&self.rules))
    }

    fn cards<'py>(&self, indices: Indices<'py>, seat: usize) -> PyResult<CardArrays<'py>> {
        let state = |game: &Game| game.cards[seat].scored.state;
        let flags = |game: &Game, flags: &mut [bool]| {
            let filled = state(game).filled;
            flags.iter_mut().enumerate().for_each(|(row, flag)| *flag = filled >> row & 1 == 1);
        };
        Ok((
            self.matrix(&indices, self.rules.row_count(), flags)?,
            self.column(&indices, |game| state(game).upper.into())?,
            self.column(&indices, |game| state(game).armed)?,
            self.column(&indices, |game| state(game).saved_rolls.into())?,
            self.column(&indices, |game| game.cards[seat].scored.total.into())?,
        ))
    }

    fn turns<'py>(&self, indices: Indices<'py>) -> PyResult<Turns<'py>> {
        let (rules, rows) = (&*self.rules, self.rules.row_count());
        let mut points = vec![0; indices.len() * rows];
        let mut offers = points.chunks_exact_mut(rows);
        let legal = self.matrix(&indices, rules.action_count(), |game, legal| {
            game.offer(rules, legal, offers.next().unwrap_or_default());
        })?;
        let dice = self.matrix(&indices, rules.dice(), |game, dice| {
            dice.iter_mut().zip(game.dice).for_each(|(die, face)| *die = face.into());
        })?;
        let points = into_matrix(indices.py(), points, rows)?;
        Ok((dice, self.column(&indices, |game| game.rolls_left.into())?, legal, points))
    }

    fn held<'py>(&self, indices: Indices<'py>) -> PyResult<Matrix<'py, u8>> {
        self.matrix(&indices, size_of::<Faces>(), |game, held| held.copy_from_slice(&game.held))
    }

    fn records<'py>(&self, indices: Indices<'py>, seat: usize) -> PyResult<Matrix<'py, u16>> {
        self.matrix(&indices, size_of::<Record>() / size_of::<u16>(), |game, record| {
            let decision = Decision { state: game.cards[seat].scored.state, ..game.decision() };
            record.copy_from_slice(&record_of(decision));
        })
    }

    fn play<'py>(
        &mut self,
        indices: Indices<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Column<'py>> {
        let moves = indices.as_slice()?.iter().zip(actions.as_slice()?);
        let gains = moves.map(|(&index, &action)| {
            self.games[index as usize].play(&self.rules, action as usize).map_or(-1, i64::from)
        });
        Ok(PyArray1::from_iter(indices.py(), gains))
    }

    fn script<'py>(
        &self,
        indices: Indices<'py>,
        player: Player<'py>,
        job: Job,
    ) -> PyResult<Matrix<'py, u8>> {
        let (py, player) = (indices.py(), player.native());
        let games: Vec<_> = self.at(&indices)?.collect();
        let width = 1 + games.iter().map(|game| usize::from(game.rolls_left)).max().unwrap_or(0);
        let mut scripts = vec![0; games.len() * width];
        job.run(py, |runner| {
            player.script_turns(runner, &self.rules, &games, &mut scripts, width)
        })?;
        into_matrix(py, scripts, width)
    }

    fn snapshot(&self, index: usize) -> Snapshot {
        let (game, dice) = (&self.games[index], self.rules.dice());
        let cards = game.cards[..=usize::from(game.has_rival)].iter();
        let fields = |card: &Card| (card.scored.into(), card.points.to_vec());
        (
            cards.map(fields).collect(),
            game.mover,
            game.dice[..dice].to_vec(),
            game.held[..dice].to_vec(),
            game.rolls_left,
            game.rolls.made(),
        )
    }

    fn restore(&mut self, index: usize, seed: Seed, number: u64, snapshot: Snapshot) {
        let (cards, mover, dice, held, rolls_left, made) = snapshot;
        self.games[index] = Game {
            rolls: Rolls::new(Key::new(seed), number, made),
            cards: padded(&cards.iter().map(card_of).collect::<Vec<_>>()),
            has_rival: cards.len() > 1,
            mover,
            dice: padded(&dice),
            held: padded(&held),
            rolls_left,
        };
    }
}

impl Lockstep {
    fn at<'s>(&'s self, indices: &'s Indices<'_>) -> PyResult<impl Iterator<Item = &'s Game>> {
        let games = &self.games;
        Ok(indices.as_slice()?.iter().map(|&index| &games[index as usize]))
    }

    fn column<'py, T: Element>(
        &self,
        indices: &Indices<'py>,
        field: impl Fn(&Game) -> T,
    ) -> PyResult<Column<'py, T>> {
        Ok(PyArray1::from_iter(indices.py(), self.at(indices)?.map(field)))
    }

    /// A matrix with a row for each game. `fill` is given each row as zeros.
    fn matrix<'py, T: Element + Clone + Default>(
        &self,
        indices: &Indices<'py>,
        width: usize,
        mut fill: impl FnMut(&Game, &mut [T]),
    ) -> PyResult<Matrix<'py, T>> {
        let mut cells = vec![T::default(); indices.len() * width];
        for (game, row) in self.at(indices)?.zip(cells.chunks_exact_mut(width)) {
            fill(game, row);
        }
        into_matrix(indices.py(), cells, width)
    }
}

/// Rust allocates the cells because numpy releases the GIL to allocate. A daemon thread that takes
/// it back while Python exits is ended on the spot, and with Rust on its stack that aborts the process.
fn into_matrix<T: Element>(py: Python<'_>, cells: Vec<T>, width: usize) -> PyResult<Matrix<'_, T>> {
    let cells = Array2::from_shape_vec((cells.len() / width, width), cells);
    Ok(PyArray2::from_owned_array(
        py,
        cells.map_err(|error| PyValueError::new_err(error.to_string()))?,
    ))
}

fn card_of((state, points): &CardFields) -> Card {
    Card { scored: state.scored(), points: padded(points) }
}

fn padded<T: Copy + Default, const N: usize>(items: &[T]) -> [T; N] {
    std::array::from_fn(|index| items.get(index).copied().unwrap_or_default())
}
