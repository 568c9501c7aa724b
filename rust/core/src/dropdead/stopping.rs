//! When to bank, given what each score is worth: optimal stopping, by backward induction over a
//! turn's score.

use std::array;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::error::ensure;
use crate::{Result, Runner, memory};

/// How many turns are solved side by side, each starting from a different lead.
const LEADS: usize = 8;
/// A share for each of those leads, and then a chance of a draw for each.
type Lanes = [f64; 2 * LEADS];

/// One way in which a throw can fall. A turn with no dice left is forfeited.
#[derive(Debug, Clone, Copy)]
pub struct Outcome {
    /// Its probability.
    pub chance: f64,
    /// What it adds to the turn's score.
    pub points: u8,
    /// The dice that survive it.
    pub dice_left: usize,
    /// Whether the turn may then be banked.
    pub may_bank: bool,
}

/// A turn under rules that allow banking.
///
/// Its states lie in one table, by score and then by dice left. Each is there twice: once where the
/// player must throw, and once where the player may bank.
pub struct Stopping {
    /// By the number of dice thrown, from one up: each outcome's chance, and its offset in the
    /// table.
    throws: Vec<Vec<(f64, usize)>>,
    most_points: usize,
}

impl Stopping {
    /// Takes the outcomes of throwing one die, two dice, and so on up to a whole hand.
    pub fn new(throws: &[Vec<Outcome>]) -> Result<Self> {
        ensure!(!throws.is_empty(), "a turn needs a die");
        for (outcomes, thrown) in throws.iter().zip(1..) {
            let moves_on = |it: &Outcome| it.dice_left < thrown + usize::from(it.points > 0);
            ensure!(outcomes.iter().all(moves_on), "a throw must add points or lose dice");
        }
        let step = |it: &Outcome| {
            (it.chance, place(throws.len(), it.points.into(), it.dice_left, it.may_bank))
        };
        Ok(Self {
            throws: throws.iter().map(|outcomes| outcomes.iter().map(step).collect()).collect(),
            most_points: throws.iter().flatten().map(|it| it.points.into()).max().unwrap_or(0),
        })
    }

    /// The value of throwing again, by score and then by the number of dice from one up.
    ///
    /// Banking `score` is worth `banked[score]`. A turn that reaches the last entry's score stops
    /// there.
    pub fn throwing_on(&self, banked: &[f64], forfeited: f64) -> Result<Vec<f64>> {
        ensure!(!banked.is_empty(), "a turn needs a payoff");
        let (depth, hand) = (banked.len() - 1, self.throws.len());
        let mut table = self.table(depth)?;
        let better = |[bank]: [f64; 1], [throw]: [f64; 1]| [bank.max(throw)];
        self.solve(&mut table, depth, [forfeited], |score| [banked[score]], better);
        let states = (0..=depth).flat_map(|score| (1..=hand).map(move |dice| (score, dice)));
        memory::collect(states.map(|(score, dice)| table[place(hand, score, dice, false)][0]))
    }

    /// For each lead, sets `before` to the share of the win and the chance of a draw before a turn.
    ///
    /// `after` has the same two figures by the lead after the turn; its last entry holds for all
    /// greater leads. The turn is played to maximise the share, and stops once it has scored
    /// `depth`.
    pub fn openings(
        &self,
        runner: &Runner,
        depth: usize,
        after: &[[f64; 2]],
        before: &mut [[f64; 2]],
    ) -> Result<()> {
        ensure!(before.len() == after.len(), "the tables must be of one length");
        let Some(&last) = after.last() else { return Ok(()) };
        let padded = || after.iter().copied().chain(std::iter::repeat_n(last, depth + LEADS));
        let shares = memory::collect(padded().map(|[share, _]| share))?;
        let draws = memory::collect(padded().map(|[_, draw]| draw))?;
        let (level, hand) = (runner.isa.level, self.throws.len());
        let groups = before.chunks_mut(LEADS).enumerate();
        runner.for_each_with(
            groups,
            || self.table(depth),
            |table, (group, before)| {
                let (shares, draws) = (&shares[group * LEADS..], &draws[group * LEADS..]);
                dispatch!(level, simd => self.solve_leads(simd, table, depth, shares, draws));
                let opening = &table[place(hand, 0, hand, false)];
                for (lane, entry) in before.iter_mut().enumerate() {
                    *entry = [opening[lane], opening[LEADS + lane]];
                }
                Ok(())
            },
        )
    }

    #[simd]
    fn solve_leads<S: Simd>(
        &self,
        _simd: S,
        table: &mut [Lanes],
        depth: usize,
        shares: &[f64],
        draws: &[f64],
    ) {
        let banked = |score: usize| {
            let mut lanes = [0.0; 2 * LEADS];
            lanes[..LEADS].copy_from_slice(&shares[score..][..LEADS]);
            lanes[LEADS..].copy_from_slice(&draws[score..][..LEADS]);
            lanes
        };
        let better = |bank: Lanes, throw: Lanes| {
            let banks = |lane| bank[lane % LEADS] >= throw[lane % LEADS];
            array::from_fn(|lane| if banks(lane) { bank[lane] } else { throw[lane] })
        };
        self.solve(table, depth, banked(0), banked, better);
    }

    fn table<const N: usize>(&self, depth: usize) -> Result<Vec<[f64; N]>> {
        memory::filled(place(self.throws.len(), depth + self.most_points + 1, 0, false), [0.0; N])
    }

    /// Fills the table from the highest score down, and from the fewest dice up.
    #[inline(always)]
    fn solve<const N: usize>(
        &self,
        table: &mut [[f64; N]],
        depth: usize,
        forfeited: [f64; N],
        banked: impl Fn(usize) -> [f64; N],
        better: impl Fn([f64; N], [f64; N]) -> [f64; N],
    ) {
        let hand = self.throws.len();
        let row_of = |score| place(hand, score, 0, false);
        table[row_of(depth)..row_of(depth + self.most_points + 1)].fill(banked(depth));
        for score in (0..depth).rev() {
            let (ahead, bank) = (&mut table[row_of(score)..], banked(score));
            ahead[..place(hand, 0, 1, false)].fill(forfeited);
            for (outcomes, dice) in self.throws.iter().zip(1..) {
                let mut throw = [0.0; N];
                for &(chance, next) in outcomes {
                    for (sum, value) in throw.iter_mut().zip(&ahead[next]) {
                        *sum += chance * value;
                    }
                }
                ahead[place(hand, 0, dice, false)] = throw;
                ahead[place(hand, 0, dice, true)] = better(bank, throw);
            }
        }
    }
}

/// Where a state lies in the table of a turn that opens with `hand` dice.
#[inline(always)]
fn place(hand: usize, score: usize, dice: usize, may_bank: bool) -> usize {
    (score * (hand + 1) + dice) * 2 + usize::from(may_bank)
}
