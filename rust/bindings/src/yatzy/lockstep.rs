//! Many games that advance an action at a time. A call names those that it is about by `places`.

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

type Places<'py> = PyReadonlyArray1<'py, isize>;
type Column<'py, T = i64> = Bound<'py, PyArray1<T>>;
type Matrix<'py, T = i64> = Bound<'py, PyArray2<T>>;

/// The filled rows, the upper totals, which are armed, the saved rolls and the totals.
type States<'py> = (Matrix<'py, bool>, Column<'py>, Column<'py, bool>, Column<'py>, Column<'py>);
/// The dice, the rolls left, the legal actions and the rows' points.
type Turns<'py> = (Matrix<'py>, Column<'py>, Matrix<'py, bool>, Matrix<'py>);

/// A card, and its points by row.
type CardFields = (StateTuple, Vec<u16>);
/// The sheets, the mover, the dice, those held, the rolls left and the rolls made.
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
        places: Places<'_>,
        seeds: PyReadonlyArray2<'_, u8>,
        numbers: PyReadonlyArray1<'_, u64>,
        start: CardFields,
        players: u64,
    ) -> PyResult<()> {
        let (card, seeds) = (card_of(&start), seeds.as_slice()?.as_chunks().0.iter().cycle());
        for ((&place, &number), &seed) in
            places.as_slice()?.iter().zip(numbers.as_slice()?).zip(seeds)
        {
            let (rolls, mover) = (Rolls::new(Key::new(seed), number, 0), number % players);
            self.games[place as usize] =
                Game::new(&self.rules, rolls, card, players > 1, mover as usize);
        }
        Ok(())
    }

    fn waiting<'py>(&self, py: Python<'py>, seat: usize) -> Column<'py, isize> {
        let waits = |game: &Game| game.mover == seat && !game.is_over(&self.rules);
        let games = (0..).zip(&self.games);
        PyArray1::from_iter(py, games.filter_map(|(place, game)| waits(game).then_some(place)))
    }

    fn over<'py>(&self, places: Places<'py>) -> PyResult<Column<'py, bool>> {
        self.column(&places, |game| game.is_over(&self.rules))
    }

    fn cards<'py>(&self, places: Places<'py>, seat: usize) -> PyResult<States<'py>> {
        let state = |game: &Game| game.cards[seat].scored.state;
        let flags = |game: &Game, flags: &mut [bool]| {
            let filled = state(game).filled;
            flags.iter_mut().enumerate().for_each(|(row, flag)| *flag = filled >> row & 1 == 1);
        };
        Ok((
            self.matrix(&places, self.rules.row_count(), flags)?,
            self.column(&places, |game| state(game).upper.into())?,
            self.column(&places, |game| state(game).armed)?,
            self.column(&places, |game| state(game).saved_rolls.into())?,
            self.column(&places, |game| game.cards[seat].scored.total.into())?,
        ))
    }

    fn turns<'py>(&self, places: Places<'py>) -> PyResult<Turns<'py>> {
        let (rules, rows) = (&*self.rules, self.rules.row_count());
        let mut points = vec![0; places.len() * rows];
        let mut offers = points.chunks_exact_mut(rows);
        let legal = self.matrix(&places, rules.action_count(), |game, legal| {
            game.offer(rules, legal, offers.next().unwrap_or_default());
        })?;
        let dice = self.matrix(&places, rules.dice(), |game, dice| {
            dice.iter_mut().zip(game.dice).for_each(|(die, face)| *die = face.into());
        })?;
        let points = into_matrix(places.py(), points, rows)?;
        Ok((dice, self.column(&places, |game| game.rolls_left.into())?, legal, points))
    }

    fn held<'py>(&self, places: Places<'py>) -> PyResult<Matrix<'py, u8>> {
        self.matrix(&places, size_of::<Faces>(), |game, held| held.copy_from_slice(&game.held))
    }

    fn records<'py>(&self, places: Places<'py>, seat: usize) -> PyResult<Matrix<'py, u16>> {
        self.matrix(&places, size_of::<Record>() / size_of::<u16>(), |game, record| {
            let decision = Decision { state: game.cards[seat].scored.state, ..game.decision() };
            record.copy_from_slice(&record_of(decision));
        })
    }

    fn play<'py>(
        &mut self,
        places: Places<'py>,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Column<'py>> {
        let moves = places.as_slice()?.iter().zip(actions.as_slice()?);
        let gains = moves.map(|(&place, &action)| {
            self.games[place as usize].play(&self.rules, action as usize).map_or(-1, i64::from)
        });
        Ok(PyArray1::from_iter(places.py(), gains))
    }

    fn script<'py>(
        &self,
        places: Places<'py>,
        player: Player<'py>,
        job: Job,
    ) -> PyResult<Matrix<'py, u8>> {
        let (py, player) = (places.py(), player.native());
        let games: Vec<_> = self.at(&places)?.collect();
        let width = 1 + games.iter().map(|game| usize::from(game.rolls_left)).max().unwrap_or(0);
        let mut scripts = vec![0; games.len() * width];
        job.run(py, |runner| {
            player.script_turns(runner, &self.rules, &games, &mut scripts, width)
        })?;
        into_matrix(py, scripts, width)
    }

    fn snapshot(&self, place: usize) -> Snapshot {
        let (game, dice) = (&self.games[place], self.rules.dice());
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

    fn restore(&mut self, place: usize, seed: Seed, number: u64, snapshot: Snapshot) {
        let (cards, mover, dice, held, rolls_left, made) = snapshot;
        self.games[place] = Game {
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
    fn at<'s>(&'s self, places: &'s Places<'_>) -> PyResult<impl Iterator<Item = &'s Game>> {
        let games = &self.games;
        Ok(places.as_slice()?.iter().map(|&place| &games[place as usize]))
    }

    fn column<'py, T: Element>(
        &self,
        places: &Places<'py>,
        field: impl Fn(&Game) -> T,
    ) -> PyResult<Column<'py, T>> {
        Ok(PyArray1::from_iter(places.py(), self.at(places)?.map(field)))
    }

    /// A row for each game, of zeros until `fill` sets it.
    fn matrix<'py, T: Element + Clone + Default>(
        &self,
        places: &Places<'py>,
        width: usize,
        mut fill: impl FnMut(&Game, &mut [T]),
    ) -> PyResult<Matrix<'py, T>> {
        let mut cells = vec![T::default(); places.len() * width];
        for (game, row) in self.at(places)?.zip(cells.chunks_exact_mut(width)) {
            fill(game, row);
        }
        into_matrix(places.py(), cells, width)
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
