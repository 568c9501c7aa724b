//! One set of rules, with the levels that have been set up for it and the tables that they share.

use std::sync::Arc;

use dicecore::yatzy::{Decision, Faces, Level, Rules, ScoredState, Solution, State, Tables};
use dicecore::{Error, Isa, Result, Runner};

use crate::input::{Input, NONE, malformed};

/// Which table a level reads.
#[derive(Clone, Copy, PartialEq)]
struct TableKey {
    is_exact: bool,
    counts_bonus: bool,
}

pub struct Engine {
    tables: Tables,
    rules: Arc<Rules>,
    solutions: Vec<(TableKey, Arc<Solution>)>,
    /// Each level with the table that it reads, if it reads one.
    levels: Vec<(Level, Option<Arc<Solution>>)>,
}

impl Engine {
    pub fn new(tables: Tables) -> Result<Self> {
        let rules = Arc::new(Rules::new(&tables)?);
        Ok(Self { tables, rules, solutions: Vec::new(), levels: Vec::new() })
    }

    /// Takes a level and solves any table that it needs. Answers with the level's number.
    pub fn add_level(&mut self, input: &mut Input) -> Result<Vec<f64>> {
        let (reads_table, is_exact) = (input.flag()?, input.flag()?);
        let counts_bonus = input.flag()? || self.tables.bonus_steps.is_empty();
        let (weight, heuristic) = (input.float()?, input.heuristic()?);
        let level = if reads_table {
            let solution = self.solution(TableKey { is_exact, counts_bonus })?;
            (Level::new(solution.clone(), weight, heuristic)?, Some(solution))
        } else {
            (Level::without_table(self.rules(counts_bonus)?, heuristic)?, None)
        };
        self.levels.push(level);
        Ok(vec![(self.levels.len() - 1) as f64])
    }

    /// Takes a level's number and a card. Answers with the expected final total.
    pub fn expected(&self, input: &mut Input) -> Result<Vec<f64>> {
        let solution = self.level(input)?.1.as_ref().ok_or_else(malformed)?;
        let ScoredState { state, total } = self.card(input)?;
        Ok(vec![f64::from(total) + solution.expected(state)?])
    }

    /// Takes a decision. Answers with the points on offer in each row.
    pub fn options(&self, input: &mut Input) -> Result<Vec<f64>> {
        let offers = self.rules.offers(&self.decision(input)?.0)?;
        Ok(offers.into_iter().map(|points| points.map_or(NONE, f64::from)).collect())
    }

    /// Takes a level's number and a decision. Answers with each move's code, expected final total
    /// and loss, best first.
    pub fn advise(&self, input: &mut Input) -> Result<Vec<f64>> {
        let (level, (decision, total)) = (&self.level(input)?.0, self.decision(input)?);
        let choices = level.rank(Isa::best(), &decision)?;
        let figures = choices.iter().map(|choice| {
            [choice.action.0.into(), f64::from(total) + choice.value, choice.loss(choices[0])]
        });
        Ok(figures.flatten().collect())
    }

    /// Takes a level's number and a decision. Answers with the code of the level's move.
    pub fn choose(&self, input: &mut Input) -> Result<Vec<f64>> {
        let (level, (decision, _)) = (&self.level(input)?.0, self.decision(input)?);
        Ok(vec![level.choose(Isa::best(), &decision)?.0.into()])
    }

    fn rules(&self, counts_bonus: bool) -> Result<Arc<Rules>> {
        if counts_bonus {
            return Ok(self.rules.clone());
        }
        Rules::new(&Tables { bonus_steps: Vec::new(), ..self.tables.clone() }).map(Arc::new)
    }

    fn solution(&mut self, key: TableKey) -> Result<Arc<Solution>> {
        if let Some((_, solution)) = self.solutions.iter().find(|(held, _)| *held == key) {
            return Ok(solution.clone());
        }
        let (runner, rules) = (Runner::new(Isa::best(), 1), self.rules(key.counts_bonus)?);
        let solution = Arc::new(if key.is_exact {
            check_size(Solution::bytes_needed(&rules, State::default())?)?;
            Solution::new(&runner, rules, State::default())?
        } else {
            check_size(Solution::bytes_for_estimate(&rules)?)?;
            Solution::estimate(&runner, rules)?
        });
        self.solutions.push((key, solution.clone()));
        Ok(solution)
    }

    fn level(&self, input: &mut Input) -> Result<&(Level, Option<Arc<Solution>>)> {
        self.levels.get(input.integer::<usize>()?).ok_or_else(malformed)
    }

    /// The points in each row, the extra payments and the saved rolls.
    fn card(&self, input: &mut Input) -> Result<ScoredState> {
        let rows = 0..self.tables.scores.points.len();
        let points = rows.map(|_| input.optional_integer()).collect::<Result<Vec<_>>>()?;
        self.rules.read_card(&points, input.integer()?, input.integer()?)
    }

    /// A card, the dice and the rolls left. Also gives the card's total.
    fn decision(&self, input: &mut Input) -> Result<(Decision, u16)> {
        let ScoredState { state, total } = self.card(input)?;
        let mut dice = Faces::default();
        for face in &mut dice[..self.tables.dice] {
            *face = input.integer()?;
        }
        Ok((Decision { state, dice, rolls_left: input.integer()? }, total))
    }
}

/// No allocation can be larger than `isize::MAX`, which is 2 GiB in WebAssembly.
fn check_size(bytes: u64) -> Result<()> {
    isize::try_from(bytes).map(drop).map_err(|_| Error::OutOfMemory)
}
