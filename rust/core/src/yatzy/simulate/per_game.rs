//! Turns for which every game gets its own search: Champion's, which depend on the rival, and any
//! whose luck is counted.

use fearless_simd::prelude::*;

use super::player::Player;
use super::tile::{Lookups, Tile};
use super::turn_columns::Policies;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::{ScoredState, State};
use crate::yatzy::players::champion::{Champion, Contender, Evaluator, PlayedTurn};
use crate::yatzy::search::forward_pass::{ForwardPass, Outcome};
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Result, memory};

/// One thread's workspace for one seat's turn in a game for two.
pub struct PerGame<'p, S: Simd> {
    rules: &'p Rules,
    player: Player<'p>,
    seat: usize,
    search: PolicySearch<'p, S>,
    /// The tile's policies, one after another.
    policies: Vec<u8>,
    /// The tables that measure luck, if it is counted.
    luck: Option<(&'p Champion, ForwardPass<'p, S>)>,
}

impl<'p, S: Simd> PerGame<'p, S> {
    pub fn new(
        simd: S,
        rules: &'p Rules,
        player: Player<'p>,
        seat: usize,
        luck_tables: Option<&'p Champion>,
    ) -> Result<Self> {
        let luck = match luck_tables {
            Some(tables) => Some((tables, ForwardPass::new(simd, rules)?)),
            None => None,
        };
        let search = PolicySearch::new(simd, player.level().rules())?;
        Ok(Self { rules, player, seat, search, policies: Vec::new(), luck })
    }

    /// Plays the turn in every game of a tile.
    pub fn play(&mut self, simd: S, lookups: &Lookups, tile: &mut Tile) -> Result<()> {
        let (rules, seat) = (self.rules, self.seat);
        let movers = memory::collect(tile.scored_states(rules, seat))?;
        let rivals = memory::collect(tile.scored_states(rules, 1 - seat))?;
        let states = memory::collect(movers.iter().map(|mover| mover.state))?;
        let layout = Layout::new(rules, states.iter().copied());
        memory::resize(&mut self.policies, states.len() * layout.policy_len(), 0)?;
        match self.player {
            Player::Champion(champion) if !champion.is_early() || !tile.late_tables.is_empty() => {
                let movers = contenders(champion, &tile.late_tables, seat, &movers)?;
                let rivals = contenders(champion, &tile.late_tables, 1 - seat, &rivals)?;
                Champion::write_policies(
                    &mut self.search,
                    &movers,
                    &rivals,
                    layout,
                    &mut self.policies,
                );
            }
            player => {
                player.level().write_policies(
                    &mut self.search,
                    &states,
                    layout,
                    &mut self.policies,
                );
            }
        }

        let starts = &std::array::from_fn(|game| (game * layout.throws) as u32);
        let stages = (0..states.len() * layout.throws).map(|stage| layout.stage_start(0, stage));
        let stages = &memory::collect(stages.map(|start| start as u32))?;
        tile.play_turn(
            simd,
            lookups,
            seat,
            Policies { layout, starts, stages, moves: &self.policies },
            None,
        );

        let Some((tables, forward)) = &mut self.luck else { return Ok(()) };
        let outcomes = outcomes(simd, forward, &states, layout, &self.policies)?;
        let after = memory::collect(tile.scored_states(rules, seat))?;
        let movers = contenders(tables, &tile.late_tables, seat, &movers)?;
        let rivals = contenders(tables, &tile.late_tables, 1 - seat, &rivals)?;
        let (mut evaluator, sign) = (Evaluator::default(), if seat == 0 { 1.0 } else { -1.0 });
        for (game, outcomes) in outcomes.chunk_by(|a, b| a.from == b.from).enumerate() {
            let (mover, rival, after) = (movers[game], rivals[game], after[game]);
            let turn = PlayedTurn { mover, rival, outcomes, after };
            tile.luck[game] += sign * evaluator.luck_of_turn(simd, turn);
        }
        Ok(())
    }
}

/// One seat's player in each game, with the game's own forecasts if it has them.
fn contenders<'c>(
    shared: &'c Champion,
    late_tables: &'c [[Champion; 2]],
    seat: usize,
    players: &[ScoredState],
) -> Result<Vec<Contender<'c>>> {
    memory::collect(players.iter().enumerate().map(|(game, &player)| {
        late_tables.get(game).map_or(shared, |own| &own[seat]).contender(player)
    }))
}

/// The ways in which each state's turn can end under its policy.
fn outcomes<S: Simd>(
    simd: S,
    forward: &mut ForwardPass<S>,
    states: &[State],
    layout: Layout,
    policies: &[u8],
) -> Result<Vec<Outcome>> {
    let (lanes, mut outcomes) = (S::f64s::LEN, Vec::new());
    for (states, first) in states.chunks(lanes).zip((0..).step_by(lanes)) {
        let policies = &policies[first * layout.policy_len()..];
        forward.follow(simd, (first, states), layout, policies, &mut outcomes)?;
    }
    Ok(outcomes)
}
