//! Tables of sixteen bytes, which one shuffle instruction can look up in every lane.

use fearless_simd::{prelude::*, u8x16};

pub type Table = [u8; 16];

/// Pads the entries with zeros.
pub fn table(mut entries: impl Iterator<Item = u8>) -> Table {
    std::array::from_fn(|_| entries.next().unwrap_or(0))
}

#[inline(always)]
pub fn shuffle<S: Simd>(simd: S, table: Table, indexes: S::u8s) -> S::u8s {
    S::u8s::block_splat(u8x16::load_array(simd, table)).swizzle_dyn_within_blocks(indexes)
}

#[inline(always)]
pub fn look_up<S: Simd>(simd: S, table: Table, indexes: S::u16s) -> S::u16s {
    shuffle(simd, table, indexes.bitcast()).bitcast::<S::u16s>() & 0xff
}
