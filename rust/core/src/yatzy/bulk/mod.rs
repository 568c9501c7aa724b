//! Many games or positions at once.

pub mod distribution;
pub mod evaluate;
pub mod explain;
pub mod forward;
pub mod head_to_head;
pub mod landings;
pub mod listing;
pub mod playbook;
pub mod simulate;
pub mod stepping;
pub mod tile;
