//! Allocation that reports a shortage, where `vec!` and `collect` would abort the process.

use crate::Result;
use crate::error::ensure;

/// The largest table that one call may build.
const TABLE_LIMIT: usize = u32::MAX as usize;

/// Refuses a table that would pass the stated limit.
pub fn check_table(bytes: usize) -> Result<()> {
    ensure!(bytes < TABLE_LIMIT, "under these rules the job needs a table past the limit of 4 GiB");
    Ok(())
}

pub fn filled<T: Clone>(len: usize, value: T) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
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
    let mut items = Vec::new();
    items.try_reserve_exact(source.size_hint().0)?;
    for item in source {
        push(&mut items, item)?;
    }
    Ok(items)
}
