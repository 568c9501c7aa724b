//! A game for one player, advanced an action at a time. Each turn's first roll is made for it.

use crate::dice::Key;
use crate::yatzy::game::card::{Card, Seat};
use crate::yatzy::game::moves::Decision;
use crate::yatzy::game::rules::Rules;

/// One such game.
#[derive(Debug, Clone, Copy)]
pub struct Solitaire {
    /// Where the game stands.
    pub decision: Decision,
    /// The game's number in the dice stream.
    pub game: u64,
    /// The rolls made so far.
    pub rolls_made: u64,
}

impl Solitaire {
    /// A game from a card, just after its first roll.
    pub fn new(rules: &Rules, key: &Key, game: u64, card: Card) -> Self {
        let mut new = Self { decision: Decision::default(), game, rolls_made: 0 };
        new.begin_turn(rules, key, card);
        new
    }

    /// Plays an action and gives the points that it adds. An illegal one changes nothing.
    pub fn play(&mut self, rules: &Rules, key: &Key, action: usize) -> Option<u16> {
        self.decision.check(rules).ok()?;
        let Decision { card, dice, rolls_left } = self.decision;
        let Some(row) = action.checked_sub(rules.hand.holds()) else {
            self.decision.rolls_left = rolls_left.checked_sub(1)?;
            self.throw(rules, key, action);
            return Some(0);
        };
        let mut seat = Seat { card, total: 0 };
        let row = Some(row).filter(|&row| row < rules.row_count())?;
        let gain = seat.write(rules, rules.hand.roll_of(dice), row, rolls_left)?;
        self.begin_turn(rules, key, seat.card);
        Some(gain)
    }

    fn begin_turn(&mut self, rules: &Rules, key: &Key, card: Card) {
        self.decision.card = card;
        self.decision.rolls_left = card.most_rolls_left(rules);
        self.throw(rules, key, 0);
    }

    fn throw(&mut self, rules: &Rules, key: &Key, hold: usize) {
        // A game holds dice by face, so of equal dice it is the leftmost that stay.
        let dice = &mut self.decision.dice[..rules.dice()];
        let mut kept: Vec<u8> =
            (0..dice.len()).filter(|die| hold >> die & 1 == 1).map(|die| dice[die]).collect();
        let rolls = std::iter::repeat_with(|| {
            self.rolls_made += 1;
            key.roll(self.game, self.rolls_made - 1)
        });
        let mut faces = rolls.flatten();
        for die in dice {
            match kept.iter().position(|face| face == die) {
                Some(held) => _ = kept.swap_remove(held),
                None => *die = faces.next().unwrap_or(*die),
            }
        }
    }
}
