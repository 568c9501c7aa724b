mod arrays;
mod games;
mod players;
mod values;

pub use arrays::{deal, evaluate, play_actions};
pub use games::{play_match, simulate};
pub use players::{Champion, Chase, Level, Solution};
pub use values::Rules;
