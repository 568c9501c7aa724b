//! The search of one turn, with a separate turn in each vector lane.

pub mod ending_curves;
pub mod forward_pass;
pub mod lattice;
pub mod policy;
pub mod policy_search;
pub mod terminal;
pub mod turn;

use fearless_simd::prelude::*;

/// The higher value in each lane, for the loops where a search spends its time.
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
#[inline(always)]
fn higher<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    a.max(b)
}

/// WebAssembly's usual maximum takes several instructions to handle NaN, which never occurs here.
/// Its "pseudo-maximum" takes one.
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
#[inline(always)]
fn higher<S: Simd>(mut a: S::f64s, b: S::f64s) -> S::f64s {
    use std::arch::wasm32::{f64x2, f64x2_extract_lane, f64x2_pmax};

    const { assert!(S::f64s::LEN == 2) };
    let both = f64x2_pmax(f64x2(a[0], a[1]), f64x2(b[0], b[1]));
    (a[0], a[1]) = (f64x2_extract_lane::<0>(both), f64x2_extract_lane::<1>(both));
    a
}
