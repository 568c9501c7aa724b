mod arrays;
mod champion;
mod duel;
mod games;
mod level;
mod solution;
mod target;
mod values;

pub use arrays::{deal, evaluate, play_actions};
pub use champion::Champion;
pub use duel::Duel;
pub use games::{play_match, simulate, tally_games};
pub use level::Level;
pub use solution::Solution;
pub use target::Chase;
pub use values::Rules;
