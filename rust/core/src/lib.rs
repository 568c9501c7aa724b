//! The hot loops of dicecore, free of Python and of any game's particular rules.
//!
//! Rules arrive as tables. Every result has the same bits whatever the [`Isa`] and the number of
//! threads: float operations run in a fixed order and are never fused.

mod bits;
mod convolution;
pub mod dice;
pub mod dropdead;
mod error;
mod indices;
mod isa;
mod memory;
mod runner;
pub mod yatzy;

pub use convolution::convolve;
pub use error::{Error, Result};
pub use isa::Isa;
pub use runner::Runner;
