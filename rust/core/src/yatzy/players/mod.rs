//! The players, which differ in what the end of a turn is worth to them.

pub mod champion;
pub mod curve;
pub mod duel;
pub mod level;
pub mod solver;
pub mod target;
