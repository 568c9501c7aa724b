//! Allocation that reports a shortage, where `vec!` and `collect` would abort the process.

use crate::{Result, Runner};

/// The items that [`grow`] adds between two chances to stop.
const GROWTH: usize = 1 << 24;

pub fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    Ok(items)
}

/// Like [`resize`], for a table so large that clearing it must be open to interruption.
pub fn grow<T: Clone>(runner: &Runner, items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    while items.len() < len {
        resize(items, len.min(items.len() + GROWTH), value.clone())?;
        runner.report(0, 1)?;
    }
    Ok(())
}

pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut items = with_capacity(len)?;
    items.resize(len, value);
    Ok(items)
}

pub fn resize<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    items.try_reserve(len.saturating_sub(items.len()))?;
    items.resize(len, value);
    Ok(())
}

pub fn refill<T: Clone>(items: &mut Vec<T>, len: usize, value: T) -> Result<()> {
    items.clear();
    resize(items, len, value)
}

pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    items.try_reserve(1)?;
    items.push(item);
    Ok(())
}

pub fn collect<T>(source: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let source = source.into_iter();
    let mut items = with_capacity(source.size_hint().0)?;
    for item in source {
        push(&mut items, item)?;
    }
    Ok(items)
}
