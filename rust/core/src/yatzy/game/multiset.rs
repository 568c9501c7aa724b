//! The multisets of up to five dice, numbered by size and then by their sorted faces.
//!
//! Those of fewer than five dice are the *keeps* and come first; the rest are the *rolls*.

use crate::dice::fraction::{self, Fraction};
use crate::dice::{DICE, FACES, OUTCOMES, Outcome, faces_of};

/// The multisets of fewer than five dice.
pub const KEEPS: usize = of_size_below(DICE);
/// The multisets of five dice.
pub const ROLLS: usize = SETS - KEEPS;
pub const SETS: usize = of_size_below(DICE + 1);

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
        // The sets that agree so far and hold more of this face come first.
        left -= counts[face] as usize;
        let later_faces = FACES - 1 - face;
        before += binomial(left + later_faces - 1, later_faces);
    });
    before
}

const COUNTS: [Counts; SETS] = {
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

/// How many dice each keep has.
pub static KEPT_DICE: [u8; KEEPS] = {
    let mut sizes = [0; KEEPS];
    each!(keep in 0..KEEPS => { sizes[keep] = size(COUNTS[keep]) as u8 });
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
    pub keeps: [u8; DICE],
    pub len: usize,
}

pub static SMALLER: [Smaller; SETS] = {
    let mut smaller = [const { Smaller { keeps: [0; DICE], len: 0 } }; SETS];
    each!(keep in 0..KEEPS => {
        each!(face in 0..FACES => {
            let entry = &mut smaller[LARGER[keep][face] as usize];
            entry.keeps[entry.len] = keep as u8;
            entry.len += 1;
        });
    });
    smaller
};

/// In how many of the ordered outcomes each roll falls.
pub static WAYS: [f64; ROLLS] = {
    let mut ways = [0.0; ROLLS];
    each!(outcome in 0..OUTCOMES => { ways[LANDINGS.rolls[outcome] as usize] += 1.0 });
    ways
};

/// The roll of five alike, for each face.
pub const ALIKE: [usize; FACES] = {
    let mut rolls = [0; FACES];
    each!(face in 0..FACES => {
        let mut counts = [0; FACES];
        counts[face] = DICE as u8;
        rolls[face] = number(counts) - KEEPS;
    });
    rolls
};

/// The keep with one more die, whose face is 1 to 6.
#[inline(always)]
pub const fn with_die(keep: usize, face: u8) -> usize {
    LARGER[keep][face as usize - 1] as usize
}

/// The roll that dice with faces 1 to 6 make.
#[inline(always)]
pub fn roll_of(dice: [u8; DICE]) -> usize {
    dice.into_iter().fold(0, with_die) - KEEPS
}

/// A roll's dice, sorted.
pub fn dice_of(roll: usize) -> [u8; DICE] {
    let mut faces = (1..)
        .zip(COUNTS[KEEPS + roll])
        .flat_map(|(face, count)| std::iter::repeat_n(face, count.into()));
    std::array::from_fn(|_| faces.next().unwrap_or_default())
}

const fn ways_to_throw(keep: usize) -> usize {
    FACES.pow((DICE - size(COUNTS[keep])) as u32)
}

const LANDING_COUNT: usize = {
    let mut count = 0;
    each!(keep in 0..KEEPS => { count += ways_to_throw(keep) });
    count
};

/// For each keep, the roll that every way of throwing the other dice leads to.
struct Landings {
    first: [u32; KEEPS],
    ways: [u16; KEEPS],
    rolls: [u8; LANDING_COUNT],
}

static LANDINGS: Landings = {
    let mut table = Landings { first: [0; KEEPS], ways: [0; KEEPS], rolls: [0; LANDING_COUNT] };
    let mut first = 0;
    each!(keep in 0..KEEPS => {
        let (ways, kept) = (ways_to_throw(keep), size(COUNTS[keep]));
        (table.first[keep], table.ways[keep]) = (first as u32, ways as u16);
        each!(way in 0..ways => {
            let faces = faces_of(way as Outcome);
            let mut set = keep;
            each!(die in kept..DICE => { set = with_die(set, faces[die]) });
            table.rolls[first + way] = (set - KEEPS) as u8;
        });
        first += ways;
    });
    table
};

/// The roll that a keep becomes when the other dice take the first faces of `thrown`.
#[inline(always)]
pub fn land(keep: usize, thrown: Fraction) -> u8 {
    let way = fraction::whole(thrown, LANDINGS.ways[keep]);
    LANDINGS.rolls[LANDINGS.first[keep] as usize + usize::from(way)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rolls_are_numbered_by_their_sorted_faces() {
        let dice: Vec<_> = (0..ROLLS).map(dice_of).collect();
        assert_eq!((KEEPS, dice.len()), (210, 252));
        assert!(dice.is_sorted_by(|a, b| a < b));
        assert!(dice.into_iter().map(roll_of).eq(0..ROLLS));
    }

    #[test]
    fn a_keep_takes_the_first_faces_of_a_roll() {
        let keep = with_die(with_die(0, 6), 2);
        for outcome in 0..OUTCOMES as Outcome {
            let [a, b, c, ..] = faces_of(outcome);
            assert_eq!(usize::from(land(keep, fraction::of(outcome))), roll_of([2, 6, a, b, c]));
        }
    }
}
