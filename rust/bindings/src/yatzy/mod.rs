mod arrays;
mod champion;
mod duel;
mod games;
mod level;
mod lockstep;
mod solution;
mod target;
mod values;

pub use arrays::{evaluate, losses};
pub use champion::Champion;
pub use duel::Duel;
pub use games::{PolicyCache, play_match, simulate, simulate_target, tally_games};
pub use level::Level;
pub use lockstep::Lockstep;
pub use solution::Solution;
pub use target::Chase;
pub use values::Rules;
