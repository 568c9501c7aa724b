//! The solver against a naive one, on random tables that resemble no real game.

use std::collections::HashMap;
use std::sync::Arc;

use dicecore::yatzy::{Card, JokerTier, Rules, Solution, Tables};
use dicecore::{Error, Isa, Runner};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const ROWS: usize = 4;

fn random_tables(seed: u64) -> Tables {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut below = |limit: u32| (random.next_u32() % limit) as u16;
    let points =
        (0..ROWS).map(|_| std::array::from_fn(|_| below(4) * 3)).collect::<Vec<[u16; 252]>>();
    let tiers = std::array::from_fn(|_| {
        [1 << below(ROWS as u32), 0b1111]
            .map(|when_open: u16| {
                let points = (0..ROWS).map(|row| (when_open >> row & 1 == 1).then(|| below(4) * 3));
                JokerTier { when_open, points: points.collect() }
            })
            .to_vec()
    });
    let (threshold, rolls) = (1 + below(18), 1 + seed as usize % 4);
    Tables {
        points,
        upper_rows: 2,
        bonus: 20,
        threshold,
        rolls,
        alike_row: Some(3),
        extra: 900,
        tiers,
    }
}

/// Plain recursion over sorted dice.
struct Naive<'t> {
    tables: &'t Tables,
    rolls: Vec<Vec<u8>>,
    known: HashMap<(u16, u16, bool), f64>,
}

impl<'t> Naive<'t> {
    fn new(tables: &'t Tables) -> Self {
        let digits = |n: u32| [1296, 216, 36, 6, 1].map(|place| (n / place % 6) as u8).to_vec();
        let rolls = (0..7776).map(digits).filter(|dice| dice.is_sorted()).collect();
        Self { tables, rolls, known: HashMap::new() }
    }

    fn expected(&mut self, card: Card) -> f64 {
        let key = (card.filled, card.upper, card.armed);
        if card.filled == 0b1111 || self.known.contains_key(&key) {
            return self.known.get(&key).copied().unwrap_or(0.0);
        }
        let writes: Vec<_> =
            (0..self.rolls.len()).map(|roll| self.best_write(card, roll)).collect();
        let mut worths: HashMap<_, _> = self.rolls.iter().cloned().zip(writes.clone()).collect();
        for _ in 1..self.tables.rolls {
            let best = |(dice, &write): (&Vec<u8>, &f64)| {
                let keep = |hold: usize| {
                    (0..5).filter(|die| hold >> die & 1 == 1).map(|die| dice[die]).collect()
                };
                (
                    dice.clone(),
                    (0..31).map(|hold| mean(&mut worths, keep(hold))).fold(write, f64::max),
                )
            };
            worths = self.rolls.iter().zip(&writes).map(best).collect();
        }
        *self.known.entry(key).or_insert(mean(&mut worths, Vec::new()))
    }

    fn best_write(&mut self, card: Card, roll: usize) -> f64 {
        let (tables, dice) = (self.tables, &self.rolls[roll]);
        let further = dice[0] == dice[4] && card.filled & 0b1000 != 0;
        let tier = tables.tiers[usize::from(dice[0])]
            .iter()
            .find(|tier| tier.when_open & !card.filled != 0);
        let mut best = f64::MIN;
        for row in (0..ROWS).filter(|row| card.filled >> row & 1 == 0) {
            let offer =
                if further { tier.unwrap().points[row] } else { Some(tables.points[row][roll]) };
            let Some(points) = offer else { continue };
            let upper = card.upper + if row < tables.upper_rows { points } else { 0 };
            let bonus =
                if (card.upper + 1..=upper).contains(&tables.threshold) { tables.bonus } else { 0 };
            let extra = if further && card.armed { tables.extra } else { 0 };
            let after = Card {
                filled: card.filled | 1 << row,
                upper,
                armed: card.armed || (row == 3 && points > 0),
            };
            best = best.max(f64::from(points + bonus + extra) + self.expected(after));
        }
        best
    }
}

fn mean(worths: &mut HashMap<Vec<u8>, f64>, kept: Vec<u8>) -> f64 {
    if let Some(&worth) = worths.get(&kept) {
        return worth;
    }
    let with = |face| {
        let mut dice = [kept.as_slice(), &[face]].concat();
        dice.sort_unstable();
        mean(worths, dice)
    };
    let worth = (0..6).map(with).sum::<f64>() / 6.0;
    *worths.entry(kept).or_insert(worth)
}

#[test]
fn every_instruction_set_matches_a_naive_solver_with_the_same_bits() {
    for seed in 0..8 {
        let tables = random_tables(seed);
        let mut naive = Naive::new(&tables);
        naive.expected(Card::default());
        let rules = Arc::new(Rules::new(&tables).unwrap());
        let solve =
            |(isa, threads)| Solution::new(&Runner::new(isa, threads), rules.clone()).unwrap();
        let solutions: Vec<_> = Isa::available().zip(1..).map(solve).collect();
        for (&(filled, upper, armed), &expected) in &naive.known {
            let card = Card { filled, upper, armed };
            let values: Vec<_> =
                solutions.iter().map(|solution| solution.expected(card).unwrap()).collect();
            assert!(
                (values[0] - expected).abs() < 1e-11,
                "seed {seed}, {card:?}: {values:?} for {expected}"
            );
            assert!(values.iter().all(|value| value.to_bits() == values[0].to_bits()));
        }
    }
}

#[test]
fn tiers_that_strand_five_alike_are_refused() {
    let mut tables = random_tables(0);
    tables.tiers[2].pop();
    assert!(matches!(Rules::new(&tables), Err(Error::Invalid(reason)) if reason.contains("tiers")));
}

#[test]
fn a_card_that_play_cannot_reach_is_refused() {
    let rules = Arc::new(Rules::new(&Tables { threshold: 15, ..random_tables(0) }).unwrap());
    let solution = Solution::new(&Runner::new(Isa::best(), 1), rules).unwrap();
    for (filled, upper, armed) in [(0b1_0000, 0, false), (0b1, 2, false), (0b1, 3, true)] {
        assert!(matches!(solution.expected(Card { filled, upper, armed }), Err(Error::Invalid(_))));
    }
}
