//! The exact distribution of a level's total, carried forward a turn at a time.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::flow::{Exit, Flow};
use crate::yatzy::search::planner::Planner;
use crate::{Result, Runner, memory};

/// Cards in one thread's slice of the work.
const SLICE: usize = 256;

/// How a level's games come out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Distribution {
    /// The chance of each total, from 0 up.
    pub pmf: Vec<f64>,
    /// The mean points in each row.
    pub row_means: Vec<f64>,
    /// The chance of the upper bonus.
    pub bonus_chance: f64,
    /// The mean of the payments for further five alike.
    pub extra_mean: f64,
}

/// A card, and the chance of holding it with each total from `first` up.
#[derive(Default)]
struct Holding {
    card: Card,
    first: usize,
    chances: Vec<f64>,
}

impl Distribution {
    /// About the most bytes that working one out from `start` takes at a time.
    pub fn bytes_needed(game: &Rules, start: Card) -> Result<usize> {
        let states = States::new(game, start)?;
        let (cards, stands_for) = states.sample();
        let mut by_turn = vec![0; game.row_count() + 2];
        for card in cards {
            // Play reaches about half of the cards and of the totals that the rules allow.
            let totals = usize::from(card.most_gained_since(game, start));
            let exits =
                game.endings_in(card.writable(game)).count() * (1 + usize::from(card.saved_rolls));
            by_turn[card.turns_left(game)] +=
                (totals * size_of::<f64>() + exits * size_of::<Exit>()) / 2;
        }
        let peak = by_turn.windows(2).map(|turns| turns[0] + turns[1]).max().unwrap_or(0);
        Ok((peak as f64 * stands_for) as usize + states.len() * size_of::<u32>())
    }
}

impl Level {
    /// How this level's games of `game` come out from `start`. The means count what is to come.
    pub fn distribution(&self, runner: &Runner, game: &Rules, start: Seat) -> Result<Distribution> {
        self.check_game(game, start.card)?;
        dispatch!(runner.isa.level, simd => carry_forward(simd, runner, self, game, start))
    }
}

fn carry_forward<S: Simd>(
    simd: S,
    runner: &Runner,
    level: &Level,
    game: &Rules,
    start: Seat,
) -> Result<Distribution> {
    let states = States::new(game, start.card)?;
    let turns = start.card.turns_left(game);
    let mut result =
        Distribution { row_means: vec![0.0; game.row_count()], ..Distribution::default() };
    let mut holdings =
        vec![Holding { card: start.card, first: start.total.into(), chances: vec![1.0] }];
    for turn in 0..turns {
        let cards = memory::collect(holdings.iter().map(|holding| holding.card))?;
        let exits = runner.part(2 * turn..2 * turn + 1, 2 * turns).map_with(
            cards.chunks(SLICE),
            || Ok((Planner::new(simd, level.rules())?, Flow::new(simd, game)?)),
            |(planner, flow), cards| level.exits(planner, flow, cards),
        )?;
        let exits = || {
            let slices = exits.iter().zip((0..).step_by(SLICE));
            slices.flat_map(|(exits, first)| {
                exits.iter().map(move |&exit| Exit { from: first + exit.from, ..exit })
            })
        };
        result.count(game, &holdings, exits())?;

        let destination =
            |exit: &Exit| states.number(exit.after(game, cards[exit.from as usize]).0);
        let (sorted, ends) = group_by_destination(exits, destination, states.len())?;
        let groups = memory::collect(
            ends.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]).map(
                |(number, ends)| (states.card(number), &sorted[ends[0] as usize..ends[1] as usize]),
            ),
        )?;
        let slices = runner.part(2 * turn + 1..2 * turn + 2, 2 * turns).map_with(
            groups.chunks(SLICE),
            || Ok(()),
            |(), groups| {
                groups
                    .iter()
                    .map(|&(card, exits)| merge(simd, game, &holdings, card, exits))
                    .collect()
            },
        )?;
        holdings = memory::collect(slices.into_iter().flat_map(|slice: Vec<Holding>| slice))?;
    }
    for holding in holdings {
        result.pmf.resize(result.pmf.len().max(holding.first + holding.chances.len()), 0.0);
        for (total, chance) in result.pmf[holding.first..].iter_mut().zip(holding.chances) {
            *total += chance;
        }
    }
    Ok(result)
}

impl Distribution {
    /// Adds one turn's part of the means.
    fn count(
        &mut self,
        game: &Rules,
        holdings: &[Holding],
        exits: impl Iterator<Item = Exit>,
    ) -> Result<()> {
        let masses =
            memory::collect(holdings.iter().map(|holding| holding.chances.iter().sum::<f64>()))?;
        for exit in exits {
            let (card, chance) =
                (holdings[exit.from as usize].card, masses[exit.from as usize] * exit.chance);
            let ending = game.endings[usize::from(exit.ending)];
            let step = game.steps[usize::from(ending.step)];
            self.row_means[usize::from(step.row)] += chance * f64::from(ending.points);
            if game.bonus(card.upper) == 0 && card.after_step(game, step).1 > 0 {
                self.bonus_chance += chance;
            }
            if card.armed {
                self.extra_mean += chance * f64::from(ending.extra);
            }
        }
        Ok(())
    }
}

/// A counting sort. The exits to card `n` come out between `ends[n]` and `ends[n + 1]`.
fn group_by_destination<I: Iterator<Item = Exit>>(
    exits: impl Fn() -> I,
    destination: impl Fn(&Exit) -> usize,
    cards: usize,
) -> Result<(Vec<Exit>, Vec<u32>)> {
    let mut ends = memory::filled(cards + 1, 0_u32)?;
    exits().for_each(|exit| ends[destination(&exit) + 1] += 1);
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    let mut sorted = memory::filled(total as usize, Exit::default())?;
    exits().for_each(|exit| {
        let end = &mut ends[destination(&exit) + 1];
        sorted[*end as usize] = exit;
        *end += 1;
    });
    Ok((sorted, ends))
}

/// The holding that an exit leaves from, and the lowest total that it arrives with.
#[inline(always)]
fn arrival<'h>(game: &Rules, holdings: &'h [Holding], exit: &Exit) -> (&'h Holding, usize) {
    let from = &holdings[exit.from as usize];
    (from, from.first + usize::from(exit.after(game, from.card).1))
}

/// The totals that the exits arrive with.
fn span(game: &Rules, holdings: &[Holding], exits: &[Exit]) -> std::ops::Range<usize> {
    let (low, high) = exits.iter().fold((usize::MAX, 0), |(low, high), exit| {
        let (from, first) = arrival(game, holdings, exit);
        (low.min(first), high.max(first + from.chances.len()))
    });
    low..high
}

#[simd]
fn merge<S: Simd>(
    _: S,
    game: &Rules,
    holdings: &[Holding],
    card: Card,
    exits: &[Exit],
) -> Result<Holding> {
    let totals = span(game, holdings, exits);
    let mut chances = memory::filled(totals.len(), 0.0)?;
    for exit in exits {
        let (from, first) = arrival(game, holdings, exit);
        for (sum, chance) in chances[first - totals.start..].iter_mut().zip(&from.chances) {
            *sum += exit.chance * chance;
        }
    }
    Ok(Holding { card, first: totals.start, chances })
}
