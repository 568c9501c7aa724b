//! Questions about a written scorecard, for a front end that has only the rule tables.

use super::moves::Decision;
use super::rules::Rules;
use super::state::{ScoredState, State};
use crate::Result;
use crate::error::ensure;

impl Rules {
    /// The state and total of a card with these points by row, where an open row has `None`.
    ///
    /// The caller must have checked that each row can hold its points.
    pub fn read_card(
        &self,
        points: &[Option<u16>],
        extra_payments: u8,
        saved_rolls: u8,
    ) -> Result<ScoredState> {
        ensure!(points.len() == self.row_count(), "a card has {} rows", self.row_count());
        let mut state = State { saved_rolls, ..State::default() };
        let mut total = u16::from(extra_payments).saturating_mul(self.extra);
        for (row, &written) in points.iter().enumerate() {
            if let Some(written) = written {
                state = state.apply(self, self.transition(row, written));
                total = total.saturating_add(written);
            }
        }
        ensure!(state.armed || extra_payments == 0, "extra_yatzys need points in the Yatzy row");
        Ok(ScoredState { state, total: total.saturating_add(self.bonus(state.upper)) })
    }

    /// By row, the points that the dice would score, or `None` where they may not be written.
    pub fn offers(&self, decision: &Decision) -> Result<Vec<Option<u16>>> {
        let Decision { state, dice, rolls_left } = *decision;
        if state.open(self) == 0 {
            return Ok(vec![None; self.row_count()]);
        }
        decision.check(self)?;
        let ending = |row| state.ending(self, self.hand.roll_of(dice), row, rolls_left);
        Ok((0..self.row_count()).map(|row| Some(self.endings[ending(row)?].points)).collect())
    }
}
