//! The exact distribution of a level's total, carried forward a turn at a time.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use crate::yatzy::game::card::Card;
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::plan::{BLANK, Planner};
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

/// One way in which a planned turn ends.
#[derive(Clone, Copy, Default)]
pub struct Exit {
    /// The card's place among those planned.
    pub from: u32,
    pub ending: u16,
    pub chance: f64,
}

/// A card, and the chance of holding it with each total from `first` up.
#[derive(Default)]
struct Holding {
    card: Card,
    first: usize,
    chances: Vec<f64>,
}

impl Level {
    /// The ways in which a turn of `game` can end from each of `cards`, card by card.
    pub(crate) fn exits<S: Simd>(
        &self,
        planner: &mut Planner<S>,
        game: &Rules,
        cards: &[Card],
    ) -> Result<Vec<Exit>> {
        let (simd, lanes) = (planner.turn.simd, S::f64s::LEN);
        let mut plans = vec![BLANK; lanes * game.rolls];
        let mut chances = memory::filled(game.endings.len(), S::f64s::splat(simd, 0.0))?;
        let mut exits = Vec::new();
        for (block, cards) in cards.chunks(lanes).enumerate() {
            let plans = &mut plans[..cards.len() * game.rolls];
            self.plan(simd, planner, cards, plans);
            planner.follow(simd, game, cards, plans, &mut chances);
            for (lane, card) in cards.iter().enumerate() {
                for ending in game.endings_in(card.open(game)) {
                    let chance = chances[ending][lane];
                    if chance > 0.0 {
                        let from = (block * lanes + lane) as u32;
                        memory::push(&mut exits, Exit { from, ending: ending as u16, chance })?;
                    }
                }
            }
        }
        Ok(exits)
    }

    /// How this level's games of `game` come out.
    pub fn distribution(&self, runner: &Runner, game: &Rules) -> Result<Distribution> {
        self.check_game(game)?;
        dispatch!(runner.isa.level, simd => carry_forward(simd, runner, self, game))
    }
}

fn carry_forward<S: Simd>(
    simd: S,
    runner: &Runner,
    level: &Level,
    game: &Rules,
) -> Result<Distribution> {
    let states = States::new(game)?;
    let turns = game.row_count();
    let mut result = Distribution { row_means: vec![0.0; turns], ..Distribution::default() };
    let mut holdings = vec![Holding { card: Card::default(), first: 0, chances: vec![1.0] }];
    for turn in 0..turns {
        let cards = memory::collect(holdings.iter().map(|holding| holding.card))?;
        let exits = runner.part(2 * turn..2 * turn + 1, 2 * turns).map_with(
            cards.chunks(SLICE),
            || Planner::new(simd, level.rules()),
            |planner, cards| level.exits(planner, game, cards),
        )?;
        let exits = || {
            let slices = exits.iter().zip((0..).step_by(SLICE));
            slices.flat_map(|(exits, first)| {
                exits.iter().map(move |&exit| Exit { from: first + exit.from, ..exit })
            })
        };
        result.count(game, &holdings, exits())?;

        let destination = |exit: &Exit| {
            states.number(
                cards[exit.from as usize].after(game, game.endings[usize::from(exit.ending)]).0,
            )
        };
        let (sorted, ends) = group_by_destination(exits, destination, states.len())?;
        let groups = memory::collect(
            ends.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]).map(
                |(number, ends)| (states.card(number), &sorted[ends[0] as usize..ends[1] as usize]),
            ),
        )?;
        let widths = groups.iter().map(|(_, exits)| span(game, &holdings, exits).len());
        memory::check_table(widths.sum::<usize>().saturating_mul(size_of::<f64>()))?;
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
            if card.after_step(game, step).1 > 0 {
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
    (
        from,
        from.first + usize::from(from.card.after(game, game.endings[usize::from(exit.ending)]).1),
    )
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
