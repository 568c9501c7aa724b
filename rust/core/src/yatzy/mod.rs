//! Yatzy under any rules that can be written as tables.
//!
//! One turn search serves everything here. What differs between the solver, the levels, a chase
//! for a target and Champion is only the worth that each puts on the ways of ending a turn.

mod batch;
mod card;
mod champion;
mod classes;
mod curves;
mod distribution;
mod lattice;
mod level;
mod moves;
mod multiset;
mod plan;
mod playbook;
mod prices;
mod rows;
mod rules;
mod simulate;
mod solver;
mod states;
mod target;
mod tile;
mod turn;

pub use batch::Solitaire;
pub use card::{Card, Seat};
pub use champion::Champion;
pub use distribution::Distribution;
pub use level::{Habit, Level};
pub use moves::{Choice, Decision, HOLDS, Move};
pub use multiset::{KEEPS, ROLLS};
pub use rules::{JokerTier, Rules, Tables};
pub use simulate::{Player, Tally, play_match, simulate};
pub use solver::Solution;
pub use target::Chase;
