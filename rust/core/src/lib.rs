//! The engine of dicecore: a seeded dice stream, and exact solvers and simulators for dice games.
//!
//! It knows nothing of Python or of any particular rule set. Rules arrive as tables of points, and
//! [`yatzy`] solves them by backward induction over the states of a scorecard, with an expectimax
//! search of each turn.
//!
//! Every result has the same bits on any instruction set ([`Isa`]) and with any number of threads,
//! because floating-point operations run in a fixed order and are never fused.
//!
//! # Example
//!
//! Solve a game with three dice, three rolls and one row, which scores the sum of the dice. Then ask
//! for a move, and play some games.
//!
//! ```
//! use std::sync::Arc;
//!
//! use dicecore::dice::Key;
//! use dicecore::yatzy::{
//!     Decision, Level, Move, Player, Rules, ScoreTable, ScoredState, Setup, Solution, State,
//!     Tables, simulate,
//! };
//! use dicecore::{Isa, Runner};
//!
//! // A row lists its points for every roll, in the order 111, 112, ..., 116, 122, ..., 666.
//! let mut sums = Vec::new();
//! for low in 1..=6 {
//!     for middle in low..=6 {
//!         sums.extend((middle..=6).map(|high| low + middle + high));
//!     }
//! }
//! let scores = ScoreTable { points: vec![sums], ..ScoreTable::default() };
//! let rules = Arc::new(Rules::new(&Tables { dice: 3, rolls: 3, scores, ..Tables::default() })?);
//!
//! // With best play each die is worth 14/3 points.
//! let (isa, empty) = (Isa::best(), State::default());
//! let runner = Runner::new(isa, 1);
//! let solution = Solution::new(&runner, rules.clone(), empty)?;
//! assert!((solution.expected(empty)? - 14.0).abs() < 1e-12);
//!
//! // 5-6-6 is good enough to write at once, though two rolls are left.
//! let expert = Level::expert(Arc::new(solution));
//! let decision = Decision { state: empty, dice: [5, 6, 6, 0, 0, 0], rolls_left: 2 };
//! assert_eq!(expert.choose(isa, &decision)?, Move::writing(0));
//!
//! // Games 0 to 9,999 of one seed average about 14.
//! let setup = Setup { rules: &rules, key: &Key::new([7; 32]), start: ScoredState::default() };
//! let mut totals = vec![0; 10_000];
//! simulate(&runner, setup, Player::Level(&expert), 0, &mut totals, None)?;
//! let mean = f64::from(totals.iter().sum::<i32>()) / 10_000.0;
//! assert!((mean - 14.0).abs() < 0.1);
//! # Ok::<(), dicecore::Error>(())
//! ```

mod bits;
mod convolution;
pub mod dice;
pub mod dropdead;
mod error;
mod indices;
mod isa;
mod memory;
mod runner;
pub mod yatzy;

pub use convolution::convolve;
pub use error::{Error, Result};
pub use isa::Isa;
pub use runner::Runner;
