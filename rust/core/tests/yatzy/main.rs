//! The Yatzy engine against naive versions, on random tables that resemble no real game.
//!
//! These run with overflow checks, which the Python tests' release build lacks.

mod champion;
mod checksum;
mod duel;
mod estimate;
mod forward;
mod games;
mod levels;
mod naive;
mod random;
mod solver;
mod target;
