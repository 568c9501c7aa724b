//! Drop Dead: simulating many turns, and deciding when to bank.

mod plain;
mod simulate;
mod stopping;
mod table;

pub use simulate::{Rules, Tables};
pub use stopping::{Outcome, Stopping};
