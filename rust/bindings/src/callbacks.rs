//! Calling back into Python, which may be about to exit.
//!
//! Before 3.14, an exiting Python ends a daemon thread by unwinding its stack, and that aborts the
//! process if Rust is on it. So the exit waits for the callbacks that are under way, and no new
//! ones start.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, ThreadId};
use std::time::{Duration, Instant};

use pyo3::exceptions::PySystemExit;
use pyo3::prelude::*;

/// A callback that is stuck must not keep Python from exiting.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

static UNDER_WAY: AtomicUsize = AtomicUsize::new(0);
static EXITING_THREAD: OnceLock<ThreadId> = OnceLock::new();

/// Runs `callback`, or returns `None` if another thread has begun Python's exit.
pub fn unless_exiting<T>(callback: impl FnOnce() -> T) -> Option<T> {
    UNDER_WAY.fetch_add(1, SeqCst);
    let exiting = EXITING_THREAD.get().is_some_and(|&id| id != thread::current().id());
    let result = (!exiting).then(callback);
    UNDER_WAY.fetch_sub(1, SeqCst);
    result
}

/// Runs a callback that the caller cannot do without. If Python is exiting, it raises `SystemExit`
/// instead, which ends a daemon thread quietly.
pub fn or_end_thread<T>(callback: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    unless_exiting(callback).unwrap_or_else(|| Err(PySystemExit::new_err(())))
}

pub fn end_at_exit(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let hook = wrap_pyfunction!(end_callbacks, module)?;
    module.py().import("atexit")?.call_method1("register", (hook,)).map(drop)
}

#[pyfunction]
fn end_callbacks(py: Python<'_>) {
    EXITING_THREAD.get_or_init(|| thread::current().id());
    let start = Instant::now();
    while UNDER_WAY.load(SeqCst) > 0 && start.elapsed() < LONGEST_WAIT {
        py.detach(|| thread::sleep(Duration::from_millis(1)));
    }
}
