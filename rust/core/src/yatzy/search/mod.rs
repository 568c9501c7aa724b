//! The search of one turn, with a separate turn in each vector lane.

pub mod ending_curves;
pub mod forward_pass;
pub mod lattice;
pub mod policy;
pub mod policy_search;
pub mod terminal;
pub mod turn;
