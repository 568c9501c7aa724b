//! A game's rules as tables, and the ways of ending a turn that follow from them.

use super::classes::Section;
use super::multiset::{ALIKE, ROLLS};
use super::rows::{Row, Rows, rows_in};
use crate::Result;
use crate::dice::FACES;
use crate::error::ensure;

pub const MAX_ROWS: usize = 16;
/// Keeps the highest total within 16 bits.
const MAX_PAYMENT: u16 = 1000;
const MAX_THRESHOLD: u16 = 255;
const MAX_ROLLS: usize = 10;

/// Where five alike may go once their own row is filled.
#[derive(Debug, Clone)]
pub struct JokerTier {
    /// The first tier with any of these rows open is the one that applies.
    pub when_open: Rows,
    /// The points by row, for the rows that it allows.
    pub points: Vec<Option<u16>>,
}

/// The rules as Python hands them over.
#[derive(Debug, Clone)]
pub struct Tables {
    /// The points by row and roll.
    pub points: Vec<[u16; ROLLS]>,
    /// How many of the first rows count towards the bonus.
    pub upper_rows: usize,
    /// What the upper rows earn by reaching `threshold`.
    pub bonus: u16,
    /// The upper total that earns the bonus.
    pub threshold: u16,
    /// The rolls in a turn.
    pub rolls: usize,
    /// The row for five alike, if filling it brings `tiers` and `extra` into play.
    pub alike_row: Option<usize>,
    /// What a further five alike pays if `alike_row` holds points.
    pub extra: u16,
    /// The tiers for five alike of each face.
    pub tiers: [Vec<JokerTier>; FACES],
}

/// What a write does to a card, apart from its total. Many endings share one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    pub row: u8,
    /// The points towards the bonus.
    pub upper: u16,
    /// Whether further five alike will pay.
    pub arms: bool,
}

/// One way of ending a turn.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    /// An index into [`Rules::steps`].
    pub step: u16,
    pub points: u16,
    /// What it pays besides, on an armed card.
    pub extra: u16,
}

/// A [`JokerTier`] with its endings looked up.
pub struct Tier {
    pub when_open: Rows,
    pub allowed: Rows,
    pub endings: [u16; MAX_ROWS],
}

/// Checked and indexed [`Tables`].
pub struct Rules {
    pub(crate) rows: Vec<Row>,
    pub(crate) sections: [Section; 2],
    pub(crate) steps: Vec<Step>,
    pub(crate) endings: Vec<Ending>,
    pub(crate) tiers: [Vec<Tier>; FACES],
    pub(crate) upper_rows: usize,
    pub(crate) bonus: u16,
    /// Zero if there is no bonus.
    pub(crate) threshold: u16,
    pub(crate) rolls: usize,
    /// Empty, or the one row whose filling brings the tiers into play.
    pub(crate) alike_row: Rows,
    pub(crate) extra: u16,
}

impl Tables {
    fn check(&self) -> Result<()> {
        let rows = self.points.len();
        ensure!((1..=MAX_ROWS).contains(&rows), "a card has 1 to {MAX_ROWS} rows, not {rows}");
        ensure!(self.upper_rows <= rows.min(FACES), "too many upper rows");
        ensure!((1..=MAX_ROLLS).contains(&self.rolls), "a turn has 1 to {MAX_ROLLS} rolls");
        ensure!(self.threshold <= MAX_THRESHOLD, "the bonus threshold is at most {MAX_THRESHOLD}");
        let tiers = || self.tiers.iter().flatten();
        let joker_points = tiers().flat_map(|tier| tier.points.iter().flatten());
        let mut payments =
            self.points.iter().flatten().chain(joker_points).chain([&self.bonus, &self.extra]);
        ensure!(
            payments.all(|&points| points <= MAX_PAYMENT),
            "a payment is at most {MAX_PAYMENT}"
        );
        ensure!(tiers().all(|tier| tier.points.len() == rows), "a tier must cover every row");
        if let Some(row) = self.alike_row {
            ensure!((self.upper_rows..rows).contains(&row), "five alike need a lower row");
            let offered = |tiers: &[JokerTier], row: usize| {
                let mut triggered =
                    tiers.iter().filter(|tier| tier.when_open >> row & 1 == 1).peekable();
                triggered.peek().is_some() && triggered.all(|tier| tier.points[row].is_some())
            };
            let complete = self.tiers.iter().all(|tiers| (0..rows).all(|row| offered(tiers, row)));
            ensure!(complete, "the tiers must leave five alike a row on every card");
        }
        Ok(())
    }
}

impl Rules {
    /// Checks the tables and works out the distinct endings.
    pub fn new(tables: &Tables) -> Result<Self> {
        tables.check()?;
        let alike_row = tables.alike_row.map_or(0, |row| 1 << row);
        let tier = |tier: &JokerTier| Tier {
            when_open: tier.when_open & !alike_row,
            allowed: 0,
            endings: [0; MAX_ROWS],
        };
        let mut rules = Self {
            rows: Vec::new(),
            sections: Default::default(),
            steps: Vec::new(),
            endings: Vec::new(),
            tiers: tables.tiers.each_ref().map(|tiers| tiers.iter().map(tier).collect()),
            upper_rows: tables.upper_rows,
            bonus: tables.bonus,
            threshold: if tables.bonus > 0 { tables.threshold } else { 0 },
            rolls: tables.rolls,
            alike_row,
            extra: tables.alike_row.map_or(0, |_| tables.extra),
        };
        for row in 0..tables.points.len() {
            rules.add_row(tables, row);
        }
        rules.sections = Section::both(&rules.rows, rules.upper_rows)?;
        Ok(rules)
    }

    fn add_row(&mut self, tables: &Tables, row: usize) {
        let (first_step, first_ending) = (self.steps.len(), self.endings.len());
        let counts_up = row < self.upper_rows && self.threshold > 0;
        let can_arm = tables.alike_row == Some(row) && self.extra > 0;
        let mut ending = |points: u16, extra: u16| {
            let upper = if counts_up { points } else { 0 };
            let step = intern(
                &mut self.steps,
                first_step,
                Step { row: row as u8, upper, arms: can_arm && points > 0 },
            );
            intern(&mut self.endings, first_ending, Ending { step: step as u16, points, extra })
        };
        let by_roll = tables.points[row].map(|points| (ending(points, 0) - first_ending) as u8);
        for (given, tier) in tables.tiers.iter().flatten().zip(self.tiers.iter_mut().flatten()) {
            if let Some(points) = given.points[row].filter(|_| tables.alike_row != Some(row)) {
                tier.allowed |= 1 << row;
                tier.endings[row] = ending(points, self.extra) as u16;
            }
        }
        self.rows.push(Row {
            steps: first_step..self.steps.len(),
            endings: first_ending..self.endings.len(),
            by_roll,
            most_points: self.endings[first_ending..]
                .iter()
                .map(|ending| ending.points)
                .max()
                .unwrap_or(0),
        });
    }

    /// The rows on a card.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub(crate) fn all_rows(&self) -> Rows {
        Rows::MAX >> (MAX_ROWS - self.rows.len())
    }

    /// The endings of some rows.
    #[inline(always)]
    pub(crate) fn endings_in(&self, rows: Rows) -> impl Iterator<Item = usize> {
        rows_in(rows).flat_map(|row| self.rows[row].endings.clone())
    }

    /// The ending for writing `roll` in `row`, if that is allowed with these rows open.
    #[inline(always)]
    pub(crate) fn ending_for(&self, open: Rows, roll: usize, row: usize) -> Option<usize> {
        if open >> row & 1 == 0 {
            return None;
        }
        if let Some(face) = ALIKE_FACE[roll].filter(|_| self.alike_row & !open != 0) {
            let tier =
                self.tiers[usize::from(face)].iter().find(|tier| tier.when_open & open != 0)?;
            return (tier.allowed >> row & 1 == 1).then(|| tier.endings[row].into());
        }
        let row = &self.rows[row];
        Some(row.endings.start + usize::from(row.by_roll[roll]))
    }
}

/// The face, less one, of the rolls that are five alike.
static ALIKE_FACE: [Option<u8>; ROLLS] = {
    let mut faces = [None; ROLLS];
    let mut face = 0;
    while face < FACES {
        faces[ALIKE[face]] = Some(face as u8);
        face += 1;
    }
    faces
};

/// The index of `item` among those from `first` on, added if it is new.
fn intern<T: PartialEq>(items: &mut Vec<T>, first: usize, item: T) -> usize {
    items[first..].iter().position(|known| *known == item).map_or_else(
        || {
            items.push(item);
            items.len() - 1
        },
        |offset| first + offset,
    )
}
