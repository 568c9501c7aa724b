use super::rows::{Rows, rows_in};
use super::rules::{Ending, Rules, Step};

/// All that matters about a card for the points still to come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Card {
    /// The filled rows, one bit for each.
    pub filled: Rows,
    /// The total of the upper rows; any value from the threshold up means the same.
    pub upper: u16,
    /// Whether a further five alike pays.
    pub armed: bool,
}

/// A player's card and its total.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Seat {
    /// The card.
    pub card: Card,
    /// Its points, bonuses included.
    pub total: u16,
}

impl Card {
    #[inline(always)]
    pub(crate) fn open(self, rules: &Rules) -> Rows {
        rules.all_rows() & !self.filled
    }

    #[inline(always)]
    pub(crate) fn is_open(self, row: u8) -> bool {
        self.filled >> row & 1 == 0
    }

    /// The card after a step, and the bonus if that step earns it.
    #[inline(always)]
    pub(crate) fn after_step(self, rules: &Rules, step: Step) -> (Self, u16) {
        let upper = self.upper.saturating_add(step.upper).min(rules.threshold);
        let earned = (self.upper < rules.threshold) & (upper == rules.threshold);
        let card =
            Self { filled: self.filled | 1 << step.row, upper, armed: self.armed | step.arms };
        (card, u16::from(earned) * rules.bonus)
    }

    /// The card after an ending, and all that it adds to the total.
    #[inline(always)]
    pub(crate) fn after(self, rules: &Rules, ending: Ending) -> (Self, u16) {
        let (card, bonus) = self.after_step(rules, rules.steps[usize::from(ending.step)]);
        (card, self.payment(ending) + bonus)
    }

    /// What an ending pays on this card, apart from the bonus.
    #[inline(always)]
    pub(crate) fn payment(self, ending: Ending) -> u16 {
        ending.points + u16::from(self.armed) * ending.extra
    }

    /// Whether the ending's row is open and, if it is a further five alike, one can be thrown.
    #[inline(always)]
    pub(crate) fn may_end(self, rules: &Rules, ending: Ending) -> bool {
        self.is_open(rules.steps[usize::from(ending.step)].row)
            && (ending.extra == 0 || self.filled & rules.alike_row != 0)
    }

    /// A bound on the points still to come.
    pub(crate) fn most_to_come(self, rules: &Rules) -> u16 {
        let open = self.open(rules);
        let rows: u16 = rows_in(open).map(|row| rules.rows[row].most_points).sum();
        let bonus = if self.upper < rules.threshold { rules.bonus } else { 0 };
        let can_pay = self.armed || open & rules.alike_row != 0;
        let extras = if can_pay { (open & !rules.alike_row).count_ones() as u16 } else { 0 };
        rows + bonus + extras * rules.extra
    }
}

impl Seat {
    #[inline(always)]
    pub(crate) fn write(&mut self, rules: &Rules, roll: usize, row: usize) -> Option<u16> {
        let ending = rules.ending_for(self.card.open(rules), roll, row)?;
        let (card, gain) = self.card.after(rules, rules.endings[ending]);
        *self = Self { card, total: self.total.saturating_add(gain) };
        Some(gain)
    }
}
