//! What a game is: its dice, rows, rules, states and moves.

pub mod classes;
pub mod hand;
pub mod moves;
pub mod multiset;
pub mod rows;
pub mod rules;
mod scorecard;
pub mod state;
pub mod state_space;
pub mod tables;
pub mod uppers;
