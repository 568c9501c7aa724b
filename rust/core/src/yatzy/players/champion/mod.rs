//! Play for the chance of winning.
//!
//! Each card has a forecast of its points to come, and the players' forecasts are taken to be
//! independent. A way of ending the turn is worth the share of the win that follows from them, and
//! the turn is searched exactly on those values.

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
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::game::uppers::MAX_LANES;
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::yatzy::search::terminal::{Allowed, CLOSED, TerminalValues};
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
    pub scored: ScoredState,
}

/// The workspace for pricing a turn.
#[derive(Default)]
struct Evaluator<'c> {
    payoff: Payoff,
    /// Each ending with the card that it leaves, that card's forecast and the points that it adds.
    endings: Vec<(usize, State, Forecast<'c>, u16)>,
}

impl Champion {
    /// About the bytes that the tables for all that can follow `root` take, beside the solution.
    pub fn bytes_needed(rules: &Rules, root: State) -> Result<usize> {
        ensure!(!rules.saves_rolls, "Champion does not support saved rolls");
        Ok(Table::bytes_needed(rules, &StateSpace::new(rules, root)?))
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
    pub fn covers(&self, state: State) -> bool {
        self.expert.solution.covers(state)
    }

    /// A player whose card it covers.
    #[inline(always)]
    pub fn contender(&self, scored: ScoredState) -> Contender<'_> {
        Contender { champion: self, scored }
    }

    /// Each player's estimated share of the win between turns. Those who end level divide it.
    pub fn shares(isa: Isa, players: &[Contender]) -> Result<Vec<f64>> {
        players.iter().try_for_each(|player| player.check())?;
        let mut payoff = Payoff::default();
        let shares = players.iter().enumerate().map(|(place, player)| {
            let rivals = [&players[..place], &players[place + 1..]].concat();
            let forecast = player.forecast(player.scored.state);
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
        let mover = self.contender(ScoredState { state: decision.state, total });
        let mut evaluator = Evaluator::default();
        let [mut ranking, chances] = dispatch!(isa.level, simd => {
            let mut turn = Turn::new(simd, self.expert.rules())?;
            Ok::<_, crate::Error>([TIE_BREAK, 0.0].map(|tie_break| {
                turn.ranking(decision, |terminal: &mut TerminalValues<_>, _| {
                    close(terminal, &[decision.state]);
                    evaluator.set_terminal(simd, terminal, 0, mover, rivals, tie_break);
                })
            }))
        })?;
        // The order is that of the search that breaks ties, and the chances are the plain one's.
        let mut ceiling = 1.0;
        for choice in &mut ranking {
            let plain = chances.iter().find(|plain| plain.action == choice.action);
            ceiling = plain.map_or(ceiling, |plain| plain.value.min(ceiling));
            choice.value = ceiling;
        }
        Ok(ranking)
    }

    /// Writes a policy for each seat against its one rival, one after another.
    pub(crate) fn write_policies<S: Simd>(
        &self,
        search: &mut PolicySearch<S>,
        players: &[ScoredState],
        rivals: &[ScoredState],
        layout: Layout,
        policies: &mut [u8],
    ) {
        let (simd, lanes, mut evaluator) = (search.turn.simd, S::f64s::LEN, Evaluator::default());
        let blocks = players.chunks(lanes).zip(rivals.chunks(lanes));
        for ((players, rivals), policies) in
            blocks.zip(policies.chunks_mut(lanes * layout.policy_len()))
        {
            let states = &states_of(players)[..players.len()];
            let set_terminal = |terminal: &mut TerminalValues<S>, _| {
                close(terminal, states);
                for (lane, (&scored, &rival)) in players.iter().zip(rivals).enumerate() {
                    let (mover, rival) = (self.contender(scored), self.contender(rival));
                    evaluator.set_terminal(simd, terminal, lane, mover, &[rival], TIE_BREAK);
                }
            };
            search.write_policies(states, set_terminal, true, layout, policies);
        }
    }
}

impl<'c> Contender<'c> {
    fn check(self) -> Result<()> {
        self.champion.expert.solution.check(self.scored.state)
    }

    /// A bound on the final total.
    #[inline(always)]
    fn most(self) -> u32 {
        let to_come = self.scored.state.most_to_come(self.champion.expert.rules());
        u32::from(self.scored.total) + u32::from(to_come)
    }

    /// The forecast for this player's card or a later one.
    #[inline(always)]
    fn forecast(self, state: State) -> Forecast<'c> {
        self.champion.table.get(self.champion.expert.solution.space.number(state))
    }
}

impl<'c> Evaluator<'c> {
    /// Prices the mover's endings in one lane, after [`close`].
    #[inline(never)]
    #[simd]
    fn set_terminal<S: Simd>(
        &mut self,
        simd: S,
        terminal: &mut TerminalValues<S>,
        lane: usize,
        mover: Contender<'c>,
        rivals: &[Contender],
        tie_break: f64,
    ) {
        let (rules, state) = (terminal.rules, mover.scored.state);
        let (mut stride, mut most_gained, mut longest) = (1, 0, 0);
        self.endings.clear();
        for ending in rules.endings_in(state.writable(rules)) {
            if state.may_end(rules, rules.endings[ending]) {
                let (after, gain) = state.after(rules, rules.endings[ending]);
                let forecast = mover.forecast(after);
                stride = forecast.stride;
                (most_gained, longest) = (most_gained.max(gain), longest.max(forecast.len()));
                self.endings.push((ending, after, forecast, gain));
            }
        }
        let strides = usize::from(most_gained) / stride + longest + 1;
        self.payoff.set(mover, (stride, strides), rivals);
        let point = tie_break / f64::from(state.most_to_come(rules).max(1));
        for &(ending, after, forecast, gain) in &self.endings {
            let points = f64::from(gain) + mover.champion.expert.solution.to_come(after);
            terminal.values[ending][lane] =
                self.payoff.share(simd, gain, forecast) + point * points;
        }
    }
}

/// Gets the prices ready for a card in each lane, with every ending closed.
#[inline(always)]
fn close<S: Simd>(terminal: &mut TerminalValues<S>, states: &[State]) {
    let closed = S::f64s::splat(terminal.simd, CLOSED);
    terminal.set(Allowed::by_states(terminal.simd, terminal.rules, states), |_, _| closed);
}

fn states_of(players: &[ScoredState]) -> [State; MAX_LANES] {
    std::array::from_fn(|lane| players[lane.min(players.len() - 1)].state)
}
