//! Allocation that returns an error when memory runs out, where `vec!` and `collect` would abort
//! the process.

use std::mem::MaybeUninit;

use crate::{Result, Runner};

/// [`grow`] checks for an interruption after adding this many items.
const GROWTH: usize = 1 << 24;

pub fn with_capacity<T>(len: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    prefer_huge_pages(items.spare_capacity_mut());
    Ok(items)
}

/// Asks for huge pages. With small pages, random reads of a large table spend most of their time on
/// TLB misses.
#[cfg(target_os = "linux")]
fn prefer_huge_pages<T>(memory: &mut [MaybeUninit<T>]) {
    use rustix::mm::{Advice, madvise};
    const HUGE_PAGE: usize = 2 << 20;

    let start = memory.as_mut_ptr().cast::<u8>();
    let skipped = start.align_offset(HUGE_PAGE);
    let len = size_of_val(memory).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range lies within `memory`, and this advice never changes what it holds.
        #[expect(unsafe_code)]
        let _declined = unsafe { madvise(start.add(skipped).cast(), len, Advice::LinuxHugepage) };
    }
}

#[cfg(not(target_os = "linux"))]
fn prefer_huge_pages<T>(_: &mut [MaybeUninit<T>]) {}

/// Starts to load an address into the cache, without waiting for it.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is only a hint, whatever the address, and every x86-64 CPU has it.
    #[expect(unsafe_code)]
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// [`prefetch`] for all of `items`.
#[inline(always)]
pub fn prefetch_all<T>(items: &[T]) {
    const CACHE_LINE: usize = 64;
    let start = items.as_ptr().cast::<u8>();
    for offset in (0..size_of_val(items)).step_by(CACHE_LINE) {
        prefetch(start.wrapping_add(offset));
    }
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
