//! Play for the chance of winning.
//!
//! Each card has a forecast of its points to come, and the players' forecasts are taken to be
//! independent. A way of ending the turn is worth the share of the win that follows from them, and
//! the turn is searched exactly on those worths.

mod forecast;
mod luck;
mod payoff;
mod table;

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use self::forecast::Forecast;
pub use self::luck::Roll;
pub(crate) use self::luck::Turns;
use self::payoff::Payoff;
use self::table::Table;
use super::level::Level;
use super::solver::Solution;
use crate::error::ensure;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::search::plan::Layout;
use crate::yatzy::search::planner::Planner;
use crate::yatzy::search::prices::{Allowed, CLOSED, Prices};
use crate::yatzy::search::turn::Turn;
use crate::{Isa, Result, Runner};

/// What all the points that a card can still take are worth, beside a certain win. It settles ties,
/// so that a game that is won or lost is played out for the mean, and is less than the chance of
/// any two throws of five dice.
const TIE_BREAK: f64 = 1e-8;

/// The tables that Champion plays from.
pub struct Champion {
    pub(crate) expert: Level,
    table: Table,
}

/// A player, with tables that cover their card.
#[derive(Clone, Copy)]
pub struct Contender<'c> {
    /// Any such tables give the same results.
    pub champion: &'c Champion,
    /// The player's card and total.
    pub seat: Seat,
}

/// The workspace for pricing a turn.
#[derive(Default)]
struct Appraisal<'c> {
    payoff: Payoff,
    /// Each ending with the card that it leaves, that card's forecast and the points that it adds.
    endings: Vec<(usize, Card, Forecast<'c>, u16)>,
}

impl Champion {
    /// About the bytes that the tables for all that can follow `root` take, beside the solution.
    pub fn bytes_needed(rules: &Rules, root: Card) -> Result<usize> {
        ensure!(!rules.saves_rolls, "Champion does not support saved rolls");
        Ok(Table::bytes_needed(rules, &States::new(rules, root)?))
    }

    /// Makes a forecast for every card of the solution.
    pub fn new(runner: &Runner, solution: Arc<Solution>) -> Result<Self> {
        ensure!(!solution.rules.saves_rolls, "Champion does not support saved rolls");
        let expert = Level::expert(solution);
        Ok(Self { table: Table::new(runner, &expert)?, expert })
    }

    /// The memory that its own tables take.
    pub fn bytes(&self) -> usize {
        self.table.bytes()
    }

    /// Whether it can play a card, or against one.
    pub fn covers(&self, card: Card) -> bool {
        self.expert.solution.covers(card)
    }

    /// A player whose card it covers.
    #[inline(always)]
    pub fn contender(&self, seat: Seat) -> Contender<'_> {
        Contender { champion: self, seat }
    }

    /// Each player's estimated share of the win between turns. Those who end level divide it.
    pub fn shares(isa: Isa, players: &[Contender]) -> Result<Vec<f64>> {
        players.iter().try_for_each(|player| player.check())?;
        let mut payoff = Payoff::default();
        let shares = players.iter().enumerate().map(|(place, player)| {
            let rivals = [&players[..place], &players[place + 1..]].concat();
            let forecast = player.forecast(player.seat.card);
            payoff.set(*player, (forecast.stride, forecast.len() + 1), &rivals);
            dispatch!(isa.level, simd => payoff.share(simd, 0, forecast))
        });
        Ok(shares.collect())
    }

    /// Every legal move with its estimated share of the win, best first.
    pub fn rank(
        &self,
        isa: Isa,
        decision: &Decision,
        total: u16,
        rivals: &[Contender],
    ) -> Result<Vec<Choice>> {
        self.expert.check(decision)?;
        rivals.iter().try_for_each(|rival| rival.check())?;
        let mover = self.contender(Seat { card: decision.card, total });
        let mut appraisal = Appraisal::default();
        let [mut ranking, chances] = dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, self.expert.rules())?;
            Ok::<_, crate::Error>([TIE_BREAK, 0.0].map(|tie_break| {
                turn.ranking(decision, |prices: &mut Prices<_>, _| {
                    close(prices, &[decision.card]);
                    appraisal.price(simd, prices, 0, mover, rivals, tie_break);
                })
            }))
        })?;
        // The order is that of the search that breaks ties, and the chances are the plain one's.
        let mut ceiling = 1.0;
        for choice in &mut ranking {
            let plain = chances.iter().find(|plain| plain.action == choice.action);
            ceiling = plain.map_or(ceiling, |plain| plain.worth.min(ceiling));
            choice.worth = ceiling;
        }
        Ok(ranking)
    }

    /// Writes a plan for each seat against its one rival, one after another.
    pub(crate) fn plan<S: Simd>(
        &self,
        planner: &mut Planner<S>,
        seats: &[Seat],
        rivals: &[Seat],
        layout: Layout,
        plans: &mut [u8],
    ) {
        let (simd, lanes, mut appraisal) = (planner.turn.simd, S::f64s::LEN, Appraisal::default());
        let blocks = seats.chunks(lanes).zip(rivals.chunks(lanes));
        for ((seats, rivals), plans) in blocks.zip(plans.chunks_mut(lanes * layout.plan_len())) {
            let cards = &cards_of(seats)[..seats.len()];
            let price = |prices: &mut Prices<S>, _| {
                close(prices, cards);
                for (lane, (&seat, &rival)) in seats.iter().zip(rivals).enumerate() {
                    let (mover, rival) = (self.contender(seat), self.contender(rival));
                    appraisal.price(simd, prices, lane, mover, &[rival], TIE_BREAK);
                }
            };
            planner.plan(cards, price, true, layout, plans);
        }
    }
}

impl<'c> Contender<'c> {
    fn check(self) -> Result<()> {
        self.champion.expert.solution.check(self.seat.card)
    }

    /// A bound on the final total.
    #[inline(always)]
    fn most(self) -> u32 {
        let to_come = self.seat.card.most_to_come(self.champion.expert.rules());
        u32::from(self.seat.total) + u32::from(to_come)
    }

    /// The forecast for this player's card or a later one.
    #[inline(always)]
    fn forecast(self, card: Card) -> Forecast<'c> {
        self.champion.table.get(self.champion.expert.solution.states.number(card))
    }
}

impl<'c> Appraisal<'c> {
    /// Prices the mover's endings in one lane, after [`close`].
    #[inline(never)]
    #[simd]
    fn price<S: Simd>(
        &mut self,
        simd: S,
        prices: &mut Prices<S>,
        lane: usize,
        mover: Contender<'c>,
        rivals: &[Contender],
        tie_break: f64,
    ) {
        let (rules, card) = (prices.rules, mover.seat.card);
        let (mut stride, mut most_gained, mut longest) = (1, 0, 0);
        self.endings.clear();
        for ending in rules.endings_in(card.writable(rules)) {
            if card.may_end(rules, rules.endings[ending]) {
                let (after, gain) = card.after(rules, rules.endings[ending]);
                let forecast = mover.forecast(after);
                stride = forecast.stride;
                (most_gained, longest) = (most_gained.max(gain), longest.max(forecast.len()));
                self.endings.push((ending, after, forecast, gain));
            }
        }
        let strides = usize::from(most_gained) / stride + longest + 1;
        self.payoff.set(mover, (stride, strides), rivals);
        let point = tie_break / f64::from(card.most_to_come(rules).max(1));
        for &(ending, after, forecast, gain) in &self.endings {
            let points = f64::from(gain) + mover.champion.expert.solution.to_come(after);
            prices.worths[ending][lane] = self.payoff.share(simd, gain, forecast) + point * points;
        }
    }
}

/// Gets the prices ready for a card in each lane, with every ending closed.
#[inline(always)]
fn close<S: Simd>(prices: &mut Prices<S>, cards: &[Card]) {
    let closed = S::f64s::splat(prices.simd, CLOSED);
    prices.set(Allowed::by_cards(prices.simd, prices.rules, cards), |_, _| closed);
}

fn cards_of(seats: &[Seat]) -> [Card; MAX_LANES] {
    std::array::from_fn(|lane| seats[lane.min(seats.len() - 1)].card)
}
