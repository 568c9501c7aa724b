//! The players, which differ in what the end of a turn is worth to them.

pub mod champion;
pub mod curve;
pub mod duel;
mod estimate;
mod exact;
pub mod level;
mod lookahead;
pub mod solver;
pub mod target;
