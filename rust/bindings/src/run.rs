//! Running the core for Python: the instruction set, the GIL, Ctrl-C, progress and errors.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use dicecore::{Error, Isa, Runner};
use pyo3::exceptions::{PyKeyboardInterrupt, PyMemoryError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::IntoPyDict;

use crate::callbacks::unless_exiting;

pyo3::import_exception!(dicecore._errors, DiceError);

const ISA_VARIABLE: &str = "DICECORE_ISA";
/// Taking the GIL can mean a wait, so signals and progress are handled no more often than this.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

/// The instruction sets that this CPU can run. All of them give the same results.
///
/// Returns:
///     Some of `avx512`, `avx2`, `sse4.2` and `neon`, fastest first, and then `portable`.
#[pyfunction]
pub fn instruction_sets() -> Vec<&'static str> {
    Isa::available().map(Isa::name).collect()
}

/// The instruction set in use: the fastest, unless the variable `DICECORE_ISA` names another.
///
/// Returns:
///     One of `instruction_sets()`.
///
/// Raises:
///     DiceError: If `DICECORE_ISA` names one that this CPU lacks.
#[pyfunction]
pub fn instruction_set(py: Python<'_>) -> PyResult<&'static str> {
    isa(py).map(Isa::name)
}

/// The instruction set to use.
pub fn isa(py: Python<'_>) -> PyResult<Isa> {
    let Some(name) = isa_variable(py)?.filter(|name| !name.is_empty()) else {
        return Ok(Isa::best());
    };
    if let Some(isa) = Isa::available().find(|isa| name.eq_ignore_ascii_case(isa.name())) {
        return Ok(isa);
    }
    let known = instruction_sets().join(", ");
    let message = format!("{ISA_VARIABLE} is {name:?}, but this CPU has only {known}");
    let code = [("code", "unknown_instruction_set")].into_py_dict(py)?;
    Err(PyErr::from_value(py.get_type::<DiceError>().call((message,), Some(&code))?))
}

/// Reads the variable. `getenv` is faster than `os.environ`, but without the GIL another thread's
/// `setenv` could free the memory that it reads.
fn isa_variable(py: Python<'_>) -> PyResult<Option<OsString>> {
    if cfg!(Py_GIL_DISABLED) {
        static OS: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
        let os = OS.get_or_try_init(py, || py.import("os").map(Bound::unbind))?.bind(py);
        let environ = os.getattr(intern!(py, "environ"))?;
        environ.call_method1(intern!(py, "get"), (intern!(py, ISA_VARIABLE),))?.extract()
    } else {
        Ok(std::env::var_os(ISA_VARIABLE))
    }
}

pub fn raise(error: Error) -> PyErr {
    match error {
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
        Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
        Error::Invalid(reason) => DiceError::new_err(reason),
    }
}

/// The number of threads, and a callback for the fraction done.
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
            let watcher = |fraction| {
                if last_poll.get().elapsed() >= POLL_INTERVAL {
                    match Python::try_attach(|py| self.poll(py, fraction)) {
                        Some(Ok(())) => last_poll.set(Instant::now()),
                        Some(Err(error)) => {
                            raised.replace(Some(error));
                            return ControlFlow::Break(());
                        }
                        // Python is exiting, and this is a daemon thread.
                        None => return ControlFlow::Break(()),
                    }
                }
                ControlFlow::Continue(())
            };
            let result = work(&Runner::new(isa, self.0).watched_by(&watcher));
            raised.take().map_or_else(|| result.map_err(raise), Err)
        })?;
        self.poll(py, 1.0)?;
        Ok(result)
    }

    fn poll(&self, py: Python<'_>, fraction: f64) -> PyResult<()> {
        py.check_signals()?;
        let Some(progress) = &self.1 else { return Ok(()) };
        unless_exiting(|| progress.call1(py, (fraction,)).map(drop)).unwrap_or(Ok(()))
    }
}
