//! The private module `dicecore._core`. Each function converts its arguments, releases the GIL and
//! calls the core.
//!
//! `python/dicecore/_core.pyi` documents it. Python checks what users pass, and allocates most of
//! the arrays that results go into.

mod callbacks;
mod convolution;
mod dice;
mod dropdead;
mod run;
mod yatzy;

#[pyo3::pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::convolution::convolve;
    #[pymodule_export]
    use crate::dice::{fill_rolls, roll};
    #[pymodule_export]
    use crate::dropdead::{Stopping, simulate_drop_dead};
    #[pymodule_export]
    use crate::run::{instruction_set, instruction_sets};
    #[pymodule_export]
    use crate::yatzy::{
        Champion, Chase, Duel, Level, Lockstep, PolicyCache, Rules, Solution, evaluate, losses,
        play_match, simulate, simulate_target, tally_games,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        crate::callbacks::end_at_exit(module)
    }
}
