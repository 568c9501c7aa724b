//! The multisets of up to six dice, numbered by size and then by their sorted faces.
//!
//! A smaller hand uses the first of them, so one numbering serves every size of hand.

use crate::dice::FACES;

/// The dice in the largest hand.
pub const MAX_DICE: usize = 6;
/// How many multisets the largest hand can keep: all those with fewer dice than it has.
pub const KEEPS: usize = of_size_below(MAX_DICE);
/// How many multisets there are of up to six dice.
pub const SETS: usize = of_size_below(MAX_DICE + 1);

type Counts = [u8; FACES];

/// A `for` over a range, which constant evaluation does not offer.
macro_rules! each {
    ($index:ident in $range:expr => $body:block) => {
        let mut $index = $range.start;
        while $index < $range.end {
            $body
            $index += 1;
        }
    };
}

const fn binomial(n: usize, k: usize) -> usize {
    if k == 0 {
        1
    } else if n == 0 {
        0
    } else {
        binomial(n - 1, k - 1) * n / k
    }
}

/// How many multisets have this many dice.
pub const fn of_size(size: usize) -> usize {
    binomial(size + FACES - 1, size)
}

pub const fn of_size_below(size: usize) -> usize {
    binomial(size + FACES - 1, FACES)
}

const fn size(counts: Counts) -> usize {
    let mut dice = 0;
    each!(face in 0..FACES => { dice += counts[face] as usize });
    dice
}

const fn number(counts: Counts) -> usize {
    let mut left = size(counts);
    let mut before = of_size_below(left);
    each!(face in 0..FACES - 1 => {
        // Count the sets with the same lower faces and more of this one, which sort earlier.
        left -= counts[face] as usize;
        let later_faces = FACES - 1 - face;
        before += binomial(left + later_faces - 1, later_faces);
    });
    before
}

/// For each set, how many of its dice show each face.
pub static COUNTS: [Counts; SETS] = {
    let mut sets = [[0; FACES]; SETS];
    each!(keep in 0..KEEPS => {
        each!(face in 0..FACES => {
            let mut counts = sets[keep];
            counts[face] += 1;
            sets[number(counts)] = counts;
        });
    });
    sets
};

/// The number of the first set of each size, and then the number of all the sets.
pub const FIRST_OF_SIZE: [usize; MAX_DICE + 2] = {
    let mut firsts = [0; MAX_DICE + 2];
    each!(size in 0..firsts.len() => { firsts[size] = of_size_below(size) });
    firsts
};

/// How many dice each set has.
pub static SIZES: [u8; SETS] = {
    let mut sizes = [0; SETS];
    each!(set in 0..SETS => { sizes[set] = size(COUNTS[set]) as u8 });
    sizes
};

/// Each keep with one more die, by that die's face.
pub static LARGER: [[u16; FACES]; KEEPS] = {
    let mut larger = [[0; FACES]; KEEPS];
    each!(keep in 0..KEEPS => {
        each!(face in 0..FACES => {
            let mut counts = COUNTS[keep];
            counts[face] += 1;
            larger[keep][face] = number(counts) as u16;
        });
    });
    larger
};

/// The distinct keeps that a set becomes when it loses one die.
pub struct Smaller {
    pub keeps: [u16; MAX_DICE],
    pub len: usize,
}

pub static SMALLER: [Smaller; SETS] = {
    let mut smaller = [const { Smaller { keeps: [0; MAX_DICE], len: 0 } }; SETS];
    each!(keep in 0..KEEPS => {
        each!(face in 0..FACES => {
            let entry = &mut smaller[LARGER[keep][face] as usize];
            entry.keeps[entry.len] = keep as u16;
            entry.len += 1;
        });
    });
    smaller
};

/// In how many orders each set's dice can fall.
pub static WAYS: [f64; SETS] = {
    let mut ways = [0.0; SETS];
    ways[0] = 1.0;
    each!(keep in 0..KEEPS => {
        each!(face in 0..FACES => { ways[LARGER[keep][face] as usize] += ways[keep] });
    });
    ways
};

/// By size and face, the set whose dice all show that face.
pub static ALIKE: [[u16; FACES]; MAX_DICE + 1] = {
    let mut sets = [[0; FACES]; MAX_DICE + 1];
    each!(size in 0..MAX_DICE => {
        each!(face in 0..FACES => { sets[size + 1][face] = LARGER[sets[size][face] as usize][face] });
    });
    sets
};

/// For each set whose dice are all alike, their face counted from 0.
pub static ALIKE_FACE: [Option<u8>; SETS] = {
    let mut faces = [None; SETS];
    each!(size in 1..MAX_DICE + 1 => {
        each!(face in 0..FACES => { faces[ALIKE[size][face] as usize] = Some(face as u8) });
    });
    faces
};

/// The keep with one more die, whose face is 1 to 6.
#[inline(always)]
pub const fn with_die(keep: usize, face: u8) -> usize {
    LARGER[keep][face as usize - 1] as usize
}
