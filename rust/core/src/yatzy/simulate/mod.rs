//! Playing many games at once with seeded dice.

pub mod batch;
mod dice_buffer;
mod games;
pub mod head_to_head;
pub mod lockstep;
mod per_game;
pub mod player;
pub mod policy_cache;
mod policy_store;
mod policy_table;
mod roll_table;
mod state_columns;
mod target_games;
mod tile;
mod turn_columns;
