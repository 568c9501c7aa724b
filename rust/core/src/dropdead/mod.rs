//! Drop Dead: turns in bulk, and when to bank.

mod simulate;
mod stopping;

pub use simulate::{Rules, Tables};
pub use stopping::{Outcome, Stopping};
