//! The dice that a game is played with.
//!
//! Order does not matter, so dice on the table are a multiset of faces. A *roll* is a multiset of
//! all the dice, and a *keep* is a multiset of fewer.

use super::multiset::{ALIKE, ALIKE_FACE, COUNTS, FIRST_OF_SIZE, MAX_DICE, WAYS, with_die};
use crate::dice::{DICE, FACES};

/// The faces on the table, followed by zeros in a hand of fewer than six.
pub type Faces = [u8; MAX_DICE];

/// How many dice a game has, and how many distinct keeps and rolls they make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hand {
    dice: usize,
    keeps: usize,
    rolls: usize,
}

impl Hand {
    pub fn new(dice: usize) -> Self {
        let keeps = FIRST_OF_SIZE[dice];
        Self { dice, keeps, rolls: FIRST_OF_SIZE[dice + 1] - keeps }
    }

    #[inline(always)]
    pub fn dice(self) -> usize {
        self.dice
    }

    #[inline(always)]
    pub fn keeps(self) -> usize {
        self.keeps
    }

    #[inline(always)]
    pub fn rolls(self) -> usize {
        self.rolls
    }

    /// How many ways there are to choose which dice to hold. Holding them all is not a move.
    #[inline(always)]
    pub fn holds(self) -> usize {
        (1 << self.dice) - 1
    }

    /// How many ways the dice can fall if their order counts.
    #[inline(always)]
    pub fn ordered_rolls(self) -> f64 {
        FACES.pow(self.dice as u32) as f64
    }

    /// For each roll, how many of the [`Self::ordered_rolls`] make it.
    #[inline(always)]
    pub fn ways(self) -> &'static [f64] {
        &WAYS[self.keeps..][..self.rolls]
    }

    /// Whether throwing all the dice takes two rolls of the dice stream, which gives five at a time.
    #[inline(always)]
    pub fn is_wider_than_the_stream(self) -> bool {
        self.dice > DICE
    }

    /// The roll in which all the dice are alike, for each face.
    #[inline(always)]
    pub fn alike_rolls(self) -> [usize; FACES] {
        ALIKE[self.dice].map(|set| usize::from(set) - self.keeps)
    }

    /// If the dice of a roll are all alike, their face counted from 0.
    #[inline(always)]
    pub fn alike_face(self, roll: usize) -> Option<usize> {
        ALIKE_FACE[self.keeps + roll].map(usize::from)
    }

    /// The number of the roll with these faces, which are 1 to 6.
    #[inline(always)]
    pub fn roll_of(self, faces: Faces) -> usize {
        faces[..self.dice].iter().copied().fold(0, with_die) - self.keeps
    }

    /// A roll's faces, sorted.
    pub fn faces_of(self, roll: usize) -> Faces {
        let mut faces = (1..)
            .zip(COUNTS[self.keeps + roll])
            .flat_map(|(face, count)| std::iter::repeat_n(face, count.into()));
        std::array::from_fn(|_| faces.next().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_are_numbered_by_their_sorted_faces() {
        for (dice, keeps, rolls) in [(3, 28, 56), (4, 84, 126), (5, 210, 252), (6, 462, 462)] {
            let hand = Hand::new(dice);
            assert_eq!((hand.keeps(), hand.rolls()), (keeps, rolls));
            let faces: Vec<_> = (0..rolls).map(|roll| hand.faces_of(roll)).collect();
            assert!(faces.is_sorted_by(|a, b| a < b));
            assert!(faces.into_iter().map(|faces| hand.roll_of(faces)).eq(0..rolls));
            assert_eq!(hand.ways().iter().sum::<f64>(), hand.ordered_rolls());
        }
    }
}
