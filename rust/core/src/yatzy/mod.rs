//! Yatzy under any rules that can be written as tables.
//!
//! One turn search serves everything here. What differs between the solver, the levels, a chase
//! for a target and Champion is only the worth that each puts on the ways of ending a turn.

mod bulk;
mod game;
mod players;
mod search;

pub use bulk::batch::Solitaire;
pub use bulk::distribution::Distribution;
pub use bulk::simulate::{Player, Tally, play_match, simulate};
pub use game::card::{Card, Seat};
pub use game::moves::{Choice, Decision, HOLDS, Move};
pub use game::multiset::{KEEPS, ROLLS};
pub use game::rules::{JokerTier, Rules, Tables};
pub use players::champion::Champion;
pub use players::level::{Habit, Level};
pub use players::solver::Solution;
pub use players::target::Chase;
