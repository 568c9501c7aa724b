//! The Drop Dead kernels and convolution against naive versions, on random tables.

use dicecore::dice::Key;
use dicecore::dropdead::{Outcome, Rules, Stopping, Tables};
use dicecore::{Isa, Runner, convolve};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

struct Random(ChaCha8Rng);

impl Random {
    fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(1))
    }

    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn chances(&mut self, count: usize) -> Vec<f64> {
        (0..count).map(|_| self.below(1001) as f64 / 1000.0).collect()
    }

    /// Each is true `tenths` times in ten.
    fn flags(&mut self, count: usize, tenths: usize) -> Vec<bool> {
        (0..count).map(|_| self.below(10) < tenths).collect()
    }

    fn tables(&mut self, dice: usize, with_banks: bool) -> Tables {
        let mut kills: [bool; 6] = self.flags(6, 2).try_into().unwrap();
        kills[self.below(6)] = true;
        Tables {
            kills,
            scores: self.flags(dice + 1, 7),
            may_bank: self.flags(dice + 1, if with_banks { 5 } else { 0 }),
            forfeits: self.flags(dice + 1, if with_banks { 2 } else { 0 }),
            bank_from: (0..=dice).map(|_| self.below(300) as u16).collect(),
        }
    }

    fn throws(&mut self, hand: usize) -> Vec<Vec<Outcome>> {
        let mut outcome = |thrown| {
            let dice_left = self.below(thrown + 1);
            let points = (self.below(9) + usize::from(dice_left == thrown)) as u8;
            Outcome { chance: 0.25, points, dice_left, may_bank: self.below(2) == 0 }
        };
        (1..=hand).map(|thrown| (0..4).map(|_| outcome(thrown)).collect()).collect()
    }
}

fn naive_turn(tables: &Tables, key: &Key, game: u64) -> i32 {
    let mut rolls = (0..).map(|number| key.roll(game, number));
    let (mut alive, mut score) = (tables.scores.len() - 1, 0);
    while alive > 0 {
        let faces = rolls.by_ref().flatten().take(alive);
        let survivors: Vec<_> = faces.filter(|&face| !tables.kills[face as usize - 1]).collect();
        let dead = alive - survivors.len();
        alive = survivors.len();
        if tables.scores[dead] {
            score += survivors.into_iter().map(i32::from).sum::<i32>();
        }
        if tables.forfeits[alive] {
            score = 0;
        }
        if tables.may_bank[dead] && score >= tables.bank_from[alive].into() {
            break;
        }
    }
    score
}

#[test]
fn simulated_turns_match_a_naive_game() {
    let mut random = Random::new();
    for case in 0..80 {
        let tables = random.tables(1 + case % 10, case >= 40);
        let key = Key::new([case as u8; 32]);
        // Some runs span several slices; some cross a carry in the game's number, or end at the last.
        let count = if case % 13 == 4 { 20_000 } else { 1 + random.below(400) };
        let start = [0, (1 << 32) - 100, u64::MAX - (count as u64 - 1)][case % 3];
        let expected: Vec<_> =
            (0..count as u64).map(|turn| naive_turn(&tables, &key, start + turn)).collect();
        for isa in Isa::available() {
            let mut scores = vec![-1; count];
            let rules = Rules::new(&tables).unwrap();
            rules.simulate(&Runner::new(isa, 2), &key, start, &mut scores).unwrap();
            assert!(scores == expected, "{} on {tables:?}", isa.name());
        }
    }
}

/// The share and the chance of a draw on throwing, by plain recursion. `ends` has them by score.
fn naive_throw(throws: &[Vec<Outcome>], ends: &[[f64; 2]], dice: usize, score: usize) -> [f64; 2] {
    if score >= ends.len() - 1 {
        return ends[ends.len() - 1];
    }
    if dice == 0 {
        return ends[0];
    }
    throws[dice - 1].iter().fold([0.0; 2], |sum, outcome| {
        let score = (score + usize::from(outcome.points)).min(ends.len() - 1);
        let throw = naive_throw(throws, ends, outcome.dice_left, score);
        let banks = outcome.may_bank && outcome.dice_left > 0 && ends[score][0] >= throw[0];
        let value = if banks { ends[score] } else { throw };
        [0, 1].map(|figure| sum[figure] + outcome.chance * value[figure])
    })
}

#[test]
fn stopping_matches_plain_recursion() {
    let mut random = Random::new();
    for case in 0..40 {
        let (hand, depth, leads) = (1 + case % 4, random.below(14), 1 + random.below(30));
        let throws = random.throws(hand);
        let stopping = Stopping::new(&throws).unwrap();
        let after: Vec<[f64; 2]> =
            (0..leads).map(|_| random.chances(2).try_into().unwrap()).collect();
        let ends = |lead: usize| -> Vec<_> {
            (lead..=lead + depth).map(|lead| after[lead.min(leads - 1)]).collect()
        };
        let expected: Vec<_> =
            (0..leads).map(|lead| naive_throw(&throws, &ends(lead), hand, 0)).collect();
        for isa in Isa::available() {
            let mut before = vec![[0.0; 2]; leads];
            stopping.openings(&Runner::new(isa, 2), depth, &after, &mut before).unwrap();
            assert_eq!(before, expected, "{}", isa.name());
        }
        let banked: Vec<_> = ends(0).iter().map(|[share, _]| *share).collect();
        assert_eq!(stopping.throwing_on(&banked, banked[0]).unwrap()[hand - 1], expected[0][0]);
    }
}

#[test]
fn a_convolution_has_the_bits_of_a_double_loop() {
    let mut random = Random::new();
    for (rows, columns) in [(1, 1), (3, 50), (50, 3), (1, 2048), (700, 4500), (4500, 700)] {
        let (first, second) = (random.chances(rows), random.chances(columns));
        let mut expected = vec![0.0; rows + columns - 1];
        for (i, a) in first.iter().enumerate() {
            for (j, b) in second.iter().enumerate() {
                expected[i + j] += a * b;
            }
        }
        for isa in Isa::available() {
            let mut sums = vec![f64::NAN; expected.len()];
            convolve(&Runner::new(isa, 2), &first, &second, &mut sums).unwrap();
            assert!(sums == expected, "{} on {rows} by {columns}", isa.name());
        }
    }
}
