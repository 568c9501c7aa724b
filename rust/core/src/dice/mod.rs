//! The dice stream: each roll is a function of the key, the game and the roll's number alone.

mod bulk;
mod chacha;
pub(crate) mod fraction;
mod stream;

pub use stream::Key;
pub(crate) use stream::{Numbers, Outcome, ROLLS_PER_BLOCK, faces_of};

/// The dice in one roll.
pub const DICE: usize = 5;
/// The faces of a die.
pub const FACES: usize = 6;
/// The ways in which one roll can fall, the order of the dice counted.
pub const OUTCOMES: usize = FACES.pow(DICE as u32);
