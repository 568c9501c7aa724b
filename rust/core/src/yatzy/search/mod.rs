//! The search of one turn, a separate turn in each vector lane.

pub mod flow;
pub mod lattice;
pub mod outlook;
pub mod plan;
pub mod planner;
pub mod prices;
pub mod turn;
