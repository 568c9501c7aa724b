//! The players whose games are played in bulk.

use super::policy_cache::PolicyCache;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::players::level::Level;

/// A player for [`simulate`](super::batch::simulate), a match or games in lockstep.
#[derive(Clone, Copy)]
pub enum Player<'p> {
    /// Looks only at its own card.
    Level(&'p Level),
    /// A level that remembers its policies from one call to the next.
    Cached(&'p PolicyCache),
    /// Looks at its rival's card too. Alone, it plays as Expert.
    Champion(&'p Champion),
}

impl<'p> Player<'p> {
    /// How it plays when it does not look at a rival.
    pub(super) fn level(self) -> &'p Level {
        match self {
            Self::Level(level) => level,
            Self::Cached(cache) => cache.level(),
            Self::Champion(champion) => &champion.expert,
        }
    }

    /// The Champion that it is, if that must build forecasts for each game.
    pub(super) fn early_champion(self) -> Option<&'p Champion> {
        match self {
            Self::Champion(champion) if champion.is_early() => Some(champion),
            _ => None,
        }
    }
}
