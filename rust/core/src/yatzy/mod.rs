//! Yatzy under any rules that can be written as tables.
//!
//! One turn search serves everything here. What differs between the solver, the levels, a chase
//! for a target and Champion is only the value that each puts on the ways of ending a turn.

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
pub use players::target::Target;
pub use simulate::batch::{Setup, simulate};
pub use simulate::head_to_head::{Tally, play_match};
pub use simulate::lockstep::{Card, Game};
pub use simulate::player::Player;
pub use simulate::policy_table::PolicyCache;
