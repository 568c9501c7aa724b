//! The state of a scorecard, and how a write changes it.

use super::rows::{Rows, rows_in};
use super::rules::{Ending, Rules, Transition};

/// The part of a scorecard that affects the points still to come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct State {
    /// The filled rows, one bit for each.
    pub filled: Rows,
    /// The total of the upper rows; any value from the last threshold up means the same.
    pub upper: u16,
    /// Whether the row for dice all alike holds points rather than a zero. It is only ever true
    /// under rules where that earns extra payments or a joker.
    pub armed: bool,
    /// The rolls that earlier turns left unused.
    pub saved_rolls: u8,
}

/// A state, with the points scored so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ScoredState {
    /// The state.
    pub state: State,
    /// The points so far, bonuses included.
    pub total: u16,
}

impl State {
    #[inline(always)]
    pub(crate) fn open(self, rules: &Rules) -> Rows {
        rules.all_rows() & !self.filled
    }

    /// The open rows that may be written this turn.
    #[inline(always)]
    pub(crate) fn writable(self, rules: &Rules) -> Rows {
        rules.writable(self.open(rules))
    }

    #[inline(always)]
    pub(crate) fn turns_left(self, rules: &Rules) -> usize {
        self.open(rules).count_ones() as usize
    }

    /// The rolls left after the first roll of the turn, saved ones included.
    #[inline(always)]
    pub(crate) fn most_rolls_left(self, rules: &Rules) -> u8 {
        self.saved_rolls.saturating_add(rules.rolls - 1)
    }

    /// Whether dice that are all alike would now be a joker.
    #[inline(always)]
    pub(crate) fn has_joker(self, rules: &Rules) -> bool {
        if rules.joker_needs_points { self.armed } else { self.filled & rules.alike_row != 0 }
    }

    /// The ending for writing `roll` in `row`, if that is allowed.
    #[inline(always)]
    pub(crate) fn ending(
        self,
        rules: &Rules,
        roll: usize,
        row: usize,
        rolls_left: u8,
    ) -> Option<usize> {
        let writable = self.writable(rules);
        if writable >> row & 1 == 0 {
            return None;
        }
        let scoring = rules.scoring(rolls_left == self.most_rolls_left(rules));
        if let Some(face) = rules.hand.alike_face(roll).filter(|_| self.has_joker(rules)) {
            let tier = scoring.tiers[face].iter().find(|tier| tier.when_open & writable != 0)?;
            return (tier.allowed >> row & 1 == 1).then(|| tier.endings[row].into());
        }
        Some(scoring.endings[row][roll].into())
    }

    /// This state with `rolls_left` saved, as far as the rules and the turn allow.
    #[inline(always)]
    pub(crate) fn saving(self, rules: &Rules, rolls_left: u8) -> Self {
        let most = if rules.saves_rolls { self.most_rolls_left(rules) } else { 0 };
        Self { saved_rolls: rolls_left.min(most), ..self }
    }

    /// The state with each number of rolls that its turn can save, from none up.
    #[inline(always)]
    pub(crate) fn each_saving(self, rules: &Rules) -> impl Iterator<Item = Self> + use<> {
        let most = self.saving(rules, u8::MAX).saved_rolls;
        (0..most + 1).map(move |saved_rolls| Self { saved_rolls, ..self })
    }

    /// The state after a transition.
    #[inline(always)]
    pub(crate) fn apply(self, rules: &Rules, transition: Transition) -> Self {
        let upper = self.upper.saturating_add(transition.upper).min(rules.top_threshold);
        Self {
            filled: self.filled | 1 << transition.row,
            upper,
            armed: self.armed | transition.arms,
            ..self
        }
    }

    /// The bonus earned since an `earlier` state.
    #[inline(always)]
    pub(crate) fn bonus_since(self, rules: &Rules, earlier: Self) -> u16 {
        rules.bonus(self.upper) - rules.bonus(earlier.upper)
    }

    /// The state after a transition, and the bonus that it earns.
    #[inline(always)]
    pub(crate) fn after_transition(self, rules: &Rules, transition: Transition) -> (Self, u16) {
        let after = self.apply(rules, transition);
        (after, after.bonus_since(rules, self))
    }

    /// Calls `visit` for each transition in some open `rows`, with the transition's index, the
    /// state after it and the bonus that it earns.
    #[inline(always)]
    pub(crate) fn each_successor(
        self,
        rules: &Rules,
        rows: Rows,
        mut visit: impl FnMut(usize, Self, u16),
    ) {
        for row in rows_in(rows) {
            let indices = rules.rows[row].transitions.clone();
            for (index, &transition) in indices.clone().zip(&rules.transitions[indices]) {
                let (after, bonus) = self.after_transition(rules, transition);
                visit(index, after, bonus);
            }
        }
    }

    /// The state after an ending, and all the points that it adds.
    #[inline(always)]
    pub(crate) fn after(self, rules: &Rules, ending: Ending) -> (Self, u16) {
        let (state, bonus) =
            self.after_transition(rules, rules.transitions[usize::from(ending.transition)]);
        (state, self.payment(ending) + bonus)
    }

    /// An ending's points and any extra payment, but not the bonus.
    #[inline(always)]
    pub(crate) fn payment(self, ending: Ending) -> u16 {
        ending.points + u16::from(self.armed) * ending.extra
    }

    /// Whether an ending is possible: its row may be written, and any joker that it needs is there.
    #[inline(always)]
    pub(crate) fn may_end(self, rules: &Rules, ending: Ending) -> bool {
        self.writable(rules) >> rules.transitions[usize::from(ending.transition)].row & 1 == 1
            && (ending.extra == 0 || self.has_joker(rules))
    }

    /// Each ending that it [may make](Self::may_end), with its index.
    #[inline(always)]
    pub(crate) fn endings(self, rules: &Rules) -> impl Iterator<Item = (usize, Ending)> {
        let endings =
            rules.endings_in(self.writable(rules)).map(|index| (index, rules.endings[index]));
        endings.filter(move |&(_, ending)| self.may_end(rules, ending))
    }

    /// An upper bound on the points still to come.
    pub(crate) fn most_to_come(self, rules: &Rules) -> u16 {
        let open = self.open(rules);
        let bonus = rules.bonus(rules.top_threshold) - rules.bonus(self.upper);
        let can_pay = self.armed || open & rules.alike_row != 0;
        let extras = if can_pay { (open & !rules.alike_row).count_ones() as u16 } else { 0 };
        rules.most_points(open) + bonus + extras * rules.extra
    }

    /// An upper bound on the points gained since an `earlier` state.
    pub(crate) fn most_gained_since(self, rules: &Rules, earlier: Self) -> u16 {
        let written = self.filled & !earlier.filled;
        let extras = if self.armed { (written & !rules.alike_row).count_ones() as u16 } else { 0 };
        let bonus = rules.bonus(self.upper).saturating_sub(rules.bonus(earlier.upper));
        rules.most_points(written) + bonus + extras * rules.extra
    }
}

impl ScoredState {
    /// Writes a roll in a row, if that is allowed, and gives the points that it adds.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        rules: &Rules,
        roll: usize,
        row: usize,
        rolls_left: u8,
    ) -> Option<u16> {
        let ending = self.state.ending(rules, roll, row, rolls_left)?;
        let (state, gain) =
            self.state.saving(rules, rolls_left).after(rules, rules.endings[ending]);
        *self = Self { state, total: self.total.saturating_add(gain) };
        Some(gain)
    }
}
