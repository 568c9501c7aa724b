mod helpers;

use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, OnceLock};

use self::helpers::run_beside;
use crate::{Error, Isa, Result, memory};

/// Called with the number of items done. It returns an error to stop the work.
type Finished<'f> = &'f dyn Fn(usize) -> Result<()>;

/// How a long call runs: its instruction set, its number of threads, and a watcher of its progress.
///
/// Threads live for one call, because a standing pool would hang in a forked child.
#[derive(Clone)]
pub struct Runner<'a> {
    pub(crate) isa: Isa,
    pub(crate) threads: usize,
    watcher: &'a dyn Fn(f64) -> ControlFlow<()>,
    span: Range<f64>,
}

impl<'a> Runner<'a> {
    /// A runner with no watcher.
    pub fn new(isa: Isa, threads: usize) -> Self {
        Self {
            isa,
            threads: threads.max(1),
            watcher: &|_| ControlFlow::Continue(()),
            span: 0.0..1.0,
        }
    }

    /// Calls `watcher` with the fraction done between pieces of work, on the calling thread. The
    /// watcher may stop the call.
    pub fn watched_by(self, watcher: &'a dyn Fn(f64) -> ControlFlow<()>) -> Self {
        Self { watcher, ..self }
    }

    /// A runner for one stage of a job. Its progress is reported as `steps` out of the job's
    /// `total`.
    pub(crate) fn part(&self, steps: Range<usize>, total: usize) -> Self {
        Self {
            span: self.fraction(steps.start, total)..self.fraction(steps.end, total),
            ..self.clone()
        }
    }

    fn fraction(&self, done: usize, total: usize) -> f64 {
        self.span.start + (self.span.end - self.span.start) * done as f64 / total.max(1) as f64
    }

    pub(crate) fn report(&self, done: usize, total: usize) -> Result<()> {
        match (self.watcher)(self.fraction(done, total)) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::Interrupted),
        }
    }

    /// Shares `items` among the threads, each of which makes its own `scratch` once.
    ///
    /// The call can only stop between items, so an item should take well under a second.
    pub(crate) fn for_each_with<I: ExactSizeIterator + Send, W>(
        &self,
        items: I,
        scratch: impl Fn() -> Result<W> + Sync,
        work: impl Fn(&mut W, I::Item) -> Result<()> + Sync,
    ) -> Result<()> {
        let total = items.len();
        let queue = Mutex::new(items.enumerate());
        let failure = OnceLock::new();
        let next = || queue.lock().ok()?.next().filter(|_| failure.get().is_none());
        self.share_out(total, &failure, &|finished| {
            let mut scratch = scratch()?;
            while let Some((index, item)) = next() {
                work(&mut scratch, item)?;
                finished(index + 1)?;
            }
            Ok(())
        });
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Runs `drain` on each thread to empty a queue of `total` items, and keeps the first error.
    fn share_out(
        &self,
        total: usize,
        failure: &OnceLock<Error>,
        drain: &(dyn Fn(Finished) -> Result<()> + Sync),
    ) {
        let run = |finished: Finished| {
            if let Err(error) = drain(finished) {
                failure.get_or_init(|| error);
            }
        };
        let helpers = self.threads.min(total).saturating_sub(1);
        run_beside(helpers, &|| run(&|_| Ok(())), &|| run(&|done| self.report(done, total)));
    }

    pub(crate) fn for_each<I: ExactSizeIterator + Send>(
        &self,
        items: I,
        work: impl Fn(I::Item) -> Result<()> + Sync,
    ) -> Result<()> {
        self.for_each_with(items, || Ok(()), |(), item| work(item))
    }

    /// Like [`Self::for_each_with`], and keeps each item's result, in order.
    pub(crate) fn map_with<I: ExactSizeIterator + Send, W, T: Default + Send>(
        &self,
        items: I,
        scratch: impl Fn() -> Result<W> + Sync,
        work: impl Fn(&mut W, I::Item) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut results = memory::collect((0..items.len()).map(|_| T::default()))?;
        self.for_each_with(items.zip(&mut results), scratch, |scratch, (item, result)| {
            *result = work(scratch, item)?;
            Ok(())
        })?;
        Ok(results)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

    use super::*;

    #[test]
    fn results_keep_their_order() {
        let squares =
            Runner::new(Isa::best(), 4).map_with(0..100_usize, || Ok(()), |(), n| Ok(n * n));
        assert_eq!(squares, Ok((0..100).map(|n| n * n).collect()));
    }

    #[test]
    fn the_watcher_stops_the_work() {
        let watcher = |fraction| {
            if fraction < 0.1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let done = AtomicUsize::new(0);
        let outcome = Runner::new(Isa::best(), 1).watched_by(&watcher).for_each(0..100, |_| {
            done.fetch_add(1, Relaxed);
            Ok(())
        });
        assert_eq!((outcome, done.into_inner()), (Err(Error::Interrupted), 10));
    }

    #[test]
    fn a_failure_on_any_thread_fails_the_call() {
        let work = |n| if n == 57 { Err(Error::OutOfMemory) } else { Ok(()) };
        assert_eq!(Runner::new(Isa::best(), 4).for_each(0..100, work), Err(Error::OutOfMemory));
    }
}
