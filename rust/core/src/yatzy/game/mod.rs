//! What a game is: dice, rows, rules, cards and moves.

pub mod card;
pub mod classes;
pub mod hand;
pub mod moves;
pub mod multiset;
pub mod rows;
pub mod rules;
pub mod states;
pub mod tables;
pub mod uppers;
