//! Yatzy under any rules that can be written as tables.
//!
//! One turn search serves everything here. What differs between the solver, the levels, a chase
//! for a target and Champion is only the worth that each puts on the ways of ending a turn.

mod bulk;
mod game;
mod players;
mod search;

pub use bulk::distribution::Distribution;
pub use bulk::evaluate::loss;
pub use bulk::explain::Explanation;
pub use bulk::forward::Parts;
pub use bulk::head_to_head::{Tally, play_match};
pub use bulk::listing::Listing;
pub use bulk::simulate::{Player, Setup, simulate};
pub use bulk::stepping::{Game, Sheet};
pub use game::card::{Card, Seat};
pub use game::hand::Faces;
pub use game::moves::{Choice, Decision, Move};
pub use game::rules::Rules;
pub use game::tables::{JokerTier, ScoreTable, Tables};
pub use players::champion::{Champion, Contender, Roll};
pub use players::duel::Duel;
pub use players::level::{Habit, Level};
pub use players::solver::Solution;
pub use players::target::Chase;
