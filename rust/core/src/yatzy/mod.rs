//! Yatzy under any rules that can be written as tables.
//!
//! Everything here rests on one search of a single turn. The solver, the levels, play for a target
//! and Champion differ only in their *terminal values*: what they say each way of ending the turn
//! is worth.
//!
//! Each folder uses only those before it: `game`, `search`, `players`, `analysis`, `simulate`.

mod analysis;
mod game;
mod players;
mod search;
mod simulate;

pub use analysis::distribution::Distribution;
pub use analysis::evaluate::loss;
pub use analysis::explain::Explanation;
pub use analysis::forward::Parts;
pub use analysis::listing::Listing;
pub use game::hand::Faces;
pub use game::moves::{Choice, Decision, Move};
pub use game::rules::Rules;
pub use game::state::{ScoredState, State};
pub use game::tables::{JokerTier, ScoreTable, Tables};
pub use players::champion::{Champion, Contender, Roll};
pub use players::duel::Duel;
pub use players::level::{Heuristic, Level};
pub use players::solver::Solution;
pub use players::target::Chase;
pub use simulate::batch::{Setup, simulate};
pub use simulate::head_to_head::{Tally, play_match};
pub use simulate::lockstep::{Card, Game};
pub use simulate::player::Player;
pub use simulate::policy_cache::PolicyCache;
