//! A player's share of the win after each way of ending a turn: from the players' forecasts, or
//! roughly if any of them has none.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::forecast::Forecast;
use super::payoff::Payoff;
use super::rough::RoughTotal;
use super::{Contender, has_forecasts};
use crate::yatzy::game::state::State;
use crate::yatzy::search::terminal::TerminalValues;

/// Works out shares for one player at a time, and reuses its buffers for the next.
#[derive(Default)]
pub struct Evaluator<'c> {
    method: Method,
    payoff: Payoff,
    rough_rivals: Vec<RoughTotal>,
    /// What each of the turn's endings leads to, by the ending's index.
    successors: Vec<(usize, Successor<'c>)>,
}

#[derive(Clone, Copy, Default)]
enum Method {
    /// The game is already won (1) or lost (0). Neither other method would say so exactly.
    Decided(f64),
    #[default]
    Forecasts,
    Rough,
}

/// The player's position after a turn.
#[derive(Clone, Copy)]
struct Successor<'c> {
    state: State,
    gain: u16,
    /// Empty if the player has no forecasts.
    forecast: Forecast<'c>,
}

impl<'c> Evaluator<'c> {
    /// A player's share between turns.
    #[simd]
    pub fn share_now<S: Simd>(&mut self, simd: S, player: Contender, rivals: &[Contender]) -> f64 {
        let state = player.scored.state;
        let forecast = player.forecast(state);
        self.set_rivals(player, rivals, forecast.stride, forecast.len() + 1);
        self.share(simd, player, Successor { state, gain: 0, forecast })
    }

    /// Gets ready to give [`Self::share_after`] for the mover's turn.
    #[inline(always)]
    pub fn begin_turn(&mut self, mover: Contender<'c>, rivals: &[Contender]) {
        let (rules, state) = (&*mover.champion.solution.rules, mover.scored.state);
        let (mut stride, mut most_gained, mut longest) = (1, 0, 0);
        self.successors.clear();
        for ending in rules.endings_in(state.writable(rules)) {
            if state.may_end(rules, rules.endings[ending]) {
                let (state, gain) = state.after(rules, rules.endings[ending]);
                let forecast = mover.forecast(state);
                stride = forecast.stride;
                (most_gained, longest) = (most_gained.max(gain), longest.max(forecast.len()));
                self.successors.push((ending, Successor { state, gain, forecast }));
            }
        }
        self.set_rivals(mover, rivals, stride, usize::from(most_gained) / stride + longest + 1);
    }

    /// The mover's share if the turn that was begun adds `gain` points and leads to `state`.
    #[inline(always)]
    pub fn share_after<S: Simd>(&self, simd: S, mover: Contender, state: State, gain: u16) -> f64 {
        self.share(simd, mover, Successor { state, gain, forecast: mover.forecast(state) })
    }

    /// Sets one lane of the terminal values to the mover's shares, with a tie-break by the mean.
    #[inline(never)]
    #[simd]
    pub fn set_terminal<S: Simd>(
        &mut self,
        simd: S,
        terminal: &mut TerminalValues<S>,
        lane: usize,
        mover: Contender<'c>,
        rivals: &[Contender],
        tie_break: f64,
    ) {
        self.begin_turn(mover, rivals);
        let most = mover.scored.state.most_to_come(terminal.rules);
        let per_point = tie_break / f64::from(most.max(1));
        for &(ending, after) in &self.successors {
            let points = f64::from(after.gain) + mover.champion.solution.to_come(after.state);
            terminal.values[ending][lane] = self.share(simd, mover, after) + per_point * points;
        }
    }

    /// Chooses the method, and prepares it for a player who gains fewer than `strides` strides.
    #[inline(always)]
    fn set_rivals(
        &mut self,
        player: Contender,
        rivals: &[Contender],
        stride: usize,
        strides: usize,
    ) {
        let (total, most) = (player.scored.total, player.most());
        self.method = if rivals.iter().all(|rival| rival.most() < total.into()) {
            Method::Decided(1.0)
        } else if rivals.iter().any(|rival| most < rival.scored.total.into()) {
            Method::Decided(0.0)
        } else if has_forecasts(player, rivals) {
            let rivals =
                rivals.iter().map(|rival| (rival.scored.total, rival.forecast(rival.scored.state)));
            self.payoff.set(total, stride, strides, rivals);
            Method::Forecasts
        } else {
            self.rough_rivals.clear();
            self.rough_rivals.extend(rivals.iter().map(|rival| {
                RoughTotal::new(&rival.champion.solution, rival.scored.state, rival.scored.total)
            }));
            Method::Rough
        };
    }

    #[inline(always)]
    fn share<S: Simd>(&self, simd: S, player: Contender, after: Successor) -> f64 {
        match self.method {
            Method::Decided(share) => share,
            Method::Forecasts => self.payoff.share(simd, after.gain, after.forecast),
            Method::Rough => {
                let total = player.scored.total.saturating_add(after.gain);
                RoughTotal::new(&player.champion.solution, after.state, total)
                    .share_against(&self.rough_rivals)
            }
        }
    }
}

impl<'c> Contender<'c> {
    /// The forecast for this player's state or a later one; empty if there are no forecasts.
    #[inline(always)]
    fn forecast(self, state: State) -> Forecast<'c> {
        match &self.champion.table {
            Some(table) => table.get(self.champion.solution.space.number(state)),
            None => Forecast::EMPTY,
        }
    }
}
