//! Champion plays for the chance of winning.
//!
//! Each state has a forecast: the distribution of the points still to come. Taking the players'
//! forecasts as independent gives a share of the win for every way of ending the turn, and the turn
//! is searched with those shares as its terminal values.
//!
//! Under large rules the forecasts of a whole game do not fit in memory. Nearly all of Champion's
//! gain comes in the last turns, so it then plays as Expert until few rows are open, and builds
//! forecasts only for what is left.

mod evaluator;
mod forecast;
mod luck;
mod payoff;
mod rough;
mod table;

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*};

pub(crate) use self::evaluator::Evaluator;
pub(crate) use self::luck::PlayedTurn;
pub use self::luck::Roll;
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
use crate::yatzy::search::turn::{TerminalFn, Turn};
use crate::{Isa, Result, Runner};

/// When two moves win equally often, Champion picks the one with the higher expected score. To that
/// end the expected score is scaled to at most this much and added to the share. It is less than
/// the chance of any two throws of five dice, so it never outweighs a real difference.
const TIE_BREAK: f64 = 1e-8;

/// The tables that Champion plays from.
pub struct Champion {
    solution: Arc<Solution>,
    pub(crate) expert: Level,
    /// None in an *early* Champion, which [`Self::early`] makes.
    table: Option<Table>,
}

/// A player in a game, with tables that cover their state.
#[derive(Clone, Copy)]
pub struct Contender<'c> {
    champion: &'c Champion,
    scored: ScoredState,
}

impl Champion {
    /// About the bytes that the forecasts of all states after `root` take, beside the solution.
    pub fn bytes_needed(rules: &Rules, root: State) -> Result<usize> {
        Ok(Table::bytes_needed(rules, &StateSpace::new(rules, root)?))
    }

    /// Makes a forecast for every state of an exact solution.
    pub fn new(runner: &Runner, solution: Arc<Solution>) -> Result<Self> {
        ensure!(solution.is_exact(), "forecasts are made from an exact table");
        let early = Self::early(solution);
        let table = Table::new(runner, &early.expert, &early.solution.space)?;
        Ok(Self { table: Some(table), ..early })
    }

    /// Champion for large rules, with no forecasts: it moves as Expert, and its chances are rough.
    ///
    /// In games played in bulk it builds forecasts for each game that reaches [`Self::late_rows`].
    pub fn early(solution: Arc<Solution>) -> Self {
        Self { expert: Level::expert(solution.clone()), solution, table: None }
    }

    /// Under large rules, forecasts are used once no player has more open rows than this.
    ///
    /// The limits keep a player's forecasts to a small fraction of a second. Saved rolls multiply
    /// both the states and the length of each search, the more so the more a turn can save.
    pub fn late_rows(rules: &Rules) -> usize {
        match rules.most_saved_in_a_turn() {
            0 => 8,
            1 | 2 => 6,
            _ => 3,
        }
    }

    /// Whether it came from [`Self::early`].
    pub fn is_early(&self) -> bool {
        self.table.is_none()
    }

    /// The forecasts that an early Champion switches to, one for each of two players, if it is time.
    pub(crate) fn late_tables(&self, isa: Isa, states: [State; 2]) -> Result<Option<[Self; 2]>> {
        let rules = &self.solution.rules;
        if states.iter().any(|state| state.turns_left(rules) > Self::late_rows(rules)) {
            return Ok(None);
        }
        // The caller's threads are busy with other games.
        let runner = Runner::new(isa, 1);
        let build = |root| Self::new(&runner, Solution::new(&runner, rules.clone(), root)?.into());
        Ok(Some([build(states[0])?, build(states[1])?]))
    }

    /// The memory that its forecasts take.
    pub fn bytes(&self) -> usize {
        self.table.as_ref().map_or(0, Table::bytes)
    }

    /// Whether it can play from a state, or against one.
    pub fn covers(&self, state: State) -> bool {
        self.solution.covers(state)
    }

    /// A player whose state it covers. Forecasts built from any earlier state give the same results.
    #[inline(always)]
    pub fn contender(&self, scored: ScoredState) -> Contender<'_> {
        Contender { champion: self, scored }
    }

    /// Each player's estimated share of the win between turns. Players who tie divide the win.
    pub fn shares(isa: Isa, players: &[Contender]) -> Result<Vec<f64>> {
        players.iter().try_for_each(|player| player.check())?;
        let mut evaluator = Evaluator::default();
        let shares = players.iter().enumerate().map(|(seat, &player)| {
            let rivals = [&players[..seat], &players[seat + 1..]].concat();
            dispatch!(isa.level, simd => evaluator.share_now(simd, player, &rivals))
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
        let search = |tie_break| -> Result<Vec<Choice>> {
            dispatch!(isa.level, simd => {
                let mut turn = Turn::new(simd, self.expert.rules())?;
                Ok(turn.ranking(decision, terminal_fn(&[mover], rivals, tie_break)))
            })
        };
        let mut ranking = match has_forecasts(mover, rivals) {
            true => search(TIE_BREAK)?,
            false => self.expert.rank(isa, decision)?,
        };
        // The order above decides the move. The shares shown leave out the tie-break, and are
        // capped so that they never rise down the list.
        let (shares, mut cap) = (search(0.0)?, 1.0);
        for choice in &mut ranking {
            let share = shares.iter().find(|share| share.action == choice.action);
            cap = share.map_or(cap, |share| share.value.min(cap));
            choice.value = cap;
        }
        Ok(ranking)
    }

    /// Writes a policy for each of `movers` against the matching rival, one after another.
    pub(crate) fn write_policies<S: Simd>(
        search: &mut PolicySearch<S>,
        movers: &[Contender],
        rivals: &[Contender],
        layout: Layout,
        policies: &mut [u8],
    ) {
        let lanes = S::f64s::LEN;
        let blocks = movers.chunks(lanes).zip(rivals.chunks(lanes));
        for ((movers, rivals), policies) in
            blocks.zip(policies.chunks_mut(lanes * layout.policy_len()))
        {
            let states = &states_of(movers)[..movers.len()];
            let terminal = terminal_fn(movers, rivals, TIE_BREAK);
            search.write_policies(states, terminal, true, layout, policies);
        }
    }
}

impl Contender<'_> {
    fn check(self) -> Result<()> {
        self.champion.solution.check(self.scored.state)
    }

    /// An upper bound on the final total.
    #[inline(always)]
    fn most(self) -> u32 {
        let to_come = self.scored.state.most_to_come(&self.champion.solution.rules);
        u32::from(self.scored.total) + u32::from(to_come)
    }
}

#[inline(always)]
fn has_forecasts(mover: Contender, rivals: &[Contender]) -> bool {
    !mover.champion.is_early() && rivals.iter().all(|rival| !rival.champion.is_early())
}

/// The terminal values for a mover in each lane. `rivals` has equally many players for each mover.
fn terminal_fn<'c, S: Simd>(
    movers: &[Contender<'c>],
    rivals: &[Contender<'c>],
    tie_break: f64,
) -> impl TerminalFn<S> {
    let (mut evaluator, each) = (Evaluator::default(), rivals.len() / movers.len());
    move |terminal: &mut TerminalValues<S>, rolls_left| {
        let (simd, rules) = (terminal.simd, terminal.rules);
        let allowed = Allowed::by_states(simd, rules, &states_of(movers)[..movers.len()]);
        let closed = S::f64s::splat(simd, CLOSED);
        terminal.set(allowed, |_, _| closed);
        for (lane, &(mut mover)) in movers.iter().enumerate() {
            mover.scored.state = mover.scored.state.saving(rules, rolls_left);
            let rivals = &rivals[lane * each..][..each];
            evaluator.set_terminal(simd, terminal, lane, mover, rivals, tie_break);
        }
    }
}

/// The players' states, with the last repeated to fill the widest vector.
fn states_of(players: &[Contender]) -> [State; MAX_LANES] {
    std::array::from_fn(|lane| players[lane.min(players.len() - 1)].scored.state)
}
