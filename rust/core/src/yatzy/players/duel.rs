//! A game for two in which both sides play best, by backward induction over pairs of cards.
//!
//! A *share* is the chance of winning plus half the chance of a draw. It depends on the totals only
//! through the *lead*, and an ending is worth one less the rival's share from there.

mod ply;
mod shares;
mod side;
mod size;
mod sweep;

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};

use self::ply::Ply;
use self::shares::{Pairs, Shares};
use self::side::{Side, difference, writes};
use self::size::{is_kept, peak_bytes, ply_bytes};
use self::sweep::{Sweep, Workspace};
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::search::prices::{Allowed, Prices};
use crate::yatzy::search::turn::{Pricer, Turn};
use crate::{Error, Isa, Result, Runner, memory};

/// A game for two, solved for all that can follow one moment between turns.
///
/// Seats are given with the mover's first. A share has the same bits whichever moment was solved.
pub struct Duel {
    rules: Arc<Rules>,
    sides: [Side; 2],
    plies: Vec<Ply>,
    /// By ply; empty for those that are not kept.
    shares: Vec<Shares>,
}

/// A moment between turns.
#[derive(Clone, Copy)]
struct Moment {
    ply: usize,
    /// The mover's card, and then the rival's.
    cards: [Card; 2],
    lead: i32,
}

impl Duel {
    /// About the bytes that solving from `seats` takes at its peak.
    pub fn bytes_needed(rules: &Rules, seats: [Seat; 2]) -> Result<u64> {
        check_rules(rules)?;
        Ok(peak_bytes(rules, seats)? as u64)
    }

    /// Solves what is left of the game from `seats`.
    pub fn new(runner: &Runner, rules: Arc<Rules>, seats: [Seat; 2]) -> Result<Self> {
        check_rules(&rules)?;
        let side = |seat: Seat| Side::new(runner, &rules, States::new(&rules, seat.card)?, seat);
        let sides = [side(seats[0])?, side(seats[1])?];
        let plies = Ply::all(seats.map(|seat| seat.card.turns_left(&rules)));
        let shares = memory::collect(plies.iter().map(|_| Shares::default()))?;
        let mut duel = Self { rules, sides, plies, shares };

        let sizes: Vec<_> = (0..duel.plies.len()).map(|ply| ply_bytes(duel.pairs(ply))).collect();
        let (mut done, total) = (0, sizes.iter().sum::<f64>() as usize);
        for (ply, &size) in sizes.iter().enumerate().rev() {
            let part = done..done + size as usize;
            done = part.end;
            duel.shares[ply] = duel.solve_ply(&runner.part(part, total), ply)?;
            if sizes.get(ply + 1).is_some_and(|&size| !is_kept(ply + 1, size)) {
                duel.shares[ply + 1] = Shares::default();
            }
        }
        Ok(duel)
    }

    fn solve_ply(&self, runner: &Runner, ply: usize) -> Result<Shares> {
        let mut shares = Shares::even(runner, self.pairs(ply))?;
        if let Some(next_shares) = self.shares.get(ply + 1) {
            let sweep = Sweep {
                mover: &self.sides[self.plies[ply].mover],
                pairs: self.pairs(ply),
                next_pairs: self.pairs(ply + 1),
                next_shares,
                passes: self.passes(ply),
            };
            dispatch!(runner.isa.level, simd => runner.for_each_with(
                shares.slices(),
                || Workspace::new(simd, &self.rules),
                |work, (pairs, shares)| sweep.solve(simd, work, pairs, shares),
            ))?;
        }
        Ok(shares)
    }

    fn pairs(&self, ply: usize) -> Pairs<'_> {
        let ply = self.plies[ply];
        let [movers, rivals] =
            ply.sides().map(|side| self.sides[side].layers[ply.written[side]].as_slice());
        Pairs { movers, rivals }
    }

    /// Whether the turn after this ply is the other side's.
    fn passes(&self, ply: usize) -> bool {
        self.plies[ply].mover != self.plies[ply + 1].mover
    }

    /// The memory that it takes.
    pub fn bytes(&self) -> usize {
        self.sides.iter().map(Side::bytes).chain(self.shares.iter().map(Shares::bytes)).sum()
    }

    /// Whether `seats` are among those solved.
    pub fn covers(&self, seats: [Seat; 2]) -> bool {
        self.find(seats).is_ok()
    }

    /// The mover's share before the turn's first roll.
    pub fn share(&self, isa: Isa, seats: [Seat; 2]) -> Result<f64> {
        self.share_at(isa, self.find(seats)?)
    }

    /// Every legal move with the mover's share after it, best first.
    pub fn rank(
        &self,
        isa: Isa,
        decision: &Decision,
        total: u16,
        rival: Seat,
    ) -> Result<Vec<Choice>> {
        let moment = self.find([Seat { card: decision.card, total }, rival])?;
        decision.check(&self.rules)?;
        let worths = self.worths(isa, moment)?;
        dispatch!(isa.level, simd => {
            Ok(Turn::new(simd, &self.rules)?.ranking(decision, pricer(decision.card, &worths)))
        })
    }

    fn find(&self, seats: [Seat; 2]) -> Result<Moment> {
        let (cards, lead) =
            (seats.map(|seat| seat.card), difference(seats[0].total, seats[1].total));
        let fits = |moment: &Moment| {
            let Ply { written, .. } = self.plies[moment.ply];
            let is_in_layer = |(side, card): (usize, Card)| {
                self.sides[side].covers(card) && self.sides[side].written(card) == written[side]
            };
            self.plies[moment.ply].sides().into_iter().zip(cards).all(is_in_layer) && {
                let (pairs, [mover, rival]) = (self.pairs(moment.ply), self.places(*moment));
                pairs.movers[mover].reachable_leads(&pairs.rivals[rival]).contains(&lead)
            }
        };
        (0..self.plies.len()).map(|ply| Moment { ply, cards, lead }).find(fits).ok_or_else(|| {
            Error::Invalid("that position cannot follow the one that was solved".into())
        })
    }

    fn places(&self, Moment { ply, cards, .. }: Moment) -> [usize; 2] {
        let sides = self.plies[ply].sides();
        [0, 1].map(|seat| self.sides[sides[seat]].place(cards[seat]))
    }

    fn share_at(&self, isa: Isa, moment: Moment) -> Result<f64> {
        let shares = &self.shares[moment.ply];
        if shares.is_stored() {
            return Ok(shares.of(self.pairs(moment.ply), self.places(moment)).at(moment.lead));
        }
        let worths = self.worths(isa, moment)?;
        dispatch!(isa.level, simd => {
            let share = Turn::new(simd, &self.rules)?.expected(pricer(moment.cards[0], &worths));
            Ok(share[0].min(1.0))
        })
    }

    /// The mover's share after each ending.
    fn worths(&self, isa: Isa, moment: Moment) -> Result<Vec<f64>> {
        let (ply, [card, rival]) = (moment.ply + 1, moment.cards);
        let mut worths = memory::filled(self.rules.endings.len(), 0.0)?;
        for (ending, after, gain) in writes(&self.rules, card) {
            let lead = moment.lead + i32::from(gain);
            worths[ending] = match self.passes(moment.ply) {
                true => {
                    1.0 - self.share_at(isa, Moment { ply, cards: [rival, after], lead: -lead })?
                }
                false => self.share_at(isa, Moment { ply, cards: [after, rival], lead })?,
            };
        }
        Ok(worths)
    }
}

/// Prices one card's endings alike in every lane.
#[inline(always)]
fn pricer<S: Simd>(card: Card, worths: &[f64]) -> impl Pricer<S> {
    move |prices: &mut Prices<S>, _| {
        let (simd, rules) = (prices.simd, prices.rules);
        let worth = |ending: usize, _| S::f64s::splat(simd, worths[ending]);
        prices.set(Allowed::by_card(simd, rules, card), worth);
    }
}

fn check_rules(rules: &Rules) -> Result<()> {
    ensure!(!rules.saves_rolls, "a duel does not support saved rolls");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yatzy::game::hand::Hand;
    use crate::yatzy::game::tables::{ScoreTable, Tables};

    /// Only a duel of many megabytes lets go of a ply by itself.
    #[test]
    fn a_ply_that_is_not_kept_gives_the_same_bits() {
        let row = |most| (0..Hand::new(3).rolls() as u16).map(|roll| roll % most).collect();
        let scores = ScoreTable { points: vec![row(3), row(5), row(8)], ..ScoreTable::default() };
        let rules = Rules::new(&Tables { dice: 3, rolls: 2, scores, ..Tables::default() }).unwrap();
        let (isa, seats) = (Isa::best(), [Seat::default(); 2]);
        let mut duel = Duel::new(&Runner::new(isa, 1), Arc::new(rules), seats).unwrap();
        let shares = |duel: &Duel| {
            let seat = |filled, total| Seat { card: Card { filled, ..Card::default() }, total };
            let later = (0..8).map(|total| [seat(0b100, total), seat(0b010, 3)]);
            later.chain([seats]).map(|seats| duel.share(isa, seats).unwrap()).collect::<Vec<_>>()
        };
        let stored = shares(&duel);
        for ply in [0, 2, 4] {
            duel.shares[ply] = Shares::default();
        }
        assert_eq!(shares(&duel), stored);
        assert!(stored[..8].is_sorted_by(|a, b| a < b));
    }
}
