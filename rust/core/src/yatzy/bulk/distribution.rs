//! The exact distribution of a level's total, carried forward a turn at a time.

use fearless_simd::{dispatch, prelude::*};
use fearless_simd_macros::simd;

use super::forward::{Parts, SLICE, exits_of};
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::states::States;
use crate::yatzy::players::level::Level;
use crate::yatzy::search::flow::Exit;
use crate::{Result, Runner, memory};

/// How a level's games come out.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Distribution {
    /// The chance of each total, from 0 up.
    pub pmf: Vec<f64>,
    /// The chance of each number of further five alike that are still to be paid, from 0 up.
    pub extras: Vec<f64>,
    /// Where the points to come come from.
    pub parts: Parts,
}

/// A card, and the chances of holding it.
#[derive(Default)]
struct Holding {
    card: Card,
    /// The least total that it is held with.
    first: u16,
    /// Where `chances` goes over from the totals to the payments.
    totals: u16,
    /// The chance with each total from `first` up, and then with each number of extra payments.
    chances: Box<[f64]>,
}

/// An exit, as the card that it leads to sees it.
#[derive(Clone, Copy, Default)]
struct Arrival {
    from: u32,
    /// The least total that it arrives with.
    first: u16,
    is_extra: bool,
    chance: f64,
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
    /// How this level's games of `game` come out from `start`.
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
    let mut result = Distribution { parts: Parts::new(game), ..Distribution::default() };
    let mut holdings =
        vec![Holding { card: start.card, first: start.total, totals: 1, chances: [1.0; 2].into() }];
    for turn in 0..turns {
        let [planning, merging] =
            [2 * turn, 2 * turn + 1].map(|half| runner.part(half..half + 1, 2 * turns));
        let cards = memory::collect(holdings.iter().map(|holding| holding.card))?;
        let exits = exits_of(simd, &planning, level, game, &cards)?;
        for exits in exits.iter().flat_map(|exits| exits.chunk_by(|a, b| a.from == b.from)) {
            let holding = &holdings[exits[0].from as usize];
            let held = holding.by_extras().iter().sum();
            exits.iter().for_each(|&exit| result.parts.count(game, holding.card, held, exit));
        }
        let (arrivals, ends) = group_by_destination(game, &states, &holdings, exits)?;
        let groups = memory::collect(
            ends.windows(2).enumerate().filter(|(_, ends)| ends[0] < ends[1]).map(
                |(number, ends)| {
                    (states.card(number), &arrivals[ends[0] as usize..ends[1] as usize])
                },
            ),
        )?;
        let mut next = memory::collect(groups.iter().map(|_| Holding::default()))?;
        merging.for_each(groups.chunks(SLICE).zip(next.chunks_mut(SLICE)), |(groups, next)| {
            for (&(card, arrivals), holding) in groups.iter().zip(next) {
                *holding = merge(simd, &holdings, card, arrivals)?;
            }
            Ok(())
        })?;
        holdings = next;
    }
    for holding in &holdings {
        add_from(&mut result.pmf, holding.first.into(), holding.by_total());
        add_from(&mut result.extras, 0, holding.by_extras());
    }
    Ok(result)
}

impl Holding {
    #[inline(always)]
    fn by_total(&self) -> &[f64] {
        &self.chances[..self.totals.into()]
    }

    #[inline(always)]
    fn by_extras(&self) -> &[f64] {
        &self.chances[self.totals.into()..]
    }
}

/// A counting sort. The arrivals at card `n` come out between `ends[n]` and `ends[n + 1]`.
fn group_by_destination(
    game: &Rules,
    states: &States,
    holdings: &[Holding],
    exits: Vec<Vec<Exit>>,
) -> Result<(Vec<Arrival>, Vec<u32>)> {
    let mut ends = memory::filled(states.len() + 1, 0_u32)?;
    for exit in exits.iter().flatten() {
        ends[states.number(exit.after(game, holdings[exit.from as usize].card).0) + 1] += 1;
    }
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    let mut arrivals = memory::filled(total as usize, Arrival::default())?;
    for exit in exits.into_iter().flatten() {
        let from = &holdings[exit.from as usize];
        let (card, gain) = exit.after(game, from.card);
        let end = &mut ends[states.number(card) + 1];
        arrivals[*end as usize] = Arrival {
            from: exit.from,
            first: from.first + gain,
            is_extra: from.card.armed && game.endings[usize::from(exit.ending)].extra > 0,
            chance: exit.chance,
        };
        *end += 1;
    }
    Ok((arrivals, ends))
}

/// The holding that some arrivals at a card add up to.
#[simd]
fn merge<S: Simd>(_: S, holdings: &[Holding], card: Card, arrivals: &[Arrival]) -> Result<Holding> {
    let (mut first, mut end, mut extras) = (u16::MAX, 0, 0);
    for arrival in arrivals {
        let from = &holdings[arrival.from as usize];
        first = first.min(arrival.first);
        end = end.max(arrival.first + from.totals);
        extras = extras.max(usize::from(arrival.is_extra) + from.by_extras().len());
    }
    let totals = end - first;
    let mut chances = memory::filled(usize::from(totals) + extras, 0.0)?;
    let (by_total, by_extras) = chances.split_at_mut(totals.into());
    for arrival in arrivals {
        let from = &holdings[arrival.from as usize];
        add(&mut by_total[(arrival.first - first).into()..], arrival.chance, from.by_total());
        add(&mut by_extras[arrival.is_extra.into()..], arrival.chance, from.by_extras());
    }
    Ok(Holding { card, first, totals, chances: chances.into() })
}

#[inline(always)]
fn add(sums: &mut [f64], weight: f64, chances: &[f64]) {
    for (sum, chance) in sums.iter_mut().zip(chances) {
        *sum += weight * chance;
    }
}

fn add_from(sums: &mut Vec<f64>, first: usize, chances: &[f64]) {
    sums.resize(sums.len().max(first + chances.len()), 0.0);
    add(&mut sums[first..], 1.0, chances);
}
