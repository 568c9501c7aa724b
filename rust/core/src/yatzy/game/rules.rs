//! A game's rules, checked and indexed for the search.
//!
//! Many rolls score the same in a row, so a turn has far fewer distinct *endings* than writes. Many
//! endings leave the same state, so there are fewer *transitions* still.

use super::classes::Section;
use super::hand::Hand;
use super::rows::{MAX_ROWS, Row, Rows, first_rows, rows_in};
use super::tables::{JokerTier, ScoreTable, Tables};
use crate::Result;
use crate::dice::FACES;

/// What a write does to a state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Transition {
    pub row: u8,
    /// The points towards the bonus.
    pub upper: u16,
    /// Whether it makes the state [armed](super::state::State::armed).
    pub arms: bool,
}

/// One way of ending a turn: writing a given number of points in a given row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ending {
    /// An index into [`Rules::transitions`].
    pub transition: u16,
    pub points: u16,
    /// The extra payment for a joker, which only an armed state gets.
    pub extra: u16,
}

/// A [`JokerTier`] with its endings looked up.
pub struct Tier {
    pub when_open: Rows,
    pub allowed: Rows,
    pub endings: [u16; MAX_ROWS],
}

/// A [`ScoreTable`] with its endings looked up.
pub struct Scoring {
    /// The ending by row and roll.
    pub endings: Vec<Vec<u16>>,
    pub tiers: [Vec<Tier>; FACES],
    pub sections: Vec<Section>,
}

/// Checked and indexed [`Tables`].
pub struct Rules {
    pub(crate) hand: Hand,
    pub(crate) rolls: u8,
    pub(crate) saves_rolls: bool,
    pub(crate) forced_order: bool,
    pub(crate) rows: Vec<Row>,
    pub(crate) transitions: Vec<Transition>,
    pub(crate) endings: Vec<Ending>,
    /// The ordinary scoring, followed by the one for a first roll if that differs.
    scorings: Vec<Scoring>,
    pub(crate) upper_rows: usize,
    /// The upper totals at which the bonus rises.
    pub(crate) thresholds: Vec<u16>,
    /// The last of them, or zero if there is no bonus.
    pub(crate) top_threshold: u16,
    /// The whole bonus for each upper total up to there.
    bonuses: Vec<u16>,
    /// The row for dice that are all alike, as a set. It is empty if there is no joker or extra.
    pub(crate) alike_row: Rows,
    pub(crate) extra: u16,
    pub(crate) joker_needs_points: bool,
}

impl Rules {
    /// Checks the tables and works out the distinct endings.
    pub fn new(tables: &Tables) -> Result<Self> {
        tables.check()?;
        let alike_row = tables.alike_row.map_or(0, |row| 1 << row);
        let top_threshold = tables.bonus_steps.last().map_or(0, |&(threshold, _)| threshold);
        let bonus_at = |upper| {
            let reached = tables.bonus_steps.iter().rfind(|&&(threshold, _)| threshold <= upper);
            reached.map_or(0, |&(_, bonus)| bonus)
        };
        let mut rules = Self {
            hand: Hand::new(tables.dice),
            rolls: tables.rolls as u8,
            saves_rolls: tables.saves_rolls,
            forced_order: tables.forced_order,
            rows: Vec::new(),
            transitions: Vec::new(),
            endings: Vec::new(),
            scorings: tables
                .score_tables()
                .map(|scores| Scoring::blank(scores, alike_row))
                .collect(),
            upper_rows: tables.upper_rows,
            thresholds: tables.bonus_steps.iter().map(|&(threshold, _)| threshold).collect(),
            top_threshold,
            bonuses: (0..=top_threshold).map(bonus_at).collect(),
            alike_row,
            extra: tables.alike_row.map_or(0, |_| tables.extra),
            joker_needs_points: tables.joker_needs_points && alike_row != 0,
        };
        for row in 0..tables.row_count() {
            rules.add_row(tables, row);
        }
        for scoring in &mut rules.scorings {
            scoring.sections = Section::split(&scoring.endings, tables.upper_rows)?;
        }
        Ok(rules)
    }

    fn add_row(&mut self, tables: &Tables, row: usize) {
        let (first_transition, first_ending) = (self.transitions.len(), self.endings.len());
        let is_alike_row = tables.alike_row == Some(row);
        let mut scorings = std::mem::take(&mut self.scorings);
        let mut ending = |points: u16, is_joker: bool| {
            let transition = self.transition(row, points);
            let transition = intern(&mut self.transitions, first_transition, transition);
            let extra = if is_joker { self.extra } else { 0 };
            intern(&mut self.endings, first_ending, Ending { transition, points, extra })
        };
        for (scores, scoring) in tables.score_tables().zip(&mut scorings) {
            scoring
                .endings
                .push(scores.points[row].iter().map(|&points| ending(points, false)).collect());
            for (given, tier) in
                scores.tiers.iter().flatten().zip(scoring.tiers.iter_mut().flatten())
            {
                if let Some(points) = given.points[row].filter(|_| !is_alike_row) {
                    tier.allowed |= 1 << row;
                    tier.endings[row] = ending(points, true);
                }
            }
        }
        self.scorings = scorings;
        let endings = first_ending..self.endings.len();
        let most_points = self.endings[endings.clone()].iter().map(|ending| ending.points).max();
        self.rows.push(Row {
            transitions: first_transition..self.transitions.len(),
            endings,
            most_points: most_points.unwrap_or(0),
        });
    }

    /// The transition for writing `points` in `row`.
    #[inline(always)]
    pub(crate) fn transition(&self, row: usize, points: u16) -> Transition {
        let row = row as u8;
        let counts_up = (row < self.upper_rows as u8) & (self.top_threshold > 0);
        let can_arm = (self.alike_row == 1 << row) & self.can_be_armed();
        Transition { row, upper: points * u16::from(counts_up), arms: can_arm & (points > 0) }
    }

    /// The rows on a card.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// The dice in a hand.
    pub fn dice(&self) -> usize {
        self.hand.dice()
    }

    /// How many *actions* there are. They number the moves: first each choice of dice to hold, and
    /// then each row.
    pub fn action_count(&self) -> usize {
        self.hand.holds() + self.rows.len()
    }

    #[inline(always)]
    pub(crate) fn all_rows(&self) -> Rows {
        first_rows(self.rows.len())
    }

    #[inline(always)]
    pub(crate) fn lower_rows(&self) -> Rows {
        self.all_rows() & !first_rows(self.upper_rows)
    }

    /// Those of the `open` rows that may be written next.
    #[inline(always)]
    pub(crate) fn writable(&self, open: Rows) -> Rows {
        if self.forced_order { open & open.wrapping_neg() } else { open }
    }

    /// The whole bonus for an upper total.
    #[inline(always)]
    pub(crate) fn bonus(&self, upper: u16) -> u16 {
        self.bonuses[usize::from(upper.min(self.top_threshold))]
    }

    /// Whether points in the row for dice all alike change the later turns, unlike a zero there.
    pub(crate) fn can_be_armed(&self) -> bool {
        self.extra > 0 || self.joker_needs_points
    }

    /// The most rolls that one turn can save.
    pub(crate) fn most_saved_in_a_turn(&self) -> u8 {
        if self.saves_rolls { self.rolls - 1 } else { 0 }
    }

    #[inline(always)]
    pub(crate) fn rewards_first_roll(&self) -> bool {
        self.scorings.len() > 1
    }

    /// Whether the value of a write depends on when in the turn it is made.
    #[inline(always)]
    pub(crate) fn writes_vary(&self) -> bool {
        self.saves_rolls || self.rewards_first_roll()
    }

    #[inline(always)]
    pub(crate) fn scoring(&self, first_roll: bool) -> &Scoring {
        &self.scorings[usize::from(first_roll & self.rewards_first_roll())]
    }

    /// The endings of some rows.
    #[inline(always)]
    pub(crate) fn endings_in(&self, rows: Rows) -> impl Iterator<Item = usize> {
        rows_in(rows).flat_map(|row| self.rows[row].endings.clone())
    }

    /// The most that some rows can hold together.
    pub(crate) fn most_points(&self, rows: Rows) -> u16 {
        rows_in(rows).map(|row| self.rows[row].most_points).sum()
    }
}

impl Scoring {
    fn blank(scores: &ScoreTable, alike_row: Rows) -> Self {
        let tier = |tier: &JokerTier| Tier {
            when_open: tier.when_open & !alike_row,
            allowed: 0,
            endings: [0; MAX_ROWS],
        };
        let tiers = scores.tiers.each_ref().map(|tiers| tiers.iter().map(tier).collect());
        Self { endings: Vec::new(), tiers, sections: Vec::new() }
    }
}

/// The index of `item` among those from `first` on, added if it is new.
fn intern<T: PartialEq>(items: &mut Vec<T>, first: usize, item: T) -> u16 {
    let known = items[first..].iter().position(|known| *known == item);
    let index = known.map_or(items.len(), |offset| first + offset);
    if known.is_none() {
        items.push(item);
    }
    // Even twenty rows with a thousand different scores each have under 2^16 endings.
    index as u16
}
