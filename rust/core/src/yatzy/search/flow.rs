//! Following plans forwards, to find the chance of each way in which their turns end.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::lattice::Lattice;
use super::plan::Layout;
use crate::yatzy::game::card::Card;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::{Result, memory};

const FIRST_KEEP: u16 = Move::keeping(0).0;

/// One way in which a planned turn ends.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// The card's place among those planned.
    pub from: u32,
    pub ending: u16,
    pub rolls_left: u8,
    pub chance: f64,
}

impl Exit {
    /// The card after this exit from `card`, and all that it adds to the total.
    #[inline(always)]
    pub fn after(self, rules: &Rules, card: Card) -> (Card, u16) {
        card.saving(rules, self.rolls_left).after(rules, rules.endings[usize::from(self.ending)])
    }
}

/// The workspace for following a plan in each lane.
pub struct Flow<'r, S: Simd> {
    rules: &'r Rules,
    /// The chance of holding each keep and each roll.
    chances: Lattice<S>,
    /// The chance that each roll has been written, and that each ending has been made. A last
    /// place takes the rolls that end nothing.
    written: Vec<S::f64s>,
    ended: Vec<S::f64s>,
    /// The chance that each move is made after one throw.
    by_code: Vec<S::f64s>,
}

impl<'r, S: Simd> Flow<'r, S> {
    #[inline(always)]
    pub fn new(simd: S, rules: &'r Rules) -> Result<Self> {
        let zero = S::f64s::splat(simd, 0.0);
        Ok(Self {
            rules,
            chances: Lattice::new(simd, rules.hand)?,
            written: memory::filled(rules.hand.rolls(), zero)?,
            ended: memory::filled(rules.endings.len() + 1, zero)?,
            by_code: memory::filled(usize::from(FIRST_KEEP) + rules.hand.keeps(), zero)?,
        })
    }

    /// Adds the exits of the card in each lane, the first of which is in place `first`, in order.
    #[simd]
    pub fn follow(
        &mut self,
        simd: S,
        (first, cards): (usize, &[Card]),
        layout: Layout,
        plans: &[u8],
        exits: &mut Vec<Exit>,
    ) -> Result<()> {
        let hand = self.rules.hand;
        for (chance, ways) in self.chances.rolls_mut().iter_mut().zip(hand.ways()) {
            *chance = S::f64s::splat(simd, ways / hand.outcomes());
        }
        self.follow_from(simd, 0, (first, cards), layout, plans, exits)
    }

    /// The exits of a turn that makes a legal move at `decision`, and then follows its one plan.
    #[simd]
    pub fn follow_move(
        &mut self,
        simd: S,
        (decision, action): (&Decision, Move),
        layout: Layout,
        plan: &[u8],
    ) -> Result<Vec<Exit>> {
        let (rules, Decision { card, dice, rolls_left }) = (self.rules, *decision);
        let mut exits = Vec::new();
        if action.is_keep() {
            self.chances.keeps_mut().fill(S::f64s::splat(simd, 0.0));
            self.chances.rolls_mut().fill(S::f64s::splat(simd, 0.0));
            self.chances.keeps_mut()[action.keep()][0] = 1.0;
            self.chances.spread_up(simd);
            let next_throw = usize::from(card.most_rolls_left(rules) - rolls_left) + 1;
            self.follow_from(simd, next_throw, (0, &[card]), layout, plan, &mut exits)?;
        } else if let Some(ending) =
            card.ending(rules, rules.hand.roll_of(dice), action.row(), rolls_left)
        {
            exits.push(Exit { from: 0, ending: ending as u16, rolls_left, chance: 1.0 });
        }
        Ok(exits)
    }

    /// Follows the plans from a throw, counted from 0, whose rolls hold their chances.
    #[simd]
    fn follow_from(
        &mut self,
        simd: S,
        first_throw: usize,
        (first, cards): (usize, &[Card]),
        layout: Layout,
        plans: &[u8],
        exits: &mut Vec<Exit>,
    ) -> Result<()> {
        let (rules, zero, known) = (self.rules, S::f64s::splat(simd, 0.0), exits.len());
        let throws = cards.iter().map(|card| usize::from(card.most_rolls_left(rules)) + 1).max();
        for throw in first_throw..throws.unwrap_or(0) {
            let is_last = Some(throw + 1) == throws;
            if is_last {
                for (written, &chance) in self.written.iter_mut().zip(self.chances.rolls()) {
                    *written += chance;
                }
            } else {
                self.make_moves(simd, cards.len(), layout, plans, throw);
                self.chances.spread_up(simd);
            }
            // Unless writes vary, a roll is written in the same row after any throw.
            if is_last || rules.writes_vary() {
                self.end_turns((first, cards), layout, plans, throw, exits)?;
                self.written.fill(zero);
                self.ended.fill(zero);
            }
        }
        exits[known..].sort_by_key(|exit| exit.from);
        Ok(())
    }

    /// Moves each roll's chance to its keep, or among the written rolls.
    #[inline(always)]
    fn make_moves(&mut self, simd: S, lanes: usize, layout: Layout, plans: &[u8], throw: usize) {
        // No branch could guess the moves, so writes too are added up by their codes.
        let (by_code, rolls) = (self.by_code.as_mut_slice(), self.chances.rolls_mut());
        let zero = S::f64s::splat(simd, 0.0);
        by_code.fill(zero);
        for (roll, (chance, written)) in rolls.iter_mut().zip(&mut self.written).enumerate() {
            let codes = by_lane::<S>(lanes, |lane| layout.get(plans, lane, throw, roll).0);
            scatter::<S>(*chance, codes, by_code);
            let codes = S::f64s::from_fn(simd, |lane| codes[lane].into());
            *written += codes.simd_lt(f64::from(FIRST_KEEP)).select(*chance, zero);
            *chance = zero;
        }
        self.chances.keeps_mut().copy_from_slice(&by_code[FIRST_KEEP.into()..]);
    }

    /// Turns the written rolls into exits.
    #[inline(always)]
    fn end_turns(
        &mut self,
        (first, cards): (usize, &[Card]),
        layout: Layout,
        plans: &[u8],
        throw: usize,
        exits: &mut Vec<Exit>,
    ) -> Result<()> {
        let (rules, ended) = (self.rules, self.ended.as_mut_slice());
        let rolls_left = |card: &Card| card.most_rolls_left(rules).checked_sub(throw as u8);
        let by_row = rules.scoring(throw == 0).endings.as_slice();
        let nowhere = rules.endings.len() as u16;
        for (roll, &written) in self.written.iter().enumerate() {
            let may_be_joker = rules.hand.alike_face(roll).is_some();
            let endings = by_lane::<S>(
                cards.len(),
                #[inline(always)]
                |lane| match layout.get(plans, lane, throw, roll) {
                    action if action.is_keep() => nowhere,
                    action if may_be_joker => rolls_left(&cards[lane])
                        .and_then(|left| cards[lane].ending(rules, roll, action.row(), left))
                        .map_or(nowhere, |ending| ending as u16),
                    action => by_row.get(action.row()).map_or(nowhere, |endings| endings[roll]),
                },
            );
            scatter::<S>(written, endings, ended);
        }
        for (lane, card) in cards.iter().enumerate() {
            let Some(rolls_left) = rolls_left(card) else { continue };
            for ending in rules.endings_in(card.writable(rules)) {
                let (from, chance) = ((first + lane) as u32, ended[ending][lane]);
                if chance > 0.0 {
                    memory::push(exits, Exit { from, ending: ending as u16, rolls_left, chance })?;
                }
            }
        }
        Ok(())
    }
}

/// A place for each of so many lanes, and 0 for the idle ones.
#[inline(always)]
fn by_lane<S: Simd>(lanes: usize, place: impl Fn(usize) -> u16) -> [u16; MAX_LANES] {
    let mut places = [0; MAX_LANES];
    for (lane, found) in places[..S::f64s::LEN].iter_mut().enumerate() {
        if lane < lanes {
            *found = place(lane);
        }
    }
    places
}

/// Adds each lane to the sum in its place. All are read before any is written, since a load may
/// have to wait until the places of earlier stores are known.
#[inline(always)]
fn scatter<S: Simd>(chances: S::f64s, places: [u16; MAX_LANES], sums: &mut [S::f64s]) {
    let mut added = [0.0; MAX_LANES];
    for lane in 0..S::f64s::LEN {
        added[lane] = sums[usize::from(places[lane])][lane] + chances[lane];
    }
    for lane in 0..S::f64s::LEN {
        sums[usize::from(places[lane])][lane] = added[lane];
    }
}
