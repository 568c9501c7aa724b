//! A way of playing that looks at its own card alone.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::multiset::ROLLS;
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::search::plan::{BLANK, Planner, Stage};
use crate::yatzy::search::prices::CLOSED;
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result};

/// A rule of thumb that takes the place of the search while rolls are left.
#[derive(Clone)]
pub struct Habit {
    /// What to keep from each roll; a code that is no keep means write.
    pub keeps: [Move; ROLLS],
    /// For each roll, the rows that make it write at once if one is open.
    pub stops: [Rows; ROLLS],
}

/// Plays for a turn's points plus a weight times what a solution expects afterwards.
#[derive(Clone)]
pub struct Level {
    pub(crate) solution: Arc<Solution>,
    weight: f64,
    habit: Option<Box<Habit>>,
}

impl Level {
    /// The solution may be of the game that is played or of that game without its bonus.
    pub fn new(solution: Arc<Solution>, weight: f64, habit: Option<Habit>) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&weight), "a weight is 0 to 1, not {weight}");
        Ok(Self { solution, weight, habit: habit.map(Box::new) })
    }

    /// Best play for the mean.
    pub(crate) fn expert(solution: Arc<Solution>) -> Self {
        Self { solution, weight: 1.0, habit: None }
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.solution.rules
    }

    /// Refuses a game whose cards this level's solution does not cover.
    pub(crate) fn check_game(&self, game: &Rules) -> Result<()> {
        let shape = |rules: &Rules| {
            (rules.rows.len(), rules.upper_rows, rules.rolls, rules.alike_row, rules.extra)
        };
        let same_bonus = [0, game.threshold].contains(&self.rules().threshold);
        ensure!(
            same_bonus && shape(self.rules()) == shape(game),
            "the level was made for other rules"
        );
        Ok(())
    }

    pub(crate) fn check(&self, decision: &Decision) -> Result<()> {
        self.solution.states.check(decision.card)?;
        decision.check(self.rules())
    }

    /// Every legal move with its worth to the search, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision) -> Result<Vec<Choice>> {
        self.check(decision)?;
        dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, self.rules())?;
            self.price(simd, &mut turn, &[decision.card]);
            Ok(turn.ranking(decision))
        })
    }

    /// The move that this level plays.
    pub fn choose(&self, isa: Isa, decision: &Decision) -> Result<Move> {
        self.check(decision)?;
        let mut plan = vec![BLANK; self.rules().rolls];
        dispatch!(isa.level, simd => {
            self.plan(simd, &mut Planner::new(simd, self.rules())?, &[decision.card], &mut plan);
            Ok(plan[usize::from(decision.rolls_left)][decision.roll()])
        })
    }

    /// Prices the turn for one card in each lane.
    #[simd]
    pub(crate) fn price<S: Simd>(&self, simd: S, turn: &mut Turn<S>, cards: &[Card]) {
        let rules = self.rules();
        let (mut open, mut armed) = (0, S::f64s::splat(simd, 0.0));
        turn.later.fill(S::f64s::splat(simd, CLOSED));
        for (lane, card) in cards.iter().enumerate() {
            open |= card.open(rules);
            armed[lane] = u8::from(card.armed).into();
            for row in rows_in(card.open(rules)) {
                let steps = rules.rows[row].steps.clone();
                for (later, &step) in turn.later[steps.clone()].iter_mut().zip(&rules.steps[steps])
                {
                    let (after, bonus) = card.after_step(rules, step);
                    later[lane] = self.weight * self.solution.to_come(after) + f64::from(bonus);
                }
            }
        }
        turn.price_payments(
            open,
            #[inline(always)]
            |_, ending| armed * f64::from(ending.extra) + f64::from(ending.points),
        );
    }

    /// Writes a plan for each card, one after another.
    pub(crate) fn plan<S: Simd>(
        &self,
        simd: S,
        planner: &mut Planner<S>,
        cards: &[Card],
        plans: &mut [Stage],
    ) {
        let (rules, lanes) = (self.rules(), S::f64s::LEN);
        for (cards, plans) in cards.chunks(lanes).zip(plans.chunks_mut(lanes * rules.rolls)) {
            self.price(simd, &mut planner.turn, cards);
            planner.plan(simd, plans);
        }
        if let Some(habit) = &self.habit {
            for (card, plan) in cards.iter().zip(plans.chunks_mut(rules.rolls)) {
                let by_habit = habit.stage(card.open(rules), &plan[0]);
                plan[1..].fill(by_habit);
            }
        }
    }
}

impl Habit {
    fn stage(&self, open: Rows, writes: &Stage) -> Stage {
        std::array::from_fn(|roll| {
            let keep = self.keeps[roll];
            if keep.is_keep() && self.stops[roll] & open == 0 { keep } else { writes[roll] }
        })
    }
}
