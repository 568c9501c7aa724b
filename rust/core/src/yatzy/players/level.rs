//! A way of playing that looks at its own card alone.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Choice, Decision, Move};
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::search::flow::{Exit, Flow};
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::yatzy::search::prices::{Allowed, CLOSED, Prices};
use crate::yatzy::search::turn::{Pricer, Turn, ranked};
use crate::{Isa, Result, memory};

/// A rule of thumb that takes the place of the search while rolls are left.
#[derive(Clone)]
pub struct Habit {
    /// What to keep from each roll; a move that is no keep means the best write.
    pub keeps: Vec<Move>,
    /// For each roll, the rows that make it write at once if one may be written.
    pub stops: Vec<Rows>,
}

/// Plays for a turn's points plus a weight times what a solution expects afterwards.
#[derive(Clone)]
pub struct Level {
    pub(crate) solution: Arc<Solution>,
    weight: f64,
    habit: Option<Habit>,
}

impl Level {
    /// The solution may be of the game that is played or of that game without its bonus.
    pub fn new(solution: Arc<Solution>, weight: f64, habit: Option<Habit>) -> Result<Self> {
        ensure!((0.0..=1.0).contains(&weight), "a weight is 0 to 1, not {weight}");
        if let Some(Habit { keeps, stops }) = &habit {
            let hand = solution.rules.hand;
            ensure!([keeps.len(), stops.len()] == [hand.rolls(); 2], "a habit covers every roll");
            ensure!(keeps.iter().all(|action| action.keep() < hand.keeps()), "no such keep");
        }
        Ok(Self { solution, weight, habit })
    }

    /// Best play for the mean.
    pub fn expert(solution: Arc<Solution>) -> Self {
        Self { solution, weight: 1.0, habit: None }
    }

    /// The rules of its solution.
    pub fn rules(&self) -> &Rules {
        &self.solution.rules
    }

    /// Refuses a game from `start` whose cards this level's solution does not cover.
    pub(crate) fn check_game(&self, game: &Rules, start: Card) -> Result<()> {
        let shape = |rules: &Rules| {
            let turn = (rules.hand, rules.rolls, rules.saves_rolls, rules.forced_order);
            (
                turn,
                rules.endings.len(),
                rules.row_count(),
                rules.upper_rows,
                rules.alike_row,
                rules.extra,
            )
        };
        let own = self.rules();
        let same_bonus = own.thresholds.is_empty() || own.thresholds == game.thresholds;
        ensure!(same_bonus && shape(own) == shape(game), "the level was made for other rules");
        self.solution.check(start)
    }

    pub(crate) fn check(&self, decision: &Decision) -> Result<()> {
        self.solution.check(decision.card)?;
        decision.check(self.rules())
    }

    /// Every legal move with its worth to the search, best first.
    pub fn rank(&self, isa: Isa, decision: &Decision) -> Result<Vec<Choice>> {
        self.choices(isa, decision).map(ranked)
    }

    /// The move that this level plays.
    pub fn choose(&self, isa: Isa, decision: &Decision) -> Result<Move> {
        let (rules, mut choices) = (self.rules(), self.choices(isa, decision)?);
        if let Some(habit) = &self.habit {
            let keep = habit.keep(decision.card.writable(rules), rules.hand.roll_of(decision.dice));
            if let Some(keep) = keep.filter(|_| decision.rolls_left > 0) {
                return Ok(keep);
            }
            choices.retain(|choice| !choice.action.is_keep());
        }
        let best = choices.into_iter().max_by_key(|choice| choice.key());
        Ok(best.expect("a card with an open row can write any roll").action)
    }

    fn choices(&self, isa: Isa, decision: &Decision) -> Result<Vec<Choice>> {
        self.check(decision)?;
        dispatch!(isa.level, simd => {
            Ok(Turn::new(simd, self.rules())?.choices(decision, self.pricer(&[decision.card])))
        })
    }

    /// Prices the turn for one card in each lane.
    #[inline(always)]
    pub(crate) fn pricer<S: Simd>(&self, cards: &[Card]) -> impl Pricer<S> {
        #[inline(always)]
        move |prices: &mut Prices<S>, rolls_left| self.price(prices.simd, prices, cards, rolls_left)
    }

    #[inline(never)]
    #[simd]
    fn price<S: Simd>(&self, simd: S, prices: &mut Prices<S>, cards: &[Card], rolls_left: u8) {
        let rules = self.rules();
        let mut armed = S::f64s::splat(simd, 0.0);
        prices.later.fill(S::f64s::splat(simd, CLOSED));
        for (lane, card) in cards.iter().enumerate() {
            armed[lane] = u8::from(card.armed).into();
            let card = card.saving(rules, rolls_left);
            for row in rows_in(card.writable(rules)) {
                let steps = rules.rows[row].steps.clone();
                for (later, &step) in
                    prices.later[steps.clone()].iter_mut().zip(&rules.steps[steps])
                {
                    let (after, bonus) = card.after_step(rules, step);
                    later[lane] = self.weight * self.solution.to_come(after) + f64::from(bonus);
                }
            }
        }
        prices.set_by_steps(
            Allowed::by_cards(simd, rules, cards),
            &rules.endings,
            #[inline(always)]
            |ending| armed * f64::from(ending.extra) + f64::from(ending.points),
        );
    }

    /// Writes a plan for each card, one after another.
    pub(crate) fn plan<S: Simd>(
        &self,
        planner: &mut Planner<S>,
        cards: &[Card],
        layout: Layout,
        plans: &mut [u8],
    ) {
        let lanes = S::f64s::LEN;
        for (cards, plans) in cards.chunks(lanes).zip(plans.chunks_mut(lanes * layout.plan_len())) {
            planner.plan(cards, self.pricer(cards), self.habit.is_none(), layout, plans);
        }
        if let Some(habit) = &self.habit {
            habit.impose(self.rules(), cards, layout, plans);
        }
    }

    /// The ways in which a turn can end from each of `cards`, card by card.
    pub(crate) fn exits<S: Simd>(
        &self,
        planner: &mut Planner<S>,
        flow: &mut Flow<S>,
        cards: &[Card],
    ) -> Result<Vec<Exit>> {
        let (simd, lanes) = (planner.turn.simd, S::f64s::LEN);
        let layout = Layout::new(self.rules(), cards.iter().copied());
        let mut plans = memory::filled(lanes * layout.plan_len(), 0)?;
        let mut exits = Vec::new();
        for (cards, first) in cards.chunks(lanes).zip((0..).step_by(lanes)) {
            self.plan(planner, cards, layout, &mut plans);
            flow.follow(simd, (first, cards), layout, &plans, &mut exits)?;
        }
        Ok(exits)
    }
}

impl Habit {
    fn keep(&self, writable: Rows, roll: usize) -> Option<Move> {
        Some(self.keeps[roll]).filter(|keep| keep.is_keep() && self.stops[roll] & writable == 0)
    }

    /// Puts its keeps into plans that hold only writes.
    fn impose(&self, rules: &Rules, cards: &[Card], layout: Layout, plans: &mut [u8]) {
        for (plan, card) in cards.iter().enumerate() {
            let writable = card.writable(rules);
            for throw in 0..card.most_rolls_left(rules).into() {
                for roll in 0..self.keeps.len() {
                    if let Some(keep) = self.keep(writable, roll) {
                        layout.set(plans, plan, throw, roll, keep);
                    }
                }
            }
        }
    }
}
