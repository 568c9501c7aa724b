//! Exact answers about a way of playing: values of moves, distributions and explanations.

pub mod distribution;
pub mod evaluate;
pub mod explain;
pub mod forward;
mod frontier;
pub mod listing;
mod sums;
