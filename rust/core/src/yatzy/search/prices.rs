//! The worth of each way of ending a turn, and from it the best write for every roll.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use crate::yatzy::game::card::Card;
use crate::yatzy::game::classes::{BUNCH, MAX_SECTIONS};
use crate::yatzy::game::rows::{Rows, rows_in};
use crate::yatzy::game::rules::{Ending, Rules, Scoring};
use crate::{Result, memory};

/// The worth of an ending in a lane that may not write its row. Real worths are not negative.
pub const CLOSED: f64 = -1e9;

/// What the lanes' cards allow.
#[derive(Clone, Copy)]
pub struct Allowed<S: Simd> {
    /// The rows that some lane may write.
    pub rows: Rows,
    /// 1 in the lanes whose card has the joker, and 0 in the others.
    jokers: S::f64s,
}

impl<S: Simd> Allowed<S> {
    /// For lanes that all have the joker, or none.
    #[inline(always)]
    pub fn new(simd: S, rows: Rows, has_joker: bool) -> Self {
        Self { rows, jokers: S::f64s::splat(simd, u8::from(has_joker).into()) }
    }

    /// For one card in every lane.
    #[inline(always)]
    pub fn by_card(simd: S, rules: &Rules, card: Card) -> Self {
        Self::new(simd, card.writable(rules), card.has_joker(rules))
    }

    /// For a card in each lane.
    #[inline(always)]
    pub fn by_cards(simd: S, rules: &Rules, cards: &[Card]) -> Self {
        let mut allowed = Self::new(simd, 0, false);
        for (lane, card) in cards.iter().enumerate() {
            allowed.rows |= card.writable(rules);
            allowed.jokers[lane] = u8::from(card.has_joker(rules)).into();
        }
        allowed
    }
}

/// The worth of every ending that some lane may make.
pub struct Prices<'r, S: Simd> {
    pub simd: S,
    pub rules: &'r Rules,
    pub worths: Vec<S::f64s>,
    pub allowed: Allowed<S>,
    /// What comes after each step, for [`Self::set_by_steps`].
    pub later: Vec<S::f64s>,
    /// For each section of the card, the best write of each class of rolls.
    by_class: [Vec<[S::f64s; BUNCH]>; MAX_SECTIONS],
}

impl<'r, S: Simd> Prices<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let closed = S::f64s::splat(simd, CLOSED);
        let mut by_class: [Vec<_>; MAX_SECTIONS] = Default::default();
        for first_roll in [false, true] {
            for (bunches, section) in by_class.iter_mut().zip(&rules.scoring(first_roll).sections) {
                let len = bunches.len().max(section.most_classes().div_ceil(BUNCH));
                memory::resize(bunches, len, [closed; BUNCH])?;
            }
        }
        Ok(Self {
            simd,
            rules,
            worths: memory::filled(rules.endings.len(), closed)?,
            allowed: Allowed::new(simd, 0, false),
            later: memory::filled(rules.steps.len(), closed)?,
            by_class,
        })
    }

    /// Prices the endings of the allowed rows, each given with its index.
    #[inline(always)]
    pub fn set(&mut self, allowed: Allowed<S>, mut worth: impl FnMut(usize, Ending) -> S::f64s) {
        self.allowed = allowed;
        for row in rows_in(allowed.rows) {
            let indexes = self.rules.rows[row].endings.clone();
            let endings = indexes.clone().zip(&self.rules.endings[indexes.clone()]);
            for (price, (index, &ending)) in self.worths[indexes].iter_mut().zip(endings) {
                *price = worth(index, ending);
            }
        }
    }

    /// Prices each ending at [`Self::later`] plus its `payment`.
    #[inline(always)]
    pub fn set_by_steps(
        &mut self,
        allowed: Allowed<S>,
        payment: impl Fn(usize, Ending) -> S::f64s,
    ) {
        let later = std::mem::take(&mut self.later);
        self.set(
            allowed,
            #[inline(always)]
            |index, ending| later[usize::from(ending.step)] + payment(index, ending),
        );
        self.later = later;
    }

    /// Prices a card in each lane, by the card that an ending leaves and the points that it adds.
    #[inline(always)]
    pub fn set_by_cards(&mut self, cards: &[Card], mut worth: impl FnMut(usize, Card, u16) -> f64) {
        let (simd, rules) = (self.simd, self.rules);
        self.set(
            Allowed::by_cards(simd, rules, cards),
            #[inline(always)]
            |_, ending| {
                let mut worths = S::f64s::splat(simd, CLOSED);
                for (lane, card) in cards.iter().enumerate() {
                    if card.may_end(rules, ending) {
                        let (after, gain) = card.after(rules, ending);
                        worths[lane] = worth(lane, after, gain);
                    }
                }
                worths
            },
        );
    }

    /// Sets each roll to the worth of its best legal write.
    #[inline(never)]
    #[simd]
    pub fn best_writes(&mut self, simd: S, first_roll: bool, rolls: &mut [S::f64s]) {
        let (scoring, closed) = (self.rules.scoring(first_roll), S::f64s::splat(simd, CLOSED));
        let mut sections = [Section { of_roll: &[], best: &[] }; MAX_SECTIONS];
        for ((priced, section), best) in
            sections.iter_mut().zip(&scoring.sections).zip(&mut self.by_class)
        {
            let (rows, classes) = section.among(self.allowed.rows);
            let best = &mut best[..classes.len.div_ceil(BUNCH)];
            price_classes::<S>(&self.worths, &classes.endings, rows, closed, best);
            *priced = Section { of_roll: &classes.of_roll, best: best.as_flattened() };
        }
        match sections {
            [upper, lower, _] if scoring.sections.len() == 2 => {
                best_of(simd, [upper, lower], rolls)
            }
            all => best_of(simd, all, rolls),
        }
        self.apply_tiers(scoring, closed, rolls);
    }

    /// Corrects the rolls that are all alike, in the lanes that have the joker.
    #[inline(always)]
    fn apply_tiers(&self, scoring: &Scoring, closed: S::f64s, rolls: &mut [S::f64s]) {
        let has_joker = self.allowed.jokers.simd_gt(0.0);
        if has_joker.all_false() {
            return;
        }
        for (tiers, roll) in scoring.tiers.iter().zip(self.rules.hand.alike_rolls()) {
            let mut best = closed;
            for tier in tiers.iter().rev() {
                let mut offer = closed;
                for row in rows_in(tier.allowed & self.allowed.rows) {
                    offer = offer.max(self.worths[usize::from(tier.endings[row])]);
                }
                let applies = if tier.when_open == tier.allowed {
                    offer
                } else {
                    self.any_open(closed, tier.when_open)
                };
                best = applies.simd_lt(0.0).select(best, offer);
            }
            rolls[roll] = has_joker.select(best, rolls[roll]);
        }
    }

    /// Negative in just those lanes that may write none of `rows`.
    #[inline(always)]
    fn any_open(&self, closed: S::f64s, rows: Rows) -> S::f64s {
        let mut best = closed;
        for row in rows_in(rows & self.allowed.rows) {
            best = best.max(self.worths[self.rules.rows[row].endings.start]);
        }
        best
    }
}

/// One section of the card, priced.
#[derive(Clone, Copy)]
struct Section<'s, V> {
    of_roll: &'s [u16],
    best: &'s [V],
}

/// Finds the best write among some rows for each class of rolls.
#[inline(always)]
fn price_classes<S: Simd>(
    worths: &[S::f64s],
    mut endings: &[[u16; BUNCH]],
    rows: usize,
    closed: S::f64s,
    bunches: &mut [[S::f64s; BUNCH]],
) {
    for bunch in bunches {
        let mut best = [closed; BUNCH];
        for endings in endings.split_off(..rows).unwrap_or_default() {
            for (best, &ending) in best.iter_mut().zip(endings) {
                *best = best.max(worths[usize::from(ending)]);
            }
        }
        *bunch = best;
    }
}

/// Sets each roll to the best of its classes.
#[inline(never)]
#[simd]
fn best_of<S: Simd, const N: usize>(
    _: S,
    sections: [Section<'_, S::f64s>; N],
    rolls: &mut [S::f64s],
) {
    let of_roll = sections.map(|section| &section.of_roll[..rolls.len()]);
    for (roll, best) in rolls.iter_mut().enumerate() {
        *best = sections[0].best[usize::from(of_roll[0][roll])];
        for (section, of_roll) in sections.iter().zip(of_roll).skip(1) {
            *best = best.max(section.best[usize::from(of_roll[roll])]);
        }
    }
}
