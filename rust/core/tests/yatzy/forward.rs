//! Distributions and explanations, against following every roll and move with unmerged cards.

use std::collections::{BTreeMap, HashMap};

use dicecore::Isa;
use dicecore::yatzy::{Decision, Level, Move, Parts, ScoredState, State, Tables};

use crate::naive::{self, Write, faces, is_full, number};
use crate::random::{self, ROWS, Random, SEEDS, runners};

/// Ways of ending a turn, each with its chance.
type Exits = Vec<(Write, f64)>;

/// The chance of each roll that a keep can become.
fn thrown(tables: &Tables, keeps: BTreeMap<usize, f64>) -> BTreeMap<usize, f64> {
    let (mut sets, mut rolls) = (keeps, BTreeMap::new());
    while let Some((set, chance)) = sets.pop_first() {
        if faces(set).len() == tables.dice {
            rolls.insert(set, chance);
            continue;
        }
        for face in 1..=6 {
            *sets.entry(number(&[faces(set), &[face]].concat())).or_default() += chance / 6.0;
        }
    }
    rolls
}

/// A level's games, one decision at a time. The other tests say that its choices are right.
struct Follower<'t> {
    tables: &'t Tables,
    level: &'t Level,
    known: HashMap<State, Outcome>,
}

/// What is to come.
#[derive(Clone, Default)]
struct Outcome {
    totals: BTreeMap<usize, f64>,
    extras: BTreeMap<usize, f64>,
    rows: [BTreeMap<usize, f64>; ROWS],
    bonus_chance: f64,
    bonus_mean: f64,
}

impl Follower<'_> {
    /// The outcomes of a turn that holds a keep, with so many rolls left after its next throw.
    fn outcomes(&self, state: State, keep: usize, rolls_left: u8) -> Exits {
        let (mut keeps, mut outcomes) = (BTreeMap::from([(keep, 1.0)]), Exits::new());
        for rolls_left in (0..=rolls_left).rev() {
            let rolls = thrown(self.tables, std::mem::take(&mut keeps));
            let decisions: Vec<_> =
                rolls.keys().map(|&roll| decision(state, roll, rolls_left)).collect();
            for ((roll, chance), action) in rolls.into_iter().zip(self.choices(&decisions)) {
                if action.is_keep() {
                    *keeps.entry(action.keep()).or_default() += chance;
                    continue;
                }
                let write = self.write(state, roll, rolls_left, action);
                match outcomes.iter_mut().find(|outcome| outcome.0 == write) {
                    Some(outcome) => outcome.1 += chance,
                    None => outcomes.push((write, chance)),
                }
            }
        }
        outcomes
    }

    /// As one batch, since a search for each would take minutes.
    fn choices(&self, decisions: &[Decision]) -> Vec<Move> {
        let (count, actions) = (decisions.len(), self.level.rules().action_count());
        let (mut values, mut legal) = (vec![0.0; count * actions], vec![false; count * actions]);
        let (runner, mut best) = (runners().next().unwrap(), vec![0; count]);
        self.level
            .evaluate(&runner, |at| decisions[at], &mut values, &mut legal, &mut best)
            .unwrap();
        let decode = |(&action, decision): (&u8, &Decision)| match usize::from(action)
            .checked_sub(actions - ROWS)
        {
            Some(row) => Move::writing(row),
            None => {
                let held = (0..self.tables.dice).filter(|die| action >> die & 1 == 1);
                Move::keeping(number(&held.map(|die| decision.dice[die]).collect::<Vec<_>>()))
            }
        };
        best.iter().zip(decisions).map(decode).collect()
    }

    fn write(&self, state: State, roll: usize, rolls_left: u8, action: Move) -> Write {
        let writes = naive::writes(self.tables, state, roll, rolls_left);
        writes.into_iter().find(|write| write.row == action.row()).unwrap()
    }

    fn outcome(&mut self, state: State) -> Outcome {
        if is_full(self.tables, state) {
            let nothing = BTreeMap::from([(0, 1.0)]);
            return Outcome { totals: nothing.clone(), extras: nothing, ..Outcome::default() };
        }
        if !self.known.contains_key(&state) {
            let outcomes = self.outcomes(state, 0, self.tables.rolls as u8 - 1 + state.saved_rolls);
            let outcome = self.after(state, &outcomes);
            self.known.insert(state, outcome);
        }
        self.known[&state].clone()
    }

    fn after(&mut self, state: State, outcomes: &Exits) -> Outcome {
        let mut sum = Outcome::default();
        for &(write, chance) in outcomes {
            let later = self.outcome(write.after);
            let add = |sums: &mut BTreeMap<usize, f64>, more: &BTreeMap<usize, f64>, shift: u16| {
                for (value, share) in more {
                    *sums.entry(value + usize::from(shift)).or_default() += chance * share;
                }
            };
            add(&mut sum.totals, &later.totals, write.gain);
            add(&mut sum.extras, &later.extras, (write.extra > 0).into());
            sum.rows.iter_mut().zip(&later.rows).for_each(|(sums, more)| add(sums, more, 0));
            *sum.rows[write.row].entry(write.points.into()).or_default() += chance;
            let bonus = write.gain - write.points - write.extra;
            let is_first_bonus = bonus > 0 && state.upper < self.tables.bonus_steps[0].0;
            sum.bonus_chance += chance * (later.bonus_chance + f64::from(is_first_bonus));
            sum.bonus_mean += chance * (later.bonus_mean + f64::from(bonus));
        }
        sum
    }
}

fn decision(state: State, roll: usize, rolls_left: u8) -> Decision {
    let dice = std::array::from_fn(|die| faces(roll).get(die).copied().unwrap_or(0));
    Decision { state, dice, rolls_left }
}

#[track_caller]
fn assert_close(found: f64, right: f64) {
    assert!((found - right).abs() < 1e-10, "{found} for {right}");
}

#[track_caller]
fn assert_chances(found: &[f64], right: &BTreeMap<usize, f64>) {
    assert!(right.keys().all(|&value| value < found.len()));
    for (value, &chance) in found.iter().enumerate() {
        assert_close(chance, right.get(&value).copied().unwrap_or(0.0));
    }
}

#[track_caller]
fn assert_parts(tables: &Tables, found: &Parts, right: &Outcome) {
    found.rows.iter().zip(&right.rows).for_each(|(found, right)| assert_chances(found, right));
    assert_close(found.bonus_chance, right.bonus_chance);
    assert_close(found.bonus_mean, right.bonus_mean);
    let extras: f64 = right.extras.iter().map(|(&count, chance)| count as f64 * chance).sum();
    assert_close(found.extra_mean, extras * f64::from(tables.extra));
}

/// The result that every instruction set and number of threads gave, to the bit.
#[track_caller]
fn agreed<T: PartialEq>(mut results: impl Iterator<Item = T>) -> T {
    let first = results.next().unwrap();
    assert!(results.all(|result| result == first));
    first
}

#[test]
fn distributions_and_explanations_are_those_of_following_every_roll() {
    for seed in SEEDS {
        let (tables, mut random) = (random::tables(seed), Random::new(seed));
        let weight = [1.0, 0.4][usize::from(seed % 3 == 2)];
        let level = Level::new(random::solution(&tables), weight, None).unwrap();
        let mut naive = Follower { tables: &tables, level: &level, known: HashMap::new() };
        naive.outcome(State::default());
        let mut states: Vec<_> = naive.known.keys().copied().collect();
        states.sort_by_key(|state| (state.filled, state.upper, state.armed, state.saved_rolls));
        let mut explained = Vec::new();
        for state in states.into_iter().step_by(7) {
            let (start, right) = (ScoredState { state, total: 0 }, naive.outcome(state));
            let found = agreed(
                runners().map(|runner| level.distribution(&runner, level.rules(), start).unwrap()),
            );
            assert_chances(&found.pmf, &right.totals);
            assert_chances(&found.extras, &right.extras);
            assert_parts(&tables, &found.parts, &right);

            let decision = random.decision(&tables, state);
            let ranking = level.rank(Isa::best(), &decision).unwrap();
            let moves: Vec<_> =
                ranking.iter().step_by(4).map(|choice| (decision, choice.action)).collect();
            let found =
                agreed(runners().map(|runner| level.explain(&runner, &moves, None).unwrap()));
            explained.extend(moves.iter().copied().zip(found.clone()));
            for (found, (_, action)) in found.iter().zip(moves) {
                let roll = number(&decision.dice[..tables.dice]);
                let outcomes = match action.is_keep() {
                    true => naive.outcomes(state, action.keep(), decision.rolls_left - 1),
                    false => vec![(naive.write(state, roll, decision.rolls_left, action), 1.0)],
                };
                for (row, &chance) in found.endings.iter().enumerate() {
                    let in_row = outcomes.iter().filter(|outcome| outcome.0.row == row);
                    assert_close(chance, in_row.map(|outcome| outcome.1).sum());
                }
                assert_parts(&tables, &found.parts, &naive.after(state, &outcomes));
            }
        }
        // Sharing a pass with moves from other turns changes no bit.
        explained.sort_by_key(|((decision, _), _)| decision.state.filled.count_ones());
        let (moves, alone): (Vec<_>, Vec<_>) = explained.into_iter().unzip();
        let together = level.explain(&runners().next().unwrap(), &moves, None).unwrap();
        assert!(together == alone, "seed {seed}");
    }
}

#[test]
fn a_sampled_explanation_is_repeatable_and_exact_if_the_sample_has_room_for_every_card() {
    for seed in SEEDS {
        let tables = random::tables(seed);
        let level = Level::expert(random::solution(&tables));
        let decision = Random::new(seed).decision(&tables, State::default());
        let ranking = level.rank(Isa::best(), &decision).unwrap();
        let moves = [(decision, ranking[0].action)];
        let explain = |sample| {
            agreed(runners().map(|runner| level.explain(&runner, &moves, sample).unwrap()))
        };
        let exact = explain(None);
        assert!(explain(Some(usize::MAX)) == exact);
        assert_eq!(explain(Some(3))[0].endings, exact[0].endings);
    }
}

#[test]
fn an_illegal_move_is_not_explained() {
    let level = Level::expert(random::solution(&random::tables(0)));
    let (runner, last_roll) =
        (runners().next().unwrap(), decision(State::default(), number(&[1; 3]), 0));
    assert!(level.explain(&runner, &[(last_roll, Move::keeping(0))], None).is_err());
}
