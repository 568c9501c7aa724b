//! A rough chance of winning that needs no forecasts: each final total is taken to be normally
//! distributed about its expected value.

use crate::yatzy::game::rows::rows_in;
use crate::yatzy::game::state::State;
use crate::yatzy::players::solver::Solution;

/// The standard deviation of a row or a bonus, as a fraction of the most that it can pay.
const DEVIATION: f64 = 1.0 / 3.0;
/// Keeps the variance above zero when a card is full.
const LEAST_VARIANCE: f64 = 0.01;
/// With this slope the logistic curve is within 0.01 of the normal distribution function.
const LOGISTIC_SLOPE: f64 = 1.702;

/// A player's final total.
#[derive(Clone, Copy)]
pub struct RoughTotal {
    mean: f64,
    variance: f64,
}

impl RoughTotal {
    pub fn new(solution: &Solution, state: State, total: u16) -> Self {
        let (rules, open) = (&*solution.rules, state.open(&solution.rules));
        let square = |points: u16| u32::from(points).pow(2);
        let mut squares: u32 = rows_in(open).map(|row| square(rules.rows[row].most_points)).sum();
        if open & !rules.lower_rows() != 0 {
            squares += square(rules.bonus(rules.top_threshold) - rules.bonus(state.upper));
        }
        Self {
            mean: f64::from(total) + solution.to_come(state),
            variance: f64::from(squares) * DEVIATION * DEVIATION + LEAST_VARIANCE,
        }
    }

    /// The chance of ending above all the rivals, from the odds of losing to each.
    pub fn share_against(self, rivals: &[Self]) -> f64 {
        let odds_of_losing = rivals.iter().map(|rival| {
            let deficit = (rival.mean - self.mean) / (rival.variance + self.variance).sqrt();
            rough_exp(LOGISTIC_SLOPE * deficit)
        });
        1.0 / (1.0 + odds_of_losing.sum::<f64>())
    }
}

/// `(1 + x / 32)^32`, mirrored for negative `x`. The real `exp` rounds differently on each platform.
fn rough_exp(x: f64) -> f64 {
    let power = (0..5).fold(1.0 + x.abs() / 32.0, |base, _| base * base);
    if x < 0.0 { 1.0 / power } else { power }
}
