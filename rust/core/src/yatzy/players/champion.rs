//! Play for the chance of beating one rival.
//!
//! Each way of ending the turn is worth the chance of winning if both sides then go on as Expert,
//! from the distributions of their points to come. The turn is searched exactly on those worths.

use std::sync::Arc;

use fearless_simd::{dispatch, f32x16, prelude::*};
use fearless_simd_macros::simd;

use super::curves::{Curve, Curves, FLANK, Sheet};
use super::level::Level;
use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::search::flow::Flow;
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::yatzy::search::prices::Prices;
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result, Runner};

/// Cards in one thread's slice of the work.
const SLICE: usize = 512;
/// A curve is cut where it comes this close to 0 or 1, which bounds the table's size.
const NEGLIGIBLE: f32 = 1e-4;
/// The worth of one expected point. It settles ties, so that a game that is won or lost is played
/// out as Expert would, and is too small to outweigh any difference in chance in a last turn.
const POINT: f64 = 1e-11;

/// The tables that Champion plays from.
pub struct Champion {
    pub(crate) expert: Level,
    /// Expert's points to come. Single precision halves the memory, and these are only estimates.
    curves: Curves<f32>,
}

/// How a rival's final total falls: the weight of each total that would just beat it.
#[derive(Default)]
struct Rival {
    first: i32,
    weights: Vec<[f32; FLANK]>,
}

impl Champion {
    /// About the bytes that the tables for all that can follow `root` take.
    pub fn bytes_needed(rules: &Rules, root: Card) -> Result<usize> {
        ensure!(!rules.saves_rolls, "Champion does not support saved rolls");
        let states = States::new(rules, root)?;
        let (cards, stands_for) = states.sample();
        let bytes =
            cards.map(|card| Curves::<f32>::bytes_for(usize::from(card.most_to_come(rules)) / 2));
        Ok((bytes.sum::<usize>() as f64 * stands_for) as usize)
    }

    /// The memory that its own tables take.
    pub fn bytes(&self) -> usize {
        self.curves.bytes()
    }

    /// Whether it can play a card, or against one.
    pub fn covers(&self, card: Card) -> bool {
        self.expert.solution.covers(card)
    }

    /// Works out Expert's points to come from every card.
    pub fn new(runner: &Runner, solution: Arc<Solution>) -> Result<Self> {
        let Solution { rules, states, .. } = &*solution;
        ensure!(!rules.saves_rolls, "Champion does not support saved rolls");
        let mut champion = Self {
            expert: Level::expert(solution.clone()),
            curves: Curves::new(states.len(), 0.0)?,
        };
        let mut done = 0;
        for filled in (0..rules.row_count()).rev() {
            let cards = states.with_filled(filled)?;
            let runner = runner.part(done..done + cards.len(), states.len());
            let sheets = dispatch!(runner.isa.level, simd => runner.map_with(
                cards.chunks(SLICE),
                || Ok((Planner::new(simd, rules)?, Flow::new(simd, rules)?, Sheet::default())),
                |(planner, flow, sheet), cards| champion.draw_curves(simd, planner, flow, sheet, cards),
            ))?;
            champion.curves.extend(sheets)?;
            done += cards.len();
        }
        Ok(champion)
    }

    #[inline(always)]
    fn curve(&self, card: Card) -> Curve<'_, f32> {
        self.curves.get(self.expert.solution.states.number(card))
    }

    #[simd]
    fn draw_curves<S: Simd>(
        &self,
        simd: S,
        planner: &mut Planner<S>,
        flow: &mut Flow<S>,
        sheet: &mut Sheet<f32>,
        cards: &[Card],
    ) -> Result<Sheet<f32>> {
        let rules = self.expert.rules();
        let (mut onward, mut chances, mut certain) = (Vec::new(), Vec::new(), Vec::new());
        for exits in self.expert.exits(planner, flow, cards)?.chunk_by(|a, b| a.from == b.from) {
            let card = cards[exits[0].from as usize];
            onward.clear();
            onward.extend(exits.iter().map(|exit| {
                let (after, gain) = exit.after(rules, card);
                (self.curve(after).plus(gain), exit.chance as f32)
            }));
            let windows = || onward.iter().map(|(curve, _)| curve.window());
            let first = windows().map(|window| window.start).min().unwrap_or(1);
            let place = |points: i32| (points - first) as usize / FLANK;
            chances.clear();
            chances.resize(
                windows().map(|window| place(window.end) + 1).max().unwrap_or(0),
                [0.0; FLANK],
            );
            certain.clear();
            certain.resize(chances.len(), 0.0);
            for &(curve, chance) in &onward {
                let (from, to) = (place(curve.window().start), place(curve.window().end));
                certain[from] += chance;
                let values = curve.onwards(first + (from * FLANK) as i32).chunks_exact(FLANK);
                for (sum, values) in chances[from..=to].iter_mut().zip(values) {
                    (f32x16::from_slice(simd, sum) + f32x16::from_slice(simd, values) * chance)
                        .store_slice(sum);
                }
            }
            // Before its window, each curve is 1.
            let mut later = 0.0;
            for (sum, starting) in chances.iter_mut().zip(&certain).rev() {
                (f32x16::from_slice(simd, sum) + later).store_slice(sum);
                later += starting;
            }
            let chances = chances.as_flattened();
            let start = chances.partition_point(|&chance| chance > 1.0 - NEGLIGIBLE);
            let len = chances[start..].partition_point(|&chance| chance >= NEGLIGIBLE);
            sheet.push(
                self.expert.solution.states.number(card),
                first + start as i32,
                &chances[start..][..len],
            )?;
        }
        sheet.take()
    }

    /// Prices the turn for one seat and its rival in each lane.
    #[simd]
    fn price<S: Simd>(&self, simd: S, prices: &mut Prices<S>, seats: &[Seat], rivals: &[Seat]) {
        let mut cards = [Card::default(); MAX_LANES];
        let mut outlooks: [Rival; MAX_LANES] = Default::default();
        for (lane, (seat, rival)) in seats.iter().zip(rivals).enumerate() {
            cards[lane] = seat.card;
            outlooks[lane] = Rival::new(simd, self.curve(rival.card).plus(rival.total));
        }
        prices.set_by_cards(
            &cards[..seats.len()],
            #[inline(always)]
            |lane, after, gain| {
                let mine = self.curve(after).plus(seats[lane].total).plus(gain);
                outlooks[lane].beaten_by(simd, mine)
                    + POINT * (f64::from(gain) + self.expert.solution.to_come(after))
            },
        );
    }

    /// Every legal move with its estimated chance of winning, best first. A draw counts half.
    pub fn rank(
        &self,
        isa: Isa,
        decision: &Decision,
        total: u16,
        rival: Seat,
    ) -> Result<Vec<Choice>> {
        self.expert.check(decision)?;
        self.expert.solution.check(rival.card)?;
        dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, self.expert.rules())?;
            let seats = [Seat { card: decision.card, total }];
            Ok(turn.ranking(decision, |prices: &mut Prices<_>, _| self.price(simd, prices, &seats, &[rival])))
        })
    }

    /// Writes a plan for each seat, one after another.
    pub(crate) fn plan<S: Simd>(
        &self,
        simd: S,
        planner: &mut Planner<S>,
        seats: &[Seat],
        rivals: &[Seat],
        layout: Layout,
        plans: &mut [u8],
    ) {
        let lanes = S::f64s::LEN;
        let blocks = seats.chunks(lanes).zip(rivals.chunks(lanes));
        for ((seats, rivals), plans) in blocks.zip(plans.chunks_mut(lanes * layout.plan_len())) {
            let cards: [Card; MAX_LANES] =
                std::array::from_fn(|lane| seats[lane.min(seats.len() - 1)].card);
            let price = |prices: &mut Prices<S>, _| self.price(simd, prices, seats, rivals);
            planner.plan(&cards[..seats.len()], price, true, layout, plans);
        }
    }
}

impl Rival {
    /// Half of the chance of each total goes to matching it, and half to passing it.
    #[inline(always)]
    fn new<S: Simd>(simd: S, curve: Curve<'_, f32>) -> Self {
        let window = curve.window();
        let mut weights = Vec::with_capacity(window.len() / FLANK + 2);
        for total in (window.start - 1..=window.end).step_by(FLANK) {
            let (below, above) = (curve.lanes_from(total - 1), curve.lanes_from(total + 1));
            weights.push(
                ((f32x16::from_slice(simd, below) - f32x16::from_slice(simd, above)) * 0.5)
                    .to_array(),
            );
        }
        Self { first: window.start - 1, weights }
    }

    #[inline(always)]
    fn beaten_by<S: Simd>(&self, simd: S, mine: Curve<'_, f32>) -> f64 {
        let mut sums = f32x16::splat(simd, 0.0);
        for (index, weights) in self.weights.iter().enumerate() {
            let reached =
                f32x16::from_slice(simd, mine.lanes_from(self.first + (index * FLANK) as i32));
            sums += reached * f32x16::from_slice(simd, weights);
        }
        // A fixed width sums in one order on every instruction set.
        f64::from(sums.reduce_sum()).max(0.0)
    }
}
