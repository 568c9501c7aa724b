//! Running the core for Python: the instruction set, the GIL, Ctrl-C, progress and errors.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use dicecore::{Error, Isa, Runner};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError};
use pyo3::prelude::*;

pyo3::import_exception!(dicecore._errors, DiceError);

const ISA_VARIABLE: &str = "DICECORE_ISA";
/// Taking the GIL can mean a wait, so it is done no more often than this.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[pyfunction]
pub fn instruction_sets() -> Vec<&'static str> {
    Isa::available().map(Isa::name).collect()
}

#[pyfunction]
pub fn instruction_set(py: Python<'_>) -> PyResult<&'static str> {
    isa(py).map(Isa::name)
}

/// The instruction set to use. It needs the GIL, under which Python changes the environment.
pub fn isa(_: Python<'_>) -> PyResult<Isa> {
    let Some(name) = std::env::var_os(ISA_VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(Isa::best());
    };
    Isa::available().find(|isa| name.eq_ignore_ascii_case(isa.name())).ok_or_else(|| {
        let known = instruction_sets().join(", ");
        DiceError::new_err(format!("{ISA_VARIABLE} is {name:?}, but this CPU has only {known}"))
    })
}

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        Error::Invalid(reason) => DiceError::new_err(reason),
    }
}

/// The number of threads, and what to tell the share done.
#[derive(FromPyObject)]
pub struct Job(usize, Option<Py<PyAny>>);

impl Job {
    /// Does `work` without the GIL. An exception from a signal handler or from the progress
    /// callback stops it and is raised.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Runner) -> dicecore::Result<T> + Send,
    ) -> PyResult<T> {
        let isa = isa(py)?;
        let result = py.detach(|| {
            let (last_poll, raised) = (Cell::new(Instant::now()), RefCell::new(None));
            let watcher = |share| {
                if last_poll.get().elapsed() >= POLL_INTERVAL {
                    if let Err(error) = Python::attach(|py| self.poll(py, share)) {
                        raised.replace(Some(error));
                        return ControlFlow::Break(());
                    }
                    last_poll.set(Instant::now());
                }
                ControlFlow::Continue(())
            };
            let result = work(&Runner::new(isa, self.0).watched_by(&watcher));
            raised.take().map_or_else(|| result.map_err(raise), Err)
        })?;
        self.poll(py, 1.0)?;
        Ok(result)
    }

    fn poll(&self, py: Python<'_>, share: f64) -> PyResult<()> {
        py.check_signals()?;
        self.1.as_ref().map_or(Ok(()), |progress| progress.call1(py, (share,)).map(drop))
    }
}
