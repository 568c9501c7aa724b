//! A dense numbering of the cards that play can reach and that differ in what is to come.
//!
//! A card is an upper half and a lower half, and its number is `lower * uppers + upper`. Both
//! halves are listed fullest first, so that every write leads to a lower number. Upper totals
//! are one state if the same writes earn the bonus from them: with only Sixes open, 57 to 62 are.
//! Those that have earned the bonus or can no longer reach it are the *settled* state.

use std::cmp::Reverse;
use std::ops::Range;

use super::card::Card;
use super::rows::{Rows, rows_in};
use super::rules::Rules;
use crate::error::ensure;
use crate::{Result, memory};

/// The most lanes in a vector; layers of upper halves are padded to a multiple of it.
pub const MAX_LANES: usize = 8;
const UNREACHABLE: u32 = u32::MAX;

/// One half of every card.
pub struct Halves {
    pub cards: Vec<Card>,
    /// The runs of `cards` with equally many rows filled, which do not depend on each other.
    pub layers: Vec<Range<usize>>,
    numbers: Vec<u32>,
}

pub struct States {
    pub uppers: Halves,
    pub lowers: Halves,
    upper_rows: usize,
    threshold: u16,
}

impl Halves {
    fn new(
        mut cards: Vec<Card>,
        pad_to: usize,
        keys: usize,
        key: impl Fn(Card) -> usize,
    ) -> Result<Self> {
        cards.sort_unstable_by_key(|&card| (Reverse(card.filled.count_ones()), key(card)));
        let mut halves = Self {
            cards: Vec::new(),
            layers: Vec::new(),
            numbers: memory::filled(keys, UNREACHABLE)?,
        };
        for layer in cards.chunk_by(|a, b| a.filled.count_ones() == b.filled.count_ones()) {
            let start = halves.cards.len();
            for &card in layer {
                halves.numbers[key(card)] = halves.cards.len() as u32;
                memory::push(&mut halves.cards, card)?;
            }
            let end = halves.cards.len().next_multiple_of(pad_to);
            memory::resize(&mut halves.cards, end, layer[0])?;
            halves.layers.push(start..end);
        }
        Ok(halves)
    }
}

impl States {
    pub fn new(rules: &Rules) -> Result<Self> {
        let (upper_rows, threshold) = (rules.upper_rows, rules.threshold);
        Ok(Self {
            uppers: upper_halves(rules)?,
            lowers: lower_halves(rules)?,
            upper_rows,
            threshold,
        })
    }

    pub fn len(&self) -> usize {
        self.lowers.cards.len() * self.uppers.cards.len()
    }

    #[inline(always)]
    pub fn upper_number(&self, card: Card) -> usize {
        self.uppers.numbers[upper_key(card, self.upper_rows, self.threshold)] as usize
    }

    #[inline(always)]
    pub fn lower_number(&self, card: Card) -> usize {
        self.lowers.numbers[lower_key(card, self.upper_rows)] as usize
    }

    /// The number of a card that play has reached, or that has passed [`Self::check`].
    #[inline(always)]
    pub fn number(&self, card: Card) -> usize {
        self.lower_number(card) * self.uppers.cards.len() + self.upper_number(card)
    }

    /// The card that stands for all those with this number.
    #[inline(always)]
    pub fn card(&self, number: usize) -> Card {
        let uppers = &self.uppers.cards;
        let (lower, upper) =
            (self.lowers.cards[number / uppers.len()], uppers[number % uppers.len()]);
        Card { filled: lower.filled | upper.filled, upper: upper.upper, armed: lower.armed }
    }

    /// Refuses a card that no play can reach.
    #[inline]
    pub fn check(&self, card: Card) -> Result<()> {
        let lower = self.lowers.numbers.get(lower_key(card, self.upper_rows));
        ensure!(lower.is_some(), "the card has a row that the rules lack");
        ensure!(
            lower != Some(&UNREACHABLE),
            "a card is armed only by points in the row for five alike"
        );
        let upper = self.upper_number(card) as u32;
        ensure!(upper != UNREACHABLE, "the filled upper rows cannot add up to {}", card.upper);
        Ok(())
    }

    /// The distinct cards with this many rows filled, in order of number.
    pub fn layer(&self, filled: usize) -> Result<Vec<Card>> {
        let numbers = self.lowers.cards.iter().enumerate().flat_map(|(lower, half)| {
            let upper_filled = filled.checked_sub(half.filled.count_ones() as usize);
            let layer = upper_filled.and_then(|count| self.uppers.layers.iter().rev().nth(count));
            layer
                .cloned()
                .unwrap_or_default()
                .map(move |upper| lower * self.uppers.cards.len() + upper)
        });
        // Padding repeats a card, under a number that is not its own.
        let own = numbers.filter(|&number| self.number(self.card(number)) == number);
        memory::collect(own.map(|number| self.card(number)))
    }
}

#[inline(always)]
fn upper_key(card: Card, upper_rows: usize, threshold: u16) -> usize {
    let filled = usize::from(card.filled) & ((1 << upper_rows) - 1);
    filled * (usize::from(threshold) + 1) + usize::from(card.upper.min(threshold))
}

#[inline(always)]
fn lower_key(card: Card, upper_rows: usize) -> usize {
    usize::from(card.filled) >> upper_rows << 1 | usize::from(card.armed)
}

fn lower_halves(rules: &Rules) -> Result<Halves> {
    let masks = 1_usize << (rules.rows.len() - rules.upper_rows);
    let cards = (0..masks * 2).map(|key| Card {
        filled: (key >> 1 << rules.upper_rows) as Rows,
        upper: 0,
        armed: key & 1 == 1,
    });
    let possible =
        cards.filter(|card| !card.armed || (rules.extra > 0 && card.filled & rules.alike_row != 0));
    Halves::new(memory::collect(possible)?, 1, masks * 2, |card| lower_key(card, rules.upper_rows))
}

fn upper_halves(rules: &Rules) -> Result<Halves> {
    let (all, threshold): (Rows, _) = ((1 << rules.upper_rows) - 1, rules.threshold);
    let key = |card| upper_key(card, rules.upper_rows, threshold);

    // Each half that play can reach, with the one that stands for it.
    let mut reached = Vec::new();
    for filled in 0..=all {
        let half = |upper| Card { filled, upper, armed: false };
        let gains = upper_sums(rules, all & !filled, Some(0));
        let least_enough = |upper| gains.partition_point(|&gain| upper + gain < threshold);
        let uppers = upper_sums(rules, filled, None);
        for alike in uppers.chunk_by(|&a, &b| least_enough(a) == least_enough(b)) {
            let state = if least_enough(alike[0]) < gains.len() { alike[0] } else { threshold };
            reached.extend(alike.iter().map(|&upper| (half(upper), half(state))));
        }
    }

    let mut distinct: Vec<_> = reached.iter().map(|&(_, state)| state).collect();
    distinct.sort_unstable_by_key(|&card| key(card));
    distinct.dedup();
    let keys = (usize::from(all) + 1) * (usize::from(threshold) + 1);
    let mut halves = Halves::new(distinct, MAX_LANES, keys, key)?;
    for (card, state) in reached {
        halves.numbers[key(card)] = halves.numbers[key(state)];
    }
    Ok(halves)
}

/// What some upper rows can add up to, in order and as far as the threshold. A row that may still
/// be `unwritten` can also count that much.
fn upper_sums(rules: &Rules, rows: Rows, unwritten: Option<u16>) -> Vec<u16> {
    rows_in(rows).fold(vec![0], |sums, row| {
        let steps = &rules.steps[rules.rows[row].steps.clone()];
        let mut possible = vec![false; usize::from(rules.threshold) + 1];
        for points in steps.iter().map(|step| step.upper).chain(unwritten) {
            for sum in &sums {
                possible[usize::from((sum + points).min(rules.threshold))] = true;
            }
        }
        (0..=rules.threshold).filter(|&sum| possible[usize::from(sum)]).collect()
    })
}
