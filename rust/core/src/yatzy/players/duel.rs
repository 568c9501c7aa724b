//! A game for two in which both sides play best, by backward induction over pairs of states.
//!
//! A *share* is the chance of winning plus half the chance of a draw. It depends on the totals only
//! through their difference, the *lead*. An ending's terminal value is one minus the rival's share
//! after it.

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

use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::search::terminal::{Allowed, TerminalValues};
use crate::yatzy::search::turn::{TerminalFn, Turn};
use crate::{Error, Isa, Result, Runner, memory};

/// A game for two, solved for everything that can follow one moment between turns.
///
/// Its methods take the mover first. A share has the same bits whichever moment was solved from.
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
    /// The mover's state, and then the rival's.
    states: [State; 2],
    lead: i32,
}

impl Duel {
    /// About the bytes that solving from `players` takes at its peak.
    pub fn bytes_needed(rules: &Rules, players: [ScoredState; 2]) -> Result<u64> {
        Ok(peak_bytes(rules, players)? as u64)
    }

    /// Solves what is left of the game from `players`.
    pub fn new(runner: &Runner, rules: Arc<Rules>, players: [ScoredState; 2]) -> Result<Self> {
        let side = |scored: ScoredState| {
            Side::new(runner, &rules, StateSpace::new(&rules, scored.state)?, scored)
        };
        let sides = [side(players[0])?, side(players[1])?];
        let plies = Ply::all(players.map(|scored| scored.state.turns_left(&rules)));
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

    /// Whether `players` are among those solved.
    pub fn covers(&self, players: [ScoredState; 2]) -> bool {
        self.find(players).is_ok()
    }

    /// The mover's share before the turn's first roll.
    pub fn share(&self, isa: Isa, players: [ScoredState; 2]) -> Result<f64> {
        self.share_at(isa, self.find(players)?)
    }

    /// Every legal move with the mover's share after it, best first.
    pub fn rank(
        &self,
        isa: Isa,
        decision: &Decision,
        total: u16,
        rival: ScoredState,
    ) -> Result<Vec<Choice>> {
        let moment = self.find([ScoredState { state: decision.state, total }, rival])?;
        decision.check(&self.rules)?;
        let values = self.values(isa, moment)?;
        dispatch!(isa.level, simd => {
            Ok(Turn::new(simd, &self.rules)?.ranking(decision, terminal_fn(decision.state, &values)))
        })
    }

    fn find(&self, players: [ScoredState; 2]) -> Result<Moment> {
        let (states, lead) =
            (players.map(|scored| scored.state), difference(players[0].total, players[1].total));
        let fits = |moment: &Moment| {
            let Ply { written, .. } = self.plies[moment.ply];
            let is_in_layer = |(side, state): (usize, State)| {
                self.sides[side].covers(state) && self.sides[side].written(state) == written[side]
            };
            self.plies[moment.ply].sides().into_iter().zip(states).all(is_in_layer) && {
                let (pairs, [mover, rival]) = (self.pairs(moment.ply), self.places(*moment));
                pairs.movers[mover].reachable_leads(&pairs.rivals[rival]).contains(&lead)
            }
        };
        (0..self.plies.len()).map(|ply| Moment { ply, states, lead }).find(fits).ok_or_else(|| {
            Error::Invalid("that position cannot follow the one that was solved".into())
        })
    }

    fn places(&self, Moment { ply, states, .. }: Moment) -> [usize; 2] {
        let sides = self.plies[ply].sides();
        [0, 1].map(|seat| self.sides[sides[seat]].place(states[seat]))
    }

    fn share_at(&self, isa: Isa, moment: Moment) -> Result<f64> {
        let shares = &self.shares[moment.ply];
        if shares.is_stored() {
            return Ok(shares.of(self.pairs(moment.ply), self.places(moment)).at(moment.lead));
        }
        let values = self.values(isa, moment)?;
        dispatch!(isa.level, simd => {
            let (mut turn, state) = (Turn::new(simd, &self.rules)?, moment.states[0]);
            let share = turn.expected(state.saved_rolls, terminal_fn(state, &values));
            Ok(share[0].min(1.0))
        })
    }

    /// The mover's share after the turn: by the rolls that it saves, and then by its ending.
    fn values(&self, isa: Isa, moment: Moment) -> Result<Vec<Vec<f64>>> {
        let (ply, [state, rival]) = (moment.ply + 1, moment.states);
        let by_ending = |state| {
            let mut values = memory::filled(self.rules.endings.len(), 0.0)?;
            for (ending, after, gain) in writes(&self.rules, state) {
                let lead = moment.lead + i32::from(gain);
                values[ending] = match self.passes(moment.ply) {
                    true => {
                        1.0 - self
                            .share_at(isa, Moment { ply, states: [rival, after], lead: -lead })?
                    }
                    false => self.share_at(isa, Moment { ply, states: [after, rival], lead })?,
                };
            }
            Ok(values)
        };
        state.each_saving(&self.rules).map(by_ending).collect()
    }
}

/// The same terminal values in every lane, from [`Duel::values`].
#[inline(always)]
fn terminal_fn<S: Simd>(state: State, values: &[Vec<f64>]) -> impl TerminalFn<S> {
    move |terminal: &mut TerminalValues<S>, rolls_left| {
        let (simd, rules) = (terminal.simd, terminal.rules);
        let value =
            |ending: usize, _| S::f64s::splat(simd, values[usize::from(rolls_left)][ending]);
        terminal.set(Allowed::by_state(simd, rules, state), value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yatzy::game::hand::Hand;
    use crate::yatzy::game::tables::{ScoreTable, Tables};

    /// Only a duel of many megabytes drops a ply by itself, so this drops some by hand.
    #[test]
    fn a_ply_that_is_not_kept_gives_the_same_bits() {
        let row = |most| (0..Hand::new(3).rolls() as u16).map(|roll| roll % most).collect();
        let scores = ScoreTable { points: vec![row(3), row(5), row(8)], ..ScoreTable::default() };
        let rules = Rules::new(&Tables { dice: 3, rolls: 2, scores, ..Tables::default() }).unwrap();
        let (isa, players) = (Isa::best(), [ScoredState::default(); 2]);
        let mut duel = Duel::new(&Runner::new(isa, 1), Arc::new(rules), players).unwrap();
        let shares = |duel: &Duel| {
            let scored =
                |filled, total| ScoredState { state: State { filled, ..State::default() }, total };
            let later = (0..8).map(|total| [scored(0b100, total), scored(0b010, 3)]);
            later
                .chain([players])
                .map(|players| duel.share(isa, players).unwrap())
                .collect::<Vec<_>>()
        };
        let stored = shares(&duel);
        for ply in [0, 2, 4] {
            duel.shares[ply] = Shares::default();
        }
        assert_eq!(shares(&duel), stored);
        assert!(stored[..8].is_sorted_by(|a, b| a < b));
    }
}
