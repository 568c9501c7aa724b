//! A game's rules as plain tables, the form in which Python hands them over, and their limits.

use super::hand::Hand;
use super::multiset::MAX_DICE;
use super::rows::{MAX_ROWS, Rows};
use crate::Result;
use crate::dice::FACES;
use crate::error::ensure;

const MIN_DICE: usize = 3;
/// With this limit, the highest total fits in 16 bits.
const MAX_PAYMENT: u16 = 1000;
const MAX_THRESHOLD: u16 = 255;
/// With this limit, all the rolls that a game can save fit in 8 bits.
const MAX_ROLLS: usize = 10;

/// One choice of rows for a *joker*: dice that are all alike, rolled when their own row is filled.
///
/// Joker rules are a list of tiers, such as "the matching upper row, or else any lower row".
#[derive(Debug, Clone)]
pub struct JokerTier {
    /// A tier applies if one of these rows may be written and no earlier tier applies.
    pub when_open: Rows,
    /// What the joker scores in each row, or none where this tier does not allow it.
    pub points: Vec<Option<u16>>,
}

/// What the dice score.
#[derive(Debug, Clone, Default)]
pub struct ScoreTable {
    /// The points by row and roll.
    pub points: Vec<Vec<u16>>,
    /// By face, the joker's tiers in order.
    pub tiers: [Vec<JokerTier>; FACES],
}

/// All that the engine knows of a game.
#[derive(Debug, Clone, Default)]
pub struct Tables {
    /// The dice in a hand.
    pub dice: usize,
    /// The rolls in a turn.
    pub rolls: usize,
    /// Whether the rolls that a turn leaves unused are kept for later turns.
    pub saves_rolls: bool,
    /// Whether only the first open row may be written.
    pub forced_order: bool,
    /// What the dice score.
    pub scores: ScoreTable,
    /// What they score after a turn's first roll, if that differs.
    pub first_roll_scores: Option<ScoreTable>,
    /// How many of the first rows count towards the bonus.
    pub upper_rows: usize,
    /// Thresholds for the upper total in rising order, each with the whole bonus that it earns.
    pub bonus_steps: Vec<(u16, u16)>,
    /// The row for dice that are all alike, if the rules have a joker or an `extra` payment.
    pub alike_row: Option<usize>,
    /// What each further such roll pays on top of its row, if `alike_row` holds points.
    pub extra: u16,
    /// Whether the joker needs points in `alike_row`, so that a zero there gives none.
    pub joker_needs_points: bool,
}

impl Tables {
    pub(crate) fn check(&self) -> Result<()> {
        let rows = self.row_count();
        ensure!(
            (MIN_DICE..=MAX_DICE).contains(&self.dice),
            "a hand has {MIN_DICE} to {MAX_DICE} dice"
        );
        ensure!((1..=MAX_ROWS).contains(&rows), "a card has 1 to {MAX_ROWS} rows, not {rows}");
        ensure!(self.upper_rows <= rows.min(FACES), "too many upper rows");
        ensure!((1..=MAX_ROLLS).contains(&self.rolls), "a turn has 1 to {MAX_ROLLS} rolls");
        let steps = [&[(0, 0)], self.bonus_steps.as_slice()].concat();
        ensure!(steps.is_sorted_by(|a, b| a.0 < b.0 && a.1 <= b.1), "the bonus's steps must rise");
        let (threshold, bonus) = steps[steps.len() - 1];
        ensure!(threshold <= MAX_THRESHOLD, "the bonus threshold is at most {MAX_THRESHOLD}");
        ensure!(bonus.max(self.extra) <= MAX_PAYMENT, "a payment is at most {MAX_PAYMENT}");
        let is_lower = |row| (self.upper_rows..rows).contains(&row);
        ensure!(self.alike_row.is_none_or(is_lower), "dice that are all alike need a lower row");
        self.score_tables().try_for_each(|scores| self.check_scores(scores))
    }

    fn check_scores(&self, scores: &ScoreTable) -> Result<()> {
        let (rows, rolls) = (self.row_count(), Hand::new(self.dice).rolls());
        let covered =
            scores.points.len() == rows && scores.points.iter().all(|row| row.len() == rolls);
        ensure!(covered, "the points must cover every row and roll");
        let tiers = || scores.tiers.iter().flatten();
        ensure!(tiers().all(|tier| tier.points.len() == rows), "a tier must cover every row");
        let joker_points = tiers().flat_map(|tier| tier.points.iter().flatten());
        let mut payments = scores.points.iter().flatten().chain(joker_points);
        ensure!(
            payments.all(|&points| points <= MAX_PAYMENT),
            "a payment is at most {MAX_PAYMENT}"
        );

        let offered = |tiers: &[JokerTier], row: usize| {
            let mut triggered =
                tiers.iter().filter(|tier| tier.when_open >> row & 1 == 1).peekable();
            triggered.peek().is_some() && triggered.all(|tier| tier.points[row].is_some())
        };
        let complete = scores.tiers.iter().all(|tiers| (0..rows).all(|row| offered(tiers, row)));
        ensure!(complete || self.alike_row.is_none(), "the tiers must leave a row on every card");
        Ok(())
    }

    pub(crate) fn row_count(&self) -> usize {
        self.scores.points.len()
    }

    /// The ordinary scores, and then any for a first roll.
    pub(crate) fn score_tables(&self) -> impl Iterator<Item = &ScoreTable> {
        std::iter::once(&self.scores).chain(&self.first_roll_scores)
    }
}
