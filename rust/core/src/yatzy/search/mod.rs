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
#[inline(always)]
fn higher<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    // WebAssembly's own maximum takes several instructions to handle NaN, which never occurs here.
    if cfg!(target_arch = "wasm32") { a.simd_lt(b).select(b, a) } else { a.max(b) }
}
