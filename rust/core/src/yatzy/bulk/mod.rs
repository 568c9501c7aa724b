//! Many games or positions at once.

pub mod batch;
pub mod distribution;
pub mod playbook;
pub mod simulate;
pub mod tile;
