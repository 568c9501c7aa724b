use dicecore::Isa;
use dicecore::dice::Key;
use dicecore::yatzy::{
    Decision, Heuristic, Level, Move, Player, PolicyCache, ScoredState, Setup, State, Tables,
    simulate,
};

use crate::naive::{self, Expert};
use crate::random::{self, Random, SEEDS, runners};

/// One game's dice, thrown as docs/dice.md says.
pub struct Dice<'k> {
    pub key: &'k Key,
    pub game: u64,
    pub rolls_made: u64,
}

impl Dice<'_> {
    /// Plays one turn a move at a time, and gives the seat after it.
    pub fn play_turn(
        &mut self,
        tables: &Tables,
        scored: ScoredState,
        mut choose: impl FnMut(&Decision) -> Move,
    ) -> ScoredState {
        let (state, mut action) = (scored.state, Move::keeping(0));
        for rolls_left in (0..tables.rolls as u8 + state.saved_rolls).rev() {
            let mut dice = naive::faces(action.keep()).to_vec();
            while dice.len() < tables.dice {
                dice.extend(self.key.roll(self.game, self.rolls_made));
                self.rolls_made += 1;
            }
            dice.truncate(tables.dice);
            let faces = std::array::from_fn(|die| dice.get(die).copied().unwrap_or(0));
            action = choose(&Decision { state, dice: faces, rolls_left });
            if !action.is_keep() {
                let writes = naive::writes(tables, state, naive::number(&dice), rolls_left);
                let write = writes.iter().find(|write| write.row == action.row()).unwrap();
                return ScoredState { state: write.after, total: scored.total + write.gain };
            }
        }
        panic!("the turn's last move is a keep");
    }
}

/// Keeps the first die of most rolls, and stops for some.
fn heuristic(tables: &Tables, random: &mut Random) -> Heuristic {
    let rolls = naive::rolls_of(tables.dice);
    let keep = |dice: &Vec<u8>| {
        if dice[0] == 6 { Move::writing(0) } else { Move::keeping(naive::number(&dice[..1])) }
    };
    let stops = rolls.iter().map(|_| 1 << random.below(12) & 0b1111);
    Heuristic { keeps: rolls.iter().map(keep).collect(), stops: stops.collect() }
}

#[test]
fn bulk_games_are_those_played_a_move_at_a_time() {
    const FIRST: u64 = (1 << 32) - 100;
    const GAMES: usize = 300;
    for seed in SEEDS {
        let (tables, mut random, key) =
            (random::tables(seed), Random::new(seed), Key::new([seed as u8; 32]));
        let (rules, solution) = (random::rules(&tables), random::solution(&tables));
        let heuristic = (seed % 3 == 0).then(|| heuristic(&tables, &mut random));
        let (level, judge) =
            (Level::new(solution.clone(), 0.4, heuristic).unwrap(), Level::expert(solution));
        let state = if seed % 2 == 0 { State::default() } else { Expert::new(&tables).states()[2] };
        let start = ScoredState { state, total: 7 };

        let play = |game| {
            let (mut dice, mut scored, mut loss) =
                (Dice { key: &key, game, rolls_made: 0 }, start, 0.0);
            while !naive::is_full(&tables, scored.state) {
                scored = dice.play_turn(&tables, scored, |decision| {
                    let (action, ranking) = (
                        level.choose(Isa::best(), decision).unwrap(),
                        judge.rank(Isa::best(), decision).unwrap(),
                    );
                    loss += ranking
                        .iter()
                        .find(|choice| choice.action == action)
                        .unwrap()
                        .loss(ranking[0]);
                    action
                });
            }
            (i32::from(scored.total), loss)
        };
        let expected: (Vec<_>, Vec<_>) = (FIRST..).take(GAMES).map(play).unzip();
        // The caches have room for none of the policies, for some and for all. Each is used again.
        let caches = [0, 20_000, 1 << 24].map(|limit| PolicyCache::new(level.clone(), limit));
        let players = caches.iter().map(Player::Cached).chain([Player::Level(&level)]);
        for player in players {
            for runner in runners() {
                let (mut totals, mut losses) = (vec![0; GAMES], vec![0.0; GAMES]);
                let setup = Setup { rules: &rules, key: &key, start };
                simulate(&runner, setup, player, FIRST, &mut totals, Some((&judge, &mut losses)))
                    .unwrap();
                assert!((totals, losses) == expected, "seed {seed}");
            }
        }
        let [none, some, all] = caches.map(|cache| cache.bytes().unwrap());
        assert!(none == 0 && some <= 20_000 && all > 0, "seed {seed}: {none}, {some}, {all}");
    }
}
