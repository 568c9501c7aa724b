//! The dice stream: each roll is a function of the key, the game and the roll's number alone.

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
/// The ways in which one roll can fall, the order of the dice counted.
pub const OUTCOMES: usize = FACES.pow(DICE as u32);

/// One roll as a number below [`OUTCOMES`], whose base-6 digits are the faces less one.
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
