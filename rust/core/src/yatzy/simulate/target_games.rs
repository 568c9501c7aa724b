//! Games of a player who aims at a target.
//!
//! Its moves depend on the total as well as the state, so games seldom share a policy. Each
//! decision is searched instead, with a game in each vector lane.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::batch::Setup;
use super::lockstep::{Card, Game};
use crate::dice::Rolls;
use crate::yatzy::game::moves::{Choice, Decision};
use crate::yatzy::players::level::Level;
use crate::yatzy::players::target::Chase;
use crate::yatzy::search::terminal::TerminalValues;
use crate::yatzy::search::turn::{TerminalFn, Turn};
use crate::{Result, Runner};

/// The games that a thread takes at a time.
const SLICE: usize = 256;

impl Chase {
    /// Sets `totals[i]` to what this player scores alone in game `first + i`.
    ///
    /// Of the moves with the best chance, it makes the one that `expert` values most.
    pub fn simulate(
        &self,
        runner: &Runner,
        setup: Setup,
        expert: &Level,
        first: u64,
        totals: &mut [i32],
    ) -> Result<()> {
        self.check(setup.start)?;
        expert.check_game(setup.rules, setup.start.state)?;
        dispatch!(runner.isa.level, simd => runner.for_each_with(
            totals.chunks_mut(SLICE).enumerate(),
            || Ok([Search::new(simd, setup)?, Search::new(simd, setup)?]),
            |searches, (slice, totals)| {
                self.play_games(simd, searches, setup, expert, first + (slice * SLICE) as u64, totals);
                Ok(())
            },
        ))
    }

    fn play_games<S: Simd>(
        &self,
        simd: S,
        searches: &mut [Search<S>; 2],
        Setup { rules, key, start }: Setup,
        expert: &Level,
        first: u64,
        totals: &mut [i32],
    ) {
        let card = Card { scored: start, ..Card::default() };
        let game = |index| Game::new(rules, Rolls::new(*key, first + index, 0), card, false, 0);
        let mut games: Vec<_> = (0..totals.len() as u64).map(game).collect();
        let mut order: Vec<_> = games.iter_mut().collect();
        for _ in 0..start.state.turns_left(rules) {
            // Lanes with the same open rows make a shorter search.
            order.sort_unstable_by_key(|game| game.scored().state.filled);
            for games in order.chunks_mut(S::f64s::LEN) {
                self.play_turn(simd, searches, expert, games);
            }
        }
        for (total, game) in totals.iter_mut().zip(&games) {
            *total = game.scored().total.into();
        }
    }

    #[simd]
    fn play_turn<S: Simd>(
        &self,
        _: S,
        [by_chance, by_mean]: &mut [Search<S>; 2],
        expert: &Level,
        games: &mut [&mut Game],
    ) {
        let rules = expert.rules();
        let players: Vec<_> = games.iter().map(|game| game.scored()).collect();
        let states: Vec<_> = players.iter().map(|player| player.state).collect();
        let mut decisions: Vec<_> = games.iter().map(|game| game.decision()).collect();
        let mut playing: Vec<_> = (0..games.len()).collect();
        (by_chance.is_set, by_mean.is_set) = (false, false);
        while !playing.is_empty() {
            by_chance.examine(&decisions, self.terminal_fn(&players));
            if playing.iter().any(|&lane| only_best(&by_chance.choices[lane]).is_none()) {
                by_mean.examine(&decisions, expert.terminal_fn(&states));
            }
            playing.retain(|&lane| {
                let chances = &by_chance.choices[lane];
                let action = only_best(chances)
                    .unwrap_or_else(|| break_tie(chances, &by_mean.choices[lane]));
                games[lane].play(rules, action);
                let goes_on = action < rules.hand.holds();
                if goes_on {
                    decisions[lane] = games[lane].decision();
                } else {
                    // The lane is still searched, and this keeps it from lengthening the search.
                    decisions[lane].rolls_left = 0;
                }
                goes_on
            });
        }
    }
}

/// A search that is repeated for each decision of a turn.
struct Search<'r, S: Simd> {
    turn: Turn<'r, S>,
    /// Whether the terminal values are those of the current turn.
    is_set: bool,
    /// For each lane, the legal actions with their values.
    choices: Vec<Vec<(usize, Choice)>>,
}

impl<'r, S: Simd> Search<'r, S> {
    fn new(simd: S, setup: Setup<'r>) -> Result<Self> {
        let choices = vec![Vec::new(); S::f64s::LEN];
        Ok(Self { turn: Turn::new(simd, setup.rules)?, is_set: false, choices })
    }

    #[inline(always)]
    fn examine(&mut self, decisions: &[Decision], mut set_terminal: impl TerminalFn<S>) {
        let Self { turn, is_set, choices } = self;
        turn.examine(
            decisions,
            #[inline(always)]
            |terminal: &mut TerminalValues<S>, rolls_left| {
                if !*is_set || terminal.rules.saves_rolls {
                    set_terminal(terminal, rolls_left);
                }
                *is_set = true;
            },
            |lane, options| {
                choices[lane].clear();
                options.each(|action, choice| choices[lane].push((action, choice)));
            },
        );
    }
}

/// An action with the best chance, unless a different move ties with it.
fn only_best(choices: &[(usize, Choice)]) -> Option<usize> {
    let &(action, best) = choices.iter().max_by_key(|(_, choice)| choice.key())?;
    let ties = |choice: &Choice| choice.action != best.action && choice.loss(best) == 0.0;
    choices.iter().all(|(_, choice)| !ties(choice)).then_some(action)
}

/// Of the actions that tie for the best chance, the one with the best mean.
fn break_tie(by_chance: &[(usize, Choice)], by_mean: &[(usize, Choice)]) -> usize {
    let best = by_chance
        .iter()
        .zip(by_mean)
        .max_by_key(|((_, chance), (_, mean))| (chance.rounded_value(), mean.key()));
    let (&(action, _), _) = best.expect("a card with an open row can write any roll");
    action
}
