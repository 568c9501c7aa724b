//! Playing many games at once with seeded dice.

pub mod batch;
pub mod dice_buffer;
pub mod games;
pub mod head_to_head;
pub mod lockstep;
pub mod policy_table;
pub mod roll_table;
pub mod state_columns;
pub mod tile;
pub mod turn_columns;
