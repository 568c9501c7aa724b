//! Many games or positions at once.

pub mod deal;
pub mod distribution;
pub mod evaluate;
pub mod explain;
pub mod forward;
pub mod games;
pub mod hands;
pub mod head_to_head;
pub mod landings;
pub mod listing;
pub mod playbook;
pub mod seats;
pub mod simulate;
pub mod stepping;
pub mod tile;
