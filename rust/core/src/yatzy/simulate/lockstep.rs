//! Games that advance one action at a time, for players whose moves come from outside the engine.

use fearless_simd::{dispatch, prelude::*};

use super::player::Player;
use crate::dice::{FACES, Rolls};
use crate::error::ensure;
use crate::yatzy::game::hand::Faces;
use crate::yatzy::game::moves::{Decision, Move};
use crate::yatzy::game::rows::{MAX_ROWS, rows_in};
use crate::yatzy::game::rules::Rules;
use crate::yatzy::game::state::ScoredState;
use crate::yatzy::players::champion::Champion;
use crate::yatzy::search::policy::Layout;
use crate::yatzy::search::policy_search::PolicySearch;
use crate::{Isa, Result, Runner, memory};

/// The games that a thread takes at a time.
const SLICE: usize = 128;

/// A scorecard, with the points in each row.
#[derive(Debug, Clone, Copy, Default)]
pub struct Card {
    /// Its state and total. Here the upper total keeps counting past the bonus threshold.
    pub scored: ScoredState,
    /// By row.
    pub points: [u16; MAX_ROWS],
}

/// A game for one or two players. Each turn's first roll is made automatically.
#[derive(Clone, Default)]
pub struct Game {
    /// The rolls to come.
    pub rolls: Rolls,
    /// By player.
    pub cards: [Card; 2],
    /// Whether the second card is in play.
    pub has_rival: bool,
    /// The player to move.
    pub mover: usize,
    /// The faces on the table.
    pub dice: Faces,
    /// The faces that were held through the last roll, with zeros for the other dice.
    pub held: Faces,
    /// The rolls that the turn still has, saved ones included.
    pub rolls_left: u8,
}

impl Game {
    /// A game in which everybody starts with `card`, just after the first roll of `mover`.
    pub fn new(rules: &Rules, rolls: Rolls, card: Card, has_rival: bool, mover: usize) -> Self {
        let mut game = Self { rolls, cards: [card; 2], has_rival, mover, ..Self::default() };
        game.begin_turn(rules);
        game
    }

    /// Whether the cards are full.
    pub fn is_over(&self, rules: &Rules) -> bool {
        self.scored().state.open(rules) == 0
    }

    /// The decision that the mover faces.
    pub fn decision(&self) -> Decision {
        Decision { state: self.scored().state, dice: self.dice, rolls_left: self.rolls_left }
    }

    /// Marks the legal actions, and sets the points of the rows that may be written.
    pub fn offer(&self, rules: &Rules, legal: &mut [bool], points: &mut [i64]) {
        let (state, roll) = (self.scored().state, rules.hand.roll_of(self.dice));
        let (holds, writes) = legal.split_at_mut(rules.hand.holds());
        holds.fill(self.rolls_left > 0 && !self.is_over(rules));
        for row in rows_in(state.writable(rules)) {
            if let Some(ending) = state.ending(rules, roll, row, self.rolls_left) {
                (writes[row], points[row]) = (true, rules.endings[ending].points.into());
            }
        }
    }

    /// Plays an action and gives the points that it adds. An illegal one changes nothing.
    pub fn play(&mut self, rules: &Rules, action: usize) -> Option<u16> {
        match action.checked_sub(rules.hand.holds()) {
            _ if self.is_over(rules) || action >= rules.action_count() => None,
            Some(row) => self.write(rules, row),
            None => {
                self.rolls_left = self.rolls_left.checked_sub(1)?;
                self.throw(rules, action);
                Some(0)
            }
        }
    }

    /// The mover's state and total.
    pub fn scored(&self) -> ScoredState {
        self.cards[self.mover].scored
    }

    fn write(&mut self, rules: &Rules, row: usize) -> Option<u16> {
        let Card { scored, points } = &mut self.cards[self.mover];
        let (before, roll) = (scored.state, rules.hand.roll_of(self.dice));
        points[row] = rules.endings[before.ending(rules, roll, row, self.rolls_left)?].points;
        let gain = scored.write(rules, roll, row, self.rolls_left);
        scored.state.upper = before.upper + if row < rules.upper_rows { points[row] } else { 0 };
        self.mover ^= usize::from(self.has_rival);
        self.begin_turn(rules);
        gain
    }

    fn begin_turn(&mut self, rules: &Rules) {
        self.rolls_left = self.scored().state.most_rolls_left(rules);
        self.throw(rules, 0);
    }

    fn throw(&mut self, rules: &Rules, hold: usize) {
        let dice = &mut self.dice[..rules.dice()];
        let mut to_hold = [0_u8; FACES + 1];
        for (die, &face) in dice.iter().enumerate() {
            to_hold[usize::from(face)] += (hold >> die & 1) as u8;
        }
        // A roll of the stream has five dice, so throwing six uses a second roll.
        let mut thrown = [0; size_of::<Faces>() + 1];
        let first = self.rolls.roll();
        thrown[..first.len()].copy_from_slice(&first);
        if hold == 0 && rules.hand.is_wider_than_the_stream() {
            thrown[first.len()] = self.rolls.roll()[0];
        }
        // Dice are held by face, so of equal dice the leftmost stay, whichever the action named.
        let mut next = 0;
        for (face, held) in dice.iter_mut().zip(&mut self.held) {
            let stays = u8::from(to_hold[usize::from(*face)] > 0);
            to_hold[usize::from(*face)] -= stays;
            *held = *face * stays;
            *face = *held + thrown[next] * (1 - stays);
            next += usize::from(1 - stays);
        }
    }

    /// The first action that makes a move.
    fn action_for(&self, rules: &Rules, made: Move) -> usize {
        if !made.is_keep() {
            return rules.hand.holds() + made.row();
        }
        let keeps = self.decision().keeps(rules.hand);
        keeps.iter().position(|&keep| usize::from(keep) == made.keep()).unwrap_or(0)
    }
}

impl Player<'_> {
    /// Records the actions with which this player would play the turn that each game has just
    /// begun.
    ///
    /// `scripts` has a row of `width` actions for each game. A row is filled up to the turn's
    /// write.
    pub fn script_turns(
        self,
        runner: &Runner,
        rules: &Rules,
        games: &[&Game],
        scripts: &mut [u8],
        width: usize,
    ) -> Result<()> {
        // An early Champion may build forecasts for each game, which takes far longer than a search.
        let (isa, slice) = (runner.isa, if self.early_champion().is_some() { 8 } else { SLICE });
        dispatch!(isa.level, simd => runner.for_each_with(
            games.chunks(slice).zip(scripts.chunks_mut(slice * width)),
            || Ok((PolicySearch::new(simd, self.level().rules())?, Vec::new())),
            |(search, policies), (games, scripts)| {
                let layout = self.turn_policies(isa, search, rules, games, policies)?;
                for (policy, script) in scripts.chunks_mut(width).enumerate() {
                    let mut game = games[policy].clone();
                    for (throw, noted) in script.iter_mut().enumerate() {
                        let made = layout.get(policies, policy, throw, rules.hand.roll_of(game.dice));
                        *noted = game.action_for(rules, made) as u8;
                        if !made.is_keep() {
                            break;
                        }
                        game.play(rules, (*noted).into());
                    }
                }
                Ok(())
            },
        ))
    }

    fn turn_policies<S: Simd>(
        self,
        isa: Isa,
        search: &mut PolicySearch<S>,
        rules: &Rules,
        games: &[&Game],
        policies: &mut Vec<u8>,
    ) -> Result<Layout> {
        let states = memory::collect(games.iter().map(|game| game.scored().state))?;
        for (game, &state) in games.iter().zip(&states) {
            let has_begun = game.rolls_left == state.most_rolls_left(rules) && !game.is_over(rules);
            ensure!(has_begun, "a turn is scripted from its first roll");
            self.level().check_game(rules, state)?;
        }
        let layout = Layout::new(rules, states.iter().copied());
        memory::resize(policies, games.len() * layout.policy_len(), 0)?;
        let rival = |game: &Game| game.cards[1 - game.mover].scored;
        match self {
            Self::Champion(champion) if !champion.is_early() => {
                let movers =
                    memory::collect(games.iter().map(|game| champion.contender(game.scored())))?;
                let rivals =
                    memory::collect(games.iter().map(|game| champion.contender(rival(game))))?;
                Champion::write_policies(search, &movers, &rivals, layout, policies);
            }
            _ => self.level().write_policies(search, &states, layout, policies),
        }
        let Some(champion) = self.early_champion() else { return Ok(layout) };
        for (game, policy) in games.iter().zip(policies.chunks_mut(layout.policy_len())) {
            let (mover, rival) = (game.scored(), rival(game));
            if let Some([ours, theirs]) = champion.late_tables(isa, [mover.state, rival.state])? {
                let (mover, rival) = (ours.contender(mover), theirs.contender(rival));
                Champion::write_policies(search, &[mover], &[rival], layout, policy);
            }
        }
        Ok(layout)
    }
}
