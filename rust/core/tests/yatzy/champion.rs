use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use dicecore::dice::Key;
use dicecore::yatzy::{
    Champion, Decision, Level, Move, Player, Roll, ScoreTable, ScoredState, Setup, Solution, State,
    Tables, Tally, play_match,
};
use dicecore::{Isa, Runner};

use crate::games::Dice;
use crate::naive::{self, Turn};
use crate::random::{self, Random, agreed, runners};

const FINE_TURNS: usize = 3;
const STRIDE: i32 = 7;
const AIMED_TURNS: usize = 2;
const AIM: f64 = 2.0 / 3.0;
/// A few roundings to 16 bits.
const TOLERANCE: f64 = 1e-4;

/// The chance of each number of points.
type Chances = BTreeMap<i32, f64>;

/// Random tables. Those of three dice get two more rows, so that a turn can
/// lead from one coarse forecast to another.
fn games() -> impl Iterator<Item = (u64, Tables)> {
    [0, 1, 2, 3, 4, 5, 8, 9, 12, 13].into_iter().map(|seed| {
        let mut tables = random::tables(seed);
        let scores = std::iter::once(&mut tables.scores).chain(&mut tables.first_roll_scores);
        for scores in scores.filter(|_| tables.dice == 3) {
            scores.points.extend_from_within(2..);
            scores.points[4..].iter_mut().for_each(|row| row.rotate_left(5));
            for tier in scores.tiers.iter_mut().flatten() {
                tier.when_open |= tier.when_open >> 2 << 4;
                tier.points.extend_from_within(2..);
            }
        }
        (seed, tables)
    })
}

fn champion(runner: &Runner, tables: &Tables, root: State) -> Champion {
    let solution = Solution::new(runner, random::rules(tables), root).unwrap();
    Champion::new(runner, Arc::new(solution)).unwrap()
}

fn decision(state: State, roll: usize, rolls_left: u8) -> Decision {
    let dice = std::array::from_fn(|die| naive::faces(roll).get(die).copied().unwrap_or(0));
    Decision { state, dice, rolls_left }
}

/// The chance of each roll that a keep can become.
fn throws(tables: &Tables, keep: usize) -> BTreeMap<usize, f64> {
    (naive::faces(keep).len()..tables.dice).fold([(keep, 1.0)].into(), |sets, _| {
        let mut larger = BTreeMap::new();
        for ((set, chance), face) in sets.iter().flat_map(|set| (1..=6).map(move |f| (set, f))) {
            let set = naive::number(&[naive::faces(*set), &[face]].concat());
            *larger.entry(set).or_default() += chance / 6.0;
        }
        larger
    })
}

/// The model that docs/winning.md describes, by plain recursion.
struct Model<'t> {
    tables: &'t Tables,
    expert: Level,
    known: HashMap<State, Arc<Chances>>,
}

impl<'t> Model<'t> {
    fn new(tables: &'t Tables) -> Self {
        Self { tables, expert: Level::expert(random::solution(tables)), known: HashMap::new() }
    }

    fn turns_left(&self, state: State) -> usize {
        self.tables.scores.points.len() - state.filled.count_ones() as usize
    }

    fn gathered(&mut self, state: State) -> Arc<Chances> {
        if let Some(known) = self.known.get(&state) {
            return known.clone();
        }
        let chances = match self.turns_left(state) {
            0 => [(0, 1.0)].into(),
            1..=AIMED_TURNS => {
                let mut chances = self.following_expert(state, 1);
                chances.values_mut().for_each(|chance| *chance *= 1.0 - AIM);
                for (points, chance) in self.best_chances(state) {
                    *chances.entry(points).or_default() += AIM * chance;
                }
                chances
            }
            turns => self.following_expert(state, if turns > FINE_TURNS { STRIDE } else { 1 }),
        };
        self.known.entry(state).or_insert(chances.into()).clone()
    }

    fn best_chances(&mut self, state: State) -> Chances {
        let mut needs = BTreeSet::new();
        Turn::new(self.tables, state, |write| {
            needs.extend(self.gathered(write.after).keys().map(|k| k + i32::from(write.gain)));
            0.0
        });
        let (mut chances, mut more) = (Chances::new(), 0.0);
        for need in needs.into_iter().rev() {
            let turn = Turn::new(self.tables, state, |write| {
                let after = self.gathered(write.after);
                after.range(need - i32::from(write.gain)..).map(|(_, chance)| chance).sum()
            });
            chances.insert(need, turn.value - more);
            more = turn.value;
        }
        chances
    }

    fn following_expert(&mut self, state: State, stride: i32) -> Chances {
        let (mut keeps, mut chances) = (BTreeMap::from([(0, 1.0)]), Chances::new());
        for rolls_left in (0..self.tables.rolls as u8 + state.saved_rolls).rev() {
            let mut rolls = BTreeMap::<_, f64>::new();
            for (keep, kept) in std::mem::take(&mut keeps) {
                for (roll, thrown) in throws(self.tables, keep) {
                    *rolls.entry(roll).or_default() += kept * thrown;
                }
            }
            for (roll, chance) in rolls {
                let action =
                    self.expert.choose(Isa::best(), &decision(state, roll, rolls_left)).unwrap();
                if action.is_keep() {
                    *keeps.entry(action.keep()).or_default() += chance;
                    continue;
                }
                let writes = naive::writes(self.tables, state, roll, rolls_left);
                let write = writes.iter().find(|write| write.row == action.row()).unwrap();
                for (later, then) in self.gathered(write.after).iter() {
                    let points = later + i32::from(write.gain);
                    let over = points % stride;
                    for (multiple, part) in [(0, stride - over), (stride, over)] {
                        if part == 0 {
                            continue;
                        }
                        *chances.entry(points - over + multiple).or_default() +=
                            chance * then * f64::from(part) / f64::from(stride);
                    }
                }
            }
        }
        chances
    }

    fn final_totals(&mut self, scored: ScoredState) -> Chances {
        let half = if self.turns_left(scored.state) > FINE_TURNS { STRIDE / 2 } else { 0 };
        let mut totals = Chances::new();
        for (points, chance) in self.gathered(scored.state).iter() {
            for total in (-half..=half).map(|near| i32::from(scored.total) + points + near) {
                *totals.entry(total).or_default() += chance / f64::from(2 * half + 1);
            }
        }
        totals
    }

    fn share(&mut self, scored: ScoredState, rivals: &[ScoredState]) -> f64 {
        let rivals: Vec<_> = rivals.iter().map(|&rival| self.final_totals(rival)).collect();
        let totals = self.final_totals(scored);
        totals.iter().map(|(&total, chance)| chance * share_of(total, 1.0, &rivals)).sum()
    }
}

/// What a total takes if it has so many `winners` so far, and these rivals are still to be met.
fn share_of(total: i32, winners: f64, rivals: &[Chances]) -> f64 {
    let Some((rival, others)) = rivals.split_first() else { return 1.0 / winners };
    let below: f64 = rival.range(..total).map(|(_, chance)| chance).sum();
    let level = rival.get(&total).unwrap_or(&0.0);
    below * share_of(total, winners, others) + level * share_of(total, winners + 1.0, others)
}

/// A seat after some turns of random writes.
fn random_seat(tables: &Tables, random: &mut Random, turns: usize) -> ScoredState {
    let rolls = naive::rolls_of(tables.dice);
    (0..turns).fold(
        ScoredState { state: State::default(), total: random.below(9) as u16 },
        |scored, _| {
            let roll = naive::number(&rolls[random.below(rolls.len())]);
            let rolls_left =
                random.below(tables.rolls + usize::from(scored.state.saved_rolls)) as u8;
            let writes = naive::writes(tables, scored.state, roll, rolls_left);
            let write = writes[random.below(writes.len())];
            ScoredState { state: write.after, total: scored.total + write.gain }
        },
    )
}

#[test]
fn chances_against_several_rivals_are_those_of_the_model() {
    for (seed, mut tables) in games() {
        // Unlike this model, a coarse forecast leaves out unlikely numbers of extra payments. The
        // larger hands, which are met only late, have those covered.
        if tables.dice < 5 {
            tables.extra = 0;
        }
        let (mut random, mut model) = (Random::new(seed), Model::new(&tables));
        let champions: Vec<_> =
            runners().map(|runner| champion(&runner, &tables, State::default())).collect();
        // The larger hands are slow to search naively, so they are met only late.
        let rows = tables.scores.points.len();
        for turns in [0, 2, 3][(tables.dice - 3).min(2)]..rows {
            let mover = random_seat(&tables, &mut random, turns);
            let rivals: Vec<_> = (0..1 + turns % 3)
                .map(|rival| random_seat(&tables, &mut random, turns + rival % 2))
                .collect();
            let decision = random.decision(&tables, mover.state);
            let mut known = HashMap::new();
            let turn = Turn::new(&tables, mover.state, |write| {
                let scored = ScoredState { state: write.after, total: mover.total + write.gain };
                *known
                    .entry((scored.state, scored.total))
                    .or_insert_with(|| model.share(scored, &rivals))
            });
            let share = agreed(Isa::available().zip(&champions).map(|(isa, champion)| {
                let mut players: Vec<_> = rivals.iter().map(|&s| champion.contender(s)).collect();
                let ranking = champion.rank(isa, &decision, mover.total, &players).unwrap();
                turn.assert_ranks(&decision, &ranking, TOLERANCE);
                players.insert(0, champion.contender(mover));
                let shares = Champion::shares(isa, &players).unwrap();
                assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-5, "{shares:?}");
                shares[0]
            }));
            assert!((share - model.share(mover, &rivals)).abs() < TOLERANCE, "seed {seed}");
        }
    }
}

#[test]
fn tables_from_each_card_give_the_bits_of_the_whole_games() {
    let (isa, runner) = (Isa::best(), Runner::new(Isa::best(), 2));
    for (seed, tables) in games() {
        let (mut random, whole) = (Random::new(seed), champion(&runner, &tables, State::default()));
        let rules = random::rules(&tables);
        assert!(Champion::bytes_needed(&rules, State::default()).unwrap() >= whole.bytes());
        for turns in 1..4 {
            let [mover, rival] = [0, 1].map(|more| random_seat(&tables, &mut random, turns + more));
            let [own, rivals] =
                [mover, rival].map(|scored| champion(&runner, &tables, scored.state));
            let decision = random.decision(&tables, mover.state);
            assert_eq!(
                own.rank(isa, &decision, mover.total, &[rivals.contender(rival)]).unwrap(),
                whole.rank(isa, &decision, mover.total, &[whole.contender(rival)]).unwrap()
            );
        }
    }
}

#[test]
fn a_match_is_its_games_played_a_move_at_a_time() {
    const FIRST: u64 = 7;
    const GAMES: u64 = 30;
    let isa = Isa::best();
    for (seed, tables) in games() {
        let (rules, key) = (random::rules(&tables), Key::new([seed as u8; 32]));
        let champion = champion(&Runner::new(isa, 1), &tables, State::default());
        let level = Level::new(random::solution(&tables), 0.4, None).unwrap();
        let start = random_seat(&tables, &mut Random::new(seed), seed as usize % 2);

        let mut expected = [Tally::default(); 2];
        for game in FIRST..FIRST + GAMES {
            let (mut dice, mut players) = (Dice { key: &key, game, rolls_made: 0 }, [start; 2]);
            let mut mover = game as usize % 2;
            while !naive::is_full(&tables, players[mover].state) {
                let (scored, rival) = (players[mover], [champion.contender(players[1 - mover])]);
                players[mover] = dice.play_turn(&tables, scored, |decision| match mover {
                    0 => champion.rank(isa, decision, scored.total, &rival).unwrap()[0].action,
                    _ => level.choose(isa, decision).unwrap(),
                });
                mover = 1 - mover;
            }
            expected[game as usize % 2].count(players.map(|scored| scored.total), None);
        }
        let players = [Player::Champion(&champion), Player::Level(&level)];
        let setup = Setup { rules: &rules, key: &key, start };
        let refereed: Vec<_> = runners()
            .map(|runner| {
                assert_eq!(play_match(&runner, setup, players, None, FIRST, GAMES), Ok(expected));
                play_match(&runner, setup, players, Some(&champion), FIRST, GAMES).unwrap()
            })
            .collect();
        assert!(refereed.iter().all(|tallies| *tallies == refereed[0]));
    }
}

#[test]
fn the_luck_of_a_roll_is_what_it_adds_to_the_best_move_and_averages_nothing() {
    let runner = Runner::new(Isa::best(), 2);
    for (seed, tables) in games() {
        let (mut random, champion) =
            (Random::new(seed), champion(&runner, &tables, State::default()));
        let early = Champion::early(random::solution(&tables));
        let [mover, rival] = [1, 2].map(|turns| random_seat(&tables, &mut random, turns));
        let rank = |decision: &Decision| {
            champion.rank(Isa::best(), decision, mover.total, &[champion.contender(rival)]).unwrap()
        };
        let throws_in_turn = tables.rolls as u8 + mover.state.saved_rolls;
        for rolls_left in 0..throws_in_turn {
            let is_first = rolls_left + 1 == throws_in_turn;
            let keep = if is_first { 0 } else { naive::number(&[2, 5]) };
            let (rolls, chances): (Vec<_>, Vec<_>) = throws(&tables, keep).into_iter().unzip();
            let roll = |index: usize| Roll {
                decision: decision(mover.state, rolls[index], rolls_left),
                kept: decision(mover.state, keep, 0).dice,
                total: mover.total,
                rival,
            };
            let mut luck = vec![0.0; rolls.len()];
            for tables in [&early, &champion] {
                tables.luck_of_rolls(&runner, roll, &mut luck).unwrap();
                let mean: f64 = luck.iter().zip(&chances).map(|(luck, chance)| luck * chance).sum();
                assert!(mean.abs() < 1e-12, "seed {seed}: {mean}");
            }
            if !is_first {
                let before = rank(&Decision { rolls_left: rolls_left + 1, ..roll(0).decision });
                let kept = before.iter().find(|choice| choice.action == Move::keeping(keep));
                let added = rank(&roll(0).decision)[0].value - kept.unwrap().value;
                assert!((luck[0] - added).abs() < 1e-7, "seed {seed}");
            }
        }
    }
}

/// Nine rows, or seven with saved rolls, so that the first round is not late.
fn long_game(saves_rolls: bool) -> Tables {
    let rolls = naive::rolls_of(3);
    let row =
        |row: usize| (0..rolls.len()).map(|roll| (roll * (row + 1) % (row + 4)) as u16).collect();
    let points = (0..if saves_rolls { 7 } else { 9 }).map(row).collect();
    let scores = ScoreTable { points, ..ScoreTable::default() };
    Tables { dice: 3, rolls: 2, saves_rolls, scores, ..Tables::default() }
}

#[test]
fn an_early_champion_plays_as_expert_until_the_game_is_late() {
    const GAMES: u64 = 11;
    let (isa, key, start) = (Isa::best(), Key::new([3; 32]), ScoredState::default());
    for tables in [false, true].map(long_game) {
        let (rules, solution) = (random::rules(&tables), random::solution(&tables));
        let (early, expert) = (Champion::early(solution.clone()), Level::expert(solution));
        let whole = champion(&Runner::new(isa, 1), &tables, State::default());
        let is_late = |player: &ScoredState| {
            rules.row_count() - player.state.filled.count_ones() as usize
                <= Champion::late_rows(&rules)
        };
        assert!(!is_late(&start));

        let mut expected = [Tally::default(); 2];
        for game in 0..GAMES {
            let (mut dice, mut players) = (Dice { key: &key, game, rolls_made: 0 }, [start; 2]);
            let mut mover = game as usize % 2;
            while !naive::is_full(&tables, players[mover].state) {
                let (scored, rival) = (players[mover], players[1 - mover]);
                let champion = if players.iter().all(is_late) { &whole } else { &early };
                players[mover] = dice.play_turn(&tables, scored, |decision| match mover {
                    0 => {
                        champion
                            .rank(isa, decision, scored.total, &[champion.contender(rival)])
                            .unwrap()[0]
                            .action
                    }
                    _ => expert.choose(isa, decision).unwrap(),
                });
                mover = 1 - mover;
            }
            expected[game as usize % 2].count(players.map(|scored| scored.total), None);
        }
        let players = [Player::Champion(&early), Player::Level(&expert)];
        for runner in runners() {
            let setup = Setup { rules: &rules, key: &key, start };
            assert_eq!(play_match(&runner, setup, players, None, 0, GAMES), Ok(expected));
        }
    }
}

#[test]
fn rough_luck_keeps_the_mean_and_removes_most_of_the_noise() {
    const GAMES: u64 = 4000;
    let (runner, key) = (Runner::new(Isa::best(), 2), Key::new([4; 32]));
    for tables in [false, true].map(long_game) {
        let (rules, solution) = (random::rules(&tables), random::solution(&tables));
        let (early, expert) = (Champion::early(solution.clone()), Level::expert(solution));
        let setup = Setup { rules: &rules, key: &key, start: ScoredState::default() };
        let tallies =
            play_match(&runner, setup, [Player::Level(&expert); 2], Some(&early), 0, GAMES)
                .unwrap();
        let mean_of =
            |sum: fn(&Tally) -> i128| tallies.iter().map(sum).sum::<i128>() as f64 / GAMES as f64;
        let win = Tally::WIN as f64;
        let mean = mean_of(|tally| tally.adjusted) / win;
        let variance = mean_of(|tally| tally.adjusted_squares) / win / win - mean * mean;
        // Between equals the share is a half, and a raw result has a variance of nearly a quarter.
        assert!(variance < 0.25 / 4.0, "{variance}");
        assert!((mean - 0.5).abs() < 4.0 * (variance / GAMES as f64).sqrt(), "{mean}");
    }
}
