//! Keeping a level's policies from one call to the next.

use std::sync::{Mutex, MutexGuard};

use super::policy_store::PolicyStore;
use crate::yatzy::game::state::State;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::policy::Layout;

/// A level with the policies that its earlier games needed. They never change a result.
///
/// Threads may share it. A call that finds it in use computes its own policies.
pub struct PolicyCache {
    level: Level,
    limit: usize,
    /// A call takes the store out, and puts it back if it succeeds.
    store: Mutex<Option<PolicyStore>>,
}

/// The sole use of a cache, for the length of one call.
pub(super) struct Lease<'c> {
    pub limit: usize,
    pub store: MutexGuard<'c, Option<PolicyStore>>,
}

impl PolicyCache {
    /// An empty cache that keeps up to `limit` bytes.
    pub fn new(level: Level, limit: usize) -> Self {
        Self { level, limit, store: Mutex::new(None) }
    }

    /// The limit that leaves room for every policy of a level.
    pub fn bytes_for_all(level: &Level) -> usize {
        PolicyStore::most_bytes(level.space().len(), widest_layout(level))
    }

    /// The level whose policies it keeps.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The most memory that its policies can take.
    pub fn limit(&self) -> usize {
        self.limit
    }

    /// The memory that its policies take now, or `None` while it is in use.
    pub fn bytes(&self) -> Option<usize> {
        self.lease().map(|lease| lease.store.as_ref().map_or(0, PolicyStore::bytes))
    }

    /// This never waits, because a forked child may have inherited the lock from another thread.
    pub(super) fn lease(&self) -> Option<Lease<'_>> {
        self.store.try_lock().ok().map(|store| Lease { limit: self.limit, store })
    }
}

/// The layout with room for the policy of any state that a level covers.
pub(super) fn widest_layout(level: &Level) -> Layout {
    let (rules, root) = (level.rules(), level.space().root);
    let saved_rolls =
        root.saved_rolls + root.turns_left(rules) as u8 * rules.most_saved_in_a_turn();
    Layout::new(rules, [State { saved_rolls, ..root }])
}
