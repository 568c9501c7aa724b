//! Arrays of decisions: valuing them, and playing an action in each.
//!
//! An *action* numbers the moves of a decision densely: first the [`HOLDS`], then the rows.

use fearless_simd::{dispatch, prelude::*};

use crate::dice::Key;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision, HOLDS, Move};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::MAX_LANES;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::turn::{Options, Turn};
use crate::{Error, Result, Runner};

/// Decisions in one thread's slice of the work.
const SLICE: usize = 2048;

impl Level {
    /// Values each decision's actions. `worths` and `legal` have a row of actions for each
    /// decision; an illegal action is worth minus infinity.
    pub fn evaluate(
        &self,
        runner: &Runner,
        decision: impl Fn(usize) -> Decision + Sync,
        worths: &mut [f64],
        legal: &mut [bool],
        best: &mut [u8],
    ) -> Result<()> {
        let actions = HOLDS + self.rules().row_count();
        let rows = worths.chunks_mut(SLICE * actions).zip(legal.chunks_mut(SLICE * actions));
        let slices = rows.zip(best.chunks_mut(SLICE)).enumerate();
        dispatch!(runner.isa.level, simd => runner.for_each_with(
            slices,
            || Turn::new(simd, self.rules()),
            |turn, (slice, ((worths, legal), best))| {
                let mut decisions = Vec::with_capacity(best.len());
                for index in (slice * SLICE..).take(best.len()) {
                    let decision = decision(index);
                    let placed = |error| Error::Invalid(format!("position {index}: {error}"));
                    self.check(&decision).map_err(placed)?;
                    decisions.push(decision);
                }
                worths.fill(f64::NEG_INFINITY);
                legal.fill(false);
                self.examine_all(turn, &decisions, |index, options| {
                    let worths = &mut worths[index * actions..];
                    let legal = &mut legal[index * actions..];
                    // Of the holds that make the best keep, the first.
                    let mut top = 0;
                    options.each(|action, choice| {
                        (worths[action], legal[action]) = (choice.worth, true);
                        top = top.max(u128::from(choice.key()) << 8 | u128::from(!(action as u8)));
                    });
                    best[index] = !(top as u8);
                });
                Ok(())
            },
        ))
    }

    /// Tells `charge` what the move made at each decision gives up.
    pub(crate) fn judge<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        decisions: &[Decision],
        made: &[Move],
        mut charge: impl FnMut(usize, f64),
    ) {
        self.examine_all(turn, decisions, |index, options| {
            let mut best = Choice { action: Move(0), worth: 0.0 };
            let mut chosen = best;
            options.each(|_, choice| {
                best = std::cmp::max_by_key(best, choice, |choice| choice.key());
                if choice.action == made[index] {
                    chosen = choice;
                }
            });
            charge(index, chosen.loss(best));
        });
    }

    /// Shows `visit` each decision's options, in an order that makes lanes alike.
    fn examine_all<S: Simd>(
        &self,
        turn: &mut Turn<S>,
        decisions: &[Decision],
        mut visit: impl FnMut(usize, Options<'_, S>),
    ) {
        let mut order: Vec<_> = (0..decisions.len() as u16).collect();
        order.sort_unstable_by_key(|&index| {
            let decision = &decisions[usize::from(index)];
            u32::from(decision.rolls_left) << 16 | u32::from(decision.card.filled)
        });
        for block in order.chunks(S::f64s::LEN) {
            let index = |lane: usize| usize::from(block[lane.min(block.len() - 1)]);
            let lanes: [Decision; MAX_LANES] = std::array::from_fn(|lane| decisions[index(lane)]);
            self.price(turn.simd, turn, &lanes.map(|decision| decision.card)[..block.len()]);
            turn.examine(&lanes[..block.len()], |lane, options| visit(index(lane), options));
        }
    }
}

/// A game for one player, advanced an action at a time. Each turn's first roll is made for it.
#[derive(Debug, Clone, Copy)]
pub struct Solitaire {
    /// Where the game stands.
    pub decision: Decision,
    /// The game's number in the dice stream.
    pub game: u64,
    /// The rolls made so far.
    pub rolls_made: u64,
}

impl Solitaire {
    /// A game just after its first roll.
    pub fn new(rules: &Rules, key: &Key, game: u64) -> Self {
        let mut new = Self { decision: Decision::default(), game, rolls_made: 0 };
        new.begin_turn(rules, key, Card::default());
        new
    }

    /// Plays an action and gives the points that it adds. An illegal one changes nothing.
    pub fn play(&mut self, rules: &Rules, key: &Key, action: usize) -> Option<u16> {
        self.decision.check(rules).ok()?;
        if action < HOLDS {
            self.decision.rolls_left = self.decision.rolls_left.checked_sub(1)?;
            self.throw(key, action);
            return Some(0);
        }
        let mut seat = Seat { card: self.decision.card, total: 0 };
        let row = Some(action - HOLDS).filter(|&row| row < rules.row_count())?;
        let gain = seat.write(rules, self.decision.roll(), row)?;
        self.begin_turn(rules, key, seat.card);
        Some(gain)
    }

    fn begin_turn(&mut self, rules: &Rules, key: &Key, card: Card) {
        self.decision.card = card;
        self.decision.rolls_left = rules.rolls as u8 - 1;
        self.throw(key, 0);
    }

    fn throw(&mut self, key: &Key, hold: usize) {
        // A game holds dice by face, so of equal dice it is the leftmost that stay.
        let dice = self.decision.dice;
        let mut kept: Vec<u8> =
            (0..dice.len()).filter(|die| hold >> die & 1 == 1).map(|die| dice[die]).collect();
        let mut faces = key.roll(self.game, self.rolls_made).into_iter();
        self.rolls_made += 1;
        for die in &mut self.decision.dice {
            match kept.iter().position(|face| face == die) {
                Some(held) => _ = kept.swap_remove(held),
                None => *die = faces.next().unwrap_or(*die),
            }
        }
    }
}
