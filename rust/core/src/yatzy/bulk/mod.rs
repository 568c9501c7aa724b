//! Many games or positions at once.

pub mod distribution;
pub mod evaluate;
pub mod landings;
pub mod playbook;
pub mod simulate;
pub mod solitaire;
pub mod tile;
