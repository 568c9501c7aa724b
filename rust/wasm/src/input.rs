//! Reading the list of numbers that js/dicecore.js passes to a call.

use dicecore::dice::FACES;
use dicecore::yatzy::{Heuristic, JokerTier, Move, ScoreTable, Tables};
use dicecore::{Error, Result};

/// Stands for a value that is absent, such as the points of an open row.
pub const NONE: f64 = -1.0;

/// The numbers that are still to be read.
pub struct Input<'a>(pub std::slice::Iter<'a, f64>);

pub fn malformed() -> Error {
    Error::Invalid("the exported rules are malformed".into())
}

impl Input<'_> {
    pub fn float(&mut self) -> Result<f64> {
        self.0.next().copied().ok_or_else(malformed)
    }

    pub fn integer<T: TryFrom<u32>>(&mut self) -> Result<T> {
        self.optional_integer()?.ok_or_else(malformed)
    }

    pub fn optional_integer<T: TryFrom<u32>>(&mut self) -> Result<Option<T>> {
        match self.float()? {
            NONE => Ok(None),
            number if number == f64::from(number as u32) => {
                T::try_from(number as u32).map(Some).map_err(|_| malformed())
            }
            _ => Err(malformed()),
        }
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.integer::<u8>()? != 0)
    }

    /// Two 32-bit words, the low one first.
    pub fn long(&mut self) -> Result<u64> {
        Ok(self.integer::<u64>()? | self.integer::<u64>()? << 32)
    }

    /// A length, and then so many items.
    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..self.integer::<usize>()?).map(|_| item(self)).collect()
    }

    /// A flag, and then the item if the flag is set.
    fn option<T>(&mut self, item: impl Fn(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.flag()?.then(|| item(self)).transpose()
    }

    pub fn tables(&mut self) -> Result<Tables> {
        Ok(Tables {
            dice: self.integer()?,
            rolls: self.integer()?,
            saves_rolls: self.flag()?,
            forced_order: self.flag()?,
            scores: self.score_table()?,
            first_roll_scores: self.option(Self::score_table)?,
            upper_rows: self.integer()?,
            bonus_steps: self.list(|step| Ok((step.integer()?, step.integer()?)))?,
            alike_row: self.optional_integer()?,
            extra: self.integer()?,
            joker_needs_points: self.flag()?,
        })
    }

    fn score_table(&mut self) -> Result<ScoreTable> {
        let points = self.list(|row| row.list(Self::integer))?;
        let mut tiers: [_; FACES] = Default::default();
        for of_face in &mut tiers {
            *of_face = self.list(Self::joker_tier)?;
        }
        Ok(ScoreTable { points, tiers })
    }

    fn joker_tier(&mut self) -> Result<JokerTier> {
        Ok(JokerTier { when_open: self.integer()?, points: self.list(Self::optional_integer)? })
    }

    pub fn heuristic(&mut self) -> Result<Option<Heuristic>> {
        self.option(|input| {
            let keeps = input.list(|keep| keep.integer().map(Move))?;
            Ok(Heuristic { keeps, stops: input.list(Self::integer)? })
        })
    }
}
