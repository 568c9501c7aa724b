//! The dice stream. A roll depends only on the key, the game's number and the roll's number.

mod bulk;
mod chacha;
pub(crate) mod fraction;
mod stream;

pub use stream::{Key, Rolls};
pub(crate) use stream::{Numbers, ROLLS_PER_BLOCK};

/// The dice in one roll.
pub const DICE: usize = 5;
/// The faces of a die.
pub const FACES: usize = 6;
/// The number of ways in which one roll can fall, counting the order of the dice.
pub const OUTCOMES: usize = FACES.pow(DICE as u32);

/// One roll as a number below [`OUTCOMES`]. Its digits in base 6 are the faces minus one.
pub(crate) type Outcome = u16;

pub(crate) const fn faces_of(outcome: Outcome) -> [u8; DICE] {
    let mut faces = [0; DICE];
    let mut digits = outcome as usize;
    let mut die = DICE;
    while die > 0 {
        die -= 1;
        faces[die] = (digits % FACES) as u8 + 1;
        digits /= FACES;
    }
    faces
}
