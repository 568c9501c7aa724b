use std::collections::HashMap;

use dicecore::yatzy::{Duel, ScoredState, State, Tables};
use dicecore::{Error, Isa, Runner};

use crate::naive::{Turn, is_full, number, writes};
use crate::random::{self, Random, SEEDS, agreed, runners};

/// Enough for the naive side, whose work grows with the square of the cards.
const TURNS: [[usize; 2]; 5] = [[2, 2], [1, 3], [3, 1], [2, 2], [3, 0]];

/// The mover's share, by plain recursion over both cards and the lead.
struct Naive<'t> {
    tables: &'t Tables,
    known: HashMap<(State, State, i32), (f64, [ScoredState; 2])>,
}

impl Naive<'_> {
    fn share(&mut self, [mover, rival]: [ScoredState; 2]) -> f64 {
        let lead = i32::from(mover.total) - i32::from(rival.total);
        if is_full(self.tables, mover.state) {
            return match is_full(self.tables, rival.state) {
                true => f64::from(lead.signum() + 1) / 2.0,
                false => 1.0 - self.share([rival, mover]),
            };
        }
        let key = (mover.state, rival.state, lead);
        if let Some(&(known, _)) = self.known.get(&key) {
            return known;
        }
        let value = self.turn([mover, rival]).value;
        self.known.insert(key, (value, [mover, rival]));
        value
    }

    fn turn(&mut self, [mover, rival]: [ScoredState; 2]) -> Turn {
        Turn::new(self.tables, mover.state, |write| {
            1.0 - self
                .share([rival, ScoredState { state: write.after, total: mover.total + write.gain }])
        })
    }
}

/// A card that random writes have left with so many turns.
fn scored(random: &mut Random, tables: &Tables, turns: usize) -> ScoredState {
    let mut scored = ScoredState::default();
    for _ in turns..random::ROWS {
        let dice = random.decision(tables, scored.state).dice;
        let writes = writes(tables, scored.state, number(&dice[..tables.dice]), 0);
        let write = writes[random.below(writes.len())];
        scored = ScoredState { state: write.after, total: scored.total + write.gain };
    }
    scored
}

#[test]
fn a_duel_matches_a_naive_one_on_every_instruction_set() {
    let mut open = 0;
    for seed in SEEDS {
        let tables = random::tables(seed);
        let (mut random, rules) = (Random::new(seed), random::rules(&tables));
        let root =
            TURNS[seed as usize % TURNS.len()].map(|turns| scored(&mut random, &tables, turns));
        let duels: Vec<_> =
            runners().map(|runner| Duel::new(&runner, rules.clone(), root).unwrap()).collect();

        let mut naive = Naive { tables: &tables, known: HashMap::new() };
        naive.share(root);
        for &(share, players) in naive.known.values() {
            let found = agreed(duels.iter().map(|duel| duel.share(Isa::best(), players).unwrap()));
            assert!((found - share).abs() < 1e-12, "seed {seed}, {players:?}: {found} for {share}");
            open += usize::from(0.01 < share && share < 0.99);
        }
        let (turn, decision) = (naive.turn(root), random.decision(&tables, root[0].state));
        for isa in Isa::available() {
            let ranking = duels[0].rank(isa, &decision, root[0].total, root[1]).unwrap();
            turn.assert_ranks(&decision, &ranking, 1e-12);
        }
    }
    assert!(open > 1000, "only {open} of the positions were open");
}

#[test]
fn a_share_has_the_same_bits_from_any_root_and_the_estimate_is_close() {
    for seed in SEEDS.step_by(4) {
        let tables = Tables { extra: 7, ..random::tables(seed) };
        let (mut random, rules, isa) = (Random::new(seed), random::rules(&tables), Isa::best());
        let solve = |root| Duel::new(&Runner::new(isa, 2), rules.clone(), root).unwrap();
        let whole = solve([ScoredState::default(); 2]);
        let needed = Duel::bytes_needed(&rules, [ScoredState::default(); 2]).unwrap() as f64;
        assert!((needed / whole.bytes() as f64 - 1.0).abs() < 0.05, "seed {seed}: {needed}");
        for turns in [[3, 3], [3, 2], [2, 2], [2, 1], [1, 1], [1, 0]] {
            let players = turns.map(|turns| scored(&mut random, &tables, turns));
            agreed([&whole, &solve(players)].map(|duel| duel.share(isa, players).unwrap()));
        }
    }
}

#[test]
fn seats_that_cannot_follow_are_refused() {
    let (tables, mut random, isa) = (random::tables(0), Random::new(0), Isa::best());
    let [early, late] = [3, 2].map(|turns| scored(&mut random, &tables, turns));
    let duel = Duel::new(&Runner::new(isa, 1), random::rules(&tables), [early, late]).unwrap();
    let richer = ScoredState { total: early.total + 1, ..early };
    for players in [[late, early], [richer, late], [ScoredState::default(), late]] {
        assert!(matches!(duel.share(isa, players), Err(Error::Invalid(_))));
    }
}
