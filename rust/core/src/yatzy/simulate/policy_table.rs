//! A level's policies, shared by all the games that reach the same state.
//!
//! After a turn, each game requests the policy for its new state. Those that are missing are then
//! computed together, and playing the next turn is one look-up for each roll.

use std::sync::{Mutex, PoisonError};

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::games::TILE;
use super::player::Player;
use super::policy_cache::{Lease, widest_layout};
use super::policy_store::{Checkpoint, Page, PolicyStore};
use super::tile::{Judge, Lookups, Side, Tile};
use super::turn_columns::Policies;
use crate::yatzy::game::state_space::StateSpace;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Result, Runner, memory};

/// The states that a thread takes at a time.
const SLICE: usize = 256;
/// The most memory for the new policies of one turn. It is less if the states are so many that
/// games seldom share one, because a large batch then gains little.
const TURN_BYTES: usize = 192 << 20;
const SPARSE_TURN_BYTES: usize = 48 << 20;

/// The batch size if the cache has room for all policies. A larger batch only takes more memory. In
/// a smaller one the new states share fewer open rows, so their policies take longer to compute.
const CACHED_GAMES: usize = 1 << 19;

/// One player's policies during one call.
pub struct PolicyTable<'l> {
    level: &'l Level,
    space: &'l StateSpace,
    cache: Option<Lease<'l>>,
    store: PolicyStore,
    /// The states whose policies were added for the current turn, and the store before that.
    added: Vec<usize>,
    checkpoint: Checkpoint,
}

impl<'l> PolicyTable<'l> {
    pub fn new(player: Player<'l>) -> Result<Self> {
        let (level, space) = (player.level(), player.level().space());
        let mut cache = if let Player::Cached(cache) = player { cache.lease() } else { None };
        let kept = cache.as_mut().and_then(|cache| cache.store.take());
        let store =
            kept.map_or_else(|| PolicyStore::new(space.len(), widest_layout(level).throws), Ok)?;
        Ok(Self { level, space, cache, added: Vec::new(), checkpoint: store.checkpoint(), store })
    }

    /// Returns the policies to their cache. Only do so between games, when none is requested.
    pub fn finish(mut self) {
        if let Some(mut cache) = self.cache
            && self.store.bytes() <= cache.limit
        {
            self.store.moves.shrink_to(cache.limit);
            *cache.store = Some(self.store);
        }
    }

    fn limit(&self) -> usize {
        self.cache.as_ref().map_or(0, |cache| cache.limit)
    }

    /// The most games that it should serve at once, if there is a reason for a limit.
    pub fn most_games(&self) -> Option<usize> {
        let policy_len = widest_layout(self.level).policy_len();
        // Play reaches only some of the states, and their policies share stages.
        if self.space.len().saturating_mul(policy_len) / 3 <= self.limit() {
            return Some(CACHED_GAMES);
        }
        let (rules, (sample, stands_for)) = (self.level.rules(), self.space.sample());

        let mut states_by_turn = vec![0.0; rules.row_count() + 1];
        for state in sample {
            states_by_turn[state.turns_left(rules)] += stands_for;
        }
        let bytes = if self.store.is_dense() { TURN_BYTES } else { SPARSE_TURN_BYTES };
        let most_policies = bytes / policy_len;
        states_by_turn.iter().any(|&states| states > most_policies as f64).then_some(most_policies)
    }

    /// Numbers the states of one side of a tile, and lists those that have no policy yet.
    ///
    /// This is mostly arithmetic, so it also prefetches for the `upcoming` states of the next tile.
    #[inline(always)]
    pub fn request(
        &self,
        Side { columns, numbers, requests }: &mut Side,
        upcoming: &[usize],
    ) -> Result<()> {
        requests.clear();
        // All the games have equally many rows open.
        if columns.state(0).open(self.level.rules()) == 0 {
            return Ok(());
        }
        let numbers = &mut numbers[..columns.len()];
        for (game, number) in numbers.iter_mut().enumerate() {
            *number = self.space.number(columns.state(game));
            upcoming.get(game).inspect(|&&number| self.store.prefetch(number));
        }
        for &number in &*numbers {
            if self.store.needs_request(number) {
                memory::push(requests, number)?;
            }
        }
        Ok(())
    }

    /// Computes the policies that the games have requested for their next turn.
    pub fn begin_turn<S: Simd>(
        &mut self,
        simd: S,
        runner: &Runner,
        requests: impl Iterator<Item = usize>,
    ) -> Result<()> {
        let (level, space, rules) = (self.level, self.space, self.level.rules());
        // Neighbouring numbers share most of their open rows, which shortens the search.
        self.added = memory::collect(requests)?;
        self.added.sort_unstable();
        self.added.dedup();
        let mut states = memory::collect(self.added.iter().map(|&n| (n, space.state(n))))?;
        if rules.saves_rolls {
            // A vector's search is as long as that of its lane with the most saved rolls.
            states.sort_by_key(|(_, state)| state.saved_rolls);
        }
        let layout = Layout::new(rules, states.iter().map(|&(_, state)| state));
        let (needed, kept) = (states.len() * layout.policy_len(), self.store.moves.len());
        self.checkpoint = self.store.checkpoint();
        let room_to_keep = self.limit().min(space.len().saturating_mul(layout.policy_len()));
        self.store.reserve(needed, room_to_keep.saturating_sub(kept) + needed / 2)?;

        let (store, lanes) = (Mutex::new(&mut self.store), S::f64s::LEN);
        let workspace = || {
            let policies = memory::filled(lanes * layout.policy_len(), 0)?;
            Ok((PolicySearch::new(simd, rules)?, policies, Page::new()?))
        };
        // With saved rolls a policy takes many times the work and the memory.
        let slice = (SLICE * usize::from(rules.rolls) / layout.throws).next_multiple_of(lanes);
        runner.for_each_with(states.chunks(slice), workspace, |(search, policies, page), states| {
            for block in states.chunks(lanes) {
                let states: Vec<_> = block.iter().map(|&(_, state)| state).collect();
                level.write_policies(search, &states, layout, policies);
                for (lane, &(number, state)) in block.iter().enumerate() {
                    let throws = 0..usize::from(state.most_rolls_left(rules)) + 1;
                    page.push(number, throws.map(|throw| layout.stage(policies, lane, throw)))?;
                }
            }
            store.lock().unwrap_or_else(PoisonError::into_inner).add(page)
        })
    }

    /// Plays one seat's turn in every game of a tile, and requests the policies for its next turn.
    #[simd]
    pub fn play<S: Simd>(
        &self,
        simd: S,
        lookups: &Lookups,
        tile: &mut Tile,
        seat: usize,
        next: Option<&Tile>,
        judge: Option<&mut Judge<S>>,
    ) -> Result<()> {
        next.inspect(|next| next.prefetch(lookups, seat));
        let (side, mut starts) = (&tile.sides[seat], [0; TILE]);
        self.store.find(&side.numbers[..side.columns.len()], &mut starts);
        let (layout, store) = (Layout::new(self.level.rules(), []), &self.store);
        let policies =
            Policies { layout, starts: &starts, stages: &store.stages, moves: &store.moves };
        tile.play_turn(simd, lookups, seat, policies, judge);
        self.request(&mut tile.sides[seat], next.map_or(&[], |next| &next.sides[seat].numbers))
    }

    /// Drops the turn's new policies if they took the store past its limit.
    pub fn end_turn(&mut self) {
        if self.store.bytes() > self.limit() {
            self.store.roll_back(self.checkpoint, &self.added);
        }
    }
}
