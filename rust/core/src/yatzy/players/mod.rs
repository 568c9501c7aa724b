//! The players. They differ in their terminal values: what each way of ending a turn is worth to
//! them.

pub mod champion;
pub mod curve;
pub mod duel;
mod estimate;
mod exact;
pub mod level;
mod lookahead;
pub mod solver;
pub mod target;
